/* Interval arithmetic on scalars. An infinite end of an integer is taken not to overflow, and a
 * bool is 0 or 1. */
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

static inline bool fk_is_comparison(const Expr *expr)
{
    return expr->kind == EXPR_BINARY && expr->op >= TOKEN_LESS && expr->op <= TOKEN_NOT_EQUAL &&
           fk_is_scalar(expr->args[0]->type);
}

/* The comparison that holds when this one does not; and the one for exchanged operands. */
TokenKind fk_opposite(TokenKind comparison);
TokenKind fk_mirrored(TokenKind comparison);

#endif
