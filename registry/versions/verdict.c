#include "registry/versions/verdict.h"

#include "registry/rules/rule_fields.h"
#include "registry/versions/lookup.h"
#include "registry/versions/metadata.h"
#include "registry/versions/reserved.h"

static CheckRules rules_of(const Session *session, const Config *config)
{
    return (CheckRules){
        .level = config->level,
        .lenient = config->lenient,
        .fail_on_warning = config->fail_on_warning,
        .budget = session->registry->limits.check_budget,
    };
}

Verdict verdict_start(Session *session, const Candidate *candidate, const Config *config,
                      bool verdict_only)
{
    CheckRules rules = rules_of(session, config);
    rules.verdict_only = verdict_only;
    return (Verdict){.check = check_start(session->arena, rules, candidate->schema),
                     .config = *config};
}

static Str version_name(Arena *arena, const Version *version)
{
    Buffer name = {.arena = arena};
    buffer_append(&name, STR("version "));
    buffer_append_integer(&name, version->number);
    return buffer_text(&name);
}

/* An import can bring a version that does not parse. An override gets past it, once and for all. */
static Finding unreadable(Arena *arena, const Version *version, const Error *cause)
{
    return (Finding){
        .rule = FINDING_VERSION_UNREADABLE,
        .severity = SEVERITY_UNPROVEN,
        .message = str_format(arena, "version %d was not compared, since it cannot be parsed: %s",
                              version->number, cause->message),
        .fix = STR("compare the two by hand and register with an override, or delete that version "
                   "if no data needs it"),
        .version = version->number,
        .against = version_name(arena, version),
    };
}

static bool compare_with(Session *session, Check *check, const Version *version, bool *goes_on,
                         Error *error)
{
    const Schema *earlier;
    if (parsed_schema(session, &version->schema, &earlier, error)) {
        *goes_on =
            check_against(check, earlier, version_name(session->arena, version), version->number);
        return true;
    }
    TRY(error->code == ERROR_INVALID_SCHEMA);
    check_add(check, unreadable(session->arena, version, error));
    *goes_on = false;
    return true;
}

static bool in_same_group(Arena *arena, Str group, const Candidate *candidate,
                          const Version *version)
{
    if (!group.data)
        return true;
    Str ours = metadata_property(arena, candidate->content.metadata, group);
    Str theirs = metadata_property(arena, version->schema.content.metadata, group);
    return !ours.data == !theirs.data && str_equal(ours, theirs);
}

/* `history` is ascending. A version that was let in over a refusal ends the way back, even once it
 * is deleted, since those after it were never checked against those before. */
static bool judge(Session *session, const Candidate *candidate, VersionList history,
                  Verdict *verdict, Error *error)
{
    bool goes_on = check_compares(&verdict->check);
    bool is_first = true;
    for (size_t i = history.count; i-- > 0 && (goes_on || is_first);) {
        const Version *version = &history.items[i];
        if (version->deleted) {
            goes_on &= is_first || !version->restarts_history;
            continue;
        }
        if (is_first && verdict->config.validate_fields)
            reserved_check_kept(&verdict->check, candidate->content.metadata, version);
        is_first = false;
        if (goes_on && in_same_group(session->arena, verdict->config.compatibility_group, candidate,
                                     version)) {
            TRY(compare_with(session, &verdict->check, version, &goes_on, error));
            goes_on &= !version->restarts_history;
        }
    }
    if (verdict->config.validate_fields)
        reserved_check_unused(&verdict->check, candidate->content.metadata);
    return true;
}

static bool judge_against_one(Session *session, const Candidate *candidate, const Version *version,
                              Verdict *verdict, Error *error)
{
    VersionList history = {0};
    if (version)
        LIST_PUSH(session->arena, &history, *version);
    return judge(session, candidate, history, verdict, error);
}

bool verdict_against_history(Session *session, Subject subject, const Candidate *candidate,
                             Verdict *verdict, Error *error)
{
    if (!verdict->config.level->transitive && !verdict->config.compatibility_group.data) {
        const Version *latest;
        TRY(lookup_try_version(session, subject, VERSION_LATEST, LIVE_ONLY, &latest, error));
        return judge_against_one(session, candidate, latest, verdict, error);
    }
    VersionList history;
    session_rely_on(session, dependency_on_subject(subject));
    TRY(versions_of_subject(&session->transaction, subject.name, LIVE_OR_DELETED, PAGE_ALL,
                            &history, error));
    return judge(session, candidate, history, verdict, error);
}

/* The rules that registering would give the candidate, so that the two agree under failOnWarning.
 */
