/* Follows a script statement by statement. */
#include "dialects/tables/sql.h"
#include "dialects/tables/sql_effects.h"
#include "dialects/tables/sql_table.h"
#include "model/columns.h"
#include "model/words.h"

enum {
    MOST_INHERITED = 2000000
};

typedef struct {
    SqlParser parser;
    LIST_OF(SqlTable *) tables;
    HashMap by_name;  /* in lower case: with its qualifier, and the first of each name without */
    HashMap by_index; /* by the name of each unique index */
    SqlEffects effects;
} Script;

/* Takes the words up to a table's name. A temporary table is nobody else's concern. */
static bool accept_create_table(SqlScanner *scanner)
{
    scanner->next = 0;
    if (!sql_accept(scanner, "create"))
        return false;
    while (sql_sees(scanner, "or replace refresh unlogged external foreign streaming live"))
        sql_take(scanner);
    if (!sql_accept(scanner, "table"))
        return false;
    sql_accept(scanner, "if not exists");
    return true;
}

typedef struct {
    bool creates_table;
    bool is_template;
    bool has_types_of_duckdb;
    bool has_types_of_spark;
    SqlFlavour flavour;
} Survey;

static void survey_table(SqlScanner *scanner, Survey *survey)
{
    do
        sql_take(scanner);
    while (sql_accept(scanner, "."));
    survey->creates_table |= sql_sees(scanner, "(");
    for (size_t i = 0; sql_peek(scanner, i).kind != TOKEN_END; i++) {
        SqlToken third = sql_peek(scanner, i + 2);
        if (sql_token_is(sql_peek(scanner, i + 1), "using"))
            survey->has_types_of_spark |= sql_token_is(third, "delta iceberg parquet hudi orc");
        if (!sql_token_is(sql_peek(scanner, i), "( ,"))
            continue;
        survey->has_types_of_spark |= sql_token_is(third, "string timestamp_ntz");
        survey->has_types_of_duckdb |=
            sql_token_is(third, "hugeint uhugeint ubigint uinteger usmallint utinyint blob "
                                "timestamp_ns") ||
            (sql_token_is(third, "struct map enum") && sql_token_is(sql_peek(scanner, i + 3), "("));
    }
}

static Survey survey_script(const DialectFile *file)
{
    SCOPED(arena_release) Arena scratch = {0};
    SqlScanner scanner = sql_scanner(&scratch, file->text, sql_flavour_or_postgres(file->sql));
    Survey survey = {0};
    scanner.is_guessing = file->sql == SQL_UNSTATED;
    for (bool is_sound = true; is_sound && scanner.rest.length > 0;) {
        is_sound = sql_scan_statement(&scanner, &(Error){0});
        for (size_t i = 0; i < scanner.tokens.count; i++)
            survey.is_template |= sql_token_is(sql_peek(&scanner, i), "{") &&
                                  sql_token_is(sql_peek(&scanner, i + 1), "{ % #");
        if (accept_create_table(&scanner))
            survey_table(&scanner, &survey);
    }
    survey.flavour = scanner.flavour;
    if (scanner.is_guessing && scanner.flavour == SQL_POSTGRES)
        survey.flavour = survey.has_types_of_duckdb  ? SQL_DUCKDB
                         : survey.has_types_of_spark ? SQL_SPARK
                                                     : SQL_POSTGRES;
    return survey;
}

bool sql_detect(const DialectFile *file)
{
    Str extension = {0};
    str_split_last(file->path, '.', &(Str){0}, &extension);
    if (word_is_among(extension, "json yaml yml avsc proto jsonschema"))
        return false;
    Survey survey = survey_script(file);
    return survey.creates_table && !survey.is_template;
}

static Str key_of(Arena *arena, SqlName name)
{
    Str whole =
        name.qualifier.data ? str_concat_with(arena, name.qualifier, '.', name.name) : name.name;
    return str_lower(arena, whole);
}

