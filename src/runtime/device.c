#include "runtime/device.h"

#include <stdio.h>
#include <string.h>

#include "base/error.h"
#include "base/memory.h"

bool fk_check_handle(const void *handle, const char *what, fk_error *error)
{
    if (!handle)
        fk_error_set(error, FK_ERROR_ARGUMENT, "the %s is NULL", what);
    return handle && !fk_has_failed(error);
}

static void *allocate_zeroed(const fk_allocator *allocator, size_t count, size_t size,
                             fk_error *error)
{
    void *memory = count <= SIZE_MAX / size ? fk_allocate(allocator, count * size) : NULL;
    if (memory)
        return memset(memory, 0, count * size);
    fk_error_set(error, FK_ERROR_MEMORY, "out of memory");
    return NULL;
}

void *fk_device_allocate(fk_device *device, size_t count, size_t size, fk_error *error)
{
    return allocate_zeroed(&device->allocator, count, size, error);
}

void fk_device_release(fk_device *device, void *memory)
{
    fk_release(&device->allocator, memory);
}

const fk_registry *fk_device_registry(fk_device *device, fk_error *error)
{
    if (!device->registry)
        device->registry = fk_registry_create(&device->allocator, error);
    return device->registry;
}

/* Where the window system cannot be asked, GL's silence is the only sign. */
static bool check_current(fk_device *device, fk_error *error)
{
    if (device->context.own.system != SYSTEM_NONE || device->driver.gl.GetString(GL_VERSION))
        return true;
    fk_driver_check_fully(&device->driver, "starting", NULL);
    return fk_driver_check_alive(&device->driver, error) &&
           fk_error_set(error, FK_ERROR_DEVICE, "no GL context is current on this thread");
}

bool fk_device_enter(fk_device *device, fk_error *error)
{
    if (!fk_driver_check_alive(&device->driver, error) ||
        !fk_context_enter(&device->context, error) || !check_current(device, error))
        return false;
    fk_state_begin(&device->state);
    device->draws_are_conditional = fk_draws_are_conditional(device);
    device->error = fk_has_failed(error) ? NULL : error;
    return true;
}

static void blame_lost_context(fk_device *device)
{
    device->driver.lost |= fk_vertex_shader_is_gone(&device->vertex_shader, &device->driver);
    fk_driver_check_fully(&device->driver, "failing", NULL);
    if (!device->driver.lost)
        return;
    device->error->status = FK_OK;
    fk_driver_check_alive(&device->driver, device->error);
}

void fk_device_leave(fk_device *device)
{
    if (fk_has_failed(device->error))
        blame_lost_context(device);
    device->error = NULL;
    fk_state_end(&device->state);
    fk_context_leave(&device->context);
}

/* Creation ----------------------------------------------------------------------------------- */

static bool check_desc(const fk_device_desc *desc, fk_error *error)
{
    const fk_limits *limits = &desc->limits;
    if (!fk_target_name(desc->target))
        return fk_error_set(error, FK_ERROR_ARGUMENT, "%d is not a target", (int)desc->target);
    if (limits->texture_size < 0 || limits->inputs < 0 || limits->outputs < 0 ||
        limits->loop_iterations < 0 || limits->int_bits < 0)
        return fk_error_set(error, FK_ERROR_ARGUMENT, "a limit is negative");
    if (desc->allocator && !desc->allocator->allocate != !desc->allocator->release)
        return fk_error_set(error, FK_ERROR_ARGUMENT,
                            "an allocator needs both of its functions, or neither");
    return true;
}

/* Zero stands for no limit. */
static int lower(int a, int b)
{
    return a && (!b || a < b) ? a : b;
}

static fk_limits lower_limits(fk_limits a, fk_limits b)
{
    return (fk_limits){.texture_size = lower(a.texture_size, b.texture_size),
                       .inputs = lower(a.inputs, b.inputs),
                       .outputs = lower(a.outputs, b.outputs),
                       .loop_iterations = lower(a.loop_iterations, b.loop_iterations),
                       .int_bits = lower(a.int_bits, b.int_bits),
                       .no_float_textures = a.no_float_textures || b.no_float_textures,
                       .narrow_textures = a.narrow_textures || b.narrow_textures,
                       .rearranges_floats = a.rearranges_floats || b.rearranges_floats,
                       .no_indexed_writes = a.no_indexed_writes || b.no_indexed_writes,
                       .branch_depth = lower(a.branch_depth, b.branch_depth)};
}

static void copy_string(const Driver *driver, GLenum name, char *buffer, size_t size)
{
    const char *text = (const char *)driver->gl.GetString(name);
    snprintf(buffer, size, "%s", text ? text : "");
}

