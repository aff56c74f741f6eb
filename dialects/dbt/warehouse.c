#include "dialects/dbt/warehouse.h"

#include <ctype.h>

#include "base/json_build.h"
#include "dialects/tables/column_types.h"
#include "dialects/tables/sql_conditions.h"
#include "model/sql_text.h"
#include "model/type_name.h"
#include "model/words.h"

/* In PostgreSQL, DuckDB, Snowflake or BigQuery. */
static const char reserved[] =
    "all analyse analyze and anti any array as asc asof asymmetric at authorization between binary "
    "both by case cast check collate collation column concurrently connect constraint create cross "
    "current current_catalog current_date current_role current_schema current_time "
    "current_timestamp current_user default deferrable delete desc describe distinct do drop else "
    "end except exists false fetch following for foreign freeze from full glob grant group groups "
    "having ilike in initially inner insert intersect interval into is isnull join lambda lateral "
    "leading left like limit localtime localtimestamp minus natural not notnull null of offset on "
    "only or order outer over overlaps partition pivot placing positional primary qualify range "
    "references returning right row rows sample select semi session_user set show similar some "
    "start summarize symmetric system_user table tablesample then to trailing trigger true union "
    "unique unpack unpivot update user using values variadic verbose when where window with";

/* The databases among the types of server. */
static const char others[] = "athena bigquery clickhouse db2 denodo dremio impala informix mysql "
                             "oracle presto redshift snowflake sqlserver synapse trino vertica";

Warehouse warehouse_for(Export *export)
{
    JsonList servers = json_items(json_get(export->contract->source, "servers"));
    Str name = export->sql == SQL_UNSTATED && servers.count > 0
                   ? json_get_string(servers.items[0], "type")
                   : (Str){0};
    SqlFlavour flavour = export->sql != SQL_UNSTATED              ? export->sql
                         : word_is_among(name, "databricks hive") ? SQL_SPARK
                                                                  : sql_flavour_named(name);
    return (Warehouse){
        export,
        sql_flavour_or_postgres(flavour),
        .is_other = word_is_among(name, others),
        .quote = flavour == SQL_SPARK || word_is_among(name, "bigquery impala mysql") ? '`' : '"',
        .lacks_length =
            word_is_among(name, "clickhouse db2 impala informix mysql sqlserver synapse"),
    };
}

bool warehouse_is_known(const Warehouse *warehouse)
{
    return !warehouse->is_other && warehouse->flavour != SQL_SPARK;
}

static bool is_plain(const Warehouse *warehouse, Str name)
{
    bool heeds_case = warehouse->flavour == SQL_POSTGRES && !warehouse->is_other;
    for (size_t i = 0; i < name.length; i++) {
        int letter = (unsigned char)name.data[i];
        if (!(letter == '_' || islower(letter) || (i > 0 && isdigit(letter)) ||
              (isupper(letter) && !heeds_case)))
            return false;
    }
    return !word_is_among(name, reserved);
}

Str warehouse_name(const Warehouse *warehouse, Str name)
{
    return is_plain(warehouse, name)
               ? name
               : str_from(sql_quote(warehouse->export->arena, name, warehouse->quote));
}

static Str spell(const Warehouse *warehouse, const Type *type)
{
    Arena *arena = warehouse->export->arena;
    bool is_spark = warehouse->flavour == SQL_SPARK;
    if (type->name.data)
        return type->name;
    if (type->kind == TYPE_LIST)
        return str_format(arena, is_spark ? "ARRAY<%s>" : "%s[]",
                          spell(warehouse, type->items->type).data);
    if (type->kind == TYPE_MAP)
        return str_format(arena, is_spark ? "MAP<%s, %s>" : "MAP(%s, %s)",
                          spell(warehouse, type->keys->type).data,
                          spell(warehouse, type->items->type).data);
    StrList members = {0};
    for (size_t i = 0; i < type->fields.count; i++) {
        const Field *member = type->fields.items[i];
        Str name = warehouse_name(warehouse, member->name);
        LIST_PUSH(arena, &members,
                  str_format(arena, "%.*s%s %s", STR_ARG(name), is_spark ? ":" : "",
                             spell(warehouse, member->type).data));
    }
    return str_format(arena, is_spark ? "STRUCT<%s>" : "STRUCT(%s)",
                      str_join(arena, members, STR(", ")).data);
}

/* dbt compares types without their lengths, and a type says nothing of nulls. */
static void take_back_unenforced(const DataElement *element)
{
    if (!element)
        return;
    for (size_t i = 0; i < element->statements.count; i++) {
        Statement *statement = element->statements.items[i];
        if (statement->kind != STATEMENT_TYPE &&
            (statement->kind != STATEMENT_FITS || statement->type->longest > 0))
            statement->is_kept = false;
    }
    for (size_t i = 0; i < element->members.count; i++)
        take_back_unenforced(element->members.items[i]);
    take_back_unenforced(element->items);
    take_back_unenforced(element->keys);
}

static Str physical_type_of(const DataElement *element)
{
    return element->property ? element->property->physical_type : (Str){0};
}

/* The warehouse may know a type that Treaty does not, such as `geometry` or `geography`. */
static Str untyped_column(const Warehouse *warehouse, const DataElement *element, Str usual)
{
    Str stated = physical_type_of(element);
    if (stated.length == 0)
        export_lose(warehouse->export, element, "type",
                    "may be of any type, but dbt enforces one: state the column's");
    return stated.length > 0 && !type_from_name(warehouse->export->arena, stated) ? stated : usual;
}

