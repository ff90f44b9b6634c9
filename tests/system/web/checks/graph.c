/* A small classifier, Conv + Relu + MaxPool + Flatten + MatMul + Softmax, against the CPU. */
#include <math.h>
#include <string.h>

#include "expect.h"

/* Large enough that both products are computed in blocks, where the device allows. */
enum { CHANNELS = 6, SIDE = 16, FILTERS = 10, WINDOW = 3, CLASSES = 30 };
enum { POOLED = SIDE / 2, FEATURES = FILTERS * POOLED * POOLED };

typedef struct Network {
    float picture[CHANNELS][SIDE][SIDE];
    float filters[FILTERS][CHANNELS][WINDOW][WINDOW], biases[FILTERS];
    float weights[FEATURES][CLASSES];
} Network;

static Network make_network(void)
{
    union {
        Network network;
        float values[sizeof(Network) / sizeof(float)];
    } all;
    uint32_t state = 1;
    for (size_t i = 0; i < COUNT_OF(all.values); i++) {
        state = state * 1664525 + 1013904223;
        all.values[i] = (float)(state >> 16) / 131072 - 0.25f;
    }
    return all.network;
}

static double convolve(const Network *network, int filter, int y, int x)
{
    double sum = network->biases[filter];
    for (int channel = 0; channel < CHANNELS; channel++) {
        for (int i = 0; i < WINDOW * WINDOW; i++) {
            int row = y + i / WINDOW - 1, column = x + i % WINDOW - 1;
            if (row >= 0 && row < SIDE && column >= 0 && column < SIDE)
                sum += network->picture[channel][row][column] *
                       network->filters[filter][channel][i / WINDOW][i % WINDOW];
        }
    }
    return sum;
}

static void classify_on_cpu(const Network *network, float odds[CLASSES])
{
    double scores[CLASSES] = {0}, total = 0;
    for (int i = 0; i < FEATURES; i++) {
        int filter = i / (POOLED * POOLED), y = i / POOLED % POOLED * 2, x = i % POOLED * 2;
        double feature = 0;
        for (int corner = 0; corner < 4; corner++)
            feature = fmax(feature, convolve(network, filter, y + corner / 2, x + corner % 2));
        for (int k = 0; k < CLASSES; k++)
            scores[k] += feature * network->weights[i][k];
    }
    for (int k = 0; k < CLASSES; k++)
        total += exp(scores[k]);
    for (int k = 0; k < CLASSES; k++)
        odds[k] = (float)(exp(scores[k]) / total);
}

static fk_value *constant(fk_graph *graph, fk_shape shape, const void *data, fk_error *error)
{
    return fk_graph_constant(graph, &(fk_value_desc){.shape = shape, .data = data}, error);
}

static fk_value *op(fk_graph *graph, const char *type, fk_values inputs,
                    const fk_attribute *attributes, size_t count, fk_error *error)
{
    fk_op_desc desc = {
        .type = type, .inputs = inputs, .attributes = attributes, .attribute_count = count};
    return fk_graph_op(graph, &desc, error);
}

static fk_value *add_layers(fk_graph *graph, const Network *network, fk_value *x, fk_error *error)
{
    const fk_attribute padded[] = {{.name = "pads", FK_INTS(1, 1, 1, 1)}};
    const fk_attribute halved[] = {{.name = "kernel_shape", FK_INTS(2, 2)},
                                   {.name = "strides", FK_INTS(2, 2)}};
    fk_value *filters =
        constant(graph, FK_SHAPE(FILTERS, CHANNELS, WINDOW, WINDOW), network->filters, error);
    fk_value *biases = constant(graph, FK_SHAPE(FILTERS), network->biases, error);
    fk_value *weights = constant(graph, FK_SHAPE(FEATURES, CLASSES), network->weights, error);
    x = op(graph, "Conv", FK_VALUES(x, filters, biases), padded, COUNT_OF(padded), error);
    x = op(graph, "Relu", FK_VALUES(x), NULL, 0, error);
    x = op(graph, "MaxPool", FK_VALUES(x), halved, COUNT_OF(halved), error);
    x = op(graph, "Flatten", FK_VALUES(x), NULL, 0, error);
    x = op(graph, "MatMul", FK_VALUES(x, weights), NULL, 0, error);
    return op(graph, "Softmax", FK_VALUES(x), NULL, 0, error);
}

