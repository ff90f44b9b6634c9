/* How many trips a loop makes. The answers lie in Stmt.trips. */
#ifndef FK_PASSES_LOOPS_H
#define FK_PASSES_LOOPS_H

#include <math.h>

#include "glsl/tree.h"

/* Sets the `trips` of each loop of the function. The pipeline has done so before guarding and
 * lowering; call it again only after inlining or folding more. It only ever tightens what is
 * recorded, so a pass that rewrites a loop keeps the Stmt, or copies `trips` to the new one, and
 * the loop's cost stays known. */
void fk_count_trips(Module *module, Function *function);

/* The same for every function, knowing what each is called with. */
void fk_count_all_trips(Module *module);

static inline bool fk_is_bounded(const Stmt *loop)
{
    return loop->trips.is_counted && loop->trips.most < INFINITY;
}

#endif
