/* A thread that does one thing again and again, with pauses. */
#pragma once

#include "base/error.h"

/* Does it once, and returns how many milliseconds to pause for. */
typedef int64_t (*PeriodicFunction)(void *argument);

/* The first call comes after `first_pause`. Releasing the arena waits for a call under way, and
 * ends the thread. `name` is as for `thread_start`. */
MUST_USE bool periodic_job_start(Arena *arena, const char *name, int64_t first_pause,
                                 PeriodicFunction function, void *argument, Error *error);
