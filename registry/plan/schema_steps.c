#include "registry/plan/schema_steps.h"

#include "compat/formats.h"
#include "registry/plan/comments.h"
#include "registry/plan/users.h"
#include "registry/plan/version_match.h"
#include "registry/settings/names.h"
#include "registry/versions/lookup.h"
#include "registry/versions/trial.h"
#include "report/check_text.h"

/* A subject that has a schema in the manifest. */
typedef struct {
    const ManifestEntry *entry;
    bool is_visited;
    bool is_judged;
    int32_t number; /* of the version that its file is or will be; 0 if that is refused */
} Listed;

typedef struct {
    Planner *planner;
    HashMap listed; /* by name */
} Walk;

static Subject target_of(Arena *arena, const ManifestEntry *entry, const Reference *reference)
{
    return subject_parse(arena, reference->subject, entry->scope.context);
}

static bool take_latest(Session *session, Subject target, Reference *reference, Error *error)
{
    const Version *latest;
    TRY(principal_require_subject(session->principal, target, error));
    TRY(lookup_try_version(session, target, VERSION_LATEST, LIVE_ONLY, &latest, error));
    if (!latest)
        return error_set(error, ERROR_INVALID_SCHEMA,
                         "reference \"%.*s\" is to the subject \"%.*s\", which is neither listed "
                         "nor registered",
                         STR_ARG(reference->name), STR_ARG(target.name));
    reference->version = latest->number;
    return true;
}

/* A number means another schema in another registry. */
static bool confirm_guid(Session *session, Subject target, const Reference *reference, Str guid,
                         Error *error)
{
    const Version *version;
    if (!guid.data || !principal_covers(session->principal, target.name))
        return true;
    TRY(lookup_try_version(session, target, reference->version, LIVE_OR_DELETED, &version, error));
    return (version && str_equal(version->schema.guid, guid)) ||
           error_set(
               error, ERROR_CONFLICT,
               "reference \"%.*s\" is to version %d of \"%.*s\" with the guid %.*s, which "
               "this registry does not have. Without \"version\" and \"guid\" it follows that "
               "subject's file",
               STR_ARG(reference->name), reference->version, STR_ARG(target.name), STR_ARG(guid));
}

static bool resolve_references(Walk *walk, const ManifestEntry *entry, Step *step,
                               ReferenceList *resolved, Error *error)
{
    Session *session = walk->planner->session;
    *resolved = (ReferenceList){0};
    for (size_t i = 0; i < entry->schema.references.count; i++) {
        Reference reference = entry->schema.references.items[i];
        Subject target = target_of(session->arena, entry, &reference);
        const Listed *listed = hash_map_get(&walk->listed, target.name);
        if (reference_follows(&reference) && !listed) {
            TRY(take_latest(session, target, &reference, error));
        } else if (reference_follows(&reference)) {
            if (!listed->is_judged)
                return error_set(error, ERROR_INVALID_SCHEMA,
                                 "its reference to \"%.*s\" goes round in a circle",
                                 STR_ARG(target.name));
            if (listed->number == 0) {
                step->status = STEP_SKIPPED;
                step->message = str_format(session->arena, "not checked, since it refers to %.*s",
                                           STR_ARG(target.name));
                return true;
            }
            reference.version = listed->number;
        }
        TRY(confirm_guid(session, target, &reference, entry->guids.items[i], error));
        LIST_PUSH(session->arena, resolved, reference);
    }
    return true;
}

static bool report_drift(Session *session, Subject subject, const Version *filed,
                         const Version *latest, Step *step, Error *error)
{
    Difference difference;
    step->status = STEP_DRIFTED;
    step->message =
        str_format(session->arena,
                   "the file is version %d, and the registry has moved on to version "
                   "%d: take that with treaty pull --overwrite, or go back with --roll-back",
                   filed->number, latest->number);
    TRY(users_of_subject(session, subject, &step->users, error));
    if (!verdict_between(session, subject, filed->number, latest->number, &difference, error))
        return error->code == ERROR_INVALID_SCHEMA;
    step->changes = changes_json(session->arena, difference.changes);
    return true;
}

static bool require_own_name(Session *session, Subject subject, Error *error)
{
    Subject target = subject;
    TRY(names_follow_alias(session, &target, error));
    return str_equal(target.name, subject.name) ||
           error_set(error, ERROR_NOT_PERMITTED,
                     "\"%.*s\" is only an alias: give the schema to the subject that it stands for",
                     STR_ARG(subject.name));
}

static void describe(Arena *arena, const Submission *submission, Step *step)
{
    const Registration *registration = step->registration;
    const Version *previous = registration->previous;
    step->identity =
        str_format(arena, "%.*s %d %.*s", STR_ARG(previous ? previous->schema.guid : STR("")),
                   registration->version.number, STR_ARG(registration->version.schema.guid));
    if (registration->outcome == REGISTRATION_REFUSED) {
        step->status = STEP_REFUSED;
        step->message =
            check_summary(arena, check_json(arena, &registration->verdict.check, (SchemaNames){0}));
    } else if (step->action == ACTION_ROLL_BACK) {
        step->message = str_format(arena, "version %d restores version %d",
                                   registration->version.number, submission->version);
    } else if (previous) {
        step->message =
            str_format(arena, "version %d -> %d, under %s", previous->number,
                       registration->version.number, registration->verdict.config.level->name);
    } else {
        step->message = str_format(arena, "new, as version %d", registration->version.number);
    }
}

