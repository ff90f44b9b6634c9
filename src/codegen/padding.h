/* Which slots and texels of the output hold no element, and the conditions that keep a kernel from
 * running there. With uniform sizes, "may" is said of any shape that the text serves. */
#ifndef FK_CODEGEN_PADDING_H
#define FK_CODEGEN_PADDING_H

#include "codegen/address.h"

/* Whether the slot holds an element in any texel, for this very shape. */
bool fk_holds_elements(const Grid *grid, int slot);

/* Whether it may, so that the text needs code for it. */
bool fk_is_written(const Code *code, const Grid *grid, int slot);

/* Whether some texels may hold fewer elements than others. */
bool fk_may_be_ragged(const Code *code, const Grid *grid);

bool fk_may_have_spare(const Code *code, const Grid *grid);

/* What holds unless the texel's slot lies beyond the end of an axis; NULL if it never does. */
Expr *fk_within_axes(Code *code, const Grid *grid, const Indices *texel, int slot);

/* What holds unless the texel of this number is a spare one. */
Expr *fk_within_tensor(Code *code, const Grid *grid, Expr *number);

#endif
