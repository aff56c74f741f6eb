#include "cli/files/workspace.h"

#include "base/glob.h"
#include "cli/files/file_kind.h"
#include "cli/files/paths.h"
#include "cli/files/table_file.h"
#include "cli/limit_options.h"
#include "cli/output.h"
#include "compat/formats.h"
#include "compat/jsonschema/jsonschema.h"

enum {
    MOST_NAMED_AS_PASSED_OVER = 10
};

/* A failure is kept too, since a pipe cannot be read again. */
typedef struct {
    SchemaFile file;
    const Error *error;
    bool is_stale;
} ReadFile;

const Option workspace_options[] = {
    {"type", OPTION_TEXT, "TYPE",
     "AVRO, PROTOBUF or JSON, in place of what the extension or the text says"},
    {"import-path", OPTION_LIST, "FOLDER",
     "where else to look for imported .proto files, $ref targets and Avro types",
     .is_setting = true},
    EXCLUDE_OPTION,
    {0},
};

void source_index_add(Arena *arena, HashMap *index, Str key, Source source)
{
    SourceList *sources = hash_map_get(index, key);
    if (!sources) {
        sources = ARENA_NEW(arena, SourceList);
        hash_map_put(arena, index, key, sources);
    }
    LIST_PUSH(arena, sources, source);
}

bool workspace_open(const Arguments *arguments, Workspace *workspace, Error *error)
{
    *workspace = (Workspace){
        .arena = arguments->arena,
        .limits = limit_options_read(arguments),
        .import_paths = arguments_list(arguments, "import-path"),
        .excluded = arguments_list(arguments, "exclude"),
    };
    for (size_t i = 0; i < workspace->import_paths.count; i++) {
        Str path = workspace->import_paths.items[i];
        if (!path_is_folder(path))
            return error_set(error, ERROR_MALFORMED, "--import-path: %s is not a folder",
                             path.data);
    }
    Str type = arguments_text(arguments, "type");
    return !type.data || format_from_word(type, &workspace->format, error) ||
           error_wrap(error, "--type");
}

Workspace workspace_for_contracts(const Arguments *arguments)
{
    return (Workspace){
        .arena = arguments->arena,
        .limits = limit_options_read(arguments),
        .excluded = arguments_list(arguments, "exclude"),
        .encoding = arguments_text(arguments, "encoding"),
        .has_only_contracts = true,
    };
}

static bool is_excluded(const Workspace *workspace, Str relative)
{
    StrList globs = workspace->excluded;
    return globs.count > 0 &&
           (glob_matches_any(globs, relative) || glob_matches_any(globs, path_name(relative)));
}

/* A CI job often checks the target branch out inside its own checkout. */
static bool is_in_earlier_folder(const Workspace *workspace, Str root, Str relative)
{
    for (size_t i = 0; i < workspace->earlier_folders.count; i++) {
        Str nested;
        Str unused;
        if (path_is_within(workspace->earlier_folders.items[i], root, &nested) &&
            nested.length > 0 && path_is_within(relative, nested, &unused))
            return true;
    }
    return false;
}

/* The outermost folder of `relative` that is a table; absent if there is none. `known` has the
 * folders that were looked at. */
static Str table_around(Arena *arena, Str root, Str relative, HashMap *known)
{
    for (size_t i = 0; i < relative.length; i++) {
        if (relative.data[i] != '/')
            continue;
        Str folder = str_slice(relative, 0, i);
        const Json *is_table = hash_map_get(known, folder);
        if (!is_table)
            is_table = json_boolean(table_is_stored_at(path_join(arena, root, folder)));
        hash_map_put(arena, known, folder, is_table);
        if (is_table->boolean)
            return folder;
    }
    return (Str){0};
}

static bool list_folder(Workspace *workspace, Str folder, SourceList *sources, StrList *doubtful,
                        Error *error)
{
    Arena *arena = workspace->arena;
    Str root = path_identity(arena, folder);
    StrList files;
    TRY(path_list(arena, folder, true, &files, error));
    HashMap folders = {0};
    HashMap tables = {0};
    for (size_t i = 0; i < files.count; i++) {
        Str table = table_around(arena, folder, files.items[i], &folders);
        Str relative = table.data ? table : files.items[i];
        Source source = {path_join(arena, folder, relative), folder, relative};
        if (is_excluded(workspace, files.items[i]) || is_excluded(workspace, relative) ||
            (table.data && hash_map_add(arena, &tables, table, workspace)) ||
            is_in_earlier_folder(workspace, root, source.relative))
            continue;
        FileKind kind = file_kind_in_folder(workspace, source.path);
        source.is_contract = kind == KIND_CONTRACT;
        source.is_table = kind == KIND_TABLE;
        if (source.is_contract || source.is_table ||
            (kind == KIND_SCHEMA && !workspace->has_only_contracts))
            LIST_PUSH(arena, sources, source);
        else if (kind == KIND_DOUBTFUL && !str_is(path_name(source.path), MANIFEST_NAME))
            LIST_PUSH(arena, doubtful, source.path);
    }
    return true;
}

