/* The routes that make, change and delete associations. */
#include "registry/associations/changes.h"
#include "api/associations/handlers.h"
#include "api/associations/replies.h"
#include "api/confluent/submission_json.h"
#include "api/reply.h"
#include "api/router.h"
#include "api/usage.h"
#include "base/json_build.h"
#include "base/json_expect.h"
#include "registry/settings/names.h"

static bool read_type(const Json *shown, AssociationType *type, Error *error)
{
    Str name = {0};
    TRY(json_expect_any_object(shown, "each of \"associations\"", error));
    TRY(json_expect_string(json_get(shown, "associationType"), "\"associationType\"", &name,
                           error));
    return association_type_read(name, type, error);
}

static bool read_subject(Request *request, const Json *shown, Subject *subject, Error *error)
{
    Str name = {0};
    Str context = request_parameter(request, "context");
    TRY(json_expect_string(json_get(shown, "subject"), "\"subject\"", &name, error));
    if (name.length == 0)
        return true;
    *subject = request_parse_subject(request, name);
    if (context.length > 0) {
        TRY(router_parse_context(request->arena, context, &context, error));
        *subject = subject_parse(request->arena, name, context);
    }
    return !principal_covers(request->principal, subject->name) ||
           names_follow_alias(&request->session, subject, error);
}

static bool read_schema(Request *request, const Json *shown, AssociationWish *wish, Error *error)
{
    const Json *schema = json_get(shown, "schema");
    if (json_is_absent(schema))
        return true;
    Submission *submission = ARENA_NEW(request->arena, Submission);
    wish->schema = submission;
    TRY(json_expect_any_object(schema, "\"schema\"", error));
    TRY(submission_json_read(&(Request){.arena = request->arena, .json = schema}, submission,
                             error));
    return json_expect_boolean(json_get(shown, "normalize"), "\"normalize\"",
                               &submission->normalize, error);
}

static bool add_wish(Request *request, const Json *shown, bool must_be_new,
                     AssociationWishList *wishes, Error *error)
{
    AssociationWish wish = {.must_be_new = must_be_new};
    Str lifecycle = {0};
    bool *is_frozen = ARENA_NEW(request->arena, bool);
    TRY(read_type(shown, &wish.type, error));
    TRY(read_subject(request, shown, &wish.subject, error));
    TRY(json_expect_string(json_get(shown, "lifecycle"), "\"lifecycle\"", &lifecycle, error));
    TRY(lifecycle_read(lifecycle, &wish.lifecycle, error));
    TRY(json_expect_boolean(json_get(shown, "frozen"), "\"frozen\"", is_frozen, error));
    wish.is_frozen = json_is_absent(json_get(shown, "frozen")) ? NULL : is_frozen;
    TRY(read_schema(request, shown, &wish, error));
    LIST_PUSH(request->arena, wishes, wish);
    return true;
}

static bool read_entry(const Json *entry, Resource *resource, JsonList *items, Error *error)
{
    *items = (JsonList){0};
    TRY(resource_read(entry, resource, error));
    TRY(json_expect_array(json_get(entry, "associations"), "\"associations\"", items, error));
    return items->count > 0 ||
           error_set(error, ERROR_INVALID_ASSOCIATION, "\"associations\" cannot be empty");
}

static const Version *schema_of(const AssociationWish *wish)
{
    return wish->schema ? &wish->registration.version : NULL;
}

/* Ignoring a mistyped value would skip a delete and report success, or make a dry run real. */
static bool vet_parameters(const Request *request, Error *error)
{
    static const char *const flags[] = {"dryRun", "cascadeLifecycle"};
    StrList types = request_parameters(request, "associationType");
    AssociationType type;
    for (size_t i = 0; i < COUNT_OF(flags); i++) {
        Str value = request_parameter(request, flags[i]);
        if (value.data && !request_flag(request, flags[i]) && !str_is_ignoring_case(value, "false"))
            return error_set(error, ERROR_INVALID_ASSOCIATION,
                             "\"%s\" is true or false, not \"%.*s\"", flags[i], STR_ARG(value));
    }
    for (size_t i = 0; i < types.count; i++)
        TRY(types.items[i].length > 0
                ? association_type_read(types.items[i], &type, error)
                : error_set(error, ERROR_INVALID_ASSOCIATION, "\"associationType\" is empty"));
    return resource_type_vet(request_parameter(request, "resourceType"), error);
}

static bool make_change(Request *request, AssociationChange change, Error *error)
{
    TRY(association_change(&request->session, change, error));
    for (size_t i = 0; !change.is_dry_run && i < change.wishes.count; i++) {
        if (change.wishes.items[i].schema)
            usage_count_registration(request, &change.wishes.items[i].registration);
    }
    return true;
}

