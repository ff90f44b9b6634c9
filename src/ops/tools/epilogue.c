#include "ops/tools/epilogue.h"

#include <float.h>
#include <math.h>

#include "ops/tools/notes.h"
#include "ops/tools/window.h"

/* Each step copies the label, and the numbers of the channels. */
enum { MOST_STEPS = 16 };

/* Those of epilogue.glsl. */
enum {
    PART_SCALE = 1,
    PART_BIAS = 2,
    PART_LOW = 4,
    PART_HIGH = 8,
    PART_GATED = 16,
    PART_UNGATED = 32
};

/* x * scale + bias */
typedef struct Linear {
    double scale, bias;
} Linear;

static const Linear identity = {1, 0};

/* The members apply in their order. */
typedef struct Epilogue {
    fk_value *sums;
    const Linear *channels; /* NULL for the identity */
    Linear all;
    Linear gate; /* with `is_gated`, that of the factor which is clamped */
    double low, high;
    Linear last; /* with `is_gated` */
    bool is_gated;
    unsigned form;
    int steps;
} Epilogue;

static const Epilogue *epilogue_of(const fk_value *value)
{
    return fk_op_note(value, NOTE_EPILOGUE);
}

static int count_channels(const Epilogue *epilogue)
{
    return fk_dims_of(epilogue->sums).sizes[CHANNEL_AXIS];
}

static bool is_linear(const Epilogue *epilogue)
{
    return !epilogue->is_gated && epilogue->low == -INFINITY && epilogue->high == INFINITY;
}

static Linear followed_by(Linear first, Linear second)
{
    return (Linear){first.scale * second.scale, first.bias * second.scale + second.bias};
}

static Linear line_of_channel(const Epilogue *epilogue, int channel)
{
    return followed_by(epilogue->channels ? epilogue->channels[channel] : identity, epilogue->all);
}

void fk_begin_epilogue(Op *op, fk_value *sums, unsigned form)
{
    Epilogue none = {sums,      NULL,     identity,         identity,
                     -INFINITY, INFINITY, .last = identity, .form = form};
    if (op->fuses)
        fk_op_set_note(op, sums, NOTE_EPILOGUE, &none, sizeof none);
}

/* The node ----------------------------------------------------------------------------------- */

/* A product of constants may leave the range of a float, where the results would not. */
static bool fits_floats(Linear line)
{
    double size = fabs(line.scale);
    return (size == 0 || (size >= FLT_MIN && size <= FLT_MAX)) && fabs(line.bias) <= FLT_MAX;
}

static bool can_be_emitted(const Epilogue *epilogue)
{
    for (int channel = 0; channel < count_channels(epilogue); channel++)
        if (!fits_floats(line_of_channel(epilogue, channel)))
            return false;
    return epilogue->steps < MOST_STEPS && fits_floats(epilogue->gate) &&
           fits_floats(epilogue->last) && epilogue->low <= epilogue->high &&
           (isinf(epilogue->low) || fabs(epilogue->low) <= FLT_MAX) &&
           (isinf(epilogue->high) || fabs(epilogue->high) <= FLT_MAX);
}

static void bind_channels(OpKernel *kernel, const char *name, const float *numbers, int count)
{
    Dims dims = {3, {count, 1, 1}};
    fk_op_bind_quads(kernel, name, fk_op_constant(kernel->op, dims, FK_TYPE_FLOAT32, numbers), 0);
}

static void set_pair(OpKernel *kernel, const char *name, double first, double second)
{
    fk_op_set_floats(kernel, name, (float[]){(float)first, (float)second}, 2);
}

/* Gives the result in the shape of `x`, whose node it replaces. */
static fk_value *emit(Op *op, const fk_value *x, Epilogue epilogue)
{
    if (!can_be_emitted(&epilogue))
        return NULL;
    int count = count_channels(&epilogue);
    float *scales = NEW_ARRAY(op->job, float, count), *biases = NEW_ARRAY(op->job, float, count);
    unsigned parts = (epilogue.low > -INFINITY ? PART_LOW : 0) |
                     (epilogue.high < INFINITY ? PART_HIGH : 0) |
                     (epilogue.is_gated ? PART_GATED : PART_UNGATED);
    for (int channel = 0; channel < count; channel++) {
        scales[channel] = (float)line_of_channel(&epilogue, channel).scale;
        biases[channel] = (float)line_of_channel(&epilogue, channel).bias;
        parts |= (scales[channel] != 1 ? PART_SCALE : 0) | (biases[channel] != 0 ? PART_BIAS : 0);
    }
    OpKernel kernel = {op, "epilogue.glsl",
                       .hints = {.kin = FIRST_EPILOGUE_KIN + epilogue.form, .needed_parts = parts},
                       .replaces = epilogue.steps++ ? x : NULL};
    fk_op_bind(&kernel, "X", epilogue.sums);
    if (op->shares_programs || parts & PART_SCALE)
        bind_channels(&kernel, "Scale", scales, count);
    if (op->shares_programs || parts & PART_BIAS)
        bind_channels(&kernel, "Bias", biases, count);
    fk_op_set_floats(&kernel, "is_gated", &(float){epilogue.is_gated}, 1);
    set_pair(&kernel, "bounds", epilogue.low, epilogue.high);
    set_pair(&kernel, "gate", epilogue.gate.scale, epilogue.gate.bias);
    set_pair(&kernel, "last", epilogue.last.scale, epilogue.last.bias);

    fk_value *y = fk_op_emit(&kernel, fk_dims_of(epilogue.sums), FK_TYPE_FLOAT32);
    fk_op_set_note(op, y, NOTE_EPILOGUE, &epilogue, sizeof epilogue);
    Dims dims = fk_dims_of(x), own = fk_dims_of(y);
    return fk_dims_equal(&dims, &own) ? y : fk_op_reshape(op, y, dims);
}

