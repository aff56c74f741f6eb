/* Objects, properties, the options of each logical type, and relationships. */
#include "base/json_writer.h"
#include "contracts/lint/grammar.h"
#include "model/decimal.h"

static void check_not_negative(Linter *linter, const Json *value)
{
    Decimal number = decimal_from(value->number);
    if (number.negative && decimal_digit_count(&number) > 0)
        lint_error(linter, LINT_INVALID_VALUE, value->position, "%s cannot be negative",
                   lint_subject(linter));
}

static void check_positive(Linter *linter, const Json *value)
{
    Decimal number = decimal_from(value->number);
    if (number.negative || decimal_digit_count(&number) == 0)
        lint_error(linter, LINT_INVALID_VALUE, value->position, "%s must be greater than 0",
                   lint_subject(linter));
}

/* A flag beside the limit in ODCS 3.0, and since then the limit itself. */
static void check_exclusive(Linter *linter, const Json *value, const Spec *limit)
{
    if (linter->odcs == ODCS_3_0 && kinds_have(limit->kinds, value_kind(value)))
        lint_tolerate_in_3_0(linter, value->position, "an exclusive limit that is a value");
    else
        lint_value(linter, linter->odcs == ODCS_3_0 ? &flag_spec : limit, value);
}

static void check_exclusive_number(Linter *linter, const Json *value)
{
    check_exclusive(linter, value, &number_spec);
}

static void check_exclusive_time(Linter *linter, const Json *value)
{
    check_exclusive(linter, value, &text_spec);
}

static const Spec count = {KINDS_INTEGER, .check = check_not_negative};

static const Keys string_options[] = {
    {"minLength maxLength", &count},
    {"pattern format", &text_spec},
    {0},
};

static const Keys date_options[] = {
    {"format minimum maximum", &text_spec},
    {"exclusiveMinimum exclusiveMaximum", &(const Spec){.check = check_exclusive_time}},
    {0},
};

static const Keys zone_options[] = {{"timezone", &flag_spec}, {"defaultTimezone", &text_spec}, {0}};

static const Keys numeric_options[] = {
    {"minimum maximum", &number_spec},
    {"exclusiveMinimum exclusiveMaximum", &(const Spec){.check = check_exclusive_number}},
    {"multipleOf", &(const Spec){KINDS_NUMBER, .check = check_positive}},
    {0},
};

static const Keys integer_options[] = {
    {"format", &(const Spec){KINDS_STRING, {"i8 i16 i32 i64 i128 u8 u16 u32 u64 u128"}}},
    {0},
};

static const Keys number_options[] = {{"format", &(const Spec){KINDS_STRING, {"f32 f64"}}}, {0}};

static const Keys object_options[] = {
    {"minProperties maxProperties", &count},
    {"required",
     &(const Spec){KINDS_ARRAY, .items = &text_spec, .fewest_items = 1, .unique_items = true}},
    {0},
};

static const Keys array_options[] = {
    {"minItems maxItems", &count},
    {"uniqueItems", &flag_spec},
    {0},
};

static const Keys vector_options[] = {
    {"dimensions", &(const Spec){KINDS_INTEGER, .check = check_positive}, .required_in = ALWAYS},
    {"elementType",
     &(const Spec){KINDS_STRING, {"bfloat16 binary float16 float32 float64 int8 uint8"}}},
    {"distanceMetric",
     &(const Spec){KINDS_STRING, {"cosine dotProduct euclidean hamming manhattan"}}},
    {"embeddingModel embeddingModelVersion", &text_spec},
    {"normalized", &flag_spec},
    {0},
};

static const Spec property;
static const Spec nameless_property;

#define OPTIONS(type, ...)                                                                         \
    "logicalTypeOptions", &(const Spec)                                                            \
    {                                                                                              \
        KINDS_OBJECT, .what = "the logicalTypeOptions of " type, .keys = { __VA_ARGS__ }           \
    }

static const Spec properties = {KINDS_ARRAY, .items = &property};

static const Spec map = {
    KINDS_OBJECT,
    .what = "a map",
    .keys = {KEYS({"key value", &nameless_property, .required_in = ALWAYS})},
};

static const Keys *const keys_by_type[LOGICAL_TYPE_COUNT] = {
    [LOGICAL_UNSTATED] = KEYS({OPTIONS("a property without a logicalType", NULL)},
                              {"properties", &properties}, {"items", &nameless_property}),
    [LOGICAL_STRING] = KEYS({OPTIONS("a string", string_options)}),
    [LOGICAL_INTEGER] = KEYS({OPTIONS("an integer", numeric_options, integer_options)}),
    [LOGICAL_NUMBER] = KEYS({OPTIONS("a number", numeric_options, number_options)}),
    [LOGICAL_DATE] = KEYS({OPTIONS("a date", date_options)}),
    [LOGICAL_TIMESTAMP] = KEYS({OPTIONS("a timestamp", date_options, zone_options)}),
    [LOGICAL_TIME] = KEYS({OPTIONS("a time", date_options, zone_options)}),
    [LOGICAL_OBJECT] = KEYS({OPTIONS("an object", object_options)}, {"properties", &properties}),
    [LOGICAL_ARRAY] = KEYS({OPTIONS("an array", array_options)}, {"items", &nameless_property}),
    [LOGICAL_MAP] = KEYS({"map", &map, .required_in = ALWAYS}),
    [LOGICAL_VECTOR] = KEYS({OPTIONS("a vector", vector_options), .required_in = ALWAYS}),
};

/* Where the type itself is at fault, these keys are not blamed as well. */
static const Keys keys_of_any_type[] = {{"properties items map", &any_spec}, {0}};

