/* Interval arithmetic on scalars. */
#ifndef FK_PASSES_ANALYSIS_RANGE_H
#define FK_PASSES_ANALYSIS_RANGE_H

#include <math.h>

#include "glsl/tree/tree.h"

/* An end that is not known is infinite, even for an integer, and is taken not to overflow. A bool
 * is 0 or 1. The range with `low` above `high` is empty. */
typedef struct Range {
    double low, high;
} Range;

static inline Range fk_point(double value)
{
    return (Range){value, value};
}

static inline bool fk_is_point(Range range)
{
    return range.low == range.high;
}

static inline bool fk_is_finite(Range range)
{
    return range.low > -INFINITY && range.high < INFINITY;
}

static inline Range fk_hull(Range a, Range b)
{
    return (Range){a.low < b.low ? a.low : b.low, a.high > b.high ? a.high : b.high};
}

static inline Range fk_overlap(Range a, Range b)
{
    return (Range){a.low > b.low ? a.low : b.low, a.high < b.high ? a.high : b.high};
}

static inline Range fk_negated(Range range)
{
    return (Range){-range.high, -range.low};
}

static inline Range fk_sum(Range a, Range b)
{
    return (Range){a.low + b.low, a.high + b.high};
}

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
