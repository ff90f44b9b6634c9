/* Keeping `?:` from becoming a branch, for a driver whose time to compile a loop doubles with each
 * two-way branch in it.
 *
 * A choice between two variables is one instruction. So the operands become the arguments of a
 * routine, and both are computed, wherever that can neither be seen nor go on for ever. An index or
 * a divisor of the kernel's may be safe only under the condition. */
#include "link/link.h"
#include "passes/lower/parts.h"

typedef struct Chooser {
    Module *module;
    bool is_the_kernels; /* the function at hand */
    Set risky;           /* functions with a loop or a trap, in themselves or in a callee */
    Set chosen;          /* selects */
    bool has_risk, has_changed;
} Chooser;

static bool is_a_risk(const Chooser *chooser, const Expr *expr)
{
    return expr->kind == EXPR_CALL ? TABLE_GET(chooser->risky, expr->function)
                                   : chooser->is_the_kernels && fk_may_trap(expr);
}

static bool holds_risk(const Chooser *chooser, const Expr *expr)
{
    bool holds = is_a_risk(chooser, expr);
    for (int i = 0; !holds && i < expr->count; i++)
        holds = holds_risk(chooser, expr->args[i]);
    return holds;
}

static bool is_at_hand(const Expr *expr)
{
    return expr->kind == EXPR_VAR || expr->kind == EXPR_CONSTANT ||
           (expr->kind == EXPR_SWIZZLE && is_at_hand(expr->args[0]));
}

static Expr *choose(Expr *expr, void *context)
{
    Chooser *chooser = context;
    chooser->has_risk |= is_a_risk(chooser, expr);
    if (expr->kind == EXPR_SELECT && (fk_is_scalar(expr->type) || fk_is_vector(expr->type)) &&
        !(is_at_hand(expr->args[1]) && is_at_hand(expr->args[2])) && !fk_has_effects(expr) &&
        !holds_risk(chooser, expr->args[1]) && !holds_risk(chooser, expr->args[2]))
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
        chooser.is_the_kernels =
            function->is_checked || (module->unchecked && !function->is_trusted);
        chooser.has_risk = function->features & HAS_LOOP;
        fk_rewrite_exprs(function->body, choose, &chooser);
        TABLE_SET(module->job, chooser.risky, function, chooser.has_risk);
        fk_rewrite_exprs(function->body, replace, &chooser);
    }
    return chooser.has_changed;
}
