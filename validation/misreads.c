#include "validation/misreads.h"

/* Of one batch. Each comparison has a budget, and this bounds them together. */
enum {
    MOST_WRITERS_COMPARED = 100
};

static FindingList compare(Arena *arena, const Schema *writer, const Schema *reader)
{
    Comparison comparison = {
        .arena = arena,
        .writer = writer,
        .reader = reader,
        .direction = DIRECTION_BACKWARD,
        .writer_name = STR("the writer's schema"),
        .reader_name = STR("the reader's"),
        .budget = COMPARISON_DEFAULT_BUDGET,
    };
    reader->format->compare(&comparison);
    return comparison.findings;
}

void misreads_add(Misreads *misreads, Tally *tally, const Schema *writer, const Schema *reader)
{
    if (writer == reader || writer->format != reader->format ||
        misreads->writers.count == MOST_WRITERS_COMPARED ||
        hash_map_get_pair(&misreads->writers, writer, NULL))
        return;
    Arena *arena = tally->arena;
    hash_map_put_pair(arena, &misreads->writers, writer, NULL, writer);
    SCOPED(arena_release) Arena scratch = {0};
    FindingList findings = compare(&scratch, writer, reader);
    for (size_t i = 0; i < findings.count; i++) {
        const Finding *finding = &findings.items[i];
        if (finding->severity == SEVERITY_WARNING && !finding->is_intrinsic)
            tally_add_breached(tally, finding_rule_name(finding->rule), finding->path,
                               finding->message, false);
    }
}
