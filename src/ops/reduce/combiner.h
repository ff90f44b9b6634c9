/* What a reduction combines its steps with. */
#ifndef FK_OPS_REDUCE_COMBINER_H
#define FK_OPS_REDUCE_COMBINER_H

#include "graph/build/op.h"

/* A function `Operand f(Operand, Operand)` that is associative, and need not commute. Operand is
 * the kernel's T, or a vector of those. */
typedef struct Combiner {
    const char *function;
    const char *source;      /* GLSL that defines it, and may @include the files of glsl-lib/ops */
    int width;               /* of an Operand, from 1 to 4 */
    double identity[4];      /* For integers, it is clamped to the type's and the device's. */
    const char *combination; /* as @reduce knows it */
} Combiner;

/* Of one number. These commute, and keep a NaN. */
extern const Combiner fk_combine_sum, fk_combine_product, fk_combine_max, fk_combine_min;

static inline bool fk_is_extreme(const Combiner *combiner)
{
    return combiner == &fk_combine_max || combiner == &fk_combine_min;
}

/* Sets up what glsl-lib/ops/combine.glsl needs, in a kernel whose result is of this type. */
void fk_op_define_combiner(OpKernel *kernel, const Combiner *combiner, fk_type type);

#endif
