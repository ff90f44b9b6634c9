/* Finding and sorting the best elements along an axis, on the device. */
#ifndef FK_OPS_PLACES_TOP_K_H
#define FK_OPS_PLACES_TOP_K_H

#include "graph/build/op.h"

typedef struct TopElements {
    fk_value *values, *places;
} TopElements;

/* In the order of glsl-lib/ops/ranking.glsl. `count` is from 0 to the size of the axis. */
TopElements fk_op_top_k(Op *op, fk_value *x, int axis, int count, bool takes_largest);

#endif
