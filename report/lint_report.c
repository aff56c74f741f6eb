#include "report/lint_report.h"

#include <inttypes.h>

#include "base/json_build.h"
#include "report/excerpt.h"
#include "report/terminal.h"

const Json *lint_json(Arena *arena, Str file, LintProblemList problems, bool is_strict)
{
    Json *findings = json_new_array(arena);
    int64_t errors = 0;
    for (size_t i = 0; i < problems.count; i++) {
        const LintProblem *problem = &problems.items[i];
        bool is_error = problem->is_error || is_strict;
        Json *finding = json_new_object(arena);
        json_put_string(arena, finding, "rule", str_from(lint_rule_name(problem->rule)));
        json_put_string(arena, finding, "severity", is_error ? STR("error") : STR("advice"));
        json_put_string(arena, finding, "path", str_skip(problem->path, 0));
        json_put_string(arena, finding, "message", problem->message);
        json_put(arena, finding, "location",
                 excerpt_location(arena, file, &(StrList){0}, problem->position));
        json_append(arena, findings, finding);
        errors += is_error;
    }
    Json *report = json_new_object(arena);
    json_put_string(arena, report, "file", file);
    json_put(arena, report, "valid", json_boolean(errors == 0));
    json_put_integer(arena, report, "errors", errors);
    json_put_integer(arena, report, "advice", (int64_t)problems.count - errors);
    json_put(arena, report, "findings", findings);
    return report;
}

static void append_finding(Buffer *out, Str file, const Json *finding, bool colour)
{
    const Json *location = json_get(finding, "location");
    Str severity = json_get_string(finding, "severity");
    terminal_append(out, file);
    if (json_get(location, "line"))
        buffer_format(out, ":%" PRId64 ":%" PRId64, json_get_integer(location, "line"),
                      json_get_integer(location, "column"));
    buffer_append_text(out, ": ");
    terminal_append_styled(out, colour, str_is(severity, "error") ? STYLE_RED : STYLE_YELLOW,
                           severity);
    buffer_append_text(out, ": ");
    terminal_append_line(out, json_get_string(finding, "message"));
}

Str lint_text(Arena *arena, const Json *report, bool colour)
{
    Buffer out = {.arena = arena};
    Str file = json_get_string(report, "file");
    JsonList findings = json_items(json_get(report, "findings"));
    for (size_t i = 0; i < findings.count; i++)
        append_finding(&out, file, findings.items[i], colour);

    int64_t errors = json_get_integer(report, "errors");
    Str verdict = findings.count > 0 ? STR("valid, with advice") : STR("valid");
    if (errors > 0)
        verdict = str_format(arena, "%" PRId64 " error%s", errors, errors == 1 ? "" : "s");
    terminal_append(&out, file);
    buffer_append_text(&out, ": ");
    terminal_append_styled(&out, colour, errors > 0 ? STYLE_RED : STYLE_GREEN, verdict);
    buffer_append_char(&out, '\n');
    return buffer_text(&out);
}
