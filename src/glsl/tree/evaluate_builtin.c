/* Computing the built-in functions on constants. Outside its domain, each gives what C gives. */
#include <math.h>

#include "base/half.h"
#include "glsl/tree/compute.h"

static const double PI = 3.14159265358979323846;

/* One component at a time -------------------------------------------------------------------- */

/* rintf depends on the host's rounding mode, and MinGW's roundf gives 1 for 0.49999997. */
static float round_to_even(float x)
{
    float whole = truncf(x), rest = fabsf(x - whole);
    bool goes_on = rest > 0.5F || (rest == 0.5F && fmodf(whole, 2) != 0);
    return goes_on ? whole + copysignf(1, x) : whole;
}

/* As fminf and fmaxf, which leave it to the host which of two zeros they give. */
static float least(float x, float y)
{
    return y < x || isnan(x) ? y : x;
}

static float greatest(float x, float y)
{
    return y > x || isnan(x) ? y : x;
}

static float clamp(float x, float low, float high)
{
    return least(greatest(x, low), high);
}

static float smooth_step(float low, float high, float x)
{
    float t = clamp((x - low) / (high - low), 0, 1);
    return t * t * (3 - 2 * t);
}

static float float_function(const Expr *call, const Scalar *arguments)
{
    float x = arguments[0].f, y = arguments[1].f, z = arguments[2].f;
    /* C libraries differ in the last bits, which rounding to a float all but always hides. */
    double wide = x;
    switch (call->builtin) {
    case BUILTIN_RADIANS: return (float)(x * (PI / 180));
    case BUILTIN_DEGREES: return (float)(x * (180 / PI));
    case BUILTIN_SIN: return (float)sin(wide);
    case BUILTIN_COS: return (float)cos(wide);
    case BUILTIN_TAN: return (float)tan(wide);
    case BUILTIN_ASIN: return (float)asin(wide);
    case BUILTIN_ACOS: return (float)acos(wide);
    case BUILTIN_ATAN: return call->count == 1 ? (float)atan(wide) : (float)atan2(wide, y);
    case BUILTIN_SINH: return (float)sinh(wide);
    case BUILTIN_COSH: return (float)cosh(wide);
    case BUILTIN_TANH: return (float)tanh(wide);
    case BUILTIN_ASINH: return (float)asinh(wide);
    case BUILTIN_ACOSH: return (float)acosh(wide);
    case BUILTIN_ATANH: return (float)atanh(wide);
    case BUILTIN_POW: return (float)pow(wide, y);
    case BUILTIN_EXP: return (float)exp(wide);
    case BUILTIN_LOG: return (float)log(wide);
    case BUILTIN_EXP2: return (float)exp2(wide);
    case BUILTIN_LOG2: return (float)log2(wide);
    case BUILTIN_SQRT: return sqrtf(x);
    case BUILTIN_INVERSESQRT: return (float)(1 / sqrt(wide));
    case BUILTIN_ABS: return fabsf(x);
    case BUILTIN_SIGN: return (float)((x > 0) - (x < 0));
    case BUILTIN_FLOOR: return floorf(x);
    case BUILTIN_TRUNC: return truncf(x);
    case BUILTIN_ROUND:
    case BUILTIN_ROUND_EVEN: return round_to_even(x);
    case BUILTIN_CEIL: return ceilf(x);
    case BUILTIN_FRACT: return x - floorf(x);
    case BUILTIN_MOD: return x - y * floorf(x / y);
    case BUILTIN_MIN: return least(x, y);
    case BUILTIN_MAX: return greatest(x, y);
    case BUILTIN_CLAMP: return clamp(x, y, z);
    case BUILTIN_MIX:
        if (call->args[2]->type->base == BASE_BOOL)
            return arguments[2].i ? y : x;
        return x * (1 - z) + y * z;
    case BUILTIN_STEP: return y < x ? 0 : 1;
    case BUILTIN_SMOOTHSTEP: return smooth_step(x, y, z);
    case BUILTIN_MATRIX_COMP_MULT: return x * y;
    default: return 0; /* a derivative */
    }
}

