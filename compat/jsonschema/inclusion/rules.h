/* The kinds of finding and their words. docs/reference/rules/jsonschema.md has an example of each.
 */
#pragma once

#include "compat/comparison.h"
#include "compat/jsonschema/inclusion/blame.h"

/* In the texts, {it} is the place, {can} what the writer allows there, {must} what the reader asks,
 * {keyword} the reader's keyword, {when} its condition, {writer} and {reader} the two names,
 * {old} that of the earlier one, and {new place} where else the change could go. */
typedef struct {
    FindingRule id;
    const char *backward_fix; /* the new schema reads */
    const char *forward_fix;  /* the new schema writes */
    const char *message;      /* NULL for the usual one */
    const char *mutual_fix;   /* it does both; NULL for the usual one */
} Rule;

extern const char rule_usual_message[];
extern const Rule rule_undecided;

const char *rule_fix(const Rule *rule, const Comparison *comparison);

/* `keyword` is the reader's. */
const Rule *rule_for(const Blame *blame, const Keyword *keyword);
