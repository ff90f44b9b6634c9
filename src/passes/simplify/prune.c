/* Removing what cannot run or cannot matter. Statements are visited from last to first, so a local
 * that only fed dead code is known to be dead by the time its declaration comes up. */
#include "passes/simplify/simplify.h"

typedef struct Pruner {
    Module *module;
    bool has_changed;
} Pruner;

static Expr *uncount_read(Expr *expr, void *context)
{
    (void)context;
    if (expr->kind == EXPR_VAR)
        expr->var->reads--;
    return expr;
}

static bool try_to_drop(const Pruner *pruner, Expr *expr)
{
    if (!fk_can_drop(pruner->module, expr))
        return false;
    fk_rewrite_expr(expr, uncount_read, NULL);
    return true;
}

static bool try_to_drop_store(const Pruner *pruner, Expr *store)
{
    Var *var = fk_root_var(store->args[0]);
    if (var->storage != VAR_LOCAL || var->reads > 0 || store->op != TOKEN_ASSIGN ||
        !fk_can_drop(pruner->module, store->args[0]) || !try_to_drop(pruner, store->args[1]))
        return false;
    var->writes--;
    return true;
}

static bool does_nothing(const Stmt *switch_body)
{
    FOR_EACH (const Stmt, stmt, switch_body) {
        if (stmt->kind != STMT_CASE && stmt->kind != STMT_BREAK)
            return false;
    }
    return true;
}

static bool try_to_drop_stmt(const Pruner *pruner, const Stmt *stmt)
{
    switch (stmt->kind) {
    case STMT_EXPR:
        return stmt->expr->kind == EXPR_ASSIGN ? try_to_drop_store(pruner, stmt->expr)
                                               : try_to_drop(pruner, stmt->expr);
    case STMT_DECLARE:
        return stmt->var->reads == 0 && stmt->var->writes == 0 &&
               (!stmt->expr || try_to_drop(pruner, stmt->expr));
    case STMT_BLOCK: return !stmt->body;
    case STMT_IF: return !stmt->body && !stmt->otherwise && try_to_drop(pruner, stmt->expr);
    case STMT_SWITCH: return does_nothing(stmt->body) && try_to_drop(pruner, stmt->expr);
    default: return false;
    }
}

static bool declares(const Stmt *first)
{
    FOR_EACH (const Stmt, stmt, first) {
        if (stmt->kind == STMT_DECLARE)
            return true;
    }
    return false;
}

/* Drops a jump that ends a loop of one trip. True if that leaves no need for the loop. */
static bool is_idle_wrapper(Stmt *loop)
{
    Stmt **last = &loop->body;
    while (*last && (*last)->next)
        last = &(*last)->next;
    if (*last && ((*last)->kind == STMT_BREAK || (*last)->kind == STMT_CONTINUE))
        *last = NULL;
    return !fk_has_jump(loop->body, STMT_BREAK) && !fk_has_jump(loop->body, STMT_CONTINUE);
}

/* Whether the statement's body can stand in its place. */
static bool is_mere_container(Stmt *stmt)
{
    return stmt->kind == STMT_BLOCK ? !declares(stmt->body)
                                    : stmt->runs_once && is_idle_wrapper(stmt);
}

static void tidy(Module *module, Stmt *stmt)
{
    if (stmt->kind == STMT_IF && !stmt->body && stmt->otherwise) {
        stmt->expr = fk_unary(module, TOKEN_NOT, stmt->expr);
        stmt->body = stmt->otherwise;
        stmt->otherwise = NULL;
    } else if (stmt->kind == STMT_SWITCH && stmt->body) {
        Stmt *last = stmt->body;
        while (last->next)
            last = last->next;
        if (last->kind == STMT_CASE) /* GLSL wants a statement after it */
            last->next = fk_stmt_new(module, STMT_BREAK, last->at);
    }
}

/* The statements that control can reach, from last to first. */
static Stmt *reverse_reached(Pruner *pruner, Stmt *first)
{
    Stmt *reversed = NULL;
    bool is_reached = true;
    for (Stmt *stmt = first, *next; stmt; stmt = next) {
        next = stmt->next;
        if (!is_reached && stmt->kind != STMT_CASE) {
            pruner->has_changed = true;
            continue;
        }
        stmt->next = NULL;
        is_reached = !next || fk_falls_through(stmt);
        stmt->next = reversed;
        reversed = stmt;
    }
    return reversed;
}

static Stmt *prune_stmts(Pruner *pruner, Stmt *first)
{
    if (!first)
        return NULL;
    Stmt *kept = NULL;
    for (Stmt *stmt = reverse_reached(pruner, first), *earlier; stmt; stmt = earlier) {
        earlier = stmt->next;
        stmt->otherwise = prune_stmts(pruner, stmt->otherwise);
        stmt->body = prune_stmts(pruner, stmt->body);
        stmt->init = prune_stmts(pruner, stmt->init);
        if (try_to_drop_stmt(pruner, stmt)) {
            pruner->has_changed = true;
            continue;
        }
        StmtList replacement = {0};
        if (is_mere_container(stmt)) {
            pruner->has_changed = true;
            fk_append_all(&replacement, stmt->body);
        } else {
            tidy(pruner->module, stmt);
            fk_append(&replacement, stmt);
        }
        if (replacement.last) {
            replacement.last->next = kept;
            kept = replacement.first;
        }
    }
    return kept;
}

bool fk_prune(Module *module, Function *function)
{
    Pruner pruner = {.module = module};
    function->body = prune_stmts(&pruner, function->body);
    return pruner.has_changed;
}
