/* How a contract is being kept: what its runs, in the order of their arrival, add up to.
 *
 * Each object stands alone, so that one table's good run does not hide another's bad one. A failure
 * stays open until a run of its producer shows that it is over, and so does a gap. */
#pragma once

#include "health/run.h"

typedef struct {
    Str check;
    Str kind;
    KnownKind known_kind;
    Str field; /* may be absent */
    Str space; /* as a check's */
    Str producer;
    RunSource source;
    Str version;
    Str run_id;   /* of the last run that had it; may be absent */
    int64_t runs; /* that had it, waived or not */
    int64_t since;
    int64_t seen_at; /* the time of the last run that had it */
    bool is_waived;
} Failure;

typedef LIST_OF(Failure) FailureList;

/* A producer's latest run of an object, if that was incomplete. */
typedef struct {
    Str producer;
    Str run_id;
    StrList checks; /* the first few that could not run */
    int64_t since;
    int64_t seen_at;
} Gap;

typedef LIST_OF(Gap) GapList;

/* A service level, as a producer's latest run of an object to measure it found it. */
typedef struct {
    LevelKind kind;
    RunLevel level;
    Str producer;
    Str run_id;
    int64_t checked_at;
    int64_t delay; /* as the run's */
} Reading;

typedef LIST_OF(Reading) ReadingList;

typedef struct {
    Str name;
    Str producer; /* of its last run */
    int64_t last_run_time;
    int64_t checked_at;   /* the latest of any run's */
    int64_t silent_since; /* that, or its last missed run */
    int64_t failures_in_a_row;
    FailureList failures;
    GapList gaps;
    ReadingList readings;
    bool is_unproven;  /* no run of it was whole */
    bool has_had_data; /* some run of it was not of an empty batch */
} ObjectCondition;

typedef LIST_OF(ObjectCondition) Condition;

/* Absent text is a contract that has had no run. */
Condition condition_read(Arena *arena, Str text);
Str condition_print(Arena *arena, const Condition *condition);

void condition_apply(Arena *arena, Condition *condition, const Run *run);

/* Takes only the run's readings, and only for the objects that the condition has. */
void condition_note_readings(Arena *arena, Condition *condition, const Run *run);

/* Of the object that has most, among those with a failure that is not waived. Once a waiver has
 * ended, the runs that it covered count. */
int64_t condition_failures_in_a_row(const Condition *condition);

/* Whether a failure is open that is not waived. */
bool condition_is_violated(const Condition *condition);

/* Whether any is open, waived or not. */
bool condition_has_failures(const Condition *condition);

bool condition_has_gaps(const Condition *condition);

/* Whether any object has had a whole run. */
bool condition_is_proven(const Condition *condition);

/* The names of the contract's objects that have had none. */
StrList condition_unproven(Arena *arena, const Condition *condition, const Contract *contract);

/* The object that is first to miss a run, and when; NULL if the contract expects none. */
const ObjectCondition *condition_next_due(const Condition *condition, const Contract *contract,
                                          int64_t *due);
