#include "server/heap.h"

#include <malloc.h>

#include "base/periodic_job.h"
#include "base/thread.h"

enum {
    /* What is freed in one of malloc's arenas is of no use to another, and its default is eight for
     * each processor. */
    MOST_MALLOC_ARENAS = 4,
    TRIM_INTERVAL = 5000,
};

/* By itself, malloc gives back only the end of its heap. */
static int64_t trim(void *argument)
{
    (void)argument;
    malloc_trim(0);
    return TRIM_INTERVAL;
}

bool heap_start(Arena *arena, Error *error)
{
    mallopt(M_ARENA_MAX, (int)MIN_OF(thread_count_cores(), MOST_MALLOC_ARENAS));
    return periodic_job_start(arena, "heap", TRIM_INTERVAL, trim, NULL, error);
}
