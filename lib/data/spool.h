/* Records that DuckDB cannot read where they lie, written to the sandbox as a table with types.
 * Values of text are taken as the contract's types, and one that is not of its type is null: the
 * check of that type fails for it. */
#pragma once

#include "lib/data/sql_sandbox.h"
#include "model/array.h"
#include "records/source.h"

typedef struct Spool Spool;

/* What becomes of a table's values. */
typedef enum {
    SPOOL_AS_STORED,
    SPOOL_RETYPED, /* they are treated as those of text, where lib/data/retyping.h says so */
} SpoolManner;

/* `schema` is the contract's for these records, or NULL. */
MUST_USE bool spool_open(SqlSandbox *sandbox, const ArraySchema *schema, SpoolManner manner,
                         Spool **spool, Error *error);

/* As a RecordVisitor's two steps. They may run beside whatever else uses the engine's arena. Of
 * `record`, only what is converted may change. */
void spool_begin(Spool *spool, const RecordReader *reader);
MUST_USE bool spool_add(Spool *spool, const RecordReader *reader, Arena *scratch, Datum *record,
                        Error *error);

/* Gives the sandbox's query for the records, in their order; and the columns that DuckDB has no
 * exact type for, each with only its name and its type's `loss`. */
MUST_USE bool spool_finish(Spool *spool, Str *query, FieldList *inexact, Error *error);
