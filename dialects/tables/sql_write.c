/* Writes CREATE TABLE, with the constraints that the database enforces. */
#include "base/utf8.h"
#include "dialects/tables/column_types.h"
#include "dialects/tables/sql.h"
#include "dialects/tables/sql_conditions.h"
#include "model/columns.h"
#include "model/sql_text.h"

enum {
    LONGEST_NAME = 63,      /* in PostgreSQL */
    LONGEST_TYPE_NAME = 54, /* leaves room for a number */
    LONGEST_CHAIN = 64,
};

typedef struct {
    const StatedObject *stated;
    const Field *record; /* once it is being written */
    bool is_written;
} Table;

typedef struct {
    Export *export;
    Arena *arena;
    SqlFlavour flavour;
    HashMap tables; /* by their objects' names */
    HashMap taken;  /* PostgreSQL's tables and types share their names */
    Str table_name;
    size_t depth;
} Writer;

static const char *quoted(const Writer *writer, Str name)
{
    return sql_quote(writer->arena, name, writer->flavour == SQL_SPARK ? '`' : '"');
}

/* Dots part a physical name, as they do where tables are read. */
static const char *quoted_table(const Writer *writer, Str name)
{
    StrList parts = {0};
    for (Str part; str_next_piece(&name, '.', &part);)
        LIST_PUSH(writer->arena, &parts, str_from(quoted(writer, part)));
    return str_join(writer->arena, parts, STR(".")).data;
}

/* Appends a condition for each statement of `element` that needs one and can have one. */
static void add_conditions(const Writer *writer, const DataElement *element, const Type *type,
                           const char *value, StrList *conditions)
{
    for (size_t i = 0; i < element->statements.count; i++) {
        Statement *statement = element->statements.items[i];
        if (statement->is_kept || !statement->is_blocking)
            continue;
        Str condition = sql_condition(writer->arena, writer->flavour, statement, type, value);
        statement->is_kept = condition.data != NULL;
        if (condition.data)
            LIST_PUSH(writer->arena, conditions, condition);
    }
}

static Str as_checks(Arena *arena, StrList conditions)
{
    Buffer out = {.arena = arena};
    for (size_t i = 0; i < conditions.count; i++)
        buffer_format(&out, " CHECK (%s)", conditions.items[i].data);
    return buffer_text(&out);
}

static const char *new_type_name(Writer *writer, const DataElement *element, const char *suffix)
{
    Arena *arena = writer->arena;
    while (element->parent && !element->field->name.data)
        element = element->parent;
    Str stem = utf8_truncate(str_format(arena, "%.*s_%.*s%s", STR_ARG(writer->table_name),
                                        STR_ARG(element->field->name), suffix),
                             LONGEST_TYPE_NAME);
    Str name = stem;
    for (size_t number = writer->taken.count; hash_map_add(arena, &writer->taken, name, writer);)
        name = str_format(arena, "%.*s_%zu", STR_ARG(stem), ++number);
    return quoted(writer, name);
}

static const char *postgres_type(Writer *writer, const DataElement *element, const Type *type);

/* What lies inside a column can be constrained only through a domain. */
static const char *postgres_part(Writer *writer, const DataElement *element, const Field *part)
{
    const char *base = postgres_type(writer, element, part->type);
    StrList conditions = {0};
    add_conditions(writer, element, part->type, "VALUE", &conditions);
    if (conditions.count == 0 && !part->is_required)
        return base;
    const char *name = new_type_name(writer, element, part->name.data ? "" : "_item");
    buffer_format(&writer->export->out, "CREATE DOMAIN %s AS %s%s%s;\n", name, base,
                  part->is_required ? " NOT NULL" : "", as_checks(writer->arena, conditions).data);
    return name;
}

/* Declares the types that it needs first. */
static const char *postgres_type(Writer *writer, const DataElement *element, const Type *type)
{
    Arena *arena = writer->arena;
    if (type->name.data)
        return type->name.data;
    if (type->kind == TYPE_LIST)
        return str_format(arena, "%s[]", postgres_part(writer, element->items, type->items)).data;
    StrList members = {0};
    for (size_t i = 0; i < type->fields.count; i++) {
        const Field *member = type->fields.items[i];
        LIST_PUSH(arena, &members,
                  str_format(arena, "%s %s", quoted(writer, member->name),
                             postgres_part(writer, element->members.items[i], member)));
    }
    const char *name = new_type_name(writer, element, "");
    buffer_format(&writer->export->out, "CREATE TYPE %s AS (%s);\n", name,
                  str_join(arena, members, STR(", ")).data);
    return name;
}

