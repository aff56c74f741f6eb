/* A test event, sent once to one subscription, beside its deliveries and whatever their state. */
#pragma once

#include "events/options.h"
#include "registry/session.h"
#include "storage/log/deliveries.h"
#include "storage/log/subscriptions.h"

typedef struct DeliveryProbe DeliveryProbe;

/* It lasts until the session's arena is released. */
MUST_USE bool delivery_probe_start(Session *session, const Subscription *subscription,
                                   const PostOptions *options, DeliveryProbe **probe, Error *error);

/* Takes it as far as it can go without waiting. True, with the attempt, once it is over. */
bool delivery_probe_finish(DeliveryProbe *probe, DeliveryAttempt *attempt);
