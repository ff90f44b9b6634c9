/* Lowering: rewriting what the target lacks, or what drivers disagree on, into what it has. What
 * cannot be rewritten is refused at its place in the source. docs/targets.md lists both. */
#ifndef FK_PASSES_LOWER_LOWER_H
#define FK_PASSES_LOWER_LOWER_H

#include "glsl/tree/tree.h"

/* Once, on a linked module, before inlining. Sets `must_inline` on the functions that the target
 * can only take once their arguments are known. */
void fk_lower_prepare(Module *module);

/* For each function that is still reached when all inlining is done, trusted ones too, after
 * folding and guarding. True if the module needs linking again; the library routines that it then
 * reaches need lowering in turn. */
bool fk_pass_lower(Module *module, Function *function);

/* Once, on a linked module, after every other pass. True if the module needs linking again; what
 * it then reaches needs no pass. */
bool fk_lower_finish(Module *module);

#endif
