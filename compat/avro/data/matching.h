/* Which part of a reader's schema goes with which part of a writer's. These are the rules of
 * Avro's schema resolution for one level; the verdict, the findings and the resolver recurse. */
#pragma once

#include "compat/avro/model.h"

/* Where the specification leaves room, libraries differ. */
typedef enum {
    /* Java's: an alias takes a field or a branch from what has its name, and a branch of the
     * writer's own type comes before one that it can be promoted to. A record's fields have their
     * aliases only if the record has the writer's full name, itself or as an alias. */
    AVRO_BEST_MATCH,

    /* Python's: a field's name comes before an alias, and the first branch that matches wins. */
    AVRO_FIRST_MATCH,

    AVRO_MATCH_RULE_COUNT,
} AvroMatchRule;

/* Remembers what it has worked out: `AvroMatcher matcher = {.arena = arena}`. */
typedef struct {
    Arena *arena;
    int64_t steps; /* work done, for callers that bound it */
    HashMap union_indexes;
    HashMap field_plans[AVRO_MATCH_RULE_COUNT];
} AvroMatcher;

/* Where a reader's field gets its value: from no writer's field, from one, or from two at once. */
typedef struct {
    const AvroField *field;
    const AvroField *rival;
} AvroFieldSource;

/* Whether a value of the one kind can be read as the other. Neither is a union. */
bool avro_kinds_match(AvroKind writer, AvroKind reader);

/* Confluent's rule: the short names are equal, or an alias is the writer's full name. */
bool avro_names_match(AvroMatcher *matcher, const AvroType *writer, const AvroType *reader);

/* Whether the reader's full name, or an alias, is the writer's full name. */
bool avro_full_names_match(AvroMatcher *matcher, const AvroType *writer, const AvroType *reader);

/* Libraries are laxer than Confluent: to them, an alias written without a namespace matches in any.
 */
bool avro_names_resolve(AvroMatcher *matcher, const AvroType *writer, const AvroType *reader);

/* The branches of the reader's union, in order, less some that cannot match `writer`. */
AvroTypeList avro_candidate_branches(AvroMatcher *matcher, const AvroType *writer,
                                     const AvroType *reader);

/* In a union too large to search, the branch that has the writer's full name. Else NULL. */
const AvroType *avro_indexed_namesake(AvroMatcher *matcher, const AvroType *writer,
                                      const AvroType *reader);

/* The branch with which a library reads `writer`, going by kinds and names alone; or NULL. */
const AvroType *avro_choose_branch(AvroMatcher *matcher, const AvroType *writer,
                                   const AvroType *reader, AvroMatchRule match_rule);

/* Confluent's rule: every writer's field that the reader's field names, itself or by an alias. */
AvroFieldSource avro_named_source(AvroMatcher *matcher, const AvroType *writer,
                                  const AvroType *reader, size_t field_index);

/* What a library does, which gives each of the writer's fields to one of the reader's at most.
 * Has an item for each of the reader's fields. */
const AvroFieldSource *avro_plan_fields(AvroMatcher *matcher, const AvroType *writer,
                                        const AvroType *reader, AvroMatchRule match_rule);
