#include "registry/contracts/consent.h"

#include <inttypes.h>

#include "base/json_build.h"
#include "base/json_writer.h"
#include "registry/contracts/binding.h"
#include "registry/contracts/contract_event.h"
#include "registry/contracts/fields.h"
#include "registry/settings/names.h"
#include "storage/contracts/objections.h"
#include "storage/contracts/runs.h"

typedef struct {
    Str id;
    Str name;
    const ConsumerDeclaration *declaration;
    const Response *response;

    /* Worked out anew in each attempt. */
    Ledger ledger;
    Adoption adoption;
    Consumer consumer;
    SignOff signoff;
    Event event;
} Attempt;

static bool load(Session *session, Attempt *attempt, Error *error)
{
    TRY(ledger_load_known(session, attempt->id, &attempt->ledger, error));
    return adoption_load(&attempt->ledger, &attempt->adoption, error);
}

static void describe(Attempt *attempt, EventAction action, const ContractVersion *version)
{
    Arena *arena = attempt->ledger.session->arena;
    StrList itself = {.items = &attempt->name, .count = 1};
    attempt->event =
        contract_event(&attempt->ledger, EVENT_CONTRACT_GOVERNED, action, version, itself);
    json_put_string(arena, attempt->event.data, "consumer", attempt->name);
}

/* So that the producer learns from the last sign-off that the way is clear. */
static void describe_who_is_left(Attempt *attempt)
{
    Arena *arena = attempt->ledger.session->arena;
    json_put(arena, attempt->event.data, "waitingFor",
             json_new_strings(arena, adoption_waited_for(&attempt->adoption, NULL)));
}

static bool choose_major(const Attempt *attempt, ContractVersion **version, Error *error)
{
    const Ledger *ledger = &attempt->ledger;
    Arena *arena = ledger->session->arena;
    int64_t major = attempt->declaration->major;
    bool is_plain = major == THE_ONLY_MAJOR && ledger->majors.count == 1;
    *version = is_plain ? ledger_latest(ledger) : ledger_major(ledger, major);
    if (*version)
        return true;
    StrList live = {0};
    for (size_t i = 0; i < ledger->majors.count; i++)
        LIST_PUSH(arena, &live,
                  str_format(arena, "%" PRId64, ledger->majors.items[i]->semver.major));
    return error_set(error, ERROR_UNPROCESSABLE,
                     "\"major\" must be one that is active or deprecated, and the contract "
                     "\"%.*s\" has %s",
                     STR_ARG(ledger->id),
                     live.count ? str_join(arena, live, STR(", ")).data : "none");
}

static bool resolve_fields(Attempt *attempt, ContractVersion *version, Error *error)
{
    Arena *arena = attempt->ledger.session->arena;
    StrList *fields = &attempt->consumer.fields;
    const Contract *contract;
    TRY(ledger_read(&attempt->ledger, version, &contract, error));
    TRY(fields_resolve(arena, contract, attempt->declaration->fields, fields, error));
    attempt->consumer.stored.fields =
        json_print(arena, json_new_strings(arena, *fields), JSON_COMPACT);
    return true;
}

/* A late consumer can bring an older major back in force, but only if it is not closed. */
static bool require_still_kept(const Attempt *attempt, Error *error)
{
    ContractVersion *version = attempt->consumer.holds;
    bool has_moved;
    TRY(binding_has_moved_on(&attempt->ledger, version, &has_moved, error));
    return !has_moved ||
           error_set(error, ERROR_INCOMPATIBLE,
                     "major %" PRId64 " is closed and its subject has moved on, so it cannot be "
                     "promised to \"%.*s\": rely on version %.*s",
                     version->semver.major, STR_ARG(attempt->name),
                     STR_ARG(ledger_latest(&attempt->ledger)->stored.version));
}

/* A consumer that agrees to a major has no more to say against it, or against those before it. */
static bool end_objections(Session *session, const Attempt *attempt, int64_t major, Error *error)
{
    return objections_remove(&session->transaction, attempt->id, attempt->name, 0, major, error);
}

static bool write_declaration(Session *session, void *argument, Error *error)
{
    const Attempt *attempt = argument;
    TRY(consumers_put(&session->transaction, attempt->id, &attempt->consumer.stored, error));
    TRY(end_objections(session, attempt, attempt->consumer.stored.major, error));
    TRY(health_make_due(&session->transaction, attempt->id, error));
    return event_append(session, &attempt->event, error);
}

static bool says_the_same(const StoredConsumer *left, const StoredConsumer *right)
{
    return left->major == right->major && str_equal(left->fields, right->fields) &&
           str_equal(left->contact, right->contact);
}

static bool declare(Session *session, void *argument, Error *error)
{
    Attempt *attempt = argument;
    Consumer *consumer = &attempt->consumer;
    ContractVersion *version;
    TRY(load(session, attempt, error));
    TRY(choose_major(attempt, &version, error));
    const Consumer *before = adoption_consumer(&attempt->adoption, attempt->name);
    *consumer = (Consumer){
        .stored = {.name = attempt->name,
                   .major = version->semver.major,
                   .contact = attempt->declaration->contact,
                   .declared_at = attempt->ledger.now},
        .signoff = before ? before->signoff : NULL,
    };
    TRY(resolve_fields(attempt, version, error));
    if (before && says_the_same(&before->stored, &consumer->stored)) {
        *consumer = *before;
        return true;
    }
    TRY(adoption_place(&attempt->adoption, consumer, error));
    if (consumer->holds->semver.major < adoption_governing(&attempt->adoption)->semver.major)
        TRY(require_still_kept(attempt, error));

    describe(attempt, EVENT_ACTION_CONSUMER_DECLARED, version);
    json_put_integer(session->arena, attempt->event.data, "major", consumer->stored.major);
    json_put_unless_empty(session->arena, attempt->event.data, "fields",
                          json_new_strings(session->arena, consumer->fields));
    return session_write_if_unchanged(session, write_declaration, attempt, error);
}

