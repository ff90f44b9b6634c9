/* Conditions part a state in two, and each part learns from the way that it went. */
#include "passes/prove/prover.h"

static bool is_simple(const Expr *expr)
{
    return expr->kind != EXPR_CALL && !fk_is_sequenced(expr) && !fk_is_update(expr) &&
           expr->height <= 4 && !fk_has_effects(expr);
}

static void narrow(Prover *prover, Expr *expr, int component, Known allowed);

/* From `x + 1 < n` to what x may be, as long as the sum cannot wrap round. */
static void narrow_terms(Prover *prover, Expr *sum, int component, Range allowed)
{
    Known terms[2][MAX_WIDTH];
    int components[2];
    Range ranges[2];
    for (int i = 0; i < 2; i++) {
        fk_run_expr(prover, sum->args[i], terms[i]);
        components[i] = fk_is_scalar(sum->args[i]->type) ? 0 : component;
        ranges[i] = terms[i][components[i]].range;
    }
    bool subtracts = sum->op == TOKEN_MINUS;
    Range right = subtracts ? fk_negated(ranges[1]) : ranges[1];
    if (!fk_is_within((Known){.range = fk_sum(ranges[0], right)}, INT32_MIN, INT32_MAX))
        return;
    Range rest = fk_sum(allowed, fk_negated(ranges[0]));
    narrow(prover, sum->args[0], components[0],
           (Known){.range = fk_sum(allowed, fk_negated(right))});
    narrow(prover, sum->args[1], components[1],
           (Known){.range = subtracts ? fk_negated(rest) : rest});
}

/* A component of the expression, which has no effects, has turned out to be within `allowed`. */
static void narrow(Prover *prover, Expr *expr, int component, Known allowed)
{
    Known *cell = fk_named_cell(prover, expr, component);
    if (cell) {
        cell->range = fk_overlap(cell->range, allowed.range);
        cell->may_be_nan &= allowed.may_be_nan;
        cell->is_nonzero |= allowed.is_nonzero;
        allowed = *cell;
    }
    if (allowed.range.low > allowed.range.high) {
        prover->now->is_reached = false;
    } else if (expr->kind == EXPR_BINARY && expr->type->base == BASE_INT && is_simple(expr) &&
               (expr->op == TOKEN_PLUS || expr->op == TOKEN_MINUS)) {
        narrow_terms(prover, expr, component, allowed.range);
    } else if (expr->kind == EXPR_CONSTRUCT && expr->type == TYPE_UINT &&
               expr->args[0]->type == TYPE_INT && allowed.range.high <= INT32_MAX) {
        narrow(prover, expr->args[0], 0, allowed); /* uint(i) < n tests both ends */
    }
}

/* `test` is a comparison, or a function such as lessThan that has gone one way throughout. */
static void learn(Prover *prover, Expr *test, TokenKind op, Known sides[2][MAX_WIDTH], bool holds)
{
    const Type *type = test->args[0]->type;
    for (int i = 0; i < type->scalars; i++) {
        for (int side = 0; side < 2 && prover->now->is_reached; side++)
            narrow(prover, test->args[side], i,
                   fk_known_given(type->base, sides[side][i], side ? fk_mirrored(op) : op,
                                  sides[1 - side][i], holds));
    }
}

/* The comparison of vectors within any() or all(); NULL if there is none. */
static Expr *vector_test(const Expr *condition)
{
    bool is_reduction = condition->kind == EXPR_BUILTIN &&
                        (condition->builtin == BUILTIN_ANY || condition->builtin == BUILTIN_ALL);
    Expr *test = is_reduction ? condition->args[0] : NULL;
    return test && test->kind == EXPR_BUILTIN && fk_comparison_of(test->builtin) != TOKEN_END
               ? test
               : NULL;
}

static unsigned run_test(Prover *prover, Expr *condition, State *otherwise)
{
    Expr *test = fk_is_comparison(condition) ? condition : vector_test(condition);
    TokenKind op = test == condition ? test->op : test ? fk_comparison_of(test->builtin) : 0;
    Known outcome[MAX_WIDTH], sides[2][MAX_WIDTH];
    if (test != condition)
        fk_run_expr(prover, condition, outcome);
    bool teaches = test && !fk_has_effects(test);
    for (int side = 0; side < 2 && (teaches || test == condition); side++)
        fk_run_expr(prover, test->args[side], sides[side]);
    if (test == condition)
        *outcome = fk_known_binary(op, test->args[0]->type->base, *sides[0], *sides[1]);

    State *then = prover->now;
    if (fk_is_point(outcome->range)) {
        if (outcome->range.low == 0) {
            fk_state_join(prover, otherwise, then);
            then->is_reached = false;
        }
        return 0;
    }
    then->control |= outcome->causes | IS_UNSURE;
    State *failed = fk_state_new(prover);
    fk_state_join(prover, failed, then);
    if (teaches && (test == condition || condition->builtin == BUILTIN_ALL))
        learn(prover, test, op, sides, true);
    prover->now = failed;
    if (teaches && (test == condition || condition->builtin == BUILTIN_ANY))
        learn(prover, test, op, sides, false);
    prover->now = then;
    fk_state_join(prover, otherwise, failed);
    fk_state_drop(prover, failed);
    return outcome->causes | IS_UNSURE;
}

/* Goes on where the condition turns out as `holds`. */
static unsigned run_towards(Prover *prover, Expr *condition, bool holds, State *otherwise)
{
    if (fk_has_given_up(prover) || !prover->now->is_reached)
        return 0;
    if (condition->kind == EXPR_UNARY)
        return run_towards(prover, condition->args[0], !holds, otherwise);
    bool is_logical = condition->kind == EXPR_BINARY && fk_is_sequenced(condition);
    if (holds == (!is_logical || condition->op == TOKEN_AND)) {
        if (!is_logical)
            return run_test(prover, condition, otherwise);
        unsigned causes = run_towards(prover, condition->args[0], holds, otherwise);
        return causes | run_towards(prover, condition->args[1], holds, otherwise);
    }
    /* It is easier told the other way round. */
    State *wanted = fk_state_new(prover);
    unsigned causes = run_towards(prover, condition, !holds, wanted);
    fk_state_join(prover, otherwise, prover->now);
    prover->now->is_reached = false;
    fk_state_join(prover, prover->now, wanted);
    fk_state_drop(prover, wanted);
    return causes;
}

unsigned fk_run_condition(Prover *prover, Expr *condition, State *otherwise)
{
    return run_towards(prover, condition, true, otherwise);
}
