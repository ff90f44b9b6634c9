#include "dispatch/specialise.h"

#include "layout/layout.h"

/* The shader lists the kernel's own tensors last, after those of the stages. */
static const fk_shader_input *own_inputs(const Dispatch *dispatch)
{
    size_t first = dispatch->shader->input_count;
    for (size_t i = 0; i < dispatch->desc.input_count; i++)
        first -= !dispatch->bindings[i].stage;
    return dispatch->shader->inputs + first;
}

static void take_specs(Plan *plan, Dispatch *dispatch)
{
    const fk_shader *shader = dispatch->shader;
    const fk_shader_input *input = own_inputs(dispatch);
    for (size_t i = 0; i < dispatch->desc.input_count; i++)
        if (!dispatch->bindings[i].stage)
            dispatch->bindings[i].spec = input++->spec;
    if (!dispatch->output_specs)
        dispatch->output_specs = NEW_ARRAY(&plan->job, fk_spec, shader->output_count);
    for (size_t i = 0; i < shader->output_count; i++)
        dispatch->output_specs[i] = shader->outputs[i].spec;
    dispatch->desc.output = (fk_spec){0};
    dispatch->desc.outputs = dispatch->output_specs;
    dispatch->desc.output_count = shader->output_count;
}

static bool has_drafts_specs(const Dispatch *dispatch)
{
    const fk_shader_input *input = own_inputs(dispatch);
    bool same = true;
    for (size_t i = 0; i < dispatch->desc.input_count; i++)
        if (!dispatch->bindings[i].stage)
            same &= fk_spec_equal(&dispatch->bindings[i].spec, &input++->spec);
    for (size_t i = 0; i < dispatch->desc.output_count; i++)
        same &= fk_spec_equal(&dispatch->output_specs[i], &dispatch->shader->outputs[i].spec);
    return same;
}

bool fk_dispatch_draft(Plan *plan, Dispatch *dispatch, fk_error *error)
{
    fk_generate_desc *desc = &dispatch->desc;
    desc->inputs = desc->input_count ? dispatch->bindings : NULL;
    desc->minify = plan->generator->minify;
    desc->uniform_sizes = plan->generator->uniform_sizes;
    fk_shader *shader = fk_generator_run(plan->generator, desc, dispatch->restraints,
                                         fk_dispatch_is_users(dispatch), error);
    if (!shader)
        return false;
    fk_shader_destroy(dispatch->shader);
    dispatch->shader = shader;
    take_specs(plan, dispatch);
    fk_keep_reading(&plan->job, &desc->source, fk_shader_traits(shader));
    return true;
}

static void convert_defaults(Job *job, DispatchMember *member)
{
    member->defaults = NEW_ARRAY(job, const UniformWord *, member->declared.count);
    for (size_t i = 0; i < member->declared.count; i++) {
        const fk_shader_parameter *declared = &member->declared.items[i];
        size_t count = declared->defaults ? fk_scalar_count(&declared->parameter) : 0;
        UniformWord *words = count ? NEW_ARRAY(job, UniformWord, count) : NULL;
        for (size_t k = 0; k < count; k++)
            words[k] = fk_uniform_word(declared->parameter.scalar, declared->defaults[k]);
        member->defaults[i] = words;
    }
}

/* The shader lists the parameters stage by stage, and those of a stage as "stage.name". */
static void deal_parameters(Plan *plan, Dispatch *dispatch)
{
    DeclaredParameters rest = {dispatch->shader->parameters, dispatch->shader->parameter_count};
    for (size_t s = 0; s < dispatch->desc.stage_count; s++) {
        DeclaredParameters *declared = &dispatch->members.items[s].declared;
        fk_shader_parameter *own = NEW_ARRAY(&plan->job, fk_shader_parameter, declared->count);
        for (size_t i = 0; i < declared->count; i++, rest.count--) {
            own[i] = *rest.items++;
            own[i].parameter.name += strlen(dispatch->desc.stages[s].name) + 1;
        }
        declared->items = own;
    }
    dispatch->members.items[dispatch->desc.stage_count].declared = rest;
    for (size_t i = 0; i < dispatch->members.count; i++)
        convert_defaults(&plan->job, &dispatch->members.items[i]);
}

bool fk_dispatch_settle(Plan *plan, Dispatch *dispatch, fk_error *error)
{
    if (!has_drafts_specs(dispatch) && !fk_dispatch_draft(plan, dispatch, error))
        return false;
    take_specs(plan, dispatch);
    deal_parameters(plan, dispatch);
    return true;
}
