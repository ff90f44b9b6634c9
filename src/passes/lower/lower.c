/* Finding where the steps of lowering are needed, so that a function that needs none is only read.
 * Each step lies in a file of its own. */
#include "passes/lower/lower.h"

#include "glsl/tree/evaluate.h"
#include "link/link.h"
#include "passes/analysis/loops.h"
#include "passes/lower/parts.h"

/* Before inlining ----------------------------------------------------------------------------- */

static bool is_sampler_parameter(const Expr *expr)
{
    const Var *var = expr->type->has_sampler ? fk_root_var(expr) : NULL;
    return var && var->storage == VAR_IN;
}

/* Which texture a parameter stands for, and so its size, is known only at each call. */
static Expr *find_size_of_parameter(Expr *expr, void *context)
{
    Function *function = context;
    if ((expr->kind == EXPR_BUILTIN && fk_needs_texture_size(expr->builtin)) ||
        (expr->kind == EXPR_CALL && expr->function->must_inline))
        FOR_EACH_ARG (arg, expr)
            function->must_inline |= is_sampler_parameter(*arg);
    return expr;
}

static bool takes_sampler(const Function *function)
{
    for (int i = 0; i < function->param_count; i++)
        if (function->params[i]->type->has_sampler)
            return true;
    return false;
}

bool fk_pass_samplers(Module *module, Function *function)
{
    if (!module->target->has_es300_language && takes_sampler(function))
        fk_rewrite_exprs(function->body, find_size_of_parameter, function);
    return false;
}

/* Each function ------------------------------------------------------------------------------- */

typedef struct Lowering {
    Module *module;
    const Function *function;
    bool has_changed, has_made_constant;
} Lowering;

static Expr *lower_arithmetic(const Lowering *lowering, Expr *expr)
{
    if (!fk_divides_integers(expr))
        return expr;
    expr = fk_lower_zero_divisor(lowering->module, expr);
    if (expr->kind == EXPR_CONSTANT || expr->op != TOKEN_PERCENT)
        return expr;
    return fk_lower_remainder(lowering->module, expr, lowering->function->is_trusted);
}

/* gl_FragCoord is only mediump in ES 1.00, which is too little for a large texture. */
static Expr *lower_variable(const Lowering *lowering, Expr *expr)
{
    if (expr->var->storage != VAR_GL || lowering->module->target->has_es300_language ||
        lowering->function->is_trusted)
        return expr;
    return fk_link_call(lowering->module, "fk_frag_coord", NULL, 0, expr->at);
}

static bool follows_c(const Lowering *lowering)
{
    const Function *function = lowering->function;
    return function->is_checked || (lowering->module->safe && !function->is_trusted);
}

static Expr *replace_node(const Lowering *lowering, Expr *expr)
{
    switch (expr->kind) {
    case EXPR_VAR: return lower_variable(lowering, expr);
    case EXPR_BINARY:
    case EXPR_ASSIGN: return lower_arithmetic(lowering, expr);
    case EXPR_INDEX: return fk_lower_constant_index(lowering->module, expr);
    case EXPR_BUILTIN: return fk_lower_builtin(lowering->module, expr, follows_c(lowering));
    default: return expr;
    }
}

static Expr *lower_node(Expr *expr, void *context)
{
    Lowering *lowering = context;
    /* An argument may just have become a constant, and a driver would go on folding from it. */
    if (lowering->has_made_constant)
        expr = fk_evaluate(lowering->module, expr);
    if (!lowering->module->target->has_es300_language)
        fk_refuse_beyond_es100(lowering->module, expr);
    Expr *replacement = replace_node(lowering, expr);
    if (replacement != expr) {
        lowering->has_changed = true;
        lowering->has_made_constant |= replacement->kind == EXPR_CONSTANT;
    }
    return replacement;
}

/* A float counter is hidden from the driver, which may miscount it, unless ES 1.00 needs it for the
 * header of a loop too long to count. A short loop then gets an int counter, to be unrolled by. */
static void lower_loop(const Lowering *lowering, Stmt *loop, StmtList *out)
{
    Module *module = lowering->module;
    bool is_free = module->target->has_free_loops;
    bool hides_floats = lowering->function->is_checked && !fk_counts_whole_numbers(loop) &&
                        (is_free || fk_is_bounded(loop));
    bool has_lost_counter =
        fk_lower_exits(module, loop, hides_floats) && fk_declares_float_counter(loop);
    if (!is_free || (has_lost_counter && fk_driver_unrolls(loop)))
        fk_lower_loop(module, loop, out);
    else
        fk_append(out, loop);
}

