/* The activation functions of a recurrent layer, for glsl-lib/ops/activations.glsl. */
#ifndef FK_OPS_LAYERS_ACTIVATIONS_H
#define FK_OPS_LAYERS_ACTIVATIONS_H

#include "graph/build/op.h"

enum { MOST_ACTIVATIONS = 6 }; /* three for each direction */

typedef struct Activations {
    int count, per_direction;
    const char *names[MOST_ACTIVATIONS];
    float alphas[MOST_ACTIVATIONS], betas[MOST_ACTIVATIONS];
    float clip; /* infinite if there is none */
} Activations;

/* Reads activations, activation_alpha, activation_beta and clip. `defaults` lists the functions of
 * one direction, as the attribute would. */
Activations fk_op_read_activations(Op *op, const char *defaults, int directions);

void fk_op_define_activations(OpKernel *kernel, const Activations *activations);

#endif
