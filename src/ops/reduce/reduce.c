/* Setting up the kernels that reduce and search windows. */
#include "ops/reduce/reduce.h"

#include "ops/reduce/quads.h"
#include "ops/reduce/twin.h"
#include "ops/reduce/wide.h"
#include "ops/tools/integers.h"

enum { MOST_TAPS = 27 }; /* of a window that is unrolled */

/* In reduce_finish.glsl and wide_finish.glsl. */
static const char *const finishes[] = {
    [FINISH_NONE] = "total",
    [FINISH_MEAN] = "mean",
    [FINISH_ROOT] = "root",
    [FINISH_LOGARITHM] = "plain_logarithm",
    [FINISH_SHIFTED_MEAN] = "shifted_mean",
    [FINISH_SHIFTED_LOGARITHM] = "shifted_logarithm",
};

static fk_value *finish_total(Op *op, fk_value *total, fk_type type, const Window *window,
                              const Reduction *reduction)
{
    OpKernel kernel = {.op = op, .file = "reduce_finish.glsl"};
    fk_op_bind(&kernel, "Total", total);
    if (reduction->finish == FINISH_SHIFTED_MEAN || reduction->finish == FINISH_SHIFTED_LOGARITHM)
        fk_op_bind(&kernel, "Centre", reduction->centre);
    if (type != FK_TYPE_FLOAT32)
        fk_op_expect_fit(&kernel);
    fk_op_define(&kernel, "FINISH=%s", finishes[reduction->finish]);
    float count = (float)fk_op_product(op, &window->size, 0, window->size.rank);
    fk_op_set_floats(&kernel, "count", &count, 1);
    fk_op_define(&kernel, "IS_EMPTY=%d", count == 0);
    return fk_op_emit(&kernel, fk_dims_of(total), type);
}

static void define_mapping(OpKernel *kernel, Mapping mapping)
{
    static const char *const functions[] = {
        [MAP_VALUE] = "value",
        [MAP_MAGNITUDE] = "magnitude",
        [MAP_SQUARE] = "square",
        [MAP_DEVIATION] = "deviation",
        [MAP_SQUARED_DEVIATION] = "squared_deviation",
        [MAP_SHIFTED_EXP] = "shifted_exp",
    };
    fk_op_define(kernel, "MAP=%s", functions[mapping]);
}

/* By quads ----------------------------------------------------------------------------------- */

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

static fk_value *pool_by_quads(Op *op, fk_value *x, const Window *window, unsigned changed,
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
    OpKernel kernel = {op, "pool_quads.glsl", .hints = {.blocks = fk_layout_quads(quad_axis, 1)}};
    fk_op_bind_quads(&kernel, "X", x, quad_axis);
    fk_op_define_combiner(&kernel, reduction->combiner, FK_TYPE_FLOAT32);
    define_mapping(&kernel, reduction->mapping);
    fk_op_define_window(&kernel, window);
    fk_op_define(&kernel, "TAPS=%d", taps);
    fk_op_define_ints(&kernel, "SIZE", window->size.sizes, rank);
    fk_op_define_ints(&kernel, "TAP_STRIDE", tap_strides, rank);
    return fk_op_emit(&kernel, window->places, FK_TYPE_FLOAT32);
}

static fk_value *reduce_axes_by_quads(Op *op, fk_value *x, const Window *window, unsigned axes,
                                      const Reduction *reduction)
{
    int quad_axis = fk_op_choose_quad_axis(op, x, ~0U);
    if (quad_axis < 0 || !fk_op_can_reduce_quads(op))
        return NULL;
    /* Strips lie so, and one axis takes no division to step through. */
    if (fk_op_favours_strips(op) && fk_op_suits_strips(x) && axes == 3U << 2 && quad_axis < 2) {
        x = fk_op_as_strips(op, x);
        axes = 1U << 2;
    }
    Reducer reducer = fk_quads_reducer(op, x, axes, quad_axis, reduction->combiner);
    /* A mean is often subtracted from its elements, which lays its rounding error bare. */
    reducer.loop.is_balanced = reduction->finish == FINISH_MEAN;
    define_mapping(&reducer.kernel, reduction->mapping);
    fk_value *centre =
        reduction->centre ? fk_op_reshape(op, reduction->centre, reducer.shape) : NULL;
    if (centre && !(axes >> quad_axis & 1))
        fk_op_bind_quads(&reducer.kernel, "Centre", centre, quad_axis);
    else
        fk_op_bind(&reducer.kernel, "Centre", centre);
    return fk_op_reshape(op, fk_op_emit_reducer(reducer), fk_window_result(window));
}

