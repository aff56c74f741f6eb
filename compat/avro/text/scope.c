#include "compat/avro/text/scope.h"

#include "base/buffer.h"
#include "base/json_writer.h"
#include "base/suggest.h"
#include "compat/avro/defaults.h"
#include "compat/avro/logical.h"

AvroName avro_name(Arena *arena, Str name, Str space)
{
    Str simple = name;
    bool dotted = str_split_last(name, '.', &space, &simple);
    if (space.length == 0)
        return (AvroName){.full = simple, .simple = simple};

    Str full = name;
    if (!dotted) {
        char *joined = arena_alloc_raw(arena, space.length + 1 + name.length);
        memcpy(joined, space.data, space.length);
        joined[space.length] = '.';
        memcpy(joined + space.length + 1, str_data(name), name.length);
        full = (Str){joined, space.length + 1 + name.length};
    }
    return (AvroName){full, str_slice(full, 0, space.length), str_skip(full, space.length + 1)};
}

static bool same_json(Arena *scratch, const Json *left, const Json *right)
{
    if (!left || !right)
        return left == right;
    return str_equal(json_print(scratch, json_sorted(scratch, left), JSON_COMPACT),
                     json_print(scratch, json_sorted(scratch, right), JSON_COMPACT));
}

typedef struct {
    Arena *scratch;
    bool by_value; /* a double's defaults 1 and 1.0 are the same */
    int64_t default_steps;
} Comparer;

static const Json *default_of(Comparer *comparer, const AvroField *field)
{
    if (!comparer->by_value || !field->default_value)
        return field->default_value;
    return avro_default_normalized(comparer->scratch, field->type, field->default_value,
                                   &comparer->default_steps);
}

static bool same_default(Comparer *comparer, const AvroField *left, const AvroField *right)
{
    return same_json(comparer->scratch, left->default_value, right->default_value) ||
           same_json(comparer->scratch, default_of(comparer, left), default_of(comparer, right));
}

static bool same_definition(Comparer *comparer, const AvroType *left, const AvroType *right);

/* A named type's definitions are compared once, on their own, so here its name is enough. */
static bool same_use(Comparer *comparer, const AvroType *left, const AvroType *right)
{
    if (left->kind != right->kind)
        return false;
    return left->naming ? str_equal(avro_label(left), avro_label(right))
                        : same_definition(comparer, left, right);
}

static bool same_field(Comparer *comparer, const AvroField *left, const AvroField *right)
{
    return str_equal(left->name, right->name) && left->order == right->order &&
           same_use(comparer, left->type, right->type) && same_default(comparer, left, right) &&
           same_json(comparer->scratch, left->properties, right->properties);
}

/* As in Apache Avro, docs, aliases and an enum's default may differ. */
static bool same_definition(Comparer *comparer, const AvroType *left, const AvroType *right)
{
    if (left->kind != right->kind ||
        !same_json(comparer->scratch, left->properties, right->properties))
        return false;
    switch (left->kind) {
    case AVRO_KIND_ARRAY:
    case AVRO_KIND_MAP:
        return same_use(comparer, left->element, right->element);
    case AVRO_KIND_UNION:
        if (left->branches.count != right->branches.count)
            return false;
        for (size_t i = 0; i < left->branches.count; i++) {
            if (!same_use(comparer, left->branches.items[i], right->branches.items[i]))
                return false;
        }
        return true;
    case AVRO_KIND_RECORD:
        if (left->field_count != right->field_count)
            return false;
        for (size_t i = 0; i < left->field_count; i++) {
            if (!same_field(comparer, &left->fields[i], &right->fields[i]))
                return false;
        }
        return true;
    case AVRO_KIND_ENUM:
        if (left->symbol_count != right->symbol_count)
            return false;
        for (size_t i = 0; i < left->symbol_count; i++) {
            if (!str_equal(left->symbols[i].name, right->symbols[i].name))
                return false;
        }
        return true;
    case AVRO_KIND_FIXED:
        return left->size == right->size;
    default:
        return true;
    }
}

