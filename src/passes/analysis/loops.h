/* How many trips a loop makes. The answers lie in Stmt.trips. */
#ifndef FK_PASSES_ANALYSIS_LOOPS_H
#define FK_PASSES_ANALYSIS_LOOPS_H

#include <math.h>

#include "glsl/tree/tree.h"

/* Sets the `trips` of each loop of the function; passes ask for that through analysis.h. It only
 * ever tightens what is recorded, so a pass that rewrites a loop keeps the Stmt, or copies `trips`
 * to the new one, and the loop's cost stays known. */
void fk_count_trips(Module *module, Function *function);

/* The same for every function, knowing what each is called with. True if the trips of some loop
 * depend on an outer loop or on a caller. */
bool fk_count_all_trips(Module *module);

/* After that, raises `known` of such loops to their average over one run of the shader. */
void fk_tally_trips(Module *module);

/* The counts above are bounds, which take an int of unknown size not to overflow. This one takes
 * only a loop's own counter and bound not to, so code may be rewritten by what fk_exact_trips then
 * says of a loop: the trips that it makes every time, or 0 if they are not known. */
void fk_count_exact_trips(Module *module, Function *function);
double fk_exact_trips(const Stmt *loop);

/* Drivers unroll loops of up to this many trips, which then cost nothing of their budget. */
enum { TINY_TRIPS = 32 };

static inline bool fk_is_tiny(const Stmt *loop)
{
    return loop->trips.is_set && loop->trips.most <= TINY_TRIPS;
}

static inline bool fk_driver_unrolls(const Stmt *loop)
{
    const Trips *trips = &loop->trips;
    return fk_is_tiny(loop) && (trips->least == trips->most || trips->exits_early);
}

static inline bool fk_is_bounded(const Stmt *loop)
{
    return loop->trips.is_set && loop->trips.most < INFINITY;
}

#endif
