#include "api/api.h"

#include <stdlib.h>

#include "api/access/guard.h"
#include "api/reply.h"
#include "api/reply_cache.h"
#include "api/router.h"
#include "api/routes.h"
#include "api/usage.h"
#include "base/clock.h"
#include "base/json_reader.h"
#include "base/log.h"
#include "base/memory.h"
#include "base/text_file.h"
#include "registry/settings/names.h"

/* A schema inside a body is one string, so no real request comes near this. */
enum {
    MOST_VALUES_IN_BODY = 1 << 20
};

Api *api_create(Registry *registry, size_t reply_cache_size)
{
    Api *api = memory_alloc_zeroed(1, sizeof *api);
    api->registry = registry;
    api->anyone = &principal_unrestricted;
    api->replies = cache_create(reply_cache_size);
    api->metrics = metrics_create();
    return api;
}

void api_destroy(Api *api)
{
    metrics_destroy(api->metrics);
    cache_destroy(api->replies);
    free(api);
}

static bool read_json_body(Request *request, Error *error)
{
    Str text;
    TRY(text_file_decode(request->arena, request->body, &text, error));
    JsonOptions options = {
        .max_depth = (size_t)request->api->registry->limits.depth,
        .max_values = MOST_VALUES_IN_BODY,
    };
    if (str_trim(text).length == 0 || str_is(str_trim(text), "null"))
        return error_set(error, ERROR_UNPROCESSABLE,
                         "this request needs a JSON object as its body");
    if (!json_read(request->arena, text, options, &request->json, error))
        return error_wrap(error, "the body is not JSON");
    if (request->json->kind != JSON_OBJECT)
        return error_set(error, ERROR_MALFORMED, "the body must be a JSON object, not %s",
                         json_kind_name(request->json->kind));
    return true;
}

static bool follow_alias(Request *request, Error *error)
{
    Subject asked = request->subject;
    TRY(names_follow_alias(&request->session, &request->subject, error));
    return principal_require_subject(request->principal, request->subject, error) ||
           error_wrap(error, "\"%.*s\" is an alias", STR_ARG(asked.name));
}

static bool run_handler(Request *request, Error *error)
{
    const Route *route = request->route;
    bool is_resumed = request->reply.wait.is_set;
    request->reply.wait.is_set = false;
    if (!is_resumed && (route->flags & ROUTE_JSON_BODY))
        TRY(read_json_body(request, error));
    if (!is_resumed && (route->flags & ROUTE_ALIASED))
        TRY(follow_alias(request, error));
    return route->handle(request, error);
}

static void account_for(const Request *request)
{
    int64_t microseconds = clock_steady_microseconds() - request->started_at;
    metrics_count_request(request->api->metrics, request->route, request->reply.status,
                          microseconds);
    usage_count(request);
    LOG(LOG_DEBUG, "request", LOG_TEXT("method", request->method),
        LOG_TEXT("actor", request->principal ? request->principal->name : (Str){0}),
        LOG_TEXT("target", request->target), LOG_NUMBER("status", request->reply.status),
        LOG_NUMBER("microseconds", microseconds));
}

static void fail(Request *request, Error *error)
{
    guard_challenge(request, error);
    reply_error(request, error);
    account_for(request);
}

/* A revocation is an event, and so ends a wait by itself. An expiry is not. */
static void end_wait_at_expiry(Request *request)
{
    Wait *wait = &request->reply.wait;
    int64_t expiry = authenticator_deadline(request);
    wait->deadline = MIN_OF(wait->deadline, expiry);
}

/* Any other failure means that nothing was changed. */
static void tell_what_is_stored(const Request *request, Error *error)
{
    if (!request->session.has_written)
        return;
    if (request->route->flags & ROUTE_IN_PARTS)
        error_prepend(error, "only a part is stored, so send it all again");
    else
        error_prepend(error, "the change is stored, but the reply could not be made");
}

static void answer_admitted(Request *request)
{
    Error error;
    request->session = session_begin(request->api->registry, request->arena);
    request->session.principal = request->principal;
    request->session.ticket = request->can_park ? &request->ticket : NULL;
    bool is_answered = run_handler(request, &error);
    session_end(&request->session);
    if (!is_answered && error.code == ERROR_BUSY) {
        request->awaits = AWAITS_WRITER;
    } else if (!is_answered) {
        tell_what_is_stored(request, &error);
        fail(request, &error);
    } else if (request->reply.wait.is_set) {
        end_wait_at_expiry(request);
    } else {
        reply_cache_keep(request->api->replies, request);
        account_for(request);
    }
}

static void release_arena(void *arena)
{
    arena_release(arena);
}

/* In an arena of its own, so that a writer that has to queue keeps only the bytes that it sent. */
static void answer_writer(Request *request)
{
    Arena *work = ARENA_NEW(request->arena, Arena);
    arena_on_release(request->arena, release_arena, work);
    Request as_it_came = *request;
    request->arena = work;
    answer_admitted(request);
    if (request->awaits != AWAITS_WRITER)
        return;
    as_it_came.awaits = AWAITS_WRITER;
    as_it_came.ticket = (QueueTicket){.wanted = str_copy(as_it_came.arena, request->ticket.wanted)};
    *request = as_it_came;
    arena_release(work);
}

/* These parameters make a lookup parse its schema, which takes as long as the schema is large. Or
 * they ask for a trial write, which may wait for the lock. */
static bool is_quick(const Request *request)
{
    return (request->route->flags & ROUTE_QUICK) && store_is_local(request->api->registry->store) &&
           request_parameter(request, "format").length == 0 &&
           !request_parameter(request, "findTags").data && !request_flag(request, "write");
}

