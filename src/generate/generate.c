/* fk_generate: the shader and its reflection, copied out of the generation into one allocation. */
#include "generate/checker.h"
#include "generate/dump.h"
#include "generate/generation.h"
#include "glsl/write/write.h"
#include "link/linker.h"
#include "passes/analysis/effort.h"
#include "passes/prove/message.h"

typedef struct OwnedShader {
    fk_shader shader;
    ShaderTraits traits;
    fk_allocator allocator;
    size_t other_owners;
} OwnedShader;

typedef VECTOR(fk_shader_parameter) Parameters;

static const double *as_numbers(Job *job, const Scalar *values, const Type *type)
{
    double *numbers = values ? NEW_ARRAY(job, double, type->scalars) : NULL;
    BaseType base = fk_without_array(type)->base;
    for (int i = 0; values && i < type->scalars; i++)
        numbers[i] = base == BASE_FLOAT  ? values[i].f
                     : base == BASE_UINT ? (double)values[i].u
                                         : (double)values[i].i;
    return numbers;
}

/* `uniform` is NULL for a parameter that the shader does not read. So may `defaults` be. */
static void list_parameter(Job *job, Parameters *list, const Type *type, const char *name,
                           const char *uniform, const Scalar *defaults)
{
    const Type *element = fk_without_array(type);
    if (fk_is_basic(element)) {
        fk_parameter parameter = {name, (fk_scalar)element->base, element->rows, element->columns,
                                  type->length};
        PUSH(job, *list,
             ((fk_shader_parameter){parameter, uniform, as_numbers(job, defaults, type)}));
    } else if (type->base == BASE_ARRAY) {
        for (int i = 0; i < type->length; i++)
            list_parameter(job, list, element, fk_format_string(job, "%s[%d]", name, i),
                           uniform ? fk_format_string(job, "%s[%d]", uniform, i) : NULL,
                           defaults ? defaults + (ptrdiff_t)i * element->scalars : NULL);
    } else {
        for (int i = 0; i < type->record->field_count; i++) {
            const Field *field = &type->record->fields[i];
            list_parameter(
                job, list, field->type, fk_format_string(job, "%s.%s", name, field->name->text),
                uniform ? fk_format_string(job, "%s.%s", uniform, field->output_name->text) : NULL,
                defaults ? defaults + field->offset : NULL);
        }
    }
}

static const char *uniform_name(const Var *var)
{
    return var && var->output_name ? var->output_name->text : NULL;
}

static const char *reflected_name(const Kernel *kernel, const Name *name)
{
    if (!kernel->name)
        return name->text;
    return fk_format_string(kernel->job, "%s.%s", kernel->name->text, name->text);
}

/* The reflection, with everything that it points to still in the job. */
static fk_shader reflect(Module *module, const char *fragment)
{
    Job *job = module->job;
    const Linker *linker = module->linker;
    fk_shader_input *inputs = NEW_ARRAY(job, fk_shader_input, linker->inputs.count);
    size_t input_count = 0;
    for (size_t i = 0; i < linker->inputs.count; i++) {
        const KernelInput *input = linker->inputs.items[i];
        if (!input->stage)
            inputs[input_count++] = (fk_shader_input){reflected_name(input->kernel, input->name),
                                                      uniform_name(input->sampler), input->tensor};
    }
    fk_shader_output *outputs = NEW_ARRAY(job, fk_shader_output, linker->draws.outputs.count);
    for (size_t i = 0; i < linker->draws.outputs.count; i++) {
        const KernelOutput *output = &linker->draws.outputs.items[i];
        outputs[i] =
            (fk_shader_output){output->name, output->spec, output->draw, output->attachment};
    }
    Parameters parameters = {0};
    for (size_t k = 0; k < linker->kernels.count; k++) {
        const Kernel *kernel = linker->kernels.items[k];
        for (size_t i = 0; i < kernel->parameters.count; i++) {
            const Var *var = kernel->parameters.items[i];
            list_parameter(job, &parameters, var->type, reflected_name(kernel, var->name),
                           uniform_name(var), var->defaults);
        }
    }
    size_t size_count = module->size_uniform ? (size_t)module->size_uniform->type->scalars : 0;
    int32_t *sizes = NEW_ARRAY(job, int32_t, size_count);
    for (size_t i = 0; size_count && i < module->sizes.count; i++)
        sizes[i] = module->sizes.items[i].value;
    return (fk_shader){.target = module->target->id,
                       .vertex = module->minify ? module->target->minified_vertex_shader
                                                : module->target->vertex_shader,
                       .fragment = fragment,
                       .attribute = POSITION_ATTRIBUTE,
                       .inputs = inputs,
                       .input_count = input_count,
                       .outputs = outputs,
                       .output_count = linker->draws.outputs.count,
                       .parameters = parameters.items,
                       .parameter_count = parameters.count,
                       .draw_count = linker->draws.count,
                       .draw_uniform = uniform_name(linker->draws.number),
                       .texel_level = linker->findings->texel_level,
                       .discards = fk_may_discard(linker) && !fk_is_outlined(linker),
                       .size_uniform = uniform_name(module->size_uniform),
                       .sizes = sizes,
                       .size_count = size_count,
                       .may_fault = !module->reports && module->doubts.kinds};
}

