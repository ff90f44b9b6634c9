/* Epilogues: the scales, biases and activations that follow a tuned convolution.
 *
 * Exporters write these in many ways, and each way would be a program of its own, with the whole
 * convolution in it. So their constants are combined on the host, and one node takes the place of
 * the chain. With y = sum * scale[channel] + bias[channel], it computes one of
 *
 *     clamp(y, low, high)                          as for Relu, Clip and HardSigmoid
 *     y * clamp(y * a + b, low, high) * c + d      as for HardSwish, however that is spelled
 *
 * Each step is a new node that reads the sums. The node before it is dead unless another reads it.
 *
 * The functions that take a step give NULL if they cannot, and the caller then emits its own. */
#ifndef FK_OPS_TOOLS_EPILOGUE_H
#define FK_OPS_TOOLS_EPILOGUE_H

#include "graph/build/op.h"

/* Lets one follow these sums, whose axis 1 has the channels. `form` is one of notes.h. */
void fk_begin_epilogue(Op *op, fk_value *sums, unsigned form);

/* In a network, gives bare sums one that changes nothing, so that they share others' programs. */
fk_value *fk_with_epilogue(Op *op, fk_value *y);

/* `function` is as in unary.glsl and binary.glsl. */
fk_value *fk_fold_unary(Op *op, const char *function, fk_value *x);
fk_value *fk_fold_binary(Op *op, const char *function, fk_value *a, fk_value *b);

/* Either bound may be NULL. */
fk_value *fk_fold_clip(Op *op, fk_value *x, fk_value *low, fk_value *high);

typedef struct BatchNorm {
    fk_value *scale, *bias, *mean, *variance; /* each broadcasts to the input */
    float epsilon;
} BatchNorm;

fk_value *fk_fold_batch_norm(Op *op, fk_value *x, const BatchNorm *norm);

#endif
