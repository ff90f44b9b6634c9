/* From the values that are wanted to the steps that compute them. */
#include <stdlib.h>

#include "graph/plan/plan.h"
#include "layout/layout.h"
#include "runtime/tensor.h"

/* Tasks -------------------------------------------------------------------------------------- */

/* What a planner has had read back is uploaded, rather than computed again. */
static Node *computing_node(const fk_value *value)
{
    Node *node = value->base->node;
    return node && value->base->data && node->output_count == 1 ? NULL : node;
}

Task *fk_producer(const fk_value *value)
{
    const Node *node = computing_node(value);
    return node ? node->task : NULL;
}

static Task *add_task(Plan *plan, Node *node)
{
    Task *task = NEW(&plan->job, Task);
    *task = (Task){.node = node,
                   .inputs = node->inputs,
                   .runs_once = node->is_constant,
                   .leader = task,
                   .group = {.first = task, .size = 1, .block = node->hints.blocks ? node : NULL}};
    PUSH(&plan->job, plan->tasks, task);
    return node->task = task;
}

static Task *reach(Plan *plan, const fk_value *value)
{
    Node *node = computing_node(value);
    return !node ? NULL : node->task ? node->task : add_task(plan, node);
}

/* A node's outputs are made after all of its inputs. */
static int compare_tasks(const void *a, const void *b)
{
    size_t x = (*(Task *const *)a)->node->outputs[0]->number;
    size_t y = (*(Task *const *)b)->node->outputs[0]->number;
    return (x > y) - (x < y);
}

static void reach_all_inputs(Plan *plan)
{
    for (size_t i = 0; i < plan->tasks.count; i++) {
        const Node *node = plan->tasks.items[i]->node;
        for (size_t k = 0; k < node->input_count; k++)
            reach(plan, node->inputs[k]);
    }
    if (plan->tasks.count)
        qsort(plan->tasks.items, plan->tasks.count, sizeof *plan->tasks.items, compare_tasks);
    fk_settle_quads(plan);
}

/* Buffers ------------------------------------------------------------------------------------ */

Buffer *fk_buffer_new(Plan *plan, fk_value *value, fk_spec spec)
{
    Buffer *buffer = NEW(&plan->job, Buffer);
    *buffer = (Buffer){.value = value, .spec = spec};
    buffer->spec.shape = fk_value_shape(value);
    PUSH(&plan->job, plan->buffers, buffer);
    return value->buffer = buffer;
}

static void provide_buffer(Plan *plan, fk_value *value)
{
    if (!value->buffer)
        fk_buffer_new(plan, value, fk_choose_spec(plan->graph, value, (Needs){0}));
}

/* Steps -------------------------------------------------------------------------------------- */

static Task *add_copy(Plan *plan, fk_value *value, bool runs_once)
{
    provide_buffer(plan, value->base);
    Task *task = add_task(plan, fk_node_copy(value));
    task->runs_once = task->node->outputs[0]->is_constant = runs_once;
    return task;
}

/* A texel-level kernel must find its inputs as it would if it ran alone. */
static fk_value *plain_input(Plan *plan, fk_value *input, const fk_spec *plain)
{
    if (input == input->base && !input->buffer)
        fk_buffer_new(plan, input, *plain);
    if (input == input->base && fk_spec_equal(&input->buffer->spec, plain))
        return input;
    Task *task = add_copy(plan, input, input->is_constant);
    task->needed = plain;
    fk_step_build(plan, task);
    return task->node->outputs[0];
}

static bool views_alike(const View *a, const View *b)
{
    return fk_dims_equal(&a->dims, &b->dims) && a->offset == b->offset &&
           memcmp(a->strides, b->strides, sizeof a->strides) == 0;
}

/* A tuned kernel reads each quad many times, so four fetches for one would cost more than a copy.
 * The copy is as exact as the original, and kernels that need the same one share it. */
static fk_value *input_in_quads(Plan *plan, fk_value *input, int axis)
{
    if (axis < 0 || input->view.dims.sizes[axis] <= 1)
        return input;
    provide_buffer(plan, input->base);
    if (fk_stored_quad_axis(input) == axis)
        return input;
    Buffer *buffer = input->base->buffer;
    for (size_t i = 0; i < buffer->quad_copies.count; i++) {
        fk_value *copy = buffer->quad_copies.items[i];
        if (copy->quad_axis == axis && views_alike(&copy->node->inputs[0]->view, &input->view))
            return copy;
    }
    Task *task = add_copy(plan, input, input->is_constant);
    fk_value *copy = task->node->outputs[0];
    copy->quad_axis = axis;
    task->node->hints.is_partial = buffer->spec.storage != plan->graph->desc.storage;
    fk_step_build(plan, task);
    PUSH(&plan->job, buffer->quad_copies, copy);
    return copy;
}

