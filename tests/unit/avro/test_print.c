#include "tests/unit/avro/support.h"

typedef struct {
    const char *text;
    const char *stored;     /* NULL: the text */
    const char *normalized; /* NULL: what is stored */
} Printing;

static const Printing printings[] = {
    {"/* why */ {'type' : 'long', 'doc': 'dropped'}", "'long'"},
    {"{'z':1,'items':'int','a':{'y':1,'x':2},'type':'array'}",
     "{'type':'array','items':'int','z':1,'a':{'y':1,'x':2}}",
     "{'type':'array','items':'int','a':{'x':2,'y':1},'z':1}"},
    {"{'aliases':['Z','b.A','Z'],'p':1,'fields':[],'doc':'','name':'c.R','type':'error'}",
     "{'type':'error','name':'R','namespace':'c','doc':'','fields':[],'p':1,'aliases':['Z','b.A']}",
     "{'type':'record','name':'R','namespace':'c','fields':[],'p':1,'aliases':['b.A','Z']}"},
    {RECORD("R", "{'p':1,'aliases':['y','x'],'order':'IGNORE','default':1,'doc':'','type':'int','"
                 "name':'f'}"),
     RECORD("R", "{'name':'f','type':'int','doc':'','default':1,'order':'ignore','aliases':['y','x'"
                 "],'p':1}"),
     RECORD("R", "{'name':'f','type':'int','doc':'','default':1,'order':'ignore','aliases':['x','y'"
                 "],'p':1}")},
    {"{'p':1,'default':'B','symbols':['B','A'],'name':'E','type':'enum'}",
     ENUM_WITH("E", "'B','A'", ",'default':'B','p':1")},
    {RECORD("R", FIELD("a", "'F'") "," FIELD("b", FIXED("F", 2))),
     RECORD("R", FIELD("a", FIXED("F", 2)) "," FIELD("b", "'F'"))},
    {RECORD("a.R", FIELD("x", "[" RECORD("a.In", "") ",{'type':'a.R','p':1}]")),
     "{'type':'record','name':'R','namespace':'a','fields':[" FIELD(
         "x", "[" RECORD("In", "") ",'R']") "]}"},
    {"{'type':'record','name':'R','namespace':'a','fields':[{'name':'x','type':"
     "{'type':'fixed','name':'Bare','namespace':'','size':1}},{'name':'y','type':'Bare'}]}"},
    {"{'type':'record','name':'int','namespace':'a','fields':[{'name':'x','type':'a.int'}]}"},
    {"{'type':'int','n':[1.50,2e3,1e7,0.001,0.00099,-0,-0.0,5e-324,1e999,36893488147419103232]}",
     "{'type':'int','n':[1.5,2000.0,1.0E7,0.001,9.9E-4,0,-0.0,4.9E-324,'Infinity',"
     "36893488147419103232]}"},
    {"{'type':'int','s':'\\u00e9\\/\\u001f'}", "{'type':'int','s':'é/\\u001F'}"},
    {RECORD("R", FIELD_WITH("f", "'float'", "'default':'33554433'")),
     RECORD("R", FIELD_WITH("f", "'float'", "'default':3.3554433E7")),
     RECORD("R", FIELD_WITH("f", "'float'", "'default':3.3554432E7"))},
    {RECORD("R", FIELD_WITH("f", MAP(NULLABLE("'double'")), "'default':{'b':3,'a':null}")), NULL,
     RECORD("R", FIELD_WITH("f", MAP(NULLABLE("'double'")), "'default':{'a':null,'b':3.0}"))},
    {"{'type':'bytes','scale':1,'a':0,'precision':4,'logicalType':'decimal'}", NULL,
     "{'type':'bytes','logicalType':'decimal','precision':4,'scale':1,'a':0}"},
    {"{'type':'bytes','scale':0,'a':0,'precision':4,'logicalType':'decimal'}", NULL,
     "{'type':'bytes','logicalType':'decimal','precision':4,'a':0,'scale':0}"},
    {FIXED_WITH("F", 1, ",'precision':3,'logicalType':'decimal','a':0"), NULL,
     FIXED_WITH("F", 1, ",'a':0,'logicalType':'decimal','precision':3")},
};

