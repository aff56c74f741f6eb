#include "registry/glue/schemas.h"

#include "compat/avro/avro.h"
#include "compat/formats.h"
#include "registry/glue/names.h"
#include "registry/glue/version_ids.h"
#include "registry/versions/lookup.h"

/* Auto-registration goes by these words. */
#define VERSION_NOT_FOUND "Schema version is not found. RegistryName: %.*s, SchemaName: %.*s"
#define NAMES_OF(subject) STR_ARG(glue_registry_name(subject)), STR_ARG((subject).bare_name)

bool glue_schema_describe(Session *session, Subject subject, GlueSchema *schema, Error *error)
{
    VersionList history;
    *schema = (GlueSchema){.created_at = INT64_MAX};
    TRY(glue_resource_require(session, subject, &schema->labels, error));
    TRY(glue_compatibility_of(session, subject, &schema->compatibility, error));
    TRY(versions_of_subject(&session->transaction, subject.name, LIVE_OR_DELETED, PAGE_ALL,
                            &history, error));
    schema->checkpoint = glue_checkpoint_of(history);
    schema->updated_at = schema->labels.updated_at;
    for (size_t i = 0; i < history.count; i++) {
        const Version *version = &history.items[i];
        schema->highest_number = version->number;
        schema->latest = version->deleted ? schema->latest : version;
        schema->created_at = MIN_OF(schema->created_at, version->written_at);
        schema->updated_at = MAX_OF(schema->updated_at, version->written_at);
    }
    return true;
}

bool glue_schema_version(Session *session, Subject subject, int32_t number, const Version **version,
                         Error *error)
{
    GlueResource labels;
    TRY(lookup_try_version(session, subject, number, LIVE_ONLY, version, error));
    if (*version)
        return true;
    TRY(glue_resource_require(session, subject, &labels, error));
    return error_set(error, ERROR_VERSION_NOT_FOUND, VERSION_NOT_FOUND ", VersionNumber: %d",
                     NAMES_OF(subject), number);
}

/* A schema keeps its format, so a later definition does not say which it has. */
static bool submission_for(Session *session, Subject subject, Str definition,
                           Submission *submission, Error *error)
{
    const Version *latest;
    TRY(glue_schema_version(session, subject, VERSION_LATEST, &latest, error));
    *submission = (Submission){subject, latest->schema.content.type, definition, .id = NO_ID};
    return true;
}

bool glue_schema_look_up(Session *session, Subject subject, Str definition, const Version **version,
                         Error *error)
{
    Submission submission;
    Match match;
    TRY(submission_for(session, subject, definition, &submission, error));
    bool is_found = match_look_up(session, &submission, LIVE_ONLY, &match, error);
    TRY(is_found || error->code == ERROR_SCHEMA_NOT_FOUND);
    /* A namesake in another context is another registry's schema. */
    if (!is_found || !str_equal(match.version->subject, subject.name))
        return error_set(error, ERROR_VERSION_NOT_FOUND, VERSION_NOT_FOUND, NAMES_OF(subject));
    *version = match.version;
    return true;
}

static bool keep_definition(Session *session, const Version *version, Str definition, Error *error)
{
    GlueVersion glue;
    if (str_equal(definition, version->schema.content.text))
        return true;
    TRY(glue_text_vet("a definition", definition, error));
    TRY(glue_version_of(session, version, &glue, error));
    glue.definition = definition;
    return glue_versions_put(&session->transaction, &glue, error);
}

static bool fail_as_existing(Subject subject, Error *error)
{
    return error_set(error, ERROR_CONFLICT,
                     "Schema already exists. RegistryName: %.*s, SchemaName: %.*s",
                     NAMES_OF(subject));
}

static bool set_first_compatibility(Session *session, const NewGlueSchema *schema, Error *error)
{
    const GlueCompatibility *inherited;
    TRY(glue_compatibility_of(session, schema->subject, &inherited, error));
    if (glue_compatibility_is_weaker(schema->compatibility, inherited)) {
        Str action =
            str_format(session->arena, "the compatibility %s, in place of this registry's %s,",
                       schema->compatibility->name, inherited->name);
        TRY(principal_require_role(session->principal, ROLE_ADMIN, action.data, error));
    }
    return glue_compatibility_put(session, schema->subject, schema->compatibility, false, error);
}

