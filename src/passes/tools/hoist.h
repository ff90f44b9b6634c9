/* Turning parts of expressions into statements that run before them, with the same meaning. */
#ifndef FK_PASSES_TOOLS_HOIST_H
#define FK_PASSES_TOOLS_HOIST_H

#include "passes/tools/walk.h"

typedef struct Hoisting {
    /* Asked once for each node, after its arguments. Never choose a link of an l-value that is
     * written to: choose the node that writes. */
    bool (*wants)(const Expr *expr, void *context);

    /* Appends the statements that do the node's work, and returns an expression without effects
     * for its value; NULL if it is void, or may be if `is_used` is false. Neither is hoisted again.
     *
     * The node's arguments are already hoisted and have no effects, so they may be evaluated in any
     * order, or cloned, until the expansion writes something. The indices within an l-value that
     * the node writes keep their values even then.
     *
     * It is not called for ?:, &&, || or a comma: wanting those turns them into statements. */
    Expr *(*expand)(Expr *expr, bool is_used, StmtList *before, void *context);

    /* If set, it may replace a whole expression before `wants` is asked about its nodes. */
    ExprRewrite *prepare;

    /* Gives a wanted call temporaries for its out and inout arguments, copied back in order after
     * it, except for a large array that only the parameter leads to; and reads the target of a
     * compound assignment before effects to its right change it. Both add reads and assignments
     * that `wants` is not asked about. */
    bool copies_targets;

    void *context;
} Hoisting;

/* Expands every wanted node of the function, wherever it stands; true if there was one. Operands
 * to its left are saved first where its effects could change them.
 *
 * A loop keeps its Stmt and its `trips`. A condition moves into the body as `if (!condition)
 * break;` from its first wanted node on, and such a step moves to the body's end; a do-while
 * becomes a `for`. A declaration keeps its initialiser, as what the expansion returned. */
bool fk_hoist(Module *module, Function *function, const Hoisting *hoisting);

#endif
