/* A kernel that combines many steps into each element, set up but for the number of its parts.
 * dispatch/split.h explains the words. */
#ifndef FK_OPS_REDUCE_REDUCER_H
#define FK_OPS_REDUCE_REDUCER_H

#include "ops/reduce/combiner.h"

typedef struct Reducer {
    OpKernel kernel; /* Its hints are for the result. */
    Dims shape;
    fk_type type;
    const Combiner *combiner;
    LongLoop loop;

    /* What the kernel writes instead, if PARTS is above 1. */
    struct {
        Dims shape; /* but for its size on `axis` */
        int axis;
        fk_layout blocks; /* Parts in blocks are merged by quads, so the combiner must commute. */
    } parts;
} Reducer;

#endif
