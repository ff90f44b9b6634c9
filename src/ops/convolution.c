/* Conv, FusedConv and ConvTranspose. */
#include <limits.h>

#include "base/integers.h"
#include "ops/convolution_blocks.h"
#include "ops/convolution_phases.h"
#include "ops/families.h"
#include "ops/layers/coefficients.h"
#include "ops/reduce/block_sum.h"
#include "ops/reduce/nest.h"
#include "ops/tools/convolution.h"
#include "ops/tools/epilogue.h"
#include "ops/tools/layers.h"
#include "ops/tools/padding.h"
#include "ops/tools/shapes.h"
#include "ops/tools/window.h"

typedef struct Convolution {
    Window window; /* with the weights' spatial sizes */
    Dims weights;
    int groups;
    AutoPad auto_pad;
} Convolution;

static void read_kernel_shape(Op *op, Convolution *conv)
{
    Dims stated = conv->weights;
    fk_op_spatial_ints(op, "kernel_shape", stated.rank, 1, stated.sizes);
    for (int axis = FIRST_SPATIAL_AXIS; axis < stated.rank; axis++) {
        int size = conv->weights.sizes[axis];
        if (!size || size != stated.sizes[axis])
            fk_op_fail(op, FK_ERROR_SHAPE, "W is %s, which %s", DIMS_TEXT(conv->weights),
                       size ? "differs from kernel_shape" : "has an empty spatial axis");
        conv->window.size.sizes[axis] = size;
    }
}

static Convolution read_convolution(Op *op)
{
    Convolution conv = {.window = fk_unit_window(fk_op_image(op, 1)),
                        .weights = fk_dims_of(fk_op_require(op, 1, FLOAT_TYPES))};
    if (conv.weights.rank != conv.window.input.rank)
        fk_op_fail(op, FK_ERROR_SHAPE, "W has rank %d, but X has rank %d", conv.weights.rank,
                   conv.window.input.rank);
    int64_t groups = fk_op_int(op, "group", 1);
    if (groups < 1 || groups > INT_MAX || conv.weights.sizes[0] % groups)
        fk_op_fail(op, FK_ERROR_SHAPE,
                   "group is %lld, but must be positive and divide W's first size, %d",
                   (long long)groups, conv.weights.sizes[0]);
    conv.groups = (int)groups;
    read_kernel_shape(op, &conv);
    conv.auto_pad = fk_op_read_window(op, &conv.window);
    return conv;
}

static void check_channels(Op *op, const Convolution *conv, int64_t wanted)
{
    int channels = conv->window.input.sizes[CHANNEL_AXIS];
    if (channels != wanted)
        fk_op_fail(op, FK_ERROR_SHAPE, "X has %d channels, but W %s with group=%d is for %lld",
                   channels, DIMS_TEXT(conv->weights), conv->groups, (long long)wanted);
}

static fk_value *with_bias(Op *op, fk_value *y)
{
    if (!fk_op_input(op, 2))
        return fk_with_epilogue(op, y);
    Dims shape = fk_dims_of(y);
    fk_value *bias = fk_op_per_channel(op, 2, "B", shape.sizes[CHANNEL_AXIS], shape.rank);
    return fk_op_apply(op, &(fk_op_desc){"Add", .inputs = FK_VALUES(y, bias)});
}

/* Runs the kernel on X and W. */
static fk_value *convolve(OpKernel *kernel, fk_value *x, Dims shape, Dims loops)
{
    Op *op = kernel->op;
    fk_op_bind(kernel, "X", x);
    fk_op_bind(kernel, "W", op->inputs[1]);
    return fk_op_emit_nest(kernel,
                           (Nest){shape, FK_TYPE_FLOAT32, loops, .combiner = &fk_combine_sum});
}

static fk_value *convolve_by_element(Op *op, fk_value *x, const Window *window, Dims shape)
{
    OpKernel kernel = {.op = op, .file = "conv.glsl"};
    fk_op_define_window(&kernel, window);
    fk_op_define(&kernel, "GROUP_FEATURES=%d",
                 shape.sizes[CHANNEL_AXIS] / window->places.sizes[CHANNEL_AXIS]);
    return convolve(&kernel, x, shape, window->size);
}

/* Quads of one or two channels are mostly padding. So a long window over those, such as a bank of
 * filters for sound, has its taps made the channels of a pointwise convolution. */
