/* The tuned reductions, which read four elements at a fetch: of whole axes, in as many stages as
 * keep the device busy and the sums accurate; and of small windows. */
#include "ops/reduce/reduce.h"

#include "layout/layout.h"

enum {
    MOST_TAPS = 27,    /* of a window that is unrolled */
    LARGEST_GROUP = 4, /* quads a trip: a cache line */
    LONGEST_SHARE = 256,
    SHORTEST_SHARE = 16
};

static bool leaves_alone(const Window *window, int axis)
{
    return window->size.sizes[axis] == 1 && window->strides[axis] == 1 && !window->before[axis] &&
           window->places.sizes[axis] == window->input.sizes[axis];
}

static bool spans(const Window *window, int axis)
{
    return window->size.sizes[axis] == window->input.sizes[axis] && window->dilations[axis] == 1 &&
           !window->before[axis] && window->places.sizes[axis] == 1;
}

static OpKernel start_kernel(Op *op, const char *file, fk_value *x, int quad_axis,
                             const Reduction *reduction)
{
    OpKernel kernel = {.op = op, .file = file};
    fk_op_bind_quads(&kernel, "X", x, quad_axis);
    fk_op_define(&kernel, "QUAD_AXIS=%d", quad_axis);
    fk_op_define_combiner(&kernel, reduction->combiner, FK_TYPE_FLOAT32);
    fk_op_define_mapping(&kernel, reduction->mapping);
    return kernel;
}

/* Small windows ------------------------------------------------------------------------------ */

static fk_value *pool(Op *op, fk_value *x, const Window *window, unsigned changed,
                      const Reduction *reduction)
{
    int rank = window->input.rank, taps = fk_op_product(op, &window->size, 0, rank);
    int quad_axis = fk_op_choose_quad_axis(op, x, ~changed);
    if (quad_axis < 0 || taps > MOST_TAPS || reduction->centre || window->dropped ||
        !fk_op_fits_quads(op, window->places, quad_axis))
        return NULL;
    int tap_strides[FK_MAX_RANK];
    for (int axis = 0; axis < rank; axis++)
        tap_strides[axis] = fk_op_product(op, &window->size, axis + 1, rank);
    OpKernel kernel = start_kernel(op, "pool_quads.glsl", x, quad_axis, reduction);
    fk_op_define_window(&kernel, window);
    fk_op_define(&kernel, "TAPS=%d", taps);
    fk_op_define_ints(&kernel, "SIZE", window->size.sizes, rank);
    fk_op_define_ints(&kernel, "TAP_STRIDE", tap_strides, rank);
    kernel.hints = (Hints){reduction->is_partial, .blocks = fk_layout_quads(quad_axis, 1)};
    return fk_op_emit(&kernel, window->places, FK_TYPE_FLOAT32);
}

/* Whole axes --------------------------------------------------------------------------------- */

/* One stage, in the terms of glsl-lib/ops/reduce_quads.glsl. */
typedef struct Stage {
    int quad_axis, outer, inner;
    int is_reduced[FK_MAX_RANK], spans[FK_MAX_RANK];
    int group, trips, share;
    Dims result; /* with the number of shares on the inner axis */
} Stage;

static void count_trips(Stage *stage, Dims dims, unsigned axes)
{
    stage->result = dims;
    stage->trips = 1;
    for (int axis = dims.rank - 1; axis >= 0; axis--) {
        stage->spans[axis] = 1;
        stage->is_reduced[axis] = (int)(axes >> axis & 1);
        if (!stage->is_reduced[axis])
            continue;
        int64_t span = fk_divide_up(dims.sizes[axis], axis == stage->quad_axis ? QUAD : 1);
        if (!stage->group) {
            stage->inner = axis;
            stage->group = (int)fk_divide_up(span, fk_divide_up(span, LARGEST_GROUP));
            span = fk_divide_up(span, stage->group);
        }
        stage->outer = axis;
        stage->spans[axis] = (int)span;
        stage->trips *= (int)span;
        stage->result.sizes[axis] = 1;
    }
}

