/* One libpq connection, on which no wait is endless and every failure is an `Error`. */
#pragma once

#include "storage/postgres/monitor.h"

typedef struct {
    PostgresMonitor *monitor;
    PGconn *connection; /* NULL while it is closed */
    uint64_t epoch;
    int32_t process; /* the server's, for the transaction under way; 0 until that is known */
    bool is_patient; /* a statement may take any time, so long as the server is at work on it */
} Link;

MUST_USE bool postgres_link_open(Link *link, const PostgresHosts *hosts,
                                 const CurrentEndpoint *target, Error *error);
void postgres_link_close(Link *link);

/* Whether a pooler stands between. It makes up a process number of its own for each client. */
bool postgres_link_is_pooled(const Link *link);

/* Waits for the answer to a PQsend… call that returned `sent`, and gives its last result, which is
 * freed with the arena. After a failure the link is either in step, or closed. */
MUST_USE bool postgres_await(Link *link, Arena *arena, int sent, const PGresult **result,
                             Error *error);
