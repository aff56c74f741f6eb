#include "tests/unit/avro/support.h"

#define CITY FIELD("city", "'string'")
#define ZIP FIELD("zip", "'string'")
#define INT_FIELD(name) FIELD(name, "'int'")
#define ALIASED(name, alias) FIELD_WITH(name, "'int'", "'aliases':['" alias "']")
#define ALIAS(name) ",'aliases':['" name "']"
#define LIST(type) RECORD("Node", FIELD("next", NULLABLE("'Node'")) "," FIELD("value", type))

typedef struct {
    const char *writer, *reader, *expected;
} Pair;

static void expect_findings(const Pair *pairs, size_t count)
{
    SCOPED(arena_release) Arena arena = {0};
    for (const Pair *pair = pairs; pair < pairs + count; pair++) {
        const char *found = summary_of(&arena, findings_of(&arena, pair->writer, pair->reader));
        cr_expect_str_eq(found, pair->expected, "writer %s, reader %s: %s", pair->writer,
                         pair->reader, found);
    }
}

Test(avro_compare, numbers_widen_and_text_is_bytes_but_nothing_else_changes_kind)
{
    static const char *const kinds[] = {
        "'null'",        "'boolean'",      "'int'",      "'long'",       "'float'",
        "'double'",      "'bytes'",        "'string'",   ARRAY("'int'"), MAP("'int'"),
        RECORD("T", ""), ENUM("T", "'A'"), FIXED("T", 1)};
    /* A row is a writer and a column a reader: y for yes, w for with a warning. */
    static const char *const readable[] = {
        "y............", ".y...........", "..yywy.......", "...yww.......", "....yy.......",
        ".....y.......", "......yw.....", "......yy.....", "........y....", ".........y...",
        "..........y..", "...........y.", "............y",
    };
    SCOPED(arena_release) Arena arena = {0};
    for (size_t writer = 0; writer < COUNT_OF(kinds); writer++) {
        char row[COUNT_OF(kinds) + 1] = {0};
        for (size_t reader = 0; reader < COUNT_OF(kinds); reader++) {
            FindingList found = findings_of(&arena, kinds[writer], kinds[reader]);
            row[reader] = 'y';
            if (found.count > 0)
                row[reader] = strcmp(finding_rule_name(found.items[0].rule), "TYPE_MISMATCH") == 0
                                  ? '.'
                                  : 'w';
        }
        cr_expect_str_eq(row, readable[writer], "writer %s: %s", kinds[writer], row);
    }
}

Test(avro_compare, fields_pair_by_name_or_the_readers_alias)
{
    static const Pair pairs[] = {
        {RECORD("R", CITY "," ZIP), RECORD("R", ZIP "," CITY), ""},
        {RECORD("R", CITY "," ZIP), RECORD("R", ZIP), ""},
        {RECORD("R", ""), RECORD("R", FIELD_WITH("a", NULLABLE("'int'"), "'default':1")), ""},
        {RECORD("R", ""), RECORD("R", CITY "," FIELD("a", NULLABLE("'int'"))),
         "READER_FIELD_MISSING_DEFAULT_VALUE R.city; READER_FIELD_MISSING_DEFAULT_VALUE R.a"},
        {RECORD("R", INT_FIELD("a")), RECORD("R", ALIASED("b", "a")), ""},
        {RECORD("R", ALIASED("b", "a")), RECORD("R", INT_FIELD("a")),
         "READER_FIELD_MISSING_DEFAULT_VALUE R.a"},
        {RECORD("R", FIELD("a", "'long'")), RECORD("R", ALIASED("b", "a")), "TYPE_MISMATCH R.b"},
        {RECORD("R", INT_FIELD("a") "," INT_FIELD("b")), RECORD("R", ALIASED("b", "a")),
         "AMBIGUOUS_FIELD_ALIAS R.b"},
        {RECORD("R", INT_FIELD("a")), RECORD("R", ALIASED("a", "a")), "AMBIGUOUS_FIELD_ALIAS R.a"},
        {RECORD("R", INT_FIELD("a") "," INT_FIELD("b")),
         "[" RECORD("Other", ALIASED("b", "a")) "," RECORD("R", "") "]",
         "AMBIGUOUS_FIELD_ALIAS Other.b"},
        {RECORD("R", INT_FIELD("a")), RECORD("R", INT_FIELD("a") "," ALIASED("b", "a")),
         "warning FIELD_TAKEN_BY_ALIAS R.a"},
        {RECORD("R", INT_FIELD("a")), RECORD("R", ALIASED("b", "a") "," ALIASED("c", "a")),
         "warning FIELD_TAKEN_BY_ALIAS R.b"},
        {RECORD("R", ""), RECORD("R", FIELD_WITH("a", ENUM("E", "'A'"), "'default':'B'")),
         "warning UNUSABLE_DEFAULT R.a"},
        {RECORD("R", ""), RECORD("R", FIELD_WITH("a", "'R'", "'default':{}")),
         "warning UNUSABLE_DEFAULT R.a"},
    };
    expect_findings(pairs, COUNT_OF(pairs));
}

