#include "registry/log/rewind.h"

#include "base/clock.h"
#include "base/json_build.h"
#include "base/log.h"
#include "base/periodic_job.h"
#include "registry/log/event.h"
#include "registry/versions/id_floor.h"
#include "storage/file_mark.h"
#include "storage/log/rewinds.h"
#include "storage/subjects/contexts.h"

#define PAUSE_REASON                                                                               \
    "the registry was restored or copied; if the original no longer delivers, replay this "        \
    "subscription"

enum {
    JUMP_OF_SLOW_CLOCK = 1000000,
    LOOK_INTERVAL = 250,
    RETRY_INTERVAL = 2000,
};

/* A standby that lags only seems to have lost an event, and another process may have come first. */
static bool mark_if_lost(Transaction *transaction, EventMark lost, Error *error)
{
    bool is_there;
    int64_t skipped;
    TRY(events_hold(transaction, lost, &is_there, error));
    TRY(events_skipped_after(transaction, lost.sequence, &skipped, error));
    return is_there || skipped > 0 || rewinds_mark(transaction, REWIND_LOST_EVENTS, error);
}

static bool pause_subscriptions(Transaction *transaction, Error *error)
{
    StrList ids;
    TRY(rewinds_pause_subscriptions(transaction, STR(PAUSE_REASON), &ids, error));
    for (size_t i = 0; i < ids.count; i++)
        LOG(LOG_WARNING, "subscription disabled", LOG_TEXT("destination", ids.items[i]),
            LOG_TEXT("cause", STR(PAUSE_REASON)));
    return true;
}

bool rewind_notice(Transaction *transaction, EventMark lost, Error *error)
{
    RewindState state;
    TRY(rewinds_read(transaction, &state, error));
    /* A file that a command has filled, and no server has served, can still be copied into place.
     */
    bool is_in_transit =
        store_is_local(transaction->store) && !state.recorded.home.data && !state.is_copy;
    if (!is_in_transit && rewinds_has_moved(&state)) {
        TRY(rewinds_record_place(transaction, &state, error));
        TRY(rewinds_read(transaction, &state, error));
    }
    TRY(lost.sequence == 0 || mark_if_lost(transaction, lost, error));
    return !state.owes_pause || pause_subscriptions(transaction, error);
}

static Event event_of_treaty(Session *session, EventAction action)
{
    Event event = event_new(session, EVENT_REGISTRY_CONFIGURED, action);
    json_put_string(session->arena, event.data, "actor", STR("treaty"));
    return event;
}

/* No log grows by an event a microsecond, and such a sequence stays exact in a double. */
bool rewind_announce(Session *session, Str cause, Error *error)
{
    Arena *arena = session->arena;
    int64_t kept = session->write_access->last_sequence;
    int64_t by_clock = clock_now() * 1000;
    TRY(rewinds_set_announced(&session->transaction, error));
    TRY(event_skip_to(session, by_clock > kept + 1 ? by_clock : kept + JUMP_OF_SLOW_CLOCK, error));

    Event event = event_of_treaty(session, EVENT_ACTION_REWOUND);
    json_put_string(arena, event.data, "cause", cause);
    json_put_string(arena, event.data, "lastSequence", event_format_sequence(arena, kept));
    event_touch(session, &event, (Dependency){.kind = DEPENDS_ON_EVERYTHING});
    LOG(LOG_WARNING, "the database may have gone back in time, so sequences jump ahead",
        LOG_TEXT("cause", cause), LOG_NUMBER("lastSequence", kept));
    return event_append(session, &event, error);
}

static bool raise_outliers(Transaction *transaction, int64_t now, Error *error)
{
    ContextIdList outliers;
    TRY(contexts_above(transaction, HIGHEST_SHARED_ID, &outliers, error));
    for (size_t i = 0; i < outliers.count; i++) {
        ContextId raised = {outliers.items[i].name, id_floor_at(now, outliers.items[i].last_id)};
        TRY(contexts_set_last_id(transaction, raised, error));
    }
    return true;
}

