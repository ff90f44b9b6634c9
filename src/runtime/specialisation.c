/* Flexible tensors are offered to the draft as `auto`. Where the kernel has no reason to mind, they
 * then keep the layout that they have; where it has, the run converts them. A tensor changes for
 * good only once, so layouts settle and do not swing. */
#include "runtime/specialisation.h"

#include "dispatch/specialise.h"
#include "gl/probe.h"
#include "layout/layout.h"
#include "runtime/tensor.h"

enum { MAX_SPECIALISATIONS = 64 };

typedef struct Presented {
    fk_spec spec;
    bool flexible;
    fk_view view;
} Presented;

typedef struct Specialiser {
    Gpu *gpu;
    KernelDefinition *kernel;
    const fk_run_desc *run;
    Specialisation *result;
    unsigned restraints;
    Job *job;
    Dispatch *dispatch;
} Specialiser;

/* Choosing layouts --------------------------------------------------------------------------- */

static const fk_spec automatic;

/* A flexible tensor takes the layout and size of `model`. */
static fk_spec offer(const fk_tensor *tensor, const fk_spec *model)
{
    const fk_spec *own = &tensor->spec;
    if (!tensor->flexible)
        return *own;
    return (fk_spec){.shape = own->shape,
                     .dtype = own->dtype,
                     .storage = own->storage,
                     .layout = model->layout,
                     .width = model->width,
                     .height = model->height};
}

/* The outputs of a draw have one layout: that of any which is not flexible, or else one value a
 * texel if any has come to that. NULL if it is open. */
static const fk_tensor *output_model(fk_tensors outputs)
{
    const fk_tensor *model = NULL;
    for (size_t i = 0; i < outputs.count; i++) {
        if (!outputs.items[i]->flexible)
            return outputs.items[i];
        if (outputs.items[i]->spec.layout == FK_LAYOUT_UNPACKED)
            model = outputs.items[i];
    }
    return model;
}

static void draft_like(const Specialiser *specialiser, const fk_spec *model)
{
    const fk_run_desc *run = specialiser->run;
    Dispatch *dispatch = specialiser->dispatch;
    Job *job = specialiser->job;
    for (size_t i = 0; i < run->inputs.count; i++)
        dispatch->bindings[i] = (fk_binding){.name = specialiser->kernel->inputs.items[i],
                                             .spec = offer(run->inputs.items[i], &automatic),
                                             .view = specialiser->result->inputs[i].view};
    fk_spec *outputs = NEW_ARRAY(job, fk_spec, run->outputs.count);
    for (size_t i = 0; i < run->outputs.count; i++)
        outputs[i] = offer(run->outputs.items[i], model);
    dispatch->desc.input_count = run->inputs.count;
    dispatch->desc.output = run->output;
    dispatch->desc.outputs = run->outputs.count ? outputs : NULL;
    dispatch->desc.output_count = run->outputs.count;
    fk_insist(job, fk_dispatch_draft(&specialiser->result->plan, dispatch, job->error));
}

static void draft(const Specialiser *specialiser)
{
    const fk_tensor *model = output_model(specialiser->run->outputs);
    draft_like(specialiser, model ? &model->spec : &automatic);
    /* What a texel-level kernel computes must not depend on how a flexible tensor happens to lie.
     */
    if (model && model->flexible && specialiser->dispatch->shader->texel_level)
        draft_like(specialiser, &automatic);
}

static void settle_format(const Specialiser *specialiser, fk_spec *spec, bool stated)
{
    Job *job = specialiser->job;
    fk_insist(job, fk_probe_and_settle_format(specialiser->gpu, spec, stated, job->error));
}

/* An input that lies as an output did is likely to be the next step's output. If it changes along
 * with that output, the next step finds this specialisation. */
static const fk_spec *spec_to_follow(const Specialiser *specialiser, const fk_tensor *input)
{
    fk_tensors outputs = specialiser->run->outputs;
    const fk_spec *needed = specialiser->dispatch->output_specs;
    for (size_t i = 0; i < outputs.count; i++)
        if (needed[i].layout == FK_LAYOUT_UNPACKED && !input->is_settled &&
            fk_spec_equal(&input->spec, &outputs.items[i]->spec))
            return &needed[i];
    return &input->spec;
}

