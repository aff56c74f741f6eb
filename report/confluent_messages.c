#include "report/confluent_messages.h"

#include "base/json_writer.h"
#include "base/utf8.h"

enum {
    LONGEST_OLD_SCHEMA = 10240,
    LONGEST_RECORD = 1000,
};

static void append_record(Buffer *text, const char *label, const Json *record)
{
    if (!record)
        return;
    Str whole = json_print(text->arena, record, JSON_COMPACT);
    Str shown = utf8_truncate(whole, LONGEST_RECORD);
    buffer_format(text, "%s%.*s%s", label, STR_ARG(shown), shown.length < whole.length ? "…" : "");
}

static Str describe(Arena *arena, const Finding *finding)
{
    Buffer text = {.arena = arena};
    buffer_format(&text, "{errorType:'%s', description:'", finding_rule_name(finding->rule));
    if (finding->path.length && !str_contains(finding->message, finding->path))
        buffer_format(&text, "at %.*s: ", STR_ARG(finding->path));
    buffer_append(&text, finding->message);
    buffer_format(&text, "', additionalInfo:'fix: %.*s", STR_ARG(finding->fix));
    if (finding->witness) {
        append_record(&text, "; a record that shows it: ", finding->witness->record);
        append_record(&text, " is read as ", finding->witness->read_as);
    }
    buffer_append_text(&text, "'}");
    return buffer_text(&text);
}

static bool refuses(const Check *check, const Finding *finding)
{
    return finding->severity != SEVERITY_WARNING || check->rules.fail_on_warning;
}

/* The version that a refusal was found against, or 0. */
static int32_t refusing_version(const Check *check)
{
    for (size_t i = 0; i < check->findings.count; i++) {
        const Finding *finding = &check->findings.items[i];
        if (refuses(check, finding) && finding->version > 0)
            return finding->version;
    }
    return 0;
}

StrList confluent_messages(Arena *arena, const Check *check, bool validate_fields)
{
    StrList messages = {0};
    if (check->compatible)
        return messages;
    for (size_t i = 0; i < check->findings.count; i++) {
        if (refuses(check, &check->findings.items[i]))
            LIST_PUSH(arena, &messages, describe(arena, &check->findings.items[i]));
    }
    if (refusing_version(check) > 0)
        LIST_PUSH(arena, &messages,
                  str_format(arena, "{oldSchemaVersion: %d}", refusing_version(check)));
    if (check->refused_by) {
        Str old = utf8_truncate(check->refused_by->source.text, LONGEST_OLD_SCHEMA);
        LIST_PUSH(arena, &messages, str_format(arena, "{oldSchema: '%.*s'}", STR_ARG(old)));
    }
    LIST_PUSH(arena, &messages,
              str_format(arena, "{validateFields: '%s', compatibility: '%s'}",
                         validate_fields ? "true" : "false", check->rules.level->name));
    return messages;
}

Str confluent_refusal(Arena *arena, const Check *check, Str subject, bool validate_fields)
{
    Str details = str_join(arena, confluent_messages(arena, check, validate_fields), STR(", "));
    return str_format(arena,
                      "Schema being registered is incompatible with an earlier schema for subject "
                      "\"%.*s\", details: [%.*s]",
                      STR_ARG(subject), STR_ARG(details));
}
