#include "cli/files/table_file.h"

#include <stdio.h>

#include "cli/files/paths.h"
#include "compat/avro/avro.h"
#include "model/words.h"
#include "records/tables/credentials.h"
#include "records/tables/lakes.h"
#include "records/tables/listing.h"

bool table_is_stored_at(Str path)
{
    SCOPED(arena_release) Arena scratch = {0};
    path = str_copy(&scratch, path);
    if (path_is_folder(path))
        return lake_is_at(engine_new(&scratch), path);
    return location_is_url_or_dsn(path) || (location_is_pattern(path) && !path_exists(path)) ||
           word_is_among(path_extension(path), "parquet parq pq duckdb ddb") ||
           str_ends_with(path, STR(".gz.metadata.json"));
}

static DialectFile as_dialect_file(const Workspace *workspace, const SchemaFile *file)
{
    return (DialectFile){file->name, file->text, (size_t)workspace->limits.depth, workspace->sql,
                         .keeps_spelling = true};
}

/* A pipe can be read only once, so the workspace keeps it. */
static bool read_text(Workspace *workspace, Arena *arena, Str path, const SchemaFile **file,
                      FileError *failure)
{
    if (!path_is_regular_file(path) || schema_file_is_stream(path))
        return workspace_read(workspace, path, file, failure);
    Limits limits = workspace->limits;
    SchemaFile *read = ARENA_NEW(arena, SchemaFile);
    limits.schema_size = MAX_OF(limits.schema_size, LARGEST_DESCRIPTION);
    *file = read;
    bool is_read =
        schema_file_read_as(arena, path, workspace->encoding, &limits, read, &failure->error);
    read->name = workspace_name(workspace, path);
    return is_read || file_error_in(failure, read);
}

bool table_is_described_in(Workspace *workspace, Str path)
{
    SCOPED(arena_release) Arena scratch = {0};
    const SchemaFile *file;
    TRY(read_text(workspace, &scratch, path, &file, &(FileError){0}));
    DialectFile text = as_dialect_file(workspace, file);
    return tables_are_described_by(&text);
}

bool table_files_are_equal(Workspace *workspace, Str left, Str right)
{
    SCOPED(arena_release) Arena scratch = {0};
    const SchemaFile *one;
    const SchemaFile *other;
    return !table_is_stored_at(left) &&
           read_text(workspace, &scratch, left, &one, &(FileError){0}) &&
           read_text(workspace, &scratch, right, &other, &(FileError){0}) &&
           str_equal(one->text, other->text);
}

Str table_file_name(const Workspace *workspace, Str path)
{
    return location_is_url_or_dsn(path) ? location_for_people(workspace->arena, path)
                                        : workspace_name(workspace, path);
}

static TableReading reading_of(const Workspace *workspace)
{
    return (TableReading){workspace->arena, workspace->table, (size_t)workspace->limits.depth};
}

static bool read_dialect(const Workspace *workspace, const SchemaFile *source, TableFile *file,
                         Error *error)
{
    DialectFile text = as_dialect_file(workspace, source);
    return !dialect_detect(&text) && schema_file_format(source) == &avro_format
               ? tables_read_avro(reading_of(workspace), source->text, file, error)
               : tables_read_text(reading_of(workspace), &text, file, error);
}

/* Whoever reports the failure names the table too. */
static void name_once(Str name, Error *error)
{
    Error whole = *error;
    Str message = str_from(whole.message);
    Str rest = str_skip(message, name.length);
    if (str_starts_with(message, name) && str_starts_with(rest, STR(": ")))
        snprintf(error->message, sizeof error->message, "%s", rest.data + strlen(": "));
}

bool table_file_read(Workspace *workspace, Str path, TableSelection selection, TableFile *file,
                     FileError *failure)
{
    Arena *arena = workspace->arena;
    const SchemaFile *source;
    *file = (TableFile){.set.name = table_file_name(workspace, path)};
    if (!table_is_stored_at(path) && !path_is_folder(path))
        return read_text(workspace, arena, path, &source, failure) &&
               (read_dialect(workspace, source, file, &failure->error) ||
                file_error_in(failure, source));
    if (!workspace->engine)
        workspace->engine = engine_new(arena);
    if (tables_read_stored(reading_of(workspace), workspace->engine, path, selection, file,
                           &failure->error))
        return true;
    name_once(file->set.name, &failure->error);
    return file_error_in(failure,
                         arena_copy(arena, &(SchemaFile){.name = file->set.name}, sizeof *source));
}
