/* Exact sums of the products of 8-bit integers, less their zero points.
 *
 * The tuned kernels work on floats, whose sums of whole numbers are exact below 2^24. The types and
 * the zero points tell how many products stay below that. A longer sum is cut into such parts,
 * which one tuned kernel computes side by side and which are then added as integers. Where it does
 * not divide, or no kernel is tuned, a plain kernel adds integers throughout. */
#ifndef FK_OPS_LAYERS_WHOLE_SUMS_H
#define FK_OPS_LAYERS_WHOLE_SUMS_H

#include "ops/layers/coefficients.h"

typedef struct ByteFactor {
    fk_value *value; /* int8 or uint8 */
    Coefficient zero_point;
} ByteFactor;

/* Each gives an int32, or a float32 that holds whole numbers. */

/* Both have a rank of 2 or more. */
fk_value *fk_op_whole_matmul(Op *op, ByteFactor a, ByteFactor b);

/* It takes the attributes of Conv from the operator. */
fk_value *fk_op_whole_conv(Op *op, ByteFactor x, ByteFactor w);

#endif
