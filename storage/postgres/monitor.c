#include "storage/postgres/monitor.h"

#include <stdlib.h>

#include "base/clock.h"
#include "base/log.h"
#include "base/memory.h"
#include "base/thread.h"
#include "storage/postgres/survey.h"

enum {
    SUSPECT_AFTER = 500, /* of a connection's silence */
    ASK_AGAIN_AFTER = 1000,
    GIVE_UP_AFTER = 3000, /* of a survey's, or of a connection's whose process is not at work */

    /* For an answer that was sent just before a survey found its process idle. */
    TIME_IN_TRANSIT = 200,

    /* A failure that comes sooner than this is cheap enough for each request to meet itself. */
    PROMPT_FAILURE = 500,

    WRITERS_PATIENCE = 500,
    SEEK_AMONG_SEVERAL_EVERY = 250,
    SEEK_BEHIND_ONE_NAME_EVERY = 2000,
};

struct PostgresMonitor {
    const PostgresHosts *hosts;
    pthread_t thread;
    atomic_bool is_stopping;

    pthread_mutex_t mutex;
    pthread_cond_t asked;
    pthread_cond_t surveyed;
    bool is_asked;
    uint64_t started_count;
    uint64_t ended_count;
    int64_t started_at;
    int64_t unanswered_since; /* 0 unless surveys are under way, or have been failing slowly */

    CurrentEndpoint target; /* its epoch is 0 until a server is found */
    bool has_seen_primary;
    Arena arena; /* of the last survey */
    PrimarySurvey last;
    int64_t last_started_at;
    int64_t last_ended_at;
};

static void log_change(const PostgresMonitor *monitor, const PrimarySurvey *survey)
{
    const PrimarySurvey *last = &monitor->last;
    if (monitor->target.epoch == 0 || monitor->is_stopping)
        return;
    if (!survey->has_found) {
        if (last->has_found)
            LOG(LOG_WARNING, "cannot connect to the database",
                LOG_TEXT("cause", str_from(survey->trouble.message)));
    } else if (!last->has_found || last->takes_writes != survey->takes_writes ||
               !endpoint_equal(&last->endpoint, &survey->endpoint)) {
        LOG(LOG_INFO, "database found", LOG_TEXT("host", str_from(survey->endpoint.host)),
            LOG_TEXT("port", str_from(survey->endpoint.port)),
            LOG_TEXT("writes", survey->takes_writes ? STR("taken") : STR("refused")));
    }
}

static void publish(PostgresMonitor *monitor, Arena arena, const PrimarySurvey *survey)
{
    log_change(monitor, survey);
    CurrentEndpoint *target = &monitor->target;
    if (survey->has_found) {
        target->epoch +=
            target->epoch == 0 || !endpoint_equal(&survey->endpoint, &target->endpoint);
        target->endpoint = survey->endpoint;
        monitor->has_seen_primary |= survey->takes_writes;
    } else if (survey->is_cut_off && target->epoch > 0) {
        target->epoch++;
    }
    arena_release(&monitor->arena);
    monitor->arena = arena;
    monitor->last = *survey;
    monitor->last_started_at = monitor->started_at;
    monitor->last_ended_at = clock_steady();
    if (survey->has_found || monitor->last_ended_at - monitor->started_at < PROMPT_FAILURE)
        monitor->unanswered_since = 0;
    monitor->ended_count++;
    pthread_cond_broadcast(&monitor->surveyed);
}

/* Lets go of the mutex meanwhile. Only this thread changes the target. */
static void survey_once(PostgresMonitor *monitor)
{
    monitor->is_asked = false;
    monitor->started_count++;
    monitor->started_at = clock_steady();
    if (!monitor->unanswered_since)
        monitor->unanswered_since = monitor->started_at;
    SurveyPlan plan = {
        .hosts = monitor->hosts,
        .current = monitor->target.epoch ? &monitor->target.endpoint : NULL,
        .may_roam = !monitor->has_seen_primary,
        .is_cancelled = &monitor->is_stopping,
    };
    Arena arena = {0};
    pthread_mutex_unlock(&monitor->mutex);
    PrimarySurvey survey = postgres_survey(&arena, plan);
    pthread_mutex_lock(&monitor->mutex);
    publish(monitor, arena, &survey);
}

static void *run(void *argument)
{
    PostgresMonitor *monitor = argument;
    LOCK_SCOPE(&monitor->mutex);
    while (!monitor->is_stopping) {
        if (monitor->is_asked || monitor->unanswered_since)
            survey_once(monitor);
        else
            pthread_cond_wait(&monitor->asked, &monitor->mutex);
    }
    return NULL;
}

static void destroy(PostgresMonitor *monitor)
{
    pthread_cond_destroy(&monitor->asked);
    pthread_cond_destroy(&monitor->surveyed);
    pthread_mutex_destroy(&monitor->mutex);
    arena_release(&monitor->arena);
    free(monitor);
}

static bool find_first(PostgresMonitor *monitor, Error *error)
{
    LOCK_SCOPE(&monitor->mutex);
    survey_once(monitor);
    if (!monitor->last.has_found)
        *error = monitor->last.trouble;
    return monitor->last.has_found;
}

