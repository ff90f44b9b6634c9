/* Interval arithmetic. A double holds every int, uint and float exactly, and rounding never
 * reorders numbers, so the ends can be computed in doubles and fitted to the type afterwards. */
#include "passes/analysis/range.h"

#include <float.h>

static const Range anything = {-INFINITY, INFINITY};

Range fk_any_value(const Type *type)
{
    if (type->base == BASE_BOOL)
        return (Range){0, 1};
    return type->base == BASE_UINT ? (Range){0, INFINITY} : anything;
}

Range fk_integer_limits(const Type *type)
{
    return type->base == BASE_UINT ? (Range){0, UINT32_MAX} : (Range){INT32_MIN, INT32_MAX};
}

static bool exceeds(double end, Range limits)
{
    return isfinite(end) && (end < limits.low || end > limits.high);
}

Range fk_fit(const Type *type, Range exact)
{
    Range limits = fk_is_integer(type) ? fk_integer_limits(type) : (Range){-FLT_MAX, FLT_MAX};
    bool is_sound = exact.low <= exact.high && exact.low < INFINITY && exact.high > -INFINITY;
    if (!is_sound || exceeds(exact.low, limits) || exceeds(exact.high, limits) ||
        (type->base == BASE_UINT && exact.low < 0))
        return fk_any_value(type);
    return type->base == BASE_FLOAT ? (Range){(float)exact.low, (float)exact.high} : exact;
}

Range fk_range_of_value(const Type *type, Scalar value)
{
    if (type->base == BASE_FLOAT)
        return isfinite(value.f) ? fk_point(value.f) : anything;
    return type->base == BASE_UINT ? fk_point(value.u) : fk_point(value.i);
}

/* An infinite end stands for some finite number, so zero times it is zero. */
static Range times(double a, double b)
{
    return fk_point(a == 0 || b == 0 ? 0 : a * b);
}

Range fk_product(Range a, Range b)
{
    return fk_hull(fk_hull(times(a.low, b.low), times(a.low, b.high)),
                   fk_hull(times(a.high, b.low), times(a.high, b.high)));
}

static Range quotient(const Type *type, Range a, Range b)
{
    if (b.high < 0)
        return quotient(type, fk_negated(a), fk_negated(b));
    if (b.low <= 0)
        return anything;
    Range exact = {a.low / (a.low < 0 ? b.low : b.high), a.high / (a.high > 0 ? b.low : b.high)};
    return fk_is_integer(type) ? (Range){trunc(exact.low), trunc(exact.high)} : exact;
}

static Range remainder_of(Range a, Range b)
{
    if (b.low <= 0)
        return anything;
    if (a.low >= 0 && a.high < b.low)
        return a;
    if (a.low >= 0 && fk_is_point(a) && fk_is_point(b))
        return fk_point(fmod(a.low, b.low));
    return (Range){a.low >= 0 ? 0 : 1 - b.high, b.high - 1};
}

static Range shifted(TokenKind op, const Type *type, Range a, Range bits)
{
    if (bits.low < 0 || bits.high > 31)
        return anything;
    if (op == TOKEN_SHIFT_RIGHT) {
        Range exact = fk_product(a, (Range){exp2(-bits.high), exp2(-bits.low)});
        return (Range){floor(exact.low), floor(exact.high)};
    }
    if (fk_is_point(a) && fk_is_point(bits)) /* a mask that is shifted out is a usual counter */
        return fk_range_of_value(type, (Scalar){.u = (uint32_t)(int64_t)a.low << (int)bits.low});
    return fk_product(a, (Range){exp2(bits.low), exp2(bits.high)});
}

/* Neither operand of | or ^ sets a bit above the highest of the larger. */
static Range bitwise(TokenKind op, Range a, Range b)
{
    if (op == TOKEN_BIT_AND ? a.low < 0 && b.low < 0 : a.low < 0 || b.low < 0)
        return anything;
    if (a.low >= 0 && b.low >= 0 && fk_is_point(a) && fk_is_point(b)) {
        uint32_t x = (uint32_t)a.low, y = (uint32_t)b.low;
        return fk_point(op == TOKEN_BIT_OR ? x | y : op == TOKEN_BIT_XOR ? x ^ y : x & y);
    }
    if (op == TOKEN_BIT_AND)
        return (Range){0, fmin(a.low < 0 ? INFINITY : a.high, b.low < 0 ? INFINITY : b.high)};
    return (Range){0, exp2(logb(fmax(a.high, b.high)) + 1) - 1};
}

static Range verdict(bool surely_holds, bool surely_fails)
{
    return (Range){surely_holds, !surely_fails};
}

Range fk_range_binary(TokenKind op, const Type *type, Range left, Range right)
{
    bool are_apart = left.high < right.low || left.low > right.high;
    bool are_same = fk_is_point(left) && fk_is_point(right) && !are_apart;
    switch (op) {
    case TOKEN_PLUS: return fk_fit(type, fk_sum(left, right));
    case TOKEN_MINUS: return fk_fit(type, fk_sum(left, fk_negated(right)));
    case TOKEN_STAR: return fk_fit(type, fk_product(left, right));
    case TOKEN_SLASH: return fk_fit(type, quotient(type, left, right));
    case TOKEN_PERCENT: return fk_fit(type, remainder_of(left, right));
    case TOKEN_SHIFT_LEFT:
    case TOKEN_SHIFT_RIGHT: return fk_fit(type, shifted(op, type, left, right));
    case TOKEN_BIT_AND:
    case TOKEN_BIT_XOR:
    case TOKEN_BIT_OR: return fk_fit(type, bitwise(op, left, right));
    case TOKEN_LESS: return verdict(left.high < right.low, left.low >= right.high);
    case TOKEN_LESS_EQUAL: return verdict(left.high <= right.low, left.low > right.high);
    case TOKEN_GREATER: return verdict(left.low > right.high, left.high <= right.low);
    case TOKEN_GREATER_EQUAL: return verdict(left.low >= right.high, left.high < right.low);
    case TOKEN_EQUAL: return verdict(are_same, are_apart);
    case TOKEN_XOR:
    case TOKEN_NOT_EQUAL: return verdict(are_apart, are_same);
    case TOKEN_AND: return (Range){fmin(left.low, right.low), fmin(left.high, right.high)};
    case TOKEN_OR: return (Range){fmax(left.low, right.low), fmax(left.high, right.high)};
    default: return fk_any_value(type);
    }
}

