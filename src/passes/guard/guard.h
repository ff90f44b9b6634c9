/* Clamped indices, safe math, and the guards of a checker. They go where the module asks for them
 * and the prover has not ruled a fault out. */
#ifndef FK_PASSES_GUARD_GUARD_H
#define FK_PASSES_GUARD_GUARD_H

#include "glsl/tree/tree.h"

bool fk_pass_budget(Module *module, Function *main); /* flow.c */
bool fk_pass_meter(Module *module, Function *main);  /* meter.c */
bool fk_pass_guard(Module *module, Function *function);
bool fk_pass_guard_flow(Module *module, Function *function); /* flow.c */

#endif
