#include "registry/contracts/binding.h"

#include "compat/comparison.h"
#include "contracts/agreement.h"
#include "registry/settings/names.h"
#include "registry/staging.h"
#include "registry/versions/lookup.h"
#include "registry/versions/parsed.h"

/* The message holds the types, so a field that goes from one wrong type to another is new. */
static Str key_of(Arena *arena, const Finding *finding)
{
    return str_format(arena, "%s %.*s %.*s", finding_rule_name(finding->rule),
                      STR_ARG(finding->path), STR_ARG(finding->message));
}

FindingList findings_without(Arena *arena, FindingList findings, FindingList known)
{
    HashMap keys = {0};
    FindingList rest = {0};
    for (size_t i = 0; i < known.count; i++)
        hash_map_put(arena, &keys, key_of(arena, &known.items[i]), &known.items[i]);
    for (size_t i = 0; i < findings.count; i++) {
        if (!hash_map_get(&keys, key_of(arena, &findings.items[i])))
            LIST_PUSH(arena, &rest, findings.items[i]);
    }
    return rest;
}

bool binding_latest_schema(Session *session, Subject subject, const Schema **schema,
                           int32_t *number, Error *error)
{
    const Version *latest;
    *schema = NULL;
    TRY(lookup_try_version(session, subject, VERSION_LATEST, LIVE_ONLY, &latest, error));
    *number = latest ? latest->number : 0;
    if (!latest || parsed_schema(session, &latest->schema, schema, error))
        return true;
    *schema = NULL;
    return error->code == ERROR_INVALID_SCHEMA;
}

static bool vet_subject(Session *session, const ContractObject *object, Subject subject,
                        Error *error)
{
    Subject target = subject;
    if (!names_vet_subject(&session->registry->limits, subject, error))
        return error_wrap(error, "the object \"%.*s\" cannot be bound", STR_ARG(object->name));
    TRY(principal_require_subject(session->principal, subject, error));
    TRY(names_follow_alias(session, &target, error));
    return str_equal(target.name, subject.name) ||
           error_set(error, ERROR_INVALID_SUBJECT,
                     "the subject \"%.*s\" is only an alias: bind the object \"%.*s\" to the "
                     "subject that it stands for",
                     STR_ARG(subject.name), STR_ARG(object->name));
}

bool binding_is_live(Session *session, const SubjectBinding *binding, bool *is_bound, Error *error)
{
    Ledger owner;
    const ContractObject *object = NULL;
    TRY(ledger_load(session, binding->contract, &owner, error));
    for (size_t i = 0; i < owner.majors.count && !object; i++)
        TRY(ledger_bound_object(&owner, owner.majors.items[i], binding->subject, &object, error));
    *is_bound = object != NULL;
    return true;
}

static bool subject_has_moved_on(Session *session, const ContractObject *object, int64_t major,
                                 bool *has_moved, Error *error)
{
    Subject subject = ledger_subject_of(session->arena, object);
    SubjectBinding binding;
    const Schema *schema;
    int32_t number;
    TRY(binding_latest_schema(session, subject, &schema, &number, error));
    TRY(staging_read_binding(session, subject, &binding, error));
    *has_moved = binding.settled_major > major ||
                 (schema && contract_disagreements(session->arena, object, schema).count > 0);
    return true;
}

bool binding_has_moved_on(const Ledger *ledger, ContractVersion *version, bool *has_moved,
                          Error *error)
{
    const Contract *contract;
    *has_moved = false;
    TRY(ledger_read(ledger, version, &contract, error));
    for (size_t i = 0; i < contract->objects.count && !*has_moved; i++) {
        const ContractObject *object = &contract->objects.items[i];
        if (object->subject.data)
            TRY(subject_has_moved_on(ledger->session, object, version->semver.major, has_moved,
                                     error));
    }
    return true;
}