bool postgres_monitor_start(const PostgresHosts *hosts, PostgresMonitor **result, Error *error)
{
    PostgresMonitor *monitor = memory_alloc_zeroed(1, sizeof *monitor);
    monitor->hosts = hosts;
    pthread_mutex_init(&monitor->mutex, NULL);
    pthread_cond_init(&monitor->asked, NULL);
    pthread_cond_init(&monitor->surveyed, NULL);
    if (!find_first(monitor, error) ||
        !thread_start("postgres", run, monitor, &monitor->thread, error)) {
        destroy(monitor);
        return false;
    }
    *result = monitor;
    return true;
}

void postgres_monitor_stop(PostgresMonitor *monitor)
{
    if (!monitor)
        return;
    pthread_mutex_lock(&monitor->mutex);
    monitor->is_stopping = true;
    pthread_cond_signal(&monitor->asked);
    pthread_mutex_unlock(&monitor->mutex);
    pthread_join(monitor->thread, NULL);
    destroy(monitor);
}

static bool fail_as_silent(Error *error)
{
    return error_set(error, ERROR_UNAVAILABLE, "PostgreSQL does not answer");
}

static bool require_alive(const PostgresMonitor *monitor, Error *error)
{
    int64_t since = monitor->unanswered_since;
    return !since || clock_steady() - since < GIVE_UP_AFTER || fail_as_silent(error);
}

static void ask(PostgresMonitor *monitor)
{
    monitor->is_asked = true;
    pthread_cond_signal(&monitor->asked);
}

static void ask_unless_recent(PostgresMonitor *monitor, int64_t interval)
{
    if (monitor->started_count == monitor->ended_count &&
        clock_steady() - monitor->started_at >= interval)
        ask(monitor);
}

/* Waits for a survey that starts after now. Patience counts from when the server last had its
 * chance to answer, so callers who queue behind each other do not each wait anew. */
static bool await_survey(PostgresMonitor *monitor, int64_t patience)
{
    uint64_t wanted = monitor->started_count + 1;
    int64_t since = monitor->unanswered_since;
    int64_t deadline = (since ? since : clock_steady()) + patience;
    ask(monitor);
    while (monitor->ended_count < wanted && clock_steady() < deadline)
        thread_wait_until(&monitor->surveyed, &monitor->mutex, deadline);
    return monitor->ended_count >= wanted;
}

bool postgres_monitor_recall(PostgresMonitor *monitor, CurrentEndpoint *target, Error *error)
{
    LOCK_SCOPE(&monitor->mutex);
    *target = monitor->target;
    return require_alive(monitor, error);
}

bool postgres_monitor_locate(PostgresMonitor *monitor, CurrentEndpoint *target, Error *error)
{
    LOCK_SCOPE(&monitor->mutex);
    uint64_t ended_before = monitor->ended_count;
    bool has_ended = await_survey(monitor, GIVE_UP_AFTER);
    *target = monitor->target;
    if (monitor->last.has_found && monitor->ended_count > ended_before)
        return true;
    TRY(has_ended || fail_as_silent(error));
    *error = monitor->last.trouble;
    return false;
}

bool postgres_monitor_seek_primary(PostgresMonitor *monitor, bool is_writer)
{
    LOCK_SCOPE(&monitor->mutex);
    if (is_writer || (monitor->last.has_found && monitor->last.takes_writes))
        (void)await_survey(monitor, WRITERS_PATIENCE);
    else
        ask_unless_recent(monitor, monitor->last.has_choice ? SEEK_AMONG_SEVERAL_EVERY
                                                            : SEEK_BEHIND_ONE_NAME_EVERY);
    return monitor->last.has_found && monitor->last.takes_writes;
}

/* The server is alive and has nothing to do for this connection, so what was sent got lost. */
static bool is_forgotten(const PostgresMonitor *monitor, Silence silence)
{
    const PrimarySurvey *last = &monitor->last;
    int64_t now = clock_steady();
    if (!last->knows_busy || now - silence.since < GIVE_UP_AFTER)
        return false;
    if (monitor->last_started_at < silence.since + SUSPECT_AFTER)
        return false;
    if (now - monitor->last_ended_at < TIME_IN_TRANSIT)
        return false;
    for (size_t i = 0; i < last->busy.count; i++) {
        if (last->busy.items[i] == silence.process)
            return false;
    }
    return true;
}

bool postgres_monitor_excuse(PostgresMonitor *monitor, Silence silence, Error *error)
{
    if (clock_steady() - silence.since < SUSPECT_AFTER)
        return true;
    LOCK_SCOPE(&monitor->mutex);
    TRY(require_alive(monitor, error));
    if (silence.epoch != monitor->target.epoch || is_forgotten(monitor, silence))
        return error_set(error, ERROR_UNAVAILABLE, "the connection to PostgreSQL has gone dead");
    if (clock_steady() - monitor->last_ended_at >= TIME_IN_TRANSIT)
        ask_unless_recent(monitor, ASK_AGAIN_AFTER);
    return true;
}
