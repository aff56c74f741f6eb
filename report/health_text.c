#include "report/health_text.h"

#include <inttypes.h>

#include "base/json_build.h"
#include "health/levels.h"
#include "report/table.h"
#include "report/terminal.h"
#include "validation/profile/figures.h"

enum {
    MOST_DRIFTS_SHOWN = 10
};

#define MEMBER(json, key) STR_ARG(json_get_string((json), (key)))

static void PRINTF_LIKE(2, 3) append_line(Buffer *out, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    terminal_append(out, str_format_list(out->arena, format, arguments));
    va_end(arguments);
    buffer_append_char(out, '\n');
}

static void append_section(Buffer *out, TextTable table)
{
    buffer_append_text(out, table.count > 1 ? "\n" : "");
    text_table_append(out, table);
}

static Str show_count(Arena *arena, const Json *json, const char *key)
{
    int64_t count = figure_count(json, key);
    return count < 0 ? STR("-") : str_format(arena, "%" PRId64, count);
}

static Str show_figure(Arena *arena, const Json *value, Str unit)
{
    static const struct {
        double seconds;
        const char *name;
    } spans[] = {{86400, "d"}, {3600, "h"}, {60, "min"}, {1, "s"}};
    double figure = figure_of(value);
    if (isnan(figure))
        return STR("-");
    if (str_is(unit, "percent")) /* rounded down, so that a near miss does not look like a hit */
        return str_format(arena, "%g%%", floor(figure * 1000 + 1e-6) / 1000);
    if (!str_is(unit, "seconds"))
        return str_format(arena, "%.9g", figure);
    size_t span = 0;
    while (span + 1 < COUNT_OF(spans) && fabs(figure) < 2 * spans[span].seconds)
        span++;
    return str_format(arena, "%.4g %s", figure / spans[span].seconds, spans[span].name);
}

/* To the second: "2026-01-31 09:30:00". */
static Str show_time(Arena *arena, const Json *json, const char *key)
{
    Str date = {0};
    Str time = {0};
    str_split_first(json_get_string(json, key), 'T', &date, &time);
    return str_format(arena, "%.*s %.*s", STR_ARG(date),
                      STR_ARG(str_slice(time, 0, strlen("09:30:00"))));
}

Str health_check_sentence(Arena *arena, const Json *check)
{
    Buffer out = {.arena = arena};
    buffer_append(&out, json_get_string(check, "check"));
    if (json_get(check, "expectation"))
        buffer_format(&out, ": %.*s", MEMBER(check, "expectation"));
    if (json_get(check, "measured"))
        buffer_format(
            &out, " (measured %s)",
            show_figure(arena, json_get(check, "measured"), json_get_string(check, "unit")).data);
    else if (figure_count(check, "count") > 0)
        buffer_format(&out, " (%" PRId64 " found)", figure_count(check, "count"));
    return buffer_text(&out);
}

static void append_check(Buffer *out, const Json *check)
{
    Str sentence = health_check_sentence(out->arena, check);
    Str result = json_get_string(check, "result");
    if (json_get(check, "waiver"))
        append_line(out, "waived by waiver %" PRId64 ": %.*s", json_get_integer(check, "waiver"),
                    STR_ARG(sentence));
    else if (str_is(result, "notEvaluated"))
        append_line(out, "not evaluated: %.*s", STR_ARG(sentence));
    else if (!str_is(result, "passed"))
        append_line(out, "%.*s: %.*s", STR_ARG(result), STR_ARG(sentence));
}

static void append_drift(Buffer *out, const Json *run)
{
    JsonList drifts = json_items(json_get(run, "drift"));
    int64_t earlier = json_get_integer(run, "baselineRuns");
    for (size_t i = 0; i < drifts.count; i++)
        append_line(out, "drift: %.*s", MEMBER(drifts.items[i], "message"));
    if (drifts.count == 0 && earlier > 0)
        append_line(out, "no drift against %" PRId64 " earlier run%s", earlier,
                    earlier > 1 ? "s" : "");
}

static Str show_result(Arena *arena, const Json *run)
{
    const char *note = json_get_boolean(run, "backfill") ? " (backfill)" : "";
    return str_format(arena, "%.*s%s", MEMBER(run, "result"),
                      json_get(run, "setAside") ? " (set aside)" : note);
}

