/* Giving the elements of an array of indices a variable each. Some axes of `idx` differ from lane
 * to lane and others do not, and a loop changes some and not others, which the steps that follow
 * can only see of whole variables. */
#include "passes/vectorise/vectorise.h"

typedef struct Splitter {
    Module *module;
    Set arrays;             /* to split */
    TABLE(Var **) elements; /* of each of those */
} Splitter;

static bool holds_indices(const Type *type)
{
    return type->base == BASE_ARRAY && type->element == TYPE_INT && type->length <= FK_MAX_RANK;
}

static Expr *element_of(Module *module, Expr *array, int index)
{
    if (array->kind == EXPR_CONSTRUCT)
        return array->args[index];
    if (fk_value_of(array))
        return fk_int(module, fk_value_of(array)[index].i, array->at);
    return fk_index(module, fk_clone_expr(module, array), fk_int(module, index, array->at));
}

static bool is_at_hand(const Expr *expr)
{
    return expr->kind == EXPR_VAR || expr->kind == EXPR_CONSTANT;
}

/* Rewrites a copy of a whole array as copies of its elements. */
static void spell_out_copy(Stmt *stmt, StmtList *out, void *context)
{
    Splitter *splitter = context;
    Module *module = splitter->module;
    Expr *target = NULL, *source = stmt->expr;
    if (stmt->kind == STMT_DECLARE && holds_indices(stmt->var->type) && !stmt->var->value) {
        TABLE_SET(module->job, splitter->arrays, stmt->var, true);
        if (source && (is_at_hand(source) || source->kind == EXPR_CONSTRUCT)) {
            target = fk_var_ref(module, stmt->var, stmt->at);
            stmt->expr = NULL;
        } else if (source) {
            TABLE_SET(module->job, splitter->arrays, stmt->var, false);
        }
    } else if (stmt->kind == STMT_EXPR && source->kind == EXPR_ASSIGN &&
               holds_indices(source->type) && is_at_hand(source->args[0]) &&
               is_at_hand(source->args[1])) {
        target = source->args[0];
        source = source->args[1];
    }
    if (!target || stmt->kind == STMT_DECLARE)
        fk_append(out, stmt);
    for (int i = 0; target && i < target->type->length; i++)
        fk_append_expr(
            module, out,
            fk_assign(module, element_of(module, target, i), element_of(module, source, i)));
}

static Expr *keep_whole_arguments(Expr *expr, void *context)
{
    Splitter *splitter = context;
    FOR_EACH_ARG (arg, expr) {
        if ((*arg)->kind == EXPR_VAR && holds_indices((*arg)->type) && fk_fixed_index(expr) < 0)
            TABLE_SET(splitter->module->job, splitter->arrays, (*arg)->var, false);
    }
    return expr;
}

static void declare_elements(Stmt *stmt, StmtList *out, void *context)
{
    Splitter *splitter = context;
    Var *array = stmt->var;
    if (stmt->kind != STMT_DECLARE || !TABLE_GET(splitter->arrays, array)) {
        fk_append(out, stmt);
        return;
    }
    Var **elements = NEW_ARRAY(splitter->module->job, Var *, array->type->length);
    TABLE_SET(splitter->module->job, splitter->elements, array, elements);
    for (int i = 0; i < array->type->length; i++)
        elements[i] =
            fk_temporary(splitter->module, out, array->name->text, TYPE_INT, NULL, array->at);
}

static Expr *name_element(Expr *expr, void *context)
{
    Splitter *splitter = context;
    int index = fk_fixed_index(expr);
    if (index < 0 || expr->args[0]->kind != EXPR_VAR)
        return expr;
    Var **elements = TABLE_GET(splitter->elements, expr->args[0]->var);
    return elements ? fk_var_ref(splitter->module, elements[index], expr->at) : expr;
}

void fk_split_arrays(Module *module, Function *function)
{
    Splitter splitter = {.module = module};
    function->body = fk_rewrite_stmts(function->body, spell_out_copy, &splitter);
    fk_rewrite_exprs(function->body, keep_whole_arguments, &splitter);
    function->body = fk_rewrite_stmts(function->body, declare_elements, &splitter);
    fk_rewrite_exprs(function->body, name_element, &splitter);
}
