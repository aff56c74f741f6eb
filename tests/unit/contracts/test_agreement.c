#include "base/buffer.h"
#include "compat/formats.h"
#include "contracts/agreement.h"
#include "sample.h"

/* JSON is written with apostrophes here. */
#define AVRO(fields) "{'type': 'record', 'name': 'R', 'fields': [" fields "]}"
#define AVRO_A(type) AVRO("{'name': 'a', 'type': " type "}")
#define AVRO_ENUM(symbols) AVRO_A("{'type': 'enum', 'name': 'E', 'symbols': [" symbols "]}")
#define PROTO(body)                                                                                \
    "syntax = 'proto3'; import 'google/protobuf/timestamp.proto'; "                                \
    "import 'google/protobuf/wrappers.proto'; message R { " body " }"
#define JSON_A(schema) "{'type': 'object', 'required': ['a'], 'properties': {'a': " schema "}}"

#define TEXT "{name: a, logicalType: string}"
#define NEEDED(type) "{name: a, required: true, logicalType: " type "}"
#define NESTED "{name: a, logicalType: object, properties: [{name: b, required: true}]}"
#define LIST "{name: a, logicalType: array, items: {logicalType: integer}}"
#define MAP "{name: a, logicalType: map, map: {key: {}, value: {logicalType: integer}}}"
#define LIMITED(options) NEEDED("integer, logicalTypeOptions: {" options "}")
#define COUNT(limits) JSON_A("{'type': 'integer', " limits "}")
#define VECTOR NEEDED("vector, logicalTypeOptions: {dimensions: 2}")
#define MILLIS(prefix) "{'type': 'long', 'logicalType': '" prefix "timestamp-millis'}"
#define DECIMAL(digits)                                                                            \
    "{'type': 'bytes', 'logicalType': 'decimal', 'scale': 2, 'precision': " digits "}"
#define CHOICE "{name: a, enum: [{value: X}, {value: Y}]}"

typedef struct {
    const char *properties;
    const char *schema;
    const char *expected; /* each finding's rule, less "CONTRACT_", and path */
    const char *previous;
} Case;

static const Schema *parse(Arena *arena, const char *written)
{
    if (!written)
        return NULL;
    char *text = arena_copy(arena, written, strlen(written) + 1);
    for (char *quote = strchr(text, '\''); quote; quote = strchr(quote, '\''))
        *quote = '"';
    const Schema *schema = NULL;
    Error error;
    SchemaSource source = {str_from(text), .max_depth = 256};
    const Format *format = format_detect(source.text, format_named(STR("JSON")));
    cr_assert(schema_parse(arena, format, source, &schema, &error), "%s: %s", text, error.message);
    return schema;
}

static void run_cases(const Case *cases, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        SCOPED(arena_release) Arena arena = {0};
        const Contract *contract = sample_contract(&arena, cases[i].properties, "");
        FindingList findings = contract_broken_promises(&arena, contract->objects.items,
                                                        parse(&arena, cases[i].previous),
                                                        parse(&arena, cases[i].schema));
        Buffer found = {.arena = &arena};
        for (size_t k = 0; k < findings.count; k++)
            buffer_format(&found, "%s %.*s",
                          finding_rule_name(findings.items[k].rule) + strlen("CONTRACT_"),
                          STR_ARG(findings.items[k].path));
        cr_expect_str_eq(buffer_text(&found).data, cases[i].expected, "%s against %s gives \"%s\"",
                         cases[i].properties, cases[i].schema, found.data);
    }
}

