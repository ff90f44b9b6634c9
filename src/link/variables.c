/* The global variables that a kernel does not define itself: those that we supply, such as RANK,
 * TexCoords and outputColor, and what its declarations of uniforms and varyings stand for. */
#include "layout/format.h"
#include "link/parts.h"

/* Supplied variables */

static Var *new_global(Kernel *kernel, const char *name, const Type *type, Storage storage)
{
    return fk_own_var(kernel->module, name, type, storage, NULL);
}

static Var *new_constant(Kernel *kernel, const Name *name, const Type *type, int value)
{
    /* Names that start with gl_ cannot be declared, should the constant be written. */
    Var *var = new_global(kernel, name->text + (name->text[0] == 'g' ? 3 : 0), type, VAR_GLOBAL);
    var->value = fk_constant(kernel->module, type, &(Scalar){.i = value}, NULL)->value;
    var->read_only = true;
    return var;
}

/* The least that ES 3.00 promises, so that a result does not depend on the device. */
static const struct {
    const char *name;
    int value;
} gl_limits[] = {
    {"gl_MaxVertexAttribs", 16},
    {"gl_MaxVertexUniformVectors", 256},
    {"gl_MaxVertexOutputVectors", 16},
    {"gl_MaxFragmentInputVectors", 15},
    {"gl_MaxVaryingVectors", 15},
    {"gl_MaxVertexTextureImageUnits", 16},
    {"gl_MaxCombinedTextureImageUnits", 32},
    {"gl_MaxTextureImageUnits", 16},
    {"gl_MaxFragmentUniformVectors", 224},
    {"gl_MaxDrawBuffers", 4},
    {"gl_MinProgramTexelOffset", -8},
    {"gl_MaxProgramTexelOffset", 7},
};

static bool is(const Name *name, const char *text)
{
    return strcmp(name->text, text) == 0;
}

static Var *fragment_var(Kernel *kernel)
{
    if (!kernel->fragment)
        kernel->fragment = new_global(kernel, "fragment", TYPE_VEC4, VAR_OUTPUT);
    return kernel->fragment;
}

static Var *make_gl_variable(Kernel *kernel, const Name *name, Location at)
{
    if (is(name, "gl_FragColor") || is(name, "gl_FragData"))
        return fragment_var(kernel);
    if (is(name, "gl_FragCoord"))
        return new_global(kernel, name->text, TYPE_VEC4, VAR_GL);
    if (is(name, "gl_FrontFacing"))
        return new_constant(kernel, name, TYPE_BOOL, true);
    if (is(name, "gl_FragDepth") || is(name, "gl_PointCoord") || is(name, "gl_DepthRange"))
        fk_fail(kernel->job, FK_ERROR_UNSUPPORTED, at,
                "%s has no meaning in a kernel, which draws neither depth nor points", name->text);
    for (size_t i = 0; i < COUNT_OF(gl_limits); i++) {
        if (is(name, gl_limits[i].name))
            return new_constant(kernel, name, TYPE_INT, gl_limits[i].value);
    }
    return NULL;
}

static Var *make_hidden_variable(Kernel *kernel, const Name *name, Location at)
{
    if (is(name, "fk_draw"))
        return kernel->linker->draws.number = new_global(kernel, name->text, TYPE_INT, VAR_UNIFORM);
    if (is(name, "fk_fragment"))
        return fragment_var(kernel);
    if (is(name, "fk_centre"))
        return new_global(kernel, "TexCoords", TYPE_VEC2, VAR_VARYING);
    if (is(name, "fk_rank"))
        return new_constant(kernel, fk_name(kernel->module->names, "RANK"), TYPE_INT,
                            fk_rank_constant(kernel, at));
    return NULL;
}

static Var *hidden_variable(Kernel *kernel, const char *name, Location at)
{
    return fk_find_supplied(&kernel->scope.own, fk_name(kernel->module->names, name), at)->var;
}

static Var *make_variable(Kernel *kernel, const Name *name, Location at)
{
    if (fk_is_hidden(name))
        return make_hidden_variable(kernel, name, at);
    if (strncmp(name->text, "gl_", 3) == 0)
        return make_gl_variable(kernel, name, at);
    if (is(name, "TexCoords"))
        return hidden_variable(kernel, "fk_centre", at);
    if (is(name, "outputColor"))
        return fragment_var(kernel);
    if (is(name, "RANK")) {
        kernel->linker->findings->reads_shapes = true;
        return hidden_variable(kernel, "fk_rank", at);
    }
    if (strncmp(name->text, "RANK_", 5) != 0)
        return NULL;
    const KernelInput *input =
        fk_find_input(kernel, fk_name(kernel->module->names, name->text + 5));
    if (!input)
        return NULL;
    Var *rank = new_constant(kernel, name, TYPE_INT, input->binding->spec.shape.rank);
    rank->is_rank = true;
    kernel->linker->findings->reads_shapes = true;
    return rank;
}

