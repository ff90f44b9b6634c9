/* Guards for the operations that GLSL leaves undefined. Safe mode gives each a defined result, and
 * checked mode has it report a fault.
 *
 * Wherever it can, a guard wraps one operand and leaves the operation in place: `a[i] %= n` becomes
 * `a[clamp(i, 0, 3)] %= fk_safe_divisor(n)`. Nothing is then evaluated twice or out of turn. */
#include "passes/guard/guard.h"

#include "base/text.h"
#include "link/link.h"
#include "passes/guard/parts.h"

Expr *fk_guard_call(Guard *guard, const char *name, Location at, Expr *const *args, int count)
{
    guard->changed = true;
    return fk_link_call(guard->module, name, args, count, at);
}

int fk_guard_site(Guard *guard, FaultSite site)
{
    PUSH(guard->module->job, guard->module->sites, site);
    return (int)guard->module->sites.count;
}

static Expr *site_number(Guard *guard, FaultSite site)
{
    return fk_int(guard->module, fk_guard_site(guard, site), site.at);
}

static Expr *construct(Module *module, const Type *type, Expr *value)
{
    if (value->type == type)
        return value;
    return fk_expr_new(module, EXPR_CONSTRUCT, type, value->at, &value, 1);
}

static Expr *integer(Module *module, BaseType base, int value, Location at)
{
    return fk_constant(module, fk_vector_type(base, 1), &(Scalar){.i = value}, at);
}

/* Whether an integer operand may have this value in any component. */
static bool may_be(const Expr *operand, int value)
{
    const Scalar *components = fk_value_of(operand);
    for (int i = 0; components && i < operand->type->scalars; i++)
        if (components[i].i == value)
            return true;
    return !components;
}

/* `division` is a / or a %, or their assignment. */
static Expr *guard_division(Guard *guard, Expr *division)
{
    Module *module = guard->module;
    Expr **divisor = &division->args[1];
    Location at = division->at;
    bool is_signed = division->type->base == BASE_INT;
    bool may_be_zero = may_be(*divisor, 0), may_overflow = is_signed && may_be(*divisor, -1);

    if (module->check && may_be_zero) {
        Expr *site = site_number(guard, (FaultSite){.kind = FAULT_DIVISION, .at = at});
        *divisor = GUARD_CALL(guard, "fk_check_divisor", at, site, *divisor);
    }
    if (!module->safe || !(may_be_zero || may_overflow))
        return division;
    if (is_signed && division->op == TOKEN_SLASH)
        return GUARD_CALL(
            guard, division->kind == EXPR_ASSIGN ? "fk_safe_divide_assign" : "fk_safe_divide", at,
            construct(module, division->type, division->args[0]),
            construct(module, division->type, *divisor));
    *divisor = GUARD_CALL(guard, "fk_safe_divisor", at, *divisor);
    return division;
}

/* As in WGSL, only the low five bits of the distance count. */
static Expr *guard_shift(Guard *guard, Expr *shift)
{
    enum { LONGEST_SHIFT = 31 };
    Expr *distance = shift->args[1];
    const Scalar *value = fk_value_of(distance);
    if (value && fk_is_scalar(distance->type) && value->u <= LONGEST_SHIFT)
        return shift;
    Expr *mask = integer(guard->module, distance->type->base, LONGEST_SHIFT, distance->at);
    shift->args[1] = fk_binary(guard->module, TOKEN_BIT_AND, distance, mask);
    return shift;
}

static Expr *guard_operator(Guard *guard, Expr *expr)
{
    if (!fk_is_integer(expr->type))
        return expr;
    if (expr->op == TOKEN_SLASH || expr->op == TOKEN_PERCENT)
        return guard_division(guard, expr);
    bool is_shift = expr->op == TOKEN_SHIFT_LEFT || expr->op == TOKEN_SHIFT_RIGHT;
    return is_shift && guard->module->safe ? guard_shift(guard, expr) : expr;
}

static Expr *clamp_index(Module *module, Expr *index, int last)
{
    BaseType base = index->type->base;
    const Scalar *value = fk_value_of(index);
    if (value)
        return fk_int(module, base == BASE_INT && value->i < 0 ? 0 : last, index->at);

    Expr *args[] = {index, integer(module, base, 0, index->at),
                    integer(module, base, last, index->at)};
    Expr *clamped = fk_expr_new(module, EXPR_BUILTIN, index->type, index->at, args, 3);
    clamped->builtin = BUILTIN_CLAMP;
    return clamped;
}

