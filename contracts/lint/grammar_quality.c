/* Quality rules. */
#include "contracts/lint/grammar.h"

static void check_range(Linter *linter, const Json *range)
{
    if (range->array.count != 2)
        lint_error(linter, LINT_INVALID_VALUE, range->position, "%s takes two numbers",
                   lint_subject(linter));
}

static const Spec range = {KINDS_ARRAY, .items = &number_spec, .unique_items = true,
                           .check = check_range};

static const Keys operator_keys[] = {
    {"mustBe mustNotBe", &any_spec},
    {"mustBeGreaterThan mustBeGreaterOrEqualTo mustBeLessThan mustBeLessOrEqualTo", &number_spec},
    {"mustBeBetween mustNotBeBetween", &range},
    {0},
};

static const Spec metric = {KINDS_STRING,
                            {"nullValues missingValues invalidValues duplicateValues rowCount"}};

static const Spec arguments = {
    KINDS_OBJECT, .keys = {KEYS({"validValues missingValues pattern properties", &any_spec})}};

static const Keys metric_keys[] = {
    {"metric", &metric, .required_in = ALWAYS},
    {"arguments", &arguments},
    {"rule", &text_spec},
    {0},
};

/* A library rule of ODCS 3.0. */
static const Keys rule_keys[] = {
    {"rule", &text_spec, .required_in = ALWAYS},
    {"validValues", &any_spec},
    {0},
};

static const Keys sql_keys[] = {{"query", &text_spec, .required_in = ALWAYS}, {0}};

static const Keys custom_keys[] = {
    {"engine", &text_spec, .required_in = ALWAYS},
    {"implementation", &(const Spec){KINDS_STRING | KINDS_OBJECT}, .required_in = ALWAYS},
    {0},
};

static void check_operator_count(Linter *linter, const Json *rule)
{
    size_t count = 0;
    for (Operator kind = 0; kind < OPERATOR_COUNT; kind++)
        count += json_get(rule, operator_name(kind)) != NULL;
    if (count == 0)
        lint_error(linter, LINT_MISSING_KEY, rule->position,
                   "this quality rule needs an operator, such as \"mustBe\" or \"mustBeLessThan\"");
    if (count > 1)
        lint_advice(linter, LINT_SEVERAL_OPERATORS, rule->position,
                    "all %zu operators must hold, but other tools take only one for each rule",
                    count);
}

static void choose_keys(Linter *linter, const Json *rule, KeyTables *tables)
{
    Arena *arena = linter->arena;
    Str type = json_get_string(rule, "type");
    const JsonMember *named_metric = json_find_member(rule, STR("metric"));
    bool is_3_0 = linter->odcs == ODCS_3_0;
    bool is_library = str_is(type, "library") || (is_3_0 ? !type.data : named_metric != NULL);
    bool is_sql = str_is(type, "sql");
    if (is_library && is_3_0 && (!named_metric || json_get(rule, "rule"))) {
        LIST_PUSH(arena, tables, rule_keys);
    } else if (is_library) {
        LIST_PUSH(arena, tables, metric_keys);
        if (named_metric)
            lint_tolerate_in_3_0(linter, named_metric->position, "\"metric\"");
    }
    if (is_sql)
        LIST_PUSH(arena, tables, sql_keys);
    if (str_is(type, "custom"))
        LIST_PUSH(arena, tables, custom_keys);
    if (is_library || is_sql)
        LIST_PUSH(arena, tables, operator_keys);
    if ((is_library || is_sql) && !is_3_0)
        check_operator_count(linter, rule);
}

static const Spec type = {KINDS_STRING, {"library text sql custom"}};
static const Spec dimension = {
    KINDS_STRING, {"accuracy completeness conformity consistency coverage timeliness uniqueness"}};

static const Keys common_keys[] = {
    {"type", &type},
    {"dimension", &dimension},
    {"name description severity unit businessImpact method scheduler schedule", &text_spec},
    {"tags", &texts_spec},
    {"authoritativeDefinitions", &definitions_spec},
    {"customProperties", &custom_properties_spec},
    {"id", &id_spec, ODCS_3_1},
    {0},
};

const Spec quality_rule_spec = {
    KINDS_OBJECT,      .what = "a quality rule", .keys = {common_keys}, .choose_keys = choose_keys,
    .open_in = IN_3_0,
};
