#include "report/file_results.h"

#include <inttypes.h>

#include "base/json_build.h"
#include "report/check_text.h"
#include "report/contract_report.h"
#include "report/terminal.h"

/* In the order of the tally. */
typedef enum {
    STATUS_PASSED,
    STATUS_REFUSED,
    STATUS_BEHIND,
    STATUS_NEW,
    STATUS_REMOVED,
    STATUS_SKIPPED,
    STATUS_FAILED,
    STATUS_COUNT,
} FileStatus;

static const char *const status_names[STATUS_COUNT] = {"passed",  "refused", "behind", "new",
                                                       "removed", "skipped", "failed"};

bool file_result_is_refused(const FileResult *result)
{
    if (!result->report)
        return false;
    if (result->outcome == FILE_BEHIND)
        return true;
    return result->is_contract ? !json_get_boolean(result->report, "compatible")
                               : !check_succeeded(result->report);
}

void file_result_add_note(Arena *arena, FileResult *result, Str note)
{
    Str before = result->message;
    result->message =
        before.data ? str_format(arena, "%.*s; %.*s", STR_ARG(before), STR_ARG(note)) : note;
}

static FileStatus status_of(const FileResult *result)
{
    static const FileStatus statuses[] = {
        [FILE_JUDGED] = STATUS_PASSED,   [FILE_NEW] = STATUS_NEW,
        [FILE_REMOVED] = STATUS_REMOVED, [FILE_SKIPPED] = STATUS_SKIPPED,
        [FILE_FAILED] = STATUS_FAILED,
    };
    if (result->outcome == FILE_BEHIND)
        return STATUS_BEHIND;
    return file_result_is_refused(result) ? STATUS_REFUSED : statuses[result->outcome];
}

Str file_result_summary(Arena *arena, const FileResult *result)
{
    if (result->is_contract && result->report)
        return contract_check_summary(arena, result->report);
    if (result->outcome == FILE_NEW && !file_result_is_refused(result))
        return STR("new, with nothing earlier to compare it with");
    return result->report ? check_summary(arena, result->report) : result->message;
}

Str file_result_failure(Arena *arena, const FileResult *result)
{
    const Json *location = result->location;
    Str file = json_get_string(location, "file");
    Buffer line = {.arena = arena};
    if (file.data && !str_equal(file, result->file))
        buffer_format(&line, "%.*s: ", STR_ARG(result->file));
    buffer_append(&line, file.data ? file : result->file);
    if (json_get(location, "line"))
        buffer_format(&line, ":%" PRId64 ":%" PRId64, json_get_integer(location, "line"),
                      json_get_integer(location, "column"));
    buffer_format(&line, ": %.*s", STR_ARG(result->message));
    return buffer_text(&line);
}

Str file_result_text(Arena *arena, const FileResult *result, bool colour)
{
    Buffer out = {.arena = arena};
    TextOptions options = {result->file, colour};
    if (result->is_contract && result->report) {
        buffer_append(&out, contract_check_text(arena, result->report, options));
    } else if (result->outcome == FILE_JUDGED || file_result_is_refused(result)) {
        buffer_append(&out, check_text(arena, result->report, options));
    } else if (result->outcome != FILE_FAILED) {
        terminal_append(&out, result->file);
        buffer_append_text(&out, ": ");
        terminal_append_styled(&out, colour, STYLE_YELLOW, file_result_summary(arena, result));
        buffer_append_char(&out, '\n');
    }
    if (result->report && result->import_subject.data) {
        terminal_append(&out, str_concat(arena, STR("  note: as an import, under the subject "),
                                         result->import_subject));
        buffer_append_char(&out, '\n');
    }
    if (result->report && result->message.data) {
        terminal_append(
            &out,
            str_concat(arena, result->outcome == FILE_BEHIND ? STR("  behind: ") : STR("  note: "),
                       result->message));
        buffer_append_char(&out, '\n');
    }
    return buffer_text(&out);
}

Str file_results_tally(Arena *arena, FileResults results)
{
    Buffer out = {.arena = arena};
    buffer_format(&out, "%zu file%s", results.count, results.count == 1 ? "" : "s");
    char separator = ':';
    for (FileStatus status = 0; status < STATUS_COUNT; status++) {
        size_t count = 0;
        for (size_t i = 0; i < results.count; i++)
            count += status_of(&results.items[i]) == status;
        if (count == 0)
            continue;
        buffer_format(&out, "%c %zu %s", separator, count, status_names[status]);
        separator = ',';
    }
    buffer_append_char(&out, '\n');
    return buffer_text(&out);
}

static Json *entry_json(Arena *arena, const FileResult *result)
{
    Json *entry = json_new_object(arena);
    json_put_string(arena, entry, "file", result->file);
    json_put_string(arena, entry, "status", str_from(status_names[status_of(result)]));
    json_put_string(arena, entry, "kind", result->is_contract ? STR("contract") : (Str){0});
    JsonMemberList members = json_members(result->report);
    for (size_t i = 0; i < members.count; i++) {
        if (result->is_contract && str_is(members.items[i].key, "status"))
            json_put(arena, entry, "contractStatus", members.items[i].value);
        else
            json_set_member(arena, entry, members.items[i]);
    }
    json_put_string(arena, entry, result->report ? "note" : "message", result->message);
    json_put(arena, entry, "location", result->location);
    return entry;
}

static const Json *entries_json(Arena *arena, FileResults results)
{
    Json *entries = json_new_array(arena);
    for (size_t i = 0; i < results.count; i++)
        json_append(arena, entries, entry_json(arena, &results.items[i]));
    return entries;
}

static bool all_passed(FileResults results)
{
    for (size_t i = 0; i < results.count; i++) {
        if (results.items[i].outcome == FILE_FAILED || file_result_is_refused(&results.items[i]))
            return false;
    }
    return true;
}

const Json *file_results_json(Arena *arena, FileResults results)
{
    Json *whole = json_new_object(arena);
    json_put(arena, whole, "compatible", json_boolean(all_passed(results)));
    json_put(arena, whole, "files", entries_json(arena, results));
    return whole;
}

const Json *file_results_json_of_one(Arena *arena, FileResults results)
{
    const FileResult *asked = &results.items[results.count - 1];
    Json *whole =
        asked->report ? json_shallow_copy(arena, asked->report) : entry_json(arena, asked);
    if (!all_passed(results))
        json_put(arena, whole, "compatible", json_boolean(false));
    json_put_string(arena, whole, "note", asked->report ? asked->message : (Str){0});
    results.count--;
    json_put_unless_empty(arena, whole, "imports", entries_json(arena, results));
    return whole;
}
