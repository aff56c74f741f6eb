/* JSON Schema: compiling, validation, and inclusion, which the validator judges. */
#include "base/json_reader.h"
#include "base/json_writer.h"
#include "compat/jsonschema/document.h"
#include "compat/jsonschema/jsonschema.h"
#include "compat/jsonschema/validator/validator.h"
#include "tests/fuzz/schemas.h"

static Truth accepts(const Schema *schema, const Json *record)
{
    int64_t budget = COMPARISON_DEFAULT_BUDGET;
    return validator_accepts(jsonschema_document(schema)->compiled, record, &budget);
}

static void check_witness(const Comparison *comparison, const Finding *finding)
{
    const Json *record = finding->witness->record;
    const char *text = json_print(comparison->arena, record, JSON_COMPACT).data;
    REQUIRE(accepts(comparison->writer, record) == TRUTH_YES, "%s: the writer refuses %s",
            finding_rule_name(finding->rule), text);
    if (finding->severity == SEVERITY_BREAKING)
        REQUIRE(accepts(comparison->reader, record) == TRUTH_NO, "%s: the reader accepts %s",
                finding_rule_name(finding->rule), text);
}

static void check_validation(Arena *arena, const Schema *schema, const Json *record)
{
    ViolationList violations = {0};
    bool is_valid = jsonschema_validate(arena, schema, record, 10, &violations);
    REQUIRE(is_valid == (violations.count == 0), "%zu violations go with the wrong verdict",
            violations.count);
    REQUIRE(accepts(schema, record) != (is_valid ? TRUTH_NO : TRUTH_YES),
            "the verdict depends on whether violations are listed");
}

/* A record that the writer can write and the reader refuses rules out a pass without a finding. */
static void check_soundness(Arena *arena, const Schema *writer, const Schema *reader,
                            const Json *record)
{
    if (accepts(writer, record) != TRUTH_YES || accepts(reader, record) != TRUTH_NO)
        return;
    Comparison comparison = {
        .arena = arena, .writer = writer, .reader = reader, .budget = FUZZ_BUDGET};
    jsonschema_format.compare(&comparison);
    REQUIRE(comparison.findings.count > 0, "no finding, though only the writer accepts %s",
            json_print(arena, record, JSON_COMPACT).data);
}

/* The data is an array of records. */
static void read_data(Arena *arena, const Schema *writer, const Schema *reader, Str data)
{
    const Json *records;
    Error error;
    if (!json_read(arena, data, (JsonOptions){0}, &records, &error) || records->kind != JSON_ARRAY)
        return;
    for (size_t i = 0; i < records->array.count; i++) {
        check_validation(arena, writer, records->array.items[i]);
        check_soundness(arena, writer, reader, records->array.items[i]);
    }
}

void fuzz(Arena *arena, Str input)
{
    static const FormatTarget target = {&jsonschema_format, check_witness, read_data};
    fuzz_format(arena, &target, input);
}
