#include "registry/session.h"

#include <assert.h>

/* Each lost attempt means that some other write got through. */
enum {
    MOST_ATTEMPTS = 100
};

typedef struct {
    Session *session;
    WriteFunction function;
    void *argument;
} SessionWrite;

Session session_begin(Registry *registry, Arena *arena)
{
    return (Session){
        .registry = registry,
        .arena = arena,
        .principal = &principal_unrestricted,
        .transaction = {.store = registry->store, .arena = arena},
        .basis = basis_begin(registry->change_clock),
    };
}

void session_end(Session *session)
{
    transaction_end(&session->transaction);
}

void session_renew(Session *session)
{
    transaction_end(&session->transaction);
    session->basis = basis_begin(session->registry->change_clock);
    session->parsed_schemas = (HashMap){0};
    session->renewed = true;
}

void session_rely_on(Session *session, Dependency dependency)
{
    basis_add(session->arena, &session->basis, dependency);
}

Dependency dependency_on_subject(Subject subject)
{
    return (Dependency){subject_is_context(subject) ? DEPENDS_ON_EVERYTHING : DEPENDS_ON_SUBJECT,
                        subject.bare_name};
}

Dependency dependency_on_id(Arena *arena, int32_t id)
{
    return (Dependency){DEPENDS_ON_ID, str_format(arena, "%d", id)};
}

static bool apply_in_session(void *argument, WriteAccess *access, Error *error)
{
    const SessionWrite *write = argument;
    Session *session = write->session;
    session->write_access = access;
    session->transaction.connection = access->connection;
    bool applied = write->function(session, write->argument, error);
    session->transaction.connection = NULL;
    session->write_access = NULL;
    return applied;
}

static bool submit(SessionWrite write, const Basis *basis, Error *error)
{
    Session *session = write.session;
    assert(!session->staging);
    transaction_end(&session->transaction);
    Write job = {.apply = apply_in_session, .argument = &write, .basis = basis};
    bool written = committer_write(session->registry->committer, job, error);
    session->has_written |= written;
    session_renew(session);
    return written;
}

bool session_write(Session *session, WriteFunction function, void *argument, Error *error)
{
    if (session->write_access)
        return function(session, argument, error);
    return submit((SessionWrite){session, function, argument}, NULL, error);
}

bool session_write_if_unchanged(Session *session, WriteFunction function, void *argument,
                                Error *error)
{
    if (session->write_access)
        return function(session, argument, error);
    return submit((SessionWrite){session, function, argument}, &session->basis, error);
}

static bool attempt_until_fresh(SessionWrite attempt, Subject subject, Error *error)
{
    Session *session = attempt.session;
    transaction_end(&session->transaction);
    session_rely_on(session, dependency_on_subject(subject));
    if (!basis_is_current(session->registry->change_clock, &session->basis))
        session_renew(session);
    for (int attempts = 1; !attempt.function(session, attempt.argument, error); attempts++)
        TRY(error->code == ERROR_STALE && attempts < MOST_ATTEMPTS);
    return true;
}

bool session_attempt(Session *session, Subject subject, WriteFunction attempt, void *argument,
                     Error *error)
{
    if (session->staging) {
        session_rely_on(session, dependency_on_subject(subject));
        return attempt(session, argument, error);
    }
    QueueTicket *ticket =
        session->has_written ? NULL : session->ticket; /* it could not begin anew */
    if (ticket && !ticket_take(session->registry->writer_queues, subject.name, ticket))
        return error_set(error, ERROR_BUSY, "another request is writing here: try again");
    bool is_done = attempt_until_fresh((SessionWrite){session, attempt, argument}, subject, error);
    if (ticket)
        ticket_return(ticket);
    return is_done;
}
