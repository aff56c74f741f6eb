#include "tests/unit/avro/support.h"

#include "base/json_writer.h"

static Str replaced(Arena *arena, Str text, char from, char to)
{
    Str copy = str_copy(arena, text);
    for (size_t i = 0; i < copy.length; i++) {
        if (copy.data[i] == from)
            ((char *)copy.data)[i] = to;
    }
    return copy;
}

Str with_double_quotes(Arena *arena, const char *text)
{
    return replaced(arena, str_from(text), '\'', '"');
}

const char *with_single_quotes(Arena *arena, Str text)
{
    return replaced(arena, text, '"', '\'').data;
}

const Schema *try_schema(Arena *arena, const char *text, const Schema *import, Error *error)
{
    SchemaSource source = {.text = with_double_quotes(arena, text)};
    if (import)
        LIST_PUSH(arena, &source.imports, (SchemaImport){.name = STR("label"), .schema = import});
    const Schema *schema;
    return schema_parse(arena, &avro_format, source, &schema, error) ? schema : NULL;
}

const Schema *schema_importing(Arena *arena, const char *text, const Schema *import)
{
    Error error = {0};
    const Schema *schema = try_schema(arena, text, import, &error);
    cr_assert_not_null(schema, "%.500s: %s", text, error.message);
    return schema;
}

const Schema *schema_of(Arena *arena, const char *text)
{
    return schema_importing(arena, text, NULL);
}

const char *printed(Arena *arena, const Schema *schema, PrintStyle style)
{
    Str text = {0};
    Error error = {0};
    cr_assert(avro_format.print(arena, schema, style, &text, &error), "%s", error.message);
    return with_single_quotes(arena, text);
}

const char *json_text(Arena *arena, const Json *json)
{
    return json ? with_single_quotes(arena, json_print(arena, json, JSON_COMPACT)) : "";
}

Comparison comparison_of(Arena *arena, const Schema *writer, const Schema *reader,
                         Direction direction)
{
    bool backward = direction == DIRECTION_BACKWARD;
    return (Comparison){
        .arena = arena,
        .writer = writer,
        .reader = reader,
        .direction = direction,
        .writer_name = backward ? STR("version 1") : STR("the new schema"),
        .reader_name = backward ? STR("the new schema") : STR("version 1"),
        .budget = COMPARISON_DEFAULT_BUDGET,
    };
}

FindingList findings_between(Arena *arena, const Schema *writer, const Schema *reader)
{
    Comparison full = comparison_of(arena, writer, reader, DIRECTION_BACKWARD);
    Comparison verdict = full;
    verdict.verdict_only = true;
    avro_format.compare(&full);
    avro_format.compare(&verdict);
    bool refused = full.counts[SEVERITY_BREAKING] + full.counts[SEVERITY_UNPROVEN] > 0;
    cr_expect_eq(verdict.findings.count > 0, refused, "%.500s", reader->source.text.data);
    cr_expect_eq(verdict.budget, full.budget);
    for (size_t i = 0; i < full.findings.count; i++) {
        const Finding *finding = &full.findings.items[i];
        cr_expect((finding->witness != NULL) != (finding->no_witness.length > 0), "%s",
                  finding->message.data);
        cr_expect(finding->in_writer.position.line > 0 && finding->in_reader.position.line > 0);
    }
    return full.findings;
}

FindingList findings_of(Arena *arena, const char *writer, const char *reader)
{
    return findings_between(arena, schema_of(arena, writer), schema_of(arena, reader));
}

const char *summary_of(Arena *arena, FindingList findings)
{
    Buffer out = {.arena = arena};
    for (size_t i = 0; i < findings.count; i++) {
        const Finding *finding = &findings.items[i];
        buffer_append_text(&out, i > 0 ? "; " : "");
        if (finding->severity != SEVERITY_BREAKING)
            buffer_format(&out, "%s ", severity_name(finding->severity));
        buffer_format(&out, "%s %.*s", finding_rule_name(finding->rule), STR_ARG(finding->path));
    }
    return buffer_text(&out).data;
}
