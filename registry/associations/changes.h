/* Making, changing and deleting associations. Each call is one transaction, with the schemas that
 * it registers and the subjects that it deletes. A dry run is that transaction, rolled back.
 *
 * Invariants, except for what an import brings:
 *   1. An associated subject has a live version (see versions/deletion.h).
 *   2. A strong association is its subject's only one. A weak one shares it with other weak ones.
 *   3. A frozen association is strong, and goes only together with its subject. A resource's
 *      associations are all frozen, or none is.
 *   4. A name in a namespace has one association of each type.
 *
 * An association steers a topic's serializers. So under a scope, the principal must own the subject
 * that they would otherwise use, or the one that a strong association gets by default. */
#pragma once

#include "registry/associations/association_json.h"
#include "registry/log/event.h"
#include "registry/versions/registration.h"

/* What one association is to be. What is unsaid stays as it is, or takes its default. */
typedef struct {
    AssociationType type;
    Subject subject; /* its name may be absent */
    Lifecycle lifecycle;
    const bool *is_frozen;    /* NULL if unsaid */
    const Submission *schema; /* or NULL; its subject is not looked at */
    bool must_be_new;         /* or else be so already */

    Association result;
    Registration registration; /* of `schema` */
} AssociationWish;

typedef LIST_OF(AssociationWish) AssociationWishList;

typedef struct {
    AssociationType type;
    bool cascades; /* a strong one's subject is deleted too: for good, if an admin asks */
} AssociationRemoval;

typedef LIST_OF(AssociationRemoval) AssociationRemovalList;

typedef struct {
    Resource resource;               /* for removals alone, its id is enough */
    AssociationRemovalList removals; /* done first. One that is not there is no failure */
    AssociationWishList wishes;
    bool is_dry_run;
} AssociationChange;

MUST_USE bool association_change(Session *session, AssociationChange change, Error *error);

Event association_event(Session *session, const Association *association, EventAction action);
