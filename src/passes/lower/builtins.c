/* Built-in functions that the target lacks become calls of library routines. The routine for a
 * built-in is named fk_ and then the built-in's name. */
#include "base/text.h"
#include "link/link.h"
#include "passes/lower/parts.h"

Expr *fk_call_in_place_of(Module *module, const char *routine, Expr *expr)
{
    bool takes_vectors = false;
    FOR_EACH_ARG (arg, expr)
        takes_vectors |= fk_is_vector((*arg)->type);
    FOR_EACH_ARG (arg, expr)
        if (takes_vectors && fk_is_scalar((*arg)->type))
            *arg = fk_expr_new(module, EXPR_CONSTRUCT, expr->type, (*arg)->at, arg, 1);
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

Expr *fk_lower_builtin(Module *module, Expr *call)
{
    /* round() leaves ties to the driver. */
    if (call->builtin == BUILTIN_ROUND)
        call->builtin = BUILTIN_ROUND_EVEN;

    if (is_in_target(module->target, call))
        return call;
    if (fk_builtin_takes_sampler(call->builtin))
        return fk_lower_texture(module, call);
    const char *routine = fk_format_string(module->job, "fk_%s", fk_builtin_name(call->builtin));
    return fk_call_in_place_of(module, routine, call);
}