Test(avro_compare, named_types_pair_by_short_name_or_the_readers_alias)
{
    static const Pair pairs[] = {
        {RECORD("a.R", ""), RECORD("b.R", ""), ""},
        {RECORD("a.R", ""), RECORD_WITH("a.S", ALIAS("R"), ""), ""},
        {RECORD("a.R", ""), RECORD_WITH("b.S", ALIAS("a.R"), ""), ""},
        {RECORD("a.R", ""), RECORD_WITH("b.S", ALIAS("R"), ""), "NAME_MISMATCH S"},
        {RECORD("R", ""), RECORD_WITH("b.S", ALIAS(".R"), ""), "NAME_MISMATCH S"},
        {RECORD_WITH("R", ALIAS("S"), ""), RECORD("S", CITY),
         "NAME_MISMATCH S; READER_FIELD_MISSING_DEFAULT_VALUE S.city"},
        {ORDER(FIXED("F", 1)), ORDER(FIXED("G", 2)),
         "NAME_MISMATCH Order.value; FIXED_SIZE_MISMATCH Order.value"},
        {ENUM("E", "'A','B'"), ENUM("E", "'C','B','A'"), ""},
        {ENUM("E", "'A','B'"), ENUM_WITH("E", "'A'", ",'default':'A'"), ""},
        {ENUM_WITH("E", "'A','B'", ",'default':'A'"), ENUM("E", "'A'"), "MISSING_ENUM_SYMBOLS E"},
        {RECORD("R", FIELD("a", FIXED("F", 1)) "," FIELD("b", "'F'")),
         RECORD("R", FIELD("a", FIXED("F", 2)) "," FIELD("b", "'F'")), "FIXED_SIZE_MISMATCH R.a"},
        {LIST("'int'"), LIST("'long'"), ""},
        {LIST("'long'"), LIST("'int'"), "TYPE_MISMATCH Node.value"},
    };
    expect_findings(pairs, COUNT_OF(pairs));
}

