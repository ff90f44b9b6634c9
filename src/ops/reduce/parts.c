/* The one place where an operator's reduction becomes several kernels. */
#include "ops/reduce/parts.h"

#include "ops/reduce/quads.h"

enum { SHORTEST_NEST_PART = 256 };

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

static Reducer nest_reducer(OpKernel *kernel, Nest nest)
{
    define_nest(kernel, &nest);
    int elements = fk_op_product(kernel->op, &nest.shape, 0, nest.shape.rank);
    int width = nest.combiner->width;
    Dims rows = {width > 1 ? 3 : 2, {1, elements, width}};
    /* Its steps are a fetch or two each, which seldom repays a program for merging. */
    LongLoop loop = {.steps = fk_op_product(kernel->op, &nest.loops, 0, nest.loops.rank),
                     .fragments = (double)elements * width / QUAD,
                     .shortest_part = SHORTEST_NEST_PART,
                     .stays_whole = true,
                     .is_balanced = nest.is_balanced};
    Dims shape = width > 1 ? rows : nest.shape;
    return (Reducer){*kernel, shape, nest.type, nest.combiner, loop, .parts.shape = rows};
}

/* What merges the parts that a reducer has written. */
static Reducer merger_of(const Reducer *reducer, fk_value *parts)
{
    Op *op = reducer->kernel.op;
    if (reducer->parts.blocks) {
        int quad_axis = fk_quad_axis(reducer->parts.blocks, fk_value_shape(parts));
        Reducer merger =
            fk_quads_reducer(op, parts, 1U << reducer->parts.axis, quad_axis, reducer->combiner);
        fk_op_define(&merger.kernel, "MAP=value");
        return merger;
    }
    OpKernel kernel = {.op = op, .file = "merge.glsl"};
    fk_op_bind(&kernel, "Parts", parts);
    Dims rows = fk_dims_of(parts), elements = {1, {rows.sizes[1]}};
    return nest_reducer(&kernel, (Nest){reducer->combiner->width > 1 ? elements : reducer->shape,
                                        reducer->type, .loops = {1, {rows.sizes[0]}},
                                        .combiner = reducer->combiner});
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
        return fk_op_emit(kernel, reducer.shape, reducer.type);

    bool is_partial = kernel->hints.is_partial;
    kernel->hints = (Hints){.is_partial = true, .blocks = reducer.parts.blocks};
    reducer.parts.shape.sizes[reducer.parts.axis] = split.parts;
    Reducer merger = merger_of(&reducer, fk_op_emit(kernel, reducer.parts.shape, reducer.type));
    merger.kernel.hints.is_partial = is_partial;
    merger.loop.is_balanced = reducer.loop.is_balanced;
    return fk_op_reshape(op, fk_op_emit_reducer(merger), reducer.shape);
}

fk_value *fk_op_emit_nest(OpKernel *kernel, Nest nest)
{
    if (fk_op_suits_host(kernel, nest.shape, nest.type))
        return fk_op_compute(kernel, nest.shape, nest.type);
    return fk_op_emit_reducer(nest_reducer(kernel, nest));
}

void fk_op_define_kept_loop(OpKernel *kernel)
{
    fk_op_define(kernel, "HAS_FEW_REGISTERS=%d", kernel->op->tuning.registers > 0);
    fk_op_set_ints(kernel, "no_trips", &(int32_t){0}, 1);
}
