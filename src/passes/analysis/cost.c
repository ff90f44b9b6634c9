/* What a shader asks of a driver that gives all the loops of a fragment one budget, as llvmpipe
 * does. A loop costs its trips and one more each time it is entered. Such a driver runs several
 * fragments in step, so both arms of an `if` count. */
#include "passes/analysis/cost.h"

#include "passes/analysis/loops.h"
#include "passes/analysis/range.h"

typedef struct Cost {
    LoopCost total;
    double largest_share; /* of `total.costliest` in `total.known` */
} Cost;

static void add(Cost *sum, Cost part)
{
    sum->total.known += part.total.known;
    sum->total.bound += part.total.bound;
    sum->total.loops += part.total.loops;
    if (part.largest_share > sum->largest_share) {
        sum->largest_share = part.largest_share;
        sum->total.costliest = part.total.costliest;
    }
}

static double times(double a, double b)
{
    return fk_product(fk_point(a), fk_point(b)).high;
}

static Cost repeated(Cost cost, double known, double most)
{
    cost.total.known = times(cost.total.known, known);
    cost.total.bound = times(cost.total.bound, most);
    cost.largest_share = times(cost.largest_share, known);
    return cost;
}

typedef struct Caller {
    Module *module;
    Function *function;
    TABLE(const Cost *) costs; /* of one call of each function that has any */
} Caller;

static void add_calls(const Caller *caller, Cost *sum, const Expr *expr)
{
    if (!expr || !caller->costs.items)
        return;
    for (int i = 0; i < expr->count; i++)
        add_calls(caller, sum, expr->args[i]);
    const Cost *callee = expr->kind == EXPR_CALL ? TABLE_GET(caller->costs, expr->function) : NULL;
    if (callee) {
        Cost cost = *callee;
        if (expr->function->is_trusted) /* a user knows the call, but not our routine */
            cost.total.costliest = expr->at;
        add(sum, cost);
    }
}

static void add_stmts(const Caller *caller, Cost *sum, const Stmt *first);

static void add_loop(const Caller *caller, Cost *sum, const Stmt *loop)
{
    if (!loop->trips.is_set)
        fk_count_trips(caller->module, caller->function);
    double known = loop->trips.known, most = loop->trips.most;
    Cost trip = {0}, test = {0};
    add_stmts(caller, sum, loop->init);
    add_stmts(caller, &trip, loop->body);
    add_calls(caller, &trip, loop->step);
    add_calls(caller, &test, loop->expr);
    add(sum, (Cost){{.known = known + 1, .costliest = loop->at, .bound = most + 1}, known + 1});
    sum->total.loops += !fk_driver_unrolls(loop);
    add(sum, repeated(trip, known, most));
    add(sum, repeated(test, known + !loop->test_last, most + !loop->test_last));
}

static void add_stmts(const Caller *caller, Cost *sum, const Stmt *first)
{
    FOR_EACH (const Stmt, stmt, first) {
        if (stmt->kind == STMT_LOOP) {
            add_loop(caller, sum, stmt);
        } else {
            add_calls(caller, sum, stmt->expr);
            add_stmts(caller, sum, stmt->body);
            add_stmts(caller, sum, stmt->otherwise);
        }
    }
}

/* Goes by `main`, since the entry may have been inlined into it. */
LoopCost fk_loop_cost(Module *module)
{
    Caller caller = {.module = module};
    Cost cost = {0};
    FOR_EACH (Function, function, module->functions) {
        caller.function = function;
        cost = (Cost){0};
        add_stmts(&caller, &cost, function->body);
        if (cost.total.bound > 0 && function != module->main)
            TABLE_SET(module->job, caller.costs, function,
                      memcpy(NEW(module->job, Cost), &cost, sizeof cost));
    }
    return repeated(cost, 1.0 / module->lanes, 1.0 / module->lanes).total;
}

bool fk_may_be_cut(Module *module)
{
    int budget = module->limits.loop_iterations;
    if (module->unchecked || (!budget && !module->safe))
        return false;
    double bound = fk_loop_cost(module).bound;
    if (!module->safe)
        return bound * module->lanes > budget;
    return bound > SAFE_ITERATIONS ||
           (budget && (bound + SPARE_ITERATIONS) * module->lanes > budget);
}
