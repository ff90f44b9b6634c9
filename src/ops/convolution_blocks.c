/* Which convolutions are computed in blocks, and how much of the window a step of their loop takes.
 * More saves fetches, and costs time to compile. */
#include "ops/convolution_blocks.h"

#include "base/integers.h"
#include "ops/convolution_strips.h"
#include "ops/reduce/block_sum.h"
#include "ops/tools/epilogue.h"
#include "ops/tools/notes.h"

enum {
    MOST_WEIGHT_FETCHES = 20, /* in a column of a step */
    MOST_UNROLLED_TAPS = 9    /* of a depthwise window */
};

/* Where registers are few, a column's weights leave room for fewer rows, which costs more than
 * fetches. So a step by columns must take less than this share of those of a step by taps. */
static const double column_share = 0.9;

typedef struct ConvStep {
    int height, width; /* in taps */
    int pitch;         /* between the rows that it fetches */
    int layers;
} ConvStep;

static int fetched_rows(const Window *window, ConvStep step)
{
    int last = (step.layers - 1) * window->strides[ROW_AXIS] +
               (step.height - 1) * window->dilations[ROW_AXIS];
    return last / step.pitch + 1;
}

static ConvStep choose_step(const Op *op, const Window *window, bool depthwise)
{
    int rows = window->places.sizes[ROW_AXIS], stride = window->strides[ROW_AXIS];
    int height = window->size.sizes[ROW_AXIS], width = window->size.sizes[COLUMN_AXIS];
    int tap_fetches = depthwise ? 1 : QUAD;
    StepCost cost = {1, tap_fetches,
                     .has_padding = window->before[ROW_AXIS] || window->after[ROW_AXIS],
                     .reads_layers = fk_op_is_computed(op->inputs[0])};
    BlockHeight by_tap = fk_op_choose_height(op, rows, cost);

    /* Whole columns of taps, if they lie close enough to share rows. */
    if (height <= MOST_WEIGHT_FETCHES / tap_fetches && stride <= height &&
        window->dilations[ROW_AXIS] <= fk_op_most_layers(op)) {
        int overlap = (int)fk_window_span(window, ROW_AXIS) - stride;
        cost = (StepCost){stride,    height * tap_fetches, overlap,
                          depthwise, cost.has_padding,     cost.reads_layers};
        BlockHeight by_column = fk_op_choose_height(op, rows, cost);
        ConvStep step = {height, 1, 1, by_column.layers};
        /* A compiler would fetch for all the columns at once. */
        if (depthwise && width <= MOST_UNROLLED_TAPS / height && !op->tuning.registers)
            step.width = width;
        if (fetched_rows(window, step) <= step.layers * height &&
            (!op->tuning.registers || by_column.fetches < column_share * by_tap.fetches * height))
            return step;
    }
    return (ConvStep){1, 1, stride, by_tap.layers};
}

static void define_step(OpKernel *kernel, const Window *window, ConvStep step)
{
    fk_op_define(kernel, "WINDOW_HEIGHT=%d", window->size.sizes[ROW_AXIS]);
    fk_op_define(kernel, "WINDOW_WIDTH=%d", window->size.sizes[COLUMN_AXIS]);
    fk_op_define(kernel, "STEP_HEIGHT=%d", step.height);
    fk_op_define(kernel, "STEP_WIDTH=%d", step.width);
    fk_op_define(kernel, "PITCH=%d", step.pitch);
}

static fk_value *convolve_in_rows(Op *op, const ImageConvolution *conv)
{
    const Window *window = &conv->window;
    OpKernel kernel =
        fk_convolution_kernel(op, "conv_blocks.glsl", conv, window->input, fk_dims_of(conv->w));
    fk_op_set_floats(&kernel, "padding", &(float){0}, 1);
    fk_op_define_window(&kernel, window);
    ConvStep step = choose_step(op, window, fk_is_depthwise(conv));
    define_step(&kernel, window, step);

    const int *size = window->size.sizes;
    int steps = (int)fk_divide_up(size[CHANNEL_AXIS], QUAD) * (size[ROW_AXIS] / step.height) *
                (size[COLUMN_AXIS] / step.width);
    return fk_op_block_sum(&kernel,
                           (BlockSum){conv->shape, CHANNEL_AXIS, step.layers, .steps = steps});
}

