/* Keeping the driver from rearranging float arithmetic.
 *
 * GLSL lets a compiler treat floats as real numbers, which undoes a compensated sum and takes NaN
 * out of `x - x`. Our targets have no `precise`, but drivers leave alone what an `invariant` output
 * is computed from. That is not enough in itself: Mesa follows only assignments back from the
 * output, so it misses what a function returns, is passed or tests. Each such value is therefore
 * added to a global, the anchor, which `main` assigns to the output before all else:
 *
 *     bool exact = x - x != 0.0;
 *     fk_anchor += float(exact);
 *     if (exact) ...
 *
 * The analysis ignores the order of statements, so it takes the value to reach the output. The
 * driver later sees that it does not, and drops the additions, so they cost nothing to run. */
#include "passes/floats/floats.h"
#include "passes/lower/lower.h"
#include "passes/tools/hoist.h"
#include "passes/tools/walk.h"

typedef struct Anchoring {
    Module *module;
    Var *anchor;
    /* The float locals that are assigned results of arithmetic. Those are anchored when they leave
     * the carriers, and not on every assignment. */
    Set carriers;
    Set chosen; /* conversions to their own type, around the values that are to be anchored */
} Anchoring;

static bool is_carrier(const Anchoring *anchoring, const Var *var)
{
    return TABLE_GET(anchoring->carriers, var);
}

bool fk_is_float_operation(const Expr *expr)
{
    switch (expr->kind) {
    case EXPR_ASSIGN: return expr->op != TOKEN_ASSIGN && expr->type->base == BASE_FLOAT;
    case EXPR_BINARY:
    case EXPR_PREFIX:
    case EXPR_POSTFIX:
    case EXPR_BUILTIN: return expr->args[0]->type->base == BASE_FLOAT;
    case EXPR_CONSTRUCT:
        return fk_is_integer(expr->type) && expr->args[0]->type->base == BASE_FLOAT;
    default: return false;
    }
}

/* Finding carriers ---------------------------------------------------------------------------- */

static bool holds_arithmetic(const Anchoring *anchoring, const Expr *expr)
{
    if (expr->kind == EXPR_VAR)
        return is_carrier(anchoring, expr->var);
    if (expr->kind == EXPR_CALL)
        return false;
    bool holds = fk_is_float_operation(expr);
    for (int i = 0; !holds && i < expr->count; i++)
        holds = holds_arithmetic(anchoring, expr->args[i]);
    return holds;
}

static void note_assignment(Anchoring *anchoring, Var *var, const Expr *expr)
{
    if (var->storage <= VAR_IN && var->type->base == BASE_FLOAT &&
        holds_arithmetic(anchoring, expr))
        TABLE_SET(anchoring->module->job, anchoring->carriers, var, true);
}

static void note_update(Anchoring *anchoring, const Expr *expr)
{
    if (expr && fk_is_update(expr))
        note_assignment(anchoring, fk_root_var(expr->args[0]), expr);
}

static void find_carriers(Anchoring *anchoring, Stmt *first)
{
    FOR_EACH (Stmt, stmt, first) {
        if (stmt->kind == STMT_DECLARE && stmt->expr)
            note_assignment(anchoring, stmt->var, stmt->expr);
        else if (stmt->kind == STMT_EXPR)
            note_update(anchoring, stmt->expr);
        if (!fk_has_fixed_header(anchoring->module, stmt)) {
            find_carriers(anchoring, stmt->init);
            note_update(anchoring, stmt->step);
        }
        find_carriers(anchoring, stmt->body);
        find_carriers(anchoring, stmt->otherwise);
    }
}

/* What a call reads through an `inout` parameter cannot be anchored on the way. */
static void rule_out_argument(Var *var, const Expr *writer, void *context)
{
    Anchoring *anchoring = context;
    if (var && writer->kind == EXPR_CALL)
        TABLE_SET(anchoring->module->job, anchoring->carriers, var, false);
}

/* Choosing what to anchor --------------------------------------------------------------------- */

static void choose(Anchoring *anchoring, Expr **place)
{
    Module *module = anchoring->module;
    *place = fk_expr_new(module, EXPR_CONSTRUCT, (*place)->type, (*place)->at, place, 1);
    TABLE_SET(module->job, anchoring->chosen, *place, true);
}

static bool updates_carrier(const Anchoring *anchoring, const Expr *expr)
{
    return fk_is_update(expr) && is_carrier(anchoring, fk_root_var(expr->args[0]));
}

