#include "compat/avro/text/printer.h"

#include "base/json_writer.h"
#include "base/utf8.h"
#include "compat/avro/defaults.h"
#include "compat/avro/logical.h"

typedef struct {
    Arena *scratch;
    JsonWriter out;
    bool sorted;      /* what has no order is put in one */
    bool normalized;  /* and what has two spellings gets one */
    HashMap known;    /* the full names that need no definition */
    HashMap imported; /* the definitions of the imports, by full name */
    int64_t default_steps;
    size_t depth;
} Printer;

static bool print_type(Printer *printer, const AvroType *type, Str space);

static const Json *in_order(const Printer *printer, const Json *json)
{
    return printer->sorted ? json_sorted(printer->scratch, json) : json;
}

static void print_properties(Printer *printer, const Json *properties)
{
    if (!properties)
        return;
    properties = in_order(printer, properties);
    for (size_t i = 0; i < properties->object.count; i++) {
        json_write_key(&printer->out, properties->object.items[i].key);
        json_write_value(&printer->out, properties->object.items[i].value);
    }
}

/* Normalizing puts a valid logical type and its parameters first. */
static void print_type_properties(Printer *printer, const AvroType *type)
{
    if (!printer->normalized || !type->logical) {
        print_properties(printer, type->properties);
        return;
    }
    const char *leading[] = {"logicalType", type->precision ? "precision" : NULL,
                             type->scale ? "scale" : NULL, NULL};
    Json *rest = json_shallow_copy(printer->scratch, type->properties);
    for (const char **key = leading; *key; key++) {
        json_member_value(&printer->out, *key, json_get(rest, *key));
        json_remove(printer->scratch, rest, str_from(*key));
    }
    print_properties(printer, rest);
}

/* The short name within its own namespace, unless that would read as a kind of type. */
static Str name_within(AvroName name, Str space)
{
    bool shorten = str_equal(name.space, space) && avro_kind_named(name.simple) == AVRO_KIND_COUNT;
    return shorten ? name.simple : name.full;
}

static int compare_as_java(const void *left, const void *right)
{
    return utf8_compare_as_utf16(*(const Str *)left, *(const Str *)right);
}

/* The items are, or begin with, the `Str` that orders them. */
static const void *items_in_order(const Printer *printer, const void *items, size_t count,
                                  size_t item_size)
{
    if (!printer->sorted)
        return items;
    void *copy = arena_copy(printer->scratch, items, count * item_size);
    list_sort(copy, count, item_size, compare_as_java);
    return copy;
}

static void print_type_aliases(Printer *printer, const AvroNaming *naming)
{
    size_t count = naming->aliases.count;
    if (count == 0)
        return;
    const AvroAlias *aliases =
        items_in_order(printer, naming->aliases.items, count, sizeof *aliases);
    json_write_key(&printer->out, STR("aliases"));
    json_begin_array(&printer->out);
    for (size_t i = 0; i < count; i++)
        json_write_string(&printer->out, name_within(aliases[i].name, naming->name.space));
    json_end_array(&printer->out);
}

/* To Apache Avro, a record with the default 1.0 contradicts an import that has it with 1. */
static const Json *default_to_print(Printer *printer, const AvroType *record, size_t index)
{
    const AvroType *imported = hash_map_get(&printer->imported, avro_label(record));
    const AvroField *field = &(imported ? imported : record)->fields[index];
    if (imported || !printer->normalized || !field->default_value)
        return field->default_value;
    return avro_default_normalized(printer->scratch, field->type, field->default_value,
                                   &printer->default_steps);
}

static void print_field_attributes(Printer *printer, const AvroField *field, const Json *fallback)
{
    JsonWriter *out = &printer->out;
    json_member_string(out, "doc", field->doc);
    json_member_value(out, "default", fallback ? in_order(printer, fallback) : NULL);
    json_member_string(out, "order", str_from(field->order));
    size_t count = field->aliases.count;
    if (count > 0) {
        const Str *aliases = items_in_order(printer, field->aliases.items, count, sizeof *aliases);
        json_write_key(out, STR("aliases"));
        json_write_strings(out, (StrList){(Str *)aliases, count, count});
    }
    print_properties(printer, field->properties);
}

static bool print_fields(Printer *printer, const AvroType *record, Str space)
{
    JsonWriter *out = &printer->out;
    json_write_key(out, STR("fields"));
    json_begin_array(out);
    for (size_t i = 0; i < record->field_count; i++) {
        const AvroField *field = &record->fields[i];
        json_begin_object(out);
        json_member_string(out, "name", field->name);
        json_write_key(out, STR("type"));
        if (!print_type(printer, field->type, space))
            return false;
        print_field_attributes(printer, field, default_to_print(printer, record, i));
        json_end_object(out);
    }
    json_end_array(out);
    return true;
}

