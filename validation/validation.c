#include "validation/validation.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/memory.h"
#include "base/thread.h"
#include "validation/conclude.h"
#include "validation/misreads.h"
#include "validation/outputs.h"
#include "validation/tally_json.h"

/* Reading and tallying are one thread's work at a time, so more would only wait. */
enum {
    MOST_THREADS = 16
};

typedef struct {
    const Validation *validation;
    RecordSource *source;
    size_t threads;

    pthread_mutex_t reading;
    size_t input;
    RecordReader *reader; /* of that input; NULL until it is opened */
    Arena *for_reader;
    size_t parts_read;
    bool is_read; /* or given up on */

    pthread_mutex_t tallying;
    pthread_cond_t turn_passed;
    size_t parts_tallied;

    /* These belong to the part whose turn it is. */
    Tally tally;
    KeySet **seen; /* for each unique key */
    Misreads misreads;
    Outputs outputs;
    bool has_failed;
    Error *error;
} Run;

/* Stands in for one that could not be opened. */
static const RecordReader no_reader;

static void close_reader(Arena **arena)
{
    if (*arena)
        arena_release(*arena);
    free(*arena);
    *arena = NULL;
}

static bool open_reader(Run *run, Part *part)
{
    run->for_reader = memory_alloc_zeroed(1, sizeof(Arena));
    part->has_failed =
        !run->source->open(run->source, run->input, run->for_reader, &run->reader, &part->error);
    return !part->has_failed;
}

/* A part has records of one reader only, and the last of them closes it in its turn. */
static bool take_part(Run *run, Part *part)
{
    LOCK_SCOPE(&run->reading);
    if (run->is_read)
        return false;
    part->number = run->parts_read++;
    part->input = run->input;
    bool is_open = run->reader || open_reader(run, part);
    part->reader = is_open ? run->reader : &no_reader;
    if (is_open && part_read(part, run->reader))
        return true;
    part->for_reader = run->for_reader;
    run->for_reader = NULL;
    run->reader = NULL;
    run->is_read = part->has_failed || ++run->input == run->source->count;
    return true;
}

static void stop_reading(Run *run)
{
    LOCK_SCOPE(&run->reading);
    run->is_read = true;
}

static void await_turn(Run *run, const Part *part)
{
    LOCK_SCOPE(&run->tallying);
    while (run->parts_tallied != part->number)
        pthread_cond_wait(&run->turn_passed, &run->tallying);
}

static void pass_turn(Run *run)
{
    LOCK_SCOPE(&run->tallying);
    run->parts_tallied++;
    pthread_cond_broadcast(&run->turn_passed);
}

static bool vet_keys(const Run *run, Error *error)
{
    const Validation *validation = run->validation;
    const CheckPlan *plan = validation->target.plan;
    int64_t count = 0;
    for (size_t i = 0; plan && i < plan->unique_keys.count; i++)
        count += (int64_t)run->seen[i]->count;
    return !validation->most_keys || count <= validation->most_keys ||
           error_set(error, ERROR_REQUEST_TOO_LARGE,
                     "the batch has more than the limit of %" PRId64 " distinct keys; raise "
                     "--max-request-size, or check it with treaty validate",
                     validation->most_keys);
}

/* Each thread holds about as much as this part does, and a full table of keys is about to double.
 */
static bool vet_memory(const Run *run, const Part *part, Error *error)
{
    const CheckPlan *plan = run->validation->target.plan;
    int64_t limit = run->validation->most_memory;
    size_t size =
        run->threads * (part->for_frames.size + part->for_batch.size + part->scratch.size);
    for (size_t i = 0; plan && i < plan->unique_keys.count; i++)
        size += key_set_size_after(run->seen[i], part->records.count);
    for (size_t i = 0; plan && i < plan->foreign_keys.count; i++)
        size += plan->foreign_keys.items[i].known
                    ? key_set_size_after(plan->foreign_keys.items[i].known, 0)
                    : 0;
    return !limit || size <= (size_t)limit ||
           error_set(error, ERROR_REQUEST_TOO_LARGE,
                     "after %" PRId64 " records, their keys and the next batch need more than the "
                     "memory limit of %" PRId64 " bytes",
                     run->tally.records, limit);
}

