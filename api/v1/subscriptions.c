/* Subscriptions: making them, watching their deliveries, and putting them right. */
#include "api/api.h"
#include "api/reply.h"
#include "api/v1/handlers.h"
#include "api/v1/subscription_json.h"
#include "base/clock.h"
#include "base/json_build.h"
#include "base/json_expect.h"
#include "base/json_reader.h"
#include "base/text_file.h"
#include "events/address.h"
#include "events/delivery_probe.h"
#include "registry/log/event.h"
#include "registry/log/subscription.h"

enum {
    DEFAULT_OVERLAP_SECONDS = 24 * 60 * 60,
    LONGEST_OVERLAP_SECONDS = 30 * 24 * 60 * 60,
    MOST_VALUES_IN_PARAMETERS = 16,
    TRIAL_POLL_INTERVAL = 10,
};

static bool read_globs(Request *request, const char *name, StrList *globs, Error *error)
{
    const Json *value = json_get(request->json, name);
    if (json_is(value, JSON_STRING)) {
        LIST_PUSH(request->arena, globs, value->string);
        return true;
    }
    return json_expect_strings(request->arena, value, name, globs, error);
}

static bool read_paging(const Json *body, Subscription *subscription, Error *error)
{
    const Json *count = json_get(body, "pageAfter");
    TRY(json_expect_int32(count, "pageAfter", &subscription->page_after, error));
    if (!json_is_absent(count) &&
        (subscription->page_after < 1 || subscription->page_after > EVENT_FAILURES_TOLD))
        return error_set(error, ERROR_UNPROCESSABLE, "\"pageAfter\" must be from 1 to %d",
                         EVENT_FAILURES_TOLD);
    return json_expect_string(json_get(body, "routingKey"), "routingKey",
                              &subscription->routing_key, error);
}

static bool read_subscription(Request *request, Subscription *subscription, Error *error)
{
    const Json *body = request->json;
    Str kind = STR("webhook");
    TRY(json_expect_only(body, "kind, url, subjects, types, description, routingKey, pageAfter",
                         error));
    TRY(json_expect_string(json_get(body, "kind"), "kind", &kind, error));
    if (!subscription_kind_named(kind, &subscription->kind))
        return error_set(error, ERROR_UNPROCESSABLE,
                         "\"kind\" must be \"webhook\", \"slack\", \"teams\" or \"pagerduty\"");
    TRY(json_expect_string(json_get(body, "url"), "url", &subscription->url, error));
    subscription->url = str_trim(subscription->url);
    if (subscription->url.length == 0)
        return error_set(error, ERROR_UNPROCESSABLE, "a subscription needs a \"url\"");
    TRY(address_vet_url(subscription->url, error));
    TRY(read_globs(request, "subjects", &subscription->subjects, error));
    TRY(read_globs(request, "types", &subscription->types, error));
    TRY(read_paging(body, subscription, error));
    return json_expect_string(json_get(body, "description"), "description",
                              &subscription->description, error);
}

/* For a POST that needs no body, but may have its parameters there. */
static bool take_parameters_from_body(Request *request, const char *known, Error *error)
{
    Str text;
    const Json *body;
    TRY(text_file_decode(request->arena, request->body, &text, error));
    if (str_trim(text).length == 0)
        return true;
    JsonOptions options = {.max_values = MOST_VALUES_IN_PARAMETERS};
    if (!json_read(request->arena, text, options, &body, error))
        return error_wrap(error, "the body is not JSON");
    JsonMemberList members = {0};
    TRY(json_expect_object(body, "the body", &members, error));
    TRY(json_expect_only(body, known, error));
    for (size_t i = 0; i < members.count; i++) {
        Pair pair = {.name = str_copy(request->arena, members.items[i].key)};
        TRY(json_expect_string(members.items[i].value, pair.name.data, &pair.value, error));
        LIST_PUSH(request->arena, &request->query, pair);
    }
    return true;
}

static bool describe(Request *request, const Subscription *subscription, Json **object,
                     Error *error)
{
    DeliveryStatus status;
    TRY(delivery_status_read(&request->session, subscription->id, subscription_filter(subscription),
                             &status, error));
    *object = subscription_json(request->arena, subscription, &status);
    return true;
}

static bool describe_named(Request *request, Json **object, Error *error)
{
    Subscription subscription;
    TRY(subscription_get(&request->session, request_path_value(request, "id"), &subscription,
                         error));
    return describe(request, &subscription, object, error);
}

/* The only replies that hold a secret. It is told only once, so nothing that can fail comes between
 * its commit and this. */
static bool reply_with_secret(Request *request, const Subscription *subscription,
                              const DeliveryStatus *status)
{
    Json *object = subscription_json(request->arena, subscription, status);
    json_put_string(request->arena, object, "secret", subscription->secret);
    reply_add_header(request, "Cache-Control", "no-store");
    return reply_json(request, object);
}

bool v1_subscriptions_add(Request *request, Error *error)
{
    Subscription subscription = {0};
    DeliveryStatus status = {0};
    TRY(read_subscription(request, &subscription, error));
    TRY(subscription_add(&request->session, &subscription, &status.cursor, error));
    return reply_with_secret(request, &subscription, &status);
}

