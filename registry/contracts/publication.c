#include "registry/contracts/publication.h"

#include <inttypes.h>

#include "base/crypto.h"
#include "base/json_build.h"
#include "base/text_file.h"
#include "contracts/document.h"
#include "model/datum_json.h"
#include "registry/contracts/adoption.h"
#include "registry/contracts/binding.h"
#include "registry/contracts/consumer_guard.h"
#include "registry/contracts/contract_event.h"
#include "registry/contracts/reminders.h"
#include "registry/contracts/summary.h"
#include "registry/settings/names.h"
#include "registry/staging.h"
#include "report/contract_report.h"
#include "storage/contracts/runs.h"

/* An event is a notice. The diff route has the whole of a larger change. */
enum {
    MOST_CHANGES_IN_EVENT = 100
};

typedef struct {
    const Proposal *proposal;
    Publication *result;

    /* Worked out anew in each attempt. */
    ContractStatus status;
    ContractVersion *previous;
    int64_t governing_major; /* before the version; 0 if there is no previous one */
    BindingCheck binding;
    Deprecation deprecation; /* if the document brings one */
    Event event;
} Attempt;

bool publication_read(Session *session, Str bytes, const Contract **contract, Error *error)
{
    const Limits *limits = &session->registry->limits;
    Str text;
    TRY(text_file_decode(session->arena, bytes, &text, error));
    if (str_trim(text).length == 0)
        return error_set(error, ERROR_UNPROCESSABLE,
                         "the body is empty: send the contract, as with curl --data-binary @FILE");
    if (text.length > (size_t)limits->schema_size)
        return error_set(error, ERROR_SCHEMA_TOO_LARGE,
                         "the contract has %zu bytes, over the limit of %" PRId64
                         " (--max-schema-size)",
                         text.length, limits->schema_size);
    TRY(contract_read(session->arena, text, (size_t)limits->depth, contract, error));
    TRY(contract_require_semver(*contract, error));
    TRY(names_vet_label(limits, "a contract's id", (*contract)->id, error));
    return principal_require_contract(session->principal, (*contract)->id, error);
}

/* ODCS leaves the word free. One that we do not know is taken for a promise. */
static ContractStatus first_status(const Proposal *proposal)
{
    ContractStatus status;
    if (proposal->activates)
        return CONTRACT_ACTIVE;
    if (contract_status_from_name(proposal->contract->status, &status))
        return status;
    return str_is_ignoring_case(proposal->contract->status, "proposed") ? CONTRACT_DRAFT
                                                                        : CONTRACT_ACTIVE;
}

static const Json *without_status(Arena *arena, const Json *document)
{
    Json *copy = json_shallow_copy(arena, document);
    json_remove(arena, copy, STR("status"));
    return copy;
}

/* A file may also catch up with the status that its version has since been given. */
static bool is_same_as(Arena *arena, const Attempt *attempt, const ContractVersion *existing)
{
    const Json *theirs = existing->contract->source;
    const Json *ours = attempt->proposal->contract->source;
    if (existing->status == CONTRACT_DRAFT)
        return attempt->status == CONTRACT_DRAFT && document_equal(theirs, ours);
    return document_equal(theirs, ours) ||
           (attempt->status == existing->status &&
            document_equal(without_status(arena, theirs), without_status(arena, ours)));
}

static void refuse(Attempt *attempt, FindingRule rule, Str message, Str fix)
{
    Publication *result = attempt->result;
    Finding finding = {.rule = rule, .severity = SEVERITY_BREAKING, .message = message, .fix = fix};
    LIST_PUSH(result->ledger.session->arena, &result->findings, finding);
}

static bool compare_with(Attempt *attempt, ContractVersion *previous, Error *error)
{
    Publication *result = attempt->result;
    attempt->previous = previous;
    TRY(ledger_read(&result->ledger, previous, &result->previous, error));
    result->diff =
        contract_diff(result->ledger.session->arena, result->previous, attempt->proposal->contract);
    return true;
}

/* So that a publication that is repeated gets the same report. */
static bool compare_as_when_published(Attempt *attempt, Error *error)
{
    Str name = attempt->result->version->stored.previous;
    ContractVersion *previous;
    return !name.data || (ledger_find(&attempt->result->ledger, name, &previous, error) &&
                          compare_with(attempt, previous, error));
}