static unsigned useful_restraints(const Module *module)
{
    bool has_lanes = module->lanes > 1 && !module->block && !module->linker->findings->texel_level;
    bool has_unrolled = module->could_be_compact || module->has_unrolled;
    bool shares_draws = module->linker->draws.outputs.count > (size_t)module->linker->draws.count;
    return (has_lanes ? RESTRAIN_LANES : 0) |
           (has_unrolled && !module->block ? RESTRAIN_UNROLLING : 0) |
           (shares_draws ? RESTRAIN_OUTPUTS : 0);
}

static ShaderTraits find_traits(Module *module)
{
    enum { LIGHT_OPERATIONS = 8 };
    const Linker *linker = module->linker;
    InputUse *uses = NEW_ARRAY(module->job, InputUse, linker->inputs.count);
    for (size_t i = 0, tensors = 0; i < linker->inputs.count; i++) {
        const KernelInput *input = linker->inputs.items[i];
        if (!input->stage)
            uses[tensors++] = (InputUse){input->is_indexed, input->is_vector};
    }
    size_t site_count = module->reports ? module->sites.count : 0;
    FaultText *sites = NEW_ARRAY(module->job, FaultText, site_count);
    for (size_t i = 0; i < site_count; i++)
        sites[i] = fk_describe_site(module, &module->sites.items[i]);
    bool is_outline = fk_is_outlined(linker);
    Effort step = is_outline ? fk_effort(module) : (Effort){0};
    const Function *combiner = is_outline ? linker->last->combiner : NULL;
    return (ShaderTraits){
        .outline = linker->last->outline,
        .is_outline = is_outline,
        .is_light = !step.possible_loops && step.operations - step.reading <= LIGHT_OPERATIONS,
        .combiner_loops = combiner && (!combiner->effort || combiner->effort->nesting),
        .is_plain = fk_are_plain(linker),
        .is_by_points = linker->draws.is_by_points,
        .takes_indices = module->block || fk_takes_indices(module->entry),
        .has_blocks = module->block != NULL,
        .reads_texels =
            fk_are_plain(linker) && !fk_takes_indices(module->entry) && !module->feeds_lanes,
        .reads_shapes = linker->findings->reads_shapes,
        .loop_iterations = linker->findings->loop_iterations,
        .operations = module->operations,
        .input_uses = uses,
        .row_uniform = uniform_name(module->row_uniform),
        .has_bypass = module->has_bypass,
        .restraints = module->restraints,
        .useful_restraints = useful_restraints(module),
        .doubts = module->doubts,
        .has_costly_lanes = module->has_costly_lanes,
        .report_words = module->report_words,
        .words_per_draw = fk_words_per_draw(module),
        .sites = sites,
        .site_count = site_count};
}

/* Copying is done twice: with no memory, which only measures, and then for good. */
typedef struct ShaderCopier {
    char *memory;
    size_t size;
} ShaderCopier;

