/* The schemas of tables: SQL, Spark and Iceberg, and their comparison. */
#include "base/json_reader.h"
#include "base/utf8.h"
#include "dialects/dialects.h"
#include "dialects/tables/evolution.h"
#include "tests/fuzz/fuzz.h"

static bool read_tables(Arena *arena, Str text, TableSet *set)
{
    DialectFile file = {STR("-"), text, JSON_DEFAULT_MAX_DEPTH};
    const Dialect *dialect = utf8_is_valid(text) ? dialect_detect(&file) : NULL;
    Error error = {0};
    *set = (TableSet){.name = STR("the old schema")};
    if (!dialect)
        return false;
    if (dialect->read(arena, &file, &set->tables, &error))
        return true;
    require_explained(&error);
    return false;
}

static FindingList compare(Arena *arena, const TableSet *older, const TableSet *newer)
{
    Check check = check_start(arena, (CheckRules){level_find(STR("FULL"))}, NULL);
    tables_check_against(&check, older, newer);
    tables_diff(arena, older, newer);
    return check.findings;
}

void fuzz(Arena *arena, Str input)
{
    TableSet older;
    TableSet newer;
    if (!read_tables(arena, next_part(arena, &input), &older))
        return;
    FindingList findings = compare(arena, &older, &older);
    REQUIRE(findings.count == 0, "a schema differs from itself: %.*s",
            STR_ARG(findings.items[0].message));
    if (!read_tables(arena, next_part(arena, &input), &newer))
        return;
    findings = compare(arena, &older, &newer);
    for (size_t i = 0; i < findings.count; i++) {
        const Finding *finding = &findings.items[i];
        REQUIRE(finding->witness || finding->no_witness.data, "%s shows nothing",
                finding_rule_name(finding->rule));
        if (finding->witness)
            require_printable(arena, finding->witness->record);
    }
}
