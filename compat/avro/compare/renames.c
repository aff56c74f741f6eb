#include "compat/avro/compare/renames.h"

#include <ctype.h>

#include "compat/avro/compare/witness.h"
#include "compat/avro/describe.h"
#include "compat/avro/edit/clue.h"

/* These keep the work in proportion to the record, however much of it has changed. */
enum {
    FARTHEST_CANDIDATE = 32,
    MOST_COMPARED_TYPES = 64,
    LONGEST_COMPARED_NAME = 64,
};

enum {
    SHORTEST_TELLING_NAME = 3
};

/* A field that only one side has. */
typedef struct {
    const AvroField *field;
    Str letters;   /* of its name, in lower case */
    size_t place;  /* how many of the fields that both have come before it */
    bool is_taken; /* by a rename that was found */
} Loner;

typedef LIST_OF(Loner) LonerList;

typedef struct {
    AvroReport *report;
    const AvroStep *step;
    LonerList dropped; /* the writer's */
    LonerList added;   /* the reader's */
} Search;

static Str letters_of(Arena *arena, Str name)
{
    char *letters = ARENA_ARRAY(arena, char, LONGEST_COMPARED_NAME);
    size_t length = 0;
    for (size_t i = 0; i < name.length && length < LONGEST_COMPARED_NAME; i++) {
        if (name.data[i] != '_')
            letters[length++] = (char)tolower((unsigned char)name.data[i]);
    }
    return (Str){letters, length};
}

static LonerList loners_of(Arena *arena, const AvroType *record, const bool *is_paired)
{
    LonerList loners = {0};
    for (size_t i = 0; i < record->field_count; i++) {
        const AvroField *field = &record->fields[i];
        if (!is_paired[i])
            LIST_PUSH(arena, &loners,
                      (Loner){field, letters_of(arena, field->name), i - loners.count});
    }
    return loners;
}

static void find_loners(Arena *arena, const AvroType *writer, const AvroType *reader,
                        Search *search)
{
    AvroMatcher uncounted = {.arena = arena}; /* the walk has paid for just this */
    bool *is_read = ARENA_ARRAY(arena, bool, writer->field_count);
    bool *is_filled = ARENA_ARRAY(arena, bool, reader->field_count);
    for (size_t i = 0; i < reader->field_count; i++) {
        AvroFieldSource source = avro_named_source(&uncounted, writer, reader, i);
        is_filled[i] = source.field;
        if (source.field)
            is_read[source.field - writer->fields] = true;
    }
    search->dropped = loners_of(arena, writer, is_read);
    if (search->dropped.count > 0)
        search->added = loners_of(arena, reader, is_filled);
}

bool avro_seem_one_type(const AvroType *writer, const AvroType *reader)
{
    if (str_equal(writer->naming->name.simple, reader->naming->name.simple))
        return true;
    if (writer->kind == AVRO_KIND_RECORD)
        return writer->field_count > 0 && avro_find_field(reader, writer->fields[0].name);
    if (writer->kind == AVRO_KIND_ENUM)
        return writer->symbol_count > 0 && avro_find_symbol(reader, writer->symbols[0].name);
    return writer->size == reader->size;
}

/* Whether the reader's type could hold some value of the writer's other than null. */
static bool could_hold(const AvroType *writer, const AvroType *reader, int *types_left)
{
    if (--*types_left < 0 || writer->kind == AVRO_KIND_NULL)
        return false;
    if (writer->kind == AVRO_KIND_UNION || reader->kind == AVRO_KIND_UNION) {
        bool of_writer = writer->kind == AVRO_KIND_UNION;
        AvroTypeList branches = of_writer ? writer->branches : reader->branches;
        for (size_t i = 0; i<branches.count && * types_left> 0; i++) {
            const AvroType *branch = branches.items[i];
            if (could_hold(of_writer ? branch : writer, of_writer ? reader : branch, types_left))
                return true;
        }
        return false;
    }
    if (!avro_kinds_match(writer->kind, reader->kind))
        return false;
    if (writer->naming)
        return avro_seem_one_type(writer, reader);
    return avro_is_primitive(writer) || could_hold(writer->element, reader->element, types_left);
}

static bool types_fit(const Loner *dropped, const Loner *added)
{
    return could_hold(dropped->field->type, added->field->type, &(int){MOST_COMPARED_TYPES});
}

/* The signs that two fields are one. */
typedef bool (*Sign)(const Search *search, const Loner *dropped, const Loner *added);

