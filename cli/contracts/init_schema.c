#include "cli/contracts/init_schema.h"

#include "base/json_build.h"
#include "cli/client/remote.h"
#include "cli/files/import_graph.h"
#include "cli/files/paths.h"
#include "cli/output.h"
#include "cli/schemas/results.h"
#include "compat/avro/avro.h"
#include "compat/formats.h"
#include "lib/file_draft.h"

const Option dialect_options[] = {
    {"from", OPTION_TEXT, "DIALECT", "what the file is written in, where it does not say"},
    {"sql", OPTION_CHOICE, "postgres|duckdb|spark", "whose SQL is read or written"},
    {0},
};

typedef struct {
    Workspace *workspace;
    Client *client;
    HashMap schemas; /* by the target that they came from */
    int64_t count;
} Fetcher;

static bool fetch_schema(Fetcher *fetcher, Str subject, Str version, const Schema **schema,
                         Error *error);

static bool fetch_imports(Fetcher *fetcher, JsonList references, SchemaImportList *imports,
                          Error *error)
{
    Arena *arena = fetcher->workspace->arena;
    for (size_t i = 0; i < references.count; i++) {
        const Json *reference = references.items[i];
        SchemaImport import = {json_get_string(reference, "name"),
                               json_get_string(reference, "subject"),
                               (int32_t)json_get_integer(reference, "version")};
        TRY(fetch_schema(fetcher, import.subject, str_format(arena, "%d", import.version),
                         &import.schema, error));
        LIST_PUSH(arena, imports, import);
    }
    return true;
}

static bool fetch_schema(Fetcher *fetcher, Str subject, Str version, const Schema **schema,
                         Error *error)
{
    Arena *arena = fetcher->workspace->arena;
    const Limits *limits = &fetcher->workspace->limits;
    Buffer target = remote_target(arena, "/subjects/", subject, "/versions/");
    buffer_append(&target, version);
    ClientRequest request = {"GET", buffer_text(&target)};
    *schema = hash_map_get(&fetcher->schemas, request.target);
    if (*schema)
        return true;
    if (fetcher->count++ > limits->references)
        return error_set(error, ERROR_INVALID_SCHEMA, "too many references (--max-references)");

    const Json *reply = NULL;
    const Format *format = &avro_format;
    TRY(client_call(fetcher->client, arena, &request, &reply, error));
    Str type = json_get_string(reply, "schemaType");
    SchemaSource source = {json_get_string(reply, "schema"), .max_depth = (size_t)limits->depth};
    if (type.data)
        TRY(format_from_word(type, &format, error));
    TRY(fetch_imports(fetcher, json_items(json_get(reply, "references")), &source.imports, error));
    TRY(schema_parse(arena, format, source, schema, error));
    hash_map_put(arena, &fetcher->schemas, request.target, *schema);
    return true;
}

static bool read_schema(Workspace *workspace, Str path, const Schema **schema, FileError *failure)
{
    const SchemaFile *file = NULL;
    FileNode *node = NULL;
    TRY(workspace_read(workspace, path, &file, failure));
    ImportSite site = {file, workspace_format_of(workspace, file, NULL),
                       import_home_of((Source){.path = path, .relative = path_name(path)}, file)};
    TRY(import_graph_build(workspace, site, (StrList){0}, &node, failure));
    TRY(import_graph_parse(workspace, node, failure));
    *schema = node->schema;
    return true;
}

static bool blame_file(Arena *arena, Str path, const FileError *failure, Error *error)
{
    FileResult result = result_of_failure(arena, path, failure);
    return error_set(error, failure->error.code, "%s", file_result_failure(arena, &result).data);
}

static DialectFile dialect_file(const Workspace *workspace, const SchemaFile *file, SqlFlavour sql)
{
    return (DialectFile){file->path, file->text, (size_t)workspace->limits.depth, sql};
}

const Dialect *init_detect_dialect(Workspace *workspace, Str path)
{
    const SchemaFile *file = NULL;
    if (workspace->format || !workspace_read(workspace, path, &file, &(FileError){0}))
        return NULL;
    DialectFile candidate = dialect_file(workspace, file, SQL_UNSTATED);
    return dialect_detect(&candidate);
}