/* The total before it is finished; NULL if no tuned kernel suits. */
static fk_value *total_by_quads(Op *op, fk_value *x, const Window *window,
                                const Reduction *reduction)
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
    return (spans_axes ? reduce_axes_by_quads : pool_by_quads)(op, x, window, changed, reduction);
}

/* Any window --------------------------------------------------------------------------------- */

/* Whether all the bits of a total matter, however many it takes. */
static bool needs_wide_total(const Op *op, fk_type type, const Reduction *reduction)
{
    if (type == FK_TYPE_FLOAT32 || reduction->mapping == MAP_SHIFTED_EXP ||
        fk_is_extreme(reduction->combiner))
        return false;
    return reduction->finish != FINISH_NONE || fk_op_must_fit(op, type);
}

/* The twins know only integers, and no window that slides. */
static bool has_twin(const fk_value *x, const Window *window)
{
    for (int axis = 0; axis < window->input.rank; axis++)
        if (!leaves_alone(window, axis) && !spans(window, axis))
            return false;
    return fk_type_of(x) != FK_TYPE_FLOAT32;
}

fk_value *fk_op_reduce(Op *op, fk_value *x, const Window *window, Reduction reduction)
{
    fk_type type = fk_type_of(x);
    reduction.combiner = reduction.combiner ? reduction.combiner : &fk_combine_sum;
    /* An extreme stays within a narrow type, even that of no elements. */
    if (type != FK_TYPE_FLOAT32 && fk_is_extreme(reduction.combiner))
        type = fk_value_type(x);
    Nest nest = {fk_window_result(window), type, window->size, .combiner = reduction.combiner};
    OpKernel kernel = {op, "reduce.glsl", has_twin(x, window) ? fk_twin_reduce : NULL,
                       .settings = &(ReduceSettings){window, .reduction = &reduction}};
    fk_op_bind(&kernel, "X", x);
    fk_op_bind(&kernel, "Centre", reduction.centre);
    if (fk_op_suits_host(&kernel, nest.shape, type))
        return fk_op_compute(&kernel, nest.shape, type);

    fk_op_define_window(&kernel, window);
    define_mapping(&kernel, reduction.mapping);
    if (needs_wide_total(op, type, &reduction))
        return fk_op_emit_wide_nest(&kernel, nest, finishes[reduction.finish]);
    if (reduction.finish != FINISH_NONE)
        nest.type = FK_TYPE_FLOAT32;
    fk_value *total = total_by_quads(op, x, window, &reduction);
    if (!total)
        total = fk_op_emit_nest(&kernel, nest);
    return reduction.finish == FINISH_NONE ? total
                                           : finish_total(op, total, type, window, &reduction);
}

fk_value *fk_op_search(Op *op, fk_value *x, const Window *window, const WindowSearch *search)
{
    OpKernel kernel = {op, "search.glsl", has_twin(x, window) ? fk_twin_search : NULL,
                       .settings = &(ReduceSettings){window, .search = search}};
    fk_op_bind(&kernel, "X", x);
    fk_op_bind(&kernel, "Wanted", search->wanted);
    fk_op_define_window(&kernel, window);
    fk_op_define_ints(&kernel, "NUMBER_STRIDE", search->strides, window->input.rank);
    fk_op_define(&kernel, "MISS=%d", search->takes_last ? -1 : search->end);
    return fk_op_emit_nest(
        &kernel, (Nest){.shape = fk_window_result(window),
                        .type = FK_TYPE_INT64,
                        .loops = window->size,
                        .combiner = search->takes_last ? &fk_combine_max : &fk_combine_min});
}
