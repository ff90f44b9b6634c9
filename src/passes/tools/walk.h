/* What all passes share: walking, asking about code, cloning it and building more. */
#ifndef FK_PASSES_TOOLS_WALK_H
#define FK_PASSES_TOOLS_WALK_H

#include "glsl/tree/tree.h"

/* Walking (walk.c) ---------------------------------------------------------------------------- */

/* `*slot` is each argument in turn, and may be replaced. */
#define FOR_EACH_ARG(slot, expr) \
    for (Expr **slot = (expr)->args; slot < (expr)->args + (expr)->count; slot++)

/* Returns the node or its replacement, which is not walked again. */
typedef Expr *ExprRewrite(Expr *expr, void *context);

/* Every node, after its arguments. */
Expr *fk_rewrite_expr(Expr *expr, ExprRewrite *rewrite, void *context);
void fk_rewrite_exprs(Stmt *first, ExprRewrite *rewrite, void *context);

/* Appends to `out` what takes the statement's place: itself, others, or nothing. */
typedef void StmtRewrite(Stmt *stmt, StmtList *out, void *context);

/* Every statement, after those inside it. Returns the new list. */
Stmt *fk_rewrite_stmts(Stmt *first, StmtRewrite *rewrite, void *context);

/* Told of each write of a variable by name, with the node that writes; and, with a NULL `var`,
 * of each call that may have effects. */
typedef void WriteVisitor(Var *var, const Expr *writer, void *context);

void fk_visit_writes(const Expr *expr, WriteVisitor *visit, void *context);
void fk_visit_stmt_writes(const Stmt *first, WriteVisitor *visit, void *context);

/* Asking (walk.c) ----------------------------------------------------------------------------- */

static inline bool fk_names_var(const Expr *expr, const Var *var)
{
    return expr->kind == EXPR_VAR && expr->var == var;
}

/* `expr` may be NULL. */
int fk_count_mentions(const Expr *expr, const Var *var);

/* Whether the nodes do the same to their arguments; and whether those are alike too. */
bool fk_same_operation(const Expr *a, const Expr *b);
bool fk_are_alike(const Expr *a, const Expr *b);

/* An index, a field or a swizzle. */
static inline bool fk_is_link(const Expr *expr)
{
    return expr->kind == EXPR_INDEX || expr->kind == EXPR_FIELD || expr->kind == EXPR_SWIZZLE;
}

/* The item that the node picks, if it is an index that is constant and in range; else -1. */
static inline int fk_fixed_index(const Expr *expr)
{
    const Scalar *index = expr->kind == EXPR_INDEX ? fk_value_of(expr->args[1]) : NULL;
    return index && index->u < (uint32_t)fk_index_count(expr->args[0]->type) ? index->i : -1;
}

/* Whether the node itself is safe only for some values: a driver may trap on others, or stray. */
static inline bool fk_may_trap(const Expr *expr)
{
    return expr->kind == EXPR_INDEX ? fk_fixed_index(expr) < 0 : fk_may_divide_by_zero(expr);
}

/* The statement without those that follow it, to ask a question of a list about it alone. */
static inline Stmt fk_alone(const Stmt *stmt)
{
    Stmt copy = *stmt;
    copy.next = NULL;
    return copy;
}

/* A variable that a call can change. */
static inline bool fk_is_mutable_global(const Var *var)
{
    return var->storage == VAR_OUTPUT || (var->storage == VAR_GLOBAL && !var->value);
}

/* A parameter for which a driver copies a large array back, item by item, at every call. */
static inline bool fk_is_costly_to_pass(const Var *param)
{
    return param->storage != VAR_IN && param->type->has_array && param->type->scalars > 16;
}

/* An assignment, an increment or a decrement. */
static inline bool fk_is_update(const Expr *expr)
{
    return expr->kind == EXPR_ASSIGN || expr->kind == EXPR_PREFIX || expr->kind == EXPR_POSTFIX;
}

/* What such a node does to its target: PLUS for ++, MINUS for --, and else its own `op`. */
static inline TokenKind fk_operator_of_update(const Expr *update)
{
    if (update->kind == EXPR_ASSIGN)
        return update->op;
    return update->op == TOKEN_INCREMENT ? TOKEN_PLUS : TOKEN_MINUS;
}

