/* Contracts: YAML, linting, changes, and the ways to and from a schema. The parts are an old
 * contract, a new one, a schema of any format, and a range of versions. */
#include "base/json_writer.h"
#include "base/utf8.h"
#include "compat/formats.h"
#include "contracts/agreement.h"
#include "contracts/classify.h"
#include "contracts/document.h"
#include "contracts/draft.h"
#include "contracts/export.h"
#include "dialects/dialects.h"
#include "tests/fuzz/fuzz.h"
#include "validation/statements.h"

static void check_yaml(Arena *arena, Str text)
{
    const Json *document;
    Error error = {0};
    if (!document_read(arena, text, 0, &document, &error)) {
        require_explained(&error);
        return;
    }
    require_printable(arena, document);
    Str yaml = document_to_yaml(arena, document);
    const Json *again;
    REQUIRE(document_read(arena, yaml, 0, &again, &error), "our own YAML is refused: %s\n%.*s",
            error.message, STR_ARG(yaml));
    REQUIRE(document_equal(document, again), "our own YAML says something else:\n%.*s",
            STR_ARG(yaml));

    /* What was stored under other rules is read without linting. */
    contract_from_document(arena, text, document);
}

static const Contract *read_contract(Arena *arena, Str text)
{
    const Contract *contract;
    Error error = {0};
    if (contract_read(arena, text, 0, &contract, &error))
        return contract;
    require_explained(&error);
    return NULL;
}

static void require_agreement(Arena *arena, const ContractObject *object, const Schema *schema)
{
    FindingList findings = contract_disagreements(arena, object, schema);
    REQUIRE(findings.count == 0, "%.*s, in\n%.*s", STR_ARG(findings.items[0].message),
            STR_ARG(schema->source.text));
}

static LossList write_dialect(Arena *arena, const Contract *contract, const ContractObject *object,
                              const Dialect *dialect)
{
    Export export = {arena, contract};
    Error error = {0};
    LIST_PUSH(arena, &export.objects, statements_of(arena, contract, object));
    if (dialect_write(dialect, &export, &error))
        REQUIRE(utf8_is_valid(buffer_text(&export.out)), "%s is not UTF-8", dialect->name);
    else
        require_explained(&error);
    return export.losses;
}

/* Whether the export tells its user that a field has another name in that format. */
static bool reports_renaming(Arena *arena, const Contract *contract, const ContractObject *object,
                             const Format *format)
{
    const Dialect *dialect = all_dialects;
    while (dialect->format != format)
        dialect++;
    LossList losses = write_dialect(arena, contract, object, dialect);
    for (size_t i = 0; i < losses.count; i++) {
        if (str_ends_with(losses.items[i].id, STR(":name")))
            return true;
    }
    return false;
}

static void check_export(Arena *arena, const Contract *contract, const ContractObject *object,
                         const Format *format)
{
    SchemaSource source = {.max_depth = 4096};
    Error error = {0};
    if (!contract_export(arena, object, format, &source.text, &error)) {
        require_explained(&error);
        return;
    }
    const Schema *schema;
    REQUIRE(schema_parse(arena, format, source, &schema, &error) &&
                format->vet(arena, schema, (VetRules){.strict = true}, &error),
            "an export is refused: %s\n%.*s", error.message, STR_ARG(source.text));
    if (!reports_renaming(arena, contract, object, format))
        require_agreement(arena, object, schema);
}

static void check_dialects(Arena *arena, const Contract *contract, const ContractObject *object)
{
    for (const Dialect *dialect = all_dialects; dialect->name; dialect++)
        write_dialect(arena, contract, object, dialect);
}

static const Schema *check_draft(Arena *arena, Str text)
{
    const Format *format = format_detect(text, NULL);
    const Schema *schema;
    const Json *document;
    Error error;
    if (!schema_parse(arena, format, (SchemaSource){.text = text}, &schema, &error) ||
        !format->vet(arena, schema, (VetRules){.strict = true, .fields = true}, &error))
        return NULL;
    if (!contract_draft(arena, schema_fields(arena, schema, (Str){0}),
                        (DraftOptions){.id = STR("draft")}, &document, &error))
        return schema;
    Str yaml = document_to_yaml(arena, document);
    const Contract *contract;
    REQUIRE(contract_read(arena, yaml, 0, &contract, &error), "a draft is refused: %s\n%.*s",
            error.message, STR_ARG(yaml));
    require_agreement(arena, &contract->objects.items[0], schema);
    return schema;
}

static void check_changes(Arena *arena, const Contract *older, const Contract *newer)
{
    REQUIRE(contract_diff(arena, older, older).changes.count == 0,
            "a contract differs from itself");
    ContractDiff diff = contract_diff(arena, older, newer);
    REQUIRE((diff.changes.count == 0) == (diff.bump == BUMP_NONE), "%zu changes take the bump %s",
            diff.changes.count, bump_name(diff.bump));
    if (older->has_semver && newer->has_semver)
        contract_judge_version(arena, older, newer, &diff);
}

static void check_versions(Arena *arena, Semver version, Str range_text)
{
    Semver again;
    REQUIRE(semver_parse(semver_format(arena, version), &again) &&
                semver_compare(version, again) == 0,
            "a version does not read back");
    const SemverRange *range;
    Error error = {0};
    if (semver_range_parse(arena, range_text, &range, &error))
        semver_range_contains(range, version);
    else
        require_explained(&error);
}

void fuzz(Arena *arena, Str input)
{
    Str old_text = next_part(arena, &input);
    check_yaml(arena, old_text);
    const Contract *older = read_contract(arena, old_text);
    const Contract *newer = read_contract(arena, next_part(arena, &input));
    const Schema *schema = check_draft(arena, next_part(arena, &input));
    if (!older)
        return;
    check_changes(arena, older, newer ? newer : older);
    if (older->has_semver)
        check_versions(arena, older->semver, input);
    for (size_t i = 0; i < older->objects.count; i++) {
        const ContractObject *object = &older->objects.items[i];
        check_export(arena, older, object, all_formats[old_text.length % FORMAT_COUNT]);
        if (object->properties.count > 0)
            check_dialects(arena, older, object);
        if (schema)
            contract_broken_promises(arena, object, schema, schema);
    }
}
