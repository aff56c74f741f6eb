#include "validation/referents.h"

#include <inttypes.h>

#include "validation/tally.h"
#include "validation/validation.h"

typedef struct {
    IndexList fields;
    KeySet *known;
} Collector;

typedef struct {
    const Fingerprint *keys;
    size_t count;
} Collected;

static void *observe(const void *context, const BatchBreaches *found)
{
    const Collector *collector = context;
    const Batch *batch = found->batch;
    const Array **arrays = ARENA_ARRAY(batch->arena, const Array *, collector->fields.count);
    for (size_t i = 0; i < collector->fields.count; i++)
        arrays[i] = &batch->root.members[i];
    Collected collected = {breaches_keys(batch, arrays, collector->fields, false), batch->length};
    return arena_copy(batch->arena, &collected, sizeof collected);
}

static void merge(void *collector, void *observed)
{
    const Collected *collected = observed;
    for (size_t i = 0; i < collected->count; i++) {
        if (key_is_set(collected->keys[i]))
            key_set_add(((Collector *)collector)->known, collected->keys[i]);
    }
}

static bool vet(const BatchResult *result, const Collector *collector, Error *error)
{
    for (size_t i = 0; i < result->samples.count; i++) {
        const CheckSample *sample = &result->samples.items[i];
        if (sample->check == CHECK_SYNTAX && sample->origin.data)
            return error_set(error, ERROR_MALFORMED, "%.*s: %.*s", STR_ARG(sample->origin),
                             STR_ARG(sample->message));
        if (sample->check == CHECK_SYNTAX)
            return error_set(
                error, ERROR_MALFORMED, "%s %" PRId64 ": %.*s", sample->line ? "line" : "record",
                sample->line ? sample->line : sample->record, STR_ARG(sample->message));
    }
    return result->records == 0 || collector->known->count > 0 ||
           error_set(error, ERROR_UNPROCESSABLE, "no record has \"%.*s\"",
                     STR_ARG(result->object->record->type->fields.items[0]->name));
}

bool referents_read(Arena *arena, const Validation *referring, RecordSource *source,
                    ForeignKey *key, Error *error)
{
    SCOPED(arena_release) Arena scratch = {0};
    Collector collector = {.known = key_set_new(arena)};
    for (size_t i = 0; i < key->fields.count; i++)
        LIST_PUSH(&scratch, &collector.fields, i);
    Validation validation = {
        .target.plan =
            plan_new(&scratch, referring->target.plan->contract, key->target, (StrList){0}),
        .threads = referring->threads,
        .is_stopped = referring->is_stopped,
        .observer = &(BatchObserver){&collector, observe, merge},
    };
    BatchResult result;
    TRY(validation_run(&scratch, &validation, source, &result, error));
    for (size_t i = 0; i < result.checks.count; i++)
        key->is_known_rounded |= strcmp(result.checks.items[i].kind, CHECK_PRECISION) == 0;
    key->known = collector.known;
    return vet(&result, &collector, error);
}
