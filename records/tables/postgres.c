#include "records/tables/postgres.h"

#include <inttypes.h>

#include "base/json_build.h"
#include "dialects/tables/sql.h"
#include "model/sql_text.h"
#include "model/type_name.h"
#include "model/words.h"

/* The columns of COLUMNS_QUERY. A domain is taken for its base type. */
enum {
    NAME,
    TYPE_NAME,
    BASE_NAME,
    CATEGORY,
    IS_REQUIRED,
    COMMENT,
    LABELS,
    IS_IN_KEY,
};

#define COLUMNS_QUERY                                                                              \
    "SELECT a.attname::text AS name, "                                                             \
    "format_type(b.oid, CASE t.typtype WHEN 'd' THEN t.typtypmod ELSE a.atttypmod END) AS type, "  \
    "b.typname::text AS base, b.typcategory::text AS category, "                                   \
    "a.attnotnull AS required, col_description(a.attrelid, a.attnum) AS comment, "                 \
    "(SELECT json_agg(enumlabel ORDER BY enumsortorder)::text FROM pg_enum "                       \
    "WHERE enumtypid = b.oid) AS labels, "                                                         \
    "EXISTS (SELECT FROM pg_constraint WHERE conrelid = a.attrelid AND contype = 'p' "             \
    "AND a.attnum = ANY (conkey)) AS is_in_key "                                                   \
    "FROM pg_attribute a JOIN pg_type t ON t.oid = a.atttypid "                                    \
    "JOIN pg_type b ON b.oid = coalesce(nullif(t.typbasetype, 0), t.oid) "                         \
    "WHERE a.attrelid = %" PRId64 " AND a.attnum > 0 AND NOT a.attisdropped ORDER BY a.attnum"

/* In the words of pg_dump, with those of the columns' domains. */
#define CONSTRAINTS_QUERY                                                                          \
    "SELECT format('ALTER TABLE %%I ADD %%s', relname, pg_get_constraintdef(k.oid)) AS statement " \
    "FROM pg_constraint k JOIN pg_class c ON c.oid = conrelid "                                    \
    "WHERE conrelid = %" PRId64 " AND contype IN ('p', 'u', 'c', 'f', 'x') "                       \
    "UNION ALL SELECT format('CREATE DOMAIN d AS text %%s; ALTER TABLE %%I ALTER %%I TYPE d', "    \
    "pg_get_constraintdef(k.oid), relname, attname) FROM pg_attribute "                            \
    "JOIN pg_class c ON c.oid = attrelid JOIN pg_type t ON t.oid = atttypid "                      \
    "JOIN pg_constraint k ON contypid IN (t.oid, nullif(typelem, 0)) "                             \
    "WHERE attrelid = %" PRId64 " AND attnum > 0 AND NOT attisdropped "                            \
    "UNION ALL SELECT pg_get_indexdef(indexrelid) FROM pg_index "                                  \
    "WHERE indrelid = %" PRId64 " AND indisunique AND indisvalid AND NOT indisprimary"

/* Of a text in which the byte 1 stands for a function's name: "f(x)", and "(x).f", which calls it
 * too. A comment counts as either, so nothing rests on telling code from comments and strings. */
#define CALL_PATTERN "(^|[^a-z_])\\u0001\"?\\s*([(]|--|/[*])"
#define FIELD_CALL_PATTERN "([.]|[*]/|--[^\\n\\r]*)\\s*\"?\\u0001($|[^a-z0-9_])"

/* A read-only transaction does not stop the functions that read the server's files, end sessions,
 * open other connections or run a text as SQL. Those of PostgreSQL itself, whose ids are below
 * 16384, are all volatile. Any other might do so, unless it is immutable, or is stable SQL, whose
 * body is searched in turn. Gives the first such function, and whether it is PostgreSQL's own. */
