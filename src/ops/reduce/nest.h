/* The plain kind of reduction, for any device and type: a @reduce kernel on glsl-lib/ops/nest.glsl,
 * which takes a step for each trip of a nest of loops, in row-major order. */
#ifndef FK_OPS_REDUCE_NEST_H
#define FK_OPS_REDUCE_NEST_H

#include "ops/reduce/combiner.h"

typedef struct Nest {
    Dims shape;
    fk_type type;
    Dims loops; /* the trips of each, the innermost last */
    const Combiner *combiner;
} Nest;

/* If the combiner takes vectors, the result is [elements of the shape, width]. */
fk_value *fk_op_emit_nest(OpKernel *kernel, Nest nest);

#endif
