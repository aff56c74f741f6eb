#include "cli/contracts/history.h"

#include "base/json_build.h"
#include "cli/schemas/results.h"
#include "contracts/document.h"
#include "report/contract_report.h"
#include "report/findings_json.h"

typedef struct {
    Str name;
    const Contract *contract; /* NULL if it could never have been published */
    const FileError *failure; /* if it cannot be read */
    bool is_followed;         /* a file was compared with it */
} Version;

typedef LIST_OF(Version *) Versions;

typedef struct {
    Workspace *workspace;
    const PairingPlan *plan;
    HashMap by_path;   /* a Version for each earlier file that was read */
    HashMap by_id;     /* the Versions at the places that are checked */
    HashMap elsewhere; /* the same for all of the earlier folder, once that is needed */
    bool has_looked_elsewhere;
} History;

/* Without linting, so that the change which mends a contract is still compared with it. */
static Version *read_version(History *history, Str path)
{
    Workspace *workspace = history->workspace;
    Arena *arena = workspace->arena;
    Version *version = hash_map_get(&history->by_path, path);
    if (version)
        return version;
    version = ARENA_NEW(arena, Version);
    hash_map_put(arena, &history->by_path, path, version);
    FileError failure = {0};
    const SchemaFile *file;
    const Json *document;
    if (workspace_read(workspace, path, &file, &failure) &&
        document_read(arena, file->text, (size_t)workspace->limits.depth, &document,
                      &failure.error)) {
        const Contract *contract = contract_from_document(arena, file->text, document);
        version->contract = contract->id.length && contract->has_semver ? contract : NULL;
    } else {
        failure.file = file;
        version->failure = arena_copy(arena, &failure, sizeof failure);
    }
    version->name = file->folder.data ? file->name : STR("the old contract");
    return version;
}

static void add_version(Arena *arena, HashMap *by_id, Version *version)
{
    if (!version->contract)
        return;
    Versions *versions = hash_map_get(by_id, version->contract->id);
    if (!versions) {
        versions = ARENA_NEW(arena, Versions);
        hash_map_put(arena, by_id, version->contract->id, versions);
    }
    LIST_PUSH(arena, versions, version);
}

/* A contract that was moved in from another folder is no new one. */
static bool find_versions(History *history, Str id, const Versions **versions, Error *error)
{
    *versions = hash_map_get(&history->by_id, id);
    if (*versions)
        return true;
    if (!history->has_looked_elsewhere) {
        SourceList sources = {0};
        TRY(workspace_sources(history->workspace, history->plan->earlier_folder, &sources, error));
        for (size_t i = 0; i < sources.count; i++) {
            if (sources.items[i].is_contract)
                add_version(history->workspace->arena, &history->elsewhere,
                            read_version(history, sources.items[i].path));
        }
        history->has_looked_elsewhere = true;
    }
    *versions = hash_map_get(&history->elsewhere, id);
    return true;
}

/* Its own number, else its own major, else any. */
static int closeness(const Version *version, Semver semver)
{
    Semver own = version->contract->semver;
    return (semver_compare(own, semver) == 0) + (own.major == semver.major);
}

/* The newest of the closest. Among equals, the file at the same path comes first. */
static Version *choose_previous(const Versions *versions, Semver semver, const Version *at_path)
{
    Version *best = NULL;
    for (size_t i = 0; versions && i < versions->count; i++) {
        Version *version = versions->items[i];
        int order = best ? closeness(version, semver) - closeness(best, semver) : 1;
        if (order == 0)
            order = semver_compare(version->contract->semver, best->contract->semver);
        if (order > 0 || (order == 0 && version == at_path))
            best = version;
    }
    return best;
}

static bool vet_named(const Version *named, const Contract *contract, Error *error)
{
    if (!named->contract)
        return error_set(error, ERROR_UNPROCESSABLE,
                         "%.*s is not a contract with an id and a semantic version, such as 1.0.0",
                         STR_ARG(named->name));
    return str_equal(named->contract->id, contract->id) ||
           error_set(error, ERROR_UNPROCESSABLE,
                     "these are not versions of one contract: the id was \"%.*s\" and is \"%.*s\"",
                     STR_ARG(named->contract->id), STR_ARG(contract->id));
}

static bool find_previous(History *history, const Contract *contract, Version *at_path,
                          Version **previous, Error *error)
{
    const Versions *versions;
    if (at_path && !history->plan->earlier_folder.data) {
        *previous = at_path;
        return vet_named(at_path, contract, error);
    }
    TRY(find_versions(history, contract->id, &versions, error));
    *previous = choose_previous(versions, contract->semver, at_path);
    return true;
}

