/* Turning off a compiler's fast maths, under which it takes no value to be NaN or infinite, and
 * rearranges even invariant code.
 *
 * ANGLE compiles for Metal so unless the shader calls `isnan` or `isinf`, anywhere. A test for NaN
 * is therefore spelled that way, and a shader whose float arithmetic is to be done as written gets
 * a call whose result is overwritten. Drivers drop that one, so it costs nothing to run. */
#include "link/link.h"
#include "passes/floats/floats.h"
#include "passes/tools/walk.h"

typedef struct Speller {
    Module *module;
    const Function *function;
    bool has_changed, has_checked_arithmetic;
} Speller;

static Expr *apply(Module *module, Builtin builtin, const Type *type, Expr *argument)
{
    return fk_builtin(module, builtin, type, &argument, 1, argument->at);
}

static bool compares_float_with_itself(const Expr *comparison)
{
    const Expr *operand = comparison->args[0];
    return operand->type->base == BASE_FLOAT && !fk_is_matrix(operand->type) &&
           fk_are_alike(operand, comparison->args[1]) && !fk_has_effects(operand);
}

/* `x != x` and its kin become `isnan(x)`. Any other node is returned as it is. */
static Expr *as_isnan(Module *module, Expr *expr)
{
    bool is_operator = expr->kind == EXPR_BINARY, is_call = expr->kind == EXPR_BUILTIN;
    bool is_equal =
        is_operator ? expr->op == TOKEN_EQUAL : is_call && expr->builtin == BUILTIN_EQUAL;
    bool is_unequal =
        is_operator ? expr->op == TOKEN_NOT_EQUAL : is_call && expr->builtin == BUILTIN_NOT_EQUAL;
    if (!(is_equal || is_unequal) || !compares_float_with_itself(expr))
        return expr;

    Expr *operand = expr->args[0];
    Expr *test =
        apply(module, BUILTIN_ISNAN, fk_vector_type(BASE_BOOL, operand->type->rows), operand);
    if (test->type != expr->type)
        test = apply(module, BUILTIN_ANY, TYPE_BOOL, test);
    if (is_unequal)
        return test;
    return is_call ? apply(module, BUILTIN_NOT, test->type, test)
                   : fk_unary(module, TOKEN_NOT, test);
}

static Expr *respell(Expr *expr, void *context)
{
    Speller *speller = context;
    if (!speller->has_checked_arithmetic && speller->function->is_checked)
        speller->has_checked_arithmetic = fk_is_float_operation(expr);
    if (expr->count != 2)
        return expr;
    Expr *replacement = as_isnan(speller->module, expr);
    speller->has_changed |= replacement != expr;
    return replacement;
}

/* Where opaque.c has hidden one side of `x != x`, that test stays, since no compiler can fold it.
 */
bool fk_pass_forbid_fast_math(Module *module, Function *main)
{
    if (!module->target->has_es300_language)
        return false;
    Speller speller = {.module = module};
    FOR_EACH (Function, function, module->functions) {
        speller.function = function;
        fk_rewrite_exprs(function->body, respell, &speller);
    }
    /* ANGLE takes only the languages of ES. */
    if (!speller.has_checked_arithmetic || !module->target->has_precision)
        return speller.has_changed;
    fk_store_in_vain(module, main, fk_link_call(module, "fk_no_fast_math", NULL, 0, NULL));
    return true;
}