static void share_trips(Op *op, Stage *stage)
{
    int64_t results = fk_op_product(op, &stage->result, 0, stage->result.rank);
    int64_t shares = (int64_t)op->tuning.busy_fragments * QUAD / results;
    if (!shares || results * stage->trips < (int64_t)op->tuning.few_elements)
        shares = 1;
    int64_t share = fk_divide_up(stage->trips, shares);
    share = fk_smaller(fk_larger(share, SHORTEST_SHARE), LONGEST_SHARE);
    shares = fk_divide_up(stage->trips, share);
    stage->share = (int)fk_divide_up(stage->trips, shares);
    stage->result.sizes[stage->inner] = (int)shares;
}

/* Where the quads themselves are reduced, the result takes new ones: along the shares, for the next
 * stage to read, or else along its innermost axis. */
static int output_axis(const Stage *stage)
{
    if (!stage->is_reduced[stage->quad_axis])
        return stage->quad_axis;
    int axis = stage->result.sizes[stage->inner] > 1 ? stage->inner : stage->result.rank - 1;
    while (axis > 0 && stage->result.sizes[axis] == 1)
        axis--;
    return axis;
}

static void bind_centre(OpKernel *kernel, const Stage *stage, fk_value *centre)
{
    Dims dims = stage->result;
    dims.sizes[stage->inner] = 1;
    centre = fk_op_reshape(kernel->op, centre, dims);
    if (stage->is_reduced[stage->quad_axis])
        fk_op_bind(kernel, "Centre", centre);
    else
        fk_op_bind_quads(kernel, "Centre", centre, stage->quad_axis);
}

/* The result keeps the axes. A stage's output is never larger than its input, so it fits. */
static fk_value *reduce_axes(Op *op, fk_value *x, unsigned axes, int quad_axis,
                             const Reduction *reduction)
{
    Stage stage = {.quad_axis = quad_axis};
    count_trips(&stage, fk_dims_of(x), axes);
    share_trips(op, &stage);
    bool is_last = stage.result.sizes[stage.inner] == 1;

    OpKernel kernel = start_kernel(op, "reduce_quads.glsl", x, quad_axis, reduction);
    if (reduction->centre)
        bind_centre(&kernel, &stage, reduction->centre);
    fk_op_define_ints(&kernel, "IS_REDUCED", stage.is_reduced, stage.result.rank);
    fk_op_define_ints(&kernel, "SPAN", stage.spans, stage.result.rank);
    fk_op_define(&kernel, "REDUCES_QUADS=%d", stage.is_reduced[quad_axis]);
    fk_op_define(&kernel, "OUTER=%d", stage.outer);
    fk_op_define(&kernel, "INNER=%d", stage.inner);
    fk_op_define(&kernel, "GROUP=%d", stage.group);
    fk_op_define(&kernel, "TRIPS=%d", stage.trips);
    fk_op_define(&kernel, "SHARE=%d", stage.share);
    /* A mean is often subtracted from its terms, which lays its rounding error bare. */
    fk_op_define(&kernel, "RUN_LENGTH=%d",
                 reduction->finish == FINISH_MEAN ? SHORTEST_SHARE : LONGEST_SHARE);
    kernel.hints = (Hints){reduction->is_partial || !is_last,
                           .blocks = fk_layout_quads(output_axis(&stage), 1)};
    fk_value *shares = fk_op_emit(&kernel, stage.result, FK_TYPE_FLOAT32);
    return is_last ? shares
                   : reduce_axes(op, shares, 1U << stage.inner, output_axis(&stage),
                                 &(Reduction){reduction->combiner, .finish = reduction->finish,
                                              .is_partial = reduction->is_partial});
}

fk_value *fk_op_total_by_quads(Op *op, fk_value *x, const Window *window, Reduction reduction)
{
    unsigned changed = 0;
    bool spans_axes = true;
    for (int axis = 0; axis < window->input.rank; axis++) {
        if (leaves_alone(window, axis))
            continue;
        changed |= 1U << axis;
        spans_axes &= spans(window, axis);
    }
    if (!changed)
        return NULL;
    if (!spans_axes)
        return pool(op, x, window, changed, &reduction);
    int quad_axis = fk_op_choose_quad_axis(op, x, ~0U);
    if (quad_axis < 0 || fk_op_longest_loop(op) < 2 * LONGEST_SHARE)
        return NULL;
    fk_value *total = reduce_axes(op, x, changed, quad_axis, &reduction);
    return fk_op_reshape(op, total, fk_window_result(window));
}