static bool has_had_sunset(const Ledger *ledger, int64_t major)
{
    const Deprecation *deprecation = ledger_deprecation(ledger, major);
    return deprecation && deprecation->sunset <= ledger->now;
}

/* The first number after `version` that makes the bump, and that nothing has used up. In a major
 * that is there already, the contract would be compared with another version. */
static Str advise_number(const Attempt *attempt, const char *verb, Semver version)
{
    const Ledger *ledger = &attempt->result->ledger;
    Arena *arena = ledger->session->arena;
    Semver next = semver_bumped(version, MAX_OF(attempt->result->diff.bump, BUMP_PATCH));
    if (next.major != version.major || has_had_sunset(ledger, next.major))
        next = (Semver){.major = ledger_unused_major(ledger)};
    for (const ContractVersion *taken;
         (taken = ledger_version(ledger, next)) && taken->status != CONTRACT_DRAFT;)
        next = semver_bumped(next, BUMP_PATCH);
    return str_concat_with(arena, str_from(verb), ' ', semver_format(arena, next));
}

static bool refuse_used_number(Attempt *attempt, ContractVersion *existing, Error *error)
{
    const Ledger *ledger = &attempt->result->ledger;
    ContractVersion *newest = ledger_major(ledger, existing->semver.major);
    bool is_retired = existing->status == CONTRACT_RETIRED;
    TRY(compare_with(attempt, newest ? newest : ledger_latest(ledger), error));
    refuse(attempt, FINDING_CONTRACT_VERSION_USED,
           str_format(ledger->session->arena, "version %.*s %s", STR_ARG(existing->stored.version),
                      is_retired ? "is retired, and its number is not used again"
                                 : "is published with other content, and cannot change"),
           advise_number(attempt, "publish it as", attempt->previous->semver));
    return true;
}

static void judge_bump(Attempt *attempt)
{
    Publication *result = attempt->result;
    result->findings = contract_judge_version(result->ledger.session->arena, result->previous,
                                              attempt->proposal->contract, &result->diff);
    if (result->findings.count > 0)
        result->findings.items[0].fix =
            advise_number(attempt, "call it", attempt->previous->semver);
}

/* A live major goes on from its own newest version, so that an old one can get a fix. Any other
 * goes on from the newest of all. */
static bool judge_number(Attempt *attempt, Error *error)
{
    Publication *result = attempt->result;
    const Ledger *ledger = &result->ledger;
    Arena *arena = ledger->session->arena;
    const Contract *contract = attempt->proposal->contract;
    ContractVersion *previous = ledger_major(ledger, contract->semver.major);
    if (!previous && ledger->majors.count > 0)
        previous = ledger_latest(ledger);
    if (previous)
        TRY(compare_with(attempt, previous, error));

    if (has_had_sunset(ledger, contract->semver.major))
        refuse(attempt, FINDING_CONTRACT_MAJOR_ENDED,
               str_format(arena, "major %" PRId64 " has had its sunset", contract->semver.major),
               advise_number(attempt, "publish it as",
                             previous ? previous->semver : contract->semver));
    else if (previous && semver_compare(contract->semver, previous->semver) < 0)
        refuse(attempt, FINDING_CONTRACT_VERSION_BEHIND,
               str_format(arena, "version %.*s comes before %.*s, which is published",
                          STR_ARG(contract->version), STR_ARG(previous->stored.version)),
               advise_number(attempt, "publish it as", previous->semver));
    else if (previous)
        judge_bump(attempt);
    return true;
}

/* A draft binds nothing, so what would refuse it later only warns. */
static bool judge_bindings(Attempt *attempt, Error *error)
{
    Publication *result = attempt->result;
    BindingCheck *check = &attempt->binding;
    bool binds = attempt->status == CONTRACT_ACTIVE || attempt->status == CONTRACT_DEPRECATED;
    *check = (BindingCheck){
        .ledger = &result->ledger,
        .contract = attempt->proposal->contract,
        .previous = attempt->previous,
        .compares_schemas = !attempt->proposal->schemas_come_too,
    };
    TRY(binding_check(check, error));
    result->names = check->names;
    for (size_t i = 0; i < check->findings.count; i++) {
        Finding finding = check->findings.items[i];
        finding.severity = binds ? finding.severity : SEVERITY_WARNING;
        LIST_PUSH(result->ledger.session->arena, &result->findings, finding);
    }
    if (!binds)
        check->bindings.count = 0;
    return true;
}

