/* Making the order of evaluation explicit, where it matters.
 *
 * GLSL evaluates from left to right, but drivers do not: given `x + f()`, where f changes x, Mesa
 * reads x after the call, and the order in which out arguments are copied back is anyone's
 * choice. So an effect becomes a statement of its own wherever another part of its expression
 * could notice it. So do the uses of ?: and the comma that WebGL refuses. */
#include "passes/simplify/simplify.h"
#include "passes/tools/hoist.h"

typedef struct Orderer {
    Module *module;
    Set early; /* the nodes that become statements of their own */
} Orderer;

/* An expression that no ?:, &&, || or comma above it runs side by side with another. */
typedef struct Stretch {
    Orderer *orderer;
    const Expr *top;
    TABLE(int) mentions; /* of each variable */
    int global_uses;     /* mentions of globals that can change, and calls that use any */
    int global_calls;
} Stretch;

static bool calls_with_globals(const Expr *expr)
{
    return expr->kind == EXPR_CALL &&
           (expr->function->reads_globals || expr->function->has_effects);
}

static bool uses_global(const Expr *expr)
{
    return expr->kind == EXPR_VAR ? fk_is_mutable_global(expr->var) : calls_with_globals(expr);
}

static Expr *count_uses(Expr *expr, void *context)
{
    Stretch *stretch = context;
    stretch->global_uses += uses_global(expr);
    stretch->global_calls += calls_with_globals(expr);
    if (expr->kind == EXPR_VAR) {
        int mentions = TABLE_GET(stretch->mentions, expr->var) + 1;
        TABLE_SET(stretch->orderer->module->job, stretch->mentions, expr->var, mentions);
    }
    return expr;
}

static bool has_noticed_write(const Stretch *stretch, const Expr *expr)
{
    if (expr == stretch->top && fk_is_update(expr))
        return false;
    for (int i = 0; i < expr->count; i++) {
        const Var *var = fk_writes_argument(expr, i) ? fk_root_var(expr->args[i]) : NULL;
        if (var && (TABLE_GET(stretch->mentions, var) > 1 ||
                    (fk_is_mutable_global(var) && stretch->global_calls > 0)))
            return true;
    }
    return false;
}

static bool is_refused_by_webgl(const Expr *expr)
{
    if (expr->kind == EXPR_SELECT)
        return !fk_is_basic(expr->type) && !expr->type->has_sampler;
    if (expr->kind != EXPR_SEQUENCE)
        return false;
    const Type *left = expr->args[0]->type, *right = expr->args[1]->type;
    return left == TYPE_VOID || right == TYPE_VOID || left->has_array || right->has_array;
}

/* Returns the uses of globals in the expression. */
static int mark_conflicts(const Stretch *stretch, Expr *expr)
{
    int global_uses = uses_global(expr);
    FOR_EACH_ARG (arg, expr)
        global_uses += mark_conflicts(stretch, *arg);
    if (is_refused_by_webgl(expr) || has_noticed_write(stretch, expr) ||
        (fk_calls_with_effects(expr) && global_uses < stretch->global_uses))
        TABLE_SET(stretch->orderer->module->job, stretch->orderer->early, expr, true);
    return global_uses;
}

static Expr *mark_stretches(Expr *expr, void *context)
{
    Orderer *orderer = context;
    if (fk_is_sequenced(expr)) {
        FOR_EACH_ARG (arg, expr)
            mark_stretches(*arg, orderer);
        if (is_refused_by_webgl(expr))
            TABLE_SET(orderer->module->job, orderer->early, expr, true);
        return expr;
    }
    Stretch stretch = {.orderer = orderer, .top = expr};
    fk_rewrite_expr(expr, count_uses, &stretch);
    /* `global = f()` stores last on any driver. */
    if (expr->kind == EXPR_ASSIGN && expr->op == TOKEN_ASSIGN && expr->args[0]->kind == EXPR_VAR)
        stretch.global_uses -= uses_global(expr->args[0]);
    mark_conflicts(&stretch, expr);
    return expr;
}

static bool is_marked(const Expr *expr, void *context)
{
    const Orderer *orderer = context;
    return TABLE_GET(orderer->early, expr);
}

static Expr *run_now(Expr *expr, bool is_used, StmtList *before, void *context)
{
    Module *module = ((const Orderer *)context)->module;
    if (!is_used || expr->type == TYPE_VOID) {
        fk_append_expr(module, before, expr);
        return NULL;
    }
    if (expr->kind == EXPR_ASSIGN || expr->kind == EXPR_PREFIX) {
        fk_append_expr(module, before, expr);
        return fk_clone_expr(module, expr->args[0]);
    }
    Var *value = fk_temporary(module, before, "value", expr->type, expr, expr->at);
    return fk_var_ref(module, value, expr->at);
}

bool fk_pass_order(Module *module, Function *function)
{
    Hoisting hoisting = {.prepare = mark_stretches,
                         .wants = is_marked,
                         .expand = run_now,
                         .copies_targets = true,
                         .context = &(Orderer){.module = module}};
    return fk_hoist(module, function, &hoisting);
}
