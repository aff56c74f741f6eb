#include "registry/plan/version_match.h"

#include "base/json_build.h"
#include "base/json_writer.h"
#include "registry/versions/metadata.h"

/* This needs no schema to be parsed, so it is quick, and holds for an import that does not parse.
 */
static bool has_same_text(const Submission *submission, const Content *stored)
{
    if (!str_equal(submission->type, stored->type))
        return false;
    if (str_equal(str_trim(submission->text), str_trim(stored->text)))
        return true;
    SCOPED(arena_release) Arena scratch = {0};
    const Json *ours = json_reread(&scratch, submission->text);
    const Json *theirs = ours ? json_reread(&scratch, stored->text) : NULL;
    return theirs && str_equal(json_print(&scratch, ours, JSON_COMPACT),
                               json_print(&scratch, theirs, JSON_COMPACT));
}

static bool has_same_references(Arena *arena, ReferenceList references, const Content *stored)
{
    ReferenceList theirs = references_of(arena, stored);
    return str_equal(references_print(arena, references_normalized(arena, references)),
                     references_print(arena, references_normalized(arena, theirs)));
}

static Str unstamped(Arena *arena, Str metadata)
{
    return metadata_with_property(arena, metadata, PROPERTY_VERSION, (Str){0});
}

/* What a file leaves out it would inherit, and what the config adds it need not repeat. */
static bool has_same_rest(Arena *arena, const Submission *submission, const Config *config,
                          const Version *version)
{
    const Content *stored = &version->schema.content;
    Content own = {.metadata = submission->metadata, .rule_set = submission->rule_set};
    Candidate merged = {.content = own};
    if (!has_same_references(arena, submission->references, stored))
        return false;
    candidate_inherit(arena, &merged, config, version, 0, false);
    if (own.rule_set.data && !str_equal(own.rule_set, stored->rule_set) &&
        !str_equal(merged.content.rule_set, stored->rule_set))
        return false;
    return !own.metadata.data ||
           str_equal(unstamped(arena, own.metadata), unstamped(arena, stored->metadata)) ||
           str_equal(unstamped(arena, merged.content.metadata), unstamped(arena, stored->metadata));
}

/* A digest can cover what is imported, which may have changed since. */
static bool is_of_candidate(Session *session, const Version *version, const Candidate *candidate,
                            Str digest, bool *is_same, Error *error)
{
    const StoredSchema *stored = &version->schema;
    bool has_type = str_equal(stored->content.type, candidate->content.type);
    *is_same = has_type && str_equal(version->match_digest, digest);
    if (*is_same || !has_type ||
        str_equal(stored->content.references, candidate->content.references))
        return true;
    TRY(schemas_get(&session->transaction, stored->context, stored->id, &stored, error));
    *is_same = stored && str_equal(stored->content.text, candidate->content.text);
    return true;
}

/* A file with the latest version's text and something else of its own is a change. */
static bool search_history(Session *session, const Submission *submission, const Config *config,
                           VersionMatch *result, Error *error)
{
    Candidate candidate;
    Str digest;
    VersionList history;
    TRY(candidate_parse(session, submission, config, &candidate, error));
    TRY(candidate_match_digest(session->arena, &candidate, &digest, error));
    TRY(versions_of_subject(&session->transaction, submission->subject.name, LIVE_ONLY, PAGE_ALL,
                            &history, error));
    VersionMatch by_text = {0};
    for (size_t i = history.count; i-- > 0;) {
        VersionMatch found = {&history.items[i], .is_latest = i + 1 == history.count};
        bool is_same;
        TRY(is_of_candidate(session, found.version, &candidate, digest, &is_same, error));
        found.is_exact =
            is_same && has_same_rest(session->arena, submission, config, found.version);
        if (found.is_exact) {
            *result = found;
            return true;
        }
        if (is_same && !by_text.version)
            by_text = found;
    }
    *result = by_text.is_latest ? (VersionMatch){0} : by_text;
    return true;
}

bool version_match_find(Session *session, const Submission *submission, const Version *latest,
                        VersionMatch *result, Error *error)
{
    Config config;
    *result = (VersionMatch){0};
    if (!latest)
        return true;
    TRY(config_in_force(session, submission->subject, &config, error));
    if (has_same_text(submission, &latest->schema.content) &&
        has_same_rest(session->arena, submission, &config, latest)) {
        *result = (VersionMatch){latest, true, true};
        return true;
    }
    TRY(search_history(session, submission, &config, result, error));
    if (result->version || !config.normalize)
        return true;
    config.normalize = false; /* a version may be older than that setting */
    return search_history(session, submission, &config, result, error);
}
