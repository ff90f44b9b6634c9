/* The C half of the page: one device, one kernel and its picture. page.js calls these functions.
 * One that fails returns false or NULL, and playground_message then says why. */
#include <emscripten/emscripten.h>
#include <stdlib.h>

#include <fragkit/runtime.h>

static struct {
    fk_device *device;
    fk_kernel *kernel;
    fk_tensor *input, *result;
    char *reflection;
    float *pixels;
    fk_error error;
} playground;

static fk_error *begin(void)
{
    playground.error = (fk_error){0};
    return &playground.error;
}

static void *resize(void *memory, size_t size, fk_error *error)
{
    free(memory);
    memory = malloc(size ? size : 1);
    if (!memory)
        *error = (fk_error){.status = FK_ERROR_MEMORY, .message = "out of memory"};
    return memory;
}

static fk_run_desc run_desc(void)
{
    return (fk_run_desc){.inputs = {&playground.input, 1}, .output.storage = FK_STORAGE_UNORM8};
}

EMSCRIPTEN_KEEPALIVE const char *playground_message(void)
{
    return playground.error.message;
}

EMSCRIPTEN_KEEPALIVE int playground_error_line(void)
{
    return playground.error.line;
}

EMSCRIPTEN_KEEPALIVE bool playground_is_lost(void)
{
    return playground.error.status == FK_ERROR_CONTEXT_LOST;
}

/* Starts afresh on WebGL 1 or 2, with a black pixel as the input. Returns the device's version. */
EMSCRIPTEN_KEEPALIVE const char *playground_open(int webgl)
{
    fk_tensor_destroy(playground.result);
    fk_tensor_destroy(playground.input);
    fk_kernel_destroy(playground.kernel);
    fk_device_destroy(playground.device);
    playground.result = NULL;
    playground.kernel = NULL;

    fk_error *error = begin();
    fk_target target = webgl == 1 ? FK_TARGET_ES100 : FK_TARGET_ES300;
    playground.device = fk_device_create(&(fk_device_desc){.target = target}, error);
    playground.input =
        fk_tensor_create(playground.device, &(fk_tensor_desc){.shape = FK_SHAPE(1, 1, 3)}, error);
    fk_device_info info;
    return fk_device_get_info(playground.device, &info, error) ? info.version : NULL;
}

/* Returns the shader and its reflection, as JSON. */
EMSCRIPTEN_KEEPALIVE const char *playground_compile(const char *name, const char *source)
{
    fk_error *error = begin();
    fk_kernel_destroy(playground.kernel);
    playground.kernel = fk_kernel_create(
        playground.device,
        &(fk_kernel_desc){.source = source, .name = name, .inputs = FK_NAMES("A")}, error);
    fk_run_desc run = run_desc();
    const fk_shader *shader = fk_kernel_prepare(playground.kernel, &run, error);
    if (!shader)
        return NULL;

    size_t size = fk_shader_json(shader, NULL, 0) + 1;
    playground.reflection = resize(playground.reflection, size, error);
    if (playground.reflection)
        fk_shader_json(shader, playground.reflection, size);
    return playground.reflection;
}

EMSCRIPTEN_KEEPALIVE bool playground_set(const char *name, const double *values, size_t count)
{
    return fk_kernel_set_numbers(playground.kernel, name, values, count, begin());
}

/* Returns the elements of the result, in row-major order. */
EMSCRIPTEN_KEEPALIVE const float *playground_run(void)
{
    fk_error *error = begin();
    fk_run_desc run = run_desc();
    fk_tensor_destroy(playground.result);
    playground.result = fk_kernel_run(playground.kernel, &run, error);
    if (!playground.result)
        return NULL;

    size_t size = fk_shape_count(fk_tensor_spec(playground.result)->shape) * sizeof(float);
    playground.pixels = resize(playground.pixels, size, error);
    return fk_tensor_read(playground.result, playground.pixels, size, error) ? playground.pixels
                                                                             : NULL;
}

/* Makes the last result the input A. It stays on the GPU. */
EMSCRIPTEN_KEEPALIVE void playground_keep(void)
{
    fk_tensor_destroy(playground.input);
    playground.input = playground.result;
    playground.result = NULL;
}