static Scalar pick(TokenKind op, BaseType base, Scalar a, Scalar b)
{
    return fk_compare_scalars(op, base, a, b) ? a : b;
}

static Scalar integer_function(Builtin builtin, BaseType base, const Scalar *arguments)
{
    Scalar x = arguments[0], y = arguments[1], z = arguments[2];
    switch (builtin) {
    case BUILTIN_ABS: return (Scalar){.u = x.i < 0 ? 0 - x.u : x.u};
    case BUILTIN_SIGN: return (Scalar){.i = (x.i > 0) - (x.i < 0)};
    case BUILTIN_MIN: return pick(TOKEN_LESS, base, x, y);
    case BUILTIN_MAX: return pick(TOKEN_GREATER, base, x, y);
    default: return pick(TOKEN_LESS, base, pick(TOKEN_GREATER, base, x, y), z); /* clamp */
    }
}

static bool predicate(Builtin builtin, BaseType base, Scalar x, Scalar y)
{
    switch (builtin) {
    case BUILTIN_ISNAN: return isnan(x.f);
    case BUILTIN_ISINF: return isinf(x.f);
    case BUILTIN_NOT: return !x.i;
    default: return fk_compare_scalars(fk_comparison_of(builtin), base, x, y);
    }
}

static Scalar compute_component(const Expr *call, int index)
{
    Scalar arguments[3] = {0};
    for (int i = 0; i < call->count; i++)
        arguments[i] = fk_component(call->args[i], index);
    BaseType base = call->args[0]->type->base;
    if (call->type->base == BASE_BOOL)
        return (Scalar){.i = predicate(call->builtin, base, arguments[0], arguments[1])};
    if (call->type->base != base)
        return arguments[0]; /* floatBitsToInt and its kin */
    if (base == BASE_FLOAT)
        return (Scalar){.f = float_function(call, arguments)};
    return integer_function(call->builtin, base, arguments);
}

/* Packing ------------------------------------------------------------------------------------ */

static uint32_t pack(Builtin builtin, float value)
{
    if (builtin == BUILTIN_PACK_HALF)
        return fk_half_from_float(value);
    if (builtin == BUILTIN_PACK_UNORM)
        return (uint32_t)round_to_even(clamp(value, 0, 1) * UINT16_MAX);
    return (uint16_t)(int)round_to_even(clamp(value, -1, 1) * INT16_MAX);
}

static float unpack(Builtin builtin, uint16_t bits)
{
    if (builtin == BUILTIN_UNPACK_HALF)
        return fk_half_to_float(bits);
    if (builtin == BUILTIN_UNPACK_UNORM)
        return (float)bits / UINT16_MAX;
    int value = bits > INT16_MAX ? bits - (UINT16_MAX + 1) : bits;
    return clamp((float)value / INT16_MAX, -1, 1);
}

/* Vectors ------------------------------------------------------------------------------------ */

static float dot(const Scalar *a, const Scalar *b, int size)
{
    float sum = a[0].f * b[0].f;
    for (int i = 1; i < size; i++)
        sum += a[i].f * b[i].f;
    return sum;
}

static float length(const Scalar *a, int size)
{
    return size == 1 ? fabsf(a->f) : sqrtf(dot(a, a, size));
}

static void refract(const Scalar *incident, const Scalar *normal, float eta, int size,
                    Scalar *result)
{
    float cosine = dot(normal, incident, size);
    float k = 1 - eta * eta * (1 - cosine * cosine);
    for (int i = 0; i < size; i++)
        result[i].f = k < 0 ? 0 : eta * incident[i].f - (eta * cosine + sqrtf(k)) * normal[i].f;
}

/* Matrices ----------------------------------------------------------------------------------- */

static double cofactor(const Scalar *matrix, int size, int column, int row);

