#include "registry/transfer/import_item.h"

#include "base/json_build.h"
#include "base/json_expect.h"
#include "compat/avro/avro.h"
#include "registry/rules/rule_set.h"
#include "registry/settings/config.h"
#include "registry/settings/mode.h"
#include "registry/transfer/entity.h"
#include "registry/transfer/kept_files.h"
#include "registry/versions/metadata.h"

Str fact_key(Arena *arena, FactKind kind, Str name, int32_t version)
{
    return str_concat(arena, str_format(arena, "%d %d ", (int)kind, version), name);
}

Str fact_describe(Arena *arena, const Fact *fact)
{
    if (fact_is_entity(fact))
        return entity_describe(arena, fact);
    if (fact->kind == FACT_VERSION)
        return str_format(arena, "version %d of '%.*s'", fact->version, STR_ARG(fact->name));
    if (fact->kind == FACT_COMMENTS)
        return str_format(arena, "the file of version %d of '%.*s'", fact->version,
                          STR_ARG(fact->name));
    if (fact->kind == FACT_CONTEXT)
        return str_format(arena, "context '%.*s'", STR_ARG(fact->name));
    if (fact->name.length == 0)
        return str_format(arena, "the %s of the top level", fact_kind_name(fact->kind));
    return str_format(arena, "the %s of '%.*s'", fact_kind_name(fact->kind), STR_ARG(fact->name));
}

static bool read_guid(Arena *arena, const Json *value, Str *guid, Error *error)
{
    static const char shape[] = "00000000-0000-0000-0000-000000000000";
    Str given = {0};
    TRY(json_expect_string(value, "\"guid\"", &given, error));
    if (given.length == 0)
        return true;
    char *lower = arena_copy(arena, shape, sizeof shape);
    bool fits = given.length == sizeof shape - 1;
    for (size_t i = 0; fits && i < given.length; i++) {
        int digit = hex_digit_value(given.data[i]);
        fits = shape[i] == '-' ? given.data[i] == '-' : digit >= 0;
        if (digit >= 0)
            lower[i] = "0123456789abcdef"[digit];
    }
    *guid = str_from(lower);
    return fits || error_set(error, ERROR_MALFORMED, "\"%.*s\" is not a guid", STR_ARG(given));
}

static bool read_schema(Arena *arena, const Json *shown, ImportItem *item, Error *error)
{
    Content *content = &item->content;
    ReferenceList references;
    if (item->fact.version < 1 || item->fact.id < 0)
        return error_set(error, ERROR_MALFORMED,
                         "it needs a \"version\" from 1 and an \"id\" from 0");
    *content =
        (Content){.type = str_from(avro_format.name), .text = json_get_string(shown, "schema")};
    if (!content->text.data)
        return error_set(error, ERROR_MALFORMED, "it needs a \"schema\", as a string");
    TRY(json_expect_string(json_get(shown, "schemaType"), "\"schemaType\"", &content->type, error));
    TRY(references_read(arena, json_get(shown, "references"), &references, error));
    content->references = references_print(arena, references);
    TRY(metadata_read(arena, json_get(shown, "metadata"), &content->metadata, error));
    TRY(rule_set_read(arena, json_get(shown, "ruleSet"), &content->rule_set, error));
    item->written_at = json_get_integer(shown, "ts");
    return read_guid(arena, json_get(shown, "guid"), &item->guid, error);
}

static bool read_numbers(const Json *value, Fact *fact, Error *error)
{
    TRY(json_expect_int32(json_get(value, "version"), "\"version\"", &fact->version, error));
    return json_expect_int32(json_get(value, "id"), "\"id\"", &fact->id, error);
}

bool import_item_of_schema(Arena *arena, const Json *shown, Fact fact, ImportItem *item,
                           Error *error)
{
    *item = (ImportItem){.fact = fact};
    return read_schema(arena, shown, item, error) ||
           error_wrap(error, "%s", fact_describe(arena, &fact).data);
}

bool import_item_of_version(Arena *arena, const Json *shown, Str context, ImportItem *item,
                            Error *error)
{
    Fact fact = {
        .kind = FACT_VERSION,
        .name = json_get_string(shown, "subject"),
        .id = -1,
        .value = json_get_boolean(shown, "deleted") ? FACT_DELETED : FACT_LIVE,
    };
    if (!fact.name.data)
        return error_set(error, ERROR_MALFORMED, "a version came without its \"subject\"");
    fact.name = subject_parse(arena, fact.name, context).name;
    if (!read_numbers(shown, &fact, error))
        return error_wrap(error, "%s", fact_describe(arena, &fact).data);
    return import_item_of_schema(arena, shown, fact, item, error);
}

static bool read_mode(Str name, Str *value, Error *error)
{
    const Mode *mode = mode_find(name);
    if (!mode)
        return error_set(error, ERROR_INVALID_MODE, "\"%.*s\" is not a mode", STR_ARG(name));
    *value = str_from(mode->name);
    return true;
}

