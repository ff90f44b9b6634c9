/* ConvTranspose as tuned convolutions. The outputs whose indices leave one remainder by the strides
 * are a *phase*, and each phase is a plain convolution with some of the taps. */
#ifndef FK_OPS_CONVOLUTION_PHASES_H
#define FK_OPS_CONVOLUTION_PHASES_H

#include "ops/tools/window.h"

/* Of inputs 0 and 1, with the window's padding cut off in front. NULL if that would not pay. */
fk_value *fk_op_convolve_by_phases(Op *op, const Window *window, int groups, Dims shape);

#endif
