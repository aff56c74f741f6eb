/* `lint_meaning`: what the parts of a contract say about each other, and what they leave unsaid. */
#include "base/json_build.h"
#include "compat/jsonschema/regex/regex.h"
#include "contracts/lint/linter.h"
#include "contracts/parts.h"
#include "model/decimal.h"

enum {
    MOST_NAMES_LISTED = 5
};

/* Of a member's value, or else of `source` itself. */
static SourcePosition place_of(const Json *source, const char *key)
{
    const Json *value = json_get(source, key);
    return (value ? value : source)->position;
}

static void check_name(Linter *linter, HashMap *seen, const Json *source, Str path)
{
    Str name = part_text(source, "name");
    const Json *earlier = hash_map_add(linter->arena, seen, name, source);
    if (earlier)
        lint_error(linter, LINT_REPEATED_NAME, place_of(source, "name"),
                   "%s is listed twice: it is on line %u too", lint_quote(linter, path),
                   earlier->position.line);
    if (path.length > CONTRACT_MAX_PATH_LENGTH)
        lint_error(linter, LINT_INVALID_VALUE, place_of(source, "name"),
                   "the path %s is longer than %d bytes", lint_quote(linter, path),
                   CONTRACT_MAX_PATH_LENGTH);
}

static void check_pattern(Linter *linter, Str pattern, SourcePosition position)
{
    if (!pattern.data || linter->advice_count >= LINT_MAX_PROBLEMS)
        return;
    SCOPED(arena_release) Arena scratch = {0};
    const Regex *regex = NULL;
    Error error;
    if (!regex_compile(&scratch, pattern, &regex, &error))
        lint_advice(linter, LINT_CANNOT_BE_CHECKED, position,
                    "the pattern %s is not one of ECMA-262: %s", lint_quote(linter, pattern),
                    error.message);
}

static bool is_empty_range(Bound lowest, Bound highest)
{
    if (!json_is(lowest.value, JSON_NUMBER) || !json_is(highest.value, JSON_NUMBER))
        return false;
    Decimal low = decimal_from(lowest.value->number);
    Decimal high = decimal_from(highest.value->number);
    int order = decimal_compare(&low, &high);
    return order > 0 || (order == 0 && (lowest.exclusive || highest.exclusive));
}

static void check_constraints(Linter *linter, const ContractProperty *property)
{
    const Constraints *limits = &property->field->constraints;
    SourcePosition position = place_of(property->source, "logicalTypeOptions");
    check_pattern(linter, limits->pattern, position);
    if (is_empty_range(limits->lowest, limits->highest) ||
        (limits->max_size >= 0 && limits->min_size > limits->max_size))
        lint_advice(linter, LINT_NO_VALUE_FITS, position, "the limits of %s leave no value for it",
                    lint_quote(linter, property->path));
}

/* Why a rule can never be run, or NULL. */
static const char *flaw_of(const QualityRule *rule, bool is_on_object)
{
    if (rule->query.data)
        return rule->thresholds.count == 0 ? "needs a number to compare with" : NULL;
    if (rule->metric == METRIC_NONE)
        return rule->kind == QUALITY_LIBRARY ? "needs a metric of ODCS and a number to compare with"
                                             : NULL;
    if (rule->metric == METRIC_ROW_COUNT)
        return is_on_object ? NULL : "counts rows, so it belongs on the object";
    if (rule->metric == METRIC_DUPLICATE_VALUES)
        return is_on_object && rule->properties.count == 0 ? "needs arguments.properties" : NULL;
    if (is_on_object)
        return "counts values, so it belongs on a property";
    if (rule->metric == METRIC_INVALID_VALUES && !rule->valid_values && !rule->pattern.data)
        return "needs a list as arguments.validValues, or arguments.pattern";
    return NULL;
}

static void check_rules(Linter *linter, QualityRuleList rules, bool is_on_object)
{
    for (size_t i = 0; i < rules.count; i++) {
        const QualityRule *rule = &rules.items[i];
        const char *flaw = flaw_of(rule, is_on_object);
        check_pattern(linter, rule->pattern, place_of(rule->source, "arguments"));
        if (flaw)
            lint_advice(linter, LINT_CANNOT_BE_CHECKED, rule->source->position, "the rule %s %s",
                        lint_quote(linter, rule->name), flaw);
    }
}

static void check_properties(Linter *linter, ContractPropertyList properties);

static void check_property(Linter *linter, const ContractProperty *property)
{
    if (!property)
        return;
    check_constraints(linter, property);
    check_rules(linter, property->quality, false);
    check_properties(linter, property->properties);
    check_property(linter, property->items);
    check_property(linter, property->keys);
}

static void check_properties(Linter *linter, ContractPropertyList properties)
{
    HashMap names = {0};
    for (size_t i = 0; i < properties.count; i++) {
        check_name(linter, &names, properties.items[i]->source, properties.items[i]->path);
        check_property(linter, properties.items[i]);
    }
}

