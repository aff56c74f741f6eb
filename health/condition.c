#include "health/condition.h"

#include <math.h>

#include "base/clock.h"
#include "health/levels.h"
#include "health/test_results.h"

/* Stands for the failures of a run that were too many to keep, so that ending or waiving those
 * that were kept does not end them all. */
#define CHECK_MORE_FAILURES "moreFailures"

enum {
    MOST_FAILURES_OF_RUN = 50,
    MOST_FAILURES = 200, /* kept of one object */
    MOST_GAPS = 50,
    MOST_READINGS = 50 * LEVEL_KIND_COUNT,
    MOST_CHECKS_OF_GAP = 10,

    /* A producer can be renamed, and a job can drop a check, and neither is ever announced. So
     * weaker evidence ends a failure that has not come again for this long. */
    STALE_AFTER = 7 * CLOCK_DAY,
};

static ObjectCondition *find_or_add(Arena *arena, Condition *condition, Str name)
{
    for (size_t i = 0; i < condition->count; i++) {
        if (str_equal(condition->items[i].name, name))
            return &condition->items[i];
    }
    LIST_PUSH(arena, condition, (ObjectCondition){.name = name, .is_unproven = true});
    return &condition->items[condition->count - 1];
}

/* An empty batch passes such a check without having put it to the test. */
static bool is_about_records(const Failure *failure)
{
    return failure->known_kind != KNOWN_ROW_COUNT;
}

static bool is_stale(const Run *run, const Failure *failure)
{
    return run->time - failure->seen_at >= STALE_AFTER;
}

static bool is_of_older_major(const Run *run, const Failure *failure)
{
    Semver ours;
    Semver theirs;
    return semver_parse(run->version, &ours) && semver_parse(failure->version, &theirs) &&
           ours.major < theirs.major;
}

static bool has_evaluated_counterpart(const Run *run, Str object, const Failure *failure)
{
    for (size_t i = 0; i < run->checks.count; i++) {
        const RunCheck *check = &run->checks.items[i];
        if (run_check_was_evaluated(check) && str_equal(check->object, object) &&
            str_equal(check->field, failure->field) &&
            test_results_kind_is(check->kind, failure->kind))
            return true;
    }
    return false;
}

/* Treaty reports every check, so one that it leaves out no longer applies; but what it could not
 * evaluate may be what failed in another tool. datacontract-cli leaves out those that it was told
 * to skip; those that it names by kind alone come only as failures. A job that reports through
 * OpenLineage knows only its own assertions, and may send the rest in its next event. A whole run
 * of dbt has all of a model's tests, but need not have built it. */
static bool is_over_if_left_out(const Run *run, Str object, const Failure *failure)
{
    bool is_same_source = failure->source == run->source;
    if (is_of_older_major(run, failure))
        return false;
    if (run->source == SOURCE_TREATY)
        return is_same_source || run_count_evaluated(run) == run->checks.count;
    if (run->source == SOURCE_OPENLINEAGE)
        return is_same_source && run->checks.count > 0 && is_stale(run, failure);
    if (run->source == SOURCE_DBT)
        return (is_same_source && failure->known_kind != KNOWN_BUILD) || is_stale(run, failure);
    if (!is_same_source)
        return has_evaluated_counterpart(run, object, failure);
    return str_equal(failure->check, failure->kind) ||
           (!str_equal(failure->version, run->version) && is_stale(run, failure));
}

/* The run's own test of what failed, or NULL. */
static const RunCheck *find_retest(Arena *arena, const Run *run, const HashMap *checks,
                                   const Failure *failure)
{
    bool must_be_there = run->source == SOURCE_OPENLINEAGE && !is_stale(run, failure);
    return hash_map_get(checks, must_be_there ? run_check_key(arena, failure->check, failure->space)
                                              : failure->check);
}

/* Counts without assertions show that data came, and how complete it is. That a model
 * builds again is shown without its tests. */
