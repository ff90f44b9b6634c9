/* Keeping float arithmetic as it is written on a driver that rearranges even invariant code.
 *
 * Each result passes through a choice whose outcome no compiler knows, so that none ever sees two
 * operations together. That costs an instruction for each, which anchoring (anchor.c) does not.
 *
 * Matrices are treated so on every driver: Mesa splits their operations into columns, and forgets
 * that those were invariant. */
#include "link/link.h"
#include "passes/floats/floats.h"
#include "passes/lower/lower.h"
#include "passes/tools/walk.h"

typedef struct Masking {
    Module *module;
    bool has_changed;
} Masking;

static Expr *opaque(Masking *masking, Expr *value)
{
    masking->has_changed = true;
    return fk_link_call(masking->module, "fk_opaque", &value, 1, value->at);
}

static bool is_float_arithmetic(const Expr *expr)
{
    return expr->type->base == BASE_FLOAT &&
           (expr->kind == EXPR_BINARY || (expr->kind == EXPR_ASSIGN && expr->op != TOKEN_ASSIGN));
}

/* As in `x - x` and `x != x`. */
static bool has_twin_operands(const Expr *expr)
{
    const Type *type = expr->kind == EXPR_BINARY ? expr->args[0]->type : TYPE_VOID;
    return type->base == BASE_FLOAT && expr->op != TOKEN_STAR &&
           fk_are_alike(expr->args[0], expr->args[1]);
}

/* It would become a product with the rounded reciprocal, and 123.0 / 41.0 less than 3. */
static bool divides_by_constant(const Expr *expr)
{
    bool divides = is_float_arithmetic(expr)
                       ? expr->op == TOKEN_SLASH
                       : expr->kind == EXPR_BUILTIN && expr->builtin == BUILTIN_MOD;
    return divides && fk_value_of(expr->args[1]);
}

static Expr *hide_result(Expr *expr, void *context)
{
    Masking *masking = context;
    Module *module = masking->module;
    if (!module->limits.rearranges_floats && !fk_is_matrix(expr->type))
        return expr;
    if (divides_by_constant(expr))
        expr->args[1] = opaque(masking, expr->args[1]);
    if (has_twin_operands(expr))
        expr->args[0] = opaque(masking, expr->args[0]);
    if (!is_float_arithmetic(expr))
        return expr;
    if (expr->kind == EXPR_BINARY)
        return opaque(masking, expr);
    if (fk_has_effects(expr->args[0]))
        return expr;
    Expr *result = fk_binary(module, expr->op, fk_clone_expr(module, expr->args[0]), expr->args[1]);
    return fk_assign(module, expr->args[0], opaque(masking, result));
}

static void hide_results(Masking *masking, Stmt *first)
{
    FOR_EACH (Stmt, stmt, first) {
        if (!fk_has_fixed_header(masking->module, stmt)) {
            hide_results(masking, stmt->init);
            if (stmt->expr)
                stmt->expr = fk_rewrite_expr(stmt->expr, hide_result, masking);
            if (stmt->step)
                stmt->step = fk_rewrite_expr(stmt->step, hide_result, masking);
        }
        hide_results(masking, stmt->body);
        hide_results(masking, stmt->otherwise);
    }
}

bool fk_pass_opaque(Module *module, Function *main)
{
    (void)main;
    Masking masking = {.module = module};
    FOR_EACH (Function, function, module->functions)
        if (function->is_checked)
            hide_results(&masking, function->body);
    return masking.has_changed;
}
