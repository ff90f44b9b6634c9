/* Terms: values with no effects, each made only once, so that equal values are one pointer.
 *
 * A term means the same wherever its leaves are in scope. Those of type int are kept in a normal
 * form, as sums of multiples, and carry a range that holds whatever path led to them. */
#ifndef FK_PASSES_VECTORISE_TERMS_H
#define FK_PASSES_VECTORISE_TERMS_H

#include "passes/analysis/range.h"
#include "passes/tools/walk.h"

enum { MAX_TERM_ARGS = 4, TERM_BUCKETS = 256 };

/* A place between two statements. */
typedef struct StmtGap {
    Stmt **link;
    int order, depth;      /* it comes after all gaps of a lower order */
    struct StmtGap *outer; /* before the statement that holds this gap's list */
    const void *list;      /* the same for the gaps of one list */
    bool is_in_loop;       /* that statement is a loop */
    StmtList added;
} StmtGap;

/* A set of loops, by their numbers. The last stands for all that unrolling cannot make constant. */
typedef uint64_t LoopSet;
enum { NUMBERED_LOOPS = 63 };
#define NO_LOOP_DECIDES ((LoopSet)1 << NUMBERED_LOOPS)

typedef struct Term {
    Expr *node; /* the operation, without its arguments */
    struct Term *args[MAX_TERM_ARGS];
    int count, height;
    int number;                /* greater than its arguments' */
    StmtGap *earliest;         /* where its last leaf comes to be; NULL if all are global */
    bool is_snapshot;          /* a leaf for the value that a variable has at `earliest` */
    Range range;               /* of an int or a bool */
    LoopSet value_by, lane_by; /* what decides its value, and its remainder by four */
    struct Term *next;         /* in its bucket */

    /* affine.c's own. */
    const struct Sum *sum; /* NULL unless it has parts */
    int divisor;           /* if it is args[0] divided by a constant */
    bool is_remainder;

    /* place.c's own. */
    StmtGap *place;
    int uses;
    bool is_held; /* in a variable */
    Expr *spelling;
} Term;

typedef struct TermUse {
    Expr **slot;
    Term *term;
} TermUse;

typedef struct Terms {
    Module *module;
    Location at; /* for new nodes */
    Term *buckets[TERM_BUCKETS];
    VECTOR(Term *) all;
    VECTOR(TermUse) uses;
} Terms;

/* Making terms as they are (terms.c) ---------------------------------------------------------- */

/* The operation of `node` on these arguments, or a constant if their ranges decide it. */
Term *fk_term(Terms *terms, const Expr *node, Term *const *args, int count);
Term *fk_term_int(Terms *terms, int value);
Term *fk_term_binary(Terms *terms, TokenKind op, Term *left, Term *right);

/* A new leaf, for what the variable holds at that gap. */
Term *fk_term_leaf(Terms *terms, Var *var, StmtGap *gap, bool is_snapshot);

static inline const Type *fk_term_type(const Term *term)
{
    return term->node->type;
}

static inline bool fk_term_is_constant(const Term *term)
{
    return term->node->kind == EXPR_CONSTANT;
}

/* Making ints in their normal form (affine.c) ------------------------------------------------- */

/* `left + factor * right`. */
Term *fk_term_add(Terms *terms, Term *left, int factor, Term *right);

/* `builtin` is min or max. */
Term *fk_term_bounded(Terms *terms, Builtin builtin, Term *a, Term *b);

/* Both take a divisor above 0, and round as `rounding` says. */
typedef enum QuotientRounding {
    TOWARD_ZERO, /* as / does */
    DOWNWARD,    /* as >> does; only for a power of two, where the target has shifts */
    EITHER_WAY   /* the result is not used if the dividend is negative */
} QuotientRounding;

Term *fk_term_quotient(Terms *terms, Term *dividend, int divisor, QuotientRounding rounding);
Term *fk_term_remainder(Terms *terms, Term *dividend, int divisor, QuotientRounding rounding);

/* Like fk_term, but simplified where that is exact. (simplify.c) */
Term *fk_term_simplified(Terms *terms, const Expr *node, Term *const *args, int count,
                         QuotientRounding rounding);

/* Turning terms back into code (place.c) ------------------------------------------------------ */

/* The expression in `slot`, of the statement after the gap, is to be replaced by the term. */
void fk_use_term(Terms *terms, Term *term, Expr **slot, StmtGap *gap);

/* Replaces them all, and adds statements for what they share or a loop need not repeat. */
void fk_place_terms(Terms *terms);

#endif