static void append_aside(Buffer *out, const Json *run)
{
    Str aside = json_get_string(run, "setAside");
    if (str_is(aside, run_aside_name(ASIDE_READER_METRICS)))
        append_line(out, "it counts only for drift: a job measured what it read");
    else if (aside.data)
        append_line(out, "it does not count: version %.*s is %s%.*s",
                    MEMBER(run, "contractVersion"),
                    str_is(aside, run_aside_name(ASIDE_DRAFT)) ? "a " : "", STR_ARG(aside));
}

static void append_counts(Buffer *out, const Json *run)
{
    int64_t records = figure_count(run, "records");
    int64_t invalid = figure_count(run, "invalid");
    if (records < 0)
        return;
    buffer_format(out, "%" PRId64 " record%s", records, records == 1 ? "" : "s");
    if (invalid >= 0)
        buffer_format(out, ", %" PRId64 " invalid", invalid);
    buffer_append_char(out, '\n');
}

static bool has_shown_failure(const Json *report, Str id)
{
    JsonList levels = json_items(json_get(report, "levels"));
    for (size_t i = 0; i < levels.count; i++) {
        if (str_equal(json_get_string(levels.items[i], "id"), id))
            return str_is(json_get_string(levels.items[i], "result"), "failed");
    }
    return false;
}

/* With a report, only what the server has added to it. */
static Str run_text(Arena *arena, const Json *run, const char *opening, const Json *report)
{
    Buffer out = {.arena = arena};
    JsonList checks = json_items(json_get(run, "checks"));
    append_line(&out, "%s %.*s of %.*s %.*s by %.*s: %s", opening, MEMBER(run, "runId"),
                MEMBER(run, "contract"), MEMBER(run, "contractVersion"), MEMBER(run, "producer"),
                show_result(arena, run).data);
    append_aside(&out, run);
    if (json_get_boolean(run, "late"))
        append_line(&out, "it is late: it was checked %s before it came",
                    show_figure(arena, json_get(run, "delay"), STR("seconds")).data);
    if (!report)
        append_counts(&out, run);
    for (size_t i = 0; i < checks.count; i++) {
        const Json *check = checks.items[i];
        if (!report || json_get(check, "waiver") ||
            (str_is(json_get_string(check, "kind"), CHECK_SERVICE_LEVEL) &&
             str_is(json_get_string(check, "result"), "failed") &&
             !has_shown_failure(report, json_get_string(check, "check"))))
            append_check(&out, check);
    }
    append_drift(&out, run);
    return buffer_text(&out);
}

Str health_run_text(Arena *arena, const Json *run)
{
    return run_text(arena, run, "run", NULL);
}

Str health_receipt_text(Arena *arena, const Json *report)
{
    const Json *run = json_get(report, "run");
    return run ? run_text(arena, run, "reported run", report) : STR("");
}

TextTable health_runs_table(Arena *arena)
{
    TextTable table = {0};
    LIST_PUSH(arena, &table,
              (TextRow){{STR("TIME"), STR("RUN"), STR("PRODUCER"), STR("RESULT"), STR("RECORDS"),
                         STR("INVALID"), STR("DRIFT")}});
    return table;
}

void health_runs_table_add(Arena *arena, TextTable *table, const Json *run)
{
    LIST_PUSH(
        arena, table,
        (TextRow){{show_time(arena, run, "time"), str_copy(arena, json_get_string(run, "runId")),
                   str_copy(arena, json_get_string(run, "producer")), show_result(arena, run),
                   show_count(arena, run, "records"), show_count(arena, run, "invalid"),
                   str_format(arena, "%zu", json_items(json_get(run, "drift")).count)}});
}

Str health_runs_text(Arena *arena, JsonList runs)
{
    Buffer out = {.arena = arena};
    TextTable table = health_runs_table(arena);
    for (size_t i = 0; i < runs.count; i++)
        health_runs_table_add(arena, &table, runs.items[i]);
    text_table_append(&out, table);
    return buffer_text(&out);
}

static Str globs_of(Arena *arena, const Json *waiver, const char *key)
{
    return json_get(waiver, key) ? text_cell_of_strings(arena, waiver, key) : STR("all");
}