Test(agreement, with_avro)
{
    static const Case cases[] = {
        {TEXT, AVRO(""), ""},
        {TEXT, AVRO_A("['null', 'string']"), ""},
        {TEXT, AVRO_ENUM("'X'"), ""},
        {TEXT, AVRO_A("'null'"), "FIELD_RETYPED t.a"},
        {TEXT, AVRO_A("'long'"), "FIELD_RETYPED t.a"},
        {TEXT, AVRO_A("['string', 'long']"), "FIELD_RETYPED t.a"},
        {NEEDED("string"), AVRO(""), "FIELD_MISSING t.a"},
        {NEEDED("string"), AVRO_A("['null', 'string']"), "FIELD_NULLABLE t.a"},
        {NEEDED("number"), AVRO_A("'int'"), ""},
        {NEEDED("integer"), AVRO_A("'double'"), "FIELD_RETYPED t.a"},
        {NEEDED("number"), AVRO_A("{'type': 'bytes', 'logicalType': 'decimal', 'precision': 4}"),
         ""},
        {NEEDED("timestamp"), AVRO_A("{'type': 'long', 'logicalType': 'timestamp-micros'}"), ""},
        {NEEDED("timestamp"), AVRO_A("'long'"), ""},
        {NEEDED("timestamp"), AVRO_A("{'type': 'int', 'logicalType': 'date'}"),
         "FIELD_RETYPED t.a"},
        {"{name: Total, physicalName: a, required: true}", AVRO_A("'int'"), ""},
        {"{name: a, physicalName: b, required: true}", AVRO_A("'int'"), "FIELD_MISSING t.a"},
        {NESTED, AVRO_A("['null', 'R']"), "FIELD_MISSING t.a.b"},
        {LIST, AVRO_A("{'type': 'array', 'items': 'long'}"), ""},
        {LIST, AVRO_A("{'type': 'array', 'items': 'string'}"), "FIELD_RETYPED t.a"},
        {MAP, AVRO_A("{'type': 'map', 'values': 'string'}"), "FIELD_RETYPED t.a"},
        {NEEDED("string"), "'string'", "FIELD_MISSING t.a"},
        {NEEDED("string"),
         "[" AVRO_A("'string'") ", {'type': 'record', 'name': 'S', 'fields': []}]",
         "FIELD_NULLABLE t.a"},
    };
    run_cases(cases, COUNT_OF(cases));
}

Test(agreement, with_protobuf)
{
    static const Case cases[] = {
        {NEEDED("string"), PROTO("string a = 1;"), ""},
        {NEEDED("string"), PROTO("string b = 1;"), "FIELD_MISSING t.a"},
        {NEEDED("string"), PROTO("string b = 1; } message t { string a = 1;"), ""},
        {NEEDED("string"), PROTO("optional string a = 1;"), "FIELD_NULLABLE t.a"},
        {NEEDED("string"), PROTO("oneof o { string a = 1; }"), "FIELD_NULLABLE t.a"},
        {NEEDED("string"), PROTO("google.protobuf.StringValue a = 1;"), "FIELD_NULLABLE t.a"},
        {NEEDED("string"), PROTO("repeated string a = 1;"), "FIELD_RETYPED t.a"},
        {NEEDED("string"), "message R { required string a = 1; }", ""},
        {NEEDED("timestamp"), PROTO("google.protobuf.Timestamp a = 1;"), ""},
        {NESTED, PROTO("R a = 1; int32 b = 2;"), ""},
        {NESTED, PROTO("R a = 1;"), "FIELD_MISSING t.a.b"},
        {LIST, PROTO("repeated sint64 a = 1;"), ""},
        {MAP, PROTO("map<string, int32> a = 1;"), ""},
        {MAP, PROTO("map<string, bool> a = 1;"), "FIELD_RETYPED t.a"},
    };
    run_cases(cases, COUNT_OF(cases));
}