static const char *spark_attributes(const Writer *writer, const Field *field)
{
    Str text = field->description;
    return str_format(writer->arena, "%s%s%s", field->is_required ? " NOT NULL" : "",
                      text.data ? " COMMENT " : "",
                      text.data ? sql_literal(writer->arena, SQL_SPARK, text) : "")
        .data;
}

/* DuckDB's or Spark's. */
static const char *nested_type(const Writer *writer, const Type *type)
{
    Arena *arena = writer->arena;
    bool is_spark = writer->flavour == SQL_SPARK;
    if (type->name.data)
        return type->name.data;
    if (type->kind == TYPE_LIST)
        return str_format(arena, is_spark ? "ARRAY<%s>" : "%s[]",
                          nested_type(writer, type->items->type))
            .data;
    if (type->kind == TYPE_MAP)
        return str_format(arena, is_spark ? "MAP<%s, %s>" : "MAP(%s, %s)",
                          nested_type(writer, type->keys->type),
                          nested_type(writer, type->items->type))
            .data;
    StrList members = {0};
    for (size_t i = 0; i < type->fields.count; i++) {
        const Field *member = type->fields.items[i];
        LIST_PUSH(arena, &members,
                  str_format(arena, "%s%s %s%s", quoted(writer, member->name), is_spark ? ":" : "",
                             nested_type(writer, member->type),
                             is_spark ? spark_attributes(writer, member) : ""));
    }
    return str_format(arena, is_spark ? "STRUCT<%s>" : "STRUCT(%s)",
                      str_join(arena, members, STR(", ")).data)
        .data;
}

/* Takes back NOT NULL from `element` and all in it. */
static void lose_required(const DataElement *element, const char *excuse)
{
    for (size_t i = 0; element && i < element->statements.count; i++) {
        Statement *statement = element->statements.items[i];
        if (statement->kind == STATEMENT_REQUIRED) {
            statement->is_kept = false;
            statement->excuse = excuse;
        }
    }
    for (size_t i = 0; element && i < element->members.count + 2; i++)
        lose_required(i == 0   ? element->items
                      : i == 1 ? element->keys
                               : element->members.items[i - 2],
                      excuse);
}

/* A CHECK cannot have a lambda, so of the items only nulls and the extremes can be looked at. */
static void add_item_conditions(const Writer *writer, const DataElement *items, const Type *type,
                                const char *list, StrList *conditions)
{
    Arena *arena = writer->arena;
    if (element_keep(items, STATEMENT_REQUIRED))
        LIST_PUSH(arena, conditions, str_format(arena, "list_count(%s) = len(%s)", list, list));
    for (size_t i = 0; i < items->statements.count; i++) {
        Statement *statement = items->statements.items[i];
        bool is_lower = statement->kind == STATEMENT_AT_LEAST;
        if (statement->kind != STATEMENT_AT_MOST && (!is_lower || type->kind == TYPE_FLOAT))
            continue;
        Str extreme = str_format(arena, "list_%s(%s)", is_lower ? "min" : "max", list);
        Str condition = sql_condition(arena, SQL_DUCKDB, statement, type, extreme.data);
        statement->is_kept = condition.data != NULL;
        if (condition.data)
            LIST_PUSH(arena, conditions, condition);
    }
}

static void add_duckdb_conditions(const Writer *writer, const DataElement *element,
                                  const Type *type, const char *value, StrList *conditions)
{
    Arena *arena = writer->arena;
    add_conditions(writer, element, type, value, conditions);
    for (size_t i = 0; i < type->fields.count; i++) {
        const DataElement *member = element->members.items[i];
        Str inner = str_format(arena, "%s[%s]", value, sql_string(arena, member->field->name));
        lose_required(member, NULL);
        if (element_keep(member, STATEMENT_REQUIRED))
            LIST_PUSH(arena, conditions,
                      str_format(arena, "%s IS NULL OR %s IS NOT NULL", value, inner.data));
        add_duckdb_conditions(writer, member, type->fields.items[i]->type, inner.data, conditions);
    }
    if (!element->items || !type->items)
        return;
    lose_required(element->items, NULL);
    add_item_conditions(writer, element->items, type->items->type,
                        type->kind == TYPE_MAP ? str_format(arena, "map_values(%s)", value).data
                                               : value,
                        conditions);
}

