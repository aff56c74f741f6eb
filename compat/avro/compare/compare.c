#include "compat/avro/compare/compare.h"

#include "compat/avro/compare/breaks.h"
#include "compat/avro/compare/mispairings.h"
#include "compat/avro/compare/misreads.h"
#include "compat/avro/compare/renames.h"
#include "compat/avro/compare/verdict.h"

/* Work in proportion to the two texts is not taken from the budget, which is there for pairs whose
 * unions and aliases multiply it. */
enum {
    FREE_STEPS = 10000,
    FREE_STEPS_PER_BYTE = 2,
};

/* Records wait in a queue, so that each pair is first met by a shortest path, which makes for the
 * smallest witness, and so that recursion is no deeper than a text. */
typedef struct {
    AvroJudge *judge;
    AvroReport report;
    Arena *scratch;
    HashMap met;        /* pairs of named types */
    HashMap met_astray; /* the same inside a stray branch */
    LIST_OF(const AvroStep *) records;
} Walk;

static void visit(Walk *walk, const AvroStep *step);

static bool cut_short(const Walk *walk)
{
    return walk->judge->gave_up || walk->judge->matcher.steps > walk->judge->step_limit;
}

static bool finished(const Walk *walk)
{
    return cut_short(walk) || (walk->report.comparison->verdict_only && walk->report.explained);
}

static AvroStep *step_to(Walk *walk, const AvroStep *from, AvroHop hop, const AvroType *writer,
                         const AvroType *reader)
{
    AvroStep *step = arena_copy(walk->scratch, from, sizeof *from);
    step->parent = from;
    step->hop = hop;
    step->writer.type = writer;
    step->reader.type = reader;
    return step;
}

static void enter_branch(Walk *walk, const AvroStep *from, const AvroType *branch,
                         const AvroType *better, AvroMatchRule match_rule)
{
    AvroStep *step = step_to(walk, from, AVRO_HOP_READER_BRANCH, from->writer.type, branch);
    step->match_rule = match_rule;
    if (!better && !step->refused_branch)
        step->refused_branch = step;
    if (better && better != branch && !step->stray_branch) {
        step->stray_branch = step;
        step->better_branch = better;
    }
    visit(walk, step);
}

/* True if readers with the writer's own schema make the same choice, so that it is no change. */
static bool strayed_before(Walk *walk, const AvroStep *step, const AvroType *branch)
{
    const AvroType *own_union = avro_step_writer_union(step);
    if (!own_union)
        return false;
    const AvroType *before =
        avro_choose_branch(&walk->judge->matcher, step->writer.type, own_union, AVRO_FIRST_MATCH);
    return before != step->writer.type && str_equal(avro_label(before), avro_label(branch));
}

static void visit_reader_union(Walk *walk, const AvroStep *step)
{
    AvroMatcher *matcher = &walk->judge->matcher;
    const AvroType *writer = step->writer.type;
    const AvroType *reader = step->reader.type;
    const AvroType *chosen = avro_choose_branch(matcher, writer, reader, step->match_rule);
    if (!chosen) {
        avro_break_union(&walk->report, step);
        return;
    }
    const AvroType *readable = avro_can_read(walk->judge, writer, chosen)
                                   ? chosen
                                   : avro_readable_branch(walk->judge, writer, reader);
    if (readable == chosen)
        avro_check_branch(&walk->report, step, chosen);
    enter_branch(walk, step, chosen, readable, step->match_rule);

    const AvroType *first = avro_choose_branch(matcher, writer, reader, AVRO_FIRST_MATCH);
    if (readable == chosen && first != chosen && !strayed_before(walk, step, first))
        enter_branch(walk, step, first, chosen, AVRO_FIRST_MATCH);
}

static void visit_symbols(Walk *walk, const AvroStep *step)
{
    const AvroType *writer = step->writer.type;
    if (avro_default_symbol(step->reader.type)) {
        avro_check_symbol_renames(&walk->report, step);
        return;
    }
    walk->judge->matcher.steps += (int64_t)writer->symbol_count;
    for (size_t i = 0; i < writer->symbol_count; i++) {
        if (!avro_find_symbol(step->reader.type, writer->symbols[i].name)) {
            avro_break_symbols(&walk->report, step, &writer->symbols[i]);
            return;
        }
    }
}

