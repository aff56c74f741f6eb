#include "health/run_json.h"

#include "base/clock.h"
#include "base/json_build.h"
#include "base/json_expect.h"
#include "model/instant.h"
#include "model/words.h"
#include "validation/profile/figures.h"

static const Json *check_json(Arena *arena, const Run *run, const RunCheck *check)
{
    Json *json = json_new_object(arena);
    json_put_string(arena, json, "check", check->id);
    json_put_string(arena, json, "kind", check->kind);
    if (!run->object.data)
        json_put_string(arena, json, "object", check->object);
    json_put_string(arena, json, "field", check->field);
    json_put_string(arena, json, "namespace", check->space);
    json_put_string(arena, json, "result", str_from(check_outcome_name(check->outcome)));
    if (check->is_advisory)
        json_put_string(arena, json, "severity", STR("warning"));
    json_put_string(arena, json, "expectation", check->expectation);
    figure_put_count(arena, json, "count", check->count);
    figure_put_count(arena, json, "total", check->total);
    figure_put(arena, json, "measured", check->measured);
    json_put_string(arena, json, "unit", check->unit);
    if (check->waiver > 0)
        json_put_integer(arena, json, "waiver", check->waiver);
    return json;
}

Json *run_level_json(Arena *arena, const RunLevel *level)
{
    Json *json = json_new_object(arena);
    figure_put(arena, json, "measured", level->measured);
    figure_put(arena, json, "objective", level->objective);
    if (level->is_judged)
        json_put(arena, json, "met", json_boolean(level->is_met));
    return json;
}

static const Json *levels_json(Arena *arena, const Run *run)
{
    Json *levels = json_new_object(arena);
    for (LevelKind kind = 0; kind < LEVEL_KIND_COUNT; kind++)
        json_put_unless_empty(arena, levels, level_kind_name(kind),
                              run_level_json(arena, &run->levels[kind]));
    return levels;
}

static Json *print_run(Arena *arena, const Run *run, bool in_full)
{
    Json *json = json_new_object(arena);
    json_put_string(arena, json, "runId", run->id);
    json_put_string(arena, json, "producer", run->producer);
    json_put_string(arena, json, "source", str_from(run_source_name(run->source)));
    json_put_string(arena, json, "contractVersion", run->version);
    if (in_full)
        json_put_string(arena, json, "contractDigest", run->digest);
    json_put_string(arena, json, "object", run->object);
    json_put_string(arena, json, "result", str_from(run_result_name(run_result(run))));
    if (run->time > 0)
        json_put_string(arena, json, "time", clock_format(arena, run->time));
    if (run->received_at > 0)
        json_put_string(arena, json, "receivedAt", clock_format(arena, run->received_at));
    if (run->delay > 0)
        json_put_integer(arena, json, "delay", run->delay / 1000);
    if (run->is_late)
        json_put(arena, json, "late", json_boolean(true));
    json_put(arena, json, "backfill", json_boolean(run->is_backfill));
    json_put(arena, json, "partial", json_boolean(run->is_partial));
    json_put(arena, json, "incomplete", json_boolean(run->is_incomplete));
    json_put_string(arena, json, "setAside", str_from(run_aside_name(run->aside)));
    figure_put_count(arena, json, "records", run->records);
    figure_put_count(arena, json, "invalid", run->invalid);

    Json *checks = json_new_array(arena);
    for (size_t i = 0; i < run->checks.count; i++) {
        if (in_full || run->checks.items[i].outcome != OUTCOME_PASSED)
            json_append(arena, checks, check_json(arena, run, &run->checks.items[i]));
    }
    json_put(arena, json, "checks", checks);
    json_put(arena, json, "serviceLevels", levels_json(arena, run));
    json_put(arena, json, "drift", run->drift ? run->drift : json_new_array(arena));
    json_put_integer(arena, json, "baselineRuns", run->baseline_runs);
    if (in_full && run->profile)
        json_put(arena, json, "profile", profile_json(arena, run->profile));
    return json;
}

Json *run_json(Arena *arena, const Run *run)
{
    return print_run(arena, run, true);
}

Json *run_summary_json(Arena *arena, const Run *run)
{
    return print_run(arena, run, false);
}

