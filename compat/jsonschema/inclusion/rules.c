#include "compat/jsonschema/inclusion/rules.h"

#define OR_WAIT "; or upgrade every reader first, and register this with an override"
#define KEEP_LIMIT "require {it} to {must} again" OR_WAIT
#define NEW_PROPERTY "; for the stricter form, use {new place}"
#define MISSING "{it} can be missing in {writer}, but is required in {reader}{when}"
#define USE_LENIENT "set compatibilityPolicy to LENIENT, if writers send only what they declare"
#define KEEP_AS_IT_WAS "allow just what {old} allows for {it}, since the level compares both ways"

const char rule_usual_message[] = "{it} can {can} in {writer}, but must {must} in {reader}{when}";

const Rule rule_undecided = {FINDING_UNDECIDED};

static const Rule by_keyword[] = {
    [KEYWORD_ENUM] = {FINDING_ENUM_NARROWED,
                      "keep allowing {it} to {can}, even if it is no longer written", KEEP_LIMIT},
    [KEYWORD_MINIMUM] = {FINDING_MINIMUM_RAISED, "lower or remove \"{keyword}\"" NEW_PROPERTY,
                         KEEP_LIMIT},
    [KEYWORD_MAXIMUM] = {FINDING_MAXIMUM_LOWERED, "raise or remove \"{keyword}\"" NEW_PROPERTY,
                         KEEP_LIMIT},
    [KEYWORD_MULTIPLE_OF] =
        {FINDING_MULTIPLE_OF_NARROWED,
         "use a step that divides every value of {writer}, or remove \"{keyword}\"", KEEP_LIMIT},
    [KEYWORD_MIN_SIZE] = {FINDING_MIN_SIZE_RAISED, "lower or remove \"{keyword}\"" NEW_PROPERTY,
                          KEEP_LIMIT},
    [KEYWORD_MAX_SIZE] = {FINDING_MAX_SIZE_LOWERED, "raise or remove \"{keyword}\"" NEW_PROPERTY,
                          KEEP_LIMIT},
    [KEYWORD_PATTERN] = {FINDING_PATTERN_NARROWED,
                         "widen the pattern to all that {writer} allows, or remove it" NEW_PROPERTY,
                         KEEP_LIMIT},
    [KEYWORD_UNIQUE] = {FINDING_UNIQUE_ITEMS_ADDED,
                        "remove \"uniqueItems\", and drop the repeats when reading", KEEP_LIMIT},
};

#define CONTAINS_NARROWED                                                                          \
    {                                                                                              \
        FINDING_CONTAINS_NARROWED, "loosen \"contains\" or its counts, or remove it" NEW_PROPERTY, \
            KEEP_LIMIT                                                                             \
    }

