/* Flexible tensors are offered to the draft as `auto`. Where the kernel has no reason to mind, they
 * then keep the layout that they have; where it has, the run converts them. A tensor changes for
 * good only once, so layouts settle and do not swing. */
#include "runtime/planning.h"

#include "dispatch/lifetimes.h"
#include "dispatch/paste.h"
#include "dispatch/specialise.h"
#include "gl/probe.h"
#include "runtime/tensor.h"

typedef struct RunPlanner {
    const RunRequest *request;
    const fk_run_desc *run;
    const fk_view *views;
    RunPlan *result;
    Plan *plan;
    Job *job;
    fk_shader_output *results; /* the kernel's outputs, if it has phases */
    Buffer **result_buffers;   /* that hold them, once their phases are added */
} RunPlanner;

/* Choosing layouts --------------------------------------------------------------------------- */

static const fk_spec automatic;

/* A flexible tensor takes the layout and size of `model`, if it has that shape. */
static fk_spec offer(const fk_tensor *tensor, const fk_spec *model)
{
    const fk_spec *own = &tensor->spec;
    if (!tensor->flexible)
        return *own;
    model = fk_shape_equal(own->shape, model->shape) ? model : &automatic;
    return (fk_spec){.shape = own->shape,
                     .dtype = own->dtype,
                     .storage = own->storage,
                     .layout = model->layout,
                     .width = model->width,
                     .height = model->height};
}

static void ask_for_tensors(const RunPlanner *planner, Dispatch *dispatch, fk_tensors outputs)
{
    const fk_spec *model = &automatic;
    for (size_t i = outputs.count; i-- > 0;)
        model = outputs.items[i]->flexible ? model : &outputs.items[i]->spec;
    fk_spec *specs = NEW_ARRAY(planner->job, fk_spec, outputs.count);
    for (size_t i = 0; i < outputs.count; i++)
        specs[i] = offer(outputs.items[i], model);
    dispatch->desc.output = planner->run->output;
    dispatch->desc.outputs = outputs.count ? specs : NULL;
    dispatch->desc.output_count = outputs.count;
}

static void draft(const RunPlanner *planner, Dispatch *dispatch)
{
    fk_insist(planner->job, fk_dispatch_draft(planner->plan, dispatch, planner->job->error));
}

static void settle_format(const RunPlanner *planner, fk_spec *spec, bool stated)
{
    Job *job = planner->job;
    fk_insist(job,
              fk_probe_and_settle_format(&planner->request->device->gpu, spec, stated, job->error));
}

/* One that has come to another layout than `auto` gives it would be copied to in each run. NULL if
 * there is none, or if the kernel has its reasons. */
static const fk_spec *layout_to_keep(const Dispatch *dispatch, fk_tensors outputs)
{
    const fk_spec *kept = NULL;
    if (dispatch->shader->texel_level || fk_shader_traits(dispatch->shader)->is_by_points)
        return NULL;
    for (size_t i = 0; i < outputs.count; i++) {
        const fk_spec *own = &outputs.items[i]->spec;
        if (!outputs.items[i]->flexible)
            return NULL;
        bool may_stay = own->layout != FK_LAYOUT_PACKED4 && fk_layout_layers(own->layout) == 1 &&
                        dispatch->output_specs[i].layout != FK_LAYOUT_UNPACKED;
        if (own->layout == FK_LAYOUT_UNPACKED || (may_stay && !kept))
            kept = own;
    }
    return kept;
}

static void choose_outputs(const RunPlanner *planner, Dispatch *dispatch, fk_tensors outputs,
                           bool has_format)
{
    const fk_spec *kept = layout_to_keep(dispatch, outputs);
    for (size_t i = 0; i < dispatch->desc.output_count; i++) {
        fk_spec *spec = &dispatch->output_specs[i];
        if (kept) {
            *spec = offer(outputs.items[i], kept);
            fk_insist(planner->job, fk_profile_resolve(planner->plan->generator->profile, spec,
                                                       planner->job->error));
        }
        if (!outputs.count || outputs.items[i]->flexible)
            settle_format(planner, spec, has_format);
    }
}

