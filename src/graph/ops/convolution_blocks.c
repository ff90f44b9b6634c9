/* Which convolutions are computed in blocks, and how much of the window a step of their loop takes.
 * More saves fetches, and costs time to compile. */
#include "graph/ops/convolution_blocks.h"

#include "graph/ops/block_sum.h"
#include "graph/ops/fold.h"

enum { ROW_AXIS = FIRST_SPATIAL_AXIS, COLUMN_AXIS, IMAGE_RANK };

enum {
    MOST_WEIGHT_FETCHES = 20, /* in a column of a step */
    MOST_UNROLLED_TAPS = 9    /* of a depthwise window */
};

typedef struct Step {
    int height, width; /* in taps */
    int pitch;         /* between the rows that it fetches */
    int layers;
} Step;

static int fetched_rows(const Window *window, Step step)
{
    int last = (step.layers - 1) * window->strides[ROW_AXIS] +
               (step.height - 1) * window->dilations[ROW_AXIS];
    return last / step.pitch + 1;
}

static Step choose_step(const Op *op, const Window *window, bool is_depthwise)
{
    int rows = window->places.sizes[ROW_AXIS], stride = window->strides[ROW_AXIS];
    int height = window->size.sizes[ROW_AXIS], width = window->size.sizes[COLUMN_AXIS];
    int tap_fetches = is_depthwise ? 1 : 4;

    /* Whole columns of taps, if no row between them is fetched in vain. */
    if (height <= MOST_WEIGHT_FETCHES / tap_fetches && stride <= height) {
        int overlap = (int)fk_window_span(window, ROW_AXIS) - stride;
        /* A depthwise sum is so short that writing a row counts too. */
        StepCost cost = {stride + is_depthwise, overlap + height * tap_fetches};
        Step step = {height, 1, 1, fk_op_choose_layers(op, rows, cost)};
        if (is_depthwise && width <= MOST_UNROLLED_TAPS / height)
            step.width = width;
        if (fetched_rows(window, step) <= step.layers * height)
            return step;
    }
    return (Step){1, 1, stride, fk_op_choose_layers(op, rows, (StepCost){1, tap_fetches})};
}

static void define_step(OpKernel *kernel, const Window *window, Step step)
{
    fk_op_define(kernel, "WINDOW_HEIGHT=%d", window->size.sizes[ROW_AXIS]);
    fk_op_define(kernel, "WINDOW_WIDTH=%d", window->size.sizes[COLUMN_AXIS]);
    fk_op_define(kernel, "STEP_HEIGHT=%d", step.height);
    fk_op_define(kernel, "STEP_WIDTH=%d", step.width);
    fk_op_define(kernel, "PITCH=%d", step.pitch);
    fk_op_define(kernel, "FETCHED_ROWS=%d", fetched_rows(window, step));
}

/* One spatial axis becomes the rows of an image that is one column wide. */
static Dims as_image(Dims dims)
{
    if (dims.rank < IMAGE_RANK)
        dims.sizes[dims.rank++] = 1;
    return dims;
}

static fk_value *reshaped(Op *op, fk_value *value, Dims shape)
{
    return fk_value_shape(value).rank == shape.rank ? value : fk_op_view(op, value, shape, 0, NULL);
}

static void bind_image(OpKernel *kernel, const char *name, fk_value *value, int quad_axis)
{
    fk_op_bind_quads(kernel, name, reshaped(kernel->op, value, as_image(fk_dims_of(value))),
                     quad_axis);
}

fk_value *fk_op_convolve_in_blocks(Op *op, Window window, Dims shape, bool is_partial)
{
    int groups = window.places.sizes[CHANNEL_AXIS], channels = window.size.sizes[CHANNEL_AXIS];
    int features = shape.sizes[CHANNEL_AXIS] / groups; /* Both are a group's. */
    bool is_depthwise = channels == 1 && features == 1;
    int weight_axis = is_depthwise ? 0 : CHANNEL_AXIS;
    bool quads_mix_groups = groups > 1 && (channels % 4 || features % 4);
    if (shape.rank > IMAGE_RANK || (quads_mix_groups && !is_depthwise) ||
        !fk_op_suits_blocks(op, shape, CHANNEL_AXIS,
                            fk_op_product(op, &window.size, 0, shape.rank)) ||
        !fk_op_fits_quads(op, window.input, CHANNEL_AXIS) ||
        !fk_op_fits_quads(op, fk_dims_of(op->inputs[1]), weight_axis))
        return NULL;
    window.input = as_image(window.input);
    window.size = as_image(window.size);
    window.places = as_image(window.places);

    OpKernel kernel = {.op = op, .file = "conv_blocks.glsl"};
    bind_image(&kernel, "X", op->inputs[0], CHANNEL_AXIS);
    bind_image(&kernel, "W", op->inputs[1], weight_axis);
    fk_op_define(&kernel, "IS_DEPTHWISE=%d", is_depthwise);
    if (groups > 1 && !is_depthwise)
        fk_op_define(&kernel, "GROUP_FEATURES=%d", features);
    fk_op_set_floats(&kernel, "padding", &(float){0}, 1);
    fk_op_define_window(&kernel, &window);
    Step step = choose_step(op, &window, is_depthwise);
    define_step(&kernel, &window, step);

    int steps = (int)fk_divide_up(channels, 4) * (window.size.sizes[ROW_AXIS] / step.height) *
                (window.size.sizes[COLUMN_AXIS] / step.width);
    BlockSum sum = {as_image(shape), {CHANNEL_AXIS, step.layers, is_partial}, steps};
    return reshaped(op, fk_op_block_sum(&kernel, sum), shape);
}