Test(avro_compare, every_branch_that_is_written_needs_one_that_reads_it)
{
    static const Pair pairs[] = {
        {"['int','long']", "'long'", ""},
        {"[]", "'long'", ""},
        {"'int'", NULLABLE("'long'"), ""},
        {ORDER("['null','int','string']"), ORDER("'int'"),
         "TYPE_MISMATCH Order.value; TYPE_MISMATCH Order.value"},
        {ORDER("['null','int']"), ORDER("['int']"), "MISSING_UNION_BRANCH Order.value"},
        {ORDER(NULLABLE(MAP(ARRAY("'long'")))), ORDER(NULLABLE(MAP(ARRAY("'int'")))),
         "MISSING_UNION_BRANCH Order.value{}[]"},
        {NULLABLE(RECORD("R", "")), NULLABLE(RECORD("R", CITY)), "MISSING_UNION_BRANCH R.city"},
        {RECORD("a.R", ""), "[" RECORD("a.R", CITY) "," RECORD("b.R", "") "]",
         "warning WRONG_UNION_BRANCH R.city"},
        {RECORD("b.R", ""), "[" RECORD("a.R", CITY) "," RECORD("b.R", "") "]",
         "warning WRONG_UNION_BRANCH R.city"},
        {RECORD("a.R", ""), "[" RECORD("a.R", "") "," RECORD("b.R", CITY) "]", ""},
        {"['long','float']", "['float','long']", "warning NUMBER_ROUNDED (root)"},
        {"['float','long']", "['null','float','long']", ""},
    };
    expect_findings(pairs, COUNT_OF(pairs));
}

Test(avro_compare, a_new_namespace_draws_a_warning_only_where_javas_library_trips_on_it)
{
    static const Pair pairs[] = {
        {RECORD("a.R", INT_FIELD("x")), RECORD("b.R", ALIASED("y", "x")),
         "warning FIELD_ALIAS_IGNORED R.y"},
        {RECORD("a.R", INT_FIELD("x")), RECORD_WITH("b.R", ALIAS("a.R"), ALIASED("y", "x")), ""},
        {RECORD("a.R", INT_FIELD("x")), RECORD("b.R", ALIASED("x", "w")), ""},
        {ENUM("a.E", "'A'"), ENUM("b.E", "'A','B'"), ""},
        {NULLABLE(ENUM("a.E", "'A'")), NULLABLE(ENUM("b.E", "'A'")), ""},
        {NULLABLE(ENUM("a.E", "'A'")), NULLABLE(ENUM("b.E", "'A','B'")),
         "warning BRANCH_NAMESPACE_CHANGED (root)"},
        {NULLABLE(ENUM("a.E", "'A'")), NULLABLE(ENUM_WITH("b.E", "'A','B'", ALIAS("a.E"))), ""},
        {NULLABLE(FIXED("a.F", 1)), "[" FIXED("b.F", 1) ",'null']",
         "warning BRANCH_NAMESPACE_CHANGED (root)"},
        {RECORD("a.R", ""), NULLABLE(RECORD("b.R", "")), ""},
    };
    expect_findings(pairs, COUNT_OF(pairs));
}

Test(avro_compare, changes_that_keep_every_value_draw_no_warning)
{
    static const Pair pairs[] = {
        {DECIMAL(6, 2), DECIMAL(9, 2), ""},
        {DECIMAL(6, 0), "{'type':'bytes','logicalType':'decimal','precision':6}", ""},
        {DECIMAL(2, 3), DECIMAL(2, 4), ""},
        {"'int'", LOGICAL("long", "timestamp-millis"), ""},
        {LOGICAL("int", "date"), "'long'", ""},
        {LOGICAL("string", "uuid"), "'bytes'", ""},
        {LOGICAL("string", "uuid"), LOGICAL("string", "uuid"), ""},
        {FIXED("F", 16), FIXED_WITH("F", 16, ",'logicalType':'uuid'"), ""},
        {LOGICAL("long", "date"), LOGICAL("long", "time-micros"), ""},
        {LOGICAL("long", "cents"), LOGICAL("long", "mills"), ""},
    };
    expect_findings(pairs, COUNT_OF(pairs));
}

