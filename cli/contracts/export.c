/* treaty contract export */
#include <errno.h>
#include <stdio.h>

#include "base/text_file.h"
#include "cli/client/remote.h"
#include "cli/contracts/commands.h"
#include "cli/contracts/init_schema.h"
#include "cli/contracts/operand.h"
#include "cli/files/file_kind.h"
#include "cli/files/paths.h"
#include "cli/limit_options.h"
#include "cli/output.h"
#include "compat/formats.h"
#include "lib/export.h"

static const Option main_options[] = {
    {"type", OPTION_TEXT, "DIALECT", "what to write", "avro"},
    {"object", OPTION_TEXT, "NAME", "which object, if the contract has several"},
    {"version", OPTION_TEXT, "VERSION", "with an id: which version; else the major in force"},
    {"subject", OPTION_TEXT, "NAME", "export this subject's latest schema"},
    {"package", OPTION_TEXT, "NAME", "of generated Go or Java"},
    {"out", OPTION_TEXT, "FILE", "write there, and not to standard output"},
    {"check", OPTION_FLAG, NULL,
     "write nothing, but exit 1 unless the file of --out is up to date"},
    {"import-path", OPTION_LIST, "FOLDER", "where else to look for what a schema imports",
     .is_setting = true},
    {0},
};

/* A broken contract counts as one, so that its own errors are shown. */
static bool holds_contract(Workspace *workspace, const SchemaFile *file)
{
    bool is_meant_as_one = str_contains(file->text, STR("DataContract"));
    bool looks_like_one = file_kind_of_named(workspace, file->path) == KIND_CONTRACT;
    if (is_meant_as_one == looks_like_one)
        return looks_like_one;
    return !init_detect_dialect(workspace, file->path) &&
           (looks_like_one || !format_detect_surely(file->text));
}

static bool read_schema(const Arguments *arguments, Workspace *workspace, Export *export,
                        Error *error)
{
    StrList simplified = {0};
    DraftOptions options = {.subject = arguments_text(arguments, "subject"),
                            .simplified = &simplified};
    const Json *document = NULL;
    if (arguments_typed(arguments, "version"))
        return error_set(error, ERROR_MALFORMED, "--version goes only with a contract's id");
    TRY(init_from_schema(arguments, workspace, options, &document, error));
    export->contract = contract_from_document(export->arena, STR(""), document);
    for (size_t i = 0; i < simplified.count; i++)
        LIST_PUSH(export->arena, &export->losses,
                  (Loss){str_concat(export->arena, simplified.items[i], STR(":type")),
                         STR("is a union, contains itself or lies too deep, so it is left open")});
    return true;
}

static bool read_source(const Arguments *arguments, Str path, Export *export, Error *error)
{
    Workspace workspace = {.arena = arguments->arena,
                           .limits = limit_options_read(arguments),
                           .import_paths = arguments_list(arguments, "import-path")};
    const SchemaFile *file = NULL;
    FileError failure = {0};
    if (!path.data || arguments_typed(arguments, "from"))
        return read_schema(arguments, &workspace, export, error);
    if (!str_is(path, "-") && (!path_exists(path) || path_is_folder(path)))
        return contract_operand_read(arguments, path, &export->contract, error);
    bool is_read = workspace_read(&workspace, path, &file, &failure);
    if (is_read && !holds_contract(&workspace, file))
        return read_schema(arguments, &workspace, export, error);
    if (arguments_typed(arguments, "version"))
        return error_set(error, ERROR_MALFORMED, "--version does not go with a contract's file");
    if (is_read && contract_read(export->arena, file->text, (size_t)workspace.limits.depth,
                                 &export->contract, &failure.error))
        return true;
    *error = failure.error;
    return error_wrap(error, "%.*s", STR_ARG(schema_file_name(path)));
}

static void report_losses(const Export *export)
{
    for (size_t i = 0; i < export->losses.count; i++) {
        Loss loss = export->losses.items[i];
        output_error(str_format(export->arena, "not exported[%.*s]: %.*s", STR_ARG(loss.id),
                                STR_ARG(loss.message)));
    }
}

