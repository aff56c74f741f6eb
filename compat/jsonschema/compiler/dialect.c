#include "compat/jsonschema/compiler/dialect.h"

enum {
    BOOLEAN = 1 << JSON_BOOLEAN,
    NUMBER = 1 << JSON_NUMBER,
    STRING = 1 << JSON_STRING,
    ARRAY = 1 << JSON_ARRAY,
    OBJECT = 1 << JSON_OBJECT,
    SCHEMA = OBJECT | BOOLEAN,
    ANYTHING = SCHEMA | NUMBER | STRING | ARRAY | 1 << JSON_NULL,
};

#define SINCE(draft) DRAFT_##draft, DRAFT_2020
#define UNTIL(draft) DRAFT_4, DRAFT_##draft
#define ONLY(draft) DRAFT_##draft, DRAFT_##draft
#define ASSERTS VOCABULARY_VALIDATION, HOLDS_NO_SCHEMA
#define APPLIES VOCABULARY_APPLICATOR, HOLDS_SCHEMAS
#define APPLIES_BY_NAME VOCABULARY_APPLICATOR, HOLDS_NAMED_SCHEMAS
#define DEFINES VOCABULARY_CORE, HOLDS_NAMED_SCHEMAS

/* The commonest come first. */
static const WordRule rules[] = {
    {STR_INIT("type"), WORD_TYPE, STRING | ARRAY, SINCE(4), ASSERTS},
    {STR_INIT("description"), WORD_DESCRIPTION, STRING, SINCE(4)},
    {STR_INIT("title"), WORD_TITLE, STRING, SINCE(4)},
    {STR_INIT("properties"), WORD_PROPERTIES, OBJECT, SINCE(4), APPLIES_BY_NAME},
    {STR_INIT("required"), WORD_REQUIRED, ARRAY, SINCE(4), ASSERTS},
    {STR_INIT("$ref"), WORD_REF, STRING, SINCE(4)},
    {STR_INIT("format"), WORD_FORMAT, STRING, SINCE(4)},
    {STR_INIT("enum"), WORD_ENUM, ARRAY, SINCE(4), ASSERTS},
    {STR_INIT("const"), WORD_CONST, ANYTHING, SINCE(6), ASSERTS},
    {STR_INIT("items"), WORD_ITEMS, SCHEMA | ARRAY, UNTIL(2019), APPLIES},
    {STR_INIT("items"), WORD_ITEMS, SCHEMA, SINCE(2020), APPLIES},
    {STR_INIT("additionalProperties"), WORD_ADDITIONAL_PROPERTIES, SCHEMA, SINCE(4), APPLIES},
    {STR_INIT("minimum"), WORD_MINIMUM, NUMBER, SINCE(4), ASSERTS},
    {STR_INIT("maximum"), WORD_MAXIMUM, NUMBER, SINCE(4), ASSERTS},
    {STR_INIT("exclusiveMinimum"), WORD_EXCLUSIVE_MINIMUM, BOOLEAN, ONLY(4), ASSERTS},
    {STR_INIT("exclusiveMaximum"), WORD_EXCLUSIVE_MAXIMUM, BOOLEAN, ONLY(4), ASSERTS},
    {STR_INIT("exclusiveMinimum"), WORD_EXCLUSIVE_MINIMUM, NUMBER, SINCE(6), ASSERTS},
    {STR_INIT("exclusiveMaximum"), WORD_EXCLUSIVE_MAXIMUM, NUMBER, SINCE(6), ASSERTS},
    {STR_INIT("multipleOf"), WORD_MULTIPLE_OF, NUMBER, SINCE(4), ASSERTS},
    {STR_INIT("minLength"), WORD_MIN_LENGTH, NUMBER, SINCE(4), ASSERTS},
    {STR_INIT("maxLength"), WORD_MAX_LENGTH, NUMBER, SINCE(4), ASSERTS},
    {STR_INIT("pattern"), WORD_PATTERN, STRING, SINCE(4), ASSERTS},
    {STR_INIT("minItems"), WORD_MIN_ITEMS, NUMBER, SINCE(4), ASSERTS},
    {STR_INIT("maxItems"), WORD_MAX_ITEMS, NUMBER, SINCE(4), ASSERTS},
    {STR_INIT("uniqueItems"), WORD_UNIQUE_ITEMS, BOOLEAN, SINCE(4), ASSERTS},
    {STR_INIT("prefixItems"), WORD_PREFIX_ITEMS, ARRAY, SINCE(2020), APPLIES},
    {STR_INIT("additionalItems"), WORD_ADDITIONAL_ITEMS, SCHEMA, UNTIL(2019), APPLIES},
    {STR_INIT("contains"), WORD_CONTAINS, SCHEMA, SINCE(6), APPLIES},
    {STR_INIT("minContains"), WORD_MIN_CONTAINS, NUMBER, SINCE(2019), ASSERTS},
    {STR_INIT("maxContains"), WORD_MAX_CONTAINS, NUMBER, SINCE(2019), ASSERTS},
    {STR_INIT("minProperties"), WORD_MIN_PROPERTIES, NUMBER, SINCE(4), ASSERTS},
    {STR_INIT("maxProperties"), WORD_MAX_PROPERTIES, NUMBER, SINCE(4), ASSERTS},
    {STR_INIT("patternProperties"), WORD_PATTERN_PROPERTIES, OBJECT, SINCE(4), APPLIES_BY_NAME},
    {STR_INIT("propertyNames"), WORD_PROPERTY_NAMES, SCHEMA, SINCE(6), APPLIES},
    {STR_INIT("dependencies"), WORD_DEPENDENCIES, OBJECT, UNTIL(7), APPLIES_BY_NAME},
    {STR_INIT("dependentRequired"), WORD_DEPENDENT_REQUIRED, OBJECT, SINCE(2019), ASSERTS},
    {STR_INIT("dependentSchemas"), WORD_DEPENDENT_SCHEMAS, OBJECT, SINCE(2019), APPLIES_BY_NAME},
    {STR_INIT("allOf"), WORD_ALL_OF, ARRAY, SINCE(4), APPLIES},
    {STR_INIT("anyOf"), WORD_ANY_OF, ARRAY, SINCE(4), APPLIES},
    {STR_INIT("oneOf"), WORD_ONE_OF, ARRAY, SINCE(4), APPLIES},
    {STR_INIT("not"), WORD_NOT, SCHEMA, SINCE(4), APPLIES},
    {STR_INIT("if"), WORD_IF, SCHEMA, SINCE(7), APPLIES},
    {STR_INIT("then"), WORD_THEN, SCHEMA, SINCE(7), APPLIES},
    {STR_INIT("else"), WORD_ELSE, SCHEMA, SINCE(7), APPLIES},
    {STR_INIT("unevaluatedItems"), WORD_UNEVALUATED_ITEMS, SCHEMA, SINCE(2019), APPLIES},
    {STR_INIT("unevaluatedProperties"), WORD_UNEVALUATED_PROPERTIES, SCHEMA, SINCE(2019), APPLIES},
    {STR_INIT("$schema"), WORD_SCHEMA, STRING, SINCE(4)},
    {STR_INIT("id"), WORD_ID, STRING, ONLY(4)},
    {STR_INIT("$id"), WORD_ID, STRING, SINCE(6)},
    {STR_INIT("$anchor"), WORD_ANCHOR, STRING, SINCE(2019)},
    {STR_INIT("$dynamicAnchor"), WORD_DYNAMIC_ANCHOR, STRING, SINCE(2020)},
    {STR_INIT("$dynamicRef"), WORD_DYNAMIC_REF, STRING, SINCE(2020)},
    {STR_INIT("$recursiveAnchor"), WORD_RECURSIVE_ANCHOR, BOOLEAN, ONLY(2019)},
    {STR_INIT("$recursiveRef"), WORD_RECURSIVE_REF, STRING, ONLY(2019)},
    {STR_INIT("$defs"), WORD_DEFS, ANYTHING, UNTIL(7), DEFINES},
    {STR_INIT("$defs"), WORD_DEFS, OBJECT, SINCE(2019), DEFINES},
    {STR_INIT("definitions"), WORD_DEFINITIONS, ANYTHING, SINCE(4), DEFINES},
    {STR_INIT("readOnly"), WORD_READ_ONLY, BOOLEAN, SINCE(7)},
    {STR_INIT("writeOnly"), WORD_WRITE_ONLY, BOOLEAN, SINCE(7)},
    {STR_INIT("connect.type"), WORD_CONNECT_TYPE, ANYTHING, SINCE(4)},
};

