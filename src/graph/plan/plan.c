/* From the values that are wanted to the dispatches that compute them. */
#include <stdlib.h>

#include "dispatch/lifetimes.h"
#include "graph/build/quads.h"
#include "graph/plan/planner.h"
#include "layout/layout.h"

/* Tasks -------------------------------------------------------------------------------------- */

static Task *add_task(Planner *planner, const Node *node)
{
    Task *task = NEW(planner->job, Task);
    *task = (Task){.node = node,
                   .inputs = node->inputs,
                   .runs_once = node->is_constant,
                   .is_partial = node->hints.is_partial,
                   .leader = task,
                   .group = {.first = task, .size = 1, .block = node->hints.blocks ? node : NULL}};
    PUSH(planner->job, planner->tasks, task);
    return fk_placement(planner, node->outputs[0])->task = task;
}

static Task *reach(Planner *planner, const fk_value *value)
{
    const Node *node = fk_computing_node(value);
    Task *task = fk_producer(planner, value);
    if (task || !node)
        return task;
    task = add_task(planner, node);
    task->is_kept = planner->request.is_cut && planner->request.is_cut[node->outputs[0]->number];
    return task;
}

/* A node's outputs are made after all of its inputs. */
static int compare_tasks(const void *a, const void *b)
{
    size_t x = (*(Task *const *)a)->node->outputs[0]->number;
    size_t y = (*(Task *const *)b)->node->outputs[0]->number;
    return (x > y) - (x < y);
}

static void reach_all_inputs(Planner *planner)
{
    for (size_t i = 0; i < planner->tasks.count; i++) {
        const Node *node = planner->tasks.items[i]->node;
        for (size_t k = 0; k < node->input_count; k++)
            reach(planner, node->inputs[k]);
    }
    if (planner->tasks.count)
        qsort(planner->tasks.items, planner->tasks.count, sizeof *planner->tasks.items,
              compare_tasks);
    fk_settle_quads(planner);
}

/* Copies ------------------------------------------------------------------------------------- */

static Buffer *provide_buffer(Planner *planner, const fk_value *base)
{
    Buffer *buffer = fk_placement(planner, base)->buffer;
    return buffer ? buffer
                  : fk_buffer_new(planner, base, fk_choose_spec(planner, base, (SpecNeeds){0}));
}

static fk_value *add_value_like(Planner *planner, const fk_value *model)
{
    fk_value *value = fk_value_like(planner->job, model, planner->placements.count);
    fk_place_value(planner, value);
    return value;
}

static Task *add_copy(Planner *planner, fk_value *value, bool runs_once, int quad_axis)
{
    provide_buffer(planner, value->base);
    fk_value *copy = add_value_like(planner, value);
    copy->is_constant = runs_once;
    fk_placement(planner, copy)->quad_axis = quad_axis;
    const Task *producer = fk_producer(planner, value);
    Task *task = add_task(planner, fk_node_copy(planner->job, value, copy));
    task->is_partial |= producer && producer->is_partial;
    return task;
}

static fk_value *build_copy(Planner *planner, Task *task)
{
    fk_group_build(planner, task);
    return task->node->outputs[0];
}

/* A texel-level kernel must find its inputs as it would if it ran alone. */
static fk_value *plain_input(Planner *planner, fk_value *input, fk_spec alone)
{
    fk_spec *plain = NEW(planner->job, fk_spec);
    *plain = fk_adopt_spec(planner, input, alone);
    const Placement *placement = fk_placement(planner, input);
    if (input == input->base && !placement->buffer)
        fk_buffer_new(planner, input, *plain);
    if (input == input->base && fk_spec_equal(&placement->buffer->spec, plain))
        return input;
    Task *task = add_copy(planner, input, input->is_constant, -1);
    task->needed = plain;
    return build_copy(planner, task);
}

static bool views_alike(const View *a, const View *b)
{
    return fk_dims_equal(&a->dims, &b->dims) && a->offset == b->offset &&
           memcmp(a->strides, b->strides, sizeof a->strides) == 0;
}

/* A tuned kernel reads each quad many times, so four fetches for one would cost more than a copy.
 * The copy is as exact as the original, and kernels that need the same one share it. */
static fk_value *input_in_quads(Planner *planner, fk_value *input, int axis)
{
    if (axis < 0 || input->view.dims.sizes[axis] <= 1)
        return input;
    const Buffer *buffer = provide_buffer(planner, input->base);
    if (fk_stored_quad_axis(planner, input) == axis)
        return input;
    Placement *original = fk_placement(planner, input->base);
    for (size_t i = 0; i < original->quad_copies.count; i++) {
        fk_value *copy = original->quad_copies.items[i];
        if (fk_placement(planner, copy)->quad_axis == axis &&
            views_alike(&copy->node->inputs[0]->view, &input->view))
            return copy;
    }
    Task *task = add_copy(planner, input, input->is_constant, axis);
    task->is_partial = buffer->spec.storage != planner->graph->desc.storage;
    PUSH(planner->job, original->quad_copies, task->node->outputs[0]);
    return build_copy(planner, task);
}

/* Dispatches --------------------------------------------------------------------------------- */