Test(agreement, with_json_schema)
{
    static const Case cases[] = {
        {NEEDED("string"), JSON_A("{'type': 'string', 'format': 'date'}"), ""},
        {NEEDED("string"), JSON_A("{'enum': ['x']}"), ""},
        {NEEDED("number"), JSON_A("{'type': 'number', 'connect.type': 'bytes'}"), ""},
        {NEEDED("string"), JSON_A("{}"), "FIELD_RETYPED t.a"},
        {NEEDED("string"), JSON_A("false"), "FIELD_MISSING t.a"},
        {NEEDED("string"), JSON_A("{'type': ['string', 'null']}"), "FIELD_NULLABLE t.a"},
        {NEEDED("string"), "{'properties': {'a': {'type': 'string'}}}", "FIELD_NULLABLE t.a"},
        {NEEDED("integer"), JSON_A("{'type': 'number'}"), "FIELD_RETYPED t.a"},
        {TEXT, JSON_A("{'oneOf': [{'type': 'null'}, {'type': 'string'}]}"), ""},
        {TEXT, JSON_A("{'anyOf': [{'type': 'boolean'}, {'type': 'string'}]}"), "FIELD_RETYPED t.a"},
        {NEEDED("string"),
         "{'allOf': [{'properties': {'a': {'type': 'string'}}}, {'required': ['a']}]}", ""},
        {NEEDED("string"),
         "{'oneOf': [" JSON_A("{'const': 'x'}") ", " JSON_A("{'const': 'y'}") "]}", ""},
        {NESTED, JSON_A("{'$ref': '#'}"), "FIELD_MISSING t.a.b"},
        {LIST, JSON_A("{'type': 'array', 'items': {'type': 'integer'}}"), ""},
        {LIST, JSON_A("{'type': 'array'}"), "FIELD_RETYPED t.a"},
        {MAP, JSON_A("{'type': 'object', 'additionalProperties': {'type': 'string'}}"),
         "FIELD_RETYPED t.a"},
    };
    run_cases(cases, COUNT_OF(cases));
}

Test(agreement, the_whole_type_counts)
{
    static const Case cases[] = {
        {"{name: a, physicalType: bigint}", AVRO_A("'int'"), ""},
        {"{name: a, physicalType: bigint}", AVRO_A("'string'"), "FIELD_RETYPED t.a"},
        {"{name: a, physicalType: Phone}", AVRO_A("'string'"), ""},
        {NEEDED("number, physicalType: bigint"), AVRO_A("'double'"), ""},
        {NEEDED("date"), AVRO_A(MILLIS("")), "FIELD_RETYPED t.a"},
        {NEEDED("date, physicalType: timestamp"), AVRO_A(MILLIS("")), ""},
        {NEEDED("integer"), AVRO_A(MILLIS("")), ""},
        {NEEDED("timestamp, logicalTypeOptions: {timezone: true}"), AVRO_A(MILLIS("local-")),
         "FIELD_RETYPED t.a"},
        {NEEDED("timestamp"), JSON_A("{'type': 'integer'}"), "FIELD_RETYPED t.a"},
        {NEEDED("timestamp, physicalType: long"), JSON_A("{'type': 'integer'}"), ""},
        {VECTOR, PROTO("repeated float a = 1;"), ""},
        {VECTOR, PROTO("repeated string a = 1;"), "FIELD_RETYPED t.a"},
        {VECTOR, AVRO_A("{'type': 'array', 'items': ['null', 'float']}"), "FIELD_NULLABLE t.a"},
        {NEEDED("object, physicalType: 'map<string, long>'"), PROTO("map<string, bool> a = 1;"),
         "FIELD_RETYPED t.a"},
        {NEEDED("object, logicalTypeOptions: {required: [b]}"), PROTO("R a = 1;"),
         "FIELD_MISSING t.a.b"},
        {MAP, PROTO("S a = 1; } message S { int32 x = 1;"), ""},
        {MAP, PROTO("S a = 1; } message S { bool x = 1;"), "FIELD_RETYPED t.a"},
        {TEXT, "{'type': 'map', 'values': 'int'}", "FIELD_RETYPED t.a"},
        {LIST, JSON_A("{'type': 'array', 'items': [{'type': 'integer'}], 'maxItems': 1}"), ""},
        {"{name: a, logicalType: object}", JSON_A("{'additionalProperties': {'type': 'string'}}"),
         ""},
        {LIST, JSON_A("{'type': 'array', 'items': [{'type': 'integer'}]}"), "FIELD_RETYPED t.a"},
        {NEEDED("number, physicalType: 'numeric(9,2)'"), AVRO_A(DECIMAL("8")), "",
         AVRO_A(DECIMAL("7"))},
        {NEEDED("number, physicalType: 'numeric(9,2)'"), AVRO_A(DECIMAL("10")), "FIELD_RETYPED t.a",
         AVRO_A(DECIMAL("7"))},
        {NEEDED("integer, physicalType: sint64"), PROTO("int64 a = 1;"), "FIELD_RETYPED t.a",
         PROTO("sint64 a = 1;")},
        {NEEDED("string, physicalType: varchar(2)"), JSON_A("{'type': 'string'}"),
         "LIMIT_LOOSENED t.a", JSON_A("{'type': 'string', 'maxLength': 2}")},
        {LIMITED("maximum: 9"), COUNT("'allOf': [{'maximum': 99}, {'maximum': 9}]"), "",
         COUNT("'maximum': 9")},
    };
    run_cases(cases, COUNT_OF(cases));
}

