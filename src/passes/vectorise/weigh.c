/* What code would come to if it were inlined, so that the optimiser can decide before it copies. */
#include "passes/analysis/loops.h"
#include "passes/vectorise/vectorise.h"

bool fk_is_accessor(const Function *function)
{
    if (!function->reads_input || !function->is_trusted ||
        (function->is_the_references && !fk_is_scalar(function->result)))
        return false;
    for (int i = 0; i < function->param_count; i++) {
        if (function->params[i]->type != TYPE_INT)
            return false;
    }
    for (size_t i = 0; i < function->callees.count; i++) {
        const Weight *callee = function->callees.items[i]->weight;
        if (function->callees.items[i]->reads_input || !callee->stays_a_call)
            return false;
    }
    const Stmt *stmt = function->body;
    while (stmt && stmt->kind == STMT_DECLARE && stmt->expr && !stmt->var->writes)
        stmt = stmt->next;
    return stmt && stmt->kind == STMT_RETURN;
}

static void reach_depth(Weight *weight, int depth)
{
    if (depth > weight->nesting)
        weight->nesting = depth;
}

static void add_call(Weight *weight, const Function *function, int depth)
{
    const Weight *callee = function->weight;
    weight->reads += fk_is_accessor(function);
    if (callee->stays_a_call)
        return;
    weight->nodes += callee->nodes;
    weight->reads += callee->reads;
    weight->loops += callee->loops;
    weight->wrappers += callee->wrappers;
    weight->has_free_index |= callee->has_free_index;
    weight->uses_globals |= callee->uses_globals;
    weight->is_unfit |= callee->is_unfit;
    reach_depth(weight, depth + 1 + callee->nesting);
}

static void add_expr(Weight *weight, const Expr *expr, int depth)
{
    weight->nodes += expr->kind == EXPR_CONSTANT ? expr->type->scalars : 1;
    if (expr->kind == EXPR_CALL) {
        add_call(weight, expr->function, depth);
    } else if (expr->kind == EXPR_VAR) {
        weight->uses_globals |= fk_is_mutable_global(expr->var);
        weight->is_unfit |= expr->var->storage == VAR_OUTPUT;
    } else if (expr->kind == EXPR_INDEX) {
        weight->has_free_index |= !fk_value_of(expr->args[1]);
    }
    for (int i = 0; i < expr->count; i++)
        add_expr(weight, expr->args[i], depth);
}

static void add_stmts(const Module *module, Weight *weight, const Stmt *first, int depth)
{
    FOR_EACH (const Stmt, stmt, first) {
        bool is_loop = stmt->kind == STMT_LOOP;
        weight->nodes++;
        weight->loops += is_loop;
        weight->wrappers += stmt->runs_once;
        weight->is_unfit |= stmt->kind == STMT_DISCARD ||
                            (is_loop && !module->target->has_free_loops && !fk_is_bounded(stmt));
        reach_depth(weight, depth);
        if (stmt->expr)
            add_expr(weight, stmt->expr, depth);
        if (stmt->step)
            add_expr(weight, stmt->step, depth);
        add_stmts(module, weight, stmt->init, depth + 1);
        add_stmts(module, weight, stmt->body, depth + 1);
        add_stmts(module, weight, stmt->otherwise, depth + 1);
    }
}

Weight fk_weigh(const Module *module, const Stmt *first)
{
    Weight weight = {0};
    add_stmts(module, &weight, first, 0);
    return weight;
}

/* Whether indices may pass through it. */
static bool handles_indices(const Function *function)
{
    for (int i = 0; i < function->param_count; i++) {
        if (function->params[i]->storage != VAR_IN || function->params[i]->type->has_array)
            return true;
    }
    return !function->is_trusted && function->result->base != BASE_FLOAT;
}

void fk_weigh_functions(Module *module)
{
    FOR_EACH (Function, function, module->functions) {
        Weight *weight = function->weight = NEW(module->job, Weight);
        *weight = fk_weigh(module, function->body);
        weight->stays_a_call = weight->reads + weight->loops == 0 && !weight->has_free_index &&
                               !weight->uses_globals && !weight->is_unfit &&
                               !handles_indices(function);
    }
}
