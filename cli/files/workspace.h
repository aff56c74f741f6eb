/* The schemas and contracts that one command reads, each once, and the options that say how. */
#pragma once

#include "cli/arguments.h"
#include "cli/files/git_checkout.h"
#include "cli/files/schema_file.h"
#include "contracts/contract.h"
#include "dialects/sql_flavour.h"
#include "records/tables/engine.h"

#define MANIFEST_NAME "treaty.yaml"

typedef struct {
    Arena *arena;
    Limits limits;
    const Format *format; /* from --type; NULL if each file says */
    StrList import_paths;
    StrList excluded;
    Str encoding;                 /* of the files that have no byte order mark */
    bool wants_edits;             /* even for a schema that passes as it is */
    bool has_only_contracts;      /* a folder's schemas are left out */
    const Contract *contract;     /* that the files are judged with; NULL if there is none */
    const ContractObject *object; /* its only one that counts; NULL for all */

    Str table;      /* the one that is picked from a database or a file of several */
    SqlFlavour sql; /* whose SQL the files are; unstated if each file says */
    Engine *engine; /* for table_file.c */

    /* What --against names. A folder that holds one of them does not give its files. */
    StrList earlier_folders;
    LIST_OF(const GitCheckout *) checkouts;

    HashMap files;    /* by path */
    StrList paths;    /* its keys */
    HashMap folders;  /* for `workspace_is_folder` */
    HashMap operands; /* the folders whose stray files have been named */
    HashMap catalogs; /* for import_search.c */
    HashMap nodes;    /* for import_graph.c */
} Workspace;

/* A file that was named, or that was found in a folder that was. */
typedef struct {
    Str path;
    Str root;     /* that folder; absent if the file itself was named */
    Str relative; /* within that folder, or else the file's name */
    Str snapshot; /* for an earlier version: the folder of earlier files that it was found in */
    bool is_contract;
    bool is_table; /* or a file that describes tables; it need not be a file */
} Source;

typedef LIST_OF(Source) SourceList;

/* For a map whose values are a SourceList each. */
void source_index_add(Arena *arena, HashMap *index, Str key, Source source);

/* --type, --import-path and --exclude. */
extern const Option workspace_options[];

/* clang-format off */
#define EXCLUDE_OPTION \
    {"exclude", OPTION_LIST, "GLOB", \
     "leave out the files with such a name, or such a path within their folder"}
#define ENCODING_OPTION \
    {"encoding", OPTION_TEXT, "NAME", \
     "of files that are not UTF-8 and have no byte order mark: windows-1252"}
/* clang-format on */

/* For a command that has `workspace_options` and `limit_options`. */
MUST_USE bool workspace_open(const Arguments *arguments, Workspace *workspace, Error *error);

/* For a command that has the two rows above, and `limit_options`. */
Workspace workspace_for_contracts(const Arguments *arguments);

/* Whether it is a folder of schemas and contracts, as one that is a table is not. */
bool workspace_is_folder(Workspace *workspace, Str path);

/* Appends every schema, table and contract below `folder`. */
MUST_USE bool workspace_sources(Workspace *workspace, Str folder, SourceList *sources,
                                Error *error);

/* Each operand that is a file, and the sources of each that is a folder, which must have some.
 * Doubtful files are named on standard error. */
MUST_USE bool workspace_operand_sources(Workspace *workspace, StrList operands, SourceList *sources,
                                        Error *error);

/* Where `snapshot`, as in `Source`, has its own copy of an import path, if it has one. */
Str workspace_earlier_copy(const Workspace *workspace, Str snapshot, Str import_path);

/* What to call the file at `path`. */
Str workspace_name(const Workspace *workspace, Str path);

MUST_USE bool workspace_read(Workspace *workspace, Str path, const SchemaFile **file,
                             FileError *failure);

/* After `file` was written: it is read anew, under each of its names. Pipes are not. */
void workspace_forget(Workspace *workspace, const SchemaFile *file);

/* `likely` decides for a text that is both Avro and JSON Schema, and may be NULL. */
const Format *workspace_format_of(const Workspace *workspace, const SchemaFile *file,
                                  const Format *likely);
