#include "events/kafka.h"

#include "base/clock.h"
#include "base/json_build.h"
#include "base/json_writer.h"
#include "base/thread.h"
#include "events/kafka_producer.h"
#include "events/notifier.h"
#include "events/outbox_leases.h"

enum {
    PAGE_SIZE = 256,
    LARGEST_VALUE = 900000,
    LARGEST_MEMBER_KEPT = 32 << 10,
    BUSY_POLL = 100,
    IDLE_POLL = 1000,
    STOP_GRACE = 1000,

    /* Brokers that are silent for this long count as a failure, though librdkafka tries on. */
    PATIENCE = 10000,
};

typedef struct {
    Registry *registry;
    KafkaOptions options;
    Notifier *notifier;
    pthread_t thread;
    OutboxLeases leases;
    Outbox outbox;
    Basis basis; /* falls when everything may have changed, as a restore changes the cursor */

    Arena producer_arena;
    KafkaProducer *producer; /* NULL from a breakdown until the next try */

    /* The page under way: those from `confirmed` up to `sent` are the first that wait in the
     * outbox. */
    RecordState states[PAGE_SIZE];
    size_t sent;
    size_t confirmed;
    int64_t last_news_at;
} Publisher;

Str kafka_destination(Arena *arena, const KafkaOptions *options)
{
    return str_concat(arena, STR("kafka:"), options->topic);
}

Str kafka_record_value(Arena *arena, Str event)
{
    const Json *whole = event.length > LARGEST_VALUE ? json_reread(arena, event) : NULL;
    if (!whole)
        return event;
    Json *data = json_new_object(arena);
    JsonMemberList members = json_members(json_get(whole, "data"));
    for (size_t i = 0; i < members.count; i++) {
        if (json_print(arena, members.items[i].value, JSON_COMPACT).length <= LARGEST_MEMBER_KEPT)
            json_set_member(arena, data, members.items[i]);
    }
    json_put(arena, data, "truncated", json_boolean(true));
    Json *abridged = json_shallow_copy(arena, whole);
    json_put(arena, abridged, "data", data);
    return json_print(arena, abridged, JSON_COMPACT);
}

static bool is_busy(const Publisher *publisher)
{
    return publisher->confirmed < publisher->sent;
}

static bool open_producer(Publisher *publisher, Error *error)
{
    return kafka_producer_open(&publisher->producer_arena, &publisher->options,
                               &publisher->producer, error);
}

static void close_producer(Publisher *publisher)
{
    arena_release(&publisher->producer_arena);
    publisher->producer = NULL;
    publisher->sent = 0;
    publisher->confirmed = 0;
}

static void count_failure(Publisher *publisher, Str cause)
{
    outbox_note_error(&publisher->outbox, cause);
    outbox_back_off(&publisher->outbox, 0);
    publisher->last_news_at = clock_steady();
}

static void send_page(Publisher *publisher)
{
    StoredEventList events = outbox_peek(&publisher->outbox, publisher->registry, PAGE_SIZE);
    /* Asked after the read, so that a restored log is not sent from the replaced log's cursor. */
    if (events.count == 0 ||
        !basis_is_current(publisher->registry->change_clock, &publisher->basis))
        return;
    Error error;
    if (!publisher->producer && !open_producer(publisher, &error)) {
        count_failure(publisher, str_from(error.message));
        return;
    }
    /* A record that is refused again and again must not take others along each time. */
    if (publisher->outbox.cursor.failures > 0)
        events.count = 1;
    SCOPED(arena_release) Arena scratch = {0};
    for (size_t i = 0; i < events.count; i++) {
        Str value = kafka_record_value(&scratch, events.items[i].document);
        kafka_producer_send(publisher->producer, events.items[i].subject, value,
                            &publisher->states[i]);
    }
    publisher->sent = events.count;
    publisher->confirmed = 0;
    publisher->last_news_at = clock_steady();
}

static void report_delay(Publisher *publisher)
{
    int64_t now = clock_steady();
    if (now < publisher->outbox.resume_at)
        return;
    Str trouble = kafka_producer_take_trouble(publisher->producer);
    if (trouble.data)
        count_failure(publisher, trouble);
    else if (now - publisher->last_news_at >= PATIENCE)
        count_failure(publisher, STR("the brokers have not confirmed it"));
}

