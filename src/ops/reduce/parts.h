/* Emitting a reduction: as one kernel if the device allows, and else in parts that others merge. */
#ifndef FK_OPS_REDUCE_PARTS_H
#define FK_OPS_REDUCE_PARTS_H

#include "ops/reduce/reducer.h"

/* Defines STEP_COUNT, PARTS, RUNS and RUN_LENGTH. */
fk_value *fk_op_emit_reducer(Reducer reducer);

/* The plain kind of reducer: a kernel on glsl-lib/ops/nest.glsl, which takes a step for each trip
 * of a nest of loops, in row-major order. */
typedef struct Nest {
    Dims shape;
    fk_type type;
    Dims loops; /* the trips of each, the innermost last */
    const Combiner *combiner;
    bool is_balanced; /* as in LongLoop */
} Nest;

/* If the combiner takes vectors, the result is [1, elements of the shape, width]. */
fk_value *fk_op_emit_nest(OpKernel *kernel, Nest nest);

/* For a kernel that includes kept_loop.glsl. */
void fk_op_define_kept_loop(OpKernel *kernel);

#endif
