#include "api/glue/input.h"

#include "api/routes.h"
#include "base/json_expect.h"
#include "compat/formats.h"
#include "registry/glue/names.h"
#include "registry/glue/schemas.h"
#include "registry/glue/version_ids.h"
#include "registry/settings/names.h"

enum {
    USUAL_RESULTS = 25,
    MOST_RESULTS = 100,
};

static bool fail_as_missing(const char *name, Error *error)
{
    return error_set(error, ERROR_MALFORMED, "the request needs %s", name);
}

static bool optional_text(const Json *object, const char *name, Str *text, Error *error)
{
    *text = (Str){0};
    return json_expect_string(json_get(object, name), name, text, error);
}

bool glue_input_text(const Json *object, const char *name, Str *text, Error *error)
{
    TRY(optional_text(object, name, text, error));
    return str_trim(*text).length > 0 || fail_as_missing(name, error);
}

bool glue_input_object(const Json *parent, const char *name, const Json **object, Error *error)
{
    *object = json_get(parent, name);
    TRY(json_expect_any_object(*object, name, error));
    return !json_is_absent(*object) || fail_as_missing(name, error);
}

/* `id` has an ARN, or else names. */
static bool read_id(Arena *arena, const Json *id, bool is_schema, Subject *scope, Error *error)
{
    const char *arn_member = is_schema ? "SchemaArn" : "RegistryArn";
    Str arn;
    Str registry;
    Str schema;
    TRY(optional_text(id, arn_member, &arn, error));
    TRY(optional_text(id, "RegistryName", &registry, error));
    TRY(optional_text(id, "SchemaName", &schema, error));
    if (arn.data && (registry.data || schema.data))
        return error_set(error, ERROR_MALFORMED, "give %s or names, not both", arn_member);
    if (arn.data)
        return glue_arn_read(arena, arn, scope, error) &&
               (subject_is_context(*scope) != is_schema ||
                error_set(error, ERROR_MALFORMED, "\"%.*s\" is no %s", STR_ARG(arn), arn_member));
    TRY(glue_registry_named(arena, registry, scope, error));
    if (is_schema && !schema.data)
        return fail_as_missing("SchemaName or SchemaArn", error);
    return !is_schema || glue_schema_named(arena, *scope, schema, scope, error);
}

bool glue_input_registry(Request *request, Subject *registry, Error *error)
{
    const Json *id = json_get(request->json, "RegistryId");
    TRY(json_expect_any_object(id, "RegistryId", error));
    return read_id(request->arena, id, false, registry, error);
}

static bool admit_registry(Request *request, Subject registry, Error *error)
{
    bool is_visible = false;
    if (!(request->route->flags & ROUTE_WRITES))
        TRY(glue_registry_is_visible(&request->session, registry, &is_visible, error));
    return is_visible || principal_require_subject(request->principal, registry, error);
}

bool glue_input_admit(Request *request, Subject *scope, Error *error)
{
    if (subject_is_context(*scope))
        return admit_registry(request, *scope, error);
    Subject asked = *scope;
    TRY(principal_require_subject(request->principal, asked, error));
    TRY(names_follow_alias(&request->session, scope, error));
    TRY(names_vet_subject(&request->session.registry->limits, *scope, error));
    return principal_require_subject(request->principal, *scope, error) ||
           error_wrap(error, "\"%.*s\" is an alias", STR_ARG(asked.name));
}

bool glue_input_schema(Request *request, Subject *schema, Error *error)
{
    const Json *id;
    TRY(glue_input_object(request->json, "SchemaId", &id, error));
    TRY(read_id(request->arena, id, true, schema, error));
    return glue_input_admit(request, schema, error);
}

