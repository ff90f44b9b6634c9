#include "runtime/device.h"

#include "base/error.h"
#include "base/memory.h"

void *fk_device_allocate(fk_device *device, size_t count, size_t size, fk_error *error)
{
    return fk_allocate_zeroed(&device->gpu.allocator, count, size, error);
}

void fk_device_release(fk_device *device, void *memory)
{
    fk_release(&device->gpu.allocator, memory);
}

const fk_registry *fk_device_registry(fk_device *device, fk_error *error)
{
    if (!device->registry)
        device->registry = fk_registry_create(&device->gpu.allocator, error);
    return device->registry;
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

static bool probe(Gpu *gpu, fk_error *error)
{
    bool probed = fk_gpu_enter(gpu, error) && fk_probe_device(gpu, error);
    fk_gpu_leave(gpu);
    return probed;
}

fk_device *fk_device_create(const fk_device_desc *desc, fk_error *error)
{
    const fk_device_desc defaults = {0};
    desc = desc ? desc : &defaults;
    if (fk_has_failed(error) || !check_desc(desc, error))
        return NULL;
    fk_device *device = fk_allocate_zeroed(desc->allocator, 1, sizeof *device, error);
    if (!device)
        return NULL;
    if (fk_gpu_open(&device->gpu, desc, error) && probe(&device->gpu, error))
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

    if (device->watches.first)
        fk_gpu_enter(&device->gpu, NULL);
    fk_watches_destroy(device);
    fk_gpu_leave(&device->gpu);
    fk_gpu_close(&device->gpu);
    fk_allocator allocator = device->gpu.allocator;
    fk_release(&allocator, device);
}

/* Queries ------------------------------------------------------------------------------------ */

bool fk_device_get_info(fk_device *device, fk_device_info *info, fk_error *error)
{
    if (!fk_check_handle(device, "device", error) || !fk_check_handle(info, "info", error) ||
        !fk_gpu_enter(&device->gpu, error))
        return false;
    bool tried = fk_probe_format(&device->gpu, FK_FORMAT_RGBA16F, error);
    fk_gpu_leave(&device->gpu);
    *info = (fk_device_info){
        .vendor = device->gpu.vendor,
        .renderer = device->gpu.renderer,
        .version = device->gpu.version,
        .software = device->gpu.profile.software,
        .target = device->gpu.profile.target,
        .storage =
            device->gpu.profile.limits.no_float_textures ? FK_STORAGE_F32_IN_RGBA8 : FK_STORAGE_F32,
        .half_floats = device->gpu.profile.has_format[FK_FORMAT_RGBA16F],
        .nan = device->gpu.probes.keeps_nan,
        .external_textures = fk_driver_has(&device->gpu.driver, HAS_EXTERNAL_TEXTURES),
        .limits = device->gpu.profile.limits,
    };
    return tried;
}

fk_device_stats fk_device_get_stats(const fk_device *device)
{
    return device ? device->gpu.stats : (fk_device_stats){0};
}

bool fk_device_finish(fk_device *device, fk_error *error)
{
    if (!fk_check_handle(device, "device", error) || !fk_gpu_enter(&device->gpu, error))
        return false;
    device->gpu.driver.gl.Finish();
    bool finished = fk_confirm_runs(device, error);
    fk_gpu_leave(&device->gpu);
    return finished;
}