#define UNSAFE_CALLS_QUERY                                                                         \
    "WITH RECURSIVE functions AS (SELECT p.*, p.oid < 16384 AS is_own, lanpltrusted, "             \
    "p.oid >= 16384 AND lanname = 'sql' AND provolatile <> 'v' AS is_searched, "                   \
    "lower(replace(proname::text, '\"', '\"\"') COLLATE \"C\") AS word "                           \
    "FROM pg_proc p JOIN pg_language l ON l.oid = prolang "                                        \
    "WHERE prorettype <> 'trigger'::regtype AND (p.oid >= 16384 OR provolatile = 'v')), "          \
    "called (id, body) AS (SELECT 0::oid, lower(%s COLLATE \"C\") UNION "                          \
    "SELECT f.oid, lower(CASE WHEN is_searched THEN pg_get_functiondef(f.oid) END COLLATE \"C\") " \
    "FROM called JOIN functions f ON strpos(body, word) > 0 "                                      \
    "AND (replace(body, word, chr(1)) ~ %s OR octet_length(word) >= 60 "                           \
    "OR (pronargs > 0 AND pronargs - pronargdefaults <= 1 AND replace(body, word, chr(1)) ~ %s)))" \
    "SELECT proname::text, is_own FROM called JOIN functions f ON f.oid = id WHERE CASE "          \
    "WHEN is_searched THEN strpos(body, 'u&\"') > 0 WHEN NOT is_own THEN provolatile <> 'i' "      \
    "ELSE (NOT lanpltrusted OR proname ~ '^(pg|lo)_') AND proname NOT IN "                         \
    "('random', 'clock_timestamp', 'timeofday', 'gen_random_uuid', 'pg_sleep', 'system', "         \
    "'bernoulli', 'pg_relation_size', 'pg_table_size', 'pg_total_relation_size') END LIMIT 1"

/* Whatever `standard_conforming_strings` says. */
static const char *literal(Arena *arena, Str text)
{
    Str quoted = str_from(sql_quote(arena, text, '\\'));
    return str_format(arena, "E%s", sql_string(arena, str_slice(quoted, 1, quoted.length - 1)))
        .data;
}

Str postgres_query(Arena *arena, const char *database, Str query)
{
    return str_format(arena, "FROM postgres_query('%s', %s)", database, sql_string(arena, query));
}

static bool fetch(Engine *engine, Arena *arena, const char *database, Str query, AdbcRows *rows,
                  Error *error)
{
    return adbc_fetch(engine->duckdb, arena, postgres_query(arena, database, query), rows, error);
}

static bool set_locally(Engine *engine, Arena *arena, const char *database, const char *name,
                        Str value, Error *error)
{
    Str query = str_format(arena, "SELECT set_config('%s', %s, true)", name, literal(arena, value));
    return fetch(engine, arena, database, query, &(AdbcRows){0}, error);
}

static void roll_back(void *resource)
{
    Engine *engine = resource;
    if (engine->is_in_transaction)
        adbc_try(engine->duckdb, STR("ROLLBACK"));
    engine->is_in_transaction = false;
}

/* With row security off, a policy that would hide rows is an error. DuckDB aborts the process if it
 * is closed in a transaction whose connection is lost, so that is always ended first. */
static bool begin(Engine *engine, Arena *arena, const char *database, Error *error)
{
    if (!engine->is_in_transaction) {
        TRY(adbc_run(engine->duckdb, STR("BEGIN"), error));
        arena_on_release(engine->arena, roll_back, engine);
        engine->is_in_transaction = true;
    }
    return set_locally(engine, arena, database, "row_security", STR("off"), error);
}

/* SQL reads a bare name in lower case, and looks for it only in the search path. */
static bool refuse_missing(Engine *engine, Arena *arena, const char *database, Str name,
                           Error *error)
{
    AdbcRows alike;
    Str query = str_format(
        arena,
        "SELECT format('%%I.%%I', nspname, relname) FROM pg_class c JOIN pg_namespace n ON n.oid = "
        "relnamespace WHERE relkind IN ('r', 'p', 'v', 'm', 'f') AND lower(replace(%s, '\"', '')) "
        "IN (lower(relname::text), lower(nspname || '.' || relname)) ORDER BY 1 LIMIT 1",
        literal(arena, name));
    TRY(fetch(engine, arena, database, query, &alike, error));
    if (alike.count == 0)
        return error_set(error, ERROR_UNPROCESSABLE, "it has no table \"%.*s\"", STR_ARG(name));
    return error_set(error, ERROR_UNPROCESSABLE, "it has no table \"%.*s\"; did you mean '%.*s'?",
                     STR_ARG(name), STR_ARG(adbc_text(alike, 0, 0)));
}