static bool can_speak_of(const Run *run, const Failure *failure)
{
    if (run_only_measures(run))
        return str_is(failure->check, CHECK_MISSED) || failure->known_kind == KNOWN_SERVICE_LEVEL;
    if (run->source == SOURCE_DBT && failure->known_kind == KNOWN_BUILD)
        return true;
    return run_is_whole(run) && run->source != SOURCE_WATCH;
}

/* A run that was overtaken on its way says nothing about failures that came after it. */
static bool shows_it_is_over(const Run *run, const RunCheck *retest, const ObjectCondition *object,
                             const Failure *failure)
{
    if (!can_speak_of(run, failure))
        return false;
    if (str_is(failure->check, CHECK_MISSED))
        return run->time >= object->last_run_time && !run->is_late;
    if (run->time < failure->seen_at || (run->records == 0 && is_about_records(failure)))
        return false;
    if (!str_equal(failure->producer, run->producer) && !is_stale(run, failure))
        return false;
    if (str_is(failure->check, CHECK_MORE_FAILURES))
        return true;
    if (retest)
        return run_check_was_evaluated(retest);
    if (failure->known_kind == KNOWN_SERVICE_LEVEL)
        return run->levels[levels_kind_of_check(failure->check)].is_judged;
    return is_over_if_left_out(run, object->name, failure);
}

/* A silence is that of all producers. */
static const Failure *find_failure(FailureList failures, Str check, Str space, Str producer)
{
    for (size_t i = 0; i < failures.count; i++) {
        const Failure *failure = &failures.items[i];
        bool is_elsewhere = space.data && failure->space.data && !str_equal(failure->space, space);
        if (str_equal(failure->check, check) && !is_elsewhere &&
            (str_equal(failure->producer, producer) || str_is(check, CHECK_MISSED)))
            return failure;
    }
    return NULL;
}

static Failure failure_of(const ObjectCondition *object, const Run *run, const RunCheck *check)
{
    const Failure *known = find_failure(object->failures, check->id, check->space, run->producer);
    return (Failure){
        .check = check->id,
        .kind = check->kind,
        .known_kind = check->known_kind,
        .field = check->field,
        .space = check->space,
        .producer = run->producer,
        .source = run->source,
        .version = run->version,
        .run_id = known && known->seen_at > run->time ? known->run_id : run->id,
        .runs = known ? known->runs + 1 : 1,
        .since = known ? known->since : run->time,
        .seen_at = known ? MAX_OF(known->seen_at, run->time) : run->time,
        .is_waived = check->waiver > 0,
    };
}

/* Adds the run's failures of one sort. Returns whether it has any. */
static bool add_failures(Arena *arena, const ObjectCondition *object, const Run *run, bool waived,
                         FailureList *failures)
{
    bool has_any = false;
    for (size_t i = 0; i < run->checks.count; i++) {
        const RunCheck *check = &run->checks.items[i];
        if (check->outcome != OUTCOME_FAILED || (check->waiver > 0) != waived ||
            !str_equal(check->object, object->name))
            continue;
        has_any = true;
        RunCheck more = {STR(CHECK_MORE_FAILURES), STR(CHECK_MORE_FAILURES)};
        if (failures->count >= MOST_FAILURES_OF_RUN && waived)
            break;
        if (failures->count >= MOST_FAILURES_OF_RUN)
            check = &more;
        if (!find_failure(*failures, check->id, check->space, run->producer))
            LIST_PUSH(arena, failures, failure_of(object, run, check));
    }
    return has_any;
}

static bool is_violated(const ObjectCondition *object)
{
    for (size_t i = 0; i < object->failures.count; i++) {
        if (!object->failures.items[i].is_waived)
            return true;
    }
    return false;
}

static void note_arrival(ObjectCondition *object, const Run *run)
{
    bool has_seen_data = run_count_evaluated(run) > 0 || run->records >= 0 || run->profile;
    if (has_seen_data || object->silent_since == 0)
        object->silent_since = MAX_OF(object->silent_since, run_checked_at(run));
    if (run->source == SOURCE_WATCH)
        return;
    object->producer = run->producer;
    object->has_had_data |= run->records != 0;
    object->checked_at = MAX_OF(object->checked_at, run_checked_at(run));
    object->last_run_time = MAX_OF(object->last_run_time, run->time);
}

