/* SodaCL for Soda Core 3. Its own checks of validity put values into SQL as they are, so those are
 * written as conditions. */
#include <math.h>

#include "base/json_build.h"
#include "base/utf8.h"
#include "contracts/document.h"
#include "dialects/checks/writers.h"
#include "dialects/code/declarations.h"
#include "dialects/code/text.h"
#include "dialects/tables/sql_conditions.h"
#include "model/sql_text.h"

typedef struct {
    Arena *arena;
    const Contract *contract;
    SqlFlavour flavour;
    const char *table; /* in quotes */
    Json *checks;
    bool has_secrets; /* so that Soda is to take no samples of failed rows */
} Section;

/* One check: its line, and any SQL under a key. */
typedef struct {
    Str line;
    const char *key;
    Str sql;
} Check;

/* Whether it can stand in a line of SodaCL, which has no escapes and is a template. */
static bool is_plain(Str name)
{
    return name.length > 0 && !utf8_has_control_character(name) && !str_contains(name, STR("$")) &&
           !str_contains(name, STR("\"")) && !str_contains(name, STR("\\"));
}

/* Without its database and schema, which are for Soda's data source to name. */
static Str table_of(const ContractObject *object)
{
    Str last = object->physical_name;
    (void)str_split_last(object->physical_name, '.', &(Str){0}, &last);
    return last;
}

static const char *column_name(const Section *section, const DataElement *column)
{
    return sql_name(section->arena, column->field->name);
}

/* Absent if one is nested, or cannot be named. */
static Str column_names(const Section *section, DataElementList columns)
{
    StrList names = {0};
    for (size_t i = 0; i < columns.count; i++) {
        if (columns.items[i]->parent->parent || !is_plain(columns.items[i]->field->name))
            return (Str){0};
        LIST_PUSH(section->arena, &names, str_from(column_name(section, columns.items[i])));
    }
    return str_join(section->arena, names, STR(", "));
}

/* What a value that keeps it meets, unless it is null. Absent if that depends on more than the
 * contract says of the column, as whether its timestamps have a zone or its numbers are floats. */
static Str condition_of(const Section *section, const Statement *statement)
{
    const DataElement *column = statement->element;
    Type type = *column->stored->type;
    bool is_zoned = type.zoning == ZONE_PRESENT;
    if ((type_is_temporal(&type) && (type.is_text || element_kind(column) != type.kind)) ||
        (type.kind == TYPE_TIMESTAMP && type.zoning == ZONE_UNSTATED) || type.kind == TYPE_MAP ||
        (statement->kind == STATEMENT_MULTIPLE && type.kind == TYPE_DECIMAL && !type.precision))
        return (Str){0};
    type.name = type.kind == TYPE_DATE   ? STR("DATE")
                : type.kind == TYPE_TIME ? str_from(is_zoned ? "TIMETZ" : "TIME")
                                         : str_from(is_zoned ? "TIMESTAMPTZ" : "TIMESTAMP");
    return sql_condition(section->arena, section->flavour, statement, &type,
                         column_name(section, column));
}

static Check failed_rows(const char *key, Str sql)
{
    return sql.data ? (Check){STR("failed rows"), key, sql} : (Check){0};
}

static Check check_of_values(const Section *section, const Statement *statement)
{
    const char *name = column_name(section, statement->element);
    if (statement->kind == STATEMENT_REQUIRED)
        return is_plain(statement->element->field->name)
                   ? (Check){str_format(section->arena, "missing_count(%s) = 0", name)}
                   : failed_rows("fail condition", str_format(section->arena, "%s IS NULL", name));
    Str condition = condition_of(section, statement);
    return condition.data ? failed_rows("fail condition", str_format(section->arena, "NOT (%.*s)",
                                                                     STR_ARG(condition)))
                          : (Check){0};
}

/* What is true of the rows that a rule counts. */
static Str counted_by(const Section *section, const Statement *statement)
{
    Arena *arena = section->arena;
    bool is_of_invalid = statement->rule->metric == METRIC_INVALID_VALUES;
    StrList faults = {0};
    if (!is_of_invalid)
        LIST_PUSH(arena, &faults,
                  str_format(arena, "%s IS NULL", column_name(section, statement->element)));
    for (int is_pattern = 0; is_pattern < 2; is_pattern++) {
        Statement part = *statement;
        part.kind = is_pattern      ? STATEMENT_PATTERN
                    : is_of_invalid ? STATEMENT_AMONG
                                    : STATEMENT_NOT_AMONG;
        if (is_pattern ? !part.text.data : !part.values)
            continue;
        Str condition = condition_of(section, &part);
        if (!condition.data)
            return condition;
        LIST_PUSH(arena, &faults, str_format(arena, "NOT (%.*s)", STR_ARG(condition)));
    }
    return str_join(arena, faults, STR(" OR "));
}