/* A lookup may lag behind another replica for a moment. A write may not: it would be answered as
 * done when that replica has just undone it. But producers go on while the database is away. */
static bool must_confirm_cache(const Request *request)
{
    const Registry *registry = request->api->registry;
    return (request->route->flags & ROUTE_WRITES) && !store_is_local(registry->store) &&
           !committer_is_cut_off(registry->committer);
}

bool api_cache_is_known_to_lag(const Api *api)
{
    SCOPED(arena_release) Arena arena = {0};
    SCOPED(transaction_end)
    Transaction transaction = {.store = api->registry->store, .arena = &arena};
    bool lags;
    Error ignored;
    return log_watch_lags(api->registry->log_watch, &transaction, &lags, &ignored) && lags;
}

static bool may_try_cache(const Request *request)
{
    return (request->route->flags & ROUTE_CACHED) && !request->has_tried_cache;
}

static bool try_cache(Request *request, bool lags)
{
    request->has_tried_cache = true;
    bool is_hit = !lags && reply_cache_answer(request->api->replies, request);
    metrics_count(request->api->metrics, is_hit ? COUNTER_CACHE_HITS : COUNTER_CACHE_MISSES);
    if (is_hit)
        account_for(request);
    return is_hit;
}

static bool answer_from_cache(Request *request, bool may_wait)
{
    if (!may_try_cache(request))
        return false;
    if (!must_confirm_cache(request))
        return try_cache(request, false);
    return may_wait && try_cache(request, api_cache_is_known_to_lag(request->api));
}

bool api_awaits_confirmation(const Request *request)
{
    return request->principal && may_try_cache(request) && must_confirm_cache(request);
}

bool api_answer_confirmed(Request *request, bool cache_lags)
{
    Error ignored; /* `api_answer` will meet it too */
    return guard_admit(request, false, &ignored) && request->principal &&
           try_cache(request, cache_lags);
}

/* What the cache answers is not counted. A refusal would cost as much, and would stop the producers
 * that share a key with a runaway job. */
static bool refuses_for_rate(Request *request)
{
    Error error;
    if (request->is_counted ||
        (!request->has_tried_cache && (request->route->flags & ROUTE_CACHED)))
        return false;
    request->is_counted = true;
    if (authenticator_count(request, &error))
        return false;
    metrics_count(request->api->metrics, COUNTER_RATE_LIMITED);
    fail(request, &error);
    return true;
}

bool api_refuses_head(Request *request)
{
    Error error;
    request->started_at = clock_steady_microseconds();
    if (!request->route && !router_resolve(request, &error))
        guard_conceal(request, &error);
    else if (guard_admit(request, false, &error))
        return false;
    fail(request, &error);
    return true;
}

bool api_answer_now(Request *request)
{
    if (api_refuses_head(request))
        return true;
    if (!request->principal)
        return false;
    if (answer_from_cache(request, false) || refuses_for_rate(request))
        return true;
    if (!(request->route->flags & ROUTE_INSTANT) && !is_quick(request))
        return false;
    answer_admitted(request);
    return true;
}

static void answer(Request *request)
{
    Error error;
    if (!guard_admit(request, true, &error)) {
        fail(request, &error);
        return;
    }
    if (!request->principal) {
        request->awaits = AWAITS_ISSUER;
        return;
    }
    if (answer_from_cache(request, true) || refuses_for_rate(request))
        return;
    if (request->route->flags & ROUTE_WRITES)
        answer_writer(request);
    else
        answer_admitted(request);
}

void api_answer(Request *request)
{
    request->awaits = AWAITS_NOTHING;
    answer(request);
    ticket_return(&request->ticket); /* if it was woken with one, and then failed before using it */
}

bool api_park(Request *request, Parked *parked, size_t longest)
{
    Api *api = request->api;
    bool is_writer = request->awaits == AWAITS_WRITER;
    if (is_writer ? ticket_await(api->registry->writer_queues, &request->ticket, parked, longest)
                  : authenticator_await_issuer(api->authenticator, request, parked, longest)) {
        metrics_count(api->metrics,
                      is_writer ? COUNTER_PARKED_FOR_WRITER : COUNTER_PARKED_FOR_ISSUER);
        return true;
    }
    Error error;
    (void)error_set(&error, ERROR_UNAVAILABLE, "too many requests are waiting %s (--max-queued)",
                    is_writer ? "to write here" : "for the issuer's keys");
    api_refuse(request, &error);
    return false;
}

/* The guard comes last, so that nothing is sent that was read after a key had ended. */
bool api_next_chunk(Request *request, Arena *scratch, Str *chunk)
{
    Error error;
    arena_reset(scratch);
    request->reply.wait.is_set = false;
    *chunk = (Str){0};
    if (request->reply.stream(request, scratch, chunk, &error) &&
        guard_admit(request, true, &error)) {
        end_wait_at_expiry(request);
        return true;
    }
    LOG(error.code == ERROR_UNAUTHENTICATED ? LOG_INFO : LOG_ERROR, "stream cut off",
        LOG_TEXT("target", request->target), LOG_TEXT("cause", str_from(error.message)));
    return false;
}

void api_refuse(Request *request, const Error *error)
{
    if (!request->started_at) {
        Error ignored;
        request->started_at = clock_steady_microseconds();
        (void)!router_resolve(request, &ignored); /* to answer in the type that the route has */
    }
    ticket_return(&request->ticket);
    reply_error(request, error);
    account_for(request);
}
