/* Binding tensors to a prepared graph, and running it. */
#include <time.h>

#include "gl/host_texture.h"
#include "graph/plan/plan.h"
#include "layout/layout.h"
#include "runtime/tensor.h"

/* Binding ------------------------------------------------------------------------------------ */

fk_tensor *fk_port_tensor(const Port *port)
{
    return port->bound ? port->bound : port->own;
}

static Port *find_port(fk_graph *graph, const fk_value *value, fk_error *error)
{
    if (!fk_graph_check_value(graph, value, error))
        return NULL;
    if (!value->is_input && !value->is_result) {
        fk_error_set(error, FK_ERROR_ARGUMENT,
                     "the value has no tensor, since it is neither an input nor a result");
        return NULL;
    }
    return fk_graph_prepare(graph, error) ? value->port : NULL;
}

fk_tensor *fk_graph_tensor(fk_graph *graph, fk_value *value, fk_error *error)
{
    const Port *port = find_port(graph, value, error);
    return port ? fk_port_tensor(port) : NULL;
}

static bool check_tensor(const Port *port, const fk_tensor *tensor, fk_error *error)
{
    const fk_spec *own = &port->own->spec, *given = &tensor->spec;
    if (tensor->device != port->own->device)
        return fk_error_set(error, FK_ERROR_ARGUMENT, "the tensor belongs to another device");
    if (!fk_shape_equal(given->shape, own->shape))
        return fk_error_set(error, FK_ERROR_SHAPE, "the tensor has shape %s, but the value has %s",
                            fk_shape_text(given->shape).text, fk_shape_text(own->shape).text);
    if (given->dtype != own->dtype)
        return fk_error_set(error, FK_ERROR_TYPE, "the tensor is %s, but the value needs %s",
                            fk_dtype_name(given->dtype), fk_dtype_name(own->dtype));
    if (given->external && !port->value->is_input)
        return fk_error_set(error, FK_ERROR_ARGUMENT, "an external texture can only be an input");
    return true;
}

static bool compile_copy(const fk_graph *graph, Copy *copy, const fk_spec *from, const fk_spec *to,
                         fk_error *error)
{
    static const char *const labels[] = {"the copy for a bound tensor"};
    fk_device *device = graph->device;
    copy->input = (fk_binding){.name = "X", .spec = *from};
    copy->desc =
        (fk_generate_desc){.source = fk_copy_source(to->dtype),
                           .registry = device->registry,
                           .inputs = &copy->input,
                           .input_count = 1,
                           .output = *to,
                           .target = device->gpu.profile.target,
                           .limits = device->gpu.profile.limits,
                           .unchecked = graph->desc.unchecked || from->storage == to->storage};
    copy->pass.stamp = ++device->last_stamp;
    if (!fk_pass_generate(device, &copy->pass, &copy->desc, error) ||
        !fk_pass_compile(device, &copy->pass, &copy->desc, error))
        return false;
    /* The bound tensor may go, and its sizes with it. */
    copy->input.spec = copy->pass.shader->inputs[0].spec;
    copy->desc.output = copy->pass.shader->outputs[0].spec;
    Watched watched = {.desc = &copy->desc, .shader = copy->pass.shader, .labels = labels};
    return fk_watch_create(device, &watched, &copy->watch, error);
}

void fk_copy_free(fk_device *device, Copy *copy)
{
    if (!copy)
        return;
    fk_watch_release(device, copy->watch);
    fk_pass_free(device, &copy->pass);
    fk_device_release(device, copy);
}

/* The copy of the latest binding stays, so that alternating between like tensors costs nothing. */
static bool prepare_copy(Port *port, const fk_tensor *tensor, fk_error *error)
{
    fk_device *device = tensor->device;
    const fk_spec *from = port->value->is_input ? &tensor->spec : &port->spec;
    const fk_spec *to = port->value->is_input ? &port->spec : &tensor->spec;
    const fk_shader *ready = port->copy ? port->copy->pass.shader : NULL;
    if (ready && fk_spec_equal(&ready->inputs[0].spec, from) &&
        fk_spec_equal(&ready->outputs[0].spec, to))
        return true;
    if (!fk_gpu_enter(&device->gpu, error))
        return false;
    Copy *copy = fk_device_allocate(device, 1, sizeof *copy, error);
    bool prepared =
        copy && compile_copy(port->value->graph, copy, from, to, error) &&
        (ready || fk_texture_create(&device->gpu.pool, &port->staging, &port->spec, error) ||
         fk_blame_value(error, port->value, &port->spec));
    if (!prepared && !ready)
        fk_texture_destroy(&device->gpu.pool, &port->staging);
    fk_gpu_leave(&device->gpu);
    fk_copy_free(device, prepared ? port->copy : copy);
    if (prepared)
        port->copy = copy;
    return prepared;
}

