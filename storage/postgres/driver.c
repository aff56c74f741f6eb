/* PostgreSQL, for any number of processes at once. The tables are in the schema "treaty". Writers
 * take turns on one lock, so that ids and sequences commit in their order.
 *
 * A pooler may hand each transaction to another of the server's processes. So nothing is run
 * outside a transaction, and nothing outlasts one but the statements prepared without a pooler. */
#include <inttypes.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "base/hash_map.h"
#include "base/memory.h"
#include "storage/driver.h"
#include "storage/postgres/dialect.h"
#include "storage/postgres/link.h"

/* From PostgreSQL's catalog of types, where they never change. */
enum {
    TYPE_BOOLEAN = 16,
    TYPE_BIGINT = 20,
    TYPE_SMALLINT = 21,
    TYPE_INTEGER = 23,
    TYPE_TEXT = 25,
    TYPE_NUMERIC = 1700,
};

/* Its row tells which process runs the transaction, and whether the server refuses writes. */
#define SET_UP                                                                                     \
    "SET LOCAL search_path = treaty; SET LOCAL jit = off;"                                         \
    "SELECT pg_backend_pid(), pg_is_in_recovery(),"                                                \
    " current_setting('default_transaction_read_only')"

static const char *const openings[] = {
    [BEGIN_READ] = "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY;" SET_UP,
    [BEGIN_WRITE] = "BEGIN ISOLATION LEVEL READ COMMITTED;" SET_UP,
};

/* A commit is durable whatever the server's default, and a stronger setting is left as it is.
 * The lock is advisory, since it must also be had before there is any table; its key is "TRTY".
 * A process that freezes while it holds the lock loses it. */
static const char take_turn[] = "SET LOCAL lock_timeout = '10s';"
                                "SET LOCAL idle_in_transaction_session_timeout = '15s';"
                                "SELECT pg_advisory_xact_lock(1414681689),"
                                " CASE current_setting('synchronous_commit') WHEN 'off'"
                                " THEN set_config('synchronous_commit', 'on', true) END";

struct Database {
    Arena arena;
    PostgresHosts hosts;
    PostgresMonitor *monitor;
    atomic_bool is_standby;
};

struct Connection {
    Database *database;
    Link link;
    const char *why_read_only; /* NULL if the server takes writes */
    Arena arena;
    HashMap statements; /* the names of the prepared ones, by SQL and types */
};

static void close_database(Database *database)
{
    postgres_monitor_stop(database->monitor);
    arena_release(&database->arena);
    free(database);
}

static bool open_database(DatabaseOptions options, Database **result, Error *error)
{
    Database *database = memory_alloc_zeroed(1, sizeof *database);
    if (postgres_hosts_read(&database->arena, options.location, &database->hosts, error) &&
        postgres_monitor_start(&database->hosts, &database->monitor, error)) {
        *result = database;
        return true;
    }
    close_database(database);
    return false;
}

static bool is_standby(const Database *database)
{
    return database->is_standby;
}

/* Its link is opened when a transaction begins, as it is again after each failure. */
static bool connect_to(Database *database, Connection **result, Error *error)
{
    (void)error;
    *result = memory_alloc(sizeof **result);
    **result = (Connection){.database = database, .link.monitor = database->monitor};
    return true;
}

static void disconnect(Connection *connection)
{
    postgres_link_close(&connection->link);
    arena_release(&connection->arena);
    free(connection);
}

static bool run_commands(Connection *connection, const char *sql, Error *error)
{
    SCOPED(arena_release) Arena scratch = {0};
    Link *link = &connection->link;
    const PGresult *result;
    return postgres_await(link, &scratch, PQsendQuery(link->connection, sql), &result, error);
}

/* A query's parameters as libpq takes them. */
typedef struct {
    int count;
    Oid *types;
    const char **texts;
} Parameters;

