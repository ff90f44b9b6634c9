/* A first kernel: scale a matrix, add a row to it, and print the result. */
#include <stdio.h>

#include <fragkit/runtime.h>

int main(void)
{
    const float matrix[2][3] = {{1, 2, 3}, {4, 5, 6}}, row[3] = {10, 20, 30};
    const char *source = "uniform float k; float process() { return k * A() + B(); }";
    float result[2][3];

    /* The first failure is kept and later calls do nothing, so one check at the end is enough. */
    fk_error error = {0};
    fk_device *device = fk_device_create(NULL, &error);
    fk_tensor *a = fk_tensor_create(
        device, &(fk_tensor_desc){.shape = FK_SHAPE(2, 3), .data = matrix}, &error);
    fk_tensor *b =
        fk_tensor_create(device, &(fk_tensor_desc){.shape = FK_SHAPE(3), .data = row}, &error);
    fk_kernel *kernel = fk_kernel_create(
        device, &(fk_kernel_desc){.source = source, .inputs = FK_NAMES("A", "B")}, &error);
    fk_kernel_set_float(kernel, "k", 2.0f, &error);
    fk_tensor *y = fk_kernel_run(kernel, &(fk_run_desc){.inputs = FK_TENSORS(a, b)}, &error);

    if (fk_tensor_read(y, result, sizeof result, &error))
        for (int i = 0; i < 2; i++)
            printf("%g %g %g\n", result[i][0], result[i][1], result[i][2]);
    else
        fprintf(stderr, "%s\n", error.message);

    fk_tensor_destroy(y);
    fk_kernel_destroy(kernel);
    fk_tensor_destroy(b);
    fk_tensor_destroy(a);
    fk_device_destroy(device);
    return error.status != FK_OK;
}
