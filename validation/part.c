#include "validation/part.h"

enum {
    /* Large enough that threads seldom meet, and small enough to stay in a core's cache. Wide
     * records get more, or setting up their columns would cost more than filling them. */
    PART_SIZE = 256 << 10,
    LARGEST_PART_SIZE = 4 << 20,
    RECORD_OVERHEAD = 128,
    FEWEST_RECORDS = 128,

    /* A few bytes can stand for any number of records and values. */
    MOST_RECORDS = 1 << 15,
    MOST_CELLS = 1 << 18,
    LARGEST_BATCH_SIZE = 32 << 20,

    MOST_VIOLATIONS_PER_RECORD = 100,
};

static size_t most_records(const Part *part)
{
    const CheckPlan *plan = part->validation->target.plan;
    size_t by_cells = MOST_CELLS / (plan ? plan->fields.count + 1 : 1);
    return MIN_OF(MAX_OF(by_cells, (size_t)FEWEST_RECORDS), (size_t)MOST_RECORDS);
}

bool part_read(Part *part, RecordReader *reader)
{
    size_t most = most_records(part);
    size_t size = 0;
    for (size_t records = 0;
         records < most && size < (records < FEWEST_RECORDS ? LARGEST_PART_SIZE : PART_SIZE);) {
        Frame frame = {0};
        part->has_failed = !reader->next(reader, &part->for_frames, &frame, &part->error);
        if (part->has_failed || frame.count == 0)
            return false;
        LIST_PUSH(&part->for_frames, &part->frames, frame);
        if (reader->fill_all)
            break;
        records += (size_t)frame.count;
        size += frame.bytes.length + RECORD_OVERHEAD * (size_t)frame.count;
    }
    return true;
}

static size_t count_expected(const Part *part)
{
    size_t most = part->reader->fill_all ? SIZE_MAX : most_records(part);
    size_t count = 0;
    for (size_t i = part->next_frame; i < part->frames.count && count < most; i++)
        count += (size_t)part->frames.items[i].count;
    return MIN_OF(count, most);
}

/* `start` is what the batch took while it was empty. */
static bool has_room(const Part *part, size_t start)
{
    return part->records.count < part->records.capacity &&
           arena_used(&part->for_batch) - start < LARGEST_BATCH_SIZE && !part_is_checked(part);
}

static bool vet_time(Part *part)
{
    return !deadline_has_passed(part->validation->deadline) ||
           error_set(&part->error, ERROR_REQUEST_TOO_LARGE,
                     "checking the batch takes longer than a request may; send less at once, "
                     "or check it with treaty validate");
}

/* Follows the reading of a record out of the next frame. */
static bool keep_record(Part *part, const Record *record)
{
    const Frame *frame = &part->frames.items[part->next_frame];
    if (record->ends_run)
        return reader_fail_at(frame, record, &part->error);
    TRY(vet_time(part));
    Frame *kept = &part->records.items[part->records.count++];
    *kept = *frame;
    kept->bytes = record->raw;
    kept->end -= frame->count;
    kept->count = 1;
    kept->fault = record->fault.data ? str_copy(&part->for_batch, record->fault) : record->fault;
    part->next_frame += frame->count == 0;
    return true;
}

Frame part_record(const Part *part, size_t index)
{
    if (!part->reader->fill_all || !part->validation->target.plan)
        return part->records.items[index];
    Frame row = part->frames.items[0];
    row.end -= row.count - (int64_t)index - 1;
    row.count = 1;
    return row;
}

static void add_sample(Part *part, size_t place, size_t index, CheckSample sample)
{
    Frame frame = part_record(part, index);
    sample.check = place;
    sample.record = (int64_t)index + 1;
    sample.line = frame.line = frame.line ? frame.line + sample.line : 0;
    if (!tally_wants_sample(&part->tally, &part->tally.checks.items[place]->check))
        return;
    sample.origin = reader_locate(part->reader, &part->scratch, &frame);
    tally_add_sample(&part->tally, &sample);
}

