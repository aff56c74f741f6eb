/* Where a comparison stands in the two schemas, and how it got there: enough to name the place,
 * to point at it in both texts, and to build a record that reaches it. */
#pragma once

#include "compat/avro/data/matching.h"

typedef enum {
    AVRO_HOP_ROOT,
    AVRO_HOP_FIELD,
    AVRO_HOP_ELEMENT,
    AVRO_HOP_WRITER_BRANCH,
    AVRO_HOP_READER_BRANCH,
} AvroHop;

typedef struct {
    const AvroType *type;

    /* The nearest field around the type, and its record. NULL outside any. */
    const AvroType *record;
    const AvroField *field;
} AvroSide;

typedef struct AvroStep AvroStep;
struct AvroStep {
    const AvroStep *parent;
    AvroHop hop;
    AvroSide writer;
    AvroSide reader;
    AvroMatchRule match_rule; /* of the libraries that come this way */
    bool unreachable;         /* none does: only Confluent pairs these types */

    /* The first step into a reader's union that has no branch for the writer's type. Confluent
     * reports that, whatever is wrong inside. */
    const AvroStep *refused_branch;

    /* The first step into a branch that libraries choose although another would do better.
     * Confluent overlooks whatever is wrong inside. */
    const AvroStep *stray_branch;
    const AvroType *better_branch;
};

typedef enum {
    AVRO_WRITER,
    AVRO_READER,
} AvroRole;

/* "Order.tags[]", in the names that one side has for it. */
Str avro_step_path(Arena *arena, const AvroStep *step, AvroRole role);

/* Where the side's type is used in `schema` or its imports, as nearly as the model knows. */
SchemaPlace avro_side_place(const Schema *schema, AvroSide side);

/* The union that the step's writer type is a branch of, or NULL. */
const AvroType *avro_step_writer_union(const AvroStep *step);
