/* The normalisations. Each ends in an element-wise kernel, and all that is the same for many
 * elements is worked out before, on small tensors. */
#include "ops/families.h"
#include "ops/reduce/reduce.h"
#include "ops/tools/epilogue.h"
#include "ops/tools/layers.h"
#include "ops/tools/shapes.h"

/* The mean is `centre` plus `offset`, if there is one: a large mean needs more than one float to be
 * as fine as the deviations from it. */
typedef struct Moments {
    fk_value *centre, *offset, *variance;
} Moments;

static fk_value *first_elements(Op *op, fk_value *x, const Window *window)
{
    if (fk_dims_are_empty(window->input))
        return fk_op_fill(op, fk_op_scalar(op, 0), window->places);
    Selection first = fk_select_all(op, window->input);
    first.dims = window->places;
    return fk_selection_view(op, x, &first);
}

/* Only deviations are summed, since a sum of large numbers rounds away what tells them apart. Those
 * from the first element give a centre, which is exact for equal elements; but that element may be
 * an outlier, so the moments are taken about the centre. */
static Moments moments_over(Op *op, fk_value *x, unsigned axes)
{
    Window window = fk_axes_window(fk_dims_of(x), axes, true);
    Reduction average = {.mapping = MAP_DEVIATION,
                         .finish = FINISH_SHIFTED_MEAN,
                         .centre = first_elements(op, x, &window)};
    Moments moments = {.centre = fk_op_reduce(op, x, &window, average)};
    average.finish = FINISH_MEAN;
    average.centre = moments.centre;
    moments.offset = fk_op_reduce(op, x, &window, average);
    average.mapping = MAP_SQUARED_DEVIATION;

    OpKernel kernel = {.op = op, .file = "variance.glsl"};
    fk_op_bind(&kernel, "Offset", moments.offset);
    fk_op_bind(&kernel, "MeanSquare", fk_op_reduce(op, x, &window, average));
    moments.variance = fk_op_emit(&kernel, window.places, FK_TYPE_FLOAT32);
    return moments;
}

static fk_value *mean_of(Op *op, const Moments *moments)
{
    return fk_op_weighted_sum(op, 1, moments->centre, 1, moments->offset);
}

static float epsilon_of(Op *op)
{
    return fk_op_float(op, "epsilon", 1e-5F);
}

/* `scale` may be NULL. */
static fk_value *factor_of(Op *op, fk_value *variance, fk_value *scale)
{
    OpKernel kernel = {.op = op, .file = "normalize_factor.glsl"};
    fk_op_bind(&kernel, "Variance", variance);
    fk_op_bind(&kernel, "Scale", scale);
    fk_op_set_floats(&kernel, "epsilon", &(float){epsilon_of(op)}, 1);
    return fk_op_emit(&kernel, fk_dims_of(variance), FK_TYPE_FLOAT32);
}

/* (x - mean) * factor * scale + bias, where all but `x` and `factor` may be NULL. */
static fk_value *normalize(Op *op, fk_value *x, const Moments *moments, fk_value *factor,
                           fk_value *scale, fk_value *bias)
{
    OpKernel kernel = {.op = op, .file = "normalize.glsl"};
    fk_op_bind(&kernel, "X", x);
    fk_op_bind(&kernel, "Centre", moments->centre);
    fk_op_bind(&kernel, "Offset", moments->offset);
    fk_op_bind(&kernel, "Factor", factor);
    fk_op_bind(&kernel, "Scale", scale);
    fk_op_bind(&kernel, "B", bias);
    return fk_op_emit(&kernel, fk_dims_of(x), FK_TYPE_FLOAT32);
}

/* For operators whose outputs differ in their types of float. */
static fk_value *declared_as(Op *op, fk_value *value, fk_type type)
{
    return type == fk_value_type(value) ? value : fk_op_declare(op, value, type);
}

/* Statistics are computed in float32 whichever type of float this names. */
static void check_stash_type(Op *op)
{
    enum { ONNX_BFLOAT16 = 16 };
    int64_t number = fk_op_int(op, "stash_type", fk_type_info(FK_TYPE_FLOAT32)->onnx_number);
    fk_type type = FK_TYPE_FLOAT32;
    if (number != ONNX_BFLOAT16 &&
        !(fk_type_of_onnx(number, &type) && fk_computed_type(type) == FK_TYPE_FLOAT32))
        fk_op_fail(op, FK_ERROR_UNSUPPORTED,
                   "stash_type is %s, but must be bfloat16, float16, float32 or float64",
                   fk_onnx_type_name(number));
}