static bool finish_creation(Session *session, const Version *added, const Version *previous,
                            void *argument, Error *error)
{
    const NewGlueSchema *schema = argument;
    GlueResource left_over;
    if (previous)
        return fail_as_existing(schema->subject, error);
    TRY(keep_definition(session, added, schema->definition, error));
    TRY(!schema->compatibility || set_first_compatibility(session, schema, error));
    TRY(glue_resources_get(&session->transaction, schema->subject.name, &left_over, error));
    bool has_labels = schema->labels.description.data || schema->labels.tags.data;
    return (!has_labels && !left_over.created_at) ||
           glue_labels_put(session, schema->subject, schema->labels, "description", error);
}

bool glue_schema_create(Session *session, NewGlueSchema schema, Registration *registration,
                        Error *error)
{
    GlueResource registry;
    bool exists;
    TRY(glue_resource_require(session, glue_registry_of(session->arena, schema.subject), &registry,
                              error));
    TRY(subjects_exists(&session->transaction, schema.subject.name, LIVE_ONLY, &exists, error));
    if (exists)
        return fail_as_existing(schema.subject, error);
    Submission submission = {schema.subject, schema.format, schema.definition, .id = NO_ID,
                             .companion = {finish_creation, &schema}};
    TRY(registration_submit(session, &submission, registration, error));
    return !registration->previous || fail_as_existing(schema.subject, error);
}

static bool finish_registration(Session *session, const Version *added, const Version *previous,
                                void *argument, Error *error)
{
    const Submission *submission = argument;
    if (!previous)
        return error_set(error, ERROR_SUBJECT_NOT_FOUND, "the schema has just been deleted");
    return keep_definition(session, added, submission->text, error);
}

bool glue_schema_register(Session *session, Subject subject, Str definition,
                          Registration *registration, Error *error)
{
    Submission submission;
    TRY(submission_for(session, subject, definition, &submission, error));
    submission.companion = (Companion){finish_registration, &submission};
    return registration_submit(session, &submission, registration, error);
}

/* Moving it back would undo an override, or the start of a contract's major version. */
static bool move_checkpoint(Session *session, const GlueSchemaUpdate *update, int32_t current,
                            Error *error)
{
    const Version *version;
    TRY(glue_schema_version(session, update->subject, update->checkpoint, &version, error));
    if (version->number == current)
        return true;
    if (version->number < current)
        return error_set(error, ERROR_NOT_PERMITTED,
                         "the checkpoint is at version %d, and cannot move back to %d", current,
                         version->number);
    TRY(principal_require_role(session->principal, ROLE_ADMIN, "moving the checkpoint", error));
    return glue_checkpoint_put(session, update->subject, *version, false, error);
}

static bool apply_update(Session *session, void *argument, Error *error)
{
    const GlueSchemaUpdate *update = argument;
    Subject subject = update->subject;
    GlueSchema schema;
    TRY(glue_schema_describe(session, subject, &schema, error));
    TRY(glue_resource_edit(session, subject, (LabelEdits){update->description}, error));
    TRY(!update->checkpoint || move_checkpoint(session, update, schema.checkpoint, error));
    if (!update->compatibility || update->compatibility == schema.compatibility)
        return true;
    TRY(principal_require_role(session->principal, ROLE_ADMIN, "changing the compatibility",
                               error));
    return glue_compatibility_put(session, subject, update->compatibility, false, error);
}

bool glue_schema_update(Session *session, GlueSchemaUpdate update, Error *error)
{
    return session_write(session, apply_update, &update, error);
}

bool glue_schema_definition(Session *session, const Version *version, const GlueVersion *glue,
                            Str *definition, Error *error)
{
    const Content *content = &version->schema.content;
    const Schema *schema;
    *definition = glue->definition.data ? glue->definition : content->text;
    if (glue->definition.data || !content->references.data)
        return true;
    if (format_named(content->type) != &avro_format)
        return error_set(error, ERROR_UNPROCESSABLE,
                         "version %d of '%.*s' refers to other schemas, which Glue's clients "
                         "cannot follow",
                         version->number, STR_ARG(version->subject));
    TRY(parsed_schema(session, &version->schema, &schema, error));
    return schema->format->print(session->arena, schema, PRINT_RESOLVED, definition, error);
}