/* An input that lies as an output did is likely to be the next step's output. If it changes along
 * with that output, the next step finds this specialisation. */
static const fk_spec *spec_to_follow(const Dispatch *dispatch, fk_tensors outputs,
                                     const fk_tensor *input)
{
    const fk_spec *needed = dispatch->output_specs;
    for (size_t i = 0; i < outputs.count; i++)
        if (fk_is_lasting_layout(needed[i].layout) && !input->is_settled &&
            fk_spec_equal(&input->spec, &outputs.items[i]->spec))
            return &needed[i];
    return &input->spec;
}

static void choose_inputs(const RunPlanner *planner, Dispatch *dispatch, fk_tensors outputs)
{
    for (size_t i = 0; i < planner->run->inputs.count; i++) {
        const fk_tensor *input = planner->run->inputs.items[i];
        if (input->flexible && dispatch->shader->texel_level)
            settle_format(planner, &dispatch->bindings[i].spec, false);
        else if (input->flexible)
            dispatch->bindings[i].spec = *spec_to_follow(dispatch, outputs, input);
    }
}

/* Dispatches --------------------------------------------------------------------------------- */

/* It has room for a phase's inputs. */
static Dispatch *add_dispatch(const RunPlanner *planner, fk_source source, bool is_kernels)
{
    Job *job = planner->job;
    KernelDefinition *kernel = planner->request->kernel;
    Dispatch *dispatch = fk_plan_add_dispatch(planner->plan);
    dispatch->desc = is_kernels ? kernel->desc : fk_generator_desc(planner->plan->generator);
    dispatch->desc.source = source;
    dispatch->desc.registry = kernel->desc.registry;
    dispatch->desc.unchecked = kernel->desc.unchecked;
    dispatch->desc.max_operations = kernel->desc.max_operations;
    dispatch->restraints = planner->request->restraints;
    dispatch->desc.input_count = is_kernels ? planner->run->inputs.count : 0;
    dispatch->bindings = NEW_ARRAY(job, fk_binding, dispatch->desc.input_count + MAX_PHASE_INPUTS);
    for (size_t i = 0; i < dispatch->desc.input_count; i++)
        dispatch->bindings[i] =
            (fk_binding){.name = kernel->inputs.items[i],
                         .spec = offer(planner->run->inputs.items[i], &automatic),
                         .view = planner->views[i]};
    DispatchMember member = {is_kernels ? NULL : kernel->desc.source.name, is_kernels,
                             is_kernels ? &kernel->parameters : NEW(job, Parameters),
                             .declared = {0}};
    PUSH(job, dispatch->members, member);
    return dispatch;
}

static void settle(const RunPlanner *planner, Dispatch *dispatch)
{
    fk_insist(planner->job, fk_dispatch_settle(planner->plan, dispatch, planner->job->error));
}

static void plan_one_shader(const RunPlanner *planner, Dispatch *dispatch)
{
    choose_outputs(planner, dispatch, planner->run->outputs, planner->run->output.format);
    choose_inputs(planner, dispatch, planner->run->outputs);
    settle(planner, dispatch);
    fk_plan_give_buffers(planner->plan, dispatch);
    planner->result->reflection = *dispatch->shader;
    planner->result->is_one_shader = true;
}

/* Phases ------------------------------------------------------------------------------------- */

static Buffer *add_buffer(const RunPlanner *planner, fk_spec spec, bool is_given)
{
    Dims *dims = NEW(planner->job, Dims);
    *dims = fk_dims_from(spec.shape);
    spec.shape = fk_dims_shape(dims);
    return fk_plan_add_buffer(
        planner->plan, (Buffer){.spec = spec, .title = "a partial result", .is_given = is_given});
}

