#include <criterion/criterion.h>

#include "base/buffer.h"
#include "model/sensitive.h"
#include "model/type_name.h"

static void describe(Buffer *out, const Type *type)
{
    static const char *const kinds[TYPE_KIND_COUNT] = {
        "any",  "boolean",   "integer",  "float", "decimal", "string", "binary", "date",
        "time", "timestamp", "duration", "list",  "struct",  "map",    "union",
    };
    static const char *const units[] = {"", " days", " s", " ms", " us", " ns"};
    static const char *const zones[] = {"", " zoned", " local"};
    buffer_format(out, "%s%s%s%s%s", type->is_unsigned ? "u" : "", kinds[type->kind],
                  type->is_counted ? " counting" : "", units[type->unit], zones[type->zoning]);
    if (type->bits || type->longest)
        buffer_format(out, " %d", (int)type->bits + (int)type->longest);
    if (type->precision)
        buffer_format(out, " %u,%d", type->precision, type->scale);
    const Field *parts[] = {type->keys, type->items};
    FieldList children = type->fields.count > 0 ? type->fields : (FieldList){parts, 2};
    for (size_t i = 0; i < children.count; i++) {
        const Field *child = children.items[i];
        if (!child)
            continue;
        buffer_format(out, " (%.*s%s", STR_ARG(child->name), child->name.data ? ": " : "");
        describe(out, child->type);
        buffer_append_text(out, child->is_required ? "!)" : ")");
    }
}

Test(type_name, each_system_s_spelling_is_read)
{
    static const char *const cases[][2] = {
        {"BIGINT", "integer 64"},
        {"int", "integer"},
        {"int8", "integer 64"},
        {"tinyint", "integer 16"},
        {"tinyint(3) unsigned", "uinteger 8"},
        {"INT UNSIGNED", "uinteger 32"},
        {"fixed64", "uinteger 64"},
        {"float", "float 64"},
        {"float4", "float 32"},
        {"double precision", "float 64"},
        {" DECIMAL( 12 , 2 ) ", "decimal 12,2"},
        {"NUMBER", "decimal"},
        {"NUMBER(*)", "decimal"},
        {"NUMBER(*,0)", "decimal 38,0"},
        {"number(5,-2)", "decimal 5,-2"},
        {"character varying(8)", "string 8"},
        {"VARCHAR2(8 CHAR)", "string 8"},
        {"nvarchar(max)", "string"},
        {"varchar[50]", "string 50"},
        {"varchar(8) collate \"C\"", "string 8"},
        {"enum('a)', 'b')", "string"},
        {"fixed_size_binary[16]", "binary 16"},
        {"timestamp", "timestamp"},
        {"timestamp(6) with local time zone", "timestamp us zoned"},
        {"TIMESTAMP WITHOUT TIME ZONE", "timestamp local"},
        {"timestamp[ns, tz=UTC]", "timestamp counting ns zoned"},
        {"local-timestamp-millis", "timestamp counting ms local"},
        {"date32[day]", "date counting days"},
        {"interval day to second", "duration"},
        {"jsonb", "any"},
        {"long or decimal(4, 1)", "union (integer 64) (decimal 4,1)"},
        {"int4[][]", "list (list (integer 32))"},
        {"varchar(3)[]", "list (string 3)"},
        {"FLOAT4[3]", "list (float 32)"},
        {"bigint array", "list (integer 64)"},
        {"repeated uint32", "list (uinteger 32)"},
        {"fixed_size_list<item: int16 not null>[4]", "list (integer 16!)"},
        {"array<geography>", "list (any)"},
        {"map<string, array<decimal(9, 2)>>", "map (string) (list (decimal 9,2))"},
        {"MAP(VARCHAR, BOOLEAN)", "map (string) (boolean)"},
        {"struct<a:long,`b, c`: date>", "struct (a: integer 64) (b, c: date)"},
        {"STRUCT(a TEXT NOT NULL, b DOUBLE[])", "struct (a: string!) (b: list (float 64))"},
    };
    SCOPED(arena_release) Arena arena = {0};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const Type *type = type_from_name(&arena, str_from(cases[i][0]));
        cr_assert_not_null(type, "%s", cases[i][0]);
        Buffer out = {.arena = &arena};
        describe(&out, type);
        cr_expect_str_eq(buffer_text(&out).data, cases[i][1], "%s is %s", cases[i][0], out.data);
    }
}

Test(type_name, what_is_not_understood_is_no_type)
{
    static const char *const cases[] = {
        NULL,         "",          "Phone",      "long raw", "decimal(0)", "decimal(a,b)",
        "decimal(10", "array<int", "struct<,a>", "int,",     "int)",       "decimal(9999999999)",
    };
    SCOPED(arena_release) Arena arena = {0};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        cr_expect_null(type_from_name(&arena, str_from(cases[i])), "%s", cases[i]);
}

Test(type_name, a_struct_with_two_members_of_one_name_is_no_type)
{
    SCOPED(arena_release) Arena arena = {0};
    cr_expect_null(type_from_name(&arena, STR("struct<a: int, b: int, a: string>")));
    cr_expect_null(type_from_name(&arena, STR("struct(a int)(a int)")));
    cr_expect_eq(type_from_name(&arena, STR("struct<a: int, A: int>"))->fields.count, 2);
}

Test(type_name, nesting_is_bounded)
{
    SCOPED(arena_release) Arena arena = {0};
    Buffer name = {.arena = &arena};
    for (int i = 0; i < 100000; i++)
        buffer_append_text(&name, "array<");
    buffer_append_repeated(&name, '>', 100000);
    int depth = 0;
    for (const Type *type = type_from_name(&arena, buffer_text(&name)); type->items; depth++)
        type = type->items->type;
    cr_expect_eq(depth, 32);
}

Test(sensitive, tags_are_matched_by_their_words)
{
    static const char *const marking[] = {
        "pii",  "pii:email", "PII.Sensitive", "PII.NonSensitive", "PersonalData",  "personal_data",
        "gdpr", "PIIData",   "class=secret",  "containsPII",      "pii:free-text",
    };
    static const char *const others[] = {
        "",         "non-pii",         "pii:false",  "PII.None",  "NonSensitive",
        "pii-free", "has_pii_data=no", "philosophy", "secretary",
    };
    for (size_t i = 0; i < COUNT_OF(marking); i++)
        cr_expect(tags_mark_sensitive((StrList){(Str[]){str_from(marking[i])}, 1}), "%s",
                  marking[i]);
    for (size_t i = 0; i < COUNT_OF(others); i++)
        cr_expect_not(tags_mark_sensitive((StrList){(Str[]){str_from(others[i])}, 1}), "%s",
                      others[i]);
}
