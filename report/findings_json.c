#include "report/findings_json.h"

#include "base/base64.h"
#include "base/json_build.h"
#include "report/excerpt.h"

typedef struct {
    Arena *arena;
    const Schema *proposed;
    SchemaNames names;
    HashMap line_indexes; /* by schema */
    TextMap map;          /* of `proposed`, once an edit has needed it */
} Locator;

static Str name_of(const Locator *locator, const Schema *schema, Str otherwise)
{
    for (size_t i = 0; i < locator->names.count; i++) {
        if (locator->names.items[i].schema == schema)
            return locator->names.items[i].name;
    }
    return schema == locator->proposed ? (Str){0} : otherwise;
}

static const Json *location_json(Locator *locator, SchemaPlace place, Str otherwise)
{
    if (!place.schema || place.position.line == 0)
        return NULL;
    Arena *arena = locator->arena;
    const StrList *lines = hash_map_get_pair(&locator->line_indexes, place.schema, NULL);
    if (!lines) {
        lines = excerpt_split_lines(arena, place.schema->source.text);
        hash_map_put_pair(arena, &locator->line_indexes, place.schema, NULL, lines);
    }
    return excerpt_location(arena, name_of(locator, place.schema, otherwise), lines,
                            place.position);
}

static const Json *witness_json(Arena *arena, const Witness *witness)
{
    if (!witness)
        return NULL;
    Json *object = json_new_object(arena);
    json_put(arena, object, "record", witness->record);
    if (witness->bytes.data)
        json_put_string(arena, object, "bytes", base64_encode(arena, witness->bytes));
    json_put_string(arena, object, "message", witness->message);
    json_put(arena, object, "readAs", witness->read_as);
    json_put_string(arena, object, "error", witness->error);
    return object;
}

static const Json *edit_json(Locator *locator, const Edit *edit)
{
    if (!edit || !locator->proposed)
        return NULL;
    Arena *arena = locator->arena;
    if (locator->map.lines.count == 0)
        locator->map = text_map_new(arena, locator->proposed->source.text);
    Json *replacements = json_new_array(arena);
    for (size_t i = 0; i < edit->replacements.count; i++) {
        const Replacement *replacement = &edit->replacements.items[i];
        SourcePosition start = text_map_position(&locator->map, replacement->start);
        SourcePosition end = text_map_position(&locator->map, replacement->end);
        Json *item = json_new_object(arena);
        json_put_integer(arena, item, "line", start.line);
        json_put_integer(arena, item, "column", start.column);
        json_put_integer(arena, item, "endLine", end.line);
        json_put_integer(arena, item, "endColumn", end.column);
        json_put_string(arena, item, "text", replacement->text);
        json_append(arena, replacements, item);
    }
    Json *object = json_new_object(arena);
    json_put_string(arena, object, "summary", edit->summary);
    json_put(arena, object, "replacements", replacements);
    return object;
}

static const Json *finding_json(Locator *locator, const Finding *finding)
{
    Arena *arena = locator->arena;
    SchemaPlace in_new = finding_place_in_new(finding);
    SchemaPlace in_old = finding_place_in_old(finding);

    Json *object = json_new_object(arena);
    json_put_string(arena, object, "rule", str_from(finding_rule_name(finding->rule)));
    json_put_string(arena, object, "severity", str_from(severity_name(finding->severity)));
    json_put_string(arena, object, "path", str_skip(finding->path, 0));
    json_put_string(arena, object, "direction", str_from(direction_name(finding->direction)));
    if (finding->version > 0)
        json_put_integer(arena, object, "version", finding->version);
    json_put_string(arena, object, "against", finding->against);
    json_put_string(arena, object, "message", finding->message);
    json_put_string(arena, object, "fix", finding->fix);
    json_put(arena, object, "edit", edit_json(locator, finding->edit));
    json_put(arena, object, "witness", witness_json(arena, finding->witness));
    if (!finding->witness)
        json_put_string(arena, object, "noWitness", finding->no_witness);
    json_put(arena, object, "location", location_json(locator, in_new, (Str){0}));
    json_put(arena, object, "previousLocation", location_json(locator, in_old, finding->against));
    return object;
}

const Json *findings_json(Arena *arena, FindingList findings, const Schema *proposed,
                          SchemaNames names)
{
    Json *array = json_new_array(arena);
    if (findings.count == 0)
        return array;

    Locator locator = {.arena = arena, .proposed = proposed};
    for (size_t i = 0; i < names.count; i++)
        LIST_PUSH(arena, &locator.names, names.items[i]);
    SchemaImportList imports =
        proposed ? schema_all_imports(arena, &proposed->source) : (SchemaImportList){0};
    for (size_t i = 0; i < imports.count; i++)
        LIST_PUSH(arena, &locator.names,
                  (SchemaName){imports.items[i].schema, imports.items[i].name});

    for (size_t i = 0; i < findings.count; i++)
        json_append(arena, array, finding_json(&locator, &findings.items[i]));
    return array;
}

Json *check_json(Arena *arena, const Check *check, SchemaNames names)
{
    Json *report = json_new_object(arena);
    json_put(arena, report, "compatible", json_boolean(check->compatible));
    json_put_string(arena, report, "level", str_from(check->rules.level->name));
    json_put(arena, report, "findings",
             findings_json(arena, check->findings, check->proposed, names));
    json_put(arena, report, "edit", edit_json(&(Locator){arena, check->proposed}, check->edit));
    json_put(arena, report, "affectedConsumers", json_new_array(arena));
    return report;
}

const Json *changes_json(Arena *arena, ChangeList changes)
{
    Json *array = json_new_array(arena);
    for (size_t i = 0; i < changes.count; i++) {
        const Change *change = &changes.items[i];
        Json *object = json_new_object(arena);
        json_put_string(arena, object, "change", str_from(change->change));
        json_put_string(arena, object, "element", str_from(element_kind_name(change->element)));
        json_put_string(arena, object, "path", change->path);
        json_put_string(arena, object, "from", change->from);
        json_put_string(arena, object, "to", change->to);
        json_put_string(arena, object, "message", change->message);
        json_append(arena, array, object);
    }
    return array;
}