static bool read_config(Arena *arena, const Json *shown, Str *value, Error *error)
{
    if (!json_is(shown, JSON_OBJECT))
        return error_set(error, ERROR_MALFORMED, "a config must be a JSON object");
    Json *patch = json_shallow_copy(arena, shown);
    json_put_string(arena, patch, "compatibility", json_get_string(shown, "compatibilityLevel"));
    const Json *record;
    TRY(config_patched(arena, NULL, patch, &record, error));
    *value = json_print(arena, record, JSON_COMPACT);
    return true;
}

bool import_value_of_setting(Arena *arena, FactKind kind, const Json *shown, Str *value,
                             Error *error)
{
    if (kind == FACT_CONFIG)
        return read_config(arena, shown, value, error);
    Str name = json_get_string(shown, "mode");
    *value = (Str){0};
    /* NONE is how Google's registry says that a subject has no mode of its own. */
    return !name.data || str_is(name, "NONE") || read_mode(name, value, error);
}

static void write_fact_members(JsonWriter *writer, const Fact *fact)
{
    json_member_string(writer, "kind", str_from(fact_kind_name(fact->kind)));
    json_member_string(writer, "name", str_skip(fact->name, 0));
    bool names_version = fact->kind == FACT_VERSION || fact->kind == FACT_COMMENTS;
    if (names_version || fact->kind == FACT_DEK)
        json_member_integer(writer, "version", fact->version);
    if (names_version || fact->kind == FACT_CONTEXT)
        json_member_integer(writer, "id", fact->id);
    json_member_string(writer, "value", fact->value);
}

void fact_write(JsonWriter *writer, const Fact *fact)
{
    import_item_write(writer, &(ImportItem){.fact = *fact});
}

void import_item_write(JsonWriter *writer, const ImportItem *item)
{
    json_begin_object(writer);
    write_fact_members(writer, &item->fact);
    json_member_string(writer, "guid", item->guid);
    json_member_string(writer, "schemaType", item->content.type);
    json_member_raw(writer, "references", item->content.references);
    json_member_raw(writer, "metadata", item->content.metadata);
    json_member_raw(writer, "ruleSet", item->content.rule_set);
    json_member_string(writer, "schema", item->content.text);
    json_member_raw(writer, "entity", item->entity);
    if (item->written_at)
        json_member_integer(writer, "ts", item->written_at);
    json_end_object(writer);
}

bool fact_read(const Json *value, Fact *fact, Error *error)
{
    *fact = (Fact){.name = json_get_string(value, "name")};
    if (!fact_kind_named(json_get_string(value, "kind"), &fact->kind) || !fact->name.data)
        return error_set(error, ERROR_MALFORMED,
                         "an item needs a \"name\", and a \"kind\" of context, version, config, "
                         "mode, kek, dek, association or comments");
    fact->id = fact->kind == FACT_VERSION ? -1 : 0;
    TRY(read_numbers(value, fact, error));
    return json_expect_string(json_get(value, "value"), "\"value\"", &fact->value, error);
}

static bool read_kept_file(Arena *arena, const Json *value, ImportItem *item, Error *error)
{
    Str text = json_get_string(value, "schema");
    if (text.length == 0 || memchr(text.data, '\0', text.length))
        return error_set(error, ERROR_MALFORMED, "it needs a \"schema\", as a string with no NUL");
    *item = kept_file_item(arena, item->fact, text);
    return true;
}

static bool read_value(Arena *arena, const Json *value, ImportItem *item, Error *error)
{
    Fact *fact = &item->fact;
    if (fact->kind == FACT_CONFIG)
        return read_config(arena, json_reread(arena, fact->value), &fact->value, error);
    if (fact->kind == FACT_COMMENTS)
        return read_kept_file(arena, value, item, error);
    if (fact->kind == FACT_MODE)
        return read_mode(fact->value, &fact->value, error);
    if (!str_equal(fact->value, FACT_LIVE) && !fact_is_deleted(fact))
        return error_set(error, ERROR_MALFORMED, "its \"value\" must be \"live\" or \"deleted\"");
    return fact->kind == FACT_CONTEXT || read_schema(arena, value, item, error);
}

bool import_item_read(Arena *arena, const Json *value, ImportItem *item, Error *error)
{
    *item = (ImportItem){0};
    Fact *fact = &item->fact;
    TRY(fact_read(value, fact, error));
    if (fact_is_entity(fact))
        return (!fact->value.data && !json_get(value, "entity")) ||
               entity_read(arena, fact->kind, json_get(value, "entity"), item, error);
    bool is_misnamed = fact->kind == FACT_CONTEXT && !str_starts_with(fact->name, STR("."));
    if (is_misnamed || memchr(fact->name.data, '\0', fact->name.length))
        return error_set(error, ERROR_INVALID_SUBJECT, "\"%.*s\" cannot be the name of a %s",
                         STR_ARG(fact->name), fact_kind_name(fact->kind));
    if (fact->kind != FACT_CONTEXT)
        fact->name = subject_parse(arena, fact->name, DEFAULT_CONTEXT).name;
    return !fact->value.data || read_value(arena, value, item, error) ||
           error_wrap(error, "%s", fact_describe(arena, fact).data);
}
