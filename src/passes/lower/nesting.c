/* Refusing branches that nest too deeply through calls.
 *
 * Lowering keeps each function shallow, but a driver inlines them all, and llvmpipe computes wrong
 * values with no error under more than 80 conditions. */
#include "passes/lower/parts.h"

/* Of each function: the most conditions around any statement, a callee's too. */
typedef TABLE(int) Depths;

static int deeper(int a, int b)
{
    return a > b ? a : b;
}

static int depth_of_expr(const Depths *depths, const Expr *expr)
{
    int depth = expr->kind == EXPR_CALL ? TABLE_GET(*depths, expr->function) : 0;
    int under_condition = fk_is_sequenced(expr) && expr->kind != EXPR_SEQUENCE;
    for (int i = 0; i < expr->count; i++) {
        if (expr->args[i]->kind > EXPR_VAR)
            depth =
                deeper(depth, depth_of_expr(depths, expr->args[i]) + (i > 0 ? under_condition : 0));
    }
    return depth;
}

/* What follows a statement that may return runs under the condition that it did not. */
static int depth_of_stmts(const Depths *depths, const Stmt *first, bool *returns)
{
    int deepest = 0, level = 0;
    FOR_EACH (const Stmt, stmt, first) {
        bool may_return = stmt->kind == STMT_RETURN;
        int depth = stmt->expr ? depth_of_expr(depths, stmt->expr) : 0;
        if (stmt->step)
            depth = deeper(depth, depth_of_expr(depths, stmt->step));
        const Stmt *const lists[] = {stmt->init, stmt->body, stmt->otherwise};
        int branches = stmt->kind == STMT_IF || stmt->kind == STMT_SWITCH;
        for (size_t i = 0; i < COUNT_OF(lists); i++) {
            if (lists[i])
                depth = deeper(depth, depth_of_stmts(depths, lists[i], &may_return) + branches);
        }
        deepest = deeper(deepest, level + depth);
        level += may_return;
        *returns |= may_return;
    }
    return deepest;
}

bool fk_pass_check_nesting(Module *module, Function *main)
{
    (void)main;
    int limit = module->traits->branch_depth;
    Depths depths = {0};
    FOR_EACH (Function, function, module->functions) {
        int depth = depth_of_stmts(&depths, function->body, &(bool){false});
        if (depth > 0)
            TABLE_SET(module->job, depths, function, depth);
        if (depth > limit)
            fk_fail(module->job, FK_ERROR_LIMIT,
                    function->is_trusted ? module->entry->at : function->at,
                    "branches and early returns nest more than %d deep here, counting those of the "
                    "functions that are called, and drivers get that wrong; @inline lets fragkit "
                    "flatten a chain of calls",
                    limit);
    }
    return false;
}
