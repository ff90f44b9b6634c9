/* Holds each element to `max_operations`.
 *
 * A count of trips would not do: one trip may be an addition or a whole scene. So an element pays
 * in operations. It pays at its start for all the code that has no long loop around it, whichever
 * branches it will take, and likewise for each trip of a long loop before it makes that. A kernel
 * whose bounds keep it within the limit is left as it is. */
#include "base/limits.h"
#include "passes/analysis/effort.h"
#include "passes/analysis/loops.h"
#include "passes/guard/guard.h"
#include "passes/guard/parts.h"
#include "passes/prove/prove.h"

enum {
    SHORT_LOOP = 512, /* operations; it is paid for in advance, and so can still be unrolled */
    /* A checker may be unrolled otherwise than its real shader. With this much more to spend, that
     * shader is never stopped where the checker has found nothing. */
    REAL_SHADERS_MARGIN = 2
};

/* In operations. */
typedef struct Charge {
    double in_advance;
    double known; /* with the trips that loops are known to make */
    double bound; /* with the most that they may make */
    Location costliest;
    double costliest_known;
} Charge;

typedef struct Metering {
    Guard guard;
    TABLE(const Charge *) calls;
    bool adds_guards;
} Metering;

static double repeated(double operations, double times)
{
    return times > 0 && operations > 0 ? operations * times : 0;
}

static void add(Charge *sum, Charge part)
{
    sum->in_advance += part.in_advance;
    sum->known += part.known;
    sum->bound += part.bound;
    if (part.costliest_known > sum->costliest_known) {
        sum->costliest = part.costliest;
        sum->costliest_known = part.costliest_known;
    }
}

static void add_operations(Charge *sum, double count)
{
    add(sum, (Charge){.in_advance = count, .known = count, .bound = count});
}

/* A whole array is copied or compared value by value, and ES 1.00 picks an item by as many. */
static int values_touched(const Module *module, const Expr *expr, int index)
{
    const Type *type = expr->args[index]->type;
    bool takes_part = expr->kind == EXPR_FIELD ||
                      (expr->kind == EXPR_INDEX &&
                       (module->target->has_free_loops || fk_value_of(expr->args[1])));
    return type->has_array && !takes_part ? type->scalars : 0;
}

static void add_expr(const Metering *meter, Charge *sum, const Expr *expr)
{
    if (!expr)
        return;
    add_operations(sum, fk_operations_of_node(expr));
    for (int i = 0; i < expr->count; i++) {
        add_expr(meter, sum, expr->args[i]);
        add_operations(sum, values_touched(meter->guard.module, expr, i));
    }
    const Charge *call = expr->kind == EXPR_CALL ? TABLE_GET(meter->calls, expr->function) : NULL;
    if (call)
        add(sum, *call);
}

/* A loop that could pass the limit all by itself is the likeliest to be at fault. */
static void charge_trips(Metering *meter, Stmt *loop, double trip)
{
    Guard *guard = &meter->guard;
    Module *module = guard->module;
    Location at = loop->at;
    Expr *cost = fk_int(module, (int)fmin(trip, MAX_OPERATIONS + 1), at), *goes_on;
    if (fk_reports(module, FAULT_WORK)) {
        int site = fk_guard_site(
            guard, (FaultSite){FAULT_WORK, at, .stage = fk_stage_of(guard->function)});
        bool is_suspect = loop->trips.most * trip > module->max_operations;
        goes_on = GUARD_CALL(guard, "fk_check_work", at, fk_int(module, site, at), cost,
                             fk_bool(module, is_suspect, at));
    } else {
        goes_on = GUARD_CALL(guard, "fk_spend_work", at, cost);
    }
    loop->expr = loop->expr ? fk_binary(module, TOKEN_AND, goes_on, loop->expr) : goes_on;
}

static void add_stmts(Metering *meter, Charge *sum, Stmt *first);

