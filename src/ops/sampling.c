/* Operators that sample a tensor between its elements.
 *
 * Where Resize samples depends on shapes and attributes alone, so the planner works it out for
 * each axis, in double precision, and hands the kernels tables. A GPU's division would put some
 * ties on the wrong side, and the kernels are the same for every mode. */
#include <math.h>

#include "ops/families.h"
#include "ops/tools/shapes.h"

/* Each in the order of its attribute's choices. */
typedef enum Filter { NEAREST, LINEAR, CUBIC } Filter;
typedef enum Rounding { HALF_DOWN, HALF_UP, DOWN, UP, LEGACY_ROUNDING } Rounding;
typedef enum CoordinateMode {
    HALF_PIXEL,
    PYTORCH_HALF_PIXEL,
    ALIGN_CORNERS,
    ASYMMETRIC,
    TF_HALF_PIXEL_FOR_NN,
    TF_CROP_AND_RESIZE
} CoordinateMode;

typedef struct Axis {
    int from, to;
    double length;                 /* `to`, before it is rounded down */
    double numerator, denominator; /* of the scale */
    double start, end;             /* of the region to crop */
} Axis;

typedef struct Resize {
    Op *op;
    Filter filter;
    Rounding rounding;
    CoordinateMode mapping;
    double cubic_a;
    bool exclude_outside;
    float extrapolation;
    int rank;
    Axis axes[FK_MAX_RANK];
} Resize;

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

