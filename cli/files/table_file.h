/* The schemas of the tables that a path of the command line stands for. */
#pragma once

#include "cli/files/workspace.h"
#include "lib/table_source.h"

/* A manifest or a dump describes a whole warehouse, and no registry has to store it. */
enum {
    LARGEST_DESCRIPTION = 512 << 20
};

/* Whether it is a URL, a pattern, Parquet, a DuckDB file, or a Delta, Iceberg or Hudi table. A
 * plain folder is none of these. */
bool table_is_stored_at(Str path);

/* Whether the file is of a dialect that describes tables. */
bool table_is_described_in(Workspace *workspace, Str path);

/* What to call it. It shows no credentials. */
Str table_file_name(const Workspace *workspace, Str path);

MUST_USE bool table_file_read(Workspace *workspace, Str path, TableSelection selection,
                              TableFile *file, FileError *failure);

/* Whether both are files of some dialect, with the same text. */
bool table_files_are_equal(Workspace *workspace, Str left, Str right);
