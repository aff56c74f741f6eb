/* A table as some tool describes it. */
#pragma once

#include "model/type.h"

/* Whose rules say how it may change. */
typedef enum {
    TABLE_PLAIN, /* Parquet, Spark, dbt */
    TABLE_SQL,
    TABLE_DELTA,
    TABLE_ICEBERG,
} TableKind;

/* What a table knows of a column, besides what its field says. */
typedef struct {
    /* What data files call it, whatever its name is now: Iceberg's id, or Delta's physical name. */
    Str identity;
    Str default_value; /* that rows get which were written without the column */
} ColumnTraits;

/* A rule that the table holds its rows to, other than a type or NOT NULL. */
typedef struct {
    Str name; /* may be absent */
    Str text; /* "UNIQUE (email)" */
    Str key;  /* the same for two spellings of it */
    bool is_check;
    FieldList columns; /* that it names, where that is known */
    SourcePosition position;
} TableConstraint;

/* A reader has to set only `record`. */
typedef struct {
    const Field *record; /* a struct, with the table's name and description */
    StrList primary_key;
    Str qualifier;  /* "sales" of sales.orders */
    Str alias;      /* its name in the warehouse, where dbt knows it by another; may be absent */
    Str id;         /* dbt's, which tells apart the namesakes of two packages; may be absent */
    StrList unique; /* the columns that each do not repeat */

    /* Why the table may not have the columns of `record`; NULL if it must. */
    const char *doubt;

    TableKind kind;
    LIST_OF(TableConstraint) constraints;
    HashMap traits; /* by field */

    /* Of Delta and Iceberg. */
    Str uuid;                      /* identities mean something only within one table */
    bool has_identities;           /* in Delta, that is column mapping */
    bool widens_types;             /* Delta's feature of that name, or Iceberg's version 3 */
    int64_t last_id;               /* that Iceberg has given out; 0 if it is not known */
    const Json *partition_columns; /* Delta's, as an array of names */
} TableSchema;

typedef LIST_OF(TableSchema) TableSchemaList;

ColumnTraits table_traits(const TableSchema *table, const Field *column);
void table_set_traits(Arena *arena, TableSchema *table, const Field *column, ColumnTraits traits);

/* Whether "orders" or "sales.orders", in any letter case, can mean this table. */
bool table_is_named(const TableSchema *table, Str name);

/* "sales.orders"; absent for a table without a name. */
Str table_full_name(Arena *arena, const TableSchema *table);

/* What no two tables of one file may share: the full name as it is spelled, and the id. */
Str table_key(Arena *arena, const TableSchema *table);

/* Fails if two of the tables, from the index `first` on, have one key. */
MUST_USE bool tables_vet_keys(Arena *arena, TableSchemaList tables, size_t first, Error *error);
