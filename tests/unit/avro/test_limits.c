#include "base/buffer.h"
#include "compat/avro/model.h"
#include "tests/unit/avro/support.h"

/* `before`, then `count` pieces with commas between them, then `after`. In a piece, "#" is its
 * number, "<" the one before and ">" the one after. */
static const char *repeated(Arena *arena, const char *before, const char *piece, int count,
                            const char *after)
{
    Buffer out = {.arena = arena};
    buffer_append_text(&out, before);
    for (int number = 1; number <= count; number++) {
        buffer_append_text(&out, number > 1 ? "," : "");
        for (const char *at = piece; *at; at++) {
            if (strchr("#<>", *at))
                buffer_append_integer(&out, number + (*at == '>') - (*at == '<'));
            else
                buffer_append_char(&out, *at);
        }
    }
    buffer_append_text(&out, after);
    return buffer_text(&out).data;
}

static const char *refusal(Arena *arena, const char *text, const Schema *import)
{
    Error error = {0};
    const Schema *schema = try_schema(arena, text, import, &error);
    cr_expect(!schema || !avro_format.vet(arena, schema, (VetRules){.strict = true}, &error));
    return str_copy(arena, str_from(error.message)).data;
}

/* Each record holds the one before it, so the text is flat and the last record is deep. */
static const char *chain(Arena *arena, int count, const char *after)
{
    return repeated(arena, "[" RECORD("T0", FIELD("f", "'long'")) ",",
                    RECORD("T#", FIELD("f", "'T<'")), count, after);
}

Test(avro_limits, a_chain_of_names_may_be_long_but_not_deep)
{
    SCOPED(arena_release) Arena arena = {0};
    const Schema *flat = schema_of(&arena, chain(&arena, 3 * AVRO_MAX_NESTING, "]"));
    cr_expect_eq(findings_between(&arena, flat, flat).count, 0);
    cr_expect_not_null(strstr(refusal(&arena, "'T100'", flat), "limit of 256 (--max-depth)"));
    cr_expect_not_null(strstr(refusal(&arena, "'T5000'", flat), "deeper than the limit of 4096"));

    const char *ahead =
        repeated(&arena, "[", RECORD("T#", FIELD("f", "'T>'")), 200, "," RECORD("T201", "") "]");
    cr_expect_not_null(strstr(refusal(&arena, ahead, NULL), "limit of 256 (--max-depth)"));
}

/* A chain whose first fields only define it, under `prefix`, and whose last field is all of it. */
static const Schema *deep_record(Arena *arena, const char *prefix, const char *link, int count,
                                 const char *leaf)
{
    Str before =
        str_format(arena,
                   "{'type':'record','name':'Top','fields':[" FIELD_WITH(
                       "%s0", NULLABLE(RECORD("T0", FIELD("f", "%s"))), "'default':null") ",",
                   prefix, leaf);
    Str piece = str_format(
        arena, FIELD_WITH("%s#", NULLABLE(RECORD("T#", FIELD("f", "%s"))), "'default':null"),
        prefix, link);
    Str after = str_format(arena, "," FIELD("all", "'T%d'") "]}", count);
    return schema_of(arena, repeated(arena, before.data, piece.data, count, after.data));
}

/* The two chains' first fields look like renames, which is beside the point. */
static FindingList without_renames(Arena *arena, FindingList findings)
{
    FindingList rest = {0};
    for (size_t i = 0; i < findings.count; i++) {
        if (strcmp(finding_rule_name(findings.items[i].rule), "FIELD_RENAMED_WITHOUT_ALIAS") != 0)
            LIST_PUSH(arena, &rest, findings.items[i]);
    }
    return rest;
}

