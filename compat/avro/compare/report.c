#include "compat/avro/compare/report.h"

#include "compat/avro/defaults.h"
#include "compat/avro/describe.h"

/* For all the witnesses of one comparison, beyond what a record of the whole schema takes. */
enum {
    SAMPLE_STEPS = 100000
};

AvroReport avro_report_new(Comparison *comparison, AvroMatcher *matcher, bool accepted)
{
    size_t writer_length = avro_model(comparison->writer)->text_length;
    AvroReport report = {
        .comparison = comparison,
        .arena = comparison->arena,
        .matcher = matcher,
        .sampler = {comparison->arena, SAMPLE_STEPS + (int64_t)writer_length / 4},
        .detour_sampler = {comparison->arena, SAMPLE_STEPS},
        .accepted = accepted,
        .writer_name = str_copy(matcher->arena, comparison->writer_name).data,
        .reader_name = str_copy(matcher->arena, comparison->reader_name).data,
        .reader_is_new = comparison->direction == DIRECTION_BACKWARD,
    };
    /* Witnesses have their own bound, so their steps are not counted against the walk. */
    AvroMatcher *uncounted = ARENA_NEW(matcher->arena, AvroMatcher);
    uncounted->arena = matcher->arena;
    for (AvroMatchRule match_rule = 0; match_rule < AVRO_MATCH_RULE_COUNT; match_rule++)
        report.resolvers[match_rule] = (AvroResolver){matcher->arena, uncounted, match_rule,
                                                      avro_default_steps(comparison->reader)};
    return report;
}

static Str path_in_new_schema(const AvroReport *report, const AvroStep *step)
{
    return avro_step_path(report->arena, step, report->reader_is_new ? AVRO_READER : AVRO_WRITER);
}

Finding avro_finding_at(const AvroReport *report, const AvroStep *step, FindingRule rule)
{
    return (Finding){
        .rule = rule,
        .path = path_in_new_schema(report, step),
        .in_writer = avro_side_place(report->comparison->writer, step->writer),
        .in_reader = avro_side_place(report->comparison->reader, step->reader),
    };
}

void avro_point_at_field(const AvroReport *report, const AvroStep *step, const AvroField *field,
                         const AvroField *source, Finding *finding)
{
    const AvroType *writer = step->writer.type;
    const AvroType *reader = step->reader.type;
    finding->path = avro_member_path(report->arena, report->reader_is_new ? reader : writer,
                                     avro_shorten(report->arena, field->name));
    finding->in_reader = (SchemaPlace){reader->place.schema, field->position};
    finding->in_writer = writer->place;
    if (source)
        finding->in_writer.position = source->position;
}

const char *avro_subject(const AvroReport *report, const AvroStep *step)
{
    if (step->writer.field)
        return str_format(report->arena, "field \"%s\"", path_in_new_schema(report, step).data)
            .data;
    for (; step; step = step->parent) {
        if (step->hop == AVRO_HOP_ELEMENT)
            return "an item of the top-level type";
    }
    return "the top-level type";
}

Severity avro_failure_severity(const AvroReport *report, const AvroStep *step)
{
    return report->accepted || step->stray_branch ? SEVERITY_WARNING : SEVERITY_BREAKING;
}

/* The union that `branch` leads into, in a sentence that is about `step`. */
static const char *union_phrase(const AvroReport *report, const AvroStep *step,
                                const AvroStep *branch)
{
    if (step->writer.field == branch->writer.field && step->writer.type->kind != AVRO_KIND_RECORD)
        return "its union";
    if (!branch->writer.field)
        return "the top-level union";
    return str_format(report->arena, "the union in %s", avro_subject(report, branch)).data;
}

static Str explain_refused_branch(const AvroReport *report, const AvroStep *step, Str cause)
{
    const AvroStep *branch = step->refused_branch;
    return str_format(report->arena, "%.*s; so no branch of %s reads %s", STR_ARG(cause),
                      union_phrase(report, step, branch),
                      avro_describe_briefly(report->arena, branch->writer.type).data);
}

static Str explain_stray_branch(const AvroReport *report, const AvroStep *step, Str cause)
{
    const AvroStep *branch = step->stray_branch;
    return str_format(report->arena, "%.*s; %s also has %.*s, but %s reads with %.*s",
                      STR_ARG(cause), union_phrase(report, step, branch),
                      STR_ARG(avro_label(step->better_branch)),
                      branch->match_rule == AVRO_FIRST_MATCH
                          ? "a library that takes the first match, as fastavro does,"
                          : "a library",
                      STR_ARG(avro_label(branch->reader.type)));
}

void avro_report_add(AvroReport *report, const AvroStep *step, Finding finding)
{
    if (step->stray_branch) {
        finding.clue = NULL; /* the fault is in the choice of the branch */
        finding.message = explain_stray_branch(report, step, finding.message);
        if (step->stray_branch->match_rule == AVRO_FIRST_MATCH && report->reader_is_new)
            finding.fix = str_format(report->arena, "put %.*s before %.*s in the union",
                                     STR_ARG(avro_label(step->better_branch)),
                                     STR_ARG(avro_label(step->stray_branch->reader.type)));
    } else if (step->refused_branch && finding.severity == SEVERITY_BREAKING) {
        finding.rule = FINDING_MISSING_UNION_BRANCH;
        finding.message = explain_refused_branch(report, step, finding.message);
    }
    report->explained |= finding.severity == SEVERITY_BREAKING;
    comparison_add(report->comparison, finding);
}
