/* Clamped indices, safe math, and the guards of a checker. */
#ifndef FK_PASSES_GUARD_GUARD_H
#define FK_PASSES_GUARD_GUARD_H

#include "glsl/tree/tree.h"

/* Guards those operations of the function that the module asks for and fk_prove has not ruled out.
 * It runs once for each function, callees first, after inlining and folding and before lowering.
 * True if the module needs linking again. */
bool fk_pass_guard(Module *module, Function *function);

#endif
