/* The calls that tie a graph to a device, and to the kernels of one. */
#include "gl/probe.h"
#include "graph/run/prepared.h"
#include "runtime/kernel.h"

static bool probe_blending(fk_graph *graph, fk_error *error)
{
    Gpu *gpu = &fk_on_device(graph)->device->gpu;
    bool is_probed = fk_gpu_enter(gpu, error) && fk_probe_blending(gpu, error) &&
                     fk_probe_formats(gpu, false, error);
    fk_gpu_leave(gpu);
    return is_probed;
}

fk_graph *fk_graph_create(fk_device *device, const fk_graph_desc *desc, fk_error *error)
{
    if (!fk_check_handle(device, "device", error))
        return NULL;
    DeviceGraph *created = fk_allocate_zeroed(&device->gpu.allocator, 1, sizeof *created, error);
    if (!created)
        return NULL;
    created->device = device;
    created->graph.probe_blending = probe_blending;
    if (fk_graph_open(&created->graph, &device->generator, fk_evaluate_on_device, desc, error))
        return &created->graph;
    fk_graph_destroy(&created->graph);
    return NULL;
}

void fk_graph_destroy(fk_graph *graph)
{
    if (!graph)
        return;
    DeviceGraph *on_device = fk_on_device(graph);
    Gpu *gpu = &on_device->device->gpu;
    if (graph->is_sealed)
        fk_gpu_enter(gpu, NULL);
    fk_prepared_free(on_device->device, &on_device->prepared);
    fk_gpu_leave(gpu);
    fk_arena_free(&on_device->text.arena);
    fk_graph_close(graph);
    fk_release(&gpu->allocator, on_device);
}

bool fk_graph_kernel_many(fk_graph *graph, const fk_node_desc *desc, fk_value **outputs,
                          size_t count, fk_error *error)
{
    if (!fk_graph_check_open(graph, error) || !fk_check_handle(desc, "node's desc", error) ||
        !fk_check_handle(desc->kernel, "kernel", error) ||
        !fk_check_handle(outputs, "list of outputs", error))
        return false;
    if (desc->kernel->device != fk_on_device(graph)->device)
        return fk_error_set(error, FK_ERROR_ARGUMENT, "the kernel belongs to another device");
    return fk_graph_add_kernel(graph, &desc->kernel->definition, desc, outputs, count, error);
}

fk_value *fk_graph_kernel(fk_graph *graph, const fk_node_desc *desc, fk_error *error)
{
    fk_value *output = NULL;
    fk_graph_kernel_many(graph, desc, &output, 1, error);
    return output;
}
