#include <avro.h>

#include "tests/unit/avro/support.h"

#define MILLIS LOGICAL("long", "timestamp-millis")
#define MONEY(scale) FIXED_WITH("Money", 4, AS_DECIMAL(8, scale))
#define TREE(type)                                                                                 \
    RECORD("Tree",                                                                                 \
           FIELD("parent", "['Tree','null']") "," FIELD("leaves", MAP(ARRAY(NULLABLE(type)))))
#define EVERY_KIND                                                                                 \
    FIELD("ok", "'boolean'")                                                                       \
    "," FIELD("price", "'float'") "," FIELD("total", "'double'") "," FIELD(                        \
        "hash",                                                                                    \
        FIXED("Hash",                                                                              \
              2)) "," FIELD("state",                                                               \
                            ENUM("State",                                                          \
                                 "'NEW'")) "," FIELD("userEmail",                                  \
                                                     "['string','int']") "," FIELD("tags",         \
                                                                                   ARRAY("'int'"))

typedef struct {
    const char *writer, *reader, *rule, *record;
    const char *outcome; /* what the record is read as, or the error */
} Showing;

static const Showing showings[] = {
    {ORDER(DECIMAL(9, 2)), ORDER(DECIMAL(9, 4)), "DECIMAL_SCALE_CHANGED", "{'value':123.45}",
     "{'value':1.2345}"},
    {DECIMAL(3, 3), DECIMAL(9, 6), "DECIMAL_SCALE_CHANGED", "0.123", "0.000123"},
    {TREE(MONEY(2)), TREE(MONEY(0)), "DECIMAL_SCALE_CHANGED",
     "{'parent':null,'leaves':{'key':[123.45]}}", "{'parent':null,'leaves':{'key':[12345]}}"},
    {DECIMAL(30, 2), DECIMAL(20, 2), "DECIMAL_PRECISION_REDUCED", "1234567891234567891.23",
     "1234567891234567891.23 is not a valid decimal(20, 2)"},
    {MILLIS, LOGICAL("long", "timestamp-micros"), "TIME_UNIT_CHANGED", "'2024-01-15T09:30:00Z'",
     "'1970-01-20T17:41:51Z'"},
    {LOGICAL("int", "time-millis"), LOGICAL("long", "time-micros"), "TIME_UNIT_CHANGED",
     "'09:30:00'", "'00:00:34.200'"},
    {MILLIS, LOGICAL("long", "local-timestamp-millis"), "TIME_ZONE_CHANGED",
     "'2024-01-15T09:30:00Z'", "'2024-01-15T09:30:00'"},
    {LOGICAL("int", "date"), MILLIS, "LOGICAL_TYPE_CHANGED", "'2024-01-15'",
     "'1970-01-01T00:00:19.737Z'"},
    {MILLIS, "'double'", "LOGICAL_TYPE_CHANGED", "'2024-01-15T09:30:00Z'", "1705311000000.0"},
    {DECIMAL(9, 2), "'string'", "LOGICAL_TYPE_CHANGED", "123.45", "'09'"},
    {LOGICAL("bytes", "big-decimal"), DECIMAL(9, 2), "LOGICAL_TYPE_CHANGED", "123.45", "702691.88"},
    {"'int'", "'float'", "NUMBER_ROUNDED", "16777217", "16777216.0"},
    {"'long'", "['double','long']", "NUMBER_ROUNDED", "9007199254740993", "9007199254740992.0"},
    {"'bytes'", "'string'", "BYTES_READ_AS_STRING", "'0xfffe'", "'\xEF\xBF\xBD\xEF\xBF\xBD'"},
    {ORDER("'string'"), ORDER(LOGICAL("string", "uuid")), "STRING_READ_AS_UUID",
     "{'value':'example'}", "value: 'example' is not a valid uuid"},
    {ORDER("'int'"),
     RECORD("Order", FIELD_WITH("value", "'int'", "'default':0") "," FIELD_WITH(
                         "cost", "'int'", "'aliases':['value']")),
     "FIELD_TAKEN_BY_ALIAS", "{'value':42}", "{'value':0,'cost':42}"},
    {RECORD("a.R", FIELD("qty", "'int'")),
     RECORD("b.R", FIELD_WITH("count", "'int'", "'default':0,'aliases':['qty']")),
     "FIELD_ALIAS_IGNORED", "{'qty':3}", "{'count':0}"},
    {ORDER(ARRAY(ENUM("E", "'A','B'"))), ORDER(ARRAY(ENUM("E", "'A'"))), "MISSING_ENUM_SYMBOLS",
     "{'value':['B']}", "value[0]: enum E has no symbol B"},
    {ORDER(FIXED("F", 2)), ORDER(FIXED("F", 3)), "FIXED_SIZE_MISMATCH", "{'value':'0x0102'}",
     "value: found 2 bytes, expected 3"},
    {ORDER("['null','int']"), ORDER("['null']"), "MISSING_UNION_BRANCH", "{'value':42}",
     "value: found int, expected null"},
    {RECORD("R", EVERY_KIND), RECORD("R", FIELD("id", "'int'")),
     "READER_FIELD_MISSING_DEFAULT_VALUE",
     "{'ok':true,'price':19.99,'total':123.45,'hash':'0x0102','state':'NEW','userEmail':'ada@"
     "example.com','tags':[]}",
     "id: the record lacks this field, and the reader has no default"},
};

