/* What evaluate.c and evaluate_builtin.c share. */
#ifndef FK_GLSL_TREE_COMPUTE_H
#define FK_GLSL_TREE_COMPUTE_H

#include "glsl/tree/tree.h"

enum { MAX_BASIC_SCALARS = 16 };

/* A component of a constant argument. A scalar stands for every component. */
static inline Scalar fk_component(const Expr *argument, int index)
{
    return fk_value_of(argument)[fk_is_scalar(argument->type) ? 0 : index];
}

/* A double holds every float, int and uint exactly. */
static inline double fk_widen(BaseType base, Scalar value)
{
    if (base == BASE_FLOAT)
        return value.f;
    return base == BASE_UINT ? (double)value.u : (double)value.i;
}

/* `op` is one of the six comparisons, and `base` that of a basic type. */
static inline bool fk_compare_scalars(TokenKind op, BaseType base, Scalar left, Scalar right)
{
    double a = fk_widen(base, left), b = fk_widen(base, right);
    switch (op) {
    case TOKEN_LESS: return a < b;
    case TOKEN_GREATER: return a > b;
    case TOKEN_LESS_EQUAL: return a <= b;
    case TOKEN_GREATER_EQUAL: return a >= b;
    case TOKEN_EQUAL: return a == b;
    default: return a != b;
    }
}

/* For an EXPR_BUILTIN whose arguments are constant. False if it is never computed early. */
bool fk_compute_builtin(const Expr *call, Scalar result[MAX_BASIC_SCALARS]);

#endif