static fk_value *batch_parameter(Op *op, int index, const char *name)
{
    Dims x = fk_dims_of(op->inputs[0]);
    fk_value *value = fk_op_require(op, index, FLOAT_TYPES);
    bool is_spatial = op->opset >= 9 || fk_op_int(op, "spatial", 1);
    if (is_spatial || (op->opset < 7 && fk_dims_of(value).rank == 1))
        return fk_op_per_channel(op, index, name, x.rank > 1 ? x.sizes[CHANNEL_AXIS] : 1, x.rank);
    fk_shape item = {x.sizes + 1, x.rank - 1};
    if (!fk_shape_equal(fk_value_shape(value), item))
        fk_op_fail(op, FK_ERROR_SHAPE, "%s is %s, but with spatial=0 it must be %s", name,
                   SHAPE_TEXT(value), fk_shape_text(item).text);
    return value;
}

/* The running statistic of input `index`, moved towards the batch's own. */
static fk_value *updated(Op *op, int index, fk_value *current, float momentum)
{
    fk_value *running = op->inputs[index];
    fk_value *moved = fk_op_weighted_sum(op, momentum, running, 1 - momentum,
                                         fk_op_reshape(op, current, fk_dims_of(running)));
    return declared_as(op, moved, fk_value_type(running));
}

static void plan_batch_normalization(Op *op)
{
    enum { X, SCALE, BIAS, MEAN, VARIANCE };
    fk_value *x = fk_op_require(op, X, FLOAT_TYPES);
    if (!fk_dims_of(x).rank)
        fk_op_fail(op, FK_ERROR_SHAPE, "X is a scalar, but needs a batch axis");
    fk_op_accept_legacy_hint(op);
    if (op->opset < 7 && !fk_op_int(op, "is_test", 0))
        fk_op_fail(op, FK_ERROR_UNSUPPORTED,
                   "training is not supported before opset 14; set is_test=1 for inference");
    fk_value *scale = batch_parameter(op, SCALE, "scale"), *bias = batch_parameter(op, BIAS, "B");
    Moments moments = {.centre = batch_parameter(op, MEAN, "mean")};
    moments.variance = batch_parameter(op, VARIANCE, "var");
    float momentum = fk_op_float(op, "momentum", 0.9F);

    if (op->opset >= 14 && fk_op_int(op, "training_mode", 0)) {
        moments = moments_over(op, x, ~(1U << CHANNEL_AXIS));
        if (op->output_count > 1)
            op->outputs[1] = updated(op, MEAN, mean_of(op, &moments), momentum);
        if (op->output_count > 2)
            op->outputs[2] = updated(op, VARIANCE, moments.variance, momentum);
    } else if (op->output_count > 1) {
        fk_op_fail(op, FK_ERROR_UNSUPPORTED,
                   "outputs after the first need training_mode=1, and so opset 14");
    }
    BatchNorm norm = {scale, bias, moments.centre, moments.variance, epsilon_of(op)};
    fk_value *y = fk_fold_batch_norm(op, x, &norm);
    if (!y)
        y = normalize(op, x, &moments, factor_of(op, moments.variance, scale), NULL, bias);
    op->outputs[0] = declared_as(op, y, fk_value_type(x));
}

static void plan_instance_normalization(Op *op)
{
    Dims dims = fk_op_image(op, 0);
    fk_op_accept_legacy_hint(op);
    fk_value *scale = fk_op_per_channel(op, 1, "scale", dims.sizes[CHANNEL_AXIS], dims.rank);
    fk_value *bias = fk_op_per_channel(op, 2, "B", dims.sizes[CHANNEL_AXIS], dims.rank);
    fk_value *x = op->inputs[0];
    Moments moments = moments_over(op, x, ~0U << FIRST_SPATIAL_AXIS);
    op->outputs[0] = normalize(op, x, &moments, factor_of(op, moments.variance, scale), NULL, bias);
}

/* Shaped to broadcast against [batch, groups, channels of a group, the rest]. */
static fk_value *group_parameter(Op *op, int index, const char *name, const Dims *grouped)
{
    fk_value *value = fk_op_require(op, index, FLOAT_TYPES);
    bool is_per_channel = op->opset >= 21;
    Dims dims = {3, {grouped->sizes[1], is_per_channel ? grouped->sizes[2] : 1, 1}};
    int count = dims.sizes[0] * dims.sizes[1];
    if (!fk_shape_equal(fk_value_shape(value), (fk_shape){&count, 1}))
        fk_op_fail(op, FK_ERROR_SHAPE,
                   "%s is %s, but in opset %d it must be [%d], a number for each %s", name,
                   SHAPE_TEXT(value), op->opset, count, is_per_channel ? "channel" : "group");
    return fk_op_reshape(op, value, dims);
}

