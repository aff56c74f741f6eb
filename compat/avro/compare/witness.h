/* Builds a whole record around the value that shows a finding, encodes it, and reads the bytes
 * back with both schemas. Each function sets the finding's `witness`, or else its `no_witness`. */
#pragma once

#include "compat/avro/compare/report.h"

#define AVRO_ONLY_JAVA_FAILS                                                                       \
    "no record fails in every library: Java's fails here, fastavro does not"

/* For a reader that fails at the step, or at its record's `field` if that is not NULL. `telling`
 * is the writer's value there; NULL if any will do. There is a witness only if a library of the
 * lenient, first-match rule fails on it too. */
void avro_witness_failure(AvroReport *report, const AvroStep *step, const AvroValue *telling,
                          const AvroField *field, Finding *finding);

/* For a reader that, by the step's rule, does not fill its record's `field` from the writer's. */
void avro_witness_lost_field(AvroReport *report, const AvroStep *step, const AvroField *field,
                             Finding *finding);

/* For a reader that gets past the step, but with another value than was written. */
void avro_witness_misread(AvroReport *report, const AvroStep *step, const AvroValue *telling,
                          Finding *finding);
