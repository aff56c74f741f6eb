#include "compat/avro/compare/mispairings.h"

#include "compat/avro/compare/witness.h"
#include "compat/avro/describe.h"
#include "compat/avro/edit/clue.h"

/* Each branch of a union asks about the whole union, which must not take time in its square. */
enum {
    MOST_COMPARED_BRANCHES = 32
};

static bool only_namespace_differs(AvroReport *report, const AvroType *writer,
                                   const AvroType *reader)
{
    return str_equal(writer->naming->name.simple, reader->naming->name.simple) &&
           !avro_full_names_match(report->matcher, writer, reader);
}

static Str fix_namespace(const AvroReport *report, const AvroType *writer, const AvroType *reader)
{
    if (!report->reader_is_new || report->comparison->is_mutual ||
        writer->naming->name.space.length == 0)
        return str_format(report->arena, "keep the full name %.*s",
                          STR_ARG(avro_label(report->reader_is_new ? writer : reader)));
    return str_format(report->arena, "add \"%.*s\" to the aliases of %.*s",
                      STR_ARG(avro_label(writer)), STR_ARG(avro_label(reader)));
}

static const char *fate_of(const AvroField *field)
{
    return field->default_value ? "gets its default" : "gets no value";
}

static void warn_of_ignored_alias(AvroReport *report, const AvroStep *step, const AvroField *field,
                                  const AvroField *source)
{
    const AvroType *writer = step->writer.type;
    const AvroType *reader = step->reader.type;
    Finding finding = avro_finding_at(report, step, FINDING_FIELD_ALIAS_IGNORED);
    finding.severity = SEVERITY_WARNING;
    avro_point_at_field(report, step, field, source, &finding);
    finding.message =
        str_format(report->arena,
                   "field \"%s\" of %s %s: Java's library ignores its alias \"%s\", since the "
                   "record is %.*s in %s but %.*s here",
                   finding.path.data, report->reader_name, fate_of(field),
                   avro_shorten(report->arena, source->name).data, STR_ARG(avro_label(writer)),
                   report->writer_name, STR_ARG(avro_label(reader)));
    finding.fix = fix_namespace(report, writer, reader);
    finding.clue = avro_clue(report->arena, AVRO_CLUE_NAME, step, NULL, NULL);
    avro_witness_lost_field(report, step, field, &finding);
    avro_report_add(report, step, finding);
}

static void warn_of_taken_source(AvroReport *report, const AvroStep *step, const AvroField *field,
                                 const AvroField *source, const AvroField *taker)
{
    Arena *arena = report->arena;
    const char *name = avro_shorten(arena, source->name).data;
    Finding finding = avro_finding_at(report, step, FINDING_FIELD_TAKEN_BY_ALIAS);
    finding.severity = SEVERITY_WARNING;
    avro_point_at_field(report, step, field, source, &finding);
    finding.message = str_format(arena,
                                 "field \"%s\" of %s %s: a library gives \"%s\" of %s to one field "
                                 "only, and \"%s\" claims it too",
                                 finding.path.data, report->reader_name, fate_of(field), name,
                                 report->writer_name, avro_shorten(arena, taker->name).data);
    finding.fix = avro_fix(
        report, str_format(arena, "let only one field have \"%s\" for its name or an alias", name),
        str_format(arena, "first have every reader drop the alias \"%s\"", name));
    if (field->default_value)
        avro_witness_misread(report, step, NULL, &finding);
    else
        avro_witness_failure(report, step, NULL, field, &finding);
    avro_report_add(report, step, finding);
}

bool avro_check_source(AvroReport *report, const AvroStep *step, const AvroField *field,
                       const AvroField *source)
{
    const AvroType *writer = step->writer.type;
    const AvroType *reader = step->reader.type;
    if (!avro_model(report->comparison->reader)->has_field_aliases ||
        !comparison_wants(report->comparison, SEVERITY_WARNING))
        return true;
    const AvroFieldSource *plan =
        avro_plan_fields(report->matcher, writer, reader, step->match_rule);
    if (plan[field - reader->fields].field)
        return true;

    size_t taker = 0;
    while (taker < reader->field_count && plan[taker].field != source)
        taker++;
    report->matcher->steps += (int64_t)taker;
    if (taker < reader->field_count)
        warn_of_taken_source(report, step, field, source, &reader->fields[taker]);
    else if (only_namespace_differs(report, writer, reader))
        warn_of_ignored_alias(report, step, field, source);
    return false;
}

static bool same_symbols(AvroReport *report, const AvroType *left, const AvroType *right)
{
    if (left->symbol_count != right->symbol_count)
        return false;
    report->matcher->steps += (int64_t)left->symbol_count;
    for (size_t i = 0; i < left->symbol_count; i++) {
        if (!str_equal(left->symbols[i].name, right->symbols[i].name))
            return false;
    }
    return true;
}

/* Java reads a union by position if it has not changed but for namespaces. It looks deeper than
 * this, so that a union which differs only inside a branch goes without its warning. */
static bool is_read_by_position(AvroReport *report, const AvroStep *step, const AvroType *branch)
{
    const AvroType *own_union = avro_step_writer_union(step);
    AvroTypeList read = step->reader.type->branches;
    if (!own_union || own_union->branches.count != read.count)
        return false;
    for (size_t i = 0; i < MIN_OF(read.count, MOST_COMPARED_BRANCHES); i++) {
        const AvroType *written = own_union->branches.items[i];
        if (written->kind != read.items[i]->kind)
            return false;
        if (written->naming &&
            !str_equal(written->naming->name.simple, read.items[i]->naming->name.simple))
            return false;
    }
    return branch->kind != AVRO_KIND_ENUM || same_symbols(report, step->writer.type, branch);
}

void avro_check_branch(AvroReport *report, const AvroStep *step, const AvroType *branch)
{
    const AvroType *writer = step->writer.type;
    if (!writer->naming || writer->kind == AVRO_KIND_RECORD ||
        step->match_rule != AVRO_BEST_MATCH ||
        !comparison_wants(report->comparison, SEVERITY_WARNING) ||
        !only_namespace_differs(report, writer, branch) ||
        is_read_by_position(report, step, branch))
        return;
    Finding finding = avro_finding_at(report, step, FINDING_BRANCH_NAMESPACE_CHANGED);
    finding.severity = SEVERITY_WARNING;
    finding.in_writer = writer->place;
    finding.in_reader = branch->place;
    finding.message = str_format(report->arena,
                                 "%s has %s %.*s in %s but %.*s in %s, and in a union that has "
                                 "changed, Java's library fails unless the full names match",
                                 avro_subject(report, step), avro_kind_name(writer->kind).data,
                                 STR_ARG(avro_label(writer)), report->writer_name,
                                 STR_ARG(avro_label(branch)), report->reader_name);
    finding.fix = fix_namespace(report, writer, branch);
    finding.clue = avro_clue(report->arena, AVRO_CLUE_NAME, step, branch, NULL);
    finding.no_witness = STR(AVRO_ONLY_JAVA_FAILS);
    avro_report_add(report, step, finding);
}
