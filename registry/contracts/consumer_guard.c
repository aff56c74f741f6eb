#include "registry/contracts/consumer_guard.h"

#include <inttypes.h>

#include "registry/contracts/adoption.h"
#include "registry/contracts/binding.h"

static bool continues_its_major(const ContractVersion *version)
{
    Semver previous;
    return version->stored.previous.data && semver_parse(version->stored.previous, &previous) &&
           previous.major == version->semver.major;
}

/* By its number, 2.0.0 may differ from 2.0.0-rc.1 in any way. But consent is for a whole major, so
 * those who have it already would never be asked. */
static void object_to_unasked(const Adoption *adoption, const ContractVersion *version,
                              const ContractDiff *diff, FindingList *findings)
{
    Arena *arena = adoption->ledger->session->arena;
    StrList names = {0};
    for (size_t i = 0; i < adoption->consumers.count; i++) {
        const Consumer *consumer = &adoption->consumers.items[i];
        if (consumer->holds == version && contract_diff_affects(diff, consumer->fields))
            LIST_PUSH(arena, &names, consumer->stored.name);
    }
    if (names.count == 0)
        return;
    Finding finding = {
        .rule = FINDING_CONTRACT_PRERELEASE_IN_FORCE,
        .severity = SEVERITY_BREAKING,
        .path = STR("version"),
        .message =
            str_format(arena, "the change is major (%s), and %.*s is in force for %s",
                       diff->changes.items[0].message.data, STR_ARG(version->stored.previous),
                       consumers_in_words(arena, names).data),
        .fix = str_format(arena, "retire %.*s first, or call it %" PRId64 ".0.0",
                          STR_ARG(version->stored.previous), ledger_unused_major(adoption->ledger)),
    };
    LIST_PUSH(arena, findings, finding);
}

/* A promise that the next major lacks makes its consumers need the old one again. */
static bool object_to_revival(const Adoption *adoption, ContractVersion *version,
                              FindingList *findings, Error *error)
{
    const Ledger *ledger = adoption->ledger;
    Arena *arena = ledger->session->arena;
    bool has_moved;
    TRY(binding_has_moved_on(ledger, version, &has_moved, error));
    if (!has_moved)
        return true;
    Finding finding = {
        .rule = FINDING_CONTRACT_MAJOR_ENDED,
        .severity = SEVERITY_BREAKING,
        .message =
            str_format(arena,
                       "major %" PRId64 " is closed and its subject has moved on, but "
                       "this would put it back in force for %s",
                       version->semver.major,
                       consumers_in_words(arena, adoption_waited_for(adoption, version)).data),
        .fix = str_format(arena, "make the same promise in a version after %.*s first",
                          STR_ARG(ledger_latest(ledger)->stored.version)),
    };
    LIST_PUSH(arena, findings, finding);
    return true;
}

bool consumer_guard_judge(const Ledger *ledger, ContractVersion *version, const ContractDiff *diff,
                          int64_t governing_major, FindingList *findings, Error *error)
{
    Adoption adoption;
    if (!contract_version_is_live(version) || !continues_its_major(version))
        return true;
    TRY(adoption_load(ledger, &adoption, error));
    if (diff->bump == BUMP_MAJOR)
        object_to_unasked(&adoption, version, diff, findings);
    if (version->semver.major < governing_major && adoption_is_in_force(&adoption, version))
        TRY(object_to_revival(&adoption, version, findings, error));
    return true;
}
