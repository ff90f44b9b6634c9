/* Counting the trips of one loop, from the facts that hold where it is entered. */
#ifndef FK_PASSES_ANALYSIS_TRIPS_H
#define FK_PASSES_ANALYSIS_TRIPS_H

#include "passes/analysis/facts.h"

enum { MAX_COUNTERS = 8 };

/* A scalar that the loop changes once on every trip, as `var = var op step`. */
typedef struct Counter {
    Var *var;
    const Expr *update;
    TokenKind op; /* never MINUS: the step is negated instead */
    Value start;
    Range step;
    int position; /* of the update within a trip; negative if it is in the opening condition */
} Counter;

typedef struct Count {
    Range trips;
    bool exits_early;
    bool ends_at_condition; /* always, so that every trip is whole */
    const char *doubt;      /* if there is no bound, why */
    Counter counters[MAX_COUNTERS];
    int counter_count;
} Count;

/* The loop's `init` has been walked. Forgets all that the loop writes, and leaves it so. */
void fk_count_loop(Facts *facts, const Stmt *loop, Count *count);

/* The values that the counter has after any of so many updates. */
Range fk_counter_range(Module *module, const Counter *counter, Range updates);

/* Trips.findings. */
typedef struct LoopFindings {
    Count count;
    size_t body_size;      /* in statements */
    bool holds_varied;     /* a loop within it, or called from it, may depend on its counters */
    double entries, trips; /* tallied over one run of the shader */
} LoopFindings;

#endif