static Range lesser(Range a, Range b)
{
    return (Range){fmin(a.low, b.low), fmin(a.high, b.high)};
}

static Range greater(Range a, Range b)
{
    return (Range){fmax(a.low, b.low), fmax(a.high, b.high)};
}

Range fk_range_builtin(Builtin builtin, const Type *type, const Range *args)
{
    Range x = args[0];
    switch (builtin) {
    case BUILTIN_MIN: return lesser(x, args[1]);
    case BUILTIN_MAX: return greater(x, args[1]);
    case BUILTIN_CLAMP: return lesser(greater(x, args[1]), args[2]);
    case BUILTIN_ABS: return fk_fit(type, greater(greater(x, fk_negated(x)), fk_point(0)));
    case BUILTIN_SIGN: return (Range){x.low < 0 ? -1 : x.low > 0, x.high > 0 ? 1 : -(x.high < 0)};
    case BUILTIN_FLOOR: return (Range){floor(x.low), floor(x.high)};
    case BUILTIN_CEIL: return (Range){ceil(x.low), ceil(x.high)};
    case BUILTIN_TRUNC: return (Range){trunc(x.low), trunc(x.high)};
    case BUILTIN_ROUND:
    case BUILTIN_ROUND_EVEN: return (Range){floor(x.low), ceil(x.high)};
    case BUILTIN_FRACT:
    case BUILTIN_STEP: return (Range){0, 1};
    default: return fk_any_value(type);
    }
}

Range fk_range_convert(const Type *type, Range value)
{
    if (type->base == BASE_BOOL)
        return fk_range_binary(TOKEN_NOT_EQUAL, type, value, fk_point(0));
    return fk_fit(type, fk_is_integer(type) ? (Range){trunc(value.low), trunc(value.high)} : value);
}

Range fk_range_of_operation(const Expr *expr, const Type *first, const Range *args)
{
    switch (expr->kind) {
    case EXPR_UNARY:
        if (expr->op == TOKEN_MINUS)
            return fk_fit(expr->type, fk_negated(args[0]));
        return expr->op == TOKEN_NOT ? fk_sum(fk_point(1), fk_negated(args[0]))
                                     : fk_any_value(expr->type);
    case EXPR_BINARY: return fk_range_binary(expr->op, first, args[0], args[1]);
    case EXPR_PREFIX:
        return fk_fit(expr->type, fk_sum(args[0], fk_point(expr->op == TOKEN_INCREMENT ? 1 : -1)));
    case EXPR_POSTFIX: return args[0];
    case EXPR_SELECT:
        return fk_is_point(args[0]) ? args[args[0].low > 0 ? 1 : 2] : fk_hull(args[1], args[2]);
    case EXPR_BUILTIN: return fk_range_builtin(expr->builtin, expr->type, args);
    case EXPR_CONSTRUCT: return fk_range_convert(expr->type, args[0]);
    default: return fk_any_value(expr->type);
    }
}

Range fk_range_of_size(const fk_shape *shape, Range axis)
{
    bool exists = axis.low >= -shape->rank && axis.high < shape->rank;
    Range size = exists ? (Range){INFINITY, -INFINITY} : fk_point(0);
    for (int i = -shape->rank; i < shape->rank; i++) {
        if (i >= axis.low && i <= axis.high)
            size = fk_hull(size, fk_point(shape->dims[(i + shape->rank) % shape->rank]));
    }
    return size;
}

static double next_value(BaseType base, double value, float direction)
{
    return base == BASE_FLOAT ? nextafterf((float)value, direction * INFINITY) : value + direction;
}

Range fk_range_that_is(TokenKind comparison, BaseType base, Range other)
{
    switch (comparison) {
    case TOKEN_LESS: return (Range){-INFINITY, next_value(base, other.high, -1)};
    case TOKEN_LESS_EQUAL: return (Range){-INFINITY, other.high};
    case TOKEN_GREATER: return (Range){next_value(base, other.low, 1), INFINITY};
    case TOKEN_GREATER_EQUAL: return (Range){other.low, INFINITY};
    default: return comparison == TOKEN_EQUAL ? other : anything;
    }
}

TokenKind fk_opposite(TokenKind comparison)
{
    switch (comparison) {
    case TOKEN_LESS: return TOKEN_GREATER_EQUAL;
    case TOKEN_GREATER: return TOKEN_LESS_EQUAL;
    case TOKEN_LESS_EQUAL: return TOKEN_GREATER;
    case TOKEN_GREATER_EQUAL: return TOKEN_LESS;
    case TOKEN_EQUAL: return TOKEN_NOT_EQUAL;
    default: return TOKEN_EQUAL;
    }
}

TokenKind fk_mirrored(TokenKind comparison)
{
    switch (comparison) {
    case TOKEN_LESS: return TOKEN_GREATER;
    case TOKEN_GREATER: return TOKEN_LESS;
    case TOKEN_LESS_EQUAL: return TOKEN_GREATER_EQUAL;
    case TOKEN_GREATER_EQUAL: return TOKEN_LESS_EQUAL;
    default: return comparison;
    }
}