fk_value *fk_with_epilogue(Op *op, fk_value *y)
{
    const Epilogue *epilogue = epilogue_of(y);
    return op->shares_programs && epilogue && !epilogue->steps ? emit(op, y, *epilogue) : y;
}

/* Steps -------------------------------------------------------------------------------------- */

static double as_float(double x)
{
    return fabs(x) <= FLT_MAX ? (float)x : x;
}

/* It is rounded as the step itself would round it. A hair beyond 1 or below 0 would be NaN in a
 * root that follows. */
static double moved_bound(double bound, Linear line)
{
    return as_float(as_float(bound * line.scale) + line.bias);
}

/* A factor of zero would turn an infinity that is to be clamped into NaN. A large term may be there
 * to round the sum, and be taken away again. */
static bool add_line(Epilogue *epilogue, Linear line)
{
    enum { LARGE_TERM = 1 << 10 };
    if (!fits_floats(line) || line.scale == 0 || fabs(line.bias) >= LARGE_TERM)
        return false;
    if (epilogue->is_gated) {
        epilogue->last = followed_by(epilogue->last, line);
        return true;
    }
    double from = moved_bound(epilogue->low, line), to = moved_bound(epilogue->high, line);
    epilogue->all = followed_by(epilogue->all, line);
    epilogue->low = fmin(from, to);
    epilogue->high = fmax(from, to);
    return true;
}

/* It takes the lines over. */
static bool add_lines(Op *op, Epilogue *epilogue, Linear *lines)
{
    int count = count_channels(epilogue);
    if (!is_linear(epilogue))
        return false;
    for (int channel = 0; channel < count; channel++)
        lines[channel] = followed_by(line_of_channel(epilogue, channel), lines[channel]);
    epilogue->channels = fk_op_keep(op, lines, (size_t)count * sizeof *lines);
    epilogue->all = identity;
    return true;
}

static bool add_bounds(Epilogue *epilogue, double low, double high)
{
    if (epilogue->is_gated || !(low <= high))
        return false;
    epilogue->low = fmin(fmax(epilogue->low, low), high);
    epilogue->high = fmin(fmax(epilogue->high, low), high);
    return true;
}

/* Multiplies a linear epilogue by one that is a clamped line of it. */
static bool add_gate(Epilogue *epilogue, const Epilogue *factor)
{
    if (!is_linear(epilogue) || is_linear(factor) || factor->is_gated ||
        factor->sums != epilogue->sums || factor->channels != epilogue->channels)
        return false;
    double scale = factor->all.scale / epilogue->all.scale;
    epilogue->gate = (Linear){scale, factor->all.bias - epilogue->all.bias * scale};
    epilogue->low = factor->low;
    epilogue->high = factor->high;
    epilogue->steps = factor->steps;
    epilogue->is_gated = true;
    return true;
}

/* Operators ---------------------------------------------------------------------------------- */

/* The host's floats, if the constant has one for each channel of `x` or one for all. */
static Floats operand_for(const fk_value *x, fk_value *constant)
{
    const Epilogue *epilogue = epilogue_of(x);
    Dims dims = fk_dims_of(x), sums = fk_dims_of(epilogue->sums), own = fk_dims_of(constant);
    int axis = CHANNEL_AXIS + own.rank - dims.rank;
    bool is_by_channel = axis >= 0 && dims.rank > CHANNEL_AXIS && dims.sizes[0] == sums.sizes[0] &&
                         dims.sizes[CHANNEL_AXIS] == count_channels(epilogue) &&
                         own.sizes[axis] == count_channels(epilogue) &&
                         fk_dims_count(&own) == (size_t)own.sizes[axis];
    bool suits = own.rank <= dims.rank && (is_by_channel || fk_dims_count(&own) == 1);
    return suits ? fk_host_floats(constant) : (Floats){0};
}

static bool is(const char *function, const char *name)
{
    return strcmp(function, name) == 0;
}

