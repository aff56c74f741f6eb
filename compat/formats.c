#include "compat/formats.h"

#include "base/json_reader.h"
#include "compat/avro/avro.h"
#include "compat/jsonschema/jsonschema.h"
#include "compat/protobuf/protobuf.h"

const Format *const all_formats[FORMAT_COUNT] = {&avro_format, &jsonschema_format,
                                                 &protobuf_format};

const Format *format_named(Str name)
{
    for (size_t i = 0; i < FORMAT_COUNT; i++) {
        if (str_is(name, all_formats[i]->name))
            return all_formats[i];
    }
    return NULL;
}

const Format *format_of_schema_type(Str type)
{
    return type.data ? format_named(type) : &avro_format;
}

bool format_from_word(Str word, const Format **format, Error *error)
{
    static const struct {
        const char *word;
        const Format *format;
    } words[] = {
        {"avro", &avro_format},
        {"avsc", &avro_format},
        {"protobuf", &protobuf_format},
        {"proto", &protobuf_format},
        {"json", &jsonschema_format},
        {"jsonschema", &jsonschema_format},
        {"json-schema", &jsonschema_format},
    };
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        if (str_is_ignoring_case(word, words[i].word)) {
            *format = words[i].format;
            return true;
        }
    }
    return error_set(error, ERROR_INVALID_SCHEMA,
                     "\"%.*s\" is not a schema type: use AVRO, PROTOBUF or JSON", STR_ARG(word));
}

static Str skip_comments(Str text)
{
    for (;;) {
        text = str_trim(text);
        bool is_block = str_starts_with(text, STR("/*"));
        if (!is_block && !str_starts_with(text, STR("//")))
            return text;
        Str closer = is_block ? STR("*/") : STR("\n");
        text = str_skip(text, 2);
        const char *end = memmem(text.data, text.length, closer.data, closer.length);
        text = str_skip(text, end ? (size_t)(end - text.data) + closer.length : text.length);
    }
}

static bool is_one_of(Str text, const char *const *words, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (str_is(text, words[i]))
            return true;
    }
    return false;
}

/* NULL if it could be either. */
static const Format *detect_in_json(const Json *value)
{
    static const char *const avro_only[] = {"record", "error", "enum",  "fixed",  "map",
                                            "int",    "long",  "float", "double", "bytes"};
    static const char *const shared[] = {"null", "boolean", "string"};
    if (value->kind == JSON_STRING || value->kind == JSON_ARRAY)
        return &avro_format;
    Str type = json_get_string(value, "type");
    if (json_get(value, "$schema") || json_get(value, "$ref"))
        return &jsonschema_format;
    if (is_one_of(type, avro_only, COUNT_OF(avro_only)) || json_get(value, "logicalType") ||
        (json_get(value, "fields") && !json_get(value, "properties")))
        return &avro_format;

    const Json *items = json_get(value, "items");
    if (str_is(type, "array") && items && items->kind != JSON_ARRAY)
        return detect_in_json(items);
    if (str_is(type, "array") || is_one_of(type, shared, COUNT_OF(shared)))
        return NULL;
    return &jsonschema_format;
}

static bool starts_as_proto(Str text)
{
    static const char *const keywords[] = {"syntax",  "edition", "package", "import", "option",
                                           "message", "enum",    "service", "extend"};
    for (size_t i = 0; i < COUNT_OF(keywords); i++) {
        if (str_starts_with(text, str_from(keywords[i])))
            return true;
    }
    return false;
}

const Format *format_detect(Str text, const Format *likely)
{
    Str start = skip_comments(text);
    if (str_is(start, "true") || str_is(start, "false"))
        return &jsonschema_format;
    if (start.length == 0)
        return likely ? likely : &protobuf_format;
    if (start.data[0] != '{' && start.data[0] != '[' && start.data[0] != '"')
        return likely && !starts_as_proto(start) ? likely : &protobuf_format;

    SCOPED(arena_release) Arena arena = {0};
    JsonOptions options = {
        .allow_comments = true, .allow_non_finite = true, .allow_trailing_text = true};
    Error ignored;
    const Json *value;
    const Format *certain =
        json_read(&arena, start, options, &value, &ignored) ? detect_in_json(value) : NULL;
    if (certain)
        return certain;
    if (likely && likely != &protobuf_format)
        return likely;
    return str_contains(start, STR("\"fields\"")) ? &avro_format : &jsonschema_format;
}

const Format *format_detect_surely(Str text)
{
    const Format *format = format_detect(text, &avro_format);
    return format == format_detect(text, &jsonschema_format) ? format : NULL;
}
