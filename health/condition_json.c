/* A condition as it is stored. */
#include "base/json_build.h"
#include "base/json_writer.h"
#include "contracts/parts.h"
#include "health/condition.h"
#include "health/run_json.h"

static Failure read_failure(const Json *json)
{
    return (Failure){
        .check = json_get_string(json, "check"),
        .kind = json_get_string(json, "kind"),
        .known_kind = known_kind_named(json_get_string(json, "kind")),
        .field = json_get_string(json, "field"),
        .producer = json_get_string(json, "producer"),
        .space = json_get_string(json, "namespace"),
        .source = run_source_named(json_get_string(json, "source")),
        .version = json_get_string(json, "version"),
        .run_id = json_get_string(json, "runId"),
        .runs = MAX_OF(json_get_integer(json, "runs"), 1),
        .since = json_get_integer(json, "since"),
        .seen_at = json_get_integer(json, "seenAt"),
        .is_waived = json_get_boolean(json, "waived"),
    };
}

static Gap read_gap(Arena *arena, const Json *json)
{
    return (Gap){
        .producer = json_get_string(json, "producer"),
        .run_id = json_get_string(json, "runId"),
        .checks = part_texts(arena, json_get(json, "checks")),
        .since = json_get_integer(json, "since"),
        .seen_at = json_get_integer(json, "seenAt"),
    };
}

static Reading read_reading(const Json *json)
{
    Reading reading = {
        .level = run_level_read(json_get(json, "level")),
        .producer = json_get_string(json, "producer"),
        .run_id = json_get_string(json, "runId"),
        .checked_at = json_get_integer(json, "checkedAt"),
        .delay = json_get_integer(json, "delay"),
    };
    while (reading.kind + 1 < LEVEL_KIND_COUNT &&
           !str_is(json_get_string(json, "kind"), level_kind_name(reading.kind)))
        reading.kind++;
    return reading;
}

Condition condition_read(Arena *arena, Str text)
{
    JsonList objects = json_items(json_reread(arena, text));
    Condition condition = {0};
    for (size_t i = 0; i < objects.count; i++) {
        const Json *json = objects.items[i];
        ObjectCondition object = {
            .name = json_get_string(json, "name"),
            .producer = json_get_string(json, "producer"),
            .last_run_time = json_get_integer(json, "lastRunTime"),
            .checked_at = json_get_integer(json, "arrivedAt"),
            .silent_since = json_get_integer(json, "silentSince"),
            .failures_in_a_row = json_get_integer(json, "failuresInARow"),
            .is_unproven = json_get_boolean(json, "unproven"),
            .has_had_data = json_get_boolean(json, "hadData"),
        };
        JsonList failures = json_items(json_get(json, "failures"));
        for (size_t j = 0; j < failures.count; j++)
            LIST_PUSH(arena, &object.failures, read_failure(failures.items[j]));
        JsonList gaps = json_items(json_get(json, "gaps"));
        for (size_t j = 0; j < gaps.count; j++)
            LIST_PUSH(arena, &object.gaps, read_gap(arena, gaps.items[j]));
        JsonList readings = json_items(json_get(json, "readings"));
        for (size_t j = 0; j < readings.count; j++)
            LIST_PUSH(arena, &object.readings, read_reading(readings.items[j]));
        LIST_PUSH(arena, &condition, object);
    }
    return condition;
}

static void write_failure(JsonWriter *writer, const Failure *failure)
{
    json_begin_object(writer);
    json_member_string(writer, "check", failure->check);
    json_member_string(writer, "kind", failure->kind);
    json_member_string(writer, "field", failure->field);
    json_member_string(writer, "producer", failure->producer);
    json_member_string(writer, "namespace", failure->space);
    json_member_string(writer, "source", str_from(run_source_name(failure->source)));
    json_member_string(writer, "version", failure->version);
    json_member_string(writer, "runId", failure->run_id);
    json_member_integer(writer, "runs", failure->runs);
    json_member_integer(writer, "since", failure->since);
    json_member_integer(writer, "seenAt", failure->seen_at);
    json_member_boolean(writer, "waived", failure->is_waived);
    json_end_object(writer);
}

static void write_gap(JsonWriter *writer, const Gap *gap)
{
    json_begin_object(writer);
    json_member_string(writer, "producer", gap->producer);
    json_member_string(writer, "runId", gap->run_id);
    json_write_key(writer, STR("checks"));
    json_write_strings(writer, gap->checks);
    json_member_integer(writer, "since", gap->since);
    json_member_integer(writer, "seenAt", gap->seen_at);
    json_end_object(writer);
}

static void write_reading(Arena *arena, JsonWriter *writer, const Reading *reading)
{
    json_begin_object(writer);
    json_member_string(writer, "kind", str_from(level_kind_name(reading->kind)));
    json_member_value(writer, "level", run_level_json(arena, &reading->level));
    json_member_string(writer, "producer", reading->producer);
    json_member_string(writer, "runId", reading->run_id);
    json_member_integer(writer, "checkedAt", reading->checked_at);
    json_member_integer(writer, "delay", reading->delay);
    json_end_object(writer);
}

static void write_object(Arena *arena, JsonWriter *writer, const ObjectCondition *object)
{
    json_begin_object(writer);
    json_member_string(writer, "name", object->name);
    json_member_string(writer, "producer", object->producer);
    json_member_integer(writer, "lastRunTime", object->last_run_time);
    json_member_integer(writer, "arrivedAt", object->checked_at);
    json_member_integer(writer, "silentSince", object->silent_since);
    json_member_integer(writer, "failuresInARow", object->failures_in_a_row);
    json_write_key(writer, STR("failures"));
    json_begin_array(writer);
    for (size_t i = 0; i < object->failures.count; i++)
        write_failure(writer, &object->failures.items[i]);
    json_end_array(writer);
    json_write_key(writer, STR("gaps"));
    json_begin_array(writer);
    for (size_t i = 0; i < object->gaps.count; i++)
        write_gap(writer, &object->gaps.items[i]);
    json_end_array(writer);
    json_write_key(writer, STR("readings"));
    json_begin_array(writer);
    for (size_t i = 0; i < object->readings.count; i++)
        write_reading(arena, writer, &object->readings.items[i]);
    json_end_array(writer);
    json_member_boolean(writer, "unproven", object->is_unproven);
    json_member_boolean(writer, "hadData", object->has_had_data);
    json_end_object(writer);
}

Str condition_print(Arena *arena, const Condition *condition)
{
    JsonWriter writer = json_writer(arena);
    json_begin_array(&writer);
    for (size_t i = 0; i < condition->count; i++)
        write_object(arena, &writer, &condition->items[i]);
    json_end_array(&writer);
    return json_writer_text(&writer);
}