/* Takes from the draft, which then goes, all that the phases need. */
static void keep_interface(RunPlanner *planner, Dispatch *first)
{
    const fk_shader *shader = first->shader;
    size_t count = planner->result->reflection.output_count = shader->output_count;
    choose_inputs(planner, first, (fk_tensors){0});
    for (size_t i = 0; i < planner->run->inputs.count; i++)
        add_buffer(planner, first->bindings[i].spec, true);
    planner->results = NEW_ARRAY(planner->job, fk_shader_output, count);
    planner->result_buffers = NEW_ARRAY(planner->job, Buffer *, count);
    for (size_t i = 0; i < count; i++) {
        const fk_shader_output *output = &shader->outputs[i];
        planner->results[i].name = fk_job_copy(planner->job, output->name, strlen(output->name));
        planner->results[i].spec = add_buffer(planner, output->spec, true)->spec;
    }
}

static void bind_inputs(const RunPlanner *planner, Dispatch *dispatch, const PlannedPhase *phase)
{
    for (size_t i = 0; i < dispatch->desc.input_count; i++) {
        PUSH(planner->job, dispatch->inputs, planner->plan->buffers.items[i]);
        dispatch->bindings[i].spec = dispatch->inputs.items[i]->spec;
    }
    for (const PhaseInput *input = phase->inputs; input < phase->inputs + phase->input_count;
         input++) {
        Buffer *buffer =
            planner->plan->dispatches.items[input->phase]->outputs.items[input->output];
        PUSH(planner->job, dispatch->inputs, buffer);
        dispatch->bindings[dispatch->desc.input_count++] =
            (fk_binding){.name = input->name, .spec = buffer->spec};
    }
}

/* A result that is to be pasted is stored as its output is, so that it is rounded only once. */
static void ask_for_parts(const RunPlanner *planner, Dispatch *dispatch, size_t first, size_t count)
{
    fk_spec *specs = NEW_ARRAY(planner->job, fk_spec, count);
    for (size_t i = 0; i < count; i++) {
        const fk_spec *whole = &planner->run->outputs.items[first + i]->spec;
        specs[i] = (fk_spec){planner->results[first + i].spec.shape, whole->dtype,
                             .storage = whole->storage};
    }
    dispatch->desc.outputs = specs;
    dispatch->desc.output_count = count;
}

static void add_phase(const RunPlanner *planner, const PlannedPhase *phase)
{
    const fk_run_desc *run = planner->run;
    Dispatch *dispatch = add_dispatch(planner, phase->source, phase->is_kernels);
    bind_inputs(planner, dispatch, phase);
    bool is_given = phase->result != NO_RESULT && !run->at.count;
    fk_tensors outputs = {0};
    if (is_given && run->outputs.count)
        outputs = (fk_tensors){run->outputs.items + phase->result, phase->output_count};
    if (is_given)
        ask_for_tensors(planner, dispatch, outputs);
    else if (phase->result != NO_RESULT)
        ask_for_parts(planner, dispatch, (size_t)phase->result, phase->output_count);
    draft(planner, dispatch);
    choose_outputs(planner, dispatch, outputs, is_given && run->output.format);
    settle(planner, dispatch);

    dispatch->clears_outputs = dispatch->shader->discards;
    for (size_t i = 0; i < phase->output_count; i++) {
        Buffer *buffer = is_given
                             ? planner->plan->buffers.items[run->inputs.count + phase->result + i]
                             : add_buffer(planner, dispatch->output_specs[i], false);
        buffer->spec = dispatch->output_specs[i];
        PUSH(planner->job, dispatch->outputs, buffer);
        if (phase->result != NO_RESULT)
            planner->result_buffers[phase->result + i] = buffer;
    }
    dispatch->blending = phase->blending;
    if (phase->blending)
        PUSH(planner->job, dispatch->outputs, add_buffer(planner, phase->blending->totals, false));
}

