#include "tests/unit/jsonschema/support.h"

#include "base/buffer.h"
#include "base/json_reader.h"

static Str swap_quotes(Arena *arena, Str text, char from, char to)
{
    Buffer out = {.arena = arena};
    for (size_t i = 0; i < text.length; i++)
        buffer_append(&out, (Str){text.data[i] == from ? &to : &text.data[i], 1});
    return buffer_text(&out);
}

Str from_table(Arena *arena, const char *text)
{
    return swap_quotes(arena, str_from(text), '\'', '"');
}

const char *for_table(Arena *arena, Str text)
{
    return swap_quotes(arena, text, '"', '\'').data;
}

const Schema *schema_importing(Arena *arena, const char *text, const char *name,
                               const Schema *imported)
{
    SchemaSource source = {.text = from_table(arena, text)};
    if (imported)
        LIST_PUSH(arena, &source.imports, (SchemaImport){str_from(name), .schema = imported});
    const Schema *schema = NULL;
    Error error = {0};
    cr_assert(schema_parse(arena, &jsonschema_format, source, &schema, &error), "%s: %s", text,
              error.message);
    return schema;
}

const Schema *schema_of(Arena *arena, const char *text)
{
    return schema_importing(arena, text, NULL, NULL);
}

const Json *record_of(Arena *arena, const char *text)
{
    const Json *record = NULL;
    Error error = {0};
    cr_assert(json_read(arena, from_table(arena, text), (JsonOptions){0}, &record, &error),
              "%s: %s", text, error.message);
    return record;
}

bool is_valid(Arena *arena, const Schema *schema, const Json *record)
{
    ViolationList violations = {0};
    return jsonschema_format.validate(arena, schema, record, 0, &violations);
}

Comparison comparison_of(Arena *arena, const char *writer, const char *reader)
{
    return (Comparison){
        .arena = arena,
        .writer = schema_of(arena, writer),
        .reader = schema_of(arena, reader),
        .writer_name = STR("old"),
        .reader_name = STR("new"),
        .budget = COMPARISON_DEFAULT_BUDGET,
    };
}

FindingList findings_of(Comparison comparison)
{
    jsonschema_format.compare(&comparison);
    for (size_t i = 0; i < comparison.findings.count; i++) {
        const Finding *finding = &comparison.findings.items[i];
        cr_assert(finding->witness || finding->no_witness.data, "%s", finding->message.data);
        if (finding->severity != SEVERITY_BREAKING)
            continue;
        cr_assert(finding->witness &&
                      is_valid(comparison.arena, comparison.writer, finding->witness->record) &&
                      !is_valid(comparison.arena, comparison.reader, finding->witness->record),
                  "no true witness for: %s", finding->message.data);
    }
    return comparison.findings;
}

const char *summary_of(Comparison comparison)
{
    FindingList findings = findings_of(comparison);
    Buffer out = {.arena = comparison.arena};
    for (size_t i = 0; i < findings.count; i++) {
        buffer_format(&out, "%s%s", i > 0 ? ", " : "", finding_rule_name(findings.items[i].rule));
        if (!str_is(findings.items[i].path, "$"))
            buffer_format(&out, " %.*s", STR_ARG(findings.items[i].path));
    }
    return str_copy(comparison.arena, buffer_text(&out)).data;
}