/* Clients get each reference's own text, so two of them must spell their defaults alike. */
bool avro_scope_import(AvroScope *scope, const SchemaImport *import, Error *error)
{
    Comparer comparer = {scope->scratch};
    AvroTypeList definitions = avro_model(import->schema)->definitions;
    for (size_t i = 0; i < definitions.count; i++) {
        const AvroType *type = definitions.items[i];
        Str name = avro_label(type);
        const AvroType *first = hash_map_add(scope->scratch, &scope->types, name, type);
        if (first && first != type && !same_definition(&comparer, first, type))
            return error_set(error, ERROR_INVALID_SCHEMA,
                             "reference \"%.*s\" defines \"%.*s\" differently from another "
                             "reference: refer to one version of it",
                             STR_ARG(import->name), STR_ARG(name));
    }
    return true;
}

void avro_scope_define(AvroScope *scope, const AvroType *type)
{
    const AvroType *first = hash_map_add(scope->scratch, &scope->types, avro_label(type), type);
    AvroTypeList *list = first ? &scope->repeats : &scope->definitions;
    LIST_PUSH(scope->scratch, list, type);
}

void avro_scope_use(AvroScope *scope, const Json *name, Str full, const AvroType **slot)
{
    const AvroType *type = hash_map_get(&scope->types, full);
    if (!type) /* a type without a namespace is visible from inside any */
        type = hash_map_get(&scope->types, name->string);
    *slot = type;
    if (!type) {
        LIST_PUSH(scope->scratch, &scope->early_uses, (AvroEarlyUse){full, name->position, slot});
        return;
    }
    /* Of an import's types, only the top one is printed by name. */
    const Schema *home = type->place.schema;
    if (home != scope->schema && avro_model(home)->root != type)
        scope->inlines_definitions = true;
}

StrList avro_scope_missing_names(const AvroScope *scope, Arena *arena)
{
    StrList names = {0};
    HashMap listed = {0};
    for (size_t i = 0; i < scope->early_uses.count; i++) {
        const AvroEarlyUse *use = &scope->early_uses.items[i];
        if (!hash_map_get(&scope->types, use->name) &&
            !hash_map_add(scope->scratch, &listed, use->name, use))
            LIST_PUSH(arena, &names, str_copy(arena, use->name));
    }
    return names;
}

/* A name with a capital is more likely a type that lives in another file. */
static Str misspelt_primitive(const AvroScope *scope, Str simple)
{
    StrList names = {0};
    for (AvroKind kind = AVRO_KIND_NULL; kind <= AVRO_KIND_STRING; kind++)
        LIST_PUSH(scope->scratch, &names, avro_kind_name(kind));
    bool is_lower_case = simple.length > 0 && simple.data[0] >= 'a' && simple.data[0] <= 'z';
    return is_lower_case ? suggest_nearest(simple, names) : (Str){0};
}

/* What the author of an unknown name may have meant. Absent if nothing comes to mind. */
static Str likely_meant(const AvroScope *scope, Str simple)
{
    static const struct {
        const char *written, *meant;
    } habits[] = {
        {"integer", "int"},  {"int32", "int"},  {"int64", "long"},  {"number", "double"},
        {"bool", "boolean"}, {"str", "string"}, {"text", "string"}, {"binary", "bytes"},
    };
    for (size_t i = 0; i < scope->definitions.count; i++) {
        const AvroName *name = &scope->definitions.items[i]->naming->name;
        if (name->space.length > 0 && str_equal(name->simple, simple))
            return name->full;
    }
    for (AvroKind kind = AVRO_KIND_NULL; kind <= AVRO_KIND_STRING; kind++) {
        if (str_is_ignoring_case(simple, avro_kind_name(kind).data))
            return avro_kind_name(kind);
    }
    for (size_t i = 0; i < COUNT_OF(habits); i++) {
        if (str_is_ignoring_case(simple, habits[i].written))
            return str_from(habits[i].meant);
    }
    return misspelt_primitive(scope, simple);
}

