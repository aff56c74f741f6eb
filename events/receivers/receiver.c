#include "events/receivers/receiver.h"

#include <inttypes.h>

#include "base/base64.h"
#include "base/crypto.h"
#include "base/json_writer.h"
#include "events/receivers/pagerduty.h"
#include "events/receivers/slack.h"
#include "events/receivers/teams.h"
#include "registry/log/subscription.h"

enum {
    MOST_STATUSES = 3
};

/* How a kind of receiver wants to be treated. Any other refusal is tried again. */
typedef struct {
    int64_t pause;                  /* after each message, in milliseconds */
    int bad_message[MOST_STATUSES]; /* it will never take this one */
    int revoked[MOST_STATUSES];     /* it will never take any */
} Manners;

/* What PagerDuty is sent is always well formed, so its 400 is about the routing key. To skip would
 * lose every page in silence. */
static const Manners manners[SUBSCRIPTION_KIND_COUNT] = {
    [SUBSCRIPTION_WEBHOOK] = {.revoked = {410}},
    [SUBSCRIPTION_SLACK] = {.pause = 1000, .bad_message = {400, 413}, .revoked = {403, 404, 410}},
    [SUBSCRIPTION_TEAMS] = {.pause = 1000, .bad_message = {413}, .revoked = {404, 410}},
    [SUBSCRIPTION_PAGERDUTY] = {.revoked = {400, 410}},
};

static bool is_among(int status, const int statuses[MOST_STATUSES])
{
    for (size_t i = 0; i < MOST_STATUSES && statuses[i]; i++) {
        if (statuses[i] == status)
            return true;
    }
    return false;
}

bool receiver_wants(const Subscription *subscription, const Json *event)
{
    return subscription->kind != SUBSCRIPTION_PAGERDUTY || pagerduty_wants(subscription, event);
}

static const Json *payload_for(Arena *arena, const Subscription *subscription, const Json *event)
{
    switch (subscription->kind) {
    case SUBSCRIPTION_SLACK:
        return slack_payload(arena, event);
    case SUBSCRIPTION_TEAMS:
        return teams_payload(arena, event);
    case SUBSCRIPTION_PAGERDUTY:
        return pagerduty_payload(arena, subscription, event);
    default:
        return event;
    }
}

Str webhook_signature(Arena *arena, Str secret, Str id, int64_t seconds, Str body)
{
    Str key;
    if (!base64_decode(arena, str_skip(secret, strlen(SECRET_PREFIX)), &key))
        key = secret;
    Str preamble = str_format(arena, "%.*s.%" PRId64 ".", STR_ARG(id), seconds);
    Str digest = crypto_hmac_sha256(arena, key, str_concat(arena, preamble, body));
    return str_concat(arena, STR("v1,"), base64_encode(arena, digest));
}

PostRequest receiver_request(Arena *arena, const Subscription *subscription, const Json *event,
                             int64_t now)
{
    Str body = json_print(arena, payload_for(arena, subscription, event), JSON_COMPACT);
    Str id = json_get_string(event, "id");
    int64_t seconds = now / 1000;

    StrList signatures = {0};
    LIST_PUSH(arena, &signatures,
              webhook_signature(arena, subscription->secret, id, seconds, body));
    if (subscription->previous_secret.data && now < subscription->previous_secret_until)
        LIST_PUSH(arena, &signatures,
                  webhook_signature(arena, subscription->previous_secret, id, seconds, body));

    StrList headers = {0};
    LIST_PUSH(arena, &headers,
              subscription->kind != SUBSCRIPTION_WEBHOOK
                  ? STR("Content-Type: application/json")
                  : STR("Content-Type: application/cloudevents+json"));
    LIST_PUSH(arena, &headers, str_concat(arena, STR("webhook-id: "), id));
    LIST_PUSH(arena, &headers, str_format(arena, "webhook-timestamp: %" PRId64, seconds));
    LIST_PUSH(arena, &headers,
              str_concat(arena, STR("webhook-signature: "), str_join(arena, signatures, STR(" "))));
    return (PostRequest){.url = subscription->url, .headers = headers, .body = body};
}

/* Slack answers with a word such as "channel_is_archived". No other body is repeated, since an
 * error page may quote the URL. */
static Str slack_error_code(const Subscription *subscription, Str body)
{
    bool is_one_word = strspn(str_data(body), "abcdefghijklmnopqrstuvwxyz_") == body.length;
    bool is_code = subscription->kind == SUBSCRIPTION_SLACK && body.length > 0 && is_one_word &&
                   !str_contains(subscription->url, body);
    return is_code ? body : (Str){0};
}

static Str describe_refusal(Arena *arena, const Subscription *subscription, const Answer *answer)
{
    if (answer->status == 0)
        return answer->failure;
    Str detail = answer->status / 100 == 3 ? STR("redirects are not followed")
                                           : slack_error_code(subscription, answer->body);
    if (subscription->kind == SUBSCRIPTION_PAGERDUTY && answer->status == 400)
        detail = STR("check the routing key");
    return str_format(arena, "the receiver answered %d%s%.*s", answer->status,
                      detail.data ? ": " : "", STR_ARG(detail));
}

static Answer as_meant(const Subscription *subscription, Answer answer)
{
    bool may_hide = subscription->kind == SUBSCRIPTION_TEAMS && answer.status == 200;
    int hidden = may_hide ? teams_status_in_body(answer.body) : 0;
    answer.status = hidden ? hidden : answer.status;
    return answer;
}

Receipt receiver_receipt(Arena *arena, const Subscription *subscription, const Json *event,
                         const Answer *given)
{
    Answer answer = as_meant(subscription, *given);
    DeliveryAttempt attempt = {
        .event_id = json_get_string(event, "id"),
        .attempted_at = answer.started_at,
        .milliseconds = answer.milliseconds,
        .outcome = ATTEMPT_DELIVERED,
        .status = answer.status,
    };
    if (!str_to_int64(json_get_string(event, "sequence"), &attempt.sequence))
        attempt.sequence = 0;
    const Manners *expected = &manners[subscription->kind];
    if (answer.status / 100 == 2)
        return (Receipt){.attempt = attempt, .pause = expected->pause};

    bool is_skipped = is_among(answer.status, expected->bad_message);
    attempt.outcome = is_skipped ? ATTEMPT_SKIPPED : ATTEMPT_FAILED;
    attempt.error = describe_refusal(arena, subscription, &answer);
    return (Receipt){attempt, is_among(answer.status, expected->revoked),
                     MAX_OF(expected->pause, answer.retry_after)};
}
