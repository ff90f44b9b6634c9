/* Lowering: rewriting what the target lacks, or what drivers disagree on, into what it has. What
 * cannot be rewritten is refused at its place in the source. docs/targets.md lists both. */
#ifndef FK_PASSES_LOWER_H
#define FK_PASSES_LOWER_H

#include "glsl/tree.h"

/* Once, on a linked module, before inlining. Sets `is_inline` on the functions that the target
 * can only take once their arguments are known; those must be inlined whatever `passes` says. */
void fk_lower_prepare(Module *module);

/* For each function that is still reached when all inlining is done, trusted ones too, after
 * folding and guarding. It may call library routines, which need linking and lowering in turn. */
void fk_pass_lower(Module *module, Function *function);

/* Once, on a linked module, after every other pass. Leaves it linked. */
void fk_lower_finish(Module *module);

#endif