/* By the name as it is, or else as SQL would read it. */
static bool find_table(Engine *engine, Arena *arena, const Address *address, Relation *relation,
                       AdbcRows *table, Error *error)
{
    bool has_schema = address->schema.data && !str_contains(address->table, STR("."));
    Str exact = str_from(sql_name(arena, address->table));
    Str loose = address->table;
    if (has_schema) {
        exact = str_concat_with(arena, str_from(sql_name(arena, address->schema)), '.', exact);
        loose = str_concat_with(arena, address->schema, '.', loose);
    }
    Str query = str_format(
        arena,
        "SELECT c.oid::bigint AS id, format('%%I.%%I', nspname, relname) AS name, relname::text, "
        "obj_description(c.oid, 'pg_class') FROM pg_class c JOIN pg_namespace n ON n.oid = "
        "relnamespace WHERE c.oid = coalesce(to_regclass(%s), to_regclass(%s))",
        literal(arena, exact), literal(arena, loose));
    TRY(fetch(engine, arena, relation->postgres, query, table, error));
    return table->count == 1 || refuse_missing(engine, arena, relation->postgres, loose, error);
}

static const Type *column_type(Arena *arena, AdbcRows columns, size_t row)
{
    Str name = adbc_text(columns, row, TYPE_NAME);
    Str category = adbc_text(columns, row, CATEGORY);
    const Type *named = str_is(category, "E") ? NULL : type_from_name(arena, name);
    if (str_is(category, "C") || (str_is(category, "A") && !named))
        return type_new(arena, (Type){str_is(category, "C") ? TYPE_STRUCT : TYPE_LIST});
    if (str_is(name, "money") || str_is(name, "oid"))
        return type_new(arena, (Type){str_is(name, "oid") ? TYPE_INTEGER : TYPE_DECIMAL});
    if (!named || named->kind == TYPE_DURATION)
        return type_new(arena, (Type){TYPE_STRING});
    /* The names that other systems share are exact here. */
    Type type = *named;
    type.bits = type_usual_bits(named);
    return type_new(arena, type);
}

/* DuckDB would round a numeric, take its NaN for 0, and refuse arrays of two dimensions. So all but
 * the plainest types come as text or JSON, which spells them exactly. */
static Str column_expression(Arena *arena, const Field *column, Str base)
{
    const char *name = sql_name(arena, column->name);
    if (word_is_among(base,
                      "bool int2 int4 int8 float4 float8 bytea date time timestamp timestamptz"))
        return str_format(arena, "%s::%.*s", name, STR_ARG(base));
    if (str_is(base, "money") || str_is(base, "oid"))
        return str_format(arena, "%s::%s::text", name, str_is(base, "oid") ? "int8" : "numeric");
    bool is_own_spelling =
        column->type->kind == TYPE_STRING || word_is_among(base, "vector numeric");
    return str_format(arena, is_own_spelling ? "%s::text" : "to_json(%s)::text", name);
}

static void add_column(Arena *arena, AdbcRows columns, size_t row, Type *record, Relation *relation)
{
    Field *column =
        field_new(arena, adbc_text(columns, row, NAME), column_type(arena, columns, row));
    column->is_required = adbc_integer(columns, row, IS_REQUIRED);
    column->is_nullable = !column->is_required;
    column->description = adbc_text(columns, row, COMMENT);
    column->constraints.allowed = json_reread(arena, adbc_text(columns, row, LABELS));
    LIST_PUSH(arena, &record->fields, column);
    Str expression = column_expression(arena, column, adbc_text(columns, row, BASE_NAME));
    LIST_PUSH(arena, &relation->expressions,
              str_format(arena, "%s AS column_%zu", expression.data, row));
    if (adbc_integer(columns, row, IS_IN_KEY))
        LIST_PUSH(arena, &relation->primary_key, column->name);
}

