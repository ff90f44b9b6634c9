/* A plan's life: preparing a graph, and computing a constant for a planner. */
#include "graph/plan/plan.h"

#include "gl/transfer.h"
#include "runtime/tensor.h"

static void drop_steps(fk_device *device, Steps *steps)
{
    while (steps->count)
        fk_step_free(device, steps->items[--steps->count]);
}

void fk_plan_destroy(Plan *plan)
{
    if (!plan)
        return;
    fk_device *device = plan->graph->device;
    /* In any other context the names are someone else's. The textures go with their context. */
    if (fk_gpu_enter(&device->gpu, NULL)) {
        for (size_t i = 0; i < plan->textures.count; i++)
            fk_texture_destroy(&device->gpu.pool, plan->textures.items[i]);
        for (size_t i = 0; i < plan->ports.count; i++)
            fk_texture_destroy(&device->gpu.pool, &plan->ports.items[i]->staging);
        fk_gpu_leave(&device->gpu);
    }
    for (size_t i = 0; i < plan->ports.count; i++) {
        Port *port = plan->ports.items[i];
        fk_tensor_destroy(port->own);
        fk_copy_free(device, port->copy);
        port->value->port = NULL;
    }
    drop_steps(device, &plan->setup);
    drop_steps(device, &plan->steps);
    fk_watches_sweep(device);
    for (size_t i = 0; i < plan->tasks.count; i++)
        plan->tasks.items[i]->node->task = NULL;
    for (size_t i = 0; i < plan->buffers.count; i++)
        plan->buffers.items[i]->value->buffer = NULL;
    fk_arena_free(&plan->job.arena);
    fk_device_release(device, plan);
}

/* True if any of them has something to look for. */
static bool watch_steps(Plan *plan, Steps steps)
{
    bool any = false;
    for (size_t i = 0; i < steps.count; i++) {
        fk_graph_insist(plan->graph, fk_step_watch(plan, steps.items[i], plan->graph->job.error));
        any |= steps.items[i]->watch != NULL;
    }
    return any;
}

static void run_setup(Plan *plan)
{
    fk_graph *graph = plan->graph;
    fk_device *device = graph->device;
    bool may_fault = watch_steps(plan, plan->setup);
    watch_steps(plan, plan->steps);
    fk_assign_textures(plan);
    fk_graph_insist(graph, fk_steps_check_parameters(device, plan->setup, graph->job.error));
    for (size_t i = 0; i < plan->setup.count; i++)
        fk_graph_insist(graph, fk_step_draw(device, plan->setup.items[i], graph->job.error));
    fk_graph_insist(graph, !plan->setup.count || fk_confirm_draws(&device->gpu, graph->job.error));
    fk_graph_insist(graph, !may_fault || fk_confirm_runs(device, graph->job.error));
    drop_steps(device, &plan->setup);
    /* Not to the pool: nothing is likely to ask for their sizes again. */
    while (plan->spent.count)
        fk_texture_delete(&device->gpu.pool, plan->spent.items[--plan->spent.count]);
    for (size_t i = 0; i < plan->steps.count; i++)
        fk_graph_insist(graph, fk_step_warm_up(device, plan->steps.items[i], graph->job.error));
}

typedef struct Planning {
    Plan *plan;
    fk_value *constant; /* NULL for the graph's results */
    void *elements;
    bool compiles_in_turn;
} Planning;

static void make_plan(void *argument)
{
    const Planning *planning = argument;
    Plan *plan = planning->plan;
    fk_graph *graph = plan->graph;
    fk_error *error = graph->job.error;
    fk_graph_insist(
        graph, fk_probe_formats(&graph->device->gpu, graph->desc.storage == FK_STORAGE_F16, error));
    if (planning->constant)
        fk_schedule_constant(plan, planning->constant);
    else
        fk_schedule_results(plan);
    fk_graph_insist(graph, plan->compiles_in_turn || fk_compile_steps(plan, error));
    run_setup(plan);
    const Buffer *constant = planning->constant ? planning->constant->buffer : NULL;
    fk_graph_insist(graph,
                    !constant || fk_read_elements(&graph->device->gpu, constant->texture,
                                                  &constant->spec, planning->elements, error));
}

static Plan *attempt(fk_graph *graph, Planning planning, fk_error *error)
{
    Plan *plan = planning.plan = fk_device_allocate(graph->device, 1, sizeof *plan, error);
    if (!plan)
        return NULL;
    plan->graph = graph;
    plan->compiles_in_turn = planning.compiles_in_turn;
    if (fk_gpu_enter(&graph->device->gpu, error)) {
        bool made = fk_graph_work(graph, &plan->job, make_plan, &planning, error);
        fk_gpu_leave(&graph->device->gpu);
        if (made)
            return plan;
    }
    fk_plan_destroy(plan);
    return NULL;
}

/* All the programs are started before any is waited for, which lets a driver compile them side by
 * side. Only if it rejects one is the plan made again, a program at a time and with constant sizes.
 */
static Plan *create(fk_graph *graph, Planning planning, fk_error *error)
{
    fk_error failure = {0};
    Plan *plan = attempt(graph, planning, &failure);
    planning.compiles_in_turn = true;
    if (failure.status == FK_ERROR_COMPILE)
        return attempt(graph, planning, error);
    if (!plan && error)
        *error = failure;
    return plan;
}

bool fk_plan_evaluate(fk_value *value, void *elements, fk_error *error)
{
    Plan *plan = create(value->graph, (Planning){.constant = value, .elements = elements}, error);
    bool evaluated = plan != NULL;
    fk_plan_destroy(plan);
    return evaluated;
}

bool fk_graph_prepare(fk_graph *graph, fk_error *error)
{
    if (!fk_check_handle(graph, "graph", error))
        return false;
    if (graph->plan)
        return true;
    graph->plan = create(graph, (Planning){0}, error);
    if (!graph->plan)
        return false;
    for (size_t i = 0; i < graph->values.count; i++) {
        fk_device_release(graph->device, graph->values.items[i]->data);
        graph->values.items[i]->data = NULL;
    }
    return true;
}
