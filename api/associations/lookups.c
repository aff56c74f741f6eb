/* The routes that read associations. */
#include "api/associations/handlers.h"
#include "api/associations/replies.h"
#include "api/confluent/parameters.h"
#include "api/reply.h"
#include "base/json_build.h"
#include "base/json_expect.h"
#include "registry/associations/lookup.h"

/* By whatever the route's path names. */
bool associations_look_up(Request *request, Error *error)
{
    AssociationQuery query = {
        .resource = {request_path_value(request, "resource"), request_path_value(request, "name"),
                     request_path_value(request, "namespace")},
        .resource_type = request_parameter(request, "resourceType"),
        .types = request_parameters(request, "associationType"),
    };
    Page page;
    AssociationList found;
    if (request_path_value(request, "subject").data)
        query.subject = str_skip(request->subject.name, 0);
    TRY(lifecycle_read(request_parameter(request, "lifecycle"), &query.lifecycle, error));
    TRY(parameters_page(request, NO_PAGE_CAP, &page, error));
    TRY(association_find(&request->session, &query, &found, error));
    Json *shown = json_new_array(request->arena);
    for (size_t i = 0; i < found.count; i++) {
        if (page_includes(page, i))
            json_append(request->arena, shown, association_json(request->arena, &found.items[i]));
    }
    return reply_json(request, shown);
}

static bool read_query(Request *request, const Json *entry, AssociationQuery *query, Error *error)
{
    Str lifecycle = {0};
    *query = (AssociationQuery){0};
    TRY(resource_read(entry, &query->resource, error));
    TRY(json_expect_strings(request->arena, json_get(entry, "associationTypes"),
                            "\"associationTypes\"", &query->types, error));
    TRY(json_expect_string(json_get(entry, "lifecycle"), "\"lifecycle\"", &lifecycle, error));
    TRY(lifecycle_read(lifecycle, &query->lifecycle, error));
    if (query->resource.id.length > 0)
        return true;
    query->resource.id = (Str){0};
    return (query->resource.name.length > 0 && !str_is(query->resource.name, ANY_RESOURCE)) ||
           error_set(error, ERROR_INVALID_ASSOCIATION,
                     "give one \"resourceId\" or one \"resourceName\"");
}

static bool get_entry(Request *request, const Json *entry, const Json **result, Error *error)
{
    AssociationQuery query;
    AssociationList found;
    TRY(read_query(request, entry, &query, error));
    TRY(association_find(&request->session, &query, &found, error));
    const Resource *resource = found.count > 0 ? &found.items[0].resource : &query.resource;
    Json *shown = json_new_array(request->arena);
    for (size_t i = 0; i < found.count; i++) {
        const Association *association = &found.items[i];
        const Version *latest = NULL;
        if (!str_equal(association->resource.id, resource->id))
            return error_set(error, ERROR_INVALID_ASSOCIATION,
                             "several resources are named '%.*s': give a namespace or an id",
                             STR_ARG(resource->name));
        if (request_flag(request, "includeSchemas"))
            TRY(versions_latest(&request->session.transaction, association->subject, &latest,
                                error));
        TRY(resource_reply_add(request, shown, association, latest, error));
    }
    *result = resource_reply(request, resource, shown);
    return true;
}

bool associations_batch_get(Request *request, Error *error)
{
    return reply_to_batch(request, get_entry, error);
}
