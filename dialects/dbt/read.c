/* A model as a table. A column is required or has allowed values only where dbt would fail the
 * build otherwise. */
#include "base/json_build.h"
#include "base/json_reader.h"
#include "contracts/document.h"
#include "contracts/parts.h"
#include "dialects/dbt/dbt.h"
#include "dialects/dbt/jinja.h"
#include "dialects/dbt/model.h"
#include "dialects/tables/sql_types.h"
#include "model/columns.h"
#include "model/type_name.h"
#include "model/words.h"

typedef struct {
    Arena *arena;
    SqlFlavour flavour; /* of the warehouse, if it is known */
    const DbtModel *model;
    TableSchema table;
    HashMap columns; /* by their names in lower case */
    HashMap names;   /* of the record's own columns, as they are spelled */
} Reader;

/* In dbt_project.yml and in the Data Contract Specification, `models` is no list. */
static bool lists_models(Str text)
{
    bool follows_key = false;
    for (Str line; str_next_piece(&text, '\n', &line);) {
        Str content = str_trim(line);
        if (content.length == 0 || content.data[0] == '#')
            continue;
        if (follows_key)
            return content.data[0] == '-';
        follows_key = str_starts_with(line, STR("models:"));
        if (follows_key && str_starts_with(str_trim(str_skip(line, strlen("models:"))), STR("[")))
            return true;
    }
    return false;
}

bool dbt_detect(const DialectFile *file)
{
    return dbt_text_is_manifest(file->text) || lists_models(file->text);
}

/* Where the warehouse is known, "int" and "timestamp" mean what they mean there. */
static void read_type(const Reader *reader, Str name, Field *field)
{
    Arena *arena = reader->arena;
    if (name.length > 0 && reader->flavour != SQL_UNSTATED) {
        Error error;
        SqlParser parser = {sql_scanner(arena, name, reader->flavour), &error};
        parser.scanner.position = field->place.position;
        if (sql_scan_statement(&parser.scanner, &error) && sql_read_type(&parser, field) &&
            sql_peek(&parser.scanner, 0).kind == TOKEN_END)
            return;
    }
    const Type *type = type_from_name(arena, name);
    field->type = type ? type : type_new(arena, (Type){TYPE_ANY, name});
}

static void excuse_parts(Arena *arena, Field *field);

static const Field *excused(Arena *arena, const Field *part)
{
    if (!part)
        return NULL;
    Field *copy = arena_copy(arena, part, sizeof *part);
    copy->cannot_be_required = !copy->is_required;
    copy->is_nullable = false;
    excuse_parts(arena, copy);
    return copy;
}

/* A `data_type` has no way to say that what is inside a column is never null. */
static void excuse_parts(Arena *arena, Field *field)
{
    Type *type = type_new(arena, *field->type);
    type->items = excused(arena, type->items);
    type->fields = (FieldList){0};
    for (size_t i = 0; i < field->type->fields.count; i++)
        LIST_PUSH(arena, &type->fields, excused(arena, field->type->fields.items[i]));
    field->type = type;
}

static Field *find_column(const Reader *reader, Str name)
{
    Arena *arena = reader->arena;
    return hash_map_get(&reader->columns, str_lower(arena, dbt_unquoted(arena, name)));
}

/* dbt passes over the constraints of a view. */
static void apply_constraint(Reader *reader, const Json *constraint, StrList names)
{
    const DbtModel *model = reader->model;
    Str kind = json_get_string(constraint, "type");
    bool is_key = str_is(kind, "primary_key");
    bool holds = !word_is_among(model->materialization, "view materialized_view");
    for (size_t i = 0; i < names.count; i++) {
        Field *column = find_column(reader, names.items[i]);
        if (column && str_is(kind, "unique") && names.count == 1)
            LIST_PUSH(reader->arena, &reader->table.unique, column->name);
        if (column && is_key)
            LIST_PUSH(reader->arena, &reader->table.primary_key, column->name);
        if (column && holds && (is_key || str_is(kind, "not_null")))
            field_set_required(column, true);
    }
}

