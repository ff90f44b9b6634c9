/* The element-wise kernels on the host. Of the functions of floats, only those that exporters use
 * on sizes are here. */
#include <math.h>

#include "base/half.h"
#include "base/integers.h"
#include "ops/twins/twins.h"

/* Integers ------------------------------------------------------------------------------------ */

static _Noreturn void fail_overflow(Op *op, int64_t a, char sign, int64_t b)
{
    fk_op_fail(op, FK_ERROR_CHECK, "%lld %c %lld does not fit in 64 bits", (long long)a, sign,
               (long long)b);
}

int64_t fk_exact_sum(Op *op, fk_type type, int64_t a, int64_t b)
{
    if (b > 0 ? a > INT64_MAX - b : a < INT64_MIN - b)
        fail_overflow(op, a, '+', b);
    return fk_wrapped(type, a + b);
}

static int64_t difference(Op *op, int64_t a, int64_t b)
{
    if (b < 0 ? a > INT64_MAX + b : a < INT64_MIN + b)
        fail_overflow(op, a, '-', b);
    return a - b;
}

static bool product_fits(int64_t a, int64_t b)
{
    if (a > 0)
        return b > 0 ? a <= INT64_MAX / b : b >= INT64_MIN / a;
    return b > 0 ? a >= INT64_MIN / b : a == 0 || b >= INT64_MAX / a;
}

int64_t fk_exact_product(Op *op, fk_type type, int64_t a, int64_t b)
{
    if (!product_fits(a, b))
        fail_overflow(op, a, '*', b);
    return fk_wrapped(type, a * b);
}

int64_t fk_exact_magnitude(Op *op, fk_type type, int64_t a)
{
    return a < 0 ? fk_exact_product(op, type, a, -1) : a;
}

int64_t fk_fitted(const HostElement *element, int64_t number)
{
    if (number != fk_wrapped(element->type, number))
        fk_op_fault(element->op, "%lld does not fit in an int32", (long long)number);
    return number;
}

int64_t fk_truncated(Op *op, fk_type type, double number)
{
    if (type == FK_TYPE_INT64 && number >= -0x1p63 && number < 0x1p63)
        return (int64_t)number;
    /* Processors agree on this one. T5 casts log(0) so, and then picks another number. */
    if (type == FK_TYPE_INT64 && number == -INFINITY)
        return INT64_MIN;
    if (type == FK_TYPE_INT64)
        fk_op_fault(op, "%g is no int64", number);
    return isnan(number) ? 0 : (int64_t)fmin(fmax(number, INT32_MIN), INT32_MAX);
}

static int64_t quotient(Op *op, fk_type type, int64_t a, int64_t b)
{
    if (b == 0)
        fk_op_fault(op, "integer division by zero");
    return b == 0 ? 0 : b == -1 ? fk_exact_product(op, type, a, -1) : a / b;
}

/* With the sign of a. */
static int64_t truncated_rest(Op *op, fk_type type, int64_t a, int64_t b)
{
    return b == 0 ? quotient(op, type, a, b) : b == -1 ? 0 : a % b;
}

/* With the sign of b. */
static int64_t floored_rest(Op *op, fk_type type, int64_t a, int64_t b)
{
    int64_t rest = truncated_rest(op, type, a, b);
    return rest != 0 && (rest < 0) != (b < 0) ? rest + b : rest;
}

static int64_t whole_power(Op *op, fk_type type, int64_t base, int64_t exponent)
{
    if (exponent < 0)
        return base == -1 && exponent % 2 == 0 ? 1 : quotient(op, type, 1, base);
    int64_t power = 1;
    for (; exponent; exponent /= 2) {
        if (exponent % 2)
            power = fk_exact_product(op, type, power, base);
        if (exponent > 1)
            base = fk_exact_product(op, type, base, base);
    }
    return power;
}

/* Twins --------------------------------------------------------------------------------------- */

static bool is_float(const HostElement *e, int input)
{
    return fk_type_of(e->inputs[input]) == FK_TYPE_FLOAT32;
}

/* A float32 result is rounded from a double, which holds these few operations closely enough. */
static double real_operand(const HostElement *e, int input)
{
    HostNumber number = fk_operand(e, input);
    return is_float(e, input) ? number.real : (double)number.integer;
}

static HostNumber from_real(const HostElement *e, double number)
{
    if (e->type == FK_TYPE_FLOAT32)
        return (HostNumber){.real = number};
    return (HostNumber){e->type == FK_TYPE_BOOL ? number != 0
                                                : fk_truncated(e->op, e->type, number)};
}

#define A (fk_operand(e, 0).integer)
#define B (fk_operand(e, 1).integer)
#define X real_operand(e, 0)
#define Y real_operand(e, 1)

/* Each has its name in GLSL, and what it makes of the integers A and B or of the floats X and Y. */

