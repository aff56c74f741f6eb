#include "compat/avro/compare/breaks.h"

#include "base/buffer.h"
#include "compat/avro/compare/witness.h"
#include "compat/avro/describe.h"
#include "compat/avro/edit/clue.h"

enum {
    MOST_LISTED_SYMBOLS = 5
};

static bool wanted(const AvroReport *report, const AvroStep *step)
{
    return comparison_wants(report->comparison, avro_failure_severity(report, step));
}

/* Only a union with two branches for one type lets a failure past Confluent. */
static Finding begin(const AvroReport *report, const AvroStep *step, FindingRule rule)
{
    Severity severity = avro_failure_severity(report, step);
    Finding finding = avro_finding_at(
        report, step, severity == SEVERITY_BREAKING ? rule : FINDING_WRONG_UNION_BRANCH);
    finding.severity = severity;
    return finding;
}

/* The same for a fault in the definitions of two named types, wherever they are used. */
static Finding begin_at_definitions(const AvroReport *report, const AvroStep *step,
                                    FindingRule rule)
{
    Finding finding = begin(report, step, rule);
    finding.in_writer = step->writer.type->place;
    finding.in_reader = step->reader.type->place;
    return finding;
}

static const char *described(const AvroReport *report, const AvroType *type)
{
    return avro_describe_briefly(report->arena, type).data;
}

/* Where else a value of the new type could go. */
static const char *new_place(const AvroStep *step)
{
    return step->reader.field ? "a new field with a default" : "a new subject";
}

/* The last step of a change that readers must be ready for. No version can make them so for a
 * level that also looks at those before it. */
static const char *then_register(const AvroReport *report)
{
    return report->comparison->is_transitive ? ", with an override" : "";
}

static Str fix_for_writer_type(const AvroReport *report, const AvroStep *step)
{
    const char *written = described(report, step->writer.type);
    if (avro_step_writer_union(step))
        return str_format(report->arena,
                          "leave %s out of the union; or upgrade every reader first, and register "
                          "this with an override",
                          written);
    return str_format(report->arena, "keep the type %s, and write the %s to %s",
                      described(report, step->reader.type), written, new_place(step));
}

static Str fix_for_reader_type(const AvroReport *report, const AvroStep *step)
{
    const char *written = described(report, step->writer.type);
    if (avro_step_writer_union(step))
        return str_format(report->arena, "keep the union, with its %s branch", written);
    return str_format(report->arena, "keep the type %s, and put the %s in %s%s", written,
                      described(report, step->reader.type), new_place(step),
                      report->comparison->is_mutual ? "" : "; or use a union of both types");
}

void avro_break_type(AvroReport *report, const AvroStep *step)
{
    if (!wanted(report, step))
        return;
    Arena *arena = report->arena;
    const char *written = described(report, step->writer.type);
    const char *expected = described(report, step->reader.type);
    bool from_union = avro_step_writer_union(step) != NULL;
    Finding finding = begin(report, step, FINDING_TYPE_MISMATCH);
    finding.message = str_format(
        arena, "%s %s %s in %s but is %s in %s, and %s cannot be read as %s",
        avro_subject(report, step), from_union ? "can be" : "is", written, report->writer_name,
        expected, report->reader_name, avro_kind_name(step->writer.type->kind).data,
        avro_kind_name(step->reader.type->kind).data);
    finding.fix =
        avro_fix(report, fix_for_reader_type(report, step), fix_for_writer_type(report, step));
    finding.clue = avro_clue(arena, AVRO_CLUE_TYPE, step, NULL, NULL);
    avro_witness_failure(report, step, NULL, NULL, &finding);
    avro_report_add(report, step, finding);
}

static Str fix_by_old_name(const AvroReport *report, const AvroType *old)
{
    return str_format(report->arena, "keep the name %.*s: an alias helps only a schema that reads",
                      STR_ARG(old->naming->name.simple));
}

static Str fix_by_alias(const AvroReport *report, const AvroType *writer, const AvroType *reader)
{
    AvroName old = writer->naming->name;
    if (report->comparison->is_mutual)
        return fix_by_old_name(report, writer);
    if (old.space.length == 0 && reader->naming->name.space.length > 0)
        return str_format(report->arena,
                          "keep the name %.*s: no alias can name it from inside a namespace",
                          STR_ARG(old.simple));
    return str_format(report->arena, "keep the name %.*s, or add \"%.*s\" to the aliases of %.*s",
                      STR_ARG(old.simple), STR_ARG(old.full), STR_ARG(reader->naming->name.simple));
}

