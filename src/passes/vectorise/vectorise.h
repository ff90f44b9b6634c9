/* Making a fragment fetch fewer texels. vectorise.c has the order of the steps. */
#ifndef FK_PASSES_VECTORISE_VECTORISE_H
#define FK_PASSES_VECTORISE_VECTORISE_H

#include "passes/tools/walk.h"

bool fk_pass_vectorise(Module *module, Function *main);

/* Weighing (weigh.c) -------------------------------------------------------------------------- */

/* Bounds on what unrolling makes of `main`. A fetch takes about a millisecond to compile. */
enum {
    MAX_OPTIMISED_NODES = 12000,
    MAX_UNROLLED_READS = 160,
    MAX_UNROLLED_OPERATIONS = 4000 /* that unrolling adds to the Effort, apart from the reads */
};

/* What code holds, once the functions that are not `stays_a_call` have been inlined. */
typedef struct Weight {
    double nodes, reads, loops;
    double wrappers; /* the loops that are `runs_once` */
    int nesting;     /* of statements and calls */
    bool has_free_index, uses_globals;
    bool is_unfit; /* it discards, writes the texel itself, or has a loop that the target refuses */
    bool stays_a_call; /* of a function: nothing is gained by looking into it */
} Weight;

/* Sets the `weight` of each function. */
void fk_weigh_functions(Module *module);
Weight fk_weigh(const Module *module, const Stmt *first);

/* One of our routines that give an element or a vector for some ints, by declarations and a return
 * alone. */
bool fk_is_accessor(const Function *function);

static inline bool fk_is_read(const Expr *expr)
{
    return expr->kind == EXPR_CALL && fk_is_accessor(expr->function);
}

/* The work of one element (element.c) --------------------------------------------------------- */

/* One of the module's `calls` as a function, which calls only what `stays_a_call` and has its own
 * globals. NULL if the kernel does not lend itself to it. Changes nothing in the module. */
Function *fk_extract_element(Module *module);

/* Gives each element of a small array of ints a variable, if all its indices are constant. It does
 * not survey the function. (split.c) */
void fk_split_arrays(Module *module, Function *function);

/* Puts the element's work into `main`, once for all lanes. False, with `main` unchanged, if the
 * lanes would share nothing. (lanes.c) */
bool fk_vectorise_lanes(Module *module, const Function *element);

/* Counted loops (counted.c) ------------------------------------------------------------------- */

enum { MAX_SHORT_TRIPS = 25 };

typedef VECTOR(Stmt *) Loops;

/* N for the counted loop `for (int i = 0; i < N; i++)`, if its body does not jump out; else 0. The
 * steps below take only such loops. */
int fk_whole_trips(const Stmt *stmt);

/* Likewise, but the body may jump out. */
int fk_header_trips(const Stmt *stmt);

/* Gives that form to each counted loop that is sure to make a known number of trips. */
void fk_count_from_zero(Module *module, Function *function);

/* False unless each run of the statements, which do not jump out, adds the same to the int. */
bool fk_stride_of(const Stmt *first, const Var *var, int *stride);

/* Unrolls loops, if they are short, or else by four; as far as the bounds on `main` allow,
 * were it to hold so many `copies` of the function. Leaves the function folded and surveyed. */
void fk_unroll_counted(Module *module, Function *function, Loops loops, int copies);

/* The short loops whose counters choose from an array of ints. */
Loops fk_loops_over_indices(Module *module, Function *function);

/* Merging reads (merge.c) --------------------------------------------------------------------- */

/* The loops which, unrolled, would tell which lane of its texel a read takes. */
Loops fk_loops_over_lanes(Module *module, Function *function);

/* Expands the reads, with each distinct fetch and index computed once. Both need a survey. */
void fk_merge_reads(Module *module, Function *function);

#endif
