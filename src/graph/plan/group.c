/* From a group of tasks to a dispatch: one shader, in which all but the leader are stages. */
#include "dispatch/specialise.h"
#include "graph/build/quads.h"
#include "graph/plan/planning.h"
#include "layout/layout.h"

/* Where packed4 would do as well, quads are cheaper to address for a kernel that reads them. */
static bool relabel_for(const Planning *planning, const Task *task, size_t input, fk_spec *spec)
{
    const int *axes = task->node->hints.input_quad_axes;
    fk_shape shape = fk_value_shape(task->inputs[input]);
    return (axes && fk_relabel_along(planning, spec, shape, axes[input], spec)) ||
           fk_relabel(planning, spec, shape, spec);
}

static fk_binding bind_tensor(Planning *planning, Dispatch *dispatch, const Task *task,
                              size_t input)
{
    const fk_value *value = task->inputs[input];
    Buffer *buffer = fk_placement(planning, value->base)->buffer;
    PUSH(planning->job, dispatch->inputs, buffer);
    fk_binding binding = {.spec = buffer->spec};
    if (input == 0 && task->reads_general && fk_layout_layers(binding.spec.layout) > 1)
        binding.spec.layout = fk_general_layout(binding.spec.layout);
    if (value == value->base ||
        (fk_is_reshape(value) && relabel_for(planning, task, input, &binding.spec)))
        return binding;
    binding.view = (fk_view){fk_value_shape(value), value->view.offset, value->view.strides};
    return binding;
}

/* Returns the bindings of its inputs. */
static fk_binding *add_member(Planning *planning, Dispatch *dispatch, const Task *task)
{
    const Node *node = task->node;
    DispatchMember member = {node->label, node->is_users, node->parameters,
                             .declared.count = node->parameter_count};
    PUSH(planning->job, dispatch->members, member);
    fk_binding *bindings =
        node->input_count ? NEW_ARRAY(planning->job, fk_binding, node->input_count) : NULL;
    for (size_t i = 0; i < node->input_count; i++) {
        const fk_value *input = task->inputs[i];
        const Task *producer = fk_producer(planning, input);
        if (producer && producer->leader == task->leader)
            bindings[i].stage = producer->stage;
        else
            bindings[i] = bind_tensor(planning, dispatch, task, i);
        bindings[i].name = node->input_names[i];
    }
    return bindings;
}

/* That of the group's output, for the tallest blocks that it can hold; `auto` if it holds none. */
static fk_layout blocks_of(const Planning *planning, const Task *leader)
{
    const Task *block = leader->group.block;
    if (!block)
        return FK_LAYOUT_AUTO;
    const Node *node = block->node;
    const fk_value *output = leader->node->outputs[0];
    SpecNeeds needs = {.full_precision = leader->is_partial};
    int axis = fk_quad_axis(node->hints.blocks, fk_dims_shape(&node->dims));
    int rows = block->retreat.rows ? block->retreat.rows : fk_layout_layers(node->hints.blocks);
    while (rows && !fk_can_lie(planning, output, needs, fk_layout_quads(axis, rows)))
        rows--;
    return rows ? fk_layout_quads(axis, rows) : FK_LAYOUT_AUTO;
}

/* Those that need no part keep a program without, if their loops are long enough to repay it. */
static unsigned parts_for(const Planning *planning, const Hints *hints)
{
    const Kin *kin = &planning->kins[hints->kin];
    bool stays_bare = !hints->needed_parts &&
                      3 * kin->bare_steps > 2.0 * planning->profile->traits->compile_steps;
    return stays_bare ? 0 : kin->parts;
}

static fk_source source_of(const Planning *planning, const Task *task)
{
    const Hints *hints = &task->node->hints;
    fk_source source = task->node->desc.source;
    if (hints->kin && fk_graph_shares_programs(planning->graph))
        source = fk_source_with_parts(planning->job, source, parts_for(planning, hints));
    if (hints->blocks)
        source = fk_source_with_rows(planning->job, source,
                                     fk_layout_layers(blocks_of(planning, task->leader)));
    return source;
}

/* Only the generator knows how outputs of several widths can share a draw. */
static bool has_its_own_layouts(const Node *node)
{
    return fk_is_phase_of(node, PHASE_PLACE) || (!node->is_plain && node->output_count > 1);
}

static SpecNeeds needs_of(const Planning *planning, const Task *leader)
{
    return (SpecNeeds){.full_precision = leader->is_partial,
                       .blocks = blocks_of(planning, leader),
                       .plain = leader->node->is_texel_level || leader->needed ||
                                has_its_own_layouts(leader->node)};
}

static void describe(Planning *planning, Dispatch *dispatch, Task *leader)
{
    size_t count = (size_t)leader->group.size - 1;
    fk_stage *stages = NEW_ARRAY(planning->job, fk_stage, count);
    Task *task = leader->group.first;
    for (size_t i = 0; i < count; i++, task = task->next) {
        const Node *node = task->node;
        task->stage = fk_format_string(planning->job, "stage%d", (int)i + 1);
        stages[i] =
            (fk_stage){task->stage, source_of(planning, task), add_member(planning, dispatch, task),
                       node->input_count, fk_dims_shape(&node->dims)};
    }
    dispatch->desc = leader->node->desc;
    dispatch->desc.source = source_of(planning, leader);
    dispatch->restraints = leader->retreat.restraints;
    for (const Task *member = leader->group.first; member; member = member->next)
        dispatch->restraints |= member->node->hints.keeps_loops ? RESTRAIN_UNROLLING : 0;
    if (leader->group.registry)
        dispatch->desc.registry = leader->group.registry;
    dispatch->desc.stages = count ? stages : NULL;
    dispatch->desc.stage_count = count;
    dispatch->bindings = add_member(planning, dispatch, leader);
    dispatch->desc.input_count = leader->node->input_count;
    dispatch->desc.output.shape = fk_dims_shape(&leader->node->dims);
    dispatch->desc.output.layout = needs_of(planning, leader).blocks;
    dispatch->desc.output.storage =
        fk_choose_storage(planning, leader->node->outputs[0], needs_of(planning, leader));
}

