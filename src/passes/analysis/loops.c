/* Walking a function in the order of execution, so that each loop is counted from what is known
 * where it stands: constants, enclosing counters, conditions, and what callers pass.
 *
 * That gives bounds which hold every time. They understate the cost of a triangular nest, or of a
 * function that is called with several counts. So where the cost can matter, a second walk tallies
 * the trips: it follows calls, and goes round outer loops one trip at a time. */
#include "passes/analysis/loops.h"

#include "passes/analysis/trips.h"
#include "passes/tools/walk.h"

enum {
    MAX_TALLIED_STMTS = 1 << 18,
    MAX_TALLY_DEPTH = 256 /* of the walk's own recursion, for following another call */
};

typedef struct LoopWalk {
    Facts facts;
    bool informs_callees;
    size_t stmts, varied_loops; /* met so far */
    int depth;
    bool is_tallying;
    double weight; /* how often the code at hand runs */
    VECTOR(Stmt *) tallied;
} LoopWalk;

static void walk_stmts(LoopWalk *walk, Stmt *first);

static bool holds_loops(const Function *function)
{
    return function->features & (HAS_LOOP | HAS_CALLED_LOOP);
}

/* Later passes add calls of trusted routines, so what those are passed is never known. */
static bool is_followed(const Function *callee)
{
    return !callee->is_trusted && holds_loops(callee);
}

static bool is_scalar_input(const Var *param)
{
    return param->storage != VAR_OUT && fk_is_scalar(param->type);
}

/* Whether its loops may depend on what it is passed. */
static bool is_steered(const Function *callee)
{
    for (int i = 0; is_followed(callee) && i < callee->param_count; i++) {
        if (is_scalar_input(callee->params[i]))
            return true;
    }
    return false;
}

/* Outside the log, since it has to outlast the caller's walk. */
static void inform_callee(LoopWalk *walk, const Expr *call)
{
    for (int i = 0; i < call->count; i++) {
        Var *param = call->function->params[i];
        if (!is_scalar_input(param))
            continue;
        Value *value = &fk_knowledge(&walk->facts, param)->now;
        Range passed = fk_range_of(&walk->facts, call->args[i]);
        value->range = value->learnt_at ? fk_hull(value->range, passed) : passed;
        value->learnt_at = ++walk->facts.clock;
    }
}

static void follow_call(LoopWalk *walk, const Expr *call)
{
    Facts *facts = &walk->facts;
    size_t mark = facts->log.count;
    for (int i = 0; i < call->count; i++) {
        Var *param = call->function->params[i];
        if (is_scalar_input(param))
            fk_learn(facts, param, fk_range_of(facts, call->args[i]), NULL);
    }
    walk_stmts(walk, call->function->body);
    fk_undo(facts, mark);
}

static void walk_calls(LoopWalk *walk, const Expr *expr)
{
    walk->depth++;
    for (int i = 0; i < expr->count; i++)
        walk_calls(walk, expr->args[i]);
    if (expr->kind == EXPR_CALL && is_followed(expr->function)) {
        walk->varied_loops += is_steered(expr->function);
        if (!walk->is_tallying)
            inform_callee(walk, expr);
        else if (walk->depth < MAX_TALLY_DEPTH && walk->stmts < MAX_TALLIED_STMTS)
            follow_call(walk, expr);
    }
    walk->depth--;
}

static void forget_written(Var *var, const Expr *writer, void *context)
{
    (void)writer;
    fk_forget(context, var);
}

/* True if the expression has no effects. */
static bool walk_expr(LoopWalk *walk, const Expr *expr)
{
    unsigned time = walk->facts.clock;
    fk_visit_writes(expr, forget_written, &walk->facts);
    bool is_pure = walk->facts.clock == time;
    if (walk->informs_callees)
        walk_calls(walk, expr);
    return is_pure;
}

