/* Live reaction-diffusion in a GLFW window. The simulation stays on the GPU, and fragkit draws
 * its picture into the window.
 *
 *     sample-reaction-window                       runs until the window is closed
 *     sample-reaction-window FRAMES screenshot.png saves what the window then shows */
#include <stdio.h>
#include <stdlib.h>

#define GLFW_INCLUDE_ES3
#include <GLFW/glfw3.h>

#include <fragkit/transfer.h>

#include "files.h"

enum { GRID = 192, ZOOM = 3, STEPS_PER_FRAME = 20 };

typedef struct Simulation {
    fk_kernel *seed, *step, *colour;
    fk_tensor *fields[2][2]; /* U and V, now and next */
    fk_tensor *picture;
} Simulation;

static fk_kernel *load(fk_device *device, const char *source, fk_names inputs, fk_error *error)
{
    const fk_kernel_desc desc = {
        .source = source, .inputs = inputs, .preprocess.include_paths = FK_NAMES(KERNEL_FOLDER)};
    return fk_kernel_create(device, &desc, error);
}

static void start(Simulation *s, fk_device *device, fk_error *error)
{
    s->seed = load(device, "@include \"gray-scott-seed.glsl\"", (fk_names){0}, error);
    s->step = load(device, "@include \"gray-scott.glsl\"", FK_NAMES("U", "V"), error);
    s->colour = load(device, "@include \"gray-scott-colour.glsl\"", FK_NAMES("V"), error);

    const fk_tensor_desc field = {.shape = FK_SHAPE(GRID, GRID)};
    const fk_tensor_desc picture = {.shape = FK_SHAPE(GRID, GRID, 3), .storage = FK_STORAGE_UNORM8};
    for (int i = 0; i < 4; i++)
        s->fields[i / 2][i % 2] = fk_tensor_create(device, &field, error);
    s->picture = fk_tensor_create(device, &picture, error);
    fk_kernel_run_into(s->seed, &(fk_run_desc){.outputs = {s->fields[0], 2}}, error);
}

/* The count of steps is even, so the newest fields end up in the first pair. */
static bool advance(Simulation *s, fk_error *error)
{
    for (int i = 0; i < STEPS_PER_FRAME; i++)
        fk_kernel_run_into(
            s->step,
            &(fk_run_desc){.inputs = {s->fields[i % 2], 2}, .outputs = {s->fields[1 - i % 2], 2}},
            error);
    return fk_kernel_run_into(
        s->colour,
        &(fk_run_desc){.inputs = FK_TENSORS(s->fields[0][1]), .outputs = FK_TENSORS(s->picture)},
        error);
}

static void stop(Simulation *s)
{
    fk_tensor_destroy(s->picture);
    for (int i = 0; i < 4; i++)
        fk_tensor_destroy(s->fields[i / 2][i % 2]);
    fk_kernel_destroy(s->colour);
    fk_kernel_destroy(s->step);
    fk_kernel_destroy(s->seed);
}

/* A picture's row 0 is its top, and the window's is its bottom. */
static void save_screenshot(int width, int height, const char *path, fk_error *error)
{
    HostTensor screenshot = {0};
    uint8_t *row = calloc((size_t)width, 4);
    if (row && host_tensor_create(&screenshot, FK_SHAPE(height, width, 3), FK_FLOAT32, error)) {
        for (int y = 0; y < height; y++) {
            glReadPixels(0, height - 1 - y, width, 1, GL_RGBA, GL_UNSIGNED_BYTE, row);
            for (int x = 0; x < width; x++)
                for (int c = 0; c < 3; c++)
                    screenshot.floats[(y * width + x) * 3 + c] = (float)row[x * 4 + c] / 255;
        }
        host_tensor_save(&screenshot, path, error);
    }
    host_tensor_free(&screenshot);
    free(row);
}

static void animate(GLFWwindow *window, long frames, const char *screenshot, fk_error *error)
{
    fk_device *device = fk_device_create(
        &(fk_device_desc){.context = FK_CONTEXT_HOST, .load = glfwGetProcAddress}, error);
    Simulation simulation;
    start(&simulation, device, error);

    for (long frame = 1; !glfwWindowShouldClose(window) && advance(&simulation, error); frame++) {
        int width, height;
        glfwGetFramebufferSize(window, &width, &height);
        fk_tensor_show(simulation.picture, &(fk_show_desc){.width = width, .height = height},
                       error);
        if (screenshot && frame >= frames) {
            save_screenshot(width, height, screenshot, error);
            break;
        }
        glfwSwapBuffers(window);
        glfwPollEvents();
    }
    stop(&simulation);
    fk_device_destroy(device);
}

static void report(int code, const char *description)
{
    fprintf(stderr, "GLFW error 0x%X: %s\n", code, description);
}

int main(int argc, char **argv)
{
    if (argc != 1 && argc != 3) {
        fprintf(stderr, "usage: %s [FRAMES SCREENSHOT.png]\n", argv[0]);
        return 2;
    }
    glfwSetErrorCallback(report);
    if (!glfwInit())
        return 1;
    glfwWindowHint(GLFW_CLIENT_API, GLFW_OPENGL_ES_API);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    GLFWwindow *window = glfwCreateWindow(GRID * ZOOM, GRID * ZOOM, "Gray-Scott", NULL, NULL);
    fk_error error = {0};
    if (window) {
        glfwMakeContextCurrent(window);
        glfwSwapInterval(1);
        animate(window, argc == 3 ? strtol(argv[1], NULL, 10) : 0, argc == 3 ? argv[2] : NULL,
                &error);
    }
    if (error.status)
        fprintf(stderr, "%s\n", error.message);
    glfwTerminate();
    return !window || error.status != FK_OK;
}