static void check_relationship(Linter *linter, const Json *relationship)
{
    const Json *from = json_get(relationship, "from");
    const Json *to = json_get(relationship, "to");
    if (from && to &&
        (from->kind != to->kind ||
         (to->kind == JSON_ARRAY && from->array.count != to->array.count)))
        lint_error(linter, LINT_INVALID_VALUE, to->position,
                   "\"from\" and \"to\" must be one reference each, or lists of one length");
}

static const Keys relationship_keys[] = {
    {"type", &(const Spec){KINDS_STRING, {"foreignKey"}}},
    {"to", &reference_spec, .required_in = ALWAYS},
    {"customProperties", &custom_properties_spec},
    {"id", &text_spec, ODCS_3_2},
    {0},
};

static const Spec property_relationship = {
    KINDS_OBJECT,
    .what = "a property's relationship",
    .keys = {relationship_keys},
};

static const Spec object_relationship = {
    KINDS_OBJECT,
    .what = "an object's relationship",
    .keys = {relationship_keys, KEYS({"from", &reference_spec, .required_in = ALWAYS})},
    .check = check_relationship,
};

static const Keys synonym_keys[] = {
    {"synonym", &text_spec, .required_in = ALWAYS},
    {"description locale source status", &text_spec},
    {"id", &id_spec},
    {"customProperties", &custom_properties_spec},
    {0},
};

static const Spec synonym = {KINDS_OBJECT, .what = "a synonym", .keys = {synonym_keys}};

static const Keys enum_value_keys[] = {
    {"value", &scalar_spec, .required_in = ALWAYS},
    {"label description", &text_spec},
    {"id", &id_spec},
    {"tags", &texts_spec},
    {"authoritativeDefinitions", &definitions_spec},
    {"customProperties", &custom_properties_spec},
    {0},
};

static const Spec enum_value = {KINDS_OBJECT, .what = "a value of an enum",
                                .keys = {enum_value_keys}};

static void check_enum_values(Linter *linter, const Json *entries)
{
    ValueSet seen = {0};
    for (size_t i = 0; i < entries->array.count; i++) {
        const Json *value = json_get(entries->array.items[i], "value");
        if (value && !value_set_add(linter->arena, &seen, value))
            lint_error(linter, LINT_INVALID_VALUE, value->position,
                       "the enum has the value %s twice",
                       json_print(linter->arena, value, JSON_COMPACT).data);
    }
}

static const Keys element_keys[] = {
    {"name physicalName physicalType description businessName", &text_spec},
    {"tags", &texts_spec},
    {"quality", LIST_SPEC(&quality_rule_spec)},
    {"authoritativeDefinitions", &definitions_spec},
    {"customProperties", &custom_properties_spec},
    {"id", &id_spec, ODCS_3_1},
    {"deprecated", &flag_spec, ODCS_3_2},
    {"synonyms", LIST_SPEC(&synonym), ODCS_3_2},
    {0},
};

static const Spec logical_type = {
    KINDS_STRING,
    {"string integer number boolean date timestamp time object array", NULL, "map vector"},
};

static const Keys property_keys[] = {
    {"logicalType", &logical_type},
    {"logicalTypeOptions", &mapping_spec},
    {"required unique primaryKey partitioned criticalDataElement", &flag_spec},
    {"primaryKeyPosition partitionKeyPosition", &integer_spec},
    {"classification encryptedName transformLogic transformDescription", &text_spec},
    {"transformSourceObjects", &texts_spec},
    {"examples", LIST_SPEC(&any_spec)},
    {"relationships", LIST_SPEC(&property_relationship), ODCS_3_1},
    {"semanticType", &(const Spec){KINDS_STRING, {"column measure dimension"}}, ODCS_3_2},
    {"enum",
     &(const Spec){KINDS_ARRAY, .items = &enum_value, .fewest_items = 1,
                   .check = check_enum_values},
     ODCS_3_2},
    {0},
};

static void choose_by_type(Linter *linter, const Json *source, KeyTables *tables)
{
    const Json *stated = json_get(source, "logicalType");
    LogicalType type = logical_type_named(json_get_string(source, "logicalType"));
    const Keys *keys = stated && type == LOGICAL_UNSTATED ? keys_of_any_type : keys_by_type[type];
    if (keys)
        LIST_PUSH(linter->arena, tables, keys);
    if (stated && (type == LOGICAL_TIMESTAMP || type == LOGICAL_TIME))
        lint_tolerate_in_3_0(linter, stated->position, "this logicalType");
}

static const Keys name_keys[] = {{"name", &text_spec, .required_in = ALWAYS}, {0}};

static void choose_with_name(Linter *linter, const Json *source, KeyTables *tables)
{
    choose_by_type(linter, source, tables);
    LIST_PUSH(linter->arena, tables, name_keys);
}

static const Spec property = {
    KINDS_OBJECT,
    .what = "a property",
    .keys = {element_keys, property_keys},
    .choose_keys = choose_with_name,
};

static const Spec nameless_property = {
    KINDS_OBJECT,
    .what = "a property",
    .keys = {element_keys, property_keys},
    .choose_keys = choose_by_type,
};

static const Keys object_keys[] = {
    {"name", &text_spec, .required_in = ALWAYS},
    {"logicalType", &(const Spec){KINDS_STRING, {"object", NULL, "blob"}}},
    {"dataGranularityDescription", &text_spec},
    {"properties", &properties},
    {"relationships", LIST_SPEC(&object_relationship), ODCS_3_1},
    {"context", &context_spec, ODCS_3_2},
    {0},
};

const Spec schema_object_spec = {
    KINDS_OBJECT,
    .what = "a schema object",
    .keys = {element_keys, object_keys},
};
