/* The texture functions of ES 3.00, made of the one lookup of ES 1.00.
 *
 * Inputs are sampled nearest and have no mipmaps, so levels and gradients change nothing, and
 * their sizes are known here. */
#include "link/link.h"
#include "passes/lower/parts.h"

enum { SAMPLER_ARGUMENT, POSITION_ARGUMENT };

bool fk_needs_texture_size(Builtin builtin)
{
    return builtin == BUILTIN_TEXTURE_SIZE || fk_builtin_is_fetch(builtin) ||
           fk_builtin_offset_argument(builtin) >= 0;
}

/* A constant vec2 or ivec2. */
static Expr *texture_size(Module *module, const Expr *lookup, BaseType base)
{
    const Var *sampler = fk_root_var(lookup->args[SAMPLER_ARGUMENT]);
    if (!sampler || !sampler->input)
        fk_fail(module->job, FK_ERROR_UNSUPPORTED, lookup->at,
                "'%s' can only be used on an input: %s cannot ask a texture for its size",
                fk_builtin_name(lookup->builtin), module->target->title);

    const fk_spec *spec = &sampler->input->spec;
    Scalar ints[] = {{.i = spec->width}, {.i = spec->height}};
    Scalar floats[] = {{.f = (float)spec->width}, {.f = (float)spec->height}};
    return fk_constant(module, fk_vector_type(base, 2), base == BASE_INT ? ints : floats,
                       lookup->at);
}

static Expr *lower_size(Module *module, Expr *lookup)
{
    Expr *level_and_size[] = {lookup->args[1], texture_size(module, lookup, BASE_INT)};
    if (!fk_has_effects(level_and_size[0]))
        return level_and_size[1];
    return fk_expr_new(module, EXPR_SEQUENCE, lookup->type, lookup->at, level_and_size, 2);
}

static Expr *call_with_size(Module *module, const char *routine, Expr *position, const Expr *lookup)
{
    Expr *args[] = {position, texture_size(module, lookup, BASE_FLOAT)};
    return fk_link_call(module, routine, args, 2, lookup->at);
}

/* The point, from 0 to 1, that the lookup reads. */
static Expr *point_of(Module *module, const Expr *lookup)
{
    Expr *position = lookup->args[POSITION_ARGUMENT];
    if (position->type->rows > 2)
        position = fk_link_call(module, "fk_project", &position, 1, lookup->at);
    if (!fk_needs_texture_size(lookup->builtin))
        return position;

    if (!fk_builtin_is_fetch(lookup->builtin))
        position = call_with_size(module, "fk_texel_at", position, lookup);
    int offset = fk_builtin_offset_argument(lookup->builtin);
    if (offset >= 0)
        position = fk_binary(module, TOKEN_PLUS, position, lookup->args[offset]);
    return call_with_size(module, "fk_texel_centre", position, lookup);
}

Expr *fk_lower_texture(Module *module, Expr *lookup)
{
    if (lookup->builtin == BUILTIN_TEXTURE_SIZE)
        return lower_size(module, lookup);

    Expr *point = point_of(module, lookup);
    for (int i = POSITION_ARGUMENT + 1; i < lookup->count; i++)
        if (fk_has_effects(lookup->args[i]))
            point = fk_link_call(module, "fk_ignoring", (Expr *[]){point, lookup->args[i]}, 2,
                                 lookup->at);

    Expr *args[] = {lookup->args[SAMPLER_ARGUMENT], point};
    return fk_builtin(module, BUILTIN_TEXTURE, lookup->type, args, 2, lookup->at);
}
