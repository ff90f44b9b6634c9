/* Fast Fourier transforms of any length, on glsl-lib/ops/fourier.glsl. */
#ifndef FK_OPS_LAYERS_FOURIER_H
#define FK_OPS_LAYERS_FOURIER_H

#include "graph/build/op.h"

/* Of a transform or a window, whose table the host has to compute. */
enum { LONGEST_TRANSFORM = 1 << 24 };

typedef struct Fourier {
    int axis;
    int length;       /* The input is cut to it, or padded with zeros. */
    bool is_inverse;  /* which also divides by the length */
    bool is_onesided; /* The spectrum is the first half of a real signal's. */
    fk_value *window; /* [length, 1], for the input; may be NULL */
} Fourier;

/* The last axis of `x` and of the result has a real number, or the two parts of a complex one. */
fk_value *fk_op_fourier(Op *op, fk_value *x, Fourier fourier);

#endif