/* Whether anchoring the node's value would anchor this argument too. */
static bool leads_to(const Anchoring *anchoring, const Expr *expr, int argument)
{
    if (expr->kind == EXPR_CALL || !fk_is_basic(expr->type))
        return false;
    if (expr->kind == EXPR_ASSIGN && expr->op == TOKEN_ASSIGN)
        return updates_carrier(anchoring, expr);
    if (fk_is_sequenced(expr))
        return argument > 0;
    return expr->kind != EXPR_INDEX || argument == 0;
}

/* True if the value is "loose": it comes from arithmetic that is not yet anchored. */
static bool choose_within(Anchoring *anchoring, Expr *expr)
{
    bool is_loose =
        fk_is_float_operation(expr) || (expr->kind == EXPR_VAR && is_carrier(anchoring, expr->var));
    for (int i = 0; i < expr->count; i++) {
        if (!choose_within(anchoring, expr->args[i]) || fk_writes_argument(expr, i))
            continue;
        if (leads_to(anchoring, expr, i))
            is_loose = true;
        else
            choose(anchoring, &expr->args[i]);
    }
    return is_loose;
}

static void choose_in_root(Anchoring *anchoring, Expr **root, bool goes_to_carrier)
{
    if (choose_within(anchoring, *root) && !goes_to_carrier)
        choose(anchoring, root);
}

static void choose_in_stmts(Anchoring *anchoring, Stmt *first)
{
    FOR_EACH (Stmt, stmt, first) {
        if (!fk_has_fixed_header(anchoring->module, stmt)) {
            choose_in_stmts(anchoring, stmt->init);
            if (stmt->expr)
                choose_in_root(anchoring, &stmt->expr,
                               stmt->kind == STMT_DECLARE
                                   ? is_carrier(anchoring, stmt->var)
                                   : stmt->kind == STMT_EXPR &&
                                         updates_carrier(anchoring, stmt->expr));
            if (stmt->step)
                choose_in_root(anchoring, &stmt->step, updates_carrier(anchoring, stmt->step));
        }
        choose_in_stmts(anchoring, stmt->body);
        choose_in_stmts(anchoring, stmt->otherwise);
    }
}

/* Anchoring ----------------------------------------------------------------------------------- */

static bool is_chosen(const Expr *expr, void *context)
{
    const Anchoring *anchoring = context;
    return expr->kind == EXPR_CONSTRUCT && TABLE_GET(anchoring->chosen, expr);
}

static Expr *anchor_value(Expr *chosen, bool is_used, StmtList *before, void *context)
{
    (void)is_used;
    Anchoring *anchoring = context;
    Module *module = anchoring->module;
    if (!anchoring->anchor) {
        anchoring->anchor = fk_own_var(module, "fk_anchor", TYPE_FLOAT, VAR_GLOBAL, NULL);
        anchoring->anchor->initialiser = fk_zero(module, TYPE_FLOAT, NULL);
    }
    Expr *value = chosen->args[0];
    Var *exact = value->kind == EXPR_VAR
                     ? value->var
                     : fk_temporary(module, before, "exact", value->type, value, value->at);
    Expr *addition =
        fk_assign(module, fk_var_ref(module, anchoring->anchor, value->at),
                  fk_convert(module, TYPE_FLOAT, fk_var_ref(module, exact, exact->at)));
    addition->op = TOKEN_PLUS;
    fk_append(before, fk_expr_stmt(module, addition));
    return fk_var_ref(module, exact, value->at);
}

Var *fk_store_in_vain(Module *module, Function *main, Expr *value)
{
    Var *output = module->globals;
    while (output && output->storage != VAR_OUTPUT)
        output = output->next;
    if (output)
        main->body =
            fk_join(fk_set(module, output, fk_convert(module, output->type, value)), main->body);
    return output;
}

static void tie_to_output(Module *module, Function *main, Var *anchor)
{
    Var *output = fk_store_in_vain(module, main, fk_var_ref(module, anchor, NULL));
    if (output)
        output->is_invariant = true;
}

bool fk_pass_anchor(Module *module, Function *main)
{
    if (module->limits.rearranges_floats)
        return false;
    Anchoring anchoring = {.module = module};
    Hoisting hoisting = {.wants = is_chosen, .expand = anchor_value, .context = &anchoring};
    FOR_EACH (Function, function, module->functions) {
        if (!function->is_checked)
            continue;
        find_carriers(&anchoring, function->body);
        fk_visit_stmt_writes(function->body, rule_out_argument, &anchoring);
        choose_in_stmts(&anchoring, function->body);
        fk_hoist(module, function, &hoisting);
    }
    if (anchoring.anchor)
        tie_to_output(module, main, anchoring.anchor);
    return anchoring.anchor != NULL;
}