static bool is_software(const char *renderer)
{
    static const char *const names[] = {"llvmpipe", "softpipe", "SwiftShader", "Software",
                                        "Basic Render"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (strstr(renderer, names[i]))
            return true;
    return false;
}

static bool load_driver(fk_device *device, const fk_device_desc *desc, fk_error *error)
{
    Driver *driver = &device->driver;
    if (!fk_context_enter(&device->context, error))
        return false;
    bool loaded = fk_driver_load(driver, device->context.load, desc->target, error);
    if (loaded) {
        copy_string(driver, GL_VENDOR, device->vendor, sizeof device->vendor);
        copy_string(driver, GL_RENDERER, device->renderer, sizeof device->renderer);
        copy_string(driver, GL_VERSION, device->version, sizeof device->version);
        device->software = is_software(device->renderer);
        StateMode hosts = desc->host_manages_state ? STATE_OVERWRITE : STATE_PRESERVE;
        fk_state_init(&device->state, driver, desc->context == FK_CONTEXT_HOST ? hosts : STATE_OWN);
    }
    fk_context_leave(&device->context);
    return loaded;
}

static bool measure(fk_device *device, fk_limits asked, fk_error *error)
{
    if (!fk_device_enter(device, error))
        return false;
    device->limits = lower_limits(device->driver.limits, asked);
    fk_limits found = {0};
    device->limits.narrow_textures |= strstr(device->renderer, "llvmpipe") != NULL;
    fk_draw_queries_create(device);
    bool measured = fk_vertex_shader_create(&device->vertex_shader, &device->driver, error) &&
                    fk_probe_device(device, &found, error);
    device->limits = lower_limits(device->limits, found);
    fk_device_leave(device);
    return measured;
}

fk_device *fk_device_create(const fk_device_desc *desc, fk_error *error)
{
    const fk_device_desc defaults = {0};
    desc = desc ? desc : &defaults;
    if (fk_has_failed(error) || !check_desc(desc, error))
        return NULL;
    fk_device *device = allocate_zeroed(desc->allocator, 1, sizeof *device, error);
    if (!device)
        return NULL;
    if (desc->allocator)
        device->allocator = *desc->allocator;
    device->pool.cap = desc->pool_bytes ? desc->pool_bytes : DEFAULT_POOL_BYTES;
    device->draw_budget = desc->draw_budget;
    if (fk_context_open(&device->context, desc, error) && load_driver(device, desc, error) &&
        measure(device, desc->limits, error))
        return device;
    fk_device_destroy(device);
    return NULL;
}

void fk_device_destroy(fk_device *device)
{
    if (!device)
        return;
    for (size_t i = 0; i < COUNT_OF(device->copies); i++)
        fk_kernel_destroy(device->copies[i]);
    fk_registry_destroy(device->registry);

    /* In any other context the same names are someone else's objects. */
    bool entered = device->state.driver && fk_device_enter(device, NULL);
    fk_watches_destroy(device, entered);
    fk_programs_destroy(device, entered);
    if (entered) {
        fk_pool_empty(device);
        fk_framebuffers_destroy(device);
        fk_draw_queries_destroy(device);
        fk_vertex_shader_destroy(&device->vertex_shader, &device->driver);
        fk_state_release(&device->state);
        fk_device_leave(device);
    }
    fk_context_close(&device->context);
    fk_allocator allocator = device->allocator;
    fk_release(&allocator, device);
}

/* Queries ------------------------------------------------------------------------------------ */

bool fk_device_get_info(fk_device *device, fk_device_info *info, fk_error *error)
{
    if (!fk_check_handle(device, "device", error) || !fk_check_handle(info, "info", error) ||
        !fk_device_enter(device, error))
        return false;
    bool tried = fk_probe_format(device, FK_FORMAT_RGBA16F, error);
    fk_device_leave(device);
    *info = (fk_device_info){
        .vendor = device->vendor,
        .renderer = device->renderer,
        .version = device->version,
        .software = device->software,
        .target = device->driver.target,
        .storage = device->limits.no_float_textures ? FK_STORAGE_F32_IN_RGBA8 : FK_STORAGE_F32,
        .half_floats = device->probes.formats[FK_FORMAT_RGBA16F].works,
        .nan = device->probes.nan,
        .external_textures = fk_driver_has(&device->driver, HAS_EXTERNAL_TEXTURES),
        .limits = device->limits,
    };
    return tried;
}

fk_device_stats fk_device_get_stats(const fk_device *device)
{
    return device ? device->stats : (fk_device_stats){0};
}

bool fk_device_finish(fk_device *device, fk_error *error)
{
    if (!fk_check_handle(device, "device", error) || !fk_device_enter(device, error))
        return false;
    device->driver.gl.Finish();
    bool finished = fk_confirm_runs(device, error);
    fk_device_leave(device);
    return finished;
}