Test(avro_print, stores_and_normalizes_as_confluent_does_and_then_changes_nothing)
{
    SCOPED(arena_release) Arena arena = {0};
    for (size_t i = 0; i < COUNT_OF(printings); i++) {
        const Printing *row = &printings[i];
        const char *stored = row->stored ? row->stored : row->text;
        const char *normalized = row->normalized ? row->normalized : stored;
        const Schema *schema = schema_of(&arena, row->text);
        cr_expect_str_eq(printed(&arena, schema, PRINT_STORED), stored);
        cr_expect_str_eq(printed(&arena, schema, PRINT_SERIALIZED), stored);
        cr_expect_str_eq(printed(&arena, schema, PRINT_NORMALIZED), normalized);
        cr_expect_str_eq(printed(&arena, schema_of(&arena, stored), PRINT_STORED), stored);
        cr_expect_str_eq(printed(&arena, schema_of(&arena, normalized), PRINT_NORMALIZED),
                         normalized);
    }
}

#define KIND ENUM("Kind", "'HOME'")
#define PLACE RECORD("Place", FIELD("kind", KIND))

Test(avro_print, an_imports_top_type_goes_by_name_unless_resolved)
{
    static const struct {
        const char *text, *stored, *resolved;
    } cases[] = {
        {ORDER("'Place'"), ORDER("'Place'"), ORDER(PLACE)},
        {ORDER(PLACE), ORDER("'Place'"), ORDER(PLACE)},
        {"['Kind','Place']", "[" KIND ",'Place']",
         "[" KIND "," RECORD("Place", FIELD("kind", "'Kind'")) "]"},
    };
    SCOPED(arena_release) Arena arena = {0};
    const Schema *between = schema_importing(&arena, ARRAY("'Place'"), schema_of(&arena, PLACE));
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const Schema *schema = schema_importing(&arena, cases[i].text, between);
        cr_expect_str_eq(printed(&arena, schema, PRINT_STORED), cases[i].stored);
        cr_expect_str_eq(printed(&arena, schema, PRINT_RESOLVED), cases[i].resolved);
        cr_expect_str_eq(printed(&arena, schema, PRINT_MATCH_KEY),
                         printed(&arena, schema_of(&arena, cases[i].resolved), PRINT_MATCH_KEY));
    }
}

#define PRICE(amount) RECORD("Price", FIELD_WITH("net", "'double'", "'default':" amount))

Test(avro_print, a_record_inside_an_import_keeps_the_imports_spelling_of_defaults)
{
    static const char *const texts[] = {ORDER("'Price'"), ORDER(PRICE("0")), ORDER(PRICE("0.0"))};
    SCOPED(arena_release) Arena arena = {0};
    const Schema *offer = schema_of(&arena, RECORD("Offer", FIELD("price", PRICE("0"))));
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        const Schema *schema = schema_importing(&arena, texts[i], offer);
        cr_expect_str_eq(printed(&arena, schema, PRINT_STORED), ORDER(PRICE("0")));
        cr_expect_str_eq(printed(&arena, schema, PRINT_NORMALIZED), ORDER(PRICE("0")));
    }
    cr_expect_null(try_schema(&arena, ORDER(PRICE("0.5")), offer, &(Error){0}));
    cr_expect_str_eq(printed(&arena, schema_of(&arena, PRICE("0")), PRINT_NORMALIZED),
                     PRICE("0.0"));
}

Test(avro_print, the_match_key_ignores_order_but_not_docs_aliases_or_defaults)
{
    static const struct {
        const char *left, *right;
        bool match;
    } cases[] = {
        {"{'type':'int','a':{'x':1,'y':2},'b':2}", "{'b':2,'a':{'y':2,'x':1},'type':'int'}", true},
        {RECORD_WITH("R", ",'aliases':['A','B']", ""), RECORD_WITH("R", ",'aliases':['B','A']", ""),
         true},
        {RECORD("R", ""), RECORD_WITH("R", ",'aliases':['A']", ""), false},
        {RECORD("R", ""), RECORD_WITH("R", ",'doc':''", ""), false},
        {RECORD("R", FIELD_WITH("f", "'float'", "'default':1")),
         RECORD("R", FIELD_WITH("f", "'float'", "'default':1.0")), false},
        {"['int','null']", "['null','int']", false},
    };
    SCOPED(arena_release) Arena arena = {0};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *left = printed(&arena, schema_of(&arena, cases[i].left), PRINT_MATCH_KEY);
        const char *right = printed(&arena, schema_of(&arena, cases[i].right), PRINT_MATCH_KEY);
        cr_expect_eq(strcmp(left, right) == 0, cases[i].match, "%s and %s", left, right);
    }
}