#define OF_INTEGERS(F)                         \
    F(And, (A && B))                           \
    F(Mod, floored_rest(e->op, e->type, A, B)) \
    F(Not, !A)                                 \
    F(Or, A || B)                              \
    F(Xor, !A != !B)

#define OF_FLOATS(F)       \
    F(Ceil, ceil(X))       \
    F(Exp, exp(X))         \
    F(Floor, floor(X))     \
    F(Log, log(X))         \
    F(Reciprocal, 1 / X)   \
    F(Round, nearbyint(X)) \
    F(Sqrt, sqrt(X))

#define OF_EITHER(F)                                                                \
    F(Abs, fk_exact_magnitude(e->op, e->type, A), fabs(X))                          \
    F(Add, fk_exact_sum(e->op, e->type, A, B), X + Y)                               \
    F(Div, quotient(e->op, e->type, A, B), X / Y)                                   \
    F(Equal, A == B, X == Y)                                                        \
    F(Fmod, truncated_rest(e->op, e->type, A, B), fmod(X, Y))                       \
    F(Greater, A > B, X > Y)                                                        \
    F(GreaterOrEqual, A >= B, X >= Y)                                               \
    F(Less, A < B, X < Y)                                                           \
    F(LessOrEqual, A <= B, X <= Y)                                                  \
    F(Max, A > B ? A : B, X > Y || isnan(X) ? X : Y)                                \
    F(Min, A < B ? A : B, X < Y || isnan(X) ? X : Y)                                \
    F(Mul, fk_exact_product(e->op, e->type, A, B), (X * Y))                         \
    F(Neg, fk_exact_product(e->op, e->type, A, -1), -X)                             \
    F(Pow, integer_power(e), pow(X, Y))                                             \
    F(PRelu, fk_exact_product(e->op, e->type, A, A < 0 ? B : 1), X < 0 ? X * Y : X) \
    F(Relu, A < 0 ? 0 : A, X < 0 ? 0 : X)                                           \
    F(Sign, (A > 0) - (A < 0), X > 0 ? 1 : X < 0 ? -1 : X)                          \
    F(Sub, difference(e->op, A, B), X - Y)                                          \
    F(ToBool, A != 0, X)                                                            \
    F(ToInteger, A, X)

static int64_t integer_power(const HostElement *e)
{
    if (!is_float(e, 1))
        return whole_power(e->op, e->type, A, B);
    if (Y == floor(Y) && fabs(Y) < 64)
        return whole_power(e->op, e->type, A, (int64_t)Y);
    return fk_truncated(e->op, e->type, pow(X, Y));
}

#define TWIN(name, result)                                 \
    static HostNumber twin_of_##name(const HostElement *e) \
    {                                                      \
        return result;                                     \
    }
#define INTEGER_TWIN(name, integer) TWIN(name, (HostNumber){integer})
#define FLOAT_TWIN(name, real) TWIN(name, from_real(e, real))
#define EITHER_TWIN(name, integer, real) \
    TWIN(name, is_float(e, 0) ? from_real(e, real) : (HostNumber){integer})

OF_INTEGERS(INTEGER_TWIN)
OF_FLOATS(FLOAT_TWIN)
OF_EITHER(EITHER_TWIN)

/* Not through a double, since rounding twice can land on the other neighbour. */
TWIN(ToFloat, (HostNumber){.real = (float)A})

#define ROW(name, ...) {#name, twin_of_##name},

Twin *fk_elementwise_twin(const char *function)
{
    static const struct {
        const char *function;
        Twin *twin;
    } twins[] = {{"ToFloat", twin_of_ToFloat}, OF_INTEGERS(ROW) OF_FLOATS(ROW) OF_EITHER(ROW)};
    for (size_t i = 0; i < COUNT_OF(twins); i++)
        if (strcmp(twins[i].function, function) == 0)
            return twins[i].twin;
    return NULL;
}

HostNumber fk_twin_clip(const HostElement *e)
{
    int next = 1;
    int64_t x = A;
    if (*(const bool *)e->settings)
        x = fk_larger(x, fk_operand(e, next++).integer);
    if (next < e->input_count)
        x = fk_smaller(x, fk_operand(e, next).integer);
    return (HostNumber){fk_fitted(e, x)};
}

HostNumber fk_twin_where(const HostElement *e)
{
    return fk_operand(e, A ? 1 : 2);
}

HostNumber fk_twin_narrow(const HostElement *e)
{
    const TypeInfo *to = fk_type_info(*(const fk_type *)e->settings);
    if (to->computed_as == FK_TYPE_FLOAT32)
        return (HostNumber){.real = fk_half_to_float(fk_half_from_float((float)X))};
    return (HostNumber){
        is_float(e, 0) ? fk_clamped(fk_truncated(e->op, e->type, X), to->least, to->most) : A};
}
