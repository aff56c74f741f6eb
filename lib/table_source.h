/* The schemas of tables, from a text of some dialect or from where the tables lie. */
#pragma once

#include "dialects/dialects.h"
#include "dialects/tables/evolution.h"
#include "records/tables/engine.h"

typedef struct {
    TableSet set;
    StrList files;      /* for each variant: the first file that has it */
    const Schema *avro; /* Hudi's, or that of an .avsc file; the one table is made from it */
    bool has_names;     /* the source names its tables, and the user has not picked one */
} TableFile;

/* What a database is asked for, and what gives the values of partitions their types. */
typedef struct {
    StrList names;
    FieldList fields;
} TableSelection;

typedef struct {
    Arena *arena;
    Str table; /* the one that the user has picked; may be absent */
    size_t max_depth;
} TableReading;

/* Whether the text is of a dialect that describes tables. */
bool tables_are_described_by(const DialectFile *text);

/* Each fills `file`, whose set has its name already. */
MUST_USE bool tables_read_avro(TableReading reading, Str text, TableFile *file, Error *error);
MUST_USE bool tables_read_text(TableReading reading, const DialectFile *text, TableFile *file,
                               Error *error);
MUST_USE bool tables_read_stored(TableReading reading, Engine *engine, Str location,
                                 TableSelection selection, TableFile *file, Error *error);

/* The names to ask a database for, to compare it with `file`. */
StrList table_file_names(Arena *arena, const TableFile *file);

/* The first table whose columns are in doubt, or NULL. */
const TableSchema *table_file_doubtful(const TableFile *file);

/* Fails if the columns of `table` are in doubt, and says what follows from that. */
MUST_USE bool table_vet_certain(const TableSchema *table, const char *consequence, Error *error);

/* Fails unless it is clear which of their tables to compare. */
MUST_USE bool table_files_vet_pair(const TableFile *older, const TableFile *newer, Error *error);

/* Adds the findings to `check`, and says whether the versions before `older` matter too. */
bool table_files_check(Check *check, const TableFile *older, const TableFile *newer);

ChangeList table_files_diff(Arena *arena, const TableFile *older, const TableFile *newer);
