/* Which live version of its subject a file stands for. Unlike a registration, this looks at the
 * latest first, and knows an earlier version by its text whatever else has changed since. */
#pragma once

#include "registry/versions/candidate.h"

typedef struct {
    const Version *version; /* NULL if the file is a new one */
    bool is_latest;
    bool is_exact; /* its references, metadata and rules are the file's too */
} VersionMatch;

/* The submission has its type, and a number in each reference. */
MUST_USE bool version_match_find(Session *session, const Submission *submission,
                                 const Version *latest, VersionMatch *result, Error *error);
