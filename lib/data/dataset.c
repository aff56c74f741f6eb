#include "lib/data/dataset.h"

#include <inttypes.h>

#include "lib/data/pruning.h"
#include "lib/data/retyping.h"
#include "model/columns.h"
#include "model/sql_text.h"
#include "records/open.h"
#include "records/tables/checksums.h"
#include "records/tables/lakes.h"
#include "records/tables/listing.h"
#include "records/tables/partition.h"
#include "records/tables/relation.h"
#include "validation/tally.h"

static bool open_records(const Dataset *dataset, const Place *place, Arena *arena,
                         RecordReader **reader, Error *error)
{
    ReadOptions *options = arena_copy(arena, &dataset->options, sizeof *options);
    options->file_name = place->name;
    Input *input;
    Str bytes;
    if (location_scheme(place->location).data) {
        TRY(engine_read_file(dataset->engine, arena, place->location, &bytes, error));
        input = input_from_memory(arena, bytes);
    } else {
        TRY(input_open(arena, place->location, &input, error));
    }
    TRY(records_open(arena, input, options, reader, error));
    (*reader)->partition = partition_values(arena, place->partition, options->fields, (Str){0});
    if (dataset->places.count > 1)
        (*reader)->file = place->name;
    return true;
}

static void note_loss(Dataset *dataset, Str name, DigitLoss loss)
{
    Arena *arena = dataset->engine->arena;
    if (!loss || hash_map_get(&dataset->losses, name))
        return;
    Field *column = field_new(arena, str_copy(arena, name), type_new(arena, (Type){.loss = loss}));
    hash_map_put(arena, &dataset->losses, column->name, column);
    LIST_PUSH(arena, &dataset->lossy_columns, column);
}

static void note_columns(Dataset *dataset, FieldList columns)
{
    SCOPED(arena_release) Arena scratch = {0};
    HashMap names = {0};
    Arena *arena = dataset->engine->arena;
    for (size_t i = 0; i < columns.count; i++) {
        const Type *type = columns.items[i]->type;
        Str name = columns.items[i]->name;
        TypeKind kind = type->kind == TYPE_DECIMAL ? TYPE_INTEGER : type->kind;
        const TypeKind *known = hash_map_get(&dataset->kinds, name);
        if (!known && kind != TYPE_ANY)
            hash_map_put(arena, &dataset->kinds, str_copy(arena, name),
                         arena_copy(arena, &kind, sizeof kind));
        if (known && kind != TYPE_ANY && *known != kind && !dataset->unsteady_column.data)
            dataset->unsteady_column = str_copy(arena, name);
        if (hash_map_add(&scratch, &names, str_lower(&scratch, name), dataset))
            dataset->doubled_column = str_copy(arena, name);
        note_loss(dataset, name, type_loss(type));
    }
}

/* Parquet on this machine is read where it lies. All else is copied first, so that the sandbox
 * needs no extension, and sees the very rows that are checked. So is what a condition picks, since
 * DuckDB may give that in another order the next time. */
static bool keep_relation(Dataset *dataset, const Place *place, Arena *scratch, Relation *relation,
                          Error *error)
{
    Arena *arena = dataset->engine->arena;
    Str file = location_resolve(scratch, place->location);
    KeptRows kept = {0};
    if (place->kind == PLACE_PARQUET && !dataset->location.address.where.data &&
        !location_scheme(file).data && !location_is_pattern(file) &&
        stat(file.data, &kept.status) == 0) {
        kept.file = str_copy(arena, file);
        LIST_PUSH(arena, &dataset->sandbox->inputs, kept.file);
    } else {
        TRY(sql_sandbox_path(dataset->sandbox, "parquet", &file, error));
        TRY(relation_copy(scratch, relation, file, error));
    }
    kept.query = str_copy(arena, relation_select_all(scratch, relation));
    LIST_PUSH(arena, &dataset->kept, kept);
    return true;
}

/* Whatever is kept may be read whole. */
static bool verify_pages(const Dataset *dataset, const Place *place, Arena *arena,
                         const Relation *relation, Error *error)
{
    Str file = location_resolve(arena, place->location);
    if (place->kind != PLACE_PARQUET || location_scheme(file).data)
        return true;
    FieldList columns = relation->record->type->fields;
    const Field **matches = table_match_columns(arena, columns, dataset->options.fields);
    FieldList read = {0};
    for (size_t i = 0; i < columns.count; i++) {
        if (matches[i] || dataset->sandbox || dataset->options.wants_all_columns ||
            sql_mentions(dataset->location.address.where, columns.items[i]->name))
            LIST_PUSH(arena, &read, columns.items[i]);
    }
    return checksums_verify(relation->connection, file, read, error);
}

