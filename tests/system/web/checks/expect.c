#include "expect.h"

#include <math.h>
#include <stdio.h>

void expect(bool condition, const char *text, const char *file, int line)
{
    if (!condition)
        printf("%s:%d: expected %s\n", file, line, text);
}

void expect_status(fk_error *error, fk_status status, const char *file, int line)
{
    if (error->status != status)
        printf("%s:%d: status %d, expected %d: %s\n", file, line, error->status, status,
               error->message);
    *error = (fk_error){0};
}

void expect_near(const float *found, const float *wanted, size_t count, double tolerance,
                 const char *file, int line)
{
    for (size_t i = 0; i < count; i++) {
        if (!(fabs((double)found[i] - wanted[i]) <= tolerance)) {
            printf("%s:%d: element %zu is %.9g, expected %.9g\n", file, line, i, found[i],
                   wanted[i]);
            return;
        }
    }
}

fk_target target_of(int webgl)
{
    return webgl == 1 ? FK_TARGET_ES100 : FK_TARGET_ES300;
}

fk_device *create_device(int webgl, fk_error *error)
{
    return fk_device_create(&(fk_device_desc){.target = target_of(webgl)}, error);
}

void apply(fk_device *device, const char *source, fk_tensor *input, fk_spec output, void *result,
           size_t size, fk_error *error)
{
    fk_kernel *kernel = fk_kernel_create(
        device, &(fk_kernel_desc){.source = source, .inputs = FK_NAMES("A")}, error);
    fk_tensor *tensor =
        fk_kernel_run(kernel, &(fk_run_desc){.inputs = FK_TENSORS(input), .output = output}, error);
    fk_tensor_read(tensor, result, size, error);
    fk_tensor_destroy(tensor);
    fk_kernel_destroy(kernel);
}
