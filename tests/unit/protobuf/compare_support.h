/* What the tests of comparing and of the wire format share. */
#pragma once

#include <criterion/criterion.h>

#include "base/json_writer.h"
#include "compat/protobuf/protobuf.h"

#define PROTO2 "syntax = \"proto2\"; "
#define PROTO3 "syntax = \"proto3\"; "

/* `imported` may be NULL. */
static inline const Schema *schema_importing(Arena *arena, const char *text, const Schema *imported)
{
    SchemaSource source = {.text = str_from(text), .max_depth = 256};
    if (imported)
        LIST_PUSH(arena, &source.imports,
                  (SchemaImport){.name = STR("a.proto"), .schema = imported});
    Error error = {0};
    const Schema *schema = NULL;
    cr_assert(schema_parse(arena, &protobuf_format, source, &schema, &error), "%.200s: %s", text,
              error.message);
    return schema;
}

static inline const Schema *schema_of(Arena *arena, const char *text)
{
    return schema_importing(arena, text, NULL);
}

static inline Comparison comparison_of(Arena *arena, const Schema *writer, const Schema *reader)
{
    return (Comparison){.arena = arena,
                        .writer = writer,
                        .reader = reader,
                        .writer_name = STR("version 1"),
                        .reader_name = STR("the new schema"),
                        .budget = COMPARISON_DEFAULT_BUDGET};
}

/* Single quotes keep the tables legible. */
static inline const char *single_quoted(Arena *arena, Str text)
{
    char *copy = ARENA_ARRAY(arena, char, text.length + 1);
    for (size_t i = 0; i < text.length; i++)
        copy[i] = (char)(text.data[i] == '"' ? '\'' : text.data[i]);
    return copy;
}

/* The findings of one severity, as "RULE path; RULE path". With `witnesses`, each is followed by
 * " record -> outcome" if it has one. */
static inline const char *findings_text(Comparison comparison, Severity severity, bool witnesses)
{
    Arena *arena = comparison.arena;
    protobuf_format.compare(&comparison);
    Buffer out = {.arena = arena};
    for (size_t i = 0; i < comparison.findings.count; i++) {
        const Finding *finding = &comparison.findings.items[i];
        const Witness *witness = finding->witness;
        cr_expect(comparison.verdict_only || (witness != NULL) != (finding->no_witness.length > 0),
                  "%s needs either a witness or a reason", finding_rule_name(finding->rule));
        if (finding->severity != severity)
            continue;
        buffer_format(&out, "%s%s %.*s", out.length > 0 ? "; " : "",
                      finding_rule_name(finding->rule), STR_ARG(finding->path));
        if (!witness || !witnesses)
            continue;
        Str outcome =
            witness->read_as ? json_print(arena, witness->read_as, JSON_COMPACT) : witness->error;
        buffer_format(&out, " %s -> %.*s", json_print(arena, witness->record, JSON_COMPACT).data,
                      STR_ARG(outcome));
    }
    return single_quoted(arena, buffer_text(&out));
}

typedef struct {
    const char *writer;
    const char *reader;
    const char *expected;
} PairCase;

/* `frame` is the text of both schemas, with "$" where they differ. */
static inline const char *in_frame(Arena *arena, const char *frame, const char *part)
{
    Str before = {0};
    Str after = {0};
    cr_assert(str_split_first(str_from(frame), '$', &before, &after));
    return str_format(arena, "%.*s%s%.*s", STR_ARG(before), part, STR_ARG(after)).data;
}

static inline void expect_findings(const char *frame, const PairCase *cases, size_t count,
                                   Severity severity, bool witnesses)
{
    SCOPED(arena_release) Arena arena = {0};
    for (const PairCase *row = cases; row < cases + count; row++) {
        Comparison comparison =
            comparison_of(&arena, schema_of(&arena, in_frame(&arena, frame, row->writer)),
                          schema_of(&arena, in_frame(&arena, frame, row->reader)));
        const char *found = findings_text(comparison, severity, witnesses);
        cr_expect_str_eq(found, row->expected, "%s => %s: %s", row->writer, row->reader, found);

        bool refused = severity == SEVERITY_BREAKING && *row->expected;
        comparison.verdict_only = true;
        cr_expect_eq(*findings_text(comparison, SEVERITY_BREAKING, false) != '\0', refused,
                     "the verdict alone, for %s => %s", row->writer, row->reader);
    }
}
