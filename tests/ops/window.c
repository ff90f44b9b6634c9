/* Convolutions and pooling, against plain loops in double precision. */
#include "ops/long_loops.h"

enum { MOST_AXES = FK_MAX_RANK - 2 };
typedef enum Padding { NOTSET, SAME_UPPER, SAME_LOWER, VALID } Padding;

/* The spatial axes of a case. */
typedef struct Geometry {
    Dims input, taps, output;
    int strides[MOST_AXES], dilations[MOST_AXES], pads[2 * MOST_AXES];
    Padding padding;
} Geometry;

static int span(const Geometry *g, int axis)
{
    return (g->taps.sizes[axis] - 1) * g->dilations[axis] + 1;
}

static int padded_end(const Geometry *g, int axis)
{
    return g->input.sizes[axis] + g->pads[g->input.rank + axis];
}

static void split_padding(Geometry *g, int axis, int total)
{
    int half = (int)floor(total / 2.0);
    g->pads[axis] = g->padding == SAME_UPPER ? half : total - half;
    g->pads[g->input.rank + axis] = total - g->pads[axis];
}

static bool is_same(const Geometry *g)
{
    return g->padding == SAME_UPPER || g->padding == SAME_LOWER;
}

/* The input is at least as large as the window, once it is padded. */
static Geometry random_geometry(void)
{
    int rank = one_in(12) ? random_int(4, MOST_AXES) : random_int(1, 3), most = rank > 3 ? 2 : 3;
    Geometry g = {.input = {.rank = rank},
                  .taps = random_dims(rank, rank, most),
                  .output = {.rank = rank},
                  .padding = one_in(2) ? NOTSET : (Padding)random_int(1, 3)};
    for (int axis = 0; axis < rank; axis++) {
        g.strides[axis] = random_int(1, most);
        g.dilations[axis] = rank <= 3 && one_in(3) ? random_int(2, 3) : 1;
        for (int side = 0; side < 2 && g.padding == NOTSET; side++)
            g.pads[side * rank + axis] = random_int(0, g.taps.sizes[axis] - 1);
        int least = span(&g, axis) - g.pads[axis] - g.pads[rank + axis];
        g.input.sizes[axis] = (least > 1 ? least : 1) + random_int(0, rank > 3 ? 1 : 5);
    }
    return g;
}

static void slide(Geometry *g, bool rounds_up)
{
    for (int axis = 0; axis < g->input.rank; axis++) {
        int size = g->input.sizes[axis], stride = g->strides[axis],
            *places = &g->output.sizes[axis];
        if (is_same(g)) {
            *places = (int)ceil((double)size / stride);
            split_padding(g, axis, (int)fmax((*places - 1) * stride + span(g, axis) - size, 0));
            continue;
        }
        double last = (double)(g->pads[axis] + padded_end(g, axis) - span(g, axis)) / stride;
        *places = (int)(rounds_up && g->padding == NOTSET ? ceil(last) : floor(last)) + 1;
        if ((*places - 1) * stride - g->pads[axis] >= size)
            --*places;
    }
}

/* It uses the first four attributes. */
static OpCase case_for(const char *type, const Geometry *g)
{
    static const char *const names[] = {"NOTSET", "SAME_UPPER", "SAME_LOWER", "VALID"};
    int rank = g->input.rank;
    return (OpCase){.type = type,
                    .config = any_budget(),
                    .absolute = 2e-5,
                    .relative = 1e-5,
                    .attributes = {ints_attribute("kernel_shape", g->taps.sizes, rank),
                                   ints_attribute("strides", g->strides, rank),
                                   ints_attribute("dilations", g->dilations, rank),
                                   g->padding == NOTSET
                                       ? ints_attribute("pads", g->pads, 2 * rank)
                                       : (fk_attribute){"auto_pad", .text = names[g->padding]}}};
}

static Dims image(int batch, int channels, Dims spatial)
{
    Dims dims = {spatial.rank + 2, {batch, channels}};
    memcpy(dims.sizes + 2, spatial.sizes, sizeof(int) * (size_t)spatial.rank);
    return dims;
}

/* Where a tap of the window at a place falls: both are row-major offsets, of `places` and of the
 * taps. False if that is outside `plane`. */
static bool tap_index(const Geometry *g, Dims places, size_t place, size_t tap, Dims plane, int *at)
{
    int step[FK_MAX_RANK];
    index_at(places, place, at);
    index_at(g->taps, tap, step);
    bool is_inside = true;
    for (int axis = 0; axis < plane.rank; axis++) {
        at[axis] = at[axis] * g->strides[axis] + step[axis] * g->dilations[axis] - g->pads[axis];
        is_inside = is_inside && at[axis] >= 0 && at[axis] < plane.sizes[axis];
    }
    return is_inside;
}

