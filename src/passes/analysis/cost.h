/* What a shader asks of a driver that gives all the loops of a fragment one budget. */
#ifndef FK_PASSES_ANALYSIS_COST_H
#define FK_PASSES_ANALYSIS_COST_H

#include "glsl/tree/tree.h"

/* Of one call of the entry. */
typedef struct LoopCost {
    double known;       /* the iterations of loops that always run to their end */
    Location costliest; /* the loop that adds most to `known` */
    double bound;       /* the most that all loops may take; INFINITY if there is no telling */
    double loops;       /* in the whole shader, once the driver has inlined and unrolled */
} LoopCost;

/* For a linked module. It counts the trips of loops that have none yet. */
LoopCost fk_loop_cost(Module *module);

enum {
    SAFE_ITERATIONS = 1 << 20, /* that safe mode gives an element's unbounded loops, at most */
    /* Of the driver's budget, for the loops that an element enters once its own is spent. */
    SPARE_ITERATIONS = 64,
};

/* Whether the driver or safe mode may cut a loop short, unless the module is unchecked. */
bool fk_may_be_cut(Module *module);

#endif
