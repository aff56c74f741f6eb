/* Where each consumer of a contract stands, and so which majors are in force.
 *
 * A consumer starts from the major that it declared, or the highest that it signed off. It is
 * carried past a major that is retired, and past a step to the next major that does not affect it.
 * Where it stops is the major that it holds. A major is in force while somebody holds it, and the
 * newest always is. None of this is stored, so it cannot fall out of step. */
#pragma once

#include "registry/contracts/ledger.h"
#include "storage/contracts/consumers.h"

typedef enum {
    CONSUMER_CURRENT,    /* it declared the newest major */
    CONSUMER_UNAFFECTED, /* no later major touches what it reads */
    CONSUMER_SIGNED_OFF,
    CONSUMER_WAITED_FOR, /* it holds an older major in force */
    CONSUMER_DROPPED,    /* its major was retired, and it did not sign off */
} ConsumerState;

/* "current", "unaffected", "signedOff", "waitedFor" or "lapsed". */
const char *consumer_state_name(ConsumerState state);

typedef struct {
    StoredConsumer stored;
    StrList fields;         /* none means all */
    const SignOff *signoff; /* of its highest major; may be NULL */
    ContractVersion *holds; /* one of the ledger's majors; NULL if there is none */
    ConsumerState state;
} Consumer;

typedef struct {
    const Ledger *ledger;
    LIST_OF(Consumer) consumers; /* by name */
    SignOffList signoffs;
    HashMap steps; /* the differences between majors, as they are needed */
} Adoption;

MUST_USE bool adoption_load(const Ledger *ledger, Adoption *adoption, Error *error);

/* Sets `holds` and `state`, for a consumer that is not stored yet or has changed. */
MUST_USE bool adoption_place(Adoption *adoption, Consumer *consumer, Error *error);

/* NULL if there is none. */
Consumer *adoption_consumer(const Adoption *adoption, Str name);

/* The same, but that is ERROR_NOT_FOUND. */
MUST_USE bool adoption_require_consumer(const Adoption *adoption, Str name, Consumer **consumer,
                                        Error *error);

bool adoption_is_in_force(const Adoption *adoption, const ContractVersion *version);

/* The oldest major in force, which data is validated against; NULL if none is. */
ContractVersion *adoption_governing(const Adoption *adoption);

/* The names of those who keep `major` in force against a newer one; any major's if it is NULL. */
StrList adoption_waited_for(const Adoption *adoption, const ContractVersion *major);

/* The names of those who declared or hold `major`, and have not signed off a later one. */
StrList adoption_users_of(const Adoption *adoption, int64_t major);

/* The names of those whose declaration is still of `major`, whatever they have signed off. */
StrList adoption_declared_on(const Adoption *adoption, int64_t major);

/* The names of those who read any of `paths`; everybody's if there are none. */
StrList adoption_readers_of(const Adoption *adoption, StrList paths);

bool consumer_reads(const Consumer *consumer, Str path);

/* For a message: "audit, billing and crm", cut short if there are many. */
Str consumers_in_words(Arena *arena, StrList names);
