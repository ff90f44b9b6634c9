/* A constant mask that follows from a seed. */
#ifndef FK_OPS_TOOLS_RANDOM_MASK_H
#define FK_OPS_TOOLS_RANDOM_MASK_H

#include "graph/build/op.h"

/* Bools, of which about this ratio are false. They are those of ONNX's reference for the seed. */
fk_value *fk_op_random_mask(Op *op, Dims shape, uint32_t seed, float ratio);

#endif
