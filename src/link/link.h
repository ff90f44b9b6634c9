/* Linking, as the passes see it. */
#ifndef FK_LINK_LINK_H
#define FK_LINK_LINK_H

#include "glsl/tree/tree.h"

/* Finds what `module->main` reaches, parsing library bodies as they are reached, and sets the
 * module's `functions` and `globals`, and each function's `callees`. It costs one walk of the
 * tree; call it again after adding or removing calls. A pass may also call functions and use
 * globals of its own making: being reached is all it takes to be written. */
void fk_link(Module *module);

/* A call of one of our own routines, chosen by name and by the arguments' types; NULL if there is
 * no such overload. Its body is there after the next fk_link. Routines whose names start with
 * "fk_" are hidden from kernels. */
Expr *fk_link_call(Module *module, const char *name, Expr *const *args, int count, Location at);

/* A global variable, or a struct, that our own libraries have. */
Var *fk_link_global(Module *module, const char *name);
const Type *fk_link_type(Module *module, const char *name);

#endif
