/* Convolutions in strips of consecutive pixels, whose programs serve many layers: see
 * glsl-lib/ops/conv_strips.glsl. */
#ifndef FK_OPS_CONVOLUTION_STRIPS_H
#define FK_OPS_CONVOLUTION_STRIPS_H

#include "ops/tools/convolution.h"

/* The sums, as [N, M, pixels, 1]; NULL if blocks of rows suit it better. */
fk_value *fk_op_convolve_in_strips(Op *op, const ImageConvolution *conv);

#endif
