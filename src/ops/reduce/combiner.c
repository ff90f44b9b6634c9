/* The common combiners, and handing one to a kernel. */
#include "ops/reduce/combiner.h"

#include <math.h>

const Combiner fk_combine_sum = {"plus", "T plus(T a, T b) { return a + b; }", 1, {0}, "add"};
const Combiner fk_combine_product = {"times", "T times(T a, T b) { return a * b; }", 1, {1}, "mul"};
const Combiner fk_combine_max = {"maximum", "@include \"math.glsl\"", 1, {-INFINITY}, "max"};
const Combiner fk_combine_min = {"minimum", "@include \"math.glsl\"", 1, {INFINITY}, "min"};

static void set_identity(OpKernel *kernel, const Combiner *combiner, fk_type type)
{
    double bound = ldexp(1, kernel->op->limits.int_bits);
    double least = fmax((double)fk_type_info(type)->least, -bound);
    double most = fmin((double)fk_type_info(type)->most, bound - 1);
    float floats[COUNT_OF(combiner->identity)];
    int32_t ints[COUNT_OF(combiner->identity)];
    for (int i = 0; i < combiner->width; i++) {
        floats[i] = (float)combiner->identity[i];
        ints[i] = (int32_t)fmin(fmax(combiner->identity[i], least), most);
    }
    if (type == FK_TYPE_FLOAT32)
        fk_op_set_floats(kernel, "identity", floats, combiner->width);
    else
        fk_op_set_ints(kernel, "identity", ints, combiner->width);
}

void fk_op_define_combiner(OpKernel *kernel, const Combiner *combiner, fk_type type)
{
    kernel->given = combiner->source;
    fk_op_define(kernel, "COMBINE=%s", combiner->function);
    fk_op_define(kernel, "COMBINATION=%s", combiner->combination);
    if (combiner->width == 1)
        fk_op_define(kernel, "Operand=T");
    else
        fk_op_define(kernel, "Operand=%svec%d", type == FK_TYPE_FLOAT32 ? "" : "i",
                     combiner->width);
    set_identity(kernel, combiner, type);
}