static Finding subject_taken(const Session *session, const ContractObject *object,
                             const SubjectBinding *binding)
{
    Str owner = STR("another contract");
    if (principal_covers(session->principal, binding->contract))
        owner = str_format(session->arena, "the contract \"%.*s\"", STR_ARG(binding->contract));
    return (Finding){
        .rule = FINDING_CONTRACT_SUBJECT_TAKEN,
        .severity = SEVERITY_BREAKING,
        .path = object->name,
        .message = str_format(session->arena, "the subject \"%.*s\" is bound to %.*s",
                              STR_ARG(binding->subject), STR_ARG(owner)),
        .fix = STR("a subject has one contract: publish a version of that one, or retire it first"),
    };
}

static Finding unreadable(Arena *arena, const ContractObject *object, Subject subject,
                          int32_t number)
{
    return (Finding){
        .rule = FINDING_VERSION_UNREADABLE,
        .severity = SEVERITY_UNPROVEN,
        .path = object->name,
        .message =
            str_format(arena, "version %d of %.*s was not compared, since it cannot be parsed",
                       number, STR_ARG(subject.name)),
        .fix = STR("register a version that can be parsed first"),
        .version = number,
    };
}

/* A subject that has not taken up a major yet disagrees with each of its versions in the same way,
 * which is no reason to refuse the next. */
static bool compare_with_schema(BindingCheck *check, const ContractObject *object, Subject subject,
                                Error *error)
{
    Arena *arena = check->ledger->session->arena;
    const Schema *schema;
    int32_t number;
    const ContractObject *before = NULL;
    TRY(binding_latest_schema(check->ledger->session, subject, &schema, &number, error));
    if (!schema && number > 0)
        LIST_PUSH(arena, &check->findings, unreadable(arena, object, subject, number));
    if (!schema)
        return true;
    if (check->previous)
        TRY(ledger_bound_object(check->ledger, check->previous, subject.name, &before, error));
    FindingList findings = contract_unfounded_promises(arena, object, schema);
    if (before)
        findings = findings_without(arena, findings, contract_disagreements(arena, before, schema));

    Str name = str_format(arena, "version %d of %.*s", number, STR_ARG(subject.name));
    LIST_PUSH(arena, &check->names, (SchemaName){schema, name});
    for (size_t i = 0; i < MIN_OF(findings.count, COMPARISON_MAX_FINDINGS); i++) {
        findings.items[i].version = number;
        LIST_PUSH(arena, &check->findings, findings.items[i]);
    }
    return true;
}

static bool check_subject(BindingCheck *check, const ContractObject *object, Subject subject,
                          Error *error)
{
    Session *session = check->ledger->session;
    int64_t major = check->contract->semver.major;
    SubjectBinding binding;
    bool is_taken = false;
    TRY(vet_subject(session, object, subject, error));
    session_rely_on(session, dependency_on_subject(subject));
    TRY(staging_read_binding(session, subject, &binding, error));
    bool is_ours = str_equal(binding.contract, check->ledger->id);
    if (binding.contract.data && !is_ours)
        TRY(binding_is_live(session, &binding, &is_taken, error));
    if (is_taken) {
        LIST_PUSH(session->arena, &check->findings, subject_taken(session, object, &binding));
        return true;
    }
    if (!is_ours)
        LIST_PUSH(session->arena, &check->bindings,
                  (SubjectBinding){subject.name, check->ledger->id, major});
    bool comes_before_its_schema =
        is_ours && major > binding.settled_major && !ledger_major(check->ledger, major);
    if (comes_before_its_schema || !check->compares_schemas)
        return true;
    return compare_with_schema(check, object, subject, error);
}

bool binding_check(BindingCheck *check, Error *error)
{
    Arena *arena = check->ledger->session->arena;
    HashMap seen = {0};
    for (size_t i = 0; i < check->contract->objects.count; i++) {
        const ContractObject *object = &check->contract->objects.items[i];
        if (!object->subject.data)
            continue;
        Subject subject = ledger_subject_of(arena, object);
        const ContractObject *other = hash_map_add(arena, &seen, subject.name, object);
        if (other)
            return error_set(error, ERROR_UNPROCESSABLE,
                             "the objects \"%.*s\" and \"%.*s\" are both bound to the subject "
                             "\"%.*s\", which can keep the promise of only one",
                             STR_ARG(other->name), STR_ARG(object->name), STR_ARG(subject.name));
        TRY(check_subject(check, object, subject, error));
    }
    return true;
}
