/* The state of one run of the linter, and the terms in which the standard's grammar is written. */
#pragma once

#include "contracts/contract.h"
#include "contracts/lint.h"

typedef struct LintStep LintStep;

/* The way from the root of the document to a value, innermost step first. */
struct LintStep {
    const LintStep *parent;
    Str key; /* absent for an item of a list */
    size_t index;
};

typedef struct {
    Arena *arena;
    OdcsVersion odcs;
    const LintStep *at; /* NULL at the root */
    LintProblemList problems;
    size_t error_count;
    size_t advice_count;
} Linter;

void lint_error(Linter *linter, LintRule rule, SourcePosition position, const char *format, ...)
    PRINTF_LIKE(4, 5);
void lint_advice(Linter *linter, LintRule rule, SourcePosition position, const char *format, ...)
    PRINTF_LIKE(4, 5);

/* Users' text in quotes, cut to fit in a message. */
const char *lint_quote(const Linter *linter, Str text);

/* What to call the value at hand: `"tags"`, or `an item of "tags"`. */
const char *lint_subject(const Linter *linter);

typedef struct Spec Spec;

/* Sets of versions of the standard. */
enum {
    IN_3_0 = 1 << ODCS_3_0,
    IN_3_1 = 1 << ODCS_3_1,
    IN_3_2 = 1 << ODCS_3_2,
    FROM_3_1 = IN_3_1 | IN_3_2,
    ALWAYS = IN_3_0 | FROM_3_1,
};

/* A row of a table that ends in `{0}`. */
typedef struct {
    const char *names; /* parted by spaces */
    const Spec *spec;
    OdcsVersion since;
    unsigned required_in;
} Keys;

/* Where two tables have one key, the later counts. */
typedef LIST_OF(const Keys *) KeyTables;

/* What a value must be. */
struct Spec {
    unsigned kinds; /* a KindSet; none means any */

    /* Of a string: those that it may be, parted by spaces, by the version that brought them. */
    const char *words[ODCS_3_2 + 1];

    /* Of a list. */
    const Spec *items;
    size_t fewest_items;
    bool unique_items;

    /* Of a mapping. `choose_keys` adds those that depend on what the mapping says. Without
     * `what`, its keys are not checked. */
    const char *what;
    const Keys *keys[2];
    void (*choose_keys)(Linter *linter, const Json *object, KeyTables *tables);
    unsigned open_in; /* the versions in which other keys are allowed */

    /* Whatever else must hold of a value of the right kind. */
    void (*check)(Linter *linter, const Json *value);
};

void lint_value(Linter *linter, const Spec *spec, const Json *value);

/* The keys that a mapping may have. */
KeyTables lint_key_tables(Linter *linter, const Spec *spec, const Json *object);

/* The row for `name` in the document's version; else that of a later version, or NULL. */
const Keys *lint_find_keys(const Linter *linter, KeyTables tables, Str name);

/* For the forms of ODCS 3.1 that the standard's own examples of 3.0 use. */
void lint_tolerate_in_3_0(Linter *linter, SourcePosition position, const char *what);

/* What no grammar can say: repeated names, references that lead nowhere, a missing owner. */
void lint_meaning(Linter *linter, const Contract *contract);
