#include "registry/contracts/promise.h"

#include "base/json_build.h"
#include "contracts/agreement.h"
#include "registry/contracts/binding.h"
#include "registry/contracts/breach.h"
#include "registry/contracts/readers.h"
#include "registry/staging.h"
#include "registry/versions/parsed.h"

typedef struct {
    Ledger ledger;
    Adoption adoption;
    Transition transition;
} Inquiry;

static bool find_bound_majors(Inquiry *inquiry, Error *error)
{
    const Ledger *ledger = &inquiry->ledger;
    Transition *transition = &inquiry->transition;
    TRY(adoption_load(ledger, &inquiry->adoption, error));
    for (size_t i = 0; i < ledger->majors.count; i++) {
        BoundMajor bound = {ledger->majors.items[i]};
        if (adoption_is_in_force(&inquiry->adoption, bound.version))
            TRY(ledger_bound_object(ledger, bound.version, transition->subject, &bound.object,
                                    error));
        if (bound.object)
            LIST_PUSH(ledger->session->arena, &transition->majors, bound);
    }
    return true;
}

/* Leaves the transition without majors, and the promise without a contract, if nothing in force
 * binds the subject. */
static bool inquire(Session *session, Subject subject, const Ledger *pending, Inquiry *inquiry,
                    Promise *promise, Error *error)
{
    SubjectBinding binding;
    *inquiry = (Inquiry){.transition = {.adoption = &inquiry->adoption, .subject = subject.name}};
    *promise = (Promise){0};
    session_rely_on(session, dependency_on_subject(subject));
    TRY(staging_read_binding(session, subject, &binding, error));
    if (pending && !str_equal(binding.contract, pending->id))
        binding = (SubjectBinding){subject.name, pending->id, INT64_MAX};
    if (!binding.contract.data)
        return true;
    if (pending)
        inquiry->ledger = *pending;
    else
        TRY(ledger_load(session, binding.contract, &inquiry->ledger, error));
    TRY(find_bound_majors(inquiry, error));
    if (inquiry->transition.majors.count > 0)
        promise->binding = binding;
    return true;
}

/* They come first, since they name who is to be asked. */
static void add_breaches(Check *check, FindingList breaches)
{
    for (size_t i = 0; i < check->findings.count; i++)
        LIST_PUSH(check->arena, &breaches, check->findings.items[i]);
    check->findings = breaches;
    check->compatible = false;
}

static void pass_level(Check *check, const Ledger *ledger, const ContractVersion *version)
{
    Finding note = {
        .rule = FINDING_CONTRACT_MAJOR_STARTS,
        .severity = SEVERITY_WARNING,
        .message = str_format(check->arena,
                              "this schema takes up the contract %.*s %.*s, and no consumer needs "
                              "the major before it, so it passes %s",
                              STR_ARG(ledger->id), STR_ARG(version->stored.version),
                              check->rules.level->name),
        .fix = STR("whoever still reads older records must keep an older schema for them"),
    };
    for (size_t i = 0; i < check->findings.count; i++)
        check->findings.items[i].severity = SEVERITY_WARNING;
    LIST_PUSH(check->arena, &check->findings, note);
    check->compatible = true;
    check->refused_by = NULL;
}

/* Whether the schema makes a change that the consumers were asked for: it gives up something that
 * the last version of a major before `major` promised, and that the subject has kept until now. */
static bool makes_released_change(const Inquiry *inquiry, int64_t major, bool *makes, Error *error)
{
    const Ledger *ledger = &inquiry->ledger;
    *makes = false;
    for (size_t i = ledger->versions.count; i-- > 0 && !*makes;) {
        ContractVersion *version = ledger->versions.items[i];
        const ContractObject *object;
        if (version->semver.major >= major || version->status == CONTRACT_DRAFT)
            continue;
        major = version->semver.major;
        TRY(ledger_bound_object(ledger, version, inquiry->transition.subject, &object, error));
        *makes = object && breach_departs_from(&inquiry->transition, object);
    }
    return true;
}

/* A contract lists only some fields, so a schema can fit a major before it has made that major's
 * changes. Such a schema does not use up the pass that those need. */
static bool start_major_if_it_fits(const Inquiry *inquiry, Check *check, Promise *promise,
                                   Error *error)
{
    const BoundMajor *oldest = &inquiry->transition.majors.items[0];
    int64_t major = oldest->version->semver.major;
    bool starts = major > promise->binding.settled_major;
    if (!starts && !check->compatible)
        TRY(makes_released_change(inquiry, major, &starts, error));
    if (!starts || contract_disagreements(check->arena, oldest->object, check->proposed).count > 0)
        return true;
    promise->starts_major = true;
    promise->binding.settled_major = major;
    if (!check->compatible)
        pass_level(check, &inquiry->ledger, oldest->version);
    return true;
}

