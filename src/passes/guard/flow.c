/* Guards for control flow. In safe mode every loop ends; in a checker a loop leaves the traces
 * from which glsl-lib/check.glsl tells that the driver cut it short.
 *
 * A guard joins the loop's condition instead of adding a `break`: when a driver cuts a loop with
 * several ways out, it takes none of them, and the variables that they would hand on are lost. */
#include "link/link.h"
#include "passes/analysis/cost.h"
#include "passes/analysis/counter.h"
#include "passes/analysis/loops.h"
#include "passes/analysis/trips.h"
#include "passes/guard/guard.h"
#include "passes/guard/parts.h"
#include "passes/prove/prove.h"

/* ES 1.00 refuses an unbounded loop, and a guard must not stand in the way of that message. */
static bool needs_ending(const Module *module, const Stmt *stmt)
{
    return stmt->kind == STMT_LOOP && !fk_is_bounded(stmt) && module->target->has_free_loops;
}

static void trace_trips(Guard *guard, Stmt *loop, int site, StmtList *before)
{
    Module *module = guard->module;
    Location at = loop->at;
    Var *trips = fk_temporary(module, before, "trips", TYPE_INT, fk_int(module, 0, at), at);
    Expr *trip = GUARD_CALL(guard, "fk_check_trip", at, fk_int(module, site, at),
                            fk_var_ref(module, trips, at));
    loop->body = fk_join(fk_expr_stmt(module, trip), loop->body);
}

static void add_ending(Guard *guard, Stmt *loop, int site)
{
    Module *module = guard->module;
    Expr *goes_on;
    if (module->safe && fk_reports(module, FAULT_LOOP))
        goes_on = GUARD_CALL(guard, "fk_check_spend", loop->at, fk_int(module, site, loop->at));
    else
        goes_on = fk_guard_call(guard, module->safe ? "fk_safe_spend" : "fk_check_running",
                                loop->at, NULL, 0);
    loop->expr = loop->expr ? fk_binary(module, TOKEN_AND, goes_on, loop->expr) : goes_on;
}

/* Whether its test is of an int that steps towards a bound, and cannot overflow on the way. */
static bool ends_whatever_its_bound(Module *module, const Stmt *loop)
{
    const Count *count = loop->trips.findings ? &loop->trips.findings->count : NULL;
    for (int i = 0; count && i < count->counter_count; i++) {
        const Counter *counter = &count->counters[i];
        CounterTest test = fk_counter_test(loop->expr, counter->var);
        if (!test.bound || counter->var->type != TYPE_INT || counter->op != TOKEN_PLUS ||
            !fk_is_point(counter->step))
            continue;
        Range bound = fk_range_of(&(Facts){.module = module, .may_overflow = true}, test.bound);
        bound = fk_overlap(bound, fk_integer_limits(TYPE_INT));
        double step = counter->step.low;
        if (step > 0 && (test.op == TOKEN_LESS || test.op == TOKEN_LESS_EQUAL))
            return bound.high - (test.op == TOKEN_LESS) + step <= INT32_MAX;
        if (step < 0 && (test.op == TOKEN_GREATER || test.op == TOKEN_GREATER_EQUAL))
            return bound.low + (test.op == TOKEN_GREATER) + step >= INT32_MIN;
    }
    return false;
}

/* A bound may rest on a counter that does not overflow, as that of `for (i = n; i <= n + 4; i++)`
 * does. Such a loop is held to its bound where every loop must end. */
static void hold_to_bound(Module *module, Stmt *loop, StmtList *before)
{
    Location at = loop->at;
    Expr *most = fk_int(module, (int)fmin(loop->trips.most, INT32_MAX), at);
    Expr *left = fk_var_ref(module, fk_temporary(module, before, "left", TYPE_INT, most, at), at);
    Expr *count_down = fk_expr_new(module, EXPR_POSTFIX, TYPE_INT, at, &left, 1);
    count_down->op = TOKEN_DECREMENT;
    Expr *goes_on = fk_binary(module, TOKEN_GREATER, count_down, fk_int(module, 0, at));
    loop->expr = loop->expr ? fk_binary(module, TOKEN_AND, loop->expr, goes_on) : goes_on;
}

