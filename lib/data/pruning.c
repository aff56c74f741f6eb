#include "lib/data/pruning.h"

#include "base/json_build.h"
#include "model/sql_text.h"
#include "model/words.h"
#include "records/tables/listing.h"
#include "records/tables/partition.h"
#include "records/tables/relation.h"

static bool has_key(Datum values, Str name)
{
    for (size_t i = 0; i < values.count; i++) {
        if (str_equal_ignoring_case(values.members[i].name, name))
            return true;
    }
    return false;
}

/* Whether it binds is no proof: without a column "user", DuckDB has a function of that name. */
static bool names_only_keys(const Json *node, Datum values)
{
    JsonList path = json_items(json_get(node, "column_names"));
    if (path.count > 0)
        return has_key(values, path.items[0]->string) ||
               word_is_among(path.items[0]->string, "current_date current_timestamp");
    if (str_is(json_get_string(node, "class"), "STAR") ||
        str_is(json_get_string(node, "function_name"), "random"))
        return false;
    for (size_t i = 0; i < json_items(node).count; i++) {
        if (!names_only_keys(node->array.items[i], values))
            return false;
    }
    for (size_t i = 0; i < json_members(node).count; i++) {
        if (!names_only_keys(node->object.items[i].value, values))
            return false;
    }
    return true;
}

typedef struct {
    Engine *engine;
    const Address *address;
    FieldList fields;
    const Json *tree; /* of the condition */
} Pruning;

/* Fails if the condition is about more than the partition. */
static bool meets_condition(const Pruning *pruning, const Place *place, bool *is_met)
{
    SCOPED(arena_release) Arena scratch = {0};
    Datum values =
        partition_values(&scratch, place->partition, pruning->fields, pruning->address->where);
    if (values.count == 0 || !names_only_keys(pruning->tree, values))
        return false;
    Buffer query = {.arena = &scratch};
    buffer_append_text(&query, "SELECT 1 FROM (SELECT 1");
    for (size_t i = 0; i < values.count; i++)
        buffer_format(&query, ", %s AS %s",
                      partition_literal(&scratch, &values.members[i].value, NULL).data,
                      sql_name(&scratch, values.members[i].name));
    buffer_format(&query, ")%s", relation_condition(&scratch, pruning->address));
    AdbcRows rows;
    TRY(adbc_fetch(pruning->engine->duckdb, &scratch, buffer_text(&query), &rows, &(Error){0}));
    *is_met = rows.count > 0;
    return true;
}

bool places_prune(Engine *engine, const Address *address, FieldList fields, PlaceList *places,
                  Error *error)
{
    SCOPED(arena_release) Arena scratch = {0};
    Pruning pruning = {engine, address, fields};
    size_t kept = 0;
    Str folder = {0};
    bool is_met = true;
    bool is_decided = false;
    Str query = str_format(&scratch, "SELECT 1%s", relation_condition(&scratch, address));
    TRY(engine_start(engine, error) &&
        engine_parse(engine->duckdb, &scratch, query, &pruning.tree, error));
    for (size_t i = 0; i < places->count; i++) {
        Place place = places->items[i];
        if (!folder.data || !str_equal(folder, location_folder(place.location)))
            is_decided = meets_condition(&pruning, &place, &is_met);
        folder = location_folder(place.location);
        if (!is_decided && place.kind == PLACE_RECORDS)
            return error_set(
                error, ERROR_UNPROCESSABLE,
                "%s: of CSV, JSON and Avro files, --where can only pick partitions, by "
                "the keys in the names of their folders",
                place.name.data);
        if (is_met || !is_decided)
            places->items[kept++] = place;
    }
    places->count = kept == 0 && places->items[0].kind == PLACE_PARQUET ? 1 : kept;
    return true;
}
