#include "ops/reduce/quads.h"

/* What merges the parts that a reducer has written. */
static Reducer merger_of(const Reducer *reducer, fk_value *parts)
{
    int quad_axis = fk_quad_axis(reducer->parts.blocks, fk_value_shape(parts));
    Reducer merger = fk_quads_reducer(reducer->kernel.op, parts, 1U << reducer->parts.axis,
                                      quad_axis, reducer->combiner);
    fk_op_define(&merger.kernel, "MAP=value");
    return merger;
}

fk_value *fk_op_emit_reducer(Reducer reducer)
{
    OpKernel *kernel = &reducer.kernel;
    Op *op = kernel->op;
    LoopSplit split = fk_split_loop(&reducer.loop, &op->limits, &op->tuning);
    fk_op_define(kernel, "STEP_COUNT=%d", reducer.loop.steps);
    fk_op_define(kernel, "PARTS=%d", split.parts);
    fk_op_define(kernel, "RUNS=%d", split.runs);
    fk_op_define(kernel, "RUN_LENGTH=%d", split.run_length);
    if (split.parts == 1)
        return fk_op_emit(kernel, reducer.shape, FK_TYPE_FLOAT32);

    kernel->hints.blocks = reducer.parts.blocks;
    reducer.parts.shape.sizes[reducer.parts.axis] = split.parts;
    Reducer merger = merger_of(&reducer, fk_op_emit(kernel, reducer.parts.shape, FK_TYPE_FLOAT32));
    merger.loop.is_balanced = reducer.loop.is_balanced;
    return fk_op_reshape(op, fk_op_emit_reducer(merger), reducer.shape);
}
