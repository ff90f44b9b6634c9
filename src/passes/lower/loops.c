/* Loops in the one form that Appendix A of ES 1.00 promises, and that WebGL 1 insists on:
 *
 *     for (int i = constant; i < constant; i++ or i += constant)   with i unchanged in the body
 *
 * Any loop with a constant bound gets such a header, and its own condition becomes a break. It
 * keeps its counter if it can, since only a header's counter may index an array for free. The Stmt
 * stays too, and with it the trips that were counted for the loop as written. */
#include "passes/analysis/loops.h"
#include "passes/analysis/counter.h"
#include "passes/analysis/trips.h"
#include "passes/lower/parts.h"

/* Spells the step as i++ or i += c, and a test of the counter with the counter first. */
static void respell_header(Module *module, Stmt *loop, const CountedLoop *counted)
{
    if (counted->step.amount) {
        loop->step->op = (uint8_t)counted->step.op;
        loop->step->args[1] = counted->step.amount;
    } else {
        loop->step->kind = EXPR_POSTFIX;
    }
    if (counted->test.bound && counted->test.bound != loop->expr->args[1])
        loop->expr = fk_binary(module, counted->test.op, loop->expr->args[1], counted->test.bound);
}

static bool is_small_whole_number(double value)
{
    enum { LARGEST = 1 << 22 };
    return value == floor(value) && fabs(value) <= LARGEST;
}

bool fk_declares_float_counter(const Stmt *loop)
{
    const Var *var = fk_header_variable(loop);
    return var && var->type == TYPE_FLOAT;
}

bool fk_counts_whole_numbers(const Stmt *loop)
{
    if (!fk_declares_float_counter(loop))
        return false;
    CountedLoop counted = fk_as_counted_loop(loop);
    return fk_has_constant_header(&counted) &&
           is_small_whole_number(fk_value_of(counted.start)->f) &&
           is_small_whole_number(fk_value_of(counted.test.bound)->f) &&
           is_small_whole_number(counted.step.stride);
}

bool fk_has_fixed_header(const Module *module, const Stmt *stmt)
{
    return stmt->kind == STMT_LOOP &&
           (!module->target->has_free_loops || fk_counts_whole_numbers(stmt));
}

static double largest_int(const Module *module)
{
    return ldexp(1, module->limits.int_bits) - 1;
}

static _Noreturn void refuse(Module *module, const Stmt *loop)
{
    const char *why = "it may make more trips than an int can count";
    if (!fk_is_bounded(loop) && loop->trips.findings)
        why = loop->trips.findings->count.doubt;
    const char *cap = loop->step ? "give it a bound such as 'min(n, 64)', or " : "";
    fk_fail(module->job, FK_ERROR_UNSUPPORTED, loop->at,
            "this loop has no constant bound, which %s requires: %s; %swrite it as a for loop with "
            "a constant bound and a break",
            module->target->title, why, cap);
}

/* How many trips the new header must allow. */
static int count_trips(Module *module, const Stmt *loop)
{
    /* The test that ends the loop needs a trip of its own, if skipping it could be noticed. */
    bool needs_last_test = !loop->test_last && loop->expr && fk_has_effects(loop->expr);
    double trips = fk_is_bounded(loop) ? loop->trips.most + needs_last_test : INFINITY;
    if (trips >= largest_int(module))
        refuse(module, loop);
    return (int)trips;
}

/* A condition on the loop's own counter that allows so many trips; NULL if there is none. */
static Expr *limit_counter(Module *module, const CountedLoop *loop, int trips, Location at)
{
    if (loop->counter->type != TYPE_INT)
        return NULL;
    double stride = loop->step.stride, end = fk_value_of(loop->start)->i + stride * trips;
    if (stride == 0 || fabs(end) > largest_int(module))
        return NULL;
    return fk_binary(module, stride > 0 ? TOKEN_LESS : TOKEN_GREATER,
                     fk_var_ref(module, loop->counter, at), fk_int(module, (int)end, at));
}

static void move_condition_into_body(Module *module, Stmt *loop)
{
    if (!loop->expr)
        return;
    Stmt *test = fk_break_unless(module, loop->expr);
    loop->body = loop->test_last ? fk_join(loop->body, test) : fk_join(test, loop->body);
    loop->expr = NULL;
    loop->test_last = false;
}

static Expr *find_varying_index(Expr *expr, void *found)
{
    if (expr->kind == EXPR_INDEX && expr->args[0]->type->has_array && !fk_value_of(expr->args[1]))
        *(bool *)found = true;
    return expr;
}

/* Unrolled, a loop that may end early is a nest of branches, each with its own chains of selects,
 * and llvmpipe takes seconds over the few trips of an insertion sort. Its own condition ends it,
 * so the header may allow more trips than a driver unrolls. */
static int trips_to_allow(Stmt *loop, int trips)
{
    bool has_varying_index = false;
    if (trips <= TINY_TRIPS && (loop->trips.exits_early || loop->trips.least < loop->trips.most))
        fk_rewrite_exprs(loop->body, find_varying_index, &has_varying_index);
    return has_varying_index ? TINY_TRIPS + 1 : trips;
}

/* Gives the loop a header that only counts its trips, and returns it behind its old `init`. */
static Stmt *replace_header(Module *module, Stmt *loop, int trips)
{
    if (loop->step || loop->test_last)
        fk_remove_continues(module, loop);
    move_condition_into_body(module, loop);
    Stmt *init = loop->init, *step = loop->step ? fk_expr_stmt(module, loop->step) : NULL;
    loop->body = fk_join(loop->body, step);

    const Stmt *header = fk_counted_loop(module, "trip", trips_to_allow(loop, trips), loop->at);
    loop->init = header->init;
    loop->expr = header->expr;
    loop->step = header->step;
    return init ? fk_block(module, fk_join(init, loop), loop->at) : loop;
}

void fk_lower_loop(Module *module, Stmt *loop, StmtList *out)
{
    CountedLoop counted = fk_as_counted_loop(loop);
    bool keeps_counter = counted.counter && fk_value_of(counted.start);
    if (keeps_counter)
        respell_header(module, loop, &counted);
    if (fk_has_constant_header(&counted)) {
        fk_append(out, loop);
        return;
    }
    int trips = count_trips(module, loop);
    Expr *limit = keeps_counter ? limit_counter(module, &counted, trips, loop->at) : NULL;
    if (limit) {
        move_condition_into_body(module, loop);
        loop->expr = limit;
    }
    fk_append(out, limit ? loop : replace_header(module, loop, trips));
}