static void choose_specs(const Specialiser *specialiser)
{
    const fk_run_desc *run = specialiser->run;
    Dispatch *dispatch = specialiser->dispatch;
    for (size_t i = 0; i < dispatch->desc.output_count; i++)
        if (!run->outputs.count || run->outputs.items[i]->flexible)
            settle_format(specialiser, &dispatch->output_specs[i], run->output.format);
    for (size_t i = 0; i < run->inputs.count; i++) {
        const fk_tensor *input = run->inputs.items[i];
        if (input->flexible && dispatch->shader->texel_level)
            settle_format(specialiser, &dispatch->bindings[i].spec, false);
        else if (input->flexible)
            dispatch->bindings[i].spec = *spec_to_follow(specialiser, input);
    }
}

/* Planning ----------------------------------------------------------------------------------- */

static fk_view view_of(const fk_run_desc *run, size_t input)
{
    return run->views ? run->views[input] : (fk_view){0};
}

static const int *keep_ints(Job *job, const int *items, int count)
{
    size_t size = (size_t)count * sizeof *items;
    return items ? memcpy(fk_job_take(job, size), items, size) : NULL;
}

static Presented present(Job *job, fk_spec spec, bool flexible, fk_view view)
{
    spec.shape.dims = keep_ints(job, spec.shape.dims, spec.shape.rank);
    view.shape.dims = keep_ints(job, view.shape.dims, view.shape.rank);
    view.strides = keep_ints(job, view.strides, view.shape.rank);
    return (Presented){spec, flexible, view};
}

static void plan_run(void *argument)
{
    Specialiser *specialiser = argument;
    const fk_run_desc *run = specialiser->run;
    Specialisation *result = specialiser->result;
    Job *job = specialiser->job;
    result->inputs = NEW_ARRAY(job, Presented, run->inputs.count);
    for (size_t i = 0; i < run->inputs.count; i++)
        result->inputs[i] = present(job, run->inputs.items[i]->spec, run->inputs.items[i]->flexible,
                                    view_of(run, i));

    Dispatch *dispatch = specialiser->dispatch = fk_plan_add_dispatch(&result->plan);
    dispatch->desc = specialiser->kernel->desc;
    dispatch->restraints = specialiser->restraints;
    dispatch->bindings = NEW_ARRAY(job, fk_binding, run->inputs.count);
    DispatchMember member = {.is_users = true, .values = &specialiser->kernel->parameters};
    PUSH(job, dispatch->members, member);
    draft(specialiser);
    choose_specs(specialiser);
    fk_insist(job, fk_dispatch_settle(&result->plan, dispatch, job->error));
    fk_plan_give_buffers(&result->plan, dispatch);

    /* Only now is `run->output` known to be sound. */
    result->output_count = dispatch->outputs.count;
    result->makes_outputs = run->outputs.count == 0;
    result->outputs = NEW_ARRAY(job, Presented, result->output_count);
    for (size_t i = 0; i < run->outputs.count; i++)
        result->outputs[i] = present(job, run->outputs.items[i]->spec,
                                     run->outputs.items[i]->flexible, (fk_view){0});
    if (result->makes_outputs)
        *result->outputs =
            present(job, run->output, fk_spec_is_flexible(&run->output), (fk_view){0});
}

/* The cache ---------------------------------------------------------------------------------- */

static void destroy(Specialisations *cache, Specialisation *specialisation)
{
    fk_player_unload(&specialisation->player);
    fk_plan_free(&specialisation->plan);
    fk_release(&cache->device->gpu.allocator, specialisation);
}

/* Sets `restraints` to those to try next if the driver refuses it, and else to none. */
static Specialisation *create_with(Specialisations *cache, const fk_run_desc *run, Tenure tenure,
                                   unsigned *restraints, fk_error *error)
{
    fk_device *device = cache->device;
    Specialiser specialiser = {&device->gpu, cache->kernel, run, .restraints = *restraints};
    *restraints = 0;
    Specialisation *result = fk_allocate_zeroed(&device->gpu.allocator, 1, sizeof *result, error);
    if (!result)
        return NULL;
    specialiser.result = result;
    specialiser.job = &result->plan.job;
    if (fk_plan_make(&result->plan, &device->generator, plan_run, &specialiser, error) &&
        fk_player_load(&result->player, &device->executor, &result->plan, tenure, error))
        return result;
    const Runner *runner = result->player.runners;
    if (runner && runner->refusal)
        *restraints = fk_next_restraints(specialiser.dispatch->shader, runner->refusal);
    destroy(cache, result);
    return NULL;
}