/* NULL if the script has not created it. */
static SqlTable *find_table(const Script *script, SqlName name)
{
    Arena *arena = script->parser.scanner.arena;
    SqlTable *table = hash_map_get(&script->by_name, key_of(arena, name));
    if (!table && name.qualifier.data) {
        table = hash_map_get(&script->by_name, str_lower(arena, name.name));
        table = table && !table->schema.qualifier.data ? table : NULL;
    }
    return table && !table->is_dropped && table_is_named(&table->schema, name.name) ? table : NULL;
}

static void name_table(Script *script, SqlTable *table, SqlName name)
{
    Arena *arena = script->parser.scanner.arena;
    table->record->name = name.name;
    if (!find_table(script, (SqlName){.name = name.name}))
        hash_map_put(arena, &script->by_name, str_lower(arena, name.name), table);
    hash_map_put(arena, &script->by_name, key_of(arena, name), table);
}

static bool read_table_name(Script *script, SqlTable **table)
{
    SqlName name;
    TRY(sql_read_name(&script->parser, "a table's name", &name));
    *table = find_table(script, name);
    return true;
}

static bool inherit(Script *script, SqlTable *table)
{
    SqlParser *parser = &script->parser;
    SourcePosition position = sql_peek(&parser->scanner, 0).position;
    SqlTable *other;
    TRY(read_table_name(script, &other));
    if (!other)
        return error_set_at(parser->error, ERROR_INVALID_SCHEMA, position,
                            "\"%.*s\" takes columns from this table, which the script does not "
                            "create",
                            STR_ARG(table->record->name));
    sql_table_inherit(parser, table, other);
    sql_skip_until(&parser->scanner, "");
    return parser->size <= MOST_INHERITED ||
           error_set_at(parser->error, ERROR_INVALID_SCHEMA, position,
                        "the tables have more than %d columns in all", MOST_INHERITED);
}

/* After the opening parenthesis. DuckDB allows a comma at the end. A constraint may name a column
 * that comes after it, so those are read last. */
static bool read_elements(Script *script, SqlTable *table, bool are_tables)
{
    SqlScanner *scanner = &script->parser.scanner;
    LIST_OF(size_t) constraints = {0};
    while (!sql_accept(scanner, ")")) {
        if (sql_sees_constraint(scanner)) {
            LIST_PUSH(scanner->arena, &constraints, scanner->next);
            sql_skip_until(scanner, "");
        } else if (are_tables || sql_accept(scanner, "like")) {
            TRY(inherit(script, table));
        } else {
            TRY(sql_table_read_element(&script->parser, table));
        }
        if (!sql_accept(scanner, ",") && !sql_sees(scanner, ")"))
            return sql_fail_expecting(scanner, "a comma or \")\"", script->parser.error);
    }
    size_t end = scanner->next;
    for (size_t i = 0; i < constraints.count; i++) {
        scanner->next = constraints.items[i];
        TRY(sql_table_read_element(&script->parser, table));
    }
    scanner->next = end;
    return true;
}

/* Hive declares the columns of a partition apart from the others. */
static bool accept_partition_columns(SqlScanner *scanner)
{
    return !sql_token_is(sql_peek(scanner, 4), ", ) ( .") &&
           sql_accept(scanner, "partitioned by (");
}

static bool read_clauses(Script *script, SqlTable *table)
{
    SqlScanner *scanner = &script->parser.scanner;
    while (sql_peek(scanner, 0).kind != TOKEN_END && !sql_sees(scanner, "select")) {
        if (sql_sees(scanner, "create alter"))
            return sql_fail_expecting(scanner, "a semicolon", script->parser.error);
        if (sql_accept(scanner, "comment"))
            table->record->description = sql_read_comment(scanner);
        else if (sql_accept(scanner, "inherits ("))
            TRY(read_elements(script, table, true));
        else if (accept_partition_columns(scanner))
            TRY(read_elements(script, table, false));
        else
            sql_skip(scanner);
    }
    return true;
}