Test(avro_limits, a_comparison_follows_a_deep_chain_until_it_must_give_up)
{
    static const struct {
        const char *link;
        int count;
        const char *expected;
    } cases[] = {
        {"'T<'", AVRO_MAX_NESTING, "TYPE_MISMATCH T0.f"},
        {"'T<'", 3 * AVRO_MAX_NESTING, "unproven BUDGET_EXCEEDED Top"},
        {NULLABLE("'T<'"), AVRO_MAX_NESTING / 2, "MISSING_UNION_BRANCH T0.f"},
        {NULLABLE("'T<'"), AVRO_MAX_NESTING, "unproven BUDGET_EXCEEDED Top"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        SCOPED(arena_release) Arena arena = {0};
        const Schema *writer = deep_record(&arena, "a", cases[i].link, cases[i].count, "'long'");
        const Schema *reader = deep_record(&arena, "b", cases[i].link, cases[i].count, "'int'");
        FindingList findings = without_renames(&arena, findings_between(&arena, writer, reader));
        cr_expect_str_eq(summary_of(&arena, findings), cases[i].expected);
    }
}

Test(avro_limits, wide_schemas_take_nothing_from_the_budget)
{
    static const struct {
        const char *before, *written, *read, *after;
    } cases[] = {
        {"[", RECORD("a.T#", ""), RECORD("b.T#", ""), "]"},
        {"[", RECORD("n#.T", FIELD("f#", "'int'")), RECORD("n#.T", FIELD("f#", "'long'")), "]"},
        {"[", FIXED("T#", 1), FIXED_WITH("U#", 1, ",'aliases':['T#']"), "]"},
        {"{'type':'record','name':'R','fields':[", FIELD("f#", "'int'"),
         FIELD_WITH("g#", "'int'", "'aliases':['f#']"), "]}"},
        {"{'type':'enum','name':'E','symbols':[", "'S#'", "'S>'", ",'S0'],'default':'S0'}"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        SCOPED(arena_release) Arena arena = {0};
        const char *writer =
            repeated(&arena, cases[i].before, cases[i].written, 3000, cases[i].after);
        const char *reader = repeated(&arena, cases[i].before, cases[i].read, 3000, cases[i].after);
        Comparison comparison = comparison_of(&arena, schema_of(&arena, writer),
                                              schema_of(&arena, reader), DIRECTION_BACKWARD);
        avro_format.compare(&comparison);
        cr_expect_eq(comparison.findings.count, 0, "%s", cases[i].read);
        cr_expect_eq(comparison.budget, COMPARISON_DEFAULT_BUDGET, "%s", cases[i].read);
    }
}

Test(avro_limits, a_pair_that_multiplies_the_work_is_unproven_past_the_budget)
{
    SCOPED(arena_release) Arena arena = {0};
    const char *writer = repeated(&arena, "[", FIXED("a#.T", 1), 1000, "]");
    const char *reader = repeated(&arena, "[", FIXED("b#.T", 2), 1000, "," FIXED("T", 1) "]");
    Comparison comparison = comparison_of(&arena, schema_of(&arena, writer),
                                          schema_of(&arena, reader), DIRECTION_BACKWARD);
    comparison.budget = 1000;
    avro_format.compare(&comparison);
    cr_expect_str_eq(summary_of(&arena, comparison.findings), "unproven BUDGET_EXCEEDED (root)");
}

Test(avro_limits, a_default_cannot_make_the_vet_try_every_way_through_its_unions)
{
    SCOPED(arena_release) Arena arena = {0};
    Buffer text = {.arena = &arena};
    buffer_append_text(&text,
                       "{'type':'record','name':'A','fields':[{'name':'f','type':['A'," RECORD(
                           "B", FIELD("f", "['A','B']")) "],'default':");
    for (int i = 0; i < 60; i++)
        buffer_append_text(&text, "{'f':");
    buffer_append_char(&text, '1');
    buffer_append_repeated(&text, '}', 61);
    buffer_append_text(&text, "]}");
    cr_expect_not_null(strstr(refusal(&arena, buffer_text(&text).data, NULL), "takes too long"));
}

Test(avro_limits, names_are_bounded_singly_and_all_together)
{
    SCOPED(arena_release) Arena arena = {0};
    const char *longest =
        str_format(&arena, RECORD("a.R%0*d", ""), AVRO_MAX_NAME_LENGTH - 3, 0).data;
    const char *longer =
        str_format(&arena, RECORD("a.R%0*d", ""), AVRO_MAX_NAME_LENGTH - 2, 0).data;
    cr_expect_not_null(try_schema(&arena, longest, NULL, &(Error){0}));
    cr_expect_not_null(strstr(refusal(&arena, longer, NULL), "limit of 1024 bytes"));

    const char *before =
        str_format(&arena, "{'type':'fixed','size':1,'name':'n%0900d.F','aliases':[", 0).data;
    const char *aliased = repeated(&arena, before, "'A#'", 3000, "]}");
    cr_expect_not_null(strstr(refusal(&arena, aliased, NULL), "shorten its namespaces"));
}
