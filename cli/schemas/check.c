/* treaty check */
#include "cli/client/client.h"
#include "cli/commands.h"
#include "cli/files/paths.h"
#include "cli/limit_options.h"
#include "cli/schemas/behind.h"
#include "cli/schemas/fix.h"
#include "cli/schemas/named_contracts.h"
#include "cli/schemas/offline.h"
#include "cli/schemas/offline_run.h"
#include "cli/schemas/results.h"
#include "cli/schemas/submission.h"
#include "cli/schemas/table_check.h"

static const Option main_options[] = {
    {"against", OPTION_LIST, "FILE|FOLDER|git:REV",
     "a file, a table, a folder, or git:REVISION; give several, oldest first, for a transitive "
     "level"},
    {"level", OPTION_TEXT, "LEVEL", "with --against: " LEVEL_NAMES, "BACKWARD"},
    {"policy", OPTION_CHOICE, "STRICT|LENIENT",
     "with --against: the compatibilityPolicy; under LENIENT, JSON Schema writers send only "
     "what they declare",
     "STRICT"},
    {"fail-on-warning", OPTION_FLAG, NULL,
     "with --against, or for a table: refuse on a warning, too"},
    {"fix", OPTION_FLAG, NULL,
     "edit each schema so that it passes, where one edit is clearly right"},
    {"subject", OPTION_TEXT, "PATTERN",
     "ask the server about this subject; {name}, {folder} and {path} stand for each file's"},
    {"allow-new", OPTION_FLAG, NULL, "with --subject: pass a subject that is not there yet"},
    {"reference", OPTION_LIST, "NAME=SUBJECT:VERSION",
     "with --subject: where an import is registered, if not under its own name"},
    {"normalize", OPTION_FLAG, NULL, "with --subject: check as register --normalize would"},
    {"contract", OPTION_LIST, "FILE|FOLDER|ID",
     "hold tables to these contracts; or a schema to one, as if it were published first, and with "
     "its subject as the default one"},
    {"version", OPTION_TEXT, "VERSION",
     "with a contract's id: which version; else the major in force"},
    {"object", OPTION_TEXT, "NAME", "only this object of the contract"},
    {"table", OPTION_TEXT, "NAME", "only this table of a database, or of a file that has several"},
    {"sql", OPTION_CHOICE, "postgres|duckdb|spark",
     "whose SQL the files are; else their text decides"},
    ALLOW_BEHIND_OPTION,
    ENCODING_OPTION,
    RESULTS_FORMAT_OPTION,
    {0},
};

typedef enum {
    MODE_FILES = 1, /* --against */
    MODE_SERVER = 2,
    MODE_TABLES = 4, /* with nothing but a contract */
} Mode;

/* An option that would be silently ignored could make a check weaker than its author thinks. */
static bool vet_mode(const Arguments *arguments, unsigned modes, Error *error)
{
    static const struct {
        const char *name;
        unsigned modes;
    } bound[] = {
        {"level", MODE_FILES},
        {"policy", MODE_FILES},
        {"fail-on-warning", MODE_FILES | MODE_TABLES},
        {"object", MODE_FILES | MODE_TABLES},
        {"table", MODE_FILES | MODE_TABLES},
        {"fix", MODE_FILES | MODE_SERVER},
        {"subject", MODE_SERVER},
        {"allow-new", MODE_SERVER},
        {"reference", MODE_SERVER},
        {"normalize", MODE_SERVER},
    };
    for (size_t i = 0; i < COUNT_OF(bound); i++) {
        if ((bound[i].modes & modes) || !arguments_typed(arguments, bound[i].name))
            continue;
        if (modes != MODE_FILES && !arguments_typed(arguments, "subject"))
            return error_set(error, ERROR_MALFORMED, "--%s needs --%s", bound[i].name,
                             bound[i].modes == MODE_SERVER ? "subject" : "against");
        return error_set(error, ERROR_MALFORMED, "--%s does not go with %s", bound[i].name,
                         modes == MODE_FILES ? "--against, which asks no server"
                                             : "--subject: the subject's own config decides");
    }
    return true;
}

static bool read_rules(const Arguments *arguments, const Workspace *workspace, CheckRules *rules,
                       Error *error)
{
    Str level = arguments_text(arguments, "level");
    *rules = offline_rules(arguments, workspace);
    rules->fail_on_warning = arguments_flag(arguments, "fail-on-warning");
    rules->level = level_find(level);
    return rules->level ||
           error_set(error, ERROR_INVALID_LEVEL, "--level: \"%s\" is not a level: use " LEVEL_NAMES,
                     level.data);
}

static bool check_files(const Arguments *arguments, Workspace *workspace, FileResults *results,
                        Error *error)
{
    CheckRules rules;
    TRY(read_rules(arguments, workspace, &rules, error));
    return offline_run(workspace, rules, arguments->operands, arguments_list(arguments, "against"),
                       results, error);
}

static bool read_contract(const Arguments *arguments, Workspace *workspace, Error *error)
{
    Str object = arguments_text(arguments, "object");
    if (!arguments_typed(arguments, "contract"))
        return (!object.data && !arguments_typed(arguments, "version")) ||
               error_set(error, ERROR_MALFORMED, "--object and --version need --contract");
    TRY(named_contract_read(arguments, arguments_text(arguments, "contract"), &workspace->contract,
                            error));
    workspace->object = object.data ? contract_find_object(workspace->contract, object) : NULL;
    return !object.data || workspace->object ||
           error_set(error, ERROR_MALFORMED, "the contract has no object \"%s\"", object.data);
}

