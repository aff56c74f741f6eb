/* Finds an object. Each demand that some member be a certain way is given to a member, in every
 * way possible. Then come the required members, and last any that the size calls for. Members do
 * not otherwise bear on each other. */
#include "compat/jsonschema/inclusion/evaluate.h"
#include "compat/jsonschema/inclusion/members.h"

typedef struct {
    Solver *solver;
    MemberRules rules;
    SizeRange sizes;
    FormulaList demands;
    Key *keys; /* for each demand that has been given out */
} Plan;

/* An object being built. */
typedef struct {
    Plan *plan;
    Json *object;
    size_t weight;
    size_t depth;
    size_t count;   /* including members whose value is unknown */
    HashMap taken;  /* their names */
    ValueSet fresh; /* the names that were made up */
    SolverOutcome doubt;
    const Formula *declarer;
} PartialObject;

/* What to do with each class of names, and the demands that it is for. */
typedef struct {
    SolverOutcome (*visit)(void *context, Key key);
    void *context;
    FormulaList demands;
} ClassVisitor;

static bool is_same_key(Key left, Key right)
{
    if (left.name.data && right.name.data)
        return str_equal(left.name, right.name);
    return left.matches == right.matches;
}

/* Those of the first `count` demands that were given to this key. */
static FormulaList demands_on(const Plan *plan, Key key, size_t count)
{
    FormulaList demands = {0};
    solver_spend(plan->solver, count / 4);
    for (size_t i = 0; i < count; i++) {
        if (is_same_key(plan->keys[i], key))
            LIST_PUSH(plan->solver->arena, &demands, plan->demands.items[i]);
    }
    return demands;
}

/* Visits each class within `key` that can have a member, until one visit finds something. */
static SolverOutcome each_class(Plan *plan, Key key, const ClassVisitor *visitor)
{
    if (member_solve(&plan->rules, key, visitor->demands).value.kind == OUTCOME_NONE)
        return outcome_none();
    size_t next = 0;
    while (next < plan->rules.patterns.count && key.matches[next] != TRUTH_UNSURE)
        next++;
    if (!solver_spend(plan->solver, 1))
        return outcome_halted(plan->solver);
    if (next == plan->rules.patterns.count)
        return visitor->visit(visitor->context, key);
    key.matches[next] = TRUTH_NO;
    SolverOutcome outcome = each_class(plan, key, visitor);
    key.matches[next] = TRUTH_YES;
    if (outcome.kind != OUTCOME_FOUND)
        outcome = outcome_best(outcome, each_class(plan, key, visitor));
    key.matches[next] = TRUTH_UNSURE;
    return outcome;
}

static void put_member(PartialObject *partial, Str name, const Member *member)
{
    Arena *arena = partial->plan->solver->arena;
    partial->count++;
    hash_map_put(arena, &partial->taken, name, partial);
    if (member->declarer)
        partial->declarer = member->declarer;
    if (member->value.kind == OUTCOME_FOUND) {
        json_set(arena, partial->object, name, member->value.value);
        partial->weight += name.length + member->value.weight + sizeof "\"\":";
        partial->depth = MAX_OF(partial->depth, member->value.depth + 1);
    } else {
        partial->doubt = outcome_best(partial->doubt, member->value);
    }
}

/* False if the object cannot have it. */
static bool add_named(PartialObject *partial, Str name)
{
    Plan *plan = partial->plan;
    Key key = {.name = {str_data(name), name.length}};
    if (hash_map_get(&partial->taken, name))
        return solver_spend(plan->solver, 1);
    Member member = member_solve(&plan->rules, key, demands_on(plan, key, plan->demands.count));
    if (member.value.kind == OUTCOME_NONE || !solver_spend(plan->solver, 2))
        return false;
    put_member(partial, key.name, &member);
    return true;
}