static double weight_at(const Resize *resize, double distance)
{
    double a = resize->cubic_a;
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

/* Resamples some axes in one draw. */
static fk_value *resample(const Resize *resize, fk_value *x, const int *axes, int count,
                          bool is_last)
{
    Op *op = resize->op;
    Dims dims = fk_dims_of(x);
    int first_rows[FK_MAX_RANK], rows = 0;
    unsigned changed = 0;
    for (int axis = 0; axis < dims.rank; axis++)
        first_rows[axis] = -1;
    for (int i = 0; i < count; i++) {
        first_rows[axes[i]] = rows;
        dims.sizes[axes[i]] = resize->axes[axes[i]].to;
        rows = fk_op_size(op, (int64_t)rows + dims.sizes[axes[i]]);
        changed |= 1U << axes[i];
    }
    bool blends = resize->filter != NEAREST;
    OpKernel kernel = {.op = op, .file = blends ? "resize_blend.glsl" : "resize_nearest.glsl"};
    (blends ? bind_taps : bind_sources)(&kernel, resize, axes, count, rows);
    fk_op_define_ints(&kernel, "FIRST_ROW", first_rows, dims.rank);
    kernel.hints.is_partial = !is_last;
    return fk_op_emit_lanewise(&kernel, x, dims, changed);
}

static fk_value *extrapolation_value(const Resize *resize, fk_type type)
{
    float number = resize->extrapolation;
    if (type == FK_TYPE_FLOAT32)
        return fk_op_constant(resize->op, (Dims){0}, type, &number);
    if (type == FK_TYPE_BOOL)
        return fk_op_constant(resize->op, (Dims){0}, type, &(bool){number != 0});
    if (!(number >= -0x1p31F && number < 0x1p31F))
        fk_op_fail(resize->op, FK_ERROR_ARGUMENT,
                   "an 'extrapolation_value' of %g does not fit in an integer tensor", number);
    return type == FK_TYPE_INT32
               ? fk_op_constant(resize->op, (Dims){0}, type, &(int32_t){(int32_t)number})
               : fk_op_constant(resize->op, (Dims){0}, type, &(int64_t){(int64_t)number});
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
    fk_value *outside = extrapolation_value(resize, fk_type_of(y));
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

static fk_value *resized(const Resize *resize)
{
    Op *op = resize->op;
    fk_value *y = fk_op_require(op, 0, resize->filter == NEAREST ? ALL_TYPES : FLOAT_TYPES);
    Dims dims = resized_dims(resize);
    if (fk_dims_are_empty(dims))
        return fk_op_constant(op, dims, fk_type_of(y), NULL);

    /* Axes that shrink go first, so that no partial result is larger than both the input and the
     * result. */
    int axes[FK_MAX_RANK], count = 0;
    for (int axis = 0; axis < dims.rank; axis++)
        if (resize->axes[axis].to < resize->axes[axis].from)
            axes[count++] = axis;
    for (int axis = 0; axis < dims.rank; axis++)
        if (resize->axes[axis].to >= resize->axes[axis].from &&
            !is_unchanged(resize, &resize->axes[axis]))
            axes[count++] = axis;

    /* The taps of a blend multiply with each axis, so a draw takes only two. */
    int width = resize->filter == NEAREST ? FK_MAX_RANK : 2;
    for (int i = 0; i < count; i += width) {
        bool is_last = count - i <= width;
        y = resample(resize, y, axes + i, is_last ? count - i : width, is_last);
    }
    for (int axis = 0; resize->mapping == TF_CROP_AND_RESIZE && axis < dims.rank; axis++)
        y = extrapolate(resize, y, axis);
    return y;
}

/* Arguments */

static void check_length(Op *op, const char *name, int count, int wanted)
{
    Dims dims = fk_dims_of(op->inputs[0]);
    if (count != wanted)
        fk_op_fail(op, FK_ERROR_SHAPE, "'%s' has %d numbers, but %s needs %d", name, count,
                   DIMS_TEXT(dims), wanted);
}

static void set_scales(Resize *resize, Floats scales)
{
    Op *op = resize->op;
    Dims dims = fk_dims_of(op->inputs[0]);
    check_length(op, "scales", scales.count, dims.rank);
    resize->rank = dims.rank;
    for (int axis = 0; axis < dims.rank; axis++) {
        double scale = scales.items[axis], length = dims.sizes[axis] * scale;
        if (!isfinite(scale) || scale <= 0)
            fk_op_fail(op, FK_ERROR_ARGUMENT, "a scale is %g, but must be finite and above 0",
                       scale);
        /* ONNX's shape inference multiplies in single precision: 10 * 0.7 is 7, not 6.9999999. */
        if (length < 0x1p24)
            length = (float)length;
        int size = fk_op_size(op, (int64_t)fmin(length, 0x1p62));
        resize->axes[axis] = (Axis){dims.sizes[axis], size, length, scale, .denominator = 1};
    }
}

static void set_sizes(Resize *resize, Ints sizes)
{
    Dims dims = fk_dims_of(resize->op->inputs[0]);
    check_length(resize->op, "sizes", sizes.count, dims.rank);
    resize->rank = dims.rank;
    for (int axis = 0; axis < dims.rank; axis++) {
        int from = dims.sizes[axis], to = fk_op_size(resize->op, sizes.items[axis]);
        resize->axes[axis] = (Axis){from, to, to, to, .denominator = from};
    }
}

static void set_region(Resize *resize, Floats roi)
{
    check_length(resize->op, "roi", roi.count, 2 * resize->rank);
    for (int i = 0; i < roi.count; i++)
        if (!isfinite(roi.items[i]))
            fk_op_fail(resize->op, FK_ERROR_ARGUMENT, "'roi' holds %g", roi.items[i]);
    for (int axis = 0; axis < resize->rank; axis++) {
        resize->axes[axis].start = roi.items[axis];
        resize->axes[axis].end = roi.items[resize->rank + axis];
    }
}

/* Upsample, and Resize in opset 10. */
static void plan_by_scales(Op *op, Floats scales)
{
    Resize resize = {op, .rounding = LEGACY_ROUNDING, .mapping = ASYMMETRIC};
    const char *linear = op->opset < 7 ? "bilinear" : "linear";
    resize.filter = (Filter)fk_op_choice(op, "mode", FK_NAMES("nearest", linear));
    set_scales(&resize, scales);
    op->outputs[0] = resized(&resize);
}

static void plan_upsample(Op *op)
{
    if (op->opset < 9 && op->input_count > 1)
        fk_op_fail(op, FK_ERROR_ARGUMENT, "'scales' is not an input before opset 9");
    float image_scales[] = {1, 1, 0, 0};
    Floats scales = {image_scales, COUNT_OF(image_scales)};
    if (op->opset < 7) {
        image_scales[2] = fk_op_float(op, "height_scale", 0);
        image_scales[3] = fk_op_float(op, "width_scale", 0);
    } else {
        scales = op->opset < 9 ? fk_op_floats(op, "scales") : fk_op_input_floats(op, 1);
    }
    for (int i = 0; i < scales.count; i++)
        if (scales.items[i] < 1)
            fk_op_fail(op, FK_ERROR_ARGUMENT, "the scale of axis %d is %g, but must be at least 1",
                       i, scales.items[i]);
    plan_by_scales(op, scales);
}

static void plan_resize(Op *op)
{
    if (op->opset == 10) {
        if (op->input_count != 2)
            fk_op_fail(op, FK_ERROR_ARGUMENT, "in opset 10 it takes 2 inputs, but is given %d",
                       op->input_count);
        plan_by_scales(op, fk_op_input_floats(op, 1));
        return;
    }
    Resize resize = {.op = op};
    resize.filter = (Filter)fk_op_choice(op, "mode", FK_NAMES("nearest", "linear", "cubic"));
    resize.rounding = (Rounding)fk_op_choice(
        op, "nearest_mode", FK_NAMES("round_prefer_floor", "round_prefer_ceil", "floor", "ceil"));
    resize.mapping = (CoordinateMode)fk_op_choice(
        op, "coordinate_transformation_mode",
        FK_NAMES("half_pixel", "pytorch_half_pixel", "align_corners", "asymmetric",
                 "tf_half_pixel_for_nn", "tf_crop_and_resize"));
    resize.cubic_a = fk_op_float(op, "cubic_coeff_a", -0.75F);
    resize.exclude_outside = fk_op_int(op, "exclude_outside", 0) != 0;
    resize.extrapolation = fk_op_float(op, "extrapolation_value", 0);

    Floats scales = fk_op_input_floats(op, 2);
    Ints sizes = fk_op_input_ints(op, 3);
    if (scales.count && sizes.count)
        fk_op_fail(op, FK_ERROR_ARGUMENT, "it takes 'scales' or 'sizes', but is given both");
    if (sizes.count)
        set_sizes(&resize, sizes);
    else if (scales.items)
        set_scales(&resize, scales);
    else
        fk_op_fail(op, FK_ERROR_ARGUMENT, "it needs the input 'scales' or 'sizes'");
    if (resize.mapping == TF_CROP_AND_RESIZE)
        set_region(&resize, fk_op_input_floats(op, 1));
    op->outputs[0] = resized(&resize);
}

/* GridSample */

static void plan_grid_sample(Op *op)
{
    static const char *const modes[] = {"BILINEAR", "NEAREST", "BICUBIC"};
    static const char *const paddings[] = {"ZEROS", "BORDER", "REFLECTION"};
    Dims image = fk_dims_of(fk_op_require(op, 0, FLOAT_TYPES));
    Dims grid = fk_dims_of(fk_op_require(op, 1, FLOAT_TYPES));
    if (image.rank != 4 || grid.rank != 4 || grid.sizes[0] != image.sizes[0] || grid.sizes[3] != 2)
        fk_op_fail(op, FK_ERROR_SHAPE,
                   "the inputs are %s and %s, but must be [N,C,H,W] and [N,rows,columns,2]",
                   DIMS_TEXT(image), DIMS_TEXT(grid));
    Dims dims = {4, {image.sizes[0], image.sizes[1], grid.sizes[1], grid.sizes[2]}};
    if (fk_dims_are_empty(image) && !fk_dims_are_empty(dims))
        fk_op_fail(op, FK_ERROR_SHAPE, "the empty %s cannot be sampled", DIMS_TEXT(image));

    int mode = fk_op_choice(op, "mode", FK_NAMES("bilinear", "nearest", "bicubic"));
    int padding = fk_op_choice(op, "padding_mode", FK_NAMES("zeros", "border", "reflection"));
    OpKernel kernel = {.op = op, .file = "grid_sample.glsl"};
    fk_op_bind(&kernel, "X", op->inputs[0]);
    fk_op_bind(&kernel, "GRID", op->inputs[1]);
    fk_op_define(&kernel, "%s", modes[mode]);
    fk_op_define(&kernel, "%s", paddings[padding]);
    fk_op_define(&kernel, "ALIGN_CORNERS=%d", fk_op_int(op, "align_corners", 0) != 0);
    op->outputs[0] = fk_op_emit(&kernel, dims, FK_TYPE_FLOAT32);
}

const OpRow fk_sampling_ops[] = {
    {"GridSample", 16, 2, 2, plan_grid_sample, .note = "Only float32."},
    {"Resize", 10, 1, 4, plan_resize, .constant_inputs = INPUT(1) | INPUT(2) | INPUT(3),
     .note = "Modes linear and cubic take only float32. As in ONNX's shape inference, roi does "
             "not change the output's shape."},
    {"Upsample", 1, 1, 2, plan_upsample, .constant_inputs = INPUT(1),
     .note = "Mode linear takes only float32."},
    {0},
};