static bool read_text(const Json *json, const char *key, Str *text, Error *error)
{
    return json_expect_string(json_get(json, key), key, text, error);
}

static bool read_count(const Json *json, const char *key, int64_t *count, Error *error)
{
    *count = figure_count(json, key);
    return *count >= 0 || json_is_absent(json_get(json, key)) ||
           error_set_at(error, ERROR_UNPROCESSABLE, json_get(json, key)->position,
                        "\"%s\" must be a whole number from 0 to 10^15", key);
}

static bool read_outcome(const Json *json, RunCheck *check, Error *error)
{
    Str name = str_from(check_outcome_name(OUTCOME_NOT_EVALUATED));
    TRY(read_text(json, "result", &name, error));
    check->is_advisory = str_is(name, check_outcome_name(OUTCOME_NOT_EVALUATED)) &&
                         (str_is(json_get_string(json, "severity"), "warning") ||
                          run_kind_is_for_others(check->known_kind));
    for (check->outcome = 0; check->outcome <= OUTCOME_SKIPPED; check->outcome++) {
        if (str_is(name, check_outcome_name(check->outcome)))
            return true;
    }
    return error_set_at(error, ERROR_UNPROCESSABLE, json->position,
                        "a check's \"result\" must be passed, warning, failed, notEvaluated or "
                        "skipped");
}

/* The report of `treaty validate` serves as a run too. There, `check` is the kind. */
static bool take_from_report(const Json *json, RunCheck *check, Error *error)
{
    if (json_get_string(json, "id").length == 0)
        return true;
    check->kind = check->id;
    check->id = json_get_string(json, "id");
    check->field = check->field.length > 0 ? check->field : (Str){0};
    check->measured = check->unit.data ? figure_of(json_get(json, "value")) : NAN;
    return read_text(json, "expected", &check->expectation, error);
}

static bool read_check(const Json *json, Str object, RunCheck *check, Error *error)
{
    *check = (RunCheck){.object = object, .measured = figure_of(json_get(json, "measured"))};
    TRY(json_expect_any_object(json, "a check", error));
    TRY(read_text(json, "check", &check->id, error));
    if (check->id.length == 0)
        return error_set_at(error, ERROR_UNPROCESSABLE, json->position,
                            "a check needs its id, as \"check\"");
    if (!object.data)
        TRY(read_text(json, "object", &check->object, error));
    TRY(read_text(json, "kind", &check->kind, error));
    TRY(read_text(json, "field", &check->field, error));
    TRY(read_text(json, "expectation", &check->expectation, error));
    TRY(read_text(json, "unit", &check->unit, error));
    TRY(read_count(json, "count", &check->count, error));
    TRY(read_count(json, "total", &check->total, error));
    TRY(take_from_report(json, check, error));
    check->known_kind = known_kind_named(check->kind);
    return read_outcome(json, check, error);
}

static bool read_checks(Arena *arena, const Json *json, Run *run, Error *error)
{
    JsonList items = {0};
    if (json_is_absent(json_get(json, "checks")))
        return error_set(error, ERROR_UNPROCESSABLE, "a run needs \"checks\"");
    TRY(json_expect_array(json_get(json, "checks"), "checks", &items, error));
    for (size_t i = 0; i < items.count; i++) {
        RunCheck check;
        TRY(read_check(items.items[i], run->object, &check, error));
        LIST_PUSH(arena, &run->checks, check);
    }
    return true;
}

static bool read_time(const Json *json, const char *key, int64_t *time, Error *error)
{
    Str text = {0};
    TRY(read_text(json, key, &text, error));
    return !text.data || instant_read_milliseconds(text, time) ||
           error_set(error, ERROR_UNPROCESSABLE,
                     "\"%s\" must be a time such as 2026-01-31T09:30:00Z", key);
}

static bool read_profile(Arena *arena, const Json *json, Run *run, Error *error)
{
    if (json_is_absent(json))
        return true;
    run->profile = profile_read(arena, json);
    return run->profile || error_set(error, ERROR_UNPROCESSABLE,
                                     "\"profile\" must be an object with a count of \"records\"");
}

