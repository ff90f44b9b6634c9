/* Usage: write-layers RENDERER FOLDER
 *
 * Plans layers of a spread of shapes for a device, without one, and writes their shaders as Mesa
 * captures them. A block kernel is also written with each other height. For each file, it prints
 * the layer, the dispatch's number, the rows of a block and of the output (or zeros), its form, and
 * the path. */
#include <stdio.h>
#include <stdlib.h>

#include "graph/plan/plan.h"
#include "layout/layout.h"

typedef struct Layer {
    const char *name, *type;
    Dims x, w; /* A pool has no weights. */
    int window, stride, groups;
    bool transposes_w;
    bool is_inner; /* It reads the blocks of a layer before, and is normalised and clipped. */
} Layer;

/* clang-format off */
#define CONV(channels, side, features, size) \
    "Conv", {4, {1, channels, side, side}}, {4, {features, channels, size, size}}, .window = size
#define DEPTHWISE(channels, side, size) \
    "Conv", {4, {1, channels, side, side}}, {4, {channels, 1, size, size}}, .window = size, \
    .groups = channels

static const Layer layers[] = {
    {"matmul-256", "MatMul", {2, {256, 256}}, .w = {2, {256, 256}}},
    {"matmul-odd", "MatMul", {2, {197, 383}}, .w = {2, {383, 101}}},
    {"matmul-batch", "MatMul", {3, {6, 50, 64}}, .w = {3, {6, 64, 50}}},
    {"matmul-long", "MatMul", {2, {12, 4100}}, .w = {2, {4100, 40}}},
    {"matvec", "MatMul", {2, {1, 1024}}, .w = {2, {1024, 1000}}},
    {"gemm", "Gemm", {2, {64, 512}}, {2, {300, 512}}, .transposes_w = true},
    {"conv1x1", CONV(128, 28, 128, 1)},
    {"conv1x1-odd", CONV(30, 19, 21, 1)},
    {"conv1x1-strided", CONV(64, 56, 128, 1), .stride = 2},
    {"conv3x3", CONV(32, 56, 32, 3)},
    {"conv3x3-deep", CONV(256, 7, 256, 3)},
    {"conv3x3-strided", CONV(3, 224, 32, 3), .stride = 2},
    {"conv5x5", CONV(16, 33, 24, 5)},
    {"conv7x7-strided", CONV(3, 224, 64, 7), .stride = 2},
    {"depthwise3x3", DEPTHWISE(128, 56, 3)},
    {"depthwise3x3-strided", DEPTHWISE(96, 112, 3), .stride = 2},
    {"depthwise5x5", DEPTHWISE(72, 27, 5)},
    {"inner-conv1x1", CONV(144, 56, 24, 1), .is_inner = true},
    {"inner-conv1x1-small", CONV(160, 7, 960, 1), .is_inner = true},
    {"inner-conv3x3", CONV(64, 30, 64, 3), .is_inner = true},
    {"inner-depthwise3x3", DEPTHWISE(384, 14, 3), .is_inner = true},
    {"inner-depthwise3x3-small", DEPTHWISE(960, 7, 3), .is_inner = true},
    {"maxpool2x2", "MaxPool", {4, {1, 64, 56, 56}}, .window = 2, .stride = 2},
    {"maxpool3x3", "MaxPool", {4, {1, 64, 112, 112}}, .window = 3, .stride = 2},
    {"maxpool5x5", "MaxPool", {4, {1, 32, 20, 20}}, .window = 5},
    {"maxpool13x13", "MaxPool", {4, {1, 32, 20, 20}}, .window = 13},
    {"averagepool3x3", "AveragePool", {4, {1, 64, 35, 35}}, .window = 3},
    {"averagepool5x5", "AveragePool", {4, {1, 48, 17, 17}}, .window = 5, .stride = 3},
    {"globalpool", "GlobalAveragePool", .x = {4, {1, 1280, 7, 7}}},
};
/* clang-format on */

