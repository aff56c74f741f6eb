#include "cli/client/client.h"

#include <stdlib.h>
#include <time.h>

#include "base/json_build.h"
#include "base/utf8.h"
#include "cli/client/transport.h"

enum {
    LONGEST_QUOTED_BODY = 200,

    FIRST_PAUSE = 125,
    MOST_PAUSES = 7, /* 16 seconds in all */

    /* A server that says when to come back is waited for longer. */
    LONGEST_RETRY_AFTER_SECONDS = 300,
    LEAST_WAIT_IF_TOLD = 30000,
};

const Option client_options[] = {
    {"url", OPTION_TEXT, "URL", "the server", "http://127.0.0.1:8081", .is_setting = true},
    {"key", OPTION_TEXT, "SECRET",
     "a key's secret, or a JWT; other users can see a flag, so prefer the variable",
     .is_setting = true},
    {"ca-file", OPTION_TEXT, "FILE", "the authorities to trust for https, in PEM",
     .is_setting = true},
    {"timeout", OPTION_NUMBER, "SECONDS", "how long the server may stay silent", "120", 1, 86400,
     true},
    {0},
};

const Option client_database_options[] = {
    {"db", OPTION_TEXT, "FILE|URL", "work on this database itself, in place of asking a server",
     .is_setting = true},
    {0},
};

/* A secret that was read from a file or a vault often ends in a line break. */
static bool add_key(Arena *arena, Str key, ClientTarget *target, Error *error)
{
    key = str_trim(key);
    if (!utf8_is_valid(key) || utf8_has_control_character(key))
        return error_set(error, ERROR_MALFORMED, "--key must be one line of text");
    if (str_contains(key, STR(":")))
        target->basic_credentials = key;
    else if (key.length > 0)
        LIST_PUSH(arena, &target->headers, str_concat(arena, STR("Authorization: Bearer "), key));
    return true;
}

bool client_open(const Arguments *arguments, Client **client, Error *error)
{
    ClientTarget target = {
        .url = arguments_text(arguments, "url"),
        .timeout_seconds = arguments_number(arguments, "timeout"),
        .ca_file = arguments_text(arguments, "ca-file"),
    };
    TRY(add_key(arguments->arena, arguments_text(arguments, "key"), &target, error));
    TRY(client_connect(arguments->arena, target, client, error));
    (*client)->takes_key_option = true;
    return true;
}

bool client_open_either(const Arguments *arguments, bool may_create, Client **client, Error *error)
{
    Str path = arguments_text(arguments, "db");
    bool typed_both = arguments_typed(arguments, "db") && arguments_typed(arguments, "url");
    if (typed_both)
        return error_set(error, ERROR_MALFORMED, "give --url or --db, not both");
    bool has_url = arguments_typed(arguments, "url") || str_from(getenv("TREATY_URL")).length > 0;
    if (arguments_typed(arguments, "db") || (path.data && !has_url))
        return transport_open_database(arguments->arena, path, may_create, client, error);
    return client_open(arguments, client, error);
}

bool client_pause(RetryState *retry, const ClientReply *reply)
{
    bool is_told = reply->retry_after > 0;
    if (reply->retry_after > LONGEST_RETRY_AFTER_SECONDS ||
        (retry->pauses >= MOST_PAUSES && (!is_told || retry->waited >= LEAST_WAIT_IF_TOLD)))
        return false;
    int64_t pause = is_told ? reply->retry_after * 1000 : (int64_t)FIRST_PAUSE << retry->pauses;
    nanosleep(&(struct timespec){pause / 1000, pause % 1000 * 1000000}, NULL);
    retry->pauses++;
    retry->waited += pause;
    return true;
}

bool client_send(Client *client, Arena *arena, const ClientRequest *request, ClientReply *reply,
                 Error *error)
{
    RetryState retry = {0};
    do {
        TRY(client->send(client, arena, request, reply, error));
    } while (reply->status == 429 && client_pause(&retry, reply));
    return true;
}

bool client_read_json(const Client *client, Arena *arena, ClientReply reply, const Json **value,
                      Error *error)
{
    *value = reply.status == 204 ? json_null() : json_reread(arena, reply.body);
    if (*value && reply.status / 100 == 2)
        return true;
    Str message = json_get_string(*value, "message");
    if (message.data && reply.status == 401 && client->takes_key_option)
        return error_set(error, ERROR_UNPROCESSABLE, "%.*s (error 401; see --key or TREATY_KEY)",
                         STR_ARG(message));
    if (reply.status == 404 && str_is(message, "HTTP 404 Not Found"))
        return error_set(error, ERROR_UNPROCESSABLE,
                         "%.*s has no such route (error 404): the URL may have a wrong path, or be "
                         "that of another kind of server",
                         STR_ARG(client->name));
    if (message.data)
        return error_set(error, reply.status >= 500 ? ERROR_UNAVAILABLE : ERROR_UNPROCESSABLE,
                         "%.*s (error %d)", STR_ARG(message),
                         json_get(*value, "error_code")
                             ? (int)json_get_integer(*value, "error_code")
                             : reply.status);
    return error_set(error, reply.status >= 500 ? ERROR_UNAVAILABLE : ERROR_UNPROCESSABLE,
                     "%.*s does not answer as a registry: status %d, \"%.*s\"",
                     STR_ARG(client->name), reply.status,
                     STR_ARG(utf8_truncate(str_trim(reply.body), LONGEST_QUOTED_BODY)));
}

bool client_call(Client *client, Arena *arena, const ClientRequest *request, const Json **value,
                 Error *error)
{
    ClientReply reply;
    TRY(client_send(client, arena, request, &reply, error));
    return client_read_json(client, arena, reply, value, error);
}

Str client_name(const Client *client)
{
    return client->name;
}
