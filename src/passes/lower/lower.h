/* Lowering: rewriting what the target lacks, or what drivers disagree on, into what it has. What
 * cannot be rewritten is refused at its place in the source. docs/targets.md lists both. */
#ifndef FK_PASSES_LOWER_LOWER_H
#define FK_PASSES_LOWER_LOWER_H

#include "glsl/tree/tree.h"

bool fk_pass_samplers(Module *module, Function *function);
bool fk_pass_flatten_selects(Module *module, Function *function); /* depth.c */
bool fk_pass_lower_control(Module *module, Function *function);
bool fk_pass_flatten_branches(Module *module, Function *function); /* depth.c */
bool fk_pass_lower_operations(Module *module, Function *function);
bool fk_pass_compute_choices(Module *module, Function *main);
bool fk_pass_lower_arrays(Module *module, Function *main);
bool fk_pass_copy_indices(Module *module, Function *function);
bool fk_pass_check_nesting(Module *module, Function *main);

/* If the module `needs_fences`. It goes by the `effort` of each function. */
bool fk_pass_fence(Module *module, Function *main);

/* With `uniform_sizes`, sets the module's `sizes` and `size_uniform`. */
bool fk_pass_lift_sizes(Module *module, Function *main);

/* Whether it is a loop whose header passes/floats must leave as it is. (loops.c) */
bool fk_has_fixed_header(const Module *module, const Stmt *stmt);

#endif