static bool find_affected(Attempt *attempt, Error *error)
{
    Publication *result = attempt->result;
    Adoption adoption;
    if (!attempt->previous)
        return true;
    TRY(adoption_load(&result->ledger, &adoption, error));
    const ContractVersion *governing = adoption_governing(&adoption);
    attempt->governing_major = governing ? governing->semver.major : 0;
    for (size_t i = 0; i < adoption.consumers.count; i++) {
        const Consumer *consumer = &adoption.consumers.items[i];
        if (consumer->holds && consumer->holds->semver.major <= attempt->previous->semver.major &&
            contract_diff_affects(&result->diff, consumer->fields))
            LIST_PUSH(result->ledger.session->arena, &result->affected_consumers,
                      consumer->stored.name);
    }
    return true;
}

static void assume_version(Attempt *attempt)
{
    static const StoredState states[] = {
        [CONTRACT_DRAFT] = STORED_DRAFT,
        [CONTRACT_ACTIVE] = STORED_PUBLISHED,
        [CONTRACT_DEPRECATED] = STORED_PUBLISHED,
        [CONTRACT_RETIRED] = STORED_RETIRED,
    };
    Publication *result = attempt->result;
    Ledger *ledger = &result->ledger;
    Arena *arena = ledger->session->arena;
    const Contract *contract = attempt->proposal->contract;
    StoredContract stored = {
        .contract = contract->id,
        .version = semver_format(arena, contract->semver),
        .state = states[attempt->status],
        .previous = attempt->previous ? attempt->previous->stored.version : (Str){0},
        .bump = str_from(bump_name(result->diff.bump)),
        .affects_all = result->diff.claimed == BUMP_MAJOR && result->diff.bump < BUMP_MAJOR,
        .fingerprint = summary_fingerprint(arena, contract),
        .summary = summary_print(arena, contract),
        .published_at = ledger->now,
        .published_by = ledger->session->principal->name,
    };
    if (attempt->status == CONTRACT_DEPRECATED &&
        !ledger_deprecation(ledger, contract->semver.major)) {
        attempt->deprecation = deprecation_new(ledger, contract->semver.major, 0, (Str){0});
        LIST_PUSH(arena, &ledger->deprecations, attempt->deprecation);
    }
    result->version = ledger_assume(ledger, &stored, contract);
}

static bool has_refusal(FindingList findings)
{
    for (size_t i = 0; i < findings.count; i++) {
        if (findings.items[i].severity != SEVERITY_WARNING)
            return true;
    }
    return false;
}

/* A draft that is replaced or activated is published anew, so that changes it too. */
static Str basis_of(const Ledger *ledger)
{
    Arena *arena = ledger->session->arena;
    Buffer text = {.arena = arena};
    for (size_t i = 0; i < ledger->versions.count; i++) {
        const StoredContract *stored = &ledger->versions.items[i]->stored;
        buffer_format(&text, "%.*s %" PRId64 "\n", STR_ARG(stored->version), stored->published_at);
    }
    return bytes_in_hexadecimal(arena, crypto_md5(arena, buffer_text(&text)));
}

static bool require_basis(const Attempt *attempt, Error *error)
{
    const Proposal *proposal = attempt->proposal;
    return !proposal->if_basis.data || str_equal(proposal->if_basis, attempt->result->basis) ||
           error_set(error, ERROR_CONFLICT,
                     "a version of the contract \"%.*s\" was published after your check: check "
                     "the change again",
                     STR_ARG(proposal->contract->id));
}

static bool decide(Session *session, Attempt *attempt, Error *error)
{
    Publication *result = attempt->result;
    const Proposal *proposal = attempt->proposal;
    *attempt = (Attempt){proposal, result, .status = first_status(proposal)};
    *result = (Publication){.outcome = PUBLICATION_REFUSED};
    TRY(ledger_load(session, proposal->contract->id, &result->ledger, error));
    result->basis = basis_of(&result->ledger);

    const Contract *stored;
    ContractVersion *existing = ledger_version(&result->ledger, proposal->contract->semver);
    TRY(!existing || ledger_read(&result->ledger, existing, &stored, error));
    if (existing && is_same_as(session->arena, attempt, existing)) {
        result->outcome = PUBLICATION_KNOWN;
        result->version = existing;
        return compare_as_when_published(attempt, error);
    }
    TRY(require_basis(attempt, error));
    if (existing && existing->status != CONTRACT_DRAFT)
        return refuse_used_number(attempt, existing, error) && find_affected(attempt, error);
    result->replaces_draft = existing != NULL;
    TRY(judge_number(attempt, error));
    TRY(judge_bindings(attempt, error));
    TRY(find_affected(attempt, error));
    if (has_refusal(result->findings))
        return true;
    assume_version(attempt);
    TRY(consumer_guard_judge(&result->ledger, result->version, &result->diff,
                             attempt->governing_major, &result->findings, error));
    if (has_refusal(result->findings))
        result->version = NULL;
    else
        result->outcome = PUBLICATION_ALLOWED;
    return true;
}

