/* The global variables that a kernel does not define itself: its inputs' samplers, its
 * parameters, and those that we supply, such as RANK, TexCoords and outputColor. */
#include <stdlib.h>

#include "base/limits.h"
#include "glsl/tree/words.h"
#include "link/linker.h"

const Symbol *fk_supply(Linker *linker, const Name *name, Var *var)
{
    Symbol *symbol = NEW(linker->job, Symbol);
    *symbol = (Symbol){.kind = SYMBOL_VAR, .name = name, .var = var};
    fk_map_set(linker->job, &linker->interface, name, symbol);
    return symbol;
}

const Name *fk_interface_name(Linker *linker, const char *text, const char *what)
{
    static const char letters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789";
    Job *job = linker->job;
    size_t length = text ? strlen(text) : 0;
    if (!length)
        fk_fail(job, FK_ERROR_ARGUMENT, NULL, "%s has no name", what);
    if (strspn(text, letters) != length || (*text >= '0' && *text <= '9') ||
        length > MAX_NAME_LENGTH)
        fk_fail(job, FK_ERROR_ARGUMENT, NULL, "'%.100s' cannot name %s: it is no identifier", text,
                what);
    const Name *name = fk_intern(linker->module->names, text, length);
    if (fk_is_firm_keyword(name) || name->keyword >= KEYWORD_FIRST_TYPE || fk_is_hidden(name) ||
        strncmp(text, "gl_", 3) == 0)
        fk_fail(job, FK_ERROR_ARGUMENT, NULL, "'%s' cannot name %s: it is a reserved word", text,
                what);
    if (fk_map_get(&linker->interface, name))
        fk_fail(job, FK_ERROR_ARGUMENT, NULL, "'%s' is given twice among the inputs and parameters",
                text);
    return name;
}

static void add_parameter(Linker *linker, Var *var)
{
    PUSH(linker->job, linker->parameters, var);
    fk_supply(linker, var->name, var);
}

static const Type *parameter_type(Linker *linker, const fk_parameter *parameter)
{
    int rows = parameter->rows ? parameter->rows : 1;
    int columns = parameter->columns ? parameter->columns : 1;
    bool in_range = (unsigned)parameter->scalar <= FK_BOOL && rows >= 1 && rows <= 4 &&
                    columns >= 1 && columns <= 4 && parameter->array_length >= 0;
    const Type *type =
        in_range ? &fk_numeric_types[parameter->scalar][columns - 1][rows - 1] : NULL;
    if (!type || !type->spelling)
        fk_fail(linker->job, FK_ERROR_ARGUMENT, NULL, "parameter '%s' has no type of GLSL",
                parameter->name);
    return parameter->array_length
               ? fk_array_type(linker->module, type, parameter->array_length, NULL)
               : type;
}

void fk_declare_parameters(Linker *linker)
{
    const fk_source *source = &linker->given.source;
    for (size_t i = 0; i < source->parameter_count; i++) {
        const Name *name = fk_interface_name(linker, source->parameters[i].name, "a parameter");
        Var *var = fk_var_new(linker->module, name, parameter_type(linker, &source->parameters[i]),
                              VAR_UNIFORM, NULL);
        var->read_only = true;
        add_parameter(linker, var);
    }
}

/* Supplied variables */

static Var *new_global(Linker *linker, const char *name, const Type *type, Storage storage)
{
    Var *var =
        fk_var_new(linker->module, fk_name(linker->module->names, name), type, storage, NULL);
    var->read_only = storage != VAR_GLOBAL && storage != VAR_OUTPUT;
    var->is_private = storage == VAR_GLOBAL;
    return var;
}

