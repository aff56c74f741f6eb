#include "cli/transfer/source/peer.h"

#include <inttypes.h>

#include "base/json_build.h"
#include "base/json_writer.h"
#include "cli/client/remote.h"
#include "storage/subjects/subject.h"

enum {
    MOST_ENTRIES = 2000000
};

static bool is_passing_trouble(const Peer *peer, int status)
{
    return status != peer->lasting_status && (status == 408 || (status >= 500 && status != 501));
}

/* Besides 404, these are what registries say to a route, a scope or a name that is beyond them. */
static bool means_absent(int status)
{
    return status == 400 || status == 404 || status == 405 || status == 422 || status == 501;
}

static bool send_patiently(Peer *peer, Arena *arena, const ClientRequest *request,
                           ClientReply *reply, Error *error)
{
    RetryState retry = {0};
    for (;;) {
        *reply = (ClientReply){0};
        bool answered = client_send(peer->client, arena, request, reply, error);
        peer->has_answered |= answered;
        peer->last_status = answered ? reply->status : 0;
        /* One that never answered is more likely mistyped than down. */
        if (answered ? !is_passing_trouble(peer, reply->status) : !peer->has_answered)
            return answered;
        if (!client_pause(&retry, reply)) {
            peer->lasting_status = peer->last_status;
            return answered;
        }
    }
}

static bool read_reply(Peer *peer, Arena *arena, Str target, ClientReply reply, const Json **value,
                       Error *error)
{
    if (client_read_json(peer->client, arena, reply, value, error))
        return true;
    Str wait = reply.retry_after > 0
                   ? str_format(arena, ", with a wait of %" PRId64 " seconds", reply.retry_after)
                   : STR("");
    return error_wrap(error, "GET %.*s answered %d%s", STR_ARG(target), reply.status, wait.data);
}

bool peer_call(Peer *peer, Arena *arena, const ClientRequest *request, const Json **value,
               Error *error)
{
    ClientReply reply;
    TRY(send_patiently(peer, arena, request, &reply, error));
    return client_read_json(peer->client, arena, reply, value, error);
}

bool peer_get(Peer *peer, Arena *arena, Str target, const Json **value, Error *error)
{
    ClientReply reply;
    *value = NULL;
    TRY(send_patiently(peer, arena, &(ClientRequest){"GET", target}, &reply, error));
    return means_absent(reply.status) || read_reply(peer, arena, target, reply, value, error);
}

bool peer_require(Peer *peer, Arena *arena, Str target, const Json **value, Error *error)
{
    ClientReply reply;
    TRY(send_patiently(peer, arena, &(ClientRequest){"GET", target}, &reply, error));
    return read_reply(peer, arena, target, reply, value, error);
}

bool peer_excuse(Peer *peer, ObstacleKind kind, const char *what, const Error *error)
{
    if (peer->last_status == 0)
        return false;
    obstacles_add(peer->obstacles, kind, "cannot tell %s: %s", what, error->message);
    return true;
}

/* A version is the same entry on a second showing, whatever has happened to it. */
static Str entry_key(Arena *arena, const Json *entry)
{
    Str subject = json_get_string(entry, "subject");
    if (!subject.data || json_get(entry, "resourceId"))
        return json_print(arena, entry, JSON_COMPACT);
    return str_concat(arena, str_format(arena, "%d ", (int)json_get_integer(entry, "version")),
                      subject);
}

static Str page_target(Arena *arena, Str target, size_t offset)
{
    Buffer paged = {.arena = arena};
    buffer_append(&paged, target);
    if (offset > 0)
        remote_add_parameter(&paged, "offset", str_format(arena, "%zu", offset));
    return buffer_text(&paged);
}

bool peer_list(Peer *peer, Str target, EntryReader read, void *argument, Listing *listing,
               Error *error)
{
    SCOPED(arena_release) Arena arena = {0};
    HashMap seen = {0};
    for (size_t offset = 0; offset < MOST_ENTRIES;) {
        SCOPED(arena_release) Arena scratch = {0};
        const Json *page;
        TRY(peer_get(peer, &scratch, page_target(&scratch, target, offset), &page, error));
        *listing = offset ? LISTING_UNPAGED : LISTING_ABSENT;
        if (!json_is(page, JSON_ARRAY))
            return true;
        JsonList entries = json_items(page);
        size_t seen_before = seen.count;
        for (size_t i = 0; i < entries.count; i++) {
            if (!hash_map_add(&arena, &seen, entry_key(&arena, entries.items[i]), peer))
                TRY(read(argument, &scratch, entries.items[i], error));
        }
        if (entries.count == 0)
            *listing = LISTING_WHOLE;
        /* A list that starts over may come in another order, or have grown meanwhile. */
        if (entries.count == 0 || (offset > 0 && 2 * (seen.count - seen_before) < entries.count))
            return true;
        offset += entries.count;
    }
    return error_set(error, ERROR_UNPROCESSABLE, "GET %.*s goes on past %d entries",
                     STR_ARG(target), MOST_ENTRIES);
}

static bool is_by_path(const Peer *peer, Str context)
{
    return str_list_contains(peer->path_contexts, context);
}

static Str context_path(Arena *arena, Str context)
{
    Buffer path = remote_target(arena, "/contexts/", context, "");
    return buffer_text(&path);
}

Str peer_scope_target(const Peer *peer, Arena *arena, const char *collection, Str scope,
                      const char *rest)
{
    Subject subject = subject_parse(arena, scope, DEFAULT_CONTEXT);
    bool by_path = is_by_path(peer, subject.context);
    Str name = by_path ? subject.bare_name : scope;
    Str route =
        str_format(arena, "%s/%s%s", by_path ? context_path(arena, subject.context).data : "",
                   collection, name.length ? "/" : "");
    Buffer target = remote_target(arena, route.data, name, rest);
    return buffer_text(&target);
}

/* The default context goes unnamed: a registry that has no contexts would take it for the start of
 * a subject's name. */
Str peer_context_target(const Peer *peer, Arena *arena, Str context, Str target,
                        const char *parameter)
{
    if (is_by_path(peer, context))
        return str_concat(arena, context_path(arena, context), target);
    Buffer whole = {.arena = arena};
    buffer_append(&whole, target);
    if (!str_equal(context, DEFAULT_CONTEXT))
        remote_add_parameter(&whole, parameter, subject_in_context(arena, context, STR("")).name);
    return buffer_text(&whole);
}

Str peer_reply_context(const Peer *peer, Str context)
{
    return is_by_path(peer, context) ? context : DEFAULT_CONTEXT;
}
