/* Holding a driver to float arithmetic as it is written, with its NaNs and infinities.
 * docs/targets.md says what that promises. */
#ifndef FK_PASSES_FLOATS_FLOATS_H
#define FK_PASSES_FLOATS_FLOATS_H

#include "glsl/tree/tree.h"

bool fk_pass_hide_zeros(Module *module, Function *function);
bool fk_pass_opaque(Module *module, Function *main);
bool fk_pass_anchor(Module *module, Function *main);
bool fk_pass_forbid_fast_math(Module *module, Function *main);

/* Whether the node computes with floats, or compares them. (anchor.c) */
bool fk_is_float_operation(const Expr *expr);

/* Starts `main` by storing the value in the first output, if there is one, and returns that.
 * (anchor.c) */
Var *fk_store_in_vain(Module *module, Function *main, Expr *value);

#endif
