/* Zeros that Pad has put around an image, which a window over it can take as its own padding. */
#ifndef FK_OPS_TOOLS_PADDING_H
#define FK_OPS_TOOLS_PADDING_H

#include "ops/tools/window.h"

/* `padded` is `inner` among zeros, from `before` on. */
void fk_note_zero_padding(Op *op, fk_value *padded, fk_value *inner, const int *before);

/* Gives what the window, which has its places on `x`, is to read: `x`, or what lies within its
 * zeros. Then it has moved those into its padding. */
fk_value *fk_absorb_padding(fk_value *x, Window *window);

#endif
