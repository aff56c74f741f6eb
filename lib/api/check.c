/* treaty_check */
#include "base/input_limits.h"
#include "base/json_build.h"
#include "base/json_writer.h"
#include "base/text_file.h"
#include "compat/avro/avro.h"
#include "compat/formats.h"
#include "lib/api/handles.h"
#include "lib/table_source.h"
#include "report/check_text.h"
#include "report/findings_json.h"

#define NEW_NAME "the new schema"
#define OLD_NAME "the old schema"

/* One of the two schemas. */
typedef struct {
    Arena *arena;
    const char *name;
    const CheckSide *given;
    Str text;
    const Format *format;
    HashMap imports; /* a `const Schema *` for each name, which is NULL while it is being parsed */
} Side;

static bool decode(Arena *arena, Str bytes, Str *text, Error *error)
{
    Limits limits = LIMITS_DEFAULT;
    if (bytes.length > (size_t)limits.schema_size)
        return error_set(error, ERROR_SCHEMA_TOO_LARGE, "it has more than the limit of %d MiB",
                         (int)(limits.schema_size >> 20));
    TRY(text_file_decode(arena, bytes, text, error));
    return str_trim(*text).length > 0 || error_set(error, ERROR_INVALID_SCHEMA, "it is empty");
}

static bool parse(Side *side, Str text, const Schema **schema, Error *error);

static bool parse_import(Side *side, Str name, const Schema **schema, Error *error)
{
    const Schema **known = hash_map_get(&side->imports, name);
    Str text = str_from(hash_map_get(&side->given->imports, name));
    if (known) {
        *schema = *known;
        return *known ||
               error_set(error, ERROR_INVALID_SCHEMA, "\"%.*s\" imports itself", STR_ARG(name));
    }
    if (side->imports.count >= (size_t)LIMITS_DEFAULT.references)
        return error_set(error, ERROR_INVALID_SCHEMA, "there are more than %zu imports",
                         side->imports.count);
    known = ARENA_NEW(side->arena, const Schema *);
    hash_map_put(side->arena, &side->imports, name, known);
    if (!decode(side->arena, text, &text, error) || !parse(side, text, schema, error))
        return error_wrap(error, "%.*s", STR_ARG(name));
    *known = *schema;
    return true;
}

/* An import that is not given is no fault if it is unused. Otherwise the verdict would be about
 * another schema. */
static bool parse(Side *side, Str text, const Schema **schema, Error *error)
{
    Arena *arena = side->arena;
    SchemaSource source = {text, .max_depth = (size_t)LIMITS_DEFAULT.depth};
    StrList names = {0};
    StrList missing = {0};
    TRY(side->format->needed_imports(arena, text, source.max_depth, &names, error));
    for (size_t i = 0; i < names.count; i++) {
        SchemaImport import = {.name = names.items[i]};
        if (!hash_map_get(&side->given->imports, import.name)) {
            LIST_PUSH(arena, &missing, import.name);
            continue;
        }
        TRY(parse_import(side, import.name, &import.schema, error));
        LIST_PUSH(arena, &source.imports, import);
    }
    bool is_parsed = schema_parse(arena, side->format, source, schema, error);
    if (missing.count == 0)
        return is_parsed;
    return (is_parsed && side->format->vet(arena, *schema, (VetRules){0}, error)) ||
           error_wrap(error, "not among its imports: \"%s\"",
                      str_join(arena, missing, STR("\", \"")).data);
}

static Json *report_on(const Check *check, const Schema *earlier, ChangeList changes)
{
    SchemaNames names = {&(SchemaName){earlier, STR(OLD_NAME)}, earlier != NULL};
    Json *report = check_json(check->arena, check, names);
    json_put(check->arena, report, "changes", changes_json(check->arena, changes));
    return report;
}

static bool compare_schemas(const treaty_options *options, Side *newer, Side *older, Json **report,
                            Error *error)
{
    Arena *arena = newer->arena;
    const Format *named = options->format;
    newer->format = named ? named : format_detect(newer->text, format_detect_surely(older->text));
    older->format = named ? named : format_detect(older->text, newer->format);
    const Schema *proposed;
    const Schema *earlier;
    TRY(parse(older, older->text, &earlier, error) || error_wrap(error, OLD_NAME));
    VetRules rules = {.strict = true, .previous = older->format == newer->format ? earlier : NULL};
    TRY((parse(newer, newer->text, &proposed, error) &&
         newer->format->vet(arena, proposed, rules, error)) ||
        error_wrap(error, NEW_NAME));
    Check check = check_start(arena, options->rules, proposed);
    check_against(&check, earlier, STR(OLD_NAME), 0);
    *report = report_on(&check, earlier, diff_schemas(arena, earlier, proposed));
    return true;
}

