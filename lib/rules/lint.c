#include "lib/rules/lint.h"

#include "base/json_build.h"
#include "lib/rules/query_text.h"
#include "model/words.h"

typedef struct {
    Engine *engine;
    LintProblemList *problems;
    bool has_other_dialect;
} Linting;

/* A rule may be written for another engine, in that engine's SQL. */
static bool names_a_database(const Contract *contract)
{
    JsonList servers = json_items(json_get(contract->source, "servers"));
    for (size_t i = 0; i < servers.count; i++) {
        if (!word_is_among(json_get_string(servers.items[i], "type"),
                           "local s3 azure sftp kafka duckdb postgres postgresql"))
            return true;
    }
    return false;
}

static void lint_rules(const Linting *linting, QualityRuleList rules, Str property)
{
    Engine *engine = linting->engine;
    for (size_t i = 0; i < rules.count; i++) {
        const QualityRule *rule = &rules.items[i];
        Str query;
        Error error;
        if (!rule->query.data ||
            (query_expand(engine->arena, rule->query, STR("\"object\""), property, &query,
                          &error) &&
             engine_start(engine, &error) && query_vet(engine->duckdb, query, &error)))
            continue;
        bool is_unread = error.code == ERROR_NOT_FOUND;
        LIST_PUSH(engine->arena, linting->problems,
                  (LintProblem){error.code == ERROR_MALFORMED && !linting->has_other_dialect,
                                is_unread ? LINT_SQL_NOT_CHECKED : LINT_INVALID_SQL,
                                .position = json_get(rule->source, "query")->position,
                                str_format(engine->arena, "the rule \"%.*s\": %s",
                                           STR_ARG(rule->name), error.message)});
    }
}

static void lint_property(const Linting *linting, const ContractProperty *property,
                          bool is_repeated)
{
    if (!property)
        return;
    lint_rules(linting, property->quality, is_repeated ? (Str){0} : STR("\"property\""));
    for (size_t i = 0; i < property->properties.count; i++)
        lint_property(linting, property->properties.items[i], is_repeated);
    lint_property(linting, property->items, true);
    lint_property(linting, property->keys, true);
}

static int earliest_first(const void *left_item, const void *right_item)
{
    const LintProblem *left = left_item;
    const LintProblem *right = right_item;
    return (left->position.line > right->position.line) -
           (left->position.line < right->position.line);
}

void rules_lint(Engine *engine, const Contract *contract, LintProblemList *problems)
{
    Linting linting = {engine, problems, names_a_database(contract)};
    for (size_t i = 0; i < contract->objects.count; i++) {
        const ContractObject *object = &contract->objects.items[i];
        lint_rules(&linting, object->quality, (Str){0});
        for (size_t j = 0; j < object->properties.count; j++)
            lint_property(&linting, object->properties.items[j], false);
    }
    list_sort(problems->items, problems->count, sizeof *problems->items, earliest_first);
}