/* A fault of a named type is reported once, however many fields use the type. */
static bool is_first_meeting(Walk *walk, const AvroStep *step)
{
    const AvroType *writer = step->writer.type;
    const AvroType *reader = step->reader.type;
    HashMap *met = step->stray_branch ? &walk->met_astray : &walk->met;
    if (hash_map_get_pair(&walk->met, writer, reader) || hash_map_get_pair(met, writer, reader))
        return false;
    hash_map_put_pair(walk->scratch, met, writer, reader, step);
    return true;
}

static void visit_named(Walk *walk, const AvroStep *step)
{
    const AvroType *writer = step->writer.type;
    const AvroType *reader = step->reader.type;
    if (!is_first_meeting(walk, step))
        return;
    /* Only libraries stray, and they go by a laxer rule. */
    bool named_alike = step->stray_branch
                           ? avro_names_resolve(&walk->judge->matcher, writer, reader)
                           : avro_names_match(&walk->judge->matcher, writer, reader);
    if (!named_alike)
        avro_break_name(&walk->report, step);
    if (writer->kind == AVRO_KIND_RECORD)
        LIST_PUSH(walk->scratch, &walk->records, step);
    else if (writer->kind == AVRO_KIND_ENUM)
        visit_symbols(walk, step);
    else if (writer->size != reader->size)
        avro_break_size(&walk->report, step);
    else
        avro_check_scalars(&walk->report, step);
}

static void visit(Walk *walk, const AvroStep *step)
{
    const AvroType *writer = step->writer.type;
    const AvroType *reader = step->reader.type;
    walk->judge->matcher.steps++;
    if (writer->kind == AVRO_KIND_UNION) {
        for (size_t i = 0; i < writer->branches.count && !finished(walk); i++)
            visit(walk,
                  step_to(walk, step, AVRO_HOP_WRITER_BRANCH, writer->branches.items[i], reader));
    } else if (reader->kind == AVRO_KIND_UNION) {
        visit_reader_union(walk, step);
    } else if (!avro_kinds_match(writer->kind, reader->kind)) {
        avro_break_type(&walk->report, step);
    } else if (avro_is_primitive(writer)) {
        avro_check_scalars(&walk->report, step);
    } else if (writer->naming) {
        visit_named(walk, step);
    } else {
        visit(walk, step_to(walk, step, AVRO_HOP_ELEMENT, writer->element, reader->element));
    }
}

/* Confluent reports this as it is, inside any union. */
static void report_ambiguity(Walk *walk, AvroStep step, const AvroField *field,
                             AvroFieldSource source)
{
    step.refused_branch = NULL;
    avro_break_ambiguous_field(&walk->report, &step, field, source);
}

static void enter_field(Walk *walk, const AvroStep *records, const AvroField *field,
                        AvroFieldSource source)
{
    bool filled = source.rival || avro_check_source(&walk->report, records, field, source.field);
    if (source.field->type == field->type && avro_is_primitive(field->type))
        return;
    AvroStep *step = step_to(walk, records, AVRO_HOP_FIELD, source.field->type, field->type);
    step->writer = (AvroSide){source.field->type, records->writer.type, source.field};
    step->reader = (AvroSide){field->type, records->reader.type, field};
    if (!filled) /* only the other libraries come this way */
        step->match_rule = AVRO_FIRST_MATCH;
    visit(walk, step);
}

/* True if the field gets its default, since the writer has nothing for it. */
static bool visit_field(Walk *walk, const AvroStep *records, size_t index)
{
    const AvroType *reader = records->reader.type;
    const AvroField *field = &reader->fields[index];
    AvroFieldSource source =
        avro_named_source(&walk->judge->matcher, records->writer.type, reader, index);
    if (source.rival)
        report_ambiguity(walk, *records, field, source);
    if (source.field)
        enter_field(walk, records, field, source);
    else if (field->default_value)
        avro_check_default(&walk->report, records, field);
    else
        avro_break_missing_field(&walk->report, records, field);
    return !source.field && field->default_value;
}

