#include "registry/associations/changes.h"

#include "base/crypto.h"
#include "base/json_build.h"
#include "registry/associations/lookup.h"
#include "registry/settings/mode.h"
#include "registry/settings/names.h"
#include "registry/staging.h"
#include "registry/versions/deletion.h"
#include "report/confluent_messages.h"

typedef struct {
    AssociationChange change;
    bool is_rehearsed; /* a dry run has come to its end */
} Attempt;

#define invalid(error, ...) error_set((error), ERROR_INVALID_ASSOCIATION, __VA_ARGS__)

Event association_event(Session *session, const Association *association, EventAction action)
{
    Event event = event_new(session, EVENT_REGISTRY_CONFIGURED, action);
    JsonMemberList members = json_members(association_json(session->arena, association));
    for (size_t i = 0; i < members.count; i++)
        json_set_member(session->arena, event.data, members.items[i]);
    event.subject = association->subject;
    event_touch(session, &event, (Dependency){DEPENDS_ON_RESOURCE, association->resource.name});
    return event;
}

static Subject subject_of(Session *session, const Association *association)
{
    return subject_parse(session->arena, association->subject, DEFAULT_CONTEXT);
}

/* ":.cluster:orders-value" */
static Subject default_subject(Arena *arena, const Resource *resource, AssociationType type)
{
    return subject_in_context(
        arena, str_concat(arena, STR("."), resource->namespace),
        str_concat_with(arena, resource->name, '-', str_from(association_type_name(type))));
}

static bool require_own_topic(Session *session, const Resource *resource, AssociationType type,
                              Error *error)
{
    Subject subject = default_subject(session->arena, resource, type);
    return principal_may_change(session->principal, subject.name) ||
           principal_may_change(session->principal, subject.bare_name) ||
           error_set(error, ERROR_FORBIDDEN,
                     "this topic is outside the scope of \"%.*s\": one of its own globs must match "
                     "TOPIC-%s or :.NAMESPACE:TOPIC-%s",
                     STR_ARG(session->principal->name), association_type_name(type),
                     association_type_name(type));
}

/* A weak association leaves its subject to others, as a reference does. */
static bool require_scope(Session *session, const Association *association, Error *error)
{
    if (!association->is_strong && principal_covers(session->principal, association->subject))
        return true;
    return principal_require_subject(session->principal, subject_of(session, association), error);
}

static bool vet_name(Session *session, const char *what, Str name, Error *error)
{
    if (str_is(name, ANY_RESOURCE))
        return invalid(error, "%s cannot be \"-\", which stands for any", what);
    if (names_vet_label(&session->registry->limits, what, name, error))
        return true;
    error->code = ERROR_INVALID_ASSOCIATION;
    return false;
}

static bool vet_wishes(Session *session, const AssociationChange *change, Error *error)
{
    const Resource *resource = &change->resource;
    TRY(vet_name(session, "\"resourceName\"", resource->name, error));
    TRY(vet_name(session, "\"resourceNamespace\"", resource->namespace, error));
    if (str_contains(resource->namespace, STR(":")))
        return invalid(error, "\"resourceNamespace\" names a context, so it cannot hold a colon");
    AssociationWishList wishes = change->wishes;
    if (wishes.count > 2 || (wishes.count == 2 && wishes.items[0].type == wishes.items[1].type))
        return invalid(error, "\"associations\" holds one for the key, one for the value, or both");
    return true;
}

static bool decide_new(Session *session, const Resource *resource, AssociationWish *wish,
                       Error *error)
{
    Str usual = default_subject(session->arena, resource, wish->type).name;
    Association *result = &wish->result;
    *result = (Association){*resource, wish->type, .guid = uuid_random(session->arena)};
    result->subject = wish->subject.name.data ? wish->subject.name : usual;
    result->is_strong = wish->lifecycle ? wish->lifecycle == LIFECYCLE_STRONG : !!wish->schema;
    bool is_usual = str_equal(result->subject, usual);
    result->is_frozen =
        wish->is_frozen ? *wish->is_frozen : wish->must_be_new && wish->schema && is_usual;
    if (result->is_frozen && !(is_usual && wish->schema))
        return invalid(error, "a frozen association needs a \"schema\", and the subject '%.*s'",
                       STR_ARG(usual));
    return true;
}