/* Only a reader's aliases count, so the writer's says that it is a rename and does not help. */
static bool is_same_name(const Search *search, const Loner *dropped, const Loner *added)
{
    (void)search;
    StrList aliases = dropped->field->aliases;
    aliases.count = MIN_OF(aliases.count, FARTHEST_CANDIDATE);
    return str_equal(dropped->letters, added->letters) ||
           str_list_contains(aliases, added->field->name);
}

static bool is_part_of(Str part, Str whole)
{
    return part.length >= SHORTEST_TELLING_NAME &&
           (str_starts_with(whole, part) || str_ends_with(whole, part));
}

static bool is_described_alike(const Search *search, const Loner *dropped, const Loner *added)
{
    (void)search;
    Str doc = dropped->field->doc;
    return (is_part_of(dropped->letters, added->letters) ||
            is_part_of(added->letters, dropped->letters) ||
            (doc.length > 0 && str_equal(doc, added->field->doc))) &&
           types_fit(dropped, added);
}

static bool takes_its_place(const Search *search, const Loner *dropped, const Loner *added)
{
    bool are_alone = search->dropped.count == 1 && search->added.count == 1;
    return (are_alone || dropped->place == added->place) && types_fit(dropped, added);
}

/* As "qty" is of "quantity". */
static bool is_contraction(Str brief, Str whole)
{
    size_t matched = 0;
    if (brief.length < SHORTEST_TELLING_NAME || brief.length >= whole.length)
        return false;
    if (brief.data[0] != whole.data[0] ||
        brief.data[brief.length - 1] != whole.data[whole.length - 1])
        return false;
    for (size_t i = 0; i < whole.length && matched < brief.length; i++)
        matched += whole.data[i] == brief.data[matched];
    return matched == brief.length;
}

static bool is_surely_renamed(const Search *search, const Loner *dropped, const Loner *added)
{
    if (is_same_name(search, dropped, added))
        return true;
    bool is_contracted = is_contraction(dropped->letters, added->letters) ||
                         is_contraction(added->letters, dropped->letters);
    return dropped->place == added->place && (is_described_alike(search, dropped, added) ||
                                              (is_contracted && types_fit(dropped, added)));
}

const AvroField *avro_former_field(const AvroType *writer, const AvroType *reader,
                                   const AvroField *field)
{
    SCOPED(arena_release) Arena arena = {0};
    Search search = {0};
    const Loner *added = NULL;
    const AvroField *former = NULL;
    size_t candidates = 0;
    find_loners(&arena, writer, reader, &search);
    for (size_t i = 0; i < search.added.count; i++)
        added = search.added.items[i].field == field ? &search.added.items[i] : added;
    for (size_t i = 0; added && i < search.dropped.count; i++) {
        const Loner *dropped = &search.dropped.items[i];
        if (is_surely_renamed(&search, dropped, added)) {
            former = dropped->field;
            candidates++;
        }
    }
    return candidates == 1 ? former : NULL;
}

/* A null would not show the loss. */
static bool sample_something(AvroSampler *sampler, const AvroField *field, AvroValue *value)
{
    const AvroType *type = field->type;
    for (size_t i = 0; type->kind == AVRO_KIND_UNION && i < type->branches.count; i++) {
        const AvroType *branch = type->branches.items[i];
        if (branch->kind != AVRO_KIND_NULL && avro_sample(sampler, branch, field, value)) {
            *value = avro_union_value(sampler->arena, type, *value);
            return true;
        }
    }
    return avro_sample(sampler, type, field, value);
}

static void show_lost_value(const Search *search, const AvroField *dropped, Finding *finding)
{
    AvroSampler *sampler = &search->report->sampler;
    AvroValue value;
    AvroValue record;
    bool has_sample =
        sample_something(sampler, dropped, &value) &&
        avro_sample_around(sampler, search->step->writer.type, dropped, value, &record);
    avro_witness_misread(search->report, search->step, has_sample ? &record : NULL, finding);
}

static Str fix_renamed_field(const AvroReport *report, const char *written, const char *read)
{
    if (report->comparison->is_mutual)
        return str_format(report->arena, "keep \"%s\" beside \"%s\"", written, read);
    return str_format(report->arena,
                      "add \"aliases\": [\"%s\"] to \"%s\"; if they are different fields, %s",
                      written, read,
                      report->comparison->is_transitive
                          ? "keep both"
                          : "remove the one and add the other in separate versions");
}

