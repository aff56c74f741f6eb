#include "validation/checks/breaches.h"

#include "base/utf8.h"
#include "compat/violations.h"
#include "validation/checks/lost_digits.h"
#include "validation/tally.h"

enum {
    /* Of one array. The rest are counted together. */
    MOST_UNLISTED_NAMES = 1000,

    /* A local time that is read as UTC is up to 14 hours ahead, and its clock may be wrong. */
    FURTHEST_AHEAD = 15 * 3600,

    /* How many records ahead a key's slot is fetched. */
    KEYS_AHEAD = 16,
};

static size_t record_of(const Array *array, size_t slot)
{
    return array->parent ? record_of(array->parent, array_parent_slot(array, slot)) : slot;
}

static Bitmap records_of(const Batch *batch, const Breach *breach)
{
    if (!breach->node->is_repeated)
        return breach->slots;
    Bitmap records = bitmap_new(batch->arena, batch->length);
    size_t slot = bitmap_next(breach->slots, 0, breach->slot_count);
    while (slot < breach->slot_count) {
        size_t record = record_of(breach->array, slot);
        bitmap_set(records, record);
        slot = bitmap_next(breach->slots, array_first_slot(breach->array, record + 1),
                           breach->slot_count);
    }
    return records;
}

/* False if it has no slot or record, and so is none. */
static bool add_breach(BatchBreaches *found, Breach breach)
{
    const Batch *batch = found->batch;
    if (breach.slots) {
        if (bitmap_next(breach.slots, 0, breach.slot_count) >= breach.slot_count)
            return false;
        breach.records = records_of(batch, &breach);
    }
    size_t count = bitmap_count(breach.records, batch->length);
    if (count <= 0)
        return false;
    if (!breach.key.count)
        breach.count = (int64_t)count;
    LIST_PUSH(batch->arena, &found->breaches, breach);
    return true;
}

/* A warning that is in the report only if it counts a record. */
static const DataCheck *new_warning(const BatchBreaches *found, const char *kind, Str field)
{
    Arena *arena = found->batch->arena;
    DataCheck check = {plan_check_id(arena, found->plan->object, field, kind), kind, field,
                       .per_record = true};
    return plan_skips(found->plan, check.id) ? NULL : arena_copy(arena, &check, sizeof check);
}

static void add_doubts(BatchBreaches *found, const Assertion *assertion, Breach breach)
{
    Bitmap doubts = bitmap_new(found->batch->arena, breach.slot_count);
    assertion_find_doubts(assertion, breach.array, breach.slots, doubts);
    if (bitmap_next(doubts, 0, breach.slot_count) < breach.slot_count)
        LIST_PUSH(found->batch->arena, &found->doubted, breach.check);
}

static void check_assertions(BatchBreaches *found, Breach breach)
{
    const CheckPlan *plan = found->plan;
    AssertionList assertions = breach.node->assertions;
    for (size_t i = 0; i < assertions.count; i++) {
        const Assertion *assertion = &assertions.items[i];
        if (!plan_runs(plan, assertion->check) || deadline_has_passed(found->deadline))
            continue;
        if (!breach.slots)
            breach.slots = bitmap_new(found->batch->arena, breach.slot_count);
        assertion_find_breaches(assertion, breach.array, breach.slot_count, found->deadline,
                                breach.slots);
        breach.check = &plan->checks.items[assertion->check];
        if (breach.array->rounded_from)
            add_doubts(found, assertion, breach);
        bool goes_on = i + 1 < assertions.count && assertion[1].check == assertion->check;
        if (!goes_on && add_breach(found, breach))
            breach.slots = NULL;
    }
}

static void add_unlisted(BatchBreaches *found, Breach breach)
{
    Str label = breach.node->label;
    Str name = utf8_truncate(breach.unlisted, LONGEST_SAMPLE_TEXT);
    breach.check =
        new_warning(found, KEYWORD_UNEXPECTED,
                    label.length ? str_concat_with(found->batch->arena, label, '.', name) : name);
    if (breach.check)
        add_breach(found, breach);
}

static void check_unlisted(BatchBreaches *found, Breach blank)
{
    Arena *arena = found->batch->arena;
    HashMap by_name = {0};
    LIST_OF(Breach *) breaches = {0};
    for (size_t i = 0; i < blank.array->unlisted.count; i++) {
        Unlisted member = blank.array->unlisted.items[i];
        Breach *breach = hash_map_get(&by_name, member.name);
        if (!breach && by_name.count >= MOST_UNLISTED_NAMES)
            breach = hash_map_get(&by_name, member.name = STR(OTHER_FIELDS));
        if (!breach) {
            breach = arena_copy(arena, &blank, sizeof blank);
            breach->unlisted = (Str){str_data(member.name), member.name.length};
            breach->slots = bitmap_new(arena, blank.slot_count);
            hash_map_put(arena, &by_name, member.name, breach);
            LIST_PUSH(arena, &breaches, breach);
        }
        bitmap_set(breach->slots, member.slot);
    }
    for (size_t i = 0; i < breaches.count; i++)
        add_unlisted(found, *breaches.items[i]);
    for (size_t i = 0; i < blank.array->unlisted_in_all.count; i++) {
        blank.unlisted = blank.array->unlisted_in_all.items[i];
        blank.slots = blank.array->objects;
        add_unlisted(found, blank);
    }
}

