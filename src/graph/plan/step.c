/* From a group of tasks to a step: one shader, in which all but the leader are stages. */
#include "graph/plan/plan.h"
#include "runtime/kernel.h"
#include "runtime/tensor.h"

static fk_binding bind_tensor(Plan *plan, Step *step, const fk_value *value)
{
    Buffer *buffer = value->base->buffer;
    PUSH(&plan->job, step->inputs, buffer);
    fk_binding binding = {.spec = buffer->spec};
    if (value == value->base ||
        (fk_is_reshape(value) &&
         fk_relabel(plan->graph, &buffer->spec, fk_value_shape(value), &binding.spec)))
        return binding;
    binding.view = (fk_view){fk_value_shape(value), value->view.offset, value->view.strides};
    return binding;
}

static fk_binding *new_bindings(Plan *plan, const Node *node)
{
    return node->input_count ? NEW_ARRAY(&plan->job, fk_binding, node->input_count) : NULL;
}

static fk_binding *bind_inputs(Plan *plan, Step *step, const Task *task)
{
    const Node *node = task->node;
    fk_binding *bindings = new_bindings(plan, node);
    for (size_t i = 0; i < node->input_count; i++) {
        const fk_value *input = task->inputs[i];
        const Task *producer = fk_producer(input);
        if (producer && producer->leader == task->leader)
            bindings[i].stage = producer->stage;
        else
            bindings[i] = bind_tensor(plan, step, input);
        bindings[i].name = node->input_names[i];
    }
    return bindings;
}

static Needs needs_of(const Task *leader)
{
    return (Needs){.full_precision = leader->node->hints.is_partial,
                   .blocks =
                       leader->group.block ? leader->group.block->hints.blocks : FK_LAYOUT_AUTO,
                   .plain = leader->node->is_texel_level || leader->needed};
}

static void describe(Plan *plan, Step *step, Task *leader)
{
    size_t count = (size_t)leader->group.size - 1;
    fk_stage *stages = NEW_ARRAY(&plan->job, fk_stage, count);
    Task *task = leader->group.first;
    for (size_t i = 0; i < count; i++, task = task->next) {
        const Node *node = task->node;
        task->stage = fk_format_string(&plan->job, "stage%d", (int)i + 1);
        stages[i] = (fk_stage){task->stage, node->desc.source, bind_inputs(plan, step, task),
                               node->input_count, fk_dims_shape(&node->dims)};
    }
    step->desc = leader->node->desc;
    if (leader->group.registry)
        step->desc.registry = leader->group.registry;
    step->desc.stages = count ? stages : NULL;
    step->desc.stage_count = count;
    step->desc.inputs = bind_inputs(plan, step, leader);
    step->desc.input_count = leader->node->input_count;
    step->desc.output.shape = fk_dims_shape(&leader->node->dims);
    step->desc.output.layout = needs_of(leader).blocks;
    step->desc.output.storage =
        fk_choose_storage(plan->graph, leader->node->outputs[0], needs_of(leader));
}

/* Neighbouring fragments should read neighbouring texels. For a transposed input, that takes the
 * second dimension of the texture. */
static void follow_transposition(const fk_graph *graph, const Node *node, fk_spec *spec)
{
    const View *view = node->is_elementwise && node->input_count ? &node->inputs[0]->view : NULL;
    if (!view || !fk_dims_equal(&view->dims, &node->dims) || fk_is_reshape(node->inputs[0]))
        return;
    for (int axis = 0; axis < view->dims.rank - 1; axis++)
        if (view->strides[axis] == 1)
            fk_lay_rows_along(graph, spec, axis);
}

/* A shader's spec for a value, made to outlast the shader. */
static fk_spec kept(fk_graph *graph, fk_spec spec, const fk_value *value)
{
    spec.shape = fk_value_shape(value);
    fk_graph_insist(graph, fk_profile_settle_format(&graph->device->gpu.profile, &spec, false,
                                                    graph->job.error));
    return spec;
}

const fk_spec *fk_inputs_when_alone(Plan *plan, const Node *node)
{
    fk_graph *graph = plan->graph;
    fk_spec *specs = NEW_ARRAY(&plan->job, fk_spec, node->input_count);
    fk_binding *inputs = new_bindings(plan, node);
    for (size_t i = 0; i < node->input_count; i++)
        inputs[i] = (fk_binding){.name = node->input_names[i],
                                 .spec = {.shape = fk_value_shape(node->inputs[i]),
                                          .dtype = fk_type_dtype(node->inputs[i]->type)}};
    fk_generate_desc desc = node->desc;
    desc.inputs = inputs;
    desc.input_count = node->input_count;
    desc.output.shape = fk_dims_shape(&node->dims);

    Pass alone = {0};
    fk_graph_insist(graph, fk_pass_generate(graph->device, &alone, &desc, graph->job.error));
    for (size_t i = 0; i < node->input_count; i++)
        specs[i] = alone.shader->inputs[i].spec;
    fk_pass_free(graph->device, &alone);
    for (size_t i = 0; i < node->input_count; i++)
        specs[i] = kept(graph, specs[i], node->inputs[i]);
    return specs;
}