static fk_value *convolve_unfolded(Op *op, fk_value *x, const Window *window, Dims shape)
{
    enum { MOST_CHANNELS = 2, FEWEST_TERMS = 32 };
    int rank = shape.rank, features = shape.sizes[CHANNEL_AXIS];
    if (rank > IMAGE_RANK || window->input.sizes[CHANNEL_AXIS] > MOST_CHANNELS ||
        window->places.sizes[CHANNEL_AXIS] > 1 || !fk_op_most_layers(op))
        return NULL;
    /* The copy is then at most twice the size of the result. */
    int terms = fk_op_product(op, &window->size, 0, rank);
    Dims unfolded = shape, weights = {rank, {features, terms, 1, 1}};
    unfolded.sizes[CHANNEL_AXIS] = terms;
    if (terms < FEWEST_TERMS || terms / 2 > features ||
        !fk_op_repays_blocks(op, shape, CHANNEL_AXIS, terms, terms) ||
        !fk_op_fits_quads(op, unfolded, CHANNEL_AXIS))
        return NULL;

    Selection all = fk_select_all(op, window->input), taps = all;
    taps.dims.rank = 2 * rank - FIRST_SPATIAL_AXIS;
    for (int axis = FIRST_SPATIAL_AXIS; axis < rank; axis++) {
        if (window->before[axis] || window->after[axis])
            return NULL;
        Selection along = all, across = all;
        int place = axis + rank - FIRST_SPATIAL_AXIS;
        fk_select_range(&along, axis, 0, window->size.sizes[axis], window->dilations[axis]);
        fk_select_range(&across, axis, 0, shape.sizes[axis], window->strides[axis]);
        taps.dims.sizes[axis] = window->size.sizes[axis];
        taps.strides[axis] = along.strides[axis];
        taps.dims.sizes[place] = shape.sizes[axis];
        taps.strides[place] = across.strides[axis];
    }
    return APPLY(op, "Conv", fk_op_reshape(op, fk_selection_view(op, x, &taps), unfolded),
                 fk_op_reshape(op, op->inputs[1], weights));
}

static void plan_conv(Op *op)
{
    Convolution conv = read_convolution(op);
    Window *window = &conv.window;
    int features = conv.weights.sizes[0], group_channels = conv.weights.sizes[1];
    check_channels(op, &conv, (int64_t)group_channels * conv.groups);
    fk_op_slide_window(op, window, conv.auto_pad, false);
    window->size.sizes[CHANNEL_AXIS] = window->strides[CHANNEL_AXIS] = group_channels;
    window->places.sizes[CHANNEL_AXIS] = conv.groups;

    Dims shape = window->places;
    shape.sizes[CHANNEL_AXIS] = features;
    fk_value *scales = fk_op_take_out_scales(op, 0);
    fk_value *x = fk_absorb_padding(op->inputs[0], window);
    fk_value *y = convolve_unfolded(op, x, window, shape);
    y = y ? y : fk_op_convolve_in_blocks(op, x, window, shape);
    y = y ? y : convolve_by_element(op, x, window, shape);
    op->outputs[0] = with_bias(op, fk_op_put_back_scales(op, y, scales, CHANNEL_AXIS));
}

static fk_value *activated(Op *op, fk_value *y)
{
    enum { RELU, TANH, SIGMOID, LEAKY_RELU, CLIP, HARD_SIGMOID };
    fk_names types = FK_NAMES("Relu", "Tanh", "Sigmoid", "LeakyRelu", "Clip", "HardSigmoid");
    Floats given = fk_op_floats(op, "activation_params");
    if (!fk_op_has(op, "activation"))
        return y;
    int kind = fk_op_choice(op, "activation", types);
    const char *type = types.items[kind];
    if (kind < LEAKY_RELU)
        return APPLY(op, type, y);
    int count = kind == LEAKY_RELU ? 1 : 2;
    if (given.count != count)
        fk_op_fail(op, FK_ERROR_ARGUMENT, "activation_params has %d numbers, but %s needs %d",
                   given.count, type, count);
    if (kind == CLIP)
        return APPLY(op, type, y, fk_op_scalar(op, given.items[0]),
                     fk_op_scalar(op, given.items[1]));
    fk_attribute attributes[] = {{"alpha", .floats = given.items, .count = 1},
                                 {"beta", .floats = given.items + 1, .count = 1}};
    return fk_op_apply(op, &(fk_op_desc){type, .inputs = FK_VALUES(y), .attributes = attributes,
                                         .attribute_count = (size_t)count});
}

