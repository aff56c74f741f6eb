#include "lib/table_source.h"

#include "compat/avro/avro.h"
#include "records/tables/description.h"
#include "records/tables/hudi.h"

bool tables_are_described_by(const DialectFile *text)
{
    const Dialect *dialect = dialect_detect(text);
    return dialect && dialect->read;
}

bool tables_read_avro(TableReading reading, Str text, TableFile *file, Error *error)
{
    Arena *arena = reading.arena;
    SchemaSource source = {text, .max_depth = reading.max_depth};
    TRY(schema_parse(arena, &avro_format, source, &file->avro, error));
    file->set.source = file->avro;
    LIST_PUSH(arena, &file->set.tables, (TableSchema){schema_fields(arena, file->avro, (Str){0})});
    return true;
}

static bool pick_table(Arena *arena, Str name, TableFile *file, Error *error)
{
    TableSchemaList picked = {0};
    for (size_t i = 0; i < file->set.tables.count; i++) {
        if (table_is_named(&file->set.tables.items[i], name))
            LIST_PUSH(arena, &picked, file->set.tables.items[i]);
    }
    file->set.tables = picked;
    file->has_names = false;
    return picked.count == 1 ||
           error_set(error, ERROR_UNPROCESSABLE, "it has %s \"%.*s\"",
                     picked.count ? "several tables named" : "no table", STR_ARG(name));
}

bool tables_read_text(TableReading reading, const DialectFile *text, TableFile *file, Error *error)
{
    Arena *arena = reading.arena;
    const Dialect *dialect = dialect_detect(text);
    if (!dialect || !dialect->read)
        return error_set(
            error, ERROR_INVALID_SCHEMA,
            "it describes no table: it has no CREATE TABLE with a list of columns, and "
            "is no schema of Spark, Iceberg or dbt");
    file->set.source = arena_copy(arena, &(Schema){.source.text = text->text}, sizeof(Schema));
    TRY(dialect->read(arena, text, &file->set.tables, error));
    file->has_names = file->set.tables.items[0].record->name.data;
    return !file->has_names || !reading.table.data || pick_table(arena, reading.table, file, error);
}

static bool read_database(TableReading reading, Engine *engine, PlaceList places, StrList names,
                          TableFile *file, Error *error)
{
    file->has_names = !reading.table.data;
    names = file->has_names ? names : (StrList){&reading.table, 1};
    if (names.count == 0)
        return error_set(error, ERROR_MALFORMED, "name one of its tables with --table");
    for (size_t i = 0; i < names.count; i++) {
        TRY(places_describe(engine, &(Address){.table = names.items[i]}, places, (FieldList){0},
                            &file->set.tables, &file->files, error));
        TableSchema *table = &file->set.tables.items[i];
        Field *record = arena_copy(reading.arena, table->record, sizeof *record);
        record->name = names.items[i];
        str_split_last(record->name, '.', &table->qualifier, &record->name);
        table->record = record;
    }
    return true;
}

bool tables_read_stored(TableReading reading, Engine *engine, Str location,
                        TableSelection selection, TableFile *file, Error *error)
{
    Address address = {{&location, 1}};
    PlaceList places;
    Str text;
    TRY(places_find(engine, &address, 0, &places, error));
    if (places.count == 1 && places.items->kind == PLACE_HUDI)
        return hudi_read_schema(engine, reading.arena, places.items->location, &text, error) &&
               (tables_read_avro(reading, text, file, error) ||
                error_wrap(error, "its Avro schema"));
    if (places.count == 1 && place_is_in_database(places.items))
        return read_database(reading, engine, places, selection.names, file, error);
    file->set.are_variants = true;
    return places_describe(engine, &address, places, selection.fields, &file->set.tables,
                           &file->files, error);
}

StrList table_file_names(Arena *arena, const TableFile *file)
{
    StrList names = {0};
    for (size_t i = 0; file->has_names && i < file->set.tables.count; i++)
        LIST_PUSH(arena, &names, table_full_name(arena, &file->set.tables.items[i]));
    return names;
}

bool table_files_vet_pair(const TableFile *older, const TableFile *newer, Error *error)
{
    const TableFile *many = older->has_names ? older : newer;
    bool is_one_nameless =
        !older->set.tables.items->record->name.data || !newer->set.tables.items->record->name.data;
    if (!older->avro != !newer->avro)
        return error_set(error, ERROR_UNPROCESSABLE,
                         "%.*s has an Avro schema, which can be compared only with another",
                         STR_ARG((older->avro ? older : newer)->set.name));
    return !is_one_nameless || !many->has_names || many->set.tables.count == 1 ||
           error_set(error, ERROR_MALFORMED, "%.*s has %zu tables: pick one with --table",
                     STR_ARG(many->set.name), many->set.tables.count);
}

bool table_vet_certain(const TableSchema *table, const char *consequence, Error *error)
{
    return !table->doubt ||
           error_set_at(error, ERROR_UNPROCESSABLE, table->record->place.position,
                        "\"%.*s\" %s: %s", STR_ARG(table->record->name), consequence, table->doubt);
}

const TableSchema *table_file_doubtful(const TableFile *file)
{
    for (size_t i = 0; i < file->set.tables.count; i++) {
        if (file->set.tables.items[i].doubt)
            return &file->set.tables.items[i];
    }
    return NULL;
}

bool table_files_check(Check *check, const TableFile *older, const TableFile *newer)
{
    if (older->avro)
        return check_against(check, older->avro, older->set.name, 0);
    return tables_check_against(check, &older->set, &newer->set) && check->rules.level->transitive;
}

ChangeList table_files_diff(Arena *arena, const TableFile *older, const TableFile *newer)
{
    return older->avro ? diff_schemas(arena, older->avro, newer->avro)
                       : tables_diff(arena, &older->set, &newer->set);
}
