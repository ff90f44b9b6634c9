/* Splitting a long reduction into dispatches.
 *
 * A reduction takes a number of *steps* for each element of its result, and combines what they give
 * with an associative function. They are cut into *parts*, for two reasons: a driver may end a long
 * loop early and say nothing, and a small result has too few fragments to keep a device busy. One
 * dispatch computes all the parts side by side, and stores them with full precision. Merging them
 * is again a reduction, with a step for each part, and is split in its turn.
 *
 * Within a part, steps are combined in *runs* and then the runs with each other, since one long sum
 * of floats loses its small terms. Runs and parts are consecutive, so the order of the steps is
 * kept, and the function need not commute. */
#ifndef FK_DISPATCH_SPLIT_H
#define FK_DISPATCH_SPLIT_H

#include "layout/traits.h"
#include "link/phase.h"

enum { LONGEST_RUN = 256 };

/* What a device is like, beyond its limits. */
typedef struct Tuning {
    size_t few_elements; /* Below so many, a draw costs the same in any layout. */
    int busy_fragments;  /* So many in a draw keep the device busy. */
    int registers;       /* floats that a fragment holds without spilling; 0 if that costs little */
    bool fetches_in_order, holds_few_places;
} Tuning;

Tuning fk_tuning_of(const DeviceTraits *traits);

typedef struct LongLoop {
    int steps;
    double fragments;  /* that one part takes; a fraction, if several share a texel */
    int shortest_part; /* in steps, that repays its merging; only the loop budget makes shorter */
    int longest_part;  /* [fk_longest_loop] */
    int longest_run;   /* [LONGEST_RUN] */
    bool is_balanced;  /* A part has as many runs as a run has steps, which rounds least. */
} LongLoop;

/* At least 1. */
int fk_count_parts(const LongLoop *loop, const fk_limits *limits, const Tuning *tuning);

LoopSplit fk_split_loop(const LongLoop *loop, const fk_limits *limits, const Tuning *tuning);

/* The most steps that one element may take on the device; at least 2. */
int fk_longest_loop(const fk_limits *limits);

#endif
