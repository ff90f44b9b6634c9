/* The statements that several passes make. */
#include "passes/tools/walk.h"

Var *fk_temporary(Module *module, StmtList *out, const char *name, const Type *type, Expr *value,
                  Location at)
{
    Var *var = fk_own_var(module, name, type, VAR_LOCAL, at);
    fk_append(out, fk_declare(module, var, value));
    return var;
}

Stmt *fk_set(Module *module, Var *var, Expr *value)
{
    return fk_expr_stmt(module, fk_assign(module, fk_var_ref(module, var, value->at), value));
}

Stmt *fk_break_unless(Module *module, Expr *condition)
{
    return fk_if(module, fk_unary(module, TOKEN_NOT, condition),
                 fk_stmt_new(module, STMT_BREAK, condition->at), NULL);
}

void fk_append_expr(Module *module, StmtList *out, Expr *expr)
{
    if (!expr || expr->kind == EXPR_VAR || expr->kind == EXPR_CONSTANT)
        return;
    if (expr->kind == EXPR_SEQUENCE) {
        fk_append_expr(module, out, expr->args[0]);
        fk_append_expr(module, out, expr->args[1]);
    } else {
        fk_append(out, fk_expr_stmt(module, expr));
    }
}

Stmt *fk_block(Module *module, Stmt *body, Location at)
{
    Stmt *block = fk_stmt_new(module, STMT_BLOCK, at);
    block->body = body;
    return block;
}