static void provide_inputs(Planner *planner, Task *task)
{
    const Node *node = task->node;
    bool may_copy =
        task->inputs == node->inputs && (node->is_texel_level || node->hints.input_quad_axes);
    if (may_copy)
        task->inputs = NEW_ARRAY(planner->job, fk_value *, node->input_count);
    for (size_t i = 0; i < node->input_count; i++) {
        fk_value *input = node->inputs[i];
        if (may_copy && node->is_texel_level)
            task->inputs[i] = plain_input(planner, input, node->input_specs[i]);
        else if (may_copy)
            task->inputs[i] = input_in_quads(planner, input, node->hints.input_quad_axes[i]);
        if (!fk_producer(planner, input))
            provide_buffer(planner, input->base);
    }
}

/* False if a group has been split, so that the rest must be grouped again. */
static bool build_groups(Planner *planner)
{
    fk_fuse(planner);
    for (size_t i = 0; i < planner->tasks.count; i++) {
        Task *leader = planner->tasks.items[i];
        if (leader->is_built || leader->leader != leader)
            continue;
        for (Task *task = leader->group.first; task; task = task->next)
            provide_inputs(planner, task);
        if (!fk_group_build(planner, leader)) {
            fk_place_to_split(leader)->is_kept = true;
            return false;
        }
    }
    return true;
}

static void build_dispatches(Planner *planner)
{
    while (!build_groups(planner))
        continue;
}

/* Ports -------------------------------------------------------------------------------------- */

static void add_port(Planner *planner, const fk_value *value, Buffer *buffer, const fk_spec *spec)
{
    PlannedPort port = {value, buffer, *spec, fk_value_title(planner->job, value)};
    PUSH(planner->job, planner->result->ports, port);
    buffer->is_kept = true;
    buffer->is_given = !planner->request.constant;
}

static void add_plain_port(Planner *planner, const fk_value *value, const fk_value *stored)
{
    Buffer *buffer = provide_buffer(planner, stored);
    add_port(planner, value, buffer, &buffer->spec);
}

static bool suits_caller(const Planner *planner, const fk_value *result, const fk_spec *spec)
{
    if (!fk_has_io_layout(result))
        return true;
    fk_spec asked = fk_choose_spec(planner, result, (SpecNeeds){0});
    return fk_spec_equal(spec, &asked);
}

static fk_value *copy_result(Planner *planner, fk_value *result)
{
    provide_buffer(planner, result->base);
    bool is_asked = fk_has_io_layout(result);
    Task *task =
        add_copy(planner, result, false, is_asked ? -1 : fk_axis_for_copy(planner, result));
    task->result = is_asked ? result : NULL;
    return build_copy(planner, task);
}

/* A dispatch writes a result's tensor itself if it can. An empty result needs none. */
static void add_result_port(Planner *planner, fk_value *value)
{
    const Task *producer = fk_producer(planner, value);
    Buffer *buffer = fk_placement(planner, value->base)->buffer;
    fk_spec spec;
    if (fk_dims_count(&value->view.dims) == 0)
        add_plain_port(planner, value, add_value_like(planner, value));
    else if (producer && !producer->runs_once && !buffer->is_given && fk_is_reshape(value) &&
             fk_relabel(planner, &buffer->spec, fk_value_shape(value), &spec) &&
             suits_caller(planner, value, &spec))
        add_port(planner, value, buffer, &spec);
    else
        add_plain_port(planner, value, copy_result(planner, value));
}

/* The whole ---------------------------------------------------------------------------------- */

static void plan_results(Planner *planner)
{
    fk_value *const *values = planner->graph->values.items;
    size_t count = planner->graph->values.count;
    bool has_result = false;
    for (size_t i = 0; i < count; i++) {
        has_result |= values[i]->is_result;
        Task *task = values[i]->is_result ? reach(planner, values[i]) : NULL;
        if (!task)
            continue;
        task->is_kept = true;
        if (!task->result && fk_is_reshape(values[i]))
            task->result = values[i];
    }
    if (!has_result)
        fk_fail(planner->job, FK_ERROR_ARGUMENT, NULL,
                "the graph has no result; mark one with fk_graph_output");

    reach_all_inputs(planner);
    for (size_t i = 0; i < count; i++)
        if (values[i]->is_input)
            add_plain_port(planner, values[i], values[i]);
    build_dispatches(planner);
    for (size_t i = 0; i < count; i++)
        if (values[i]->is_result && !values[i]->is_input)
            add_result_port(planner, values[i]);
}

static void plan_constant(Planner *planner, const fk_value *constant)
{
    reach(planner, constant)->is_kept = true;
    reach_all_inputs(planner);
    build_dispatches(planner);
    add_plain_port(planner, constant, constant);
}

static void plan_all(void *argument)
{
    Planner *planner = argument;
    const fk_graph *graph = planner->graph;
    for (size_t i = 0; i < graph->values.count; i++)
        fk_place_value(planner, graph->values.items[i]);
    if (planner->request.constant)
        plan_constant(planner, planner->request.constant);
    else
        plan_results(planner);

    fk_plan_textures(&planner->result->plan);
    for (size_t i = 0; i < graph->values.count; i++) {
        const fk_value *value = graph->values.items[i];
        const Buffer *buffer = fk_placement(planner, value)->buffer;
        if (!buffer || !buffer->is_uploaded)
            continue;
        const char *label =
            fk_format_string(planner->job, "constant %s", fk_value_text(planner->job, value));
        PUSH(planner->job, planner->result->uploads, ((PlannedUpload){value, buffer, label}));
    }
}

bool fk_plan_graph(GraphPlan *result, const fk_graph *graph, PlanRequest request, fk_error *error)
{
    Planner planner = {graph, graph->generator->profile, request, result, .job = &result->plan.job};
    return fk_plan_make(&result->plan, graph->generator, plan_all, &planner, error);
}