static void *copy(ShaderCopier *copier, const void *original, size_t size)
{
    char *place = copier->memory ? copier->memory + copier->size : NULL;
    copier->size += (size + sizeof(double) - 1) / sizeof(double) * sizeof(double);
    if (place && size)
        memcpy(place, original, size);
    return place;
}

static const char *copy_string(ShaderCopier *copier, const char *text)
{
    return text ? copy(copier, text, strlen(text) + 1) : NULL;
}

static const int *copy_dims(ShaderCopier *copier, fk_shape shape)
{
    return copy(copier, shape.dims, sizeof *shape.dims * (size_t)shape.rank);
}

static const FaultText *copy_sites(ShaderCopier *copier, const ShaderTraits *traits)
{
    FaultText *sites = copy(copier, traits->sites, sizeof *sites * traits->site_count);
    for (size_t i = 0; i < traits->site_count; i++) {
        FaultText site = traits->sites[i];
        const char **strings[] = {&site.file, &site.before, &site.after, &site.subject,
                                  &site.bounds};
        for (size_t k = 0; k < COUNT_OF(strings); k++)
            *strings[k] = copy_string(copier, *strings[k]);
        if (sites)
            sites[i] = site;
    }
    return sites;
}

static void copy_shader(ShaderCopier *copier, const OwnedShader *original)
{
    const fk_shader *from = &original->shader;
    fk_shader *to = copy(copier, original, sizeof *original);
    fk_shader_input *inputs = copy(copier, from->inputs, sizeof *inputs * from->input_count);
    fk_shader_output *outputs = copy(copier, from->outputs, sizeof *outputs * from->output_count);
    fk_shader_parameter *parameters =
        copy(copier, from->parameters, sizeof *parameters * from->parameter_count);

    for (size_t i = 0; i < from->input_count; i++) {
        fk_shader_input input = from->inputs[i];
        input.name = copy_string(copier, input.name);
        input.uniform = copy_string(copier, input.uniform);
        input.spec.shape.dims = copy_dims(copier, input.spec.shape);
        if (to)
            inputs[i] = input;
    }
    for (size_t i = 0; i < from->output_count; i++) {
        fk_shader_output output = from->outputs[i];
        output.name = copy_string(copier, output.name);
        output.spec.shape.dims = copy_dims(copier, output.spec.shape);
        if (to)
            outputs[i] = output;
    }
    for (size_t i = 0; i < from->parameter_count; i++) {
        fk_shader_parameter parameter = from->parameters[i];
        parameter.parameter.name = copy_string(copier, parameter.parameter.name);
        parameter.uniform = copy_string(copier, parameter.uniform);
        if (parameter.defaults)
            parameter.defaults = copy(copier, parameter.defaults,
                                      sizeof(double) * fk_scalar_count(&parameter.parameter));
        if (to)
            parameters[i] = parameter;
    }
    const InputUse *uses =
        copy(copier, original->traits.input_uses, sizeof *uses * from->input_count);
    const FaultText *sites = copy_sites(copier, &original->traits);
    const char *draw_uniform = copy_string(copier, from->draw_uniform);
    const char *row_uniform = copy_string(copier, original->traits.row_uniform);
    const char *size_uniform = copy_string(copier, from->size_uniform);
    const int32_t *sizes = copy(copier, from->sizes, sizeof *sizes * from->size_count);
    const char *fragment = copy_string(copier, from->fragment);
    if (!to)
        return;
    ((OwnedShader *)to)->traits.input_uses = uses;
    ((OwnedShader *)to)->traits.sites = sites;
    ((OwnedShader *)to)->traits.row_uniform = row_uniform;
    to->inputs = inputs;
    to->outputs = outputs;
    to->parameters = parameters;
    to->draw_uniform = draw_uniform;
    to->size_uniform = size_uniform;
    to->sizes = sizes;
    to->fragment = fragment;
}

static void finish(Module *module, void *result)
{
    Text fragment =
        fk_is_outlined(module->linker) ? (Text){.job = module->job} : fk_write(module, NULL);
    OwnedShader shader = {reflect(module, fk_text_string(&fragment)), find_traits(module),
                          .allocator = module->job->arena.allocator};
    ShaderCopier copier = {0};
    copy_shader(&copier, &shader);
    copier = (ShaderCopier){fk_allocate(&shader.allocator, copier.size), 0};
    if (!copier.memory)
        fk_fail(module->job, FK_ERROR_MEMORY, NULL, "out of memory");
    copy_shader(&copier, &shader);
    *(void **)result = copier.memory;
}