static void add_json_condition(const Writer *writer, const DataElement *element, const char *value,
                               StrList *conditions)
{
    TypeKind kind = element->field->type->kind;
    if ((kind == TYPE_MAP || kind == TYPE_STRUCT || kind == TYPE_LIST) &&
        element_keep(element, STATEMENT_TYPE))
        LIST_PUSH(writer->arena, conditions,
                  str_format(writer->arena, "jsonb_typeof(%s) = '%s'", value,
                             kind == TYPE_LIST ? "array" : "object"));
}

static Str column_definition(Writer *writer, const DataElement *element, const Field *column)
{
    Arena *arena = writer->arena;
    const char *name = quoted(writer, column->name);
    StrList conditions = {0};
    if (writer->flavour == SQL_SPARK) {
        lose_required(element,
                      "only some of Spark's table formats, such as Delta, enforce NOT NULL");
        return str_format(arena, "%s %s%s", name, nested_type(writer, column->type),
                          spark_attributes(writer, column));
    }
    const char *type = writer->flavour == SQL_POSTGRES
                           ? postgres_type(writer, element, column->type)
                           : nested_type(writer, column->type);
    if (writer->flavour == SQL_DUCKDB)
        add_duckdb_conditions(writer, element, column->type, name, &conditions);
    else if (column->type->kind == TYPE_ANY)
        add_json_condition(writer, element, name, &conditions);
    else
        add_conditions(writer, element, column->type, name, &conditions);
    bool is_required = element_keep(element, STATEMENT_REQUIRED) || column->is_required;
    return str_format(arena, "%s %s%s%s", name, type, is_required ? " NOT NULL" : "",
                      as_checks(arena, conditions).data);
}

/* NULL unless it is a column of its own, of a type that can be indexed. */
static const Field *key_column(const Table *table, const DataElement *element)
{
    DataElementList members = table->stated->record->members;
    for (size_t i = 0; i < members.count; i++) {
        const Field *column = table->record->type->fields.items[i];
        if (members.items[i] == element && column->type->name.data &&
            column->type->kind != TYPE_ANY)
            return column;
    }
    return NULL;
}

static const char *column_list(const Writer *writer, const Table *table, DataElementList columns)
{
    StrList names = {0};
    for (size_t i = 0; i < columns.count; i++) {
        const Field *column = key_column(table, columns.items[i]);
        if (!column)
            return NULL;
        LIST_PUSH(writer->arena, &names, str_from(quoted(writer, column->name)));
    }
    return names.count > 0 ? str_join(writer->arena, names, STR(", ")).data : NULL;
}

static bool is_key(const Statement *statement)
{
    return statement->kind == STATEMENT_PRIMARY_KEY || statement->kind == STATEMENT_UNIQUE;
}

static bool is_key_for(const Table *target, const Statement *key, const Table *table,
                       const Statement *reference)
{
    if (!is_key(key) || !key->is_kept || key->columns.count != reference->target_columns.count ||
        key->columns.count != reference->columns.count)
        return false;
    for (size_t i = 0; i < key->columns.count; i++) {
        const DataElement *element = key->columns.items[i];
        Str name = reference->target_columns.items[i];
        if (!str_equal(element->field->name, name) &&
            (!element->property || !str_equal(element->property->name, name)))
            return false;
        if (!str_equal(key_column(target, element)->type->name,
                       key_column(table, reference->columns.items[i])->type->name))
            return false;
    }
    return true;
}

static void add_foreign_key(const Writer *writer, const Table *table, Statement *statement,
                            StrList *lines)
{
    const Table *target = hash_map_get(&writer->tables, statement->target);
    const char *columns = column_list(writer, table, statement->columns);
    bool is_there = columns && target && (target->is_written || target == table);
    statement->excuse = "it needs a table before it in this script, with a key of the same type";
    if (target == table && writer->flavour == SQL_DUCKDB) {
        statement->excuse = "DuckDB would refuse a row that is inserted together with its parent";
        return;
    }
    for (size_t i = 0; is_there && i < target->stated->statements.count; i++) {
        const Statement *key = target->stated->statements.items[i];
        if (statement->is_kept || !is_key_for(target, key, table, statement))
            continue;
        statement->is_kept = true;
        LIST_PUSH(writer->arena, lines,
                  str_format(writer->arena, "FOREIGN KEY (%s) REFERENCES %s (%s)", columns,
                             quoted_table(writer, target->stated->object->physical_name),
                             column_list(writer, target, key->columns)));
    }
}

