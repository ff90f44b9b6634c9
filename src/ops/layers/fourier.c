/* A transform takes a draw for each of a few factors of its length. One with a large prime factor
 * is instead a convolution, which transforms of a power of two compute: Bluestein's method. */
#include "ops/layers/fourier.h"

#include <math.h>

#include "ops/tools/shapes.h"

enum {
    USUAL_RADIX = 16,   /* A larger one saves draws, but takes more fetches in all. */
    LARGEST_RADIX = 256 /* Beyond this prime, the convolution is cheaper. */
};

/* A transform whose length has only small factors. */
typedef struct FourierStages {
    int axis, length;
    int sign;        /* of the exponents */
    int taken, kept; /* the points of the input that count, and those of the result */
    bool is_half_given;
    fk_value *before, *after; /* factors for each point of the input and the result; may be NULL */
    float scale;
} FourierStages;

/* Tables ------------------------------------------------------------------------------------- */

/* The point `part` / `whole` of the way round the unit circle. Those on the axes are exact, so a
 * real signal's first and middle bins are exactly real. */
static void put_root(float *point, int64_t part, int64_t whole, int sign)
{
    const double quarter_turn = acos(0);
    double angle = quarter_turn * (double)(4 * part % whole) / (double)whole;
    double x = cos(angle), y = sin(angle);
    for (int64_t quarters = 4 * part / whole; quarters > 0; quarters--) {
        double turned = -y;
        y = x;
        x = turned;
    }
    point[0] = (float)x;
    point[1] = (float)(sign * y);
}

static float *new_points(Op *op, int count)
{
    fk_op_check_size(op, (Dims){2, {count, 2}});
    return NEW_ARRAY(op->job, float, 2 * (size_t)count);
}

static fk_value *table_of(Op *op, const float *points, int count)
{
    return fk_op_constant(op, (Dims){2, {count, 2}}, FK_TYPE_FLOAT32, points);
}

static fk_value *roots_of_unity(Op *op, int length, int sign)
{
    float *points = new_points(op, length);
    for (int64_t i = 0; i < length; i++)
        put_root(points + 2 * i, i, length, sign);
    return table_of(op, points, length);
}

/* exp(sign * pi * i * k * k / length), for k below the length. If `count` leaves room, those for
 * negative k come at the end. */
static fk_value *chirp_of(Op *op, int length, int sign, int count)
{
    float *points = new_points(op, count);
    int64_t period = 2 * (int64_t)length;
    for (int64_t k = 0; k < length; k++) {
        put_root(points + 2 * k, k * k % period, period, sign);
        if (k && count > length)
            memcpy(points + 2 * (count - k), points + 2 * k, 2 * sizeof *points);
    }
    return table_of(op, points, count);
}

/* Stages ------------------------------------------------------------------------------------- */

/* The largest factor of a usual size, or else the least; 0 if that is too large. */
static int next_radix(const Op *op, int length)
{
    int largest = (int)fk_smaller(LARGEST_RADIX, fk_longest_loop(&op->limits)), radix = 0;
    for (int factor = 2; factor <= largest && (factor <= USUAL_RADIX || !radix); factor++)
        radix = length % factor ? radix : factor;
    return length == 1 ? 1 : radix;
}

static bool has_small_factors(const Op *op, int length)
{
    int radix = next_radix(op, length);
    while (radix > 1) {
        length /= radix;
        radix = next_radix(op, length);
    }
    return radix == 1;
}

static fk_value *emit_stage(Op *op, fk_value *x, const FourierStages *stages, fk_value *roots,
                            int done, int radix)
{
    bool is_first = done == 1, is_last = done * radix == stages->length;
    Dims dims = fk_dims_of(x);
    dims.sizes[stages->axis] = is_last ? stages->kept : stages->length;
    dims.sizes[dims.rank - 1] = 2;

    OpKernel kernel = {.op = op, .file = "fourier.glsl"};
    fk_op_bind(&kernel, "X", x);
    fk_op_bind(&kernel, "Roots", roots);
    fk_op_bind(&kernel, "Before", is_first ? stages->before : NULL);
    fk_op_bind(&kernel, "After", is_last ? stages->after : NULL);
    fk_op_define(&kernel, "AXES=%d", dims.rank - 1);
    fk_op_define(&kernel, "AXIS=%d", stages->axis);
    fk_op_define(&kernel, "LENGTH=%d", stages->length);
    fk_op_define(&kernel, "TAKEN=%d", is_first ? stages->taken : stages->length);
    fk_op_define(&kernel, "DONE=%d", done);
    fk_op_define(&kernel, "RADIX=%d", radix);
    fk_op_define(&kernel, "IS_HALF=%d", is_first && stages->is_half_given);
    fk_op_set_floats(&kernel, "scale", &(float){is_last ? stages->scale : 1}, 1);
    return fk_op_emit(&kernel, dims, FK_TYPE_FLOAT32);
}

static fk_value *emit_stages(Op *op, fk_value *x, FourierStages stages)
{
    fk_value *roots = roots_of_unity(op, stages.length, stages.sign);
    int done = 1;
    do {
        int radix = next_radix(op, stages.length / done);
        x = emit_stage(op, x, &stages, roots, done, radix);
        done *= radix;
    } while (done < stages.length);
    return x;
}

/* Since 2 j k is j^2 + k^2 - (k - j)^2, the transform is a convolution with a chirp, between two
 * products with its conjugate. */
static fk_value *by_convolution(Op *op, fk_value *x, FourierStages whole)
{
    int length = whole.length, padded = 1;
    while (padded < 2 * length - 1)
        padded *= 2;
    FourierStages forward = {
        .length = padded, .sign = -1, .taken = padded, .kept = padded, .scale = 1};
    FourierStages back = forward;
    fk_value *chirp = chirp_of(op, length, whole.sign, length);

    forward.after = emit_stages(op, chirp_of(op, length, -whole.sign, padded), forward);
    forward.before = whole.before ? APPLY(op, "Mul", chirp, whole.before) : chirp;
    forward.axis = back.axis = whole.axis;
    forward.taken = length;
    forward.is_half_given = whole.is_half_given;

    back.sign = 1;
    back.after = chirp;
    back.kept = whole.kept;
    back.scale = whole.scale / (float)padded;
    return emit_stages(op, emit_stages(op, x, forward), back);
}

fk_value *fk_op_fourier(Op *op, fk_value *x, Fourier fourier)
{
    int length = fourier.length;
    bool is_real = fourier.is_inverse && fourier.is_onesided;
    FourierStages whole = {.axis = fourier.axis,
                           .length = length,
                           .sign = fourier.is_inverse ? 1 : -1,
                           .taken = length,
                           .kept = fourier.is_onesided && !is_real ? length / 2 + 1 : length,
                           .is_half_given = is_real,
                           .before = fourier.window,
                           .scale = fourier.is_inverse ? 1 / (float)length : 1};
    Dims dims = fk_dims_of(x);
    bool is_empty = fk_dims_are_empty(dims);
    dims.sizes[fourier.axis] = whole.kept;
    dims.sizes[dims.rank - 1] = is_real ? 1 : 2;
    if (is_empty)
        return fk_op_fill(op, fk_op_scalar(op, 0), dims);
    fk_op_check_size(op, dims);
    fk_value *y = (has_small_factors(op, length) ? emit_stages : by_convolution)(op, x, whole);
    Selection parts = fk_select_all(op, fk_dims_of(y));
    parts.dims = dims;
    return is_real ? fk_selection_view(op, y, &parts) : y;
}
