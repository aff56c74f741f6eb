#include "compat/protobuf/compare/compare.h"

#include "compat/protobuf/compare/misread_text.h"
#include "compat/protobuf/compare/refusal_text.h"
#include "compat/protobuf/compare/witness.h"
#include "compat/protobuf/descriptor/option_types.h"
#include "compat/protobuf/soundness.h"

typedef struct {
    Comparison *comparison;
    EvidenceMap *map;
    HashMap enums_reported[MISREAD_KIND_COUNT];
} Report;

static void add_with_witness(Report *report, Finding finding, const Evidence *evidence)
{
    Arena *arena = report->comparison->arena;
    if (evidence->misread)
        finding.witness = witness_build(arena, report->map, evidence);
    else if (evidence->unreadable)
        finding.witness = witness_of_unreadable(arena, evidence->unreadable);
    if (finding.witness)
        finding.no_witness = (Str){0};
    else if (evidence->unreadable || (evidence->misread && proto_misread_shows(evidence->misread)))
        finding.no_witness = STR("no small record was found that shows it");
    comparison_add(report->comparison, finding);
}

/* A fault in an enum is told once, at the first field that it hurts. */
static bool is_news(Report *report, const Misread *misread)
{
    if (misread->secondary || !proto_is_fault_of_enum(misread))
        return !misread->secondary;
    HashMap *reported = &report->enums_reported[misread->kind];
    if (hash_map_get_pair(reported, misread->writer->type, misread->reader->type))
        return false;
    hash_map_put_pair(report->comparison->arena, reported, misread->writer->type,
                      misread->reader->type, misread);
    return true;
}

static void add_warnings(Report *report, const MessagePair *pair)
{
    for (size_t i = 0; i < pair->misreads.count; i++) {
        const Misread *misread = &pair->misreads.items[i];
        if (comparison_wants(report->comparison, SEVERITY_WARNING) && is_news(report, misread))
            add_with_witness(report, proto_describe_misread(report->comparison, misread),
                             &(Evidence){.subject = pair, .misread = misread});
    }
}

/* A fault of a sort that the old schema had too is no news. */
static bool find_new_fault(const Schema *proposed, const Schema *earlier, Error *fault)
{
    static bool (*const checks[])(Arena *, const ProtoFile *, Error *) = {proto_check_sound,
                                                                          proto_check_option_types};
    SCOPED(arena_release) Arena scratch = {0};
    for (size_t i = 0; i < COUNT_OF(checks); i++) {
        if (!checks[i](&scratch, proto_file_of(proposed), fault) &&
            checks[i](&scratch, proto_file_of(earlier), &(Error){0}))
            return true;
    }
    return false;
}

/* Confluent registers a file that no client can load, such as one in which a merge has given two
 * fields one number. */
static void warn_if_unsound(Comparison *comparison)
{
    bool backward = comparison->direction == DIRECTION_BACKWARD;
    const Schema *proposed = backward ? comparison->reader : comparison->writer;
    const Schema *earlier = backward ? comparison->writer : comparison->reader;
    Error fault;
    if (!find_new_fault(proposed, earlier, &fault))
        return;
    Finding finding = {
        .rule = FINDING_SCHEMA_DOES_NOT_COMPILE,
        .severity = SEVERITY_WARNING,
        .path = STR(""),
        .message = str_format(comparison->arena, "clients cannot compile or load %.*s: %s",
                              STR_ARG(backward ? comparison->reader_name : comparison->writer_name),
                              fault.message),
        .fix = STR("correct it; validateFields in the subject's config refuses a schema that "
                   "clients cannot "
                   "load, and failOnWarning any with this warning"),
        .no_witness = STR("the fault is in the schema, and not in any record"),
        .is_intrinsic = true,
    };
    *(backward ? &finding.in_reader : &finding.in_writer) = (SchemaPlace){proposed, fault.position};
    comparison_add(comparison, finding);
}

static void explain(Comparison *comparison, RefusalList refusals)
{
    WireReading reading = proto_find_misreads(comparison);
    Report report = {comparison, evidence_map_new(comparison->arena, &reading, refusals)};
    for (size_t i = 0; i < refusals.count; i++) {
        Finding finding = proto_describe_refusal(comparison, &refusals.items[i]);
        Evidence evidence = evidence_for_refusal(report.map, &refusals.items[i]);
        if (!evidence.misread && reading.unfinished)
            finding.no_witness = STR("the work budget ran out before a record was found");
        add_with_witness(&report, finding, &evidence);
    }
    warn_if_unsound(comparison);
    if (reading.unfinished)
        comparison_add(comparison, proto_describe_unfinished(comparison, reading.unfinished));
    for (size_t i = 0; i < reading.pairs.count; i++) {
        if (evidence_pair_matters(report.map, reading.pairs.items[i]))
            add_warnings(&report, reading.pairs.items[i]);
    }
}

void protobuf_compare(Comparison *comparison)
{
    RefusalList refusals = proto_find_refusals(comparison);
    if (!comparison->verdict_only)
        explain(comparison, refusals);
    else if (refusals.count > 0)
        comparison_add(comparison, proto_describe_refusal(comparison, &refusals.items[0]));
}
