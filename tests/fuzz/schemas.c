#include "tests/fuzz/schemas.h"

#include "base/json_reader.h"
#include "base/utf8.h"
#include "compat/diff.h"
#include "compat/formats.h"

/* `imported`, which may be NULL, stands for every name that the text needs. */
static const Schema *parse(Arena *arena, const Format *format, Str text, const Schema *imported)
{
    SchemaSource source = {.text = text};
    Error error = {0};
    StrList names = {0};
    if (imported && utf8_is_valid(text) &&
        format->needed_imports(arena, text, JSON_DEFAULT_MAX_DEPTH, &names, &error)) {
        for (size_t i = 0; i < names.count; i++)
            LIST_PUSH(arena, &source.imports,
                      (SchemaImport){.name = names.items[i], .schema = imported});
    }
    const Schema *schema;
    if (schema_parse(arena, format, source, &schema, &error))
        return schema;
    require_explained(&error);
    return NULL;
}

static const Schema *parse_own_text(Arena *arena, const Schema *schema, Str text)
{
    SchemaSource source = schema->source;
    source.text = text;
    const Schema *again;
    Error error;
    REQUIRE(schema_parse(arena, schema->format, source, &again, &error),
            "our own text is refused: %s\n%.*s", error.message, STR_ARG(text));
    return again;
}

/* Absent where there is no descriptor for it. */
static Str print(Arena *arena, const Schema *schema, PrintStyle style)
{
    Str text;
    Error error;
    if (schema->format->print(arena, schema, style, &text, &error))
        return text;
    REQUIRE(style == PRINT_SERIALIZED, "style %d cannot be printed: %s", style, error.message);
    return (Str){0};
}

static bool is_registrable(Arena *arena, const Schema *schema, VetRules rules)
{
    Error error = {0};
    if (schema->format->vet(arena, schema, rules, &error))
        return true;
    require_explained(&error);
    return false;
}

static void check_printing(Arena *arena, const Schema *schema)
{
    for (PrintStyle style = PRINT_STORED; style <= PRINT_NORMALIZED; style++) {
        Str text = print(arena, schema, style);
        require_same(text, print(arena, parse_own_text(arena, schema, text), style),
                     style == PRINT_STORED ? "the stored text" : "the normalized text");
    }
    for (PrintStyle style = PRINT_MATCH_KEY; style < PRINT_SERIALIZED; style++)
        print(arena, schema, style);
    Str serialized = print(arena, schema, PRINT_SERIALIZED);
    if (serialized.length > 0)
        parse_own_text(arena, schema, serialized);
}

static void check_tags(Arena *arena, const Schema *schema, const Outline *outline)
{
    TagEdits edits = {.remove = schema->format->find_tags(arena, schema)};
    if (outline->count > 0) {
        const Element *last = &outline->items[outline->count - 1];
        EntityTags added = {.kind = last->kind == ELEMENT_TYPE ? TAGGED_RECORD : TAGGED_FIELD,
                            .path = last->path};
        LIST_PUSH(arena, &added.tags, STR("PII"));
        LIST_PUSH(arena, &edits.add, added);
    }
    Str text;
    Error error = {0};
    if (schema->format->edit_tags(arena, schema, &edits, &text, &error))
        parse_own_text(arena, schema, text);
    else
        require_explained(&error);
}

static Comparison compare(Arena *arena, const Schema *writer, const Schema *reader,
                          Comparison rules)
{
    Comparison comparison = rules;
    comparison.arena = arena;
    comparison.writer = writer;
    comparison.reader = reader;
    comparison.writer_name = STR("the writer");
    comparison.reader_name = STR("the reader");
    comparison.budget = FUZZ_BUDGET;
    writer->format->compare(&comparison);
    return comparison;
}

static bool refuses(const Comparison *comparison)
{
    return comparison->counts[SEVERITY_BREAKING] + comparison->counts[SEVERITY_UNPROVEN] > 0;
}

static void check_alone(Arena *arena, const FormatTarget *target, const Schema *schema)
{
    is_registrable(arena, schema, (VetRules){0});
    bool is_sound = is_registrable(arena, schema, (VetRules){.strict = true, .fields = true});
    check_printing(arena, schema);
    Outline outline = schema->format->outline(arena, schema);
    check_tags(arena, schema, &outline);

    const Schema *twin = parse_own_text(arena, schema, schema->source.text);
    REQUIRE(diff_schemas(arena, schema, twin).count == 0, "a schema differs from itself");
    Comparison comparison = compare(arena, schema, twin, (Comparison){0});
    for (size_t i = 0; is_sound && comparison.budget > 0 && i < comparison.findings.count; i++) {
        const Finding *finding = &comparison.findings.items[i];
        REQUIRE(finding->severity == SEVERITY_WARNING || finding->rule == target->refuses_itself,
                "a schema cannot read itself: %s: %.*s", finding_rule_name(finding->rule),
                STR_ARG(finding->message));
    }
}

static void check_finding(const FormatTarget *target, const Comparison *comparison,
                          const Finding *finding)
{
    REQUIRE(finding->message.length > 0 && finding->fix.length > 0, "%s lacks its message or fix",
            finding_rule_name(finding->rule));
    REQUIRE(finding->witness || finding->no_witness.length > 0,
            "%s has neither a witness nor a reason", finding_rule_name(finding->rule));
    if (!finding->witness)
        return;
    require_printable(comparison->arena, finding->witness->record);
    target->check_witness(comparison, finding);
}

static void check_pair(Arena *arena, const FormatTarget *target, const Schema *writer,
                       const Schema *reader, Comparison rules)
{
    Comparison full = compare(arena, writer, reader, rules);
    for (size_t i = 0; i < full.findings.count; i++)
        check_finding(target, &full, &full.findings.items[i]);
    rules.verdict_only = true;
    Comparison quick = compare(arena, writer, reader, rules);
    REQUIRE(refuses(&full) == refuses(&quick), "the verdict alone is %s, unlike the findings",
            refuses(&quick) ? "a refusal" : "a pass");
}

void fuzz_format(Arena *arena, const FormatTarget *target, Str input)
{
    bool lenient = input.length % 2;
    Str old_text = next_part(arena, &input);
    Str new_text = next_part(arena, &input);
    const Schema *imported = parse(arena, target->format, next_part(arena, &input), NULL);
    const Schema *older = parse(arena, target->format, old_text, imported);
    const Schema *newer = parse(arena, target->format, new_text, imported);
    format_detect(old_text, NULL);
    if (!older)
        return;
    check_alone(arena, target, older);
    if (newer) {
        diff_schemas(arena, older, newer);
        check_pair(arena, target, older, newer, (Comparison){.lenient = lenient});
        check_pair(arena, target, newer, older, (Comparison){.direction = DIRECTION_FORWARD});
    }
    target->read_data(arena, older, newer ? newer : older, input);
}
