/* Appendix A of ES 1.00 allows an index to be made only of constants and loop counters. Any other,
 * a "free" index, becomes a call of a helper that tries each element in turn.
 *
 * Softpipe writes to the element that the first of four neighbouring fragments has chosen, even if
 * that one has left the loop. On such a device every write at an index that varies gets a helper.
 *
 * llvmpipe keeps an array with a free index in memory, and is slow to compile the stores that fill
 * it. So a compact shader has helpers for the local arrays that are only read through one. */
#include "passes/analysis/counter.h"
#include "passes/lower/parts.h"
#include "passes/tools/hoist.h"

static bool is_constant_index(const Helpers *helpers, const Expr *expr)
{
    /* A constant array will be a variable by the time it is written. */
    if (expr->type->has_array)
        return false;
    switch (expr->kind) {
    case EXPR_VAR: return expr->var->value || TABLE_GET(helpers->counters, expr->var);
    case EXPR_ASSIGN:
    case EXPR_PREFIX:
    case EXPR_POSTFIX:
    case EXPR_SEQUENCE:
    case EXPR_CALL: return false;
    case EXPR_BUILTIN:
        if (fk_builtin_is_derivative(expr->builtin))
            return false;
        break;
    default: break;
    }
    for (int i = 0; i < expr->count; i++)
        if (!is_constant_index(helpers, expr->args[i]))
            return false;
    return true;
}

bool fk_is_free_index(const Helpers *helpers, const Expr *expr)
{
    return expr->kind == EXPR_INDEX && !is_constant_index(helpers, expr->args[1]);
}

static bool is_free_to_write(const Helpers *helpers, const Expr *link)
{
    return fk_has_quirk(helpers->module->traits, QUIRK_WRONG_INDEXED_WRITES)
               ? link->kind == EXPR_INDEX && !fk_value_of(link->args[1])
               : fk_is_free_index(helpers, link);
}

/* Of an l-value's links with a free index, the one nearest to its variable; NULL if it has none. */
static Expr **find_free_link(const Helpers *helpers, Expr **place)
{
    Expr **found = NULL;
    for (; (*place)->kind != EXPR_VAR; place = &(*place)->args[0])
        if (is_free_to_write(helpers, *place))
            found = place;
    return found;
}

static bool writes_through_free_index(const Helpers *helpers, const Expr *expr, int argument)
{
    Expr *place = expr->args[argument];
    return fk_writes_argument(expr, argument) && find_free_link(helpers, &place);
}

static bool is_free_write(const Expr *expr, void *context)
{
    const Helpers *helpers = context;
    for (int i = 0; i < expr->count; i++)
        if (writes_through_free_index(helpers, expr, i))
            return true;
    return false;
}

/* `a[i].x = value` is `T item = a[i]; item.x = value; set(a, i, item);`. */
static void append_store(Helpers *helpers, StmtList *out, Expr *place, Expr *value)
{
    Module *module = helpers->module;
    Expr **slot = find_free_link(helpers, &place);
    if (!slot) {
        fk_append(out, fk_expr_stmt(module, fk_assign(module, place, value)));
        return;
    }
    Expr *link = *slot;
    if (link != place) {
        Var *item =
            fk_temporary(module, out, "item", link->type, fk_clone_expr(module, link), link->at);
        *slot = fk_var_ref(module, item, link->at);
        append_store(helpers, out, place, value);
        value = fk_var_ref(module, item, link->at);
    }
    Expr *args[] = {link->args[0], fk_convert(module, TYPE_INT, link->args[1]), value};
    fk_append(out, fk_expr_stmt(module, fk_helper_call(helpers, HELPER_SET, args, link->at)));
}

/* The node works on copies, which are stored when it is done. */
static Expr *expand_write(Expr *expr, bool is_used, StmtList *before, void *context)
{
    Helpers *helpers = context;
    Module *module = helpers->module;
    if (expr->kind == EXPR_ASSIGN && expr->op == TOKEN_ASSIGN && !is_used) {
        append_store(helpers, before, expr->args[0], expr->args[1]);
        return NULL;
    }

    StmtList stores = {0};
    for (int i = 0; i < expr->count; i++) {
        if (!writes_through_free_index(helpers, expr, i))
            continue;
        Expr *place = expr->args[i];
        Var *copy = fk_temporary(module, before, "copy", place->type, fk_clone_expr(module, place),
                                 place->at);
        expr->args[i] = fk_var_ref(module, copy, place->at);
        append_store(helpers, &stores, place, fk_var_ref(module, copy, place->at));
    }

    Var *result = NULL;
    if (is_used && expr->type != TYPE_VOID)
        result = fk_temporary(module, before, "result", expr->type, expr, expr->at);
    else
        fk_append(before, fk_expr_stmt(module, expr));
    fk_append_all(before, stores.first);
    return result ? fk_var_ref(module, result, expr->at) : NULL;
}

