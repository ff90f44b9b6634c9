/* Binding tensors to a prepared graph, and running it. */
#include "gl/host_texture.h"
#include "graph/run/prepared.h"
#include "layout/layout.h"

static bool is_input(const Port *port)
{
    return port->planned->value->is_input;
}

/* Binding ------------------------------------------------------------------------------------ */

static Port *find_port(fk_graph *graph, const fk_value *value, fk_error *error)
{
    if (!fk_graph_check_value(graph, value, error))
        return NULL;
    if (!value->is_input && !value->is_result) {
        fk_error_set(error, FK_ERROR_ARGUMENT,
                     "the value has no tensor, since it is neither an input nor a result");
        return NULL;
    }
    if (!fk_graph_prepare(graph, error))
        return NULL;
    Port *port = fk_on_device(graph)->prepared.ports;
    while (port->planned->value != value)
        port++;
    return port;
}

fk_tensor *fk_graph_tensor(fk_graph *graph, fk_value *value, fk_error *error)
{
    const Port *port = find_port(graph, value, error);
    return port ? fk_port_tensor(port) : NULL;
}

fk_tensor *fk_graph_new_tensor(fk_graph *graph, fk_value *value, fk_error *error)
{
    const Port *port = find_port(graph, value, error);
    if (!port)
        return NULL;
    Gpu *gpu = &fk_on_device(graph)->device->gpu;
    fk_tensor *tensor = fk_gpu_enter(gpu, error)
                            ? fk_tensor_for_port(fk_on_device(graph), port->planned, error)
                            : NULL;
    fk_gpu_leave(gpu);
    return tensor;
}

static bool check_tensor(const Port *port, const fk_tensor *tensor, fk_error *error)
{
    const fk_spec *own = &port->planned->spec, *given = &tensor->spec;
    if (tensor->device != fk_on_device(port->planned->value->graph)->device)
        return fk_error_set(error, FK_ERROR_ARGUMENT, "the tensor belongs to another device");
    if (!fk_shape_equal(given->shape, own->shape))
        return fk_error_set(error, FK_ERROR_SHAPE, "the tensor has shape %s, but the value has %s",
                            fk_shape_text(given->shape).text, fk_shape_text(own->shape).text);
    if (given->dtype != own->dtype)
        return fk_error_set(error, FK_ERROR_TYPE, "the tensor is %s, but the value needs %s",
                            fk_dtype_name(given->dtype), fk_dtype_name(own->dtype));
    if (given->external && !is_input(port))
        return fk_error_set(error, FK_ERROR_ARGUMENT, "an external texture can only be an input");
    return true;
}

/* The copy of the latest binding stays, so that alternating between like tensors costs nothing. */
static bool prepare_copy(DeviceGraph *graph, Port *port, const fk_tensor *tensor, fk_error *error)
{
    Gpu *gpu = &graph->device->gpu;
    const fk_spec *own = &port->planned->spec;
    const fk_spec *from = is_input(port) ? &tensor->spec : own;
    const fk_spec *to = is_input(port) ? own : &tensor->spec;
    if (port->copy && fk_copy_is_between(port->copy, from, to))
        return true;
    if (!fk_gpu_enter(gpu, error))
        return false;
    LayoutCopy *copy =
        fk_copy_prepare(&graph->device->copier, from, to, graph->graph.desc.unchecked, error);
    bool prepared =
        copy && (port->copy || fk_texture_create(&gpu->pool, &port->stand_in, own, error) ||
                 fk_blame_tensor(error, own, "%s", port->planned->title));
    fk_copy_destroy(prepared ? port->copy : copy);
    if (prepared)
        port->copy = copy;
    fk_gpu_leave(gpu);
    return prepared;
}

