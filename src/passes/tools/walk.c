/* Walking the tree, and the questions that several passes ask of it. */
#include "passes/tools/walk.h"

Expr *fk_rewrite_expr(Expr *expr, ExprRewrite *rewrite, void *context)
{
    FOR_EACH_ARG (arg, expr) {
        Expr *inner = *arg;
        *arg = inner->count ? fk_rewrite_expr(inner, rewrite, context) : rewrite(inner, context);
    }
    return rewrite(expr, context);
}

void fk_rewrite_exprs(Stmt *first, ExprRewrite *rewrite, void *context)
{
    FOR_EACH (Stmt, stmt, first) {
        if (stmt->init)
            fk_rewrite_exprs(stmt->init, rewrite, context);
        if (stmt->expr)
            stmt->expr = fk_rewrite_expr(stmt->expr, rewrite, context);
        if (stmt->step)
            stmt->step = fk_rewrite_expr(stmt->step, rewrite, context);
        if (stmt->body)
            fk_rewrite_exprs(stmt->body, rewrite, context);
        if (stmt->otherwise)
            fk_rewrite_exprs(stmt->otherwise, rewrite, context);
    }
}

Stmt *fk_rewrite_stmts(Stmt *first, StmtRewrite *rewrite, void *context)
{
    StmtList out = {0};
    for (Stmt *stmt = first, *next; stmt; stmt = next) {
        next = stmt->next;
        stmt->next = NULL;
        if (stmt->init)
            stmt->init = fk_rewrite_stmts(stmt->init, rewrite, context);
        if (stmt->body)
            stmt->body = fk_rewrite_stmts(stmt->body, rewrite, context);
        if (stmt->otherwise)
            stmt->otherwise = fk_rewrite_stmts(stmt->otherwise, rewrite, context);
        rewrite(stmt, &out, context);
    }
    return out.first;
}

void fk_visit_writes(const Expr *expr, WriteVisitor *visit, void *context)
{
    bool may_write = fk_is_update(expr) || expr->kind == EXPR_CALL || expr->kind == EXPR_BUILTIN;
    for (int i = 0; i < expr->count; i++) {
        if (expr->args[i]->count || expr->args[i]->kind == EXPR_CALL)
            fk_visit_writes(expr->args[i], visit, context);
        if (may_write && fk_writes_argument(expr, i))
            visit(fk_root_var(expr->args[i]), expr, context);
    }
    if (fk_calls_with_effects(expr))
        visit(NULL, expr, context);
}

void fk_visit_stmt_writes(const Stmt *first, WriteVisitor *visit, void *context)
{
    FOR_EACH (const Stmt, stmt, first) {
        fk_visit_stmt_writes(stmt->init, visit, context);
        if (stmt->expr)
            fk_visit_writes(stmt->expr, visit, context);
        if (stmt->step)
            fk_visit_writes(stmt->step, visit, context);
        fk_visit_stmt_writes(stmt->body, visit, context);
        fk_visit_stmt_writes(stmt->otherwise, visit, context);
    }
}

int fk_count_mentions(const Expr *expr, const Var *var)
{
    if (!expr)
        return 0;
    int count = fk_names_var(expr, var);
    for (int i = 0; i < expr->count; i++)
        count += fk_count_mentions(expr->args[i], var);
    return count;
}

bool fk_same_operation(const Expr *a, const Expr *b)
{
    if (a->kind != b->kind || a->type != b->type)
        return false;
    switch (a->kind) {
    case EXPR_CONSTANT:
        return memcmp(a->value, b->value, sizeof(Scalar) * (size_t)a->type->scalars) == 0;
    case EXPR_VAR: return a->var == b->var;
    case EXPR_CALL: return a->function == b->function;
    case EXPR_BUILTIN: return a->builtin == b->builtin;
    case EXPR_FIELD: return a->field == b->field;
    case EXPR_SWIZZLE: return memcmp(a->swizzle, b->swizzle, a->type->rows) == 0;
    default: return a->op == b->op;
    }
}

bool fk_are_alike(const Expr *a, const Expr *b)
{
    if (a->count != b->count || !fk_same_operation(a, b))
        return false;
    for (int i = 0; i < a->count; i++) {
        if (!fk_are_alike(a->args[i], b->args[i]))
            return false;
    }
    return true;
}

bool fk_calls_with_effects(const Expr *expr)
{
    return expr->kind == EXPR_CALL && (expr->function->has_effects || !expr->function->surveyed_in);
}

bool fk_node_has_effects(const Expr *expr)
{
    for (int i = 0; i < expr->count; i++) {
        if (fk_writes_argument(expr, i))
            return true;
    }
    return fk_calls_with_effects(expr);
}

bool fk_has_effects(const Expr *expr)
{
    for (int i = 0; i < expr->count; i++) {
        if (fk_writes_argument(expr, i) || fk_has_effects(expr->args[i]))
            return true;
    }
    return fk_calls_with_effects(expr);
}

/* A checked run reports faults even in work whose result nobody uses. */
bool fk_can_drop(const Module *module, const Expr *expr)
{
    if (expr->kind == EXPR_CONSTANT || expr->kind == EXPR_VAR)
        return true;
    return !module->check && !fk_has_effects(expr);
}

static void cross_off(Var *var, const Expr *writer, void *context)
{
    (void)writer;
    const Var **sought = context;
    if (var == *sought)
        *sought = NULL;
}

bool fk_writes_var(const Stmt *first, const Var *var)
{
    fk_visit_stmt_writes(first, cross_off, &var);
    return !var;
}

unsigned fk_jumps_out_of_all(const Stmt *first)
{
    unsigned jumps = 0;
    FOR_EACH (const Stmt, stmt, first)
        jumps |= fk_jumps_out_of(stmt);
    return jumps;
}

unsigned fk_jumps_out_of(const Stmt *stmt)
{
    switch (stmt->kind) {
    case STMT_BREAK:
    case STMT_CONTINUE:
    case STMT_RETURN:
    case STMT_DISCARD: return JUMP(stmt->kind);
    case STMT_LOOP:
        return fk_jumps_out_of_all(stmt->body) & ~(JUMP(STMT_BREAK) | JUMP(STMT_CONTINUE));
    case STMT_SWITCH: return fk_jumps_out_of_all(stmt->body) & ~JUMP(STMT_BREAK);
    default: return fk_jumps_out_of_all(stmt->body) | fk_jumps_out_of_all(stmt->otherwise);
    }
}

/* A discard counts as going on, and every loop as ending: drivers want a return after the one,
 * and safe mode puts a way out into the other. */
bool fk_falls_through(const Stmt *first)
{
    bool is_reached = true;
    FOR_EACH (const Stmt, stmt, first) {
        switch (stmt->kind) {
        case STMT_CASE: is_reached = true; break;
        case STMT_BREAK:
        case STMT_CONTINUE:
        case STMT_RETURN: is_reached = false; break;
        case STMT_BLOCK: is_reached = is_reached && fk_falls_through(stmt->body); break;
        case STMT_IF:
            is_reached =
                is_reached && (fk_falls_through(stmt->otherwise) || fk_falls_through(stmt->body));
            break;
        default: break;
        }
    }
    return is_reached;
}