static Event describe(Session *session, const Attempt *attempt)
{
    Arena *arena = session->arena;
    const Publication *result = attempt->result;
    const ContractVersion *version = result->version;
    EventAction action = attempt->proposal->activates ? EVENT_ACTION_ACTIVATED : EVENT_ACTION_ADDED;
    Event event = contract_event(&result->ledger, EVENT_CONTRACT_CHANGED, action, version,
                                 result->affected_consumers);
    ContractChangeList changes = result->diff.changes;
    changes.count = MIN_OF(changes.count, MOST_CHANGES_IN_EVENT);
    json_put_string(arena, event.data, "previousVersion", version->stored.previous);
    json_put_string(arena, event.data, "status", str_from(contract_status_name(version->status)));
    json_put_string(arena, event.data, "bump", version->stored.bump);
    json_put(arena, event.data, "subjects",
             json_get(json_reread(arena, version->stored.summary), "subjects"));
    json_put(arena, event.data, "changes", contract_changes_json(arena, changes));
    if (changes.count < result->diff.changes.count)
        json_put(arena, event.data, "truncated", json_boolean(true));
    json_put_string(arena, event.data, "commit", attempt->proposal->commit);
    json_put_string(arena, event.data, "reason", attempt->proposal->reason);
    for (size_t i = 0; i < attempt->binding.bindings.count; i++) {
        Str name = attempt->binding.bindings.items[i].subject;
        event_touch(session, &event,
                    dependency_on_subject(subject_parse(arena, name, DEFAULT_CONTEXT)));
    }
    return event;
}

static bool apply(Session *session, void *argument, Error *error)
{
    const Attempt *attempt = argument;
    const Ledger *ledger = &attempt->result->ledger;
    const ContractVersion *version = attempt->result->version;
    TRY(contracts_put(&session->transaction, &version->stored, version->contract->text, error));
    for (size_t i = 0; i < attempt->binding.bindings.count; i++)
        TRY(bindings_put(&session->transaction, &attempt->binding.bindings.items[i], error));
    TRY(health_make_due(&session->transaction, ledger->id, error));
    TRY(event_append(session, &attempt->event, error));
    return !attempt->deprecation.contract.data ||
           deprecation_announce(ledger, EVENT_ACTION_DEPRECATED, &attempt->deprecation, error);
}

static void stage(Session *session, const Attempt *attempt)
{
    const ContractVersion *version = attempt->result->version;
    staging_add_write(session, apply, arena_copy(session->arena, attempt, sizeof *attempt));
    staging_put_contract(
        session, (StagedContract){version->stored, version->contract, attempt->deprecation});
    for (size_t i = 0; i < attempt->binding.bindings.count; i++)
        staging_put_binding(session, &attempt->binding.bindings.items[i]);
}

static bool decide_and_write(Session *session, void *argument, Error *error)
{
    Attempt *attempt = argument;
    TRY(decide(session, attempt, error));
    if (attempt->result->outcome != PUBLICATION_ALLOWED)
        return true;
    attempt->event = describe(session, attempt);
    if (!session->staging)
        return session_write_if_unchanged(session, apply, attempt, error);
    stage(session, attempt);
    return true;
}

bool publication_submit(Session *session, const Proposal *proposal, Publication *publication,
                        Error *error)
{
    Attempt attempt = {.proposal = proposal, .result = publication};
    return ledger_attempt(session, proposal->contract->id, decide_and_write, &attempt, error);
}

bool publication_attempt(Session *session, const Proposal *proposal, Publication *publication,
                         Error *error)
{
    return decide_and_write(session, &(Attempt){.proposal = proposal, .result = publication},
                            error);
}

bool publication_try(Session *session, const Proposal *proposal, Publication *publication,
                     Error *error)
{
    return decide(session, &(Attempt){.proposal = proposal, .result = publication}, error);
}