static const Witness *witness_of(Arena *arena, const Showing *showing)
{
    FindingList found = findings_of(arena, showing->writer, showing->reader);
    cr_assert_eq(found.count, 1, "%s: %s", showing->writer, summary_of(arena, found));
    cr_expect_str_eq(finding_rule_name(found.items[0].rule), showing->rule);
    cr_assert_not_null(found.items[0].witness, "%s", showing->writer);
    return found.items[0].witness;
}

Test(avro_witness, shows_a_natural_record_and_what_the_reader_makes_of_it)
{
    SCOPED(arena_release) Arena arena = {0};
    for (size_t i = 0; i < COUNT_OF(showings); i++) {
        const Witness *witness = witness_of(&arena, &showings[i]);
        cr_expect_str_eq(json_text(&arena, witness->record), showings[i].record);
        cr_expect_str_eq(witness->read_as ? json_text(&arena, witness->read_as)
                                          : with_single_quotes(&arena, witness->error),
                         showings[i].outcome);
    }
}

/* What Apache's C library writes after reading `bytes`, which it must do to their end. */
static Str through_avro_c(Arena *arena, Str schema_text, Str bytes)
{
    avro_schema_t schema;
    avro_value_t value;
    cr_assert_eq(avro_schema_from_json_length(schema_text.data, schema_text.length, &schema), 0,
                 "%s", avro_strerror());
    avro_value_iface_t *type = avro_generic_class_from_schema(schema);
    cr_assert_eq(avro_generic_value_new(type, &value), 0);
    avro_reader_t reader = avro_reader_memory(bytes.data, (int64_t)bytes.length);
    cr_expect_eq(avro_value_read(reader, &value), 0, "%s", avro_strerror());

    char *again = arena_alloc_raw(arena, bytes.length);
    avro_writer_t writer = avro_writer_memory(again, (int64_t)bytes.length);
    cr_expect_eq(avro_value_write(writer, &value), 0, "%s", avro_strerror());
    Str written = {again, (size_t)avro_writer_tell(writer)};
    avro_writer_free(writer);
    avro_reader_free(reader);
    avro_value_decref(&value);
    avro_value_iface_decref(type);
    avro_schema_decref(schema);
    return written;
}

Test(avro_witness, has_bytes_that_apaches_c_library_decodes)
{
    SCOPED(arena_release) Arena arena = {0};
    for (size_t i = 0; i < COUNT_OF(showings); i++) {
        Str bytes = witness_of(&arena, &showings[i])->bytes;
        Str schema = with_double_quotes(&arena, showings[i].writer);
        cr_expect(str_equal(through_avro_c(&arena, schema, bytes), bytes), "%s", schema.data);
    }
}

