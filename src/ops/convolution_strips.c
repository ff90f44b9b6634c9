#include "ops/convolution_strips.h"

#include "base/integers.h"
#include "ops/reduce/block_sum.h"
#include "ops/tools/epilogue.h"
#include "ops/tools/notes.h"

enum {
    EXACT_QUOTIENTS = 1 << 20, /* The kernel divides what is below this in floats. */
    WIDEST_DENSE_ROW = 5,      /* in taps, whose weights a step holds at once */
    WIDEST_DEPTHWISE_ROW = 7,
    LONGEST_STRIP_RUN = 2048, /* in taps; a second loop around the runs would be another program */
    LIGHT_PRODUCTS = 1 << 18, /* They take little longer than the draw around them. */
    FEW_PRODUCTS = 1 << 22,   /* Sharing their fetches would never repay a program. */
    MANY_PRODUCTS = 1 << 26   /* Strips that leave their rows would soon lose a program's time. */
};

typedef enum StripStep { STEP_POINTWISE, STEP_BY_TAP, STEP_BY_ROW, NO_STRIPS } StripStep;

static int64_t count_pixels(const Dims *image)
{
    return (int64_t)image->sizes[ROW_AXIS] * image->sizes[COLUMN_AXIS];
}

static Dims with_last_axes(Dims dims, int64_t rows, int columns)
{
    dims.sizes[ROW_AXIS] = (int)rows;
    dims.sizes[COLUMN_AXIS] = columns;
    return dims;
}

static bool is_pointwise(const Window *window)
{
    bool is = count_pixels(&window->size) == 1;
    for (int axis = ROW_AXIS; axis < IMAGE_RANK; axis++)
        is &= window->strides[axis] == 1 && !window->before[axis] && !window->after[axis];
    return is;
}

/* The numbers of all the pixels that it reaches, also in the padding and beyond the last strip. */
static bool has_small_numbers(const Window *window)
{
    double rows =
        ((double)window->places.sizes[ROW_AXIS] + 2 * MAX_LAYERS) * window->strides[ROW_AXIS] +
        (double)fk_window_span(window, ROW_AXIS) + window->before[ROW_AXIS];
    double columns = (double)window->places.sizes[COLUMN_AXIS] * window->strides[COLUMN_AXIS] +
                     (double)fk_window_span(window, COLUMN_AXIS) + window->before[COLUMN_AXIS];
    return rows * window->input.sizes[COLUMN_AXIS] + columns < 1 << 24 &&
           count_pixels(&window->places) + 2LL * MAX_LAYERS < EXACT_QUOTIENTS &&
           fk_dims_count(&window->size) < EXACT_QUOTIENTS;
}

static bool has_taps_in_common(const Window *window, int axis)
{
    return fk_window_span(window, axis) > window->strides[axis] && window->places.sizes[axis] > 1;
}

static bool can_take_rows(const ImageConvolution *conv)
{
    const Window *window = &conv->window;
    int width = window->size.sizes[COLUMN_AXIS];
    return has_taps_in_common(window, COLUMN_AXIS) && window->dilations[COLUMN_AXIS] == 1 &&
           width <= (fk_is_depthwise(conv) ? WIDEST_DEPTHWISE_ROW : WIDEST_DENSE_ROW) &&
           window->before[COLUMN_AXIS] < width &&
           window->places.sizes[COLUMN_AXIS] ==
               fk_divide_up(window->input.sizes[COLUMN_AXIS], window->strides[COLUMN_AXIS]);
}

/* A fetch of a depthwise layer feeds a quarter as many, so each counts four times. */
static double count_products(const ImageConvolution *conv)
{
    return (double)fk_dims_count(&conv->shape) * (double)fk_dims_count(&conv->window.size) *
           (fk_is_depthwise(conv) ? QUAD : 1);
}

/* The kernel's only optional part is for strips that go on in the next row. */
static bool leaves_rows(const Window *window, int layers)
{
    return window->places.sizes[COLUMN_AXIS] % layers != 0 ||
           window->input.sizes[COLUMN_AXIS] !=
               window->places.sizes[COLUMN_AXIS] * window->strides[COLUMN_AXIS];
}

static StripStep choose_step(const ImageConvolution *conv)
{
    const Window *window = &conv->window;
    if (is_pointwise(window))
        return STEP_POINTWISE;
    if (!has_small_numbers(window))
        return NO_STRIPS;
    double products = count_products(conv);
    if (!fk_is_depthwise(conv) && products >= MANY_PRODUCTS && leaves_rows(window, MAX_LAYERS) &&
        has_taps_in_common(window, ROW_AXIS))
        return NO_STRIPS;
    if (can_take_rows(conv) && (fk_is_depthwise(conv) || products >= FEW_PRODUCTS))
        return STEP_BY_ROW;
    bool could_share =
        has_taps_in_common(window, ROW_AXIS) ||
        (window->places.sizes[ROW_AXIS] == 1 && has_taps_in_common(window, COLUMN_AXIS));
    return could_share && products >= FEW_PRODUCTS ? NO_STRIPS : STEP_BY_TAP;
}