/* `restored` is the version to go back to, or NULL to register the file. */
static bool stage(Planner *planner, Submission *submission, const Version *restored, Step *step,
                  Error *error)
{
    Session *session = planner->session;
    Registration *registration = ARENA_NEW(planner->arena, Registration);
    submission->version = restored ? restored->number : 0;
    TRY(require_own_name(session, submission->subject, error));
    TRY((restored ? registration_roll_back : registration_submit)(session, submission, registration,
                                                                  error));
    step->registration = registration;
    if (registration->outcome == REGISTRATION_KNOWN)
        return true;
    step->action = registration->previous ? ACTION_UPDATE : ACTION_CREATE;
    if (restored)
        step->action = ACTION_ROLL_BACK;
    else if (registration->outcome == REGISTRATION_REFUSED)
        trial_offer_edits(session, &(Trial){*submission}, registration);
    describe(planner->arena, submission, step);
    TRY(users_of_subject(session, submission->subject, &step->users, error));
    return planner_permit_scope(planner, submission->subject, ROLE_WRITE, "registering", error);
}

static bool prepare(Walk *walk, const ManifestEntry *entry, Step *step, Submission *submission,
                    const Version **latest, Error *error)
{
    Session *session = walk->planner->session;
    *submission = entry->schema;
    submission->commit = walk->planner->options.commit;
    submission->reason = walk->planner->options.reason;
    TRY(names_vet_subject(&session->registry->limits, entry->scope, error));
    TRY(principal_require_subject(session->principal, entry->scope, error));
    if (submission_is_blank(submission))
        return error_set(error, ERROR_INVALID_SCHEMA, "the schema is empty");
    TRY(lookup_try_version(session, entry->scope, VERSION_LATEST, LIVE_ONLY, latest, error));
    if (!submission->type.data) {
        const Format *likely = *latest ? format_named((*latest)->schema.content.type) : NULL;
        submission->type = str_from(format_detect(submission->text, likely)->name);
    }
    return resolve_references(walk, entry, step, &submission->references, error);
}

static bool judge(Walk *walk, Listed *listed, Step *step, Error *error)
{
    Planner *planner = walk->planner;
    Submission *submission = ARENA_NEW(planner->arena, Submission);
    const Version *latest;
    VersionMatch found;
    TRY(prepare(walk, listed->entry, step, submission, &latest, error));
    if (step->status == STEP_SKIPPED)
        return true;
    TRY(version_match_find(planner->session, submission, latest, &found, error));
    const Version *filed = found.version;
    if (!filed || (!found.is_latest && planner->options.rolls_back)) {
        TRY(stage(planner, submission, found.is_exact ? filed : NULL, step, error));
        if (step->registration->outcome == REGISTRATION_REFUSED)
            return true;
        filed = &step->registration->version;
    }
    listed->number = filed->number;
    if (!latest || step->action != ACTION_NONE)
        return true;
    if (filed->schema.id == latest->schema.id)
        return comments_step(planner, submission, latest, step, error);
    return report_drift(planner->session, submission->subject, filed, latest, step, error);
}

/* A reference with a number waits only for a version that is still to come. */
static bool must_wait(Session *session, Subject target, const Reference *reference, bool *waits,
                      Error *error)
{
    int32_t highest = 0;
    if (!reference_follows(reference))
        TRY(versions_highest_number(&session->transaction, target.name, &highest, error));
    *waits = reference_follows(reference) || reference->version > highest;
    return true;
}

static bool visit(Walk *walk, Listed *listed, int depth, Error *error)
{
    Planner *planner = walk->planner;
    const ManifestEntry *entry = listed->entry;
    if (listed->is_visited)
        return true;
    if (depth > LONGEST_REFERENCE_CHAIN)
        return error_set(error, ERROR_UNPROCESSABLE,
                         "\"%.*s\" is at the end of a chain of more than %d references",
                         STR_ARG(entry->scope.name), LONGEST_REFERENCE_CHAIN);
    listed->is_visited = true;
    for (size_t i = 0; i < entry->schema.references.count; i++) {
        const Reference *reference = &entry->schema.references.items[i];
        Subject target = target_of(planner->arena, entry, reference);
        Listed *needed = hash_map_get(&walk->listed, target.name);
        bool waits = false;
        TRY(!needed || must_wait(planner->session, target, reference, &waits, error));
        TRY(!waits || visit(walk, needed, depth + 1, error));
    }
    Step *step = planner_new_step(planner, STEP_SUBJECT, entry->scope.name, entry->file);
    TRY(planner_conclude(planner, step, judge(walk, listed, step, error), error));
    listed->is_judged = true;
    return true;
}

bool schema_steps(Planner *planner, Error *error)
{
    Walk walk = {planner};
    size_t count = planner->manifest->entries.count;
    Listed *all = ARENA_ARRAY(planner->arena, Listed, count);
    for (size_t i = 0; i < count; i++) {
        all[i].entry = planner->manifest->entries.items[i];
        if (all[i].entry->schema.text.data)
            hash_map_put(planner->arena, &walk.listed, all[i].entry->scope.name, &all[i]);
    }
    for (size_t i = 0; i < count; i++)
        TRY(!all[i].entry->schema.text.data || visit(&walk, &all[i], 0, error));
    return true;
}
