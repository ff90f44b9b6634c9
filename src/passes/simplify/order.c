/* Making the order of evaluation explicit, where it matters.
 *
 * GLSL evaluates from left to right, but drivers do not: given `x + f()`, where f changes x, Mesa
 * reads x after the call, and the order in which out arguments are copied back is anyone's
 * choice. So an effect becomes a statement of its own wherever another part of its expression
 * could notice it. So do the uses of ?: and the comma that WebGL refuses. */
#include "passes/pipeline.h"
#include "passes/tools/hoist.h"

/* A part is an expression that no ?:, &&, || or comma above it runs side by side with another.
 * Each variable that it mentions bears the module's stamp, and counts the mentions in `reads`. */
typedef struct Part {
    Module *module;
    const Expr *top;
    int global_uses; /* mentions of globals that can change, and calls that use any */
    int global_calls;
} Part;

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
    Part *part = context;
    part->global_uses += uses_global(expr);
    part->global_calls += calls_with_globals(expr);
    if (expr->kind == EXPR_VAR) {
        if (expr->var->stamp != part->module->stamp)
            expr->var->reads = 0;
        expr->var->stamp = part->module->stamp;
        expr->var->reads++;
    }
    return expr;
}

static bool has_noticed_write(const Part *part, const Expr *expr)
{
    if (expr == part->top && fk_is_update(expr))
        return false;
    for (int i = 0; i < expr->count; i++) {
        const Var *var = fk_writes_argument(expr, i) ? fk_root_var(expr->args[i]) : NULL;
        if (var && (var->reads > 1 || (fk_is_mutable_global(var) && part->global_calls > 0)))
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
static int mark_conflicts(const Part *part, Expr *expr)
{
    int global_uses = uses_global(expr);
    FOR_EACH_ARG (arg, expr)
        global_uses += mark_conflicts(part, *arg);
    expr->marked = is_refused_by_webgl(expr) || has_noticed_write(part, expr) ||
                   (fk_calls_with_effects(expr) && global_uses < part->global_uses);
    return global_uses;
}

static Expr *mark_parts(Expr *expr, void *context)
{
    Module *module = context;
    if (fk_is_sequenced(expr)) {
        FOR_EACH_ARG (arg, expr)
            mark_parts(*arg, module);
        expr->marked = is_refused_by_webgl(expr);
        return expr;
    }
    module->stamp++;
    Part part = {.module = module, .top = expr};
    fk_rewrite_expr(expr, count_uses, &part);
    /* `global = f()` stores last on any driver. */
    if (expr->kind == EXPR_ASSIGN && expr->op == TOKEN_ASSIGN && expr->args[0]->kind == EXPR_VAR)
        part.global_uses -= uses_global(expr->args[0]);
    mark_conflicts(&part, expr);
    return expr;
}

static bool is_marked(const Expr *expr, void *context)
{
    (void)context;
    return expr->marked;
}

static Expr *run_now(Expr *expr, bool is_used, StmtList *before, void *context)
{
    Module *module = context;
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
    Hoisting hoisting = {.prepare = mark_parts,
                         .wants = is_marked,
                         .expand = run_now,
                         .copies_targets = true,
                         .context = module};
    return fk_hoist(module, function, &hoisting);
}