static Expr *guard_index(Guard *guard, Expr *expr)
{
    if (expr->marked)
        return expr;
    Module *module = guard->module;
    const Type *indexed = expr->args[0]->type;
    int count = fk_index_count(indexed);
    Expr *index = expr->args[1];
    if (module->check) {
        FaultSite site = {.kind = FAULT_ARRAY_INDEX, .at = expr->at, .indexed = indexed};
        expr->args[1] = GUARD_CALL(guard, "fk_check_index", expr->at, site_number(guard, site),
                                   index, fk_int(module, count, expr->at));
    } else {
        expr->args[1] = clamp_index(module, index, count - 1);
    }
    return expr;
}

static Expr *guard_tensor_read(Guard *guard, Expr *call)
{
    FaultSite site = {
        .kind = FAULT_TENSOR_INDEX, .at = call->at, .input = call->function->reads_input};
    return GUARD_CALL(guard, "fk_check_read", call->at, site_number(guard, site), call);
}

static Expr *guard_axis(Guard *guard, Expr *call)
{
    if (call->marked)
        return call;
    FaultSite site = {.kind = FAULT_AXIS, .at = call->at, .size = call->function};
    call->args[0] =
        GUARD_CALL(guard, "fk_check_axis", call->at, site_number(guard, site), call->args[0],
                   fk_int(guard->module, call->function->sizes->rank, call->at));
    return call;
}

static Expr *guard_conversions(Guard *guard, Expr *constructor)
{
    if (!fk_is_integer(constructor->type))
        return constructor;
    const char *routine = constructor->type->base == BASE_INT ? "fk_safe_int" : "fk_safe_uint";
    FOR_EACH_ARG (arg, constructor) {
        if ((*arg)->type->base != BASE_FLOAT)
            continue;
        /* A matrix has four components or more, and no vector takes more than four. */
        if (fk_is_matrix((*arg)->type))
            *arg = construct(guard->module, fk_vector_type(BASE_FLOAT, 4), *arg);
        *arg = GUARD_CALL(guard, routine, constructor->at, *arg);
    }
    return constructor->args[0]->type == constructor->type ? constructor->args[0] : constructor;
}

static bool has_partial_domain(const Expr *call)
{
    switch (call->builtin) {
    case BUILTIN_SQRT:
    case BUILTIN_INVERSESQRT:
    case BUILTIN_LOG:
    case BUILTIN_LOG2:
    case BUILTIN_POW:
    case BUILTIN_ASIN:
    case BUILTIN_ACOS:
    case BUILTIN_ACOSH:
    case BUILTIN_ATANH: return true;
    case BUILTIN_ATAN: return call->count == 2;
    default: return false;
    }
}

static Expr *guard_domain(Guard *guard, Expr *call)
{
    const char *routine =
        fk_format_string(guard->module->job, "fk_safe_%s", fk_builtin_name(call->builtin));
    return fk_guard_call(guard, routine, call->at, call->args, call->count);
}

static Expr *guard_node(Expr *expr, void *context)
{
    Guard *guard = context;
    bool safe = guard->module->safe, check = guard->module->check;
    switch (expr->kind) {
    case EXPR_BINARY:
    case EXPR_ASSIGN: return guard_operator(guard, expr);
    case EXPR_INDEX: return guard_index(guard, expr);
    case EXPR_CALL:
        if (check && expr->function->sizes)
            return guard_axis(guard, expr);
        return check && expr->function->reads_input ? guard_tensor_read(guard, expr) : expr;
    case EXPR_CONSTRUCT: return safe ? guard_conversions(guard, expr) : expr;
    case EXPR_BUILTIN: return safe && has_partial_domain(expr) ? guard_domain(guard, expr) : expr;
    default: return expr;
    }
}

bool fk_pass_guard(Module *module, Function *function)
{
    Guard guard = {.module = module, .function = function};
    fk_guard_budget(&guard);
    fk_mark_indices_in_range(function);
    fk_rewrite_exprs(function->body, guard_node, &guard);
    fk_guard_flow(&guard);
    return guard.changed;
}
