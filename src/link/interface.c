/* The tensors of a kernel: its inputs, and the shape and layout of its outputs. */
#include "glsl/tree/words.h"
#include "layout/layout.h"
#include "link/linker.h"

void fk_start_over(Linker *linker)
{
    linker->findings->start_over = true;
    fk_escape(linker->job);
}

void fk_note_texel_level(Linker *linker)
{
    if (linker != linker->root)
        fk_fail(linker->job, FK_ERROR_UNSUPPORTED, NULL,
                "stage '%s' works on texels, so it cannot be fused", linker->given.name);
    if (linker->findings->texel_level)
        return;
    linker->findings->texel_level = true;
    if (linker->has_auto_layout)
        fk_start_over(linker);
}

void fk_note_indexed(Input *input, bool by_texels, Location at)
{
    const char *name = input->name->text;
    if (input->stage)
        fk_fail(input->owner->job, FK_ERROR_UNSUPPORTED, at,
                "stage '%s' computes '%s' for one element, so it can only be read as %s()",
                input->stage->given.name, name, name);
    if (input->strides && by_texels)
        fk_fail(input->owner->job, FK_ERROR_UNSUPPORTED, at,
                "'%s' is a strided view, which has no texels of its own; read it as %s(...)", name,
                name);
    if (by_texels && fk_layout_is_quads(input->tensor.layout))
        fk_fail(input->owner->job, FK_ERROR_UNSUPPORTED, at,
                "'%s' is in an internal layout, whose texels may change; read it as %s(...)", name,
                name);
    input->is_indexed = true;
}

static const Type *sampler_type(const Linker *linker, const fk_binding *binding)
{
    const Target *target = linker->module->target;
    if (fk_layout_layers(binding->spec.layout) > 1)
        return &fk_layered_sampler_type;
    if (!binding->spec.external)
        return fk_texel_type(&binding->spec)->base == BASE_INT ? &fk_isampler2d_type
                                                               : &fk_sampler2d_type;
    if (!target->external_extension)
        fk_fail(linker->job, FK_ERROR_UNSUPPORTED, NULL,
                "input %s is an external texture, which %s cannot read", binding->name,
                target->title);
    return &fk_external_sampler_type;
}

static void resolve_input(Linker *linker, fk_binding *binding)
{
    Module *module = linker->module;
    if (binding->spec.layout == FK_LAYOUT_AUTO) {
        linker->has_auto_layout = true;
        if (linker->findings->texel_level && linker == linker->root)
            binding->spec.layout = FK_LAYOUT_UNPACKED;
    }
    if (!fk_spec_resolve_named(&binding->spec,
                               fk_format_string(linker->job, "input %s", binding->name),
                               module->target->id, &module->limits, linker->job->error))
        fk_escape(linker->job);
}

/* The caller's spec that decides what the outputs share. */
static fk_spec leading_output(const Linker *linker)
{
    const fk_generate_desc *desc = linker->desc;
    if (linker != linker->root)
        return (fk_spec){.shape = linker->given.shape};
    for (size_t i = 0; i < desc->output_count; i++) {
        if (desc->outputs[i].layout != FK_LAYOUT_AUTO)
            return desc->outputs[i];
    }
    return desc->output_count ? desc->outputs[0] : desc->output;
}

/* A size is known by its place (sizes.c), which must not depend on the caller's pointers. */
static void copy_dims(Job *job, fk_shape *shape)
{
    size_t size = sizeof(int) * (size_t)shape->rank;
    if (size)
        shape->dims = memcpy(fk_job_take(job, size), shape->dims, size);
}

void fk_declare_inputs(Linker *linker)
{
    size_t count = linker->input_count = linker->given.input_count;
    linker->has_auto_layout = leading_output(linker).layout == FK_LAYOUT_AUTO;
    linker->bindings = NEW_ARRAY(linker->job, fk_binding, count);
    linker->inputs = NEW_ARRAY(linker->job, Input, count);
    for (size_t i = 0; i < count; i++) {
        fk_binding *binding = &linker->bindings[i];
        Input *input = &linker->inputs[i];
        *binding = linker->given.inputs[i];
        input->owner = linker;
        input->number = (int)linker->root->all_inputs.count;
        PUSH(linker->job, linker->root->all_inputs, input);
        input->name = fk_interface_name(linker, binding->name, "an input");
        input->binding = binding;
        if (binding->stage)
            fk_feed_from_stage(linker, input, binding);
        else
            resolve_input(linker, binding);
        if (linker->module->uniform_sizes) {
            copy_dims(linker->job, &binding->spec.shape);
            if (binding->view.shape.dims && (unsigned)binding->view.shape.rank <= FK_MAX_RANK)
                copy_dims(linker->job, &binding->view.shape);
        }
        input->tensor = binding->spec;
        fk_apply_view(linker, input, binding);
        input->sampler = fk_var_new(linker->module, input->name, sampler_type(linker, binding),
                                    VAR_UNIFORM, NULL);
        input->sampler->read_only = true;
        input->sampler->input = binding;
        fk_supply(linker, input->name, input->sampler);
    }
}

Input *fk_find_input(const Linker *linker, const Name *name)
{
    const Symbol *symbol = fk_map_get(&linker->interface, name);
    if (!symbol || !symbol->var->input || symbol->var->name != name)
        return NULL;
    return &linker->inputs[symbol->var->input - linker->bindings];
}