/* Has the dispatches use the tensor: its own texture if they can, and else one that is copied. */
static bool attach_tensor(DeviceGraph *graph, Port *port, fk_tensor *tensor, fk_error *error)
{
    bool is_copied = fk_shape_count(tensor->spec.shape) > 0 &&
                     !fk_spec_equal(&tensor->spec, &port->planned->spec);
    if (is_copied && !prepare_copy(graph, port, tensor, error))
        return false;
    port->is_copied = is_copied;
    port->connected = tensor->spec.layout;
    graph->prepared.player.textures[port->planned->buffer->number] =
        is_copied ? &port->stand_in : &tensor->texture;
    return true;
}

bool fk_graph_bind(fk_graph *graph, fk_value *value, fk_tensor *tensor, fk_error *error)
{
    Port *port = find_port(graph, value, error);
    if (!port || (tensor && !check_tensor(port, tensor, error)) ||
        !attach_tensor(fk_on_device(graph), port, tensor ? tensor : port->own, error))
        return false;
    if (tensor)
        tensor->is_settled = true;
    port->bound = tensor;
    fk_on_device(graph)->prepared.ports_are_checked = false;
    return true;
}

/* Running ------------------------------------------------------------------------------------ */

/* Not when binding, since exchanging two tensors passes through such a state. */
static bool check_distinct(Prepared *prepared, fk_error *error)
{
    for (size_t i = 0; i < prepared->port_count; i++) {
        const Port *a = &prepared->ports[i];
        for (size_t k = 0; a->bound && k < prepared->port_count; k++) {
            const Port *b = &prepared->ports[k];
            if (a == b || (is_input(a) && is_input(b)) ||
                a->bound->texture.name != fk_port_tensor(b)->texture.name)
                continue;
            return fk_error_set(error, FK_ERROR_ARGUMENT, "one texture is bound to %s",
                                is_input(a) || is_input(b)
                                    ? "an input and to a result; alternate between two tensors"
                                    : "two results");
        }
    }
    return prepared->ports_are_checked = true;
}

static bool check_ports(DeviceGraph *graph, fk_error *error)
{
    Prepared *prepared = &graph->prepared;
    for (size_t i = 0; i < prepared->port_count; i++)
        if (!fk_host_texture_check(&graph->device->gpu,
                                   &fk_port_tensor(&prepared->ports[i])->texture,
                                   graph->graph.desc.unchecked, error))
            return false;
    return prepared->ports_are_checked || check_distinct(prepared, error);
}

static bool copy_ports(Prepared *prepared, bool inputs, fk_error *error)
{
    for (size_t i = 0; i < prepared->port_count; i++) {
        Port *port = &prepared->ports[i];
        Texture *outer = &fk_port_tensor(port)->texture, *inner = &port->stand_in;
        if (port->is_copied && is_input(port) == inputs &&
            !fk_copy_run(port->copy, inputs ? outer : inner, inputs ? inner : outer, error))
            return false;
    }
    return true;
}

/* fk_tensor_texture takes a tensor out of an internal layout. */
static bool follow_layouts(DeviceGraph *graph, fk_error *error)
{
    for (size_t i = 0; i < graph->prepared.port_count; i++) {
        Port *port = &graph->prepared.ports[i];
        fk_tensor *tensor = fk_port_tensor(port);
        if (tensor->spec.layout != port->connected && !attach_tensor(graph, port, tensor, error))
            return false;
    }
    return true;
}

bool fk_prepared_run(DeviceGraph *graph, bool timed, fk_error *error)
{
    Prepared *prepared = &graph->prepared;
    bool ran = follow_layouts(graph, error) && fk_gpu_enter(&graph->device->gpu, error) &&
               check_ports(graph, error) && fk_player_check_parameters(&prepared->player, error) &&
               copy_ports(prepared, true, error) &&
               fk_player_run(&prepared->player, timed, error) && copy_ports(prepared, false, error);
    fk_gpu_leave(&graph->device->gpu);
    return ran;
}

bool fk_graph_run(fk_graph *graph, fk_error *error)
{
    return fk_graph_prepare(graph, error) && fk_prepared_run(fk_on_device(graph), false, error);
}