static void provide_inputs(Plan *plan, Task *task)
{
    const Node *node = task->node;
    bool may_copy =
        task->inputs == node->inputs && (node->is_texel_level || node->hints.input_quad_axes);
    if (may_copy)
        task->inputs = NEW_ARRAY(&plan->job, fk_value *, node->input_count);
    const fk_spec *plain =
        may_copy && node->is_texel_level ? fk_inputs_when_alone(plan, node) : NULL;
    for (size_t i = 0; i < node->input_count; i++) {
        fk_value *input = node->inputs[i];
        if (plain)
            task->inputs[i] = plain_input(plan, input, &plain[i]);
        else if (may_copy)
            task->inputs[i] = input_in_quads(plan, input, node->hints.input_quad_axes[i]);
        if (!fk_producer(input))
            provide_buffer(plan, input->base);
    }
}

static bool build_group(Plan *plan, Task *leader)
{
    for (Task *task = leader->group.first; task; task = task->next)
        provide_inputs(plan, task);
    return fk_step_build(plan, leader);
}

/* False if a group has been split, so that the rest must be grouped again. */
static bool build_groups(Plan *plan)
{
    fk_fuse(plan);
    for (size_t i = 0; i < plan->tasks.count; i++) {
        Task *task = plan->tasks.items[i];
        if (!task->is_built && task->leader == task && !build_group(plan, task)) {
            fk_split_group(task);
            return false;
        }
    }
    return true;
}

static void build_steps(Plan *plan)
{
    while (!build_groups(plan))
        continue;
}

void fk_schedule_constant(Plan *plan, fk_value *value)
{
    reach(plan, value)->is_kept = true;
    reach_all_inputs(plan);
    build_steps(plan);
    value->buffer->is_kept = true;
}

/* Ports -------------------------------------------------------------------------------------- */

static void add_port(Plan *plan, fk_value *value, Buffer *buffer, const fk_spec *spec)
{
    fk_graph *graph = plan->graph;
    Port *port = NEW(&plan->job, Port);
    *port = (Port){.value = value, .buffer = buffer, .spec = *spec, .connected = spec->layout};
    PUSH(&plan->job, plan->ports, port);
    value->port = port;

    port->own = fk_tensor_allocate(graph->device, spec, graph->job.error);
    bool is_made =
        port->own && fk_texture_clear(&graph->device->gpu, &port->own->texture, graph->job.error);
    fk_graph_insist(graph, is_made || fk_blame_value(graph->job.error, value, spec));
    port->own->flexible = graph->desc.layout == FK_LAYOUT_AUTO;
    port->own->is_settled = true;
    buffer->texture = &port->own->texture;
    buffer->is_port = buffer->is_kept = true;
}

static void add_input_port(Plan *plan, fk_value *value)
{
    provide_buffer(plan, value);
    add_port(plan, value, value->buffer, &value->buffer->spec);
}

static bool suits_caller(fk_graph *graph, const fk_value *result, const fk_spec *spec)
{
    if (!fk_has_io_layout(result))
        return true;
    fk_spec asked = fk_choose_spec(graph, result, (Needs){0});
    return fk_spec_equal(spec, &asked);
}

static Buffer *copy_result(Plan *plan, fk_value *result)
{
    Task *task = add_copy(plan, result, false);
    fk_value *copy = task->node->outputs[0];
    task->result = fk_has_io_layout(result) ? result : NULL;
    copy->quad_axis = task->result ? -1 : fk_axis_for_copy(result);
    fk_step_build(plan, task);
    return copy->buffer;
}

/* A step writes a result's tensor itself if it can. An empty result needs no step. */
static void add_result_port(Plan *plan, fk_value *value)
{
    fk_graph *graph = plan->graph;
    const Task *producer = fk_producer(value);
    Buffer *buffer = value->base->buffer;
    fk_spec spec;
    if (fk_dims_count(&value->view.dims) == 0) {
        fk_value *empty = fk_value_new(graph, value->view.dims, value->type);
        provide_buffer(plan, empty);
        add_port(plan, value, empty->buffer, &empty->buffer->spec);
    } else if (producer && !producer->runs_once && !buffer->is_port && fk_is_reshape(value) &&
               fk_relabel(graph, &buffer->spec, fk_value_shape(value), &spec) &&
               suits_caller(graph, value, &spec)) {
        add_port(plan, value, buffer, &spec);
    } else {
        buffer = copy_result(plan, value);
        add_port(plan, value, buffer, &buffer->spec);
    }
}

void fk_schedule_results(Plan *plan)
{
    fk_graph *graph = plan->graph;
    size_t count = graph->values.count;
    bool has_result = false;
    for (size_t i = 0; i < count; i++) {
        fk_value *value = graph->values.items[i];
        has_result |= value->is_result;
        Task *task = value->is_result ? reach(plan, value) : NULL;
        if (!task)
            continue;
        task->is_kept = true;
        if (!task->result && fk_is_reshape(value))
            task->result = value;
    }
    if (!has_result)
        fk_graph_fail(graph, FK_ERROR_ARGUMENT,
                      "the graph has no result; mark one with fk_graph_output");

    reach_all_inputs(plan);
    for (size_t i = 0; i < count; i++)
        if (graph->values.items[i]->is_input)
            add_input_port(plan, graph->values.items[i]);
    build_steps(plan);
    for (size_t i = 0; i < count; i++)
        if (graph->values.items[i]->is_result && !graph->values.items[i]->is_input)
            add_result_port(plan, graph->values.items[i]);
}
