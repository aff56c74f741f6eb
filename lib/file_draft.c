#include "lib/file_draft.h"

#include <ctype.h>

#include "base/json_build.h"
#include "base/json_reader.h"
#include "base/text_file.h"
#include "base/utf8.h"
#include "compat/formats.h"
#include "dialects/dialects.h"
#include "lib/data_draft.h"
#include "model/words.h"
#include "records/avro_file.h"
#include "records/filters.h"
#include "records/open.h"

static bool has_keys_of_a_schema(const Json *object)
{
    static const char *const keys[] = {"$schema", "$ref",  "$defs", "definitions",
                                       "allOf",   "anyOf", "oneOf"};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        if (json_get(object, keys[i]))
            return true;
    }
    Str type = json_get_string(object, "type");
    return json_is(json_get(object, "properties"), JSON_OBJECT)
               ? !type.data || str_is(type, "object")
               : word_is_among(type, "record enum fixed object array") &&
                     (json_get(object, "name") || object->object.count == 1 ||
                      json_get(object, "items"));
}

bool draft_starts_like_data(Arena *scratch, Input *input)
{
    Str head;
    const Json *first;
    Error ignored;
    if (!input_head(input, &head, &ignored))
        return false;
    if (str_starts_with(head, STR(PARQUET_MAGIC)) || str_starts_with(head, STR(AVRO_FILE_MAGIC)))
        return true;
    if (!filter_decode_text(scratch, (Str){0}, &input, &ignored) ||
        !input_head(input, &head, &ignored))
        return false;
    head = str_trim(head);
    bool is_array = str_starts_with(head, STR("["));
    if (!json_read(scratch, str_skip(head, is_array), (JsonOptions){.allow_trailing_text = true},
                   &first, &ignored))
        return false;
    return first->kind == JSON_OBJECT && !has_keys_of_a_schema(first);
}

DraftOptions draft_with_id(Arena *arena, DraftOptions options, Str name)
{
    static const Str suffix = STR_INIT("-value");
    if (options.subject.data)
        name = options.subject;
    if (options.subject.length > suffix.length && str_ends_with(name, suffix))
        name.length -= suffix.length;
    if (options.id.length == 0)
        options.id = datum_of_text(arena, name).text;
    return options;
}

/* Absent unless dbt has the table under another name. A version's file is named as its table is. */
static Str dbt_model_of(Arena *arena, const TableSchema *table)
{
    Str name = table->record->name;
    Str stem = str_concat(arena, name, STR("_v"));
    bool is_version = table->alias.length > stem.length && str_starts_with(table->alias, stem) &&
                      isdigit((unsigned char)table->alias.data[stem.length]);
    return table->alias.data && !str_equal(table->alias, name) && !is_version ? name : (Str){0};
}

bool draft_tables(Arena *arena, TableSchemaList tables, DraftOptions options, const Json **document,
                  Error *error)
{
    if (tables.count > 1 && options.subject.data)
        return error_set(error, ERROR_MALFORMED,
                         "--subject binds one object, but the file has %zu tables", tables.count);
    DraftObjectList objects = {0};
    for (size_t i = 0; i < tables.count; i++) {
        const TableSchema *table = &tables.items[i];
        LIST_PUSH(arena, &objects,
                  (DraftObject){table->record,
                                table->alias.data ? table->alias : table->record->name,
                                table->primary_key, table->unique, dbt_model_of(arena, table)});
    }
    options.is_table = true;
    return contract_draft_several(arena, objects, options, document, error);
}

static bool open_upload(void *context, Arena *arena, const ReadOptions *options,
                        RecordReader **reader, Error *error)
{
    const MemoryFile *upload = context;
    return records_open(arena, input_from_memory(arena, upload->bytes), options, reader, error);
}

static bool draft_records(Arena *arena, MemoryFile upload, DraftOptions options,
                          const Json **document, Error *error)
{
    ReadOptions reading = {.file_name = upload.name,
                           .max_depth = (size_t)upload.limits->depth,
                           .most_unpacked_bytes = upload.limits->request_size};
    DataLocation source = {.opener = {open_upload, &upload, upload.name}};
    Dataset *dataset;
    TRY(dataset_find(engine_new(arena), &source, reading, &dataset, error));
    options.object = options.id;
    return data_draft(dataset, INT64_MAX, options, document, error);
}

/* A dbt model need not list its columns, and then there is nothing to promise of it. */
static bool draft_dialect(Arena *arena, const Dialect *dialect, const DialectFile *file,
                          DraftOptions options, const Json **document, Error *error)
{
    TableSchemaList tables = {0};
    TableSchemaList listed = {0};
    TRY(dialect->read(arena, file, &tables, error));
    for (size_t i = 0; i < tables.count; i++) {
        if (tables.items[i].record->type->fields.count > 0)
            LIST_PUSH(arena, &listed, tables.items[i]);
    }
    if (listed.count == 0)
        return error_set(error, ERROR_UNPROCESSABLE, "the file has no table with columns");
    return draft_tables(arena, listed, options, document, error);
}

static bool draft_schema(Arena *arena, const DialectFile *file, Str extension, DraftOptions options,
                         const Json **document, Error *error)
{
    const Format *likely = NULL;
    const Schema *schema;
    StrList imports = {0};
    if (word_is_among(extension, SCHEMA_EXTENSIONS))
        TRY(format_from_word(extension, &likely, error));
    const Format *format = likely ? likely : format_detect(file->text, NULL);
    TRY(format->needed_imports(arena, file->text, file->max_depth, &imports, error));
    if (imports.count > 0)
        return error_set(error, ERROR_UNPROCESSABLE,
                         "it refers to \"%.*s\", which it does not define: register it with its "
                         "references, and draft from the subject",
                         STR_ARG(imports.items[0]));
    TRY(schema_parse(arena, format, (SchemaSource){file->text, .max_depth = file->max_depth},
                     &schema, error));
    return contract_draft(arena, schema_fields(arena, schema, (Str){0}), options, document, error);
}

static bool read_description(Arena *arena, const MemoryFile *upload, DialectFile *file,
                             Error *error)
{
    *file = (DialectFile){upload->name, .max_depth = (size_t)upload->limits->depth};
    if (upload->bytes.length > (size_t)upload->limits->schema_size)
        return error_set(error, ERROR_SCHEMA_TOO_LARGE,
                         "it is too large for a schema (--max-schema-size)");
    TRY(text_file_decode(arena, upload->bytes, &file->text, error));
    return utf8_is_valid(file->text) || error_set(error, ERROR_MALFORMED, "it is not UTF-8");
}

bool draft_upload(Arena *arena, const MemoryFile *upload, DraftOptions options,
                  const Json **document, Error *error)
{
    Str stem = upload->name;
    Str extension = {0};
    str_split_last(upload->name, '.', &stem, &extension);
    str_split_first(stem, '.', &stem, &(Str){0});
    options = draft_with_id(arena, options, stem.length > 0 ? stem : STR("contract"));
    if (word_is_among(extension, DATA_EXTENSIONS))
        return draft_records(arena, *upload, options, document, error);

    DialectFile file;
    bool is_read = read_description(arena, upload, &file, error);
    const Dialect *dialect = is_read ? dialect_detect(&file) : NULL;
    if (dialect)
        return draft_dialect(arena, dialect, &file, options, document, error);
    if (!word_is_among(extension, SCHEMA_EXTENSIONS) &&
        draft_starts_like_data(arena, input_from_memory(arena, upload->bytes)))
        return draft_records(arena, *upload, options, document, error);
    return is_read && draft_schema(arena, &file, extension, options, document, error);
}