static bool decide_changed(const Association *held, AssociationWish *wish, Error *error)
{
    wish->result = *held;
    if (wish->lifecycle)
        wish->result.is_strong = wish->lifecycle == LIFECYCLE_STRONG;
    bool moves = wish->subject.name.data && !str_equal(wish->subject.name, held->subject);
    bool thaws_or_freezes = wish->is_frozen && *wish->is_frozen != held->is_frozen;
    bool changes_lifecycle = wish->result.is_strong != held->is_strong;
    if (wish->must_be_new && (moves || thaws_or_freezes || changes_lifecycle))
        return error_set(error, ERROR_RESOURCE_ASSOCIATED,
                         "An association of type '%s' already exists for resource '%.*s'",
                         association_type_name(held->type), STR_ARG(held->resource.name));
    if (moves || thaws_or_freezes)
        return invalid(error, "an association's \"%s\" cannot be changed: delete it first",
                       moves ? "subject" : "frozen");
    if (changes_lifecycle && held->is_frozen)
        return error_set(error, ERROR_ASSOCIATION_FROZEN,
                         "The association of type '%s' is frozen for subject '%.*s'",
                         association_type_name(held->type), STR_ARG(held->subject));
    return true;
}

static bool vet_result(Session *session, const AssociationWish *wish, Error *error)
{
    const Association *result = &wish->result;
    Str usual = default_subject(session->arena, &result->resource, result->type).name;
    TRY(names_vet_subject(&session->registry->limits, subject_of(session, result), error));
    if (!result->is_strong && (result->is_frozen || wish->schema))
        return invalid(error, "a WEAK association can neither be frozen nor bring a schema");
    if (!result->is_strong && str_equal(result->subject, usual))
        return invalid(error, "a WEAK association needs a \"subject\" other than '%.*s'",
                       STR_ARG(usual));
    return require_scope(session, result, error);
}

/* Of the resource as it is stored: that it is the one that is named, and what it has of `type`. */
static bool read_held(Session *session, const Resource *resource, AssociationType type,
                      const Association **held, Error *error)
{
    AssociationList all;
    TRY(associations_of_id(&session->transaction, resource->id, &all, error));
    *held = NULL;
    for (size_t i = 0; i < all.count; i++) {
        if (!str_equal(all.items[i].resource.name, resource->name) ||
            !str_equal(all.items[i].resource.namespace, resource->namespace))
            return invalid(error, "the \"resourceId\" '%.*s' belongs to another name or namespace",
                           STR_ARG(resource->id));
        if (all.items[i].type == type)
            *held = &all.items[i];
    }
    return true;
}

static bool stage_schema(Session *session, AssociationWish *wish, Error *error)
{
    Submission *submission = arena_copy(session->arena, wish->schema, sizeof *wish->schema);
    submission->subject = subject_of(session, &wish->result);
    if (staging_version(session, submission->subject))
        return error_set(error, ERROR_SUBJECT_ASSOCIATED,
                         "the key and the value cannot both have the subject '%.*s' to themselves",
                         STR_ARG(submission->subject.name));
    TRY(registration_submit(session, submission, &wish->registration, error));
    if (wish->registration.outcome != REGISTRATION_REFUSED)
        return true;
    const Verdict *verdict = &wish->registration.verdict;
    Str refusal = confluent_refusal(session->arena, &verdict->check, submission->subject.name,
                                    verdict->config.validate_fields);
    return error_set(error, ERROR_INCOMPATIBLE, "%.*s", STR_ARG(refusal));
}

static const AssociationRemoval *removal_of(const AssociationChange *change, AssociationType type)
{
    for (size_t i = 0; i < change->removals.count; i++) {
        if (change->removals.items[i].type == type)
            return &change->removals.items[i];
    }
    return NULL;
}

