#include "events/outbox_leases.h"

#include "base/clock.h"
#include "base/crypto.h"
#include "base/log.h"
#include "events/notifier.h"
#include "registry/log/subscription.h"

enum {
    LEASE_MARGIN = 1000,
    RENEWAL_INTERVAL = 2000,
    REST_AFTER_SUCCESS = 100,
    REST_AFTER_FAILURE = 1000,
};

static const Principal itself = {.name = STR_INIT("treaty"), .role = ROLE_ADMIN};

/* What the write found for one outbox. It is applied only once the write is durable. */
typedef struct {
    Outbox *outbox;
    DeliveryCursor cursor;
    bool is_held;
    bool continues; /* the cursor is the outbox's own */
} Entry;

typedef struct {
    const OutboxLeases *leases;
    LIST_OF(Entry) entries;
    int64_t began_at;
    int64_t losses;
    bool is_last;
} Settlement;

OutboxLeases outbox_leases_open(Arena *arena, Registry *registry)
{
    return (OutboxLeases){
        .registry = registry,
        .holder = uuid_random(arena),
        .is_alone = store_is_local(registry->store),
    };
}

static bool may_hold(const Settlement *settlement, const Outbox *outbox,
                     const DeliveryCursor *stored)
{
    const OutboxLeases *leases = settlement->leases;
    if (str_equal(stored->holder, leases->holder))
        return true;
    bool has_expired = stored->beat == outbox->seen_beat &&
                       settlement->began_at - outbox->seen_at >= LEASE_DURATION;
    return !settlement->is_last && (leases->is_alone || !stored->holder.data || has_expired);
}

static bool write_entry(Session *session, const Settlement *settlement, Entry *entry, Error *error)
{
    Transaction *transaction = &session->transaction;
    const Outbox *outbox = entry->outbox;
    Str holder = settlement->leases->holder;
    DeliveryCursor *found;
    TRY(deliveries_find_cursor(transaction, outbox->destination, &found, error));
    if (!found && outbox->is_subscription)
        return true;
    DeliveryCursor stored = found ? *found : (DeliveryCursor){.destination = outbox->destination};
    TRY(deliveries_add_attempts(transaction, outbox->destination, outbox->attempts, error));

    entry->is_held = may_hold(settlement, outbox, &stored);
    entry->continues =
        str_equal(stored.holder, holder) && str_equal(outbox->cursor.holder, holder) &&
        stored.generation == outbox->cursor.generation && outbox->losses == settlement->losses;
    entry->cursor = entry->continues ? outbox->cursor : stored;
    if (!entry->is_held)
        return true;
    entry->cursor.holder = settlement->is_last ? (Str){0} : holder;
    entry->cursor.beat = stored.beat + 1;
    if (entry->cursor.disabled.data && !stored.disabled.data)
        TRY(subscription_announce_disabled(session, &entry->cursor, error));
    return deliveries_put_cursor(transaction, &entry->cursor, error);
}

static bool write_entries(Session *session, void *argument, Error *error)
{
    Settlement *settlement = argument;
    settlement->losses = log_watch_losses(session->registry->log_watch);
    for (size_t i = 0; i < settlement->entries.count; i++)
        TRY(write_entry(session, settlement, &settlement->entries.items[i], error));
    return true;
}

static void replace_cursor(Outbox *outbox, DeliveryCursor cursor)
{
    Arena arena = {0};
    cursor.destination = outbox->destination;
    cursor.holder = str_copy_optional(&arena, cursor.holder);
    cursor.disabled = str_copy_optional(&arena, cursor.disabled);
    cursor.last_error = str_copy_optional(&arena, cursor.last_error);
    arena_release(&outbox->unsaved);
    outbox->unsaved = arena;
    outbox->cursor = cursor;
    outbox->attempts = (DeliveryAttemptList){0};
}

static void apply_entry(const Settlement *settlement, const Entry *entry)
{
    Outbox *outbox = entry->outbox;
    bool is_alone = settlement->leases->is_alone;
    int64_t now = clock_steady();
    if (!entry->continues)
        outbox_interrupt(outbox, &entry->cursor);
    if (entry->cursor.beat != outbox->seen_beat) {
        outbox->seen_beat = entry->cursor.beat;
        outbox->seen_at = now;
    }
    int64_t lease_end = is_alone ? NEVER : settlement->began_at + LEASE_DURATION - LEASE_MARGIN;
    outbox->held_until = entry->is_held && !settlement->is_last ? lease_end : 0;
    outbox->losses = settlement->losses;
    outbox->settle_at = is_alone ? NEVER : now + RENEWAL_INTERVAL;
    replace_cursor(outbox, entry->cursor);
}

static void settle(OutboxLeases *leases, OutboxList outboxes, bool is_last)
{
    SCOPED(arena_release) Arena arena = {0};
    Settlement settlement = {.leases = leases, .began_at = clock_steady(), .is_last = is_last};
    /* Those that are nearly due come along, so that renewals share their commits. */
    int64_t horizon = is_last ? NEVER - 1 : settlement.began_at + RENEWAL_INTERVAL / 2;
    for (size_t i = 0; i < outboxes.count; i++) {
        if (outboxes.items[i]->settle_at <= horizon)
            LIST_PUSH(&arena, &settlement.entries, (Entry){.outbox = outboxes.items[i]});
    }
    if (settlement.entries.count == 0)
        return;
    if (store_is_standby(leases->registry->store)) {
        leases->rest_until = clock_steady() + REST_AFTER_FAILURE;
        return;
    }

    SCOPED(session_end) Session session = session_begin(leases->registry, &arena);
    session.principal = &itself;
    Error error;
    if (!session_write(&session, write_entries, &settlement, &error)) {
        LOG(LOG_ERROR, "cannot save deliveries", LOG_TEXT("cause", str_from(error.message)));
        leases->rest_until = clock_steady() + REST_AFTER_FAILURE;
        return;
    }
    for (size_t i = 0; i < settlement.entries.count; i++)
        apply_entry(&settlement, &settlement.entries.items[i]);
    leases->rest_until = clock_steady() + REST_AFTER_SUCCESS;
}

int64_t outbox_leases_due_at(const OutboxLeases *leases, OutboxList outboxes)
{
    int64_t earliest = NEVER;
    for (size_t i = 0; i < outboxes.count; i++)
        earliest = MIN_OF(earliest, outboxes.items[i]->settle_at);
    return MAX_OF(earliest, leases->rest_until);
}

void outbox_leases_settle(OutboxLeases *leases, OutboxList outboxes)
{
    settle(leases, outboxes, false);
}

void outbox_leases_close(OutboxLeases *leases, OutboxList outboxes)
{
    settle(leases, outboxes, true);
}
