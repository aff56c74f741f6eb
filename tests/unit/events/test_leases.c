/* Two processes' leases on one database, as replicas have them. */
#include <criterion/criterion.h>
#include <stdlib.h>
#include <unistd.h>

#include "events/outbox_leases.h"
#include "registry/log/subscription.h"

typedef struct {
    OutboxLeases leases;
    Outbox outbox;
    Outbox *listed;
} Replica;

static char path[] = "/tmp/treaty-leases-XXXXXX";
static Arena arena;
static Error error;
static Registry *registry;
static Session session;
static Subscription subscription;
static Replica first;
static Replica second;

static Subscription subscribe(void)
{
    Subscription made = {.url = STR("never sent to")};
    cr_assert(subscription_add(&session, &made, &(DeliveryCursor){0}, &error), "%s", error.message);
    return made;
}

static void join(Replica *replica)
{
    replica->leases = outbox_leases_open(&arena, registry);
    replica->leases.is_alone = false;
    replica->outbox = (Outbox){.destination = subscription.id, .is_subscription = true};
    replica->listed = &replica->outbox;
}

/* The subscription is event 1, and events 2 to 4 wait for it. */
static void set_up(void)
{
    close(mkstemp(path));
    RegistryOptions options = {.store.location = path, .limits = LIMITS_DEFAULT};
    cr_assert(registry_open(options, &registry, &error), "%s", error.message);
    session = session_begin(registry, &arena);
    subscription = subscribe();
    for (int i = 0; i < 3; i++)
        subscribe();
    join(&first);
    join(&second);
}

static void tear_down(void)
{
    outbox_release(&first.outbox);
    outbox_release(&second.outbox);
    session_end(&session);
    registry_close(registry);
    arena_release(&arena);
    unlink(path);
}

TestSuite(leases, .init = set_up, .fini = tear_down);

/* The sequence that it would send after settling, or 0. */
static int64_t next_of(Replica *replica)
{
    replica->outbox.settle_at = 0;
    outbox_leases_settle(&replica->leases, (OutboxList){&replica->listed, 1});
    outbox_resume(&replica->outbox);
    StoredEventList events = outbox_peek(&replica->outbox, registry, 10);
    return events.count ? events.items[0].sequence : 0;
}

Test(leases, a_holder_that_beats_keeps_the_destination)
{
    cr_expect_eq(next_of(&first), 2);
    cr_expect_eq(next_of(&second), 0);
    second.outbox.seen_at -= LEASE_DURATION;
    cr_expect_eq(next_of(&first), 2);
    cr_expect_eq(next_of(&second), 0);
}

Test(leases, a_silent_holder_is_taken_over_and_cannot_save_its_late_progress)
{
    cr_assert_eq(next_of(&first), 2);
    outbox_advance(&first.outbox, ATTEMPT_DELIVERED);
    cr_assert_eq(next_of(&first), 3);
    cr_expect_eq(next_of(&second), 0);
    cr_expect_lt(first.outbox.held_until, second.outbox.seen_at + LEASE_DURATION);

    second.outbox.seen_at -= LEASE_DURATION;
    cr_expect_eq(next_of(&second), 3);
    outbox_advance(&first.outbox, ATTEMPT_DELIVERED);
    cr_expect_eq(next_of(&first), 0);
    cr_expect_eq(first.outbox.cursor.sequence, 2);
    cr_expect_eq(next_of(&second), 3);
}

Test(leases, a_lease_that_is_given_back_is_taken_at_once)
{
    cr_assert_eq(next_of(&first), 2);
    outbox_advance(&first.outbox, ATTEMPT_DELIVERED);
    outbox_leases_close(&first.leases, (OutboxList){&first.listed, 1});
    cr_expect_eq(next_of(&second), 3);
}

Test(leases, the_only_server_does_not_wait_for_a_dead_one)
{
    cr_assert_eq(next_of(&first), 2);
    second.leases.is_alone = true;
    cr_expect_eq(next_of(&second), 2);
}

Test(leases, progress_from_before_a_replay_does_not_undo_it)
{
    cr_assert_eq(next_of(&first), 2);
    outbox_advance(&first.outbox, ATTEMPT_DELIVERED);
    cr_assert(subscription_replay(&session, subscription.id, 0, &error));
    cr_expect_eq(next_of(&first), 1);
}

Test(leases, a_removed_subscription_is_not_brought_back)
{
    cr_assert_eq(next_of(&first), 2);
    cr_assert(subscription_remove(&session, subscription.id, &error));
    cr_expect_eq(next_of(&first), 0);
    DeliveryCursor *cursor;
    cr_assert(deliveries_find_cursor(&session.transaction, subscription.id, &cursor, &error));
    cr_expect_null(cursor);
}

Test(retries, back_off_from_a_second_to_a_minute_with_jitter)
{
    cr_expect_eq(outbox_retry_delay(1, 0), 1000);
    cr_expect_eq(outbox_retry_delay(1, UINT8_MAX), 1250);
    cr_expect_eq(outbox_retry_delay(4, 0), 8000);
    cr_expect_eq(outbox_retry_delay(INT64_MAX, 0), 60000);
}
