#include "registry/contracts/joint_check.h"

#include "compat/comparison.h"
#include "contracts/agreement.h"
#include "registry/contracts/publication.h"

static Str key_of(Arena *arena, const Finding *finding)
{
    return str_format(arena, "%s %.*s", finding_rule_name(finding->rule), STR_ARG(finding->path));
}

/* Those that the promise has not reported already, in its own words. */
static void add_disagreements(Check *check, const ContractObject *object)
{
    Arena *arena = check->arena;
    FindingList findings = contract_disagreements(arena, object, check->proposed);
    HashMap reported = {0};
    for (size_t i = 0; i < check->findings.count; i++)
        hash_map_put(arena, &reported, key_of(arena, &check->findings.items[i]), check);
    for (size_t i = 0; i < MIN_OF(findings.count, COMPARISON_MAX_FINDINGS); i++) {
        if (!hash_map_get(&reported, key_of(arena, &findings.items[i])))
            check_add(check, findings.items[i]);
    }
}

bool joint_check(Session *session, const Submission *submission, Str bytes,
                 Registration *registration, Error *error)
{
    Arena *arena = session->arena;
    Proposal proposal = {.schemas_come_too = true};
    Publication publication;
    if (!publication_read(session, bytes, &proposal.contract, error))
        return error_wrap(error, "the contract");
    const ContractObject *object =
        contract_object_bound_to(arena, proposal.contract, submission->subject.name);
    if (!object)
        return error_set(error, ERROR_UNPROCESSABLE,
                         "the contract \"%.*s\" binds no object to the subject \"%.*s\"",
                         STR_ARG(proposal.contract->id), STR_ARG(submission->subject.name));
    TRY(publication_try(session, &proposal, &publication, error));

    Submission joined = *submission;
    if (publication.outcome == PUBLICATION_ALLOWED && contract_version_is_live(publication.version))
        joined.pending_contract = &publication.ledger;
    TRY(registration_try(session, &joined, registration, error));

    /* A schema that is known adds no version, so the contract is judged as any other. */
    Check *check = &registration->verdict.check;
    proposal.schemas_come_too = registration->outcome != REGISTRATION_KNOWN;
    if (proposal.schemas_come_too || registration->is_revert)
        add_disagreements(check, object);
    if (!proposal.schemas_come_too)
        TRY(publication_try(session, &proposal, &publication, error));

    StrList *affected = &registration->verdict.promise.affected_consumers;
    for (size_t i = 0; i < publication.findings.count; i++)
        check_add(check, publication.findings.items[i]);
    if (!registration->verdict.promise.is_broken) {
        for (size_t i = 0; i < publication.affected_consumers.count; i++)
            LIST_PUSH(arena, affected, publication.affected_consumers.items[i]);
        str_list_sort_unique(affected);
    }
    registration->verdict.promise.binding.contract = proposal.contract->id;
    if (!check->compatible)
        registration->outcome = REGISTRATION_REFUSED;
    return true;
}
