/* Where Resize samples depends on shapes and attributes alone, so the planner works it out for
 * each axis, in double precision, and hands the kernels tables. A GPU's division would put some
 * ties on the wrong side, and the kernels are the same for every mode. */
#include "ops/resize/resample.h"

#include <math.h>

#include "base/integers.h"
#include "ops/reduce/nest.h"
#include "ops/tools/shapes.h"

/* Where an output element samples */

/* Each formula divides once, and last, so that a position on a tie comes out exactly. */
static double position_of(const Resize *resize, const Axis *axis, int i)
{
    double last = axis->from - 1, steps = axis->length - 1;
    double centre = (i + 0.5) * axis->denominator;
    double half_pixel = (centre - 0.5 * axis->numerator) / axis->numerator;
    switch (resize->mapping) {
    case HALF_PIXEL: return half_pixel;
    case PYTORCH_HALF_PIXEL: return axis->to > 1 ? half_pixel : 0;
    case ALIGN_CORNERS: return axis->to > 1 ? i * last / steps : 0;
    case ASYMMETRIC: return i * axis->denominator / axis->numerator;
    case TF_HALF_PIXEL_FOR_NN: return centre / axis->numerator;
    case HALF_PIXEL_SYMMETRIC:
        return (centre + 0.5 * (last * axis->numerator - axis->to * axis->denominator)) /
               axis->numerator;
    case TF_CROP_AND_RESIZE: break;
    }
    return axis->to > 1 ? (axis->start * (steps - i) + axis->end * i) * last / steps
                        : 0.5 * (axis->start + axis->end) * last;
}

static int within(const Axis *axis, double index)
{
    return (int)fmin(fmax(index, 0), axis->from - 1);
}

static double rounded(const Resize *resize, const Axis *axis, double position)
{
    switch (resize->rounding) {
    case HALF_DOWN: return ceil(position - 0.5);
    case HALF_UP: return floor(position + 0.5);
    case DOWN: return floor(position);
    case UP: return ceil(position);
    case LEGACY_ROUNDING: break;
    }
    return axis->numerator < axis->denominator ? ceil(position) : floor(position);
}

/* How far from its position a filter has weight. */
static int reach_of(const Resize *resize)
{
    return resize->filter == CUBIC ? 2 : 1;
}

static double weight_at(const Resize *resize, double distance)
{
    double a = resize->cubic_a;
    if (distance >= reach_of(resize))
        return 0;
    if (resize->filter == LINEAR)
        return 1 - distance;
    if (distance <= 1)
        return (distance - 1) * (((a + 2) * distance - 1) * distance - 1);
    return a * (distance - 1) * (distance - 2) * (distance - 2);
}

enum { MOST_TAPS = 4 };

static int tap_count(const Resize *resize)
{
    return 1 << resize->filter;
}

/* The elements of an axis that make up one of the output. */
typedef struct Taps {
    int first; /* may lie outside the axis, and then stands for its nearer end */
    float weights[MOST_TAPS];
} Taps;

static int nearest_to(const Resize *resize, const Axis *axis, int i)
{
    return within(axis, rounded(resize, axis, position_of(resize, axis, i)));
}

static Taps taps_of(const Resize *resize, const Axis *axis, int i)
{
    int count = tap_count(resize);
    double position = position_of(resize, axis, i);
    double first = floor(position) - (resize->filter == CUBIC), total = 0;
    Taps taps = {(int)fmin(fmax(first, -count), axis->from - 1), {0}};
    for (int tap = 0; tap < count; tap++) {
        double index = first + tap;
        if (!resize->exclude_outside || within(axis, index) == index)
            taps.weights[tap] = (float)weight_at(resize, fabs(index - position));
        total += taps.weights[tap];
    }
    for (int tap = 0; resize->exclude_outside && total != 0 && tap < count; tap++)
        taps.weights[tap] = (float)(taps.weights[tap] / total);
    return taps;
}

