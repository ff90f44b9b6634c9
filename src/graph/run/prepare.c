/* Preparing: planning a graph, loading the plan, uploading the constants and running the setup. */
#include "gl/probe.h"
#include "gl/texels.h"
#include "gl/transfer.h"
#include "graph/run/prepared.h"
#include "layout/layout.h"

void fk_prepared_free(fk_device *device, Prepared *prepared)
{
    for (size_t i = 0; i < prepared->port_count; i++) {
        Port *port = &prepared->ports[i];
        fk_copy_destroy(port->copy);
        fk_texture_destroy(&device->gpu.pool, &port->stand_in);
        fk_tensor_free(port->own);
    }
    fk_release(&device->gpu.allocator, prepared->ports);
    fk_player_unload(&prepared->player);
    for (size_t i = 0; prepared->shelved && i < prepared->planned.uploads.count; i++)
        fk_shelf_return(prepared->shelved[i]);
    fk_release(&device->gpu.allocator, prepared->shelved);
    fk_plan_free(&prepared->planned.plan);
    *prepared = (Prepared){0};
}

/* Loading ------------------------------------------------------------------------------------ */

/* The step that costs least speed comes first. False if there is none left. */
static bool retreat(const Prepared *prepared, size_t dispatch, Retreat *retreats)
{
    const Fallbacks *next = &prepared->planned.fallbacks.items[dispatch];
    Refusal refusal = prepared->player.runners[dispatch].refusal;
    unsigned restraints =
        fk_next_restraints(fk_player_shader(&prepared->player, dispatch), refusal);
    if (next->rows > 1)
        retreats[next->block->number].rows = (next->rows + 1) / 2;
    else if (next->cut && refusal == REFUSED_SHADER)
        retreats[next->cut->number].is_cut = true;
    else if (next->leader && restraints)
        retreats[next->leader->number].restraints = restraints;
    else
        return false;
    return true;
}

/* False if the driver has refused no dispatch that has a smaller form. */
static bool retreat_all(const Prepared *prepared, Retreat *retreats)
{
    bool any = false;
    for (size_t i = 0; prepared->player.runners && i < prepared->planned.fallbacks.count; i++)
        any |= prepared->player.runners[i].refusal && retreat(prepared, i, retreats);
    return any;
}

/* The graph is planned again, with smaller forms of what the driver refuses, until it takes all.
 * The programs that it has taken stay cached meanwhile. */
static bool load(DeviceGraph *graph, Prepared *prepared, const fk_value *constant, fk_error *error)
{
    if (prepared->is_loaded)
        return true;
    fk_device *device = graph->device;
    Retreat *retreats = fk_allocate_zeroed(&device->gpu.allocator, graph->graph.values.count,
                                           sizeof *retreats, error);
    bool is_loaded = false, goes_on = retreats != NULL;
    while (goes_on) {
        fk_error failure = {0};
        fk_prepared_free(device, prepared);
        is_loaded =
            fk_plan_graph(&prepared->planned, &graph->graph,
                          (PlanRequest){constant, retreats, graph->shelf != NULL}, &failure) &&
            fk_player_load(&prepared->player, &device->executor, &prepared->planned.plan,
                           TENURE_GRAPH, &failure);
        goes_on = !is_loaded && retreat_all(prepared, retreats);
        if (!is_loaded && !goes_on && error)
            *error = failure;
    }
    fk_release(&device->gpu.allocator, retreats);
    return is_loaded;
}

/* Constants ---------------------------------------------------------------------------------- */

static bool provide_constant(DeviceGraph *graph, Prepared *prepared, size_t index, fk_error *error)
{
    const PlannedUpload *upload = &prepared->planned.uploads.items[index];
    const fk_spec *spec = &upload->buffer->spec;
    Texture **texture = &prepared->player.textures[upload->buffer->number];
    if (!graph->shelf)
        return fk_upload_constant(&graph->device->gpu, upload->constant, *texture, spec, error);
    Shelved *shelved = fk_shelf_borrow(graph->shelf, upload->constant, spec, error);
    prepared->shelved[index] = shelved;
    *texture = shelved ? &shelved->texture : NULL;
    return shelved != NULL;
}

static bool upload_constants(DeviceGraph *graph, Prepared *prepared, fk_error *error)
{
    size_t count = prepared->planned.uploads.count;
    if (graph->shelf) {
        prepared->shelved =
            fk_allocate_zeroed(&graph->device->gpu.allocator, count, sizeof(Shelved *), error);
        if (!prepared->shelved)
            return false;
    }
    for (size_t i = 0; i < count; i++) {
        const PlannedUpload *upload = &prepared->planned.uploads.items[i];
        if (provide_constant(graph, prepared, i, error))
            continue;
        fk_blame_tensor(error, &upload->buffer->spec, "a tensor");
        fk_error_label(error, upload->label);
        return false;
    }
    return true;
}

/* Planning asks GL nothing, so the formats that it may choose are probed first. */
static bool probe(DeviceGraph *graph, fk_error *error)
{
    Gpu *gpu = &graph->device->gpu;
    return fk_probe_formats(gpu, graph->graph.desc.storage == FK_STORAGE_F16, error) &&
           fk_probe_stacking(gpu, error);
}

