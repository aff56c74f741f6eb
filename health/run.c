#include "health/run.h"

#include <math.h>
#include <nettle/sha2.h>

#include "base/buffer.h"
#include "base/json_build.h"
#include "base/json_writer.h"
#include "base/word_table.h"
#include "model/datum_json.h"

Run run_new(RunSource source)
{
    Run run = {.source = source, .records = -1, .invalid = -1};
    for (size_t i = 0; i < LEVEL_KIND_COUNT; i++)
        run.levels[i] = (RunLevel){.measured = NAN, .objective = NAN};
    return run;
}

KnownKind known_kind_named(Str kind)
{
    static const char *const names[] = {
        [KNOWN_BUILD] = CHECK_BUILD,     [KNOWN_SERVICE_LEVEL] = CHECK_SERVICE_LEVEL,
        [KNOWN_FRESHNESS] = "freshness", [KNOWN_ROW_COUNT] = "rowCount",
        [KNOWN_TEXT] = "text",           [KNOWN_CUSTOM] = "custom",
    };
    return WORD_TABLE_FIND(names, kind);
}

RunCheck run_check_new(Str id, Str kind, CheckOutcome outcome)
{
    return (RunCheck){
        .id = id,
        .kind = kind,
        .known_kind = known_kind_named(kind),
        .outcome = outcome,
        .count = -1,
        .total = -1,
        .measured = NAN,
    };
}

bool run_kind_is_for_others(KnownKind kind)
{
    return kind == KNOWN_TEXT || kind == KNOWN_CUSTOM;
}

static RunCheck check_of_batch(const DataCheck *found, Str object)
{
    RunCheck check = run_check_new(found->id, str_from(found->kind), found->outcome);
    check.object = object;
    check.field = found->field.length ? found->field : (Str){0};
    check.is_advisory = found->outcome == OUTCOME_NOT_EVALUATED &&
                        (!found->blocking || run_kind_is_for_others(check.known_kind));
    if (!run_check_was_evaluated(&check))
        return check;
    check.count = found->count;
    check.expectation = found->outcome == OUTCOME_PASSED ? (Str){0} : found->expectation;
    check.unit = str_from(measured_unit_name(found->unit));
    check.measured = found->unit ? found->measured : NAN;
    return check;
}

void run_skip_level(Arena *arena, Run *run, Str id)
{
    RunCheck check = run_check_new(id, STR(CHECK_SERVICE_LEVEL), OUTCOME_SKIPPED);
    check.object = run->object;
    LIST_PUSH(arena, &run->checks, check);
}

Run run_of_batch(Arena *arena, const BatchResult *batch, const Profile *profile)
{
    Run run = run_new(SOURCE_TREATY);
    run.version = batch->contract->version;
    run.digest = run_contract_digest(arena, batch->contract);
    run.object = batch->object->name;
    run.records = batch->records;
    run.invalid = batch->invalid;
    run.is_incomplete = batch->is_incomplete;
    run.profile = profile;
    for (size_t i = 0; i < batch->checks.count; i++)
        LIST_PUSH(arena, &run.checks, check_of_batch(&batch->checks.items[i], run.object));
    for (size_t i = 0; i < batch->levels.count; i++) {
        if (batch->levels.items[i].outcome == OUTCOME_SKIPPED)
            run_skip_level(arena, &run, batch->levels.items[i].id);
    }
    return run;
}

RunResult run_result(const Run *run)
{
    RunResult result = RUN_PASSED;
    if (!run_is_whole(run))
        result = run->is_partial ? RUN_PARTIAL : RUN_INCOMPLETE;
    for (size_t i = 0; i < run->checks.count; i++) {
        const RunCheck *check = &run->checks.items[i];
        if (run_check_counts(check))
            return run->source == SOURCE_WATCH ? RUN_MISSED : RUN_FAILED;
        if (check->outcome == OUTCOME_FAILED)
            result = RUN_WAIVED;
        else if (check->outcome == OUTCOME_WARNING && result == RUN_PASSED)
            result = RUN_WARNING;
    }
    return result;
}

const char *run_result_name(RunResult result)
{
    static const char *const names[] = {"passed", "warning", "incomplete", "partial",
                                        "waived", "failed",  "missed"};
    return names[result];
}

