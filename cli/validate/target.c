#include "cli/validate/target.h"

#include <stdlib.h>

#include "base/json_build.h"
#include "cli/files/import_graph.h"
#include "cli/validate/registry_schemas.h"
#include "compat/jsonschema/jsonschema.h"

static void list_files(Arena *arena, const FileNode *node, StrList *files)
{
    if (str_list_contains(*files, node->file->name))
        return;
    LIST_PUSH(arena, files, node->file->name);
    for (size_t i = 0; i < node->imports.count; i++)
        list_files(arena, node->imports.items[i].node, files);
}

static bool parse_schema_file(Workspace *workspace, Str path, const Schema **schema, StrList *files,
                              FileError *failure)
{
    const SchemaFile *file;
    FileNode *node;
    TRY(workspace_read(workspace, path, &file, failure));
    ImportSite site = {file, workspace_format_of(workspace, file, &jsonschema_format),
                       import_home_of((Source){.path = path}, file)};
    TRY(import_graph_build(workspace, site, (StrList){0}, &node, failure));
    TRY(import_graph_parse(workspace, node, failure));
    TRY(import_graph_vet(workspace, node, failure));
    *schema = node->schema;
    list_files(workspace->arena, node, files);
    return true;
}

bool validate_load_schema_file(const Arguments *arguments, Str path, const Schema **schema,
                               StrList *files, Error *error)
{
    Workspace workspace;
    FileError failure = {0};
    TRY(workspace_open(arguments, &workspace, error));
    if (parse_schema_file(&workspace, path, schema, files, &failure))
        return true;
    *error = failure.error;
    return error_wrap(error, "%.*s", STR_ARG(failure.file ? failure.file->name : path));
}

static bool load_schema(const Arguments *arguments, RegistrySchemas *registry, Target *target,
                        StrList *files, Error *error)
{
    Str version = arguments_text(arguments, "version");
    const Schema *schema = NULL;
    registry->hint = arguments_text(arguments, "subject");
    if (registry->hint.data)
        TRY(registry_schemas_by_version(registry, registry->hint,
                                        version.data ? version : STR("latest"), &schema, error));
    else
        TRY(validate_load_schema_file(arguments, arguments_text(arguments, "schema"), &schema,
                                      files, error));
    return target_of_schema(schema, arguments_text(arguments, "message"), target, error);
}

bool validate_target_load(const Arguments *arguments, ReadOptions *options, Target *target,
                          StrList *files, Error *error)
{
    RegistrySchemas *registry = ARENA_NEW(arguments->arena, RegistrySchemas);
    registry->arguments = arguments;
    Str writer = arguments_text(arguments, "writer-schema");
    if (writer.data)
        TRY(validate_load_schema_file(arguments, writer, &options->assumed_writer, files, error));
    else
        options->writers = (WriterLookup){registry_schemas_of_writer, registry};

    TRY(arguments_typed(arguments, "contract") ||
        load_schema(arguments, registry, target, files, error));

    /* With a schema's file and no server named, nothing is asked of one. */
    if (arguments_typed(arguments, "schema") && !writer.data &&
        !arguments_typed(arguments, "url") && !getenv("TREATY_URL")) {
        options->writers = (WriterLookup){0};
        options->assumed_writer = target->schema;
    }
    return true;
}

void validate_writers_hint(ReadOptions *options, Arena *arena, Str subject)
{
    if (!options->writers.context)
        return;
    RegistrySchemas *registry = arena_copy(arena, options->writers.context, sizeof *registry);
    registry->hint = subject;
    options->writers.context = registry;
}