static void plan_group_normalization(Op *op)
{
    Dims dims = fk_op_image(op, 0);
    if (op->opset >= 21)
        check_stash_type(op);
    int channels = dims.sizes[CHANNEL_AXIS];
    int64_t groups = fk_op_int(op, "num_groups", 0);
    if (groups < 1 || channels % groups)
        fk_op_fail(op, FK_ERROR_SHAPE,
                   "it needs a num_groups that is positive and divides the %d channels", channels);
    Dims grouped = {4,
                    {dims.sizes[BATCH_AXIS], fk_op_size(op, groups), (int)(channels / groups),
                     fk_op_product(op, &dims, FIRST_SPATIAL_AXIS, dims.rank)}};
    fk_value *scale = group_parameter(op, 1, "scale", &grouped);
    fk_value *bias = group_parameter(op, 2, "bias", &grouped);
    fk_value *x = fk_op_reshape(op, op->inputs[0], grouped);
    Moments moments = moments_over(op, x, ~0U << 2);
    fk_value *y = normalize(op, x, &moments, factor_of(op, moments.variance, NULL), scale, bias);
    op->outputs[0] = fk_op_reshape(op, y, dims);
}

static void plan_mean_variance_normalization(Op *op)
{
    static const int64_t all_but_channels[] = {0, 2, 3};
    fk_value *x = fk_op_require(op, 0, FLOAT_TYPES);
    Ints listed = fk_op_has(op, "axes") ? fk_op_ints(op, "axes") : (Ints){all_but_channels, 3};
    unsigned axes = listed.count ? 0 : ~0U;
    for (int i = 0; i < listed.count; i++)
        axes |= 1U << fk_op_axis(op, listed.items[i], fk_dims_of(x).rank);
    Moments moments = moments_over(op, x, axes);

    OpKernel kernel = {.op = op, .file = "standardize.glsl"};
    fk_op_bind(&kernel, "X", x);
    fk_op_bind(&kernel, "Centre", moments.centre);
    fk_op_bind(&kernel, "Offset", moments.offset);
    fk_op_bind(&kernel, "Variance", moments.variance);
    op->outputs[0] = fk_op_emit(&kernel, fk_dims_of(x), FK_TYPE_FLOAT32);
}

/* ONNX defines the operator on X as a matrix, so a parameter may also come as one of its rows. */
static fk_value *layer_parameter(Op *op, int index, const char *name, int axis)
{
    fk_value *value = fk_op_require(op, index, FLOAT_TYPES);
    Dims x = fk_dims_of(op->inputs[0]), own = fk_dims_of(value), row = {0};
    for (; axis < x.rank; axis++)
        row.sizes[row.rank++] = x.sizes[axis];
    if (own.rank == 1 && own.sizes[0] == fk_op_product(op, &row, 0, row.rank))
        return fk_op_reshape(op, value, row);
    fk_op_check_broadcasts(op, name, value, x);
    return value;
}

static void plan_layer_normalization(Op *op)
{
    fk_value *x = fk_op_require(op, 0, FLOAT_TYPES);
    int axis = fk_op_axis(op, fk_op_int(op, "axis", -1), fk_dims_of(x).rank);
    check_stash_type(op);
    fk_value *scale = layer_parameter(op, 1, "Scale", axis);
    fk_value *bias = fk_op_input(op, 2) ? layer_parameter(op, 2, "B", axis) : NULL;
    Moments moments = moments_over(op, x, ~0U << axis);
    fk_value *inverse_deviation = factor_of(op, moments.variance, NULL);
    fk_value *y = normalize(op, x, &moments, inverse_deviation, scale, bias);
    op->outputs[0] = declared_as(op, y, fk_value_type(x));
    if (op->output_count == 1)
        return;
    fk_type stash_type = fk_op_type(op, "stash_type", FK_TYPE_FLOAT32);
    op->outputs[1] = declared_as(op, mean_of(op, &moments), stash_type);
    if (op->output_count > 2)
        op->outputs[2] = declared_as(op, inverse_deviation, stash_type);
}

