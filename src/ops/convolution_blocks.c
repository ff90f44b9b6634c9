/* Which convolutions are computed in blocks, and how much of the window a step of their loop takes.
 * More saves fetches, and costs time to compile. */
#include "ops/convolution_blocks.h"

#include "base/integers.h"
#include "ops/reduce/block_sum.h"

enum { ROW_AXIS = FIRST_SPATIAL_AXIS, COLUMN_AXIS, IMAGE_RANK };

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

/* Whether the window slides along the last axis only. */
static bool is_along_a_line(const Window *window)
{
    return window->input.rank < IMAGE_RANK ||
           (window->input.sizes[ROW_AXIS] == 1 && !window->before[ROW_AXIS] &&
            !window->after[ROW_AXIS]);
}

static Dims as_column(Dims dims)
{
    return (Dims){IMAGE_RANK, {dims.sizes[0], dims.sizes[1], dims.sizes[dims.rank - 1], 1}};
}

/* A line is stood up as an image of one column, since blocks extend over rows. */
static Window stood_up(const Window *line)
{
    int last = line->input.rank - 1;
    Window window = fk_unit_window(as_column(line->input));
    window.size = as_column(line->size);
    window.places = as_column(line->places);
    window.strides[ROW_AXIS] = line->strides[last];
    window.dilations[ROW_AXIS] = line->dilations[last];
    window.before[ROW_AXIS] = line->before[last];
    window.after[ROW_AXIS] = line->after[last];
    return window;
}

static bool is_depthwise(const Window *window, Dims shape)
{
    return window->size.sizes[CHANNEL_AXIS] == 1 &&
           window->places.sizes[CHANNEL_AXIS] == shape.sizes[CHANNEL_AXIS];
}

static int axis_of_weights(const Window *window, Dims shape)
{
    return is_depthwise(window, shape) ? 0 : CHANNEL_AXIS;
}

static bool suits_blocks(Op *op, const Window *window, Dims shape)
{
    int groups = window->places.sizes[CHANNEL_AXIS];
    bool quads_mix_groups = groups > 1 && (window->size.sizes[CHANNEL_AXIS] % QUAD ||
                                           shape.sizes[CHANNEL_AXIS] / groups % QUAD);
    if (shape.rank > IMAGE_RANK || (quads_mix_groups && !is_depthwise(window, shape)))
        return false;
    return fk_op_suits_blocks(op, shape, CHANNEL_AXIS, window->size.sizes[CHANNEL_AXIS],
                              fk_op_product(op, &window->size, 0, shape.rank)) &&
           fk_op_fits_quads(op, window->input, CHANNEL_AXIS) &&
           fk_op_fits_quads(op, fk_dims_of(op->inputs[1]), axis_of_weights(window, shape));
}

static fk_value *convolve_image(Op *op, fk_value *x, fk_value *w, const Window *window, Dims shape)
{
    int groups = window->places.sizes[CHANNEL_AXIS];
    bool depthwise = is_depthwise(window, shape);
    OpKernel kernel = {.op = op, .file = "conv_blocks.glsl"};
    fk_op_bind_quads(&kernel, "X", x, CHANNEL_AXIS);
    fk_op_bind_quads(&kernel, "W", w, axis_of_weights(window, shape));
    fk_op_define(&kernel, "IS_DEPTHWISE=%d", depthwise);
    if (groups > 1 && !depthwise)
        fk_op_define(&kernel, "GROUP_FEATURES=%d", shape.sizes[CHANNEL_AXIS] / groups);
    fk_op_set_floats(&kernel, "padding", &(float){0}, 1);
    fk_op_define_window(&kernel, window);
    ConvStep step = choose_step(op, window, depthwise);
    define_step(&kernel, window, step);

    const int *size = window->size.sizes;
    int steps = (int)fk_divide_up(size[CHANNEL_AXIS], QUAD) * (size[ROW_AXIS] / step.height) *
                (size[COLUMN_AXIS] / step.width);
    return fk_op_block_sum(&kernel, (BlockSum){shape, CHANNEL_AXIS, step.layers, steps});
}

fk_value *fk_op_convolve_in_blocks(Op *op, const Window *window, Dims shape)
{
    if (!suits_blocks(op, window, shape))
        return NULL;
    fk_value *x = op->inputs[0], *w = op->inputs[1];
    if (!is_along_a_line(window))
        return convolve_image(op, x, w, window, shape);
    Window column = stood_up(window);
    x = fk_op_reshape(op, x, column.input);
    w = fk_op_reshape(op, w, as_column(fk_dims_of(w)));
    return fk_op_reshape(op, convolve_image(op, x, w, &column, as_column(shape)), shape);
}