/* A check counts records, so its first reason in each is enough. */
static void count_reason(Part *part, size_t index, const Reason *reason)
{
    size_t place = tally_place(&part->tally, reason->check);
    Counted *counted = part->tally.checks.items[place];
    if (reason->check->blocking)
        bitmap_set(part->invalid, index);
    if (counted->last_record == (int64_t)index + 1)
        return;
    counted->last_record = (int64_t)index + 1;
    counted->check.records++;
    counted->check.count++;
    add_sample(part, place, index, reason->sample);
}

static bool check_against_schema(Part *part)
{
    const Target *target = &part->validation->target;
    part->validator = (Validator){&part->for_batch, target->schema, target->type_name,
                                  MOST_VIOLATIONS_PER_RECORD};
    size_t start = arena_used(&part->for_batch);
    for (Record record; has_room(part, start);) {
        arena_reset(&part->scratch);
        reader_decode(part->reader, &part->scratch, &part->frames.items[part->next_frame], &record);
        TRY(keep_record(part, &record));
        const Schema *writer = record.fault.data ? NULL : record.view.message.writer;
        size_t known = part->writers.count;
        if (writer && (known == 0 || part->writers.items[known - 1] != writer))
            LIST_PUSH(&part->for_batch, &part->writers, writer);
        ReasonList reasons = reasons_against_schema(&part->scratch, &part->validator, &record);
        for (size_t i = 0; i < reasons.count; i++)
            count_reason(part, part->records.count - 1, &reasons.items[i]);
    }
    return true;
}

static bool fill_by_records(Part *part, Batch *batch, Bitmap malformed)
{
    size_t start = arena_used(&part->for_batch);
    for (Record record = {0}; has_room(part, start);) {
        arena_reset(&part->scratch);
        reader_fill(part->reader, &part->scratch, &part->frames.items[part->next_frame], &record,
                    batch);
        TRY(keep_record(part, &record));
        if (record.fault.data)
            bitmap_set(malformed, batch->length - 1);
    }
    return true;
}

/* Such a part has one frame, or none at the end. */
static bool fill_by_columns(Part *part, Batch *batch)
{
    if (part_is_checked(part))
        return true;
    part->records.count = part->records.capacity;
    return part->reader->fill_all(part->reader, &part->frames.items[part->next_frame++], batch,
                                  &part->error);
}

static bool check_against_contract(Part *part)
{
    const Validation *validation = part->validation;
    const CheckPlan *plan = validation->target.plan;
    Batch *batch = batch_new(&part->for_batch, plan->root.schema, part->records.capacity);
    Bitmap malformed = bitmap_new(&part->for_batch, part->records.capacity);
    TRY(part->reader->fill_all ? fill_by_columns(part, batch)
                               : fill_by_records(part, batch, malformed));
    part->found = breaches_find(plan, batch, malformed, validation->now, validation->deadline);
    TRY(vet_time(part));
    if (validation->observer)
        part->observed = validation->observer->observe(validation->observer->context, part->found);
    return true;
}

bool part_check(Part *part)
{
    const CheckPlan *plan = part->validation->target.plan;
    Arena *arena = &part->for_batch;
    size_t expected = count_expected(part);
    arena_reset(arena);
    size_t kept = plan && part->reader->fill_all ? 0 : expected;
    part->records = (FrameList){arena_alloc_raw(arena, kept * sizeof(Frame)), 0, expected};
    part->invalid = bitmap_new(arena, expected);
    part->tally = tally_new(arena, plan);
    part->writers.count = part->writers.capacity = 0;
    TRY(plan ? check_against_contract(part) : check_against_schema(part));
    part->tally.records = (int64_t)part->records.count;
    return !part->has_failed || !part_is_checked(part);
}

static void decode_again(Part *part, size_t index, Record *record)
{
    Frame frame = part_record(part, index);
    arena_reset(&part->scratch);
    reader_decode(part->reader, &part->scratch, &frame, record);
}

