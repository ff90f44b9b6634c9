/* The passes that work on one function, in the order in which the pipeline runs them. Each
 * expects the function's callees to have been through it. */
#ifndef FK_PASSES_PIPELINE_H
#define FK_PASSES_PIPELINE_H

#include "glsl/tree.h"

/* Function.stage. */
typedef enum Stage {
    STAGE_PARSED,
    STAGE_SURVEYED,   /* `has_effects` and `reads_globals` are known */
    STAGE_SIMPLIFIED, /* zeroed, ordered, inlined, folded and unrolled */
    STAGE_GUARDED,
    STAGE_LOWERED
} Stage;

/* Each returns true if it changed the function. */
bool fk_pass_zero(Module *module, Function *function);
bool fk_pass_order(Module *module, Function *function);

/* Expands the calls of functions for which fk_is_inlined holds. */
bool fk_pass_inline(Module *module, Function *function);
bool fk_is_inlined(const Module *module, const Function *function);

/* Folds constants and removes dead code, as far as it goes. */
bool fk_pass_fold(Module *module, Function *function);

#endif