static void add_keys(const Writer *writer, const Table *table, StrList *lines)
{
    StatementList statements = table->stated->statements;
    for (size_t i = 0; i < statements.count; i++) {
        Statement *statement = statements.items[i];
        const char *columns = is_key(statement) && statement->is_blocking
                                  ? column_list(writer, table, statement->columns)
                                  : NULL;
        statement->is_kept |= columns != NULL;
        if (columns)
            LIST_PUSH(writer->arena, lines,
                      str_format(writer->arena, "%s (%s)",
                                 statement->kind == STATEMENT_UNIQUE ? "UNIQUE" : "PRIMARY KEY",
                                 columns));
    }
    for (size_t i = 0; i < statements.count; i++) {
        if (statements.items[i]->kind == STATEMENT_FOREIGN_KEY && statements.items[i]->is_blocking)
            add_foreign_key(writer, table, statements.items[i], lines);
    }
}

/* Some value of the type, in words that both databases read. */
static const char *any_value_of(const Type *type)
{
    if (type->is_uuid)
        return "00000000-0000-0000-0000-000000000000";
    if (type->kind == TYPE_TIMESTAMP && type->zoning == ZONE_PRESENT)
        return "1970-01-01 00:00:00+00";
    if (type->kind == TYPE_TIME || type->kind == TYPE_DURATION)
        return "00:00:00";
    return type_is_temporal(type) ? "1970-01-01" : "0";
}

/* UNIQUE lets a key repeat if any of it is null. This index does so only if all of it is. */
static void write_index_of_nulls(Writer *writer, const Table *table, const Statement *key)
{
    Arena *arena = writer->arena;
    StrList terms = {0};
    StrList present = {0};
    for (size_t i = 0; i < key->columns.count; i++) {
        const Field *column = key_column(table, key->columns.items[i]);
        const char *name = quoted(writer, column->name);
        LIST_PUSH(arena, &present, str_format(arena, "%s IS NOT NULL", name));
        LIST_PUSH(arena, &terms,
                  str_format(arena, "(%s IS NULL), (coalesce(%s, '%s'))", name, name,
                             any_value_of(column->type)));
    }
    buffer_format(&writer->export->out,
                  "CREATE UNIQUE INDEX %s ON %s (\n    %s,\n    (CASE WHEN %s THEN TRUE END)\n);\n",
                  new_type_name(writer, key->columns.items[0], "_nulls"),
                  quoted_table(writer, table->stated->object->physical_name),
                  str_join(arena, terms, STR(",\n    ")).data,
                  str_join(arena, present, STR(" OR ")).data);
}

static void write_indexes(Writer *writer, const Table *table)
{
    for (size_t i = 0; i < table->stated->statements.count; i++) {
        const Statement *key = table->stated->statements.items[i];
        if (key->kind == STATEMENT_UNIQUE && key->is_kept && key_may_be_partly_null(key))
            write_index_of_nulls(writer, table, key);
    }
}

/* Names the timestamps that may have an offset, and whose column has no place for one. */
static void lose_offsets(Export *export, const DataElement *element, const Type *type)
{
    if (type->kind == TYPE_TIMESTAMP && type->zoning == ZONE_ABSENT &&
        element->stored->type->zoning == ZONE_UNSTATED)
        export_lose(export, element, "spelling", "is stored without its offset");
    for (size_t i = 0; i < type->fields.count; i++)
        lose_offsets(export, element->members.items[i], type->fields.items[i]->type);
    if (element->items && type->items)
        lose_offsets(export, element->items, type->items->type);
    if (element->keys && type->keys)
        lose_offsets(export, element->keys, type->keys->type);
}

static void write_comments(const Writer *writer, const char *name, const Field *record)
{
    Buffer *out = &writer->export->out;
    if (record->description.data)
        buffer_format(out, "COMMENT ON TABLE %s IS %s;\n", name,
                      sql_literal(writer->arena, writer->flavour, record->description));
    for (size_t i = 0; i < record->type->fields.count; i++) {
        const Field *column = record->type->fields.items[i];
        if (column->description.data)
            buffer_format(out, "COMMENT ON COLUMN %s.%s IS %s;\n", name,
                          quoted(writer, column->name),
                          sql_literal(writer->arena, writer->flavour, column->description));
    }
}

