/* Folds: kernels that combine many terms into each element, on glsl-lib/ops/nest.glsl. */
#ifndef FK_OPS_REDUCE_PARTS_H
#define FK_OPS_REDUCE_PARTS_H

#include "base/integers.h"
#include "graph/build/op.h"

typedef enum Combiner { COMBINE_SUM, COMBINE_PRODUCT, COMBINE_MAX, COMBINE_MIN } Combiner;

typedef struct Nest {
    Dims shape;
    fk_type type;
    Dims loops; /* the trips of each, the innermost last */
    Combiner combiner;
    bool is_partial;  /* as in Hints */
    bool is_balanced; /* A sum takes as many runs as a run has terms, which rounds least. */
    /* Integers are combined as in glsl-lib/ops/wide.glsl, and the function of this name in
     * wide_finish.glsl makes the result. NULL for a total that may wrap. */
    const char *wide_finish;
} Nest;

/* Emits the kernel: as one pass if its loops allow, and else in parts that later passes combine. */
fk_value *fk_op_emit_nest(OpKernel *kernel, Nest fold);

/* Sets up what glsl-lib/ops/combine.glsl needs. */
void fk_op_define_combiner(OpKernel *kernel, Combiner combiner, fk_type type);

/* The most terms that one element may loop over on this device; at least 2. */
int fk_op_longest_loop(const Op *op);

#endif
