/* A Glue schema's compatibility and checkpoint. The one is its subject's level or, for DISABLED,
 * the subject's own mode READONLY. The other is where transitive checks stop going back. */
#pragma once

#include "compat/level.h"
#include "registry/session.h"
#include "storage/subjects/versions.h"

typedef struct {
    const char *name;
    const char *level; /* NULL for DISABLED */
} GlueCompatibility;

/* NULL if there is none of that name. */
const GlueCompatibility *glue_compatibility_find(Str name);

/* The same, but fails with ERROR_INVALID_LEVEL. */
MUST_USE bool glue_compatibility_named(Str name, const GlueCompatibility **compatibility,
                                       Error *error);

MUST_USE bool glue_compatibility_of(Session *session, Subject subject,
                                    const GlueCompatibility **compatibility, Error *error);

/* Whether `wanted` would let in a version that `current` refuses. */
bool glue_compatibility_is_weaker(const GlueCompatibility *wanted,
                                  const GlueCompatibility *current);

/* Within a write. It stores nothing where the subject inherits just that. */
MUST_USE bool glue_compatibility_put(Session *session, Subject subject,
                                     const GlueCompatibility *compatibility, bool is_import,
                                     Error *error);

/* The same for one that has a level, leaving the subject's mode as it is. */
MUST_USE bool glue_level_put(Session *session, Subject subject,
                             const GlueCompatibility *compatibility, bool is_import, Error *error);

/* `history` is ascending, with the soft-deleted versions. */
int32_t glue_checkpoint_of(VersionList history);

/* Within a write. */
MUST_USE bool glue_checkpoint_put(Session *session, Subject subject, Version version,
                                  bool is_import, Error *error);