static void expect_same_odds(const fk_device_desc *desc)
{
    Network network = make_network();
    float wanted[CLASSES], found[CLASSES] = {0};
    classify_on_cpu(&network, wanted);

    fk_error error = {0};
    fk_device *device = fk_device_create(desc, &error);
    fk_graph *graph = fk_graph_create(device, NULL, &error);
    fk_value *x =
        fk_graph_input(graph, &(fk_value_desc){.shape = FK_SHAPE(1, CHANNELS, SIDE, SIDE)}, &error);
    fk_value *y = add_layers(graph, &network, x, &error);
    fk_graph_output(graph, y, &error);
    fk_tensor_write(fk_graph_tensor(graph, x, &error), network.picture, sizeof network.picture,
                    &error);
    fk_graph_run(graph, &error);
    fk_tensor_read(fk_graph_tensor(graph, y, &error), found, sizeof found, &error);
    EXPECT_STATUS(&error, FK_OK);
    EXPECT_NEAR(found, wanted, CLASSES, 1e-5);
    fk_device_info info = {0};
    fk_device_get_info(device, &info, NULL);
    if (info.limits.outputs > 1 && !info.limits.no_float_textures) {
        const char *plan = fk_graph_plan(graph, NULL, NULL);
        EXPECT(plan && strstr(plan, " layers"));
    }
    fk_graph_destroy(graph);
    fk_device_destroy(device);
}

CHECK(a_graph_matches_the_cpu)
{
    expect_same_odds(&(fk_device_desc){.target = target_of(webgl)});
}

CHECK(a_graph_matches_the_cpu_without_float_textures)
{
    expect_same_odds(
        &(fk_device_desc){.target = target_of(webgl), .limits.no_float_textures = true});
}

/* Its tuned kernel draws bytes, in layers where there are several targets. */
CHECK(a_quantised_product_matches_the_cpu_without_float_textures)
{
    enum { ROWS = 23, LENGTH = 37, COLUMNS = 30, STEP = 16 };
    static float given[ROWS][LENGTH], wanted[ROWS][COLUMNS], found[ROWS][COLUMNS];
    static int8_t weights[LENGTH][COLUMNS];
    for (int i = 0; i < ROWS * COLUMNS; i++) {
        int row = i / COLUMNS, column = i % COLUMNS, sum = 0;
        for (int k = 0; k < LENGTH; k++) {
            given[row][k] = (float)((row * 5 + k) % 13);
            weights[k][column] = (int8_t)((k * 7 + column) % 9 - 3);
            sum += (int)given[row][k] * weights[k][column];
        }
        wanted[row][column] = fminf(fmaxf(rintf((float)sum / STEP), 0), 255) * STEP;
    }

    fk_error error = {0};
    fk_device *device = fk_device_create(
        &(fk_device_desc){.target = target_of(webgl), .limits.no_float_textures = true}, &error);
    fk_graph *graph = fk_graph_create(device, NULL, &error);
    fk_value *one = constant(graph, FK_SHAPE(1), (const float[]){1}, &error);
    fk_value *step = constant(graph, FK_SHAPE(1), (const float[]){STEP}, &error);
    fk_value *x = fk_graph_input(graph, &(fk_value_desc){.shape = FK_SHAPE(ROWS, LENGTH)}, &error);
    fk_value_desc bytes = {
        .shape = FK_SHAPE(LENGTH, COLUMNS), .type = FK_TYPE_INT8, .data = weights};
    fk_value *w = fk_graph_constant(graph, &bytes, &error);
    w = op(graph, "DequantizeLinear", FK_VALUES(w, one), NULL, 0, &error);
    fk_value *y = op(graph, "QuantizeLinear", FK_VALUES(x, one), NULL, 0, &error);
    y = op(graph, "DequantizeLinear", FK_VALUES(y, one), NULL, 0, &error);
    y = op(graph, "MatMul", FK_VALUES(y, w), NULL, 0, &error);
    y = op(graph, "QuantizeLinear", FK_VALUES(y, step), NULL, 0, &error);
    y = op(graph, "DequantizeLinear", FK_VALUES(y, step), NULL, 0, &error);
    fk_graph_output(graph, y, &error);
    fk_tensor_write(fk_graph_tensor(graph, x, &error), given, sizeof given, &error);
    fk_graph_run(graph, &error);
    fk_tensor_read(fk_graph_tensor(graph, y, &error), found, sizeof found, &error);
    EXPECT_STATUS(&error, FK_OK);
    EXPECT_NEAR(found[0], wanted[0], ROWS * COLUMNS, 0);
    const char *plan = fk_graph_plan(graph, NULL, NULL);
    EXPECT(plan && strstr(plan, "quads u8") && strstr(plan, "tuned"));
    fk_graph_destroy(graph);
    fk_device_destroy(device);
}

/* The table of this Resize has 2^30 entries of 4 bytes, which a size_t of 32 bits counts as 0. */
CHECK(a_graph_refuses_what_32_bits_cannot_count)
{
    fk_error error = {0};
    fk_device *device = create_device(webgl, &error);
    fk_graph *graph = fk_graph_create(device, NULL, &error);
    fk_value *x = fk_graph_input(graph, &(fk_value_desc){.shape = FK_SHAPE(2)}, &error);
    fk_value *scales = constant(graph, FK_SHAPE(1), (const float[]){0x1p29f}, &error);
    EXPECT_STATUS(&error, FK_OK);
    op(graph, "Resize", FK_VALUES(x, NULL, scales), NULL, 0, &error);
    EXPECT_STATUS(&error, FK_ERROR_LIMIT);
    fk_graph_destroy(graph);
    fk_device_destroy(device);
}
