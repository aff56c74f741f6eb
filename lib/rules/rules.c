#include "lib/rules/rules.h"

#include <inttypes.h>

#include "base/clock.h"
#include "lib/rules/query_text.h"
#include "lib/rules/verdict.h"
#include "model/columns.h"
#include "model/sql_text.h"
#include "records/json/parser.h"
#include "records/tables/postgres.h"

static bool names_table(const QueryRule *rule, Str name, const ContractObject *object)
{
    return sql_mentions(rule->rule->query, name) ||
           (object && sql_mentions(rule->rule->query, object->physical_name));
}

bool rules_name_table(const CheckPlan *plan, Str name, const ContractObject *object)
{
    for (size_t i = 0; object != plan->object && i < plan->queries.count; i++) {
        if (names_table(&plan->queries.items[i], name, object))
            return true;
    }
    return false;
}

static bool reads_table(const Rules *rules, const QueryRule *rule, size_t table)
{
    return table == 0 ||
           names_table(rule, rules->tables.items[table].name, rules->tables.items[table].object);
}

static bool runs_in_postgres(const Rules *rules, const QueryRule *rule)
{
    PlaceList own = rules->tables.items[0].dataset->places;
    for (size_t i = 0; i < rules->tables.count; i++) {
        PlaceList places = rules->tables.items[i].dataset->places;
        if (reads_table(rules, rule, i) &&
            (places.count != 1 || places.items[0].kind != PLACE_POSTGRES ||
             !str_equal(places.items[0].location, own.items[0].location)))
            return false;
    }
    return true;
}

static bool is_read_in_sandbox(const Rules *rules, size_t table)
{
    for (size_t i = 0; i < rules->plan->queries.count; i++) {
        const QueryRule *rule = &rules->plan->queries.items[i];
        if (reads_table(rules, rule, table) && !runs_in_postgres(rules, rule))
            return true;
    }
    return false;
}

bool rules_need_sandbox(const Rules *rules)
{
    return is_read_in_sandbox(rules, 0);
}

/* A table goes by its object's name and by its physical name. SQL may not tell the two apart. */
static StrList names_of(Arena *arena, const RuleTable *table, bool heeds_case)
{
    StrList names = {0};
    Str name = table->object ? table->object->name : table->name;
    Str physical = table->object ? str_copy(arena, table->object->physical_name) : name;
    LIST_PUSH(arena, &names, name);
    if (!str_equal(name, physical) && (heeds_case || !str_is_ignoring_case(name, physical.data)))
        LIST_PUSH(arena, &names, physical);
    return names;
}

/* `column` is what the table calls the top-level field; absent where letter case does not count. */
static Str property_path(Arena *arena, const PlanNode *node, Str column)
{
    if (!node->parent || node->is_repeated)
        return (Str){0};
    if (!node->parent->parent)
        return str_from(sql_name(arena, column.data ? column : node->field->name));
    return str_format(arena, "(%s).%s", property_path(arena, node->parent, column).data,
                      sql_name(arena, node->field->name));
}

static bool expand(Arena *arena, const Rules *rules, const QueryRule *rule, Str column, Str *query,
                   Error *error)
{
    return query_expand(arena, rule->rule->query,
                        str_from(sql_name(arena, rules->plan->object->name)),
                        property_path(arena, rule->node, column), query, error);
}

static Str column_of(Arena *arena, const Relation *relation, const PlanNode *node)
{
    while (node->parent && node->parent->parent)
        node = node->parent;
    FieldList columns = relation->record->type->fields;
    const Field **matches =
        table_match_columns(arena, columns, (FieldList){&(const Field *){node->field}, 1});
    for (size_t i = 0; i < columns.count; i++) {
        if (matches[i])
            return columns.items[i]->name;
    }
    return (Str){0};
}

static bool prepare_for_postgres(Arena *arena, const Rules *rules, const QueryRule *rule,
                                 PostgresRule *prepared, Error *error)
{
    Buffer tables = {.arena = arena};
    for (size_t i = 0; i < rules->tables.count; i++) {
        const RuleTable *table = &rules->tables.items[i];
        const Address *address = &table->dataset->location.address;
        Relation relation;
        if (!reads_table(rules, rule, i))
            continue;
        TRY(relation_open(rules->sandbox->engine, arena, address, &table->dataset->places.items[0],
                          (FieldList){0}, &relation, error));
        StrList names = names_of(arena, table, true);
        for (size_t j = 0; j < names.count; j++)
            buffer_format(&tables, "%s %s AS NOT MATERIALIZED (SELECT * FROM %s)",
                          tables.length ? "," : "WITH", sql_name(arena, names.items[j]),
                          relation.from.data);
        if (i > 0)
            continue;
        *prepared = (PostgresRule){relation.postgres, address->schema, .timeout = rules->timeout};
        TRY(expand(arena, rules, rule, column_of(arena, &relation, rule->node), &prepared->query,
                   error));
    }
    prepared->tables = buffer_text(&tables);
    return true;
}

static bool ask_postgres(Arena *arena, const Rules *rules, const QueryRule *rule, Datum *values,
                         Error *error)
{
    PostgresRule prepared;
    Str json;
    TRY(prepare_for_postgres(arena, rules, rule, &prepared, error));
    TRY(postgres_run_rule(rules->sandbox->engine, arena, &prepared, &json, error));
    return json_parse_datum(&(JsonParsing){arena, arena}, json, values) ||
           error_set(error, ERROR_MALFORMED, "the query gave no number");
}

/* What a query fails with when it uses a column that has lost digits. */
static Str loss_mark(Arena *arena, size_t table, size_t column)
{
    return str_format(arena, "lost digits in column %zu of table %zu.", column, table);
}

