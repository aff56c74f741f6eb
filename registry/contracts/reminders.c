#include "registry/contracts/reminders.h"

#include "base/clock.h"
#include "base/log.h"
#include "base/periodic_job.h"
#include "registry/contracts/adoption.h"
#include "registry/contracts/contract_event.h"
#include "storage/contracts/runs.h"

/* The wall clock can be set, so it is looked at often rather than slept on. */
enum {
    LOOK_INTERVAL = 250,
    RETRY_INTERVAL = 10000,
};

typedef struct {
    Registry *registry;

    /* The database is asked again only after an event, or once something is due. */
    int64_t seen_sequence;
    int64_t next_due;
} Reminders;

static const Principal timekeeper = {.name = STR_INIT("treaty"), .role = ROLE_ADMIN};

/* 0 once the sunset has come. */
static int64_t next_reminder(int64_t sunset, int64_t now)
{
    static const int64_t days_before[] = {30, 7, 1, 0};
    for (size_t i = 0; i < COUNT_OF(days_before); i++) {
        int64_t time = sunset - days_before[i] * CLOCK_DAY;
        if (time > now)
            return time;
    }
    return 0;
}

int64_t deprecation_earliest_sunset(const Ledger *ledger)
{
    return ledger->now + ledger->session->registry->limits.notice_days * CLOCK_DAY;
}

Deprecation deprecation_new(const Ledger *ledger, int64_t major, int64_t sunset, Str reason)
{
    if (sunset == 0)
        sunset = deprecation_earliest_sunset(ledger);
    int64_t remind_at = next_reminder(sunset, ledger->now);
    return (Deprecation){
        .contract = ledger->id,
        .major = major,
        .deprecated_at = ledger->now,
        .sunset = sunset,
        .reason = reason,
        .remind_at = remind_at ? remind_at : sunset,
    };
}

bool deprecation_announce(const Ledger *ledger, EventAction action, const Deprecation *deprecation,
                          Error *error)
{
    Adoption adoption;
    TRY(adoption_load(ledger, &adoption, error));
    StrList users = adoption_users_of(&adoption, deprecation->major);
    Event event = contract_event_of_deprecation(ledger, action, deprecation, users);
    TRY(deprecations_put(&ledger->session->transaction, deprecation, error));
    return event_append(ledger->session, &event, error);
}

/* It reads again what is due, now that no other process can be writing. */
static bool remind_once(Session *session, void *argument, Error *error)
{
    (void)argument;
    const Deprecation *due;
    Ledger ledger;
    TRY(deprecations_next_due(&session->transaction, &due, error));
    if (!due || due->remind_at > clock_now())
        return true;
    TRY(ledger_load_known(session, due->contract, &ledger, error));
    TRY(health_make_due(&session->transaction, ledger.id, error));
    Deprecation next = *due;
    next.remind_at = next_reminder(due->sunset, MAX_OF(ledger.now, due->remind_at));
    return deprecation_announce(
        &ledger, next.remind_at ? EVENT_ACTION_REMINDED : EVENT_ACTION_SUNSET_REACHED, &next,
        error);
}

/* A write leaves `next_due` in the past and a new event behind, so the next look follows at once.
 */
static bool look(Reminders *reminders, Error *error)
{
    int64_t sequence = committer_last_sequence(reminders->registry->committer);
    if (sequence == reminders->seen_sequence && clock_now() < reminders->next_due)
        return true;
    SCOPED(arena_release) Arena arena = {0};
    SCOPED(session_end) Session session = session_begin(reminders->registry, &arena);
    session.principal = &timekeeper;
    const Deprecation *due;
    TRY(deprecations_next_due(&session.transaction, &due, error));
    reminders->seen_sequence = sequence;
    reminders->next_due = due ? due->remind_at : INT64_MAX;
    return clock_now() < reminders->next_due || session_write(&session, remind_once, NULL, error);
}

static int64_t remind(void *argument)
{
    Reminders *reminders = argument;
    Error error;
    if (store_is_standby(reminders->registry->store))
        return LOOK_INTERVAL;
    if (look(reminders, &error))
        return clock_now() < reminders->next_due ? LOOK_INTERVAL : 0;
    LOG(LOG_WARNING, "reminders are delayed", LOG_TEXT("cause", str_from(error.message)));
    return RETRY_INTERVAL;
}

bool reminders_start(Arena *arena, Registry *registry, Error *error)
{
    Reminders *reminders = ARENA_NEW(arena, Reminders);
    reminders->registry = registry;
    return periodic_job_start(arena, "reminders", LOOK_INTERVAL, remind, reminders, error);
}
