/* In ES 1.00 an array is not a value: it can be indexed and passed to a function, and no more. The
 * same goes for a struct that holds one. So here
 *
 *   - an initialiser or a constructor fills a variable, part by part;
 *   - a constant becomes a global, which `main` fills first of all;
 *   - assignment and comparison become calls of helpers;
 *   - a result becomes one more `out` parameter. */
#include "passes/lower/parts.h"
#include "passes/tools/hoist.h"

typedef struct Arrays {
    Helpers *helpers;
    Module *module;
    Var *result; /* the parameter that stands for the function's result, if it has one */
} Arrays;

/* Whether the node makes an array that no variable holds. */
static bool makes_array(const Expr *expr, void *context)
{
    (void)context;
    return expr->type->has_array && (expr->kind == EXPR_CONSTRUCT || expr->kind == EXPR_CALL ||
                                     expr->kind == EXPR_ASSIGN || fk_is_sequenced(expr));
}

static bool compares_arrays(const Expr *expr)
{
    return expr->kind == EXPR_BINARY && expr->args[0]->type->has_array;
}

static bool is_constant_array(const Expr *expr)
{
    return expr->type->has_array && fk_value_of(expr);
}

bool fk_uses_array_as_value(const Expr *expr)
{
    return makes_array(expr, NULL) || compares_arrays(expr) || is_constant_array(expr);
}

static Var *move_result_to_parameter(Module *module, Function *function)
{
    int count = function->param_count;
    Var **params = NEW_ARRAY(module->job, Var *, count + 1);
    for (int i = 0; i < count; i++)
        params[i] = function->params[i];
    params[count] = fk_own_var(module, "result", function->result, VAR_OUT, function->at);
    function->params = params;
    function->param_count++;
    function->result = TYPE_VOID;
    return params[count];
}

static Expr *call_into(Module *module, const Expr *call, Var *result)
{
    Expr **args = NEW_ARRAY(module->job, Expr *, call->count + 1);
    for (int i = 0; i < call->count; i++)
        args[i] = call->args[i];
    args[call->count] = fk_var_ref(module, result, call->at);
    return fk_call(module, call->function, args, call->at);
}

static Expr *expand_array(Expr *expr, bool is_used, StmtList *before, void *context)
{
    Module *module = ((Arrays *)context)->module;
    if (expr->kind == EXPR_ASSIGN) {
        fk_append(before, fk_expr_stmt(module, expr));
        return is_used ? fk_clone_expr(module, expr->args[0]) : NULL;
    }
    Var *array = fk_temporary(module, before, "array", expr->type, NULL, expr->at);
    if (expr->kind == EXPR_CALL)
        fk_append(before, fk_expr_stmt(module, call_into(module, expr, array)));
    else
        fk_append_filling(module, before, fk_var_ref(module, array, expr->at), expr);
    return fk_var_ref(module, array, expr->at);
}

/* Fills a variable straight from a value, wherever the value cannot depend on it. */
static void fill_in_place(Stmt *stmt, StmtList *out, void *context)
{
    const Arrays *arrays = context;
    Module *module = arrays->module;
    /* What refers to a constant array gets a table instead. */
    if (stmt->kind == STMT_DECLARE && stmt->var->type->has_array && stmt->var->value)
        return;

    Expr *value = stmt->expr;
    if (!value || !value->type->has_array) {
        fk_append(out, stmt);
        return;
    }
    if (stmt->kind == STMT_DECLARE) {
        stmt->expr = NULL;
        stmt->var->read_only = false;
        fk_append(out, stmt);
        fk_append_filling(module, out, fk_var_ref(module, stmt->var, stmt->at), value);
    } else if (stmt->kind == STMT_RETURN) {
        stmt->expr = NULL;
        fk_append_filling(module, out, fk_var_ref(module, arrays->result, stmt->at), value);
        fk_append(out, stmt);
    } else if (value->kind == EXPR_ASSIGN && fk_value_of(value->args[1])) {
        fk_append_filling(module, out, value->args[0], value->args[1]);
    } else if (fk_has_effects(value)) {
        fk_append(out, stmt);
    }
}

static Expr *lower_operation(Expr *expr, void *context)
{
    const Arrays *arrays = context;
    if (is_constant_array(expr))
        return fk_var_ref(arrays->module, fk_helper_table(arrays->helpers, expr), expr->at);
    if (expr->kind == EXPR_ASSIGN && expr->type->has_array)
        return fk_helper_call(arrays->helpers, HELPER_COPY, expr->args, expr->at);
    if (!compares_arrays(expr))
        return expr;
    Expr *equal = fk_helper_call(arrays->helpers, HELPER_EQUAL, expr->args, expr->at);
    return expr->op == TOKEN_EQUAL ? equal : fk_unary(arrays->module, TOKEN_NOT, equal);
}

void fk_lower_arrays(Helpers *helpers, Function *function)
{
    Arrays arrays = {.helpers = helpers, .module = helpers->module};
    if (function->result->has_array)
        arrays.result = move_result_to_parameter(arrays.module, function);

    function->body = fk_rewrite_stmts(function->body, fill_in_place, &arrays);
    Hoisting hoisting = {.wants = makes_array, .expand = expand_array, .context = &arrays};
    /* The temporaries that hoisting makes have initialisers too. */
    if (fk_hoist(arrays.module, function, &hoisting))
        function->body = fk_rewrite_stmts(function->body, fill_in_place, &arrays);
    fk_rewrite_exprs(function->body, lower_operation, &arrays);
}
