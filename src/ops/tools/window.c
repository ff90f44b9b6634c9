/* The geometry of windows, and the attributes that describe it. */
#include "ops/tools/window.h"

#include <limits.h>

#include "base/integers.h"

Window fk_unit_window(Dims input)
{
    Window window = {.input = input, .size = {.rank = input.rank}, .places = input};
    for (int axis = 0; axis < FK_MAX_RANK; axis++)
        window.size.sizes[axis] = window.strides[axis] = window.dilations[axis] = 1;
    return window;
}

Window fk_axes_window(Dims input, unsigned axes, bool keeps_axes)
{
    Window window = fk_unit_window(input);
    for (int axis = 0; axis < input.rank; axis++) {
        if (axes >> axis & 1) {
            window.size.sizes[axis] = input.sizes[axis];
            window.places.sizes[axis] = 1;
        }
    }
    window.dropped = keeps_axes ? 0 : axes;
    return window;
}

Dims fk_window_result(const Window *window)
{
    Dims result = {0};
    for (int axis = 0; axis < window->places.rank; axis++) {
        if (!(window->dropped >> axis & 1))
            result.sizes[result.rank++] = window->places.sizes[axis];
    }
    return result;
}

int64_t fk_window_span(const Window *window, int axis)
{
    return (int64_t)(window->size.sizes[axis] - 1) * window->dilations[axis] + 1;
}

Dims fk_op_image(Op *op, int spatial_axes)
{
    return fk_op_image_of(op, FLOAT_TYPES, spatial_axes);
}

Dims fk_op_image_of(Op *op, unsigned types, int spatial_axes)
{
    Dims dims = fk_dims_of(fk_op_require(op, 0, types));
    if (dims.rank < FIRST_SPATIAL_AXIS + spatial_axes)
        fk_op_fail(op, FK_ERROR_SHAPE,
                   "the input is %s, but needs at least %d axes: [batch, channels, ...]",
                   DIMS_TEXT(dims), FIRST_SPATIAL_AXIS + spatial_axes);
    return dims;
}

static const int64_t *checked_ints(Op *op, const char *name, int count, int least)
{
    Ints ints = fk_op_ints(op, name);
    if (ints.items && ints.count != count)
        fk_op_fail(op, FK_ERROR_SHAPE, "%s has %d numbers, but the input's spatial axes need %d",
                   name, ints.count, count);
    for (int i = 0; ints.items && i < count; i++) {
        if (ints.items[i] < least || ints.items[i] > INT_MAX)
            fk_op_fail(op, FK_ERROR_ARGUMENT, "%s holds %lld, but must be from %d to %d", name,
                       (long long)ints.items[i], least, INT_MAX);
    }
    return ints.items;
}

bool fk_op_spatial_ints(Op *op, const char *name, int rank, int least, int *entries)
{
    const int64_t *items = checked_ints(op, name, rank - FIRST_SPATIAL_AXIS, least);
    for (int axis = FIRST_SPATIAL_AXIS; items && axis < rank; axis++)
        entries[axis] = (int)items[axis - FIRST_SPATIAL_AXIS];
    return items != NULL;
}

AutoPad fk_op_read_window(Op *op, Window *window)
{
    int rank = window->input.rank, spatial_axes = rank - FIRST_SPATIAL_AXIS;
    fk_op_spatial_ints(op, "strides", rank, 1, window->strides);
    fk_op_spatial_ints(op, "dilations", rank, 1, window->dilations);
    AutoPad auto_pad = (AutoPad)fk_op_choice(
        op, "auto_pad", FK_NAMES("NOTSET", "SAME_UPPER", "SAME_LOWER", "VALID"));
    const int64_t *pads = checked_ints(op, "pads", 2 * spatial_axes, 0);
    for (int i = 0; pads && i < spatial_axes; i++) {
        if (auto_pad != PAD_EXPLICIT && (pads[i] || pads[spatial_axes + i]))
            fk_op_fail(op, FK_ERROR_ARGUMENT, "pads and auto_pad cannot both be given");
        window->before[FIRST_SPATIAL_AXIS + i] = (int)pads[i];
        window->after[FIRST_SPATIAL_AXIS + i] = (int)pads[spatial_axes + i];
    }
    return auto_pad;
}

/* One past the last tap of the last place, counted from the start of the padding. */
static int64_t reach(const Window *window, int axis)
{
    return (int64_t)(window->places.sizes[axis] - 1) * window->strides[axis] +
           fk_window_span(window, axis);
}

static void pad_to_same_size(Op *op, Window *window, int axis, AutoPad auto_pad)
{
    int size = window->input.sizes[axis];
    window->places.sizes[axis] = (int)fk_divide_up(size, window->strides[axis]);
    int64_t excess = reach(window, axis) - size;
    int total = excess > 0 ? fk_op_size(op, excess) : 0;
    window->before[axis] = auto_pad == PAD_SAME_UPPER ? total / 2 : total - total / 2;
    window->after[axis] = total - window->before[axis];
}

static void count_places(Op *op, Window *window, int axis, bool rounds_up)
{
    int64_t stride = window->strides[axis], span = fk_window_span(window, axis);
    int64_t input_end = (int64_t)window->before[axis] + window->input.sizes[axis];
    int64_t padded = fk_op_size(op, input_end + window->after[axis]);
    int64_t room = padded - span + (rounds_up ? stride - 1 : 0);
    if (room < 0)
        fk_op_fail(op, FK_ERROR_SHAPE,
                   "the window spans %lld on axis %d, but the input has only %lld with its padding",
                   (long long)span, axis, (long long)padded);
    int64_t last = room / stride;
    /* Rounding up makes no window that starts beyond the input. */
    if (rounds_up && last * stride >= input_end)
        last--;
    window->places.sizes[axis] = fk_op_size(op, last + 1);
}

void fk_op_slide_window(Op *op, Window *window, AutoPad auto_pad, bool rounds_up)
{
    for (int axis = FIRST_SPATIAL_AXIS; axis < window->input.rank; axis++) {
        if (auto_pad == PAD_SAME_UPPER || auto_pad == PAD_SAME_LOWER)
            pad_to_same_size(op, window, axis, auto_pad);
        else
            count_places(op, window, axis, rounds_up && auto_pad == PAD_EXPLICIT);
        if (reach(window, axis) > INT_MAX)
            fk_op_fail(op, FK_ERROR_LIMIT, "the window reaches beyond index %d on axis %d", INT_MAX,
                       axis);
    }
}

void fk_op_define_window(OpKernel *kernel, const Window *window)
{
    int result_axes[FK_MAX_RANK] = {0}, strides[FK_MAX_RANK] = {0}, overhangs[FK_MAX_RANK] = {0};
    for (int axis = 0, kept = 0; axis < window->input.rank; axis++) {
        overhangs[axis] = reach(window, axis) - window->before[axis] > window->input.sizes[axis];
        if (!(window->dropped >> axis & 1)) {
            result_axes[axis] = kept++;
            strides[axis] = window->strides[axis];
        }
    }
    int count = window->input.rank ? window->input.rank : 1;
    fk_op_define_ints(kernel, "RESULT_AXIS", result_axes, count);
    fk_op_define_ints(kernel, "STRIDE", strides, count);
    fk_op_define_ints(kernel, "DILATION", window->dilations, count);
    fk_op_define_ints(kernel, "PAD_BEFORE", window->before, count);
    fk_op_define_ints(kernel, "OVERHANGS", overhangs, count);
}
