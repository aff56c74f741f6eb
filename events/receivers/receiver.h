/* What is sent to a subscriber for an event, and what its answer means. Nothing here does I/O. */
#pragma once

#include "base/json.h"
#include "events/post.h"
#include "storage/log/deliveries.h"
#include "storage/log/subscriptions.h"

/* Of the events that pass the subscription's filter. */
bool receiver_wants(const Subscription *subscription, const Json *event);

/* A structured CloudEvent, or the body that its kind takes, signed as Standard Webhooks says. */
PostRequest receiver_request(Arena *arena, const Subscription *subscription, const Json *event,
                             int64_t now);

/* "v1," and the base64 of the HMAC. */
Str webhook_signature(Arena *arena, Str secret, Str id, int64_t seconds, Str body);

typedef struct {
    DeliveryAttempt attempt;
    bool disables;
    int64_t pause; /* the least time until the next request, in milliseconds */
} Receipt;

/* The receipt borrows from the event and the answer. */
Receipt receiver_receipt(Arena *arena, const Subscription *subscription, const Json *event,
                         const Answer *given);
