#include "compat/jsonschema/inclusion/search.h"

#include "compat/jsonschema/inclusion/evaluate.h"
#include "compat/jsonschema/inclusion/expand.h"
#include "compat/jsonschema/inclusion/tags.h"
#include "compat/jsonschema/inclusion/theory.h"

#define NO_CLAUSE SIZE_MAX

enum {
    PARTS_GLANCED_AT = 2,
    CLAUSES_GLANCED_AT = 16,
    CLAUSES_A_TICK = 8,
    PARTS_A_TICK = 4,
};

/* The heights of the solver's stacks. */
typedef struct {
    size_t atoms;
    size_t schemas;
    size_t clauses;
    size_t trail;
} Level;

typedef struct {
    Solver *solver;
    ValueKind kind;
    bool closed;
    Level base;

    /* A fact that this search has assumed bears this mark, plus one if it was assumed directly. */
    uint32_t mark;

    uint64_t clock;

    /* While a proof is tried again, it may decide only the clauses that it used after this time,
     * and those from this index on, which are new. */
    bool replaying;
    uint64_t replay_since;
    size_t replay_from;
} Search;

static SolverOutcome explore(Search *search);

static Level level_of(const Solver *solver)
{
    return (Level){solver->atoms.count, solver->schemas.count, solver->clauses.count,
                   solver->trail.count};
}

static void return_to(Solver *solver, Level level)
{
    while (solver->trail.count > level.trail) {
        Undo undo = solver->trail.items[--solver->trail.count];
        *undo.mark = undo.earlier;
    }
    solver->atoms.count = level.atoms;
    solver->schemas.count = level.schemas;
    solver->clauses.count = level.clauses;
}

/* Searches inside this one have put their marks back, so any mark as high is this one's. */
static bool is_refuted(const Search *search, const Formula *formula)
{
    return formula_is_off(search->solver, formula) ||
           (formula->fact && formula->fact->marks[!formula->sense.negated] >= search->mark);
}

static bool is_assumed(const Search *search, const Formula *formula)
{
    if (search->solver->tells_failures_apart && sense_is_failure(formula->sense))
        return false;
    return formula->fact &&
           formula->fact->marks[formula->sense.negated] >= search->mark + formula->sense.direct;
}

static bool assume(Search *search, Formula *formula);

static bool assume_parts(Search *search, Formula *formula)
{
    Solver *solver = search->solver;
    if (formula->kind == FORMULA_SCHEMA) {
        if (sense_is_promise(formula->sense))
            LIST_PUSH(solver->arena, &solver->schemas, formula);
        return assume(search, expand_schema(solver, formula, search->kind));
    }
    if (formula->kind == FORMULA_ANY && formula->parts.count != 1) {
        LIST_PUSH(solver->arena, &solver->clauses, (Clause){formula});
        return formula->parts.count > 0;
    }
    if (formula->kind != FORMULA_ANY && formula->kind != FORMULA_ALL) {
        LIST_PUSH(solver->arena, &solver->atoms, formula);
        return true;
    }
    for (size_t i = 0; i < formula->parts.count; i++) {
        if (!assume(search, formula->parts.items[i]))
            return false;
    }
    return true;
}

/* False if it plainly contradicts what has been assumed. */
static bool assume(Search *search, Formula *formula)
{
    Solver *solver = search->solver;
    if (is_refuted(search, formula))
        return false;
    if (is_assumed(search, formula))
        return solver_spend(solver, 1);
    if (formula->fact) {
        uint32_t *mark = &formula->fact->marks[formula->sense.negated];
        LIST_PUSH(solver->arena, &solver->trail, (Undo){mark, *mark});
        *mark = search->mark + formula->sense.direct;
    }
    return solver_spend(solver, 1) && assume_parts(search, formula);
}

/* The stacks may move while this is in use, but what it points to stays as it is. */
static FormulaList slice_from(FormulaList stack, size_t first)
{
    return (FormulaList){stack.count > first ? stack.items + first : NULL, stack.count - first};
}

static FormulaList atoms_of(const Search *search)
{
    return slice_from(search->solver->atoms, search->base.atoms);
}

static Clause *clause_at(const Search *search, size_t index)
{
    return &search->solver->clauses.items[index];
}