static void await_page(Publisher *publisher)
{
    kafka_producer_poll(publisher->producer, BUSY_POLL);
    size_t before = publisher->confirmed;
    for (; is_busy(publisher) && publisher->states[publisher->confirmed] == RECORD_WRITTEN;
         publisher->confirmed++)
        outbox_advance(&publisher->outbox, ATTEMPT_DELIVERED);

    if (is_busy(publisher) && publisher->states[publisher->confirmed] == RECORD_FAILED) {
        count_failure(publisher, kafka_producer_take_trouble(publisher->producer));
        close_producer(publisher);
    } else if (publisher->confirmed > before) {
        (void)kafka_producer_take_trouble(publisher->producer); /* it is over */
        publisher->last_news_at = clock_steady();
    } else {
        report_delay(publisher);
    }
}

static void idle(Publisher *publisher, int64_t settle_at)
{
    int64_t ready_at = outbox_ready_at(&publisher->outbox, publisher->registry);
    int64_t poll_at = clock_steady() + IDLE_POLL;
    notifier_wait(publisher->notifier, MIN_OF(poll_at, MIN_OF(ready_at, settle_at)));
    notifier_clear(publisher->notifier);
    if (!publisher->producer)
        return;
    /* What goes wrong while nothing waits, such as a connection that is closed, harms nobody. */
    kafka_producer_poll(publisher->producer, 0);
    (void)kafka_producer_take_trouble(publisher->producer);
}

static void take_turn(Publisher *publisher, OutboxList outboxes)
{
    Outbox *outbox = &publisher->outbox;
    const ChangeClock *change_clock = publisher->registry->change_clock;
    bool is_stale = !basis_is_current(change_clock, &publisher->basis);
    if (is_stale) {
        publisher->basis = basis_begin(change_clock);
        outbox->settle_at = 0;
    }
    if (is_stale || clock_steady() >= outbox_leases_due_at(&publisher->leases, outboxes))
        outbox_leases_settle(&publisher->leases, outboxes);
    if (is_busy(publisher) && (outbox->is_interrupted || !outbox_is_held(outbox)))
        close_producer(publisher);
    outbox_resume(outbox);
    if (!is_busy(publisher))
        send_page(publisher);
    if (is_busy(publisher))
        await_page(publisher);
    else
        idle(publisher, outbox_leases_due_at(&publisher->leases, outboxes));
}

static void *run(void *argument)
{
    Publisher *publisher = argument;
    Outbox *outbox = &publisher->outbox;
    OutboxList outboxes = {.items = &outbox, .count = 1};
    while (!publisher->notifier->stopping)
        take_turn(publisher, outboxes);

    int64_t deadline = clock_steady() + STOP_GRACE;
    while (is_busy(publisher) && outbox->cursor.failures == 0 && clock_steady() < deadline)
        await_page(publisher);
    close_producer(publisher);
    outbox_leases_close(&publisher->leases, outboxes);
    outbox_release(outbox);
    return NULL;
}

static void stop(void *resource)
{
    Publisher *publisher = resource;
    notifier_stop(publisher->notifier);
    pthread_join(publisher->thread, NULL);
}

bool kafka_start(Arena *arena, Registry *registry, const KafkaOptions *options, Error *error)
{
    if (options->brokers.length == 0)
        return true;
    Publisher *publisher = ARENA_NEW(arena, Publisher);
    publisher->registry = registry;
    publisher->options = *options;
    publisher->leases = outbox_leases_open(arena, registry);
    publisher->outbox.destination = kafka_destination(arena, options);
    publisher->outbox.filter.without_quiet = true;
    if (!notifier_open(arena, registry->committer, &publisher->notifier, error) ||
        !open_producer(publisher, error) ||
        !thread_start("kafka", run, publisher, &publisher->thread, error)) {
        close_producer(publisher);
        return false;
    }
    arena_on_release(arena, stop, publisher);
    return true;
}
