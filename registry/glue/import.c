#include "registry/glue/import.h"

#include "base/clock.h"
#include "base/json_build.h"
#include "base/json_writer.h"
#include "compat/formats.h"
#include "registry/glue/labels.h"
#include "registry/glue/version_ids.h"
#include "registry/settings/names.h"
#include "registry/versions/candidate.h"
#include "registry/versions/placement.h"
#include "storage/subjects/contexts.h"

typedef struct {
    const GlueImport *import;
    Version *versions; /* what each of its versions would be stored as */
    bool writes;
    GlueImportOutcome *outcome;
} Walk;

static bool parse_definition(Arena *arena, const Format *format, Version *version, Error *error)
{
    SCOPED(arena_release) Arena scratch = {0};
    Content *content = &version->schema.content;
    const Schema *schema;
    Str digest;
    Str text;
    SchemaSource source = {content->text, .max_depth = STORED_MAX_DEPTH};
    TRY(schema_parse(&scratch, format, source, &schema, error));
    TRY(match_digest_of(&scratch, schema, &digest, error));
    TRY(format->print(&scratch, schema, PRINT_STORED, &text, error));
    version->match_digest = str_copy(arena, digest);
    content->text = str_copy(arena, text);
    return true;
}

/* One that does not parse is kept all the same, since messages were written with it. */
static Version prepare_version(Arena *arena, const GlueImport *import,
                               const ImportedGlueVersion *given, StrList *warnings)
{
    Version version = {
        .subject = import->scope.name,
        .number = given->number,
        .written_at = given->created_at ? given->created_at : clock_now(),
        .match_digest = UNPARSED_DIGEST,
        .schema = {import->scope.context, NO_ID, .content = {import->format, given->definition}},
    };
    Error cause;
    if (!parse_definition(arena, format_named(import->format), &version, &cause))
        LIST_PUSH(arena, warnings,
                  str_format(arena,
                             "version %d of '%.*s' is served, but cannot be parsed, looked up or "
                             "compared: %s",
                             version.number, STR_ARG(version.subject), cause.message));
    version.schema.guid = content_guid(arena, &version.schema.content);
    return version;
}

static bool is_same_schema(const Version *held, const Version *given)
{
    const Content *ours = &held->schema.content;
    const Content *theirs = &given->schema.content;
    if (!str_equal(ours->type, theirs->type) || ours->references.data)
        return false;
    return str_equal(ours->text, theirs->text) ||
           (str_equal(held->match_digest, given->match_digest) &&
            !str_equal(held->match_digest, UNPARSED_DIGEST));
}

static bool note_clash(Session *session, Walk *walk, const Version *version, const char *cause)
{
    LIST_PUSH(session->arena, &walk->outcome->clashes,
              str_format(session->arena, "version %d of '%.*s' %s", version->number,
                         STR_ARG(version->subject), cause));
    return true;
}

static bool merge_metadata(Arena *arena, const ImportedGlueVersion *given, GlueVersion *glue)
{
    bool has_grown = false;
    for (size_t i = 0; i < given->metadata.count; i++) {
        const Json *pair = given->metadata.items[i];
        has_grown |= glue_metadata_add(arena, &glue->metadata, json_get_string(pair, "key"),
                                       json_get_string(pair, "value"));
    }
    return has_grown;
}

/* `held` is the version of that number, if there is one. */
static bool store_version(Session *session, const Walk *walk, Version version, const Version *held,
                          const GlueVersion *glue, Error *error)
{
    Arena *arena = session->arena;
    Event event = event_of_subject(session, walk->import->scope, EVENT_ACTION_IMPORTED);
    TRY(held || placement_put(session, &version, &event, error));
    TRY(glue_versions_put(&session->transaction, glue, error));
    json_put_integer(arena, event.data, "version", version.number);
    json_put_integer(arena, event.data, "schemaId", held ? held->schema.id : version.schema.id);
    json_put_string(arena, event.data, "schemaType", version.schema.content.type);
    json_put_string(arena, event.data, "change", held ? STR("updated") : STR("added"));
    json_put_string(arena, event.data, "source", walk->import->source);
    return event_append(session, &event, error);
}