static Parameters encode_parameters(Arena *arena, Query query)
{
    Parameters parameters = {
        .count = (int)query.parameter_count,
        .types = ARENA_ARRAY(arena, Oid, query.parameter_count + 1),
        .texts = ARENA_ARRAY(arena, const char *, query.parameter_count + 1),
    };
    for (size_t i = 0; i < query.parameter_count; i++) {
        Value value = query.parameters[i];
        parameters.types[i] = value.kind == VALUE_INTEGER ? TYPE_BIGINT : TYPE_TEXT;
        if (value.kind == VALUE_INTEGER)
            parameters.texts[i] = str_format(arena, "%" PRId64, value.integer).data;
        else if (value.kind == VALUE_TEXT)
            parameters.texts[i] = postgres_escape(arena, value.text).data;
    }
    return parameters;
}

static bool find_statement(Connection *connection, Arena *scratch, Str sql, Parameters parameters,
                           const char **name, Error *error)
{
    Str types = {(const char *)parameters.types, (size_t)parameters.count * sizeof(Oid)};
    Str key = str_concat(scratch, types, sql);
    *name = hash_map_get(&connection->statements, key);
    if (*name)
        return true;

    Arena *arena = &connection->arena;
    Str numbered = str_format(scratch, "s%zu", connection->statements.count);
    int sent = PQsendPrepare(connection->link.connection, numbered.data, sql.data, parameters.count,
                             parameters.types);
    const PGresult *result;
    TRY(postgres_await(&connection->link, scratch, sent, &result, error));
    *name = str_copy(arena, numbered).data;
    hash_map_put(arena, &connection->statements, str_copy(arena, key), *name);
    return true;
}

static Value decode_value(Arena *arena, const PGresult *result, int row, int column)
{
    if (PQgetisnull(result, row, column))
        return (Value){.kind = VALUE_NULL};
    Str text = {PQgetvalue(result, row, column), (size_t)PQgetlength(result, row, column)};
    Oid type = PQftype(result, column);
    if (type == TYPE_BOOLEAN)
        return (Value){.kind = VALUE_INTEGER, .integer = str_is(text, "t")};
    bool is_number = type == TYPE_BIGINT || type == TYPE_INTEGER || type == TYPE_SMALLINT ||
                     type == TYPE_NUMERIC;
    int64_t integer;
    if (is_number && str_to_int64(text, &integer))
        return (Value){.kind = VALUE_INTEGER, .integer = integer};
    return (Value){.kind = VALUE_TEXT, .text = postgres_unescape(arena, text)};
}

static Rows decode_rows(Arena *arena, const PGresult *result)
{
    Rows rows = {0};
    int width = PQnfields(result);
    for (int row = 0; row < PQntuples(result); row++) {
        Value *values = ARENA_ARRAY(arena, Value, (size_t)width);
        for (int column = 0; column < width; column++)
            values[column] = decode_value(arena, result, row, column);
        LIST_PUSH(arena, &rows, values);
    }
    return rows;
}

static bool send_query(Connection *connection, Arena *scratch, Query query, int *sent, Error *error)
{
    Link *link = &connection->link;
    Parameters parameters = encode_parameters(scratch, query);
    Str sql = postgres_statement(scratch, query);
    if (postgres_link_is_pooled(link)) {
        *sent = PQsendQueryParams(link->connection, sql.data, parameters.count, parameters.types,
                                  parameters.texts, NULL, NULL, 0);
        return true;
    }
    const char *name;
    TRY(find_statement(connection, scratch, sql, parameters, &name, error));
    *sent = PQsendQueryPrepared(link->connection, name, parameters.count, parameters.texts, NULL,
                                NULL, 0);
    return true;
}

static bool run(Connection *connection, Arena *arena, Query query, Rows *rows, Error *error)
{
    SCOPED(arena_release) Arena scratch = {0};
    int sent;
    const PGresult *result;
    TRY(send_query(connection, &scratch, query, &sent, error));
    TRY(postgres_await(&connection->link, &scratch, sent, &result, error));
    *rows = decode_rows(arena, result);
    return true;
}

static bool run_script(Connection *connection, const char *sql, Error *error)
{
    SCOPED(arena_release) Arena scratch = {0};
    connection->link.is_patient = true;
    return run_commands(connection, postgres_script(&scratch, str_from(sql)).data, error);
}

