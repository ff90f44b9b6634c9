/* Loops in the one form that Appendix A of ES 1.00 promises, and that WebGL 1 insists on:
 *
 *     for (int i = constant; i < constant; i++ or i += constant)   with i unchanged in the body
 *
 * Any loop with a constant bound gets such a header, and its own condition becomes a break. It
 * keeps its counter if it can, since only a header's counter may index an array for free. The Stmt
 * stays too, and with it the trips that were counted for the loop as written. */
#include "passes/analysis/loops.h"
#include "passes/analysis/trips.h"
#include "passes/lower/parts.h"

static bool is_addition(const Expr *expr)
{
    return expr->op == TOKEN_PLUS || expr->op == TOKEN_MINUS;
}

/* Turns ++i into i++, and i = i + c into i += c. True if the step is then one that is allowed. */
static bool normalise_step(Expr *step, const Var *counter)
{
    if (step->kind == EXPR_PREFIX)
        step->kind = EXPR_POSTFIX;
    if ((step->kind != EXPR_POSTFIX && step->kind != EXPR_ASSIGN) ||
        !fk_names_var(step->args[0], counter))
        return false;
    if (step->kind == EXPR_POSTFIX)
        return true;

    const Expr *sum = step->args[1];
    if (step->op == TOKEN_ASSIGN && sum->kind == EXPR_BINARY && is_addition(sum) &&
        fk_names_var(sum->args[0], counter) && fk_value_of(sum->args[1])) {
        step->op = sum->op;
        step->args[1] = sum->args[1];
    }
    return is_addition(step) && fk_value_of(step->args[1]);
}

static bool writes_var(Expr *expr, const Var *var)
{
    return expr && fk_writes_var(&(Stmt){.kind = STMT_EXPR, .expr = expr}, var);
}

/* The variable that the header declares with a constant, and that only a constant step changes. */
static Var *find_counter(Stmt *loop)
{
    const Stmt *init = loop->init;
    if (loop->test_last || !loop->step || !init || init->next || init->kind != STMT_DECLARE ||
        !init->expr || !fk_value_of(init->expr))
        return NULL;
    Var *var = init->var;
    bool counts = (var->type == TYPE_INT || var->type == TYPE_FLOAT) &&
                  normalise_step(loop->step, var) && !writes_var(loop->expr, var) &&
                  !fk_writes_var(loop->body, var);
    return counts ? var : NULL;
}

/* Turns c > i into i < c. True if the condition is then one that is allowed. */
static bool normalise_condition(Expr *condition, const Var *counter)
{
    if (!condition || !fk_is_comparison(condition))
        return false;
    Expr *left = condition->args[0], *right = condition->args[1];
    if (fk_value_of(left)) {
        condition->op = (uint8_t)fk_mirrored(condition->op);
        condition->args[0] = right;
        condition->args[1] = left;
    }
    return fk_names_var(condition->args[0], counter) && fk_value_of(condition->args[1]);
}

static bool is_small_whole_number(const Expr *constant)
{
    enum { LARGEST = 1 << 22 };
    float value = fk_value_of(constant)->f;
    return value == floorf(value) && fabsf(value) <= LARGEST;
}

bool fk_declares_float_counter(const Stmt *loop)
{
    return loop->init && loop->init->kind == STMT_DECLARE && loop->init->var->type == TYPE_FLOAT;
}

bool fk_counts_whole_numbers(Stmt *loop)
{
    const Var *counter = fk_declares_float_counter(loop) ? find_counter(loop) : NULL;
    return counter && normalise_condition(loop->expr, counter) &&
           is_small_whole_number(loop->init->expr) && is_small_whole_number(loop->expr->args[1]) &&
           (loop->step->kind != EXPR_ASSIGN || is_small_whole_number(loop->step->args[1]));
}

bool fk_has_fixed_header(const Module *module, Stmt *stmt)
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
    /* The test that ends the loop needs a trip of its own, unless nothing could tell that it was
     * skipped. */
    bool needs_last_test = !loop->test_last && loop->expr && fk_has_effects(loop->expr);
    double trips = fk_is_bounded(loop) ? loop->trips.most + needs_last_test : INFINITY;
    if (trips >= largest_int(module))
        refuse(module, loop);
    return (int)trips;
}

static int64_t stride_of(const Expr *step)
{
    int64_t size = step->kind == EXPR_ASSIGN ? fk_value_of(step->args[1])->i : 1;
    return step->op == TOKEN_INCREMENT || step->op == TOKEN_PLUS ? size : -size;
}

/* A condition on the loop's own counter that allows so many trips; NULL if there is none. */
static Expr *limit_counter(Module *module, const Stmt *loop, Var *counter, int trips)
{
    if (counter->type != TYPE_INT)
        return NULL;
    int64_t stride = stride_of(loop->step);
    int64_t end = fk_value_of(loop->init->expr)->i + stride * trips;
    if (stride == 0 || fabs((double)end) > largest_int(module))
        return NULL;
    return fk_binary(module, stride > 0 ? TOKEN_LESS : TOKEN_GREATER,
                     fk_var_ref(module, counter, loop->at), fk_int(module, (int)end, loop->at));
}

static void move_condition_into_body(Module *module, Stmt *loop)
{
    if (!loop->expr)
        return;
    Stmt *test = fk_break_unless(module, loop->expr);
    StmtList body = {0};
    if (!loop->test_last)
        fk_append(&body, test);
    fk_append_all(&body, loop->body);
    if (loop->test_last)
        fk_append(&body, test);
    loop->body = body.first;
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
    StmtList body = {0}, block = {0};
    fk_append_all(&body, loop->body);
    if (loop->step)
        fk_append(&body, fk_expr_stmt(module, loop->step));
    fk_append_all(&block, loop->init);

    const Stmt *header = fk_counted_loop(module, "trip", trips_to_allow(loop, trips), loop->at);
    loop->init = header->init;
    loop->expr = header->expr;
    loop->step = header->step;
    loop->body = body.first;
    if (!block.first)
        return loop;
    fk_append(&block, loop);
    return fk_block(module, block.first, loop->at);
}

void fk_lower_loop(Module *module, Stmt *loop, StmtList *out)
{
    Var *counter = find_counter(loop);
    if (counter && normalise_condition(loop->expr, counter)) {
        fk_append(out, loop);
        return;
    }
    int trips = count_trips(module, loop);
    Expr *limit = counter ? limit_counter(module, loop, counter, trips) : NULL;
    if (limit) {
        move_condition_into_body(module, loop);
        loop->expr = limit;
    }
    fk_append(out, limit ? loop : replace_header(module, loop, trips));
}
