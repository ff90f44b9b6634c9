/* Interval arithmetic on scalars, for the counting of trips, the prover and the vectoriser's terms.
 * A bool is 0 or 1. An infinite end of an integer is taken not to overflow; who cannot afford that
 * keeps the ends within fk_integer_limits, and an overflow then gives any value. */
#ifndef FK_PASSES_ANALYSIS_RANGE_H
#define FK_PASSES_ANALYSIS_RANGE_H

#include "base/range.h"
#include "glsl/tree/tree.h"

Range fk_product(Range a, Range b);

/* All that is known of any value of the type. */
Range fk_any_value(const Type *type);

/* The least and the greatest value of an integer type. */
Range fk_integer_limits(const Type *type);

/* What an exact result becomes in the type: rounded, or anything if it overflows. */
Range fk_fit(const Type *type, Range exact);

Range fk_range_of_value(const Type *type, Scalar value);

/* `type` is that of the left operand. */
Range fk_range_binary(TokenKind op, const Type *type, Range left, Range right);
Range fk_range_builtin(Builtin builtin, const Type *type, const Range *args);
Range fk_range_convert(const Type *type, Range value);

/* Of a node whose arguments are all scalars. `first` is the type of the first. */
Range fk_range_of_operation(const Expr *expr, const Type *first, const Range *args);

/* Of dim_A or dim_out, which give 0 for an axis that does not exist. */
Range fk_range_of_size(const fk_shape *shape, Range axis);

/* The values for which `value comparison other` can hold. */
Range fk_range_that_is(TokenKind comparison, BaseType base, Range other);

static inline bool fk_is_comparison(const Expr *expr)
{
    return expr->kind == EXPR_BINARY && expr->op >= TOKEN_LESS && expr->op <= TOKEN_NOT_EQUAL &&
           fk_is_scalar(expr->args[0]->type);
}

/* The comparison that holds when this one does not; and the one for exchanged operands. */
TokenKind fk_opposite(TokenKind comparison);
TokenKind fk_mirrored(TokenKind comparison);

#endif