Test(avro_witness, has_the_error_of_its_own_finding_among_several)
{
    SCOPED(arena_release) Arena arena = {0};
    FindingList found =
        findings_of(&arena, RECORD("R", FIELD("a", "'long'") "," FIELD("b", "'long'")),
                    RECORD("R", FIELD("a", "'int'") "," FIELD("b", "'string'")));
    cr_assert_eq(found.count, 2);
    cr_expect_str_eq(found.items[1].witness->error.data, "b: found long, expected string");
}

#define BESIDE(other, value) RECORD("R", FIELD("other", other) "," FIELD("value", value))

Test(avro_witness, of_a_warning_goes_around_a_break_or_says_what_lies_past_it)
{
    static const struct {
        const char *written, *read, *outcome;
    } cases[] = {
        {ENUM("E", "'A','B'"), ENUM("E", "'B'"), "{'other':'B','value':1.2345}"},
        {NULLABLE("'int'"), "'int'", "{'other':42,'value':1.2345}"},
        {RECORD("In", FIELD("x", "['null','boolean','int']")), RECORD("In", FIELD("x", "'long'")),
         "{'other':{'x':42},'value':1.2345}"},
        {"'long'", "'int'", "other: found long, expected int; past that, value: read as 1.2345"},
        {"['null','R']", "'R'", "other: found null, expected R; past that, value: read as 1.2345"},
    };
    SCOPED(arena_release) Arena arena = {0};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Str writer = str_format(&arena, BESIDE("%s", DECIMAL(9, 2)), cases[i].written);
        Str reader = str_format(&arena, BESIDE("%s", DECIMAL(9, 4)), cases[i].read);
        FindingList found = findings_of(&arena, writer.data, reader.data);
        const Finding *warning = found.items;
        while (warning->severity != SEVERITY_WARNING && warning < &found.items[found.count - 1])
            warning++;
        cr_assert_str_eq(finding_rule_name(warning->rule), "DECIMAL_SCALE_CHANGED");
        const Witness *witness = warning->witness;
        cr_assert_not_null(witness, "%s", cases[i].written);
        cr_expect_str_eq(witness->read_as ? json_text(&arena, witness->read_as)
                                          : with_single_quotes(&arena, witness->error),
                         cases[i].outcome);
    }
}

Test(avro_witness, of_a_lost_field_says_what_lies_past_a_break)
{
    SCOPED(arena_release) Arena arena = {0};
    FindingList found = findings_of(
        &arena, RECORD("a.R", FIELD("qty", "'int'")),
        RECORD("b.R", FIELD_WITH("count", "'int'",
                                 "'default':0,'aliases':['qty']") "," FIELD("b", "'int'")));
    cr_assert_not_null(found.items[0].witness);
    cr_expect_str_eq(found.items[0].witness->error.data,
                     "b: the record lacks this field, and the reader has no default; past that, "
                     "count: read as 0");
}

Test(avro_witness, is_missing_only_with_a_reason)
{
    static const struct {
        const char *writer, *reader, *reason;
    } cases[] = {
        {RECORD("R", FIELD("next", "'R'")), "'int'", "no finite record"},
        {ORDER(ENUM("E", "")), ORDER("'int'"), "no finite record"},
        {FIXED("F", 2000000000), FIXED("F", 1), "too large"},
        {DECIMAL(2000000000, 0), DECIMAL(1000000000, 0), "too large"},
        {RECORD("a.R", ""), RECORD_WITH("b.S", ",'aliases':['R']", ""), "no record fails"},
        {ORDER("'int'"), RECORD("Order", FIELD_WITH("value", "'int'", "'aliases':['value']")),
         "no record fails to be read"},
        {ORDER("'int'"),
         RECORD("Order", FIELD("value", "'int'") "," FIELD_WITH("b", "'int'",
                                                                "'default':0,'aliases':['value']")),
         "in every library"},
    };
    SCOPED(arena_release) Arena arena = {0};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        FindingList found = findings_of(&arena, cases[i].writer, cases[i].reader);
        cr_assert_gt(found.count, 0, "%s", cases[i].reader);
        Str reason = found.items[0].no_witness;
        cr_expect(str_contains(reason, str_from(cases[i].reason)), "%s: %.*s", cases[i].reader,
                  STR_ARG(reason));
    }
}