static bool may_decide(const Search *search, size_t index)
{
    const Clause *clause = clause_at(search, index);
    return !clause->decided && (!search->replaying || index >= search->replay_from ||
                                clause->used_at > search->replay_since);
}

static bool is_viable(const Search *search, const Formula *formula)
{
    if (is_refuted(search, formula))
        return false;
    size_t count = formula->kind == FORMULA_ALL ? formula->parts.count : 0;
    for (size_t i = 0; i < MIN_OF(count, PARTS_GLANCED_AT); i++) {
        if (is_refuted(search, formula->parts.items[i]))
            return false;
    }
    return true;
}

/* Whether at most one of its alternatives is left. */
static bool is_forced(const Search *search, Formula *clause)
{
    FormulaList parts = tags_narrow(search->solver, clause, atoms_of(search));
    size_t viable = 0;
    size_t seen = 0;
    for (; seen < parts.count && viable < 2; seen++)
        viable += is_viable(search, parts.items[seen]);
    solver_spend(search->solver, 1 + seen / PARTS_A_TICK);
    return viable < 2;
}

/* A clause to decide without building a value first: one that leaves no choice, or else the only
 * list of ways to fail the reader. Each of those is mostly refuted by one part of the writer. */
static size_t obvious_clause(const Search *search)
{
    size_t failure = NO_CLAUSE;
    size_t failure_count = 0;
    size_t glanced = 0;
    solver_spend(search->solver,
                 (search->solver->clauses.count - search->base.clauses) / CLAUSES_A_TICK);
    for (size_t i = search->solver->clauses.count; i-- > search->base.clauses;) {
        if (!may_decide(search, i))
            continue;
        Formula *clause = clause_at(search, i)->formula;
        if ((glanced++ < CLAUSES_GLANCED_AT || clause->discriminator) && is_forced(search, clause))
            return i;
        if (sense_is_failure(clause->sense)) {
            failure = i;
            failure_count++;
        }
    }
    return failure_count == 1 ? failure : NO_CLAUSE;
}

static size_t newest_unmet(const Search *search, const Problem *problem, const Json *example,
                           Sense sense)
{
    for (size_t i = search->solver->clauses.count; i-- > search->base.clauses;) {
        Formula *clause = clause_at(search, i)->formula;
        if (clause->sense.direct != sense.direct ||
            (sense.direct && clause->sense.negated != sense.negated) || !may_decide(search, i))
            continue;
        if (!example || clause == problem->declarer ||
            evaluate(search->solver, clause, example) != TRUTH_YES)
            return i;
    }
    return NO_CLAUSE;
}

/* The clause to decide next, of those that `example` does not meet. The writer's come first, since
 * its branch says which of the reader's matter. Without an example, any clause will do. */
static size_t unmet_clause(const Search *search, const Problem *problem, const Json *example)
{
    static const Sense order[] = {{.direct = true}, {.negated = true, .direct = true}, {0}};
    size_t unmet = NO_CLAUSE;
    for (size_t i = 0; i < COUNT_OF(order) && unmet == NO_CLAUSE; i++)
        unmet = newest_unmet(search, problem, example, order[i]);
    return unmet;
}

static bool used_other_clause(const Search *search, uint64_t since)
{
    for (size_t i = search->base.clauses; i < search->solver->clauses.count; i++) {
        if (clause_at(search, i)->used_at > since)
            return true;
    }
    return false;
}

/* An alternative has been refuted with the help of other clauses. If those alone are
 * contradictory, the other alternatives need not be tried; else each decision that did not matter
 * would double the work. */
static bool refuted_anyway(Search *search, size_t index, uint64_t since)
{
    Search replay = *search;
    replay.replaying = true;
    replay.replay_since = since;
    replay.replay_from = search->solver->clauses.count;
    clause_at(search, index)->decided = false;
    bool refuted = explore(&replay).kind == OUTCOME_NONE;
    clause_at(search, index)->decided = true;
    search->clock = replay.clock;
    return refuted;
}

static SolverOutcome try_alternative(Search *search, Formula *alternative)
{
    Level level = level_of(search->solver);
    SolverOutcome outcome = assume(search, alternative) ? explore(search) : outcome_none();
    return_to(search->solver, level);
    return outcome;
}

/* Whether what has been assumed, with no more of it decided, leaves no value that matches the
 * reader's branch and not the writer's. */