/* Against aliasing, the filter of an axis that shrinks is as much wider. */
static bool is_widened(const Resize *resize, const Axis *axis)
{
    return resize->antialias && resize->filter != NEAREST && axis->numerator < axis->denominator;
}

/* As taps_of, for any even number of taps. Returns the first. */
static int widened_taps(const Resize *resize, const Axis *axis, int i, int count, float *weights)
{
    double position = position_of(resize, axis, i), scale = axis->numerator / axis->denominator;
    double first = floor(position) + 1 - 0.5 * count, total = 0;
    for (int tap = 0; tap < count; tap++) {
        double index = first + tap;
        bool is_excluded = resize->exclude_outside && within(axis, index) != index;
        weights[tap] = is_excluded ? 0 : (float)weight_at(resize, fabs(index - position) * scale);
        total += weights[tap];
    }
    for (int tap = 0; total != 0 && tap < count; tap++)
        weights[tap] = (float)(weights[tap] / total);
    return (int)fmin(fmax(first, -count), axis->from - 1);
}

static bool is_unchanged(const Resize *resize, const Axis *axis)
{
    if (axis->from != axis->to)
        return false;
    for (int i = 0; i < axis->to; i++) {
        if ((resize->filter == NEAREST ? nearest_to(resize, axis, i)
                                       : position_of(resize, axis, i)) != i)
            return false;
    }
    return true;
}

/* Kernels */

/* The tables of the axes that one draw resamples lie one after the other, in `rows` rows. */

static void bind_sources(OpKernel *kernel, const Resize *resize, const int *axes, int count,
                         int rows)
{
    int32_t *sources = NEW_ARRAY(resize->op->job, int32_t, rows), *next = sources;
    for (int i = 0; i < count; i++)
        for (int row = 0; row < resize->axes[axes[i]].to; row++)
            *next++ = nearest_to(resize, &resize->axes[axes[i]], row);
    fk_op_bind(kernel, "SOURCES",
               fk_op_constant(resize->op, (Dims){2, {rows, 1}}, FK_TYPE_INT32, sources));
}

static void bind_taps(OpKernel *kernel, const Resize *resize, const int *axes, int count, int rows)
{
    enum { HIGH_UNIT = 4096 };
    Op *op = resize->op;
    Dims dims = {2, {rows, 2 + tap_count(resize)}};
    float *table = NEW_ARRAY(op->job, float, fk_op_product(op, &dims, 0, 2)), *next = table;
    for (int i = 0; i < count; i++) {
        for (int row = 0; row < resize->axes[axes[i]].to; row++) {
            Taps taps = taps_of(resize, &resize->axes[axes[i]], row);
            int high = taps.first / HIGH_UNIT;
            *next++ = (float)high;
            *next++ = (float)(taps.first % HIGH_UNIT);
            for (int tap = 0; tap < tap_count(resize); tap++)
                *next++ = taps.weights[tap];
        }
    }
    fk_op_bind_quads(kernel, "TABLE", fk_op_constant(op, dims, FK_TYPE_FLOAT32, table), 1);
    fk_op_define(kernel, "TAPS=%d", tap_count(resize));
    fk_op_define(kernel, "INNER=%d", axes[count - 1]);
    if (count == 2)
        fk_op_define(kernel, "OUTER=%d", axes[0]);
}

/* Whether each element of the axis is repeated alike, so that no table is needed. */
static bool is_repeated(const Resize *resize, const Axis *axis)
{
    enum { EXACT_QUOTIENTS = 1 << 20 };
    bool is = resize->filter == NEAREST && axis->to % axis->from == 0 && axis->to < EXACT_QUOTIENTS;
    for (int i = 0; is && i < axis->to; i++)
        is = nearest_to(resize, axis, i) == i / (axis->to / axis->from);
    return is;
}

