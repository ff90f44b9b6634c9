/* Keeping NaN in a product with zero, and infinity in a quotient.
 *
 * llvmpipe takes `0.0 * x` and `0.0 / x` for zero whatever x is, even in invariant code, if it
 * knows the zero when it compiles. So it is not told: what may turn out to be such a zero has
 * another added to it, which is known only at run time and changes no value. A variable's
 * zero is hidden where it is assigned, which is seldom within the loops that multiply by it.
 *
 * It takes `x / 0.0` for whatever lies in a register, so it sees no divisor that may be zero. */
#include <math.h>

#include "link/link.h"
#include "passes/floats/floats.h"
#include "passes/tools/walk.h"

typedef struct Hiding {
    Module *module;
    Set factors;  /* the variables that are part of one */
    Set counters; /* those of loops' headers, which are left as they are */
    bool is_entry, has_changed;
} Hiding;

/* Once the driver has inlined and unrolled. Any int may be a counter, or a constant argument. */
static bool may_be_known(const Hiding *hiding, const Expr *expr)
{
    if (fk_value_of(expr))
        return true;
    if (expr->kind == EXPR_VAR)
        return TABLE_GET(hiding->counters, expr->var) ||
               (expr->var->storage <= VAR_IN && fk_is_integer(expr->type));
    if (expr->kind == EXPR_CALL)
        return false;
    for (int i = 0; i < expr->count; i++)
        if (!may_be_known(hiding, expr->args[i]))
            return false;
    return true;
}

static bool holds_zero(const Expr *expr, bool is_negative)
{
    const Scalar *value = fk_value_of(expr);
    for (int i = 0; value && i < expr->type->scalars; i++)
        if (value[i].f == 0 && (signbit(value[i].f) != 0) == is_negative)
            return true;
    return false;
}

static void hide(Hiding *hiding, Expr **value)
{
    if ((*value)->type->base != BASE_FLOAT)
        return;
    bool is_negative = holds_zero(*value, true);
    if (fk_value_of(*value) ? !is_negative && !holds_zero(*value, false)
                            : !may_be_known(hiding, *value))
        return;
    /* On llvmpipe only this choice keeps the sign of each. */
    TokenKind op = is_negative ? TOKEN_MINUS : TOKEN_PLUS;
    Expr *zero = fk_link_call(hiding->module, "fk_hidden_zero", NULL, 0, (*value)->at);
    *value = fk_binary(hiding->module, op, *value, zero);
    hiding->has_changed = true;
}

static Expr *note_factor(Expr *expr, void *context)
{
    Hiding *hiding = context;
    if (expr->kind == EXPR_VAR)
        TABLE_SET(hiding->module->job, hiding->factors, expr->var, true);
    return expr;
}

static void hide_factor(Hiding *hiding, Expr *product, int argument)
{
    if (may_be_known(hiding, product->args[1 - argument]))
        return;
    fk_rewrite_expr(product->args[argument], note_factor, hiding);
    if (!fk_writes_argument(product, argument))
        hide(hiding, &product->args[argument]);
}

/* Whatever the driver can find out. */
static bool is_unknown(const Expr *expr)
{
    if (expr->kind == EXPR_VAR)
        return expr->var->storage > VAR_GLOBAL || expr->var->is_private;
    if (expr->kind == EXPR_CALL)
        return expr->function->reads_input;
    for (int i = 0; expr->kind == EXPR_BINARY && i < expr->count; i++)
        if (is_unknown(expr->args[i]))
            return true;
    return false;
}

static void hide_divisor(Hiding *hiding, Expr **divisor)
{
    const Expr *expr = *divisor;
    if (fk_value_of(expr) ? !holds_zero(expr, false) && !holds_zero(expr, true) : is_unknown(expr))
        return;
    *divisor = fk_link_call(hiding->module, "fk_opaque", divisor, 1, expr->at);
    hiding->has_changed = true;
}

static Expr *hide_factors(Expr *expr, void *context)
{
    bool is_operator = expr->kind == EXPR_BINARY || expr->kind == EXPR_ASSIGN;
    bool multiplies = (is_operator && expr->op == TOKEN_STAR) ||
                      (expr->kind == EXPR_BUILTIN && expr->builtin == BUILTIN_DOT);
    bool divides = is_operator && expr->op == TOKEN_SLASH;
    if (expr->kind == EXPR_CALL && expr->function->is_checked) {
        FOR_EACH_ARG (arg, expr)
            if (fk_value_of(*arg))
                hide(context, arg);
    } else if ((multiplies || divides) && expr->type->base == BASE_FLOAT) {
        hide_factor(context, expr, 0);
        if (multiplies)
            hide_factor(context, expr, 1);
    }
    bool has_divisor = divides || (expr->kind == EXPR_BUILTIN && expr->builtin == BUILTIN_MOD);
    if (has_divisor && expr->type->base == BASE_FLOAT)
        hide_divisor(context, &expr->args[1]);
    return expr;
}

static void note_counters(Stmt *stmt, StmtList *out, void *context)
{
    Hiding *hiding = context;
    FOR_EACH (const Stmt, start, stmt->init)
        if (start->kind == STMT_DECLARE)
            TABLE_SET(hiding->module->job, hiding->counters, start->var, true);
    fk_append(out, stmt);
}

/* A global may be a factor in another function. */
static void hide_assigned(Hiding *hiding, const Var *var, Expr **value)
{
    bool is_factor = TABLE_GET(hiding->factors, var) || var->storage == VAR_GLOBAL;
    if (is_factor && !var->value && !TABLE_GET(hiding->counters, var))
        hide(hiding, value);
}

static void hide_in_statement(Stmt *stmt, StmtList *out, void *context)
{
    Hiding *hiding = context;
    Expr *expr = stmt->expr;
    if (stmt->kind == STMT_DECLARE && expr)
        hide_assigned(hiding, stmt->var, &stmt->expr);
    else if (stmt->kind == STMT_EXPR && expr->kind == EXPR_ASSIGN && expr->op == TOKEN_ASSIGN)
        hide_assigned(hiding, fk_root_var(expr->args[0]), &expr->args[1]);
    else if (stmt->kind == STMT_RETURN && expr && fk_value_of(expr) && !hiding->is_entry)
        hide(hiding, &stmt->expr);
    fk_append(out, stmt);
}

bool fk_pass_hide_zeros(Module *module, Function *function)
{
    if (!function->is_checked)
        return false;
    Hiding hiding = {.module = module, .is_entry = function == module->entry};
    function->body = fk_rewrite_stmts(function->body, note_counters, &hiding);
    fk_rewrite_exprs(function->body, hide_factors, &hiding);
    function->body = fk_rewrite_stmts(function->body, hide_in_statement, &hiding);
    return hiding.has_changed;
}