/* Neighbouring fragments should read neighbouring texels. For a transposed input, that takes the
 * second dimension of the texture. */
static void follow_transposition(const Planning *planning, const Node *node, fk_spec *spec)
{
    const View *view = node->is_elementwise && node->input_count ? &node->inputs[0]->view : NULL;
    if (!view || !fk_dims_equal(&view->dims, &node->dims) || fk_is_reshape(node->inputs[0]) ||
        (fk_graph_shares_programs(planning->graph) && fk_is_slight(planning, node)))
        return;
    for (int axis = 0; axis < view->dims.rank - 1; axis++)
        if (view->strides[axis] == 1)
            fk_lay_rows_along(planning, spec, axis);
}

/* Vectors and totals lie as the generator has them, unless the caller has asked otherwise. */
static bool keeps_draft(const Planning *planning, const Task *leader, const fk_shader *draft)
{
    const Node *node = leader->node;
    bool is_asked = planning->graph->desc.layout || fk_has_io_layout(node->outputs[0]);
    return has_its_own_layouts(node) || (!is_asked && (fk_shader_traits(draft)->is_by_points ||
                                                       fk_is_phase_of(node, PHASE_TOTALS)));
}

/* The draft was left to choose. Where it has taken one value a texel, it had a reason. */
static void choose_outputs(const Planning *planning, const Task *leader, const Dispatch *dispatch)
{
    const Node *node = leader->node;
    fk_spec *specs = dispatch->output_specs;
    if (keeps_draft(planning, leader, dispatch->shader)) {
        for (size_t i = 0; i < dispatch->shader->output_count; i++)
            specs[i] = fk_adopt_spec(planning, node->outputs[i], specs[i]);
        return;
    }
    SpecNeeds needs = needs_of(planning, leader);
    needs.one_value = specs[0].layout == FK_LAYOUT_UNPACKED;
    if (leader->needed)
        specs[0] = *leader->needed;
    else if (node->is_texel_level)
        specs[0] = fk_adopt_spec(planning, node->outputs[0], specs[0]);
    else
        specs[0] = fk_choose_spec(planning, node->outputs[0], needs);
    follow_transposition(planning, node, &specs[0]);
    /* So that a tensor that the caller makes in the result's shape can be bound with no copy. */
    if (leader->result && specs[0].layout < FK_LAYOUT_INTERNAL && !needs.blocks && !needs.plain &&
        node->output_count == 1) {
        fk_spec as_result = fk_choose_spec(planning, leader->result, needs);
        fk_relabel(planning, &as_result, specs[0].shape, &specs[0]);
    }
    for (size_t i = 1; i < node->output_count; i++)
        specs[i] = fk_choose_spec_beside(planning, node->outputs[i], needs, &specs[0]);
}

static bool specialise(Planning *planning, Dispatch *dispatch, const Task *leader, fk_error *error)
{
    Plan *plan = &planning->result->plan;
    /* The draft of a block has nothing to choose, so it may as well be the shader. */
    SpecNeeds needs = needs_of(planning, leader);
    if (needs.blocks && !needs.plain)
        dispatch->desc.output = fk_choose_spec(planning, leader->node->outputs[0], needs);
    if (!fk_dispatch_draft(plan, dispatch, error))
        return false;
    choose_outputs(planning, leader, dispatch);
    return fk_dispatch_settle(plan, dispatch, error);
}

static Fallbacks find_fallbacks(const Planning *planning, const Task *leader, const Task *cut)
{
    const Task *block = leader->group.block;
    const fk_value *output = leader->node->outputs[0];
    return (Fallbacks){cut ? cut->node->outputs[0] : NULL, block ? block->node->outputs[0] : NULL,
                       fk_layout_layers(blocks_of(planning, leader)),
                       output->number < planning->graph->values.count ? output : NULL};
}

bool fk_group_build(Planning *planning, Task *leader)
{
    Job *job = planning->job;
    const Node *node = leader->node;
    const Task *cut = fk_place_to_split(leader);
    Dispatch *dispatch = fk_plan_add_dispatch(&planning->result->plan);
    describe(planning, dispatch, leader);

    fk_error failure = {0};
    if (!specialise(planning, dispatch, leader, &failure)) {
        if (cut && failure.status == FK_ERROR_LIMIT) {
            fk_plan_drop_dispatch(&planning->result->plan);
            return false;
        }
        fk_blame_dispatch(&failure, dispatch);
        if (job->error)
            *job->error = failure;
        fk_escape(job);
    }
    leader->dispatch = dispatch;
    dispatch->runs_once = leader->runs_once;
    dispatch->clears_outputs = dispatch->shader->discards;
    dispatch->blending = node->blending;
    for (size_t i = 0; i < node->output_count; i++)
        PUSH(job, dispatch->outputs,
             fk_buffer_new(planning, node->outputs[i],
                           i < dispatch->shader->output_count ? dispatch->output_specs[i]
                                                              : node->blending->totals));
    PUSH(job, planning->result->fallbacks, find_fallbacks(planning, leader, cut));
    for (Task *task = leader->group.first; task; task = task->next)
        task->is_built = true;
    return true;
}
