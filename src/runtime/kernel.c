/* A kernel's life, and its parameters. run.c runs it. */
#include "runtime/kernel.h"

#include <string.h>

#include "base/error.h"
#include "link/registry.h"
#include "runtime/device.h"
#include "runtime/specialisation.h"

/* Copies into an arena, and remembers whether any allocation failed. */
typedef struct DescCopier {
    Arena *arena;
    bool failed;
} DescCopier;

/* An empty list is NULL. */
static void *take(DescCopier *copier, size_t count, size_t size)
{
    if (count == 0)
        return NULL;
    void *memory = count <= SIZE_MAX / size ? fk_arena_take(copier->arena, count * size) : NULL;
    copier->failed |= !memory;
    return memory;
}

static const char *copy_text(DescCopier *copier, const char *text, size_t size)
{
    char *copy = take(copier, size + (size < SIZE_MAX), 1);
    if (copy) {
        memcpy(copy, text, size);
        copy[size] = '\0';
    }
    return copy;
}

static const char *copy_string(DescCopier *copier, const char *string)
{
    return string ? copy_text(copier, string, strlen(string)) : NULL;
}

static fk_names copy_names(DescCopier *copier, fk_names names)
{
    const char **items = take(copier, names.count, sizeof *items);
    for (size_t i = 0; items && i < names.count; i++)
        items[i] = copy_string(copier, names.items[i]);
    return (fk_names){items, names.count};
}

static fk_source copy_source(DescCopier *copier, const fk_kernel_desc *desc)
{
    fk_parameter *parameters = take(copier, desc->parameter_count, sizeof *parameters);
    for (size_t i = 0; parameters && i < desc->parameter_count; i++) {
        parameters[i] = desc->parameters[i];
        parameters[i].name = copy_string(copier, parameters[i].name);
    }
    size_t size = desc->source_size ? desc->source_size : strlen(desc->source);
    fk_source source = {.text = copy_text(copier, desc->source, size),
                        .size = size,
                        .name = copy_string(copier, desc->name),
                        .preprocess = desc->preprocess,
                        .parameters = parameters,
                        .parameter_count = desc->parameter_count};
    source.preprocess.defines = copy_names(copier, desc->preprocess.defines);
    source.preprocess.include_paths = copy_names(copier, desc->preprocess.include_paths);
    return source;
}

static bool check_desc(const fk_kernel_desc *desc, fk_error *error)
{
    return fk_check_handle(desc, "kernel's desc", error) &&
           fk_check_handle(desc->source, "kernel's source", error) &&
           fk_check_list(desc->parameters, desc->parameter_count, "`parameters`", error) &&
           fk_check_names(desc->inputs, "`inputs`", error) &&
           fk_check_preprocess(&desc->preprocess, error);
}

fk_kernel *fk_kernel_create(fk_device *device, const fk_kernel_desc *desc, fk_error *error)
{
    if (!fk_check_handle(device, "device", error) || !check_desc(desc, error))
        return NULL;
    const fk_registry *registry =
        desc->registry ? desc->registry : fk_device_registry(device, error);
    fk_kernel *kernel = registry ? fk_device_allocate(device, 1, sizeof *kernel, error) : NULL;
    if (!kernel)
        return NULL;
    kernel->device = device;
    kernel->arena.allocator = device->gpu.allocator;

    DescCopier copier = {.arena = &kernel->arena};
    kernel->desc = (fk_generate_desc){.source = copy_source(&copier, desc),
                                      .registry = registry,
                                      .target = device->gpu.profile.target,
                                      .limits = device->gpu.profile.limits,
                                      .passes = desc->passes,
                                      .safe = desc->safe,
                                      .check = desc->check,
                                      .unchecked = desc->unchecked};
    kernel->inputs = copy_names(&copier, desc->inputs);
    kernel->bound = take(&copier, desc->inputs.count, sizeof *kernel->bound);
    if (!copier.failed)
        return kernel;
    fk_error_set(error, FK_ERROR_MEMORY, "out of memory");
    fk_kernel_destroy(kernel);
    return NULL;
}

void fk_kernel_destroy(fk_kernel *kernel)
{
    if (!kernel)
        return;
    fk_specialisations_free(kernel);
    fk_watches_sweep(kernel->device);
    fk_parameters_free(kernel->device, &kernel->parameters);
    fk_arena_free(&kernel->arena);
    fk_device_release(kernel->device, kernel);
}

static bool set(fk_kernel *kernel, const char *name, ValueKind kind, const void *items,
                size_t count, fk_error *error)
{
    return fk_check_handle(kernel, "kernel", error) &&
           fk_parameters_set(kernel->device, &kernel->parameters, name, kind, items, count, error);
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