static Str measure_of(const Section *section, const Statement *statement)
{
    const QualityRule *rule = statement->rule;
    if (rule->metric == METRIC_ROW_COUNT)
        return rule->in_percent ? (Str){0} : STR("count(*)");
    Str counted =
        rule->metric == METRIC_DUPLICATE_VALUES ? (Str){0} : counted_by(section, statement);
    if (!counted.data)
        return counted;
    return str_format(section->arena,
                      rule->in_percent
                          ? "100.0 * count(*) FILTER (WHERE %s) / greatest(count(*), 1)"
                          : "count(*) FILTER (WHERE %s)",
                      counted.data);
}

static Check check_of_metric(const Section *section, const Statement *statement)
{
    static const char *const relations[OPERATOR_COUNT] = {
        "=", "<>", ">", ">=", "<", "<=", "BETWEEN", "NOT BETWEEN"};
    Str measure = measure_of(section, statement);
    Buffer wanted = {.arena = section->arena};
    for (size_t i = 0; measure.data && i < statement->rule->thresholds.count; i++) {
        Threshold threshold = statement->rule->thresholds.items[i];
        if (!isfinite(threshold.value + threshold.upper))
            return (Check){0};
        buffer_format(&wanted, "%smeasured %s %.15g", i > 0 ? " AND " : "",
                      relations[threshold.kind], threshold.value);
        if (threshold.kind >= MUST_BE_BETWEEN)
            buffer_format(&wanted, " AND %.15g", threshold.upper);
    }
    if (wanted.length == 0)
        return (Check){0};
    return failed_rows(
        "fail query",
        str_format(section->arena,
                   "SELECT * FROM (SELECT %s AS measured FROM %s) AS batch WHERE NOT (%s)",
                   measure.data, section->table, buffer_text(&wanted).data));
}

static Check check_of_reference(const Section *section, const Statement *statement)
{
    const ContractObject *target = contract_find_object(section->contract, statement->target);
    Buffer present = {.arena = section->arena};
    Buffer paired = {.arena = section->arena};
    if (!target || !column_names(section, statement->columns).data)
        return (Check){0};
    for (size_t i = 0; i < statement->columns.count; i++) {
        const char *name = column_name(section, statement->columns.items[i]);
        buffer_format(&present, "child.%s IS NOT NULL AND ", name);
        buffer_format(&paired, "%sparent.%s = child.%s", i > 0 ? " AND " : "",
                      sql_name(section->arena, statement->target_columns.items[i]), name);
    }
    return failed_rows(
        "fail query",
        str_format(
            section->arena,
            "SELECT * FROM %s AS child WHERE %sNOT EXISTS (SELECT 1 FROM %s AS parent WHERE %s)",
            section->table, buffer_text(&present).data, sql_name(section->arena, table_of(target)),
            buffer_text(&paired).data));
}

/* Soda's own check would take 9999-12-31 for the newest value. */
static Check check_of_freshness(const Section *section, const Statement *statement)
{
    const Type *type = statement->element->stored->type;
    const char *name = column_name(section, statement->element);
    const char *now = type->zoning == ZONE_PRESENT ? "now()" : "timezone('UTC', now())";
    bool is_placed = type->kind == TYPE_DATE || (type->kind == TYPE_TIMESTAMP && type->zoning);
    if (!is_placed || element_kind(statement->element) != type->kind || type->is_text ||
        type->default_zone.data || !isfinite(statement->seconds))
        return (Check){0};
    return failed_rows(
        "fail query",
        str_format(section->arena,
                   "SELECT count(*) FROM %s WHERE %s BETWEEN %s - INTERVAL '%.0f seconds' "
                   "AND %s + INTERVAL '15 hours' HAVING count(*) = 0",
                   section->table, name, now, ceil(statement->seconds), now));
}

