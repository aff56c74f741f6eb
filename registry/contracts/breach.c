#include "registry/contracts/breach.h"

#include <inttypes.h>

#include "base/clock.h"
#include "compat/comparison.h"
#include "contracts/agreement.h"
#include "registry/contracts/binding.h"

static Arena *arena_of(const Transition *transition)
{
    return transition->adoption->ledger->session->arena;
}

/* Only what this change breaks. A major comes before its schema, so what does not fit it yet is no
 * reason to refuse other changes meanwhile. */
static FindingList newly_broken(const Transition *transition, const ContractObject *object)
{
    Arena *arena = arena_of(transition);
    FindingList broken =
        contract_broken_promises(arena, object, transition->before, transition->after);
    if (!transition->before || broken.count == 0)
        return broken;
    return findings_without(arena, broken,
                            contract_disagreements(arena, object, transition->before));
}

static HashMap paths_of(Arena *arena, FindingList findings)
{
    HashMap paths = {0};
    for (size_t i = 0; i < findings.count; i++)
        hash_map_put(arena, &paths, findings.items[i].path, &findings.items[i]);
    return paths;
}

/* That path, or one of what holds it. */
static bool has_path(const HashMap *paths, Str path)
{
    Str last;
    while (!hash_map_get(paths, path)) {
        if (!str_split_last(path, '.', &path, &last))
            return false;
    }
    return true;
}

/* The paths at which the subject's latest schema does not fit `object`. */
static HashMap unmet_paths(const Transition *transition, const ContractObject *object)
{
    Arena *arena = arena_of(transition);
    if (!transition->before)
        return (HashMap){0};
    return paths_of(arena, contract_disagreements(arena, object, transition->before));
}

/* Where the subject cannot have kept two majors in force at once, the older one has the say.
 * Nor is a field reported for both. */
static FindingList without_those_of_older(const Transition *transition, size_t index,
                                          FindingList broken)
{
    for (size_t i = 0; i < index && broken.count > 0; i++) {
        const BoundMajor *older = &transition->majors.items[i];
        HashMap unmet_older = unmet_paths(transition, older->object);
        HashMap unmet_newer = unmet_paths(transition, transition->majors.items[index].object);
        HashMap reported = paths_of(arena_of(transition), newly_broken(transition, older->object));
        FindingList rest = {0};
        for (size_t k = 0; k < broken.count; k++) {
            Str path = broken.items[k].path;
            bool is_disputed = has_path(&unmet_older, path) || has_path(&unmet_newer, path) ||
                               has_path(&reported, path);
            if (!is_disputed || !contract_find_property(older->version->contract, path))
                LIST_PUSH(arena_of(transition), &rest, broken.items[k]);
        }
        broken = rest;
    }
    return broken;
}

static Str sunset_clause(Arena *arena, const ContractVersion *version)
{
    if (version->deprecation)
        return str_concat(arena, STR("wait for the sunset on "),
                          clock_format(arena, version->deprecation->sunset));
    return str_format(arena, "deprecate major %" PRId64 " and wait for its sunset",
                      version->semver.major);
}

/* The change has been proposed, and is waiting for consent. */
static void explain_wait(const Transition *transition, const ContractVersion *version,
                         Finding *finding)
{
    Arena *arena = arena_of(transition);
    const Ledger *ledger = transition->adoption->ledger;
    StrList names = adoption_waited_for(transition->adoption, version);
    Str words = consumers_in_words(arena, names);
    finding->message = str_format(arena, "%.*s; the contract %.*s %.*s is still in force for %.*s",
                                  STR_ARG(finding->message), STR_ARG(ledger->id),
                                  STR_ARG(version->stored.version), STR_ARG(words));
    finding->fix =
        str_format(arena, "get a sign-off of %.*s from %.*s, or %s, or use a new subject",
                   STR_ARG(ledger_latest(ledger)->stored.version), STR_ARG(words),
                   sunset_clause(arena, version).data);
}

/* No published major allows the change. */
static void explain_need_for_major(const Transition *transition, const ContractVersion *version,
                                   Finding *finding)
{
    Arena *arena = arena_of(transition);
    const Ledger *ledger = transition->adoption->ledger;
    StrList names =
        adoption_readers_of(transition->adoption, (StrList){.items = &finding->path, .count = 1});
    Str reliance = STR("");
    if (names.count > 0)
        reliance = str_format(arena, ", and %s %s on it", consumers_in_words(arena, names).data,
                              names.count == 1 ? "relies" : "rely");
    finding->message =
        str_format(arena, "%.*s; the contract %.*s %.*s is in force%s", STR_ARG(finding->message),
                   STR_ARG(ledger->id), STR_ARG(version->stored.version), reliance.data);
    if (finding->rule == FINDING_CONTRACT_FIELD_RENUMBERED) { /* no major can allow that */
        finding->fix = str_concat(arena, finding->fix, STR("; or use a new subject"));
        return;
    }
    finding->fix = str_format(arena,
                              "keep the field as the contract has it; or publish the change as "
                              "major %" PRId64 " first%s; or use a new subject",
                              ledger_unused_major(ledger),
                              names.count ? ", then get a sign-off or wait out a sunset" : "");
}

