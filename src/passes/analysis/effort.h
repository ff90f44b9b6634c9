/* What a shader costs a driver to compile. */
#ifndef FK_PASSES_ANALYSIS_EFFORT_H
#define FK_PASSES_ANALYSIS_EFFORT_H

#include "glsl/tree/tree.h"

/* What code comes to once a driver has expanded every call and unrolled its short loops. */
typedef struct Effort {
    double operations; /* in units of one scalar addition */
    double reading;    /* the part of `operations` that reads inputs, or works out where */
    double functions;  /* the part that built-in functions take beyond one each */
    double branches;
    double loops;          /* that are likely to remain */
    double possible_loops; /* that are not sure to be unrolled */
    int nesting;           /* of all loops, through calls */
    Location innermost;
    /* Of the arrays that have to lie in memory, since data chooses their items: the values that
     * they hold, and the values that are stored in them one by one. */
    double cells, stores;
    const Var *largest_array;
} Effort;

/* Of the whole shader, which is linked. Leaves each function's in its `effort`. */
Effort fk_effort(Module *module);

/* Of statements that call only functions whose `effort` is set. */
Effort fk_effort_of(Module *module, const Stmt *first);

/* What the node itself computes, without its arguments or what it calls. */
double fk_operations_of_node(const Expr *expr);

/* Whether a driver is likely to leave it a loop. Likewise needs the callees' efforts. */
bool fk_driver_keeps(Module *module, const Stmt *loop);

/* Whether it may, for all that we can tell. */
bool fk_driver_may_keep(Module *module, const Stmt *loop);

/* Whether a driver would unroll a loop of so many trips, if it took them for few. */
bool fk_is_small_to_driver(Effort trip, double trips);

Effort fk_scale_effort(Effort effort, double factor);

/* On llvmpipe, to within a factor of about three. */
double fk_compile_seconds(Effort effort);
double fk_compile_gigabytes(Effort effort);

#endif
