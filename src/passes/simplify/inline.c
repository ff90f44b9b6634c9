/* Expanding calls in place, with exactly the meaning of the call.
 *
 * Pasting arguments into the body would evaluate them late, twice or never. So a parameter becomes
 * a local, unless its argument is cheap and cannot change while the body runs; pasting those keeps
 * constants constant and loop counters in sight of ES 1.00's rules. Hoisting finds the statements
 * a place and copies out arguments back, and returns become jumps to the end. */
#include "passes/simplify/simplify.h"
#include "passes/tools/hoist.h"

/* The nodes that pasting one argument may add. It bounds the growth through nested calls. */
enum { MAX_PASTED_NODES = 32 };

typedef struct Inliner {
    Module *module;
    Function *caller;
    bool has_changed;
} Inliner;

/* Nothing that is slow, can fault, or cares where it is evaluated. */
static bool is_cheap_node(const Expr *expr, const Function *callee)
{
    switch (expr->kind) {
    case EXPR_CONSTANT: return fk_is_basic(expr->type);
    case EXPR_VAR: return !callee->has_effects || !fk_is_mutable_global(expr->var);
    case EXPR_UNARY:
    case EXPR_FIELD:
    case EXPR_SWIZZLE: return true;
    case EXPR_INDEX: return fk_value_of(expr->args[1]) != NULL;
    case EXPR_BINARY:
        return fk_is_scalar(expr->type) &&
               (expr->op == TOKEN_PLUS || expr->op == TOKEN_MINUS || expr->op == TOKEN_STAR);
    case EXPR_CONSTRUCT: return fk_is_scalar(expr->type);
    default: return false;
    }
}

/* Takes the expression's nodes from `room`. */
static bool is_cheap(const Expr *expr, const Function *callee, int *room)
{
    if (--*room < 0 || !is_cheap_node(expr, callee))
        return false;
    for (int i = 0; i < expr->count; i++) {
        if (!is_cheap(expr->args[i], callee, room))
            return false;
    }
    return true;
}

static bool can_paste(const Expr *argument, const Var *param, const Function *callee)
{
    if (param->storage != VAR_IN || param->writes > 0)
        return false;
    int room = param->reads > 1 ? 1 + MAX_PASTED_NODES / param->reads : MAX_PASTED_NODES;
    return is_cheap(argument, callee, &room);
}

static bool is_inline_call(const Expr *expr, void *context)
{
    (void)context;
    return expr->kind == EXPR_CALL && expr->function->is_inline;
}

static void end_expansion(Inliner *inliner, const Function *callee)
{
    for (int i = 0; i < callee->param_count; i++)
        callee->params[i]->substitute = NULL;
    inliner->caller->is_trusted &= callee->is_trusted;
    inliner->caller->is_checked |= callee->is_checked;
    inliner->caller->features |= HAS_INLINED_CODE;
    inliner->has_changed = true;
}

/* A call of `return expression;` needs no statements, so it can stay in a loop's header. */
static Expr *paste_formula(Expr *call, void *context)
{
    Inliner *inliner = context;
    if (!is_inline_call(call, NULL))
        return call;
    Function *callee = call->function;
    if (!fk_is_surveyed(inliner->module, callee))
        fk_require(inliner->module, callee, SURVEY);
    const Stmt *only = callee->body;
    if (!only || only->kind != STMT_RETURN || !only->expr || callee->has_effects)
        return call;
    for (int i = 0; i < call->count; i++) {
        if (!can_paste(call->args[i], callee->params[i], callee))
            return call;
    }
    for (int i = 0; i < call->count; i++)
        callee->params[i]->substitute = call->args[i];
    Expr *formula = fk_clone_expr(inliner->module, only->expr);
    end_expansion(inliner, callee);
    return formula;
}

static Expr *paste_formulas(Expr *root, void *context)
{
    return fk_rewrite_expr(root, paste_formula, context);
}

/* Hoisting has already made each out or inout argument a variable that nothing else mentions. */
static void bind_parameters(Module *module, const Expr *call, StmtList *out)
{
    for (int i = 0; i < call->count; i++) {
        Var *param = call->function->params[i];
        Expr *argument = call->args[i];
        if (param->storage == VAR_IN && !param->type->has_sampler &&
            !can_paste(argument, param, call->function)) {
            const char *name = param->name ? param->name->text : "unused";
            Var *local = fk_temporary(module, out, name, param->type, argument, argument->at);
            argument = fk_var_ref(module, local, argument->at);
        }
        param->substitute = argument;
    }
}

typedef struct Result {
    Module *module;
    Var *var; /* NULL if the value is not used */
} Result;

static void store_result(Stmt *stmt, StmtList *out, void *context)
{
    const Result *result = context;
    if (stmt->kind == STMT_RETURN && stmt->expr) {
        if (result->var)
            fk_append(out, fk_set(result->module, result->var, stmt->expr));
        else
            fk_append_expr(result->module, out, stmt->expr);
        stmt->expr = NULL;
    }
    fk_append(out, stmt);
}

static Expr *expand_call(Expr *call, bool is_used, StmtList *out, void *context)
{
    Inliner *inliner = context;
    Module *module = inliner->module;
    const Function *callee = call->function;
    bind_parameters(module, call, out);
    Stmt *body = fk_clone_stmts(module, callee->body);
    end_expansion(inliner, callee);

    Result result = {.module = module};
    if (is_used && callee->result != TYPE_VOID) {
        Stmt **exit = fk_first_with_jump(&body, STMT_RETURN);
        if (*exit && (*exit)->kind == STMT_RETURN && !fk_has_effects((*exit)->expr)) {
            Expr *value = (*exit)->expr;
            *exit = NULL;
            fk_append_all(out, body);
            return value;
        }
        result.var = fk_temporary(module, out, "result", callee->result, NULL, call->at);
    }
    body = fk_rewrite_stmts(body, store_result, &result);
    fk_append_all(out, fk_catch_jumps(module, body, STMT_RETURN));
    return result.var ? fk_var_ref(module, result.var, call->at) : NULL;
}

bool fk_pass_inline(Module *module, Function *function)
{
    Inliner inliner = {.module = module, .caller = function};
    Hoisting hoisting = {.prepare = paste_formulas,
                         .wants = is_inline_call,
                         .expand = expand_call,
                         .copies_targets = true,
                         .context = &inliner};
    fk_hoist(module, function, &hoisting);
    return inliner.has_changed;
}