/* After how many rows the taps of an axis repeat, one element further on; 0 if they never do. */
static int period_of(const Resize *resize, const Axis *axis)
{
    int period = axis->to % axis->from ? 0 : axis->to / axis->from;
    for (int i = period; period && i < axis->to; i++) {
        Taps now = taps_of(resize, axis, i), before = taps_of(resize, axis, i - period);
        for (int tap = 0; tap < tap_count(resize); tap++)
            if (now.first != before.first + 1 || now.weights[tap] != before.weights[tap])
                return 0;
    }
    return period;
}

static void define_period(OpKernel *kernel, const Resize *resize, const Axis *axis, int period)
{
    int count = tap_count(resize), firsts[MAX_LAYERS], has_weight[MAX_LAYERS * MOST_TAPS];
    float weights[MAX_LAYERS * MOST_TAPS];
    for (int row = 0; row < period; row++) {
        Taps taps = taps_of(resize, axis, row);
        firsts[row] = taps.first;
        for (int tap = 0; tap < count; tap++) {
            weights[row * count + tap] = taps.weights[tap];
            has_weight[row * count + tap] = taps.weights[tap] != 0;
        }
    }
    fk_op_define(kernel, "PERIOD=%d", period);
    fk_op_define(kernel, "LOWEST=(%d)", (int)fk_smaller(firsts[0], firsts[period - 1]));
    fk_op_define(kernel, "HIGHEST=(%d)", (int)fk_larger(firsts[0], firsts[period - 1]));
    fk_op_define_ints(kernel, "FIRST_TAP", firsts, period);
    fk_op_define_ints(kernel, "HAS_WEIGHT", has_weight, period * count);
    fk_op_set_floats(kernel, "weights", weights, period * count);
}

/* The last two axes, in blocks of rows; NULL if those would not share their reads, or not repay
 * their longer program. They hold more than a GPU's registers may. */
static fk_value *enlarge_by_rows(const Resize *resize, fk_value *x, const int *axes, Dims dims)
{
    enum { FEW_DRAWS = 16 };
    Op *op = resize->op;
    int outer = dims.rank - 2, most_layers = fk_op_most_layers(op);
    if (axes[0] != outer || axes[1] != outer + 1 || op->tuning.registers ||
        fk_dims_count(&dims) < FEW_DRAWS * op->tuning.few_elements)
        return NULL;
    int quad_axis = fk_op_choose_quad_axis(op, x, (1U << outer) - 1);
    int period = period_of(resize, &resize->axes[outer]);
    if (period < 2 || period > most_layers || quad_axis < 0 ||
        !fk_op_fits_quads(op, dims, quad_axis))
        return NULL;
    OpKernel kernel = {
        op, "resize_rows.glsl",
        .hints = {.blocks = fk_layout_quads(quad_axis, most_layers / period * period)}};
    fk_op_bind_quads(&kernel, "X", x, quad_axis);
    bind_taps(&kernel, resize, axes + 1, 1, dims.sizes[outer + 1]);
    fk_op_define(&kernel, "OUTER=%d", outer);
    define_period(&kernel, resize, &resize->axes[outer], period);
    return fk_op_emit(&kernel, dims, fk_value_type(x));
}

/* Resamples some axes in one draw. */
static fk_value *resample(const Resize *resize, fk_value *x, const int *axes, int count)
{
    Op *op = resize->op;
    Dims dims = fk_dims_of(x);
    int first_rows[FK_MAX_RANK], rows = 0;
    unsigned changed = 0;
    bool repeats = true;
    for (int axis = 0; axis < dims.rank; axis++)
        first_rows[axis] = -1;
    for (int i = 0; i < count; i++) {
        first_rows[axes[i]] = rows;
        dims.sizes[axes[i]] = resize->axes[axes[i]].to;
        rows = fk_op_size(op, (int64_t)rows + dims.sizes[axes[i]]);
        changed |= 1U << axes[i];
        repeats = repeats && is_repeated(resize, &resize->axes[axes[i]]);
    }
    bool blends = resize->filter != NEAREST;
    fk_value *by_rows = blends && count == 2 ? enlarge_by_rows(resize, x, axes, dims) : NULL;
    if (by_rows)
        return by_rows;
    OpKernel kernel = {.op = op, .file = blends ? "resize_blend.glsl" : "resize_nearest.glsl"};
    if (!repeats)
        (blends ? bind_taps : bind_sources)(&kernel, resize, axes, count, rows);
    fk_op_define_ints(&kernel, "FIRST_ROW", first_rows, dims.rank);
    return fk_op_emit_lanewise(&kernel, x, dims, changed);
}

