/* Sums of squares, as exporters spell out a normalisation: Sub, then Pow or Mul, then a reduction.
 * That can square and subtract as it reads, which saves a draw and a program for each. */
#ifndef FK_OPS_TOOLS_SQUARES_H
#define FK_OPS_TOOLS_SQUARES_H

#include "ops/tools/window.h"

/* Notes it on `y`, if that is a square or a difference. `function` is as in binary.glsl. */
void fk_note_square(Op *op, fk_value *y, const char *function, fk_value *a, fk_value *b);

/* A value as (x - centre)^2. */
typedef struct Squared {
    fk_value *x;      /* NULL if it is no square */
    fk_value *centre; /* one for each place of the window; may be NULL */
} Squared;

Squared fk_as_squared(const fk_value *value, const Window *window);

#endif
