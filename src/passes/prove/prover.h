/* What the files of the prover share. */
#ifndef FK_PASSES_PROVE_PROVER_H
#define FK_PASSES_PROVE_PROVER_H

#include "passes/prove/known.h"
#include "passes/tools/walk.h"

/* A value is known scalar by scalar. One with more scalars than this is known as a whole. */
enum { MAX_WIDTH = 16 };

static inline int fk_width(const Type *type)
{
    return type->scalars > MAX_WIDTH || type->scalars == 0 ? 1 : type->scalars;
}

enum { MAX_DEPTH = 128 }; /* of the prover's recursion, whose frames are large */

/* Besides the causes: whether the code at hand runs at all is open. */
enum { IS_UNSURE = 1 << 2, ALL_CAUSES = FROM_PARAMETERS | FROM_DATA };

/* What is known of all variables in scope at one point, over all the ways to get there. */
typedef struct State {
    Known *cells;
    int count, capacity;
    bool is_reached;
    unsigned control; /* the causes that decide whether it is reached, and IS_UNSURE */
    struct State *next_spare;
} State;

typedef struct CertainFault {
    FaultSite site;
    int32_t values[FK_MAX_RANK];
} CertainFault;

typedef struct Prover {
    Module *module;
    unsigned kinds; /* of the faults that are looked for in users' code */

    /* How to run */
    Set followed; /* Calls of these are run; of any other, only what they may change is noted. */
    int followed_trips; /* Only so many of a loop are run one by one, and the rest all at once. */
    bool seeks_certain;
    long steps_left;

    /* Where it is */
    const Function *function;
    State *now, *spare;
    State *after_break, *after_continue, *after_return;
    Known *result;
    unsigned jumps;       /* taken since the innermost statement began, as a set of JUMP(kind) */
    TABLE(int) cell_ends; /* for each variable that has cells, the number of the one after them */
    int global_cells, depth;

    /* What it finds */
    Doubts doubts;
    unsigned loop_causes;
    bool has_certain;
    CertainFault certain;
} Prover;

static inline bool fk_has_given_up(const Prover *prover)
{
    return prover->steps_left < 0;
}

/* States (state.c) */

/* One that nothing has reached yet, with room for the variables that are now in scope. */
State *fk_state_new(Prover *prover);
void fk_state_drop(Prover *prover, State *state);

/* `into` then holds for `from` too. */
void fk_state_join(Prover *prover, State *into, const State *from);

/* Likewise, but a range that grows at all grows as far as it can. False if nothing changes. */
bool fk_state_widen(Prover *prover, State *into, const State *from);

/* Brings a variable into scope. Without a `value` it is zero. */
void fk_state_declare(Prover *prover, Var *var, const Known *value);

/* Valid until the next declaration. NULL for a variable that is not kept track of. */
Known *fk_cells_of(const Prover *prover, const Var *var);

/* Expressions (expression.c) */

/* `value` has room for MAX_WIDTH. */
void fk_run_expr(Prover *prover, Expr *expr, Known *value);

/* The one cell that the expression names, without effects; NULL if there is no such. */
Known *fk_named_cell(Prover *prover, Expr *expr, int component);

/* Conditions (condition.c) */

/* Goes on where the condition holds, and joins `otherwise` where it does not. Returns its causes,
 * with IS_UNSURE, if it can go either way; else 0. */
unsigned fk_run_condition(Prover *prover, Expr *condition, State *otherwise);

/* Statements (statement.c) */

/* `args` has MAX_WIDTH for each parameter, and gets what the function leaves in them. */
void fk_run_function(Prover *prover, const Function *function, Known *args, Known *result);

/* Sites (sites.c) */

/* Whether a node of this function may be a fault, before anything is known of its operands. */
bool fk_is_site(const Prover *prover, const Function *function, const Expr *expr, FaultKind *kind);

/* Judges a node of the function at hand by these scalars: its indices, its divisor, or a call's
 * arguments. */
void fk_judge(Prover *prover, Expr *expr, const Known *operands, int count);

void fk_doubt(Prover *prover, Expr *site, FaultKind kind, unsigned causes);

#endif
