/* One request and its reply, in terms that know nothing of the HTTP library.
 * All of it lives in one arena, from which handlers free nothing. */
#pragma once

#include "base/json.h"
#include "registry/session.h"

typedef struct Api Api;
typedef struct Pass Pass;
typedef struct Protocol Protocol;
typedef struct Route Route;
typedef struct Request Request;

/* A header, a parameter of the query, or a named part of the path. */
typedef struct {
    Str name;
    Str value;
} Pair;

typedef LIST_OF(Pair) PairList;

/* Gives the next piece of a streamed body, from `scratch`, which is reset before each call. It
 * leaves `*chunk` absent at the end; or empty, with the reply's `wait` set, if it has nothing yet.
 * A failure cuts the connection, so that the client cannot take the body for complete. */
typedef bool (*StreamFunction)(Request *request, Arena *scratch, Str *chunk, Error *error);

/* Asks to be called again once there is an event past `after`, or at the deadline, or when the
 * server stops, without holding a thread meanwhile. */
typedef struct {
    bool is_set;
    int64_t after;
    int64_t deadline; /* on `clock_steady` */
} Wait;

typedef struct {
    int status;
    const char *content_type;
    PairList headers; /* as C strings, and never of users' text */
    Str body;
    StreamFunction stream; /* in place of the body */
    Wait wait;             /* in place of both, for now */
} Reply;

/* What a request has to queue for before it can go on. */
typedef enum {
    AWAITS_NOTHING,
    AWAITS_WRITER, /* an earlier one of its subject or contract */
    AWAITS_ISSUER, /* whose keys are being read, for its token */
} Awaited;

struct Request {
    /* From whoever carries it. */
    Api *api;
    Arena *arena;
    Str method;
    Str target; /* the path and query, as they were sent */
    PairList headers;
    Str body;
    Str address;   /* the client's, without its port; absent if there is none */
    bool can_park; /* the carrier heeds `awaits` */

    /* From the router. */
    const Protocol *protocol;
    const Route *route;
    Str context; /* of the prefix /contexts/{name}; absent without one */
    PairList path_values;
    PairList query;
    Subject subject;  /* the path's, after any alias; or else its context */
    const Json *json; /* the body, on a route that takes JSON */
    Session session;
    int64_t started_at; /* in steady microseconds */
    bool has_tried_cache;
    bool is_counted; /* against its key's rate limit */
    Awaited awaits;
    QueueTicket ticket;

    /* From the guard. */
    const Principal *principal;
    const Pass *pass; /* NULL if it came without a credential, or none was asked for */
    bool has_tried_issuer;

    void *state; /* the handler's own, between waits */
    Use use;     /* of a version (usage.h) */
    Reply reply;
};

/* Absent if there is none. A header's name is in any letter case. */
Str request_header(const Request *request, const char *name);
Str request_path_value(const Request *request, const char *name);
Str request_parameter(const Request *request, const char *name);

/* Trimmed, and absent if that leaves nothing. */
Str request_trimmed_parameter(const Request *request, const char *name);

/* Every value of a parameter that can be repeated, or only those that are not empty. */
StrList request_parameters(const Request *request, const char *name);
StrList request_nonempty_parameters(const Request *request, const char *name);

/* True only for "true", in any letter case. */
bool request_flag(const Request *request, const char *name);

/* Leaves `*value` alone if the parameter is absent. Fails with ERROR_MALFORMED. */
MUST_USE bool request_integer(const Request *request, const char *name, int64_t lowest,
                              int64_t highest, int64_t *value, Error *error);

enum {
    USUAL_PAGE_LIMIT = 100,
};

/* The parameter "limit" of our own routes, or `usual` without one. Fails with ERROR_MALFORMED. */
MUST_USE bool request_limit(const Request *request, int64_t usual, int64_t *limit, Error *error);

/* A version's number, or VERSION_LATEST. Fails with ERROR_INVALID_VERSION. */
MUST_USE bool request_parse_version(Str text, int32_t *number, Error *error);

/* Reads a subject's name as it is meant in this request, which may be under a context's prefix. */
Subject request_parse_subject(const Request *request, Str text);