static const char *const source_names[] = {
    [SOURCE_TREATY] = "treaty",
    [SOURCE_DATACONTRACT] = "datacontract-cli",
    [SOURCE_OPENLINEAGE] = "openlineage",
    [SOURCE_DBT] = "dbt",
    [SOURCE_WATCH] = "server",
};

const char *run_source_name(RunSource source)
{
    return source_names[source];
}

RunSource run_source_named(Str name)
{
    RunSource source = WORD_TABLE_FIND(source_names, name);
    return str_is(name, source_names[source]) ? source : SOURCE_WATCH;
}

const char *run_aside_name(SetAside aside)
{
    static const char *const names[] = {NULL, "draft", "retired", "unpublished", "readerMetrics"};
    return names[aside];
}

Str run_contract_digest(Arena *arena, const Contract *contract)
{
    static const char *const keys[] = {"schema", "slaProperties", "slaDefaultElement"};
    Json *terms = json_new_object(arena);
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        json_put(arena, terms, keys[i], json_get(contract->source, keys[i]));
    Str printed = json_print(arena, json_sorted(arena, terms), JSON_COMPACT);
    struct sha256_ctx context;
    char digest[SHA256_DIGEST_SIZE];
    sha256_init(&context);
    sha256_update(&context, printed.length, (const uint8_t *)printed.data);
    sha256_digest(&context, sizeof digest, (uint8_t *)digest);
    return str_skip(bytes_in_hexadecimal(arena, (Str){digest, sizeof digest}), strlen("0x"));
}

const char *level_kind_name(LevelKind kind)
{
    static const char *const names[] = {"freshness", "completeness", "validity"};
    return names[kind];
}

StrList run_objects(Arena *arena, const Run *run)
{
    StrList names = {0};
    if (run->object.data)
        LIST_PUSH(arena, &names, run->object);
    for (size_t i = 0; i < run->checks.count && !run->object.data; i++)
        LIST_PUSH(arena, &names, run->checks.items[i].object);
    str_list_sort_unique(&names);
    return names;
}

size_t run_count_evaluated(const Run *run)
{
    size_t count = 0;
    for (size_t i = 0; i < run->checks.count; i++)
        count += run_check_was_evaluated(&run->checks.items[i]);
    return count;
}

bool run_has_gap(const Run *run)
{
    for (size_t i = 0; i < run->checks.count; i++) {
        if (run_check_is_gap(&run->checks.items[i]))
            return true;
    }
    return false;
}

void run_add_said_failure(Arena *arena, Run *run)
{
    if (!run->is_said_to_fail || run_result(run) == RUN_FAILED)
        return;
    RunCheck check =
        run_check_new(STR(CHECK_SAID_TO_FAIL), STR(CHECK_SAID_TO_FAIL), OUTCOME_FAILED);
    check.object = run_objects(arena, run).items[0];
    check.expectation = STR("the reporter says that the run failed, and names no check");
    LIST_PUSH(arena, &run->checks, check);
}

bool run_only_measures(const Run *run)
{
    for (size_t i = 0; i < run->checks.count; i++) {
        if (run->checks.items[i].known_kind != KNOWN_SERVICE_LEVEL)
            return false;
    }
    return run->source == SOURCE_OPENLINEAGE;
}

void run_settle(Run *run)
{
    bool is_profile_alone = run->profile && run->checks.count == 0;
    if (run->is_incomplete)
        run->is_partial |= run->source == SOURCE_DATACONTRACT;
    else if (run_only_measures(run) || (run_count_evaluated(run) == 0 && !is_profile_alone))
        run->is_partial = true;
}

Str run_check_key(Arena *arena, Str id, Str space)
{
    return space.data ? str_concat_with(arena, id, '\n', space) : id;
}

HashMap run_checks_by_id(Arena *arena, const Run *run)
{
    HashMap checks = {0};
    for (size_t i = 0; i < run->checks.count; i++) {
        const RunCheck *check = &run->checks.items[i];
        hash_map_add(arena, &checks, check->id, check);
        if (check->space.data)
            hash_map_add(arena, &checks, run_check_key(arena, check->id, check->space), check);
    }
    return checks;
}
