/* Finds the faces in a photograph, and frames them. Four kernels, an operator and a model make one
 * graph, so nothing comes back to the host before the result.
 *
 *     sample-faces ultraface.onnx photo.jpg faces.png */
#include <stdio.h>

#include <fragkit/onnx.h>

#include "files.h"

enum { MOST_FACES = 32 };
enum { FIT, STRONGEST, PLACE, DRAW, KERNEL_COUNT };

typedef struct Finder {
    fk_model *model;
    fk_kernel *kernels[KERNEL_COUNT];
    fk_graph *graph;
    fk_value *photo, *scores, *boxes, *framed;
} Finder;

static void load_kernels(Finder *finder, fk_device *device, fk_error *error)
{
    const fk_kernel_desc descs[KERNEL_COUNT] = {
        [FIT] = {.source = "@include \"fit.glsl\"", .inputs = FK_NAMES("Photo")},
        [STRONGEST] = {.source = "@include \"strongest.glsl\"",
                       .inputs = FK_NAMES("Scores", "Boxes")},
        [PLACE] = {.source = "@include \"place.glsl\"",
                   .inputs = FK_NAMES("Photo", "Boxes", "Chosen")},
        [DRAW] = {.source = "@include \"draw.glsl\"",
                  .inputs = FK_NAMES("Photo", "Scores", "Boxes")},
    };
    for (int i = 0; i < KERNEL_COUNT; i++) {
        fk_kernel_desc desc = descs[i];
        desc.preprocess.include_paths = FK_NAMES(KERNEL_FOLDER);
        finder->kernels[i] = fk_kernel_create(device, &desc, error);
    }
}

static fk_value *apply(Finder *finder, int kernel, fk_values inputs, fk_error *error)
{
    const fk_node_desc node = {.kernel = finder->kernels[kernel], .inputs = inputs};
    return fk_graph_kernel(finder->graph, &node, error);
}

static void build(Finder *finder, fk_shape shape, fk_error *error)
{
    fk_graph *graph = finder->graph;
    fk_value *photo = fk_graph_input(graph, &(fk_value_desc){.shape = shape}, error);
    fk_value *fitted = apply(finder, FIT, FK_VALUES(photo), error);

    fk_value *offered[2] = {0}; /* scores and boxes */
    fk_graph_model(graph, finder->model, FK_VALUES(fitted), offered, 2, error);

    fk_value *kept = apply(finder, STRONGEST, (fk_values){offered, 2}, error);
    const fk_value_desc count = {FK_SHAPE(1), FK_TYPE_INT64, .data = &(int64_t){MOST_FACES}};
    const fk_op_desc top = {"TopK",
                            .inputs = FK_VALUES(kept, fk_graph_constant(graph, &count, error))};
    fk_value *best[2] = {0}; /* scores and places */
    fk_graph_op_many(graph, &top, best, 2, error);

    finder->photo = photo;
    finder->scores = best[0];
    finder->boxes = apply(finder, PLACE, FK_VALUES(photo, offered[1], best[1]), error);
    finder->framed = apply(finder, DRAW, FK_VALUES(photo, finder->scores, finder->boxes), error);
    fk_graph_output(graph, finder->scores, error);
    fk_graph_output(graph, finder->boxes, error);
    fk_graph_output(graph, finder->framed, error);
}

static void find_faces(Finder *finder, const HostTensor *photo, HostTensor *framed, fk_error *error)
{
    fk_graph *graph = finder->graph;
    fk_tensor_write(fk_graph_tensor(graph, finder->photo, error), photo->data,
                    host_tensor_bytes(photo), error);
    fk_graph_run(graph, error);

    float scores[MOST_FACES] = {0}, boxes[MOST_FACES][4] = {{0}};
    fk_tensor_read(fk_graph_tensor(graph, finder->scores, error), scores, sizeof scores, error);
    fk_tensor_read(fk_graph_tensor(graph, finder->boxes, error), boxes, sizeof boxes, error);
    if (host_tensor_create(framed, fk_value_shape(finder->framed), FK_FLOAT32, error))
        fk_tensor_read(fk_graph_tensor(graph, finder->framed, error), framed->data,
                       host_tensor_bytes(framed), error);
    for (int i = 0; !error->status && i < MOST_FACES && scores[i] > 0; i++)
        printf("a face from %.0f, %.0f to %.0f, %.0f, with a score of %.3f\n", boxes[i][0],
               boxes[i][1], boxes[i][2], boxes[i][3], scores[i]);
}

int main(int argc, char **argv)
{
    if (argc != 4) {
        fputs("usage: sample-faces ultraface.onnx PHOTO OUT.png\n", stderr);
        return 2;
    }
    fk_error error = {0};
    HostTensor photo = {0}, framed = {0};
    host_tensor_load(&photo, argv[2], &error);
    fk_device *device = fk_device_create(NULL, &error);
    Finder finder = {.model = fk_model_load(device, &(fk_model_desc){.path = argv[1]}, &error),
                     .graph = fk_graph_create(device, NULL, &error)};
    load_kernels(&finder, device, &error);
    build(&finder, host_tensor_shape(&photo), &error);
    find_faces(&finder, &photo, &framed, &error);
    if (!host_tensor_save(&framed, argv[3], &error))
        fprintf(stderr, "%s\n", error.message);

    fk_graph_destroy(finder.graph);
    for (int i = 0; i < KERNEL_COUNT; i++)
        fk_kernel_destroy(finder.kernels[i]);
    fk_model_destroy(finder.model);
    fk_device_destroy(device);
    host_tensor_free(&photo);
    host_tensor_free(&framed);
    return error.status != FK_OK;
}