static bool set_up(DeviceGraph *graph, Prepared *prepared, const fk_value *constant,
                   fk_error *error)
{
    return probe(graph, error) && load(graph, prepared, constant, error) &&
           upload_constants(graph, prepared, error) && fk_player_set_up(&prepared->player, error);
}

static bool read_constant(Gpu *gpu, const Prepared *prepared, void *elements, fk_error *error)
{
    const PlannedPort *port = prepared->planned.ports.items;
    return fk_read_elements(gpu, prepared->player.textures[port->buffer->number], &port->spec,
                            elements, error);
}

bool fk_evaluate_on_device(const fk_value *constant, void *elements, fk_error *error)
{
    DeviceGraph *graph = fk_on_device(constant->graph);
    Gpu *gpu = &graph->device->gpu;
    Prepared prepared = {0};
    bool is_read = fk_gpu_enter(gpu, error) && set_up(graph, &prepared, constant, error) &&
                   read_constant(gpu, &prepared, elements, error);
    fk_prepared_free(graph->device, &prepared);
    fk_gpu_leave(gpu);
    return is_read;
}

/* Ports -------------------------------------------------------------------------------------- */

fk_tensor *fk_tensor_for_port(DeviceGraph *graph, const PlannedPort *port, fk_error *error)
{
    fk_tensor *tensor = fk_tensor_allocate(graph->device, &port->spec, error);
    if (!tensor) {
        fk_blame_tensor(error, &port->spec, "%s", port->title);
        return NULL;
    }
    tensor->flexible = graph->graph.desc.layout == FK_LAYOUT_AUTO;
    tensor->is_settled = true;
    return tensor;
}

static bool open_port(DeviceGraph *graph, Port *port, const PlannedPort *planned, fk_error *error)
{
    *port = (Port){planned, .connected = planned->spec.layout};
    if (graph->shelf)
        return true;
    port->own = fk_tensor_for_port(graph, planned, error);
    if (!port->own)
        return false;
    if (!fk_texture_clear(&graph->device->gpu, &port->own->texture, error))
        return fk_blame_tensor(error, &planned->spec, "%s", planned->title);
    graph->prepared.player.textures[planned->buffer->number] = &port->own->texture;
    return true;
}

static bool open_ports(DeviceGraph *graph, fk_error *error)
{
    Prepared *prepared = &graph->prepared;
    size_t count = prepared->planned.ports.count;
    prepared->ports = fk_allocate_zeroed(&graph->device->gpu.allocator, count, sizeof(Port), error);
    if (!prepared->ports)
        return false;
    prepared->port_count = count;
    for (size_t i = 0; i < count; i++)
        if (!open_port(graph, &prepared->ports[i], &prepared->planned.ports.items[i], error))
            return false;
    return true;
}

bool fk_graph_prepare(fk_graph *graph, fk_error *error)
{
    if (!fk_check_handle(graph, "graph", error))
        return false;
    if (graph->is_sealed)
        return true;
    DeviceGraph *on_device = fk_on_device(graph);
    Prepared *prepared = &on_device->prepared;
    Gpu *gpu = &on_device->device->gpu;
    if (fk_gpu_enter(gpu, error) && set_up(on_device, prepared, NULL, error) &&
        open_ports(on_device, error))
        fk_graph_seal(graph);
    else
        fk_prepared_free(on_device->device, prepared);
    fk_gpu_leave(gpu);
    return graph->is_sealed;
}

/* In steps ----------------------------------------------------------------------------------- */

static Wait load_step(DeviceGraph *graph, fk_error *error)
{
    Prepared *prepared = &graph->prepared;
    fk_device *device = graph->device;
    if (prepared->value_count != graph->graph.values.count)
        fk_prepared_free(device, prepared);
    prepared->value_count = graph->graph.values.count;
    if (prepared->planned.is_complete)
        return fk_player_load_step(&prepared->player, &device->executor, &prepared->planned.plan,
                                   error);
    if (probe(graph, error))
        fk_plan_graph_step(&prepared->planned, &graph->graph,
                           (PlanRequest){.gives_constants = graph->shelf != NULL}, error);
    return WAIT_TURN;
}

/* After a failure it starts again and does not postpone, so as to retreat or to report it. */
bool fk_graph_prepare_or_postpone(fk_graph *graph, fk_error *error)
{
    DeviceGraph *on_device = fk_on_device(graph);
    Gpu *gpu = &on_device->device->gpu;
    if (gpu->may_postpone && !graph->is_sealed && fk_gpu_enter(gpu, NULL)) {
        fk_error failure = {0};
        Wait wait = load_step(on_device, &failure);
        fk_gpu_leave(gpu);
        if (wait && !fk_has_failed(&failure))
            return fk_postpone(gpu, wait, error);
        on_device->prepared.is_loaded = !fk_has_failed(&failure);
    }
    return fk_graph_prepare(graph, error);
}