/* The spatial elements of an item's channel. */
static double *plane_of(const Host *host, int item, int channel)
{
    const int *sizes = host->dims.sizes;
    return host->values +
           host->count / (size_t)(sizes[0] * sizes[1]) * (size_t)(item * sizes[1] + channel);
}

/* Convolution gathers from `wide` into `narrow`; its transpose scatters the other way. */
static void connect(const Geometry *g, double *wide, const double *weights, double *narrow,
                    bool is_transposed)
{
    Dims places = is_transposed ? g->input : g->output,
         plane = is_transposed ? g->output : g->input;
    for (size_t place = 0; place < dims_count(places); place++) {
        for (size_t tap = 0; tap < dims_count(g->taps); tap++) {
            int at[FK_MAX_RANK];
            if (!tap_index(g, places, place, tap, plane, at))
                continue;
            if (is_transposed)
                wide[offset_at(plane, at)] += narrow[place] * weights[tap];
            else
                narrow[place] += wide[offset_at(plane, at)] * weights[tap];
        }
    }
}

static void add_bias(OpCase *test)
{
    Host *y = test->outputs[0];
    int features = y->dims.sizes[1];
    Host *bias = test->inputs[2] = random_host(F32, DIMS(features), -1, 1);
    size_t plane = y->count / (size_t)(y->dims.sizes[0] * features);
    for (size_t i = 0; i < y->count; i++)
        y->values[i] += bias->values[i / plane % (size_t)features];
}

static void expect_convolution(OpCase *test, const Geometry *g, bool is_transposed)
{
    int batch = random_int(1, 2), groups = random_int(1, 3);
    int ins = random_int(1, 3), outs = random_int(1, 3); /* of a group */
    Host *x = test->inputs[0] = random_host(F32, image(batch, groups * ins, g->input), -1, 1);
    Host *w = test->inputs[1] = random_host(F32,
                                            is_transposed ? image(groups * ins, outs, g->taps)
                                                          : image(groups * outs, ins, g->taps),
                                            -1, 1);
    w->constant = one_in(2);
    Host *y = test->outputs[0] = new_host(F32, image(batch, groups * outs, g->output));
    for (int item = 0; item < batch; item++) {
        for (int feature = 0; feature < groups * outs; feature++) {
            for (int k = 0; k < ins; k++) {
                int channel = feature / outs * ins + k;
                double *from = plane_of(x, item, channel), *to = plane_of(y, item, feature);
                if (is_transposed)
                    connect(g, to, plane_of(w, channel, feature % outs), from, true);
                else
                    connect(g, from, plane_of(w, feature, k), to, false);
            }
        }
    }
    if (one_in(2))
        add_bias(test);
    test->attributes[4] = int_attribute("group", groups);
    expect_op(test, HERE);
}

TEST(conv_agrees_with_the_cpu)
{
    FOR_EACH_CASE (number, 14) {
        Geometry g = random_geometry();
        OpCase test = case_for("Conv", &g);
        slide(&g, false);
        expect_convolution(&test, &g, false);
    }
}

TEST(conv_transpose_agrees_with_the_cpu)
{
    FOR_EACH_CASE (number, 12) {
        Geometry g = random_geometry();
        int rank = g.input.rank, extra[MOST_AXES];
        bool is_stated = one_in(3);
        for (int axis = 0; axis < rank; axis++)
            g.input.sizes[axis] = g.taps.sizes[axis] + random_int(0, rank < 3 ? 3 : 0);
        OpCase test = case_for("ConvTranspose", &g);
        for (int axis = 0; axis < rank; axis++) {
            int size = g.input.sizes[axis], *output = &g.output.sizes[axis];
            extra[axis] = random_int(0, g.strides[axis] - 1);
            int full = (size - 1) * g.strides[axis] + span(&g, axis) + extra[axis];
            if (is_stated || is_same(&g)) {
                *output = is_stated ? random_int((full + 1) / 2, full + 2) : size * g.strides[axis];
                split_padding(&g, axis, full - *output);
            } else {
                *output = full - g.pads[axis] - g.pads[rank + axis];
            }
        }
        test.attributes[5] = ints_attribute("output_padding", extra, rank);
        if (is_stated)
            test.attributes[6] = ints_attribute("output_shape", g.output.sizes, rank);
        expect_convolution(&test, &g, true);
    }
}