const WordRule *dialect_rule(SchemaDialect dialect, Str name)
{
    for (const WordRule *rule = rules; rule < rules + COUNT_OF(rules); rule++) {
        if (str_equal(rule->name, name) && rule->first <= dialect.draft &&
            dialect.draft <= rule->last)
            return dialect.omitted >> rule->vocabulary & 1 ? NULL : rule;
    }
    return NULL;
}

Str word_rule_expectation(Arena *arena, const WordRule *rule)
{
    static const JsonKind order[] = {JSON_STRING, JSON_NUMBER, JSON_OBJECT, JSON_BOOLEAN,
                                     JSON_ARRAY};
    StrList names = {0};
    for (size_t i = 0; i < COUNT_OF(order); i++) {
        if (rule->json_kinds >> order[i] & 1)
            LIST_PUSH(arena, &names, str_from(json_kind_name(order[i])));
    }
    return str_join(arena, names, STR(" or "));
}

bool dialect_draft_named(Str uri, JsonSchemaDraft *draft)
{
    static const struct {
        const char *address;
        JsonSchemaDraft draft;
    } metaschemas[] = {
        {"//json-schema.org/schema", DRAFT_4},
        {"//json-schema.org/draft-04/schema", DRAFT_4},
        {"//json-schema.org/draft-06/schema", DRAFT_6},
        {"//json-schema.org/draft-07/schema", DRAFT_7},
        {"//json-schema.org/draft/2019-09/schema", DRAFT_2019},
        {"//json-schema.org/draft/2020-12/schema", DRAFT_2020},
    };
    Str scheme;
    Str address;
    if (str_ends_with(uri, STR("#")))
        uri.length--;
    if (!str_split_first(uri, ':', &scheme, &address) ||
        !(str_is(scheme, "http") || str_is(scheme, "https")))
        return false;
    for (size_t i = 0; i < COUNT_OF(metaschemas); i++) {
        if (str_is(address, metaschemas[i].address)) {
            *draft = metaschemas[i].draft;
            return true;
        }
    }
    return false;
}

SchemaDialect dialect_of_metaschema(const Json *metaschema)
{
    SchemaDialect dialect = {.draft = DRAFT_7};
    dialect_draft_named(json_get_string(metaschema, "$schema"), &dialect.draft);
    const Json *listed = json_get(metaschema, "$vocabulary");
    if (dialect.draft < DRAFT_2019 || !json_is(listed, JSON_OBJECT))
        return dialect;
    dialect.omitted = 1U << VOCABULARY_APPLICATOR | 1U << VOCABULARY_VALIDATION;
    for (size_t i = 0; i < listed->object.count; i++) {
        if (str_ends_with(listed->object.items[i].key, STR("/vocab/applicator")))
            dialect.omitted &= ~(1U << VOCABULARY_APPLICATOR);
        if (str_ends_with(listed->object.items[i].key, STR("/vocab/validation")))
            dialect.omitted &= ~(1U << VOCABULARY_VALIDATION);
    }
    return dialect;
}
