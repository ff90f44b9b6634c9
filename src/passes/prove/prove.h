/* Ruling out faults before the shader runs.
 *
 * The kernel is run on ranges instead of values, from its entry and through its calls. Whatever
 * that shows to be harmless needs no guard. */
#ifndef FK_PASSES_PROVE_PROVE_H
#define FK_PASSES_PROVE_PROVE_H

#include "glsl/tree/tree.h"

/* For a simplified module whose trips are counted. Sets the module's `doubts`, and leaves
 * `may_fault` set on just those sites that may fault. Fails the job if a fault is certain, unless
 * the module leaves faults to a checker. */
bool fk_pass_prove(Module *module, Function *main);

/* Whether the function's own reads, divisions and indices get guards, where they may fault. */
bool fk_is_guarded(const Module *module, const Function *function);

/* The fault that a call of a routine of glsl-lib/expect.glsl stands for; false for other nodes. */
bool fk_is_expectation(const Expr *expr, FaultKind *kind);
bool fk_has_expectations(const Function *function);

/* For FaultSite.stage. */
int fk_stage_of(const Function *function);

/* For a node of the function that can be a fault of this kind. */
FaultSite fk_site_of(const Function *function, const Expr *expr, FaultKind kind);

#endif