static bool add_batch(Run *run, Part *part)
{
    const Validation *validation = run->validation;
    TRY(vet_memory(run, part, &part->error));
    part_finish_tally(part, run->seen, &run->tally);
    TRY(vet_keys(run, &part->error));
    TRY(outputs_write(&run->outputs, part, run->tally.records, &part->error));
    tally_merge(&run->tally, &part->tally);
    for (size_t i = 0; i < part->writers.count; i++)
        misreads_add(&run->misreads, &run->tally, part->writers.items[i],
                     validation->target.schema);
    if (validation->observer)
        validation->observer->merge(validation->observer->context, part->observed);
    if (validation->progress)
        validation->progress(validation->progress_context, part->input, run->tally.records);
    return !validation->is_stopped || !*validation->is_stopped ||
           error_set(&part->error, ERROR_UNAVAILABLE, "it was stopped");
}

/* The first batch is checked, and any further ones are checked in the part's turn. */
static bool add_batches(Run *run, Part *part)
{
    TRY(add_batch(run, part));
    while (!part_is_checked(part))
        TRY(part_check(part) && add_batch(run, part));
    if (part->for_reader)
        conclude_reader(&run->tally, part->reader);
    return true;
}

/* The first failure in the input's order is the one that counts. */
static void finish_part(Run *run, Part *part)
{
    bool is_checked = part_check(part);
    await_turn(run, part);
    if (!run->has_failed && !(is_checked && add_batches(run, part))) {
        *run->error = part->error;
        run->has_failed = !source_fail(run->source, part->input, run->error);
        stop_reading(run);
    }
    part_reset(part);
    close_reader(&part->for_reader);
    pass_turn(run);
}

static void *work(void *argument)
{
    Run *run = argument;
    SCOPED(part_release) Part part = {run->validation};
    while (take_part(run, &part))
        finish_part(run, &part);
    return NULL;
}

/* An input of one part starts no thread. One that cannot be started is done without. */
static void work_on_all_cores(Run *run)
{
    size_t wanted = run->validation->threads ? run->validation->threads : thread_count_cores();
    pthread_t helpers[MOST_THREADS];
    size_t count = 0;
    Error ignored;
    SCOPED(part_release) Part first = {run->validation};
    take_part(run, &first);
    bool has_more = !run->is_read;
    run->threads = has_more ? MIN_OF(wanted, MOST_THREADS) : 1;
    while (count + 1 < run->threads &&
           thread_start("validate", work, run, &helpers[count], &ignored))
        count++;
    finish_part(run, &first);
    part_release(&first);
    work(run);
    for (size_t i = 0; i < count; i++)
        pthread_join(helpers[i], NULL);
}

static void release_arena(void *arena)
{
    arena_release(arena);
}

bool validation_run(Arena *arena, const Validation *validation, RecordSource *source,
                    BatchResult *result, Error *error)
{
    const CheckPlan *plan = validation->target.plan;
    Arena *for_tally = ARENA_NEW(arena, Arena);
    arena_on_release(arena, release_arena, for_tally);
    SCOPED(arena_release) Arena for_keys = {0};
    size_t key_count = plan ? plan->unique_keys.count : 0;
    Run run = {
        .validation = validation,
        .source = source,
        .reading = PTHREAD_MUTEX_INITIALIZER,
        .tallying = PTHREAD_MUTEX_INITIALIZER,
        .turn_passed = PTHREAD_COND_INITIALIZER,
        .tally = tally_new(for_tally, plan),
        .seen = ARENA_ARRAY(&for_keys, KeySet *, key_count),
        .outputs = {validation, for_tally},
        .error = error,
    };
    for (size_t i = 0; i < key_count; i++)
        run.seen[i] = key_set_new(&for_keys);
    if (source->count > 0)
        work_on_all_cores(&run);
    close_reader(&run.for_reader);
    TRY(!run.has_failed);
    if (validation->tally)
        *validation->tally = tally_json(arena, &run.tally);
    *result = conclude(&run.tally, &validation->target, validation->now);
    return outputs_finish(&run.outputs, error);
}
