/* Changing the status of a version. Which version is meant, and what it holds, is read in the same
 * attempt that writes, so no change that was answered meanwhile can be undone by it. */
#pragma once

#include "registry/contracts/publication.h"

typedef struct {
    Str id;
    Str version; /* as `ledger_find` takes it */
    ContractStatus status;
    int64_t sunset; /* 0 for the earliest, or for the one that is set */
    Str reason;     /* may be absent */
} StatusChange;

typedef struct {
    Str version;      /* the one that was meant */
    StrList stranded; /* with a failure: those who bar a retirement */

    /* Only where a draft was to become active. That is a publication, and can be refused as one. */
    const Contract *draft;
    Publication publication;
} StatusOutcome;

/* Deprecating, and undoing that, cover the version's whole major. Asking for what is so already
 * changes nothing. Fails with ERROR_INCOMPATIBLE if the version cannot take that status, and with
 * ERROR_UNPROCESSABLE if the sunset is too near, or it is unclear which version to retire. */
MUST_USE bool lifecycle_change(Session *session, const StatusChange *change, StatusOutcome *outcome,
                               Error *error);