void avro_break_name(AvroReport *report, const AvroStep *step)
{
    if (!wanted(report, step))
        return;
    const AvroType *writer = step->writer.type;
    const AvroType *reader = step->reader.type;
    Finding finding = begin_at_definitions(report, step, FINDING_NAME_MISMATCH);
    finding.message =
        str_format(report->arena, "%s is %s %.*s in %s but %.*s in %s, which has no alias \"%.*s\"",
                   avro_subject(report, step), avro_kind_name(writer->kind).data,
                   STR_ARG(avro_label(writer)), report->writer_name, STR_ARG(avro_label(reader)),
                   report->reader_name, STR_ARG(avro_label(writer)));
    finding.fix =
        avro_fix(report, fix_by_alias(report, writer, reader), fix_by_old_name(report, reader));
    finding.clue = avro_clue(report->arena, AVRO_CLUE_NAME, step, NULL, NULL);
    if (avro_names_resolve(report->matcher, writer, reader))
        finding.no_witness = STR("Confluent's rule refuses this, but no record fails to be read: "
                                 "libraries match a short alias in any namespace");
    else
        avro_witness_failure(report, step, NULL, NULL, &finding);
    avro_report_add(report, step, finding);
}

void avro_break_size(AvroReport *report, const AvroStep *step)
{
    if (!wanted(report, step))
        return;
    const AvroType *writer = step->writer.type;
    const AvroType *reader = step->reader.type;
    Finding finding = begin_at_definitions(report, step, FINDING_FIXED_SIZE_MISMATCH);
    finding.message = str_format(report->arena, "%s is a fixed of %zu bytes in %s but of %zu in %s",
                                 avro_subject(report, step), writer->size, report->writer_name,
                                 reader->size, report->reader_name);
    finding.fix =
        str_format(report->arena, "keep the size %zu, and put values of the new size in %s",
                   (report->reader_is_new ? writer : reader)->size, new_place(step));
    avro_witness_failure(report, step, NULL, NULL, &finding);
    avro_report_add(report, step, finding);
}

/* A branch of the reader's union that is of the writer's kind and that the writer does not have. */
static const AvroType *renamed_branch(AvroReport *report, const AvroStep *step)
{
    const AvroType *writer_union = avro_step_writer_union(step);
    AvroTypeList branches = step->reader.type->branches;
    for (size_t i = 0; step->writer.type->naming && i < branches.count; i++) {
        const AvroType *branch = branches.items[i];
        if (branch->kind == step->writer.type->kind &&
            !(writer_union &&
              avro_choose_branch(report->matcher, branch, writer_union, AVRO_FIRST_MATCH)))
            return branch;
    }
    return NULL;
}

void avro_break_union(AvroReport *report, const AvroStep *step)
{
    if (!wanted(report, step))
        return;
    Arena *arena = report->arena;
    const char *written = described(report, step->writer.type);
    Finding finding = begin(report, step, FINDING_MISSING_UNION_BRANCH);
    finding.message = str_format(
        arena, "%s %s %s in %s but is %s in %s, with no branch that reads it",
        avro_subject(report, step), avro_step_writer_union(step) ? "can be" : "is", written,
        report->writer_name, described(report, step->reader.type), report->reader_name);
    const AvroType *renamed = renamed_branch(report, step);
    finding.clue = avro_clue(arena, renamed ? AVRO_CLUE_NAME : AVRO_CLUE_TYPE, step, renamed, NULL);
    if (renamed)
        finding.fix = avro_fix(report, fix_by_alias(report, step->writer.type, renamed),
                               fix_by_old_name(report, renamed));
    else
        finding.fix = avro_fix(report, str_format(arena, "add %s to the union", written),
                               fix_for_writer_type(report, step));
    avro_witness_failure(report, step, NULL, NULL, &finding);
    avro_report_add(report, step, finding);
}

static const char *list_missing_symbols(Arena *arena, const AvroStep *step)
{
    const AvroType *writer = step->writer.type;
    Buffer out = {.arena = arena};
    size_t count = 0;
    for (size_t i = 0; i < writer->symbol_count; i++) {
        Str name = writer->symbols[i].name;
        if (!avro_find_symbol(step->reader.type, name) && count++ < MOST_LISTED_SYMBOLS)
            buffer_format(&out, "%s%s", count > 1 ? ", " : "", avro_shorten(arena, name).data);
    }
    if (count > MOST_LISTED_SYMBOLS)
        buffer_format(&out, " and %zu more", count - MOST_LISTED_SYMBOLS);
    return buffer_text(&out).data;
}