static void lower_statement(Stmt *stmt, StmtList *out, void *context)
{
    const Lowering *lowering = context;
    Module *module = lowering->module;
    const Target *target = module->target;
    /* An initialiser's type is checked where its value comes from. */
    if (stmt->kind == STMT_DECLARE && !stmt->expr && !target->has_es300_language)
        fk_refuse_type_beyond_es100(module, stmt->var->type, stmt->var->at);

    if (stmt->kind == STMT_SWITCH && (!target->has_es300_language || fk_is_long_switch(stmt)))
        fk_lower_switch(module, stmt, out);
    else if (stmt->kind == STMT_LOOP)
        lower_loop(lowering, stmt, out);
    else
        fk_append(out, stmt);
}

static void check_signature(Module *module, const Function *function)
{
    fk_refuse_type_beyond_es100(module, function->result, function->at);
    for (int i = 0; i < function->param_count; i++)
        fk_refuse_type_beyond_es100(module, function->params[i]->type, function->params[i]->at);
}

bool fk_pass_lower_control(Module *module, Function *function)
{
    Lowering lowering = {.module = module, .function = function};
    bool is_es100 = !module->target->has_es300_language;
    bool has_control = function->features & (HAS_LOOP | HAS_SWITCH);
    bool is_predicate = !function->is_trusted && function->result == TYPE_BOOL;
    if (is_es100)
        check_signature(module, function);
    if (is_es100 || has_control)
        function->body = fk_rewrite_stmts(function->body, lower_statement, &lowering);
    if (is_predicate)
        fk_lower_predicate(module, function);
    return has_control || is_predicate;
}

bool fk_pass_lower_operations(Module *module, Function *function)
{
    Lowering lowering = {.module = module, .function = function};
    fk_rewrite_exprs(function->body, lower_node, &lowering);
    return lowering.has_changed;
}

/* The whole module ---------------------------------------------------------------------------- */

typedef struct Needs {
    bool indices, arrays;
} Needs;

static void find_needs_of_expr(const Helpers *helpers, Needs *needs, const Expr *expr)
{
    needs->indices |= fk_is_free_index(helpers, expr);
    needs->arrays |= fk_uses_array_as_value(expr);
    for (int i = 0; i < expr->count; i++)
        find_needs_of_expr(helpers, needs, expr->args[i]);
}

static void find_needs(Helpers *helpers, Needs *needs, const Stmt *first)
{
    FOR_EACH (const Stmt, stmt, first) {
        /* Nothing else is left in a loop's header by now. */
        if (stmt->kind == STMT_LOOP) {
            TABLE_SET(helpers->module->job, helpers->counters, stmt->init->var, true);
        } else if (stmt->expr) {
            needs->arrays |= stmt->expr->type->has_array;
            find_needs_of_expr(helpers, needs, stmt->expr);
        }
        find_needs(helpers, needs, stmt->body);
        find_needs(helpers, needs, stmt->otherwise);
    }
}

static void finish_global(Helpers *helpers, Var *global)
{
    Module *module = helpers->module;
    fk_refuse_type_beyond_es100(module, global->type, global->at);
    if (global->initialiser && global->type->has_array) {
        fk_append_filling(module, &helpers->startup, fk_var_ref(module, global, global->at),
                          global->initialiser);
        global->initialiser = NULL;
    }
}

/* The list grows meanwhile: a helper for nested arrays calls those for the inner ones. */
static void finish_helpers(Helpers *helpers)
{
    while (helpers->finished < helpers->functions.count)
        fk_lower_arrays(helpers, helpers->functions.items[helpers->finished++]);
}

/* Arrays come second, since what is read or written through a free index may itself hold one. */
bool fk_pass_lower_arrays(Module *module, Function *main)
{
    bool lowers_writes = fk_has_quirk(module->traits, QUIRK_WRONG_INDEXED_WRITES);
    if (module->target->has_es300_language && !lowers_writes && !module->is_compact)
        return false;
    Helpers helpers = {.module = module, .keys = fk_names_make(module->job, NULL)};
    if (module->target->has_es300_language) {
        FOR_EACH (Function, function, module->functions) {
            if (lowers_writes)
                fk_lower_indexed_writes(&helpers, function);
            else
                fk_lower_local_tables(&helpers, function);
        }
        return true;
    }
    FOR_EACH (Var, global, module->globals)
        finish_global(&helpers, global);

    VECTOR(Function *) with_arrays = {0};
    FOR_EACH (Function, function, module->functions) {
        Needs needs = {.arrays = function->result->has_array};
        find_needs(&helpers, &needs, function->body);
        needs.indices |= lowers_writes;
        if (needs.indices) {
            fk_lower_indexed_writes(&helpers, function);
            fk_lower_indexed_reads(&helpers, function);
        }
        if (needs.indices || needs.arrays)
            PUSH(module->job, with_arrays, function);
    }
    for (size_t i = 0; i < with_arrays.count; i++) {
        finish_helpers(&helpers);
        fk_lower_arrays(&helpers, with_arrays.items[i]);
    }
    finish_helpers(&helpers);

    main->body = fk_join(helpers.startup.first, main->body);
    return helpers.startup.first || with_arrays.count > 0;
}