static TextTable waivers_table(Arena *arena, JsonList waivers)
{
    TextTable table = {0};
    LIST_PUSH(arena, &table,
              (TextRow){{STR("WAIVER"), STR("STATUS"), STR("EXPIRES"), STR("CHECKS"),
                         STR("PRODUCERS"), STR("APPROVER"), STR("REASON")}});
    for (size_t i = 0; i < waivers.count; i++) {
        const Json *waiver = waivers.items[i];
        LIST_PUSH(
            arena, &table,
            (TextRow){{show_count(arena, waiver, "number"), json_get_string(waiver, "status"),
                       show_time(arena, waiver, "expiresAt"), globs_of(arena, waiver, "checks"),
                       globs_of(arena, waiver, "producers"), json_get_string(waiver, "approver"),
                       json_get_string(waiver, "reason")}});
    }
    return table;
}

Str health_waivers_text(Arena *arena, JsonList waivers)
{
    Buffer out = {.arena = arena};
    text_table_append(&out, waivers_table(arena, waivers));
    return buffer_text(&out);
}

Str health_grant_text(Arena *arena, const Json *waiver)
{
    Buffer out = {.arena = arena};
    JsonList covered = json_items(json_get(waiver, "covers"));
    text_table_append(&out, waivers_table(arena, (JsonList){&waiver, 1, 1}));
    buffer_append_char(&out, '\n');
    for (size_t i = 0; i < covered.count; i++)
        append_line(&out, "it covers %.*s by %.*s", MEMBER(covered.items[i], "check"),
                    MEMBER(covered.items[i], "producer"));
    if (covered.count == 0)
        append_line(&out, "it covers no failure that is open now");
    return buffer_text(&out);
}

/* A level that is met with nothing measured is freshness, where no timestamp is named. */
static Str show_latest(Arena *arena, const Json *level, Str unit)
{
    const Json *measured = json_get(level, "measured");
    if (isnan(figure_of(measured)) && json_get_boolean(level, "met"))
        return STR("a run came; age not checked");
    return show_figure(arena, measured, unit);
}

static bool is_promised(const Json *level)
{
    return json_is(json_get(level, "met"), JSON_BOOLEAN) ||
           json_is(json_get(level, "objective"), JSON_NUMBER);
}

static Str show_met(const Json *level)
{
    if (!json_is(json_get(level, "met"), JSON_BOOLEAN))
        return is_promised(level) ? STR("unknown") : STR("-");
    return json_get_boolean(level, "met") ? STR("yes") : STR("no");
}

static Str show_percent(Arena *arena, const Json *json, const char *key)
{
    return show_figure(arena, json_get(json, key), STR("percent"));
}

/* A level's own row is the worst of these, so one alone would say nothing new. */
static void add_readings(Arena *arena, const Json *level, TextTable *table)
{
    JsonList readings = json_items(json_get(level, "readings"));
    Str unit = json_get_string(level, "unit");
    for (size_t i = 0; i < readings.count && readings.count > 1; i++) {
        const Json *reading = readings.items[i];
        const char *by = json_get(reading, "producer") ? " by " : "";
        if (!is_promised(reading))
            continue;
        LIST_PUSH(arena, table,
                  (TextRow){{str_format(arena, "  %.*s%s%.*s", MEMBER(reading, "object"), by,
                                        MEMBER(reading, "producer")),
                             show_figure(arena, json_get(reading, "objective"), unit),
                             show_latest(arena, reading, unit), show_met(reading)}});
    }
}

static TextTable levels_table(Arena *arena, const Json *health)
{
    JsonMemberList levels = json_members(json_get(health, "serviceLevels"));
    TextTable table = {0};
    LIST_PUSH(
        arena, &table,
        (TextRow){{STR("LEVEL"), STR("OBJECTIVE"), STR("LATEST"), STR("MET"), STR("ATTAINMENT")}});
    for (size_t i = 0; i < levels.count; i++) {
        const Json *level = levels.items[i].value;
        Str unit = json_get_string(level, "unit");
        LIST_PUSH(
            arena, &table,
            (TextRow){{levels.items[i].key, show_figure(arena, json_get(level, "objective"), unit),
                       show_latest(arena, level, unit), show_met(level),
                       show_percent(arena, level, "attainment")}});
        add_readings(arena, level, &table);
    }
    return table;
}

static TextTable weeks_table(Arena *arena, JsonList weeks)
{
    TextTable table = {0};
    LIST_PUSH(arena, &table,
              (TextRow){{STR("WEEK"), STR("PRODUCER"), STR("RUNS"), STR("VIOLATIONS"),
                         STR("MISSED"), STR("WAIVED"), STR("DRIFTED")}});
    for (size_t i = 0; i < weeks.count; i++) {
        const Json *week = weeks.items[i];
        LIST_PUSH(arena, &table,
                  (TextRow){{json_get_string(week, "week"), json_get_string(week, "producer"),
                             show_count(arena, week, "runs"), show_count(arena, week, "violations"),
                             show_count(arena, week, "missed"), show_count(arena, week, "waived"),
                             show_count(arena, week, "drifted")}});
    }
    return table;
}