static bool fail_unknown(const AvroScope *scope, const AvroEarlyUse *use, Error *error)
{
    Str simple = avro_name(scope->scratch, use->name, (Str){0}).simple;
    const AvroLogicalType *logical = avro_logical_type_named(simple);
    if (logical)
        return error_set_at(
            error, ERROR_INVALID_SCHEMA, use->position,
            "\"%s\" is a logical type: write {\"type\": \"%s\", \"logicalType\": \"%s\"%s} here",
            logical->name, avro_kind_name(logical->kind).data, logical->name,
            logical->meaning == AVRO_MEANS_DECIMAL || logical->size ? ", …" : "");
    if (avro_kind_named(simple) != AVRO_KIND_COUNT && !str_is(simple, "union"))
        return error_set_at(error, ERROR_INVALID_SCHEMA, use->position,
                            "\"%.*s\" is not a type by itself: write {\"type\": \"%.*s\", …} here",
                            STR_ARG(simple), STR_ARG(simple));
    Str meant = likely_meant(scope, simple);
    if (meant.data)
        return error_set_at(error, ERROR_INVALID_SCHEMA, use->position,
                            "unknown type \"%.*s\": did you mean \"%.*s\"?", STR_ARG(use->name),
                            STR_ARG(meant));
    return error_set_at(error, ERROR_INVALID_SCHEMA, use->position,
                        "unknown type \"%.*s\": neither this schema nor a reference defines it",
                        STR_ARG(use->name));
}

/* Its defaults may be spelled otherwise, since it is printed with those of the first. */
static bool check_repeat(const AvroScope *scope, Comparer *comparer, const AvroType *repeat,
                         Error *error)
{
    Str name = avro_label(repeat);
    const AvroType *first = hash_map_get(&scope->types, name);
    if (same_definition(comparer, first, repeat))
        return true;
    if (first->place.schema != scope->schema)
        return error_set_at(error, ERROR_INVALID_SCHEMA, repeat->place.position,
                            "\"%.*s\" already has a different definition, in a reference",
                            STR_ARG(name));
    return error_set_at(error, ERROR_INVALID_SCHEMA, repeat->place.position,
                        "\"%.*s\" already has a different definition, on line %u", STR_ARG(name),
                        first->place.position.line);
}

static bool check_branches(const AvroScope *scope, const AvroType *type, Error *error)
{
    bool has_primitive[AVRO_KIND_COUNT] = {0};
    HashMap others = {0};
    for (size_t i = 0; i < type->branches.count; i++) {
        const AvroType *branch = type->branches.items[i];
        Str label = avro_label(branch);
        bool repeated = avro_is_primitive(branch)
                            ? has_primitive[branch->kind]
                            : hash_map_add(scope->scratch, &others, label, branch) != NULL;
        if (repeated)
            return error_set_at(error, ERROR_INVALID_SCHEMA, type->place.position,
                                "this union has two branches of type \"%.*s\"", STR_ARG(label));
        has_primitive[branch->kind] = true;
    }
    return true;
}

bool avro_scope_close(AvroScope *scope, Error *error)
{
    for (size_t i = 0; i < scope->early_uses.count; i++) {
        const AvroEarlyUse *use = &scope->early_uses.items[i];
        *use->slot = hash_map_get(&scope->types, use->name);
        if (!*use->slot)
            return fail_unknown(scope, use, error);
        scope->inlines_definitions = true;
    }
    for (size_t i = 0; i < scope->unions.count; i++)
        TRY(check_branches(scope, scope->unions.items[i], error));
    Comparer comparer = {scope->scratch, true, avro_default_steps(scope->schema)};
    for (size_t i = 0; i < scope->repeats.count; i++)
        TRY(check_repeat(scope, &comparer, scope->repeats.items[i], error));
    return true;
}
