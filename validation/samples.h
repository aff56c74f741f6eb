/* Puts one record's fault into words. Batches keep no text of their records, so the few that are
 * shown are read again, as documents. */
#pragma once

#include "records/reader.h"
#include "validation/batch_result.h"
#include "validation/checks/breaches.h"

/* A check that a record broke. The sample has all but its `check`, `record` and `origin`, and its
 * `line` counts from the record's first, which is 0. */
typedef struct {
    const DataCheck *check;
    CheckSample sample;
} Reason;

typedef LIST_OF(Reason) ReasonList;

/* Of the batch's record `index`, which was decoded into `record`. */
Reason reason_of_breach(Arena *arena, const BatchBreaches *found, const Breach *breach,
                        size_t index, const Record *record);

/* Against a schema. That does not say what is secret, so no value is quoted. */
ReasonList reasons_against_schema(Arena *arena, Validator *validator, const Record *record);
