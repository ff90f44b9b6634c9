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

/* `op` is one of the six comparisons, and `base` that of a basic type. */
bool fk_compare_scalars(TokenKind op, BaseType base, Scalar left, Scalar right);

/* For an EXPR_BUILTIN whose arguments are constant. False if it is never computed early. */
bool fk_compute_builtin(const Expr *call, Scalar result[MAX_BASIC_SCALARS]);

#endif