static bool read_tables(Workspace *workspace, const Dialect *dialect, SqlFlavour sql,
                        const SchemaFile *file, TableSchemaList *tables, FileError *failure)
{
    DialectFile source = dialect_file(workspace, file, sql);
    return dialect->read(workspace->arena, &source, tables, &failure->error) ||
           file_error_in(failure, file);
}

/* Those that --table names; or else all that have columns, which a dbt model need not list. */
static bool choose_tables(const Workspace *workspace, TableSchemaList *tables, Error *error)
{
    Arena *arena = workspace->arena;
    Str name = workspace->table;
    TableSchemaList chosen = {0};
    for (size_t i = 0; i < tables->count; i++) {
        const TableSchema *table = &tables->items[i];
        if (name.data && !table_is_named(table, name))
            continue;
        if (table->doubt && table->record->type->fields.count == 0)
            output_error(str_format(arena, "passed over \"%.*s\": %s", STR_ARG(table->record->name),
                                    table->doubt));
        else
            LIST_PUSH(arena, &chosen, *table);
    }
    *tables = chosen;
    return chosen.count > 0 ||
           error_set(error, ERROR_UNPROCESSABLE, "the file has no table with columns%s%.*s",
                     name.data ? " that is named " : "", STR_ARG(name));
}

static bool choose_dialect(const Arguments *arguments, Workspace *workspace, Str path,
                           const Dialect **dialect, Error *error)
{
    Str name = arguments_text(arguments, "from");
    if (!name.data) {
        *dialect = init_detect_dialect(workspace, path);
        return true;
    }
    TRY(dialect_named(name, dialect, error));
    workspace->format = (*dialect)->format;
    return (*dialect)->read || (*dialect)->format ||
           error_set(error, ERROR_MALFORMED, "Treaty writes %s, but does not read it",
                     (*dialect)->name);
}

static bool draft_file(const Arguments *arguments, Workspace *workspace, DraftOptions options,
                       const Json **document, Error *error)
{
    Arena *arena = arguments->arena;
    Str path = arguments->operands.items[0];
    const Dialect *dialect = NULL;
    const SchemaFile *file = NULL;
    const Schema *schema = NULL;
    TableSchemaList tables = {0};
    FileError failure = {0};
    if (!workspace_read(workspace, path, &file, &failure))
        return blame_file(arena, path, &failure, error);
    TRY(choose_dialect(arguments, workspace, path, &dialect, error));
    Str name = schema_file_is_stream(path) ? STR("contract") : path_stem(path);
    if (dialect && dialect->read) {
        if (!read_tables(workspace, dialect, sql_flavour_named(arguments_text(arguments, "sql")),
                         file, &tables, &failure))
            return blame_file(arena, path, &failure, error);
        TRY(choose_tables(workspace, &tables, error));

        /* Drafts of the tables of one file must not share an id, nor those of dbt's projects. */
        Str table = tables.items[0].record->name;
        if (tables.count == 1 && table.data &&
            (workspace->table.data || tables.items[0].alias.data))
            name = table;
        return draft_tables(arena, tables, draft_with_id(arena, options, name), document, error);
    }
    if (!read_schema(workspace, path, &schema, &failure))
        return blame_file(arena, path, &failure, error);
    options = draft_with_id(arena, options, name);
    return contract_draft(arena, schema_fields(arena, schema, (Str){0}), options, document, error);
}

bool init_from_schema(const Arguments *arguments, Workspace *workspace, DraftOptions options,
                      const Json **document, Error *error)
{
    Arena *arena = arguments->arena;
    Str path = arguments->operands.count > 0 ? arguments->operands.items[0] : (Str){0};
    if (!path.data && options.subject.length == 0)
        return error_set(error, ERROR_MALFORMED, "give a schema's file, data, or --subject NAME");
    if (path.data)
        return draft_file(arguments, workspace, options, document, error);
    options = draft_with_id(arena, options, options.subject);
    const Schema *schema = NULL;
    Fetcher fetcher = {.workspace = workspace};
    TRY(client_open(arguments, &fetcher.client, error));
    TRY(fetch_schema(&fetcher, options.subject, STR("latest"), &schema, error));
    return contract_draft(arena, schema_fields(arena, schema, (Str){0}), options, document, error);
}
