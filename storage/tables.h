/* Whole tables, whatever they hold. The database itself says which there are, so what is built on
 * this covers a table from the moment that a migration adds it. Left out are only the search
 * index, the counts of usage, and what is known of this copy of the database (rewinds.h). */
#pragma once

#include "storage/store.h"

typedef struct {
    Str name;
    bool holds_integers;
    int64_t key_position; /* in the primary key, from 1; or 0 */
} Column;

typedef struct {
    Str name;
    LIST_OF(Column) columns;
    LIST_OF(size_t) key; /* indexes of `columns` */

    const char *first_rows_sql;
    const char *next_rows_sql;
    const char *insert_sql;
} Table;

typedef LIST_OF(Table) TableList;

/* By name, in the transaction's arena. They serve for any transaction of the same store. */
MUST_USE bool tables_list(Transaction *transaction, TableList *tables, Error *error);

/* NULL if there is none. */
const Table *tables_find(TableList tables, Str name);

MUST_USE bool table_count(Transaction *transaction, const Table *table, int64_t *count,
                          Error *error);
MUST_USE bool table_clear(Transaction *transaction, const Table *table, Error *error);

/* `row` has a value for each column. */
MUST_USE bool table_insert(Transaction *transaction, const Table *table, const Value *row,
                           Error *error);

/* Reads a table a few rows at a time, in the order of its key: `{.table = table}`. */
typedef struct {
    const Table *table;
    bool finished;
    Arena arena;
    Value *last_key;
    size_t widest_row;
} TableScan;

/* The rows go into `arena`. The last ones, which may be none, come with `scan->finished`. */
MUST_USE bool table_scan_next(const Transaction *transaction, Arena *arena, TableScan *scan,
                              Rows *rows, Error *error);
void table_scan_end(TableScan *scan);