static bool create_table(Script *script)
{
    SqlParser *parser = &script->parser;
    SqlScanner *scanner = &parser->scanner;
    bool yields = sql_token_is(scanner->tokens.items[scanner->next - 1], "exists");
    SqlName name;
    TRY(sql_read_name(parser, "a table's name", &name));
    SqlTable *earlier = find_table(script, name);
    if (earlier && str_equal(earlier->schema.qualifier, name.qualifier)) {
        if (scanner->flavour == SQL_POSTGRES && !str_equal(earlier->record->name, name.name))
            return error_set_at(parser->error, ERROR_INVALID_SCHEMA, name.position,
                                "\"%.*s\" and \"%.*s\" differ only in their letter case, so they "
                                "cannot be told apart",
                                STR_ARG(name.name), STR_ARG(earlier->record->name));
        if (yields)
            return true;
        earlier->is_dropped = true;
    }
    SqlTable *table = sql_table_new(scanner->arena, name);
    LIST_PUSH(scanner->arena, &script->tables, table);
    name_table(script, table, name);
    if (sql_accept(scanner, "partition of") || sql_accept(scanner, "like"))
        return inherit(script, table);
    if (!sql_accept(scanner, "("))
        return error_set_at(parser->error, ERROR_INVALID_SCHEMA, name.position,
                            "the columns of \"%.*s\" are not listed, so only its database knows "
                            "them: check the table itself, or a dump of its schema",
                            STR_ARG(name.name));
    return read_elements(script, table, false) && read_clauses(script, table);
}

static bool alter_table(Script *script)
{
    SqlScanner *scanner = &script->parser.scanner;
    SqlTable *table;
    SqlName name;
    sql_accept(scanner, "if exists");
    sql_accept(scanner, "only");
    TRY(read_table_name(script, &table));
    if (table && sql_accept(scanner, "rename to")) {
        TRY(sql_read_name(&script->parser, "a table's name", &name));
        name.qualifier = table->schema.qualifier;
        name_table(script, table, name);
        return true;
    }
    if (table && sql_accept(scanner, "set schema")) {
        TRY(sql_read_name(&script->parser, "a schema's name", &name));
        table->schema.qualifier = name.name;
        name_table(script, table, (SqlName){name.name, table->record->name});
        return true;
    }
    for (bool has_more = table; has_more; has_more = sql_accept(scanner, ","))
        TRY(sql_table_alter(&script->parser, table));
    return true;
}

static bool drop_tables(Script *script)
{
    sql_accept(&script->parser.scanner, "if exists");
    do {
        SqlTable *table;
        TRY(read_table_name(script, &table));
        if (table)
            table->is_dropped = true;
    } while (sql_accept(&script->parser.scanner, ","));
    return true;
}

static bool create_unique_index(Script *script)
{
    SqlScanner *scanner = &script->parser.scanner;
    SqlToken name = {0};
    SqlTable *table;
    while (sql_peek(scanner, 0).kind != TOKEN_END && !sql_accept(scanner, "on"))
        name = sql_take(scanner);
    sql_accept(scanner, "only");
    TRY(read_table_name(script, &table));
    if (!table)
        return true;
    Str index = sql_token_value(scanner, name);
    sql_table_read_unique_index(&script->parser, table, index);
    hash_map_put(scanner->arena, &script->by_index, index, table);
    return true;
}

static bool drop_indexes(Script *script)
{
    sql_accept(&script->parser.scanner, "concurrently");
    sql_accept(&script->parser.scanner, "if exists");
    do {
        SqlName name;
        TRY(sql_read_name(&script->parser, "an index's name", &name));
        SqlTable *table = hash_map_get(&script->by_index, name.name);
        if (table)
            sql_table_rename_constraint(table, name.name, (Str){0});
    } while (sql_accept(&script->parser.scanner, ","));
    return true;
}