void avro_break_symbols(AvroReport *report, const AvroStep *step, const AvroSymbol *missing)
{
    if (!wanted(report, step))
        return;
    Arena *arena = report->arena;
    const AvroType *writer = step->writer.type;
    const char *symbols = list_missing_symbols(arena, step);
    Finding finding = begin_at_definitions(report, step, FINDING_MISSING_ENUM_SYMBOLS);
    finding.in_writer.position = missing->position;
    finding.message = str_format(
        arena, "%s can be %s in %s, but in %s enum %.*s has no such symbol and no default",
        avro_subject(report, step), symbols, report->writer_name, report->reader_name,
        STR_ARG(step->reader.type->naming->name.simple));
    finding.fix = avro_fix(
        report,
        str_format(arena, "keep %s, or give the enum itself, not the field, a \"default\" symbol",
                   symbols),
        str_format(arena,
                   "give the enum a \"default\" symbol first, and add %s once every reader "
                   "has that%s",
                   symbols, then_register(report)));
    finding.clue = avro_clue(arena, AVRO_CLUE_SYMBOLS, step, NULL, NULL);
    avro_witness_failure(report, step, &(AvroValue){writer, .symbol = missing}, NULL, &finding);
    avro_report_add(report, step, finding);
}

/* The writer's field in the same position, if it looks like `field` under another name. */
static const AvroField *renamed_field(const AvroStep *step, const AvroField *field)
{
    size_t index = (size_t)(field - step->reader.type->fields);
    if (index >= step->writer.type->field_count)
        return NULL;
    const AvroField *other = &step->writer.type->fields[index];
    bool alike = str_equal(avro_label(other->type), avro_label(field->type));
    return alike && !avro_find_field(step->reader.type, other->name) ? other : NULL;
}

static Str fix_missing_field(const AvroReport *report, const AvroStep *step, const AvroField *field)
{
    Arena *arena = report->arena;
    const char *name = avro_shorten(arena, field->name).data;
    const AvroField *renamed = renamed_field(step, field);
    if (!report->reader_is_new)
        return str_format(
            arena,
            "keep \"%s\"; or give it a default first, and remove it once every reader has that%s",
            name, then_register(report));
    if (renamed && !report->comparison->is_mutual) {
        const char *old = avro_shorten(arena, renamed->name).data;
        return str_format(arena,
                          "if \"%s\" was \"%s\", add \"aliases\": [\"%s\"] to it; otherwise "
                          "give it a default",
                          name, old, old);
    }
    AvroTypeList branches =
        field->type->kind == AVRO_KIND_UNION ? field->type->branches : (AvroTypeList){0};
    for (size_t i = 0; i < branches.count; i++) {
        if (branches.items[i]->kind == AVRO_KIND_NULL)
            return str_format(arena, "add \"default\": null to \"%s\"", name);
    }
    return str_format(arena,
                      "give \"%s\" a default, or make it a union with \"null\" and add "
                      "\"default\": null",
                      name);
}

void avro_break_missing_field(AvroReport *report, const AvroStep *step, const AvroField *field)
{
    if (!wanted(report, step))
        return;
    Finding finding = begin(report, step, FINDING_READER_FIELD_MISSING_DEFAULT_VALUE);
    avro_point_at_field(report, step, field, NULL, &finding);
    finding.message =
        str_format(report->arena, "field \"%s\" has no default in %s, and %s does not write it",
                   finding.path.data, report->reader_name, report->writer_name);
    finding.fix = fix_missing_field(report, step, field);
    finding.clue = avro_clue(report->arena, AVRO_CLUE_FIELD_UNFILLED, step, NULL, field);
    avro_witness_failure(report, step, NULL, field, &finding);
    avro_report_add(report, step, finding);
}

void avro_break_ambiguous_field(AvroReport *report, const AvroStep *step, const AvroField *field,
                                AvroFieldSource source)
{
    if (!wanted(report, step))
        return;
    Arena *arena = report->arena;
    const char *first = avro_shorten(arena, source.field->name).data;
    const char *second = avro_shorten(arena, source.rival->name).data;
    Finding finding = begin(report, step, FINDING_AMBIGUOUS_FIELD_ALIAS);
    avro_point_at_field(report, step, field, source.rival, &finding);
    finding.message =
        source.field == source.rival
            ? str_format(arena,
                         "field \"%s\" of %s has its own name for an alias, so it matches "
                         "\"%s\" of %s twice",
                         finding.path.data, report->reader_name, first, report->writer_name)
            : str_format(arena, "field \"%s\" of %s matches two fields of %s, \"%s\" and \"%s\"",
                         finding.path.data, report->reader_name, report->writer_name, first,
                         second);
    finding.fix = avro_fix(report, str_format(arena, "remove the alias \"%s\"", second),
                           str_format(arena, "give \"%s\" another name", second));
    avro_witness_failure(report, step, NULL, field, &finding);
    avro_report_add(report, step, finding);
}
