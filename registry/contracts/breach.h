/* Which promises a change of schema would break, and whom that would hurt. */
#pragma once

#include "compat/finding.h"
#include "registry/contracts/adoption.h"

/* A major in force, and the object that it binds to the subject. */
typedef struct {
    ContractVersion *version;
    const ContractObject *object;
} BoundMajor;

typedef struct {
    const Adoption *adoption;
    Str subject;
    LIST_OF(BoundMajor) majors; /* oldest first; at least one */
    const Schema *before;       /* NULL for a subject's first schema */
    const Schema *after;
} Transition;

/* That of the contract's newest major; NULL if that no longer binds the subject. */
const BoundMajor *transition_newest_major(const Transition *transition);

/* A finding for each, which names the consumers and the ways on. Their names are appended. */
FindingList breach_find(const Transition *transition, StrList *consumers);

/* For a schema that its level refuses: the same, if it would pass once the newest major is the only
 * one in force. */
FindingList breach_find_early_start(const Transition *transition, StrList *consumers);

/* Whether the change gives up something that `object` promises, and that was kept until now. */
bool breach_departs_from(const Transition *transition, const ContractObject *object);