static bool is_within_padding(const Geometry *g, const int *at)
{
    for (int axis = 0; axis < g->input.rank; axis++) {
        if (at[axis] >= padded_end(g, axis))
            return false;
    }
    return true;
}

static Host *averages(const Geometry *g, const Host *x, bool counts_padding)
{
    Host *y = new_host(F32, image(x->dims.sizes[0], x->dims.sizes[1], g->output));
    size_t places = dims_count(g->output);
    for (size_t i = 0; i < y->count; i++) {
        const double *plane = x->values + i / places * dims_count(g->input);
        double sum = 0, count = 0;
        for (size_t tap = 0; tap < dims_count(g->taps); tap++) {
            int at[FK_MAX_RANK];
            bool is_inside = tap_index(g, g->output, i % places, tap, g->input, at);
            sum += is_inside ? plane[offset_at(g->input, at)] : 0;
            count += is_inside || (counts_padding && is_within_padding(g, at));
        }
        y->values[i] = count ? sum / count : NAN;
    }
    return y;
}

TEST(average_pool_agrees_with_the_cpu)
{
    FOR_EACH_CASE (number, 12) {
        Geometry g = random_geometry();
        OpCase test = case_for("AveragePool", &g);
        bool rounds_up = number % 2, counts_padding = number / 2 % 2;
        slide(&g, rounds_up);
        test.inputs[0] =
            random_host(F32, image(random_int(1, 2), random_int(1, 3), g.input), -1, 1);
        test.attributes[4] = int_attribute("ceil_mode", rounds_up);
        test.attributes[5] = int_attribute("count_include_pad", counts_padding);
        test.outputs[0] = averages(&g, test.inputs[0], counts_padding);
        expect_op(&test, HERE);
    }
}

static size_t column_major_offset(Dims dims, const int *at)
{
    size_t offset = 0;
    for (int axis = dims.rank - 1; axis >= 0; axis--)
        offset = offset * (size_t)dims.sizes[axis] + (size_t)at[axis];
    return offset;
}

static void find_maxima(const Geometry *g, const Host *x, bool is_column_major, Host **outputs)
{
    Host *y = outputs[0] = filled(image(x->dims.sizes[0], x->dims.sizes[1], g->output), -INFINITY);
    Host *indices = outputs[1] = new_host(FK_TYPE_INT64, y->dims);
    size_t places = dims_count(g->output);
    for (size_t i = 0; i < y->count; i++) {
        size_t plane = i / places * dims_count(g->input);
        indices->values[i] = -1;
        for (size_t tap = 0; tap < dims_count(g->taps); tap++) {
            int at[FK_MAX_RANK];
            if (!tap_index(g, g->output, i % places, tap, g->input, at) ||
                x->values[plane + offset_at(g->input, at)] <= y->values[i])
                continue;
            y->values[i] = x->values[plane + offset_at(g->input, at)];
            indices->values[i] =
                (double)(plane + (is_column_major ? column_major_offset : offset_at)(g->input, at));
        }
    }
}

TEST(max_pool_agrees_with_the_cpu)
{
    FOR_EACH_CASE (number, 12) {
        Geometry g = random_geometry();
        OpCase test = case_for("MaxPool", &g);
        bool rounds_up = one_in(2), is_column_major = number % 3 == 2;
        slide(&g, rounds_up);
        /* Whole numbers tie, and negative ones lose to a padding of zeros. */
        Host *x = test.inputs[0] =
            random_host(FK_TYPE_INT32, image(random_int(1, 2), random_int(1, 3), g.input), -9, -1);
        x->type = F32;
        test.attributes[4] = int_attribute("ceil_mode", rounds_up);
        test.attributes[5] = int_attribute("storage_order", is_column_major);
        find_maxima(&g, x, is_column_major, test.outputs);
        if (number % 3 == 0)
            test.outputs[1] = NULL;
        expect_op(&test, HERE);
    }
}

TEST(pooling_by_quads_agrees_with_the_cpu)
{
    FOR_EACH_CASE (number, 10) {
        Geometry g = random_geometry();
        while (dims_count(g.taps) > 27 || dims_count(g.taps) == 1)
            g = random_geometry();
        OpCase test = case_for(number % 2 ? "MaxPool" : "AveragePool", &g);
        bool rounds_up = one_in(2);
        slide(&g, rounds_up);
        Host *x = test.inputs[0] =
                 random_host(F32, image(random_int(1, 2), random_int(6, 9), g.input), -2, -1),
             *maxima[2];
        find_maxima(&g, x, false, maxima);
        test.attributes[4] = int_attribute("ceil_mode", rounds_up);
        test.outputs[0] = number % 2 ? maxima[0] : averages(&g, x, false);
        test.config = next_eager_config();
        test.is_tuned = true;
        expect_op(&test, HERE);
    }
}

