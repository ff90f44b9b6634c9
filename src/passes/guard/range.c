/* Finds the indices that need no guard: those built from constants and the counters of plain
 * `for` loops. It matters most for ES 1.00, where a guarded index is no longer one that Appendix A
 * allows, and turns into a chain of selects. */
#include "passes/guard/parts.h"

#include "passes/analysis/range.h"

/* The counters of the loops around a statement, innermost first. */
typedef struct Counter {
    const struct Counter *outer;
    const Var *var;
    Range range;
} Counter;

static Range range_of(const Expr *expr, const Counter *counters);

static Range range_of_node(const Expr *expr, const Counter *counters)
{
    const Scalar *value = fk_value_of(expr);
    if (value)
        return fk_range_of_value(expr->type, *value);
    if (expr->kind == EXPR_UNARY && expr->op == TOKEN_MINUS)
        return fk_fit(expr->type, fk_negated(range_of(expr->args[0], counters)));
    if (expr->kind == EXPR_BINARY)
        return fk_range_binary(expr->op, expr->type, range_of(expr->args[0], counters),
                               range_of(expr->args[1], counters));
    for (const Counter *counter = counters; counter; counter = counter->outer)
        if (expr->kind == EXPR_VAR && expr->var == counter->var)
            return counter->range;
    return fk_any_value(expr->type);
}

/* Of a scalar integer. Its ends are always finite, or an overflow would go unseen. */
static Range range_of(const Expr *expr, const Counter *counters)
{
    return fk_overlap(range_of_node(expr, counters), fk_integer_limits(expr->type));
}

static bool is_var(const Expr *expr, const Var *var)
{
    return expr->kind == EXPR_VAR && expr->var == var;
}

/* What the step adds to the variable; 0 if it does anything else. */
static double stride_of(const Expr *step, const Var *var)
{
    if (step->count == 0 || !is_var(step->args[0], var))
        return 0;
    if (step->kind == EXPR_PREFIX || step->kind == EXPR_POSTFIX)
        return step->op == TOKEN_INCREMENT ? 1 : -1;
    const Scalar *amount = step->kind == EXPR_ASSIGN ? fk_value_of(step->args[1]) : NULL;
    if (!amount)
        return 0;
    return step->op == TOKEN_PLUS ? amount->i : step->op == TOKEN_MINUS ? -(double)amount->i : 0;
}

/* The values that the loop's counter has in its body; its `var` is NULL if it has no plain one. */
static Counter counter_of(const Stmt *loop, const Counter *outer)
{
    Counter none = {.outer = outer};
    const Stmt *init = loop->init;
    const Expr *test = loop->expr;
    if (!init || init->next || init->kind != STMT_DECLARE || !init->expr || !test || !loop->step ||
        loop->test_last)
        return none;
    const Var *var = init->var;
    if (var->type != TYPE_INT || test->kind != EXPR_BINARY || !is_var(test->args[0], var) ||
        fk_has_effects(test) || fk_writes_var(loop->body, var))
        return none;

    Range first = range_of(init->expr, outer), bound = range_of(test->args[1], outer), range;
    double stride = stride_of(loop->step, var);
    if (stride > 0 && (test->op == TOKEN_LESS || test->op == TOKEN_LESS_EQUAL))
        range = (Range){first.low, bound.high - (test->op == TOKEN_LESS)};
    else if (stride < 0 && (test->op == TOKEN_GREATER || test->op == TOKEN_GREATER_EQUAL))
        range = (Range){bound.low + (test->op == TOKEN_GREATER), first.high};
    else
        return none;
    if (range.low > range.high || range.high + stride > INT32_MAX || range.low + stride < INT32_MIN)
        return none;
    /* From a fixed start, a long stride may stop short of the bound. */
    if (fk_is_point(first) && stride > 0)
        range.high -= fmod(range.high - range.low, stride);
    else if (fk_is_point(first))
        range.low += fmod(range.high - range.low, -stride);
    return (Counter){outer, var, range};
}

bool fk_has_plain_counter(const Stmt *loop)
{
    return counter_of(loop, NULL).var != NULL;
}

static Expr *mark_index(Expr *expr, void *context)
{
    if (expr->kind == EXPR_INDEX) {
        Range range = range_of(expr->args[1], context);
        expr->marked = range.low >= 0 && range.high < fk_index_count(expr->args[0]->type);
    } else if (expr->kind == EXPR_CALL && expr->function->sizes) {
        Range range = range_of(expr->args[0], context);
        int rank = expr->function->sizes->rank;
        expr->marked = range.low >= -rank && range.high < rank;
    }
    return expr;
}

static void mark_statements(Stmt *first, Counter *counters)
{
    FOR_EACH (Stmt, stmt, first) {
        if (stmt->expr)
            fk_rewrite_expr(stmt->expr, mark_index, counters);
        if (stmt->step)
            fk_rewrite_expr(stmt->step, mark_index, counters);
        mark_statements(stmt->init, counters);
        mark_statements(stmt->otherwise, counters);

        Counter counter = stmt->kind == STMT_LOOP ? counter_of(stmt, counters) : (Counter){0};
        mark_statements(stmt->body, counter.var ? &counter : counters);
    }
}

void fk_mark_indices_in_range(Function *function)
{
    mark_statements(function->body, NULL);
}