static DialectFile as_dialect_file(const treaty_options *options, const Side *side)
{
    return (DialectFile){str_from(side->name), side->text, (size_t)LIMITS_DEFAULT.depth,
                         options->sql, .keeps_spelling = true};
}

static bool is_of_tables(const treaty_options *options, const Side *side)
{
    DialectFile text = as_dialect_file(options, side);
    return side->given->is_location || (!options->format && tables_are_described_by(&text));
}

static bool read_tables(const treaty_options *options, Engine *engine, const Side *side,
                        StrList names, TableFile *file, Error *error)
{
    DialectFile text = as_dialect_file(options, side);
    TableReading reading = {side->arena, options->job.input.address.table, text.max_depth};
    *file = (TableFile){.set.name = text.path};
    if (side->given->is_location)
        return tables_read_stored(reading, engine, side->text, (TableSelection){names}, file,
                                  error);
    return !tables_are_described_by(&text) && format_detect_surely(side->text) == &avro_format
               ? tables_read_avro(reading, side->text, file, error)
               : tables_read_text(reading, &text, file, error);
}

static bool vet_comparable(const TableFile *file, Error *error)
{
    const TableSchema *doubtful = table_file_doubtful(file);
    return !doubtful || table_vet_certain(doubtful, "cannot be compared", error);
}

static bool compare_tables(const treaty_options *options, const Side *newer, const Side *older,
                           Json **report, Error *error)
{
    Arena *arena = newer->arena;
    Engine *engine = engine_new(arena);
    engine->library = options->duckdb;
    TableFile proposed;
    TableFile earlier;
    TRY(read_tables(options, engine, newer, (StrList){0}, &proposed, error) ||
        error_wrap(error, NEW_NAME));
    TRY(vet_comparable(&proposed, error) || error_wrap(error, NEW_NAME));
    TRY(read_tables(options, engine, older, table_file_names(arena, &proposed), &earlier, error) ||
        error_wrap(error, OLD_NAME));
    TRY(vet_comparable(&earlier, error) || error_wrap(error, OLD_NAME));
    TRY(table_files_vet_pair(&earlier, &proposed, error));
    Check check = check_start(arena, options->rules, proposed.avro);
    table_files_check(&check, &earlier, &proposed);
    *report = report_on(&check, earlier.set.source, table_files_diff(arena, &earlier, &proposed));
    return true;
}

static bool take_argument(Side *side, const char *argument, Error *error)
{
    side->text = str_from(argument ? argument : "");
    return (side->given->is_location && side->text.length > 0) ||
           decode(side->arena, side->text, &side->text, error) ||
           error_wrap(error, "%s", side->name);
}

static bool compare(Arena *arena, const treaty_options *options, const char *schema,
                    const char *earlier, Json **report, Error *error)
{
    Side newer = {arena, NEW_NAME, &options->proposed};
    Side older = {arena, OLD_NAME, &options->earlier};
    TRY(take_argument(&older, earlier, error) && take_argument(&newer, schema, error));
    return is_of_tables(options, &newer) || is_of_tables(options, &older)
               ? compare_tables(options, &newer, &older, report, error)
               : compare_schemas(options, &newer, &older, report, error);
}

treaty_report *treaty_check(const char *schema, const char *earlier, const treaty_options *options,
                            treaty_error *error)
{
    IN_PLAIN_LOCALE();
    SCOPED(arena_release) Arena arena = {0};
    treaty_options defaults;
    Json *json = NULL;
    Error failure;
    if (!compare(&arena, options_or_defaults(options, &defaults), schema, earlier, &json,
                 &failure)) {
        error_export(&failure, TREATY_BAD_CONTRACT, error);
        return NULL;
    }
    treaty_report *report = report_new(check_succeeded(json) ? TREATY_PASSED : TREATY_FAILED);
    report_set(report, TREATY_JSON, json_print(&arena, json, JSON_COMPACT));
    report_set(report, TREATY_TEXT, check_text(&arena, json, (TextOptions){STR(NEW_NAME)}));
    return report;
}