static void append_unchecked(Buffer *out, JsonList gaps)
{
    for (size_t i = 0; i < gaps.count; i++) {
        const Json *gap = gaps.items[i];
        bool names_checks = json_items(json_get(gap, "checks")).count > 0;
        Str what = names_checks
                       ? text_cell_of_strings(out->arena, gap, "checks")
                       : str_concat(out->arena, STR("some of "), json_get_string(gap, "object"));
        append_line(out, "  %.*s could not check %.*s, since %s", MEMBER(gap, "producer"),
                    STR_ARG(what), show_time(out->arena, gap, "since").data);
    }
}

static void append_unmeasured(Buffer *out, JsonList levels)
{
    for (size_t i = 0; i < levels.count; i++) {
        const Json *level = levels.items[i];
        append_line(out, "  no run has measured the %.*s of %.*s%s%.*s", MEMBER(level, "level"),
                    MEMBER(level, "object"), json_get(level, "lastMeasuredAt") ? " since " : "",
                    MEMBER(level, "lastMeasuredAt"));
        append_line(out, "    fix: %.*s", MEMBER(level, "fix"));
    }
}

static void append_status(Buffer *out, const Json *health)
{
    Arena *arena = out->arena;
    JsonList failures = json_items(json_get(health, "failures"));
    int64_t in_a_row = json_get_integer(health, "consecutiveFailures");
    Str status = json_get_string(health, "status");
    if (str_is(status, "unknown"))
        status = json_get(health, "lastRunAt") ? STR("not everything has been checked")
                                               : STR("no run that counts has been reported");
    else if (str_is(status, "belowTarget"))
        status = str_format(arena, "below its target of %s, with %s of the last 30 days' runs",
                            show_percent(arena, health, "target").data,
                            show_percent(arena, health, "attainment").data);
    else if (str_is(status, "stale"))
        status = STR("stale: the data was too old when its run was reported");
    else if (in_a_row > 1)
        status = str_format(arena, "violated, %" PRId64 " runs in a row", in_a_row);
    append_line(out, "%.*s %.*s: %.*s", MEMBER(health, "id"), MEMBER(health, "version"),
                STR_ARG(status));
    for (size_t i = 0; i < failures.count; i++) {
        const Json *failure = failures.items[i];
        append_line(out, "  %.*s by %.*s, since %s%s", MEMBER(failure, "check"),
                    MEMBER(failure, "producer"), show_time(arena, failure, "since").data,
                    json_get_boolean(failure, "waived") ? " (waived)" : "");
    }
    append_unchecked(out, json_items(json_get(health, "unchecked")));
    if (json_get(health, "lastRunAt") && json_items(json_get(health, "unreported")).count > 0)
        append_line(out, "  no whole run of %.*s has come",
                    STR_ARG(text_cell_of_strings(arena, health, "unreported")));
    append_unmeasured(out, json_items(json_get(health, "unmeasured")));
    if (json_get(health, "lastRunAt"))
        append_line(out, "last run: %s UTC", show_time(arena, health, "lastRunAt").data);
    if (json_get(health, "nextRunDueAt"))
        append_line(out, "next run due by: %s UTC", show_time(arena, health, "nextRunDueAt").data);
}

static void append_attainment(Buffer *out, const Json *window)
{
    Buffer target = {.arena = out->arena};
    if (!json_is(json_get(window, "attainment"), JSON_NUMBER))
        return;
    if (json_is(json_get(window, "met"), JSON_BOOLEAN))
        buffer_format(&target, ", which %s the target of %s",
                      json_get_boolean(window, "met") ? "meets" : "misses",
                      show_percent(out->arena, window, "target").data);
    if (json_get_integer(window, "incomplete") > 0)
        buffer_format(&target, ", not counting %" PRId64 " incomplete",
                      json_get_integer(window, "incomplete"));
    append_line(out, "kept in %s of runs from %.*s to %.*s%s",
                show_percent(out->arena, window, "attainment").data, MEMBER(window, "from"),
                MEMBER(window, "to"), buffer_text(&target).data);
}