static const struct {
    Direction direction;
    const char *writer, *reader, *message, *fix;
} wordings[] = {
    {DIRECTION_BACKWARD, ORDER("'long'"), ORDER("'int'"),
     "field 'Order.value' is long in version 1 but is int in the new schema, and long cannot be "
     "read as int",
     "keep the type long, and put the int in a new field with a default; or use a union of both "
     "types"},
    {DIRECTION_FORWARD, ORDER("'long'"), ORDER("'int'"),
     "field 'Order.value' is long in the new schema but is int in version 1, and long cannot be "
     "read as int",
     "keep the type int, and write the long to a new field with a default"},
    {DIRECTION_BACKWARD, RECORD("R", INT_FIELD("qty")), RECORD("R", INT_FIELD("count")),
     "field 'R.count' has no default in the new schema, and version 1 does not write it",
     "if 'count' was 'qty', add 'aliases': ['qty'] to it; otherwise give it a default"},
    {DIRECTION_FORWARD, RECORD("R", ""), RECORD("R", CITY),
     "field 'R.city' has no default in version 1, and the new schema does not write it",
     "keep 'city'; or give it a default first, and remove it once every reader has that"},
    {DIRECTION_BACKWARD, ORDER(NULLABLE(RECORD("To", ""))),
     ORDER(NULLABLE(RECORD("To", FIELD("zip", NULLABLE("'int'"))))),
     "field 'To.zip' has no default in the new schema, and version 1 does not write it; so no "
     "branch of the union in field 'Order.value' reads To",
     "add 'default': null to 'zip'"},
    {DIRECTION_BACKWARD, ORDER(NULLABLE(RECORD("To", ""))), ORDER(NULLABLE(RECORD("At", ""))),
     "field 'Order.value' can be To in version 1 but is At or null in the new schema, with no "
     "branch that reads it",
     "keep the name To, or add 'To' to the aliases of At"},
    {DIRECTION_FORWARD, ENUM("E", "'A','B','C','D','F','G','H','I'"), ENUM("E", "'B'"),
     "the top-level type can be A, C, D, F, G and 2 more in the new schema, but in version 1 enum "
     "E has no such symbol and no default",
     "give the enum a 'default' symbol first, and add A, C, D, F, G and 2 more once every reader "
     "has that"},
    {DIRECTION_FORWARD, ORDER(DECIMAL(9, 2)), ORDER(DECIMAL(9, 3)),
     "field 'Order.value' is decimal(9, 2) in the new schema but decimal(9, 3) in version 1: the "
     "digits are not rescaled, so 123.45 is read as 12.345",
     "keep decimal(9, 3), and put values of the new scale in a new field with a default"},
};

Test(avro_compare, a_finding_names_the_cause_and_tells_the_new_schemas_author_what_to_do)
{
    SCOPED(arena_release) Arena arena = {0};
    for (size_t i = 0; i < COUNT_OF(wordings); i++) {
        Comparison comparison =
            comparison_of(&arena, schema_of(&arena, wordings[i].writer),
                          schema_of(&arena, wordings[i].reader), wordings[i].direction);
        avro_format.compare(&comparison);
        cr_assert_eq(comparison.findings.count, 1, "%s", wordings[i].message);
        const Finding *finding = &comparison.findings.items[0];
        cr_expect_str_eq(with_single_quotes(&arena, finding->message), wordings[i].message);
        cr_expect_str_eq(with_single_quotes(&arena, finding->fix), wordings[i].fix);
    }
}

Test(avro_compare, a_finding_points_into_the_import_that_holds_it)
{
    SCOPED(arena_release) Arena arena = {0};
    const Schema *old_item = schema_of(&arena, RECORD("Item", FIELD("sku", "\n 'string'")));
    const Schema *new_item = schema_of(&arena, RECORD("Item", FIELD("sku", "\n\n  'int'")));
    FindingList found =
        findings_between(&arena, schema_importing(&arena, ORDER("'Item'"), old_item),
                         schema_importing(&arena, ORDER("'Item'"), new_item));
    cr_assert_str_eq(summary_of(&arena, found), "TYPE_MISMATCH Item.sku");
    SchemaPlace written = found.items[0].in_writer;
    SchemaPlace read = found.items[0].in_reader;
    cr_expect(written.schema == old_item && written.position.line == 2 &&
              written.position.column == 2);
    cr_expect(read.schema == new_item && read.position.line == 3 && read.position.column == 3);
}