static void guard_loop(Guard *guard, Stmt *loop, StmtList *before)
{
    Module *module = guard->module;
    if (fk_ends_loops(module) && module->target->has_free_loops && fk_is_bounded(loop) &&
        !ends_whatever_its_bound(module, loop)) {
        hold_to_bound(module, loop, before);
        guard->changed = true;
    }
    if (fk_is_tiny(loop))
        return;
    int site = 0;
    if (fk_reports(module, FAULT_LOOP)) {
        site = fk_guard_site(
            guard, (FaultSite){FAULT_LOOP, loop->at, .stage = fk_stage_of(guard->function)});
        trace_trips(guard, loop, site, before);
    }
    if (needs_ending(module, loop) && (module->safe || (site && !module->is_metered)))
        add_ending(guard, loop, site);
}

/* A discarded fragment could report nothing, so a checker's stays and only stops taking note. */
static void replace_discard(Guard *guard, Stmt *discard, StmtList *out)
{
    Module *module = guard->module;
    const Type *result = guard->function->result;
    Expr *halt = fk_guard_call(guard, "fk_check_discard", discard->at, NULL, 0);
    fk_append(out, fk_expr_stmt(module, halt));
    discard->kind = STMT_RETURN;
    discard->expr = result == TYPE_VOID ? NULL : fk_zero(module, result, discard->at);
}

static void guard_statement(Stmt *stmt, StmtList *out, void *context)
{
    Guard *guard = context;
    if (stmt->kind == STMT_LOOP)
        guard_loop(guard, stmt, out);
    else if (stmt->kind == STMT_DISCARD && guard->module->reports)
        replace_discard(guard, stmt, out);
    fk_append(out, stmt);
}

/* The driver counts the trips of a bounded loop too, so within an unbounded one they come out of
 * the element's budget, though they are never stopped by it. */
static void charge_inner_loops(Guard *guard, Stmt *first, bool is_inner)
{
    FOR_EACH (Stmt, stmt, first) {
        bool is_unbounded = needs_ending(guard->module, stmt);
        charge_inner_loops(guard, stmt->body, is_inner || is_unbounded);
        charge_inner_loops(guard, stmt->otherwise, is_inner);
        if (is_inner && stmt->kind == STMT_LOOP && !is_unbounded && !fk_is_tiny(stmt)) {
            Expr *spend = fk_guard_call(guard, "fk_safe_spend", stmt->at, NULL, 0);
            stmt->body = fk_join(fk_expr_stmt(guard->module, spend), stmt->body);
        }
    }
}

static bool has_unbounded_loop(const Module *module, const Stmt *first)
{
    FOR_EACH (const Stmt, stmt, first) {
        if (needs_ending(module, stmt) || has_unbounded_loop(module, stmt->init) ||
            has_unbounded_loop(module, stmt->body) || has_unbounded_loop(module, stmt->otherwise))
            return true;
    }
    return false;
}

static bool needs_budget(const Module *module)
{
    FOR_EACH (const Function, function, module->functions) {
        if (!function->is_trusted && has_unbounded_loop(module, function->body))
            return true;
    }
    return false;
}

/* The element's share of the driver's budget, less what its other loops are known to need. */
static double element_budget(Module *module)
{
    if (!module->limits.loop_iterations)
        return SAFE_ITERATIONS;
    int share = module->limits.loop_iterations / module->lanes;
    double budget = share - SPARE_ITERATIONS - fk_loop_cost(module).known;
    return fmax(budget, 1);
}

static void grant_budget(Module *module, Function *root, double iterations)
{
    Expr *budget = fk_int(module, (int)fmin(iterations, SAFE_ITERATIONS), root->at);
    Expr *grant = fk_link_call(module, "fk_safe_grant", &budget, 1, root->at);
    root->body = fk_join(fk_expr_stmt(module, grant), root->body);
}

bool fk_pass_budget(Module *module, Function *main)
{
    (void)main;
    if (!module->safe || !needs_budget(module))
        return false;
    double budget = element_budget(module);
    grant_budget(module, module->entry, budget);
    /* A block does the work of all the fragment's elements. */
    if (module->block)
        grant_budget(module, module->block, budget * module->lanes);
    return true;
}

bool fk_pass_guard_flow(Module *module, Function *function)
{
    Guard guard = {.module = module, .function = function};
    if (module->safe && module->limits.loop_iterations)
        charge_inner_loops(&guard, function->body, false);
    if (fk_has_guards(module) || fk_ends_loops(module))
        function->body = fk_rewrite_stmts(function->body, guard_statement, &guard);
    return guard.changed;
}
