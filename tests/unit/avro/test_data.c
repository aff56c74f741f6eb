#include "compat/avro/decoder.h"
#include "compat/avro/defaults.h"
#include "compat/avro/encoder.h"
#include "compat/avro/render.h"
#include "compat/avro/resolver.h"
#include "tests/unit/avro/support.h"

#define LONGEST "\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\x01"
#define LIST RECORD("Node", FIELD("next", NULLABLE("'Node'")))

typedef struct {
    const char *schema;
    Str bytes;
    const char *expected;
} Decoding;

/* The value as the reader sees it, or the error. With no reader, as the writer does. */
static const char *read_as(Arena *arena, const Schema *writer, const Schema *reader, Str bytes)
{
    AvroValue written;
    AvroValue read;
    Error error = {0};
    if (!avro_decode(arena, writer, bytes, &written, &error))
        return with_single_quotes(arena, str_from(error.message));
    if (!reader)
        return json_text(arena, avro_render(arena, &written));
    AvroMatcher matcher = {.arena = arena};
    AvroResolver resolver = {arena, &matcher, AVRO_BEST_MATCH, avro_default_steps(reader)};
    if (!avro_resolve(&resolver, &written, avro_model(reader)->root, NULL, &read, &error))
        return with_single_quotes(arena, str_from(error.message));
    return json_text(arena, avro_render(arena, &read));
}

static const Decoding values[] = {
    {"'null'", STR_INIT(""), "null"},
    {"'boolean'", STR_INIT("\0"), "false"},
    {"'int'", STR_INIT("\x81\x01"), "-65"},
    {"'long'", STR_INIT(LONGEST), "-9223372036854775808"},
    {"'float'", STR_INIT("\xCD\xCC\xCC\x3D"), "0.1"},
    {"'double'", STR_INIT("\0\0\0\0\0\0\xF0\xFF"), "'-Infinity'"},
    {"'bytes'", STR_INIT("\x04\0\xAB"), "'0x00ab'"},
    {"'string'", STR_INIT("\x04é"), "'é'"},
    {ENUM("E", "'A','B'"), STR_INIT("\x02"), "'B'"},
    {ARRAY("'int'"), STR_INIT("\x04\x02\x04\0"), "[1,2]"},
    {MAP(NULLABLE("'int'")), STR_INIT("\x04\x02k\0\x02l\x02\x06\0"), "{'k':null,'l':3}"},
    {LIST, STR_INIT("\x02\0"), "{'next':{'next':null}}"},
    {DECIMAL(5, 2), STR_INIT("\x04\xCF\xC7"), "-123.45"},
    {DECIMAL(5, 2), STR_INIT("\x02\x80"), "-1.28"},
    {DECIMAL(5, 2), STR_INIT("\x02\0"), "0.00"},
    {DECIMAL(2, 2), STR_INIT("\x02\x7F"), "'0x7f'"},
    {DECIMAL(900, 900), STR_INIT("\x02\x07"), "7E-900"},
    {FIXED_WITH("F", 4, AS_DECIMAL(9, 3)), STR_INIT("\xFF\xFF\xFF\x01"), "-0.255"},
    {LOGICAL("bytes", "big-decimal"), STR_INIT("\x06\x02\x0C\x03"), "12E2"},
    {LOGICAL("int", "date"), STR_INIT("\x90\xAC\x01"), "'2000-02-29'"},
    {LOGICAL("int", "time-millis"), STR_INIT("\x01"), "-1"},
    {LOGICAL("long", "timestamp-micros"), STR_INIT("\x01"), "'1969-12-31T23:59:59.999999Z'"},
    {LOGICAL("long", "timestamp-millis"), STR_INIT(LONGEST), "'-292275055-05-16T16:47:04.192Z'"},
    {FIXED_WITH("F", 16, ",'logicalType':'uuid'"), STR_INIT("0123456789:;<=>?"),
     "'30313233-3435-3637-3839-3a3b3c3d3e3f'"},
    {FIXED_WITH("F", 12, ",'logicalType':'duration'"),
     STR_INIT("\x01\0\0\0\0\x01\0\0\xFF\xFF\xFF\xFF"),
     "{'months':1,'days':256,'milliseconds':4294967295}"},
};

Test(avro_data, decodes_to_what_a_person_can_read_and_encodes_to_the_same_bytes)
{
    SCOPED(arena_release) Arena arena = {0};
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        const Schema *schema = schema_of(&arena, values[i].schema);
        cr_expect_str_eq(read_as(&arena, schema, NULL, values[i].bytes), values[i].expected);
        cr_expect_str_eq(read_as(&arena, schema, schema, values[i].bytes), values[i].expected);
        AvroValue value;
        cr_assert(avro_decode(&arena, schema, values[i].bytes, &value, &(Error){0}));
        cr_expect(str_equal(avro_encode(&arena, &value), values[i].bytes), "%s", values[i].schema);
    }
}