static Gap gap_of(Arena *arena, const Run *run, Str object)
{
    Gap gap = {run->producer, run->id, .since = run->time, .seen_at = run->time};
    for (size_t i = 0; i < run->checks.count && gap.checks.count < MOST_CHECKS_OF_GAP; i++) {
        const RunCheck *check = &run->checks.items[i];
        if (run_check_is_gap(check) && str_equal(check->object, object))
            LIST_PUSH(arena, &gap.checks, check->id);
    }
    return gap;
}

static bool closes(const Run *run, const Gap *gap)
{
    int64_t wait = str_equal(gap->producer, run->producer) ? 0 : STALE_AFTER;
    return run_is_whole(run) && run->records != 0 && run->time - gap->seen_at >= wait;
}

static void note_gaps(Arena *arena, ObjectCondition *object, const Run *run)
{
    GapList gaps = {0};
    if (run->is_incomplete)
        LIST_PUSH(arena, &gaps, gap_of(arena, run, object->name));
    for (size_t i = 0; i < object->gaps.count && gaps.count < MOST_GAPS; i++) {
        const Gap *gap = &object->gaps.items[i];
        if (run->is_incomplete && str_equal(gap->producer, run->producer)) {
            gaps.items[0].since = MIN_OF(gap->since, run->time);
            gaps.items[0].seen_at = MAX_OF(gap->seen_at, run->time);
        } else if (!closes(run, gap)) {
            LIST_PUSH(arena, &gaps, *gap);
        }
    }
    object->gaps = gaps;
    object->is_unproven &= !run_is_whole(run);
}

static bool has_read(const Run *run, LevelKind kind)
{
    return run->levels[kind].is_judged || !isnan(run->levels[kind].measured);
}

/* A producer that has fallen silent is forgotten as its failures are, once another has taken over.
 */
static bool supersedes(const Run *run, const Reading *reading)
{
    int64_t wait = str_equal(reading->producer, run->producer) ? 0 : STALE_AFTER;
    return has_read(run, reading->kind) && run_checked_at(run) - reading->checked_at >= wait;
}

/* With too many producers, a reading that fell short is the last to go. */
static void drop_a_reading(ReadingList *readings)
{
    size_t index = 0;
    while (index < readings->count && readings->items[index].level.is_judged &&
           !readings->items[index].level.is_met)
        index++;
    index = index < readings->count ? index : 0;
    memmove(&readings->items[index], &readings->items[index + 1],
            (--readings->count - index) * sizeof(Reading));
}

static void note_readings(Arena *arena, ObjectCondition *object, const Run *run)
{
    ReadingList readings = {0};
    bool is_overtaken[LEVEL_KIND_COUNT] = {0};
    for (size_t i = 0; i < object->readings.count; i++) {
        const Reading *reading = &object->readings.items[i];
        if (supersedes(run, reading))
            continue;
        is_overtaken[reading->kind] |= str_equal(reading->producer, run->producer) ||
                                       reading->checked_at - run_checked_at(run) >= STALE_AFTER;
        LIST_PUSH(arena, &readings, *reading);
    }
    for (LevelKind kind = 0; kind < LEVEL_KIND_COUNT; kind++) {
        if (has_read(run, kind) && !is_overtaken[kind])
            LIST_PUSH(arena, &readings,
                      (Reading){kind, run->levels[kind], str_copy(arena, run->producer),
                                str_copy(arena, run->id), run_checked_at(run), run->delay});
    }
    while (readings.count > MOST_READINGS)
        drop_a_reading(&readings);
    object->readings = readings;
}

void condition_note_readings(Arena *arena, Condition *condition, const Run *run)
{
    if (!run_bears_on_status(run) || run->source == SOURCE_WATCH)
        return;
    StrList names = run_objects(arena, run);
    for (size_t i = 0; i < condition->count; i++) {
        if (str_list_contains(names, condition->items[i].name))
            note_readings(arena, &condition->items[i], run);
    }
}

