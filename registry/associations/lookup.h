/* Looking associations up. A principal sees those whose subject it may read. */
#pragma once

#include "registry/associations/association_json.h"
#include "registry/session.h"

#define ANY_RESOURCE "-" /* as a name or a namespace */

typedef struct {
    Str subject;       /* if present, the resource is not looked at */
    Resource resource; /* its id if that is present, or else its name and namespace */
    Str resource_type;
    StrList types; /* without any, both */
    Lifecycle lifecycle;
} AssociationQuery;

/* Fails with ERROR_FORBIDDEN if one resource is asked for, and all that it has is out of sight: a
 * serializer that is told of none goes on with another subject. */
MUST_USE bool association_find(Session *session, const AssociationQuery *query,
                               AssociationList *found, Error *error);