static void walk_update(LoopWalk *walk, const Expr *update)
{
    Facts *facts = &walk->facts;
    Var *var = update->args[0]->var;
    Range operand = fk_point(1);
    TokenKind op = fk_operator_of_update(update);
    if (update->kind == EXPR_ASSIGN) {
        walk_expr(walk, update->args[1]);
        operand = fk_range_of(facts, update->args[1]);
    }
    if (op == TOKEN_ASSIGN)
        fk_learn(facts, var, operand, update->args[1]);
    else
        fk_learn(facts, var,
                 fk_range_binary(op, var->type, fk_range_of(facts, update->args[0]), operand),
                 NULL);
}

static void walk_effect(LoopWalk *walk, const Expr *expr)
{
    if (expr->kind == EXPR_SEQUENCE) {
        walk_effect(walk, expr->args[0]);
        walk_effect(walk, expr->args[1]);
    } else if (fk_is_update(expr) && expr->args[0]->kind == EXPR_VAR && fk_is_scalar(expr->type)) {
        walk_update(walk, expr);
    } else {
        walk_expr(walk, expr);
    }
}

/* A local without an initialiser is written before it is read, so it has no value yet. */
static void walk_declaration(LoopWalk *walk, const Stmt *declaration)
{
    Range range = {INFINITY, -INFINITY};
    if (declaration->expr) {
        walk_expr(walk, declaration->expr);
        if (fk_is_scalar(declaration->var->type))
            range = fk_range_of(&walk->facts, declaration->expr);
    }
    fk_learn(&walk->facts, declaration->var, range, declaration->expr);
}

/* Branches ------------------------------------------------------------------------------------- */

/* What an arm leaves in the variables that it changes. */
typedef struct ArmOutcome {
    Var *var;
    Range range;
} ArmOutcome;

typedef VECTOR(ArmOutcome) ArmOutcomes;

static ArmOutcomes walk_arm(LoopWalk *walk, const Stmt *branch, bool holds, bool is_pure)
{
    Facts *facts = &walk->facts;
    size_t mark = facts->log.count;
    if (is_pure)
        fk_assume(facts, branch->expr, holds);
    walk_stmts(walk, holds ? branch->body : branch->otherwise);

    ArmOutcomes outcomes = {0};
    unsigned time = ++facts->clock;
    for (size_t i = mark; i < facts->log.count; i++) {
        Var *var = facts->log.items[i].var;
        Knowledge *knowledge = facts->log.items[i].knowledge;
        if (knowledge->listed_at != time && fk_is_scalar(var->type))
            PUSH(facts->module->job, outcomes, ((ArmOutcome){var, fk_range_of_var(facts, var)}));
        knowledge->listed_at = time;
    }
    fk_undo(facts, mark);
    return outcomes;
}

static void adopt(Facts *facts, ArmOutcomes outcomes)
{
    for (size_t i = 0; i < outcomes.count; i++)
        fk_restate(facts, outcomes.items[i].var, outcomes.items[i].range);
}

/* Widens each outcome by what the facts say of its variable. */
static void widen(const Facts *facts, ArmOutcomes outcomes)
{
    for (size_t i = 0; i < outcomes.count; i++) {
        ArmOutcome *outcome = &outcomes.items[i];
        outcome->range = fk_hull(outcome->range, fk_range_of_var(facts, outcome->var));
    }
}

static void walk_if(LoopWalk *walk, const Stmt *branch)
{
    Facts *facts = &walk->facts;
    bool is_pure = walk_expr(walk, branch->expr);
    ArmOutcomes then = walk_arm(walk, branch, true, is_pure);
    ArmOutcomes otherwise = walk_arm(walk, branch, false, is_pure);
    if (!fk_falls_through(branch->body)) {
        adopt(facts, otherwise);
    } else if (!fk_falls_through(branch->otherwise)) {
        adopt(facts, then);
    } else {
        size_t mark = facts->log.count;
        adopt(facts, otherwise);
        widen(facts, then);
        fk_undo(facts, mark);
        widen(facts, otherwise); /* right for what only this arm changes; `then` has the rest */
        adopt(facts, otherwise);
        adopt(facts, then);
    }
}

