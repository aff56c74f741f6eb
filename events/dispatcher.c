#include "events/dispatcher.h"

#include <stdlib.h>

#include "base/clock.h"
#include "base/json_build.h"
#include "base/log.h"
#include "base/memory.h"
#include "base/thread.h"
#include "events/outbox_leases.h"
#include "events/receivers/receiver.h"
#include "registry/log/subscription.h"

enum {
    PAGE_SIZE = 64,
    RELOAD_RETRY_DELAY = 1000,
    STOP_GRACE = 500,
};

typedef struct {
    Outbox outbox;
    const Subscription *subscription;
    bool is_listed; /* during a reload */

    /* The request under way, if there is one. */
    Arena request;
    const Json *event;
    Post *post;
} Subscriber;

/* The subscriptions as they were last read. */
typedef struct {
    Arena arena;
    Basis basis;
    LIST_OF(Subscriber *) subscribers;
    OutboxList outboxes;
    HashMap by_id;
} Roster;

typedef struct {
    Registry *registry;
    PostOptions options;
    Notifier *notifier;
    pthread_t thread;

    Arena arena; /* the thread's own */
    OutboxLeases leases;
    Poster *poster; /* made for the first request, since starting libcurl takes megabytes */
    Roster roster;
    bool has_roster;
    int64_t reload_at;
} Dispatcher;

static void end_request(Subscriber *subscriber)
{
    arena_reset(&subscriber->request);
    subscriber->post = NULL;
}

static void destroy_subscriber(Subscriber *subscriber)
{
    arena_release(&subscriber->request);
    outbox_release(&subscriber->outbox);
    free(subscriber);
}

/* Frees it, with the subscribers that did not move on to the next one. */
static void release_roster(Roster *roster)
{
    for (size_t i = 0; i < roster->subscribers.count; i++) {
        Subscriber *subscriber = roster->subscribers.items[i];
        if (subscriber->is_listed)
            subscriber->is_listed = false;
        else
            destroy_subscriber(subscriber);
    }
    arena_release(&roster->arena);
}

static void enlist(Roster *roster, const Roster *previous, const Subscription *subscription)
{
    Subscriber *subscriber = hash_map_get(&previous->by_id, subscription->id);
    if (subscriber)
        subscriber->is_listed = true;
    else
        subscriber = memory_alloc_zeroed(1, sizeof *subscriber);
    subscriber->subscription = subscription;
    Outbox *outbox = &subscriber->outbox;
    outbox->destination = subscription->id;
    outbox->cursor.destination = subscription->id;
    outbox->filter = subscription_filter(subscription);
    outbox->is_subscription = true;
    outbox->settle_at = 0; /* it may have been replayed */
    LIST_PUSH(&roster->arena, &roster->subscribers, subscriber);
    LIST_PUSH(&roster->arena, &roster->outboxes, outbox);
    hash_map_put(&roster->arena, &roster->by_id, subscription->id, subscriber);
}

static void reload(Dispatcher *dispatcher)
{
    Roster roster = {0};
    Session session = session_begin(dispatcher->registry, &roster.arena);
    session_rely_on(&session, (Dependency){.kind = DEPENDS_ON_SUBSCRIPTIONS});
    SubscriptionList subscriptions;
    Error error;
    bool read =
        subscriptions_after(&session.transaction, STR(""), INT64_MAX, &subscriptions, &error);
    session_end(&session);
    if (!read) {
        LOG(LOG_ERROR, "cannot read subscriptions", LOG_TEXT("cause", str_from(error.message)));
        dispatcher->reload_at = clock_steady() + RELOAD_RETRY_DELAY;
        arena_release(&roster.arena);
        return;
    }
    roster.basis = session.basis;
    for (size_t i = 0; i < subscriptions.count; i++)
        enlist(&roster, &dispatcher->roster, &subscriptions.items[i]);
    release_roster(&dispatcher->roster);
    dispatcher->roster = roster;
    dispatcher->has_roster = true;
    outbox_leases_settle(&dispatcher->leases, roster.outboxes);
}

static bool roster_stands(const Dispatcher *dispatcher)
{
    return dispatcher->has_roster &&
           basis_is_current(dispatcher->registry->change_clock, &dispatcher->roster.basis);
}

static void take_receipt(Subscriber *subscriber, const Answer *answer)
{
    Outbox *outbox = &subscriber->outbox;
    Receipt receipt =
        receiver_receipt(&subscriber->request, subscriber->subscription, subscriber->event, answer);
    outbox_note_attempt(outbox, receipt.attempt);
    if (receipt.attempt.outcome == ATTEMPT_FAILED) {
        outbox_back_off(outbox, receipt.pause);
    } else {
        outbox_advance(outbox, receipt.attempt.outcome);
        outbox_pause(outbox, receipt.pause);
    }
    if (receipt.disables)
        outbox_disable(outbox, receipt.attempt.error);
}

