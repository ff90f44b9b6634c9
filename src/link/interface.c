/* What the caller gives a kernel: its inputs and its parameters. */
#include "base/limits.h"
#include "glsl/tree/words.h"
#include "layout/format.h"
#include "link/parts.h"
#include "link/quantisation.h"

const Symbol *fk_supply(Kernel *kernel, const Name *name, Var *var)
{
    Symbol *symbol = NEW(kernel->job, Symbol);
    *symbol = (Symbol){.kind = SYMBOL_VAR, .name = name, .var = var};
    fk_map_set(kernel->job, &kernel->scope.interface, name, symbol);
    return symbol;
}

const Name *fk_interface_name(Kernel *kernel, const char *text, const char *what)
{
    static const char letters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789";
    Job *job = kernel->job;
    size_t length = text ? strlen(text) : 0;
    if (!length)
        fk_fail(job, FK_ERROR_ARGUMENT, NULL, "%s has no name", what);
    if (strspn(text, letters) != length || (*text >= '0' && *text <= '9') ||
        length > MAX_NAME_LENGTH)
        fk_fail(job, FK_ERROR_ARGUMENT, NULL, "'%.100s' cannot name %s: it is no identifier", text,
                what);
    const Name *name = fk_intern(kernel->module->names, text, length);
    if (fk_is_firm_keyword(name) || name->keyword >= KEYWORD_FIRST_TYPE || fk_is_hidden(name) ||
        strncmp(text, "gl_", 3) == 0)
        fk_fail(job, FK_ERROR_ARGUMENT, NULL, "'%s' cannot name %s: it is a reserved word", text,
                what);
    if (fk_map_get(&kernel->scope.interface, name))
        fk_fail(job, FK_ERROR_ARGUMENT, NULL, "'%s' is given twice among the inputs and parameters",
                text);
    return name;
}

/* Inputs */

const Type *fk_texel_type(const fk_spec *spec)
{
    return fk_vector_type(fk_format_info(spec->format)->integer ? BASE_INT : BASE_FLOAT, 4);
}

static const Type *sampler_type(const Kernel *kernel, const fk_binding *binding)
{
    const Target *target = kernel->module->target;
    if (fk_layout_is_array(binding->spec.layout, target->id))
        return &fk_layered_sampler_type;
    if (!binding->spec.external)
        return fk_texel_type(&binding->spec)->base == BASE_INT ? &fk_isampler2d_type
                                                               : &fk_sampler2d_type;
    if (!target->external_extension)
        fk_fail(kernel->job, FK_ERROR_UNSUPPORTED, NULL,
                "input %s is an external texture, which %s cannot read", binding->name,
                target->title);
    return &fk_external_sampler_type;
}

static void resolve_input(Kernel *kernel, fk_binding *binding)
{
    Module *module = kernel->module;
    if (binding->spec.layout == FK_LAYOUT_AUTO) {
        kernel->has_auto_layout = true;
        if (kernel->linker->findings->texel_level && !kernel->name)
            binding->spec.layout = FK_LAYOUT_UNPACKED;
    }
    if (!fk_spec_resolve_named(&binding->spec,
                               fk_format_string(kernel->job, "input %s", binding->name),
                               module->target->id, &module->limits, kernel->job->error))
        fk_escape(kernel->job);
}

static void feed_from_stage(Kernel *kernel, KernelInput *input, fk_binding *binding)
{
    const Linker *linker = kernel->linker;
    for (size_t i = 0; i < linker->kernels.count; i++) {
        if (strcmp(linker->kernels.items[i]->given.name, binding->stage) == 0)
            input->stage = linker->kernels.items[i];
    }
    if (!input->stage)
        fk_fail(kernel->job, FK_ERROR_ARGUMENT, NULL,
                "input %s names '%.100s', which is no earlier stage", binding->name,
                binding->stage);
    if (fk_spec_is_given(&binding->spec) || fk_view_is_given(&binding->view))
        fk_fail(kernel->job, FK_ERROR_ARGUMENT, NULL,
                "input %s is a stage, which can have no spec or view", binding->name);
    binding->spec = input->stage->output.spec;
    binding->spec.dtype = input->stage->outline.dtype;
}

/* A size is known by its place (codegen/sizes.c), so the caller's pointers will not do. */
static void copy_dims(Job *job, fk_shape *shape)
{
    size_t size = sizeof(int) * (size_t)shape->rank;
    if (size)
        shape->dims = memcpy(fk_job_take(job, size), shape->dims, size);
}

static bool is_phases_own(const Kernel *kernel, const char *name)
{
    return kernel->phase && (strcmp(name, STORED_INPUT) == 0 || strcmp(name, CARRY_INPUT) == 0);
}

