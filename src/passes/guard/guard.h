/* Safe math and the checked mode. */
#ifndef FK_PASSES_GUARD_GUARD_H
#define FK_PASSES_GUARD_GUARD_H

#include "glsl/tree/tree.h"

/* For a module that is safe, checked or both: guards each operation of the function whose result
 * GLSL leaves undefined. It runs once for each function that is not trusted, callees first, after
 * inlining and folding and before lowering. True if the module needs linking again. */
bool fk_pass_guard(Module *module, Function *function);

#endif
