/* From the values that are wanted to the dispatches that compute them. */
#include <stdlib.h>

#include "dispatch/lifetimes.h"
#include "graph/build/quads.h"
#include "graph/plan/planning.h"
#include "layout/format.h"
#include "layout/layout.h"

/* Tasks -------------------------------------------------------------------------------------- */

static Task *reach(Planning *planning, const fk_value *value)
{
    const Node *node = fk_computing_node(value);
    Task *task = fk_producer(planning, value);
    if (task || !node)
        return task;
    task = fk_add_task(planning, node);
    if (planning->request.retreats)
        task->retreat = planning->request.retreats[node->outputs[0]->number];
    task->is_kept = task->retreat.is_cut;
    return task;
}

/* A node's outputs are made after all of its inputs. */
static int compare_tasks(const void *a, const void *b)
{
    size_t x = (*(Task *const *)a)->node->outputs[0]->number;
    size_t y = (*(Task *const *)b)->node->outputs[0]->number;
    return (x > y) - (x < y);
}

static void reach_all_inputs(Planning *planning)
{
    for (size_t i = 0; i < planning->tasks.count; i++) {
        const Node *node = planning->tasks.items[i]->node;
        for (size_t k = 0; k < node->input_count; k++) {
            reach(planning, node->inputs[k]);
            fk_placement(planning, node->inputs[k]->base)->reads++;
        }
    }
    if (planning->tasks.count)
        qsort(planning->tasks.items, planning->tasks.count, sizeof *planning->tasks.items,
              compare_tasks);
    fk_settle_quads(planning);
}

/* Dispatches --------------------------------------------------------------------------------- */

/* False if none is left. Once a group has been split, the rest are grouped again. */
static bool build_next_group(Planning *planning)
{
    if (planning->next_task == 0) {
        fk_fuse(planning);
        fk_choose_general_readers(planning);
    }
    while (planning->next_task < planning->tasks.count) {
        Task *leader = planning->tasks.items[planning->next_task++];
        if (leader->is_built || leader->leader != leader)
            continue;
        if (fk_join_in_place(planning, leader))
            return true;
        for (Task *task = leader->group.first; task; task = task->next)
            fk_provide_inputs(planning, task);
        if (!fk_group_build(planning, leader)) {
            fk_place_to_split(leader)->is_kept = true;
            planning->next_task = 0;
        }
        return true;
    }
    return false;
}

/* Ports -------------------------------------------------------------------------------------- */

static void add_port(Planning *planning, const fk_value *value, Buffer *buffer, const fk_spec *spec)
{
    PlannedPort port = {value, buffer, *spec, fk_value_title(planning->job, value)};
    PUSH(planning->job, planning->result->ports, port);
    buffer->is_kept = true;
    buffer->is_given = !planning->request.constant;
}

static void add_plain_port(Planning *planning, const fk_value *value, const fk_value *stored)
{
    Buffer *buffer = fk_provide_buffer(planning, stored);
    add_port(planning, value, buffer, &buffer->spec);
}

static bool suits_caller(const Planning *planning, const fk_value *result, const fk_spec *spec)
{
    /* A view may be declared as another type than its base. */
    if (fk_byte_storage(result) !=
        (fk_storage_is_byte(spec->storage) ? spec->storage : FK_STORAGE_AUTO))
        return false;
    if (!fk_has_io_layout(result))
        return true;
    fk_spec asked = fk_choose_spec(planning, result, (SpecNeeds){0});
    return fk_spec_equal(spec, &asked);
}

/* A dispatch writes a result's tensor itself if it can. An empty result needs none. */
static void add_result_port(Planning *planning, fk_value *value)
{
    const Task *producer = fk_producer(planning, value);
    Buffer *buffer = fk_placement(planning, value->base)->buffer;
    fk_spec spec;
    if (fk_dims_count(&value->view.dims) == 0)
        add_plain_port(planning, value, fk_add_value_like(planning, value));
    else if (producer && !producer->runs_once && !buffer->is_given && fk_is_reshape(value) &&
             fk_relabel(planning, &buffer->spec, fk_value_shape(value), &spec) &&
             suits_caller(planning, value, &spec))
        add_port(planning, value, buffer, &spec);
    else
        add_plain_port(planning, value, fk_copy_result(planning, value));
}

