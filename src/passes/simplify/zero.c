/* What a kernel does not initialise is zero: a local, an out parameter, and the result of a
 * function that ends without a return. Drivers promise none of that.
 *
 * The zero is left out where the next statements plainly overwrite it. */
#include "passes/pipeline.h"
#include "passes/tools/walk.h"

enum {
    MAX_SPELLED_ZEROS = 64, /* more values than this are zeroed by a loop */
    MAX_TRACKED_ELEMENTS = 32,
    LOOKAHEAD = 8 /* statements that do not concern a variable, before the search gives up */
};

static bool is_spelled_out(const Type *type)
{
    return type->scalars <= MAX_SPELLED_ZEROS;
}

void fk_append_zeroing(Module *module, StmtList *out, Expr *target)
{
    const Type *type = target->type;
    Location at = target->at;
    if (is_spelled_out(type)) {
        fk_grow(module, (size_t)type->scalars, at);
        fk_append_expr(module, out, fk_assign(module, target, fk_zero(module, type, at)));
    } else if (type->base == BASE_STRUCT) {
        for (int i = 0; i < type->record->field_count; i++)
            fk_append_zeroing(module, out, fk_field(module, fk_clone_expr(module, target), i));
    } else {
        Stmt *loop = fk_counted_loop(module, "element", type->length, at);
        StmtList body = {0};
        fk_append_zeroing(module, &body,
                          fk_index(module, target, fk_var_ref(module, loop->init->var, at)));
        loop->body = body.first;
        fk_append(out, loop);
    }
}

/* Looking for the overwrite ---------------------------------------------------------------------
 */

/* The one l-value of `var` that the statement stores to without reading the variable, or NULL. */
static const Expr *stored_place(const Stmt *stmt, const Var *var)
{
    const Expr *expr = stmt->expr;
    if ((stmt->kind != STMT_EXPR && stmt->kind != STMT_DECLARE) ||
        fk_count_mentions(expr, var) != 1)
        return NULL;
    if (expr->kind == EXPR_ASSIGN && expr->op == TOKEN_ASSIGN && fk_root_var(expr->args[0]) == var)
        return expr->args[0];
    for (int i = 0; expr->kind == EXPR_CALL && i < expr->count; i++) {
        if (expr->function->params[i]->storage == VAR_OUT && fk_root_var(expr->args[i]) == var)
            return expr->args[i];
    }
    return NULL;
}

static uint64_t all_elements(const Type *type)
{
    bool is_tracked = type->base == BASE_ARRAY && type->length <= MAX_TRACKED_ELEMENTS;
    return is_tracked ? ((uint64_t)1 << type->length) - 1 : UINT64_MAX;
}

/* A bit for each element of the variable that the l-value covers. */
static uint64_t elements_of(const Expr *place, const Var *var)
{
    if (fk_names_var(place, var))
        return UINT64_MAX;
    bool is_element = place->kind == EXPR_INDEX && fk_names_var(place->args[0], var);
    const Scalar *index = is_element ? fk_value_of(place->args[1]) : NULL;
    return index && index->u < MAX_TRACKED_ELEMENTS ? (uint64_t)1 << index->u : 0;
}

/* Whether the statements store to all of `var` before anything else can happen to it. */
static bool overwrites(const Stmt *first, const Var *var, int patience)
{
    uint64_t missing = all_elements(var->type);
    for (const Stmt *stmt = first; stmt && patience > 0; stmt = stmt->next) {
        const Expr *place = stored_place(stmt, var);
        uint64_t stored = place ? elements_of(place, var) & missing : 0;
        missing &= ~stored;
        if (!missing)
            return true;
        if (stored)
            continue;
        patience--;
        if (stmt->kind == STMT_LOOP)
            return overwrites(stmt->init, var, patience);
        if (fk_count_mentions(stmt->expr, var) > 0)
            return false;
        if (stmt->kind == STMT_IF)
            return overwrites(stmt->body, var, patience) &&
                   overwrites(stmt->otherwise, var, patience);
        if (stmt->kind != STMT_EXPR && stmt->kind != STMT_DECLARE)
            return false;
    }
    return false;
}

/* Zeroing ---------------------------------------------------------------------------------------
 */

static void declare_zeroed(Module *module, Stmt *declaration, StmtList *out)
{
    Var *var = declaration->var;
    fk_append(out, declaration);
    if (is_spelled_out(var->type))
        declaration->expr = fk_zero(module, var->type, var->at);
    else
        fk_append_zeroing(module, out, fk_var_ref(module, var, var->at));
}

/* A label can jump past a declaration in a switch's body, so those before the last label move in
 * front of the switch, and leave an assignment behind. */
static void lift_declarations(Module *module, Stmt *selection, StmtList *out)
{
    const Stmt *last_label = NULL;
    FOR_EACH (const Stmt, stmt, selection->body) {
        if (stmt->kind == STMT_CASE)
            last_label = stmt;
    }
    for (Stmt **place = &selection->body; last_label && *place != last_label;) {
        Stmt *stmt = *place;
        if (stmt->kind != STMT_DECLARE) {
            place = &stmt->next;
            continue;
        }
        *place = stmt->next;
        if (stmt->var->value) {
            fk_append(out, stmt);
            continue;
        }
        if (stmt->expr) {
            Stmt *assignment = fk_set(module, stmt->var, stmt->expr);
            assignment->next = *place;
            *place = assignment;
            stmt->expr = NULL;
        }
        declare_zeroed(module, stmt, out);
    }
}

static Stmt *zero_locals(Module *module, Stmt *first)
{
    StmtList out = {0};
    for (Stmt *stmt = first, *next; stmt; stmt = next) {
        next = stmt->next;
        if (stmt->kind == STMT_SWITCH)
            lift_declarations(module, stmt, &out);
        stmt->init = zero_locals(module, stmt->init);
        stmt->body = zero_locals(module, stmt->body);
        stmt->otherwise = zero_locals(module, stmt->otherwise);

        bool is_bare = stmt->kind == STMT_DECLARE && !stmt->expr && !stmt->var->value;
        if (is_bare && !overwrites(next, stmt->var, LOOKAHEAD))
            declare_zeroed(module, stmt, &out);
        else
            fk_append(&out, stmt);
    }
    return out.first;
}

static void append_zero_return(Module *module, const Function *function, StmtList *out)
{
    Location at = function->at;
    Stmt *exit = fk_stmt_new(module, STMT_RETURN, at);
    if (is_spelled_out(function->result)) {
        exit->expr = fk_zero(module, function->result, at);
    } else {
        Var *nothing = fk_temporary(module, out, "nothing", function->result, NULL, at);
        fk_append_zeroing(module, out, fk_var_ref(module, nothing, at));
        exit->expr = fk_var_ref(module, nothing, at);
    }
    fk_append(out, exit);
}

bool fk_pass_zero(Module *module, Function *function)
{
    bool has_locals = function->features & (HAS_BARE_DECLARATION | HAS_SWITCH);
    if (has_locals)
        function->body = zero_locals(module, function->body);

    StmtList body = {0};
    for (int i = 0; i < function->param_count; i++) {
        Var *param = function->params[i];
        if (param->storage == VAR_OUT && !overwrites(function->body, param, LOOKAHEAD))
            fk_append_zeroing(module, &body, fk_var_ref(module, param, param->at));
    }
    bool lacks_return = function->result != TYPE_VOID && fk_falls_through(function->body);
    if (!body.first && !lacks_return)
        return has_locals;

    fk_append_all(&body, function->body);
    if (lacks_return)
        append_zero_return(module, function, &body);
    function->body = body.first;
    return true;
}