bool consent_declare(Session *session, const ConsumerDeclaration *declaration, Ledger *ledger,
                     Consumer *consumer, Error *error)
{
    Attempt attempt = {declaration->id, declaration->consumer, .declaration = declaration};
    TRY(principal_require_consumer(session->principal, attempt.id, attempt.name, error));
    TRY(names_vet_label(&session->registry->limits, "a consumer's name", attempt.name, error));
    TRY(contract_event_vet_text(declaration->contact, "contact", error));
    TRY(ledger_attempt(session, attempt.id, declare, &attempt, error));
    *ledger = attempt.ledger;
    *consumer = attempt.consumer;
    return true;
}

static bool write_withdrawal(Session *session, void *argument, Error *error)
{
    const Attempt *attempt = argument;
    TRY(consumers_remove(&session->transaction, attempt->id, attempt->name, error));
    TRY(end_objections(session, attempt, INT64_MAX, error));
    TRY(health_make_due(&session->transaction, attempt->id, error));
    return event_append(session, &attempt->event, error);
}

static bool withdraw(Session *session, void *argument, Error *error)
{
    Attempt *attempt = argument;
    Consumer *consumer;
    TRY(load(session, attempt, error));
    TRY(adoption_require_consumer(&attempt->adoption, attempt->name, &consumer, error));
    consumer->state = CONSUMER_DROPPED;
    describe(attempt, EVENT_ACTION_CONSUMER_REMOVED, NULL);
    describe_who_is_left(attempt);
    return session_write_if_unchanged(session, write_withdrawal, attempt, error);
}

bool consent_withdraw(Session *session, Str id, Str consumer, Error *error)
{
    TRY(principal_require_consumer(session->principal, id, consumer, error));
    return ledger_attempt(session, id, withdraw, &(Attempt){id, consumer}, error);
}

static bool vet_approved_version(const Attempt *attempt, const Consumer *consumer,
                                 const ContractVersion *version, Error *error)
{
    if (!contract_version_is_live(version))
        return error_set(error, ERROR_UNPROCESSABLE,
                         "version %.*s has the status %s, so there is nothing to sign off",
                         STR_ARG(version->stored.version), contract_status_name(version->status));
    bool is_first = version->semver.major == attempt->ledger.versions.items[0]->semver.major;
    if (is_first || version->semver.major < consumer->stored.major)
        return error_set(
            error, ERROR_UNPROCESSABLE,
            "\"%.*s\" relies on major %" PRId64 ": a sign-off is for a later major, not for %.*s",
            STR_ARG(attempt->name), consumer->stored.major, STR_ARG(version->stored.version));
    return true;
}

static const SignOff *find_signoff(const Attempt *attempt, int64_t major)
{
    for (size_t i = 0; i < attempt->adoption.signoffs.count; i++) {
        const SignOff *signoff = &attempt->adoption.signoffs.items[i];
        if (signoff->major == major && str_equal(signoff->consumer, attempt->name))
            return signoff;
    }
    return NULL;
}

static bool write_signoff(Session *session, void *argument, Error *error)
{
    const Attempt *attempt = argument;
    TRY(signoffs_add(&session->transaction, attempt->id, &attempt->signoff, error));
    TRY(end_objections(session, attempt, attempt->signoff.major, error));
    TRY(health_make_due(&session->transaction, attempt->id, error));
    return event_append(session, &attempt->event, error);
}

static bool sign_off(Session *session, void *argument, Error *error)
{
    Attempt *attempt = argument;
    Consumer *consumer;
    ContractVersion *version;
    TRY(load(session, attempt, error));
    TRY(adoption_require_consumer(&attempt->adoption, attempt->name, &consumer, error));
    TRY(ledger_find(&attempt->ledger, attempt->response->version, &version, error));
    TRY(vet_approved_version(attempt, consumer, version, error));
    const SignOff *earlier = find_signoff(attempt, version->semver.major);
    if (earlier) {
        attempt->signoff = *earlier;
        return true;
    }
    attempt->signoff = (SignOff){
        .consumer = attempt->name,
        .major = version->semver.major,
        .version = version->stored.version,
        .reason = attempt->response->reason,
        .signed_at = attempt->ledger.now,
        .signed_by = session->principal->name,
    };
    if (!consumer->signoff || consumer->signoff->major < attempt->signoff.major)
        consumer->signoff = &attempt->signoff;
    TRY(adoption_place(&attempt->adoption, consumer, error));
    describe(attempt, EVENT_ACTION_SIGNED_OFF, version);
    describe_who_is_left(attempt);
    json_put_string(session->arena, attempt->event.data, "reason", attempt->response->reason);
    return session_write_if_unchanged(session, write_signoff, attempt, error);
}

bool consent_sign_off(Session *session, const Response *response, SignOff *signoff, Error *error)
{
    Attempt attempt = {response->id, response->consumer, .response = response};
    TRY(principal_require_consumer(session->principal, attempt.id, attempt.name, error));
    TRY(contract_event_vet_text(response->reason, "reason", error));
    TRY(ledger_attempt(session, attempt.id, sign_off, &attempt, error));
    *signoff = attempt.signoff;
    return true;
}