static fk_error error;

static void insist(bool has_worked)
{
    if (!has_worked) {
        fprintf(stderr, "%s\n", error.message);
        exit(EXIT_FAILURE);
    }
}

static fk_value *apply(fk_graph *graph, fk_op_desc desc)
{
    return fk_graph_op(graph, &desc, &error);
}

static fk_value *add_constant(fk_graph *graph, const Dims *dims)
{
    float *zeros = calloc(fk_dims_count(dims), sizeof *zeros);
    fk_value *value =
        fk_graph_constant(graph, &(fk_value_desc){fk_dims_shape(dims), .data = zeros}, &error);
    free(zeros);
    return value;
}

static fk_value *add_layer_before(fk_graph *graph, fk_value *x, int channels)
{
    fk_value *w = add_constant(graph, &(Dims){4, {channels, channels, 1, 1}});
    return apply(graph, (fk_op_desc){"Conv", .inputs = FK_VALUES(x, w)});
}

static fk_value *normalise_and_clip(fk_graph *graph, fk_value *y, int channels)
{
    fk_value *inputs[5] = {y};
    for (size_t i = 1; i < COUNT_OF(inputs); i++)
        inputs[i] = add_constant(graph, &(Dims){1, {channels}});
    y = apply(graph, (fk_op_desc){"BatchNormalization", .inputs = {inputs, COUNT_OF(inputs)}});
    fk_value *low = add_constant(graph, &(Dims){0}), *high = add_constant(graph, &(Dims){0});
    return apply(graph, (fk_op_desc){"Clip", .inputs = FK_VALUES(y, low, high)});
}

/* A convolution has a bias and a Relu after it, as in a network. */
static void build(fk_graph *graph, const Layer *layer)
{
    int64_t size = layer->window, pad = (size - 1) / 2, stride = layer->stride ? layer->stride : 1;
    fk_attribute attributes[] = {{"kernel_shape", FK_INTS(size, size)},
                                 {"pads", FK_INTS(pad, pad, pad, pad)},
                                 {"strides", FK_INTS(stride, stride)},
                                 {"group", FK_INTS(layer->groups)}};
    fk_attribute transposed = {"transB", FK_INTS(1)};
    bool is_conv = layer->w.rank == 4;
    fk_value *inputs[3] = {
        fk_graph_input(graph, &(fk_value_desc){.shape = fk_dims_shape(&layer->x)}, &error)};
    if (layer->is_inner)
        inputs[0] = add_layer_before(graph, inputs[0], layer->x.sizes[1]);
    fk_op_desc desc = {layer->type, .inputs = {inputs, 1}};
    if (layer->w.rank)
        inputs[desc.inputs.count++] = add_constant(graph, &layer->w);
    if ((is_conv && !layer->is_inner) || layer->transposes_w)
        inputs[desc.inputs.count++] = add_constant(graph, &(Dims){1, {layer->w.sizes[0]}});
    desc.attributes = layer->transposes_w ? &transposed : size ? attributes : NULL;
    desc.attribute_count = layer->transposes_w ? 1 : size ? 3 + (layer->groups > 0) : 0;
    fk_value *y = apply(graph, desc);
    if (layer->is_inner)
        y = normalise_and_clip(graph, y, layer->w.sizes[0]);
    else if (is_conv)
        y = apply(graph, (fk_op_desc){"Relu", .inputs = FK_VALUES(y)});
    insist(fk_graph_output(graph, y, &error));
}

typedef struct Writer {
    const char *folder, *layer;
    size_t dispatch;
    int rows, all_rows;
} Writer;