/* Whether the window slides along the last axis only. */
static bool is_along_a_line(const Window *window)
{
    return window->input.rank < IMAGE_RANK ||
           (window->input.sizes[ROW_AXIS] == 1 && !window->before[ROW_AXIS] &&
            !window->after[ROW_AXIS]);
}

static Dims line_along(int axis, Dims dims)
{
    Dims line = {IMAGE_RANK, {dims.sizes[0], dims.sizes[1], 1, 1}};
    line.sizes[axis] = dims.sizes[dims.rank - 1];
    return line;
}

/* A line becomes an image of one row or one column, as its blocks extend. */
static ImageConvolution as_image(Op *op, ImageConvolution conv, int axis)
{
    const Window *line = &conv.window;
    if (!is_along_a_line(line))
        return conv;
    int last = line->input.rank - 1;
    Window window = fk_unit_window(line_along(axis, line->input));
    window.size = line_along(axis, line->size);
    window.places = line_along(axis, line->places);
    window.strides[axis] = line->strides[last];
    window.dilations[axis] = line->dilations[last];
    window.before[axis] = line->before[last];
    window.after[axis] = line->after[last];
    return (ImageConvolution){conv.x,
                              fk_op_reshape(op, conv.w, line_along(axis, fk_dims_of(conv.w))),
                              window, line_along(axis, conv.shape)};
}

/* They read blocks of rows only from a copy. */
static bool may_take_strips(const Op *op, const fk_value *x)
{
    return fk_op_favours_strips(op) && !fk_op_has_rows_in_layers(x);
}

static bool suits_blocks(Op *op, const ImageConvolution *conv)
{
    const Window *window = &conv->window;
    Dims shape = conv->shape;
    int groups = window->places.sizes[CHANNEL_AXIS];
    bool quads_mix_groups = groups > 1 && (window->size.sizes[CHANNEL_AXIS] % QUAD ||
                                           shape.sizes[CHANNEL_AXIS] / groups % QUAD);
    if (shape.rank > IMAGE_RANK || (quads_mix_groups && !fk_is_depthwise(conv)))
        return false;
    /* However small a layer is, strips spare it a program of its own. */
    int addends = fk_op_product(op, &window->size, 0, shape.rank);
    bool pays =
        (may_take_strips(op, conv->x) && addends > 0 && fk_op_quad_axis(conv->x) == CHANNEL_AXIS) ||
        fk_op_repays_blocks(op, shape, CHANNEL_AXIS, window->size.sizes[CHANNEL_AXIS], addends);
    return pays && fk_op_has_room_for_blocks(op, shape, CHANNEL_AXIS, addends) &&
           fk_op_fits_quads(op, window->input, CHANNEL_AXIS) &&
           fk_op_fits_quads(op, fk_dims_of(conv->w), fk_axis_of_weights(conv));
}

static unsigned form_of(const ImageConvolution *conv)
{
    const int *size = conv->window.size.sizes, *shape = conv->shape.sizes;
    return shape[ROW_AXIS] == 1 && shape[COLUMN_AXIS] == 1 ? FORM_ONE_PIXEL
           : fk_is_depthwise(conv)                         ? FORM_DEPTHWISE
           : size[ROW_AXIS] == 1 && size[COLUMN_AXIS] == 1 ? FORM_POINTWISE
                                                           : FORM_WINDOWED;
}

fk_value *fk_op_convolve_in_blocks(Op *op, fk_value *x, const Window *window, Dims shape)
{
    ImageConvolution conv = {x, op->inputs[1], *window, shape};
    if (!suits_blocks(op, &conv))
        return NULL;
    ImageConvolution lying = as_image(op, conv, COLUMN_AXIS),
                     standing = as_image(op, conv, ROW_AXIS);
    fk_value *sums = may_take_strips(op, conv.x) ? fk_op_convolve_in_strips(op, &lying) : NULL;
    if (!sums) {
        sums = convolve_in_rows(op, &standing);
        fk_begin_epilogue(op, sums, form_of(&lying));
    }
    Dims own = fk_dims_of(sums);
    return fk_dims_equal(&own, &shape) ? sums : fk_op_reshape(op, sums, shape);
}