static bool adds_nothing(Search *search, const Node *read, const Node *written)
{
    Solver *solver = search->solver;
    Search aside = *search;
    aside.replaying = true;
    aside.replay_since = search->clock;
    aside.replay_from = solver->clauses.count;
    Formula *parts[] = {formula_of_node(solver, read, (Sense){0}),
                        formula_of_node(solver, written, (Sense){.negated = true})};
    Formula both = {.kind = FORMULA_ALL, .parts = {parts, COUNT_OF(parts)}};
    bool refuted = try_alternative(&aside, &both).kind == OUTCOME_NONE;
    search->clock = aside.clock;
    return refuted && !solver->halt;
}

static bool pairs_off(Search *search, const Keyword *read, const Keyword *written)
{
    if (!written || written->child_count != read->child_count)
        return false;
    for (size_t i = 0; i < read->child_count; i++) {
        if (!adds_nothing(search, read->children[i], written->children[i]))
            return false;
    }
    return true;
}

/* If each branch of the reader's `oneOf` takes no more than the same branch of one that the writer
 * promises, no two of them can overlap. That takes a search for each branch, not for each pair. */
static bool is_exclusive_by_promise(Search *search, const Formula *clause)
{
    Solver *solver = search->solver;
    if (clause->breach != BREACH_SEVERAL_BRANCHES)
        return false;
    for (size_t i = search->base.schemas; i < solver->schemas.count && solver_spend(solver, 1);
         i++) {
        const Keyword *promised = node_keyword(solver->schemas.items[i]->node, KEYWORD_ONE_OF);
        if (pairs_off(search, clause->keyword, promised))
            return true;
    }
    return false;
}

static SolverOutcome decide(Search *search, size_t index)
{
    Solver *solver = search->solver;
    Clause before = *clause_at(search, index);
    uint64_t since = ++search->clock;
    *clause_at(search, index) = (Clause){before.formula, true, since};

    FormulaList alternatives = tags_narrow(solver, before.formula, atoms_of(search));
    if (is_exclusive_by_promise(search, before.formula))
        alternatives.count = 0;
    bool may_replay = !search->replaying && !is_forced(search, before.formula);
    SolverOutcome outcome = outcome_none();
    for (size_t i = 0;
         i < alternatives.count && outcome.kind != OUTCOME_FOUND && solver_spend(solver, 1); i++) {
        uint64_t clock = search->clock;
        outcome = outcome_best(outcome, try_alternative(search, alternatives.items[i]));
        if (!may_replay || outcome.kind != OUTCOME_NONE || i + 1 == alternatives.count ||
            search->clock == clock || !used_other_clause(search, since))
            continue;
        may_replay = false;
        if (refuted_anyway(search, index, since)) {
            clause_at(search, index)->used_at = before.used_at;
            break;
        }
    }
    clause_at(search, index)->decided = false;
    return outcome;
}

static SolverOutcome follow_example(Search *search)
{
    Solver *solver = search->solver;
    size_t clause_count = solver->clauses.count - search->base.clauses;
    Problem problem = {
        .solver = solver,
        .kind = search->kind,
        .closed = search->closed,
        .atoms = atoms_of(search),
        .schemas = slice_from(solver->schemas, search->base.schemas),
        .clauses = clause_count > 0 ? clause_at(search, search->base.clauses) : NULL,
        .clause_count = clause_count,
    };
    SolverOutcome example = theory_solve(&problem);
    if (example.kind == OUTCOME_NONE)
        return example;
    size_t unmet = unmet_clause(search, &problem, example.value);
    return unmet == NO_CLAUSE ? example : decide(search, unmet);
}

static SolverOutcome explore(Search *search)
{
    if (!solver_spend(search->solver, 1))
        return outcome_halted(search->solver);
    size_t obvious = obvious_clause(search);
    return obvious == NO_CLAUSE ? follow_example(search) : decide(search, obvious);
}

SolverOutcome search_for_value(Solver *solver, const SolverQuery *query, ValueKind kind)
{
    Search search = {solver, kind, query->closed, level_of(solver), 2 * ++solver->search_count};
    Formula all = {.kind = FORMULA_ALL, .parts = query->formulas};
    return try_alternative(&search, &all);
}