static bool prepare_database(Connection *connection, Error *error)
{
    const char *encoding = PQparameterStatus(connection->link.connection, "server_encoding");
    if (encoding && strcmp(encoding, "UTF8") != 0)
        return error_set(error, ERROR_STORAGE, "its encoding is %s, and must be UTF8", encoding);
    return true;
}

static PGTransactionStatusType status_of(const Connection *connection)
{
    return PQtransactionStatus(connection->link.connection);
}

static bool is_broken(const Connection *connection)
{
    return status_of(connection) != PQTRANS_IDLE;
}

/* Dropping a link rolls back too. */
static void roll_back(Connection *connection)
{
    Error ignored;
    connection->link.is_patient = false;
    if (status_of(connection) != PQTRANS_IDLE && !run_commands(connection, "ROLLBACK", &ignored))
        postgres_link_close(&connection->link);
}

static bool open_transaction(Connection *connection, BeginMode mode, Error *error)
{
    SCOPED(arena_release) Arena scratch = {0};
    Link *link = &connection->link;
    const PGresult *result;
    link->process = 0;
    int sent = PQsendQuery(link->connection, openings[mode]);
    TRY(postgres_await(link, &scratch, sent, &result, error));
    Value row[3];
    for (int column = 0; column < (int)COUNT_OF(row); column++)
        row[column] = decode_value(&scratch, result, 0, column);
    link->process = (int32_t)row[0].integer;
    connection->database->is_standby = row[1].integer;
    connection->why_read_only = row[1].integer
                                    ? "it is a standby, so write to its primary or promote it"
                                : str_is(row[2].text, "on") ? "default_transaction_read_only is on"
                                                            : NULL;
    return true;
}

static bool begin_at(Connection *connection, const CurrentEndpoint *target, BeginMode mode,
                     Error *error)
{
    Link *link = &connection->link;
    if (status_of(connection) != PQTRANS_IDLE || link->epoch != target->epoch) {
        connection->statements = (HashMap){0};
        arena_release(&connection->arena);
        TRY(postgres_link_open(link, &connection->database->hosts, target, error));
    }
    return open_transaction(connection, mode, error);
}

/* A link may have died while it lay unused, which should cost no request its answer. */
static bool begin_anywhere(Connection *connection, BeginMode mode, Error *error)
{
    PostgresMonitor *monitor = connection->database->monitor;
    CurrentEndpoint target;
    TRY(postgres_monitor_recall(monitor, &target, error));
    return begin_at(connection, &target, mode, error) ||
           (postgres_monitor_locate(monitor, &target, error) &&
            begin_at(connection, &target, mode, error));
}

/* Readers leave a former primary too, since it may never learn of what is written from now on.
 * A session that began while its database or role was set read-only stays so, and is left too. */
static bool follow_switchover(Connection *connection, BeginMode mode, Error *error)
{
    PostgresMonitor *monitor = connection->database->monitor;
    CurrentEndpoint target;
    if (mode == BEGIN_WRITE)
        roll_back(connection);
    bool has_primary = postgres_monitor_seek_primary(monitor, mode == BEGIN_WRITE);
    if (has_primary)
        postgres_link_close(&connection->link);
    TRY(postgres_monitor_recall(monitor, &target, error));
    return (mode == BEGIN_READ && !has_primary && target.epoch == connection->link.epoch) ||
           begin_at(connection, &target, mode, error);
}

static bool begin(Connection *connection, BeginMode mode, Error *error)
{
    TRY(begin_anywhere(connection, mode, error));
    if (connection->why_read_only)
        TRY(follow_switchover(connection, mode, error));
    if (mode == BEGIN_READ)
        return true;
    if (connection->why_read_only)
        return error_set(error, ERROR_UNAVAILABLE, "PostgreSQL takes no writes: %s",
                         connection->why_read_only);
    return run_commands(connection, take_turn, error);
}

static bool commit(Connection *connection, Error *error)
{
    /* COMMIT would roll such a transaction back, and call that a success. */
    bool is_intact = status_of(connection) == PQTRANS_INTRANS ||
                     error_set(error, ERROR_STORAGE, "the transaction had failed");
    bool committed = is_intact && run_commands(connection, "COMMIT", error);
    if (is_intact && !committed && status_of(connection) != PQTRANS_IDLE)
        (void)error_wrap(error, OUTCOME_UNKNOWN);
    roll_back(connection);
    return committed;
}

