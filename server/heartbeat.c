#include "server/heartbeat.h"

#include "base/log.h"
#include "base/periodic_job.h"
#include "storage/standby.h"

enum {
    BEAT_INTERVAL = 2000,
    RETRY_INTERVAL = 60000,
};

/* That the database is away is logged by whoever needs it more. */
static int64_t beat(void *store)
{
    SCOPED(arena_release) Arena arena = {0};
    SCOPED(transaction_end) Transaction transaction = {.store = store, .arena = &arena};
    Error error;
    if (store_is_standby(store) || standby_send_heartbeat(&transaction, &error) ||
        error.code == ERROR_UNAVAILABLE)
        return BEAT_INTERVAL;
    LOG(LOG_WARNING, "cannot send standbys a heartbeat, so their lag will read too high",
        LOG_TEXT("cause", str_from(error.message)));
    return RETRY_INTERVAL;
}

bool heartbeat_start(Arena *arena, Store *store, Error *error)
{
    return store_is_local(store) ||
           periodic_job_start(arena, "heartbeat", BEAT_INTERVAL, beat, store, error);
}
