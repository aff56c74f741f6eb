#include "registry/health/watch.h"

#include "base/clock.h"
#include "base/crypto.h"
#include "base/log.h"
#include "base/periodic_job.h"
#include "health/condition.h"
#include "health/levels.h"
#include "registry/health/alarm.h"
#include "registry/health/journal.h"
#include "registry/health/obsolete_failures.h"

/* A run leaves no event for other processes to follow, so the database itself is asked. */
enum {
    LOOK_INTERVAL = 500,
    RETRY_INTERVAL = 10000,
    MOST_AT_ONCE = 20,
};

static const Principal watchman = {.name = STR_INIT("treaty"), .role = ROLE_ADMIN};

static Run missed_run(Arena *arena, const Terms *terms, const ObjectCondition *object)
{
    double allowed = (double)levels_longest_silence(terms->contract, object->name) / 1000;
    RunCheck check = run_check_new(STR(CHECK_MISSED), STR(CHECK_MISSED), OUTCOME_FAILED);
    check.object = object->name;
    check.expectation = str_format(arena, "a run must come within %.10g seconds", allowed);
    check.measured = (double)(clock_now() - object->checked_at) / 1000;
    check.unit = STR("seconds");

    Run run = run_new(SOURCE_WATCH);
    run.id = str_concat(arena, STR("missed-"), uuid_random(arena));
    run.producer = object->producer;
    run.version = terms->version;
    run.object = object->name;
    run.levels[LEVEL_FRESHNESS] = (RunLevel){check.measured, allowed, .is_judged = true};
    LIST_PUSH(arena, &run.checks, check);
    return run;
}

/* It reads again what is due, now that no other process can be writing. */
static bool record_if_missed(Session *session, void *argument, Error *error)
{
    const Terms *terms = argument;
    StoredHealth health;
    TRY(health_get(&session->transaction, terms->ledger.id, &health, error));
    Condition before = condition_read(session->arena, health.condition);
    Condition condition = condition_read(session->arena, health.condition);
    TRY(obsolete_failures_drop(terms, &condition, error));
    TRY(alarm_follow_obsolete(terms, &before, &condition, &health.announced, error));
    health.condition = condition_print(session->arena, &condition);
    const ObjectCondition *late = condition_next_due(&condition, terms->governing, &health.due_at);
    TRY(health_put(&session->transaction, &health, error));
    if (!late || health.due_at > clock_now())
        return true;
    Run run = missed_run(session->arena, terms, late);
    return journal_record(terms, &run, error);
}

static bool look_at(Registry *registry, Str id, Error *error)
{
    SCOPED(arena_release) Arena arena = {0};
    SCOPED(session_end) Session session = session_begin(registry, &arena);
    session.principal = &watchman;
    Terms terms;
    TRY(terms_load(&session, id, (Str){0}, &terms, error));
    return session_write_if_unchanged(&session, record_if_missed, &terms, error) ||
           error->code == ERROR_STALE;
}

static int64_t complain(Str id, const Error *error)
{
    LOG(LOG_WARNING, "cannot look for missed runs", LOG_TEXT("contract", id),
        LOG_TEXT("cause", str_from(error->message)));
    return RETRY_INTERVAL;
}

static int64_t look(void *argument)
{
    Registry *registry = argument;
    if (store_is_standby(registry->store))
        return LOOK_INTERVAL;
    SCOPED(arena_release) Arena arena = {0};
    Transaction transaction = {.store = registry->store, .arena = &arena};
    StrList ids;
    Error error;
    bool is_read = health_overdue(&transaction, clock_now(), MOST_AT_ONCE, &ids, &error);
    transaction_end(&transaction);
    if (!is_read)
        return complain((Str){0}, &error);
    int64_t delay = ids.count == MOST_AT_ONCE ? 0 : LOOK_INTERVAL;
    for (size_t i = 0; i < ids.count; i++) {
        if (!look_at(registry, ids.items[i], &error))
            delay = complain(ids.items[i], &error);
    }
    return delay;
}

bool watch_start(Arena *arena, Registry *registry, Error *error)
{
    return periodic_job_start(arena, "watch", LOOK_INTERVAL, look, registry, error);
}
