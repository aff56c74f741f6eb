/* Applies a plan to one batch, column by column. What it finds is a bitmap for each check that did
 * not hold, so a batch full of faults takes no more room than a clean one. */
#pragma once

#include "model/batch.h"
#include "validation/plan/plan.h"

typedef struct {
    const DataCheck *check;
    Bitmap records;
    int64_t count; /* as `DataCheck` has it */

    /* Where the values are: in these slots of a node's array, or in the fields of a key. */
    const PlanNode *node;
    const Array *array;
    Bitmap slots;
    size_t slot_count;
    Str unlisted; /* the name of the node's member, if the check is about one */
    IndexList key;
    bool is_key_secret;
} Breach;

typedef struct {
    bool is_known;
    Instant oldest;
    Instant newest;
} TimeSpan;

typedef struct {
    const CheckPlan *plan;
    Batch *batch;
    int64_t deadline;
    const Array **fields; /* for each of the plan's */
    size_t well_formed;   /* records */
    LIST_OF(Breach) breaches;
    LIST_OF(const DataCheck *) doubted; /* some verdict of theirs rests on digits that were lost */
    Fingerprint **keys; /* for each of the plan's unique keys, as `breaches_keys` gives them */
    TimeSpan *spans;    /* for each of its watches */
} BatchBreaches;

/* In the batch's arena. `now` is in milliseconds, and `deadline` for `deadline_has_passed`. */
BatchBreaches *breaches_find(const CheckPlan *plan, Batch *batch, Bitmap malformed, int64_t now,
                             int64_t deadline);

/* Adds the records whose keys are in `seen`, which has a set for each unique key, and then has
 * these too. The first record with a key keeps it, so batches come here in their order. */
void breaches_add_repeats(BatchBreaches *found, KeySet **seen);

/* The key that each record has in those arrays: zero where all of them are null, or with
 * `needs_all` where any is null or mistyped. */
Fingerprint *breaches_keys(const Batch *batch, const Array **arrays, IndexList fields,
                           bool needs_all);

void time_span_add(TimeSpan *span, Instant instant);
