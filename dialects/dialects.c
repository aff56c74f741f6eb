#include "dialects/dialects.h"

#include "compat/avro/avro.h"
#include "compat/formats.h"
#include "compat/jsonschema/jsonschema.h"
#include "compat/protobuf/protobuf.h"
#include "dialects/catalogs/amundsen.h"
#include "dialects/checks/writers.h"
#include "dialects/code/writers.h"
#include "dialects/dbt/dbt.h"
#include "dialects/schemas.h"
#include "dialects/tables/iceberg.h"
#include "dialects/tables/spark.h"
#include "dialects/tables/sql.h"

const Dialect all_dialects[] = {
    {"avro", &avro_format, .write = avro_write, .has_64_bits = true},
    {"protobuf", &protobuf_format, .write = protobuf_write, .has_64_bits = true},
    {"json", &jsonschema_format, .write = jsonschema_write},
    {"spark", NULL, spark_detect, spark_read, spark_write, .has_64_bits = true},
    {"iceberg", NULL, iceberg_detect, iceberg_read, iceberg_write, .has_64_bits = true},
    {"sql", NULL, sql_detect, sql_read, sql_write, .takes_several = true, .has_64_bits = true},
    {"great-expectations", .write = great_expectations_write},
    {"soda", .write = soda_write, .takes_several = true},
    {"pandera", .write = pandera_write, .takes_several = true},
    {"pydantic", .write = pydantic_write, .takes_several = true},
    {"typescript", .write = typescript_write, .takes_several = true},
    {"go", .write = go_write, .takes_several = true, .has_64_bits = true},
    {"java", .write = java_write, .has_64_bits = true},
    {"markdown", .write = markdown_write, .takes_several = true},
    {"dbt", .detect = dbt_detect, .read = dbt_read, .write = dbt_write, .takes_several = true,
     .has_64_bits = true},
    {"amundsen", .write = amundsen_write_columns, .takes_several = true},
    {"amundsen-tables", .write = amundsen_write_tables, .takes_several = true},
    {0},
};

bool dialect_named(Str name, const Dialect **dialect, Error *error)
{
    SCOPED(arena_release) Arena scratch = {0};
    const Format *format = NULL;
    bool is_format = format_from_word(name, &format, &(Error){0});
    StrList names = {0};
    for (*dialect = all_dialects; (*dialect)->name; ++*dialect) {
        if (is_format ? (*dialect)->format == format : str_is_ignoring_case(name, (*dialect)->name))
            return true;
        LIST_PUSH(&scratch, &names, str_from((*dialect)->name));
    }
    return error_set(error, ERROR_MALFORMED, "\"%.*s\" is not a dialect: use one of %s",
                     STR_ARG(name), str_join(&scratch, names, STR(", ")).data);
}

const Dialect *dialect_detect(const DialectFile *file)
{
    for (const Dialect *dialect = all_dialects; dialect->name; dialect++) {
        if (dialect->detect && dialect->detect(file))
            return dialect;
    }
    return NULL;
}

void export_lose(Export *export, const DataElement *element, const char *kind, const char *message)
{
    const DataElement *record = element;
    while (record->parent)
        record = record->parent;
    Str id = str_format(export->arena, "%.*s%s%.*s:%s", STR_ARG(record->field->name),
                        element->parent ? "." : "", STR_ARG(element->label), kind);
    LIST_PUSH(export->arena, &export->losses, (Loss){id, str_from(message)});
}

static bool is_of_optional(const Statement *statement)
{
    const DataElement *element = statement->element;
    bool is_found = element->parent && !element_find(element, STATEMENT_REQUIRED);
    for (size_t i = 0; !is_found && i < statement->columns.count; i++)
        is_found = !element_find(statement->columns.items[i], STATEMENT_REQUIRED);
    return is_found;
}

void export_lose_absence(Export *export, const StatedObject *stated)
{
    for (size_t i = 0; i < stated->statements.count; i++) {
        if (stated->statements.items[i]->is_kept && is_of_optional(stated->statements.items[i])) {
            export_lose(export, stated->record, "absent",
                        "an optional column may be left out, but its checks then fail");
            return;
        }
    }
}

static bool vet_names(Arena *arena, const DataElement *element, Error *error)
{
    HashMap names = {0};
    for (size_t i = 0; i < element->members.count; i++) {
        const DataElement *member = element->members.items[i];
        const DataElement *other = hash_map_add(arena, &names, member->field->name, member);
        if (other)
            return error_set_at(error, ERROR_UNPROCESSABLE, member->field->place.position,
                                "%.*s and %.*s have the same name in the data",
                                STR_ARG(other->label), STR_ARG(member->label));
        TRY(vet_names(arena, member, error));
    }
    return !element->items || vet_names(arena, element->items, error);
}

bool export_vet_names(const Export *export, Error *error)
{
    for (size_t i = 0; i < export->objects.count; i++)
        TRY(vet_names(export->arena, export->objects.items[i].record, error));
    return true;
}

static void add_losses(Export *export, StatementList statements)
{
    Arena *arena = export->arena;
    HashMap named = {0};
    for (size_t i = 0; i < statements.count; i++) {
        const Statement *statement = statements.items[i];
        if (statement->is_kept || hash_map_add(arena, &named, statement->id, statement))
            continue;
        Str message = statement->expectation;
        if (statement->excuse)
            message = str_format(arena, "%.*s%s%s", STR_ARG(message),
                                 message.length > 0 ? ", but " : "", statement->excuse);
        LIST_PUSH(arena, &export->losses, (Loss){statement->id, message});
    }
}

static void name_wide_integers(Export *export, const DataElement *element)
{
    if (!element)
        return;
    if (element_may_exceed_64_bits(element))
        export_lose(export, element, "range",
                    "may need more than 64 bits: give it a physicalType such as bigint");
    for (size_t i = 0; i < element->members.count; i++)
        name_wide_integers(export, element->members.items[i]);
    name_wide_integers(export, element->keys);
    name_wide_integers(export, element->items);
}

bool dialect_write(const Dialect *dialect, Export *export, Error *error)
{
    export->out.arena = export->arena;
    TRY(dialect->write(export, error));
    for (size_t i = 0; i < export->objects.count; i++) {
        if (dialect->has_64_bits)
            name_wide_integers(export, export->objects.items[i].record);
        add_losses(export, export->objects.items[i].statements);
    }
    return true;
}