bool warehouse_column(const Warehouse *warehouse, const DataElement *element, const Type **type,
                      Str *type_name, Error *error)
{
    static const SqlTarget targets[] = {
        [SQL_POSTGRES] = TARGET_POSTGRES,
        [SQL_DUCKDB] = TARGET_DUCKDB,
        [SQL_SPARK] = TARGET_SPARK_SQL,
    };
    Arena *arena = warehouse->export->arena;
    const Field *column = NULL;
    TRY(columns_for(warehouse->export, element, targets[warehouse->flavour], &column, error));

    /* In PostgreSQL a struct would need a type of its own, which dbt does not create. */
    const Type *inner = column->type->kind == TYPE_LIST ? column->type->items->type : column->type;
    if (warehouse->flavour == SQL_POSTGRES && inner->kind == TYPE_STRUCT)
        column = field_new(arena, column->name, type_new(arena, (Type){TYPE_ANY, STR("JSONB")}));
    columns_keep_enforced(element, targets[warehouse->flavour], column);
    take_back_unenforced(element);
    *type = column->type;
    *type_name = spell(warehouse, column->type);
    if (!warehouse->is_other) {
        if (type_apparent_kind(element->stored->type) == TYPE_ANY)
            *type_name = untyped_column(warehouse, element, *type_name);
        return true;
    }
    *type_name = physical_type_of(element);
    return type_name->length > 0 ||
           error_set_at(error, ERROR_UNPROCESSABLE, element->field->place.position,
                        "\"%.*s\" needs a physicalType, which is its type in the warehouse of the "
                        "contract's server; or give --sql",
                        STR_ARG(element->label));
}

static bool is_portable(const Warehouse *warehouse, const Statement *statement, const Type *type)
{
    switch (statement->kind) {
    case STATEMENT_AT_LEAST:
    case STATEMENT_AT_MOST:
        return type->kind == TYPE_INTEGER || type->kind == TYPE_DECIMAL;
    case STATEMENT_FITS:
    case STATEMENT_MIN_SIZE:
    case STATEMENT_MAX_SIZE:
        return type->kind == TYPE_STRING && !warehouse->lacks_length;
    default:
        return false;
    }
}

typedef struct {
    const Warehouse *warehouse;
    const Statement *statement;
    size_t depth;
} Search;

static Str condition_at(Search search, const DataElement *element, const Type *type, Str value);

static Str member_condition(Search search, const DataElement *member, const Type *type, Str holder)
{
    Arena *arena = search.warehouse->export->arena;
    Str value = str_format(arena, "%s[%s]", holder.data, sql_string(arena, member->field->name));
    Str condition = condition_at(search, member, type, value);
    return condition.data && search.statement->kind == STATEMENT_REQUIRED
               ? str_format(arena, "%s IS NULL OR %s", holder.data, condition.data)
               : condition;
}

static Str items_condition(Search search, const DataElement *items, const Type *type, Str list)
{
    Arena *arena = search.warehouse->export->arena;
    search.depth++;
    Str item = str_format(arena, "_item%zu", search.depth);
    Str condition = condition_at(search, items, type, item);
    if (!condition.data)
        return condition;
    if (search.warehouse->flavour == SQL_DUCKDB)
        return str_format(arena, "list_bool_and([%s FOR %s IN %s])", condition.data, item.data,
                          list.data);
    return str_format(arena, "(SELECT bool_and(%s) FROM unnest(%s) AS %s)", condition.data,
                      list.data, item.data);
}

/* The child of `element` that the statement's element is, or lies in. */
static const DataElement *child_towards(const DataElement *element, const DataElement *goal)
{
    while (goal->parent != element)
        goal = goal->parent;
    return goal;
}

static Str condition_at(Search search, const DataElement *element, const Type *type, Str value)
{
    Arena *arena = search.warehouse->export->arena;
    const Statement *statement = search.statement;
    if (statement->element == element)
        return statement->kind == STATEMENT_REQUIRED
                   ? str_format(arena, "%s IS NOT NULL", value.data)
                   : sql_condition(arena, search.warehouse->flavour, statement, type, value.data);
    const DataElement *child = child_towards(element, statement->element);
    for (size_t i = 0; i < MIN_OF(type->fields.count, element->members.count); i++) {
        if (element->members.items[i] == child)
            return member_condition(search, child, type->fields.items[i]->type, value);
    }
    if (child == element->keys && type->keys)
        return items_condition(search, child, type->keys->type,
                               str_format(arena, "map_keys(%s)", value.data));
    if (child != element->items || !type->items)
        return (Str){0};
    return items_condition(search, child, type->items->type,
                           type->kind == TYPE_MAP ? str_format(arena, "map_values(%s)", value.data)
                                                  : value);
}

Str warehouse_condition(const Warehouse *warehouse, const Statement *statement,
                        const DataElement *column, const Type *type)
{
    Str name = column->field->name;
    bool is_common =
        statement->element == column && is_plain(warehouse, name) &&
        (statement->kind == STATEMENT_REQUIRED || is_portable(warehouse, statement, type));
    if (!warehouse_is_known(warehouse) && !is_common)
        return (Str){0};
    return condition_at((Search){warehouse, statement}, column, type,
                        str_copy(warehouse->export->arena, warehouse_name(warehouse, name)));
}
