/* A temporary folder, and a DuckDB of its own that has no extension and no credentials. Contracts'
 * queries run there, and outputs are put together there. Both are made when first needed. */
#pragma once

#include "records/tables/engine.h"

/* `{engine}` is ready to use, and lasts as long as the engine's arena. */
typedef struct {
    Engine *engine;
    Str folder;
    size_t files;
    Adbc *duckdb;
    StrList inputs; /* the files outside the folder that queries may read */
} SqlSandbox;

MUST_USE bool sql_sandbox_start(SqlSandbox *sandbox, Error *error);

/* A new name in the folder. */
MUST_USE bool sql_sandbox_path(SqlSandbox *sandbox, const char *extension, Str *path, Error *error);

/* From now on it can read its folder and its inputs, and nothing else. */
MUST_USE bool sql_sandbox_lock(SqlSandbox *sandbox, Error *error);