/* `shader` was left to choose. Where it has taken one value a texel, it had a reason. */
static fk_spec *choose_outputs(Plan *plan, const Task *leader, const fk_shader *shader)
{
    fk_graph *graph = plan->graph;
    const Node *node = leader->node;
    Needs needs = needs_of(leader);
    needs.one_value = shader->outputs[0].spec.layout == FK_LAYOUT_UNPACKED;
    fk_spec *specs = NEW_ARRAY(&plan->job, fk_spec, node->output_count);
    if (leader->needed)
        specs[0] = *leader->needed;
    else if (node->is_texel_level)
        specs[0] = kept(graph, shader->outputs[0].spec, node->outputs[0]);
    else
        specs[0] = fk_choose_spec(graph, node->outputs[0], needs);
    follow_transposition(graph, node, &specs[0]);
    /* So that a tensor that the caller makes in the result's shape can be bound with no copy. */
    if (leader->result && specs[0].layout < FK_LAYOUT_INTERNAL && !needs.blocks && !needs.plain &&
        node->output_count == 1) {
        fk_spec as_result = fk_choose_spec(graph, leader->result, needs);
        fk_relabel(graph, &as_result, specs[0].shape, &specs[0]);
    }
    for (size_t i = 1; i < node->output_count; i++)
        specs[i] = fk_choose_spec_beside(graph, node->outputs[i], needs, &specs[0]);
    return specs;
}

static bool compile(Plan *plan, Step *step, const Task *leader, fk_error *error)
{
    fk_device *device = plan->graph->device;
    const Node *node = leader->node;
    if (!fk_pass_generate(device, &step->pass, &step->desc, error))
        return false;
    step->desc.outputs = choose_outputs(plan, leader, step->pass.shader);
    step->desc.output_count = node->output_count;
    step->desc.output = (fk_spec){0};
    bool as_generated = true;
    for (size_t i = 0; i < node->output_count; i++)
        as_generated &= fk_spec_equal(&step->desc.outputs[i], &step->pass.shader->outputs[i].spec);
    return (as_generated || fk_pass_generate(device, &step->pass, &step->desc, error)) &&
           (!plan->compiles_in_turn || fk_pass_compile(device, &step->pass, &step->desc, error));
}

/* The shader lists the parameters stage by stage, and those of a stage as "stage.name". */
static void list_members(Plan *plan, Step *step, Task *leader)
{
    const fk_shader_parameter *all = step->pass.shader->parameters;
    step->members = NEW_ARRAY(&plan->job, Member, leader->group.size);
    step->shares = NEW_ARRAY(&plan->job, ParameterShare, leader->group.size);
    size_t first = 0;
    for (Task *task = leader->group.first; task; task = task->next) {
        size_t count = task->node->parameter_count;
        fk_shader_parameter *own = NEW_ARRAY(&plan->job, fk_shader_parameter, count);
        for (size_t i = 0; i < count; i++) {
            own[i] = all[first + i];
            own[i].parameter.name += task == leader ? 0 : strlen(task->stage) + 1;
        }
        step->shares[step->member_count] = (ParameterShare){
            fk_node_parameters(task->node), {.parameters = own, .parameter_count = count}, first};
        step->members[step->member_count++] = (Member){.node = task->node};
        first += count;
        task->is_built = true;
    }
}

bool fk_step_build(Plan *plan, Task *leader)
{
    fk_graph *graph = plan->graph;
    const Node *node = leader->node;
    Steps *steps = leader->runs_once ? &plan->setup : &plan->steps;
    Step *step = NEW(&plan->job, Step);
    PUSH(&plan->job, *steps, step);
    describe(plan, step, leader);

    fk_error failure = {0};
    if (!compile(plan, step, leader, &failure)) {
        fk_step_free(graph->device, steps->items[--steps->count]);
        if (leader->group.size > 1 &&
            (failure.status == FK_ERROR_LIMIT || failure.status == FK_ERROR_COMPILE))
            return false;
        if (!node->kernel || !failure.line)
            fk_error_label(&failure, node->label);
        if (graph->job.error)
            *graph->job.error = failure;
        fk_escape(&graph->job);
    }
    list_members(plan, step, leader);
    step->textures = NEW_ARRAY(&plan->job, Texture *, step->inputs.count);
    for (size_t i = 0; i < node->output_count; i++)
        PUSH(&plan->job, step->outputs,
             fk_buffer_new(plan, node->outputs[i], step->desc.outputs[i]));
    return true;
}

bool fk_step_watch(Plan *plan, Step *step, fk_error *error)
{
    const char **labels = NEW_ARRAY(&plan->job, const char *, step->member_count);
    for (size_t i = 0; i < step->member_count; i++)
        labels[i] = step->members[i].node->kernel ? NULL : step->members[i].node->label;
    Watched watched = {&step->desc, step->pass.shader, labels, step->shares, step->member_count};
    return fk_watch_create(plan->graph->device, &watched, &step->watch, error);
}

void fk_step_free(fk_device *device, Step *step)
{
    fk_pass_free(device, &step->pass);
    fk_watch_release(device, step->watch);
    fk_shader_destroy(step->offer.shader);
}
