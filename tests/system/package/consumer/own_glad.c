/* A host with a context and a glad of its own, whose functions have the names that fragkit's would
 * have. Its function table is laid out differently, so a mix-up of the two would not run. */
#include <stdio.h>

#include <fragkit/runtime.h>
#include <glad/gles2.h>

#include "host_context.h"

int main(void)
{
    GladGLES2Context gl;
    if (!host_context_open() || !gladLoadGLES2Context(&gl, eglGetProcAddress))
        return 1;

    float values[] = {1, 2, 3};
    const char *source = "float process() { return A() * A(); }";
    fk_error error = {0};
    fk_device *device = fk_device_create(
        &(fk_device_desc){.context = FK_CONTEXT_HOST, .load = eglGetProcAddress}, &error);
    fk_tensor *a =
        fk_tensor_create(device, &(fk_tensor_desc){.shape = FK_SHAPE(3), .data = values}, &error);
    fk_kernel *kernel = fk_kernel_create(
        device, &(fk_kernel_desc){.source = source, .inputs = FK_NAMES("A")}, &error);
    fk_tensor *y = fk_kernel_run(kernel, &(fk_run_desc){.inputs = FK_TENSORS(a)}, &error);

    if (!fk_tensor_read(y, values, sizeof values, &error))
        fprintf(stderr, "%s\n", error.message);
    else if (gl.IsTexture(fk_tensor_texture(y)))
        printf("%g %g %g\n", values[0], values[1], values[2]);

    fk_tensor_destroy(y);
    fk_kernel_destroy(kernel);
    fk_tensor_destroy(a);
    fk_device_destroy(device);
    host_context_close();
    return error.status != FK_OK;
}