static bool put(Request *request, bool must_be_new, Error *error)
{
    bool is_dry_run = request_flag(request, "dryRun");
    Str id = request_path_value(request, "resource");
    Resource resource;
    JsonList items;
    AssociationWishList wishes = {0};
    TRY(vet_parameters(request, error));
    TRY(read_entry(request->json, &resource, &items, error));
    if (id.data && resource.id.data && !str_equal(id, resource.id))
        return error_set(error, ERROR_INVALID_ASSOCIATION,
                         "the body's \"resourceId\" is not the path's, \"%.*s\"", STR_ARG(id));
    resource.id = id.data ? id : resource.id;
    for (size_t i = 0; i < items.count; i++)
        TRY(add_wish(request, items.items[i], must_be_new, &wishes, error));
    TRY(make_change(
        request, (AssociationChange){resource, .wishes = wishes, .is_dry_run = is_dry_run}, error));
    Json *shown = json_new_array(request->arena);
    for (size_t i = 0; !is_dry_run && i < wishes.count; i++)
        TRY(resource_reply_add(request, shown, &wishes.items[i].result, schema_of(&wishes.items[i]),
                               error));
    return reply_json(request, resource_reply(request, &resource, shown));
}

bool associations_create(Request *request, Error *error)
{
    return put(request, true, error);
}

bool associations_upsert(Request *request, Error *error)
{
    return put(request, false, error);
}

bool associations_delete(Request *request, Error *error)
{
    TRY(vet_parameters(request, error));
    StrList types = request_parameters(request, "associationType");
    AssociationChange change = {{request_path_value(request, "resource")},
                                .is_dry_run = request_flag(request, "dryRun")};
    for (AssociationType type = ASSOCIATION_KEY; type <= ASSOCIATION_VALUE; type++) {
        AssociationRemoval removal = {type, request_flag(request, "cascadeLifecycle")};
        if (types.count == 0 || str_list_contains(types, str_from(association_type_name(type))))
            LIST_PUSH(request->arena, &change.removals, removal);
    }
    TRY(association_change(&request->session, change, error));
    request->reply.status = 204;
    return true;
}

static bool add_operation(Request *request, const Json *shown, AssociationChange *change,
                          Error *error)
{
    Str name = json_get_string(shown, "opType");
    AssociationRemoval removal = {0};
    if (str_is(name, "CREATE") || str_is(name, "UPSERT"))
        return add_wish(request, shown, str_is(name, "CREATE"), &change->wishes, error);
    if (!str_is(name, "DELETE"))
        return error_set(error, ERROR_INVALID_ASSOCIATION,
                         "\"opType\" is CREATE, UPSERT or DELETE, not \"%.*s\"", STR_ARG(name));
    TRY(read_type(shown, &removal.type, error));
    TRY(json_expect_boolean(json_get(shown, "cascadeLifecycle"), "\"cascadeLifecycle\"",
                            &removal.cascades, error));
    for (size_t i = 0; i < change->wishes.count; i++) {
        if (change->wishes.items[i].type == removal.type)
            return error_set(error, ERROR_INVALID_ASSOCIATION,
                             "the entry deletes the %s association that it has just set",
                             association_type_name(removal.type));
    }
    LIST_PUSH(request->arena, &change->removals, removal);
    return true;
}

/* Lists what the resource has now, with the schemas that were sent. */
static bool list_outcome(Request *request, const AssociationChange *change, Json *shown,
                         Error *error)
{
    AssociationList held;
    TRY(associations_of_id(&request->session.transaction, change->resource.id, &held, error));
    for (size_t i = 0; i < held.count; i++) {
        const Version *schema = NULL;
        for (size_t j = 0; j < change->wishes.count; j++) {
            if (change->wishes.items[j].type == held.items[i].type)
                schema = schema_of(&change->wishes.items[j]);
        }
        if (principal_covers(request->principal, held.items[i].subject))
            TRY(resource_reply_add(request, shown, &held.items[i], schema, error));
    }
    return true;
}

static bool mutate_entry(Request *request, const Json *entry, const Json **result, Error *error)
{
    AssociationChange change = {.is_dry_run = request_flag(request, "dryRun")};
    JsonList items;
    TRY(read_entry(entry, &change.resource, &items, error));
    for (size_t i = 0; i < items.count; i++)
        TRY(add_operation(request, items.items[i], &change, error));
    TRY(make_change(request, change, error));
    Json *shown = json_new_array(request->arena);
    TRY(change.is_dry_run || list_outcome(request, &change, shown, error));
    *result = resource_reply(request, &change.resource, shown);
    return true;
}

bool associations_batch_mutate(Request *request, Error *error)
{
    TRY(vet_parameters(request, error));
    return reply_to_batch(request, mutate_entry, error);
}
