/* Taking the sizes out of the text, so that one program serves many shapes.
 *
 * This comes last. All else, from array lengths to loop budgets, has worked with the true values,
 * and a uniform holds what its literal did, so the shader is right for its shapes whichever
 * constants are left behind. Those only keep it from being the same for others. */
#include <math.h>

#include "codegen/sizes.h"
#include "passes/analysis/counter.h"
#include "passes/lower/parts.h"

enum { SIZES_PER_VECTOR = 4, LEAST_ROUND_BOUND = 16, LARGEST_EXACT_INT = 1 << 24 };

/* Constants ---------------------------------------------------------------------------------- */

static bool is_whole(float value)
{
    return fabsf(value) <= LARGEST_EXACT_INT && value == floorf(value) &&
           (value || !signbit(value));
}

static Expr *lift_scalar(Module *module, BaseType base, const Scalar *value, Location at)
{
    const Type *type = fk_vector_type(base, 1);
    bool by_value = base == BASE_FLOAT && is_whole(value->f);
    bool by_bits = base == BASE_FLOAT && !by_value;
    const SizeVariable *size = NULL;
    if (!by_bits || module->target->has_es300_language)
        size = fk_size_variable(module, value, by_value ? (int)value->f : value->i);
    if (!size)
        return fk_constant(module, type, value, at);
    Expr *read = fk_var_ref(module, size->var, at);
    return by_bits ? fk_builtin(module, BUILTIN_INT_BITS_TO_FLOAT, type, &read, 1, at)
                   : fk_convert(module, type, read);
}

static bool can_lift(const Type *type)
{
    return fk_is_basic(type) && type->base != BASE_BOOL;
}

static Expr *lift_constant(Module *module, const Expr *constant)
{
    const Type *type = constant->type;
    const Scalar *value = fk_value_of(constant);
    if (fk_is_scalar(type))
        return lift_scalar(module, type->base, value, constant->at);
    Expr *whole = fk_expr_new(module, EXPR_CONSTRUCT, type, constant->at, NULL, type->scalars);
    for (int i = 0; i < type->scalars; i++)
        whole->args[i] = lift_scalar(module, type->base, &value[i], constant->at);
    return whole;
}

/* A texture's offset has to be a constant. So has an index on some targets, and on all it is far
 * cheaper as one. */
static bool needs_constant(const Expr *expr, int argument)
{
    if (expr->kind == EXPR_INDEX)
        return argument == 1;
    return expr->kind == EXPR_BUILTIN && argument > 1 && fk_builtin_takes_sampler(expr->builtin);
}

static Expr *lift(Module *module, Expr *expr, bool stays_constant)
{
    if (!expr)
        return NULL;
    if (fk_is_size(expr) && can_lift(expr->type))
        return stays_constant ? fk_constant_of(module, expr) : lift_constant(module, expr);
    for (int i = 0; i < expr->count; i++)
        expr->args[i] = lift(module, expr->args[i], stays_constant || needs_constant(expr, i));
    return expr;
}

/* Statements --------------------------------------------------------------------------------- */

/* Where loops need constant bounds, one that counts up to a size gets a round bound, and is left
 * early. Not a huge one, since some drivers unroll every loop. */
static void round_bound(Module *module, Stmt *loop)
{
    CounterTest test = fk_as_counted_loop(loop).test;
    if (test.op != TOKEN_LESS || !fk_is_size(test.bound) || test.bound->type != TYPE_INT)
        return;
    int size = fk_value_of(test.bound)->i;
    long long bound = LEAST_ROUND_BOUND;
    while (bound < size)
        bound *= 2;
    if (bound >= 1LL << module->limits.int_bits)
        return;
    Stmt *leave = fk_break_unless(module, lift(module, fk_clone_expr(module, loop->expr), false));
    loop->body = fk_join(leave, loop->body);
    loop->expr->args[1] = fk_int(module, (int)bound, loop->expr->at);
}

static Stmt *lift_stmts(Module *module, Stmt *first, bool stay_constant)
{
    StmtList out = {0};
    for (Stmt *stmt = first, *next; stmt; stmt = next) {
        next = stmt->next;
        if (stmt->kind == STMT_DECLARE && stmt->var->is_size && can_lift(stmt->var->type))
            continue;
        bool has_fixed_header = stmt->kind == STMT_LOOP && !module->target->has_free_loops;
        bool is_constant = stay_constant || has_fixed_header || stmt->kind == STMT_CASE ||
                           (stmt->kind == STMT_DECLARE && stmt->var->value);
        stmt->init = lift_stmts(module, stmt->init, is_constant);
        stmt->body = lift_stmts(module, stmt->body, false);
        stmt->otherwise = lift_stmts(module, stmt->otherwise, false);
        if (has_fixed_header)
            round_bound(module, stmt);
        stmt->expr = lift(module, stmt->expr, is_constant);
        stmt->step = lift(module, stmt->step, is_constant);
        fk_append(&out, stmt);
    }
    return out.first;
}

/* A global's initialiser has to be a constant too, so main sets those that start as a size. */
static void lift_all(Module *module)
{
    FOR_EACH (Function, function, module->functions)
        function->body = lift_stmts(module, function->body, false);
    StmtList starts = {0};
    FOR_EACH (Var, global, module->globals) {
        if (!global->initialiser || !fk_is_size(global->initialiser) || !can_lift(global->type))
            continue;
        fk_append(&starts, fk_set(module, global, lift_constant(module, global->initialiser)));
        global->initialiser = NULL;
    }
    module->main->body = fk_join(starts.first, module->main->body);
}

/* The uniform -------------------------------------------------------------------------------- */

static bool is_used(const Module *module, const Var *var)
{
    return var->linked == module->main->linked;
}

static void load(Code *code, Var *var, Expr *value)
{
    var->storage = VAR_GLOBAL;
    var->read_only = false;
    SET(VAR(var), value);
}

static void load_size(Code *code, const SizeVariable *size, int slot)
{
    Expr *vector = ITEM(VAR(code->module->size_uniform), slot / SIZES_PER_VECTOR);
    load(code, size->var, fk_components(code, vector, slot % SIZES_PER_VECTOR, 1));
    if (is_used(code->module, size->inverse))
        load(code, size->inverse, OP(FLOAT(1), SLASH, MAKE(TYPE_FLOAT, VAR(size->var))));
}

/* Each size is read once, since on a CPU reading a uniform costs half as much as a fetch. */
bool fk_pass_lift_sizes(Module *module, Function *main)
{
    if (!module->uniform_sizes)
        return false;
    lift_all(module);
    fk_link(module);
    size_t count = 0;
    for (size_t i = 0; i < module->sizes.count; i++) {
        SizeVariable size = module->sizes.items[i];
        if (is_used(module, size.var) || is_used(module, size.inverse))
            module->sizes.items[count++] = size;
    }
    module->sizes.count = count;
    if (!count)
        return true;

    int vectors = ((int)count + SIZES_PER_VECTOR - 1) / SIZES_PER_VECTOR;
    Stmt *rest = main->body;
    Code *code = &(Code){.module = module, .end = &main->body};
    const Type *type = ARRAY_OF(fk_vector_type(BASE_INT, SIZES_PER_VECTOR), vectors);
    module->size_uniform = fk_own_var(module, "fk_sizes", type, VAR_UNIFORM, NULL);
    for (size_t i = 0; i < count; i++)
        load_size(code, &module->sizes.items[i], (int)i);
    *code->end = rest;
    return true;
}
