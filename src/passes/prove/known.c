#include "passes/prove/known.h"

#include <float.h>

/* GLSL allows a division 2.5 ulp, and a driver's sine may overshoot 1. */
static const double DIVISION_ERROR = 4 * FLT_EPSILON, SINE_ERROR = 1.0 / 1024;

static const Type *scalar_type(BaseType base)
{
    return fk_vector_type(base, 1);
}

Known fk_known_constant(BaseType base, Scalar value)
{
    if (base == BASE_FLOAT && !isfinite(value.f))
        return fk_unknown(0);
    return (Known){.range = fk_range_of_value(scalar_type(base), value)};
}

Known fk_known_as(BaseType base, Known known)
{
    if (base == BASE_FLOAT)
        return known;
    Range limits = base == BASE_BOOL ? (Range){0, 1} : fk_integer_limits(scalar_type(base));
    known.range = fk_overlap(known.range, limits);
    known.may_be_nan = false;
    return known;
}

Known fk_either(Known a, Known b)
{
    return (Known){fk_hull(a.range, b.range), a.causes | b.causes, a.may_be_nan || b.may_be_nan,
                   !fk_may_be_zero(a) && !fk_may_be_zero(b)};
}

static bool is_ordinary(Known known)
{
    return !known.may_be_nan && fk_is_finite(known.range);
}

/* Rounds outwards, which also covers a product that the driver does not round before adding. */
static Known as_float(Range exact, unsigned causes)
{
    if (exact.low < -FLT_MAX || exact.high > FLT_MAX)
        return fk_unknown(causes);
    float low = (float)exact.low, high = (float)exact.high;
    return (Known){.range = {low > exact.low ? nextafterf(low, -INFINITY) : low,
                             high < exact.high ? nextafterf(high, INFINITY) : high},
                   .causes = (uint8_t)causes};
}

static Known as_integer(BaseType base, Range range, unsigned causes)
{
    return fk_known_as(base, (Known){.range = range, .causes = (uint8_t)causes});
}

static Range reciprocal(Range divisor)
{
    int exponent;
    bool is_exact = fk_is_point(divisor) && fabs(frexp(divisor.low, &exponent)) == 0.5;
    double error = is_exact ? 0 : DIVISION_ERROR;
    return fk_product((Range){1 / divisor.high, 1 / divisor.low}, (Range){1 - error, 1 + error});
}

static Known float_arithmetic(TokenKind op, Known left, Known right)
{
    unsigned causes = left.causes | right.causes;
    Range a = left.range, b = right.range;
    if (!is_ordinary(left) || !is_ordinary(right))
        return fk_unknown(causes);
    switch (op) {
    case TOKEN_PLUS: return as_float(fk_sum(a, b), causes);
    case TOKEN_MINUS: return as_float(fk_sum(a, fk_negated(b)), causes);
    case TOKEN_STAR: return as_float(fk_product(a, b), causes);
    default:
        return b.low <= FLT_MIN && b.high >= -FLT_MIN
                   ? fk_unknown(causes)
                   : as_float(fk_product(a, reciprocal(b)), causes);
    }
}

Known fk_known_binary(TokenKind op, BaseType base, Known left, Known right)
{
    unsigned causes = left.causes | right.causes;
    if (op >= TOKEN_LESS && op <= TOKEN_OR) {
        bool is_ordered = base != BASE_FLOAT || (!left.may_be_nan && !right.may_be_nan);
        return as_integer(BASE_BOOL,
                          is_ordered ? fk_range_binary(op, TYPE_BOOL, left.range, right.range)
                                     : (Range){0, 1},
                          causes);
    }
    if (base == BASE_FLOAT)
        return float_arithmetic(op, left, right);
    return as_integer(base, fk_range_binary(op, scalar_type(base), left.range, right.range),
                      causes);
}

Known fk_known_unary(TokenKind op, BaseType base, Known operand)
{
    Range negated = fk_negated(operand.range);
    if (op == TOKEN_MINUS && base == BASE_FLOAT) {
        operand.range = negated;
        return operand;
    }
    double offset = op == TOKEN_NOT ? 1 : op == TOKEN_COMPLEMENT ? -1 : 0;
    return as_integer(base, fk_fit(scalar_type(base), fk_sum(negated, fk_point(offset))),
                      operand.causes);
}

Known fk_known_conversion(BaseType to, BaseType from, Known value)
{
    if (to == from)
        return value;
    if (to == BASE_BOOL)
        return fk_known_binary(TOKEN_NOT_EQUAL, from, value, fk_known_within(0, 0));
    if (to == BASE_FLOAT)
        return as_float(value.range, value.causes);
    if (!is_ordinary(value))
        return fk_known_as(to, fk_unknown(value.causes));
    return as_integer(to, fk_range_convert(scalar_type(to), value.range), value.causes);
}

Known fk_known_builtin(Builtin builtin, BaseType base, const Known *args, int count)
{
    TokenKind comparison = fk_comparison_of(builtin);
    if (comparison != TOKEN_END)
        return fk_known_binary(comparison, base, args[0], args[1]);
    if (builtin == BUILTIN_NOT)
        return fk_known_unary(TOKEN_NOT, base, args[0]);

    /* Of NaN and a number, min and max may give either. */
    Known result = {0};
    Range ranges[3] = {{0}};
    for (int i = 0; i < count; i++) {
        ranges[i] = args[i].may_be_nan ? fk_unknown(0).range : args[i].range;
        result.causes |= args[i].causes;
        result.may_be_nan |= args[i].may_be_nan;
    }
    switch (builtin) {
    case BUILTIN_SIN:
    case BUILTIN_COS:
    case BUILTIN_TANH:
    case BUILTIN_FRACT:
        result.range = (Range){builtin == BUILTIN_FRACT ? 0 : -1 - SINE_ERROR,
                               builtin == BUILTIN_FRACT ? 1 : 1 + SINE_ERROR};
        result.may_be_nan = !is_ordinary(args[0]);
        return result;
    case BUILTIN_CLAMP:
        /* With its bounds reversed it may give either of them. */
        result.range = fk_range_builtin(builtin, scalar_type(base), ranges);
        if (ranges[1].high > ranges[2].low)
            result.range = fk_hull(result.range, ranges[1]);
        return result;
    default:
        result.range = fk_range_builtin(builtin, scalar_type(base), ranges);
        result.may_be_nan |= result.range.low == -INFINITY && result.range.high == INFINITY;
        return result.may_be_nan && !fk_is_finite(result.range) ? fk_unknown(result.causes)
                                                                : result;
    }
}

static Known without(BaseType base, Known value, Range excluded)
{
    if (base == BASE_FLOAT || !fk_is_point(excluded))
        return value;
    value.is_nonzero |= excluded.low == 0;
    value.range.low += value.range.low == excluded.low;
    value.range.high -= value.range.high == excluded.low;
    return value;
}

Known fk_known_given(BaseType base, Known value, TokenKind op, Known other, bool holds)
{
    /* With NaN, only != holds. */
    bool rules_out_nan = holds != (op == TOKEN_NOT_EQUAL);
    if (!rules_out_nan && other.may_be_nan)
        return value;
    value.may_be_nan &= !rules_out_nan;

    op = holds ? op : fk_opposite(op);
    if (op == TOKEN_NOT_EQUAL)
        return without(base, value, other.range);
    Range allowed = fk_overlap(value.range, fk_range_that_is(op, base, other.range));
    if (allowed.low <= allowed.high || !value.may_be_nan)
        value.range = allowed;
    return value;
}
