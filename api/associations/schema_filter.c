#include "api/associations/schema_filter.h"

#include "base/json_build.h"
#include "registry/associations/lookup.h"

/* To name both is to name none. */
static bool read_lifecycles(StrList names, Lifecycle *lifecycle, Error *error)
{
    for (size_t i = 0; i < names.count; i++) {
        Lifecycle named;
        TRY(lifecycle_read(names.items[i], &named, error));
        *lifecycle = i == 0 || named == *lifecycle ? named : LIFECYCLE_UNSAID;
    }
    return true;
}

bool association_filter_read(Request *request, AssociationFilter *filter, Error *error)
{
    Arena *arena = request->arena;
    StrList lifecycles = request_nonempty_parameters(request, "lifecycle");
    AssociationQuery query = {
        .resource.name = STR(ANY_RESOURCE),
        .resource_type = request_parameter(request, "resourceType"),
        .types = request_nonempty_parameters(request, "associationType"),
    };
    AssociationList found = {0};
    *filter = (AssociationFilter){
        .is_given = query.resource_type.length > 0 || query.types.count > 0 || lifecycles.count > 0,
    };
    TRY(read_lifecycles(lifecycles, &query.lifecycle, error));
    TRY(!filter->is_given || association_find(&request->session, &query, &found, error));
    for (size_t i = 0; i < found.count; i++) {
        Json *shown = hash_map_get(&filter->by_subject, found.items[i].subject);
        if (!shown) {
            shown = json_new_array(arena);
            hash_map_put(arena, &filter->by_subject, found.items[i].subject, shown);
        }
        json_append(arena, shown, association_json(arena, &found.items[i]));
    }
    return true;
}

bool association_filter_passes(const AssociationFilter *filter, Str subject)
{
    return !filter->is_given || hash_map_get(&filter->by_subject, subject);
}

void association_filter_write(Request *request, const AssociationFilter *filter, Str subject,
                              JsonWriter *writer)
{
    const Json *shown = hash_map_get(&filter->by_subject, subject);
    if (shown)
        json_member_raw(writer, "associations", json_print(request->arena, shown, JSON_COMPACT));
}
