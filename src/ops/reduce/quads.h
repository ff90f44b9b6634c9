/* The tuned reduction of whole axes, which reads four elements at a fetch. */
#ifndef FK_OPS_REDUCE_QUADS_H
#define FK_OPS_REDUCE_QUADS_H

#include "ops/reduce/reducer.h"

/* Whether the loop budget is enough for it. */
bool fk_op_can_reduce_quads(const Op *op);

/* Of the axes whose bits are set, which the result keeps. The combiner takes floats, and commutes.
 * MAP is for the caller to define, and Centre to bind if there is one. */
Reducer fk_quads_reducer(Op *op, fk_value *x, unsigned axes, int quad_axis,
                         const Combiner *combiner);

/* For a kernel that includes kept_loop.glsl. */
void fk_op_define_kept_loop(OpKernel *kernel);

#endif
