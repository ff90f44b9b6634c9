/* Guards for the operations that GLSL leaves undefined. An index into an array is clamped, safe
 * mode gives the others a defined result too, and a checker has them report a fault. What the
 * prover has left unmarked needs no guard.
 *
 * Wherever it can, a guard wraps one operand and leaves the operation in place: `a[i] %= n` becomes
 * `a[clamp(i, 0, 3)] %= fk_safe_divisor(n)`. Nothing is then evaluated twice or out of turn. */
#include "passes/guard/guard.h"

#include "base/text.h"
#include "passes/guard/parts.h"
#include "passes/prove/prove.h"

static Expr *site_number(Guard *guard, const Expr *expr, FaultKind kind)
{
    int number = fk_guard_site(guard, fk_site_of(guard->function, expr, kind));
    return fk_int(guard->module, number, expr->at);
}

static bool is_reported(const Guard *guard, const Expr *expr, FaultKind kind)
{
    return fk_reports(guard->module, kind) && (expr->may_fault || guard->module->check);
}

static Expr *integer(Module *module, BaseType base, int value, Location at)
{
    return fk_constant(module, fk_vector_type(base, 1), &(Scalar){.i = value}, at);
}

static bool guards_overflow(const Module *module, const Function *function)
{
    return module->safe ||
           (function->is_checked && fk_has_quirk(module->traits, QUIRK_TRAPS_ON_OVERFLOW));
}

/* `division` is a / or a %, or their assignment. */
static Expr *guard_division(Guard *guard, Expr *division)
{
    Module *module = guard->module;
    Expr **divisor = &division->args[1];
    Location at = division->at;
    bool is_signed = division->type->base == BASE_INT;
    bool may_be_zero = fk_may_be(*divisor, 0), may_overflow = is_signed && fk_may_be(*divisor, -1);

    if (may_be_zero && is_reported(guard, division, FAULT_DIVISION)) {
        Expr *site = site_number(guard, division, FAULT_DIVISION);
        *divisor = GUARD_CALL(guard, "fk_check_divisor", at, site, *divisor);
    }
    if (!(module->safe && may_be_zero) &&
        !(may_overflow && guards_overflow(module, guard->function)))
        return division;
    if (is_signed && division->op == TOKEN_SLASH)
        return GUARD_CALL(
            guard, division->kind == EXPR_ASSIGN ? "fk_safe_divide_assign" : "fk_safe_divide", at,
            fk_convert(module, division->type, division->args[0]),
            fk_convert(module, division->type, *divisor));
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
    guard->changed = true;
    return shift;
}

static Expr *guard_operator(Guard *guard, Expr *expr)
{
    if (fk_divides_integers(expr))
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
    return fk_builtin(module, BUILTIN_CLAMP, index->type, args, 3, index->at);
}

static Expr *guard_index(Guard *guard, Expr *expr)
{
    if (!expr->may_fault || guard->function->is_trusted)
        return expr;
    Module *module = guard->module;
    int count = fk_index_count(expr->args[0]->type);
    Expr *index = expr->args[1];
    if (module->check) {
        Expr *site = site_number(guard, expr, FAULT_ARRAY_INDEX);
        expr->args[1] = GUARD_CALL(guard, "fk_check_index", expr->at, site, index,
                                   fk_int(module, count, expr->at));
    } else {
        expr->args[1] = clamp_index(module, index, count - 1);
        guard->changed = true;
    }
    return expr;
}

static Expr *guard_call(Guard *guard, Expr *call)
{
    const Function *callee = call->function;
    if (callee->sizes && call->may_fault && fk_reports(guard->module, FAULT_AXIS))
        call->args[0] =
            GUARD_CALL(guard, "fk_check_axis", call->at, site_number(guard, call, FAULT_AXIS),
                       call->args[0], fk_int(guard->module, callee->sizes->rank, call->at));
    if (!callee->reads_input || !is_reported(guard, call, FAULT_TENSOR_INDEX))
        return call;
    return GUARD_CALL(guard, "fk_check_read", call->at,
                      site_number(guard, call, FAULT_TENSOR_INDEX), call);
}

static Expr *guard_fetch(Guard *guard, Expr *fetch)
{
    Module *module = guard->module;
    bool is_checked = is_reported(guard, fetch, FAULT_TEXEL);
    if (!is_checked && !module->safe)
        return fetch;
    Location at = fetch->at;
    const Type *pair = fetch->args[1]->type;
    int place = fk_builtin_offset_argument(fetch->builtin);
    Expr *offset =
        place < 0 ? fk_zero(module, pair, at) : fk_clone_expr(module, fetch->args[place]);
    Expr *asked[] = {fk_clone_expr(module, fetch->args[0]), fk_int(module, 0, at)};
    Expr *size = fk_builtin(module, BUILTIN_TEXTURE_SIZE, pair, asked, 2, at);
    fetch->args[1] =
        is_checked ? GUARD_CALL(guard, "fk_check_texel", at, site_number(guard, fetch, FAULT_TEXEL),
                                fetch->args[1], offset, size)
                   : GUARD_CALL(guard, "fk_safe_texel", at, fetch->args[1], offset, size);
    return fetch;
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
            *arg = fk_convert(guard->module, TYPE_VEC4, *arg);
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
    case BUILTIN_ASIN:
    case BUILTIN_ACOS: return true;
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
    bool safe = guard->module->safe;
    switch (expr->kind) {
    case EXPR_BINARY:
    case EXPR_ASSIGN: return guard_operator(guard, expr);
    case EXPR_INDEX: return guard_index(guard, expr);
    case EXPR_CALL: return guard_call(guard, expr);
    case EXPR_CONSTRUCT: return safe ? guard_conversions(guard, expr) : expr;
    case EXPR_BUILTIN:
        if (fk_builtin_is_fetch(expr->builtin))
            return guard_fetch(guard, expr);
        return safe && has_partial_domain(expr) ? guard_domain(guard, expr) : expr;
    default: return expr;
    }
}

static void guard_expectation(Stmt *stmt, StmtList *out, void *context)
{
    Guard *guard = context;
    Expr *call = stmt->expr;
    FaultKind kind;
    if (stmt->kind != STMT_EXPR || !fk_is_expectation(call, &kind)) {
        fk_append(out, stmt);
    } else if (call->may_fault && fk_reports(guard->module, kind)) {
        Expr *args[FK_MAX_RANK] = {site_number(guard, call, kind)};
        memcpy(args + 1, call->args, (size_t)call->count * sizeof(Expr *));
        stmt->expr = fk_guard_call(guard, "fk_check_expected", call->at, args, call->count + 1);
        fk_append(out, stmt);
    } else {
        guard->changed = true;
        for (int i = 0; i < call->count; i++)
            fk_append_expr(guard->module, out, call->args[i]);
    }
}

/* Of our own routines, only divVec divides by a number of the user's. It is the reference's, so it
 * is guarded only on request. */
static bool has_guarded_operations(const Module *module, const Function *function)
{
    if (module->safe || module->check)
        return !function->is_trusted || function->role == ROLE_DIVIDES;
    return fk_is_guarded(module, function) &&
           (fk_guards_kernel(module) || guards_overflow(module, function) ||
            (module->doubts.kinds & FAULT_BIT(FAULT_ARRAY_INDEX)));
}

bool fk_pass_guard(Module *module, Function *function)
{
    Guard guard = {.module = module, .function = function};
    if (has_guarded_operations(module, function))
        fk_rewrite_exprs(function->body, guard_node, &guard);
    if (fk_has_expectations(function))
        function->body = fk_rewrite_stmts(function->body, guard_expectation, &guard);
    return guard.changed;
}
