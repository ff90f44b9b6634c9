/* Loops that count from 0 to a constant, and unrolling them.
 *
 * `for (int x = idx[1] - 1; x <= idx[1] + 1; x++)` starts somewhere else in each lane. Once it
 * counts its three trips instead, the lanes can share it. */
#include "passes/analysis/counter.h"
#include "passes/analysis/effort.h"
#include "passes/analysis/loops.h"
#include "passes/simplify/simplify.h"
#include "passes/vectorise/vectorise.h"

enum { GROUP = 4, MAX_STRIDE = 1 << 30 };

int fk_header_trips(const Stmt *stmt)
{
    CountedLoop loop = fk_as_counted_loop(stmt);
    if (!fk_has_constant_header(&loop) || loop.counter->type != TYPE_INT || loop.step.stride != 1 ||
        loop.test.op != TOKEN_LESS)
        return 0;
    int end = fk_value_of(loop.test.bound)->i;
    return fk_value_of(loop.start)->i == 0 && end > 0 ? end : 0;
}

int fk_whole_trips(const Stmt *stmt)
{
    int trips = fk_header_trips(stmt);
    return trips && !fk_jumps_out_of_all(stmt->body) ? trips : 0;
}

bool fk_stride_of(const Stmt *first, const Var *var, int *stride)
{
    double total = 0;
    FOR_EACH (const Stmt, stmt, first) {
        Stmt alone = fk_alone(stmt);
        if (!fk_writes_var(&alone, var))
            continue;
        CounterStep step = fk_counter_step(stmt->kind == STMT_EXPR ? stmt->expr : NULL);
        int trips = fk_whole_trips(stmt), each;
        if (step.is_steady)
            total += step.stride;
        else if (trips && fk_stride_of(stmt->body, var, &each))
            total += (double)trips * each;
        else
            return false;
        if (fabs(total) > MAX_STRIDE)
            return false;
    }
    *stride = (int)total;
    return true;
}

/* `trip * step + start`. It is put in the counter's place, and not in a variable, since in ES 1.00
 * an index has to be made of counters and constants. */
static Expr *counted(Module *module, const Stmt *loop, int step, Expr *start)
{
    Expr *trip = fk_var_ref(module, loop->init->var, loop->at);
    return fk_binary(module, TOKEN_PLUS,
                     fk_binary(module, TOKEN_STAR, trip, fk_int(module, step, loop->at)), start);
}

static Stmt *body_with(Module *module, const Stmt *loop, Expr *counter)
{
    loop->init->var->substitute = counter;
    Stmt *body = fk_clone_stmts(module, loop->body);
    loop->init->var->substitute = NULL;
    return body;
}

static void count_from_zero(Stmt *stmt, StmtList *out, void *context)
{
    Module *module = context;
    CountedLoop loop = fk_as_counted_loop(stmt);
    double trips = fk_exact_trips(stmt);
    if (!loop.counter || loop.counter->type != TYPE_INT || !stmt->expr ||
        fk_has_effects(stmt->expr) || fk_jumps_out_of_all(stmt->body) || trips == 0 ||
        fk_header_trips(stmt) ||
        trips * fabs(loop.step.stride) >= ldexp(1, module->limits.int_bits - 1)) {
        fk_append(out, stmt);
        return;
    }
    Expr *start = loop.start;
    if (!fk_value_of(start))
        start = fk_var_ref(module, fk_temporary(module, out, "first", TYPE_INT, start, stmt->at),
                           stmt->at);
    Stmt *from_zero = fk_counted_loop(module, loop.counter->name->text, (int)trips, stmt->at);
    from_zero->body =
        body_with(module, stmt, counted(module, from_zero, (int)loop.step.stride, start));
    fk_append(out, from_zero);
}

void fk_count_from_zero(Module *module, Function *function)
{
    if (!fk_holds(module, function, HAS_LOOP))
        return;
    fk_count_exact_trips(module, function);
    function->body = fk_rewrite_stmts(function->body, count_from_zero, module);
}

/* Unrolling ----------------------------------------------------------------------------------- */

typedef struct Unroller {
    Module *module;
    Loops loops;
    Weight spare;
    double spare_operations;
} Unroller;

static bool is_chosen(const Unroller *unroller, const Stmt *stmt)
{
    for (size_t i = 0; i < unroller->loops.count; i++) {
        if (unroller->loops.items[i] == stmt)
            return true;
    }
    return false;
}

/* What so many copies of the body add to a driver's work, if it would not make them itself. Four
 * of them may leave so few trips that it goes on to unroll those. */
