#include "registry/associations/lookup.h"

static bool lists_every_resource(const AssociationQuery *query)
{
    return !query->subject.data && !query->resource.id.data &&
           str_is(query->resource.name, ANY_RESOURCE);
}

static bool read_candidates(Session *session, const AssociationQuery *query, AssociationList *found,
                            Error *error)
{
    Transaction *transaction = &session->transaction;
    if (!query->subject.data && !query->resource.id.data && !lists_every_resource(query)) {
        session_rely_on(session, (Dependency){DEPENDS_ON_RESOURCE, query->resource.name});
        return associations_of_name(transaction, query->resource.name, found, error);
    }
    session_rely_on(session, (Dependency){.kind = DEPENDS_ON_ANYTHING});
    if (query->subject.data)
        return associations_of_subject(transaction, query->subject, found, error);
    if (query->resource.id.data)
        return associations_of_id(transaction, query->resource.id, found, error);
    return associations_list(transaction, found, error);
}

static bool matches(const AssociationQuery *query, const Association *association)
{
    Str namespace = query->resource.namespace;
    bool is_in_namespace = query->resource.id.data || namespace.length == 0 ||
                           str_is(namespace, ANY_RESOURCE) ||
                           str_equal(namespace, association->resource.namespace);
    return is_in_namespace &&
           (query->resource_type.length == 0 || str_is(query->resource_type, RESOURCE_TYPE)) &&
           (query->types.count == 0 ||
            str_list_contains(query->types, str_from(association_type_name(association->type)))) &&
           (query->lifecycle == LIFECYCLE_UNSAID ||
            association->is_strong == (query->lifecycle == LIFECYCLE_STRONG));
}

bool association_find(Session *session, const AssociationQuery *query, AssociationList *found,
                      Error *error)
{
    AssociationList candidates;
    bool has_hidden = false;
    TRY(read_candidates(session, query, &candidates, error));
    *found = (AssociationList){0};
    for (size_t i = 0; i < candidates.count; i++) {
        if (!matches(query, &candidates.items[i]))
            continue;
        if (principal_covers(session->principal, candidates.items[i].subject))
            LIST_PUSH(session->arena, found, candidates.items[i]);
        else
            has_hidden = true;
    }
    return found->count > 0 || !has_hidden || lists_every_resource(query) ||
           error_set(error, ERROR_FORBIDDEN,
                     "this topic is associated with a subject outside the scope of \"%.*s\"",
                     STR_ARG(session->principal->name));
}
