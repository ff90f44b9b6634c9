/* Reading the step, the test and the header of a loop. */
#include "passes/analysis/counter.h"

#include "passes/analysis/range.h"
#include "passes/tools/walk.h"

/* Of `var = value`. False unless the value is the variable combined with something. */
static bool read_assignment(CounterStep *step, const Expr *value)
{
    if (value->kind != EXPR_BINARY)
        return false;
    bool is_left = fk_names_var(value->args[0], step->var);
    bool commutes = value->op == TOKEN_PLUS || value->op == TOKEN_STAR;
    step->op = value->op;
    step->amount = value->args[is_left];
    return is_left || (commutes && fk_names_var(value->args[1], step->var));
}

CounterStep fk_counter_step(const Expr *expr)
{
    if (!expr || !fk_is_update(expr) || expr->args[0]->kind != EXPR_VAR ||
        !fk_is_scalar(expr->type) || expr->type == TYPE_BOOL)
        return (CounterStep){0};
    CounterStep step = {.var = expr->args[0]->var,
                        .op = fk_operator_of_update(expr),
                        .amount = expr->kind == EXPR_ASSIGN ? expr->args[1] : NULL};
    if (step.op == TOKEN_ASSIGN && !read_assignment(&step, expr->args[1]))
        return (CounterStep){0};

    const Scalar *value = step.amount ? fk_value_of(step.amount) : NULL;
    double size = !value ? 1 : expr->type == TYPE_FLOAT ? (double)value->f : (double)value->i;
    step.is_steady = (step.op == TOKEN_PLUS || step.op == TOKEN_MINUS) && (value || !step.amount) &&
                     expr->type->base != BASE_UINT;
    step.stride = step.op == TOKEN_PLUS ? size : -size;
    return step;
}

CounterTest fk_counter_test(const Expr *condition, const Var *var)
{
    if (!condition || !fk_is_comparison(condition))
        return (CounterTest){0};
    if (fk_names_var(condition->args[0], var))
        return (CounterTest){condition->op, condition->args[1]};
    if (fk_names_var(condition->args[1], var))
        return (CounterTest){fk_mirrored(condition->op), condition->args[0]};
    return (CounterTest){0};
}

CountedLoop fk_as_counted_loop(const Stmt *stmt)
{
    const Stmt *init = stmt->init;
    if (stmt->test_last || !init || init->next || init->kind != STMT_DECLARE || !init->expr)
        return (CountedLoop){0};
    CounterStep step = fk_counter_step(stmt->step);
    if (step.var != init->var || !step.is_steady ||
        fk_writes_var(&(Stmt){.expr = stmt->expr, .body = stmt->body}, step.var))
        return (CountedLoop){0};
    return (CountedLoop){step.var, init->expr, step, fk_counter_test(stmt->expr, step.var)};
}
