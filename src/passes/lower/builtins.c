/* Built-in functions that the target lacks, or that drivers do not compute as C does, become calls
 * of library routines. The routine for a built-in is named fk_ and then the built-in's name. */
#include <math.h>

#include "base/text.h"
#include "glsl/tree/evaluate.h"
#include "link/link.h"
#include "passes/lower/parts.h"

Expr *fk_call_in_place_of(Module *module, const char *routine, Expr *expr)
{
    bool takes_vectors = false;
    FOR_EACH_ARG (arg, expr)
        takes_vectors |= fk_is_vector((*arg)->type);
    FOR_EACH_ARG (arg, expr)
        if (takes_vectors && fk_is_scalar((*arg)->type))
            *arg = fk_convert(module, expr->type, *arg);
    return fk_link_call(module, routine, expr->args, expr->count, expr->at);
}

static bool is_in_es100(const Expr *call)
{
    switch (call->builtin) {
    case BUILTIN_ABS:
    case BUILTIN_SIGN:
    case BUILTIN_MIN:
    case BUILTIN_MAX:
    case BUILTIN_CLAMP: return call->type->base == BASE_FLOAT;
    case BUILTIN_MIX: return call->args[2]->type->base == BASE_FLOAT;
    default: return fk_builtin_in_es100(call->builtin);
    }
}

static bool is_in_target(const Target *target, const Expr *call)
{
    if (call->builtin >= BUILTIN_PACK_SNORM && call->builtin <= BUILTIN_UNPACK_HALF)
        return target->has_packing;
    return target->has_es300_language || is_in_es100(call);
}

/* What fk_pow_by_products takes. */
static bool is_small_whole_number(float value)
{
    return value == floorf(value) && fabsf(value) < 32;
}

static bool needs_logarithm(float exponent)
{
    return !is_small_whole_number(exponent);
}

/* Its logarithm is exact. */
static bool is_power_of_two(float value)
{
    return frexpf(value, &(int){0}) == 0.5F;
}

static bool is_constant_with(const Expr *expr, bool (*holds)(float component))
{
    const Scalar *value = fk_value_of(expr);
    for (int i = 0; value && i < expr->type->scalars; i++)
        if (!holds(value[i].f))
            return false;
    return value != NULL;
}

static const char *power_routine(const Expr *base, const Expr *exponent)
{
    if (is_constant_with(exponent, is_small_whole_number))
        return "fk_pow_by_products";
    if (is_constant_with(exponent, needs_logarithm) || is_constant_with(base, is_power_of_two))
        return "fk_pow_by_logarithm";
    return "fk_pow";
}

static bool has_magnitude(float value)
{
    return value != 0;
}

static Expr *lower_power(Module *module, Expr *call)
{
    Expr **base = &call->args[0];
    /* Mesa's folding loses the sign of a zero. */
    if (fk_value_of(*base) && !is_constant_with(*base, has_magnitude))
        *base = fk_link_call(module, "fk_opaque", base, 1, call->at);
    return fk_call_in_place_of(module, power_routine(*base, call->args[1]), call);
}

static bool is_hyperbolic(Builtin builtin)
{
    return builtin >= BUILTIN_SINH && builtin <= BUILTIN_ATANH;
}

/* An input has only level 0, and ES 1.00 reads no other. Elsewhere another would give zeros. */
static void ignore_level(Module *module, Expr *call)
{
    Expr **level = &call->args[call->builtin == BUILTIN_TEXTURE_SIZE ? 1 : 2];
    *level =
        fk_evaluate(module, fk_binary(module, TOKEN_STAR, *level, fk_int(module, 0, call->at)));
}

Expr *fk_lower_builtin(Module *module, Expr *call, bool follows_c)
{
    /* round() leaves ties to the driver. */
    if (call->builtin == BUILTIN_ROUND)
        call->builtin = BUILTIN_ROUND_EVEN;

    if (follows_c && (call->builtin == BUILTIN_TEXTURE_SIZE || fk_builtin_is_fetch(call->builtin)))
        ignore_level(module, call);
    if (follows_c && call->builtin == BUILTIN_POW)
        return lower_power(module, call);
    if (is_in_target(module->target, call) && !(follows_c && is_hyperbolic(call->builtin)))
        return call;
    if (fk_builtin_takes_sampler(call->builtin))
        return fk_lower_texture(module, call);
    const char *routine = fk_format_string(module->job, "fk_%s", fk_builtin_name(call->builtin));
    return fk_call_in_place_of(module, routine, call);
}
