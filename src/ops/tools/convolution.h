/* What the tuned kernels for Conv have in common: see glsl-lib/ops/conv_weights.glsl. */
#ifndef FK_OPS_TOOLS_CONVOLUTION_H
#define FK_OPS_TOOLS_CONVOLUTION_H

#include "ops/tools/window.h"

enum { ROW_AXIS = FIRST_SPATIAL_AXIS, COLUMN_AXIS, IMAGE_RANK };

/* On the channel axis, the window spans a group, and has a place for each. */
typedef struct ImageConvolution {
    fk_value *x, *w;
    Window window;
    Dims shape; /* of the result */
} ImageConvolution;

bool fk_is_depthwise(const ImageConvolution *conv);

/* The axis of W that is read by quads. */
int fk_axis_of_weights(const ImageConvolution *conv);

/* A kernel with X and W bound in these shapes, which keep their first two axes. */
OpKernel fk_convolution_kernel(Op *op, const char *file, const ImageConvolution *conv, Dims x,
                               Dims w);

#endif
