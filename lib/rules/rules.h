/* Runs a contract's `sql` rules: in PostgreSQL where all that a rule names lies there, and
 * otherwise in the sandbox. A rule that cannot be run stays unevaluated, with the reason. */
#pragma once

#include "lib/data/dataset.h"
#include "validation/batch_result.h"
#include "validation/plan/plan.h"

/* Records that a rule can name. */
typedef struct {
    Str name;
    const ContractObject *object; /* NULL if the contract does not describe them */
    Dataset *dataset;
} RuleTable;

typedef struct {
    const CheckPlan *plan;
    SqlSandbox *sandbox;
    LIST_OF(RuleTable) tables; /* the object's own come first */
    int64_t timeout;           /* of one query, in milliseconds */
} Rules;

/* Whether some rule of the plan names that table, other than its own. */
bool rules_name_table(const CheckPlan *plan, Str name, const ContractObject *object);

/* Whether the object's own records have to be kept while they are checked. */
bool rules_need_sandbox(const Rules *rules);

/* Fails only if a table that they name cannot be read. The sandbox is locked afterwards. */
MUST_USE bool rules_run(const Rules *rules, BatchResult *result, Error *error);
