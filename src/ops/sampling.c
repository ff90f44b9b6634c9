/* Operators that sample a tensor between its elements. */
#include <math.h>

#include "ops/families.h"
#include "ops/resize/resample.h"
#include "ops/tools/shapes.h"

/* Resize and Upsample */

/* Returns the axes that the inputs have numbers for. The others stay as they are. */
static AxisList start_axes(Resize *resize, Ints listed)
{
    Dims dims = fk_dims_of(resize->op->inputs[0]);
    resize->rank = dims.rank;
    for (int axis = 0; axis < dims.rank; axis++) {
        int size = dims.sizes[axis];
        resize->axes[axis] = (Axis){size, size, size, .numerator = 1, .denominator = 1, .end = 1};
    }
    return fk_op_axis_list(resize->op, listed.count ? listed : (Ints){0}, dims.rank);
}

static void check_length(Op *op, const char *name, int count, const AxisList *axes, int per_axis)
{
    Dims dims = fk_dims_of(op->inputs[0]);
    if (count != axes->count * per_axis)
        fk_op_fail(op, FK_ERROR_SHAPE, "'%s' has %d numbers, but %s needs %d%s", name, count,
                   DIMS_TEXT(dims), axes->count * per_axis,
                   axes->count < dims.rank ? " for these 'axes'" : "");
}

static void set_scales(Resize *resize, const AxisList *axes, Floats scales)
{
    Op *op = resize->op;
    check_length(op, "scales", scales.count, axes, 1);
    for (int i = 0; i < axes->count; i++) {
        Axis *axis = &resize->axes[axes->items[i]];
        double scale = scales.items[i], length = axis->from * scale;
        if (!isfinite(scale) || scale <= 0)
            fk_op_fail(op, FK_ERROR_ARGUMENT, "a scale is %g, but must be finite and above 0",
                       scale);
        /* ONNX's shape inference multiplies in single precision: 10 * 0.7 is 7, not 6.9999999. */
        axis->length = length < 0x1p24 ? (float)length : length;
        axis->to = fk_op_size(op, (int64_t)fmin(axis->length, 0x1p62));
        axis->numerator = scale;
    }
}

static void set_size(Axis *axis, int size, int numerator, int denominator)
{
    axis->length = axis->to = size;
    axis->numerator = numerator;
    axis->denominator = denominator;
}

static void set_sizes(Resize *resize, const AxisList *axes, Ints sizes)
{
    check_length(resize->op, "sizes", sizes.count, axes, 1);
    for (int i = 0; i < axes->count; i++) {
        Axis *axis = &resize->axes[axes->items[i]];
        int size = fk_op_size(resize->op, sizes.items[i]);
        set_size(axis, size, size, axis->from);
    }
}

/* Gives all the axes the least of their scales, or the largest. */
static void keep_aspect_ratio(Resize *resize, const AxisList *axes, bool takes_least)
{
    Op *op = resize->op;
    Axis chosen = resize->axes[axes->items[0]];
    for (int i = 0; i < axes->count; i++) {
        const Axis *axis = &resize->axes[axes->items[i]];
        if (!axis->from)
            fk_op_fail(op, FK_ERROR_SHAPE, "axis %d is empty, so there is no aspect ratio to keep",
                       axes->items[i]);
        if (((int64_t)axis->to * chosen.from < (int64_t)chosen.to * axis->from) == takes_least)
            chosen = *axis;
    }
    for (int i = 0; i < axes->count; i++) {
        Axis *axis = &resize->axes[axes->items[i]];
        int64_t nearest = ((int64_t)axis->from * chosen.to + chosen.from / 2) / chosen.from;
        set_size(axis, fk_op_size(op, nearest), chosen.to, chosen.from);
    }
}

static void set_region(Resize *resize, const AxisList *axes, Floats roi)
{
    check_length(resize->op, "roi", roi.count, axes, 2);
    for (int i = 0; i < roi.count; i++)
        if (!isfinite(roi.items[i]))
            fk_op_fail(resize->op, FK_ERROR_ARGUMENT, "'roi' holds %g", roi.items[i]);
    for (int i = 0; i < axes->count; i++) {
        resize->axes[axes->items[i]].start = roi.items[i];
        resize->axes[axes->items[i]].end = roi.items[axes->count + i];
    }
}

