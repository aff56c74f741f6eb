/* Keeps outboxes and the database in step: it takes and renews their leases, saves their progress,
 * and notices replays, all in one write.
 *
 * A lease lets one process deliver to a destination. No clocks are compared:
 *   1. The holder counts the cursor's `beat` up with each write, and sends only until somewhat less
 *      than LEASE_DURATION after it began its last successful one.
 *   2. Another process takes over once it has itself seen the same beat for LEASE_DURATION, or at
 *      once if the holder gave the lease back.
 *   3. Progress is saved only by the holder, and only under the generation that it was made in.
 *      It is dropped if the log has lost events since. */
#pragma once

#include "events/outbox.h"

enum {
    LEASE_DURATION = 10000
};

typedef LIST_OF(Outbox *) OutboxList;

typedef struct {
    Registry *registry;
    Str holder;

    /* No other server can have this database open, so any other holder is dead, and a lease needs
     * no renewal. */
    bool is_alone;

    int64_t rest_until; /* so that a stream of deliveries does not become a stream of commits */
} OutboxLeases;

OutboxLeases outbox_leases_open(Arena *arena, Registry *registry);

/* When `outbox_leases_settle` is next needed, on `clock_steady`. */
int64_t outbox_leases_due_at(const OutboxLeases *leases, OutboxList outboxes);

/* A failure is logged, and leaves the outboxes as they were, to be settled later. */
void outbox_leases_settle(OutboxLeases *leases, OutboxList outboxes);

/* Settles for the last time, and gives the leases back. */
void outbox_leases_close(OutboxLeases *leases, OutboxList outboxes);