static Expr *lower_read(Expr *expr, void *helpers)
{
    return fk_is_free_index(helpers, expr)
               ? fk_helper_call(helpers, HELPER_GET, expr->args, expr->at)
               : expr;
}

void fk_lower_indexed_writes(Helpers *helpers, Function *function)
{
    Hoisting writes = {.wants = is_free_write, .expand = expand_write, .context = helpers};
    fk_hoist(helpers->module, function, &writes);
}

void fk_lower_indexed_reads(Helpers *helpers, Function *function)
{
    fk_rewrite_exprs(function->body, lower_read, helpers);
}

/* Local tables -------------------------------------------------------------------------------- */

typedef struct LocalTables {
    Helpers *helpers;
    TABLE(bool) is_scattered_to;
} LocalTables;

static void note_counters(Helpers *helpers, const Stmt *first)
{
    FOR_EACH (const Stmt, stmt, first) {
        if (fk_header_variable(stmt))
            TABLE_SET(helpers->module->job, helpers->counters, fk_header_variable(stmt), true);
        note_counters(helpers, stmt->body);
        note_counters(helpers, stmt->otherwise);
    }
}

static void note_scattering(Var *var, const Expr *writer, void *context)
{
    LocalTables *tables = context;
    if (var && is_free_write(writer, tables->helpers))
        TABLE_SET(tables->helpers->module->job, tables->is_scattered_to, var, true);
}

static Expr *lower_table_read(Expr *expr, void *context)
{
    const LocalTables *tables = context;
    const Var *var = fk_is_free_index(tables->helpers, expr) && expr->args[0]->kind == EXPR_VAR
                         ? expr->args[0]->var
                         : NULL;
    bool is_table = var && var->storage == VAR_LOCAL && !var->value &&
                    var->type->base == BASE_ARRAY && expr->args[1]->type == TYPE_INT &&
                    !TABLE_GET(tables->is_scattered_to, var);
    return is_table ? lower_read(expr, tables->helpers) : expr;
}

void fk_lower_local_tables(Helpers *helpers, Function *function)
{
    LocalTables tables = {.helpers = helpers};
    note_counters(helpers, function->body);
    fk_visit_stmt_writes(function->body, note_scattering, &tables);
    fk_rewrite_exprs(function->body, lower_table_read, &tables);
}

/* Indices that are read late ------------------------------------------------------------------ */

typedef struct IndexCopier {
    Module *module;
    bool has_changed;
} IndexCopier;

/* In ES 1.00 an index is made of loop counters by now, so it has no effect and may be repeated. */
static Expr *copy_of_index(Module *module, Expr *index)
{
    enum { BEYOND_ANY_ARRAY = 1 << 20 };
    Expr *limit = fk_convert(module, index->type, fk_int(module, BEYOND_ANY_ARRAY, index->at));
    if (module->target->has_es300_language)
        return fk_builtin(module, BUILTIN_MIN, index->type, (Expr *[]){index, limit}, 2, index->at);
    Expr *is_beyond = fk_binary(module, TOKEN_GREATER, fk_clone_expr(module, index), limit);
    return fk_select(module, is_beyond, fk_int(module, 0, index->at), index);
}

static Expr *copy_index(Expr *expr, void *context)
{
    IndexCopier *copier = context;
    if (expr->kind != EXPR_INDEX || fk_value_of(expr->args[1]) ||
        fk_is_vector(expr->args[0]->type) || expr->args[1]->kind == EXPR_BUILTIN)
        return expr;
    const Var *array = fk_root_var(expr);
    if (array && array->storage == VAR_UNIFORM)
        return expr;
    expr->args[1] = copy_of_index(copier->module, expr->args[1]);
    copier->has_changed = true;
    return expr;
}

/* In `a[i] = i + 1`, such a driver may keep the sum where the counter was, as the counter's next
 * value, and only then look up where to store. An index that is computed has a place of its own. */
bool fk_pass_copy_indices(Module *module, Function *function)
{
    IndexCopier copier = {.module = module};
    fk_rewrite_exprs(function->body, copy_index, &copier);
    return copier.has_changed;
}
