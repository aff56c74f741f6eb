#include "storage/postgres/link.h"

#include <poll.h>

#include "base/clock.h"

enum {
    TICK = 50,

    /* Even if the server is at work on it. Longer than a writer waits for the lock. */
    LONGEST_STATEMENT = 30000,
};

bool postgres_link_is_pooled(const Link *link)
{
    return link->process != PQbackendPID(link->connection);
}

static bool may_wait_on(const Link *link, int64_t since, Error *error)
{
    /* The monitor's question may be queued behind this very statement. */
    if (link->is_patient && postgres_link_is_pooled(link))
        return true;
    if (!link->is_patient && clock_steady() - since >= LONGEST_STATEMENT)
        return error_set(error, ERROR_UNAVAILABLE,
                         "PostgreSQL has not finished a statement in %d seconds",
                         LONGEST_STATEMENT / 1000);
    Silence silence = {.epoch = link->epoch, .process = link->process, .since = since};
    return postgres_monitor_excuse(link->monitor, silence, error);
}

static bool await_socket(const Link *link, short events, Error *error)
{
    struct pollfd socket = {PQsocket(link->connection), events};
    for (int64_t since = clock_steady(); poll(&socket, 1, TICK) <= 0;)
        TRY(may_wait_on(link, since, error));
    return true;
}

static bool finish_connecting(const Link *link, Error *error)
{
    PGconn *connection = link->connection;
    for (PostgresPollingStatusType status = PGRES_POLLING_WRITING; status != PGRES_POLLING_OK;
         status = PQconnectPoll(connection)) {
        if (status == PGRES_POLLING_FAILED || PQstatus(connection) == CONNECTION_BAD)
            return postgres_fail(connection, error);
        TRY(await_socket(link, status == PGRES_POLLING_WRITING ? POLLOUT : POLLIN, error));
    }
    return PQsetnonblocking(connection, true) == 0 || postgres_fail(connection, error);
}

void postgres_link_close(Link *link)
{
    PQfinish(link->connection);
    *link = (Link){.monitor = link->monitor};
}

bool postgres_link_open(Link *link, const PostgresHosts *hosts, const CurrentEndpoint *target,
                        Error *error)
{
    postgres_link_close(link);
    link->connection = postgres_hosts_dial(hosts, &target->endpoint);
    link->epoch = target->epoch;
    if (finish_connecting(link, error))
        return true;
    postgres_link_close(link);
    return false;
}

/* Sends what is left to send, and reads, until the next result is whole. */
static bool await_result(const Link *link, Error *error)
{
    PGconn *connection = link->connection;
    for (int unsent = PQflush(connection); unsent != 0 || PQisBusy(connection);
         unsent = PQflush(connection)) {
        if (unsent < 0 || PQsocket(connection) < 0)
            return postgres_fail(connection, error);
        TRY(await_socket(link, (short)(POLLIN | (unsent ? POLLOUT : 0)), error));
        if (!PQconsumeInput(connection))
            return postgres_fail(connection, error);
    }
    return true;
}

/* By SQLSTATE: a lost connection, a conflict, no room for a connection, a lock or a statement that
 * took too long, a server that is stopping, or one that has become a standby. */
static bool may_pass(Str state)
{
    static const char *const passing[] = {"08", "40", "53300", "55P03", "57", "25006", "25P03"};
    for (size_t i = 0; i < COUNT_OF(passing); i++) {
        if (str_starts_with(state, str_from(passing[i])))
            return true;
    }
    return false;
}

static bool check_result(const PGconn *connection, const PGresult *result, Error *error)
{
    ExecStatusType status = PQresultStatus(result);
    if (status == PGRES_COMMAND_OK || status == PGRES_TUPLES_OK || status == PGRES_EMPTY_QUERY)
        return true;
    const char *state = PQresultErrorField(result, PG_DIAG_SQLSTATE);
    if (!state)
        return postgres_fail(connection, error);
    return error_set(error, may_pass(str_from(state)) ? ERROR_UNAVAILABLE : ERROR_STORAGE,
                     "PostgreSQL says: %s", PQresultErrorField(result, PG_DIAG_MESSAGE_PRIMARY));
}

static void clear_result(void *result)
{
    PQclear(result);
}

static bool await_last_result(const Link *link, Arena *arena, const PGresult **result, Error *error)
{
    for (*result = NULL;;) {
        TRY(await_result(link, error));
        PGresult *next = PQgetResult(link->connection);
        if (!next)
            return true;
        arena_on_release(arena, clear_result, next);
        *result = next;
    }
}

bool postgres_await(Link *link, Arena *arena, int sent, const PGresult **result, Error *error)
{
    if (!link->connection)
        return error_set(error, ERROR_UNAVAILABLE, "the connection to PostgreSQL was lost");
    if (sent ? await_last_result(link, arena, result, error)
             : postgres_fail(link->connection, error))
        return check_result(link->connection, *result, error);
    postgres_link_close(link);
    return false;
}