static void judge_entry(History *history, ContractEntry *entry, Version *at_path)
{
    Arena *arena = history->workspace->arena;
    Version *previous;
    Error error;
    if (at_path && at_path->failure) {
        entry->result = result_of_failure(arena, entry->source.path, at_path->failure);
        entry->result.is_contract = true;
        return;
    }
    if (!find_previous(history, entry->contract, at_path, &previous, &error)) {
        contract_entry_fail(history->workspace, entry, &error);
        return;
    }
    entry->previous = previous ? previous->contract : NULL;
    contract_entry_conclude(arena, entry,
                            contract_compare(arena, entry->previous, entry->contract));
    entry->result.outcome = previous ? FILE_JUDGED : FILE_NEW;
    if (previous)
        previous->is_followed = true;
    if (previous && previous != at_path)
        entry->result.message = str_concat(arena, STR("compared with "), previous->name);
    else if (at_path && !at_path->contract)
        entry->result.message =
            str_format(arena, "%.*s has no id or no semantic version, so it was never published",
                       STR_ARG(at_path->name));

    /* Two new versions are published one after the other. */
    if (contract_entry_passed(entry)) {
        Version version = {entry->result.file, entry->contract};
        add_version(arena, &history->by_id, arena_copy(arena, &version, sizeof version));
    }
}

static FileResult refuse_removal(Arena *arena, Str place, const Contract *contract,
                                 const ContractEntry *successor)
{
    Finding finding = {
        .rule = FINDING_CONTRACT_REMOVED,
        .severity = SEVERITY_BREAKING,
        .path = STR("id"),
        .message =
            str_format(arena, "the contract \"%.*s\" %.*s is %.*s, but no file has it any more",
                       STR_ARG(contract->id), STR_ARG(contract->version),
                       STR_ARG(contract->status.length ? contract->status : STR("active"))),
        .fix = str_format(
            arena,
            "%s; to end it, run \"treaty contract deprecate\" and first merge a version with "
            "\"status: retired\", or pass over its file with --exclude",
            successor ? "keep its id, and give a new contract a file of its own"
                      : "restore the file"),
    };
    const Json *findings = findings_json(arena, (FindingList){&finding, 1}, NULL, (SchemaNames){0});
    Json *report = contract_check_json(arena, NULL, contract, NULL, findings);
    json_put(arena, report, "removed", json_boolean(true));
    return (FileResult){place, FILE_REMOVED, .is_contract = true, .report = report};
}

/* `newest` has the newest current version of each contract, and `entries` each entry by path. */
static void judge_removal(History *history, EarlierContract earlier, const HashMap *newest,
                          const HashMap *entries, FileResults *removed)
{
    Arena *arena = history->workspace->arena;
    const Version *version = read_version(history, earlier.path);
    const Contract *contract = version->contract;
    const ContractEntry *successor = hash_map_get(entries, earlier.place);
    if (version->is_followed || (successor && successor->result.outcome == FILE_FAILED))
        return;
    const Contract *later = contract ? hash_map_get(newest, contract->id) : NULL;
    if (version->failure)
        LIST_PUSH(arena, removed, result_of_failure(arena, earlier.place, version->failure));
    else if (contract && contract_is_promised(contract) &&
             (!later || semver_compare(later->semver, contract->semver) < 0))
        LIST_PUSH(arena, removed, refuse_removal(arena, earlier.place, contract, successor));
    else if (!successor)
        LIST_PUSH(arena, removed, result_of_removal(version->name));
}

void contract_history_judge(Workspace *workspace, const PairingPlan *plan, ContractSet set,
                            FileResults *removed)
{
    Arena *arena = workspace->arena;
    History history = {workspace, plan};
    HashMap by_place = {0};
    for (size_t i = 0; i < plan->earlier_contracts.count; i++) {
        EarlierContract earlier = plan->earlier_contracts.items[i];
        Version *version = read_version(&history, earlier.path);
        add_version(arena, &history.by_id, version);
        hash_map_put(arena, &by_place, earlier.place, version);
    }
    HashMap newest = {0};
    HashMap entries = {0};
    for (size_t i = 0; i < set.count; i++) {
        ContractEntry *entry = &set.items[i];
        hash_map_put(arena, &entries, entry->source.path, entry);
        if (!entry->contract)
            continue;
        hash_map_put(arena, &newest, entry->contract->id, entry->contract);
        judge_entry(&history, entry, hash_map_get(&by_place, entry->source.path));
    }
    for (size_t i = 0; plan->earlier_folder.data && i < plan->earlier_contracts.count; i++)
        judge_removal(&history, plan->earlier_contracts.items[i], &newest, &entries, removed);
}
