/* What all passes share: walking, asking about code, cloning it and building more. */
#ifndef FK_PASSES_WALK_H
#define FK_PASSES_WALK_H

#include "glsl/tree.h"

/* Walking (walk.c) ---------------------------------------------------------------------------- */

/* `*slot` is each argument in turn, and may be replaced. */
#define FOR_EACH_ARG(slot, expr) \
    for (Expr **slot = (expr)->args; slot < (expr)->args + (expr)->count; slot++)

/* Returns the node or its replacement, which is not walked again. */
typedef Expr *ExprRewrite(Expr *expr, void *context);

/* Every node, after its arguments. */
Expr *fk_rewrite_expr(Expr *expr, ExprRewrite *rewrite, void *context);
void fk_rewrite_exprs(Stmt *first, ExprRewrite *rewrite, void *context);

/* Only the `expr` and `step` of each statement, at any depth. */
void fk_rewrite_roots(Stmt *first, ExprRewrite *rewrite, void *context);

/* Appends to `out` what takes the statement's place: itself, others, or nothing. */
typedef void StmtRewrite(Stmt *stmt, StmtList *out, void *context);

/* Every statement, after those inside it. Returns the new list. */
Stmt *fk_rewrite_stmts(Stmt *first, StmtRewrite *rewrite, void *context);

/* Asking (walk.c) ----------------------------------------------------------------------------- */

/* Whether the node itself writes an argument, or calls a function that may have effects. */
bool fk_node_has_effects(const Expr *expr);

/* Whether any node of it does. */
bool fk_has_effects(const Expr *expr);

/* Whether any expression of these statements writes to the variable by name. */
bool fk_writes_var(const Stmt *first, const Var *var);

/* Whether a jump of this kind leaves these statements: a break or a continue that belongs to no
 * loop or switch among them, or any return or discard. */
bool fk_has_jump(const Stmt *first, StmtKind kind);

/* False only if control cannot reach the end of these statements. */
bool fk_falls_through(const Stmt *first);

/* Sets `reads` and `writes` of the function's parameters and locals (an initialiser is no write),
 * and brings its `has_effects`, `reads_globals` and `features` up to date. Fails the job if the
 * body has come to nest too deeply. (survey.c) */
void fk_survey(Module *module, Function *function);

/* Cloning (clone.c) --------------------------------------------------------------------------- */

/* Counts nodes that a pass adds, and fails the job at `at` once they are too many. */
void fk_grow(Module *module, size_t nodes, Location at);

/* Copies count towards the module's growth. A variable that is declared within gets a new Var. A
 * reference to any other that has a `substitute` becomes a copy of that; whoever sets a
 * `substitute` sets it back to NULL. */
Expr *fk_clone_expr(Module *module, const Expr *expr);
Stmt *fk_clone_stmts(Module *module, const Stmt *first);

/* Building (build.c) -------------------------------------------------------------------------- */

/* Appends the declaration of a new local. `value` may be NULL: nothing zeroes it then. */
Var *fk_temporary(Module *module, StmtList *out, const char *name, const Type *type, Expr *value,
                  Location at);

/* The statement `var = value;`. */
Stmt *fk_set(Module *module, Var *var, Expr *value);

Stmt *fk_block(Module *module, Stmt *body, Location at);

/* `for (int name = 0; name < count; name++)`, with no body yet. Its counter is `init->var`. */
Stmt *fk_counted_loop(Module *module, const char *name, int count, Location at);

/* Appends statements that set the l-value, which has no effects, to zero. */
void fk_append_zeroing(Module *module, StmtList *out, Expr *target);

/* Jumps (jumps.c) ----------------------------------------------------------------------------- */

/* Rewrites the loop's body so that it has no `continue` of its own. Whatever is appended to the
 * body then runs on every trip that does not leave the loop. */
void fk_remove_continues(Module *module, Stmt *loop);

#endif