bool glue_input_number(const Request *request, const char *name, int32_t *number, Error *error)
{
    const Json *given = json_get(request->json, name);
    const Json *exact = json_get(given, "VersionNumber");
    bool is_latest = false;
    *number = 0;
    TRY(json_expect_any_object(given, name, error));
    TRY(json_expect_boolean(json_get(given, "LatestVersion"), "LatestVersion", &is_latest, error));
    TRY(json_expect_int32(exact, "VersionNumber", number, error));
    if (!json_is_absent(exact) && (is_latest || *number < 1))
        return error_set(error, ERROR_MALFORMED,
                         "%s takes either a VersionNumber from 1, or LatestVersion", name);
    *number = is_latest ? VERSION_LATEST : *number;
    return true;
}

static bool find_by_uuid(Request *request, Str uuid, const Version **version, Error *error)
{
    if (!json_is_absent(json_get(request->json, "SchemaId")))
        return error_set(error, ERROR_MALFORMED, "give SchemaVersionId or SchemaId, not both");
    if (!glue_is_version_id(uuid))
        return error_set(error, ERROR_MALFORMED, "\"%.*s\" is not a UUID in lower case",
                         STR_ARG(uuid));
    TRY(glue_version_find(&request->session, uuid, version, error));
    if (!*version)
        return error_set(error, ERROR_VERSION_NOT_FOUND,
                         "Schema version is not found. SchemaVersionId: %.*s", STR_ARG(uuid));
    Subject subject = subject_parse(request->arena, (*version)->subject, DEFAULT_CONTEXT);
    return principal_require_subject(request->principal, subject, error);
}

static bool find_by_number(Request *request, const Version **version, Error *error)
{
    Subject subject;
    int32_t number;
    TRY(glue_input_schema(request, &subject, error));
    TRY(glue_input_number(request, "SchemaVersionNumber", &number, error));
    TRY(number != 0 || fail_as_missing("SchemaVersionNumber with SchemaId", error));
    return glue_schema_version(&request->session, subject, number, version, error);
}

bool glue_input_version(Request *request, const Version **version, GlueVersion *glue, Error *error)
{
    Str uuid;
    TRY(optional_text(request->json, "SchemaVersionId", &uuid, error));
    TRY(uuid.data ? find_by_uuid(request, uuid, version, error)
                  : find_by_number(request, version, error));
    TRY(glue_version_of(&request->session, *version, glue, error));
    if (uuid.data)
        glue->uuid = uuid;
    return true;
}

bool glue_input_description(const Json *value, Str *description, Error *error)
{
    *description = (Str){0};
    TRY(json_expect_string(value, "the description", description, error));
    return glue_description_vet(*description, error);
}

bool glue_input_compatibility(const Json *value, const GlueCompatibility **compatibility,
                              Error *error)
{
    Str name = {0};
    *compatibility = NULL;
    TRY(json_expect_string(value, "the compatibility", &name, error));
    return !name.data || glue_compatibility_named(name, compatibility, error);
}

bool glue_input_labels(const Request *request, GlueResource *labels, Error *error)
{
    *labels = (GlueResource){0};
    TRY(glue_input_description(json_get(request->json, "Description"), &labels->description,
                               error));
    return glue_tags_print(request->arena, json_get(request->json, "Tags"), &labels->tags, error);
}

bool glue_input_format(const Json *object, const char *name, Str *format, Error *error)
{
    TRY(glue_input_text(object, name, format, error));
    return format_named(*format) ||
           error_set(error, ERROR_MALFORMED, "%s must be AVRO, JSON or PROTOBUF, not \"%.*s\"",
                     name, STR_ARG(*format));
}

bool glue_input_page(const Request *request, Page *page, Error *error)
{
    int32_t results = USUAL_RESULTS;
    int32_t offset = 0;
    Str token;
    TRY(json_expect_int32(json_get(request->json, "MaxResults"), "MaxResults", &results, error));
    if (results < 1 || results > MOST_RESULTS)
        return error_set(error, ERROR_MALFORMED, "MaxResults must be from 1 to %d", MOST_RESULTS);
    TRY(optional_text(request->json, "NextToken", &token, error));
    if (token.length > 0 && (!str_to_int32(token, &offset) || offset < 0))
        return error_set(error, ERROR_MALFORMED, "that NextToken is not one that was given out");
    *page = (Page){offset, results + 1};
    return true;
}
