#include "base/periodic_job.h"

#include "base/clock.h"
#include "base/thread.h"

typedef struct {
    PeriodicFunction function;
    void *argument;
    int64_t first_pause;

    pthread_t thread;
    pthread_mutex_t mutex;
    pthread_cond_t stop_asked;
    bool stopping;
} PeriodicJob;

/* False when it is time to stop. */
static bool pause_for(PeriodicJob *job, int64_t milliseconds)
{
    LOCK_SCOPE(&job->mutex);
    if (!job->stopping && milliseconds > 0)
        thread_wait_until(&job->stop_asked, &job->mutex, clock_steady() + milliseconds);
    return !job->stopping;
}

static void *run(void *argument)
{
    PeriodicJob *job = argument;
    int64_t pause = job->first_pause;
    while (pause_for(job, pause))
        pause = job->function(job->argument);
    return NULL;
}

static void stop(void *argument)
{
    PeriodicJob *job = argument;
    pthread_mutex_lock(&job->mutex);
    job->stopping = true;
    pthread_cond_signal(&job->stop_asked);
    pthread_mutex_unlock(&job->mutex);
    pthread_join(job->thread, NULL);
}

bool periodic_job_start(Arena *arena, const char *name, int64_t first_pause,
                        PeriodicFunction function, void *argument, Error *error)
{
    PeriodicJob *job = ARENA_NEW(arena, PeriodicJob);
    *job = (PeriodicJob){
        .function = function,
        .argument = argument,
        .first_pause = first_pause,
        .mutex = PTHREAD_MUTEX_INITIALIZER,
        .stop_asked = PTHREAD_COND_INITIALIZER,
    };
    TRY(thread_start(name, run, job, &job->thread, error));
    arena_on_release(arena, stop, job);
    return true;
}
