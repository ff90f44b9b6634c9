/* Ruling faults out on the host, from the values of the parameters.
 *
 * Proving takes as long as many runs, so what is kept is a box of values that have been proved
 * harmless together. While the parameters stay in it, a run costs a comparison. */
#ifndef FK_EXEC_BOUNDS_H
#define FK_EXEC_BOUNDS_H

#include "dispatch/plan.h"
#include "generate/checker.h"

typedef struct Bounds {
    size_t count;                       /* of scalars, in all parameters */
    Range *values, *proved, *candidate; /* one allocation */
    bool has_proof;
    int misses_to_skip, patience; /* Where proofs keep failing, they are tried ever more rarely. */
} Bounds;

bool fk_bounds_create(const fk_allocator *allocator, Bounds *bounds, const fk_shader *shader,
                      fk_error *error);
void fk_bounds_free(const fk_allocator *allocator, Bounds *bounds);

/* Whether the shader of `desc` is sure to have no fault with the dispatch's parameters as they are
 * now. Only a lack of memory sets the error. */
bool fk_bounds_hold(Bounds *bounds, const fk_generate_desc *desc, const Dispatch *dispatch,
                    fk_error *error);

#endif
