#include "dialects/tables/sql_types.h"

#include "base/json_build.h"
#include "model/columns.h"
#include "model/type_name.h"
#include "model/words.h"

enum {
    MOST_LEVELS = 64,
    MOST_FIELDS = 2000000,
};

/* Types that are made of each other can stand for far more than their text shows. */
typedef struct {
    Field *field;
    size_t size;
    size_t height;
    StrList checks;
} Declared;

bool sql_read_name(SqlParser *parser, const char *what, SqlName *name)
{
    SqlScanner *scanner = &parser->scanner;
    StrList parts = {0};
    *name = (SqlName){.position = sql_peek(scanner, 0).position};
    do {
        if (!sql_is_name(sql_peek(scanner, 0)))
            return sql_fail_expecting(scanner, what, parser->error);
        LIST_PUSH(scanner->arena, &parts, sql_token_value(scanner, sql_take(scanner)));
    } while (sql_accept(scanner, "."));
    name->name = parts.items[--parts.count];
    name->qualifier = parts.count > 0 ? str_join(scanner->arena, parts, STR(".")) : (Str){0};
    return true;
}

static bool expect(SqlParser *parser, const char *symbol)
{
    return sql_accept(&parser->scanner, symbol) ||
           sql_fail_expecting(&parser->scanner,
                              str_format(parser->scanner.arena, "\"%s\"", symbol).data,
                              parser->error);
}

bool sql_accept_attribute(SqlParser *parser, Field *field)
{
    SqlScanner *scanner = &parser->scanner;
    SqlTokenKind second = sql_peek(scanner, 1).kind;
    if (sql_accept(scanner, "not null")) {
        field_set_required(field, true);
        return true;
    }
    if ((second != TOKEN_STRING && second != TOKEN_NAME) || !sql_accept(scanner, "comment"))
        return false;
    field->description = sql_token_value(scanner, sql_take(scanner));
    return true;
}

bool sql_read_field(SqlParser *parser, Field **field)
{
    SqlName name;
    TRY(sql_read_name(parser, "a column's name", &name));
    if (name.qualifier.data)
        return error_set_at(parser->error, ERROR_INVALID_SCHEMA, name.position,
                            "a field inside a column can only be declared with that column");
    *field = field_new(parser->scanner.arena, name.name, NULL);
    (*field)->place.position = name.position;
    sql_accept(&parser->scanner, ":");
    return sql_read_type(parser, *field);
}

static void read_attributes(SqlParser *parser, Field *field)
{
    SqlScanner *scanner = &parser->scanner;
    while (!sql_is_at_item_end(scanner) && !sql_sees(scanner, ">")) {
        if (!sql_accept_attribute(parser, field))
            sql_skip(scanner);
    }
}

static bool read_members(SqlParser *parser, Type *type)
{
    HashMap names = {0};
    while (!sql_sees(&parser->scanner, ") >")) {
        Field *member;
        TRY(type->fields.count == 0 || expect(parser, ","));
        TRY(sql_read_field(parser, &member));
        if (hash_map_add(parser->scanner.arena, &names, member->name, member))
            return error_set_at(parser->error, ERROR_INVALID_SCHEMA, member->place.position,
                                "two fields are named \"%.*s\"", STR_ARG(member->name));
        read_attributes(parser, member);
        member->cannot_be_required = !member->is_required && parser->scanner.flavour != SQL_SPARK;
        LIST_PUSH(parser->scanner.arena, &type->fields, member);
    }
    return true;
}

static bool read_part(SqlParser *parser, const Field **part)
{
    Field *field = field_new(parser->scanner.arena, (Str){0}, NULL);
    field->place.position = sql_peek(&parser->scanner, 0).position;
    *part = field;
    TRY(sql_read_type(parser, field));
    read_attributes(parser, field);
    field->cannot_be_required = !field->is_required;
    return true;
}

/* From the opening bracket on. */
static bool read_nested(SqlParser *parser, TypeKind kind, Field *field)
{
    Str name = kind == TYPE_STRUCT ? STR("struct") : kind == TYPE_MAP ? STR("map") : STR("array");
    Type *type = type_new(parser->scanner.arena, (Type){kind, name});
    bool is_angled = sql_token_is(sql_take(&parser->scanner), "<");
    field->type = type;
    if (kind == TYPE_MAP) {
        TRY(read_part(parser, &type->keys) && expect(parser, ","));
        field_set_required((Field *)type->keys, true);
    }
    TRY(kind == TYPE_STRUCT ? read_members(parser, type) : read_part(parser, &type->items));
    return expect(parser, is_angled ? ">" : ")");
}