static void visit_fields(Walk *walk, const AvroStep *records)
{
    bool uses_default = false;
    for (size_t i = 0; i < records->reader.type->field_count && !finished(walk); i++)
        uses_default |= visit_field(walk, records, i);
    if (uses_default && !finished(walk))
        avro_check_field_renames(&walk->report, records);
}

static void walk_from(Walk *walk, const AvroStep *root)
{
    visit(walk, root);
    for (size_t next = 0; next < walk->records.count; next++)
        visit_fields(walk, walk->records.items[next]);
}

/* Confluent also tries records that no library would pair, and an ambiguity there refuses too. */
static void report_unreached_ambiguity(Walk *walk)
{
    AvroStep step = {
        .writer = {walk->judge->ambiguous_writer},
        .reader = {walk->judge->ambiguous_reader},
        .unreachable = true,
    };
    for (size_t i = 0; i < step.reader.type->field_count; i++) {
        AvroFieldSource source =
            avro_named_source(&walk->judge->matcher, step.writer.type, step.reader.type, i);
        if (source.rival)
            report_ambiguity(walk, step, &step.reader.type->fields[i], source);
    }
}

/* With the verdict in hand, only the search for warnings was cut short. */
static void report_budget_exceeded(AvroReport *report, const AvroStep *root)
{
    Finding finding = avro_finding_at(report, root, FINDING_BUDGET_EXCEEDED);
    finding.severity = report->accepted ? SEVERITY_WARNING : SEVERITY_UNPROVEN;
    finding.message = str_format(
        report->arena, "%s %s with %s takes more work, or nests deeper, than a check allows",
        report->accepted ? "looking for every misread of" : "comparing", report->writer_name,
        report->reader_name);
    finding.fix = STR("give the types in each union different short names, use fewer aliases, or "
                      "split the schema");
    finding.no_witness = STR("the comparison did not finish");
    comparison_add(report->comparison, finding);
}

static void explain(Comparison *comparison, AvroJudge *judge, const AvroStep *root, bool accepted)
{
    Walk walk = {
        .judge = judge,
        .report = avro_report_new(comparison, &judge->matcher, accepted),
        .scratch = judge->matcher.arena,
    };
    if (judge->gave_up) {
        report_budget_exceeded(&walk.report, root);
        return;
    }
    walk_from(&walk, root);
    if (!accepted && !walk.report.explained && judge->ambiguous_reader)
        report_unreached_ambiguity(&walk);
    if (accepted ? cut_short(&walk) : !walk.report.explained)
        report_budget_exceeded(&walk.report, root);
}

void avro_compare(Comparison *comparison)
{
    SCOPED(arena_release) Arena scratch = {0};
    const AvroModel *writer = avro_model(comparison->writer);
    const AvroModel *reader = avro_model(comparison->reader);
    int64_t free_steps =
        FREE_STEPS + FREE_STEPS_PER_BYTE * (int64_t)(writer->text_length + reader->text_length);
    AvroJudge judge = {
        .matcher = {.arena = &scratch},
        .step_limit = free_steps + MAX_OF(comparison->budget, 0),
        .has_field_aliases = reader->has_field_aliases,
    };
    bool accepted = avro_can_read(&judge, writer->root, reader->root) && !judge.gave_up &&
                    !judge.ambiguous_reader;
    comparison_spend(comparison, MAX_OF(judge.matcher.steps - free_steps, 0));
    if (accepted && comparison->verdict_only)
        return;

    /* The walk has its own allowance, so that asking for findings never changes a verdict. */
    judge.step_limit = 4 * judge.matcher.steps + free_steps;
    AvroStep root = {.writer = {writer->root}, .reader = {reader->root}};
    explain(comparison, &judge, &root, accepted);
}
