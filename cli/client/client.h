/* Requests from a command to a registry: over HTTP, or straight to the API in this process when the
 * command is given a database. Either way the same routes decide. */
#pragma once

#include "base/json.h"
#include "cli/arguments.h"

typedef struct Client Client;

/* --url, --key, --ca-file and --timeout; and --db, for the commands that may work without a server.
 */
extern const Option client_options[];
extern const Option client_database_options[];

/* A client lasts until the arena is released. This one is for `client_options`. */
MUST_USE bool client_open(const Arguments *arguments, Client **client, Error *error);

/* For both tables. --db wins if it was typed, or if only TREATY_DB is set. */
MUST_USE bool client_open_either(const Arguments *arguments, bool may_create, Client **client,
                                 Error *error);

typedef struct {
    Str url;               /* http or https; credentials in it are sent as Basic */
    StrList headers;       /* "Name: value" */
    Str basic_credentials; /* "name:secret" */
    Str ca_file;
    Str certificate_file; /* our own, in PEM, with its key unless that has a file too */
    Str certificate_key_file;
    Str aws_scope; /* "REGION:SERVICE": `basic_credentials` are then AWS's, and sign with SigV4 */
    int64_t timeout_seconds; /* of silence, so a long download can go on */
} ClientTarget;

/* For any registry, such as one that is imported from. */
MUST_USE bool client_connect(Arena *arena, ClientTarget target, Client **client, Error *error);

typedef struct {
    const char *method;
    Str target; /* the path and query, encoded */
    Str body;
    const char *accept; /* NULL for JSON */

    /* If it is set, a successful reply's body goes here piece by piece, and is not kept. */
    MUST_USE bool (*on_data)(void *argument, Str data, Error *error);
    void *argument;

    /* Only over HTTP. */
    const char *content_type; /* NULL for JSON */
    const char *header;       /* one more, as "Name: value" */
} ClientRequest;

typedef struct {
    int status;
    Str body;
    int64_t retry_after; /* in seconds; 0 if it has no such header */
} ClientReply;

/* How long one request has been tried. `{0}` is the start. */
typedef struct {
    int pauses;
    int64_t waited;
} RetryState;

/* Sleeps until the request should be sent again: as long as `reply` asks, or else twice as long
 * each time. False, at once, when it is time to give up. */
MUST_USE bool client_pause(RetryState *retry, const ClientReply *reply);

/* Sends it again after a 429, which means that nothing was done. Fails only if there is no answer,
 * with ERROR_UNAVAILABLE, or if `on_data` does. */
MUST_USE bool client_send(Client *client, Arena *arena, const ClientRequest *request,
                          ClientReply *reply, Error *error);

/* The reply's JSON. Fails, with the registry's own message, unless the status is a success. */
MUST_USE bool client_read_json(const Client *client, Arena *arena, ClientReply reply,
                               const Json **value, Error *error);

/* Both of those. */
MUST_USE bool client_call(Client *client, Arena *arena, const ClientRequest *request,
                          const Json **value, Error *error);

/* Its URL without credentials, or its database, for messages. */
Str client_name(const Client *client);