static _Noreturn void fail_broadcast(Linker *linker, Location at)
{
    Text shapes = {.job = linker->job};
    for (size_t i = 0; i < linker->input_count; i++)
        fk_putf(&shapes, "%s%s is %s", i ? ", " : "", linker->bindings[i].name,
                fk_shape_text(linker->bindings[i].spec.shape).text);
    fk_fail(linker->job, FK_ERROR_SHAPE, at,
            "the inputs do not broadcast to one shape (%s), and neither @shape nor the caller "
            "gives the output's",
            fk_text_string(&shapes));
}

static int broadcast_inputs(Linker *linker, int dims[FK_MAX_RANK], Location at)
{
    int rank = 0;
    for (size_t i = 0; i < linker->input_count; i++) {
        if (linker->bindings[i].spec.shape.rank > rank)
            rank = linker->bindings[i].spec.shape.rank;
    }
    for (int back = 1; back <= rank; back++) {
        int *size = &dims[rank - back];
        *size = 1;
        for (size_t i = 0; i < linker->input_count; i++) {
            int own = fk_size_from_end(linker->bindings[i].spec.shape, back);
            if (own != 1 && *size != 1 && own != *size)
                fail_broadcast(linker, at);
            if (own != 1)
                *size = own;
        }
    }
    return rank;
}

/* The token after the kernel's "@shape"; NULL if it has none. */
static const Token *find_shape_annotation(Linker *linker)
{
    const Token *found = NULL;
    for (const Token *token = linker->kernel.tokens.tokens; token->kind != TOKEN_END; token++) {
        if (token->kind != TOKEN_AT || token[1].kind != TOKEN_NAME ||
            strcmp(token[1].name->text, "shape") != 0)
            continue;
        if (found)
            fk_fail(linker->job, FK_ERROR_SYNTAX, token->at, "the kernel has a @shape already");
        found = token + 2;
    }
    return found;
}

static fk_shape kernel_shape(Linker *linker, Location at)
{
    int *dims = NEW_ARRAY(linker->job, int, FK_MAX_RANK);
    const Token *annotation = find_shape_annotation(linker);
    if (!annotation)
        return (fk_shape){dims, broadcast_inputs(linker, dims, at)};
    linker->output_is_pending = true;
    int rank = fk_parse_shape(&linker->kernel, annotation, dims);
    linker->output_is_pending = false;
    return (fk_shape){dims, rank};
}

fk_spec fk_output_request(const Linker *linker, const fk_spec *given, fk_dtype dtype)
{
    fk_spec spec = *given;
    /* One spec for all outputs asks for its storage where that can hold them. */
    bool is_lossy = spec.storage == FK_STORAGE_F16 || spec.storage == FK_STORAGE_UNORM8;
    if (!linker->desc->output_count) {
        if (dtype == FK_INT32 && spec.dtype != FK_INT32 && is_lossy) {
            spec.storage = FK_STORAGE_AUTO;
            spec.format = FK_FORMAT_AUTO;
        }
        spec.dtype = dtype;
    }
    return spec;
}

static bool resolve_output(Linker *linker, fk_spec *spec, const Findings *findings, fk_error *error)
{
    fk_shape shape = spec->shape;
    fk_spec given = leading_output(linker);
    *spec = fk_output_request(linker, &given, findings->int_output ? FK_INT32 : given.dtype);
    spec->shape = shape;
    if (spec->layout == FK_LAYOUT_AUTO && (findings->texel_level || findings->long_loops))
        spec->layout = FK_LAYOUT_UNPACKED;
    return fk_spec_resolve_named(spec, "the output", linker->module->target->id,
                                 &linker->module->limits, error);
}

/* A fault of the shape is shown at the @shape that gave it. */
static _Noreturn void fail_output(Linker *linker, bool is_own_shape, const fk_error *cause)
{
    bool is_of_shape = cause->status == FK_ERROR_LIMIT || cause->status == FK_ERROR_SHAPE;
    const Token *annotation = is_own_shape && is_of_shape ? find_shape_annotation(linker) : NULL;
    fk_fail(linker->job, cause->status, annotation ? annotation->at : NULL, "%s", cause->message);
}

const fk_spec *fk_output_spec(Linker *linker, Location at)
{
    if (linker->output_is_known)
        return &linker->output;
    if (linker->output_is_pending)
        fk_fail(linker->job, FK_ERROR_SHAPE, at, "@shape cannot depend on the output's own shape");

    fk_shape given = leading_output(linker).shape;
    bool is_own_shape = !given.dims && !given.rank;
    linker->output.shape = is_own_shape ? kernel_shape(linker, at) : given;
    fk_error cause = {0};
    if (!resolve_output(linker, &linker->output, linker->findings, &cause))
        fail_output(linker, is_own_shape, &cause);
    linker->output_grid = fk_grid(&linker->output);
    linker->output_is_known = true;
    return &linker->output;
}

bool fk_changes_output(Linker *linker, Findings findings)
{
    fk_spec spec = linker->output;
    return resolve_output(linker, &spec, &findings, NULL) && spec.layout != linker->output.layout;
}