/* Adds the member under a name that is not yet taken, and returns the outcome for that name. */
static SolverOutcome add_fresh(PartialObject *partial, const Member *member)
{
    Solver *solver = partial->plan->solver;
    if (member->value.kind != OUTCOME_FOUND)
        return member->value;
    SolverOutcome name = outcome_of(solver, json_new_string(solver->arena, STR("extra")));
    if (partial->fresh.entries.count > 0 ||
        evaluate_all(solver, member->names.formulas, name.value) != TRUTH_YES)
        name = solver_solve_distinct(solver, member->names, &partial->fresh);
    if (name.kind == OUTCOME_FOUND) {
        value_set_add(solver->arena, &partial->fresh, name.value);
        put_member(partial, name.value->string, member);
    }
    return name;
}

static bool add_required(PartialObject *partial)
{
    FormulaList atoms = partial->plan->rules.problem->atoms;
    for (size_t i = 0; i < atoms.count; i++) {
        const Formula *atom = atoms.items[i];
        if (atom->kind == FORMULA_PRESENT && !add_named(partial, atom->name))
            return false;
        for (size_t j = 0;
             formula_asserts(atom, KEYWORD_REQUIRED) && j < atom->keyword->required->count; j++) {
            if (!add_named(partial, atom->keyword->required->items[j].name))
                return false;
        }
    }
    return true;
}

static bool add_demanded(PartialObject *partial, size_t index)
{
    Plan *plan = partial->plan;
    Key key = plan->keys[index];
    if (key.name.data)
        return add_named(partial, key.name);
    FormulaList demands = demands_on(plan, key, plan->demands.count);
    if (demands.count == 0 || demands.items[0] != plan->demands.items[index])
        return true;
    Member member = member_solve(&plan->rules, key, demands);
    SolverOutcome name = add_fresh(partial, &member);
    if (name.kind == OUTCOME_FOUND)
        return true;
    /* Another choice of the names before it might have left it one. */
    if (name.kind == OUTCOME_NONE)
        name = outcome_unknown(plan->solver, demands.items[0],
                               STR("too few property names are allowed to tell"));
    partial->doubt = outcome_best(partial->doubt, name);
    partial->count++;
    return true;
}

static bool is_large_enough(const PartialObject *partial)
{
    return (int64_t)partial->count >= partial->plan->sizes.min;
}

static SolverOutcome fill_from_class(void *context, Key key)
{
    PartialObject *partial = context;
    Member member = member_solve(&partial->plan->rules, key, (FormulaList){0});
    SolverOutcome name;
    do
        name = add_fresh(partial, &member);
    while (name.kind == OUTCOME_FOUND && !is_large_enough(partial) &&
           solver_spend(partial->plan->solver, 4));
    return name;
}

/* Whether the object could be made large enough. */
static SolverOutcomeKind fill(PartialObject *partial)
{
    Plan *plan = partial->plan;
    if (is_large_enough(partial))
        return OUTCOME_FOUND;
    member_rules_list_names(&plan->rules);
    for (size_t i = 0; i < plan->rules.names->entries.count && !plan->solver->halt; i++) {
        if (add_named(partial, value_set_at(plan->rules.names, i)->string) &&
            is_large_enough(partial))
            return OUTCOME_FOUND;
    }
    SolverOutcome outcome = each_class(plan, member_class_for(&plan->rules, NULL),
                                       &(ClassVisitor){fill_from_class, partial});
    if (outcome.kind == OUTCOME_UNKNOWN)
        partial->doubt = outcome_best(partial->doubt, outcome);
    return outcome.kind;
}

static SolverOutcome build(Plan *plan)
{
    PartialObject partial = {plan, json_new_object(plan->solver->arena), sizeof "{}"};
    if (!solver_spend(plan->solver, 4) || !add_required(&partial))
        return outcome_none();
    for (size_t i = 0; i < plan->demands.count; i++) {
        if (!add_demanded(&partial, i))
            return outcome_none();
    }
    if ((int64_t)partial.count > plan->sizes.max || fill(&partial) == OUTCOME_NONE)
        return outcome_none();
    if (partial.doubt.kind == OUTCOME_UNKNOWN)
        return partial.doubt;
    plan->rules.problem->declarer = partial.declarer;
    return outcome_found(plan->solver, partial.object, partial.weight, partial.depth);
}

