#include "compat/check.h"

Check check_start(Arena *arena, CheckRules rules, const Schema *proposed)
{
    return (Check){
        .arena = arena,
        .rules = rules,
        .proposed = proposed,
        .proposed_name = STR("the new schema"),
        .compatible = true,
    };
}

/* True if a newer version, or for an intrinsic one the other direction, gave this warning already.
 */
static bool is_repeated_warning(Check *check, Finding finding)
{
    Str key = str_format(check->arena, "%s %d %.*s", finding_rule_name(finding.rule),
                         finding.is_intrinsic ? -1 : (int)finding.direction, STR_ARG(finding.path));
    const Str *against = arena_copy(check->arena, &finding.against, sizeof(Str));
    const Str *first = hash_map_add(check->arena, &check->warned, key, against);
    return first && (finding.is_intrinsic || !str_equal(*first, finding.against));
}

void check_add(Check *check, Finding finding)
{
    bool is_warning = finding.severity == SEVERITY_WARNING;
    if (is_warning && is_repeated_warning(check, finding))
        return;
    if (!is_warning || check->rules.fail_on_warning)
        check->compatible = false;

    FindingList *findings = &check->findings;
    LIST_PUSH(check->arena, findings, finding);
    for (size_t i = findings->count - 1; i > 0; i--) {
        if (findings->items[i - 1].severity >= finding.severity)
            break;
        findings->items[i] = findings->items[i - 1];
        findings->items[i - 1] = finding;
    }
}

static FindingList compare(const Check *check, const Schema *earlier, Str name, Direction direction)
{
    bool backward = direction == DIRECTION_BACKWARD;
    Comparison comparison = {
        .arena = check->arena,
        .writer = backward ? earlier : check->proposed,
        .reader = backward ? check->proposed : earlier,
        .direction = direction,
        .writer_name = backward ? name : check->proposed_name,
        .reader_name = backward ? check->proposed_name : name,
        .is_mutual = check->rules.level->backward && check->rules.level->forward,
        .is_transitive = check->rules.level->transitive,
        .lenient = check->rules.lenient,
        .verdict_only = check->rules.verdict_only && !check->rules.fail_on_warning,
        .budget = check->rules.budget,
    };
    earlier->format->compare(&comparison);
    return comparison.findings;
}

static Finding format_change(const Check *check, const Schema *earlier, Str name)
{
    return (Finding){
        .rule = FINDING_SCHEMA_TYPE_CHANGED,
        .severity = SEVERITY_BREAKING,
        .path = STR(""),
        .message = str_format(check->arena, "%.*s is %s and %.*s is %s", STR_ARG(name),
                              earlier->format->name, STR_ARG(check->proposed_name),
                              check->proposed->format->name),
        .fix = STR("use a new subject for the new format; if the type was only left out of the "
                   "request, name it"),
        .no_witness = STR("no record of one format can be read as the other"),
        .direction = check->rules.level->backward ? DIRECTION_BACKWARD : DIRECTION_FORWARD,
    };
}

static void add_all(Check *check, FindingList findings, Str name, int32_t version)
{
    for (size_t i = 0; i < findings.count; i++) {
        findings.items[i].against = name;
        findings.items[i].version = version;
        check_add(check, findings.items[i]);
    }
}

bool check_against(Check *check, const Schema *earlier, Str name, int32_t version)
{
    if (!check_compares(check))
        return false;
    const Level *level = check->rules.level;
    bool was_compatible = check->compatible;
    check->compatible = true;

    if (earlier->format != check->proposed->format) {
        Finding finding = format_change(check, earlier, name);
        add_all(check, (FindingList){.items = &finding, .count = 1}, name, version);
    } else {
        if (level->backward)
            add_all(check, compare(check, earlier, name, DIRECTION_BACKWARD), name, version);
        if (level->forward && (check->compatible || !check->rules.verdict_only))
            add_all(check, compare(check, earlier, name, DIRECTION_FORWARD), name, version);
    }

    bool passes = check->compatible;
    check->compatible = passes && was_compatible;
    if (!passes)
        check->refused_by = earlier;
    return passes && level->transitive;
}