/* In the first form that the driver takes. If there is none, the first refusal says most. */
static Specialisation *create(Specialisations *cache, const fk_run_desc *run, Tenure tenure,
                              fk_error *error)
{
    fk_error first = {0};
    unsigned restraints = 0;
    Specialisation *result = create_with(cache, run, tenure, &restraints, &first);
    while (restraints) {
        fk_error later = {0};
        result = create_with(cache, run, tenure, &restraints, &later);
        if (later.status == FK_ERROR_MEMORY || later.status == FK_ERROR_DEVICE_MEMORY)
            first = later;
    }
    if (!result && error)
        *error = first;
    return result;
}

static bool same_view(fk_view a, fk_view b)
{
    if (!fk_shape_equal(a.shape, b.shape) || a.offset != b.offset || !a.strides != !b.strides)
        return false;
    return !a.strides || memcmp(a.strides, b.strides, (size_t)a.shape.rank * sizeof(int)) == 0;
}

/* A tensor that an earlier run has converted suits as well as one that still has to be. */
static bool suits(const fk_tensor *tensor, const Presented *presented, const Buffer *needed)
{
    return tensor->flexible == presented->flexible &&
           (fk_spec_equal(&tensor->spec, &needed->spec) ||
            fk_spec_equal(&tensor->spec, &presented->spec));
}

/* A tensor that is several inputs can be brought into only one layout for a run. */
static bool agrees_with_earlier(fk_tensors inputs, size_t input, Buffer *const *needed)
{
    for (size_t i = 0; i < input; i++)
        if (inputs.items[i] == inputs.items[input] &&
            !fk_spec_equal(&needed[i]->spec, &needed[input]->spec))
            return false;
    return true;
}

static bool matches(const Specialisation *specialisation, const fk_run_desc *run)
{
    Buffer *const *needed = specialisation->plan.buffers.items;
    const Presented *inputs = specialisation->inputs, *outputs = specialisation->outputs;
    for (size_t i = 0; i < run->inputs.count; i++, needed++)
        if (!suits(run->inputs.items[i], &inputs[i], *needed) ||
            !same_view(view_of(run, i), inputs[i].view) ||
            !agrees_with_earlier(run->inputs, i, specialisation->plan.buffers.items))
            return false;
    if (run->outputs.count == 0)
        return specialisation->makes_outputs && fk_spec_equal(&run->output, &outputs->spec);
    if (run->outputs.count != specialisation->output_count)
        return false;
    for (size_t i = 0; i < run->outputs.count; i++, needed++) {
        const Presented as_made = {.spec = (*needed)->spec, .flexible = outputs->flexible};
        if (!suits(run->outputs.items[i], specialisation->makes_outputs ? &as_made : &outputs[i],
                   *needed))
            return false;
    }
    return true;
}

/* Takes it out of the list. If there is none, makes room for one. */
static Specialisation *take_cached(Specialisations *cache, const fk_run_desc *run)
{
    int count = 0;
    for (Specialisation **link = &cache->first, *next; (next = *link); link = &next->next) {
        if (matches(next, run)) {
            *link = next->next;
            return next;
        }
        if (++count == MAX_SPECIALISATIONS) {
            *link = NULL;
            destroy(cache, next);
            break;
        }
    }
    return NULL;
}

Specialisation *fk_specialisation_get(Specialisations *cache, const fk_run_desc *run, Tenure tenure,
                                      fk_error *error)
{
    Specialisation *result = take_cached(cache, run);
    if (result && !fk_player_renew(&result->player, tenure, error)) {
        /* The driver may refuse the shader that was to replace a shared one. */
        bool is_refused = result->player.runners->refusal;
        destroy(cache, result);
        result = NULL;
        if (!is_refused)
            return NULL;
        if (error)
            *error = (fk_error){0};
    }
    result = result ? result : create(cache, run, tenure, error);
    if (!result)
        return NULL;
    result->next = cache->first;
    return cache->first = result;
}

void fk_specialisations_free(Specialisations *cache)
{
    for (Specialisation *first; (first = cache->first);) {
        cache->first = first->next;
        destroy(cache, first);
    }
}