void fk_list_supplied(const Kernel *kernel, NameVisitor *visit, void *user)
{
    static const char *const names[] = {"RANK", "TexCoords", "outputColor", "gl_FragColor",
                                        "gl_FragCoord"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        visit(names[i], user);
    for (size_t i = 0; i < kernel->input_count; i++)
        visit(fk_format_string(kernel->job, "RANK_%s", kernel->bindings[i].name), user);
}

const Symbol *fk_find_supplied(Unit *unit, const Name *name, Location at)
{
    Kernel *kernel = fk_kernel_of(unit);
    if (unit->tokens.version == 300 && (is(name, "gl_FragColor") || is(name, "gl_FragData")))
        fk_fail(kernel->job, FK_ERROR_TYPE, at, "#version 300 es has no %s; write outputColor",
                name->text);
    const Symbol *symbol = fk_map_get(&kernel->scope.interface, name);
    if (symbol)
        return symbol;
    Var *var = make_variable(kernel, name, at);
    return var ? fk_supply(kernel, name, var) : NULL;
}

/* Declared variables, and their uses */

static Var *bind_uniform(const Unit *unit, Var *declared)
{
    Kernel *kernel = fk_kernel_of(unit);
    const Symbol *known = fk_find_input_or_parameter(kernel, declared->name);
    if (!known) {
        if (!declared->type->has_sampler && !fk_is_hidden(declared->name))
            fk_add_parameter(kernel, declared);
        else if (!declared->type->has_sampler)
            PUSH(kernel->job, kernel->parameters, declared);
        return declared;
    }
    if (known->var->input ? declared->type->base != BASE_SAMPLER
                          : known->var->type != declared->type)
        fk_fail(kernel->job, FK_ERROR_TYPE, declared->at, "'%s' is already %s%s",
                declared->name->text, known->var->input ? "an input" : "a parameter of type ",
                known->var->input ? "" : fk_type_text(kernel->job, known->var->type));
    /* The kernel's default wins over a library's, as its functions do. */
    if (declared->defaults && (!known->var->defaults || unit->kind == UNIT_KERNEL))
        known->var->defaults = declared->defaults;
    return known->var;
}

Var *fk_bind_declared(Unit *unit, Var *declared)
{
    Kernel *kernel = fk_kernel_of(unit);
    if (declared->storage == VAR_UNIFORM)
        return bind_uniform(unit, declared);
    if (declared->storage == VAR_VARYING) {
        bool is_ours = is(declared->name, "TexCoords") && declared->type == TYPE_VEC2;
        return is_ours ? hidden_variable(kernel, "fk_centre", declared->at) : declared;
    }
    if (declared->type != TYPE_VEC4 || kernel->style.declares_fragment)
        fk_fail(kernel->job, FK_ERROR_UNSUPPORTED, declared->at,
                "main can write one output, a vec4; for several, or for int32, use process");
    kernel->style.declares_fragment = true;
    return fragment_var(kernel);
}

static void note_sampling(Kernel *kernel, KernelInput *sampled, Location at)
{
    const fk_binding *input = sampled->binding;
    fk_note_indexed(sampled, true, at);
    fk_note_pixels(kernel);
    sampled->sampled_at = at;
    if (fk_storage_is_byte(input->spec.storage))
        fk_fail(kernel->job, FK_ERROR_UNSUPPORTED, at,
                "'%s' is sampled directly, which storage %s does not allow; read it as %s(...)",
                input->name, fk_storage_name(input->spec.storage), input->name);
    if (input->spec.dtype == FK_INT32 && !kernel->module->target->has_es300_language)
        fk_fail(kernel->job, FK_ERROR_UNSUPPORTED, at,
                "'%s' is int32 and is sampled directly, but %s has no integer textures; read it as "
                "%s(...)",
                input->name, kernel->module->target->title, input->name);
    if (input->spec.storage == FK_STORAGE_F32_IN_RGBA8)
        fk_fail(kernel->job, FK_ERROR_UNSUPPORTED, at,
                "'%s' is sampled directly, which storage f32-in-rgba8 does not allow; read it as "
                "%s(...), or for values from 0 to 1 ask for storage unorm8",
                input->name, input->name);
}

void fk_note_use(Unit *unit, Var *var, Location at)
{
    Kernel *kernel = fk_kernel_of(unit);
    if (unit->kind == UNIT_BUILT_IN)
        return;
    if (var->input) {
        note_sampling(kernel, fk_input_of(kernel, var), at);
    } else if (var->storage == VAR_OUTPUT) {
        if (!kernel->style.fragment_at)
            kernel->style.fragment_at = at;
    } else if (var->storage != VAR_UNIFORM) {
        fk_note_pixels(kernel);
    }
}
