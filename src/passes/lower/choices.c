/* Keeping `?:` from becoming a branch, for a driver whose time to compile a loop doubles with each
 * two-way branch in it.
 *
 * A choice between two variables is one instruction. So the operands become the arguments of a
 * routine, and both are computed, wherever that can neither be seen nor go on for ever. */
#include "link/link.h"
#include "passes/lower/parts.h"

typedef struct Chooser {
    Module *module;
    Set looping; /* functions with a loop, in themselves or in a callee */
    Set chosen;  /* selects */
    bool has_changed;
} Chooser;

static bool calls_loop(const Chooser *chooser, const Expr *expr)
{
    bool calls = expr->kind == EXPR_CALL && TABLE_GET(chooser->looping, expr->function);
    for (int i = 0; !calls && i < expr->count; i++)
        calls = calls_loop(chooser, expr->args[i]);
    return calls;
}

static bool is_at_hand(const Expr *expr)
{
    return expr->kind == EXPR_VAR || expr->kind == EXPR_CONSTANT ||
           (expr->kind == EXPR_SWIZZLE && is_at_hand(expr->args[0]));
}

static Expr *choose(Expr *expr, void *context)
{
    Chooser *chooser = context;
    if (expr->kind == EXPR_SELECT && (fk_is_scalar(expr->type) || fk_is_vector(expr->type)) &&
        !(is_at_hand(expr->args[1]) && is_at_hand(expr->args[2])) && !fk_has_effects(expr) &&
        !calls_loop(chooser, expr->args[1]) && !calls_loop(chooser, expr->args[2]))
        TABLE_SET(chooser->module->job, chooser->chosen, expr, true);
    return expr;
}

static Expr *replace(Expr *expr, void *context)
{
    Chooser *chooser = context;
    if (!TABLE_GET(chooser->chosen, expr))
        return expr;
    chooser->has_changed = true;
    return fk_link_call(chooser->module, "fk_choice", expr->args, expr->count, expr->at);
}

/* All are chosen first, since a call of a routine that is not linked yet counts as an effect. */
bool fk_pass_compute_choices(Module *module, Function *main)
{
    (void)main;
    Chooser chooser = {.module = module};
    FOR_EACH (Function, function, module->functions) {
        bool loops = function->features & HAS_LOOP;
        for (size_t i = 0; i < function->callees.count; i++)
            loops |= TABLE_GET(chooser.looping, function->callees.items[i]);
        TABLE_SET(module->job, chooser.looping, function, loops);
        fk_rewrite_exprs(function->body, choose, &chooser);
        fk_rewrite_exprs(function->body, replace, &chooser);
    }
    return chooser.has_changed;
}
