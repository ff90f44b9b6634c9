#include "runtime/fresh_devices.h"

#include "support/options.h"

static size_t programs_at_start;

fk_device *open_device(fk_target target, bool uniform_sizes)
{
    test_device(target);
    fk_error error = {0};
    fk_device *device = fk_device_create(&(fk_device_desc){.target = target}, &error);
    ASSERT_OK(&error);
    force_uniform_sizes(device, uniform_sizes);
    programs_at_start = fk_device_get_stats(device).compiles;
    return device;
}

size_t count_programs(fk_device *device)
{
    return fk_device_get_stats(device).compiles - programs_at_start;
}

size_t close_device(fk_device *device)
{
    size_t programs = count_programs(device);
    destroy_handles();
    fk_device_destroy(device);
    return programs;
}

fk_tensor *upload(fk_device *device, const Host *host, fk_layout layout)
{
    float *values = test_memory(host->count * sizeof *values);
    for (size_t i = 0; i < host->count; i++)
        values[i] = (float)host->values[i];
    return TENSOR(device, .shape = fk_dims_shape(&host->dims), .data = values, .layout = layout);
}

void assert_equals(fk_tensor *tensor, const Host *expected)
{
    assert_int_equal(fk_shape_count(fk_tensor_spec(tensor)->shape), expected->count);
    const float *found = READ(tensor);
    for (size_t i = 0; i < expected->count; i++)
        if (found[i] != expected->values[i])
            fail_msg("element %zu of %zu is %.9g, not %.9g", i, expected->count, found[i],
                     expected->values[i]);
}

Host *whole_numbers(Dims dims)
{
    Host *host = new_host(FK_TYPE_FLOAT32, dims);
    for (size_t i = 0; i < host->count; i++)
        host->values[i] = random_int(-8, 8);
    return host;
}
