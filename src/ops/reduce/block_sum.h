/* Sums of products that a fragment computes for a whole block of the result, on
 * glsl-lib/ops/block_sum.glsl. */
#ifndef FK_OPS_REDUCE_BLOCK_SUM_H
#define FK_OPS_REDUCE_BLOCK_SUM_H

#include "graph/build/op.h"

typedef struct BlockSum {
    Dims shape;
    int quad_axis, layers; /* of a block */
    int steps;
    int longest_run; /* If it is set, a sum of so many steps is neither split nor taken in runs. */
} BlockSum;

/* What a step costs, in fetches. */
typedef struct StepCost {
    int per_row;
    int weights, overlap; /* for the whole block; the second are rows beyond its own */
    int writes;           /* for each row, where the sum is so short that its result counts too */
    bool has_padding;     /* around the rows */
    bool reads_layers;    /* The rows may come from the blocks of another kernel. */
} StepCost;

typedef struct BlockHeight {
    int layers;
    double fetches; /* of one step, for all the rows; infinite if even one row would spill */
} BlockHeight;

/* Whether `addends` in each element of this shape are enough work to repay blocks, whose layouts
 * may take draws of their own. `depth` is the size of the axis whose quads the sum reads. */
bool fk_op_repays_blocks(Op *op, Dims shape, int quad_axis, int depth, int addends);

/* Whether the device can compute such a result of floats in blocks. */
bool fk_op_has_room_for_blocks(const Op *op, Dims shape, int quad_axis, int addends);

/* The height that covers the rows at the least cost, of those that fit the device's registers. */
BlockHeight fk_op_choose_height(const Op *op, int rows, StepCost cost);

/* Emits the kernel, in parts if need be. */
fk_value *fk_op_block_sum(OpKernel *kernel, BlockSum sum);

#endif
