/* Which words each draft knows, and what their values must look like. */
#pragma once

#include "base/json.h"

typedef enum {
    DRAFT_4,
    DRAFT_6,
    DRAFT_7,
    DRAFT_2019,
    DRAFT_2020,
} JsonSchemaDraft;

typedef enum {
    VOCABULARY_CORE,
    VOCABULARY_APPLICATOR,
    VOCABULARY_VALIDATION,
} Vocabulary;

typedef struct {
    JsonSchemaDraft draft;
    unsigned omitted; /* a bit for each vocabulary that a custom metaschema leaves out */
} SchemaDialect;

typedef enum {
    WORD_TYPE,
    WORD_DESCRIPTION,
    WORD_TITLE,
    WORD_PROPERTIES,
    WORD_REQUIRED,
    WORD_REF,
    WORD_FORMAT,
    WORD_ENUM,
    WORD_CONST,
    WORD_ITEMS,
    WORD_ADDITIONAL_PROPERTIES,
    WORD_MINIMUM,
    WORD_MAXIMUM,
    WORD_EXCLUSIVE_MINIMUM,
    WORD_EXCLUSIVE_MAXIMUM,
    WORD_MULTIPLE_OF,
    WORD_MIN_LENGTH,
    WORD_MAX_LENGTH,
    WORD_PATTERN,
    WORD_MIN_ITEMS,
    WORD_MAX_ITEMS,
    WORD_UNIQUE_ITEMS,
    WORD_PREFIX_ITEMS,
    WORD_ADDITIONAL_ITEMS,
    WORD_CONTAINS,
    WORD_MIN_CONTAINS,
    WORD_MAX_CONTAINS,
    WORD_MIN_PROPERTIES,
    WORD_MAX_PROPERTIES,
    WORD_PATTERN_PROPERTIES,
    WORD_PROPERTY_NAMES,
    WORD_DEPENDENCIES,
    WORD_DEPENDENT_REQUIRED,
    WORD_DEPENDENT_SCHEMAS,
    WORD_ALL_OF,
    WORD_ANY_OF,
    WORD_ONE_OF,
    WORD_NOT,
    WORD_IF,
    WORD_THEN,
    WORD_ELSE,
    WORD_UNEVALUATED_ITEMS,
    WORD_UNEVALUATED_PROPERTIES,
    WORD_SCHEMA,
    WORD_ID,
    WORD_ANCHOR,
    WORD_DYNAMIC_ANCHOR,
    WORD_DYNAMIC_REF,
    WORD_RECURSIVE_ANCHOR,
    WORD_RECURSIVE_REF,
    WORD_DEFS,
    WORD_DEFINITIONS,
    WORD_READ_ONLY,
    WORD_WRITE_ONLY,
    WORD_CONNECT_TYPE,
    WORD_COUNT,
} Word;

/* Where a word's value has schemas. */
typedef enum {
    HOLDS_NO_SCHEMA,
    HOLDS_SCHEMAS,       /* it is one, or an array of them */
    HOLDS_NAMED_SCHEMAS, /* the values of its members */
} Holding;

typedef struct {
    Str name;
    Word word;
    unsigned json_kinds; /* a bit for each JsonKind that its value may have */
    JsonSchemaDraft first;
    JsonSchemaDraft last;
    Vocabulary vocabulary;
    Holding holding;
} WordRule;

/* NULL if the dialect does not know the word. */
const WordRule *dialect_rule(SchemaDialect dialect, Str name);

static inline bool word_rule_allows(const WordRule *rule, const Json *value)
{
    return rule->json_kinds >> value->kind & 1;
}

/* For messages: "a string or an array". */
Str word_rule_expectation(Arena *arena, const WordRule *rule);

/* Whether `uri` names a draft's own metaschema, and which. */
bool dialect_draft_named(Str uri, JsonSchemaDraft *draft);

/* The dialect that a custom metaschema defines. */
SchemaDialect dialect_of_metaschema(const Json *metaschema);
