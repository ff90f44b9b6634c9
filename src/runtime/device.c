#include "runtime/device.h"

#include "gl/probe.h"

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
    fk_device_desc settled = desc ? *desc : (fk_device_desc){0};
    settled.target = fk_target_of_row(settled.target, &settled.limits);
    desc = &settled;
    if (fk_has_failed(error) || !check_desc(desc, error))
        return NULL;
    fk_device *device = fk_allocate_zeroed(desc->allocator, 1, sizeof *device, error);
    if (!device)
        return NULL;
    Gpu *gpu = &device->gpu;
    bool is_open = fk_gpu_open(gpu, desc, error) && probe(gpu, error);
    device->generator = (Generator){.profile = &gpu->profile, .allocator = gpu->allocator};
    device->executor.gpu = device->executor.watches.gpu = gpu;
    device->copier = (LayoutCopier){.executor = &device->executor, .generator = &device->generator};
    if (is_open)
        return device;
    fk_device_destroy(device);
    return NULL;
}

void fk_device_destroy(fk_device *device)
{
    if (!device)
        return;
    if (device->executor.watches.first)
        fk_gpu_enter(&device->gpu, NULL);
    fk_copier_free(&device->copier);
    fk_watches_destroy(&device->executor.watches);
    fk_gpu_leave(&device->gpu);
    fk_gpu_close(&device->gpu);
    fk_generator_free(&device->generator);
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
        .software = device->gpu.driver.traits->is_software,
        .target = device->gpu.profile.target,
        .storage =
            device->gpu.profile.limits.no_float_textures ? FK_STORAGE_F32_IN_RGBA8 : FK_STORAGE_F32,
        .half_floats = device->gpu.profile.has_format[FK_FORMAT_RGBA16F],
        .nan = device->gpu.probes.keeps_nan,
        .external_textures = fk_driver_has(&device->gpu.driver, HAS_EXTERNAL_TEXTURES),
        .limits = device->gpu.profile.limits,
        .program_binaries = fk_driver_has(&device->gpu.driver, HAS_PROGRAM_BINARIES),
    };
    return tried;
}

fk_device_stats fk_device_get_stats(const fk_device *device)
{
    if (!device)
        return (fk_device_stats){0};
    fk_device_stats stats = device->gpu.stats;
    stats.generations = device->generator.generations;
    return stats;
}

bool fk_device_finish(fk_device *device, fk_error *error)
{
    if (!fk_check_handle(device, "device", error) || !fk_gpu_enter(&device->gpu, error))
        return false;
    device->gpu.driver.gl.Finish();
    bool finished = fk_confirm_runs(&device->executor.watches, error);
    fk_gpu_leave(&device->gpu);
    return finished;
}
