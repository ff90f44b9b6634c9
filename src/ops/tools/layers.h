/* The planners behind fk_network_ops. */
#ifndef FK_OPS_TOOLS_LAYERS_H
#define FK_OPS_TOOLS_LAYERS_H

#include "graph/build/op.h"

/* convolution.c */
void fk_plan_conv(Op *op);
void fk_plan_conv_transpose(Op *op);

/* matmul.c */
void fk_plan_gemm(Op *op);
void fk_plan_matmul(Op *op);

/* normalization.c */
void fk_plan_batch_normalization(Op *op);
void fk_plan_instance_normalization(Op *op);
void fk_plan_layer_normalization(Op *op);
void fk_plan_lrn(Op *op);
void fk_plan_mean_variance_normalization(Op *op);

/* pooling.c */
void fk_plan_average_pool(Op *op);
void fk_plan_global_average_pool(Op *op);
void fk_plan_global_max_pool(Op *op);
void fk_plan_max_pool(Op *op);

/* A float input of one number a channel, shaped to broadcast against an image of this rank. */
fk_value *fk_op_per_channel(Op *op, int index, const char *name, int channels, int rank);

/* Fails unless the value broadcasts to the shape. */
void fk_op_check_broadcasts(Op *op, const char *name, const fk_value *value, Dims shape);

/* alpha * a + beta * b, with the shape and the type of `a`. `b` may be NULL. */
fk_value *fk_op_weighted_sum(Op *op, float alpha, fk_value *a, float beta, fk_value *b);

#endif