/* To a condition, a field that a file lacks is null. If all lack it, nothing would be checked. */
static bool vet_condition(Dataset *dataset, const Place *place, Arena *arena, FieldList columns,
                          Error *error)
{
    Str where = dataset->location.address.where;
    FieldList fields = dataset->options.fields;
    if (!where.data || place->kind != PLACE_PARQUET)
        return true;
    const Field **matches = table_match_columns(arena, columns, fields);
    for (size_t i = 0; i < columns.count; i++) {
        if (matches[i])
            hash_map_put(dataset->engine->arena, &dataset->fields_found, matches[i]->name, dataset);
    }
    bool is_last = place == &dataset->places.items[dataset->places.count - 1];
    for (size_t i = 0; is_last && i < fields.count; i++) {
        Str name = fields.items[i]->name;
        if (sql_mentions(where, name) && !hash_map_get(&dataset->fields_found, name))
            return error_set(error, ERROR_UNPROCESSABLE,
                             "--where names \"%.*s\", which none of the files has", STR_ARG(name));
    }
    return true;
}

static bool open_relation(Dataset *dataset, const Place *place, Arena *arena, Relation *relation,
                          Error *error)
{
    TRY(relation_open(dataset->engine, arena, &dataset->location.address, place,
                      dataset->options.fields, relation, error));
    TRY(vet_condition(dataset, place, arena, relation->record->type->fields, error));
    TRY(verify_pages(dataset, place, arena, relation, error));
    if (!dataset->sandbox)
        return true;
    note_columns(dataset, relation->record->type->fields);
    return !dataset->keeps_places || keep_relation(dataset, place, arena, relation, error);
}

static bool open_input(RecordSource *source, size_t index, Arena *arena, RecordReader **reader,
                       Error *error)
{
    Dataset *dataset = (Dataset *)source;
    const Opener *opener = &dataset->location.opener;
    if (opener->open)
        return opener->open(opener->context, arena, &dataset->options, reader, error);
    const Place *place = &dataset->places.items[index];
    Relation relation;
    if (place->kind == PLACE_RECORDS)
        return open_records(dataset, place, arena, reader, error);
    return open_relation(dataset, place, arena, &relation, error) &&
           relation_read(arena, &relation, &dataset->options, reader, error);
}

static void blame(const RecordSource *source, size_t index, Error *error)
{
    const Dataset *dataset = (const Dataset *)source;
    const Opener *opener = &dataset->location.opener;
    Str name = opener->open ? opener->name : dataset->places.items[index].name;
    if (name.length > 0)
        error_prepend(error, "%.*s", STR_ARG(name));
}

bool dataset_find(Engine *engine, const DataLocation *location, ReadOptions options,
                  Dataset **found, Error *error)
{
    Dataset *dataset = *found = ARENA_NEW(engine->arena, Dataset);
    *dataset = (Dataset){{1, open_input, blame}, engine, *location, options};
    const Address *address = &dataset->location.address;
    if (location->opener.open)
        return true;
    TRY(places_find(engine, address, options.format, &dataset->places, error));
    partitions_agree(dataset->places);
    TRY(!address->where.data || dataset->places.count == 0 ||
        place_is_in_database(&dataset->places.items[0]) ||
        places_prune(engine, address, options.fields, &dataset->places, error));
    dataset->source.count = dataset->places.count;
    return true;
}

static size_t count_tables(const Dataset *dataset)
{
    size_t count = dataset->location.opener.is_table;
    for (size_t i = 0; i < dataset->places.count; i++)
        count += dataset->places.items[i].kind != PLACE_RECORDS;
    return count;
}

bool dataset_is_table(const Dataset *dataset)
{
    return dataset_has_table(dataset) && count_tables(dataset) == dataset->source.count;
}

bool dataset_has_table(const Dataset *dataset)
{
    return count_tables(dataset) > 0;
}

static bool is_read_by_duckdb(const Dataset *dataset)
{
    for (size_t i = 0; i < dataset->places.count; i++) {
        PlaceKind kind = dataset->places.items[i].kind;
        if (kind == PLACE_RECORDS || kind == PLACE_POSTGRES || kind == PLACE_DRIVER)
            return false;
    }
    return dataset->places.count > 0;
}

static bool keep(Dataset *dataset, SqlSandbox *sandbox, bool needs_spool, Error *error)
{
    TRY(sql_sandbox_start(sandbox, error));
    dataset->sandbox = sandbox;
    dataset->keeps_places |= !needs_spool;
    dataset->options.wants_all_columns |= needs_spool;
    return true;
}