/* Spark leaves its markers, which may be JSON, beside the files of a table. */
static bool holds_only_parquet(Workspace *workspace, Str folder)
{
    SCOPED(arena_release) Arena scratch = {0};
    StrList files;
    bool has_parquet = false;
    TRY(path_list(&scratch, folder, true, &files, &(Error){0}));
    HashMap folders = {0};
    for (size_t i = 0; i < files.count; i++) {
        Str path = path_join(&scratch, folder, files.items[i]);
        if (table_around(&scratch, folder, files.items[i], &folders).data)
            return false;
        if (table_is_stored_at(path))
            has_parquet = true;
        else if (!str_starts_with(path_name(path), STR("_")) &&
                 file_kind_in_folder(workspace, path) > KIND_DOUBTFUL)
            return false;
    }
    return has_parquet;
}

bool workspace_is_folder(Workspace *workspace, Str path)
{
    if (!path_is_folder(path))
        return false;
    const Json *is_folder = hash_map_get(&workspace->folders, path);
    if (!is_folder)
        is_folder =
            json_boolean(workspace->has_only_contracts ||
                         (!table_is_stored_at(path) && !holds_only_parquet(workspace, path)));
    hash_map_put(workspace->arena, &workspace->folders, path, is_folder);
    return is_folder->boolean;
}

bool workspace_sources(Workspace *workspace, Str folder, SourceList *sources, Error *error)
{
    return list_folder(workspace, folder, sources, &(StrList){0}, error);
}

static void name_passed_over(Arena *arena, StrList paths)
{
    StrList named = {paths.items, MIN_OF(paths.count, MOST_NAMED_AS_PASSED_OVER)};
    Str more = str_format(arena, " and %zu more", paths.count - named.count);
    if (paths.count > 0)
        output_error(str_format(
            arena,
            "passed over what is neither a contract (\"kind: DataContract\") nor a "
            "schema that it reads: %s%s",
            str_join(arena, named, STR(", ")).data, paths.count > named.count ? more.data : ""));
}

static bool add_operand_folder(Workspace *workspace, Str folder, SourceList *sources, Error *error)
{
    size_t before = sources->count;
    StrList doubtful = {0};
    TRY(list_folder(workspace, folder, sources, &doubtful, error));
    if (!hash_map_add(workspace->arena, &workspace->operands, folder, workspace))
        name_passed_over(workspace->arena, doubtful);
    if (sources->count > before)
        return true;
    if (workspace->has_only_contracts)
        return error_set(error, ERROR_MALFORMED, "%.*s holds no contract", STR_ARG(folder));
    return error_set(error, ERROR_MALFORMED,
                     "%.*s holds no %s file (.avsc, .proto or .json), and no contract",
                     STR_ARG(folder), workspace->format ? workspace->format->name : "schema");
}

bool workspace_operand_sources(Workspace *workspace, StrList operands, SourceList *sources,
                               Error *error)
{
    *sources = (SourceList){0};
    for (size_t i = 0; i < operands.count; i++) {
        Str path = operands.items[i];
        if (workspace_is_folder(workspace, path)) {
            TRY(add_operand_folder(workspace, path, sources, error));
            continue;
        }
        FileKind kind = file_kind_of_named(workspace, path);
        LIST_PUSH(workspace->arena, sources,
                  (Source){.path = path,
                           .relative = path_name(path),
                           .is_contract = kind == KIND_CONTRACT,
                           .is_table = kind == KIND_TABLE});
    }
    return true;
}

Str workspace_earlier_copy(const Workspace *workspace, Str snapshot, Str import_path)
{
    Str copy;
    for (size_t i = 0; i < workspace->checkouts.count; i++) {
        const GitCheckout *checkout = workspace->checkouts.items[i];
        if (str_equal(checkout->here, snapshot) &&
            git_checkout_locate(workspace->arena, checkout, import_path, &copy, &(Error){0}))
            return copy;
    }
    return path_join(workspace->arena, snapshot, import_path);
}

Str workspace_name(const Workspace *workspace, Str path)
{
    for (size_t i = 0; i < workspace->checkouts.count; i++) {
        Str name = git_checkout_name(workspace->arena, workspace->checkouts.items[i], path);
        if (name.data)
            return name;
    }
    return schema_file_name(path);
}

bool workspace_read(Workspace *workspace, Str path, const SchemaFile **file, FileError *failure)
{
    Arena *arena = workspace->arena;
    ReadFile *read = hash_map_get(&workspace->files, path);
    if (!read)
        LIST_PUSH(arena, &workspace->paths, path);
    if (!read || read->is_stale) {
        Error error;
        read = ARENA_NEW(arena, ReadFile);
        if (!schema_file_read_as(arena, path, workspace->encoding, &workspace->limits, &read->file,
                                 &error))
            read->error = arena_copy(arena, &error, sizeof error);
        read->file.name = workspace_name(workspace, path);
        hash_map_put(arena, &workspace->files, path, read);
    }
    *file = &read->file;
    if (!read->error)
        return true;
    failure->error = *read->error;
    return file_error_in(failure, *file);
}

void workspace_forget(Workspace *workspace, const SchemaFile *file)
{
    for (size_t i = 0; i < workspace->paths.count; i++) {
        ReadFile *read = hash_map_get(&workspace->files, workspace->paths.items[i]);
        read->is_stale |= read->file.folder.data && str_equal(read->file.text, file->text);
    }
    workspace->catalogs = (HashMap){0};
    workspace->nodes = (HashMap){0};
}

const Format *workspace_format_of(const Workspace *workspace, const SchemaFile *file,
                                  const Format *likely)
{
    const Format *format = workspace->format ? workspace->format : schema_file_format(file);
    if (format)
        return format;
    format = format_detect(file->text, likely);
    return format->is_json ? format : &jsonschema_format;
}