/* Those of a kernel that has none are the kernel itself. */
static Phases phases_of(const RunPlanner *planner, const Dispatch *first)
{
    Gpu *gpu = &planner->request->device->gpu;
    PhaseRequest request = fk_phase_request(first->desc.source, first->shader);
    if (!fk_has_phases(&request.outline)) {
        Phases whole = {0};
        PlannedPhase only = {request.source, true, .output_count = request.output_count};
        PUSH(planner->job, whole, only);
        return whole;
    }
    if (request.outline.primitive == PRIMITIVE_SCATTER)
        fk_insist(planner->job, fk_probe_blending(gpu, planner->job->error) &&
                                    fk_probe_formats(gpu, false, planner->job->error));
    Tuning tuning = fk_tuning_of(gpu->profile.traits);
    return fk_plan_phases(planner->job, &request, &gpu->profile, &tuning);
}

static void add_pastes(const RunPlanner *planner)
{
    const fk_run_desc *run = planner->run;
    planner->result->pastes = NEW_ARRAY(planner->job, Dispatch *, run->outputs.count);
    for (size_t i = 0; i < run->outputs.count; i++) {
        Buffer *whole = planner->plan->buffers.items[run->inputs.count + i];
        Buffer *part = planner->result_buffers[i];
        TensorPart place;
        fk_insist(planner->job,
                  fk_place_part(run->outputs.items[i]->spec.shape, part->spec.shape,
                                run->at.indices, run->at.count, &place, planner->job->error));
        whole->spec = run->outputs.items[i]->spec;
        planner->result->pastes[i] = fk_plan_paste(planner->plan, part, whole, &place);
    }
}

static void plan_phases(RunPlanner *planner, Dispatch *first)
{
    const fk_run_desc *run = planner->run;
    fk_shader *reflection = &planner->result->reflection;
    if (run->at.count && first->shader->discards)
        fk_fail(planner->job, FK_ERROR_UNSUPPORTED, NULL,
                "a kernel that discards chooses its texels itself, and cannot run with `at`");
    Phases phases = phases_of(planner, first);
    keep_interface(planner, first);
    size_t count = reflection->output_count;
    if (run->outputs.count && run->outputs.count != count)
        fk_fail(planner->job, FK_ERROR_ARGUMENT, NULL,
                "the kernel has %zu output%s, but is given %zu", count, count == 1 ? "" : "s",
                run->outputs.count);
    fk_plan_drop_dispatch(planner->plan);
    for (size_t i = 0; i < phases.count; i++)
        add_phase(planner, &phases.items[i]);
    if (run->at.count)
        add_pastes(planner);

    *reflection = *planner->plan->dispatches.items[0]->shader;
    for (size_t i = 0; i < count; i++)
        planner->results[i].spec = planner->result_buffers[i]->spec;
    reflection->outputs = planner->results;
    reflection->output_count = count;
    reflection->discards = false;
}

void fk_plan_run(RunPlan *result, const RunRequest *request, const fk_view *views)
{
    const fk_run_desc *run = request->run;
    RunPlanner planner = {request, run, views, result, &result->plan, .job = &result->plan.job};
    Dispatch *first = add_dispatch(&planner, request->kernel->desc.source, true);
    ask_for_tensors(&planner, first, run->at.count ? (fk_tensors){0} : run->outputs);
    draft(&planner, first);
    if (run->at.count || fk_shader_traits(first->shader)->is_outline)
        plan_phases(&planner, first);
    else
        plan_one_shader(&planner, first);
    fk_plan_textures(planner.plan);
}

bool fk_aim_pastes(const RunPlan *planned, const fk_run_desc *run, fk_error *error)
{
    for (size_t i = 0; planned->pastes && i < run->outputs.count; i++) {
        TensorPart part;
        if (!fk_place_part(run->outputs.items[i]->spec.shape,
                           planned->reflection.outputs[i].spec.shape, run->at.indices,
                           run->at.count, &part, error) ||
            !fk_aim_paste(planned->pastes[i], &part, error))
            return false;
    }
    return true;
}