static void walk_stmt(LoopWalk *walk, Stmt *stmt);

static void walk_switch(LoopWalk *walk, const Stmt *selection)
{
    Facts *facts = &walk->facts;
    walk_expr(walk, selection->expr);
    fk_visit_stmt_writes(selection->body, forget_written, facts);
    size_t mark = facts->log.count;
    FOR_EACH (Stmt, stmt, selection->body) {
        if (stmt->kind == STMT_CASE)
            fk_undo(facts, mark);
        else
            walk_stmt(walk, stmt);
    }
    fk_undo(facts, mark);
}

/* Loops ---------------------------------------------------------------------------------------- */

/* Walks the body as it is on any of these trips, which count from 0. */
static void walk_trips(LoopWalk *walk, Stmt *loop, const Count *count, Range trips)
{
    Facts *facts = &walk->facts;
    size_t mark = facts->log.count;
    for (int i = 0; i < count->counter_count; i++) {
        const Counter *counter = &count->counters[i];
        Range updates = fk_sum(trips, fk_point(counter->position < 0));
        fk_restate(facts, counter->var, fk_counter_range(facts->module, counter, updates));
    }
    if (loop->expr && !loop->test_last && !fk_has_effects(loop->expr))
        fk_assume(facts, loop->expr, true);
    walk_stmts(walk, loop->body);
    fk_undo(facts, mark);
}

static Range every_trip(const Count *count)
{
    return (Range){0, fmax(count->trips.high - 1, 0)};
}

static void record(LoopWalk *walk, Stmt *loop, const Count *count)
{
    Trips *trips = &loop->trips;
    if (!trips->is_set)
        *trips = (Trips){
            .is_set = true, .exits_early = true, .most = INFINITY, .findings = trips->findings};
    trips->exits_early &= count->exits_early;
    trips->least = fmax(trips->least, count->trips.low);
    trips->most = fmin(trips->most, count->trips.high);
    trips->known = fmin(fmax(trips->known, trips->least), trips->most);

    size_t stmts = walk->stmts, varied_loops = walk->varied_loops;
    walk_trips(walk, loop, count, every_trip(count));
    trips->findings->body_size = walk->stmts - stmts;
    trips->findings->holds_varied = walk->varied_loops > varied_loops;
    walk->varied_loops += trips->least < trips->most && !trips->exits_early;
}

static void tally(LoopWalk *walk, Stmt *loop, const Count *count)
{
    LoopFindings *findings = loop->trips.findings;
    double weight = walk->weight, trips = fmax(count->trips.low, loop->trips.least);
    if (findings->entries == 0)
        PUSH(walk->facts.module->job, walk->tallied, loop);
    findings->entries += weight;
    findings->trips += weight * trips;

    double work = (double)walk->stmts + trips * (double)findings->body_size;
    if (findings->holds_varied && work < MAX_TALLIED_STMTS) {
        for (int trip = 0; trip < trips; trip++)
            walk_trips(walk, loop, count, fk_point(trip));
    } else if (trips > 0) {
        walk->weight *= trips;
        walk_trips(walk, loop, count, every_trip(count));
        walk->weight = weight;
    }
}

static void leave_loop(Facts *facts, const Count *count)
{
    for (int i = 0; i < count->counter_count; i++) {
        const Counter *counter = &count->counters[i];
        bool is_exact = count->ends_at_condition && counter->position >= 0;
        Range updates = is_exact ? count->trips : (Range){0, count->trips.high + 1};
        fk_restate(facts, counter->var, fk_counter_range(facts->module, counter, updates));
    }
}

