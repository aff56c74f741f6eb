#include "lib/data/split.h"

#include <errno.h>
#include <unistd.h>

#include "model/sql_text.h"
#include "records/input.h"

#define ROW "\"treaty: row\""
#define REASONS "'STRUCT(id VARCHAR, \"check\" VARCHAR, field VARCHAR, message VARCHAR)[]'"

static bool fail_writing(const Split *split, Error *error)
{
    return error_set(error, ERROR_SYSTEM, "cannot write %s: %s", split->path.data, strerror(errno));
}

static bool note_verdicts(void *context, Str lines, Error *error)
{
    const Split *split = context;
    TRY(fwrite(lines.data, 1, lines.length, split->verdicts) == lines.length ||
        fail_writing(split, error));
    return !split->also.write || split->also.write(split->also.context, lines, error);
}

static void close_verdicts(void *file)
{
    (void)fclose(file);
}

bool split_begin(Split *split, RecordSink *sink, Error *error)
{
    TRY(sql_sandbox_path(split->dataset->sandbox, "ndjson", &split->path, error));
    split->verdicts = fopen(split->path.data, "we");
    TRY(split->verdicts || fail_writing(split, error));
    arena_on_release(split->dataset->engine->arena, close_verdicts, split->verdicts);
    *sink = (RecordSink){note_verdicts, split};
    return true;
}

static bool vet_columns(const Dataset *dataset, const CheckPlan *plan, Error *error)
{
    for (size_t i = 0; i < dataset->lossy_columns.count; i++)
        TRY(dataset_allow_loss(dataset, plan, dataset->lossy_columns.items[i], error) ||
            error_wrap(error, "no output is written"));
    if (dataset->doubled_column.data)
        return error_set(error, ERROR_UNPROCESSABLE,
                         "no output is written: DuckDB would rename \"%.*s\", since another column "
                         "has that name in some letter case",
                         STR_ARG(dataset->doubled_column));
    return !dataset->unsteady_column.data ||
           error_set(error, ERROR_UNPROCESSABLE,
                     "the files differ in the type of \"%.*s\", so they cannot be written as one",
                     STR_ARG(dataset->unsteady_column));
}

static bool vet_files(const Dataset *dataset, Error *error)
{
    for (size_t i = 0; i < dataset->kept.count; i++) {
        const KeptRows *kept = &dataset->kept.items[i];
        struct stat now;
        if (kept->file.data &&
            (stat(kept->file.data, &now) != 0 || now.st_ino != kept->status.st_ino ||
             memcmp(&now.st_ctim, &kept->status.st_ctim, sizeof now.st_ctim) != 0))
            return error_set(error, ERROR_UNPROCESSABLE, "%s has changed while it was checked",
                             kept->file.data);
    }
    return true;
}

static bool pour(Str path, RecordSink sink, Error *error)
{
    SCOPED(arena_release) Arena scratch = {0};
    Input *input;
    TRY(input_open(&scratch, path, &input, error));
    unlink(path.data);
    while (!input->ended) {
        TRY(input_want(input, INPUT_HEAD_SIZE, error));
        TRY(input->window.length == 0 || sink.write(sink.context, input->window, error));
        input_consume(input, input->window.length);
    }
    return true;
}

static bool write_rows(const Split *split, Str query, int64_t count, RecordSink sink, Error *error)
{
    SCOPED(arena_release) Arena scratch = {0};
    SqlSandbox *sandbox = split->dataset->sandbox;
    Str path;
    AdbcRows written;
    if (!sink.write)
        return true;
    TRY(sql_sandbox_path(sandbox, "parquet", &path, error));
    TRY(adbc_fetch(sandbox->duckdb, &scratch,
                   str_format(&scratch, "COPY (%s ORDER BY " ROW ") TO %s (FORMAT parquet)",
                              query.data, sql_string(&scratch, path)),
                   &written, error));
    TRY(vet_files(split->dataset, error));
    if (written.count != 1 || adbc_integer(written, 0, 0) != count)
        return error_set(error, ERROR_UNPROCESSABLE,
                         "the table gave other rows when it was read again");
    return pour(path, sink, error);
}

/* A quarantine that is checked again gets new reasons in place of its old ones. */
bool split_finish(Split *split, const CheckPlan *plan, const BatchResult *result, Error *error)
{
    SCOPED(arena_release) Arena scratch = {0};
    TRY(fflush(split->verdicts) == 0 || fail_writing(split, error));
    Str rows;
    TRY(vet_columns(split->dataset, plan, error) &&
        dataset_stored_rows(split->dataset, ROW, &rows, error));
    Str verdicts = str_format(&scratch,
                              "read_ndjson(%s, hive_partitioning = false, columns = "
                              "{number: 'BIGINT', origin: 'VARCHAR', reasons: " REASONS "})",
                              location_literal(&scratch, split->path));
    Str passed = str_format(
        &scratch, "SELECT r.* EXCLUDE (" ROW ") FROM (%s) r ANTI JOIN %s v ON r." ROW " = v.number",
        rows.data, verdicts.data);
    Str others = str_format(
        &scratch,
        "SELECT r.* EXCLUDE (" ROW "), v.number AS _treaty_number, v.origin AS _treaty_origin, "
        "v.reasons AS _treaty_reasons FROM (SELECT COLUMNS(lambda c: c NOT IN ('_treaty_number', "
        "'_treaty_origin', '_treaty_reasons')) FROM (%s)) r JOIN %s v ON r." ROW " = v.number",
        rows.data, verdicts.data);
    return write_rows(split, passed, result->records - result->invalid, split->passed, error) &&
           write_rows(split, others, result->invalid, split->quarantine, error);
}
