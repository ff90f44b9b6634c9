/* The passes that simplify a function, in the order in which the pipeline runs them. Each expects
 * the function to have been surveyed since it last changed, and its callees to have been through
 * the same pass. Each returns true if it changed anything. */
#ifndef FK_PASSES_PIPELINE_H
#define FK_PASSES_PIPELINE_H

#include "glsl/tree/tree.h"

/* Function.stage. */
typedef enum Stage {
    STAGE_PARSED,
    STAGE_SURVEYED,   /* `has_effects` and `reads_globals` are known */
    STAGE_SIMPLIFIED, /* zeroed, ordered, inlined, folded and unrolled */
    STAGE_GUARDED,
    STAGE_LOWERED
} Stage;

/* Once, when every function has been surveyed. */
bool fk_pass_globals(Module *module);

bool fk_pass_zero(Module *module, Function *function);
bool fk_pass_order(Module *module, Function *function);

/* Expands the calls of functions that have `is_inline`. */
bool fk_pass_inline(Module *module, Function *function);

/* Folds and prunes in turn, as far as it goes, and leaves the function surveyed. */
bool fk_pass_fold(Module *module, Function *function);
bool fk_pass_prune(Module *module, Function *function);

/* Likewise leaves the function folded and surveyed. */
bool fk_pass_unroll(Module *module, Function *function);

/* Fails the job at a call of dim_A or dim_out whose axis is constant and out of range. (fold.c) */
void fk_check_axes(Module *module, Function *function);

/* Fails the job if a driver would nest conditions too deeply. On a linked module. (nesting.c) */
void fk_check_branch_depth(Module *module);

/* What the validations of one module keep between them, so as not to take memory each time. */
typedef struct Sightings {
    TABLE(unsigned) latest;
    unsigned validations;
} Sightings;

/* Fails the job, blaming `pass`, if the function's tree is not well formed. (validate.c) */
void fk_validate(Module *module, Function *function, const char *pass, Sightings *sightings);

#endif
