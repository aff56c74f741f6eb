/* treaty contract lint */
#include "lib/rules/lint.h"
#include "base/json_build.h"
#include "cli/client/remote.h"
#include "cli/contracts/commands.h"
#include "cli/files/paths.h"
#include "cli/limit_options.h"
#include "cli/output.h"
#include "cli/schemas/results.h"
#include "contracts/document.h"
#include "report/github.h"
#include "report/lint_report.h"

static const Option main_options[] = {
    {"strict", OPTION_FLAG, NULL, "count advice, such as a missing owner, as an error"},
    {"format", OPTION_CHOICE, "text|json|github", "github gives workflow annotations", "text"},
    {0},
};

static bool may_hold_a_contract(Str path)
{
    Str extension = path_extension(path);
    return str_is_ignoring_case(extension, "yaml") || str_is_ignoring_case(extension, "yml") ||
           str_ends_with(path, STR(".odcs.json"));
}

static bool add_paths(Arena *arena, Str operand, StrList *paths, Error *error)
{
    if (!path_is_folder(operand)) {
        LIST_PUSH(arena, paths, operand);
        return true;
    }
    StrList files = {0};
    size_t count = paths->count;
    TRY(path_list(arena, operand, true, &files, error));
    for (size_t i = 0; i < files.count; i++) {
        if (may_hold_a_contract(files.items[i]))
            LIST_PUSH(arena, paths, path_join(arena, operand, files.items[i]));
    }
    return paths->count > count ||
           error_set(error, ERROR_MALFORMED, "%.*s holds no .yaml, .yml or .odcs.json file",
                     STR_ARG(operand));
}

static LintProblem problem_of(Arena *arena, const Error *error)
{
    Str message = str_copy(arena, str_from(error->message));
    Str place;
    if (error->position.line > 0)
        str_split_first(message, ':', &place, &message);
    return (LintProblem){true, LINT_UNREADABLE, .position = error->position, str_trim(message)};
}

/* Queries are looked at once the document around them is sound. */
static LintProblemList lint_all(Engine *engine, Str text, const Json *document)
{
    LintProblemList problems = lint_document(engine->arena, document);
    for (size_t i = 0; i < problems.count; i++) {
        if (problems.items[i].is_error)
            return problems;
    }
    rules_lint(engine, contract_from_document(engine->arena, text, document), &problems);
    return problems;
}

/* A text that is no YAML is a finding. Only a file that cannot be read is a failure. */
static bool lint_file(const Arguments *arguments, Engine *engine, Str path, const Json **report,
                      Error *error)
{
    Arena *arena = arguments->arena;
    Limits limits = limit_options_read(arguments);
    SchemaFile file;
    const Json *document = NULL;
    LintProblemList problems = {0};
    if (schema_file_read(arena, path, &limits, &file, error) &&
        document_read(arena, file.text, (size_t)limits.depth, &document, error))
        problems = lint_all(engine, file.text, document);
    else if (error->code == ERROR_SYSTEM || error->code == ERROR_SCHEMA_TOO_LARGE)
        return error_wrap(error, "%.*s", STR_ARG(file.name));
    else
        LIST_PUSH(arena, &problems, problem_of(arena, error));
    *report = lint_json(arena, file.name, problems, arguments_flag(arguments, "strict"));
    return true;
}

static void print_report(const Arguments *arguments, const Json *report)
{
    Str format = arguments_text(arguments, "format");
    FileResult result = {json_get_string(report, "file"), .report = report};
    if (str_is(format, "github"))
        output_write(github_annotations(arguments->arena, (FileResults){&result, 1}));
    else if (str_is(format, "text"))
        output_write(lint_text(arguments->arena, report, output_has_colour()));
}

static bool run(const Arguments *arguments, ExitStatus *status, Error *error)
{
    Arena *arena = arguments->arena;
    StrList paths = {0};
    for (size_t i = 0; i < arguments->operands.count; i++)
        TRY(add_paths(arena, arguments->operands.items[i], &paths, error));

    Engine *engine = engine_new(arena);
    Json *reports = json_new_array(arena);
    for (size_t i = 0; i < paths.count; i++) {
        const Json *report = NULL;
        if (!lint_file(arguments, engine, paths.items[i], &report, error)) {
            output_error(str_from(error->message));
            *status = EXIT_TROUBLE;
            continue;
        }
        print_report(arguments, report);
        json_append(arena, reports, report);
        if (!json_get_boolean(report, "valid") && *status == EXIT_FINE)
            *status = EXIT_REFUSED;
    }
    Json *whole = json_new_object(arena);
    json_put(arena, whole, "valid", json_boolean(*status == EXIT_FINE));
    json_put(arena, whole, "files", reports);
    bool is_one = results_are_of_one_file(arguments) && reports->array.count == 1;
    (void)remote_print_if_json(arguments, is_one ? reports->array.items[0] : whole);
    return true;
}

const Command contract_lint_command = {
    .name = "lint",
    .operands = "FILE_OR_FOLDER...",
    .fewest_operands = 1,
    .most_operands = SIZE_MAX,
    .summary = "Find what is wrong with contracts, without a server",
    .details = "What ODCS forbids is an error, and makes the exit status 1. The rest is advice.",
    .examples = "treaty contract lint orders.odcs.yaml\n"
                "treaty contract lint contracts --strict --format github",
    .options = {main_options, limit_options},
    .run = run,
};
