/* Stable fluids: the kernels of this folder as one graph, which is run once for each step.
 *
 *     sample-fluid STEPS dye.png */
#include <stdio.h>
#include <stdlib.h>

#include <fragkit/graph.h>

#include "files.h"

enum { HEIGHT = 160, WIDTH = 256, JACOBI_ITERATIONS = 20 };
enum { JETS, BANDS, ADVECT, DIVERGENCE, JACOBI, PROJECT, CARRY, KERNEL_COUNT };
enum { VELOCITY, PRESSURE, DYE, FIELD_COUNT };

typedef struct Fluid {
    fk_kernel *kernels[KERNEL_COUNT];
    fk_graph *graph;
    fk_value *before[FIELD_COUNT], *after[FIELD_COUNT];
    fk_tensor *fields[2][FIELD_COUNT]; /* Each step reads one set and writes the other. */
} Fluid;

static void load_kernels(Fluid *fluid, fk_device *device, fk_error *error)
{
    const fk_kernel_desc descs[KERNEL_COUNT] = {
        [JETS] = {.source = "@include \"scene/jets.glsl\""},
        [BANDS] = {.source = "@include \"scene/bands.glsl\""},
        [ADVECT] = {.source = "@include \"advect.glsl\"", .inputs = FK_NAMES("V", "Force")},
        [DIVERGENCE] = {.source = "@include \"divergence.glsl\"", .inputs = FK_NAMES("V")},
        [JACOBI] = {.source = "@include \"jacobi.glsl\"", .inputs = FK_NAMES("Divergence", "P")},
        [PROJECT] = {.source = "@include \"project.glsl\"", .inputs = FK_NAMES("V", "P")},
        [CARRY] = {.source = "@include \"dye.glsl\"", .inputs = FK_NAMES("V", "Dye")},
    };
    for (int i = 0; i < KERNEL_COUNT; i++) {
        fk_kernel_desc desc = descs[i];
        desc.preprocess.include_paths = FK_NAMES(KERNEL_FOLDER);
        fluid->kernels[i] = fk_kernel_create(device, &desc, error);
    }
}

static fk_value *apply(Fluid *fluid, int kernel, fk_values inputs, fk_error *error)
{
    const fk_node_desc node = {.kernel = fluid->kernels[kernel], .inputs = inputs};
    return fk_graph_kernel(fluid->graph, &node, error);
}

static void build_step(Fluid *fluid, fk_error *error)
{
    fk_value *v = fluid->before[VELOCITY], *p = fluid->before[PRESSURE];
    /* It has no inputs and no uniforms, so the graph computes it only once. */
    const fk_node_desc jets = {.kernel = fluid->kernels[JETS], .shape = FK_SHAPE(HEIGHT, WIDTH, 2)};
    fk_value *force = fk_graph_kernel(fluid->graph, &jets, error);

    v = apply(fluid, ADVECT, FK_VALUES(v, force), error);
    fk_value *divergence = apply(fluid, DIVERGENCE, FK_VALUES(v), error);
    for (int i = 0; i < JACOBI_ITERATIONS; i++)
        p = apply(fluid, JACOBI, FK_VALUES(divergence, p), error);
    v = apply(fluid, PROJECT, FK_VALUES(v, p), error);

    fluid->after[VELOCITY] = v;
    fluid->after[PRESSURE] = p;
    fluid->after[DYE] = apply(fluid, CARRY, FK_VALUES(v, fluid->before[DYE]), error);
    for (int i = 0; i < FIELD_COUNT; i++)
        fk_graph_output(fluid->graph, fluid->after[i], error);
}

static void start(Fluid *fluid, fk_device *device, fk_error *error)
{
    const fk_shape shapes[FIELD_COUNT] = {[VELOCITY] = FK_SHAPE(HEIGHT, WIDTH, 2),
                                          [PRESSURE] = FK_SHAPE(HEIGHT, WIDTH),
                                          [DYE] = FK_SHAPE(HEIGHT, WIDTH, 3)};
    load_kernels(fluid, device, error);
    fluid->graph = fk_graph_create(device, NULL, error);
    for (int i = 0; i < FIELD_COUNT; i++) {
        fluid->before[i] =
            fk_graph_input(fluid->graph, &(fk_value_desc){.shape = shapes[i]}, error);
        for (int set = 0; set < 2; set++)
            fluid->fields[set][i] =
                fk_tensor_create(device, &(fk_tensor_desc){.shape = shapes[i]}, error);
    }
    build_step(fluid, error);
    fk_kernel_run_into(fluid->kernels[BANDS],
                       &(fk_run_desc){.outputs = FK_TENSORS(fluid->fields[0][DYE])}, error);
}

static bool advance(Fluid *fluid, int from, fk_error *error)
{
    for (int i = 0; i < FIELD_COUNT; i++) {
        fk_graph_bind(fluid->graph, fluid->before[i], fluid->fields[from][i], error);
        fk_graph_bind(fluid->graph, fluid->after[i], fluid->fields[1 - from][i], error);
    }
    return fk_graph_run(fluid->graph, error);
}

static void save(fk_tensor *dye, const char *path, fk_error *error)
{
    HostTensor picture = {0};
    if (host_tensor_create(&picture, FK_SHAPE(HEIGHT, WIDTH, 3), FK_FLOAT32, error) &&
        fk_tensor_read(dye, picture.data, host_tensor_bytes(&picture), error))
        host_tensor_save(&picture, path, error);
    host_tensor_free(&picture);
}

static void stop(Fluid *fluid)
{
    fk_graph_destroy(fluid->graph);
    for (int i = 0; i < 2 * FIELD_COUNT; i++)
        fk_tensor_destroy(fluid->fields[i % 2][i / 2]);
    for (int i = 0; i < KERNEL_COUNT; i++)
        fk_kernel_destroy(fluid->kernels[i]);
}

int main(int argc, char **argv)
{
    char *end = NULL;
    long steps = argc == 3 ? strtol(argv[1], &end, 10) : -1;
    if (steps < 0 || end == argv[1] || *end) {
        fprintf(stderr, "usage: %s STEPS DYE.png\n", argv[0]);
        return 2;
    }

    fk_error error = {0};
    fk_device *device = fk_device_create(NULL, &error);
    Fluid fluid;
    start(&fluid, device, &error);
    int newest = 0;
    for (long step = 0; step < steps && advance(&fluid, newest, &error); step++)
        newest = 1 - newest;
    save(fluid.fields[newest][DYE], argv[2], &error);
    if (error.status)
        fprintf(stderr, "%s\n", error.message);
    stop(&fluid);
    fk_device_destroy(device);
    return error.status != FK_OK;
}
