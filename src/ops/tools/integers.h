/* Integers in a run, where a tensor has 32 bits for each. */
#ifndef FK_OPS_TOOLS_INTEGERS_H
#define FK_OPS_TOOLS_INTEGERS_H

#include "graph/build/op.h"

static inline bool fk_is_narrow_integer(const fk_value *value)
{
    return fk_type_of(value) == FK_TYPE_INT32 && fk_value_type(value) != FK_TYPE_INT32;
}

/* For two inputs that ONNX gives one type. The wide integers mix, but a narrow one would leave open
 * where the result wraps. */
static inline void fk_op_refuse_narrow_mix(Op *op, const fk_value *a, const fk_value *b)
{
    if (fk_value_type(a) != fk_value_type(b) &&
        (fk_is_narrow_integer(a) || fk_is_narrow_integer(b)))
        fk_op_fail(op, FK_ERROR_TYPE, "its inputs must have one type, not %s and %s",
                   fk_type_name(fk_value_type(a)), fk_type_name(fk_value_type(b)));
}

/* Defines LEAST and MOST, for a narrow integer type. */
static inline void fk_op_define_range(OpKernel *kernel, fk_type type)
{
    fk_op_define(kernel, "LEAST=(%d)", (int)fk_type_info(type)->least);
    fk_op_define(kernel, "MOST=%d", (int)fk_type_info(type)->most);
}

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