static void append_all(Arena *arena, StrList *list, StrList more)
{
    for (size_t i = 0; i < more.count; i++)
        LIST_PUSH(arena, list, more.items[i]);
}

const BoundMajor *transition_newest_major(const Transition *transition)
{
    const BoundMajor *last = &transition->majors.items[transition->majors.count - 1];
    return last->version == ledger_latest(transition->adoption->ledger) ? last : NULL;
}

/* What the newest major would refuse too, so that no sign-off would help. */
static FindingList broken_for_newest(const Transition *transition)
{
    const BoundMajor *newest = transition_newest_major(transition);
    if (!newest)
        return (FindingList){0};
    return contract_broken_promises(arena_of(transition), newest->object, transition->before,
                                    transition->after);
}

static Finding too_early(Str path, Str message)
{
    return (Finding){.rule = FINDING_CONTRACT_MAJOR_NOT_RELEASED,
                     .severity = SEVERITY_BREAKING,
                     .path = path,
                     .message = message};
}

static const BoundMajor *proposed_major(const Transition *transition)
{
    bool has_choice = transition->majors.count > 1 && transition->before;
    return has_choice ? transition_newest_major(transition) : NULL;
}

/* A schema may ask more than its contract. But where requiring a field is the very thing that the
 * consumers have been asked to agree to, it waits for them. */
static void add_early_requirements(const Transition *transition, const HashMap *beyond_newest,
                                   FindingList *findings)
{
    Arena *arena = arena_of(transition);
    const BoundMajor *proposed = proposed_major(transition);
    if (!proposed)
        return;
    HashMap reported = paths_of(arena, *findings);
    FindingList unmet = contract_disagreements(arena, proposed->object, transition->before);
    for (size_t i = 0; i < unmet.count; i++) {
        Str path = unmet.items[i].path;
        const ContractProperty *promised =
            contract_find_property(transition->majors.items[0].version->contract, path);
        if (unmet.items[i].rule != FINDING_CONTRACT_FIELD_NULLABLE || !promised ||
            promised->required || has_path(beyond_newest, path) || has_path(&reported, path))
            continue;
        Str message = str_format(arena, "%.*s is made required, as version %.*s proposes",
                                 STR_ARG(path), STR_ARG(proposed->version->stored.version));
        LIST_PUSH(arena, findings, too_early(path, message));
    }
}

FindingList breach_find_early_start(const Transition *transition, StrList *consumers)
{
    Arena *arena = arena_of(transition);
    const BoundMajor *proposed = proposed_major(transition);
    const ContractVersion *held = transition->majors.items[0].version;
    FindingList findings = {0};
    if (!proposed || broken_for_newest(transition).count > 0)
        return findings;
    Str message = str_format(arena, "the schema fits version %.*s, but may not pass its level yet",
                             STR_ARG(proposed->version->stored.version));
    LIST_PUSH(arena, &findings, too_early(STR(""), message));
    explain_wait(transition, held, findings.items);
    append_all(arena, consumers, adoption_waited_for(transition->adoption, held));
    return findings;
}

/* Past the findings that are shown, a breach only adds to who is named. */
static void find_for_major(const Transition *transition, size_t index, const HashMap *beyond_newest,
                           FindingList *findings, StrList *consumers)
{
    Arena *arena = arena_of(transition);
    const BoundMajor *bound = &transition->majors.items[index];
    FindingList broken =
        without_those_of_older(transition, index, newly_broken(transition, bound->object));
    StrList unproposed = {0};
    bool waits = false;
    if (index == 0)
        add_early_requirements(transition, beyond_newest, &broken);
    for (size_t i = 0; i < broken.count; i++) {
        Finding *finding = &broken.items[i];
        bool is_proposed = !has_path(beyond_newest, finding->path);
        waits |= is_proposed;
        if (!is_proposed)
            LIST_PUSH(arena, &unproposed, finding->path);
        if (findings->count < COMPARISON_MAX_FINDINGS) {
            (is_proposed ? explain_wait : explain_need_for_major)(transition, bound->version,
                                                                  finding);
            LIST_PUSH(arena, findings, *finding);
        }
    }
    if (waits)
        append_all(arena, consumers, adoption_waited_for(transition->adoption, bound->version));
    if (unproposed.count > 0)
        append_all(arena, consumers, adoption_readers_of(transition->adoption, unproposed));
}

FindingList breach_find(const Transition *transition, StrList *consumers)
{
    HashMap beyond_newest = paths_of(arena_of(transition), broken_for_newest(transition));
    FindingList findings = {0};

    /* A first schema has promised nothing to those who have gone ahead to a later major. */
    size_t count = transition->before ? transition->majors.count : 1;
    for (size_t i = 0; i < count; i++)
        find_for_major(transition, i, &beyond_newest, &findings, consumers);
    return findings;
}

bool breach_departs_from(const Transition *transition, const ContractObject *object)
{
    HashMap unmet = unmet_paths(transition, object);
    FindingList broken = newly_broken(transition, object);
    for (size_t i = 0; i < broken.count; i++) {
        if (!has_path(&unmet, broken.items[i].path))
            return true;
    }
    return false;
}
