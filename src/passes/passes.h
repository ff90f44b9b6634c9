/* The passes, as the generator sees them. */
#ifndef FK_PASSES_PASSES_H
#define FK_PASSES_PASSES_H

#include "glsl/tree/tree.h"

/* Takes a linked module through every pass, and leaves it linked and ready to be written for its
 * target. */
void fk_run_passes(Module *module);

/* The first part of that, which sets the module's `doubts`. */
void fk_simplify_and_prove(Module *module);

/* What one call of the entry asks of a driver's loop budget. */
typedef struct LoopCost {
    double known;       /* the iterations of loops that always run to their end */
    Location costliest; /* the loop that adds most to `known` */
    double bound;       /* the most that all loops may take; INFINITY if there is no telling */
    double loops;       /* in the whole shader, once the driver has inlined and unrolled */
} LoopCost;

/* For a module that has been through the passes. */
LoopCost fk_loop_cost(Module *module);

enum {
    SAFE_ITERATIONS = 1 << 20, /* that safe mode gives an element's unbounded loops, at most */
    /* Of the driver's budget, for the loops that an element enters once its own is spent. */
    SPARE_ITERATIONS = 64,
};

/* Whether the driver or safe mode may cut a loop short, unless the module is unchecked. */
bool fk_may_be_cut(Module *module);

/* For a driver with a loop budget, and a shader with many loops. Needs fk_effort. (fences.c) */
void fk_fence_loops(Module *module);

/* For `uniform_sizes`, after all else: sets the module's `sizes` and `size_uniform`. (sizes.c) */
void fk_lift_sizes(Module *module);

#endif
