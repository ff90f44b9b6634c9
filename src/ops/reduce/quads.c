/* The numbers of glsl-lib/ops/reduce_quads.glsl. */
#include "ops/reduce/quads.h"

#include "base/integers.h"

enum {
    LARGEST_GROUP = 4, /* quads a step: a cache line */
    SHORTEST_PART = 16,
    LONGEST_PART = 256
};

bool fk_op_can_reduce_quads(const Op *op)
{
    return fk_longest_loop(&op->limits) >= 2 * LONGEST_PART;
}

/* Gives the reducer its shape, its steps and the axis of its parts. */
static void define_steps(Reducer *reducer, Dims dims, unsigned axes, int quad_axis)
{
    int is_reduced[FK_MAX_RANK], spans[FK_MAX_RANK], outer = 0, group = 0;
    /* Along one axis, a program for all lengths is nearly as fast. */
    bool is_general = reducer->kernel.op->shares_programs && !(axes & (axes - 1));
    reducer->shape = dims;
    reducer->loop.steps = 1;
    for (int axis = dims.rank - 1; axis >= 0; axis--) {
        spans[axis] = 1;
        is_reduced[axis] = (int)(axes >> axis & 1);
        if (!is_reduced[axis])
            continue;
        int64_t span = fk_divide_up(dims.sizes[axis], axis == quad_axis ? QUAD : 1);
        if (!group) {
            reducer->parts.axis = axis;
            group = is_general ? LARGEST_GROUP
                               : (int)fk_divide_up(span, fk_divide_up(span, LARGEST_GROUP));
            span = fk_divide_up(span, group);
        }
        outer = axis;
        spans[axis] = (int)span;
        reducer->loop.steps *= (int)span;
        reducer->shape.sizes[axis] = 1;
    }
    OpKernel *kernel = &reducer->kernel;
    fk_op_define_ints(kernel, "IS_REDUCED", is_reduced, dims.rank);
    fk_op_define_ints(kernel, "SPAN", spans, dims.rank);
    fk_op_define(kernel, "OUTER=%d", outer);
    fk_op_define(kernel, "INNER=%d", reducer->parts.axis);
    fk_op_define(kernel, "GROUP=%d", group);
    fk_op_define(kernel, "IS_GENERAL=%d", is_general);
}

static int innermost_axis(const Dims *dims)
{
    int axis = dims->rank - 1;
    while (axis > 0 && dims->sizes[axis] == 1)
        axis--;
    return axis;
}

Reducer fk_quads_reducer(Op *op, fk_value *x, unsigned axes, int quad_axis,
                         const Combiner *combiner)
{
    Reducer reducer = {.kernel = {.op = op, .file = "reduce_quads.glsl"},
                       .combiner = combiner,
                       .loop = {.shortest_part = SHORTEST_PART, .longest_part = LONGEST_PART}};
    OpKernel *kernel = &reducer.kernel;
    bool reduces_quads = axes >> quad_axis & 1;
    /* On a CPU, a second draw and its program cost more than a network's short sums do. */
    if (fk_op_favours_strips(op)) {
        reducer.loop.shortest_part = LONGEST_PART;
        reducer.loop.longest_part = 2 * LONGEST_PART;
    }
    fk_op_bind_quads(kernel, "X", x, quad_axis);
    fk_op_define_kept_loop(kernel);
    fk_op_define(kernel, "QUAD_AXIS=%d", quad_axis);
    fk_op_define(kernel, "REDUCES_QUADS=%d", reduces_quads);
    fk_op_define_combiner(kernel, combiner, FK_TYPE_FLOAT32);
    define_steps(&reducer, fk_dims_of(x), axes, quad_axis);
    reducer.loop.fragments =
        fk_op_product(op, &reducer.shape, 0, reducer.shape.rank) / (double)QUAD;

    /* Where the quads themselves are reduced, the output takes new ones. It is never larger than
     * the input, so it fits. */
    reducer.parts.shape = reducer.shape;
    reducer.parts.blocks = fk_layout_quads(reduces_quads ? reducer.parts.axis : quad_axis, 1);
    kernel->hints.blocks =
        fk_layout_quads(reduces_quads ? innermost_axis(&reducer.shape) : quad_axis, 1);
    return reducer;
}

void fk_op_define_kept_loop(OpKernel *kernel)
{
    fk_op_define(kernel, "HAS_FEW_REGISTERS=%d", kernel->op->tuning.registers > 0);
    fk_op_set_ints(kernel, "no_trips", &(int32_t){0}, 1);
}
