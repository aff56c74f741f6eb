/* What was counted in some records: small, however many there were and however many were at fault.
 * The tallies of two runs of records merge into that of both. */
#pragma once

#include "validation/batch_result.h"
#include "validation/checks/breaches.h"

enum {
    MOST_SAMPLES_PER_CHECK = 5,
    LONGEST_SAMPLE_TEXT = 500,
};

/* The field of a check that stands for all those past some bound. */
#define OTHER_FIELDS "(other fields)"

#define CHECK_FUTURE "future"
#define CHECK_PRECISION "precision"

typedef struct {
    DataCheck check;
    int64_t last_record; /* for whoever counts record by record */
    size_t samples;
} Counted;

typedef struct {
    Arena *arena;
    const CheckPlan *plan; /* NULL against a schema */
    int64_t records;
    int64_t invalid;

    /* Only the checks that counted something, in the order in which they first did. */
    LIST_OF(Counted *) checks;
    HashMap places; /* by id */
    size_t unplanned;

    /* In the order of the records. Their `check` is a place in `checks`. */
    LIST_OF(CheckSample) samples;
    size_t samples_not_at_fault;

    /* Rows of CSV that had separators alone, and where the first of them stood. */
    int64_t empty_rows;
    StrList empty_places;

    bool has_own_keys; /* it is of a part, whose keys were compared only with each other */

    int64_t well_formed;
    int64_t *nulls;  /* for each field, if the plan promises completeness */
    TimeSpan *spans; /* for each of the plan's watches */
} Tally;

Tally tally_new(Arena *arena, const CheckPlan *plan);

/* The place of the check with that id. One that is new is copied, with nothing counted. */
size_t tally_place(Tally *tally, const DataCheck *check);

/* Whether a further sample of that check would be kept. */
bool tally_wants_sample(const Tally *tally, const DataCheck *check);

/* Copies it, if it is wanted. */
void tally_add_sample(Tally *tally, const CheckSample *sample);

/* Adds a check of the batch as a whole that did not hold, unless it is there. Gives its place. */
size_t tally_add_breached(Tally *tally, const char *kind, Str field, Str expectation,
                          bool blocking);

/* `later` is of the records that follow. */
void tally_merge(Tally *tally, const Tally *later);

/* Whether a record that the check counts is invalid. */
static inline bool check_faults_records(const DataCheck *check)
{
    return check->blocking && check->per_record;
}
