/* The tuned kind of reduction: a block kernel on floats, which has its own loops. It is cut into
 * parts as a @reduce is; dispatch/split.h explains the words. */
#ifndef FK_OPS_REDUCE_REDUCER_H
#define FK_OPS_REDUCE_REDUCER_H

#include "ops/reduce/combiner.h"

typedef struct Reducer {
    OpKernel kernel; /* Its hints are for the result. */
    Dims shape;
    const Combiner *combiner;
    LongLoop loop;

    /* What the kernel writes instead, if PARTS is above 1. */
    struct {
        Dims shape; /* but for its size on `axis` */
        int axis;
        fk_layout blocks; /* They are merged by quads, so the combiner must commute. */
    } parts;
} Reducer;

/* As one kernel, or else in parts that others merge. It defines STEP_COUNT, PARTS, RUNS and
 * RUN_LENGTH. */
fk_value *fk_op_emit_reducer(Reducer reducer);

#endif
