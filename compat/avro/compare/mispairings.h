/* Warnings about names: Confluent pairs two fields or types that a library does not. Each function
 * looks for its kind at the step, and adds what it finds. */
#pragma once

#include "compat/avro/compare/report.h"

/* The step's types are records, and the reader's `field` names `source` and no other. False if a
 * library of the step's match rule does not fill the one from the other. */
bool avro_check_source(AvroReport *report, const AvroStep *step, const AvroField *field,
                       const AvroField *source);

/* The reader's type is a union, and Confluent reads the writer's type with `branch`. */
void avro_check_branch(AvroReport *report, const AvroStep *step, const AvroType *branch);