/* Schemas are checked against what is stored, and registered before anything is deleted. */
static bool require_no_rebirth(Session *session, const AssociationChange *change,
                               const AssociationWish *wish, Error *error)
{
    AssociationList sharers;
    TRY(associations_of_subject(&session->transaction, wish->result.subject, &sharers, error));
    for (size_t i = 0; i < sharers.count; i++) {
        const Association *other = &sharers.items[i];
        const AssociationRemoval *removal = removal_of(change, other->type);
        if (removal && removal->cascades && other->is_strong &&
            str_equal(other->resource.id, change->resource.id))
            return invalid(error,
                           "one entry cannot delete the subject '%.*s' and use it again: send two",
                           STR_ARG(other->subject));
    }
    return true;
}

static bool prepare(Session *session, const AssociationChange *change, AssociationWish *wish,
                    Error *error)
{
    const Resource *resource = &change->resource;
    const Association *held;
    TRY(require_own_topic(session, resource, wish->type, error));
    session_rely_on(session, (Dependency){DEPENDS_ON_RESOURCE, resource->name});
    TRY(read_held(session, resource, wish->type, &held, error));
    if (removal_of(change, wish->type))
        held = NULL;
    TRY(held ? decide_changed(held, wish, error) : decide_new(session, resource, wish, error));
    TRY(vet_result(session, wish, error));
    TRY(require_no_rebirth(session, change, wish, error));
    TRY(!wish->schema || stage_schema(session, wish, error));
    if (held && wish->must_be_new && wish->schema &&
        wish->registration.outcome != REGISTRATION_KNOWN)
        return error_set(error, ERROR_RESOURCE_ASSOCIATED,
                         "An association of type '%s' already exists for resource '%.*s', with "
                         "another schema",
                         association_type_name(held->type), STR_ARG(resource->name));
    return true;
}

static bool is_same(const Association *left, const Association *right)
{
    return str_equal(left->resource.id, right->resource.id) && left->type == right->type;
}

static bool vet_among_namesakes(Session *session, const Association *wanted, Error *error)
{
    AssociationList others;
    TRY(associations_of_name(&session->transaction, wanted->resource.name, &others, error));
    for (size_t i = 0; i < others.count; i++) {
        const Association *other = &others.items[i];
        if (is_same(other, wanted) ||
            !str_equal(other->resource.namespace, wanted->resource.namespace))
            continue;
        if (other->type == wanted->type)
            return error_set(error, ERROR_RESOURCE_ASSOCIATED,
                             "An association of type '%s' already exists for resource '%.*s', "
                             "under the id '%.*s'",
                             association_type_name(other->type), STR_ARG(other->resource.name),
                             STR_ARG(other->resource.id));
        if (other->is_frozen != wanted->is_frozen)
            return invalid(error, "a resource's associations are all \"frozen\", or none is");
    }
    return true;
}

static bool vet_among_sharers(Session *session, const Association *wanted, Error *error)
{
    AssociationList others;
    TRY(associations_of_subject(&session->transaction, wanted->subject, &others, error));
    for (size_t i = 0; i < others.count; i++) {
        if (is_same(&others.items[i], wanted))
            continue;
        if (wanted->is_strong)
            return error_set(error, ERROR_SUBJECT_ASSOCIATED,
                             "An association already exists for subject '%.*s', and a STRONG one "
                             "cannot share it",
                             STR_ARG(wanted->subject));
        if (others.items[i].is_strong)
            return error_set(error, ERROR_SUBJECT_STRONGLY_ASSOCIATED,
                             "A strong association already exists for subject '%.*s'",
                             STR_ARG(wanted->subject));
    }
    return true;
}

/* The association's own schema is stored by now. */
static bool vet_versions(Session *session, const Association *wanted, Error *error)
{
    VersionList live;
    TRY(versions_of_subject(&session->transaction, wanted->subject, LIVE_ONLY, (Page){.limit = 2},
                            &live, error));
    if (live.count == 0)
        return error_set(error, ERROR_NO_LIVE_VERSION,
                         "No active (non-deleted) version exists for subject '%.*s'",
                         STR_ARG(wanted->subject));
    return !wanted->is_frozen || live.count == 1 ||
           invalid(error, "a frozen association needs a new subject, but '%.*s' has other schemas",
                   STR_ARG(wanted->subject));
}

