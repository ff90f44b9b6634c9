/* The scales and zero points of quantised tensors, and the kernels that apply them. */
#ifndef FK_OPS_LAYERS_COEFFICIENTS_H
#define FK_OPS_LAYERS_COEFFICIENTS_H

#include "graph/build/op.h"

/* A scale or a zero point. One that is known goes in as a uniform, which takes no texture and no
 * fetch, and leaves the program the same for all the layers of a model. */
typedef struct Coefficient {
    fk_value *value;   /* shaped to broadcast, or to be read by blocks; NULL if it is known */
    HostNumber number; /* that then stands for all */
} Coefficient;

/* An input, seen in a shape of as many elements. A zero point that is left out is 0. */
Coefficient fk_op_scale(Op *op, int index, Dims shape);
Coefficient fk_op_zero_point(Op *op, int index, Dims shape);

typedef struct Quantisation {
    Coefficient scale, zero_point;
    int axis, block_size; /* The size is 0 unless blocks along the axis share coefficients. */
} Quantisation;

/* Sets up a kernel on glsl-lib/ops/coefficients.glsl. */
OpKernel fk_conversion_kernel(Op *op, const char *file, fk_value *x, const Quantisation *by);

/* Defines the macro as a read of an input of that name, or as the uniform. */
void fk_op_bind_scale(OpKernel *kernel, const char *macro, const char *input, const char *uniform,
                      Coefficient scale);

#endif
