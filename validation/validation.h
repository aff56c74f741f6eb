/* Validates a stream of records on all cores, in memory that does not grow with it but for keys.
 *
 * Each thread in turn cuts a part off the input, checks it alone, and then waits to add it to the
 * tally in the input's order. So counts, samples and files come out the same on any number of
 * threads.
 *
 *   plan/    what a contract asks, compiled into checks
 *   part     the work of one thread on one part: it fills a batch, or decodes documents
 *   checks/  the loops over a batch's columns, and the keys that repeat
 *   tally    counts and samples, which merge
 *   outputs  the records that passed, and the quarantine
 *   conclude the outcomes, once all is counted */
#pragma once

#include <stdatomic.h>

#include "records/source.h"
#include "validation/batch_result.h"
#include "validation/checks/breaches.h"
#include "validation/target.h"

/* Where records are written. `{0}` is nowhere. */
typedef struct {
    MUST_USE bool (*write)(void *context, Str bytes, Error *error);
    void *context;
} RecordSink;

/* Sees every batch that is held against a contract, such as to profile it. Batches are cut the same
 * way on any number of cores, so a result need not depend on timing. */
typedef struct {
    void *context;

    /* On any thread. What it gives may live in the batch's arena. */
    void *(*observe)(const void *context, const BatchBreaches *found);

    /* With that, for one batch at a time and in the order of the input. */
    void (*merge)(void *context, void *observed);
} BatchObserver;

typedef struct {
    Target target;
    int64_t now;    /* for freshness, in milliseconds */
    size_t threads; /* 0: one for each core */

    /* Past any of these it fails with ERROR_REQUEST_TOO_LARGE. 0 is no bound. */
    int64_t most_keys;   /* distinct ones, of all unique fields together */
    int64_t most_memory; /* bytes of keys and batches, between one batch and the next */
    int64_t deadline;    /* by `clock_steady` */

    RecordSink passed;     /* gets the valid records, in the input's format */
    RecordSink quarantine; /* gets the others with their reasons, as NDJSON */
    bool quarantines_reasons_only;
    RecordVisitor copy; /* gets every record in turn, and null for one that is malformed */

    /* These may be NULL. The first is told of each batch in turn, with the count of all records
     * so far. Once the other is set, the run fails with ERROR_UNAVAILABLE. */
    void (*progress)(void *context, size_t input, int64_t records);
    void *progress_context;
    const atomic_bool *is_stopped;

    const BatchObserver *observer; /* may be NULL; only against a contract */

    /* For one part of a larger batch: gets the tally, to be merged with the others. Else NULL. */
    const Json **tally;
} Validation;

/* Fails if the input cannot be read to its end, is ambiguous, or a sink fails. Nothing else uses
 * `arena` meanwhile, so the source may. */
MUST_USE bool validation_run(Arena *arena, const Validation *validation, RecordSource *source,
                             BatchResult *result, Error *error);
