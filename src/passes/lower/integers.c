/* Integer operations that drivers disagree on, or refuse to compile. */
#include "glsl/tree/evaluate.h"
#include "passes/lower/parts.h"

/* x / 0 becomes x / 1, which gives what safe mode does: x, and a remainder of 0. */
Expr *fk_lower_zero_divisor(Module *module, Expr *division)
{
    const Expr *divisor = division->args[1];
    const Scalar *value = fk_value_of(divisor);
    if (!value || !fk_may_be(divisor, 0))
        return division;
    Scalar nonzero[4];
    for (int i = 0; i < divisor->type->rows; i++)
        nonzero[i].i = value[i].i == 0 ? 1 : value[i].i;
    division->args[1] = fk_constant(module, divisor->type, nonzero, divisor->at);
    return fk_evaluate(module, division);
}

static bool is_non_negative_constant(const Expr *expr)
{
    const Scalar *value = fk_value_of(expr);
    for (int i = 0; value && i < expr->type->rows; i++)
        if (value[i].i < 0)
            return false;
    return value != NULL;
}

/* Sums, products and abs() do not count, since they overflow into negative numbers. */
static bool is_plainly_non_negative(const Expr *expr)
{
    Builtin builtin = expr->kind == EXPR_BUILTIN ? expr->builtin : BUILTIN_NONE;
    if (builtin == BUILTIN_MAX || (expr->kind == EXPR_BINARY && expr->op == TOKEN_BIT_AND))
        return is_non_negative_constant(expr->args[0]) || is_non_negative_constant(expr->args[1]);
    if (builtin == BUILTIN_CLAMP)
        return is_non_negative_constant(expr->args[1]) && is_non_negative_constant(expr->args[2]);
    return is_non_negative_constant(expr);
}

Expr *fk_lower_remainder(Module *module, Expr *remainder, bool is_trusted)
{
    if (module->target->has_es300_language && (is_trusted || remainder->type->base == BASE_UINT ||
                                               (is_plainly_non_negative(remainder->args[0]) &&
                                                is_plainly_non_negative(remainder->args[1]))))
        return remainder;
    const char *routine = remainder->kind == EXPR_ASSIGN ? "fk_remainder_assign" : "fk_remainder";
    return fk_call_in_place_of(module, routine, remainder);
}

/* Inlining and unrolling make constants of indices, often in code that never runs. One that is out
 * of range would be a compile error. */
Expr *fk_lower_constant_index(Module *module, Expr *indexing)
{
    const Expr *index = indexing->args[1];
    const Scalar *value = fk_value_of(index);
    if (!value || fk_fixed_index(indexing) >= 0)
        return indexing;
    int count = fk_index_count(indexing->args[0]->type);

    bool is_negative = index->type == TYPE_INT && value->i < 0;
    indexing->args[1] = fk_int(module, is_negative ? 0 : count - 1, index->at);
    return fk_evaluate(module, indexing);
}