TEST(global_pools_span_the_spatial_axes)
{
    FOR_EACH_CASE (number, 2) {
        Geometry g = {.input = random_dims(1, 3, 7), .padding = VALID};
        g.taps = g.input;
        g.output.rank = g.input.rank;
        for (int axis = 0; axis < g.input.rank; axis++)
            g.strides[axis] = g.dilations[axis] = 1;
        slide(&g, false);
        Host *x = random_host(F32, image(2, 3, g.input), -2, 1), *maxima[2];
        find_maxima(&g, x, false, maxima);
        EXPECT_OP(.type = "GlobalMaxPool", .inputs = {x}, .outputs = {maxima[0]});
        EXPECT_OP(.type = "GlobalAveragePool", .inputs = {x}, .outputs = {averages(&g, x, false)},
                  .absolute = 2e-6);
    }
}

#define ROW(...) HOST(F32, DIMS(1, 1, (int)FK_COUNT(double, __VA_ARGS__)), __VA_ARGS__)

TEST(padding_meets_infinities_as_specified)
{
    const fk_attribute pads = {"pads", FK_INTS(1, 1)}, pair = {"kernel_shape", FK_INTS(2)};
    FOR_EACH_TARGET (target) {
        /* Conv pads with zeros, which count as factors. */
        const Config config = {.target = target};
        EXPECT_OP(.type = "Conv", .inputs = {ROW(2), ROW(INFINITY, 1, 1)}, .attributes = {pads},
                  .config = &config, .outputs = {ROW(NAN)});
    }
    EXPECT_OP(.type = "Conv", .inputs = {ROW(INFINITY, 1, 2), ROW(1, 1)}, .attributes = {pads},
              .outputs = {ROW(INFINITY, INFINITY, 3, 2)});
    /* The gaps of a transposed one are no factors at all. */
    EXPECT_OP(.type = "ConvTranspose", .inputs = {ROW(1, 2), ROW(INFINITY, 1)},
              .attributes = {{"strides", FK_INTS(3)}},
              .outputs = {ROW(INFINITY, 1, 0, INFINITY, 2)});
    EXPECT_OP(.type = "AveragePool", .inputs = {ROW(INFINITY, 1, 3)}, .attributes = {pads, pair},
              .outputs = {ROW(INFINITY, INFINITY, 2, 3)});
    EXPECT_OP(.type = "MaxPool", .inputs = {ROW(-INFINITY, 1, NAN, 2)}, .attributes = {pads, pair},
              .outputs = {ROW(-INFINITY, 1, NAN, NAN, 2),
                          HOST(FK_TYPE_INT64, DIMS(1, 1, 5), 0, 1, 2, 2, 3)});
}

TEST(windows_may_be_larger_than_a_driver_loops)
{
    Host *deep = filled(DIMS(1, 35001, 2), 1), *wide = filled(DIMS(1, 1, 300, 301), 1);
    EXPECT_OP(.type = "Conv", .inputs = {deep, deep}, .attributes = {{"pads", FK_INTS(1, 1)}},
              .outputs = {ROW(35001, 70002, 35001)});
    EXPECT_OP(.type = "ConvTranspose", .inputs = {deep, filled(DIMS(35001, 1, 2), 1)},
              .outputs = {ROW(35001, 70002, 35001)});
    const fk_attribute window = {"kernel_shape", FK_INTS(300, 300)};
    wide->values[wide->count - 1] = 90001;
    EXPECT_OP(.type = "AveragePool", .inputs = {wide}, .attributes = {window},
              .outputs = {HOST(F32, DIMS(1, 1, 1, 2), 1, 2)}, .relative = 1e-6);
    EXPECT_OP(.type = "MaxPool", .inputs = {wide}, .attributes = {window},
              .outputs = {HOST(F32, DIMS(1, 1, 1, 2), 1, 90001),
                          HOST(FK_TYPE_INT64, DIMS(1, 1, 1, 2), 0, 300 * 301 - 1)});
}

