/* One destination's place in the event log, in memory. outbox_leases.h loads and saves it.
 *
 * Invariants:
 *   1. The cursor passes an event only once the destination has it, has refused it for good, or
 *      does not want it. What is saved is never ahead of that, so a crash repeats and never loses.
 *   2. Events are given out in their order, and only while this process holds the lease.
 *   3. When settling the leases puts another cursor in place, it sets `is_interrupted`. Nothing is
 *      given out until the owner has dropped what it had under way and called `outbox_resume`. */
#pragma once

#include "registry/log/event_log.h"
#include "storage/log/deliveries.h"

/* Times are on `clock_steady`. */
typedef struct {
    Str destination;
    EventFilter filter;
    bool is_subscription; /* otherwise it has no cursor until its lease is settled */

    Arena unsaved; /* the cursor's texts, and the attempts */
    DeliveryCursor cursor;
    DeliveryAttemptList attempts;
    int64_t settle_at; /* when its lease is next to be settled */

    int64_t losses; /* of the log (log_watch.h), when the cursor was last settled */
    int64_t held_until;
    int64_t seen_beat; /* another holder's, and since when it has stood still */
    int64_t seen_at;
    bool is_interrupted;

    Arena page;
    StoredEventList waiting;
    int64_t page_end;
    int64_t resume_at;
} Outbox;

void outbox_release(Outbox *outbox);

bool outbox_is_held(const Outbox *outbox);

/* For outbox_leases.c: goes on from a cursor that is not the one in memory. */
void outbox_interrupt(Outbox *outbox, const DeliveryCursor *cursor);
void outbox_resume(Outbox *outbox);

/* The next events to send, if any may be sent now. It reads at most `page_size` events, wanted or
 * not. The list is valid until the next call. */
StoredEventList outbox_peek(Outbox *outbox, Registry *registry, int64_t page_size);

/* When `outbox_peek` is worth calling again, unless an event comes first. */
int64_t outbox_ready_at(const Outbox *outbox, const Registry *registry);

/* The first waiting event is not wanted after all. */
void outbox_pass(Outbox *outbox);

/* It has been delivered or skipped. */
void outbox_advance(Outbox *outbox, AttemptOutcome outcome);

/* It has not. Nothing is given out for a while, and for at least `retry_after` milliseconds. */
void outbox_back_off(Outbox *outbox, int64_t retry_after);

/* For a receiver with a rate limit: nothing is given out for so long. */
void outbox_pause(Outbox *outbox, int64_t milliseconds);

void outbox_disable(Outbox *outbox, Str reason);
void outbox_note_error(Outbox *outbox, Str error);
void outbox_note_attempt(Outbox *outbox, DeliveryAttempt attempt);

/* The wait after so many failures in a row: a second, doubling up to a minute, and up to a quarter
 * more by `chance`. */
int64_t outbox_retry_delay(int64_t failures, uint8_t chance);