static Linear line_for(const char *function, double number, bool comes_first)
{
    return is(function, "Add")   ? (Linear){1, number}
           : is(function, "Mul") ? (Linear){number, 0}
           : is(function, "Div") ? (Linear){1 / number, 0}
           : comes_first         ? (Linear){-1, number}
                                 : (Linear){1, -number};
}

static bool add_constant(Op *op, Epilogue *epilogue, const char *function, Floats numbers,
                         bool comes_first)
{
    if (is(function, "Max") || is(function, "Min"))
        return numbers.count == 1 &&
               (is(function, "Max") ? add_bounds(epilogue, numbers.items[0], INFINITY)
                                    : add_bounds(epilogue, -INFINITY, numbers.items[0]));
    if (!is(function, "Add") && !is(function, "Sub") && !is(function, "Mul") &&
        (!is(function, "Div") || comes_first))
        return false;
    if (numbers.count == 1)
        return add_line(epilogue, line_for(function, numbers.items[0], comes_first));
    Linear *lines = NEW_ARRAY(op->job, Linear, numbers.count);
    for (int i = 0; i < numbers.count; i++)
        lines[i] = line_for(function, numbers.items[i], comes_first);
    return add_lines(op, epilogue, lines);
}

static fk_value *fold_in_order(Op *op, const char *function, fk_value *x, fk_value *other,
                               bool other_comes_first)
{
    if (!epilogue_of(x))
        return NULL;
    Epilogue epilogue = *epilogue_of(x);
    if (epilogue_of(other)) {
        bool gates =
            is(function, "Mul") && fk_shape_equal(fk_value_shape(x), fk_value_shape(other));
        return gates && add_gate(&epilogue, epilogue_of(other)) ? emit(op, other, epilogue) : NULL;
    }
    Floats numbers = operand_for(x, other);
    /* Exporters write Swish so. Another node would keep this one alive beside it. */
    if (numbers.count == 1 && numbers.items[0] == 1 && is(function, "Mul"))
        return x;
    return numbers.items && add_constant(op, &epilogue, function, numbers, other_comes_first)
               ? emit(op, x, epilogue)
               : NULL;
}

fk_value *fk_fold_binary(Op *op, const char *function, fk_value *a, fk_value *b)
{
    fk_value *y = fold_in_order(op, function, a, b, false);
    return y ? y : fold_in_order(op, function, b, a, true);
}

static bool add_hard_sigmoid(Epilogue *epilogue, double alpha, double beta)
{
    return add_line(epilogue, (Linear){alpha, beta}) && add_bounds(epilogue, 0, 1);
}

fk_value *fk_fold_unary(Op *op, const char *function, fk_value *x)
{
    if (!epilogue_of(x))
        return NULL;
    Epilogue epilogue = *epilogue_of(x), factor = epilogue;
    bool is_added = false;
    if (is(function, "Relu"))
        is_added = add_bounds(&epilogue, 0, INFINITY);
    else if (is(function, "HardSigmoid"))
        is_added = add_hard_sigmoid(&epilogue, fk_op_float(op, "alpha", 0.2F),
                                    fk_op_float(op, "beta", 0.5F));
    else if (is(function, "HardSwish"))
        is_added = add_hard_sigmoid(&factor, 1.0 / 6, 0.5) && add_gate(&epilogue, &factor);
    return is_added ? emit(op, x, epilogue) : NULL;
}

/* NaN if the host does not have it. */
static double bound_of(fk_value *bound, double none)
{
    Floats known = bound ? fk_host_floats(bound) : (Floats){0};
    return !bound ? none : known.items ? known.items[0] : NAN;
}

fk_value *fk_fold_clip(Op *op, fk_value *x, fk_value *low, fk_value *high)
{
    if (!epilogue_of(x))
        return NULL;
    Epilogue epilogue = *epilogue_of(x);
    return add_bounds(&epilogue, bound_of(low, -INFINITY), bound_of(high, INFINITY))
               ? emit(op, x, epilogue)
               : NULL;
}

fk_value *fk_fold_batch_norm(Op *op, fk_value *x, const BatchNorm *norm)
{
    if (!epilogue_of(x))
        return NULL;
    Epilogue epilogue = *epilogue_of(x);
    Floats scale = operand_for(x, norm->scale), bias = operand_for(x, norm->bias);
    Floats mean = operand_for(x, norm->mean), variance = operand_for(x, norm->variance);
    int count = count_channels(&epilogue);
    if (scale.count != count || bias.count != count || mean.count != count ||
        variance.count != count)
        return NULL;
    Linear *lines = NEW_ARRAY(op->job, Linear, count);
    for (int i = 0; i < count; i++) {
        double factor = scale.items[i] / sqrt((double)variance.items[i] + norm->epsilon);
        /* Training leaves such factors in dead channels, and a device makes zero of them too. */
        factor = fabs(factor) < FLT_MIN ? 0 : factor;
        lines[i] = (Linear){factor, bias.items[i] - mean.items[i] * factor};
    }
    return add_lines(op, &epilogue, lines) ? emit(op, x, epilogue) : NULL;
}