static bool are_only_tables(SourceList sources)
{
    bool has_table = false;
    for (size_t i = 0; i < sources.count; i++) {
        if (!sources.items[i].is_table &&
            (!sources.items[i].is_contract || !sources.items[i].root.data))
            return false;
        has_table |= sources.items[i].is_table;
    }
    return has_table;
}

static bool check_tables(const Arguments *arguments, Workspace *workspace, SourceList sources,
                         FileResults *results, Error *error)
{
    Arena *arena = arguments->arena;
    CheckRules rules = {.fail_on_warning = arguments_flag(arguments, "fail-on-warning")};
    Str named = path_identity(arena, arguments_text(arguments, "contract"));
    Pairings tables = {0};
    TRY(vet_mode(arguments, MODE_TABLES, error));
    if (workspace->contract->objects.count == 0)
        return error_set(error, ERROR_UNPROCESSABLE, "the contract has no schema");
    for (size_t i = 0; i < sources.count; i++) {
        Source source = sources.items[i];
        if (source.is_table)
            LIST_PUSH(arena, &tables, (Pairing){source});
        else if (!str_equal(path_identity(arena, source.path), named))
            LIST_PUSH(arena, results,
                      (FileResult){source.path, FILE_SKIPPED, .is_contract = true,
                                   .message = STR("skipped: it is another contract")});
    }
    tables_check(workspace, rules, tables, (FilePromises){0}, true, results);
    return true;
}

static bool check_without_history(const Arguments *arguments, Workspace *workspace,
                                  FileResults *results, Error *error)
{
    SourceList sources;
    TRY(workspace_operand_sources(workspace, arguments->operands, &sources, error));
    if (workspace->contract && !arguments_typed(arguments, "subject") && are_only_tables(sources))
        return check_tables(arguments, workspace, sources, results, error);
    TRY(vet_mode(arguments, MODE_SERVER, error));
    if (workspace->contract && workspace->contract->text.length == 0)
        return error_set(error, ERROR_MALFORMED,
                         "the server holds schemas to its contracts unasked; to try one that is "
                         "not published, give --contract its file");
    return submission_check(arguments, workspace, sources, results, error);
}

static bool check_with_several(const Arguments *arguments, Workspace *workspace,
                               FileResults *results, Error *error)
{
    SourceList sources;
    TRY(workspace_operand_sources(workspace, arguments->operands, &sources, error));
    if (arguments_typed(arguments, "against") || !are_only_tables(sources))
        return error_set(
            error, ERROR_MALFORMED,
            "several contracts, or a folder of them, go only with tables, and without --against");
    TRY(named_contracts_join(arguments, &workspace->contract, results, error));
    return check_tables(arguments, workspace, sources, results, error);
}

/* What is printed is the check of the files as they are left. Fixing an import can bring out a
 * fault of its importer, so it goes on until no other file was edited. */
static bool check_and_fix(const Arguments *arguments, Workspace *workspace, FileResults *results,
                          Error *error)
{
    bool is_offline = arguments_typed(arguments, "against");
    HashMap fixed = {0};
    size_t count;
    do {
        count = fixed.count;
        *results = (FileResults){0};
        TRY((is_offline ? check_files : check_without_history)(arguments, workspace, results,
                                                               error));
        TRY(!workspace->wants_edits || fix_files(workspace, *results, &fixed, error));
    } while (fixed.count > count);
    fix_note_in_results(arguments, &fixed, *results);
    return true;
}

static bool vet_fix(const Arguments *arguments, Error *error)
{
    for (size_t i = 0; arguments_flag(arguments, "fix") && i < arguments->operands.count; i++) {
        if (schema_file_is_stream(arguments->operands.items[i]))
            return error_set(error, ERROR_MALFORMED, "--fix edits files, and cannot edit a pipe");
    }
    return true;
}

static bool run(const Arguments *arguments, ExitStatus *status, Error *error)
{
    bool is_offline = arguments_typed(arguments, "against");
    Workspace workspace;
    FileResults results = {0};
    TRY(vet_mode(arguments, is_offline ? MODE_FILES : MODE_SERVER | MODE_TABLES, error));
    TRY(vet_fix(arguments, error) && workspace_open(arguments, &workspace, error));
    workspace.wants_edits = arguments_flag(arguments, "fix");
    workspace.encoding = arguments_text(arguments, "encoding");
    workspace.table = arguments_text(arguments, "table");
    workspace.sql = sql_flavour_named(arguments_text(arguments, "sql"));
    if (named_contracts_are_several(arguments)) {
        TRY(check_with_several(arguments, &workspace, &results, error));
    } else {
        TRY(read_contract(arguments, &workspace, error));
        TRY(check_and_fix(arguments, &workspace, &results, error));
    }
    *status = results_print(arguments, results);
    return true;
}

const Command check_command = {
    .name = "check",
    .operands = "FILE_OR_FOLDER...",
    .fewest_operands = 1,
    .most_operands = SIZE_MAX,
    .summary = "Check changes to schemas, tables and contracts, against earlier ones or the server",
    .details =
        "The verdict is the one that registering or publishing would give, and only --fix "
        "writes.\n"
        "\"-\" is standard input. The exit status is 0 if every file passes, 1 if one is refused,\n"
        "and 2 if one could not be checked.",
    .examples =
        "treaty check order.avsc --against git:main\n"
        "treaty check order.avsc --against git:main --fix\n"
        "treaty check v3.proto --against v1.proto --against v2.proto --level FULL_TRANSITIVE\n"
        "treaty check schemas --against ../main/schemas --format github\n"
        "treaty check schemas --subject '{name}-value' --allow-new\n"
        "treaty check lake/orders --contract orders.odcs.yaml\n"
        "treaty check target/manifest.json --contract contracts\n"
        "treaty check new.sql --against old.sql",
    .options = {main_options, workspace_options, client_options, limit_options},
    .run = run,
};