/* In pixels of X. */
static void define_window(OpKernel *kernel, const Window *window, int steps_across)
{
    int width = window->input.sizes[COLUMN_AXIS];
    const int *size = window->size.sizes, *dilations = window->dilations;
    fk_op_define(kernel, "X_WIDTH=%d", width);
    fk_op_define(kernel, "RESULT_WIDTH=%d", window->places.sizes[COLUMN_AXIS]);
    fk_op_define(kernel, "STEPS_ACROSS=%d", steps_across);
    fk_op_define(kernel, "ROW_STRIDE=%d", window->strides[ROW_AXIS] * width);
    fk_op_define(kernel, "COLUMN_STRIDE=%d", window->strides[COLUMN_AXIS]);
    fk_op_define(kernel, "ROW_DILATION=%d", size[ROW_AXIS] > 1 ? dilations[ROW_AXIS] * width : 0);
    fk_op_define(kernel, "COLUMN_DILATION=%d", size[COLUMN_AXIS] > 1 ? dilations[COLUMN_AXIS] : 0);
    fk_op_define(kernel, "ABOVE=%d", window->before[ROW_AXIS] * width);
    fk_op_define(kernel, "BEFORE=%d", window->before[COLUMN_AXIS]);
    fk_op_set_floats(kernel, "padding", &(float){0}, 1);
}

static unsigned form_of(const ImageConvolution *conv, StripStep step, int layers)
{
    const Window *window = &conv->window;
    if (layers == 1)
        return FORM_ONE_PIXEL;
    unsigned way = step;
    if (step == STEP_BY_ROW)
        way += (window->strides[COLUMN_AXIS] > 1) + (window->size.sizes[COLUMN_AXIS] > 3 ? 2 : 0);
    return FIRST_STRIP_FORM + 2 * way + fk_is_depthwise(conv);
}

/* Few heights, so few programs. A lone feature has a text of its own anyway, and few weights to
 * share, so a small one takes the height that is quickest to compile. */
static int choose_layers(const Op *op, const ImageConvolution *conv)
{
    int64_t pixels = count_pixels(&conv->shape);
    bool is_light = conv->shape.sizes[CHANNEL_AXIS] == 1 && count_products(conv) < LIGHT_PRODUCTS;
    int layers = is_light ? 1 : fk_op_most_layers(op);
    while (layers > 1 && layers / 2 >= pixels)
        layers /= 2;
    return layers;
}

fk_value *fk_op_convolve_in_strips(Op *op, const ImageConvolution *conv)
{
    const Window *window = &conv->window;
    StripStep step = choose_step(conv);
    if (step == NO_STRIPS)
        return NULL;
    bool takes_rows = step == STEP_BY_ROW;
    int step_width = takes_rows ? window->size.sizes[COLUMN_AXIS] : 1;
    int pad_left = takes_rows ? window->before[COLUMN_AXIS] : 0;
    int steps_a_quad = (int)count_pixels(&window->size) / step_width;
    OpKernel kernel =
        fk_convolution_kernel(op, "conv_strips.glsl", conv,
                              with_last_axes(window->input, count_pixels(&window->input), 1),
                              with_last_axes(fk_dims_of(conv->w), steps_a_quad, step_width));
    fk_op_define(&kernel, "IS_POINTWISE=%d", step == STEP_POINTWISE);
    fk_op_define(&kernel, "TAKES_ROWS=%d", takes_rows);
    fk_op_define(&kernel, "STEP_WIDTH=%d", step_width);
    fk_op_define(&kernel, "STRIDE=%d", takes_rows ? window->strides[COLUMN_AXIS] : 1);
    fk_op_define(&kernel, "PAD_LEFT=%d", pad_left);
    if (step != STEP_POINTWISE)
        define_window(&kernel, window, window->size.sizes[COLUMN_AXIS] / step_width);

    int64_t pixels = count_pixels(&conv->shape);
    int layers = choose_layers(op, conv);
    fk_op_define(&kernel, "WHOLE_STRIP=%d", layers);
    unsigned form = form_of(conv, step, layers);
    kernel.hints = (Hints){.kin = FIRST_SUMS_KIN + form,
                           .needed_parts = takes_rows && leaves_rows(window, layers),
                           .takes_general_layout = layers == MAX_LAYERS};
    int steps = (int)fk_divide_up(window->size.sizes[CHANNEL_AXIS], QUAD) * steps_a_quad;
    fk_value *sums =
        fk_op_block_sum(&kernel, (BlockSum){with_last_axes(conv->shape, pixels, 1), CHANNEL_AXIS,
                                            layers, steps, LONGEST_STRIP_RUN / step_width});
    fk_begin_epilogue(op, sums, form);
    return sums;
}
