/* Sizes in our own code: constants, or variables if the shader is to serve many shapes.
 *
 * Two sizes are one variable only if they come from one place. Were equal values enough, the text
 * would depend on which sizes happen to be equal. */
#ifndef FK_CODEGEN_SIZES_H
#define FK_CODEGEN_SIZES_H

#include "codegen/code.h"

/* The variable for a size, which is that of an earlier call with this `origin`, unless it is NULL.
 * Valid until the next call. NULL if there are too many. */
const SizeVariable *fk_size_variable(Module *module, const void *origin, int value);

/* A size that is known by its place. */
Expr *fk_size(Code *code, const int *size);
Expr *fk_inverse_size(Code *code, const int *size); /* 1.0 over it */

/* One that has no place, and so a variable of its own. */
Expr *fk_derived_size(Code *code, int value);

#endif