static void check_node(BatchBreaches *found, const PlanNode *node, const Array *array,
                       size_t slot_count)
{
    Breach blank = {.node = node, .array = array, .slot_count = slot_count};
    if (node->index != PLAN_NONE)
        found->fields[node->index] = array;
    check_assertions(found, blank);
    check_unlisted(found, blank);
    for (size_t i = 0; i < node->members.count; i++)
        check_node(found, node->members.items[i], &array->members[i], slot_count);
    if (node->keys)
        check_node(found, node->keys, array->keys, array->entry_count);
    if (node->items)
        check_node(found, node->items, array->items, array->entry_count);
}

static Fingerprint *keys_of_integers(Arena *arena, const int64_t *values, size_t count)
{
    Fingerprint *keys = arena_alloc_raw(arena, count * sizeof *keys);
    for (size_t i = 0; i < count; i++)
        keys[i] = fingerprint_of_integer(values[i]);
    return keys;
}

Fingerprint *breaches_keys(const Batch *batch, const Array **arrays, IndexList fields,
                           bool needs_all)
{
    const Array *first = arrays[fields.items[0]];
    if (fields.count == 1 && first->kind == DATUM_INTEGER && first->length == batch->length &&
        bitmap_count(first->validity, first->length) == first->length)
        return keys_of_integers(batch->arena, first->values, first->length);
    Fingerprint *keys = ARENA_ARRAY(batch->arena, Fingerprint, batch->length);
    size_t *typed = needs_all ? ARENA_ARRAY(batch->arena, size_t, batch->length) : NULL;
    for (size_t i = 0; i < fields.count; i++) {
        Stray found;
        for (ArrayCursor cursor = {arrays[fields.items[i]]}; array_next(&cursor, &found);) {
            Fingerprint *key = &keys[found.slot];
            Fingerprint part = datum_fingerprint(&found.value);
            *key = i == 0 ? part : fingerprint_join((Fingerprint){key->low + i, key->high}, part);
            if (typed)
                typed[found.slot] += !found.is_misfit;
        }
    }
    for (size_t i = 0; typed && i < batch->length; i++) {
        if (typed[i] < fields.count)
            keys[i] = (Fingerprint){0};
    }
    return keys;
}

/* The unique keys come first, and then the foreign ones. 2 is a record that repeats a repeat. */
static Breach find_marked(const Batch *batch, size_t key)
{
    Breach breach = {.records = bitmap_new(batch->arena, batch->length)};
    for (size_t i = 0; i < batch->length; i++) {
        int mark = key < batch->marks[i].length ? batch->marks[i].data[key] : '0';
        if (mark != '0')
            bitmap_set(breach.records, i);
        breach.count += mark == '1';
    }
    return breach;
}

static bool is_any_rounded(const BatchBreaches *found, IndexList fields)
{
    for (size_t i = 0; i < fields.count; i++) {
        if (found->fields[fields.items[i]]->rounded_from)
            return true;
    }
    return false;
}

static Breach find_unknown(const BatchBreaches *found, const ForeignKey *foreign)
{
    const Batch *batch = found->batch;
    Fingerprint *keys = breaches_keys(batch, found->fields, foreign->fields, true);
    Breach breach = {.records = bitmap_new(batch->arena, batch->length)};
    for (size_t i = 0; i < batch->length; i++) {
        if (key_is_set(keys[i]) && !key_set_has(foreign->known, keys[i])) {
            bitmap_set(breach.records, i);
            breach.count++;
        }
    }
    return breach;
}

static void check_foreign_key(BatchBreaches *found, const ForeignKey *foreign)
{
    const Batch *batch = found->batch;
    if (!foreign->known || !plan_runs(found->plan, foreign->check))
        return;
    if (foreign->is_known_rounded || is_any_rounded(found, foreign->fields)) {
        LIST_PUSH(batch->arena, &found->doubted, &found->plan->checks.items[foreign->check]);
        return;
    }
    const CheckPlan *plan = found->plan;
    size_t place = plan->unique_keys.count + (size_t)(foreign - plan->foreign_keys.items);
    Breach breach = batch->marks ? find_marked(batch, place) : find_unknown(found, foreign);
    breach.check = &plan->checks.items[foreign->check];
    breach.key = foreign->fields;
    breach.is_key_secret = foreign->target->record->is_sensitive;
    add_breach(found, breach);
}

