/* One validation from start to end: it finds the records, reads what their keys refer to, checks
 * them, runs the queries and writes the outputs. The command line and treaty.h both come here. */
#pragma once

#include "lib/data/dataset.h"
#include "validation/validation.h"

enum {
    JOB_SQL_TIMEOUT = 60 * 1000
};

/* Other records, which foreign keys and queries can name. */
typedef struct {
    Str name;
    DataLocation location; /* in a database, its table is by default the object's */
    bool may_go_unused;
} JobReference;

typedef LIST_OF(JobReference) JobReferenceList;

typedef struct {
    Engine *engine;
    DataLocation input;
    JobReferenceList references;
    ReadOptions options;
    Validation validation; /* its plan is the job's own to change */
    int64_t sql_timeout;   /* of each query, in milliseconds */

    /* A table's outputs are Parquet. With this, its quarantine is NDJSON like any other. */
    bool quarantines_text;

    Dataset *dataset; /* once it is prepared */
} ValidationJob;

/* Finds the input, and reads none of it. Everything lives in the engine's arena. */
MUST_USE bool job_prepare(ValidationJob *job, Error *error);

/* Fails if the job could not be done to its end. What the sinks got is then of no use. */
MUST_USE bool job_run(ValidationJob *job, BatchResult *result, Error *error);

/* The reference of that name, which is added if there is none. It lasts until the next is added. */
JobReference *job_reference(Arena *arena, ValidationJob *job, Str name);

/* Whether a `sql` rule of the plan names the reference. */
bool job_queries_reference(const CheckPlan *plan, Str name);