Test(avro_data, reads_any_blocks_and_explains_bad_bytes)
{
    static const Decoding cases[] = {
        {ARRAY("'int'"), STR_INIT("\x03\x04\x02\x04\x02\x06\0"), "[1,2,3]"},
        {"'int'", STR_INIT("\x80"),
         "at byte 0: the data ends too soon: a number is missing or cut short"},
        {"'int'", STR_INIT("\x80\x80\x80\x80\x10"), "at byte 0: an int has more than 32 bits"},
        {"'long'", STR_INIT("\xFF" LONGEST), "at byte 0: a number has more than 64 bits"},
        {"'int'", STR_INIT("\0\0"),
         "at byte 1: the value has ended, but the data goes on to byte 2"},
        {"'boolean'", STR_INIT("\x02"), "at byte 0: a boolean is neither 0 nor 1"},
        {"'bytes'", STR_INIT("\x01"), "at byte 0: a length is negative"},
        {"'bytes'", STR_INIT("\x06z"),
         "at byte 1: the data ends too soon: the value needs 3 bytes and has 1"},
        {ORDER(ARRAY("'string'")), STR_INIT("\x04\0\x02\xFF"),
         "value[1]: at byte 3: a string is not UTF-8"},
        {ENUM("E", "'A'"), STR_INIT("\x02"),
         "at byte 0: there is no symbol number 1: the schema has 1"},
        {"['int']", STR_INIT("\x01"), "at byte 0: there is no branch number -1: the schema has 1"},
        {ARRAY("'null'"), STR_INIT(LONGEST),
         "at byte 0: the data claims far more values than it has bytes"},
        {RECORD("R", FIELD("r", "'R'")), STR_INIT(""),
         "….r.r.r.r.r.r.r.r: at byte 0: values nest deeper than the limit of 1024"},
    };
    SCOPED(arena_release) Arena arena = {0};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        cr_expect_str_eq(read_as(&arena, schema_of(&arena, cases[i].schema), NULL, cases[i].bytes),
                         cases[i].expected);
}

#define ADDED(type, value) RECORD("Order", FIELD_WITH("new", type, "'default':" value))

Test(avro_data, resolves_to_the_readers_type)
{
    static const struct {
        const char *reader, *expected;
    } cases[] = {
        {ORDER(ENUM("E", "'B','A'")), "{'value':'B'}"},
        {ORDER(NULLABLE(ENUM_WITH("E", "'A','C'", ",'default':'C'"))), "{'value':'C'}"},
        {RECORD("Order", FIELD_WITH("state", ENUM("E", "'B'"), "'aliases':['value']")),
         "{'state':'B'}"},
        {ADDED("'float'", "16777217"), "{'new':16777216.0}"},
        {ADDED("'bytes'", "'\\u00ff€'"), "{'new':'0xff3f'}"},
        {ADDED(FIXED("F", 2), "'a'"), "{'new':'0x6100'}"},
        {ADDED(MAP(ARRAY("['null','boolean','long']")), "{'k':[7,true]}"),
         "{'new':{'k':[7,true]}}"},
        {ADDED(RECORD("In", FIELD_WITH("x", "'int'", "'default':1")), "{}"), "{'new':{'x':1}}"},
        {ADDED("'string'", "null"),
         "new: the record lacks this field, and the reader's default is no value of it"},
        {RECORD("Sale", ""), "found Order, expected Sale"},
    };
    SCOPED(arena_release) Arena arena = {0};
    const Schema *writer = schema_of(&arena, ORDER(ENUM("E", "'A','B'")));
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        cr_expect_str_eq(read_as(&arena, writer, schema_of(&arena, cases[i].reader), STR("\x02")),
                         cases[i].expected);
}

/* Whatever decodes must also come back the same from the bytes that it encodes to. */
Test(avro_data, survives_each_value_with_any_byte_changed_or_its_end_cut_off)
{
    SCOPED(arena_release) Arena arena = {0};
    size_t changed = 0;
    for (size_t row = 0; row < COUNT_OF(values); row++) {
        const Schema *schema = schema_of(&arena, values[row].schema);
        Str bytes = values[row].bytes;
        for (size_t trial = 0; trial < 256 * bytes.length; trial++) {
            SCOPED(arena_release) Arena scratch = {0};
            char *damaged = arena_copy(&scratch, bytes.data, bytes.length);
            damaged[trial / 256] = (char)trial;
            Str input = {damaged, bytes.length - (trial % 7 == 0)};
            AvroValue value;
            if (avro_decode(&scratch, schema, input, &value, &(Error){0}))
                changed += strcmp(read_as(&scratch, schema, schema, avro_encode(&scratch, &value)),
                                  read_as(&scratch, schema, NULL, input)) != 0;
        }
    }
    cr_expect_eq(changed, 0);
}
