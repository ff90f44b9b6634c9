/* What several layers of neural networks need. */
#ifndef FK_OPS_TOOLS_LAYERS_H
#define FK_OPS_TOOLS_LAYERS_H

#include "graph/build/op.h"

/* A float input of one number a channel, shaped to broadcast against an image of this rank. */
fk_value *fk_op_per_channel(Op *op, int index, const char *name, int channels, int rank);

/* Fails unless the value broadcasts to the shape. */
void fk_op_check_broadcasts(Op *op, const char *name, const fk_value *value, Dims shape);

/* alpha * a + beta * b, with the shape and the type of `a`. `b` may be NULL. */
fk_value *fk_op_weighted_sum(Op *op, float alpha, fk_value *a, float beta, fk_value *b);

#endif
