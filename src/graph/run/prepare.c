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
    fk_device *device = graph->device;
    Retreat *retreats = fk_allocate_zeroed(&device->gpu.allocator, graph->graph.values.count,
                                           sizeof *retreats, error);
    bool is_loaded = false, goes_on = retreats != NULL;
    while (goes_on) {
        fk_error failure = {0};
        fk_prepared_free(device, prepared);
        is_loaded = fk_plan_graph(&prepared->planned, &graph->graph,
                                  (PlanRequest){constant, retreats}, &failure) &&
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

static bool narrow(const fk_value *value, int32_t *elements, fk_error *error)
{
    const int64_t *wide = value->data;
    size_t count = fk_dims_count(&value->view.dims);
    for (size_t i = 0; i < count; i++) {
        if (wide[i] < INT32_MIN || wide[i] > INT32_MAX)
            return fk_error_set(error, FK_ERROR_UNSUPPORTED,
                                "the int64 value %lld does not fit in the 32 bits of a tensor",
                                (long long)wide[i]);
        elements[i] = (int32_t)wide[i];
    }
    return true;
}

static bool upload_elements(Gpu *gpu, const fk_value *constant, Texture *texture,
                            const fk_spec *spec, fk_error *error)
{
    if (constant->type == FK_TYPE_FLOAT32)
        return fk_upload_elements(gpu, texture, spec, constant->data, error);
    int32_t *elements =
        fk_allocate_zeroed(&gpu->allocator, fk_shape_count(spec->shape), sizeof *elements, error);
    bool uploaded = elements && narrow(constant, elements, error) &&
                    fk_upload_elements(gpu, texture, spec, elements, error);
    fk_release(&gpu->allocator, elements);
    return uploaded;
}

static bool upload_constants(Gpu *gpu, const Prepared *prepared, fk_error *error)
{
    for (size_t i = 0; i < prepared->planned.uploads.count; i++) {
        const PlannedUpload *upload = &prepared->planned.uploads.items[i];
        const Buffer *buffer = upload->buffer;
        if (upload_elements(gpu, upload->constant, prepared->player.textures[buffer->number],
                            &buffer->spec, error))
            continue;
        fk_blame_tensor(error, &buffer->spec, "a tensor");
        fk_error_label(error, upload->label);
        return false;
    }
    return true;
}

/* Planning asks GL nothing, so the formats that it may choose are probed first. */
static bool set_up(DeviceGraph *graph, Prepared *prepared, const fk_value *constant,
                   fk_error *error)
{
    Gpu *gpu = &graph->device->gpu;
    return fk_probe_formats(gpu, graph->graph.desc.storage == FK_STORAGE_F16, error) &&
           load(graph, prepared, constant, error) && upload_constants(gpu, prepared, error) &&
           fk_player_set_up(&prepared->player, error);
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

static bool open_port(DeviceGraph *graph, Port *port, const PlannedPort *planned, fk_error *error)
{
    *port = (Port){planned, .connected = planned->spec.layout};
    port->own = fk_tensor_allocate(graph->device, &planned->spec, error);
    if (!port->own || !fk_texture_clear(&graph->device->gpu, &port->own->texture, error))
        return fk_blame_tensor(error, &planned->spec, "%s", planned->title);
    port->own->flexible = graph->graph.desc.layout == FK_LAYOUT_AUTO;
    port->own->is_settled = true;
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
