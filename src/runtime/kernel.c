/* A kernel's life, and its parameters. run.c runs it. */
#include "runtime/kernel.h"

fk_kernel *fk_kernel_create(fk_device *device, const fk_kernel_desc *desc, fk_error *error)
{
    if (!fk_check_handle(device, "device", error))
        return NULL;
    fk_kernel *kernel = fk_allocate_zeroed(&device->gpu.allocator, 1, sizeof *kernel, error);
    if (!kernel)
        return NULL;
    kernel->device = device;
    kernel->specialisations = (Specialisations){.device = device, .kernel = &kernel->definition};
    if (fk_kernel_define(&kernel->definition, &device->generator, desc, error))
        return kernel;
    fk_kernel_destroy(kernel);
    return NULL;
}

void fk_kernel_destroy(fk_kernel *kernel)
{
    if (!kernel)
        return;
    Gpu *gpu = &kernel->device->gpu;
    if (kernel->specialisations.first)
        fk_gpu_enter(gpu, NULL);
    fk_specialisations_free(&kernel->specialisations);
    fk_gpu_leave(gpu);
    fk_definition_free(&kernel->definition);
    fk_release(&gpu->allocator, kernel);
}

static bool set(fk_kernel *kernel, const char *name, ValueKind kind, const void *items,
                size_t count, fk_error *error)
{
    return fk_check_handle(kernel, "kernel", error) &&
           fk_parameters_set(&kernel->definition.parameters, name, kind, items, count, error);
}

bool fk_kernel_set_float(fk_kernel *kernel, const char *name, float value, fk_error *error)
{
    return set(kernel, name, VALUE_FLOATS, &value, 1, error);
}

bool fk_kernel_set_int(fk_kernel *kernel, const char *name, int32_t value, fk_error *error)
{
    return set(kernel, name, VALUE_INTS, &value, 1, error);
}

bool fk_kernel_set_floats(fk_kernel *kernel, const char *name, const float *values, size_t count,
                          fk_error *error)
{
    return set(kernel, name, VALUE_FLOATS, values, count, error);
}

bool fk_kernel_set_ints(fk_kernel *kernel, const char *name, const int32_t *values, size_t count,
                        fk_error *error)
{
    return set(kernel, name, VALUE_INTS, values, count, error);
}

bool fk_kernel_set_numbers(fk_kernel *kernel, const char *name, const double *values, size_t count,
                           fk_error *error)
{
    return set(kernel, name, VALUE_NUMBERS, values, count, error);
}
