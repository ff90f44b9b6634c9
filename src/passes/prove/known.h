/* What is known of one scalar of a kernel, whatever the run, and how operations carry that on. */
#ifndef FK_PASSES_PROVE_KNOWN_H
#define FK_PASSES_PROVE_KNOWN_H

#include "passes/analysis/range.h"

/* Unlike in the counting of trips, nothing is taken on trust: an integer may wrap round, and a
 * float may be NaN, or be rounded either way. */
typedef struct Known {
    Range range;    /* of a float that is not NaN, with the infinities among its values */
    uint8_t causes; /* a set of Cause */
    bool may_be_nan;
    bool is_nonzero; /* although the range holds 0 */
} Known;

static inline Known fk_unknown(unsigned causes)
{
    return (Known){{-INFINITY, INFINITY}, (uint8_t)causes, true, false};
}

static inline Known fk_known_within(double low, double high)
{
    return (Known){.range = {low, high}};
}

static inline bool fk_may_be_zero(Known known)
{
    return !known.is_nonzero && known.range.low <= 0 && known.range.high >= 0;
}

static inline bool fk_is_within(Known known, double low, double high)
{
    return known.range.low >= low && known.range.high <= high;
}

Known fk_known_constant(BaseType base, Scalar value);

/* Keeps it to the values that the type has. */
Known fk_known_as(BaseType base, Known known);

/* The one or the other. */
Known fk_either(Known a, Known b);

/* `base` is that of the (left) operand. */
Known fk_known_unary(TokenKind op, BaseType base, Known operand);
Known fk_known_binary(TokenKind op, BaseType base, Known left, Known right);
Known fk_known_conversion(BaseType to, BaseType from, Known value);

/* One component of a built-in function's result, from that of each argument. For a function that
 * mixes components, only the causes are of use. */
Known fk_known_builtin(Builtin builtin, BaseType base, const Known *args, int count);

/* What is left of `value` once `value op other` has turned out as `holds`. It may be empty. */
Known fk_known_given(BaseType base, Known value, TokenKind op, Known other, bool holds);

#endif
