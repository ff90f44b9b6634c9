/* Totals of integers that may pass beyond 32 bits on their way: see glsl-lib/ops/wide.glsl. */
#ifndef FK_OPS_REDUCE_WIDE_H
#define FK_OPS_REDUCE_WIDE_H

#include "ops/reduce/nest.h"

/* As fk_op_emit_nest, for a sum or a product. The kernel gets IS_WIDE, and the function `finish` of
 * wide_finish.glsl makes an integer of each total. */
fk_value *fk_op_emit_wide_nest(OpKernel *kernel, Nest nest, const char *finish);

#endif