bool dataset_keep_stored(Dataset *dataset, SqlSandbox *sandbox, const ArraySchema *schema,
                         Error *error)
{
    bool needs_spool = !is_read_by_duckdb(dataset);
    return keep(dataset, sandbox, needs_spool, error) &&
           (!needs_spool || spool_open(sandbox, schema, SPOOL_AS_STORED, &dataset->stored, error));
}

bool dataset_keep_typed(Dataset *dataset, SqlSandbox *sandbox, const ArraySchema *schema,
                        Error *error)
{
    bool needs_spool = !is_read_by_duckdb(dataset);
    for (size_t i = 0; schema && !needs_spool && i < dataset->places.count; i++) {
        SCOPED(arena_release) Arena scratch = {0};
        Relation relation;
        TRY(relation_open(dataset->engine, &scratch, &dataset->location.address,
                          &dataset->places.items[i], dataset->options.fields, &relation, error) ||
            source_fail(&dataset->source, i, error));
        needs_spool = retyping_is_needed(&scratch, relation.record->type->fields, schema);
    }
    dataset->options.wants_values_for_fields = !dataset->stored;
    return keep(dataset, sandbox, needs_spool, error) &&
           (!needs_spool || spool_open(sandbox, schema, SPOOL_RETYPED, &dataset->retyped, error));
}

static void begin_spools(void *context, const RecordReader *reader)
{
    const Dataset *dataset = context;
    if (dataset->stored)
        spool_begin(dataset->stored, reader);
    if (dataset->retyped)
        spool_begin(dataset->retyped, reader);
}

static bool add_to_spools(void *context, const RecordReader *reader, Arena *scratch, Datum *record,
                          Error *error)
{
    const Dataset *dataset = context;
    return (!dataset->stored || spool_add(dataset->stored, reader, scratch, record, error)) &&
           (!dataset->retyped || spool_add(dataset->retyped, reader, scratch, record, error));
}

RecordVisitor dataset_visitor(Dataset *dataset)
{
    return dataset->stored || dataset->retyped
               ? (RecordVisitor){begin_spools, add_to_spools, dataset}
               : (RecordVisitor){0};
}

bool dataset_read_to_keep(Dataset *dataset, Error *error)
{
    if (!dataset->keeps_places)
        return source_visit(&dataset->source, INT64_MAX, dataset_visitor(dataset), error);
    for (size_t i = 0; i < dataset->places.count; i++) {
        SCOPED(arena_release) Arena scratch = {0};
        TRY(open_relation(dataset, &dataset->places.items[i], &scratch, &(Relation){0}, error) ||
            source_fail(&dataset->source, i, error));
    }
    return true;
}

bool dataset_allow_loss(const Dataset *dataset, const CheckPlan *plan, const Field *column,
                        Error *error)
{
    Str id = plan_check_id(dataset->engine->arena, plan ? plan->object : NULL, column->name,
                           CHECK_PRECISION);
    bool may_skip = plan && column->type->loss == LOSS_NANOSECONDS;
    return (may_skip && plan_skips(plan, id)) ||
           error_set(error, ERROR_NOT_PERMITTED,
                     "\"%s\" is stored with more digits than DuckDB reads%s%s", column->name.data,
                     may_skip ? "; to do without its nanoseconds, say --skip " : "",
                     may_skip ? id.data : "");
}

static Str query_of_places(const Dataset *dataset, const char *number)
{
    Buffer query = {.arena = dataset->engine->arena};
    for (size_t i = 0; i < dataset->kept.count; i++) {
        buffer_append_text(&query, i > 0 ? " UNION ALL BY NAME SELECT *" : "SELECT *");
        if (number)
            buffer_format(&query, ", %" PRId64 " + row_number() OVER () AS %s",
                          i > 0 ? dataset->kept.items[i - 1].end : 0, number);
        buffer_format(&query, " FROM (%s)", dataset->kept.items[i].query.data);
    }
    return buffer_text(&query);
}

bool dataset_stored_rows(Dataset *dataset, const char *number, Str *query, Error *error)
{
    if (dataset->stored) {
        KeptRows kept = {0};
        TRY(spool_finish(dataset->stored, &kept.query, &(FieldList){0}, error));
        LIST_PUSH(dataset->engine->arena, &dataset->kept, kept);
    }
    *query = query_of_places(dataset, number);
    return true;
}

bool dataset_typed_rows(Dataset *dataset, Str *query, Error *error)
{
    FieldList inexact = {0};
    if (dataset->retyped)
        TRY(spool_finish(dataset->retyped, query, &inexact, error));
    else
        *query = query_of_places(dataset, NULL);
    for (size_t i = 0; i < inexact.count; i++)
        note_loss(dataset, inexact.items[i]->name, inexact.items[i]->type->loss);
    return true;
}
