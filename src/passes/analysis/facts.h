/* What is known of the variables at one point of a function, for a walk in the order of execution.
 * Changes are logged, so that the walk can take them back when it leaves a branch or a loop.
 *
 * The prover (passes/prove) has the same arithmetic, but another question. It has to hold whatever
 * overflows, so it knows nothing of `i` in `for (int i = n; i < n + 4; i++)`, and goes round a loop
 * until nothing changes. This sees four trips there, in one walk, and takes `n + 4` on trust. */
#ifndef FK_PASSES_ANALYSIS_FACTS_H
#define FK_PASSES_ANALYSIS_FACTS_H

#include "passes/analysis/range.h"

/* Times are values of Facts.clock. */
typedef struct Value {
    Range range;
    unsigned learnt_at; /* 0 if the range is not set */
    /* What was last assigned, if that is sure; it speaks of variables as they were then. */
    const Expr *definition;
    unsigned written_at;
} Value;

typedef struct Knowledge {
    Value now;
    unsigned listed_at; /* the time of the latest list of written variables that has it */
    /* If that is the list of the loop being counted. */
    Value before_loop;
    int writes_in_loop;
} Knowledge;

typedef struct Change {
    Var *var;
    Knowledge *knowledge;
    Value before;
} Change;

typedef struct Facts {
    Module *module;
    TABLE(Knowledge *) of_var;
    VECTOR(Change) log;
    unsigned clock;
    unsigned last_call; /* that may have changed any global */
    bool may_overflow;  /* a range with an unknown end then says nothing */
} Facts;

/* Makes it if there is none yet. */
Knowledge *fk_knowledge(Facts *facts, const Var *var);

Range fk_range_of_var(const Facts *facts, const Var *var);

/* Of a scalar. Whatever the expression writes must have been forgotten. */
Range fk_range_of(const Facts *facts, const Expr *expr);

/* The range of `expr` minus what a variable held as `origin`. It sees that `x + 4` is 4 more than
 * `x` even if nothing is known of x. */
Range fk_distance(const Facts *facts, const Expr *expr, Value origin);

/* The variable is written. `definition` may be NULL. */
void fk_learn(Facts *facts, Var *var, Range range, const Expr *definition);

/* Likewise, with anything. NULL stands for every global. */
void fk_forget(Facts *facts, Var *var);

/* The variable is not written, but its range is now this. */
void fk_restate(Facts *facts, Var *var, Range range);

/* Narrows the ranges by a condition without effects that has turned out as `holds`. */
void fk_assume(Facts *facts, const Expr *condition, bool holds);

/* Takes back all but the first `count` changes. */
void fk_undo(Facts *facts, size_t count);

#endif