static bool test_rules(Session *session, Candidate candidate, const Version *latest,
                       Verdict *verdict, Error *error)
{
    if (!verdict->config.fail_on_warning)
        return true;
    candidate_inherit(session->arena, &candidate, &verdict->config, latest, 0, false);
    return rule_fields_check(session, latest, &candidate.content, &verdict->check, error);
}

bool verdict_of_test(Session *session, const Submission *submission, int32_t number,
                     bool verdict_only, Verdict *verdict, Error *error)
{
    Subject subject = submission->subject;
    const Version *version = NULL;
    if (number != 0)
        TRY(lookup_try_version(session, subject, number, LIVE_ONLY, &version, error));
    if (number > 0 && !version)
        return error_set(error, ERROR_VERSION_NOT_FOUND, "Version %d not found in subject '%.*s'.",
                         number, STR_ARG(subject.name));
    Config config;
    Candidate candidate;
    TRY(config_in_force(session, subject, &config, error));
    TRY(candidate_parse(session, submission, &config, &candidate, error));
    TRY(candidate_vet(session, &candidate, &config, error));
    *verdict = verdict_start(session, &candidate, &config, verdict_only);
    if (number == 0)
        TRY(verdict_against_history(session, subject, &candidate, verdict, error));
    else
        TRY(judge_against_one(session, &candidate, version, verdict, error));
    if (number > 0 || (number == 0 && config.fail_on_warning))
        TRY(lookup_try_version(session, subject, VERSION_LATEST, LIVE_ONLY, &version, error));
    if (number > 0 && version && version->number != number)
        return true;
    TRY(test_rules(session, candidate, version, verdict, error));
    return promise_judge(session, subject, NULL, &verdict->check, &verdict->promise, error);
}

static Str finding_key(Arena *arena, const Finding *finding)
{
    return str_format(arena, "%s %d %.*s", finding_rule_name(finding->rule),
                      finding->is_intrinsic ? -1 : (int)finding->direction, STR_ARG(finding->path));
}

bool verdict_unenforced(Session *session, const Verdict *verdict, const Version *latest,
                        FindingList *findings, Error *error)
{
    Arena *arena = session->arena;
    CheckRules rules = rules_of(session, &verdict->config);
    rules.level = level_find(STR("FULL"));
    Check full = check_start(arena, rules, verdict->check.proposed);
    bool goes_on;
    TRY(compare_with(session, &full, latest, &goes_on, error));

    HashMap told = {0};
    FindingList enforced = verdict->check.findings;
    for (size_t i = 0; i < enforced.count; i++)
        hash_map_put(arena, &told, finding_key(arena, &enforced.items[i]), &enforced.items[i]);
    *findings = (FindingList){0};
    for (size_t i = 0; i < full.findings.count; i++) {
        if (!hash_map_get(&told, finding_key(arena, &full.findings.items[i])))
            LIST_PUSH(arena, findings, full.findings.items[i]);
    }
    return true;
}

static bool find_previous(Session *session, const Version *version, int32_t *number, Error *error)
{
    VersionList live;
    TRY(versions_of_subject(&session->transaction, version->subject, LIVE_ONLY, PAGE_ALL, &live,
                            error));
    for (size_t i = 0; i < live.count && live.items[i].number < version->number; i++)
        *number = live.items[i].number;
    return *number > 0 || error_set(error, ERROR_VERSION_NOT_FOUND,
                                    "subject '%.*s' has no version before %d to compare it with",
                                    STR_ARG(version->subject), version->number);
}

bool verdict_between(Session *session, Subject subject, int32_t from, int32_t to,
                     Difference *difference, Error *error)
{
    TRY(lookup_version(session, subject, to, LIVE_OR_DELETED, &difference->to, error));
    if (from == 0)
        TRY(find_previous(session, difference->to, &from, error));
    TRY(lookup_version(session, subject, from, LIVE_OR_DELETED, &difference->from, error));

    Config config;
    const Schema *older;
    const Schema *newer;
    TRY(config_in_force(session, subject, &config, error));
    TRY(parsed_schema(session, &difference->from->schema, &older, error));
    TRY(parsed_schema(session, &difference->to->schema, &newer, error));
    config.level = level_find(STR("FULL"));
    difference->changes = diff_schemas(session->arena, older, newer);
    difference->check = check_start(session->arena, rules_of(session, &config), newer);
    difference->check.proposed_name = version_name(session->arena, difference->to);
    (void)check_against(&difference->check, older, version_name(session->arena, difference->from),
                        difference->from->number);
    return true;
}