static Var *new_constant(Linker *linker, const Name *name, const Type *type, int value)
{
    /* Names that start with gl_ cannot be declared, should the constant be written. */
    Var *var = new_global(linker, name->text + (name->text[0] == 'g' ? 3 : 0), type, VAR_GLOBAL);
    var->value = fk_constant(linker->module, type, &(Scalar){.i = value}, NULL)->value;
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

static Var *fragment_var(Linker *linker)
{
    if (!linker->fragment)
        linker->fragment =
            new_global(linker, "fragment", fk_vector_type(BASE_FLOAT, 4), VAR_OUTPUT);
    return linker->fragment;
}

static Var *make_gl_variable(Linker *linker, const Name *name, Location at)
{
    if (is(name, "gl_FragColor") || is(name, "gl_FragData"))
        return fragment_var(linker);
    if (is(name, "gl_FragCoord"))
        return new_global(linker, name->text, fk_vector_type(BASE_FLOAT, 4), VAR_GL);
    if (is(name, "gl_FrontFacing"))
        return new_constant(linker, name, TYPE_BOOL, true);
    if (is(name, "gl_FragDepth") || is(name, "gl_PointCoord") || is(name, "gl_DepthRange"))
        fk_fail(linker->job, FK_ERROR_UNSUPPORTED, at,
                "%s has no meaning in a kernel, which draws neither depth nor points", name->text);
    for (size_t i = 0; i < COUNT_OF(gl_limits); i++) {
        if (is(name, gl_limits[i].name))
            return new_constant(linker, name, TYPE_INT, gl_limits[i].value);
    }
    return NULL;
}

/* The number of a hidden name such as fk_sampler_2; -1 if it has another prefix. */
static long number_after(const Name *name, const char *prefix)
{
    size_t length = strlen(prefix);
    return strncmp(name->text, prefix, length) == 0 ? strtol(name->text + length, NULL, 10) : -1;
}

static Input *numbered_input(Linker *linker, const Name *name, const char *prefix)
{
    long number = number_after(name, prefix);
    return number < 0 ? NULL : linker->root->all_inputs.items[number];
}

static Var *numbered_size(const Module *module, const Name *name)
{
    long size = number_after(name, "fk_size_"), inverse = number_after(name, "fk_inverse_");
    if (size >= 0)
        return module->sizes.items[size].var;
    return inverse < 0 ? NULL : module->sizes.items[inverse].inverse;
}

static Var *make_hidden_variable(Linker *linker, const Name *name, Location at)
{
    Input *input = numbered_input(linker, name, "fk_sampler_");
    if (input)
        return input->sampler;
    input = numbered_input(linker, name, "fk_value_");
    if (input && input->value)
        return input->value;
    if (input) {
        const Type *type = input->binding->spec.dtype == FK_INT32 ? TYPE_INT : TYPE_FLOAT;
        const char *label = fk_format_string(linker->job, "%s_value", input->name->text);
        return input->value = new_global(linker, label, type, VAR_GLOBAL);
    }
    if (is(name, "fk_element")) {
        int rank = fk_index_rank(fk_output_spec(linker, at)->shape);
        const Type *type = fk_array_type(linker->module, TYPE_INT, rank, at);
        return linker->element = new_global(linker, "element", type, VAR_GLOBAL);
    }
    if (is(name, "fk_block_element"))
        return new_global(linker, "block_element", TYPE_FLOAT, VAR_GLOBAL);
    if (is(name, "fk_draw"))
        return linker->draw = new_global(linker, name->text, TYPE_INT, VAR_UNIFORM);
    if (is(name, "fk_fragment"))
        return fragment_var(linker);
    if (is(name, "fk_centre"))
        return new_global(linker, "TexCoords", fk_vector_type(BASE_FLOAT, 2), VAR_VARYING);
    if (is(name, "fk_rank"))
        return new_constant(linker, fk_name(linker->module->names, "RANK"), TYPE_INT,
                            fk_index_rank(fk_output_spec(linker, at)->shape));
    return numbered_size(linker->module, name);
}

static Var *hidden_variable(Linker *linker, const char *name, Location at)
{
    return fk_find_supplied(&linker->own, fk_name(linker->module->names, name), at)->var;
}

static Var *make_variable(Linker *linker, const Name *name, Location at)
{
    if (fk_is_hidden(name))
        return make_hidden_variable(linker, name, at);
    if (strncmp(name->text, "gl_", 3) == 0)
        return make_gl_variable(linker, name, at);
    if (is(name, "TexCoords"))
        return hidden_variable(linker, "fk_centre", at);
    if (is(name, "outputColor"))
        return fragment_var(linker);
    if (is(name, "RANK")) {
        linker->findings->reads_shapes = true;
        return hidden_variable(linker, "fk_rank", at);
    }
    if (strncmp(name->text, "RANK_", 5) != 0)
        return NULL;
    const Input *input = fk_find_input(linker, fk_name(linker->module->names, name->text + 5));
    if (!input)
        return NULL;
    Var *rank = new_constant(linker, name, TYPE_INT, input->binding->spec.shape.rank);
    rank->is_rank = true;
    linker->findings->reads_shapes = true;
    return rank;
}

void fk_list_supplied(Linker *linker, void (*visit)(const char *name, void *user), void *user)
{
    static const char *const names[] = {"RANK", "TexCoords", "outputColor", "gl_FragColor",
                                        "gl_FragCoord"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        visit(names[i], user);
    for (size_t i = 0; i < linker->input_count; i++)
        visit(fk_format_string(linker->job, "RANK_%s", linker->bindings[i].name), user);
}

const Symbol *fk_find_supplied(Unit *unit, const Name *name, Location at)
{
    Linker *linker = fk_linker_of(unit);
    if (unit->tokens.version == 300 && (is(name, "gl_FragColor") || is(name, "gl_FragData")))
        fk_fail(linker->job, FK_ERROR_TYPE, at, "#version 300 es has no %s; write outputColor",
                name->text);
    const Symbol *symbol = fk_map_get(&linker->interface, name);
    if (symbol)
        return symbol;
    Var *var = make_variable(linker, name, at);
    return var ? fk_supply(linker, name, var) : NULL;
}

const Symbol *fk_find_input_or_parameter(const Linker *linker, const Name *name)
{
    const Symbol *symbol = fk_map_get(&linker->interface, name);
    return symbol && symbol->var->storage == VAR_UNIFORM && !fk_is_hidden(name) ? symbol : NULL;
}

/* Declared variables, and their uses */

static Var *bind_uniform(Linker *linker, Var *declared)
{
    const Symbol *known = fk_find_input_or_parameter(linker, declared->name);
    if (!known) {
        if (!declared->type->has_sampler && !fk_is_hidden(declared->name))
            add_parameter(linker, declared);
        else if (!declared->type->has_sampler)
            PUSH(linker->job, linker->parameters, declared);
        return declared;
    }
    if (known->var->input ? declared->type->base != BASE_SAMPLER
                          : known->var->type != declared->type)
        fk_fail(linker->job, FK_ERROR_TYPE, declared->at, "'%s' is already %s%s",
                declared->name->text, known->var->input ? "an input" : "a parameter of type ",
                known->var->input ? "" : fk_type_text(linker->job, known->var->type));
    return known->var;
}

Var *fk_bind_declared(Unit *unit, Var *declared)
{
    Linker *linker = fk_linker_of(unit);
    if (declared->storage == VAR_UNIFORM)
        return bind_uniform(linker, declared);
    if (declared->storage == VAR_VARYING) {
        bool is_ours =
            is(declared->name, "TexCoords") && declared->type == fk_vector_type(BASE_FLOAT, 2);
        return is_ours ? hidden_variable(linker, "fk_centre", declared->at) : declared;
    }
    if (declared->type != fk_vector_type(BASE_FLOAT, 4) || linker->declares_fragment)
        fk_fail(linker->job, FK_ERROR_UNSUPPORTED, declared->at,
                "main can write one output, a vec4; for several, or for int32, use process");
    linker->declares_fragment = true;
    return fragment_var(linker);
}

static void note_sampling(Linker *linker, const fk_binding *input, Location at)
{
    Input *sampled = &linker->inputs[input - linker->bindings];
    fk_note_indexed(sampled, true, at);
    fk_note_pixels(linker);
    sampled->sampled_at = at;
    if (input->spec.dtype == FK_INT32 && !linker->module->target->has_es300_language)
        fk_fail(linker->job, FK_ERROR_UNSUPPORTED, at,
                "'%s' is int32 and is sampled directly, but %s has no integer textures; read it as "
                "%s(...)",
                input->name, linker->module->target->title, input->name);
    if (input->spec.storage == FK_STORAGE_F32_IN_RGBA8)
        fk_fail(linker->job, FK_ERROR_UNSUPPORTED, at,
                "'%s' is sampled directly, which storage f32-in-rgba8 does not allow; read it as "
                "%s(...), or for values from 0 to 1 ask for storage unorm8",
                input->name, input->name);
}

void fk_note_use(Unit *unit, Var *var, Location at)
{
    Linker *linker = fk_linker_of(unit);
    if (unit->kind == UNIT_BUILT_IN)
        return;
    if (var->input) {
        note_sampling(linker, var->input, at);
    } else if (var->storage == VAR_OUTPUT) {
        if (!linker->fragment_at)
            linker->fragment_at = at;
    } else if (var->storage != VAR_UNIFORM) {
        fk_note_pixels(linker);
    }
}
