#include "runtime/specialisation.h"

#include "layout/layout.h"
#include "runtime/tensor.h"

enum { MAX_SPECIALISATIONS = 64 };

typedef struct Presented {
    fk_spec spec;
    bool flexible;
    fk_view view;
} Presented;

typedef struct Specialiser {
    RunRequest request;
    Specialisation *result;
} Specialiser;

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
    const Specialiser *specialiser = argument;
    const fk_run_desc *run = specialiser->request.run;
    Specialisation *result = specialiser->result;
    Job *job = &result->planned.plan.job;
    result->inputs = NEW_ARRAY(job, Presented, run->inputs.count);
    fk_view *views = NEW_ARRAY(job, fk_view, run->inputs.count);
    for (size_t i = 0; i < run->inputs.count; i++) {
        result->inputs[i] = present(job, run->inputs.items[i]->spec, run->inputs.items[i]->flexible,
                                    view_of(run, i));
        views[i] = result->inputs[i].view;
    }
    fk_plan_run(&result->planned, &specialiser->request, views);

    /* Only now is `run->output` known to be sound. */
    result->shape = present(job, run->output, false, (fk_view){0}).spec.shape;
    result->at_count = run->at.count;
    result->makes_outputs = run->outputs.count == 0;
    result->outputs = NEW_ARRAY(job, Presented, result->planned.reflection.output_count);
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
    fk_plan_free(&specialisation->planned.plan);
    fk_release(&cache->device->gpu.allocator, specialisation);
}

/* Sets `restraints` to those to try next if the driver refuses it, and else to none. */
static Specialisation *create_with(Specialisations *cache, const fk_run_desc *run, Tenure tenure,
                                   unsigned *restraints, fk_error *error)
{
    fk_device *device = cache->device;
    Specialiser specialiser = {{device, cache->kernel, run, *restraints}, NULL};
    *restraints = 0;
    Specialisation *result = fk_allocate_zeroed(&device->gpu.allocator, 1, sizeof *result, error);
    if (!result)
        return NULL;
    specialiser.result = result;
    Plan *plan = &result->planned.plan;
    if (fk_plan_make(plan, &device->generator, plan_run, &specialiser, error) &&
        fk_player_load(&result->player, &device->executor, plan, tenure, error))
        return result;
    const Runner *refused = fk_player_refused(&result->player);
    if (refused)
        *restraints = fk_next_restraints(
            plan->dispatches.items[refused - result->player.runners]->shader, refused->refusal);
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
    Buffer *const *needed = specialisation->planned.plan.buffers.items;
    const Presented *inputs = specialisation->inputs, *outputs = specialisation->outputs;
    for (size_t i = 0; i < run->inputs.count; i++, needed++)
        if (!suits(run->inputs.items[i], &inputs[i], *needed) ||
            !same_view(view_of(run, i), inputs[i].view) ||
            !agrees_with_earlier(run->inputs, i, specialisation->planned.plan.buffers.items))
            return false;
    if (run->at.count != specialisation->at_count)
        return false;
    if (run->outputs.count == 0)
        return specialisation->makes_outputs && fk_spec_equal(&run->output, &outputs->spec);
    /* The shape of a new output stands in for the one that was asked, unless it is another. */
    bool is_as_made = specialisation->makes_outputs && specialisation->planned.is_one_shader &&
                      !fk_shape_is_given(run->output.shape);
    if (run->outputs.count != specialisation->planned.reflection.output_count ||
        !(is_as_made || fk_shape_equal(run->output.shape, specialisation->shape)))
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
        bool is_refused = fk_player_refused(&result->player);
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