static void print_symbols(JsonWriter *out, const AvroType *type)
{
    json_write_key(out, STR("symbols"));
    json_begin_array(out);
    for (size_t i = 0; i < type->symbol_count; i++)
        json_write_string(out, type->symbols[i].name);
    json_end_array(out);
    json_member_value(out, "default", type->default_symbol);
}

static void print_heading(Printer *printer, const AvroType *type, Str space)
{
    JsonWriter *out = &printer->out;
    const AvroNaming *naming = type->naming;
    bool is_error = type->kind == AVRO_KIND_RECORD && type->is_error && !printer->sorted;
    json_member_string(out, "type", is_error ? STR("error") : avro_kind_name(type->kind));
    if (!naming)
        return;
    json_member_string(out, "name", naming->name.simple);
    if (!str_equal(naming->name.space, space)) {
        json_write_key(out, STR("namespace"));
        json_write_string(out, naming->name.space);
    }
    if (naming->doc.length > 0 || !printer->normalized)
        json_member_string(out, "doc", naming->doc);
}

static bool print_object(Printer *printer, const AvroType *type, Str space)
{
    JsonWriter *out = &printer->out;
    json_begin_object(out);
    print_heading(printer, type, space);
    if (type->naming)
        space = type->naming->name.space;
    if (type->kind == AVRO_KIND_RECORD) {
        if (!print_fields(printer, type, space))
            return false;
    } else if (type->kind == AVRO_KIND_ENUM) {
        print_symbols(out, type);
    } else if (type->kind == AVRO_KIND_FIXED) {
        json_member_integer(out, "size", (int64_t)type->size);
    } else if (!avro_is_primitive(type)) {
        json_write_key(out, str_from(type->kind == AVRO_KIND_ARRAY ? "items" : "values"));
        if (!print_type(printer, type->element, space))
            return false;
    }
    print_type_properties(printer, type);
    if (type->naming)
        print_type_aliases(printer, type->naming);
    json_end_object(out);
    return true;
}

static bool print_union(Printer *printer, const AvroType *type, Str space)
{
    json_begin_array(&printer->out);
    for (size_t i = 0; i < type->branches.count; i++) {
        if (!print_type(printer, type->branches.items[i], space))
            return false;
    }
    json_end_array(&printer->out);
    return true;
}

static bool print_type(Printer *printer, const AvroType *type, Str space)
{
    if (avro_is_primitive(type) && !type->properties) {
        json_write_string(&printer->out, avro_kind_name(type->kind));
        return true;
    }
    if (type->naming && hash_map_add(printer->scratch, &printer->known, avro_label(type), type)) {
        json_write_string(&printer->out, name_within(type->naming->name, space));
        return true;
    }
    if (++printer->depth > AVRO_MAX_NESTING)
        return false;
    if (!(type->kind == AVRO_KIND_UNION ? print_union(printer, type, space)
                                        : print_object(printer, type, space)))
        return false;
    printer->depth--;
    return true;
}

/* An import's top type is printed by name. The types inside it are defined again. */
static void know_imports(Printer *printer, const Schema *schema)
{
    SchemaImportList imports = schema_all_imports(printer->scratch, &schema->source);
    for (size_t i = 0; i < imports.count; i++) {
        const AvroModel *model = avro_model(imports.items[i].schema);
        if (model->root->naming)
            hash_map_put(printer->scratch, &printer->known, avro_label(model->root), model->root);
        for (size_t k = 0; k < model->definitions.count; k++) {
            const AvroType *type = model->definitions.items[k];
            hash_map_add(printer->scratch, &printer->imported, avro_label(type), type);
        }
    }
}

bool avro_print(Arena *arena, const Schema *schema, PrintStyle style, Str *text, Error *error)
{
    SCOPED(arena_release) Arena scratch = {0};
    Printer printer = {
        .scratch = &scratch,
        .out = json_writer(arena),
        .sorted = style == PRINT_NORMALIZED || style == PRINT_MATCH_KEY,
        .normalized = style == PRINT_NORMALIZED,
        .default_steps = avro_default_steps(schema),
    };
    if (style != PRINT_RESOLVED && style != PRINT_MATCH_KEY)
        know_imports(&printer, schema);
    buffer_reserve(&printer.out.out, schema->source.text.length + 1);
    if (!print_type(&printer, avro_model(schema)->root, (Str){0}))
        return error_set(error, ERROR_INVALID_SCHEMA,
                         "through their names, types nest deeper than the limit of %d",
                         AVRO_MAX_NESTING);
    *text = json_writer_text(&printer.out);
    return true;
}
