#include "storage/tables.h"

#include <assert.h>

#include "model/words.h"
#include "storage/log/rewinds.h"
#include "storage/search.h"
#include "storage/subjects/usage.h"

enum {
    MOST_ROWS_AT_A_TIME = 32,
    BYTES_AT_A_TIME = 1 << 20,
};

/* Names come from the migrations, never from users. They are quoted since some are keywords. */
static Str quoted(Arena *arena, Str name)
{
    return str_format(arena, "\"%.*s\"", STR_ARG(name));
}

static Str parameter_list(Arena *arena, size_t count)
{
    StrList parameters = {0};
    for (size_t i = 1; i <= count; i++)
        LIST_PUSH(arena, &parameters, str_format(arena, "$%zu", i));
    return str_join(arena, parameters, STR(", "));
}

static void find_key(Arena *arena, Table *table)
{
    for (size_t position = 1; position <= table->columns.count; position++) {
        for (size_t i = 0; i < table->columns.count; i++) {
            if (table->columns.items[i].key_position == (int64_t)position)
                LIST_PUSH(arena, &table->key, i);
        }
    }
}

static void write_sql(Store *store, Arena *arena, Table *table)
{
    StrList names = {0};
    StrList key_names = {0};
    for (size_t i = 0; i < table->columns.count; i++)
        LIST_PUSH(arena, &names, quoted(arena, table->columns.items[i].name));
    for (size_t i = 0; i < table->key.count; i++)
        LIST_PUSH(arena, &key_names, quoted(arena, table->columns.items[table->key.items[i]].name));
    const char *name = quoted(arena, table->name).data;
    const char *columns = str_join(arena, names, STR(", ")).data;
    const char *key = str_join(arena, key_names, STR(", ")).data;

    Str insert = str_format(arena, "INSERT INTO %s (%s) VALUES (%s)", name, columns,
                            parameter_list(arena, names.count).data);
    table->insert_sql = store_keep_sql(store, insert);

    const char *select = str_format(arena, "SELECT %s FROM %s", columns, name).data;
    if (table->key.count == 0) {
        Str whole = str_format(arena, "%s ORDER BY %s", select, columns);
        table->first_rows_sql = store_keep_sql(store, whole);
        return;
    }
    Str first = str_format(arena, "%s ORDER BY %s LIMIT 1", select, key);
    Str next = str_format(arena, "%s WHERE (%s) > (%s) ORDER BY %s LIMIT $%zu", select, key,
                          parameter_list(arena, key_names.count).data, key, key_names.count + 1);
    table->first_rows_sql = store_keep_sql(store, first);
    table->next_rows_sql = store_keep_sql(store, next);
}

bool tables_list(Transaction *transaction, TableList *tables, Error *error)
{
    Arena *arena = transaction->arena;
    Rows rows;
    Query query = PLAIN_QUERY(store_driver(transaction->store)->columns_sql);
    TRY(transaction_query(transaction, query, &rows, error));
    *tables = (TableList){0};
    for (size_t i = 0; i < rows.count; i++) {
        const Value *row = rows.items[i];
        if (word_is_among(row[0].text, SEARCH_TABLES " " LOCAL_TABLE " " USAGE_TABLE))
            continue;
        if (tables->count == 0 || !str_equal(row[0].text, tables->items[tables->count - 1].name))
            LIST_PUSH(arena, tables, (Table){.name = row[0].text});
        Table *table = &tables->items[tables->count - 1];
        LIST_PUSH(arena, &table->columns, (Column){row[1].text, row[2].integer, row[3].integer});
    }
    for (size_t i = 0; i < tables->count; i++) {
        find_key(arena, &tables->items[i]);
        write_sql(transaction->store, arena, &tables->items[i]);
    }
    return true;
}

const Table *tables_find(TableList tables, Str name)
{
    for (size_t i = 0; i < tables.count; i++) {
        if (str_equal(tables.items[i].name, name))
            return &tables.items[i];
    }
    return NULL;
}

static Query on_whole_table(Transaction *transaction, const char *start, const Table *table)
{
    Arena *arena = transaction->arena;
    Str sql = str_concat(arena, str_from(start), quoted(arena, table->name));
    return PLAIN_QUERY(store_keep_sql(transaction->store, sql));
}

bool table_count(Transaction *transaction, const Table *table, int64_t *count, Error *error)
{
    Query query = on_whole_table(transaction, "SELECT count(*) FROM ", table);
    return transaction_query_integer(transaction, query, count, error);
}

bool table_clear(Transaction *transaction, const Table *table, Error *error)
{
    Query query = on_whole_table(transaction, "DELETE FROM ", table);
    return transaction_execute(transaction, query, error);
}

bool table_insert(Transaction *transaction, const Table *table, const Value *row, Error *error)
{
    Query query = {.sql = table->insert_sql, row, table->columns.count};
    return transaction_execute(transaction, query, error);
}

static void keep_key(TableScan *scan, const Value *row)
{
    const Table *table = scan->table;
    arena_reset(&scan->arena);
    scan->last_key = ARENA_ARRAY(&scan->arena, Value, table->key.count + 1); /* and the limit */
    for (size_t i = 0; i < table->key.count; i++) {
        scan->last_key[i] = row[table->key.items[i]];
        scan->last_key[i].text = str_copy(&scan->arena, scan->last_key[i].text);
    }
}

/* A row can be a megabyte, so the widest so far says how many to take next. */
static int64_t next_limit(TableScan *scan, Rows rows)
{
    for (size_t i = 0; i < rows.count; i++) {
        size_t size = 1;
        for (size_t j = 0; j < scan->table->columns.count; j++)
            size += rows.items[i][j].kind == VALUE_TEXT ? rows.items[i][j].text.length : 0;
        scan->widest_row = MAX_OF(scan->widest_row, size);
    }
    return (int64_t)MIN_OF(BYTES_AT_A_TIME / scan->widest_row + 1, MOST_ROWS_AT_A_TIME);
}

bool table_scan_next(const Transaction *transaction, Arena *arena, TableScan *scan, Rows *rows,
                     Error *error)
{
    assert(transaction->connection); /* listing the tables has begun it */
    const Table *table = scan->table;
    Transaction into_arena = *transaction;
    into_arena.arena = arena;
    Query query = PLAIN_QUERY(table->first_rows_sql);
    int64_t limit = scan->last_key ? scan->last_key[table->key.count].integer : 1;
    if (scan->last_key)
        query = (Query){.sql = table->next_rows_sql, scan->last_key, table->key.count + 1};
    TRY(transaction_query(&into_arena, query, rows, error));
    scan->finished = table->key.count == 0 || (int64_t)rows->count < limit;
    if (!scan->finished) {
        keep_key(scan, rows->items[rows->count - 1]);
        scan->last_key[table->key.count] = value_integer(next_limit(scan, *rows));
    }
    return true;
}

void table_scan_end(TableScan *scan)
{
    arena_release(&scan->arena);
    *scan = (TableScan){0};
}