/* Upsample, and Resize in opset 10. */
static void plan_by_scales(Op *op, Floats scales)
{
    Resize resize = {op, .rounding = LEGACY_ROUNDING, .mapping = ASYMMETRIC};
    const char *linear = op->opset < 7 ? "bilinear" : "linear";
    resize.filter = (Filter)fk_op_choice(op, "mode", FK_NAMES("nearest", linear));
    AxisList axes = start_axes(&resize, (Ints){0});
    set_scales(&resize, &axes, scales);
    op->outputs[0] = fk_op_resample(&resize);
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

static void read_sampling(Resize *resize)
{
    Op *op = resize->op;
    resize->filter = (Filter)fk_op_choice(op, "mode", FK_NAMES("nearest", "linear", "cubic"));
    resize->rounding = (Rounding)fk_op_choice(
        op, "nearest_mode", FK_NAMES("round_prefer_floor", "round_prefer_ceil", "floor", "ceil"));
    fk_names mappings =
        FK_NAMES("half_pixel", "pytorch_half_pixel", "align_corners", "asymmetric",
                 "tf_half_pixel_for_nn", "tf_crop_and_resize", "half_pixel_symmetric");
    if (op->opset < 19)
        mappings.count = HALF_PIXEL_SYMMETRIC;
    resize->mapping = (CoordinateMode)fk_op_choice(op, "coordinate_transformation_mode", mappings);
    resize->cubic_a = fk_op_float(op, "cubic_coeff_a", -0.75F);
    resize->exclude_outside = fk_op_int(op, "exclude_outside", 0) != 0;
    resize->extrapolation = fk_op_float(op, "extrapolation_value", 0);
    resize->antialias = op->opset >= 18 && fk_op_int(op, "antialias", 0) != 0;
}

static void read_axes(Resize *resize)
{
    enum { STRETCH, NOT_LARGER, NOT_SMALLER };
    Op *op = resize->op;
    AxisList axes = start_axes(resize, op->opset >= 18 ? fk_op_ints(op, "axes") : (Ints){0});
    fk_names policies = FK_NAMES("stretch", "not_larger", "not_smaller");
    int policy = op->opset >= 18 ? fk_op_choice(op, "keep_aspect_ratio_policy", policies) : STRETCH;
    Floats scales = fk_op_input_floats(op, 2);
    Ints sizes = fk_op_input_ints(op, 3);
    if (scales.count && sizes.count)
        fk_op_fail(op, FK_ERROR_ARGUMENT, "it takes 'scales' or 'sizes', but is given both");
    if (sizes.count)
        set_sizes(resize, &axes, sizes);
    else if (scales.items)
        set_scales(resize, &axes, scales);
    else
        fk_op_fail(op, FK_ERROR_ARGUMENT, "it needs the input 'scales' or 'sizes'");
    if (sizes.count && policy != STRETCH)
        keep_aspect_ratio(resize, &axes, policy == NOT_LARGER);
    if (resize->mapping == TF_CROP_AND_RESIZE)
        set_region(resize, &axes, fk_op_input_floats(op, 1));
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
    read_sampling(&resize);
    read_axes(&resize);
    op->outputs[0] = fk_op_resample(&resize);
}

/* GridSample */

static Dims sampled_dims(Op *op)
{
    Dims image = fk_dims_of(op->inputs[0]), grid = fk_dims_of(fk_op_require(op, 1, FLOAT_TYPES));
    bool is_flat = op->opset < 20;
    if ((is_flat ? image.rank != 4 : image.rank < 3) || grid.rank != image.rank ||
        grid.sizes[0] != image.sizes[0] || grid.sizes[grid.rank - 1] != image.rank - 2)
        fk_op_fail(op, FK_ERROR_SHAPE, "the inputs are %s and %s, but must be %s", DIMS_TEXT(image),
                   DIMS_TEXT(grid),
                   is_flat ? "[N,C,H,W] and [N,rows,columns,2]"
                           : "[N,C,...] and [N,...,r], each with r spatial axes");
    Dims dims = image;
    for (int axis = 2; axis < dims.rank; axis++)
        dims.sizes[axis] = grid.sizes[axis - 1];
    if (fk_dims_are_empty(image) && !fk_dims_are_empty(dims))
        fk_op_fail(op, FK_ERROR_SHAPE, "the empty %s cannot be sampled", DIMS_TEXT(image));
    return dims;
}

static void plan_grid_sample(Op *op)
{
    static const char *const paddings[] = {"ZEROS", "BORDER", "REFLECTION"};
    static const int taps_of_modes[] = {2, 1, 4};
    Dims dims = sampled_dims(op);
    fk_names modes = op->opset < 20 ? FK_NAMES("bilinear", "nearest", "bicubic")
                                    : FK_NAMES("linear", "nearest", "cubic");
    int taps = taps_of_modes[fk_op_choice(op, "mode", modes)], all_taps = 1;
    for (int axis = 2; axis < dims.rank; axis++)
        all_taps *= taps;
    int padding = fk_op_choice(op, "padding_mode", FK_NAMES("zeros", "border", "reflection"));
    fk_value *x = fk_op_require(op, 0, taps == 1 ? ALL_TYPES : NUMBER_TYPES);
    bool blends_integers = taps > 1 && fk_type_of(x) != FK_TYPE_FLOAT32;

    OpKernel kernel = {.op = op, .file = "grid_sample.glsl"};
    fk_op_bind(&kernel, "X", x);
    fk_op_bind(&kernel, "GRID", op->inputs[1]);
    fk_op_define(&kernel, "TAPS=%d", taps);
    fk_op_define(&kernel, "ALL_TAPS=%d", all_taps);
    fk_op_define(&kernel, "%s", paddings[padding]);
    fk_op_define(&kernel, "ALIGN_CORNERS=%d", fk_op_int(op, "align_corners", 0) != 0);
    fk_value *y = fk_op_emit(&kernel, dims, blends_integers ? FK_TYPE_FLOAT32 : fk_value_type(x));
    op->outputs[0] = blends_integers ? fk_op_whole_blend(op, y, fk_value_type(x), true) : y;
}

const OpRow fk_sampling_ops[] = {
    {"GridSample", 16, 2, 2, plan_grid_sample,
     .note = "Integers are blended in float32, and rounded toward zero."},
    {"Resize", 10, 1, 4, plan_resize, .constant_inputs = INPUT(1) | INPUT(2) | INPUT(3),
     .note = "Integers are blended in float32. Mode linear without antialias rounds them toward "
             "zero, and the others to the nearest. As in ONNX's shape inference, roi does not "
             "change the output's shape. With align_corners, an output's length is the input's "
             "times the scale, unrounded, as in ONNX's tests; ONNX Runtime rounds it down, so give "
             "sizes to agree with both."},
    {"Upsample", 1, 1, 2, plan_upsample, .constant_inputs = INPUT(1),
     .note = "Integers are blended in float32, and rounded toward zero."},
    {0},
};
