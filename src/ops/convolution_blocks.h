/* Tuned convolutions: which can be, and those in blocks of several rows by four features. */
#ifndef FK_OPS_CONVOLUTION_BLOCKS_H
#define FK_OPS_CONVOLUTION_BLOCKS_H

#include "ops/tools/window.h"

/* Convolves `x` with input 1 into a result of this shape; NULL if blocks do not suit them. On
 * the channel axis, the window spans a group, and has a place for each. */
fk_value *fk_op_convolve_in_blocks(Op *op, fk_value *x, const Window *window, Dims shape);

#endif