/* Soda's own check passes over a row that has a null in any of the columns. */
static Check check_of_key(const Section *section, const Statement *statement)
{
    Arena *arena = section->arena;
    Str names = column_names(section, statement->columns);
    StrList present = {0};
    if (!names.data)
        return (Check){0};
    if (!key_may_be_partly_null(statement))
        return (Check){str_format(arena, "duplicate_count(%s) = 0", names.data)};
    for (size_t i = 0; i < statement->columns.count; i++)
        LIST_PUSH(
            arena, &present,
            str_format(arena, "%s IS NOT NULL", column_name(section, statement->columns.items[i])));
    return failed_rows(
        "fail query",
        str_format(arena, "SELECT %s FROM %s WHERE %s GROUP BY %s HAVING count(*) > 1", names.data,
                   section->table, str_join(arena, present, STR(" OR ")).data, names.data));
}

static Check check_of(const Section *section, const Statement *statement)
{
    switch (statement->kind) {
    case STATEMENT_UNIQUE:
    case STATEMENT_PRIMARY_KEY:
        return check_of_key(section, statement);
    case STATEMENT_FOREIGN_KEY:
        return check_of_reference(section, statement);
    case STATEMENT_METRIC:
        return check_of_metric(section, statement);
    case STATEMENT_FRESHNESS:
        return check_of_freshness(section, statement);
    default:
        return statement_is_of_each_value(statement) ? check_of_values(section, statement)
                                                     : (Check){0};
    }
}

/* Soda runs any text with "${" in it as a template, which can read the environment. */
static void add_check(Section *section, Statement *statement)
{
    Arena *arena = section->arena;
    Check check = check_of(section, statement);
    if (statement->kind == STATEMENT_TYPE)
        statement->excuse = "the column's own type decides";
    if (str_contains(check.sql, STR("${")))
        statement->excuse = "Soda would take its \"${\" for a variable";
    if (!check.line.data || statement->excuse)
        return;
    Json *settings = json_new_object(arena);
    Json *entry = json_new_object(arena);
    json_put_string(arena, settings, "name", text_replaced(arena, statement->id, "$", "_"));
    if (check.key)
        json_put_string(arena, settings, check.key, check.sql);
    if (!statement->is_blocking)
        json_put_string(arena, settings, "warn", STR("when > 0"));
    if (section->has_secrets)
        json_put_integer(arena, settings, "samples limit", 0);
    json_set(arena, entry, check.line, settings);
    json_append(arena, section->checks, entry);
    statement->is_kept = true;
}

static bool has_secrets(const DataElement *element)
{
    bool is_found = element && (element->field->is_sensitive || has_secrets(element->items) ||
                                has_secrets(element->keys));
    for (size_t i = 0; element && !is_found && i < element->members.count; i++)
        is_found = has_secrets(element->members.items[i]);
    return is_found;
}

static bool add_section(Export *export, const StatedObject *stated, Json *document, Error *error)
{
    Arena *arena = export->arena;
    Str table = table_of(stated->object);
    Section section = {arena,
                       export->contract,
                       sql_flavour_or_postgres(export->sql),
                       sql_name(arena, table),
                       json_new_array(arena),
                       has_secrets(stated->record)};
    Str header = str_format(arena, "checks for %s", section.table);
    if (section.flavour == SQL_SPARK)
        return error_set(error, ERROR_UNPROCESSABLE,
                         "Soda's checks are written for --sql postgres or duckdb");
    if (!is_plain(table) || json_find(document, header))
        return error_set(error, ERROR_UNPROCESSABLE, "Soda cannot %s the table %s",
                         is_plain(table) ? "have two sections for" : "name", section.table);
    for (size_t i = 0; i < stated->statements.count; i++) {
        const DataElement *holder = stated->statements.items[i]->element->parent;
        if (!holder || !holder->parent)
            add_check(&section, stated->statements.items[i]);
    }
    export_lose_absence(export, stated);
    if (section.checks->array.count > 0)
        json_set(arena, document, header, section.checks);
    return true;
}

bool soda_write(Export *export, Error *error)
{
    Json *document = json_new_object(export->arena);
    for (size_t i = 0; i < export->objects.count; i++)
        TRY(add_section(export, &export->objects.items[i], document, error));
    buffer_format(&export->out, "# %s\n", text_of_origin(export).data);
    buffer_append(&export->out, document_to_yaml(export->arena, document));
    return true;
}
