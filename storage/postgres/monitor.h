/* Knows, for all connections of a process, which server to use and whether it is alive.
 *
 * A connection cannot tell a long statement from a frozen server, since both are silent. So after
 * half a second of silence a thread asks over a new connection (survey.h). If that is not
 * answered in three seconds, every wait ends, and every new one fails at once, until the server
 * answers again. While all is well the thread does nothing. */
#pragma once

#include "storage/postgres/hosts.h"

typedef struct PostgresMonitor PostgresMonitor;

/* Where to connect. A connection is of use only while its `epoch` is the monitor's. */
typedef struct {
    Endpoint endpoint;
    uint64_t epoch;
} CurrentEndpoint;

/* Returns once a server is found. `hosts` must outlive it. */
MUST_USE bool postgres_monitor_start(const PostgresHosts *hosts, PostgresMonitor **monitor,
                                     Error *error);
void postgres_monitor_stop(PostgresMonitor *monitor);

/* The server that was found last. Fails while it is known to be silent. It never waits. */
MUST_USE bool postgres_monitor_recall(PostgresMonitor *monitor, CurrentEndpoint *target,
                                      Error *error);

/* Looks afresh, for a caller whose connection has failed. */
MUST_USE bool postgres_monitor_locate(PostgresMonitor *monitor, CurrentEndpoint *target,
                                      Error *error);

/* The server takes no writes, so another may have taken over. A writer waits a moment to know. True
 * if a new connection takes writes. */
bool postgres_monitor_seek_primary(PostgresMonitor *monitor, bool is_writer);

/* A connection that has heard nothing for a while. */
typedef struct {
    uint64_t epoch;
    int32_t process; /* the server's, that is working for it; 0 if that is not known */
    int64_t since;
} Silence;

/* Fails if there is no point in waiting on. Call it several times a second. */
MUST_USE bool postgres_monitor_excuse(PostgresMonitor *monitor, Silence silence, Error *error);
