#include "contracts/lint/linter.h"

#include "base/buffer.h"
#include "base/utf8.h"
#include "contracts/lint/grammar.h"
#include "contracts/parts.h"

enum {
    LONGEST_QUOTE = 80
};

static void append_path(Buffer *out, const LintStep *step)
{
    if (!step)
        return;
    append_path(out, step->parent);
    Str key = utf8_truncate(step->key, LONGEST_QUOTE);
    if (step->key.data)
        buffer_format(out, "%s%.*s", step->parent ? "." : "", STR_ARG(key));
    else
        buffer_format(out, "[%zu]", step->index);
}

const char *lint_rule_name(LintRule rule)
{
    static const char *const names[] = {
        [LINT_CANNOT_BE_CHECKED] = "CANNOT_BE_CHECKED",
        [LINT_INVALID_SQL] = "INVALID_SQL",
        [LINT_INVALID_VALUE] = "INVALID_VALUE",
        [LINT_LATER_VERSION] = "LATER_VERSION",
        [LINT_MISSING_KEY] = "MISSING_KEY",
        [LINT_NOT_SEMANTIC] = "NOT_SEMANTIC",
        [LINT_NO_DESCRIPTION] = "NO_DESCRIPTION",
        [LINT_NO_OWNER] = "NO_OWNER",
        [LINT_NO_VALUE_FITS] = "NO_VALUE_FITS",
        [LINT_REPEATED_NAME] = "REPEATED_NAME",
        [LINT_SEVERAL_OPERATORS] = "SEVERAL_OPERATORS",
        [LINT_SQL_NOT_CHECKED] = "SQL_NOT_CHECKED",
        [LINT_UNKNOWN_ELEMENT] = "UNKNOWN_ELEMENT",
        [LINT_UNKNOWN_KEY] = "UNKNOWN_KEY",
        [LINT_UNKNOWN_VALUE] = "UNKNOWN_VALUE",
        [LINT_UNREADABLE] = "UNREADABLE",
        [LINT_UNSUPPORTED_VERSION] = "UNSUPPORTED_VERSION",
        [LINT_WRONG_TYPE] = "WRONG_TYPE",
    };
    return names[rule];
}

PRINTF_LIKE(3, 0)
static void add_problem(Linter *linter, LintProblem problem, const char *format, va_list arguments)
{
    size_t *count = problem.is_error ? &linter->error_count : &linter->advice_count;
    if (++*count > LINT_MAX_PROBLEMS)
        return;
    Buffer path = {.arena = linter->arena};
    append_path(&path, linter->at);
    problem.path = buffer_text(&path);
    problem.message = str_format_list(linter->arena, format, arguments);
    LIST_PUSH(linter->arena, &linter->problems, problem);
}

void lint_error(Linter *linter, LintRule rule, SourcePosition position, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add_problem(linter, (LintProblem){true, rule, .position = position}, format, arguments);
    va_end(arguments);
}

void lint_advice(Linter *linter, LintRule rule, SourcePosition position, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add_problem(linter, (LintProblem){false, rule, .position = position}, format, arguments);
    va_end(arguments);
}

void lint_tolerate_in_3_0(Linter *linter, SourcePosition position, const char *what)
{
    if (linter->odcs == ODCS_3_0)
        lint_advice(linter, LINT_LATER_VERSION, position,
                    "%s came with ODCS 3.1: set apiVersion to v3.1.0", what);
}

const char *lint_quote(const Linter *linter, Str text)
{
    Str shown = utf8_truncate(text, LONGEST_QUOTE);
    return str_format(linter->arena, "\"%.*s%s\"", STR_ARG(shown),
                      shown.length < text.length ? "…" : "")
        .data;
}

const char *lint_subject(const Linter *linter)
{
    const LintStep *step = linter->at;
    while (step && !step->key.data)
        step = step->parent;
    if (!step)
        return "a contract";
    const char *key = lint_quote(linter, step->key);
    return step == linter->at ? key : str_format(linter->arena, "an item of %s", key).data;
}

static int compare_places(const void *left, const void *right)
{
    SourcePosition first = ((const LintProblem *)left)->position;
    SourcePosition second = ((const LintProblem *)right)->position;
    if (first.line != second.line)
        return first.line < second.line ? -1 : 1;
    return (first.column > second.column) - (first.column < second.column);
}

/* Another kind of document would give a page of errors, none of which says so. */
static bool is_odcs_3(Linter *linter, const Json *document)
{
    const Json *version = json_get(document, "apiVersion");
    if (str_starts_with(part_text(document, "apiVersion"), STR("v2.")))
        lint_error(linter, LINT_UNSUPPORTED_VERSION, version->position,
                   "this is ODCS 2; Treaty reads ODCS 3.0 to 3.2");
    else if (!version && json_get(document, "dataContractSpecification"))
        lint_error(linter, LINT_UNSUPPORTED_VERSION, document->position,
                   "this follows the Data Contract Specification, not ODCS: convert it with "
                   "`datacontract export odcs`");
    return linter->error_count == 0;
}

LintProblemList lint_document(Arena *arena, const Json *document)
{
    Linter linter = {.arena = arena, .odcs = odcs_version_of(document)};
    document = lint_without_empty_keys(arena, document);
    if (is_odcs_3(&linter, document)) {
        lint_value(&linter, &contract_spec, document);
        if (document->kind == JSON_OBJECT)
            lint_meaning(&linter, contract_from_document(arena, (Str){0}, document));
    }
    list_sort(linter.problems.items, linter.problems.count, sizeof(LintProblem), compare_places);
    return linter.problems;
}