bool postgres_open(Engine *engine, Arena *arena, const Address *address, const Place *place,
                   Relation *relation, Error *error)
{
    AdbcRows table;
    AdbcRows columns;
    TRY(engine_load(engine, "postgres", "PostgreSQL", error));
    TRY(engine_attach(engine, place->location, "TYPE postgres", &relation->postgres, error));
    TRY(begin(engine, arena, relation->postgres, error));
    TRY(find_table(engine, arena, address, relation, &table, error));
    TRY(fetch(engine, arena, relation->postgres,
              str_format(arena, COLUMNS_QUERY, adbc_integer(table, 0, 0)), &columns, error));
    Type *type = type_new(arena, (Type){TYPE_STRUCT});
    Field *record = field_new(arena, adbc_text(table, 0, 2), type);
    record->description = adbc_text(table, 0, 3);
    for (size_t i = 0; i < columns.count; i++)
        add_column(arena, columns, i, type, relation);
    relation->connection = engine->duckdb;
    relation->record = record;
    relation->postgres_id = adbc_integer(table, 0, 0);
    relation->from = str_format(arena, "%.*s%s", STR_ARG(adbc_text(table, 0, 1)),
                                relation_condition(arena, address));
    return columns.count > 0 || error_set(error, ERROR_UNPROCESSABLE, "the table has no columns");
}

/* They are read as a script, so that they can be compared with those of one. */
bool postgres_read_constraints(Engine *engine, Arena *arena, const Relation *relation,
                               TableSchema *table, Error *error)
{
    FieldList columns = relation->record->type->fields;
    int64_t id = relation->postgres_id;
    Buffer script = {.arena = arena};
    TableSchemaList read = {0};
    AdbcRows rows;
    TRY(fetch(engine, arena, relation->postgres, str_format(arena, CONSTRAINTS_QUERY, id, id, id),
              &rows, error));
    buffer_format(&script, "CREATE TABLE %s (", sql_name(arena, relation->record->name));
    for (size_t i = 0; i < columns.count; i++)
        buffer_format(&script, "%s text,", sql_name(arena, columns.items[i]->name));
    buffer_append_text(&script, ");");
    for (size_t i = 0; i < rows.count; i++)
        buffer_format(&script, "%.*s;", STR_ARG(adbc_text(rows, i, 0)));
    TRY(sql_read(arena, &(DialectFile){.text = buffer_text(&script), .sql = SQL_POSTGRES}, &read,
                 error));
    table->constraints = read.items->constraints;
    return true;
}

static bool vet_calls(Engine *engine, Arena *arena, const PostgresRule *rule, Error *error)
{
    AdbcRows calls;
    if (strcasestr(rule->query.data, "u&\""))
        return error_set(error, ERROR_NOT_PERMITTED, "a rule may not spell a name with escapes");
    Str query =
        str_format(arena, UNSAFE_CALLS_QUERY, literal(arena, rule->query),
                   literal(arena, STR(CALL_PATTERN)), literal(arena, STR(FIELD_CALL_PATTERN)));
    TRY(fetch(engine, arena, rule->database, query, &calls, error));
    return calls.count == 0 ||
           error_set(error, ERROR_NOT_PERMITTED, "a rule may not call %.*s, which %s",
                     STR_ARG(adbc_text(calls, 0, 0)),
                     adbc_integer(calls, 0, 1)
                         ? "can reach beyond the tables"
                         : "might reach beyond the tables: a function that was added to the "
                           "database must be IMMUTABLE, or STABLE and in plain SQL");
}

/* Only a SELECT can stand in FROM, and PostgreSQL prepares only a single statement. */
bool postgres_run_rule(Engine *engine, Arena *arena, const PostgresRule *rule, Str *values,
                       Error *error)
{
    const char *database = rule->database;
    AdbcRows rows;
    SCOPED(arena_release) Arena for_transaction = {0};
    roll_back(engine);
    arena_on_release(&for_transaction, roll_back, engine);
    TRY(begin(engine, arena, database, error) && vet_calls(engine, arena, rule, error));
    TRY(!rule->schema.data ||
        set_locally(engine, arena, database, "search_path",
                    str_format(arena, "%s, public", sql_name(arena, rule->schema)), error));
    TRY(set_locally(engine, arena, database, "statement_timeout",
                    str_format(arena, "%" PRId64, rule->timeout), error));
    Str query = str_format(
        arena, "%.*s SELECT to_json(ARRAY(SELECT * FROM (\n%s\n) AS rule LIMIT 2))::text",
        STR_ARG(rule->tables), rule->query.data);
    TRY(fetch(engine, arena, database, query, &rows, error));
    *values = rows.count == 1 ? adbc_text(rows, 0, 0) : STR("[]");
    return true;
}
