#include "compat/avro/text/parser.h"

#include "base/json_reader.h"
#include "compat/avro/logical.h"
#include "compat/avro/text/attributes.h"
#include "compat/avro/text/java_number.h"
#include "compat/avro/text/printer.h"
#include "compat/avro/text/scope.h"

typedef struct {
    AvroSource source;
    AvroScope scope;
    AvroModel *model;
} Parser;

static bool parse_type(Parser *parser, const Json *json, Str space, const AvroType **slot);

static int compare_names(const void *left, const void *right)
{
    return str_compare(**(const Str *const *)left, **(const Str *const *)right);
}

/* Sorts the names for lookups. Returns the later of two that are equal, or NULL. */
static const void *sort_names(const Str **names, size_t count)
{
    list_sort(names, count, sizeof *names, compare_names);
    for (size_t i = 1; i < count; i++) {
        if (str_equal(*names[i - 1], *names[i]))
            return names[i];
    }
    return NULL;
}

/* A float's or double's default may be written as a string. */
static const Json *parse_default(Parser *parser, const Json *json, const AvroType *type)
{
    double number;
    if (!json)
        return NULL;
    if (json->kind != JSON_STRING || !type || !avro_is_floating(type) ||
        !java_read_double(json, &number))
        return avro_keep_json(&parser->source, json);
    Json *converted = java_double(parser->source.arena, number);
    converted->position = json->position;
    return converted;
}

static bool parse_field(Parser *parser, const Json *json, Str space, AvroField *field)
{
    const AvroSource *source = &parser->source;
    if (json->kind != JSON_OBJECT)
        return avro_fail(source, json, "a field must be an object, not %s",
                         json_kind_name(json->kind));
    const Json *name;
    TRY(avro_require(source, json, "a field", "name", JSON_STRING, &name));
    const Json *type = json_get(json, "type");
    if (!type)
        return avro_fail(source, json, "field \"%.*s\" needs \"type\"", STR_ARG(name->string));

    *field = (AvroField){
        .name = avro_keep_text(source, name->string),
        .doc = avro_keep_text(source, json_get_string(json, "doc")),
        .properties = avro_read_field_properties(source, json),
        .position = json->position,
        .name_position = name->position,
        .type_position = type->position,
    };
    TRY(parse_type(parser, type, space, &field->type));
    field->default_value = parse_default(parser, json_get(json, "default"), field->type);
    TRY(avro_read_order(source, json, &field->order));
    return avro_read_field_aliases(source, json, &field->aliases);
}

static bool parse_record(Parser *parser, const Json *json, AvroType *record)
{
    const Json *list;
    TRY(avro_require(&parser->source, json, "a record", "fields", JSON_ARRAY, &list));
    size_t count = list->array.count;
    TRY(avro_count_names(&parser->source, list, count * avro_label(record).length));
    AvroField *fields = ARENA_ARRAY(parser->source.arena, AvroField, count);
    record->fields = fields;
    record->field_count = count;
    record->fields_by_name = ARENA_ARRAY(parser->source.arena, const Str *, count);
    for (size_t i = 0; i < count; i++) {
        TRY(parse_field(parser, list->array.items[i], record->naming->name.space, &fields[i]));
        record->fields_by_name[i] = &fields[i].name;
        record->required_count += fields[i].default_value == NULL;
        parser->model->has_field_aliases |= fields[i].aliases.count > 0;
    }
    const AvroField *repeated = sort_names(record->fields_by_name, count);
    if (repeated)
        return avro_fail(&parser->source, repeated, "record \"%.*s\" already has a field \"%.*s\"",
                         STR_ARG(avro_label(record)), STR_ARG(repeated->name));
    return true;
}

static bool parse_enum(Parser *parser, const Json *json, AvroType *type)
{
    const AvroSource *source = &parser->source;
    const Json *list;
    TRY(avro_require(source, json, "an enum", "symbols", JSON_ARRAY, &list));
    size_t count = list->array.count;
    TRY(avro_count_names(&parser->source, list, count * avro_label(type).length));
    AvroSymbol *symbols = ARENA_ARRAY(source->arena, AvroSymbol, count);
    type->symbols = symbols;
    type->symbol_count = count;
    type->symbols_by_name = ARENA_ARRAY(source->arena, const Str *, count);
    for (size_t i = 0; i < count; i++) {
        const Json *symbol = list->array.items[i];
        if (symbol->kind != JSON_STRING)
            return avro_fail(source, symbol, "a symbol must be a string, not %s",
                             json_kind_name(symbol->kind));
        symbols[i] = (AvroSymbol){avro_keep_text(source, symbol->string), symbol->position};
        type->symbols_by_name[i] = &symbols[i].name;
    }
    const AvroSymbol *repeated = sort_names(type->symbols_by_name, count);
    if (repeated)
        return avro_fail(source, repeated, "enum \"%.*s\" already has a symbol \"%.*s\"",
                         STR_ARG(avro_label(type)), STR_ARG(repeated->name));
    const Json *fallback = json_get(json, "default");
    if (json_is(fallback, JSON_STRING))
        type->default_symbol = avro_keep_json(source, fallback);
    return true;
}

