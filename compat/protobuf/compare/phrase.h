/* Sentences with named blanks: "{field} is {writer_type} in {writer}". */
#pragma once

#include "compat/comparison.h"

/* What one schema has to say. In a sentence, `{writer_x}` and `{reader_x}` are the `x` of that
 * side, and so are `{old_x}` and `{new_x}`, whichever side the direction makes that. `{writer}`,
 * `{reader}`, `{old}` and `{new}` are the schemas' names. `x` can also be `optional`: the type, as
 * a field that is added can have it. */
typedef struct {
    Str name;
    Str type;
    Str number;
} PhraseSide;

typedef struct {
    PhraseSide writer;
    PhraseSide reader;
    Str subject; /* what the finding is about: `field "total"`, `each key of "stock"` */
    Str other;
    Str value;
    Str effect;
} PhraseBlanks;

/* Words that many rules share. */
#define PHRASE_TYPES "{subject} is {writer_type} in {writer} and {reader_type} in {reader}"
#define PHRASE_KEEP_TYPE                                                                           \
    "keep \"{old_name}\" as {old_type}, and add a new {new_optional} field with an unused number"

/* The words for one rule. */
typedef struct {
    FindingRule rule;
    const char *message;
    const char *fix;
    const char *forward_fix; /* if it differs when the new schema is the writer */
    const char *no_witness;
} Phrasing;

Str phrase_fill(const Comparison *comparison, const char *sentence, const PhraseBlanks *blanks);

/* Sets the rule, the message, the fix and `no_witness`. */
void phrase_finding(const Comparison *comparison, const Phrasing *phrasing,
                    const PhraseBlanks *blanks, Finding *finding);
