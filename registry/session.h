/* One caller's dealings with the registry: a view of the database, and a record of what the answer
 * rests on. Whatever reads on a session's behalf calls `session_rely_on` for what it reads. */
#pragma once

#include "base/hash_map.h"
#include "registry/access/principal.h"
#include "registry/registry.h"
#include "storage/subjects/subject.h"

typedef struct Staging Staging;

typedef struct {
    Registry *registry;
    Arena *arena;
    const Principal *principal; /* who is asking; unrestricted unless it is set */
    QueueTicket *ticket;        /* NULL if the caller cannot queue, and so takes no turns */
    Transaction transaction;
    Basis basis;
    HashMap parsed_schemas;    /* those that it has used (parsed.h) */
    WriteAccess *write_access; /* only within a write */
    Staging *staging;          /* only while its writes are held back (staging.h) */
    bool renewed; /* it has seen more than one state, so the basis does not cover all */
    bool has_written;
} Session;

/* It costs nothing until the first query. */
Session session_begin(Registry *registry, Arena *arena);

/* Gives back the connection. What was read stays in the arena, and the basis stays too. */
void session_end(Session *session);

/* Starts afresh, to see what has been committed since. */
void session_renew(Session *session);

void session_rely_on(Session *session, Dependency dependency);

Dependency dependency_on_subject(Subject subject);
Dependency dependency_on_id(Arena *arena, int32_t id);

/* Runs on the committer's thread, where the session's queries are part of the write. */
typedef bool (*WriteFunction)(Session *session, void *argument, Error *error);

/* For a write that reads all that it needs itself. Returns once it is durable, or has failed.
 * Within another write it becomes a part of that one. */
MUST_USE bool session_write(Session *session, WriteFunction function, void *argument, Error *error);

/* For a write that was worked out beforehand. Fails with ERROR_STALE, having done nothing, if
 * anything that the session relied on has changed since. It too can be part of another write. */
MUST_USE bool session_write_if_unchanged(Session *session, WriteFunction function, void *argument,
                                         Error *error);

/* Calls `attempt` in the subject's turn, and again for as long as it fails with ERROR_STALE.
 * If another writer has the turn it fails with ERROR_BUSY, which callers pass on as it is: the
 * request is then queued, and its handler runs again from the start. */
MUST_USE bool session_attempt(Session *session, Subject subject, WriteFunction attempt,
                              void *argument, Error *error);
