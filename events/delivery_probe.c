#include "events/delivery_probe.h"

#include "base/clock.h"
#include "base/crypto.h"
#include "base/json_build.h"
#include "events/receivers/receiver.h"
#include "registry/log/event.h"
#include "storage/log/events.h"

struct DeliveryProbe {
    Arena *arena;
    Subscription subscription;
    const Json *event;
    Poster *poster;
    Post *post;
};

/* It is not in the log, so it has no sequence. */
static const Json *test_event(const Session *session, const Subscription *subscription,
                              Str registry_id)
{
    Arena *arena = session->arena;
    Json *data = json_new_object(arena);
    json_put_string(arena, data, "action", event_action_name(EVENT_ACTION_TESTED));
    json_put_string(arena, data, "actor", session->principal->name);
    json_put_string(arena, data, "subscription", subscription->id);

    Json *event = json_new_object(arena);
    json_put_string(arena, event, "specversion", STR("1.0"));
    json_put_string(arena, event, "id", uuid_random(arena));
    json_put_string(arena, event, "source", str_concat(arena, STR("urn:treaty:"), registry_id));
    json_put_string(arena, event, "type", event_type_name(EVENT_SUBSCRIPTION_TEST));
    json_put_string(arena, event, "time", clock_format(arena, clock_now()));
    json_put_string(arena, event, "datacontenttype", STR("application/json"));
    json_put(arena, event, "data", data);
    return event;
}

bool delivery_probe_start(Session *session, const Subscription *subscription,
                          const PostOptions *options, DeliveryProbe **result, Error *error)
{
    Str registry_id;
    TRY(events_registry_id(&session->transaction, &registry_id, error));
    Arena *arena = session->arena;
    DeliveryProbe *probe = ARENA_NEW(arena, DeliveryProbe);
    probe->arena = arena;
    probe->subscription = *subscription;
    probe->event = test_event(session, subscription, registry_id);
    probe->poster = poster_create(arena, options);
    PostRequest request = receiver_request(arena, subscription, probe->event, clock_now());
    probe->post = post_start(probe->poster, arena, request);
    *result = probe;
    return true;
}

bool delivery_probe_finish(DeliveryProbe *probe, DeliveryAttempt *attempt)
{
    poster_run(probe->poster);
    const Answer *answer = post_answer(probe->post);
    if (!answer)
        return false;
    *attempt = receiver_receipt(probe->arena, &probe->subscription, probe->event, answer).attempt;
    if (attempt->outcome == ATTEMPT_SKIPPED)
        attempt->outcome = ATTEMPT_FAILED;
    return true;
}