static bool parse_fixed(Parser *parser, const Json *json, AvroType *type)
{
    enum {
        LARGEST_SIZE = INT32_MAX - 8 /* that of a Java array */
    };
    const Json *given;
    int64_t size;
    TRY(avro_require(&parser->source, json, "a fixed", "size", JSON_NUMBER, &given));
    if (!json_to_int64(given, &size) || size < 0 || size > LARGEST_SIZE)
        return avro_fail(&parser->source, given, "\"size\" must be an integer from 0 to %d",
                         LARGEST_SIZE);
    type->size = (size_t)size;
    return true;
}

static bool parse_named(Parser *parser, const Json *json, Str space, AvroType *type)
{
    TRY(avro_read_naming(&parser->source, json, space, &type->naming));
    avro_scope_define(&parser->scope, type);
    if (type->kind == AVRO_KIND_RECORD)
        return parse_record(parser, json, type);
    if (type->kind == AVRO_KIND_ENUM)
        return parse_enum(parser, json, type);
    return parse_fixed(parser, json, type);
}

static bool parse_element(Parser *parser, const Json *json, Str space, AvroType *type)
{
    bool is_array = type->kind == AVRO_KIND_ARRAY;
    const Json *element = json_get(json, is_array ? "items" : "values");
    if (!element)
        return avro_fail(&parser->source, json, "%s",
                         is_array ? "an array needs \"items\"" : "a map needs \"values\"");
    return parse_type(parser, element, space, &type->element);
}

static AvroType *new_type(Parser *parser, AvroKind kind, const Json *json)
{
    AvroType *type = ARENA_NEW(parser->source.arena, AvroType);
    type->kind = kind;
    type->place = (SchemaPlace){parser->scope.schema, json->position};
    return type;
}

static bool parse_union(Parser *parser, const Json *json, Str space, const AvroType **slot)
{
    size_t count = json->array.count;
    AvroType *type = new_type(parser, AVRO_KIND_UNION, json);
    const AvroType **branches = ARENA_ARRAY(parser->source.arena, const AvroType *, count);
    type->branches = (AvroTypeList){branches, count, count};
    for (size_t i = 0; i < count; i++) {
        const Json *branch = json->array.items[i];
        if (branch->kind == JSON_ARRAY)
            return avro_fail(&parser->source, branch, "a union cannot be a branch of a union");
        TRY(parse_type(parser, branch, space, &branches[i]));
    }
    LIST_PUSH(parser->scope.scratch, &parser->scope.unions, type);
    *slot = type;
    return true;
}

static bool parse_name(Parser *parser, const Json *name, Str space, const AvroType **slot)
{
    AvroKind kind = avro_kind_named(name->string);
    if (kind <= AVRO_KIND_STRING) {
        *slot = avro_primitive(kind);
        return true;
    }
    AvroName qualified;
    TRY(avro_read_name(&parser->source, name, space, &qualified));
    avro_scope_use(&parser->scope, name, qualified.full, slot);
    return true;
}

static bool parse_object(Parser *parser, const Json *json, Str space, const AvroType **slot)
{
    const Json *name;
    TRY(avro_require(&parser->source, json, "a type", "type", JSON_STRING, &name));
    bool is_error = str_is(name->string, "error");
    AvroKind kind = is_error ? AVRO_KIND_RECORD : avro_kind_named(name->string);
    if (kind == AVRO_KIND_COUNT || kind == AVRO_KIND_UNION)
        return parse_name(parser, name, space, slot);
    const Json *properties = avro_read_type_properties(&parser->source, json, kind);
    if (kind <= AVRO_KIND_STRING && !properties)
        return parse_name(parser, name, space, slot);

    AvroType *type = new_type(parser, kind, json);
    type->properties = properties;
    if (is_error)
        type->is_error = true;
    *slot = type;
    if (kind >= AVRO_KIND_RECORD)
        TRY(parse_named(parser, json, space, type));
    else if (kind >= AVRO_KIND_ARRAY)
        TRY(parse_element(parser, json, space, type));
    avro_read_logical_type(type);
    return true;
}