/* Ends the request under way, if it has its answer or must not go on. */
static void collect(Subscriber *subscriber)
{
    Outbox *outbox = &subscriber->outbox;
    if (outbox->is_interrupted || !outbox_is_held(outbox)) {
        end_request(subscriber);
        outbox_resume(outbox);
    } else if (subscriber->post && post_answer(subscriber->post)) {
        take_receipt(subscriber, post_answer(subscriber->post));
        end_request(subscriber);
    }
}

static void send_next(Dispatcher *dispatcher, Subscriber *subscriber)
{
    StoredEventList events = outbox_peek(&subscriber->outbox, dispatcher->registry, PAGE_SIZE);
    /* Asked after the read, so that no event goes to a subscription that was removed before it, or
     * is signed with a secret that was replaced before it. */
    if (events.count == 0 || !roster_stands(dispatcher))
        return;
    Arena *arena = &subscriber->request;
    subscriber->event = json_reread(arena, events.items[0].document);
    if (!receiver_wants(subscriber->subscription, subscriber->event)) {
        outbox_pass(&subscriber->outbox);
        end_request(subscriber);
        return;
    }
    if (!dispatcher->poster)
        dispatcher->poster = poster_create(&dispatcher->arena, &dispatcher->options);
    PostRequest request =
        receiver_request(arena, subscriber->subscription, subscriber->event, clock_now());
    subscriber->post = post_start(dispatcher->poster, arena, request);
}

/* Returns when there will be more to do, unless an event or an answer comes first. */
static int64_t serve_all(Dispatcher *dispatcher)
{
    const Roster *roster = &dispatcher->roster;
    int64_t deadline = NEVER;
    for (size_t i = 0; i < roster->subscribers.count; i++) {
        Subscriber *subscriber = roster->subscribers.items[i];
        collect(subscriber);
        if (!subscriber->post)
            send_next(dispatcher, subscriber);
        int64_t next = subscriber->post
                           ? subscriber->outbox.held_until
                           : outbox_ready_at(&subscriber->outbox, dispatcher->registry);
        deadline = MIN_OF(deadline, next);
    }
    return deadline;
}

static void wait_until(Dispatcher *dispatcher, int64_t deadline)
{
    if (dispatcher->poster)
        poster_wait(dispatcher->poster, dispatcher->notifier, deadline);
    else
        notifier_wait(dispatcher->notifier, deadline);
    notifier_clear(dispatcher->notifier);
    if (dispatcher->poster)
        poster_run(dispatcher->poster);
}

static void dispatch_once(Dispatcher *dispatcher)
{
    if (!roster_stands(dispatcher) && clock_steady() >= dispatcher->reload_at)
        reload(dispatcher);
    OutboxList outboxes = dispatcher->roster.outboxes;
    if (clock_steady() >= outbox_leases_due_at(&dispatcher->leases, outboxes))
        outbox_leases_settle(&dispatcher->leases, outboxes);
    int64_t deadline = serve_all(dispatcher);

    /* A change that is not yet committed has made the roster stale already, and notifies when it is
     * committed. If it fails instead, or the reload does, no notification comes. */
    if (!roster_stands(dispatcher))
        deadline = clock_steady() + RELOAD_RETRY_DELAY;
    int64_t settle_at = outbox_leases_due_at(&dispatcher->leases, outboxes);
    wait_until(dispatcher, MIN_OF(deadline, settle_at));
}

static bool collect_all(const Roster *roster)
{
    bool is_quiet = true;
    for (size_t i = 0; i < roster->subscribers.count; i++) {
        collect(roster->subscribers.items[i]);
        is_quiet = is_quiet && !roster->subscribers.items[i]->post;
    }
    return is_quiet;
}

static void *run(void *argument)
{
    Dispatcher *dispatcher = argument;
    dispatcher->leases = outbox_leases_open(&dispatcher->arena, dispatcher->registry);
    while (!dispatcher->notifier->stopping)
        dispatch_once(dispatcher);

    int64_t deadline = clock_steady() + STOP_GRACE;
    while (!collect_all(&dispatcher->roster) && clock_steady() < deadline)
        wait_until(dispatcher, deadline);
    for (size_t i = 0; i < dispatcher->roster.subscribers.count; i++)
        end_request(dispatcher->roster.subscribers.items[i]);
    outbox_leases_close(&dispatcher->leases, dispatcher->roster.outboxes);
    release_roster(&dispatcher->roster);
    arena_release(&dispatcher->arena);
    return NULL;
}

static void stop(void *resource)
{
    Dispatcher *dispatcher = resource;
    notifier_stop(dispatcher->notifier);
    pthread_join(dispatcher->thread, NULL);
}

bool dispatcher_start(Arena *arena, Registry *registry, const PostOptions *options, Error *error)
{
    Dispatcher *dispatcher = ARENA_NEW(arena, Dispatcher);
    dispatcher->registry = registry;
    dispatcher->options = *options;
    TRY(notifier_open(arena, registry->committer, &dispatcher->notifier, error));
    TRY(thread_start("dispatcher", run, dispatcher, &dispatcher->thread, error));
    arena_on_release(arena, stop, dispatcher);
    return true;
}
