/* Fitting a shader to the way that it is drawn. */
#ifndef FK_PASSES_FIT_FIT_H
#define FK_PASSES_FIT_FIT_H

#include "glsl/tree/tree.h"

bool fk_pass_position(Module *module, Function *main);
bool fk_pass_bypass(Module *module, Function *main);
bool fk_pass_compile_once(Module *module, Function *main);

#endif
