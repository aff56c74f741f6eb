/* A run: what is kept of one validation, whoever did it. It holds counts, and never a record.
 * A count that is not known is -1, and a figure NAN. */
#pragma once

#include "validation/batch_result.h"
#include "validation/profile/profile.h"

enum {
    RUN_LONGEST_NAME = 256, /* of an id or a producer */
    RUN_MOST_CHECKS = 50000,
};

#define CHECK_MISSED "missed"
#define CHECK_BUILD "build" /* of a dbt model */
#define CHECK_UNREPORTED "unreported"
#define CHECK_UNMEASURED "unmeasured"
#define CHECK_SERVICE_LEVEL "serviceLevel"
#define CHECK_SAID_TO_FAIL "reportedFailure"

/* A reporter may give its checks any kind. These are the ones that change how a check is judged. */
typedef enum {
    KNOWN_NONE,
    KNOWN_BUILD,
    KNOWN_SERVICE_LEVEL,
    KNOWN_FRESHNESS,
    KNOWN_ROW_COUNT,
    KNOWN_TEXT,
    KNOWN_CUSTOM,
} KnownKind;

typedef enum {
    SOURCE_TREATY,
    SOURCE_DATACONTRACT,
    SOURCE_OPENLINEAGE,
    SOURCE_DBT,
    SOURCE_WATCH, /* the server's own record that nothing came */
} RunSource;

typedef enum {
    RUN_PASSED,
    RUN_WARNING,
    RUN_INCOMPLETE, /* nothing failed, but a blocking check could not run */
    RUN_PARTIAL,    /* nothing failed, and the run was not meant to look at everything */
    RUN_WAIVED,     /* a waiver covers all that failed */
    RUN_FAILED,
    RUN_MISSED,
    RUN_RESULT_COUNT,
} RunResult;

/* Why a run is only listed, and has no bearing on how its contract stands. */
typedef enum {
    ASIDE_NOT,
    ASIDE_DRAFT,
    ASIDE_RETIRED,
    ASIDE_UNPUBLISHED,
    ASIDE_READER_METRICS, /* what a job measured of its input; it serves to find drift */
    ASIDE_COUNT,
} SetAside;

typedef struct {
    Str id;
    Str kind; /* in the reporter's words */
    KnownKind known_kind;
    Str object;
    Str field;       /* may be absent */
    Str expectation; /* may be absent */
    Str space;       /* the namespace of the dataset that an OpenLineage job checked; else absent */
    CheckOutcome outcome;
    bool is_advisory; /* it was not evaluated, and could not have failed the run */
    int64_t count;    /* of what it found at fault */
    int64_t total;    /* of the records that it looked at, where that is not the run's */
    double measured;
    Str unit;
    int64_t waiver; /* the number of the one that covers its failure or gap, or 0 */
} RunCheck;

typedef LIST_OF(RunCheck) RunCheckList;

typedef enum {
    LEVEL_FRESHNESS,
    LEVEL_COMPLETENESS,
    LEVEL_VALIDITY,
    LEVEL_KIND_COUNT,
} LevelKind;

/* In seconds for freshness, and else in percent. */
typedef struct {
    double measured;
    double objective;
    bool is_judged; /* the contract promises something, and the run shows whether it was kept */
    bool is_met;
} RunLevel;

typedef struct {
    Str id;
    Str producer;
    RunSource source;
    Str version;
    Str digest; /* of the contract that it was checked against; may be absent */
    Str object; /* absent if its checks are of several */
    int64_t time;
    int64_t received_at;
    bool is_backfill;
    bool is_partial;
    bool is_incomplete;
    bool is_said_to_fail; /* by its reporter, whatever its checks say; not stored */

    int64_t records;
    int64_t invalid;
    RunCheckList checks;
    const Profile *profile; /* may be NULL */

    /* The server adds these. */
    SetAside aside;
    int64_t delay; /* from its check to its arrival, where that is more than clocks may differ */
    bool is_late;  /* it arrived when the next was due already */
    RunLevel levels[LEVEL_KIND_COUNT];
    const Json *drift; /* NULL if it was not looked for */
    int64_t baseline_runs;
} Run;

/* Of which nothing is known yet. */
Run run_new(RunSource source);
RunCheck run_check_new(Str id, Str kind, CheckOutcome outcome);

KnownKind known_kind_named(Str kind);

/* Rules of such a kind are meant for people and other engines, and never block. */
bool run_kind_is_for_others(KnownKind kind);

/* The server judges the service levels itself, except those that a run names as skipped. */
void run_skip_level(Arena *arena, Run *run, Str id);

/* Without the samples. `profile` may be NULL. */
Run run_of_batch(Arena *arena, const BatchResult *batch, const Profile *profile);

RunResult run_result(const Run *run);
const char *run_result_name(RunResult result);
const char *run_source_name(RunSource source);
RunSource run_source_named(Str name);       /* SOURCE_WATCH if unknown: its runs end no failure */
const char *run_aside_name(SetAside aside); /* NULL for ASIDE_NOT */
const char *level_kind_name(LevelKind kind);

/* Stands for all in a contract that a batch is checked against. */
Str run_contract_digest(Arena *arena, const Contract *contract);

/* The names of the objects that it looked at. */
StrList run_objects(Arena *arena, const Run *run);

size_t run_count_evaluated(const Run *run);

/* Whether one of its checks is a gap. */
bool run_has_gap(const Run *run);

/* If its reporter says that it failed and no check shows why, adds one that fails. */
void run_add_said_failure(Arena *arena, Run *run);

/* Marks as partial what the reporter did not: a run that tested nothing. To datacontract-cli's
 * users an incomplete run is partial too. */
void run_settle(Run *run);

/* Only such a run can show that a contract is kept. */
static inline bool run_is_whole(const Run *run)
{
    return !run->is_partial && !run->is_incomplete;
}

/* An OpenLineage job counted what it wrote or read, and asserted nothing. */
bool run_only_measures(const Run *run);

/* One job can check a table in production and its namesake elsewhere, so the two are told apart.
 */
Str run_check_key(Arena *arena, Str id, Str space);

/* The first check of each id, and of each key. */
HashMap run_checks_by_id(Arena *arena, const Run *run);

/* Unlike `time`, this is also true of a correction, which keeps the time of what it replaces. */
static inline int64_t run_checked_at(const Run *run)
{
    return run->received_at - run->delay;
}

static inline bool run_bears_on_status(const Run *run)
{
    return !run->is_backfill && run->aside == ASIDE_NOT;
}

static inline bool run_bears_on_drift(const Run *run)
{
    return !run->is_backfill && (run->aside == ASIDE_NOT || run->aside == ASIDE_READER_METRICS);
}

static inline bool run_check_was_evaluated(const RunCheck *check)
{
    return check->outcome != OUTCOME_NOT_EVALUATED && check->outcome != OUTCOME_SKIPPED;
}

/* It was to be run and could have failed the run, but did not run. */
static inline bool run_check_is_gap(const RunCheck *check)
{
    return check->outcome == OUTCOME_NOT_EVALUATED && !check->is_advisory && check->waiver == 0;
}

/* It failed, and no waiver covers that. */
static inline bool run_check_counts(const RunCheck *check)
{
    return check->outcome == OUTCOME_FAILED && check->waiver == 0;
}
