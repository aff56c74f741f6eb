/* The records of one object, wherever they lie: a source of batches that can also keep them at
 * hand for the sandbox. */
#pragma once

#include <sys/stat.h>

#include "lib/data/spool.h"
#include "records/tables/place.h"
#include "validation/plan/plan.h"

/* For records that have no address, as those of a topic or a data frame. It is called once. */
typedef struct {
    MUST_USE bool (*open)(void *context, Arena *arena, const ReadOptions *options,
                          RecordReader **reader, Error *error);
    void *context;
    Str name;
    bool is_table;
} Opener;

/* Either of the two. */
typedef struct {
    Address address;
    Opener opener;
} DataLocation;

/* Of one place: the sandbox's query for its rows. */
typedef struct {
    Str query;
    int64_t end; /* how many records the dataset has, up to the last of these */
    Str file;    /* if the query reads the user's own, with what it was like then */
    struct stat status;
} KeptRows;

typedef struct {
    RecordSource source;
    Engine *engine;
    DataLocation location;
    ReadOptions options;
    PlaceList places;
    HashMap fields_found; /* under a condition: by name, those that some file so far has */

    SqlSandbox *sandbox; /* NULL unless records are kept */
    bool keeps_places;   /* DuckDB reads them itself, through `kept` */
    Spool *stored;       /* else this has the records for an output */
    Spool *retyped;      /* and this for queries; also if they need the contract's types */
    LIST_OF(KeptRows) kept;
    FieldList lossy_columns; /* each with only its name, and its type's `loss` */
    HashMap losses;          /* the same by name */
    HashMap kinds;           /* of each column's type, by its name */
    Str doubled_column;      /* one that differs from another only in letter case */
    Str unsteady_column;     /* one whose kind differs between places */
} Dataset;

/* Finds the places, less the partitions that a condition rules out. It lives in the engine's arena.
 */
MUST_USE bool dataset_find(Engine *engine, const DataLocation *location, ReadOptions options,
                           Dataset **dataset, Error *error);

/* Whether all of its places have typed columns, or any has. */
bool dataset_is_table(const Dataset *dataset);
bool dataset_has_table(const Dataset *dataset);

/* Before it is read: keeps its records as they are stored, for an output; or in the types of
 * `schema`, which may be NULL, for queries. */
MUST_USE bool dataset_keep_stored(Dataset *dataset, SqlSandbox *sandbox, const ArraySchema *schema,
                                  Error *error);
MUST_USE bool dataset_keep_typed(Dataset *dataset, SqlSandbox *sandbox, const ArraySchema *schema,
                                 Error *error);

/* Whoever reads it must show the records to this, unless it is all NULL. */
RecordVisitor dataset_visitor(Dataset *dataset);

/* For one that is read for nothing but to be kept. */
MUST_USE bool dataset_read_to_keep(Dataset *dataset, Error *error);

/* Fails with ERROR_NOT_PERMITTED, unless that column has lost only nanoseconds and `plan`, which
 * may be NULL, passes over that. */
MUST_USE bool dataset_allow_loss(const Dataset *dataset, const CheckPlan *plan, const Field *column,
                                 Error *error);

/* After it was read, once each: the sandbox's query for what was kept. The first has a column of
 * the name `number`, which counts the rows. */
MUST_USE bool dataset_stored_rows(Dataset *dataset, const char *number, Str *query, Error *error);
MUST_USE bool dataset_typed_rows(Dataset *dataset, Str *query, Error *error);
