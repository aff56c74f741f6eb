#include "registry/contracts/lifecycle.h"

#include <inttypes.h>

#include "base/clock.h"
#include "base/json_build.h"
#include "registry/contracts/adoption.h"
#include "registry/contracts/contract_event.h"
#include "registry/contracts/reminders.h"
#include "storage/contracts/objections.h"
#include "storage/contracts/runs.h"

typedef struct {
    const StatusChange *change;
    StatusOutcome *outcome;
    Ledger ledger;
    Adoption adoption;
    ContractVersion *version;
    Deprecation deprecation;
    Event event;
} Attempt;

static bool write_deprecation(Session *session, void *argument, Error *error)
{
    const Attempt *attempt = argument;
    TRY(deprecations_put(&session->transaction, &attempt->deprecation, error));
    return event_append(session, &attempt->event, error);
}

/* A sunset that is set can always be put off, however near it is. */
static bool vet_sunset(const Attempt *attempt, int64_t sunset, Error *error)
{
    const Session *session = attempt->ledger.session;
    const Deprecation *current = attempt->version->deprecation;
    int64_t earliest = deprecation_earliest_sunset(&attempt->ledger);
    if (current)
        earliest = MIN_OF(earliest, current->sunset);
    return sunset >= earliest || error_set(error, ERROR_UNPROCESSABLE,
                                           "the sunset %s is too near: consumers get %" PRId64
                                           " days' notice (--notice-days), so the earliest is %s",
                                           clock_format(session->arena, sunset).data,
                                           session->registry->limits.notice_days,
                                           clock_format(session->arena, earliest).data);
}

static bool deprecate(Session *session, Attempt *attempt, Error *error)
{
    const StatusChange *change = attempt->change;
    const Deprecation *current = attempt->version->deprecation;
    int64_t major = attempt->version->semver.major;
    int64_t sunset = change->sunset || !current ? change->sunset : current->sunset;
    Str reason = change->reason.data || !current ? change->reason : current->reason;
    if (current && sunset == current->sunset && str_equal(reason, current->reason))
        return true;
    attempt->deprecation = deprecation_new(&attempt->ledger, major, sunset, reason);
    TRY(vet_sunset(attempt, attempt->deprecation.sunset, error));
    if (current)
        attempt->deprecation.deprecated_at = current->deprecated_at;
    attempt->event = contract_event_of_deprecation(&attempt->ledger, EVENT_ACTION_DEPRECATED,
                                                   &attempt->deprecation,
                                                   adoption_users_of(&attempt->adoption, major));
    return session_write_if_unchanged(session, write_deprecation, attempt, error);
}

static bool write_reinstatement(Session *session, void *argument, Error *error)
{
    const Attempt *attempt = argument;
    TRY(deprecations_remove(&session->transaction, attempt->ledger.id,
                            attempt->version->semver.major, error));
    return event_append(session, &attempt->event, error);
}

static bool reinstate(Session *session, Attempt *attempt, Error *error)
{
    int64_t major = attempt->version->semver.major;
    attempt->event =
        contract_event(&attempt->ledger, EVENT_CONTRACT_DEPRECATED, EVENT_ACTION_REINSTATED,
                       attempt->version, adoption_users_of(&attempt->adoption, major));
    json_put_integer(session->arena, attempt->event.data, "major", major);
    json_put_string(session->arena, attempt->event.data, "reason", attempt->change->reason);
    return session_write_if_unchanged(session, write_reinstatement, attempt, error);
}

static bool is_last_of_its_major(const Attempt *attempt)
{
    if (!contract_version_is_live(attempt->version))
        return false;
    for (size_t i = 0; i < attempt->ledger.versions.count; i++) {
        const ContractVersion *other = attempt->ledger.versions.items[i];
        if (other != attempt->version && contract_version_is_live(other) &&
            other->semver.major == attempt->version->semver.major)
            return false;
    }
    return true;
}

/* Retiring must be no way round consent. Those who came from an older major that is still live
 * lose nothing, since they go back to it. */
static bool require_nobody_stranded(const Attempt *attempt, Error *error)
{
    Arena *arena = attempt->ledger.session->arena;
    const ContractVersion *version = attempt->version;
    StrList stranded = {0};
    for (size_t i = 0; i < attempt->adoption.consumers.count; i++) {
        const Consumer *consumer = &attempt->adoption.consumers.items[i];
        bool can_go_back = consumer->stored.major < version->semver.major &&
                           attempt->ledger.majors.items[0] != version;
        if (consumer->holds == version && !can_go_back)
            LIST_PUSH(arena, &stranded, consumer->stored.name);
    }
    attempt->outcome->stranded = stranded;
    return stranded.count == 0 ||
           error_set(error, ERROR_INCOMPATIBLE,
                     "%.*s is the last version of its major, which is in force: deprecate it so "
                     "that it ends at a sunset, or have its consumers sign off a later major or be "
                     "removed. They are %s",
                     STR_ARG(version->stored.version), consumers_in_words(arena, stranded).data);
}