/* Whether it finishes its first argument before any other, as ?:, &&, || and the comma do. */
static inline bool fk_is_sequenced(const Expr *expr)
{
    return expr->kind == EXPR_SELECT || expr->kind == EXPR_SEQUENCE ||
           (expr->kind == EXPR_BINARY && (expr->op == TOKEN_AND || expr->op == TOKEN_OR));
}

/* Whether it is a call of a function that may write a global or discard. */
bool fk_calls_with_effects(const Expr *expr);

/* Whether the node itself writes an argument, or calls a function that may have effects. */
bool fk_node_has_effects(const Expr *expr);

/* Whether any node of it does. */
bool fk_has_effects(const Expr *expr);

/* Whether evaluating it can be left out when its value is not needed. */
bool fk_can_drop(const Module *module, const Expr *expr);

/* Whether any expression of these statements writes to the variable by name. */
bool fk_writes_var(const Stmt *first, const Var *var);

/* The kinds of jump that leave one statement, or a list, as a set of JUMP(kind): a break or a
 * continue that belongs to no loop or switch within, and any return or discard. */
#define JUMP(kind) (1u << (kind))
unsigned fk_jumps_out_of(const Stmt *stmt);
unsigned fk_jumps_out_of_all(const Stmt *first);

static inline bool fk_has_jump(const Stmt *first, StmtKind kind)
{
    return fk_jumps_out_of_all(first) & JUMP(kind);
}

static inline bool fk_stmt_has_jump(const Stmt *stmt, StmtKind kind)
{
    return fk_jumps_out_of(stmt) & JUMP(kind);
}

/* False only if control cannot reach the end of these statements. */
bool fk_falls_through(const Stmt *first);

/* Cloning (clone.c) --------------------------------------------------------------------------- */

/* Counts nodes that a pass adds, and fails the job at `at` once they are too many. */
void fk_grow(Module *module, size_t nodes, Location at);

/* Copies count towards the module's growth. A variable that is declared within gets a new Var. A
 * reference to any other that has a `substitute` becomes a copy of that; whoever sets a
 * `substitute` sets it back to NULL. */
Expr *fk_clone_expr(Module *module, const Expr *expr);
Stmt *fk_clone_stmts(Module *module, const Stmt *first);

/* For cloning a list one statement at a time: what the statement declares stays renamed until
 * fk_end_cloning is given its list. */
Stmt *fk_clone_stmt(Module *module, const Stmt *stmt);
void fk_end_cloning(const Stmt *first);

/* Building (build.c) -------------------------------------------------------------------------- */

/* Appends the declaration of a new local. `value` may be NULL: nothing zeroes it then. */
Var *fk_temporary(Module *module, StmtList *out, const char *name, const Type *type, Expr *value,
                  Location at);

/* The statement `var = value;`. */
Stmt *fk_set(Module *module, Var *var, Expr *value);

/* The statement `if (!condition) break;`. */
Stmt *fk_break_unless(Module *module, Expr *condition);

/* Appends the expression as statements, one for each operand of its commas. NULL, a lone variable
 * and a constant add nothing. */
void fk_append_expr(Module *module, StmtList *out, Expr *expr);

Stmt *fk_block(Module *module, Stmt *body, Location at);

/* Jumps (jumps.c) ----------------------------------------------------------------------------- */

/* The place of the first statement that a jump of this kind leaves, or else the list's end. */
Stmt **fk_first_with_jump(Stmt **list, StmtKind kind);

/* Returns the statements, changed so that each jump of this kind that left them goes to their end.
 * A return must have no value. Unless `kind` is STMT_CONTINUE, no continue may leave them. */
Stmt *fk_catch_jumps(Module *module, Stmt *first, StmtKind kind);

/* Rewrites the loop's body so that it has no `continue` of its own. Whatever is appended to the
 * body then runs on every trip that does not leave the loop. */
void fk_remove_continues(Module *module, Stmt *loop);

#endif