static void plan_rms_normalization(Op *op)
{
    fk_value *x = fk_op_require(op, 0, FLOAT_TYPES);
    int axis = fk_op_axis(op, fk_op_int(op, "axis", -1), fk_dims_of(x).rank);
    check_stash_type(op);
    fk_value *scale = layer_parameter(op, 1, "scale", axis);
    Window window = fk_axes_window(fk_dims_of(x), ~0U << axis, true);
    Reduction mean_square = {.mapping = MAP_SQUARE, .finish = FINISH_MEAN};
    fk_value *factor = factor_of(op, fk_op_reduce(op, x, &window, mean_square), NULL);
    op->outputs[0] = normalize(op, x, &(Moments){0}, factor, scale, NULL);
}

static void plan_lp_normalization(Op *op)
{
    fk_value *x = fk_op_require(op, 0, FLOAT_TYPES);
    int axis = fk_op_axis(op, fk_op_int(op, "axis", -1), fk_dims_of(x).rank);
    int64_t p = fk_op_int(op, "p", 2);
    if (p != 1 && p != 2)
        fk_op_fail(op, FK_ERROR_ARGUMENT, "p is %lld, but must be 1 or 2", (long long)p);
    Window window = fk_axes_window(fk_dims_of(x), 1U << axis, true);
    Reduction norm = {.mapping = p == 1 ? MAP_MAGNITUDE : MAP_SQUARE,
                      .finish = p == 1 ? FINISH_NONE : FINISH_ROOT};
    OpKernel kernel = {.op = op, .file = "normalize_lp.glsl"};
    fk_op_bind(&kernel, "X", x);
    fk_op_bind(&kernel, "Norm", fk_op_reduce(op, x, &window, norm));
    op->outputs[0] = fk_op_emit(&kernel, fk_dims_of(x), FK_TYPE_FLOAT32);
}

static void plan_lrn(Op *op)
{
    Window window = fk_unit_window(fk_op_image(op, 0));
    int64_t size = fk_op_int(op, "size", 0);
    if (size < 1)
        fk_op_fail(op, FK_ERROR_ARGUMENT, "it needs the attribute size, of at least 1");
    int channels = window.input.sizes[CHANNEL_AXIS];
    int before = (int)fk_smaller((size - 1) / 2, channels),
        after = (int)fk_smaller(size / 2, channels);
    window.before[CHANNEL_AXIS] = before;
    window.after[CHANNEL_AXIS] = after;
    window.size.sizes[CHANNEL_AXIS] = fk_op_size(op, (int64_t)before + after + 1);
    fk_value *x = op->inputs[0];
    fk_value *squares = fk_op_reduce(op, x, &window, (Reduction){.mapping = MAP_SQUARE});

    float weight = fk_op_float(op, "alpha", 1e-4F) / (float)size;
    fk_value *base =
        fk_op_weighted_sum(op, weight, squares, 1, fk_op_scalar(op, fk_op_float(op, "bias", 1)));
    fk_value *beta = fk_op_scalar(op, fk_op_float(op, "beta", 0.75F));
    fk_value *divisor = fk_op_apply(op, &(fk_op_desc){"Pow", .inputs = FK_VALUES(base, beta)});
    op->outputs[0] = fk_op_apply(op, &(fk_op_desc){"Div", .inputs = FK_VALUES(x, divisor)});
}

static const char stash_note[] = "Statistics are computed in float32, whatever stash_type says.";

/* ONNX has LayerNormalization from opset 17, but ONNX Runtime writes it in any. */
const OpRow fk_normalization_ops[] = {
    {"BatchNormalization", 1, 5, 5, plan_batch_normalization,
     .note = "Training is refused before opset 14.", .typed_like = OWN_TYPES},
    {"GroupNormalization", 18, 3, 3, plan_group_normalization, .note = stash_note},
    {"InstanceNormalization", 1, 3, 3, .plan = plan_instance_normalization},
    {"LRN", 1, 1, 1, .plan = plan_lrn},
    {"LayerNormalization", 1, 2, 3, plan_layer_normalization, .note = stash_note,
     .typed_like = OWN_TYPES},
    {"LpNormalization", 1, 1, 1, .plan = plan_lp_normalization},
    {"MeanVarianceNormalization", 9, 1, 1, .plan = plan_mean_variance_normalization},
    {"RMSNormalization", 23, 2, 2, plan_rms_normalization, .note = stash_note, .typed_like = 1},
    {0},
};