bool v1_subscriptions_list(Request *request, Error *error)
{
    Arena *arena = request->arena;
    Str next = str_copy(arena, request_parameter(request, "after"));
    int64_t limit;
    SubscriptionList subscriptions;
    TRY(request_limit(request, USUAL_PAGE_LIMIT, &limit, error));
    TRY(subscriptions_after(&request->session.transaction, next, limit, &subscriptions, error));
    Json *items = json_new_array(arena);
    for (size_t i = 0; i < subscriptions.count; i++) {
        Json *item;
        TRY(describe(request, &subscriptions.items[i], &item, error));
        json_append(arena, items, item);
        next = subscriptions.items[i].id;
    }
    Json *page = json_new_object(arena);
    json_put(arena, page, "subscriptions", items);
    json_put_string(arena, page, "next", next.length ? next : STR("0")); /* before every id */
    return reply_json(request, page);
}

bool v1_subscriptions_get(Request *request, Error *error)
{
    Json *object;
    TRY(describe_named(request, &object, error));
    return reply_json(request, object);
}

bool v1_subscriptions_remove(Request *request, Error *error)
{
    Str id = request_path_value(request, "id");
    TRY(subscription_remove(&request->session, id, error));
    Json *object = json_new_object(request->arena);
    json_put_string(request->arena, object, "id", id);
    return reply_json(request, object);
}

bool v1_subscriptions_deliveries(Request *request, Error *error)
{
    Arena *arena = request->arena;
    int64_t next = INT64_MAX;
    int64_t limit;
    TRY(request_integer(request, "after", 0, INT64_MAX, &next, error));
    TRY(request_limit(request, USUAL_PAGE_LIMIT, &limit, error));

    /* The attempts and the cursor are read in one transaction, so they agree. */
    DeliveryAttemptList attempts;
    Json *page;
    TRY(deliveries_attempts_before(&request->session.transaction, request_path_value(request, "id"),
                                   next, limit, &attempts, error));
    TRY(describe_named(request, &page, error));
    Json *items = json_new_array(arena);
    for (size_t i = 0; i < attempts.count; i++) {
        json_append(arena, items, subscription_attempt_json(arena, &attempts.items[i]));
        next = attempts.items[i].number;
    }
    json_put(arena, page, "deliveries", items);
    json_put_string(arena, page, "next", json_new_integer(arena, next)->number);
    return reply_json(request, page);
}

static bool read_replay_start(const Request *request, int64_t *after, Error *error)
{
    Str from_text = request_parameter(request, "from");
    Str after_text = request_parameter(request, "after");
    *after = REPLAY_WHERE_IT_IS;
    if (from_text.length > 0 && after_text.length > 0)
        return error_set(error, ERROR_MALFORMED, "give \"from\" or \"after\", not both");
    if (str_is(after_text, "now")) {
        *after = committer_last_sequence(request->api->registry->committer);
        return true;
    }
    if (from_text.length == 0)
        return request_integer(request, "after", 0, INT64_MAX, after, error);
    int64_t from = 0;
    if (!request_integer(request, "from", 0, INT64_MAX, &from, error))
        return error_wrap(error, "a replay starts from an event's \"sequence\"");
    *after = MAX_OF(from - 1, 0);
    return true;
}

bool v1_subscriptions_replay(Request *request, Error *error)
{
    int64_t after;
    TRY(take_parameters_from_body(request, "from, after", error));
    TRY(read_replay_start(request, &after, error));
    TRY(subscription_replay(&request->session, request_path_value(request, "id"), after, error));
    return v1_subscriptions_get(request, error);
}

bool v1_subscriptions_rotate(Request *request, Error *error)
{
    int64_t seconds = DEFAULT_OVERLAP_SECONDS;
    Subscription subscription;
    TRY(take_parameters_from_body(request, "overlap", error));
    TRY(request_integer(request, "overlap", 0, LONGEST_OVERLAP_SECONDS, &seconds, error));

    Session *session = &request->session;
    Str id = request_path_value(request, "id");
    DeliveryStatus status;
    TRY(subscription_get(session, id, &subscription, error));
    TRY(delivery_status_read(session, id, subscription_filter(&subscription), &status, error));
    TRY(subscription_rotate(session, id, seconds * 1000, &subscription, error));
    return reply_with_secret(request, &subscription, &status);
}

/* It looks in on the request from the waiting room, so a receiver that hangs holds no worker. */
bool v1_subscriptions_test(Request *request, Error *error)
{
    Str id = request_path_value(request, "id");
    if (!request->state) {
        Subscription subscription;
        TRY(subscription_get(&request->session, id, &subscription, error));
        DeliveryProbe *probe;
        TRY(delivery_probe_start(&request->session, &subscription, &request->api->delivery.post,
                                 &probe, error));
        request->state = probe;
    }
    DeliveryAttempt attempt;
    if (delivery_probe_finish(request->state, &attempt)) {
        TRY(subscription_record_test(&request->session, id, attempt, error));
        return reply_json(request, subscription_attempt_json(request->arena, &attempt));
    }
    if (request->api->stopping)
        return error_set(error, ERROR_UNAVAILABLE, "the server is stopping");
    request->reply.wait = (Wait){true, INT64_MAX, clock_steady() + TRIAL_POLL_INTERVAL};
    return true;
}