static void warn_of_field(const Search *search, const AvroField *dropped, const AvroField *added)
{
    AvroReport *report = search->report;
    Arena *arena = report->arena;
    const char *written = avro_shorten(arena, dropped->name).data;
    const char *read = avro_shorten(arena, added->name).data;
    Finding finding = avro_finding_at(report, search->step, FINDING_FIELD_RENAMED_WITHOUT_ALIAS);
    finding.severity = SEVERITY_WARNING;
    avro_point_at_field(report, search->step, added, dropped, &finding);
    if (!report->reader_is_new)
        finding.path = avro_member_path(arena, search->step->writer.type, str_from(written));
    finding.message = str_format(arena,
                                 "field \"%s\" of %s seems to be \"%s\" in %s, which has no alias "
                                 "for it: each value is dropped, and the default is read instead",
                                 written, report->writer_name, read, report->reader_name);
    finding.fix = avro_fix(
        report, fix_renamed_field(report, written, read),
        str_format(arena, "go on writing \"%s\" beside \"%s\" until every reader has the new name",
                   read, written));
    finding.clue = avro_clue(arena, AVRO_CLUE_FIELD_UNFILLED, search->step, NULL, added);
    show_lost_value(search, dropped, &finding);
    avro_report_add(report, search->step, finding);
}

static void pair_by(Search *search, Sign sign)
{
    const Comparison *comparison = search->report->comparison;
    for (size_t i = 0; i < search->added.count; i++) {
        Loner *added = &search->added.items[i];
        if (!added->field->default_value)
            continue; /* it is refused, with the same advice */
        size_t end = MIN_OF(search->dropped.count, i + FARTHEST_CANDIDATE);
        for (size_t k = i - MIN_OF(i, FARTHEST_CANDIDATE); k < end && !added->is_taken; k++) {
            Loner *dropped = &search->dropped.items[k];
            if (dropped->is_taken || !comparison_wants(comparison, SEVERITY_WARNING) ||
                !sign(search, dropped, added))
                continue;
            dropped->is_taken = added->is_taken = true;
            warn_of_field(search, dropped->field, added->field);
        }
    }
}

void avro_check_field_renames(AvroReport *report, const AvroStep *step)
{
    static const Sign surest_first[] = {is_same_name, is_described_alike, takes_its_place};
    Search search = {report, step};
    if (!comparison_wants(report->comparison, SEVERITY_WARNING))
        return;
    report->matcher->steps += (int64_t)step->writer.type->field_count;
    find_loners(report->matcher->arena, step->writer.type, step->reader.type, &search);
    for (size_t i = 0; i < COUNT_OF(surest_first); i++)
        pair_by(&search, surest_first[i]);
}

static void warn_of_symbol(AvroReport *report, const AvroStep *step, const AvroSymbol *dropped,
                           const AvroSymbol *added)
{
    Arena *arena = report->arena;
    const char *written = avro_shorten(arena, dropped->name).data;
    const char *read = avro_shorten(arena, added->name).data;
    Finding finding = avro_finding_at(report, step, FINDING_ENUM_SYMBOL_RENAMED);
    finding.severity = SEVERITY_WARNING;
    finding.in_writer = (SchemaPlace){step->writer.type->place.schema, dropped->position};
    finding.in_reader = (SchemaPlace){step->reader.type->place.schema, added->position};
    finding.message = str_format(
        arena, "symbol %s of %s seems to be %s in %s, where %s reads it as the default, %s",
        written, report->writer_name, read, report->reader_name, avro_subject(report, step),
        avro_shorten(arena, avro_default_symbol(step->reader.type)->name).data);
    finding.fix = avro_fix(
        report, str_format(arena, "keep %s beside %s: a symbol has no aliases", written, read),
        str_format(arena, "keep %s, and write it until every reader has %s", read, written));
    finding.clue = avro_clue(arena, AVRO_CLUE_SYMBOLS, step, NULL, NULL);
    avro_witness_misread(report, step, &(AvroValue){step->writer.type, .symbol = dropped},
                         &finding);
    avro_report_add(report, step, finding);
}

/* A symbol was renamed if another, which the writer lacks, stands between the same neighbours. */
void avro_check_symbol_renames(AvroReport *report, const AvroStep *step)
{
    const AvroType *writer = step->writer.type;
    const AvroType *reader = step->reader.type;
    size_t next = 0; /* of the reader's symbols */
    report->matcher->steps += (int64_t)writer->symbol_count;
    for (size_t i = 0; i < writer->symbol_count; i++) {
        const AvroSymbol *kept = avro_find_symbol(reader, writer->symbols[i].name);
        if (kept) {
            next = (size_t)(kept - reader->symbols) + 1;
        } else if (next < reader->symbol_count &&
                   !avro_find_symbol(writer, reader->symbols[next].name)) {
            const AvroSymbol *added = &reader->symbols[next++];
            if (added != avro_default_symbol(reader) &&
                comparison_wants(report->comparison, SEVERITY_WARNING)) {
                warn_of_symbol(report, step, &writer->symbols[i], added);
                return;
            }
        }
    }
}