Test(agreement, a_schema_keeps_what_its_predecessor_delivered)
{
    static const Case cases[] = {
        {TEXT, AVRO(""), "FIELD_MISSING t.a", AVRO_A("'string'")},
        {TEXT, AVRO(""), "", AVRO("{'name': 'b', 'type': 'int'}")},
        {TEXT, PROTO(""), "FIELD_MISSING t.a", PROTO("string a = 1;")},
        {TEXT, "{'type': 'object'}", "FIELD_MISSING t.a", JSON_A("{'type': 'string'}")},
        {TEXT, PROTO("string a = 2;"), "FIELD_RENUMBERED t.a", PROTO("string a = 1;")},
        {TEXT, PROTO("string a = 2;"), "", AVRO_A("'string'")},
        {NEEDED("integer"), AVRO_A("'long'"), "", AVRO_A("'int'")},
        {NEEDED("integer, physicalType: INT"), AVRO_A("'long'"), "FIELD_RETYPED t.a",
         AVRO_A("'int'")},
        {NEEDED("integer, physicalType: long"), AVRO_A("'long'"), "", AVRO_A("'int'")},
        {NEEDED("integer, logicalTypeOptions: {format: i32}"), PROTO("int64 a = 1;"),
         "FIELD_RETYPED t.a", PROTO("int32 a = 1;")},
        {CHOICE, AVRO_ENUM("'X', 'Y'"), "", AVRO_ENUM("'X'")},
        {CHOICE, AVRO_ENUM("'X', 'Z'"), "VALUE_ADDED t.a", AVRO_ENUM("'X'")},
        {CHOICE, AVRO_ENUM("'X', 'Z'"), "", AVRO_ENUM("'Z'")},
        {TEXT, AVRO_ENUM("'X', 'Z'"), "", AVRO_ENUM("'X'")},
        {CHOICE, JSON_A("{'type': 'string'}"), "VALUE_ADDED t.a", JSON_A("{'enum': ['X']}")},
        {TEXT, JSON_A("{'type': 'string'}"), "", JSON_A("{'enum': ['X']}")},
        {LIMITED("maximum: 9"), COUNT("'maximum': 9"), "", COUNT("'maximum': 5")},
        {LIMITED("maximum: 9"), COUNT("'maximum': 99"), "", COUNT("'maximum': 50")},
        {LIMITED("maximum: 9"), COUNT("'maximum': 10"), "LIMIT_LOOSENED t.a",
         COUNT("'maximum': 9")},
        {LIMITED("minimum: 0"), COUNT("'maximum': 9"), "LIMIT_LOOSENED t.a", COUNT("'minimum': 1")},
        {LIMITED("exclusiveMinimum: 0"), COUNT("'minimum': 0"), "LIMIT_LOOSENED t.a",
         COUNT("'exclusiveMinimum': 0")},
        {NEEDED("string, logicalTypeOptions: {maxLength: 2}"), JSON_A("{'type': 'string'}"),
         "LIMIT_LOOSENED t.a", JSON_A("{'type': 'string', 'maxLength': 2}")},
        {NEEDED("string, logicalTypeOptions: {pattern: x}"), JSON_A("{'type': 'string'}"),
         "LIMIT_LOOSENED t.a", JSON_A("{'type': 'string', 'pattern': 'x'}")},
    };
    run_cases(cases, COUNT_OF(cases));
}