static bool read_run(Arena *arena, const Json *json, Run *run, Error *error)
{
    *run = run_new(SOURCE_TREATY);
    TRY(read_text(json, "runId", &run->id, error));
    TRY(read_text(json, "producer", &run->producer, error));
    TRY(read_text(json, "version", &run->version, error));
    TRY(read_text(json, "contractVersion", &run->version, error));
    TRY(read_text(json, "contractDigest", &run->digest, error));
    TRY(read_text(json, "object", &run->object, error));
    TRY(read_time(json, "time", &run->time, error));
    TRY(json_expect_boolean(json_get(json, "backfill"), "backfill", &run->is_backfill, error));
    TRY(json_expect_boolean(json_get(json, "partial"), "partial", &run->is_partial, error));
    TRY(json_expect_boolean(json_get(json, "incomplete"), "incomplete", &run->is_incomplete,
                            error));
    TRY(read_count(json, "records", &run->records, error));
    TRY(read_count(json, "invalid", &run->invalid, error));
    if (run->records >= 0 && run->invalid > run->records)
        return error_set(error, ERROR_UNPROCESSABLE, "\"invalid\" cannot exceed \"records\"");
    TRY(read_checks(arena, json, run, error));
    return read_profile(arena, json_get(json, "profile"), run, error);
}

static void take_skipped_levels(Arena *arena, JsonList levels, Run *run)
{
    for (size_t i = 0; i < levels.count; i++) {
        Str id = json_get_string(levels.items[i], "id");
        if (id.length > 0 && str_is(json_get_string(levels.items[i], "result"), "skipped"))
            run_skip_level(arena, run, id);
    }
}

/* The reporter's own result can make a run's worse, and never better. */
bool run_read_reported(Arena *arena, const Json *json, Run *run, Error *error)
{
    Str said = str_from(run_result_name(RUN_PASSED));
    TRY(read_run(arena, json, run, error));
    TRY(read_text(json, "result", &said, error));
    take_skipped_levels(arena, json_items(json_get(json, "levels")), run);
    run->is_said_to_fail = word_is_among(said, "failed fail failure");
    run->is_partial |= word_is_among(said, "partial");
    run->is_incomplete |=
        run_has_gap(run) ||
        !(run->is_said_to_fail || word_is_among(said, "passed warning partial waived missed"));
    return true;
}

RunLevel run_level_read(const Json *json)
{
    return (RunLevel){
        .measured = figure_of(json_get(json, "measured")),
        .objective = figure_of(json_get(json, "objective")),
        .is_judged = json_get(json, "met") != NULL,
        .is_met = json_get_boolean(json, "met"),
    };
}

static SetAside read_aside(Str name)
{
    for (SetAside aside = ASIDE_NOT + 1; aside < ASIDE_COUNT; aside++) {
        if (str_is(name, run_aside_name(aside)))
            return aside;
    }
    return ASIDE_NOT;
}

bool run_read_stored(Arena *arena, Str text, Run *run, Error *error)
{
    const Json *json = json_reread(arena, text);
    if (!read_run(arena, json, run, error) ||
        !read_time(json, "receivedAt", &run->received_at, error)) {
        error->code = ERROR_STORAGE;
        return error_wrap(error, "a stored run is damaged");
    }
    run->source = run_source_named(json_get_string(json, "source"));
    JsonList checks = json_items(json_get(json, "checks"));
    for (size_t i = 0; i < run->checks.count; i++) {
        run->checks.items[i].waiver = json_get_integer(checks.items[i], "waiver");
        run->checks.items[i].space = json_get_string(checks.items[i], "namespace");
    }
    for (LevelKind kind = 0; kind < LEVEL_KIND_COUNT; kind++)
        run->levels[kind] =
            run_level_read(json_get(json_get(json, "serviceLevels"), level_kind_name(kind)));
    run->aside = read_aside(json_get_string(json, "setAside"));
    run->delay = json_get_integer(json, "delay") * 1000;
    run->is_late = json_get_boolean(json, "late");
    run->drift = json_get(json, "drift");
    run->baseline_runs = json_get_integer(json, "baselineRuns");
    return true;
}