Str health_text(Arena *arena, const Json *health)
{
    Buffer out = {.arena = arena};
    JsonList drifts = json_items(json_get(health, "drift"));
    append_status(&out, health);
    append_attainment(&out, json_get(health, "window"));
    append_section(&out, levels_table(arena, health));
    append_section(&out, weeks_table(arena, json_items(json_get(health, "weeks"))));
    append_section(&out, waivers_table(arena, json_items(json_get(health, "waivers"))));
    buffer_append_text(&out, drifts.count ? "\n" : "");
    for (size_t i = 0; i < MIN_OF(drifts.count, MOST_DRIFTS_SHOWN); i++)
        append_line(&out, "drift on %s: %.*s", show_time(arena, drifts.items[i], "time").data,
                    MEMBER(drifts.items[i], "message"));
    return buffer_text(&out);
}

Str health_producers_text(Arena *arena, const Json *ranking)
{
    Buffer out = {.arena = arena};
    JsonList producers = json_items(json_get(ranking, "producers"));
    TextTable table = {0};
    LIST_PUSH(arena, &table,
              (TextRow){{STR("PRODUCER"), STR("FAILURE RATE"), STR("RUNS"), STR("FAILED"),
                         STR("MISSED"), STR("WAIVED"), STR("CONTRACTS")}});
    for (size_t i = 0; i < producers.count; i++) {
        const Json *each = producers.items[i];
        double rate = figure_of(json_get(each, "failureRate"));
        LIST_PUSH(arena, &table,
                  (TextRow){{json_get_string(each, "producer"),
                             isnan(rate) ? STR("-") : str_format(arena, "%.4g%%", rate),
                             show_count(arena, each, "runs"), show_count(arena, each, "failed"),
                             show_count(arena, each, "missed"), show_count(arena, each, "waived"),
                             text_cell_of_strings(arena, each, "contracts")}});
    }
    text_table_append(&out, table);
    if (producers.count == 0)
        append_line(&out, "no run was reported from %.*s to %.*s", MEMBER(ranking, "from"),
                    MEMBER(ranking, "to"));
    return buffer_text(&out);
}

static TextTable downstream_contracts_table(Arena *arena, JsonList contracts)
{
    TextTable table = {0};
    LIST_PUSH(arena, &table, (TextRow){{STR("FLOWS INTO"), STR("THROUGH"), STR("ITS CONSUMERS")}});
    for (size_t i = 0; i < contracts.count; i++) {
        const Json *contract = contracts.items[i];
        JsonList consumers = json_items(json_get(contract, "consumers"));
        Str through = json_get_string(json_get(contract, "through"), "consumer");
        StrList names = {0};
        for (size_t j = 0; j < consumers.count; j++)
            LIST_PUSH(arena, &names, json_get_string(consumers.items[j], "name"));
        LIST_PUSH(
            arena, &table,
            (TextRow){{json_get_string(contract, "id"), through.data ? through : STR("lineage"),
                       str_join(arena, names, STR(", "))}});
    }
    return table;
}

static Str place_of(Arena *arena, const Json *node)
{
    int64_t depth = json_get_integer(node, "depth");
    if (depth <= 0)
        return depth < 0 ? STR("writes it") : STR("the data");
    return depth == 1 ? STR("reads it") : str_format(arena, "%" PRId64 " steps on", depth);
}

Str health_lineage_text(Arena *arena, const Json *graph)
{
    Buffer out = {.arena = arena};
    JsonList nodes = json_items(json_get(graph, "nodes"));
    TextTable table = {0};
    LIST_PUSH(
        arena, &table,
        (TextRow){{STR("LINEAGE"), STR("KIND"), STR("NAME"), STR("NAMESPACE"), STR("LAST SEEN")}});
    for (size_t i = 0; i < nodes.count; i++) {
        const Json *node = nodes.items[i];
        LIST_PUSH(arena, &table,
                  (TextRow){{place_of(arena, node), json_get_string(node, "kind"),
                             json_get_string(node, "name"), json_get_string(node, "namespace"),
                             show_time(arena, node, "lastSeenAt")}});
    }
    append_section(&out, table);
    if (json_get_boolean(graph, "truncated"))
        append_line(&out, "and more");
    append_section(&out,
                   downstream_contracts_table(arena, json_items(json_get(graph, "contracts"))));
    return buffer_text(&out);
}