static bool explain_loss(Arena *arena, const Rules *rules, Error *error)
{
    for (size_t i = 0; i < rules->tables.count; i++) {
        const Dataset *dataset = rules->tables.items[i].dataset;
        for (size_t j = 0; j < dataset->lossy_columns.count; j++) {
            if (strstr(error->message, loss_mark(arena, i, j).data))
                TRY(dataset_allow_loss(dataset, rules->plan, dataset->lossy_columns.items[j],
                                       error));
        }
    }
    return false;
}

/* A query can use a column without naming it, so the column itself must refuse. */
static Str guard_losses(Arena *arena, const Rules *rules, size_t table, Str query)
{
    const Dataset *dataset = rules->tables.items[table].dataset;
    StrList guards = {0};
    for (size_t i = 0; i < dataset->lossy_columns.count; i++) {
        const Field *column = dataset->lossy_columns.items[i];
        const char *name = sql_name(arena, column->name);
        if (!dataset_allow_loss(dataset, rules->plan, column, &(Error){0}))
            LIST_PUSH(arena, &guards,
                      str_format(arena, "CASE WHEN error('%s') THEN %s END AS %s",
                                 loss_mark(arena, table, i).data, name, name));
    }
    return guards.count == 0 ? query
                             : str_format(arena, "SELECT * REPLACE (%s) FROM (%s)",
                                          str_join(arena, guards, STR(", ")).data, query.data);
}

static bool ask_sandbox(Arena *arena, const Rules *rules, const QueryRule *rule, Datum *values,
                        Error *error)
{
    Adbc *duckdb = rules->sandbox->duckdb;
    Str query;
    AdbcRows rows;
    TRY(expand(arena, rules, rule, (Str){0}, &query, error) && query_vet(duckdb, query, error));
    adbc_set_deadline(duckdb, clock_steady() + rules->timeout);
    bool is_run = adbc_fetch(duckdb, arena,
                             str_format(arena, "FROM query(%s) LIMIT 2", sql_string(arena, query)),
                             &rows, error);
    adbc_set_deadline(duckdb, 0);
    TRY(is_run || explain_loss(arena, rules, error));
    *values =
        (Datum){DATUM_LIST, .items = ARENA_ARRAY(arena, Datum, rows.count), .count = rows.count};
    for (size_t i = 0; i < rows.count; i++) {
        if (rows.items[i].count != 1)
            return error_set(error, ERROR_MALFORMED,
                             "the query gave %zu columns, and must give one", rows.items[i].count);
        values->items[i] = *adbc_cell(rows, i, 0);
    }
    return true;
}

static void run_rule(const Rules *rules, const QueryRule *rule, DataCheck *check)
{
    SCOPED(arena_release) Arena scratch = {0};
    Arena *arena = rules->sandbox->engine->arena;
    int64_t start = clock_steady();
    Datum values;
    Error error;
    if (runs_in_postgres(rules, rule) ? ask_postgres(&scratch, rules, rule, &values, &error)
                                      : ask_sandbox(&scratch, rules, rule, &values, &error))
        verdict_of_values(&scratch, rule->rule, values, check);
    else if (clock_steady() - start >= rules->timeout)
        verdict_withheld(check, str_format(arena,
                                           "the query took longer than the limit of %" PRId64
                                           " s, which --sql-timeout sets",
                                           rules->timeout / 1000));
    else
        verdict_of_failure(arena, &error, check);
}

static bool add_view(const Rules *rules, size_t index, Error *error)
{
    Arena *arena = rules->sandbox->engine->arena;
    const RuleTable *table = &rules->tables.items[index];
    Dataset *dataset = table->dataset;
    Str query;
    if (!dataset->sandbox) {
        const ArraySchema *schema =
            table->object ? array_schema_new(arena, &(TimeZones){arena}, table->object->record)
                          : NULL;
        TRY(dataset_keep_typed(dataset, rules->sandbox, schema, error) &&
            dataset_read_to_keep(dataset, error));
    }
    TRY(dataset_typed_rows(dataset, &query, error));
    query = guard_losses(arena, rules, index, query);
    StrList names = names_of(arena, table, false);
    for (size_t i = 0; i < names.count; i++)
        TRY(adbc_run(rules->sandbox->duckdb,
                     str_format(arena, "CREATE VIEW IF NOT EXISTS %s AS %s",
                                sql_name(arena, names.items[i]), query.data),
                     error));
    return true;
}

static bool fill_sandbox(const Rules *rules, Error *error)
{
    for (size_t i = 0; i < rules->tables.count; i++) {
        const RuleTable *table = &rules->tables.items[i];
        if (is_read_in_sandbox(rules, i) && !add_view(rules, i, error))
            return error_wrap(error, "%.*s cannot be read for the sql rules", STR_ARG(table->name));
    }
    return sql_sandbox_lock(rules->sandbox, error);
}

bool rules_run(const Rules *rules, BatchResult *result, Error *error)
{
    Error missing = {0};
    bool has_sandbox = rules_need_sandbox(rules) && sql_sandbox_start(rules->sandbox, &missing);
    TRY(!has_sandbox || fill_sandbox(rules, error));
    for (size_t i = 0; i < rules->plan->queries.count; i++) {
        const QueryRule *rule = &rules->plan->queries.items[i];
        DataCheck *check = &result->checks.items[rule->check];
        if (has_sandbox || runs_in_postgres(rules, rule))
            run_rule(rules, rule, check);
        else
            verdict_of_failure(rules->sandbox->engine->arena, &missing, check);
    }
    return true;
}