static bool tolerates_nothing(const DbtTest *test)
{
    static const char *const defaults[][2] = {
        {"where", ""}, {"error_if", "!= 0"}, {"fail_calc", "count(*)"}, {"enabled", "true"}};
    for (size_t i = 0; i < COUNT_OF(defaults); i++) {
        Str stated = part_text(test->config, defaults[i][0]);
        if (stated.data && !str_is(stated, defaults[i][1]))
            return false;
    }
    Str severity = json_get_string(test->config, "severity");
    return !severity.data || str_is_ignoring_case(severity, "error");
}

/* NULL if one of them is SQL or Jinja. dbt quotes numbers too, unless it is told not to. */
static const Json *accepted_values(Arena *arena, const DbtTest *test, const Type *type)
{
    JsonList stated = json_items(json_get(test->arguments, "values"));
    bool are_quoted = !str_is(part_text(test->arguments, "quote"), "false");
    Json *values = json_new_array(arena);
    for (size_t i = 0; i < stated.count; i++) {
        const Json *value = stated.items[i];
        Str text = document_scalar_text(value);
        if (!jinja_unescape(arena, text).data || str_contains(text, STR("'")))
            return NULL;
        if (type_is_numeric(type) || type->kind == TYPE_BOOLEAN)
            value = json_reread(arena, text);
        else if (type->kind != TYPE_ANY || value->kind == JSON_STRING)
            value = are_quoted ? json_new_string(arena, text) : NULL;
        if (!value)
            return NULL;
        json_append(arena, values, value);
    }
    return stated.count > 0 ? values : NULL;
}

static void apply_test(Reader *reader, const DbtTest *test)
{
    Field *column = find_column(reader, test->column);
    if (!column || !tolerates_nothing(test))
        return;
    if (str_is(test->kind, "not_null"))
        field_set_required(column, true);
    else if (str_is(test->kind, "unique"))
        LIST_PUSH(reader->arena, &reader->table.unique, column->name);
    else if (str_is(test->kind, "accepted_values") && !column->constraints.allowed)
        column->constraints.allowed = accepted_values(reader->arena, test, column->type);
}

/* BigQuery's models name a nested field by its path. This gives the struct that such a one is in,
 * and shortens `*name` to its last part. */
static Type *holder_of(Reader *reader, Type *record, Str *name)
{
    Arena *arena = reader->arena;
    Str path;
    Str own;
    if (!str_split_last(*name, '.', &path, &own) || !find_column(reader, path))
        return record;
    Field *parent = find_column(reader, path);
    if (parent->type->kind == TYPE_LIST) {
        Type *list = type_new(arena, *parent->type);
        parent->type = list;
        parent = list->items ? arena_copy(arena, list->items, sizeof(Field))
                             : field_new(arena, (Str){0}, type_new(arena, (Type){TYPE_ANY}));
        list->items = parent;
    }
    Type *holder = type_new(arena, (Type){TYPE_STRUCT});
    if (parent->type->kind == TYPE_STRUCT)
        holder->fields = parent->type->fields;
    parent->type = holder;
    *name = own;
    return holder;
}

/* The type of its holder may have declared it already. */
static void put_member(Arena *arena, Type *holder, Field *member)
{
    for (size_t i = 0; i < holder->fields.count; i++) {
        const Field *declared = holder->fields.items[i];
        if (!str_equal(declared->name, member->name))
            continue;
        if (member->type->kind == TYPE_ANY)
            member->type = declared->type;
        holder->fields.items[i] = member;
        return;
    }
    LIST_PUSH(arena, &holder->fields, member);
}

