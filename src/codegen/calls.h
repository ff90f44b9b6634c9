/* How `main` calls the entry: a record that is kept as it is built, for the vectoriser.
 *
 * Each call is a lane. `main` sets the variables that the entry looks at, and calls it, under a
 * guard if the lane may be padding. Whatever its form, the entry gives so many values of each
 * output: one for an element, four for a texel. */
#ifndef FK_CODEGEN_CALLS_H
#define FK_CODEGEN_CALLS_H

#include "codegen/code.h"
#include "layout/layout.h"

enum { MAX_LANES = QUAD * MAX_LAYERS };

/* One thing that goes into each call, or comes out of it. */
typedef struct LaneValues {
    Expr *place; /* of an input, where the entry looks for it; NULL for a result */
    /* An input's values, the same anywhere after the declarations; or the results' places. */
    Expr *lanes[MAX_LANES];
} LaneValues;

/* The expressions are values, as in code.h. */
typedef struct Calls {
    int count;
    Expr *guards[MAX_LANES];   /* NULL, or what holds unless the lane is padding */
    VECTOR(LaneValues) values; /* the inputs, and then the results */
    Expr *indices;             /* the array that the entry takes, if it takes one */
    const Var *fragment;       /* where a user's main leaves its four values */

    /* The lanes' part of `main` runs from `*start` up to `*end`. Apart from what is recorded above,
     * it holds only these declarations, and a module's call of its block. */
    Stmt **start, **end;
    Stmt *const *declarations;
    size_t declaration_count;
} Calls;

/* Sets an input, for the next call and those after it. `place` is the same pointer each time. */
void fk_set_input(Code *code, Calls *calls, Expr *place, Expr *value);

/* Makes the next call, which the caller has put under `guard`. It has a result for each output. */
void fk_add_call(Code *code, Calls *calls, Expr *guard, Expr *const *results);

/* One call as a function, with a parameter for each of the `values`. */
Function *fk_call_as_function(Module *module, const Calls *calls);

#endif