static bool read_enum(SqlParser *parser, Field *field)
{
    SqlScanner *scanner = &parser->scanner;
    Json *values = json_new_array(scanner->arena);
    field->type = type_new(scanner->arena, (Type){TYPE_STRING});
    field->constraints.allowed = values;
    TRY(expect(parser, "("));
    while (!sql_accept(scanner, ")")) {
        TRY(values->array.count == 0 || expect(parser, ","));
        if (sql_peek(scanner, 0).kind != TOKEN_STRING)
            return sql_fail_expecting(scanner, "a value in quotes", parser->error);
        json_append(scanner->arena, values,
                    json_new_string(scanner->arena, sql_token_value(scanner, sql_take(scanner))));
    }
    return true;
}

/* What a name means that these systems read differently. */
static Str exact_name(SqlFlavour flavour, Str name)
{
    static const struct {
        const char *words;
        const char *postgres, *duckdb, *spark;
    } differing[] = {
        {"float", "double", "float32", "float32"},
        {"timestamp", "timestamp_ntz", "timestamp_ntz", "timestamptz"},
        {"decimal numeric dec", "numeric", "decimal(18,3)", "decimal(10,0)"},
    };
    for (size_t i = 0; i < COUNT_OF(differing); i++) {
        if (word_is_among(name, differing[i].words))
            return str_from(flavour == SQL_SPARK    ? differing[i].spark
                            : flavour == SQL_DUCKDB ? differing[i].duckdb
                                                    : differing[i].postgres);
    }
    return name;
}

static const Type *scalar_named(const SqlParser *parser, Str name)
{
    Arena *arena = parser->scanner.arena;
    SqlFlavour flavour = parser->scanner.flavour;
    const Type *named = type_from_name(arena, exact_name(flavour, name));
    Type *type = type_new(arena, named ? *named : (Type){TYPE_ANY, name});
    if (type->kind == TYPE_UNION || type->kind == TYPE_MAP || type->kind == TYPE_LIST)
        type->kind = TYPE_ANY;
    if (type->kind == TYPE_ANY)
        *type = (Type){TYPE_ANY, name};
    if (parser->keeps_spelling)
        type->name = name;
    type->bits = type_usual_bits(type);
    if (type->kind == TYPE_TIMESTAMP && type->zoning == ZONE_UNSTATED)
        type->zoning = flavour == SQL_SPARK ? ZONE_PRESENT : ZONE_ABSENT;
    if (type->kind == TYPE_TIME && type->zoning == ZONE_ABSENT)
        type->zoning = ZONE_UNSTATED;
    if (flavour == SQL_DUCKDB)
        type->longest = 0;
    return type;
}

static bool use_declared(SqlParser *parser, const Declared *declared, Field *field)
{
    field->type = declared->field->type;
    field->constraints = declared->field->constraints;
    field_set_required(field, field->is_required || declared->field->is_required);
    parser->size += declared->size + declared->checks.count;
    for (size_t i = 0; i < declared->checks.count; i++)
        LIST_PUSH(parser->scanner.arena, &parser->checks, declared->checks.items[i]);
    return (parser->size <= MOST_FIELDS && parser->depth + declared->height <= MOST_LEVELS) ||
           error_set_at(parser->error, ERROR_INVALID_SCHEMA, field->place.position,
                        "with its declared types written out, the script has more than %d fields "
                        "or %d levels",
                        MOST_FIELDS, MOST_LEVELS);
}

static bool read_scalar(SqlParser *parser, Field *field)
{
    SqlScanner *scanner = &parser->scanner;
    SqlName name;
    if (sql_sees(scanner, "not null default primary unique references check constraint generated"))
        return sql_fail_expecting(scanner, "a type", parser->error);
    TRY(sql_read_name(parser, "a type", &name));
    size_t start = scanner->next - 1;
    const Declared *declared = hash_map_get(&parser->types, str_lower(scanner->arena, name.name));
    if (declared)
        return use_declared(parser, declared, field);
    while (sql_sees(scanner, "( precision varying with without local time zone unsigned year "
                             "month day hour minute second to"))
        sql_skip(scanner);
    Str text = str_lower(scanner->arena, sql_text_since(scanner, start));
    field->type = scalar_named(parser, text);
    return true;
}

static bool fail_as_too_deep(const SqlParser *parser)
{
    return error_set_at(parser->error, ERROR_INVALID_SCHEMA, sql_peek(&parser->scanner, 0).position,
                        "types are nested more than %d levels deep", MOST_LEVELS);
}

