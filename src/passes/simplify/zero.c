/* What a kernel does not initialise is zero: a local, an out parameter, and the result of a
 * function that ends without a return. Drivers promise none of that.
 *
 * Only what may be read before it is stored gets a zero. A needless one is not free: a driver keeps
 * an array that is indexed by data in memory, and the time it takes to compile grows with the
 * square of the stores to it. One that is only given constants becomes a table, at no cost. */
#include "passes/analysis/unset.h"
#include "passes/simplify/simplify.h"

enum {
    MAX_SPELLED_ZEROS = 64, /* more values than this are zeroed by a loop */
    MAX_COMPACT_ZEROS = 32, /* likewise, in a compact shader */
    /* Likewise, where a write to an item is a select for each. After a loop the array would lie in
     * memory, and each of those would be a store. */
    MAX_ZEROS_BESIDE_SELECTS = 1024
};

static bool is_spelled_out(Module *module, int scalars)
{
    bool has_selects = !module->target->has_es300_language ||
                       fk_has_quirk(module->traits, QUIRK_WRONG_INDEXED_WRITES);
    if (scalars <= MAX_COMPACT_ZEROS ||
        scalars > (has_selects ? MAX_ZEROS_BESIDE_SELECTS : MAX_SPELLED_ZEROS))
        return scalars <= MAX_COMPACT_ZEROS;
    module->could_be_compact = true;
    return !module->is_compact;
}

void fk_append_zeroing(Module *module, StmtList *out, Expr *target)
{
    const Type *type = target->type;
    Location at = target->at;
    if (is_spelled_out(module, type->scalars)) {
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

/* `unset` starts at the target's first scalar. */
static void append_zeroing_of_parts(Module *module, StmtList *out, Expr *target,
                                    const uint8_t *unset)
{
    const Type *type = target->type;
    if (!memchr(unset, true, (size_t)type->scalars))
        return;
    if (fk_is_basic(type)) {
        fk_append_zeroing(module, out, target);
        return;
    }
    bool is_struct = type->base == BASE_STRUCT;
    for (int i = 0; i < (is_struct ? type->record->field_count : type->length); i++) {
        Expr *whole = fk_clone_expr(module, target);
        Expr *part = is_struct ? fk_field(module, whole, i)
                               : fk_index(module, whole, fk_int(module, i, target->at));
        append_zeroing_of_parts(module, out, part, unset);
        unset += part->type->scalars;
    }
}

static bool is_zeroed_in_parts(Module *module, const Var *var, Unset unset)
{
    return unset.scalars && var->type->has_array &&
           (unset.is_table || is_spelled_out(module, unset.count));
}

void fk_append_needed_zeroing(Module *module, StmtList *out, Var *var, const Stmt *scope)
{
    Unset unset = fk_find_unset(module, scope, var);
    if (is_zeroed_in_parts(module, var, unset))
        append_zeroing_of_parts(module, out, fk_var_ref(module, var, var->at), unset.scalars);
    else if (unset.count > 0)
        fk_append_zeroing(module, out, fk_var_ref(module, var, var->at));
}

/* A zeroing that is one assignment to the whole variable becomes its initialiser. */
static void declare_with(Stmt *declaration, Stmt *zeroing, StmtList *out)
{
    fk_append(out, declaration);
    if (zeroing && zeroing->kind == STMT_EXPR && zeroing->expr->args[0]->kind == EXPR_VAR)
        declaration->expr = zeroing->expr->args[1];
    else
        fk_append_all(out, zeroing);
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
            *place = fk_join(fk_set(module, stmt->var, stmt->expr), *place);
            stmt->expr = NULL;
        }
        StmtList zeroing = {0};
        fk_append_zeroing(module, &zeroing, fk_var_ref(module, stmt->var, stmt->var->at));
        declare_with(stmt, zeroing.first, out);
    }
}

/* `loop` is the one whose header the statements are, if any. */
static Stmt *zero_locals(Module *module, Stmt *first, const Stmt *loop)
{
    StmtList out = {0};
    for (Stmt *stmt = first, *next; stmt; stmt = next) {
        next = stmt->next;
        if (stmt->kind == STMT_SWITCH)
            lift_declarations(module, stmt, &out);
        stmt->init = zero_locals(module, stmt->init, stmt);
        stmt->body = zero_locals(module, stmt->body, NULL);
        stmt->otherwise = zero_locals(module, stmt->otherwise, NULL);
        if (stmt->kind != STMT_DECLARE || stmt->expr || stmt->var->value) {
            fk_append(&out, stmt);
            continue;
        }
        Stmt rest_of_loop = loop ? fk_alone(loop) : (Stmt){0};
        rest_of_loop.init = next;
        StmtList zeroing = {0};
        fk_append_needed_zeroing(module, &zeroing, stmt->var, loop ? &rest_of_loop : next);
        declare_with(stmt, zeroing.first, &out);
    }
    return out.first;
}

static void append_zero_return(Module *module, const Function *function, StmtList *out)
{
    Location at = function->at;
    Stmt *exit = fk_stmt_new(module, STMT_RETURN, at);
    if (is_spelled_out(module, function->result->scalars)) {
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
        function->body = zero_locals(module, function->body, NULL);

    StmtList body = {0};
    for (int i = 0; i < function->param_count; i++) {
        Var *param = function->params[i];
        if (param->storage == VAR_OUT)
            fk_append_needed_zeroing(module, &body, param, function->body);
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
