/* Avro's schema resolution: turns a value of the writer's type into one of the reader's. Logical
 * types play no part in it, which is why changing one can corrupt data in silence. */
#pragma once

#include "compat/avro/data/matching.h"
#include "compat/avro/value.h"

/* One resolver serves any number of values, on one thread. What it works out about the schemas is
 * kept in the matcher's arena, which must outlive the values. */
typedef struct {
    Arena *arena; /* for the values */
    AvroMatcher *matcher;
    AvroMatchRule match_rule;
    int64_t default_steps; /* from `avro_default_steps`, for the reader's schema */
    HashMap defaults;      /* AvroField → AvroValue */
} AvroResolver;

/* `path` is where `written` stands, for messages. Fails with ERROR_MALFORMED where a library would
 * refuse the record. The result shares what it can with `written`. */
MUST_USE bool avro_resolve(AvroResolver *resolver, const AvroValue *written, const AvroType *reader,
                           const AvroPath *path, AvroValue *read, Error *error);

/* The same for only one field of the reader's record. `written` is the writer's whole record. */
MUST_USE bool avro_resolve_field(AvroResolver *resolver, const AvroValue *written,
                                 const AvroType *reader, const AvroField *field,
                                 const AvroPath *path, AvroValue *read, Error *error);