static bool store(Session *session, const Association *wanted, Error *error)
{
    const Association *held;
    TRY(read_held(session, &wanted->resource, wanted->type, &held, error));
    if (held && held->is_strong == wanted->is_strong)
        return true;
    TRY(mode_require_writable(session, subject_of(session, wanted), error));
    TRY(vet_among_namesakes(session, wanted, error));
    TRY(vet_versions(session, wanted, error));
    TRY(vet_among_sharers(session, wanted, error));
    TRY(associations_put(&session->transaction, wanted, error));
    Event event = association_event(session, wanted, EVENT_ACTION_ASSOCIATION_SET);
    return event_append(session, &event, error);
}

static bool delete_subject(Session *session, Subject subject, Error *error)
{
    VersionList deleted;
    bool is_live;
    TRY(principal_require_subject(session->principal, subject, error));
    TRY(subjects_exists(&session->transaction, subject.name, LIVE_ONLY, &is_live, error));
    if (!is_live)
        return true;
    TRY(deletion_of_subject(session, subject, false, &deleted, error));
    return session->principal->role < ROLE_ADMIN ||
           deletion_of_subject(session, subject, true, &deleted, error);
}

static bool remove_one(Session *session, Str resource_id, AssociationRemoval removal, Error *error)
{
    const Association *held;
    TRY(associations_get(&session->transaction, resource_id, removal.type, &held, error));
    if (!held)
        return true;
    TRY(require_own_topic(session, &held->resource, held->type, error));
    TRY(mode_require_writable(session, subject_of(session, held), error));
    if (held->is_frozen && !removal.cascades)
        return error_set(error, ERROR_ASSOCIATION_FROZEN,
                         "The association of type '%s' is frozen for subject '%.*s': "
                         "cascadeLifecycle=true deletes both",
                         association_type_name(held->type), STR_ARG(held->subject));
    TRY(associations_remove(&session->transaction, held, error));
    Event event = association_event(session, held, EVENT_ACTION_ASSOCIATION_DELETED);
    TRY(event_append(session, &event, error));
    return !removal.cascades || !held->is_strong ||
           delete_subject(session, subject_of(session, held), error);
}

static bool apply(Session *session, void *argument, Error *error)
{
    Attempt *attempt = argument;
    const AssociationChange *change = &attempt->change;
    for (size_t i = 0; i < change->removals.count; i++)
        TRY(remove_one(session, change->resource.id, change->removals.items[i], error));
    for (size_t i = 0; i < change->wishes.count; i++)
        TRY(store(session, &change->wishes.items[i].result, error));
    attempt->is_rehearsed = change->is_dry_run;
    return !change->is_dry_run || error_set(error, ERROR_NONE, "a dry run stores nothing");
}

static bool prepare_and_write(Session *session, void *argument, Error *error)
{
    Attempt *attempt = argument;
    const AssociationChange *change = &attempt->change;
    staging_begin(session);
    for (size_t i = 0; i < change->wishes.count; i++) {
        if (!prepare(session, change, &change->wishes.items[i], error)) {
            staging_end(session);
            return false;
        }
    }
    staging_add_write(session, apply, attempt);
    return staging_commit(session, error) || attempt->is_rehearsed;
}

bool association_change(Session *session, AssociationChange change, Error *error)
{
    change.resource.id = str_skip(change.resource.id, 0);
    Attempt attempt = {change};
    /* A dry run may come before the topic has an id. */
    TRY(change.is_dry_run || vet_name(session, "\"resourceId\"", change.resource.id, error));
    if (change.wishes.count == 0)
        return session_write(session, apply, &attempt, error) || attempt.is_rehearsed;
    TRY(vet_wishes(session, &change, error));
    Subject queued_on =
        default_subject(session->arena, &change.resource, change.wishes.items[0].type);
    return session_attempt(session, queued_on, prepare_and_write, &attempt, error);
}