/* A later version of the same major is a new proposal, so what was said of this one goes. */
static bool forget_major(Session *session, Str id, int64_t major, Error *error)
{
    TRY(signoffs_remove(&session->transaction, id, major, error));
    TRY(objections_remove(&session->transaction, id, (Str){0}, major, major, error));
    TRY(deprecations_remove(&session->transaction, id, major, error));
    return bindings_unsettle(&session->transaction, id, major, error);
}

static bool write_retirement(Session *session, void *argument, Error *error)
{
    const Attempt *attempt = argument;
    const ContractVersion *version = attempt->version;
    TRY(contracts_retire(&session->transaction, &version->stored, attempt->change->reason, error));
    if (is_last_of_its_major(attempt))
        TRY(forget_major(session, attempt->ledger.id, version->semver.major, error));
    TRY(health_make_due(&session->transaction, attempt->ledger.id, error));
    return event_append(session, &attempt->event, error);
}

/* Retiring is final, so a retry must not come to mean another version, as "latest" would, or a
 * major that has several. */
static bool require_one_version_meant(const Attempt *attempt, Error *error)
{
    Str name = attempt->change->version;
    bool is_only_one = is_last_of_its_major(attempt) && str_to_int64(name, &(int64_t){0});
    if (is_only_one || semver_parse(name, &(Semver){0}))
        return true;
    return error_set(error, ERROR_UNPROCESSABLE,
                     "retiring takes back one version for good, so name it in full, such as %.*s; "
                     "to end a whole major, deprecate it",
                     STR_ARG(attempt->version->stored.version));
}

static bool retire(Session *session, Attempt *attempt, Error *error)
{
    const ContractVersion *version = attempt->version;
    StrList affected = {0};
    TRY(require_one_version_meant(attempt, error));
    if (is_last_of_its_major(attempt))
        TRY(require_nobody_stranded(attempt, error));
    if (contract_version_is_live(version))
        affected = adoption_users_of(&attempt->adoption, version->semver.major);
    attempt->event = contract_event(&attempt->ledger, EVENT_CONTRACT_CHANGED, EVENT_ACTION_RETIRED,
                                    version, affected);
    json_put_string(session->arena, attempt->event.data, "reason", attempt->change->reason);
    return session_write_if_unchanged(session, write_retirement, attempt, error);
}

/* A draft is judged as any new version is, since much may have changed while it lay there. */
static bool activate(Session *session, Attempt *attempt, Error *error)
{
    StatusOutcome *outcome = attempt->outcome;
    TRY(ledger_read(&attempt->ledger, attempt->version, &outcome->draft, error));
    Proposal proposal = {outcome->draft, .activates = true, .reason = attempt->change->reason};
    return publication_attempt(session, &proposal, &outcome->publication, error);
}

static bool fail_for_transition(const Attempt *attempt, Error *error)
{
    const ContractVersion *version = attempt->version;
    const char *why = "what was published has been promised, so deprecate or retire it";
    if (version->status == CONTRACT_RETIRED)
        why = "that is final, so publish a new version";
    else if (version->status == CONTRACT_DRAFT)
        why = "make it active first, or retire it";
    return error_set(error, ERROR_INCOMPATIBLE,
                     "version %.*s has the status %s, and cannot go to %s: %s",
                     STR_ARG(version->stored.version), contract_status_name(version->status),
                     contract_status_name(attempt->change->status), why);
}

static bool decide_and_write(Session *session, void *argument, Error *error)
{
    Attempt *attempt = argument;
    ContractStatus wanted = attempt->change->status;
    TRY(ledger_load_known(session, attempt->change->id, &attempt->ledger, error));
    TRY(ledger_find(&attempt->ledger, attempt->change->version, &attempt->version, error));
    *attempt->outcome = (StatusOutcome){.version = attempt->version->stored.version};
    if (wanted == CONTRACT_ACTIVE && attempt->version->status == CONTRACT_DRAFT)
        return activate(session, attempt, error);
    TRY(adoption_load(&attempt->ledger, &attempt->adoption, error));
    if (wanted == CONTRACT_DEPRECATED && contract_version_is_live(attempt->version))
        return deprecate(session, attempt, error);
    if (wanted == attempt->version->status)
        return true;
    if (wanted == CONTRACT_RETIRED)
        return retire(session, attempt, error);
    if (wanted == CONTRACT_ACTIVE && attempt->version->status == CONTRACT_DEPRECATED)
        return reinstate(session, attempt, error);
    return fail_for_transition(attempt, error);
}

bool lifecycle_change(Session *session, const StatusChange *change, StatusOutcome *outcome,
                      Error *error)
{
    *outcome = (StatusOutcome){0};
    TRY(contract_event_vet_text(change->reason, "reason", error));
    if (change->sunset && change->status != CONTRACT_DEPRECATED)
        return error_set(error, ERROR_UNPROCESSABLE,
                         "a sunset goes only with the status \"deprecated\"");
    return ledger_attempt(session, change->id, decide_and_write, &(Attempt){change, outcome},
                          error);
}