TEST(batches_and_channels_may_be_empty)
{
    Host *no_items = new_host(F32, DIMS(0, 1, 3)), *no_channels = new_host(F32, DIMS(1, 0, 2));
    EXPECT_OP(.type = "Conv", .inputs = {no_items, ROW(1, 2)},
              .outputs = {new_host(F32, DIMS(0, 1, 2))});
    EXPECT_OP(.type = "Conv", .inputs = {no_channels, no_channels, FLOAT_LIST(7)},
              .outputs = {ROW(7)});
    EXPECT_OP(.type = "Conv", .inputs = {ROW(1, 2, 3), no_items},
              .outputs = {new_host(F32, DIMS(1, 0, 1))});
    EXPECT_OP(.type = "ConvTranspose", .inputs = {no_channels, no_items},
              .outputs = {ROW(0, 0, 0, 0)});
    EXPECT_OP(.type = "MaxPool", .inputs = {no_items}, .attributes = {{"kernel_shape", FK_INTS(1)}},
              .outputs = {no_items, new_host(FK_TYPE_INT64, no_items->dims)});
}

TEST(refuses_a_wrong_geometry)
{
    Host *x = ROW(1, 2, 3), *w = ROW(1, 2);
    const fk_attribute pair = {"kernel_shape", FK_INTS(2)};
    const fk_status shape = FK_ERROR_SHAPE, argument = FK_ERROR_ARGUMENT;
    EXPECT_OP_REFUSAL(shape, "3 axes", .type = "Conv", .inputs = {FLOAT_LIST(1), w});
    EXPECT_OP_REFUSAL(shape, "W has rank 1", .type = "Conv", .inputs = {x, FLOAT_LIST(1)});
    EXPECT_OP_REFUSAL(shape, "channels", .type = "Conv",
                      .inputs = {x, new_host(F32, DIMS(1, 2, 2))});
    EXPECT_OP_REFUSAL(shape, "group", .type = "Conv", .inputs = {x, w},
                      .attributes = {{"group", FK_INTS(0)}});
    EXPECT_OP_REFUSAL(shape, "kernel_shape", .type = "Conv", .inputs = {x, x},
                      .attributes = {pair});
    EXPECT_OP_REFUSAL(shape, "spans 3", .type = "Conv", .inputs = {w, x});
    EXPECT_OP_REFUSAL(shape, "B is [2]", .type = "Conv", .inputs = {x, w, FLOAT_LIST(1, 2)});
    EXPECT_OP_REFUSAL(shape, "pads has 1", .type = "Conv", .inputs = {x, w},
                      .attributes = {{"pads", FK_INTS(1)}});
    EXPECT_OP_REFUSAL(argument, "strides", .type = "Conv", .inputs = {x, w},
                      .attributes = {{"strides", FK_INTS(0)}});
    EXPECT_OP_REFUSAL(argument, "dilations", .type = "Conv", .inputs = {x, w},
                      .attributes = {{"dilations", FK_INTS(INT64_MAX)}});
    EXPECT_OP_REFUSAL(argument, "auto_pad", .type = "Conv", .inputs = {x, w},
                      .attributes = {{"pads", FK_INTS(1, 0)}, {"auto_pad", .text = "VALID"}});
    EXPECT_OP_REFUSAL(argument, "output_padding", .type = "ConvTranspose", .inputs = {x, w},
                      .attributes = {{"output_padding", FK_INTS(1)}});
    EXPECT_OP_REFUSAL(shape, "pads cut", .type = "ConvTranspose", .inputs = {x, w},
                      .attributes = {{"pads", FK_INTS(3, 2)}});
    EXPECT_OP_REFUSAL(argument, "kernel_shape", .type = "AveragePool", .inputs = {x});
    EXPECT_OP_REFUSAL(argument, "storage_order", .type = "MaxPool", .inputs = {x},
                      .attributes = {pair, {"storage_order", FK_INTS(2)}});
}

SUITE(cmocka_unit_test(pooling_by_quads_agrees_with_the_cpu),
      cmocka_unit_test(conv_agrees_with_the_cpu),
      cmocka_unit_test(conv_transpose_agrees_with_the_cpu),
      cmocka_unit_test(average_pool_agrees_with_the_cpu),
      cmocka_unit_test(max_pool_agrees_with_the_cpu),
      cmocka_unit_test(global_pools_span_the_spatial_axes),
      cmocka_unit_test(padding_meets_infinities_as_specified),
      cmocka_unit_test(windows_may_be_larger_than_a_driver_loops),
      cmocka_unit_test(batches_and_channels_may_be_empty),
      cmocka_unit_test(refuses_a_wrong_geometry))
