#include "ops/reduce/nest.h"

/* A kernel sees a scalar as one element on one axis. */
static Dims with_an_axis(Dims dims)
{
    return dims.rank ? dims : (Dims){1, {1}};
}

static void define_nest(OpKernel *kernel, const Nest *nest)
{
    Dims result = with_an_axis(nest->shape), loops = with_an_axis(nest->loops);
    int outermost = 0;
    while (outermost < loops.rank - 1 && loops.sizes[outermost] == 1)
        outermost++;
    fk_op_define(kernel, "RESULT_RANK=%d", result.rank);
    fk_op_define_ints(kernel, "RESULT_DIM", result.sizes, result.rank);
    fk_op_define(kernel, "LOOP_RANK=%d", loops.rank);
    fk_op_define_ints(kernel, "TRIPS", loops.sizes, loops.rank);
    fk_op_define(kernel, "OUTERMOST=%d", outermost);
    fk_op_define_combiner(kernel, nest->combiner, nest->type);
}

/* Each of its steps divides to find its place, so unrolling them shares no fetches. */
static bool is_large_window(const Dims *loops, int steps)
{
    enum { FEW_STEPS = 32 };
    for (int axis = 0; axis < loops->rank; axis++)
        if (loops->sizes[axis] == steps)
            return false;
    return steps > FEW_STEPS;
}

fk_value *fk_op_emit_nest(OpKernel *kernel, Nest nest)
{
    if (fk_op_suits_host(kernel, nest.shape, nest.type))
        return fk_op_compute(kernel, nest.shape, nest.type);
    Op *op = kernel->op;
    int steps = fk_op_product(op, &nest.loops, 0, nest.loops.rank), width = nest.combiner->width;
    /* The steps take an axis, and so does a vector. */
    bool is_list = width > 1 || nest.shape.rank == FK_MAX_RANK;
    Dims list = {1, {fk_op_product(op, &nest.shape, 0, nest.shape.rank)}};
    define_nest(kernel, &nest);
    fk_op_define(kernel, "STEP_COUNT=%d", steps);
    fk_op_define(kernel, "IS_LIST=%d", is_list);
    kernel->steps = steps ? steps : 1;
    kernel->twin = NULL;
    kernel->hints.keeps_loops = op->tuning.registers && is_large_window(&nest.loops, steps);
    fk_value *result =
        fk_op_emit(kernel, is_list ? fk_with_width(list, width) : nest.shape, nest.type);
    return is_list && width == 1 ? fk_op_reshape(op, result, nest.shape) : result;
}