static SolverOutcome give_out(Plan *plan, size_t index);

typedef struct {
    Plan *plan;
    size_t index;
} DemandCursor;

static SolverOutcome give_to(void *context, Key key)
{
    const DemandCursor *cursor = context;
    Plan *plan = cursor->plan;
    plan->keys[cursor->index] = key;
    if (member_is_selected(&plan->rules, plan->demands.items[cursor->index], key) == TRUTH_NO ||
        member_solve(&plan->rules, key, demands_on(plan, key, cursor->index + 1)).value.kind ==
            OUTCOME_NONE)
        return outcome_none();
    return give_out(plan, cursor->index + 1);
}

/* A name that an atom mentions, then a member that an earlier demand made up, then a new one. */
static SolverOutcome give_to_any(DemandCursor *cursor)
{
    Plan *plan = cursor->plan;
    Formula **demand = &plan->demands.items[cursor->index];
    SolverOutcome outcome = outcome_none();
    member_rules_list_names(&plan->rules);
    for (size_t i = 0; i < plan->rules.names->entries.count && outcome.kind != OUTCOME_FOUND &&
                       solver_spend(plan->solver, 1);
         i++)
        outcome = outcome_best(outcome,
                               give_to(cursor, (Key){value_set_at(plan->rules.names, i)->string}));
    for (size_t i = 0; i < cursor->index && outcome.kind != OUTCOME_FOUND; i++) {
        if (!plan->keys[i].name.data && demands_on(plan, plan->keys[i], i).count == 0)
            outcome = outcome_best(outcome, give_to(cursor, plan->keys[i]));
    }
    if (outcome.kind == OUTCOME_FOUND)
        return outcome;
    return outcome_best(outcome, each_class(plan, member_class_for(&plan->rules, *demand),
                                            &(ClassVisitor){give_to, cursor, {demand, 1}}));
}

static SolverOutcome give_out(Plan *plan, size_t index)
{
    if (!solver_spend(plan->solver, 1))
        return outcome_halted(plan->solver);
    if (index == plan->demands.count)
        return build(plan);
    DemandCursor cursor = {plan, index};
    Str name = plan->demands.items[index]->name;
    return name.data ? give_to(&cursor, (Key){name}) : give_to_any(&cursor);
}

static bool is_required(const Problem *problem, Str name)
{
    solver_spend(problem->solver, problem->atoms.count / 4);
    for (size_t i = 0; i < problem->atoms.count; i++) {
        const Formula *atom = problem->atoms.items[i];
        if (formula_asserts(atom, KEYWORD_REQUIRED) &&
            property_table_find(atom->keyword->required, name))
            return true;
    }
    return false;
}

/* The newest comes first, since the older ones have been met before. */
static void list_demands(Plan *plan, bool named)
{
    FormulaList atoms = plan->rules.problem->atoms;
    for (size_t i = atoms.count; i-- > 0;) {
        Formula *atom = atoms.items[i];
        if ((atom->kind == FORMULA_SOME_MEMBER || atom->kind == FORMULA_SOME_NAME) &&
            (atom->name.data != NULL) == named)
            LIST_PUSH(plan->solver->arena, &plan->demands, atom);
    }
}

SolverOutcome solve_object(Problem *problem)
{
    Plan plan = {problem->solver, member_rules_of(problem), problem_sizes(problem)};
    if (plan.sizes.min > plan.sizes.max)
        return outcome_none();
    for (size_t i = 0; i < problem->atoms.count && !plan.solver->halt; i++) {
        const Formula *atom = problem->atoms.items[i];
        if (atom->kind == FORMULA_ABSENT && is_required(problem, atom->name))
            return outcome_none();
    }
    list_demands(&plan, true);
    list_demands(&plan, false);
    plan.keys = ARENA_ARRAY(plan.solver->arena, Key, plan.demands.count);
    return give_out(&plan, 0);
}