/* The plan fuses what follows the sums into their draw, as it would separate nodes. */
static void plan_fused_conv(Op *op)
{
    plan_conv(op);
    fk_value *y = op->outputs[0];
    if (fk_op_input(op, 3)) {
        fk_value *z = fk_op_require(op, 3, FLOAT_TYPES);
        if (!fk_shape_equal(fk_value_shape(z), fk_value_shape(y)))
            fk_op_fail(op, FK_ERROR_SHAPE, "Z is %s, but must be %s, as the result is",
                       SHAPE_TEXT(z), SHAPE_TEXT(y));
        y = APPLY(op, "Add", y, z);
    }
    op->outputs[0] = activated(op, y);
}

/* What the input's elements spread to on an axis, with output_padding and before any is cut off. */
static int full_size(Op *op, const Window *window, int axis, int extra)
{
    if (extra >= window->strides[axis] && extra >= window->dilations[axis])
        fk_op_fail(op, FK_ERROR_ARGUMENT,
                   "output_padding is %d on axis %d, but must be below the stride or the dilation",
                   extra, axis);
    if (!window->input.sizes[axis])
        fk_op_fail(op, FK_ERROR_SHAPE, "X is empty on spatial axis %d", axis);
    return fk_op_size(op, (int64_t)(window->input.sizes[axis] - 1) * window->strides[axis] +
                              fk_window_span(window, axis) + extra);
}

/* Also settles the padding before each axis, which is negative if the output is to grow there. */
static Dims transposed_shape(Op *op, Convolution *conv)
{
    Window *window = &conv->window;
    Dims shape = window->input;
    shape.sizes[CHANNEL_AXIS] = fk_op_size(op, (int64_t)conv->weights.sizes[1] * conv->groups);
    int extra[FK_MAX_RANK] = {0};
    fk_op_spatial_ints(op, "output_padding", shape.rank, 0, extra);
    bool is_stated = fk_op_spatial_ints(op, "output_shape", shape.rank, 0, shape.sizes);
    bool is_same = conv->auto_pad == PAD_SAME_UPPER || conv->auto_pad == PAD_SAME_LOWER;
    for (int axis = FIRST_SPATIAL_AXIS; axis < shape.rank; axis++) {
        int full = full_size(op, window, axis, extra[axis]), *size = &shape.sizes[axis];
        if (is_stated || is_same) {
            *size = is_stated ? *size : fk_op_size(op, (int64_t)*size * window->strides[axis]);
            int total = full - *size, half = total / 2 - (total % 2 < 0);
            window->before[axis] = conv->auto_pad == PAD_SAME_UPPER ? half : total - half;
            continue;
        }
        if ((int64_t)window->before[axis] + window->after[axis] > full)
            fk_op_fail(op, FK_ERROR_SHAPE, "pads cut more from axis %d than the %d that it has",
                       axis, full);
        *size = full - window->before[axis] - window->after[axis];
    }
    return shape;
}

static fk_value *transpose_by_element(Op *op, const Convolution *conv, Dims shape)
{
    const Window *window = &conv->window;
    Dims loops = window->size;
    int tap_steps[FK_MAX_RANK];
    for (int axis = 0; axis < loops.rank; axis++) {
        tap_steps[axis] = window->dilations[axis] == 1 ? window->strides[axis] : 1;
        loops.sizes[axis] = (int)fk_divide_up(loops.sizes[axis], tap_steps[axis]);
    }
    loops.sizes[CHANNEL_AXIS] = conv->weights.sizes[0] / conv->groups;

    OpKernel kernel = {.op = op, .file = "conv_transpose.glsl"};
    fk_op_define_ints(&kernel, "STRIDE", window->strides, loops.rank);
    fk_op_define_ints(&kernel, "DILATION", window->dilations, loops.rank);
    fk_op_define_ints(&kernel, "PAD_BEFORE", window->before, loops.rank);
    fk_op_define_ints(&kernel, "TAP_STEP", tap_steps, loops.rank);
    return convolve(&kernel, op->inputs[0], shape, loops);
}

static void plan_conv_transpose(Op *op)
{
    Convolution conv = read_convolution(op);
    check_channels(op, &conv, conv.weights.sizes[0]);
    Dims shape = transposed_shape(op, &conv);
    fk_value *y = fk_op_convolve_by_phases(op, &conv.window, conv.groups, shape);
    op->outputs[0] = with_bias(op, y ? y : transpose_by_element(op, &conv, shape));
}

const OpRow fk_convolution_ops[] = {
    {"Conv", 1, 2, 3, .plan = plan_conv},
    {"ConvTranspose", 1, 2, 3, plan_conv_transpose,
     .note = "Odd padding is split as in opset 11, at every opset."},
    {"FusedConv", 1, 2, 4, plan_fused_conv, .note = "Of the domain com.microsoft."},
    {0},
};