/* The level refuses it; this only tells who could change that. */
static void explain_early_start(const Transition *transition, Check *check, Promise *promise)
{
    StrList waited_for = {0};
    FindingList findings = breach_find_early_start(transition, &waited_for);
    if (findings.count == 0)
        return;
    add_breaches(check, findings);
    promise->affected_consumers = waited_for;
}

static bool find_breaches(const Transition *transition, FindingList *breaches, Promise *promise,
                          Error *error)
{
    *breaches = breach_find(transition, &promise->affected_consumers);
    promise->is_broken = breaches->count > 0;
    TRY(promise->is_broken || readers_find(transition, &promise->affected_consumers, error));
    str_list_sort_unique(&promise->affected_consumers);
    return true;
}

bool promise_judge(Session *session, Subject subject, const Ledger *pending, Check *check,
                   Promise *promise, Error *error)
{
    Inquiry inquiry;
    Transition *transition = &inquiry.transition;
    FindingList breaches;
    int32_t number;
    TRY(inquire(session, subject, pending, &inquiry, promise, error));
    if (transition->majors.count == 0)
        return true;
    TRY(binding_latest_schema(session, subject, &transition->before, &number, error));
    transition->after = check->proposed;
    TRY(find_breaches(transition, &breaches, promise, error));
    if (promise->is_broken)
        add_breaches(check, breaches);
    else
        TRY(start_major_if_it_fits(&inquiry, check, promise, error));
    if (!promise->is_broken && !check->compatible)
        explain_early_start(transition, check, promise);
    return true;
}

bool promise_record(Session *session, const Promise *promise, Error *error)
{
    return !promise->starts_major || bindings_put(&session->transaction, &promise->binding, error);
}

static bool refuse_to_empty(const Inquiry *inquiry, Error *error)
{
    Arena *arena = inquiry->ledger.session->arena;
    const BoundMajor *bound = &inquiry->transition.majors.items[0];
    Str object = bound->object->name;
    StrList names = adoption_waited_for(&inquiry->adoption, bound->version);
    if (names.count == 0 || transition_newest_major(&inquiry->transition))
        names = adoption_readers_of(&inquiry->adoption, (StrList){.items = &object, .count = 1});
    return error_set(error, ERROR_INCOMPATIBLE,
                     "the subject \"%.*s\" cannot be left without a schema: the contract %.*s %.*s "
                     "is in force%s%s. Retire it, %s",
                     STR_ARG(inquiry->transition.subject), STR_ARG(inquiry->ledger.id),
                     STR_ARG(bound->version->stored.version), names.count ? " for " : "",
                     consumers_in_words(arena, names).data,
                     names.count ? "after their sign-off of a major that binds a new subject, or "
                                   "by deprecating it and waiting for the sunset"
                                 : "since nobody has declared that they read it");
}

static bool parse_if_possible(Session *session, const Version *version, const Schema **schema,
                              Error *error)
{
    if (parsed_schema(session, &version->schema, schema, error))
        return true;
    *schema = NULL;
    return error->code == ERROR_INVALID_SCHEMA;
}

/* Only the latest version says what is being produced, so an earlier one can always go. */
bool promise_permit_deletion(Session *session, Subject subject, const Version *doomed,
                             Promise *promise, Error *error)
{
    Inquiry inquiry;
    Transition *transition = &inquiry.transition;
    VersionList live;
    TRY(inquire(session, subject, NULL, &inquiry, promise, error));
    if (transition->majors.count == 0)
        return true;
    TRY(versions_of_subject(&session->transaction, subject.name, LIVE_ONLY, PAGE_ALL, &live,
                            error));
    if (!doomed || live.count < 2)
        return refuse_to_empty(&inquiry, error);
    if (live.items[live.count - 1].number != doomed->number)
        return true;

    const Version *successor = &live.items[live.count - 2];
    FindingList breaches = {0};
    TRY(parse_if_possible(session, doomed, &transition->before, error));
    TRY(parse_if_possible(session, successor, &transition->after, error));
    if (!transition->after)
        return error_set(error, ERROR_INCOMPATIBLE,
                         "deleting version %d would make version %d the latest, which cannot be "
                         "parsed, and so cannot be shown to keep the contract %.*s",
                         doomed->number, successor->number, STR_ARG(inquiry.ledger.id));
    TRY(find_breaches(transition, &breaches, promise, error));
    return breaches.count == 0 ||
           error_set(error, ERROR_INCOMPATIBLE,
                     "deleting version %d would make version %d the latest, where %.*s. Fix: %.*s",
                     doomed->number, successor->number, STR_ARG(breaches.items[0].message),
                     STR_ARG(breaches.items[0].fix));
}

void promise_describe(Arena *arena, const Promise *promise, Json *object)
{
    if (!promise->binding.contract.data)
        return;
    json_put_string(arena, object, "contract", promise->binding.contract);
    json_put(arena, object, "affectedConsumers",
             json_new_strings(arena, promise->affected_consumers));
}