/* There is no second trip, so what held before holds within. */
static void walk_once(LoopWalk *walk, const Stmt *loop)
{
    size_t mark = walk->facts.log.count;
    walk_stmts(walk, loop->body);
    fk_undo(&walk->facts, mark);
    fk_visit_stmt_writes(loop->body, forget_written, &walk->facts);
}

static void walk_loop(LoopWalk *walk, Stmt *loop)
{
    Facts *facts = &walk->facts;
    walk_stmts(walk, loop->init);
    if (!loop->trips.findings)
        loop->trips.findings = NEW(facts->module->job, LoopFindings);
    Count *count = &loop->trips.findings->count;
    fk_count_loop(facts, loop, count);
    if (walk->informs_callees && loop->expr)
        walk_calls(walk, loop->expr);
    if (walk->informs_callees && loop->step)
        walk_calls(walk, loop->step);
    if (walk->is_tallying)
        tally(walk, loop, count);
    else
        record(walk, loop, count);
    leave_loop(facts, count);
}

static void walk_stmt(LoopWalk *walk, Stmt *stmt)
{
    walk->stmts++;
    switch (stmt->kind) {
    case STMT_EXPR: walk_effect(walk, stmt->expr); break;
    case STMT_DECLARE: walk_declaration(walk, stmt); break;
    case STMT_BLOCK: walk_stmts(walk, stmt->body); break;
    case STMT_IF: walk_if(walk, stmt); break;
    case STMT_LOOP: stmt->runs_once ? walk_once(walk, stmt) : walk_loop(walk, stmt); break;
    case STMT_SWITCH: walk_switch(walk, stmt); break;
    default:
        if (stmt->expr)
            walk_expr(walk, stmt->expr);
    }
}

static void walk_stmts(LoopWalk *walk, Stmt *first)
{
    walk->depth++;
    FOR_EACH (Stmt, stmt, first)
        walk_stmt(walk, stmt);
    walk->depth--;
}

static void walk_function(LoopWalk *walk, const Function *function)
{
    walk_stmts(walk, function->body);
    fk_undo(&walk->facts, 0);
    for (int i = 0; i < function->param_count; i++)
        fk_knowledge(&walk->facts, function->params[i])->now.learnt_at = 0;
}

void fk_count_trips(Module *module, Function *function)
{
    walk_function(&(LoopWalk){.facts.module = module}, function);
}

void fk_count_exact_trips(Module *module, Function *function)
{
    walk_function(&(LoopWalk){.facts = {.module = module, .may_overflow = true}}, function);
}

double fk_exact_trips(const Stmt *loop)
{
    const LoopFindings *findings = loop->trips.findings;
    bool is_exact = findings && fk_is_point(findings->count.trips);
    return is_exact ? findings->count.trips.low : 0;
}

void fk_tally_trips(Module *module)
{
    LoopWalk walk = {
        .facts.module = module, .informs_callees = true, .is_tallying = true, .weight = 1};
    walk_function(&walk, module->main);
    for (size_t i = 0; i < walk.tallied.count; i++) {
        Trips *trips = &walk.tallied.items[i]->trips;
        trips->known = fmax(trips->known, trips->findings->trips / trips->findings->entries);
    }
}

bool fk_count_all_trips(Module *module)
{
    VECTOR(Function *) looping = {0};
    FOR_EACH (Function, function, module->functions) {
        bool steers = false;
        for (size_t i = 0; i < function->callees.count; i++) {
            const Function *callee = function->callees.items[i];
            function->features |= is_followed(callee) ? HAS_CALLED_LOOP : 0;
            steers |= is_steered(callee);
        }
        if (steers || (function->features & HAS_LOOP))
            PUSH(module->job, looping, function);
    }
    LoopWalk walk = {.facts.module = module};
    while (looping.count > 0) { /* callers first */
        const Function *function = looping.items[--looping.count];
        walk.informs_callees = function->features & HAS_CALLED_LOOP;
        walk_function(&walk, function);
    }
    return walk.varied_loops > 0;
}