/* Has the steps use the tensor: its own texture if they can, and else one that is copied. */
static bool attach_tensor(Port *port, fk_tensor *tensor, fk_error *error)
{
    bool is_staged =
        fk_shape_count(tensor->spec.shape) > 0 && !fk_spec_equal(&tensor->spec, &port->spec);
    if (is_staged && !prepare_copy(port, tensor, error))
        return false;
    port->is_staged = is_staged;
    port->connected = tensor->spec.layout;
    port->buffer->texture = is_staged ? &port->staging : &tensor->texture;
    return true;
}

bool fk_graph_bind(fk_graph *graph, fk_value *value, fk_tensor *tensor, fk_error *error)
{
    Port *port = find_port(graph, value, error);
    if (!port || (tensor && !check_tensor(port, tensor, error)) ||
        !attach_tensor(port, tensor ? tensor : port->own, error))
        return false;
    if (tensor)
        tensor->is_settled = true;
    port->bound = tensor;
    graph->plan->ports_are_checked = false;
    return true;
}

/* Running ------------------------------------------------------------------------------------ */

/* Not when binding, since exchanging two tensors passes through such a state. */
static bool check_sharing(Plan *plan, fk_error *error)
{
    for (size_t i = 0; i < plan->ports.count; i++) {
        const Port *a = plan->ports.items[i];
        for (size_t k = 0; a->bound && k < plan->ports.count; k++) {
            const Port *b = plan->ports.items[k];
            if (a == b || (a->value->is_input && b->value->is_input) ||
                a->bound->texture.name != fk_port_tensor(b)->texture.name)
                continue;
            return fk_error_set(error, FK_ERROR_ARGUMENT, "one texture is bound to %s",
                                a->value->is_input || b->value->is_input
                                    ? "an input and to a result; alternate between two tensors"
                                    : "two results");
        }
    }
    return plan->ports_are_checked = true;
}

static bool check_ports(Plan *plan, fk_error *error)
{
    for (size_t i = 0; i < plan->ports.count; i++)
        if (!fk_host_texture_check(&plan->graph->device->gpu,
                                   &fk_port_tensor(plan->ports.items[i])->texture,
                                   plan->graph->desc.unchecked, error))
            return false;
    return plan->ports_are_checked || check_sharing(plan, error);
}

static bool copy_staged(Plan *plan, bool inputs, fk_error *error)
{
    for (size_t i = 0; i < plan->ports.count; i++) {
        Port *port = plan->ports.items[i];
        if (!port->is_staged || port->value->is_input != inputs)
            continue;
        Texture *from = inputs ? &fk_port_tensor(port)->texture : &port->staging;
        Texture *to = inputs ? &port->staging : &fk_port_tensor(port)->texture;
        fk_device *device = plan->graph->device;
        if (!fk_watch_run(device, port->copy->watch, &from, error))
            return false;
        fk_pass_load_shares(device, &port->copy->pass, NULL, 0);
        if (!fk_pass_draw(device, &port->copy->pass, 0,
                          (Draw){.inputs = &from, .targets = &to, .target_count = 1}, error))
            return false;
    }
    return true;
}

static double finish_and_look_at_clock(const fk_device *device)
{
    device->gpu.driver.gl.Finish();
    struct timespec now = {0};
    timespec_get(&now, TIME_UTC);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static bool draw_steps(Plan *plan, bool timed, fk_error *error)
{
    fk_device *device = plan->graph->device;
    for (size_t i = 0; i < plan->steps.count; i++) {
        Step *step = plan->steps.items[i];
        double start = timed ? finish_and_look_at_clock(device) : 0;
        if (!fk_step_draw(device, step, error))
            return false;
        if (timed)
            step->seconds = finish_and_look_at_clock(device) - start;
    }
    return true;
}

/* fk_tensor_texture takes a tensor out of an internal layout. */
static bool follow_layouts(Plan *plan, fk_error *error)
{
    for (size_t i = 0; i < plan->ports.count; i++) {
        Port *port = plan->ports.items[i];
        fk_tensor *tensor = fk_port_tensor(port);
        if (tensor->spec.layout != port->connected && !attach_tensor(port, tensor, error))
            return false;
    }
    return true;
}

bool fk_plan_run(Plan *plan, bool timed, fk_error *error)
{
    fk_device *device = plan->graph->device;
    if (!follow_layouts(plan, error) || !fk_gpu_enter(&device->gpu, error))
        return false;
    bool ran = check_ports(plan, error) && fk_steps_check_parameters(device, plan->steps, error) &&
               copy_staged(plan, true, error) && draw_steps(plan, timed, error) &&
               copy_staged(plan, false, error);
    fk_gpu_leave(&device->gpu);
    return ran;
}

bool fk_graph_run(fk_graph *graph, fk_error *error)
{
    return fk_graph_prepare(graph, error) && fk_plan_run(graph->plan, false, error);
}
