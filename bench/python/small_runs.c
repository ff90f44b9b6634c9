/* The C side of run_overhead.py, which loads it so that both sides are timed in one process. */
#include <stdio.h>

#include <fragkit/runtime.h>

static fk_device *device;
static fk_tensor *input, *output;
static fk_kernel *kernel;

static bool report(const fk_error *error)
{
    if (error->status)
        fprintf(stderr, "%s\n", error->message);
    return !error->status;
}

FK_API bool small_runs_open(const char *source, const float *elements, int side)
{
    fk_error error = {0};
    fk_tensor_desc desc = {.shape = FK_SHAPE(side, side), .data = elements};
    device = fk_device_create(NULL, &error);
    input = fk_tensor_create(device, &desc, &error);
    output = fk_tensor_create(device, &desc, &error);
    kernel = fk_kernel_create(
        device, &(fk_kernel_desc){.source = source, .inputs = FK_NAMES("A", "B")}, &error);
    return report(&error);
}

/* With k from 1 to `count`. */
FK_API bool small_runs(int count, bool makes_tensors)
{
    fk_error error = {0};
    fk_tensors inputs = FK_TENSORS(input, input);
    for (int k = 1; k <= count; k++) {
        fk_kernel_set_float(kernel, "k", (float)k, &error);
        if (makes_tensors) {
            fk_tensor *made = fk_kernel_run(kernel, &(fk_run_desc){.inputs = inputs}, &error);
            fk_tensor_destroy(output);
            output = made;
        } else {
            fk_kernel_run_into(kernel, &(fk_run_desc){inputs, .outputs = {&output, 1}}, &error);
        }
    }
    return report(&error);
}

FK_API bool small_runs_read(float *elements, size_t size)
{
    fk_error error = {0};
    fk_tensor_read(output, elements, size, &error);
    return report(&error);
}