static void declare_inputs(Kernel *kernel)
{
    size_t count = kernel->input_count = kernel->given.input_count;
    kernel->bindings = NEW_ARRAY(kernel->job, fk_binding, count);
    kernel->inputs = NEW_ARRAY(kernel->job, KernelInput, count);
    for (size_t i = 0; i < count; i++) {
        fk_binding *binding = &kernel->bindings[i];
        KernelInput *input = &kernel->inputs[i];
        *binding = kernel->given.inputs[i];
        input->kernel = kernel;
        PUSH(kernel->job, kernel->linker->inputs, input);
        input->name = is_phases_own(kernel, binding->name)
                          ? fk_name(kernel->module->names, binding->name)
                          : fk_interface_name(kernel, binding->name, "an input");
        input->binding = binding;
        if (binding->stage)
            feed_from_stage(kernel, input, binding);
        else
            resolve_input(kernel, binding);
        if (kernel->module->uniform_sizes) {
            copy_dims(kernel->job, &binding->spec.shape);
            if (binding->view.shape.dims && (unsigned)binding->view.shape.rank <= FK_MAX_RANK)
                copy_dims(kernel->job, &binding->view.shape);
        }
        input->tensor = binding->spec;
        fk_apply_view(kernel->job, input, binding);
        input->sampler = fk_var_new(kernel->module, input->name, sampler_type(kernel, binding),
                                    VAR_UNIFORM, NULL);
        input->sampler->read_only = true;
        input->sampler->input = binding;
        fk_supply(kernel, input->name, input->sampler);
    }
}

KernelInput *fk_find_input(const Kernel *kernel, const Name *name)
{
    const Symbol *symbol = fk_map_get(&kernel->scope.interface, name);
    if (!symbol || !symbol->var->input || symbol->var->name != name)
        return NULL;
    return fk_input_of(kernel, symbol->var);
}

KernelInput *fk_phase_input(const Kernel *kernel, const char *name)
{
    return kernel->phase ? fk_find_input(kernel, fk_name(kernel->module->names, name)) : NULL;
}

/* Parameters */

void fk_add_parameter(Kernel *kernel, Var *var)
{
    PUSH(kernel->job, kernel->parameters, var);
    fk_supply(kernel, var->name, var);
}

static const Type *parameter_type(Kernel *kernel, const fk_parameter *parameter)
{
    int rows = parameter->rows ? parameter->rows : 1;
    int columns = parameter->columns ? parameter->columns : 1;
    bool in_range = (unsigned)parameter->scalar <= FK_BOOL && rows >= 1 && rows <= 4 &&
                    columns >= 1 && columns <= 4 && parameter->array_length >= 0;
    const Type *type =
        in_range ? &fk_numeric_types[parameter->scalar][columns - 1][rows - 1] : NULL;
    if (!type || !type->spelling)
        fk_fail(kernel->job, FK_ERROR_ARGUMENT, NULL, "parameter '%s' has no type of GLSL",
                parameter->name);
    return parameter->array_length
               ? fk_array_type(kernel->module, type, parameter->array_length, NULL)
               : type;
}

/* The one that a parameter of this name is the quantisation of; NULL if there is none. */
static KernelInput *quantised_input(const Kernel *kernel, const char *name)
{
    size_t length = strlen(QUANTISATION_PREFIX);
    if (!name || strncmp(name, QUANTISATION_PREFIX, length) != 0)
        return NULL;
    KernelInput *input = fk_find_input(kernel, fk_name(kernel->module->names, name + length));
    return input && input->binding->spec.dtype == FK_INT32 ? input : NULL;
}

void fk_declare_interface(Kernel *kernel)
{
    declare_inputs(kernel);
    const fk_source *source = &kernel->given.source;
    for (size_t i = 0; i < source->parameter_count; i++) {
        const char *text = source->parameters[i].name;
        KernelInput *quantised = quantised_input(kernel, text);
        const Name *name = quantised ? fk_name(kernel->module->names, text)
                                     : fk_interface_name(kernel, text, "a parameter");
        Var *var = fk_var_new(kernel->module, name, parameter_type(kernel, &source->parameters[i]),
                              VAR_UNIFORM, NULL);
        var->read_only = true;
        fk_add_parameter(kernel, var);
        if (quantised) {
            quantised->quantisation = var;
            kernel->bindings[quantised - kernel->inputs].spec.dtype = FK_FLOAT32;
        }
    }
}

const Symbol *fk_find_input_or_parameter(const Kernel *kernel, const Name *name)
{
    const Symbol *symbol = fk_map_get(&kernel->scope.interface, name);
    return symbol && symbol->var->storage == VAR_UNIFORM && !fk_is_hidden(name) ? symbol : NULL;
}