static void write_shader(Writer writer, const char *form, const fk_shader *shader)
{
    char path[FILENAME_MAX];
    snprintf(path, sizeof path, "%s/%s.%zu.%s%d.shader_test", writer.folder, writer.layer,
             writer.dispatch, form, writer.rows);
    FILE *file = fopen(path, "w");
    if (!file || fprintf(file, "[fragment shader]\n%s", shader->fragment) < 0 || fclose(file)) {
        perror(path);
        exit(EXIT_FAILURE);
    }
    printf("%s\t%zu\t%d\t%d\t%s\t%s\n", writer.layer, writer.dispatch, writer.rows, writer.all_rows,
           form, path);
}

/* As a program that several shapes share. */
static void write_shared(Writer writer, const GraphPlan *plan)
{
    fk_generate_desc desc = plan->plan.dispatches.items[writer.dispatch]->desc;
    desc.uniform_sizes = true;
    fk_shader *shader = fk_generator_run(plan->plan.generator, &desc, 0, false, &error);
    insist(shader);
    write_shader(writer, "shared", shader);
    fk_shader_destroy(shader);
}

static void write_other_heights(Writer writer, const fk_graph *graph, Fallbacks chosen)
{
    const Dims *dims = &chosen.block->view.dims;
    int quad_axis = fk_quad_axis(chosen.block->node->hints.blocks, fk_dims_shape(dims));
    Retreat *retreats = calloc(graph->values.count, sizeof *retreats);
    insist(retreats);
    for (writer.rows = 1; writer.rows <= graph->generator->profile->limits.outputs; writer.rows++) {
        if (writer.rows == chosen.rows || quad_axis == dims->rank - 2 ||
            writer.rows > writer.all_rows)
            continue;
        GraphPlan plan = {0};
        retreats[chosen.block->number].rows = writer.rows;
        insist(fk_plan_graph(&plan, graph, (PlanRequest){.retreats = retreats}, &error));
        write_shader(writer, "other", plan.plan.dispatches.items[writer.dispatch]->shader);
        fk_plan_free(&plan.plan);
    }
    free(retreats);
}

static void write_layer(Generator *generator, const char *folder, const Layer *layer)
{
    fk_graph graph = {0};
    GraphPlan plan = {0};
    insist(fk_graph_open(&graph, generator, NULL, NULL, &error));
    build(&graph, layer);
    insist(fk_plan_graph(&plan, &graph, (PlanRequest){0}, &error));
    /* What comes before an inner layer is of no interest. */
    for (size_t i = layer->is_inner ? plan.fallbacks.count - 1 : 0; i < plan.fallbacks.count; i++) {
        Fallbacks chosen = plan.fallbacks.items[i];
        const Dims *dims = chosen.block ? &chosen.block->view.dims : NULL;
        Writer writer = {folder, layer->name, i, chosen.rows,
                         dims ? dims->sizes[dims->rank - 2] : 0};
        write_shader(writer, "chosen", plan.plan.dispatches.items[i]->shader);
        if (!chosen.block)
            write_shared(writer, &plan);
        if (chosen.block && layer->w.rank && chosen.block->node->input_count == 2)
            write_other_heights(writer, &graph, chosen);
    }
    fk_plan_free(&plan.plan);
    fk_graph_close(&graph);
}

int main(int argc, char **argv)
{
    if (argc != 3) {
        fputs("usage: write-layers RENDERER FOLDER\n", stderr);
        return EXIT_FAILURE;
    }
    const fk_limits limits = {4096, .inputs = 16, .outputs = MAX_LAYERS, .renderer = argv[1]};
    DeviceProfile profile = {FK_TARGET_ES300, fk_limits_resolve(&limits, FK_TARGET_ES300),
                             .traits = fk_device_traits(argv[1])};
    for (fk_format format = FK_FORMAT_R32F; format <= FK_FORMAT_RGBA8; format++)
        profile.has_format[format] = true;
    Generator generator = {.profile = &profile};
    for (size_t i = 0; i < COUNT_OF(layers); i++)
        write_layer(&generator, argv[2], &layers[i]);
    fk_generator_free(&generator);
    return EXIT_SUCCESS;
}