/* One axis, by a widened filter. That may have any number of taps, so it is a reduction. */
static fk_value *smooth(const Resize *resize, fk_value *x, int index)
{
    Op *op = resize->op;
    const Axis *axis = &resize->axes[index];
    double reach = ceil(reach_of(resize) * axis->denominator / axis->numerator);
    int count = fk_op_size(op, 2 * (int64_t)reach);
    fk_op_size(op, (int64_t)axis->from + count); /* The kernel counts so far. */
    Dims table = {2, {axis->to, count}}, dims = fk_dims_of(x);
    fk_op_check_size(op, table);
    float *weights = NEW_ARRAY(op->job, float, fk_dims_count(&table));
    int32_t *firsts = NEW_ARRAY(op->job, int32_t, axis->to);
    for (int i = 0; i < axis->to; i++)
        firsts[i] = widened_taps(resize, axis, i, count, weights + (size_t)i * count);

    OpKernel kernel = {.op = op, .file = "resize_smooth.glsl"};
    fk_op_bind(&kernel, "X", x);
    fk_op_bind(&kernel, "FIRSTS", fk_op_constant(op, (Dims){1, {axis->to}}, FK_TYPE_INT32, firsts));
    fk_op_bind(&kernel, "WEIGHTS", fk_op_constant(op, table, FK_TYPE_FLOAT32, weights));
    fk_op_define(&kernel, "AXIS=%d", index);
    dims.sizes[index] = axis->to;
    return fk_op_emit_nest(&kernel, (Nest){dims, FK_TYPE_FLOAT32, {1, {count}}, &fk_combine_sum});
}

static fk_value *extrapolation_value(const Resize *resize, fk_type type)
{
    float number = resize->extrapolation;
    if (fk_computed_type(type) == FK_TYPE_FLOAT32)
        return fk_op_scalar(resize->op, number);
    if (type == FK_TYPE_BOOL)
        return fk_op_constant(resize->op, (Dims){0}, type, &(bool){number != 0});
    const TypeInfo *held = fk_type_info(type == FK_TYPE_INT64 ? FK_TYPE_INT32 : type);
    if (!(number > (double)held->least - 1 && number < (double)held->most + 1))
        fk_op_fail(resize->op, FK_ERROR_ARGUMENT,
                   "an 'extrapolation_value' of %g does not fit in a tensor of %s", number,
                   fk_type_name(type));
    return fk_op_cast(resize->op, fk_op_scalar(resize->op, number), type);
}

/* Replaces what a crop takes from beyond one axis of the input. */
static fk_value *extrapolate(const Resize *resize, fk_value *y, int index)
{
    Op *op = resize->op;
    const Axis *axis = &resize->axes[index];
    bool *inside = NEW_ARRAY(op->job, bool, axis->to), all_inside = true;
    for (int i = 0; i < axis->to; i++) {
        double position = position_of(resize, axis, i);
        inside[i] = position >= 0 && position <= axis->from - 1;
        all_inside = all_inside && inside[i];
    }
    if (all_inside)
        return y;
    Dims dims = {1, {axis->to}};
    while (dims.rank < resize->rank - index)
        fk_dims_append(op, &dims, 1);
    fk_value *mask = fk_op_constant(op, dims, FK_TYPE_BOOL, inside);
    fk_value *outside = extrapolation_value(resize, fk_value_type(y));
    return fk_op_apply(op, &(fk_op_desc){"Where", .inputs = FK_VALUES(mask, y, outside)});
}