static bool write_file(Str path, Str text, Error *error)
{
    FILE *file = fopen(path.data, "we");
    bool is_written = file && fwrite(text.data, 1, text.length, file) == text.length;
    if (file && fclose(file) == 0 && is_written)
        return true;
    return error_set(error, ERROR_SYSTEM, "cannot write %s: %s", path.data, strerror(errno));
}

/* The first line in which two texts differ, or 0. Git may have changed how lines end. */
static size_t first_difference(Str saved, Str wanted)
{
    for (size_t line = 1; saved.data || wanted.data; line++) {
        Str one = {0};
        Str other = {0};
        if (!str_next_piece(&saved, '\n', &one) || !str_next_piece(&wanted, '\n', &other))
            return line;
        if (!str_equal(one, other) &&
            !str_equal(str_slice(one, 0, one.length - str_ends_with(one, STR("\r"))), other))
            return line;
    }
    return 0;
}

static bool check_file(Arena *arena, Str path, Str text, ExitStatus *status, Error *error)
{
    Str saved = STR("");
    if (path_exists(path) && !text_file_read(arena, path, SIZE_MAX / 2, &saved, error))
        return error_wrap(error, "%s", path.data);
    size_t line = first_difference(saved, text);
    if (line == 0)
        return true;
    Str fault = path_exists(path) ? str_format(arena, "is out of date from line %zu on", line)
                                  : STR("does not exist");
    output_error(str_format(arena, "%s %s: run this without --check", path.data, fault.data));
    *status = EXIT_REFUSED;
    return true;
}

static bool vet_arguments(const Arguments *arguments, Str path, Str out, Error *error)
{
    Arena *arena = arguments->arena;
    if (!path.data == !arguments_text(arguments, "subject").length)
        return error_set(error, ERROR_MALFORMED,
                         "give one of these: a file, a contract's id, or --subject NAME");
    if (arguments_flag(arguments, "check") && !out.data)
        return error_set(error, ERROR_MALFORMED, "--check needs --out FILE");
    if (path.data && out.data && path_exists(out) &&
        str_equal(path_identity(arena, path), path_identity(arena, out)))
        return error_set(error, ERROR_MALFORMED, "--out names the file that is exported");
    return true;
}

static bool run(const Arguments *arguments, ExitStatus *status, Error *error)
{
    Str path = arguments->operands.count > 0 ? arguments->operands.items[0] : (Str){0};
    Str out = arguments_text(arguments, "out");
    const Dialect *dialect = NULL;
    Export export = {arguments->arena, .sql = sql_flavour_named(arguments_text(arguments, "sql")),
                     .package = arguments_text(arguments, "package")};
    out = str_is(out, "-") ? (Str){0} : out;
    TRY(vet_arguments(arguments, path, out, error));
    TRY(dialect_named(arguments_text(arguments, "type"), &dialect, error));
    TRY(read_source(arguments, path, &export, error));
    Str name = path.data ? schema_file_name(path) : arguments_text(arguments, "subject");
    if (!export_write(dialect, arguments_text(arguments, "object"), &export, error))
        return error_wrap(error, "%.*s", STR_ARG(name));

    Str text = buffer_text(&export.out);
    if (arguments_flag(arguments, "check"))
        return check_file(export.arena, out, text, status, error);
    report_losses(&export);
    if (out.data)
        return write_file(out, text, error);
    output_write(text);
    return true;
}

const Command contract_export_command = {
    .name = "export",
    .operands = "[FILE|ID]",
    .most_operands = 1,
    .summary = "Write a contract or a schema in another tool's language",
    .details =
        "The dialects are avro, protobuf, json, spark, iceberg, sql, dbt, great-expectations,\n"
        "soda, pandera, pydantic, typescript, go, java, markdown, amundsen and amundsen-tables.\n"
        "What a dialect cannot express is named on standard error.",
    .examples = "treaty contract export orders.odcs.yaml --type protobuf > order.proto\n"
                "treaty contract export shop --version 2 --object customers > customer.avsc\n"
                "treaty contract export order.avsc --type pydantic --out order.py --check",
    .options = {main_options, dialect_options, client_options, limit_options},
    .run = run,
};