/* In double precision, so that the order of adding hardly matters. */
static double determinant(const Scalar *matrix, int size)
{
    double sum = size == 0;
    for (int row = 0; row < size; row++)
        sum += matrix[row].f * cofactor(matrix, size, 0, row);
    return sum;
}

static double cofactor(const Scalar *matrix, int size, int column, int row)
{
    Scalar rest[MAX_BASIC_SCALARS] = {0};
    for (int i = 0, count = 0; i < size * size; i++) {
        if (i / size != column && i % size != row)
            rest[count++] = matrix[i];
    }
    return ((column + row) % 2 ? -1 : 1) * determinant(rest, size - 1);
}

static void invert(const Scalar *matrix, int size, Scalar *result)
{
    double divisor = determinant(matrix, size);
    for (int i = 0; i < size * size; i++)
        result[i].f = (float)(cofactor(matrix, size, i % size, i / size) / divisor);
}

bool fk_compute_builtin(const Expr *call, Scalar result[MAX_BASIC_SCALARS])
{
    Builtin builtin = call->builtin;
    if (builtin == BUILTIN_MODF || fk_builtin_takes_sampler(builtin))
        return false;

    const Scalar *x = fk_value_of(call->args[0]);
    const Scalar *y = call->count > 1 ? fk_value_of(call->args[1]) : x;
    const Scalar *z = call->count > 2 ? fk_value_of(call->args[2]) : x;
    int size = call->args[0]->type->rows, rows = call->type->rows, count = call->type->scalars;
    switch (builtin) {
    case BUILTIN_PACK_SNORM:
    case BUILTIN_PACK_UNORM:
    case BUILTIN_PACK_HALF: result->u = pack(builtin, x[0].f) | pack(builtin, x[1].f) << 16; break;
    case BUILTIN_UNPACK_SNORM:
    case BUILTIN_UNPACK_UNORM:
    case BUILTIN_UNPACK_HALF:
        result[0].f = unpack(builtin, (uint16_t)x->u);
        result[1].f = unpack(builtin, (uint16_t)(x->u >> 16));
        break;
    case BUILTIN_LENGTH: result->f = length(x, size); break;
    case BUILTIN_DISTANCE:
        for (int i = 0; i < size; i++)
            result[i].f = x[i].f - y[i].f;
        result->f = length(result, size);
        break;
    case BUILTIN_DOT: result->f = dot(x, y, size); break;
    case BUILTIN_CROSS:
        for (int i = 0; i < 3; i++)
            result[i].f = x[(i + 1) % 3].f * y[(i + 2) % 3].f - y[(i + 1) % 3].f * x[(i + 2) % 3].f;
        break;
    case BUILTIN_NORMALIZE:
        for (int i = 0; i < size; i++)
            result[i].f = x[i].f / length(x, size);
        break;
    case BUILTIN_FACEFORWARD:
        for (int i = 0; i < size; i++)
            result[i].f = dot(z, y, size) < 0 ? x[i].f : -x[i].f;
        break;
    case BUILTIN_REFLECT:
        for (int i = 0; i < size; i++)
            result[i].f = x[i].f - 2 * dot(y, x, size) * y[i].f;
        break;
    case BUILTIN_REFRACT: refract(x, y, z->f, size, result); break;
    case BUILTIN_OUTER_PRODUCT:
        for (int i = 0; i < count; i++)
            result[i].f = x[i % rows].f * y[i / rows].f;
        break;
    case BUILTIN_TRANSPOSE:
        for (int i = 0; i < count; i++)
            result[i] = x[i % rows * size + i / rows];
        break;
    case BUILTIN_DETERMINANT: result->f = (float)determinant(x, size); break;
    case BUILTIN_INVERSE: invert(x, size, result); break;
    case BUILTIN_ANY:
    case BUILTIN_ALL:
        *result = x[0];
        for (int i = 1; i < size; i++)
            result->i = builtin == BUILTIN_ANY ? result->i | x[i].i : result->i & x[i].i;
        break;
    default:
        for (int i = 0; i < count; i++)
            result[i] = compute_component(call, i);
    }
    return true;
}