static bool take_version(Session *session, Walk *walk, size_t index, Error *error)
{
    const ImportedGlueVersion *given = &walk->import->versions.items[index];
    const Version *version = &walk->versions[index];
    const Version *held;
    GlueVersion glue = {0};
    TRY(glue_versions_get(&session->transaction, given->uuid, &glue, error));
    bool is_known = glue.uuid.data;
    if (is_known && (!str_equal(glue.subject, version->subject) || glue.number != version->number))
        return note_clash(session, walk, version, "has the UUID of another version here");
    TRY(is_known
            ? glue_version_find(session, given->uuid, &held, error)
            : versions_get(&session->transaction, version->subject, version->number, &held, error));
    if (is_known && !held)
        return note_clash(session, walk, version, "has been replaced here");
    if (held && !is_same_schema(held, version))
        return note_clash(session, walk, version, "is another schema here");
    if (!is_known)
        glue = (GlueVersion){given->uuid,
                             version->subject,
                             version->number,
                             (held ? held : version)->schema.guid,
                             true,
                             .definition = given->definition};
    bool has_grown = merge_metadata(session->arena, given, &glue);
    walk->outcome->added += !is_known;
    walk->outcome->known += is_known;
    walk->outcome->updated += is_known && has_grown;
    return !walk->writes || (is_known && !has_grown) ||
           store_version(session, walk, *version, held, &glue, error);
}

static const Json *settings_json(Arena *arena, const GlueImport *import)
{
    Json *said = json_new_object(arena);
    json_put_string(arena, said, "description", import->description);
    json_put_string(arena, said, "tags", import->tags);
    if (import->compatibility)
        json_put_string(arena, said, "compatibility", str_from(import->compatibility->name));
    json_put_integer(arena, said, "checkpoint", import->checkpoint);
    return said;
}

/* It opens a read-only subject only if an earlier import closed it, for Glue's DISABLED. */
static bool put_compatibility(Session *session, const GlueImport *import,
                              const GlueCompatibility *last, Error *error)
{
    const GlueCompatibility *compatibility = import->compatibility;
    if (!compatibility || compatibility == last)
        return true;
    if (compatibility->level && (!last || last->level))
        return glue_level_put(session, import->scope, compatibility, true, error);
    return glue_compatibility_put(session, import->scope, compatibility, true, error);
}

static bool put_rules(Session *session, const GlueImport *import, const Json *last, Error *error)
{
    const Version *checkpoint = NULL;
    TRY(put_compatibility(session, import,
                          glue_compatibility_find(json_get_string(last, "compatibility")), error));
    if (import->checkpoint > 1 && import->checkpoint != json_get_integer(last, "checkpoint"))
        TRY(versions_get(&session->transaction, import->scope.name, import->checkpoint, &checkpoint,
                         error));
    return !checkpoint || glue_checkpoint_put(session, import->scope, *checkpoint, true, error);
}

static bool take_settings(Session *session, Walk *walk, Error *error)
{
    const GlueImport *import = walk->import;
    Arena *arena = session->arena;
    GlueResource resource;
    TRY(glue_resources_get(&session->transaction, import->scope.name, &resource, error));
    Str said = json_print(arena, settings_json(arena, import), JSON_COMPACT);
    bool is_new = !str_equal(said, resource.imported);
    walk->outcome->updated += is_new;
    if (!is_new || !walk->writes)
        return true;
    const Json *last = json_reread(arena, resource.imported);
    if (!str_equal(import->description, json_get_string(last, "description")))
        resource.description = import->description;
    if (!str_equal(import->tags, json_get_string(last, "tags")))
        resource.tags = import->tags;
    resource.imported = said;
    resource.deleted = false;
    TRY(subject_is_context(import->scope)
            ? contexts_use_id(&session->transaction, import->scope.context, 0, error)
            : put_rules(session, import, last, error));
    return glue_labels_put(session, import->scope, resource, "imported", error);
}

static bool go_through(Session *session, Walk *walk, Error *error)
{
    *walk->outcome = (GlueImportOutcome){.warnings = walk->outcome->warnings};
    for (size_t i = 0; i < walk->import->versions.count; i++)
        TRY(take_version(session, walk, i, error));
    return !walk->import->has_settings || take_settings(session, walk, error);
}

static bool apply(Session *session, void *argument, Error *error)
{
    Walk *walk = argument;
    TRY(go_through(session, walk, error));
    if (walk->outcome->clashes.count > 0)
        return true;
    walk->writes = true;
    TRY(go_through(session, walk, error));
    return walk->outcome->clashes.count == 0 ||
           error_set(error, ERROR_MALFORMED, "two of the versions share a number or a UUID");
}

bool glue_import(Session *session, const GlueImport *import, bool is_trial,
                 GlueImportOutcome *outcome, Error *error)
{
    Arena *arena = session->arena;
    TRY(names_vet_scope(&session->registry->limits, import->scope, error));
    *outcome = (GlueImportOutcome){0};
    Walk walk = {import, ARENA_ARRAY(arena, Version, import->versions.count), .outcome = outcome};
    for (size_t i = 0; i < import->versions.count; i++)
        walk.versions[i] =
            prepare_version(arena, import, &import->versions.items[i], &outcome->warnings);
    return is_trial ? go_through(session, &walk, error)
                    : session_write(session, apply, &walk, error);
}
