#include "contracts/classify.h"

#include "contracts/changes/differ.h"
#include "contracts/document.h"

static int compare_bumps(const void *left, const void *right)
{
    return (int)((const ContractChange *)right)->bump - (int)((const ContractChange *)left)->bump;
}

static const Json *without_version(Arena *arena, const Json *document)
{
    if (document->kind != JSON_OBJECT)
        return document;
    Json *copy = json_shallow_copy(arena, document);
    json_remove(arena, copy, STR("version"));
    return copy;
}

ContractDiff contract_diff(Arena *arena, const Contract *older, const Contract *newer)
{
    Differ differ = {.arena = arena, .older = older, .newer = newer};
    Site whole = {"contract", .label = STR("the contract"), older->source, newer->source};
    diff_objects(&differ);
    diff_service_levels(&differ);
    differ_compare_other_keys(&differ, &whole, "version schema slaProperties", "servers price");
    if (differ.changes.count == 0 && !document_equal(without_version(arena, older->source),
                                                     without_version(arena, newer->source)))
        differ_add(&differ, &whole, "described", BUMP_PATCH,
                   "says the same in another order or in other words");

    ContractDiff diff = {.changes = differ.changes};
    list_sort(diff.changes.items, diff.changes.count, sizeof(ContractChange), compare_bumps);
    if (diff.changes.count > 0)
        diff.bump = diff.changes.items[0].bump;
    if (older->has_semver && newer->has_semver)
        diff.claimed = semver_bump_between(older->semver, newer->semver);
    return diff;
}

FindingList contract_judge_version(Arena *arena, const Contract *older, const Contract *newer,
                                   const ContractDiff *diff)
{
    FindingList findings = {0};
    int order = semver_compare(newer->semver, older->semver);
    if (order >= 0 && diff->claimed >= diff->bump)
        return findings;
    Str enough = semver_format(arena, semver_bumped(older->semver, diff->bump));
    Finding finding = {.rule = FINDING_VERSION_TOO_LOW,
                       .severity = SEVERITY_BREAKING,
                       .path = STR("version"),
                       .fix = str_format(arena, "call it %s", enough.data)};
    if (order < 0)
        finding.message = str_format(arena, "version %.*s cannot follow %.*s, which is later",
                                     STR_ARG(newer->version), STR_ARG(older->version));
    else if (order == 0)
        finding.message = str_format(arena, "the version is still %.*s, but the change is %s (%s)",
                                     STR_ARG(newer->version), bump_name(diff->bump),
                                     diff->changes.items[0].message.data);
    else
        finding.message =
            str_format(arena, "%.*s to %.*s is a %s bump, but the change is %s (%s)",
                       STR_ARG(older->version), STR_ARG(newer->version), bump_name(diff->claimed),
                       bump_name(diff->bump), diff->changes.items[0].message.data);
    LIST_PUSH(arena, &findings, finding);
    return findings;
}

static bool touches(const ContractChange *change, StrList fields)
{
    for (size_t i = 0; i < change->fields.count; i++) {
        for (size_t k = 0; k < fields.count; k++) {
            if (contract_paths_overlap(change->fields.items[i], fields.items[k]))
                return true;
        }
    }
    return change->fields.count == 0 || fields.count == 0;
}

bool contract_diff_affects(const ContractDiff *diff, StrList fields)
{
    for (size_t i = 0; i < diff->changes.count; i++) {
        const ContractChange *change = &diff->changes.items[i];
        if (change->bump == BUMP_MAJOR && touches(change, fields))
            return true;
    }
    return diff->bump < BUMP_MAJOR && diff->claimed == BUMP_MAJOR;
}
