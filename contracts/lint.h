/* What is wrong with an ODCS document, by the version of the standard that it names. */
#pragma once

#include "base/json.h"

enum {
    /* Of errors, and of advice. */
    LINT_MAX_PROBLEMS = 1000
};

typedef enum {
    LINT_CANNOT_BE_CHECKED,
    LINT_INVALID_SQL,
    LINT_INVALID_VALUE,
    LINT_LATER_VERSION,
    LINT_MISSING_KEY,
    LINT_NOT_SEMANTIC,
    LINT_NO_DESCRIPTION,
    LINT_NO_OWNER,
    LINT_NO_VALUE_FITS,
    LINT_REPEATED_NAME,
    LINT_SEVERAL_OPERATORS,
    LINT_SQL_NOT_CHECKED,
    LINT_UNKNOWN_ELEMENT,
    LINT_UNKNOWN_KEY,
    LINT_UNKNOWN_VALUE,
    LINT_UNREADABLE,
    LINT_UNSUPPORTED_VERSION,
    LINT_WRONG_TYPE,
} LintRule;

/* "UNKNOWN_KEY". */
const char *lint_rule_name(LintRule rule);

typedef struct {
    bool is_error; /* else it is advice */
    LintRule rule;
    Str path; /* "schema[0].properties[2].name"; empty where the message names it */
    SourcePosition position;
    Str message;
} LintProblem;

/* In the order of the text. */
typedef LIST_OF(LintProblem) LintProblemList;

LintProblemList lint_document(Arena *arena, const Json *document);

/* The document without the optional keys that were left empty, which count as absent. */
const Json *lint_without_empty_keys(Arena *arena, const Json *document);