static const Rule by_breach[] = {
    [BREACH_TYPE] = {FINDING_TYPE_NARROWED,
                     "keep allowing {it} to {can}, or give the new type to {new place}",
                     "require {it} to {must} again, and give the new type to {new place}"},
    [BREACH_REQUIRED] =
        {FINDING_REQUIRED_PROPERTY_ADDED,
         "take {it} out of \"{keyword}\", or give it a \"default\", which leaves a warning",
         "keep {it} required" OR_WAIT, MISSING,
         "leave {it} as optional or as required as {old} has it"},
    [BREACH_MEMBER_NOT_ALLOWED] =
        {FINDING_PROPERTY_NOT_ALLOWED,
         "keep {it} as an optional property, marked \"deprecated\" if you like",
         "leave {it} out" OR_WAIT,
         "{it} can be present in {writer}, but is not allowed in {reader}{when}"},
    [BREACH_OBJECT_CLOSED] =
        {FINDING_OBJECT_CLOSED, "leave the object open; or " USE_LENIENT,
         "keep the object closed; or " USE_LENIENT,
         "{writer} allows properties that it does not declare, such as {it}, "
         "but {reader} does not{when}",
         "leave the object as open or as closed as {old} has it; or " USE_LENIENT},
    [BREACH_NAME] = {FINDING_PROPERTY_NAMES_NARROWED,
                     "widen \"propertyNames\" to all the names that {writer} allows",
                     "keep the \"propertyNames\" of {reader}" OR_WAIT},
    [BREACH_ITEM_NOT_ALLOWED] = {FINDING_ITEM_NOT_ALLOWED, "allow as many items as {writer} does",
                                 KEEP_LIMIT},
    [BREACH_TOO_FEW_CONTAINED] = CONTAINS_NARROWED,
    [BREACH_TOO_MANY_CONTAINED] = CONTAINS_NARROWED,
    [BREACH_NO_BRANCH] =
        {FINDING_NO_MATCHING_BRANCH,
         "put back the alternative that took this value, or widen one of the others",
         "narrow or remove the alternative that allows this value" OR_WAIT,
         "{it} can be a value in {writer} that matches no alternative of \"{keyword}\" in "
         "{reader}{when}{must}"},
    [BREACH_UNKNOWN_TAG] =
        {FINDING_BRANCH_MISSING,
         "keep an alternative in which {it} can {can}, even if it is no longer written",
         "leave the new alternative out" OR_WAIT,
         "{it} can {can} in {writer}, but \"{keyword}\" in {reader} has no alternative for "
         "that{when}"},
    [BREACH_SEVERAL_BRANCHES] =
        {FINDING_ONE_OF_OVERLAPS,
         "use \"anyOf\", or narrow what is new until the alternatives share no value",
         "rule out the values that match several of those alternatives" OR_WAIT,
         "{it} can be a value in {writer} that matches several alternatives of \"oneOf\" in "
         "{reader}, which allows only one{when}"},
    [BREACH_NOT] = {FINDING_EXCLUDED_BY_NOT, "narrow the schema under \"not\", or remove it",
                    "keep the \"not\" of {reader}" OR_WAIT,
                    "{it} can {can} in {writer}, which \"not\" rules out in {reader}{when}"},
    [BREACH_DEFAULTED] =
        {FINDING_REQUIRED_PROPERTY_HAS_DEFAULT,
         "make sure that readers fill in defaults before they validate, or leave {it} optional",
         "make sure that readers fill in defaults before they validate, or keep {it} required",
         "{it} can be missing in {writer}, but is required in {reader}{when}, whose default {must} "
         "has to stand in for it"},
    [BREACH_FORMAT] =
        {FINDING_FORMAT_CHANGED,
         "check that the values already written fit the format, or use {new place} for it",
         "keep the format {must}, if readers rely on it",
         "{it} has {can} in {writer}, but the format {must} in {reader}{when}, so a reader that "
         "checks formats can refuse it"},
    [BREACH_CONNECT_BYTES] =
        {FINDING_CONNECT_BYTES_RETYPED, "keep the old type, unless every reader is Kafka Connect",
         "keep the old type, unless every reader is Kafka Connect",
         "{it} can {can} in {writer}, but must {must} in {reader}{when}; Kafka Connect reads a "
         "decimal from either, but a validator does not"},
};

static const Rule added_to_open_object = {
    FINDING_PROPERTY_ADDED_TO_OPEN_OBJECT,
    USE_LENIENT "; or declare {it} with a description but no constraints",
    "keep declaring {it}, or close the object with \"additionalProperties\": false; "
    "or " USE_LENIENT,
    "{writer} leaves its object open without declaring {it}, so that can {can}, but it must {must} "
    "in {reader}{when}",
    USE_LENIENT "; or constrain {it} just as {old} does",
};

static const Rule dependency_added = {
    FINDING_DEPENDENCY_ADDED,
    "take {it} out of \"{keyword}\"",
    "keep {it} in \"{keyword}\"" OR_WAIT,
    MISSING,
};

const char *rule_fix(const Rule *rule, const Comparison *comparison)
{
    bool only_warns = rule == &by_breach[BREACH_DEFAULTED] || rule == &by_breach[BREACH_FORMAT] ||
                      rule == &by_breach[BREACH_CONNECT_BYTES];
    if (comparison->is_mutual && !only_warns)
        return rule->mutual_fix ? rule->mutual_fix : KEEP_AS_IT_WAS;
    return comparison->direction == DIRECTION_BACKWARD ? rule->backward_fix : rule->forward_fix;
}

const Rule *rule_for(const Blame *blame, const Keyword *keyword)
{
    if (blame->open)
        return &added_to_open_object;
    if (blame->breach == BREACH_REQUIRED && blame->formula->node->json->kind == JSON_ARRAY)
        return &dependency_added;
    if (blame->breach == BREACH_ASSERTION && keyword->kind == KEYWORD_OPAQUE)
        return &by_breach[BREACH_TYPE];
    if (blame->breach == BREACH_ASSERTION ||
        (blame->breach == BREACH_TYPE && keyword->kind == KEYWORD_ENUM))
        return &by_keyword[keyword->kind];
    return &by_breach[blame->breach];
}