static bool raise_floor(Session *session, Error *error)
{
    Transaction *transaction = &session->transaction;
    int64_t now = clock_now();
    int64_t highest;
    TRY(contexts_highest_id(transaction, HIGHEST_SHARED_ID, &highest, error));
    int64_t id_floor = id_floor_at(now, highest);
    TRY(rewinds_set_floor(transaction, id_floor, error));
    TRY(raise_outliers(transaction, now, error));

    Event event = event_of_treaty(session, EVENT_ACTION_IDS_RAISED);
    json_put_integer(session->arena, event.data, "idFloor", id_floor);
    TRY(event_append(session, &event, error));
    LOG(LOG_WARNING, "new ids jump ahead of any that were given out before the restore",
        LOG_NUMBER("idFloor", id_floor));
    return true;
}

bool rewind_next_id(Session *session, Str context, int32_t *id, Error *error)
{
    int64_t last_id;
    bool owes_floor;
    TRY(rewinds_read_for_id(&session->transaction, context, &last_id, &owes_floor, error));
    if (owes_floor) {
        TRY(raise_floor(session, error));
        TRY(rewinds_read_for_id(&session->transaction, context, &last_id, &owes_floor, error));
    }
    if (last_id >= INT32_MAX)
        return error_set(error, ERROR_NOT_PERMITTED, "context '%.*s' has used up its ids",
                         STR_ARG(context));
    *id = (int32_t)last_id + 1;
    return true;
}

/* An export that replaces a log appends an event of its own. */
static bool announce_loss(Session *session, void *argument, Error *error)
{
    (void)argument;
    RewindState state;
    TRY(rewinds_read(&session->transaction, &state, error));
    if (!state.unannounced.data || str_equal(state.unannounced, rewind_cause_name(REWIND_EXPORT)))
        return true;
    return rewind_announce(session, state.unannounced, error);
}

typedef struct {
    Registry *registry;
    int64_t announced_losses;
} Announcer;

static int64_t look(void *argument)
{
    Announcer *announcer = argument;
    int64_t losses = log_watch_losses(announcer->registry->log_watch);
    if (losses == announcer->announced_losses)
        return LOOK_INTERVAL;
    SCOPED(arena_release) Arena arena = {0};
    SCOPED(session_end) Session session = session_begin(announcer->registry, &arena);
    Error error;
    if (!session_write(&session, announce_loss, NULL, &error))
        return RETRY_INTERVAL;
    announcer->announced_losses = losses;
    return LOOK_INTERVAL;
}

/* `rewind_notice` does the rest, as before any write. */
static bool settle_in(Session *session, void *argument, Error *error)
{
    (void)argument;
    RewindState state;
    TRY(rewinds_read(&session->transaction, &state, error));
    return !rewinds_has_moved(&state) || rewinds_record_place(&session->transaction, &state, error);
}

static bool notice_at_start(Registry *registry, Error *error)
{
    SCOPED(arena_release) Arena arena = {0};
    SCOPED(session_end) Session session = session_begin(registry, &arena);
    RewindState state;
    bool is_whole;
    TRY(events_hold(&session.transaction, file_mark_read(registry->store), &is_whole, error));
    TRY(rewinds_read(&session.transaction, &state, error));
    if (!is_whole || rewinds_has_moved(&state) || state.owes_pause) {
        TRY(session_write(&session, settle_in, NULL, error));
        TRY(rewinds_read(&session.transaction, &state, error));
    }
    if (state.owes_floor)
        LOG(LOG_WARNING, "the database was restored or moved, so the next new id will jump ahead",
            LOG_TEXT("cause", state.unannounced));
    return true;
}

bool rewind_start(Arena *arena, Registry *registry, Error *error)
{
    /* A server that cannot write still serves reads, and its first write looks again. */
    if (!notice_at_start(registry, error))
        LOG(LOG_WARNING, "cannot record where the database lies",
            LOG_TEXT("cause", str_from(error->message)));
    Announcer *announcer = ARENA_NEW(arena, Announcer);
    announcer->registry = registry;
    return periodic_job_start(arena, "rewinds", LOOK_INTERVAL, look, announcer, error);
}
