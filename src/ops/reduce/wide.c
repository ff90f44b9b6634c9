/* A wide total is a reduction of vectors, the digits, and a kernel that finishes it. */
#include "ops/reduce/wide.h"

#include "ops/tools/integers.h"

static const Combiner wide_sum = {"add", "@include \"wide.glsl\"", 4, {0}, "add"};
static const Combiner wide_product = {"multiply", "@include \"wide.glsl\"", 4, {1}, "multiply"};

fk_value *fk_op_emit_wide_nest(OpKernel *kernel, Nest nest, const char *finish)
{
    Op *op = kernel->op;
    if (fk_op_suits_host(kernel, nest.shape, nest.type))
        return fk_op_compute(kernel, nest.shape, nest.type);

    Nest digits = nest;
    digits.type = FK_TYPE_FLOAT32;
    digits.combiner = nest.combiner == &fk_combine_product ? &wide_product : &wide_sum;
    fk_op_define(kernel, "IS_WIDE");
    fk_value *totals = fk_op_emit_nest(kernel, digits);

    OpKernel last = {.op = op, .file = "wide_finish.glsl"};
    fk_op_bind(&last, "Totals", totals);
    fk_op_define(&last, "FINISH=%s", finish);
    fk_op_define(&last, "COUNT=%d", fk_op_product(op, &nest.loops, 0, nest.loops.rank));
    fk_op_expect_fit(&last);
    Dims list = {1, {fk_dims_of(totals).sizes[0]}};
    return fk_op_reshape(op, fk_op_emit(&last, list, nest.type), nest.shape);
}