static void check_descriptions(Linter *linter, const ContractObject *object)
{
    if (str_trim(object->description).length == 0)
        lint_advice(linter, LINT_NO_DESCRIPTION, object->source->position, "%s has no description",
                    lint_quote(linter, object->name));
    StrList names = {0};
    size_t count = 0;
    SourcePosition first = {0};
    for (size_t i = 0; i < object->properties.count; i++) {
        const ContractProperty *property = object->properties.items[i];
        if (str_trim(property->description).length > 0 || ++count > MOST_NAMES_LISTED)
            continue;
        first = count == 1 ? property->source->position : first;
        LIST_PUSH(linter->arena, &names, str_from(lint_quote(linter, property->name)));
    }
    if (count > 0)
        lint_advice(linter, LINT_NO_DESCRIPTION, first, "%zu %s of %s %s no description: %s%s",
                    count, count == 1 ? "property" : "properties", lint_quote(linter, object->name),
                    count == 1 ? "has" : "have", str_join(linter->arena, names, STR(", ")).data,
                    count > names.count ? ", …" : "");
}

static void check_binding(Linter *linter, HashMap *subjects, const ContractObject *object)
{
    const Json *subject = contract_custom_property(object->source, "subject");
    if (!subject)
        return;
    if (object->subject.length == 0)
        lint_error(linter, LINT_INVALID_VALUE, subject->position,
                   "the custom property \"subject\" takes the name of one subject");
    else if (hash_map_add(linter->arena, subjects, object->subject, object))
        lint_error(linter, LINT_REPEATED_NAME, subject->position,
                   "the subject %s is bound to two objects", lint_quote(linter, object->subject));
}

static void check_objects(Linter *linter, const Contract *contract)
{
    HashMap names = {0};
    HashMap subjects = {0};
    for (size_t i = 0; i < contract->objects.count; i++) {
        const ContractObject *object = &contract->objects.items[i];
        check_name(linter, &names, object->source, object->name);
        check_binding(linter, &subjects, object);
        check_descriptions(linter, object);
        check_rules(linter, object->quality, true);
        check_properties(linter, object->properties);
    }
}

static bool promises_frequency(const Contract *contract)
{
    for (size_t i = 0; i < contract->service_levels.count; i++) {
        const ServiceLevel *level = &contract->service_levels.items[i];
        if (level->kind == SLA_FREQUENCY && level->is_duration && level->elements.count == 0)
            return true;
    }
    return false;
}

/* Without an element it bounds the time between runs, unless a frequency does that. */
static void check_latencies(Linter *linter, const Contract *contract)
{
    if (!promises_frequency(contract))
        return;
    for (size_t i = 0; i < contract->service_levels.count; i++) {
        const ServiceLevel *level = &contract->service_levels.items[i];
        if (level->kind == SLA_LATENCY && level->elements.count == 0)
            lint_advice(linter, LINT_CANNOT_BE_CHECKED, level->source->position,
                        "%s needs an element that names a timestamp, since the frequency already "
                        "says how often data must come",
                        lint_quote(linter, level->property));
    }
}

static void check_service_level(Linter *linter, const Contract *contract, const ServiceLevel *level)
{
    SourcePosition position = place_of(level->source, "element");
    if (level->kind == SLA_LATENCY && !level->is_duration)
        lint_advice(linter, LINT_CANNOT_BE_CHECKED, level->source->position,
                    "%s needs a number and a unit of time, such as min, h or d",
                    lint_quote(linter, level->property));
    for (size_t i = 0; i < level->elements.count && linter->advice_count < LINT_MAX_PROBLEMS; i++) {
        Str path = level->elements.items[i];
        if (!contract_find_property(contract, path) && !contract_find_object(contract, path))
            lint_advice(linter, LINT_UNKNOWN_ELEMENT, position, "the schema has no element %s",
                        lint_quote(linter, path));
    }
}

void lint_meaning(Linter *linter, const Contract *contract)
{
    const Json *source = contract->source;
    if (json_is(json_get(source, "version"), JSON_STRING) && !contract->has_semver)
        lint_advice(linter, LINT_NOT_SEMANTIC, place_of(source, "version"),
                    "to be published, the version must be a semantic one, such as 1.0.0, not %s",
                    lint_quote(linter, contract->version));
    if (contract->owners.count == 0)
        lint_advice(linter, LINT_NO_OWNER, place_of(source, "team"),
                    "the contract has no owner: name one under \"team\"");
    if (str_trim(contract->description).length == 0)
        lint_advice(linter, LINT_NO_DESCRIPTION, place_of(source, "description"),
                    "the contract has no description: say what it is for in description.purpose");
    check_objects(linter, contract);
    for (size_t i = 0; i < contract->service_levels.count; i++)
        check_service_level(linter, contract, &contract->service_levels.items[i]);
    check_latencies(linter, contract);
}
