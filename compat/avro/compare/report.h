/* What the findings of one comparison share, and the one way in which they are added to it. */
#pragma once

#include "compat/avro/compare/sample.h"
#include "compat/avro/compare/step.h"
#include "compat/avro/resolver.h"
#include "compat/comparison.h"

typedef struct {
    Comparison *comparison;
    Arena *arena; /* the comparison's */
    AvroMatcher *matcher;
    AvroSampler sampler;
    AvroSampler detour_sampler; /* apart, so that a long search costs no finding its witness */
    AvroResolver resolvers[AVRO_MATCH_RULE_COUNT];
    bool accepted;  /* the verdict, which no finding may contradict */
    bool explained; /* a breaking finding was added */

    const char *writer_name;
    const char *reader_name;
    bool reader_is_new;
} AvroReport;

AvroReport avro_report_new(Comparison *comparison, AvroMatcher *matcher, bool accepted);

/* A finding with its rule, and the path and places of the step. */
Finding avro_finding_at(const AvroReport *report, const AvroStep *step, FindingRule rule);

/* Narrows a finding about two records to the reader's `field`, and to the writer's `source` unless
 * that is NULL. */
void avro_point_at_field(const AvroReport *report, const AvroStep *step, const AvroField *field,
                         const AvroField *source, Finding *finding);

/* How a sentence about the step starts: `field "Order.total"`. */
const char *avro_subject(const AvroReport *report, const AvroStep *step);

/* Of two fixes, the one for the schema that is new. */
static inline Str avro_fix(const AvroReport *report, Str if_reader, Str if_writer)
{
    return report->reader_is_new ? if_reader : if_writer;
}

/* What it is when a reader fails at the step: breaking, unless Confluent overlooks it. */
Severity avro_failure_severity(const AvroReport *report, const AvroStep *step);

/* Adds a finding whose severity is set, with what the unions around the step make of it. */
void avro_report_add(AvroReport *report, const AvroStep *step, Finding finding);
