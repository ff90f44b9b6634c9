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

/* The shape in which a list broadcasts along an axis that has so many after it. */
Dims fk_list_before(int size, int later_axes);

typedef struct Quantisation {
    Coefficient scale, zero_point;
    int axis, block_size; /* The size is 0 unless blocks along the axis share coefficients. */
} Quantisation;

/* Sets up a kernel on glsl-lib/ops/coefficients.glsl. */
OpKernel fk_conversion_kernel(Op *op, const char *file, fk_value *x, const Quantisation *by);

/* Defines the macro as a read of an input of that name, or as the uniform. */
void fk_op_bind_scale(OpKernel *kernel, const char *macro, const char *input, const char *uniform,
                      Coefficient scale);

/* Likewise on dequantise.glsl, with the hint that lets other kernels read the bytes. */
OpKernel fk_dequantising_kernel(Op *op, fk_value *x, const Quantisation *by);

/* For a product of the operator's first two inputs. Weights with a scale for each index of an axis
 * that is kept cannot be read from their bytes. If the other factor is, the first function replaces
 * the weights by ones without the scales, and returns those; else NULL. The second applies what it
 * has returned to an axis of the sums. */
fk_value *fk_op_take_out_scales(Op *op, int axis);
fk_value *fk_op_put_back_scales(Op *op, fk_value *sums, fk_value *scales, int axis);

#endif