static bool alter_index(Script *script)
{
    SqlParser *parser = &script->parser;
    SqlName name;
    SqlName new;
    sql_accept(&parser->scanner, "if exists");
    TRY(sql_read_name(parser, "an index's name", &name));
    SqlTable *table = hash_map_get(&script->by_index, name.name);
    if (!table || !sql_accept(&parser->scanner, "rename to"))
        return true;
    TRY(sql_read_name(parser, "an index's name", &new));
    sql_table_rename_constraint(table, name.name, new.name);
    hash_map_put(parser->scanner.arena, &script->by_index, new.name, table);
    return true;
}

static bool comment_on(Script *script, bool is_column)
{
    SqlScanner *scanner = &script->parser.scanner;
    SqlName name;
    TRY(sql_read_name(&script->parser, "a name", &name));
    SqlName owner = name;
    if (is_column) {
        owner = (SqlName){.name = name.qualifier};
        str_split_last(owner.name, '.', &owner.qualifier, &owner.name);
        name.qualifier = (Str){0};
    }
    SqlTable *table = find_table(script, owner);
    if (!table)
        return true;
    Field *field = table->record;
    TRY(!is_column || sql_table_column(&script->parser, table, name, &field));
    TRY(sql_accept(scanner, "is") || sql_fail_expecting(scanner, "IS", script->parser.error));
    field->description = sql_read_comment(scanner);
    return true;
}

static bool comment_on_table(Script *script)
{
    return comment_on(script, false);
}

static bool comment_on_column(Script *script)
{
    return comment_on(script, true);
}

static bool create_type(Script *script)
{
    return sql_declare_type(&script->parser, false);
}

static bool create_domain(Script *script)
{
    return sql_declare_type(&script->parser, true);
}

static bool alter_type(Script *script)
{
    return sql_alter_type(&script->parser);
}

static bool follow_statement(Script *script)
{
    static const struct {
        const char *phrase;
        bool (*follow)(Script *script);
        bool makes_any; /* tables, columns or types */
    } statements[] = {
        {"alter table", alter_table, true},
        {"alter foreign table", alter_table, true},
        {"drop table", drop_tables},
        {"drop foreign table", drop_tables},
        {"create unique index", create_unique_index, true},
        {"alter index", alter_index},
        {"drop index", drop_indexes},
        {"create type", create_type, true},
        {"create or replace type", create_type, true},
        {"create domain", create_domain, true},
        {"alter type", alter_type},
        {"alter domain", alter_type},
        {"comment on table", comment_on_table},
        {"comment on column", comment_on_column},
    };
    SqlScanner *scanner = &script->parser.scanner;
    if (scanner->detour.line)
        return sql_effects_refuse(scanner->detour, script->parser.error);
    for (size_t i = 0; i < COUNT_OF(statements); i++) {
        if (!sql_accept(scanner, statements[i].phrase))
            continue;
        if (statements[i].makes_any)
            sql_effects_note(&script->effects, scanner);
        return statements[i].follow(script);
    }
    if (!accept_create_table(scanner))
        return sql_effects_vet(&script->effects, scanner, script->parser.error);
    sql_effects_note(&script->effects, scanner);
    return create_table(script);
}

bool sql_read(Arena *arena, const DialectFile *file, TableSchemaList *tables, Error *error)
{
    Script script = {{sql_scanner(arena, file->text, survey_script(file).flavour), error,
                      .keeps_spelling = file->keeps_spelling}};
    size_t before = tables->count;
    while (script.parser.scanner.rest.length > 0)
        TRY(sql_scan_statement(&script.parser.scanner, error) && follow_statement(&script));
    for (size_t i = 0; i < script.tables.count; i++) {
        if (!script.tables.items[i]->is_dropped)
            LIST_PUSH(arena, tables, sql_table_finish(arena, script.tables.items[i]));
    }
    TRY(tables_vet_keys(arena, *tables, before, error));
    return tables->count > before ||
           error_set(error, ERROR_INVALID_SCHEMA, "the script leaves no table behind");
}