/* The whole ---------------------------------------------------------------------------------- */

static void reach_results(Planning *planning)
{
    fk_value *const *values = planning->graph->values.items;
    size_t count = planning->graph->values.count;
    bool has_result = false;
    for (size_t i = 0; i < count; i++) {
        has_result |= values[i]->is_result;
        Task *task = values[i]->is_result ? reach(planning, values[i]) : NULL;
        if (!task)
            continue;
        task->is_kept = true;
        if (!task->result && fk_is_reshape(values[i]))
            task->result = values[i];
    }
    if (!has_result)
        fk_fail(planning->job, FK_ERROR_ARGUMENT, NULL,
                "the graph has no result; mark one with fk_graph_output");

    reach_all_inputs(planning);
    for (size_t i = 0; i < count; i++)
        if (values[i]->is_input)
            add_plain_port(planning, values[i], values[i]);
}

static void add_result_ports(Planning *planning)
{
    fk_value *const *values = planning->graph->values.items;
    for (size_t i = 0; i < planning->graph->values.count; i++)
        if (values[i]->is_result && !values[i]->is_input)
            add_result_port(planning, values[i]);
}

/* That of a constant whose elements come from the host; NULL if it has none. */
static Buffer *uploaded_buffer(const Planning *planning, const fk_value *value)
{
    return value->is_constant && !fk_computing_node(value) ? fk_placement(planning, value)->buffer
                                                           : NULL;
}

static void begin(void *argument)
{
    const Planning *asked = argument;
    Planning *planning = asked->result->planning = NEW(asked->job, Planning);
    *planning = *asked;
    const fk_graph *graph = planning->graph;
    for (size_t i = 0; i < graph->values.count; i++)
        fk_place_value(planning, graph->values.items[i]);
    if (planning->request.constant) {
        reach(planning, planning->request.constant)->is_kept = true;
        reach_all_inputs(planning);
    } else {
        reach_results(planning);
    }
}

static void complete(Planning *planning)
{
    const fk_graph *graph = planning->graph;
    if (planning->request.constant)
        add_plain_port(planning, planning->request.constant, planning->request.constant);
    else
        add_result_ports(planning);

    for (size_t i = 0; planning->request.gives_constants && i < graph->values.count; i++) {
        Buffer *buffer = uploaded_buffer(planning, graph->values.items[i]);
        if (buffer)
            buffer->is_given = true;
    }
    fk_plan_textures(&planning->result->plan);
    for (size_t i = 0; i < graph->values.count; i++) {
        const fk_value *value = graph->values.items[i];
        const Buffer *buffer = uploaded_buffer(planning, value);
        if (!buffer || !(buffer->is_given ? buffer->last_user != NULL : buffer->is_uploaded))
            continue;
        const char *label =
            fk_format_string(planning->job, "constant %s", fk_value_text(planning->job, value));
        PUSH(planning->job, planning->result->uploads, ((PlannedUpload){value, buffer, label}));
    }
    planning->result->is_complete = true;
}

static void go_on(void *planning)
{
    if (!build_next_group(planning))
        complete(planning);
}

bool fk_plan_graph_step(GraphPlan *result, const fk_graph *graph, PlanRequest request,
                        fk_error *error)
{
    Job *job = &result->plan.job;
    if (!result->planning) {
        Planning asked = {graph, graph->generator->profile, request, result, .job = job};
        return fk_plan_make(&result->plan, graph->generator, begin, &asked, error);
    }
    job->error = error;
    bool went_on = fk_job_run(job, go_on, result->planning);
    job->error = NULL;
    return went_on;
}

bool fk_plan_graph(GraphPlan *result, const fk_graph *graph, PlanRequest request, fk_error *error)
{
    while (!result->is_complete)
        if (!fk_plan_graph_step(result, graph, request, error))
            return false;
    return true;
}