/* `*slot` stays NULL for a name that is defined further on, until the scope is closed. */
static bool parse_type(Parser *parser, const Json *json, Str space, const AvroType **slot)
{
    switch (json->kind) {
    case JSON_STRING:
        return parse_name(parser, json, space, slot);
    case JSON_ARRAY:
        return parse_union(parser, json, space, slot);
    case JSON_OBJECT:
        return parse_object(parser, json, space, slot);
    case JSON_NULL:
        return avro_fail(&parser->source, json, "the null type is written in quotes: \"null\"");
    default:
        return avro_fail(&parser->source, json,
                         "a type must be a name, an object or an array, not %s",
                         json_kind_name(json->kind));
    }
}

static Parser new_parser(Arena *arena, Arena *scratch, const Schema *schema, Error *error)
{
    return (Parser){
        .source = {.arena = arena, .scratch = scratch, .text = schema->source.text, .error = error},
        .scope = {.scratch = scratch, .schema = schema},
        .model = ARENA_NEW(arena, AvroModel),
    };
}

static bool parse_imports(Parser *parser)
{
    const SchemaSource *source = &parser->scope.schema->source;
    SchemaImportList imports = schema_all_imports(parser->scope.scratch, source);
    parser->model->text_length = source->text.length;
    for (size_t i = 0; i < imports.count; i++) {
        const Schema *imported = imports.items[i].schema;
        TRY(avro_scope_import(&parser->scope, &imports.items[i], parser->source.error));
        parser->model->text_length += imported->source.text.length;
        parser->model->has_field_aliases |= avro_model(imported)->has_field_aliases;
    }
    return true;
}

static bool parse_text(Parser *parser)
{
    const SchemaSource *source = &parser->scope.schema->source;
    JsonOptions options = {.max_depth = source->max_depth, .allow_comments = true};
    const Json *json;
    if (!json_read(parser->scope.scratch, source->text, options, &json, parser->source.error)) {
        parser->source.error->code = ERROR_INVALID_SCHEMA;
        return false;
    }
    parser->model->root_position = json->position;
    return parse_type(parser, json, (Str){0}, &parser->model->root);
}

/* The depth of the text bounds neither a chain of names nor one of imports. */
static bool check_nesting(const Parser *parser, Error *error)
{
    const Schema *schema = parser->scope.schema;
    Arena *scratch = parser->scope.scratch;
    bool inlines = parser->scope.inlines_definitions;
    Str text;
    if (inlines || schema->source.imports.count > 0 || schema->source.max_depth > AVRO_MAX_NESTING)
        TRY(avro_print(scratch, schema, PRINT_RESOLVED, &text, error));
    if (!inlines)
        return true;

    const Json *json;
    TRY(avro_print(scratch, schema, PRINT_STORED, &text, error));
    if (!json_read(scratch, text, (JsonOptions){.max_depth = schema->source.max_depth}, &json,
                   error))
        return error_set(error, ERROR_INVALID_SCHEMA,
                         "with each type defined where it is first used, nesting is deeper than "
                         "the limit of %zu (--max-depth)",
                         schema->source.max_depth);
    return true;
}

bool avro_parse(Arena *arena, Schema *schema, Error *error)
{
    SCOPED(arena_release) Arena scratch = {0};
    Parser parser = new_parser(arena, &scratch, schema, error);
    TRY(parse_imports(&parser));
    TRY(parse_text(&parser));
    schema->model = parser.model;
    TRY(avro_scope_close(&parser.scope, error));

    size_t count = parser.scope.definitions.count;
    const AvroType **definitions =
        arena_copy(arena, parser.scope.definitions.items, count * sizeof *definitions);
    parser.model->definitions = (AvroTypeList){definitions, count, count};
    return check_nesting(&parser, error);
}

bool avro_needed_imports(Arena *arena, Str text, size_t max_depth, StrList *names, Error *error)
{
    SCOPED(arena_release) Arena scratch = {0};
    Schema schema = {.source = {.text = text, .max_depth = max_depth}};
    Parser parser = new_parser(&scratch, &scratch, &schema, error);
    TRY(parse_text(&parser));
    *names = avro_scope_missing_names(&parser.scope, arena);
    return true;
}