/* A run that is sent again keeps its place, so a silence that it ended can come after it. */
static void apply_to_object(Arena *arena, ObjectCondition *object, const Run *run)
{
    if (run->source == SOURCE_WATCH && run->received_at < object->silent_since)
        return;
    FailureList failures = {0};
    bool has_failed = add_failures(arena, object, run, false, &failures);
    add_failures(arena, object, run, true, &failures);
    HashMap checks = object->failures.count ? run_checks_by_id(arena, run) : (HashMap){0};
    for (size_t i = 0; i < object->failures.count && failures.count < MOST_FAILURES; i++) {
        const Failure *failure = &object->failures.items[i];
        if (!shows_it_is_over(run, find_retest(arena, run, &checks, failure), object, failure) &&
            !find_failure(failures, failure->check, failure->space, failure->producer))
            LIST_PUSH(arena, &failures, *failure);
    }
    object->failures = failures;
    object->failures_in_a_row = is_violated(object) ? object->failures_in_a_row + has_failed : 0;
    note_arrival(object, run);
    if (run->source != SOURCE_WATCH)
        note_gaps(arena, object, run);
}

void condition_apply(Arena *arena, Condition *condition, const Run *run)
{
    StrList names = run_objects(arena, run);
    for (size_t i = 0; i < names.count && run_bears_on_status(run); i++)
        apply_to_object(arena, find_or_add(arena, condition, names.items[i]), run);
    condition_note_readings(arena, condition, run);
}

int64_t condition_failures_in_a_row(const Condition *condition)
{
    int64_t most = 0;
    for (size_t i = 0; i < condition->count; i++) {
        const ObjectCondition *object = &condition->items[i];
        for (size_t j = 0; j < object->failures.count; j++) {
            const Failure *failure = &object->failures.items[j];
            if (!failure->is_waived)
                most = MAX_OF(most, MAX_OF(object->failures_in_a_row, failure->runs));
        }
    }
    return most;
}

bool condition_is_violated(const Condition *condition)
{
    for (size_t i = 0; i < condition->count; i++) {
        if (is_violated(&condition->items[i]))
            return true;
    }
    return false;
}

bool condition_has_failures(const Condition *condition)
{
    for (size_t i = 0; i < condition->count; i++) {
        if (condition->items[i].failures.count > 0)
            return true;
    }
    return false;
}

bool condition_has_gaps(const Condition *condition)
{
    for (size_t i = 0; i < condition->count; i++) {
        if (condition->items[i].gaps.count > 0)
            return true;
    }
    return false;
}

bool condition_is_proven(const Condition *condition)
{
    for (size_t i = 0; i < condition->count; i++) {
        if (!condition->items[i].is_unproven)
            return true;
    }
    return false;
}

StrList condition_unproven(Arena *arena, const Condition *condition, const Contract *contract)
{
    HashMap seen = {0};
    StrList names = {0};
    for (size_t i = 0; i < condition->count; i++)
        hash_map_put(arena, &seen, condition->items[i].name, &condition->items[i]);
    for (size_t i = 0; contract && i < contract->objects.count; i++) {
        const ObjectCondition *object = hash_map_get(&seen, contract->objects.items[i].name);
        if (!object || object->is_unproven)
            LIST_PUSH(arena, &names, contract->objects.items[i].name);
    }
    return names;
}

const ObjectCondition *condition_next_due(const Condition *condition, const Contract *contract,
                                          int64_t *due)
{
    const ObjectCondition *first = NULL;
    *due = 0;
    for (size_t i = 0; contract && i < condition->count; i++) {
        const ObjectCondition *object = &condition->items[i];
        int64_t silence = levels_longest_silence(contract, object->name);
        if (silence > 0 && (!first || object->silent_since + silence < *due)) {
            first = object;
            *due = object->silent_since + silence;
        }
    }
    return first;
}
