/* AveragePool, LpPool and MaxPool, and their global kinds. */
#include <math.h>

#include "ops/families.h"
#include "ops/reduce/reduce.h"
#include "ops/tools/integers.h"
#include "ops/tools/padding.h"
#include "ops/tools/shapes.h"

static Window pooling_window(Op *op, unsigned types)
{
    Window window = fk_unit_window(fk_op_image_of(op, types, 1));
    if (!fk_op_spatial_ints(op, "kernel_shape", window.input.rank, 1, window.size.sizes))
        fk_op_fail(op, FK_ERROR_ARGUMENT, "it needs the attribute kernel_shape");
    AutoPad auto_pad = fk_op_read_window(op, &window);
    fk_op_slide_window(op, &window, auto_pad, fk_op_int(op, "ceil_mode", 0) != 0);
    return window;
}

static void plan_average_pool(Op *op)
{
    Window window = pooling_window(op, FLOAT_TYPES);
    int rank = window.input.rank, from[FK_MAX_RANK], to[FK_MAX_RANK];
    /* What ceil_mode adds beyond the padding never counts. */
    bool counts_padding = fk_op_int(op, "count_include_pad", 0) != 0;
    for (int axis = 0; axis < rank; axis++) {
        from[axis] = counts_padding ? -window.before[axis] : 0;
        to[axis] = window.input.sizes[axis] + (counts_padding ? window.after[axis] : 0);
    }
    Window unpadded = window;
    fk_value *x = fk_absorb_padding(op->inputs[0], &unpadded);
    OpKernel kernel = {.op = op, .file = "pool_average.glsl"};
    fk_op_bind(&kernel, "Total", fk_op_reduce(op, x, &unpadded, (Reduction){0}));
    fk_op_define_window(&kernel, &window);
    fk_op_define_ints(&kernel, "SIZE", window.size.sizes, rank);
    fk_op_define_ints(&kernel, "COUNTED_FROM", from, rank);
    fk_op_define_ints(&kernel, "COUNTED_TO", to, rank);
    op->outputs[0] = fk_op_emit(&kernel, window.places, FK_TYPE_FLOAT32);
}

/* Of equal elements, the first in row-major order wins, whichever way they are numbered. */
static fk_value *indices_of(Op *op, fk_value *largest, const Window *window, bool is_column_major)
{
    const Dims *input = &window->input;
    WindowSearch search = {.wanted = largest, .end = fk_op_product(op, input, 0, input->rank)};
    if (!search.end && fk_op_product(op, &window->places, 0, input->rank))
        fk_op_fail(op, FK_ERROR_SHAPE, "X is empty, so there is nothing for Indices to point to");
    int index_strides[FK_MAX_RANK];
    for (int axis = 0; axis < input->rank; axis++) {
        search.strides[axis] = fk_op_product(op, input, axis + 1, input->rank);
        index_strides[axis] = is_column_major && axis >= FIRST_SPATIAL_AXIS
                                  ? fk_op_product(op, input, FIRST_SPATIAL_AXIS, axis)
                                  : search.strides[axis];
    }
    OpKernel kernel = {.op = op, .file = "pool_indices.glsl"};
    fk_op_bind(&kernel, "Offset", fk_op_search(op, op->inputs[0], window, &search));
    fk_op_define_ints(&kernel, "INPUT_DIM", input->sizes, input->rank);
    fk_op_define_ints(&kernel, "INDEX_STRIDE", index_strides, input->rank);
    return fk_op_emit(&kernel, window->places, FK_TYPE_INT64);
}

static void plan_max_pool(Op *op)
{
    Window window =
        pooling_window(op, fk_is_narrow_integer(op->inputs[0]) ? INTEGER_TYPES : FLOAT_TYPES);
    int64_t order = fk_op_int(op, "storage_order", 0);
    if (order != 0 && order != 1)
        fk_op_fail(op, FK_ERROR_ARGUMENT, "storage_order is %lld, but must be 0 or 1",
                   (long long)order);
    op->outputs[0] =
        fk_op_reduce(op, op->inputs[0], &window, (Reduction){.combiner = &fk_combine_max});
    if (op->output_count > 1)
        op->outputs[1] = indices_of(op, op->outputs[0], &window, order == 1);
}

static fk_value *norm_over(Op *op, const Window *window)
{
    float p = op->opset < 2 ? fk_op_float(op, "p", 2) : (float)fk_op_int(op, "p", 2);
    if (!isfinite(p) || p <= 0)
        fk_op_fail(op, FK_ERROR_ARGUMENT, "p is %g, but must be finite and above 0", p);
    fk_value *x = op->inputs[0];
    if (p == 1)
        return fk_op_reduce(op, x, window, (Reduction){.mapping = MAP_MAGNITUDE});
    if (p == 2)
        return fk_op_reduce(op, x, window,
                            (Reduction){.mapping = MAP_SQUARE, .finish = FINISH_ROOT});
    fk_value *powers = APPLY(op, "Pow", APPLY(op, "Abs", x), fk_op_scalar(op, p));
    fk_value *total = fk_op_reduce(op, powers, window, (Reduction){0});
    return APPLY(op, "Pow", total, fk_op_scalar(op, 1 / p));
}

static void plan_lp_pool(Op *op)
{
    Window window = pooling_window(op, FLOAT_TYPES);
    op->outputs[0] = norm_over(op, &window);
}

static Window global_window(Op *op)
{
    return fk_axes_window(fk_op_image(op, 0), ~0U << FIRST_SPATIAL_AXIS, true);
}

static void plan_global_lp_pool(Op *op)
{
    Window window = global_window(op);
    op->outputs[0] = norm_over(op, &window);
}

static void pool_globally(Op *op, Reduction reduction)
{
    Window window = global_window(op);
    op->outputs[0] = fk_op_reduce(op, op->inputs[0], &window, reduction);
}

static void plan_global_average_pool(Op *op)
{
    pool_globally(op, (Reduction){.finish = FINISH_MEAN});
}

static void plan_global_max_pool(Op *op)
{
    pool_globally(op, (Reduction){.combiner = &fk_combine_max});
}

static const char ceil_mode_note[] =
    "With ceil_mode, a last window that would start beyond the input is left out.";

const OpRow fk_pooling_ops[] = {
    {"AveragePool", 1, 1, 1, plan_average_pool, .note = ceil_mode_note},
    {"GlobalAveragePool", 1, 1, 1, .plan = plan_global_average_pool},
    {"GlobalLpPool", 1, 1, 1, .plan = plan_global_lp_pool},
    {"GlobalMaxPool", 1, 1, 1, .plan = plan_global_max_pool},
    {"LpPool", 1, 1, 1, plan_lp_pool, .note = ceil_mode_note},
    {"MaxPool", 1, 1, 1, plan_max_pool, .note = ceil_mode_note},
    {0},
};