void time_span_add(TimeSpan *span, Instant instant)
{
    if (!span->is_known || instant_compare(instant, span->oldest) < 0)
        span->oldest = instant;
    if (!span->is_known || instant_compare(instant, span->newest) > 0)
        span->newest = instant;
    span->is_known = true;
}

/* Even if its type is no more than a string. */
static bool instant_of(const Stray *found, Instant *instant)
{
    const Datum *value = &found->value;
    *instant = value->instant;
    return !found->is_misfit &&
           (value->kind == DATUM_DATE || value->kind == DATUM_TIMESTAMP ||
            (value->kind == DATUM_STRING && instant_read_timestamp(value->text, instant)));
}

/* One date that stands for "never", such as 9999-12-31, must not make a stale batch fresh. */
static TimeSpan watch_times(BatchBreaches *found, TimeWatch watch, int64_t now)
{
    const Batch *batch = found->batch;
    Breach future = {.node = found->plan->fields.items[watch.field],
                     .array = found->fields[watch.field],
                     .slots = bitmap_new(batch->arena, batch->length),
                     .slot_count = batch->length};
    TimeSpan span = {0};
    Stray value;
    Instant instant;
    for (ArrayCursor cursor = {future.array}; array_next(&cursor, &value);) {
        if (!instant_of(&value, &instant))
            continue;
        if (watch.refuses_future && instant.seconds > now / 1000 + FURTHEST_AHEAD)
            bitmap_set(future.slots, value.slot);
        else
            time_span_add(&span, instant);
    }
    future.check = new_warning(found, CHECK_FUTURE, future.node->label);
    if (future.check)
        add_breach(found, future);
    return span;
}

BatchBreaches *breaches_find(const CheckPlan *plan, Batch *batch, Bitmap malformed, int64_t now,
                             int64_t deadline)
{
    Arena *arena = batch->arena;
    BatchBreaches *found = ARENA_NEW(arena, BatchBreaches);
    *found = (BatchBreaches){
        .plan = plan,
        .batch = batch,
        .deadline = deadline,
        .fields = ARENA_ARRAY(arena, const Array *, plan->fields.count),
        .well_formed = batch->length - bitmap_count(malformed, batch->length),
        .keys = ARENA_ARRAY(arena, Fingerprint *, plan->unique_keys.count),
        .spans = ARENA_ARRAY(arena, TimeSpan, plan->watches.count),
    };
    add_breach(found, (Breach){&plan->checks.items[CHECK_SYNTAX], malformed});
    check_node(found, &plan->root, &batch->root, batch->length);
    for (size_t i = 0; i < plan->foreign_keys.count; i++)
        check_foreign_key(found, &plan->foreign_keys.items[i]);
    for (size_t i = 0; i < plan->watches.count; i++)
        found->spans[i] = watch_times(found, plan->watches.items[i], now);
    for (size_t i = 0; i < plan->unique_keys.count; i++) {
        const UniqueKey *unique = plan->unique_keys.items[i];
        if (plan_runs_any(plan, unique->checks) && !batch->marks)
            found->keys[i] = breaches_keys(batch, found->fields, unique->fields, false);
    }
    return found;
}

/* `count` is of values, each of which counts when it comes the second time. */
static Breach find_repeats(const Batch *batch, const Fingerprint *keys, KeySet *seen)
{
    Breach breach = {.records = bitmap_new(batch->arena, batch->length)};
    for (size_t i = 0; i < batch->length; i++) {
        i += key_set_extend_run(seen, keys + i, batch->length - i);
        if (i == batch->length)
            break;
        if (i + KEYS_AHEAD < batch->length)
            key_set_expect(seen, keys[i + KEYS_AHEAD]);
        KeyNovelty novelty = key_is_set(keys[i]) ? key_set_add(seen, keys[i]) : KEY_NEW;
        if (novelty != KEY_NEW)
            bitmap_set(breach.records, i);
        breach.count += novelty == KEY_SECOND;
    }
    return breach;
}

void breaches_add_repeats(BatchBreaches *found, KeySet **seen)
{
    const CheckPlan *plan = found->plan;
    for (size_t i = 0; i < plan->unique_keys.count; i++) {
        const UniqueKey *unique = plan->unique_keys.items[i];
        if (!plan_runs_any(plan, unique->checks))
            continue;
        Breach breach = found->batch->marks ? find_marked(found->batch, i)
                                            : find_repeats(found->batch, found->keys[i], seen[i]);
        breach.key = unique->fields;
        bool is_doubtful = is_any_rounded(found, unique->fields) &&
                           bitmap_count(breach.records, found->batch->length) > 0;
        for (size_t j = 0; j < unique->checks.count; j++) {
            breach.check = &plan->checks.items[unique->checks.items[j]];
            if (!plan_runs(plan, unique->checks.items[j]))
                continue;
            if (is_doubtful)
                LIST_PUSH(found->batch->arena, &found->doubted, breach.check);
            else
                add_breach(found, breach);
        }
    }
}