static double added_operations(Module *module, const Stmt *loop, int copies)
{
    if (!fk_driver_keeps(module, loop))
        return 0;
    Effort body = fk_effort_of(module, loop->body);
    Effort work = {.operations = body.operations - body.reading, .functions = body.functions};
    int trips = fk_whole_trips(loop);
    bool is_finished = trips <= GROUP * TINY_TRIPS && fk_is_small_to_driver(work, trips);
    return work.operations * ((is_finished ? trips : copies) - 1);
}

/* Takes the room for so many copies of the body in the place of one, if there is that much. */
static bool make_room(Unroller *unroller, const Stmt *loop, int copies)
{
    Weight body = fk_weigh(unroller->module, loop->body), *spare = &unroller->spare;
    double nodes = body.nodes * (copies - 1), reads = body.reads * (copies - 1),
           loops = body.loops * (copies - 1);
    if (nodes > spare->nodes || reads > fmax(spare->reads, 0) || loops > fmax(spare->loops, 0))
        return false;
    double operations = added_operations(unroller->module, loop, copies);
    if (operations > unroller->spare_operations)
        return false;
    unroller->spare_operations -= operations;
    spare->nodes -= nodes;
    spare->reads -= reads;
    spare->loops -= loops;
    return true;
}

static Stmt *in_groups(Module *module, const Stmt *loop, int groups)
{
    Stmt *grouped = fk_counted_loop(module, loop->init->var->name->text, groups, loop->at);
    StmtList body = {0};
    for (int i = 0; i < GROUP; i++) {
        Expr *counter = counted(module, grouped, GROUP, fk_int(module, i, loop->at));
        fk_append_all(&body, body_with(module, loop, counter));
    }
    grouped->body = body.first;
    return grouped;
}

static void unroll(Stmt *stmt, StmtList *out, void *context)
{
    Unroller *unroller = context;
    Module *module = unroller->module;
    int trips = is_chosen(unroller, stmt) ? fk_whole_trips(stmt) : 0, done = 0;
    if (!trips || trips > MAX_SHORT_TRIPS || !make_room(unroller, stmt, trips)) {
        if (trips < 2 * GROUP || !make_room(unroller, stmt, GROUP + trips % GROUP)) {
            fk_append(out, stmt);
            return;
        }
        fk_append(out, in_groups(module, stmt, trips / GROUP));
        done = trips - trips % GROUP;
    }
    for (int trip = done; trip < trips; trip++)
        fk_append_all(out, body_with(module, stmt, fk_int(module, trip, stmt->at)));
}

void fk_unroll_counted(Module *module, Function *function, Loops loops, int copies)
{
    if (!loops.count || (module->restraints & RESTRAIN_UNROLLING))
        return;
    module->has_unrolled = true;
    Weight weight = fk_weigh(module, function->body);
    Weight spare = {.nodes = (double)MAX_OPTIMISED_NODES / copies - weight.nodes,
                    .reads = (double)MAX_UNROLLED_READS / copies - weight.reads,
                    .loops = (double)module->traits->quick_loops / copies - weight.loops};
    Unroller unroller = {module, loops, spare, (double)MAX_UNROLLED_OPERATIONS / copies};
    function->body = fk_rewrite_stmts(function->body, unroll, &unroller);
    fk_refold(module, function);
}

typedef struct IndexSearch {
    Module *module;
    Loops loops;
    const Var *counter; /* NULL once it has been found in an index */
} IndexSearch;

static Expr *find_choice(Expr *expr, void *context)
{
    IndexSearch *search = context;
    if (expr->kind == EXPR_INDEX && expr->type->base == BASE_INT && search->counter &&
        fk_count_mentions(expr->args[1], search->counter) > 0)
        search->counter = NULL;
    return expr;
}

static void note_loop_over_indices(Stmt *stmt, StmtList *out, void *context)
{
    IndexSearch *search = context;
    int trips = fk_whole_trips(stmt);
    if (trips > 0 && trips <= MAX_SHORT_TRIPS) {
        search->counter = stmt->init->var;
        fk_rewrite_exprs(stmt->body, find_choice, search);
        if (!search->counter)
            PUSH(search->module->job, search->loops, stmt);
    }
    fk_append(out, stmt);
}

Loops fk_loops_over_indices(Module *module, Function *function)
{
    IndexSearch search = {.module = module};
    function->body = fk_rewrite_stmts(function->body, note_loop_over_indices, &search);
    return search.loops;
}
