#include "registry/search/indexer.h"

#include "base/clock.h"
#include "base/log.h"
#include "base/periodic_job.h"
#include "registry/search/document.h"
#include "storage/contracts/runs.h"
#include "storage/log/events.h"
#include "storage/search.h"

enum {
    /* These bound how long a step holds up the writes behind it. */
    NAMES_IN_STEP = 64,
    TERMS_IN_STEP = 10000,

    LOOK_INTERVAL = 1000,
    RETRY_INTERVAL = 30000,

    /* While writes keep coming the thread leaves the processor to them, but not for ever. */
    MOST_LOOKS_WITHOUT_WORK = 60,
};

typedef struct {
    Str key;
    TermGroupList terms;
    Str contract; /* absent for any other document */
    Str producers;
} Entry;

typedef struct {
    int64_t from;
    int64_t to;
    LIST_OF(Entry) entries;
    size_t term_count;
} Step;

static bool add_entry(Session *session, DocumentKind kind, Str name, Step *step, Error *error)
{
    Entry entry = {.key = document_key(session->arena, kind, name)};
    Document document;
    TRY(document_load(session, entry.key, &document, error));
    entry.terms = document_terms(session->arena, &document);
    entry.contract = document.version.data ? name : (Str){0};
    entry.producers = str_join(session->arena, document.producers, STR("\n"));
    for (size_t i = 0; i < entry.terms.count; i++)
        step->term_count += entry.terms.items[i].terms.count;
    LIST_PUSH(session->arena, &step->entries, entry);
    return true;
}

/* An event's subject is a subject or a contract's id, and there may be one of each. */
static bool plan(Session *session, int64_t last_sequence, Step *step, Error *error)
{
    ChangedNameList changed;
    TRY(search_changed_names(&session->transaction, step->from, NAMES_IN_STEP, &changed, error));
    for (size_t i = 0; i < changed.count; i++) {
        TRY(add_entry(session, DOCUMENT_SUBJECT, changed.items[i].name, step, error));
        TRY(add_entry(session, DOCUMENT_CONTRACT, changed.items[i].name, step, error));
        step->to = changed.items[i].sequence;
        if (step->term_count >= TERMS_IN_STEP || i + 1 == NAMES_IN_STEP)
            return true;
    }
    step->to = last_sequence;
    return true;
}

bool indexer_put_contract(Session *session, Str id, Error *error)
{
    Str key = document_key(session->arena, DOCUMENT_CONTRACT, id);
    Document document;
    TRY(document_load(session, key, &document, error));
    return search_put(&session->transaction, key, document_terms(session->arena, &document), error);
}

/* A producer that has come since the plan would be lost, since no event would bring it back. */
static bool put_entry(Session *session, const Entry *entry, Error *error)
{
    StrList producers = {0};
    if (entry->contract.data)
        TRY(runs_producers(&session->transaction, entry->contract, &producers, error));
    if (!str_equal(str_join(session->arena, producers, STR("\n")), entry->producers))
        return indexer_put_contract(session, entry->contract, error);
    return search_put(&session->transaction, entry->key, entry->terms, error);
}

static bool apply(Session *session, void *argument, Error *error)
{
    const Step *step = argument;
    Transaction *transaction = &session->transaction;
    int64_t progress;
    TRY(search_progress(transaction, &progress, error));
    if (progress != step->from)
        return true; /* another process came first */
    for (size_t i = 0; i < step->entries.count; i++)
        TRY(put_entry(session, &step->entries.items[i], error));
    return search_set_progress(transaction, step->to, error);
}

static bool take_step(Registry *registry, int64_t goal, bool *reached, Error *error)
{
    SCOPED(arena_release) Arena arena = {0};
    SCOPED(session_end) Session session = session_begin(registry, &arena);
    Basis same_log = session.basis; /* without dependencies, it falls if the log is replaced */
    Step step = {0};
    int64_t last_sequence;
    TRY(search_progress(&session.transaction, &step.from, error));
    TRY(events_last_sequence(&session.transaction, &last_sequence, error));
    *reached = step.from >= MIN_OF(goal, last_sequence);
    if (*reached || store_is_standby(registry->store))
        return true;
    TRY(plan(&session, last_sequence, &step, error));
    session.basis = same_log;
    return session_write_if_unchanged(&session, apply, &step, error) || error->code == ERROR_STALE;
}

static bool read_last_sequence(Registry *registry, int64_t *sequence, Error *error)
{
    SCOPED(arena_release) Arena arena = {0};
    SCOPED(transaction_end) Transaction transaction = {.store = registry->store, .arena = &arena};
    return events_last_sequence(&transaction, sequence, error);
}

bool indexer_catch_up(Registry *registry, int64_t deadline, bool *current, Error *error)
{
    int64_t goal;
    *current = false;
    TRY(read_last_sequence(registry, &goal, error));
    do
        TRY(take_step(registry, goal, current, error));
    while (!*current && clock_steady() < deadline && !store_is_standby(registry->store));
    return true;
}

typedef struct {
    Registry *registry;
    int64_t seen_sequence;
    int64_t indexed_sequence;
    int looks_without_work;
} Indexer;

static int64_t look(void *argument)
{
    Indexer *indexer = argument;
    int64_t sequence = committer_last_sequence(indexer->registry->committer);
    bool is_busy = sequence != indexer->seen_sequence;
    indexer->seen_sequence = sequence;
    if (sequence == indexer->indexed_sequence || store_is_standby(indexer->registry->store) ||
        (is_busy && ++indexer->looks_without_work < MOST_LOOKS_WITHOUT_WORK))
        return LOOK_INTERVAL;

    Error error;
    bool current;
    if (!indexer_catch_up(indexer->registry, clock_steady() + LOOK_INTERVAL / 4, &current,
                          &error)) {
        LOG(LOG_WARNING, "indexing is delayed", LOG_TEXT("cause", str_from(error.message)));
        return RETRY_INTERVAL;
    }
    if (!current)
        return is_busy ? LOOK_INTERVAL : 0;
    indexer->indexed_sequence = sequence;
    indexer->looks_without_work = 0;
    return LOOK_INTERVAL;
}

bool indexer_start(Arena *arena, Registry *registry, Error *error)
{
    Indexer *indexer = ARENA_NEW(arena, Indexer);
    indexer->registry = registry;
    return periodic_job_start(arena, "indexer", LOOK_INTERVAL, look, indexer, error);
}