typedef struct {
    size_t index;
    const Breach *breach;
} PartCandidate;

static int earliest_first(const void *left_item, const void *right_item)
{
    const PartCandidate *left = left_item;
    const PartCandidate *right = right_item;
    return (left->index > right->index) - (left->index < right->index);
}

static void sample_breaches(Part *part, const Tally *before)
{
    const BatchBreaches *found = part->found;
    size_t length = part->records.count;
    LIST_OF(PartCandidate) candidates = {0};
    for (size_t i = 0; i < found->breaches.count; i++) {
        const Breach *breach = &found->breaches.items[i];
        size_t wanted = tally_wants_sample(before, breach->check) ? MOST_SAMPLES_PER_CHECK : 0;
        for (size_t index = bitmap_next(breach->records, 0, length); wanted-- > 0 && index < length;
             index = bitmap_next(breach->records, index + 1, length))
            LIST_PUSH(&part->for_batch, &candidates, (PartCandidate){index, breach});
    }
    list_sort(candidates.items, candidates.count, sizeof(PartCandidate), earliest_first);
    for (size_t i = 0; i < candidates.count; i++) {
        PartCandidate next = candidates.items[i];
        Record record;
        if (!tally_wants_sample(&part->tally, next.breach->check))
            continue;
        decode_again(part, next.index, &record);
        add_sample(
            part, tally_place(&part->tally, next.breach->check), next.index,
            reason_of_breach(&part->scratch, found, next.breach, next.index, &record).sample);
    }
}

static void count_breaches(Part *part)
{
    const BatchBreaches *found = part->found;
    const CheckPlan *plan = found->plan;
    Tally *tally = &part->tally;
    for (size_t i = 0; i < found->breaches.count; i++) {
        const Breach *breach = &found->breaches.items[i];
        size_t place = tally_place(tally, breach->check);
        DataCheck *check = &tally->checks.items[place]->check;
        check->records += (int64_t)bitmap_count(breach->records, part->records.count);
        check->count += breach->count;
        if (check_faults_records(check))
            bitmap_add(part->invalid, breach->records, part->records.count);
    }
    for (size_t i = 0; i < found->doubted.count; i++) {
        size_t place = tally_place(tally, found->doubted.items[i]);
        tally->checks.items[place]->check.is_in_doubt = true;
    }
    tally->well_formed = (int64_t)found->well_formed;
    tally->spans = found->spans;
    tally->has_own_keys =
        part->validation->tally && found->batch->length > 0 && !found->batch->marks;
    for (size_t i = 0; tally->nulls && i < plan->fields.count; i++)
        tally->nulls[i] = tally->well_formed - (int64_t)array_count_present(found->fields[i]);
}

void part_finish_tally(Part *part, KeySet **seen, const Tally *before)
{
    if (part->found) {
        breaches_add_repeats(part->found, seen);
        count_breaches(part);
        sample_breaches(part, before);
    }
    part->tally.invalid = (int64_t)bitmap_count(part->invalid, part->records.count);
}

ReasonList part_explain(Part *part, size_t index, Record *record)
{
    const BatchBreaches *found = part->found;
    ReasonList reasons = {0};
    decode_again(part, index, record);
    if (!found)
        return reasons_against_schema(&part->scratch, &part->validator, record);
    for (size_t i = 0; i < found->breaches.count; i++) {
        const Breach *breach = &found->breaches.items[i];
        if (check_faults_records(breach->check) && bitmap_has(breach->records, index))
            LIST_PUSH(&part->scratch, &reasons,
                      reason_of_breach(&part->scratch, found, breach, index, record));
    }
    return reasons;
}

void part_reset(Part *part)
{
    arena_reset(&part->for_frames);
    part->frames = (FrameList){0};
    part->next_frame = 0;
    part->has_failed = false;
}

void part_release(Part *part)
{
    arena_release(&part->for_frames);
    arena_release(&part->for_batch);
    arena_release(&part->scratch);
}