static void add_loop(Metering *meter, Charge *sum, Stmt *loop)
{
    if (!loop->trips.is_set)
        fk_count_trips(meter->guard.module, meter->guard.function);
    add_stmts(meter, sum, loop->init);
    add_expr(meter, sum, loop->expr);
    Charge trip = {0};
    add_operations(&trip, 1);
    add_stmts(meter, &trip, loop->body);
    add_expr(meter, &trip, loop->step);
    add_expr(meter, &trip, loop->expr);

    Charge all = {.known = repeated(trip.known, loop->trips.known),
                  .bound = repeated(trip.bound, loop->trips.most),
                  .costliest = loop->at};
    all.costliest_known = all.known;
    bool is_prepaid = all.bound <= SHORT_LOOP || meter->guard.function->is_trusted;
    if (is_prepaid)
        all.in_advance = all.bound;
    else if (loop->runs_once || loop->test_last)
        all.in_advance = trip.in_advance;
    add(sum, all);
    if (meter->adds_guards && !is_prepaid && !loop->runs_once)
        charge_trips(meter, loop, trip.in_advance);
}

static void add_stmts(Metering *meter, Charge *sum, Stmt *first)
{
    FOR_EACH (Stmt, stmt, first) {
        if (stmt->kind == STMT_LOOP) {
            add_loop(meter, sum, stmt);
            continue;
        }
        if (stmt->kind == STMT_DECLARE && stmt->var->type->has_array)
            add_operations(sum, stmt->var->type->scalars);
        add_expr(meter, sum, stmt->expr);
        add_stmts(meter, sum, stmt->body);
        add_stmts(meter, sum, stmt->otherwise);
    }
}

static void measure_functions(Metering *meter)
{
    Module *module = meter->guard.module;
    FOR_EACH (Function, function, module->functions) {
        if (function == module->main)
            continue;
        Charge *work = NEW(module->job, Charge);
        meter->guard.function = function;
        add_stmts(meter, work, function->body);
        TABLE_SET(module->job, meter->calls, function, work);
    }
}

static void grant_work(Metering *meter, Function *root)
{
    Module *module = meter->guard.module;
    const Charge *work = root ? TABLE_GET(meter->calls, root) : NULL;
    if (!work)
        return;
    bool reports = fk_reports(module, FAULT_WORK);
    int limit = module->max_operations * (reports ? 1 : REAL_SHADERS_MARGIN);
    Expr *grant = GUARD_CALL(&meter->guard, reports ? "fk_check_grant" : "fk_grant_work", root->at,
                             fk_int(module, limit - (int)work->in_advance, root->at));
    root->body = fk_join(fk_expr_stmt(module, grant), root->body);
}

static Charge work_of_element(const Metering *meter)
{
    const Module *module = meter->guard.module;
    Charge sum = {.costliest = module->entry->at};
    const Function *roots[] = {module->entry, module->block};
    for (size_t i = 0; i < COUNT_OF(roots); i++) {
        const Charge *work = roots[i] ? TABLE_GET(meter->calls, roots[i]) : NULL;
        if (work)
            add(&sum, *work);
    }
    return sum;
}

bool fk_pass_meter(Module *module, Function *main)
{
    (void)main;
    Metering meter = {.guard.module = module};
    measure_functions(&meter);
    Charge work = work_of_element(&meter);
    double least = fmax(work.known, work.in_advance);
    if (least > module->max_operations)
        fk_fail(module->job, FK_ERROR_LIMIT, work.costliest,
                "the limit of %d operations for one element is too low for this, which takes %.3g",
                module->max_operations, least);
    module->operations = fmax(1, fmin(work.bound, module->max_operations));
    module->is_metered = work.bound > module->max_operations;
    if (!module->is_metered)
        return false;

    meter.adds_guards = true;
    measure_functions(&meter);
    grant_work(&meter, module->entry);
    grant_work(&meter, module->block);
    return true;
}