/* Refuses a result that no texture holds, before any table is made for it. */
static Dims resized_dims(const Resize *resize)
{
    Op *op = resize->op;
    Dims from = fk_dims_of(op->inputs[0]), to = {0};
    for (int axis = 0; axis < resize->rank; axis++)
        fk_dims_append(op, &to, resize->axes[axis].to);
    if (fk_op_product(op, &to, 0, to.rank) > 0 && fk_dims_are_empty(from))
        fk_op_fail(op, FK_ERROR_SHAPE, "the empty %s cannot be resized to %s", DIMS_TEXT(from),
                   DIMS_TEXT(to));
    fk_op_check_size(op, to);
    return to;
}

/* Axes that shrink go first, so that no partial result is larger than both the input and the
 * result. Those whose filters are widened lead them. */
static AxisList changing_axes(const Resize *resize)
{
    enum { WIDENED, SHRINKS, OTHER };
    AxisList axes = {0};
    for (int turn = WIDENED; turn <= OTHER; turn++) {
        for (int index = 0; index < resize->rank; index++) {
            const Axis *axis = &resize->axes[index];
            int kind = is_widened(resize, axis) ? WIDENED : axis->to < axis->from ? SHRINKS : OTHER;
            if (kind == turn && (kind != OTHER || !is_unchanged(resize, axis)))
                axes.items[axes.count++] = index;
        }
    }
    return axes;
}

static fk_value *resample_all(const Resize *resize, fk_value *x, const AxisList *axes)
{
    int done = 0;
    for (; done < axes->count && is_widened(resize, &resize->axes[axes->items[done]]); done++)
        x = smooth(resize, x, axes->items[done]);
    /* The taps of a blend multiply with each axis, so a draw takes only two. */
    int width = resize->filter == NEAREST ? FK_MAX_RANK : 2;
    for (; done < axes->count; done += width)
        x = resample(resize, x, axes->items + done, (int)fk_smaller(axes->count - done, width));
    return x;
}

fk_value *fk_op_whole_blend(Op *op, fk_value *blend, fk_type type, bool truncates)
{
    OpKernel kernel = {.op = op, .file = "whole_blend.glsl"};
    fk_op_bind(&kernel, "X", blend);
    fk_op_define(&kernel, "TRUNCATES=%d", truncates);
    return fk_op_cast(op, fk_op_emit(&kernel, fk_dims_of(blend), FK_TYPE_FLOAT32), type);
}

fk_value *fk_op_resample(const Resize *resize)
{
    Op *op = resize->op;
    fk_value *y = fk_op_require(op, 0, resize->filter == NEAREST ? ALL_TYPES : NUMBER_TYPES);
    fk_type type = fk_value_type(y);
    Dims dims = resized_dims(resize);
    if (fk_dims_are_empty(dims))
        return fk_op_constant(op, dims, type, NULL);

    AxisList axes = changing_axes(resize);
    if (resize->filter == NEAREST || fk_type_of(y) == FK_TYPE_FLOAT32 || !axes.count) {
        y = resample_all(resize, y, &axes);
    } else {
        /* ONNX does not say how to round, so this is as ONNX Runtime does. */
        bool truncates = resize->filter == LINEAR && !resize->antialias;
        y = resample_all(resize, fk_op_cast(op, y, FK_TYPE_FLOAT32), &axes);
        y = fk_op_whole_blend(op, y, type, truncates);
    }
    for (int axis = 0; resize->mapping == TF_CROP_AND_RESIZE && axis < dims.rank; axis++)
        y = extrapolate(resize, y, axis);
    return y;
}
