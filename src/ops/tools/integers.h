/* Integers in a run, where a tensor has 32 bits for each. */
#ifndef FK_OPS_TOOLS_INTEGERS_H
#define FK_OPS_TOOLS_INTEGERS_H

#include "graph/build/op.h"

/* Whether a result of this type is wrong once it leaves the range of the device's integers. An
 * int32 wraps instead, if the device has all of its bits. */
static inline bool fk_op_must_fit(const Op *op, fk_type type)
{
    return !op->unchecked &&
           (type == FK_TYPE_INT64 || (type == FK_TYPE_INT32 && op->limits.int_bits < 31));
}

/* Turns on the expectations of glsl-lib/ops/integers.glsl. */
static inline void fk_op_expect_fit(OpKernel *kernel)
{
    fk_op_define(kernel, "INT_BITS=%d", kernel->op->limits.int_bits);
}

#endif
