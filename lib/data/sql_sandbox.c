#include "lib/data/sql_sandbox.h"

#include "base/temp_files.h"
#include "base/thread.h"
#include "model/sql_text.h"
#include "records/tables/lakes.h"

/* Past this, DuckDB spills to the folder. */
enum {
    LEAST_MEMORY_MIB = 1024,
    MIB_FOR_CORE = 256,
};

static bool make_folder(SqlSandbox *sandbox, Error *error)
{
    Arena *arena = sandbox->engine->arena;
    Str folder;
    if (sandbox->folder.data)
        return true;
    TRY(temp_folder_make(arena, &folder, error));
    sandbox->folder = location_resolve(arena, folder);
    return true;
}

bool sql_sandbox_start(SqlSandbox *sandbox, Error *error)
{
    Arena *arena = sandbox->engine->arena;
    if (sandbox->duckdb)
        return true;
    TRY(make_folder(sandbox, error));
    TRY(engine_start_apart(sandbox->engine, arena, &sandbox->duckdb, error));
    size_t memory = MAX_OF((size_t)LEAST_MEMORY_MIB, MIB_FOR_CORE * thread_count_cores());
    return adbc_run(sandbox->duckdb,
                    str_format(arena,
                               "SET temp_directory = %s; SET memory_limit = '%zuMiB'; "
                               "SET allow_persistent_secrets = false",
                               sql_string(arena, str_concat(arena, sandbox->folder, STR("/spill"))),
                               memory),
                    error);
}

bool sql_sandbox_path(SqlSandbox *sandbox, const char *extension, Str *path, Error *error)
{
    TRY(make_folder(sandbox, error));
    *path = str_format(sandbox->engine->arena, "%s/%zu.%s", sandbox->folder.data, ++sandbox->files,
                       extension);
    return true;
}

bool sql_sandbox_lock(SqlSandbox *sandbox, Error *error)
{
    Arena *arena = sandbox->engine->arena;
    StrList paths = {0};
    for (size_t i = 0; i < sandbox->inputs.count; i++)
        LIST_PUSH(arena, &paths, str_from(sql_string(arena, sandbox->inputs.items[i])));
    return adbc_run(sandbox->duckdb,
                    str_format(arena,
                               "SET allowed_directories = [%s]; SET allowed_paths = [%s]; "
                               "SET enable_external_access = false; SET lock_configuration = true",
                               sql_string(arena, sandbox->folder),
                               str_join(arena, paths, STR(", ")).data),
                    error);
}
