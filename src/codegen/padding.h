/* Which slots and texels of the output hold no element, and the conditions that keep a kernel from
 * running there. With uniform sizes, "may" is said of any shape that the text serves. */
#ifndef FK_CODEGEN_PADDING_H
#define FK_CODEGEN_PADDING_H

#include "codegen/address.h"

typedef struct Padding {
    Code *code;
    const Grid *grid;
    bool has_many_slots; /* so that shapes which need no guards are worth a text of their own */
} Padding;

/* Whether the slot holds an element in any texel, for this very shape. */
bool fk_holds_elements(const Grid *grid, int slot);

/* Whether it may, so that the text needs code for it. */
bool fk_is_written(Padding padding, int slot);

/* Whether some texels may hold fewer elements than others. */
bool fk_may_be_ragged(Padding padding);

bool fk_may_have_spare(Padding padding);

/* What holds unless the texel's slot lies beyond the end of the axis; NULL if it never does. */
const char *fk_within_axis(Padding padding, const Indices *texel, int slot, int axis);

/* What holds unless the texel of this number is a spare one. */
const char *fk_within_tensor(Padding padding, const char *number);

#endif
