/* Sums of products that a fragment computes for a whole block of the result, on
 * glsl-lib/ops/block_sum.glsl. */
#ifndef FK_OPS_REDUCE_BLOCK_SUM_H
#define FK_OPS_REDUCE_BLOCK_SUM_H

#include "graph/build/op.h"

typedef struct BlockSum {
    Dims shape;
    int quad_axis, layers; /* of a block */
    int steps;
} BlockSum;

/* What a step costs, in fetches. */
typedef struct StepCost {
    int per_row, shared;
} StepCost;

/* Whether the device can compute a float result of this shape in blocks, and `addends` in each
 * element are enough work to repay that: the layouts that blocks need may take draws of their own.
 * `depth` is the size of the axis whose quads the sum reads. */
bool fk_op_suits_blocks(Op *op, Dims shape, int quad_axis, int depth, int addends);

/* The number of layers that covers the rows at the least cost. */
int fk_op_choose_layers(const Op *op, int rows, StepCost cost);

/* Emits the kernel, in parts if need be. */
fk_value *fk_op_block_sum(OpKernel *kernel, BlockSum sum);

#endif