static bool require_privilege(Connection *connection, Str privilege, Error *error)
{
    static const char sql[] =
        "SELECT relname FROM pg_class"
        " WHERE relnamespace = to_regnamespace('treaty') AND relkind = 'r'"
        " AND relname <> 'format' AND NOT has_table_privilege(oid, $1) LIMIT 1";
    SCOPED(arena_release) Arena scratch = {0};
    Rows rows;
    Query query = {sql, &(Value){.kind = VALUE_TEXT, .text = privilege}, 1};
    TRY(run(connection, &scratch, query, &rows, error));
    return rows.count == 0 || error_set(error, ERROR_STORAGE,
                                        "permission denied: its role lacks %.*s on the table %.*s",
                                        STR_ARG(privilege), STR_ARG(rows.items[0][0].text));
}

/* Only a commit shows that the log has room, and that a synchronous standby keeps up. */
static bool probe(Connection *connection, BeginMode mode, Error *error)
{
    if (mode == BEGIN_READ)
        return require_privilege(connection, STR("SELECT"), error);
    TRY(require_privilege(connection, STR("INSERT"), error));
    TRY(require_privilege(connection, STR("UPDATE"), error));
    return run_commands(connection, "UPDATE format SET number = number", error) &&
           commit(connection, error);
}

static bool read_format(Connection *connection, int64_t *format, Error *error)
{
    static const char has_format[] = "SELECT count(*) FROM pg_class"
                                     " WHERE relname = 'format'"
                                     " AND relnamespace = to_regnamespace('treaty')";
    static const char has_tables[] =
        "SELECT count(*) FROM pg_tables"
        " WHERE schemaname = 'treaty' AND to_regclass('format') IS NULL";
    int64_t count;
    TRY(driver_read_integer(&postgres_driver, connection, has_format, &count, error));
    if (count > 0)
        return driver_read_integer(&postgres_driver, connection, "SELECT number FROM treaty.format",
                                   format, error);
    TRY(driver_read_integer(&postgres_driver, connection, has_tables, &count, error));
    *format = 0;
    return count == 0 || error_set(error, ERROR_STORAGE,
                                   "its schema \"treaty\" holds some other program's tables");
}

/* The schema is made only if it is missing, so that a role may be given one and no more. */
static bool write_format(Connection *connection, int64_t format, Error *error)
{
    SCOPED(arena_release) Arena arena = {0};
    Str script = str_format(&arena,
                            "DO $$ BEGIN IF to_regnamespace('treaty') IS NULL THEN"
                            " CREATE SCHEMA treaty; END IF; END $$;"
                            "CREATE TABLE IF NOT EXISTS format (number BIGINT NOT NULL);"
                            "DELETE FROM format; INSERT INTO format VALUES (%" PRId64 ")",
                            format);
    return run_commands(connection, script.data, error);
}

/* An `indkey` counts from 0. */
static const char columns_sql[] =
    "SELECT t.relname, c.attname, c.atttypid = 'bigint'::regtype,"
    " coalesce(array_position(k.indkey::smallint[], c.attnum) + 1, 0)"
    " FROM pg_class t JOIN pg_attribute c ON c.attrelid = t.oid"
    " LEFT JOIN pg_index k ON k.indrelid = t.oid AND k.indisprimary"
    " WHERE t.relnamespace = to_regnamespace('treaty') AND t.relkind = 'r'"
    " AND t.relname <> 'format' AND c.attnum > 0 AND NOT c.attisdropped"
    " ORDER BY t.relname, c.attnum";

const Driver postgres_driver = {
    .is_local = false,
    .columns_sql = columns_sql,
    .open = open_database,
    .close = close_database,
    .is_standby = is_standby,
    .connect = connect_to,
    .disconnect = disconnect,
    .is_broken = is_broken,
    .prepare_database = prepare_database,
    .begin = begin,
    .run = run,
    .run_script = run_script,
    .commit = commit,
    .roll_back = roll_back,
    .probe = probe,
    .read_format = read_format,
    .write_format = write_format,
};