static bool add_column(Reader *reader, Type *record, const Json *json, Error *error)
{
    Arena *arena = reader->arena;
    Str stated = json_get_string(json, "name");
    Str name = dbt_unquoted(arena, stated);
    Field *column = field_new(arena, name, NULL);
    column->place.position = json->position;
    if (name.length == 0)
        return error_set_at(error, ERROR_INVALID_SCHEMA, json->position,
                            "a column of \"%.*s\" has no name, or one that only dbt can fill in",
                            STR_ARG(reader->model->name));
    field_set_required(column, false);
    read_type(reader, json_get_string(json, "data_type"), column);
    excuse_parts(arena, column);
    Str description = json_get_string(json, "description");
    column->description = description.length > 0 ? description : (Str){0};
    const Json *tags = json_get(json, "tags");
    column->tags = part_texts(arena, tags ? tags : json_get(json_get(json, "config"), "tags"));
    bool is_quoted = name.data != stated.data || json_get_boolean(json, "quote");
    Type *holder = is_quoted ? record : holder_of(reader, record, &column->name);
    if (holder == record && hash_map_add(arena, &reader->names, name, column))
        return error_set_at(error, ERROR_INVALID_SCHEMA, json->position,
                            "two columns are named \"%.*s\"", STR_ARG(name));
    if (holder == record)
        LIST_PUSH(arena, &record->fields, column);
    else
        put_member(arena, holder, column);
    hash_map_put(arena, &reader->columns, str_lower(arena, name), column);

    JsonList constraints = json_items(json_get(json, "constraints"));
    for (size_t i = 0; i < constraints.count; i++)
        apply_constraint(reader, constraints.items[i], (StrList){&stated, 1});
    return true;
}

static const char *doubt_about(const DbtModel *model, const Type *record)
{
    if (record->fields.count == 0)
        return "the model lists no columns";
    if (!model->is_enforced)
        return model->id.data
                   ? "dbt does not hold the model's SQL to the columns that it lists: set "
                     "contract: {enforced: true} in its config"
                   : "this file does not set contract: {enforced: true} for the model; if another "
                     "does, check dbt's manifest";
    if (str_is(model->materialization, "ephemeral"))
        return "dbt enforces no contract on an ephemeral model";
    return NULL;
}

static bool read_table(Reader *reader, Error *error)
{
    Arena *arena = reader->arena;
    const DbtModel *model = reader->model;
    Type *type = type_new(arena, (Type){TYPE_STRUCT});
    Field *record = field_new(arena, model->name, type);
    record->description = model->description.length > 0 ? model->description : (Str){0};
    record->tags = model->tags;
    record->place.position = model->position;
    for (size_t i = 0; i < model->columns.count; i++)
        TRY(add_column(reader, type, model->columns.items[i], error));
    for (size_t i = 0; i < model->constraints.count; i++) {
        const Json *constraint = model->constraints.items[i];
        apply_constraint(reader, constraint, part_texts(arena, json_get(constraint, "columns")));
    }
    for (size_t i = 0; i < model->tests.count; i++)
        apply_test(reader, &model->tests.items[i]);
    reader->table.record = record;
    reader->table.alias = model->table;
    reader->table.id = model->id;
    reader->table.doubt = doubt_about(model, type);
    return true;
}

static bool read_models(Arena *arena, const DialectFile *file, DbtModelList *models,
                        SqlFlavour *flavour, Error *error)
{
    const Json *document = NULL;
    if (!dbt_text_is_manifest(file->text)) {
        TRY(document_read(arena, file->text, file->max_depth, &document, error));
        return dbt_properties_models(arena, document, models, error);
    }
    JsonOptions options = {.max_depth = file->max_depth, .allow_non_finite = true};
    TRY(json_read(arena, file->text, options, &document, error));
    *models = dbt_manifest_models(arena, document);
    Str adapter = json_get_string(json_get(document, "metadata"), "adapter_type");
    if (*flavour == SQL_UNSTATED)
        *flavour = str_is(adapter, "databricks") ? SQL_SPARK : sql_flavour_named(adapter);
    return true;
}

bool dbt_read(Arena *arena, const DialectFile *file, TableSchemaList *tables, Error *error)
{
    DbtModelList models = {0};
    SqlFlavour flavour = file->sql;
    TRY(read_models(arena, file, &models, &flavour, error));
    for (size_t i = 0; i < models.count; i++) {
        Reader reader = {arena, flavour, &models.items[i]};
        TRY(read_table(&reader, error));
        LIST_PUSH(arena, tables, reader.table);
    }
    TRY(tables_vet_keys(arena, *tables, tables->count - models.count, error));
    return models.count > 0 || error_set(error, ERROR_INVALID_SCHEMA, "it has no dbt models");
}