static bool write_definition(Writer *writer, const Table *table, Error *error)
{
    Arena *arena = writer->arena;
    Buffer *out = &writer->export->out;
    const DataElement *element = table->stated->record;
    const Field *record = table->record;
    const char *name = quoted_table(writer, table->stated->object->physical_name);
    StrList lines = {0};
    writer->table_name = table->stated->object->name;
    buffer_append_text(out, out->length > 0 ? "\n" : "");
    for (size_t i = 0; i < element->members.count; i++)
        LIST_PUSH(
            arena, &lines,
            column_definition(writer, element->members.items[i], record->type->fields.items[i]));
    if (writer->flavour != SQL_SPARK)
        add_keys(writer, table, &lines);
    Str definition = str_format(arena, "CREATE TABLE %s (\n    %s\n)", name,
                                str_join(arena, lines, STR(",\n    ")).data);
    if (writer->flavour == SQL_SPARK && str_contains(definition, STR("${")))
        return error_set(error, ERROR_UNPROCESSABLE,
                         "Spark would take the \"${\" in a name for the start of a variable");
    buffer_append(out, definition);
    if (writer->flavour == SQL_SPARK && record->description.data)
        buffer_format(out, "\nCOMMENT %s", sql_literal(arena, SQL_SPARK, record->description));
    buffer_append_text(out, ";\n");
    if (writer->flavour != SQL_SPARK) {
        write_indexes(writer, table);
        write_comments(writer, name, record);
    }
    return true;
}

/* After the tables that it refers to. */
static bool write_table(Writer *writer, Table *table, Error *error)
{
    static const SqlTarget targets[] = {
        [SQL_POSTGRES] = TARGET_POSTGRES,
        [SQL_DUCKDB] = TARGET_DUCKDB,
        [SQL_SPARK] = TARGET_SPARK_SQL,
    };
    if (!table || table->record || writer->depth > LONGEST_CHAIN)
        return true;
    StatementList statements = table->stated->statements;
    TRY(columns_for(writer->export, table->stated->record, targets[writer->flavour], &table->record,
                    error));
    columns_keep_enforced(table->stated->record, targets[writer->flavour], table->record);
    lose_offsets(writer->export, table->stated->record, table->record->type);
    writer->depth++;
    for (size_t i = 0; i < statements.count; i++) {
        if (statements.items[i]->kind == STATEMENT_FOREIGN_KEY)
            TRY(write_table(writer, hash_map_get(&writer->tables, statements.items[i]->target),
                            error));
    }
    writer->depth--;
    table->is_written = write_definition(writer, table, error);
    return table->is_written;
}

static bool claim_table_name(Writer *writer, Str name, Error *error)
{
    bool is_postgres = writer->flavour == SQL_POSTGRES;
    Str key = is_postgres ? name : str_lower(writer->arena, name);
    if (hash_map_add(writer->arena, &writer->taken, key, writer))
        return error_set(error, ERROR_UNPROCESSABLE,
                         "two objects are the table \"%.*s\"; pick one with --object",
                         STR_ARG(name));
    for (Str part; is_postgres && str_next_piece(&name, '.', &part);) {
        if (part.length > LONGEST_NAME)
            return error_set(error, ERROR_UNPROCESSABLE,
                             "PostgreSQL would cut \"%.*s\" at 63 bytes; give it a physicalName",
                             STR_ARG(part));
    }
    return true;
}

bool sql_write(Export *export, Error *error)
{
    Arena *arena = export->arena;
    Writer writer = {export, arena, sql_flavour_or_postgres(export->sql)};
    Table *tables = ARENA_ARRAY(arena, Table, export->objects.count);
    for (size_t i = 0; i < export->objects.count; i++) {
        const ContractObject *object = export->objects.items[i].object;
        tables[i].stated = &export->objects.items[i];
        hash_map_put(arena, &writer.tables, object->name, &tables[i]);
        TRY(claim_table_name(&writer, object->physical_name, error));
    }
    for (size_t i = 0; i < export->objects.count; i++)
        TRY(write_table(&writer, &tables[i], error));
    return true;
}
