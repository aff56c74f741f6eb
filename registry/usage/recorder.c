#include "registry/usage/recorder.h"

#include "base/clock.h"
#include "base/log.h"
#include "base/periodic_job.h"
#include "registry/usage/usage.h"

enum {
    STORE_INTERVAL = 1000,
    RETRY_INTERVAL = 10000,
    LAST_STORE_TAKES = 3000,
    KEPT_FOR_DAYS = 90,

    /* These bound how long usage holds up the writes behind it. */
    ROWS_IN_WRITE = 64,
    EXPIRED_IN_WRITE = 2 * ROWS_IN_WRITE,
};

/* One more client is kept than is shown, to tell that there were more. */
static bool write_rows(Session *session, void *argument, Error *error)
{
    const UsageList *rows = argument;
    Transaction *transaction = &session->transaction;
    for (size_t i = 0; i < rows->count; i++) {
        TRY(usage_rows_add(transaction, &rows->items[i], error));
        TRY(usage_rows_trim(transaction, rows->items[i].target, USAGE_MOST_CLIENTS + 1, error));
    }
    int64_t oldest = clock_now() - (int64_t)KEPT_FOR_DAYS * CLOCK_DAY;
    return usage_rows_expire(transaction, oldest, EXPIRED_IN_WRITE, error);
}

/* False if there was nothing to store, or it failed, which sets `*has_failed`. */
static bool store_some(Registry *registry, bool is_last, bool *has_failed)
{
    if (store_is_standby(registry->store))
        return false;
    SCOPED(arena_release) Arena arena = {0};
    SCOPED(session_end) Session session = session_begin(registry, &arena);
    UsageList rows = usage_tally_take(registry->usage, &arena, is_last);
    for (size_t done = 0; done < rows.count; done += ROWS_IN_WRITE) {
        UsageList rest = {rows.items + done, rows.count - done};
        UsageList part = {rest.items, MIN_OF(rest.count, ROWS_IN_WRITE)};
        Error error;
        if (session_write(&session, write_rows, &part, &error))
            continue;
        LOG(LOG_WARNING, "cannot store usage", LOG_TEXT("cause", str_from(error.message)));
        usage_tally_give_back(registry->usage, rest);
        *has_failed = true;
        return false;
    }
    return rows.count > 0;
}

static int64_t record(void *argument)
{
    Registry *registry = argument;
    bool has_failed = false;
    usage_tally_sweep(registry->usage);
    (void)store_some(registry, false, &has_failed);
    return has_failed ? RETRY_INTERVAL : STORE_INTERVAL;
}

static void finish(void *argument)
{
    Registry *registry = argument;
    bool has_failed = false;
    int64_t deadline = clock_steady() + LAST_STORE_TAKES;
    bool may_have_more = !committer_is_cut_off(registry->committer);
    while (may_have_more && clock_steady() < deadline)
        may_have_more = store_some(registry, true, &has_failed);
    usage_tally_destroy(registry->usage);
    registry->usage = NULL;
}

bool usage_recorder_start(Arena *arena, Registry *registry, Error *error)
{
    registry->usage = usage_tally_create();
    arena_on_release(arena, finish, registry);
    return periodic_job_start(arena, "usage", STORE_INTERVAL, record, registry, error);
}
