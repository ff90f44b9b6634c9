/* Copying code. Every copy is counted, which is what stops inlining and unrolling from growing a
 * small source beyond all bounds. */
#include "base/limits.h"
#include "passes/tools/walk.h"

void fk_grow(Module *module, size_t nodes, Location at)
{
    module->growth += nodes;
    if (module->growth > MAX_GROWTH_NODES)
        fk_fail(module->job, FK_ERROR_LIMIT, at,
                "inlining, unrolling and lowering make the shader larger than the limit of %d "
                "operations",
                MAX_GROWTH_NODES);
}

static Expr *copy_node(Module *module, const Expr *expr)
{
    fk_grow(module, expr->kind == EXPR_CONSTANT ? (size_t)expr->type->scalars : 1, expr->at);
    Expr *copy = fk_job_take(module->job, sizeof(Expr) + sizeof(Expr *) * (size_t)expr->count);
    *copy = *expr;
    return copy;
}

/* Nothing within a substitute is replaced in its turn. */
static Expr *copy_as_it_is(Module *module, const Expr *expr)
{
    Expr *copy = copy_node(module, expr);
    for (int i = 0; i < expr->count; i++)
        copy->args[i] = copy_as_it_is(module, expr->args[i]);
    return copy;
}

Expr *fk_clone_expr(Module *module, const Expr *expr)
{
    if (expr->kind == EXPR_VAR && expr->var->substitute) {
        Expr *copy = copy_as_it_is(module, expr->var->substitute);
        copy->at = expr->at;
        return copy;
    }
    Expr *copy = copy_node(module, expr);
    for (int i = 0; i < expr->count; i++)
        copy->args[i] = fk_clone_expr(module, expr->args[i]);
    return copy;
}

static Var *redeclare(Module *module, Var *var)
{
    Var *copy = fk_var_new(module, var->name, var->type, var->storage, var->at);
    copy->read_only = var->read_only;
    copy->value = var->value;
    copy->is_size = var->is_size;
    var->substitute = fk_var_ref(module, copy, var->at);
    return copy;
}

static Stmt *clone_leaving_scope_open(Module *module, const Stmt *first)
{
    StmtList copies = {0};
    FOR_EACH (const Stmt, stmt, first)
        fk_append(&copies, fk_clone_stmt(module, stmt));
    return copies.first;
}

Stmt *fk_clone_stmt(Module *module, const Stmt *stmt)
{
    fk_grow(module, 1, stmt->at);
    Stmt *copy = fk_job_take(module->job, sizeof *copy);
    *copy = *stmt;
    copy->next = NULL;
    copy->trips.findings = NULL;
    copy->init = clone_leaving_scope_open(module, stmt->init);
    if (stmt->expr)
        copy->expr = fk_clone_expr(module, stmt->expr);
    if (stmt->step)
        copy->step = fk_clone_expr(module, stmt->step);
    copy->body = fk_clone_stmts(module, stmt->body);
    copy->otherwise = fk_clone_stmts(module, stmt->otherwise);
    fk_end_cloning(stmt->init);
    if (stmt->kind == STMT_DECLARE)
        copy->var = redeclare(module, stmt->var);
    return copy;
}

void fk_end_cloning(const Stmt *first)
{
    FOR_EACH (const Stmt, stmt, first) {
        if (stmt->kind == STMT_DECLARE)
            stmt->var->substitute = NULL;
    }
}

Stmt *fk_clone_stmts(Module *module, const Stmt *first)
{
    Stmt *copies = clone_leaving_scope_open(module, first);
    fk_end_cloning(first);
    return copies;
}
