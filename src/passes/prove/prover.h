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

static inline bool fk_is_pooled(const Type *type)
{
    return type->scalars > MAX_WIDTH;
}

static inline void fk_fill(Known *value, const Type *type, Known known)
{
    for (int i = 0; i < fk_width(type); i++)
        value[i] = known;
}

static inline Known fk_any_of(const Known *value, const Type *type)
{
    Known known = value[0];
    for (int i = 1; i < fk_width(type); i++)
        known = fk_either(known, value[i]);
    return known;
}

static inline void fk_add_causes(Known *value, const Type *type, unsigned causes)
{
    for (int i = 0; i < fk_width(type); i++)
        value[i].causes |= causes & ALL_CAUSES;
}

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

/* What decides a branch matters until its arms meet again, or longer if one of them jumps away. */
typedef struct Branching {
    unsigned control, jumps;
} Branching;

Branching fk_open_branching(Prover *prover);

/* `caught` are the jumps that end here. `others` is joined in and dropped. */
void fk_close_branching(Prover *prover, Branching branching, State *others, unsigned caught);

/* `value` is that of a return's expression. */
void fk_jump(Prover *prover, const Stmt *jump, const Known *value);

/* Places (places.c). Here and below, each `value` has room for MAX_WIDTH. */

/* A constant or a parameter. */
bool fk_is_fixed(const Expr *expr);

/* Any of its items `first` to `last`, each of type `item`. */
void fk_read_fixed(Prover *prover, const Expr *expr, const Type *item, int first, int last,
                   Known *value);
void fk_read_variable(const Prover *prover, const Var *var, Known *value);

/* Parts of a value: for each scalar, a bit for each of the value's that it may be. */
typedef struct Parts {
    uint16_t bits[MAX_WIDTH];
    bool is_vague; /* They are parts of a value that is known as a whole. */
    unsigned causes;
} Parts;

Parts fk_all_of(const Type *type);

/* What an index, a field or a swizzle picks from its operand. An index out of range is clamped. */
Range fk_picked_items(const Expr *link, Known index);
Parts fk_pick(const Expr *link, Parts from, Known index);

void fk_read_parts(const Parts *parts, const Known *whole, const Type *type, Known *value);
void fk_read_place(const Prover *prover, const Expr *place, const Parts *parts, Known *value);
void fk_write_place(Prover *prover, const Expr *place, const Parts *parts, const Known *value);

/* The one cell that the expression names, without effects; NULL if there is no such. */
Known *fk_named_cell(const Prover *prover, const Expr *expr, int component);

/* Operations (operations.c) */

enum { MOST_ARGS = 3 }; /* of a built-in function, that are looked at */

/* `expr` is a binary operation or its assignment. `value` may be `left`. */
void fk_apply_operator(Prover *prover, Expr *expr, const Known *left, const Known *right,
                       Known *value);
void fk_apply_builtin(Prover *prover, Expr *expr, Known args[MOST_ARGS][MAX_WIDTH], unsigned causes,
                      Known *value);

/* Adds that argument of a constructor to the `count` scalars so far, and returns the new count. */
int fk_construct_with(const Expr *expr, int index, const Known *arg, Known *value, int count);

bool fk_may_equal(Known known, const Expr *constant);

/* The comparison of vectors within any() or all(); NULL if there is none. */
Expr *fk_vector_test(const Expr *condition);

/* For a call that is not followed. `args` is as for fk_run_function. */
void fk_skip_call(Prover *prover, Expr *call, Known *args, Known *result);

/* Running (run.c) */

/* `args` has MAX_WIDTH for each parameter, and gets what the function leaves in them. */
void fk_run_function(Prover *prover, const Function *function, Known *args, Known *result);

/* Sites (sites.c) */

/* Whether a node of this function may be a fault, before anything is known of its operands. */
bool fk_is_site(const Prover *prover, const Function *function, const Expr *expr, FaultKind *kind);

/* Judges a node of the function at hand by its indices, its divisor, or a call's arguments. */
void fk_judge(Prover *prover, Expr *expr, const Known *operands, int count);

void fk_doubt(Prover *prover, Expr *site, FaultKind kind, unsigned causes);

#endif