static fk_shader *generate(const fk_generate_desc *desc, Purpose purpose, fk_error *error)
{
    void *shader = NULL;
    fk_generation_inspect(desc, purpose, finish, &shader, error);
    return shader;
}

fk_shader *fk_generate(const fk_generate_desc *desc, fk_error *error)
{
    return generate(desc, (Purpose){0}, error);
}

fk_shader *fk_generate_after(const fk_generate_desc *desc, size_t pass, fk_error *error)
{
    return generate(desc, (Purpose){.pass_limit = pass + 1}, error);
}

fk_shader *fk_generate_real(const fk_generate_desc *desc, unsigned restraints, fk_error *error)
{
    fk_generate_desc real = *desc;
    return generate(&real, fk_real_purpose(&real, restraints), error);
}

/* Guards keep the elements of a texel from running in one loop, which the driver might then cut
 * short in the checker alone. */
static bool would_overrun_loops(const fk_generate_desc *desc, const fk_shader *real)
{
    const ShaderTraits *traits = fk_shader_traits(real);
    int budget = desc->limits.loop_iterations;
    return budget && traits->doubts.kinds != FAULT_BIT(FAULT_STORAGE) &&
           !(traits->doubts.kinds & FAULT_BIT(FAULT_LOOP)) &&
           traits->loop_iterations * fk_tiling(&real->outputs[0].spec).lanes > budget;
}

fk_shader *fk_generate_checker(const fk_generate_desc *desc, const fk_shader *real,
                               const char *const *labels, fk_error *error)
{
    const ShaderTraits *traits = fk_shader_traits(real);
    Purpose purpose = {.is_tried = true,
                       .restraints = traits->restraints,
                       .watched = traits->doubts,
                       .labels = labels};
    bool may_unpack =
        !desc->check && !real->texel_level && !traits->has_blocks && !traits->is_by_points;
    purpose.is_unpacked = may_unpack && would_overrun_loops(desc, real);
    fk_error failure = {0};
    fk_shader *checker = generate(desc, purpose, &failure);
    /* A quarter of the code compiles sooner, and may still be within a limit. */
    bool is_too_large =
        checker ? fk_shader_traits(checker)->has_costly_lanes : failure.status == FK_ERROR_LIMIT;
    if (is_too_large && may_unpack && !purpose.is_unpacked &&
        !(purpose.watched.kinds & FAULT_BIT(FAULT_LOOP))) {
        purpose.is_unpacked = true;
        failure = (fk_error){0};
        fk_shader *unpacked = generate(desc, purpose, &failure);
        if (unpacked || failure.status == FK_ERROR_MEMORY) {
            fk_shader_destroy(checker);
            checker = unpacked;
        }
    }
    if (!checker && error)
        *error = failure;
    return checker;
}

static void note_if_faultless(Module *module, void *is_faultless)
{
    *(bool *)is_faultless = !module->doubts.kinds;
}

bool fk_is_faultless_within(const fk_generate_desc *desc, const Range *bounds, fk_error *error)
{
    bool is_faultless = false;
    fk_error failure = {0};
    fk_generation_inspect(desc, (Purpose){.bounds = bounds}, note_if_faultless, &is_faultless,
                          &failure);
    if (failure.status == FK_ERROR_MEMORY)
        fk_error_set(error, failure.status, "%s", failure.message);
    return is_faultless;
}

const ShaderTraits *fk_shader_traits(const fk_shader *shader)
{
    return &((const OwnedShader *)shader)->traits;
}

fk_shader *fk_shader_retain(fk_shader *shader)
{
    ((OwnedShader *)shader)->other_owners++;
    return shader;
}

void fk_shader_destroy(fk_shader *shader)
{
    if (!shader || ((OwnedShader *)shader)->other_owners-- > 0)
        return;
    fk_allocator allocator = ((OwnedShader *)shader)->allocator;
    fk_release(&allocator, shader);
}