/* What an enum or a domain said is then said of the items. */
static bool read_dimensions(SqlParser *parser, Field *field, bool was_required)
{
    SqlScanner *scanner = &parser->scanner;
    for (size_t depth = parser->depth; sql_sees(scanner, "[ array"); depth++) {
        if (depth > MOST_LEVELS)
            return fail_as_too_deep(parser);
        sql_accept(scanner, "array");
        if (sql_sees(scanner, "["))
            sql_skip(scanner);
        Field *items = field_new(scanner->arena, (Str){0}, field->type);
        items->constraints = field->constraints;
        items->place = field->place;
        field_set_required(items, field->is_required && !was_required);
        items->cannot_be_required = !items->is_required;
        field->type = type_new(scanner->arena, (Type){TYPE_LIST, STR("array"), .items = items});
        field->constraints = NO_CONSTRAINTS;
        field_set_required(field, was_required);
    }
    return true;
}

bool sql_read_type(SqlParser *parser, Field *field)
{
    SqlScanner *scanner = &parser->scanner;
    bool was_required = field->is_required;
    bool has_arguments = sql_token_is(sql_peek(scanner, 1), "( <");
    field->constraints = NO_CONSTRAINTS;
    parser->size++;
    if (++parser->depth > MOST_LEVELS)
        return fail_as_too_deep(parser);
    if (has_arguments && sql_sees(scanner, "struct row map array")) {
        SqlToken word = sql_take(scanner);
        TypeKind kind = sql_token_is(word, "map")     ? TYPE_MAP
                        : sql_token_is(word, "array") ? TYPE_LIST
                                                      : TYPE_STRUCT;
        TRY(read_nested(parser, kind, field));
    } else {
        TRY(has_arguments && sql_accept(scanner, "enum") ? read_enum(parser, field)
                                                         : read_scalar(parser, field));
    }
    parser->depth--;
    return read_dimensions(parser, field, was_required);
}

static size_t height_of(const Field *field)
{
    const Type *type = field ? field->type : NULL;
    size_t height = 0;
    for (size_t i = 0; type && i < type->fields.count + 2; i++) {
        size_t part = 1 + height_of(i == 0   ? type->items
                                    : i == 1 ? type->keys
                                             : type->fields.items[i - 2]);
        height = MAX_OF(height, part);
    }
    return height;
}

static void read_domain_options(SqlParser *parser, Field *domain)
{
    SqlScanner *scanner = &parser->scanner;
    while (sql_peek(scanner, 0).kind != TOKEN_END) {
        size_t start = scanner->next;
        bool is_check = sql_accept(scanner, "check");
        if (!sql_accept_attribute(parser, domain))
            sql_skip(scanner);
        if (is_check)
            LIST_PUSH(scanner->arena, &parser->checks, sql_text_since(scanner, start));
    }
}

bool sql_declare_type(SqlParser *parser, bool is_domain)
{
    SqlScanner *scanner = &parser->scanner;
    Arena *arena = scanner->arena;
    size_t size_before = parser->size;
    SqlName name;
    sql_accept(scanner, "if not exists");
    TRY(sql_read_name(parser, "a type's name", &name));
    Field *field = field_new(arena, name.name, NULL);
    field->place.position = name.position;
    if (!sql_accept(scanner, "as") && !is_domain)
        return true;
    TRY(sql_sees(scanner, "(") ? read_nested(parser, TYPE_STRUCT, field)
                               : sql_read_type(parser, field));
    read_domain_options(parser, field);
    Declared entry = {field, parser->size - size_before, height_of(field), parser->checks};
    parser->checks = (StrList){0};
    hash_map_put(arena, &parser->types, str_lower(arena, name.name),
                 arena_copy(arena, &entry, sizeof entry));
    return true;
}

bool sql_alter_type(SqlParser *parser)
{
    SqlScanner *scanner = &parser->scanner;
    Arena *arena = scanner->arena;
    SqlName name;
    TRY(sql_read_name(parser, "a type's name", &name));
    const Declared *declared = hash_map_get(&parser->types, str_lower(arena, name.name));
    if (!declared || sql_sees(scanner, "owner"))
        return true;
    Json *values = (Json *)declared->field->constraints.allowed;
    if (!values || !sql_accept(scanner, "add value"))
        return error_set_at(parser->error, ERROR_INVALID_SCHEMA, name.position,
                            "this change to \"%.*s\" cannot be followed: declare the type as it is "
                            "now",
                            STR_ARG(name.name));
    sql_accept(scanner, "if not exists");
    json_append(arena, values, json_new_string(arena, sql_token_value(scanner, sql_take(scanner))));
    return true;
}
