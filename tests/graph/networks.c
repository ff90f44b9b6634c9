/* The draws and the programs that a network's plan saves, against plain loops. */
#include "ops/convolutions.h"

/* A value, and what it should hold. */
typedef struct Known {
    fk_value *value;
    const Host *host;
} Known;

/* Their positions come from gl_FragCoord. One has strips, and the other blocks of rows. */
static const Config apple = {FK_TARGET_ES300, .limits = {.renderer = "apple"}, .network = true};
static const Config mali = {FK_TARGET_ES300, .limits = {.renderer = "mali"}, .network = true};

static const char in_place[] = "in its place in Concat";

static Known input_of(Trial *trial, Dims dims)
{
    Host *host = whole_numbers(dims);
    return (Known){put(trial->bench, host), host};
}

/* Its weights are sparse and small, so that a chain of them stays exact. */
static Known layer(Trial *trial, Known x, int features, int taps)
{
    Host *w = as_constant(filled(DIMS(features, x.host->dims.sizes[1], taps, taps), 0));
    for (size_t i = 0; i < w->count; i += (size_t)random_int(1, 3 * taps))
        w->values[i] = one_in(2) ? 1 : -1;
    Conv conv = {PADS(taps / 2)};
    return (Known){add_conv(trial, x.value, w, NULL, conv), convolved(x.host, w, conv)};
}

static Known joined(Trial *trial, int axis, const Known *parts, int count)
{
    fk_value *values[MAX_OP_ITEMS];
    Dims dims = parts[0].host->dims;
    dims.sizes[axis] = 0;
    for (int i = 0; i < count; i++) {
        values[i] = parts[i].value;
        dims.sizes[axis] += parts[i].host->dims.sizes[axis];
    }
    Host *host = new_host(F32, dims);
    for (size_t i = 0; i < host->count; i++) {
        int at[FK_MAX_RANK];
        index_at(dims, i, at);
        const Known *part = parts;
        for (; at[axis] >= part->host->dims.sizes[axis]; part++)
            at[axis] -= part->host->dims.sizes[axis];
        host->values[i] = part->host->values[offset_at(part->host->dims, at)];
    }
    return (Known){add_op(trial, (fk_op_desc){"Concat", .inputs = {values, (size_t)count},
                                              ATTRIBUTES({"axis", FK_INTS(axis)})}),
                   host};
}

#define JOINED(trial, axis, ...) \
    joined(trial, axis, (Known[]){__VA_ARGS__}, (int)FK_COUNT(Known, __VA_ARGS__))

static Known viewed(Trial *trial, Known x, Dims dims, int offset, const int *strides)
{
    Host *host = new_host(F32, dims);
    for (size_t i = 0; i < host->count; i++) {
        int at[FK_MAX_RANK], place = offset;
        index_at(dims, i, at);
        for (int axis = 0; axis < dims.rank; axis++)
            place += at[axis] * strides[axis];
        host->values[i] = x.host->values[place];
    }
    return (Known){view(trial->bench, x.value, dims, offset, strides), host};
}

static Known channels_of(Trial *trial, Known x, int first, int count, int step)
{
    const int *size = x.host->dims.sizes;
    int plane = size[2] * size[3];
    return viewed(trial, x, DIMS(size[0], count, size[2], size[3]), first * plane,
                  (int[]){size[1] * plane, step * plane, size[3], 1});
}

/* The larger of each two rows. It lies in one layer. */
static Known pooled(Trial *trial, Known x)
{
    Dims dims = x.host->dims;
    dims.sizes[2] /= 2;
    Host *host = new_host(F32, dims);
    for (size_t i = 0; i < host->count; i++) {
        int at[FK_MAX_RANK];
        index_at(dims, i, at);
        at[2] *= 2;
        const double *upper = x.host->values + offset_at(x.host->dims, at);
        host->values[i] = fmax(upper[0], upper[dims.sizes[3]]);
    }
    return (Known){add_op(trial, (fk_op_desc){"MaxPool", .inputs = FK_VALUES(x.value),
                                              ATTRIBUTES({"kernel_shape", FK_INTS(2, 1)},
                                                         {"strides", FK_INTS(2, 1)})}),
                   host};
}

static void finish(Trial *trial, Known y, Path path)
{
    finish_trial(trial, y.value, y.host, path);
}

/* Concat in place ---------------------------------------------------------------------------- */

TEST(layers_draw_into_their_concat)
{
    static const Config halves_network = {FK_TARGET_ES300, .graph = {.storage = FK_STORAGE_F16},
                                          .network = true};
    const Config *configs[] = {&networks[0], &networks[1], &networks[4], &apple, &halves_network};
    FOR_EACH_CASE (number, 5) {
        Trial trial = start_trial(configs[number % 5]);
        Known x = input_of(&trial, DIMS(1, 5, 24, 32));
        Known all = JOINED(&trial, 1, layer(&trial, x, 32, 1), layer(&trial, x, 16, 3),
                           layer(&trial, x, random_int(17, 19), 1));
        finish(&trial, layer(&trial, all, 7, 1), (Path){ANY_LAYERS, .line = in_place});
    }
}

TEST(blocks_of_rows_draw_into_their_concat)
{
    const Config *configs[] = {&es300, &es100, &gl330, &mali};
    FOR_EACH_CASE (number, 4) {
        if (!takes_trial(configs[number % 4]))
            continue;
        Trial trial = start_trial(configs[number % 4]);
        Known x = input_of(&trial, DIMS(1, 9, 13, 64));
        Known all = JOINED(&trial, 1, layer(&trial, x, 16, 1), layer(&trial, x, 15, 1));
        finish(&trial, layer(&trial, all, 7, 3), (Path){ANY_LAYERS, 3, .line = in_place});
    }
}

static fk_limits limits_of(const Trial *trial)
{
    fk_device_info info = {0};
    fk_device_get_info(trial->bench->device, &info, &trial->bench->error);
    return info.limits;
}

/* With odd sizes, only a narrow texture has whole rows for each part. */
TEST(a_concat_is_narrowed_to_fit_its_parts)
{
    FOR_EACH_CASE (number, 6) {
        Trial trial = start_trial(&networks[number % 2]);
        Known x =
            input_of(&trial, DIMS(1, 5, 2 * random_int(14, 17) + 1, 2 * random_int(14, 17) + 1));
        Known all = JOINED(&trial, 1, layer(&trial, x, 16, 3), layer(&trial, x, 21, 1));
        finish(&trial, layer(&trial, all, 5, 3),
               (Path){8, .line = limits_of(&trial).narrow_textures ? in_place : NULL});
    }
}

/* As in a U-Net, and in a ShuffleNet: one part is drawn there, and the other copied. */
TEST(a_part_that_cannot_be_drawn_in_place_is_copied_there)
{
    const Config *configs[] = {&networks[0], &networks[1]};
    FOR_EACH_CASE (number, 6) {
        Trial trial = start_trial(configs[number % 2]);
        Known tall = layer(&trial, input_of(&trial, DIMS(1, 5, 66, 35)), 32, 1);
        Known skip = layer(&trial, pooled(&trial, tall), 32, 1), next = layer(&trial, skip, 16, 1);
        Known all = number % 3 == 0   ? JOINED(&trial, 1, next, skip)
                    : number % 3 == 1 ? JOINED(&trial, 1, channels_of(&trial, skip, 1, 16, 2), next)
                                      : JOINED(&trial, 1, skip, pooled(&trial, tall));
        finish(&trial, layer(&trial, all, 6, 1),
               (Path){8, .line = limits_of(&trial).narrow_textures ? in_place : NULL});
    }
}

/* Its device is the caller's to destroy. */
static Bench *open_tiled_bench(Config config, size_t blocks_a_tile)
{
    Bench *bench = open_bench(config);
    fk_graph_destroy(bench->graph);
    bench->device =
        fk_device_create(&(fk_device_desc){.target = config.target,
                                           .limits = config.limits,
                                           .draw_budget = blocks_a_tile * QUAD * MAX_LAYERS},
                         &bench->error);
    ASSERT_OK(&bench->error);
    bench->graph = create_graph(bench->device, config);
    return bench;
}

TEST(draws_and_their_tiles_keep_to_their_band)
{
    const Config *configs[] = {&network, &apple};
    const size_t tiles[] = {50, 300, 0};
    FOR_EACH_CASE (number, 6) {
        Trial trial = {.bench = open_tiled_bench(*configs[number % 2], tiles[number % 3])};
        Known x = input_of(&trial, DIMS(1, 5, 24, 32));
        /* The last band is drawn first, so that a tile beyond the other's end would show. */
        Known last = layer(&trial, x, 17, 1);
        Known all = JOINED(&trial, 1, layer(&trial, x, 32, 1), last);
        Known y = layer(&trial, all, 7, 1);
        result(trial.bench, y.value);
        write_host(trial.bench->graph, x.value, x.host, &trial.bench->error);
        fk_graph_run(trial.bench->graph, &trial.bench->error);
        assert_non_null(strstr(plan_of(trial.bench), in_place));
        ASSERT_RESULT(trial.bench, y.value, y.host);
        close_bench(trial.bench);
        fk_device_destroy(trial.bench->device);
    }
}

/* Two images; a quad that would straddle two parts; a part that comes twice; and a result. */
TEST(a_concat_whose_parts_have_no_bands_is_drawn)
{
    FOR_EACH_CASE (number, 4) {
        int reason = number % 4;
        Trial trial = start_trial(&network);
        Known x = input_of(&trial, DIMS(reason == 0 ? 2 : 1, 5, 16, 32));
        Known first = layer(&trial, x, reason == 1 ? 30 : 32, 1);
        Known all = JOINED(&trial, 1, first, reason == 2 ? first : layer(&trial, x, 32, 1));
        finish(&trial, reason == 3 ? all : layer(&trial, all, 7, 1), (Path){8, .line = ". Concat"});
    }
}

/* Each is transposed and reshaped, which alone would take a copy. */
TEST(small_heads_are_joined_where_they_lie)
{
    FOR_EACH_CASE (number, 5) {
        if (!takes_trial(&networks[number % 5]))
            continue;
        Trial trial = start_trial(&networks[number % 5]);
        Known heads[3];
        for (int i = 0; i < 3; i++) {
            int features = 3 * (i + 2), rows = random_int(9, 13), columns = random_int(11, 17);
            Known y = layer(&trial, input_of(&trial, DIMS(1, 40, rows, columns)), features, 1);
            y = viewed(&trial, y, DIMS(1, rows, columns, features), 0,
                       (int[]){0, columns, 1, rows * columns});
            heads[i] =
                viewed(&trial, y, DIMS(1, rows * columns * features / 3, 3), 0, (int[]){0, 3, 1});
        }
        finish(&trial, joined(&trial, 1, heads, 3),
               (Path){ANY_LAYERS, .passes = number % 5 == 3 ? 0 : 4});
    }
}

/* General layouts ---------------------------------------------------------------------------- */

/* The programs are for the first layer, the pool, all the other layers, and the result's copy. */
TEST(layers_share_a_program_however_their_inputs_lie)
{
    FOR_EACH_CASE (number, 8) {
        static const Config network_gl330 = {FK_TARGET_GL330, .network = true};
        const Config *config = number % 4 ? &network : &network_gl330;
        if (!takes_trial(config))
            continue;
        Trial trial = start_trial(config);
        int taps = number % 2 ? 3 : 1, batch = number / 2 % 2 + 1;
        Known y = input_of(&trial, DIMS(batch, 21, random_int(14, 19), random_int(9, 15)));
        y = layer(&trial, layer(&trial, y, 22, 1), 23, taps);
        y = layer(&trial, pooled(&trial, y), 24, taps);
        y = layer(&trial, channels_of(&trial, y, 8, 12, 1), 9, taps);
        finish(&trial, y,
               (Path){8, 6, .programs = limits_of(&trial).outputs >= MAX_LAYERS ? 4 : 0});
    }
}

/* The pooled tensor is an array for the layer's sake. */
TEST(any_kernel_can_read_a_general_layout)
{
    FOR_EACH_CASE (number, 2) {
        Trial trial = start_trial(&network);
        Known y = input_of(&trial, DIMS(number % 2 + 1, 21, random_int(14, 19), random_int(9, 15)));
        Known flat = pooled(&trial, layer(&trial, layer(&trial, y, 22, 1), 23, 1));
        Host *negated = reshaped(flat.host, flat.host->dims);
        for (size_t i = 0; i < negated->count; i++)
            negated->values[i] = 1 - negated->values[i];
        Known in_place_reader = {
            KERNEL(trial.bench, "float process() { return 1.0 - A(); }", flat.value), negated};
        Known indexer = {
            KERNEL(trial.bench, "float process(int i[4]) { return A(i); }", flat.value), flat.host};
        y = JOINED(&trial, 1, layer(&trial, flat, 5, 1), in_place_reader, indexer, flat);
        fk_value *all = result(trial.bench, y.value);
        run_bench(trial.bench);
        ASSERT_RESULT(trial.bench, all, y.host);
        close_bench(trial.bench);
    }
}

/* One has two outputs, which a draw writes side by side. The other has a checker. */
TEST(any_kernel_can_feed_layers_that_share_a_program)
{
    FOR_EACH_CASE (number, 2) {
        Trial trial = start_trial(&network);
        Bench *bench = trial.bench;
        Known y = input_of(&trial, DIMS(1, 21, 18, 15));
        y = layer(&trial, layer(&trial, y, 22, 1), 24, 1);
        fk_value *outputs[2] = {0};
        if (number % 2) {
            fk_kernel_desc twice = {.source =
                                        "void process(out float a, out float b) { a = b = A(); }"};
            fk_graph_kernel_many(
                bench->graph,
                &(fk_node_desc){make_kernel(bench, twice, 1), .inputs = FK_VALUES(y.value)},
                outputs, 2, &bench->error);
        } else {
            outputs[0] = outputs[1] =
                KERNEL(bench, "float process(int i[4]) { i[0] = int(B(0)); return A(i); }", y.value,
                       put(bench, filled(DIMS(1), 0)));
        }
        Known first = layer(&trial, (Known){outputs[0], y.host}, 5, 1);
        Known second = layer(&trial, pooled(&trial, (Known){outputs[1], y.host}), 6, 1);
        result(bench, first.value);
        result(bench, second.value);
        write_host(bench->graph, bench->inputs[0], bench->hosts[0], &bench->error);
        fk_graph_run(bench->graph, &bench->error);
        ASSERT_RESULT(bench, first.value, first.host);
        ASSERT_RESULT(bench, second.value, second.host);
        assert_null(strstr(plan_of(bench), "2 draws"));
        close_bench(bench);
    }
}

/* Sums of squares ---------------------------------------------------------------------------- */

/* The centre is one for each row, which the sum takes in; or one for each column. */
TEST(a_sum_squares_and_subtracts_as_it_reads)
{
    FOR_EACH_CASE (number, 12) {
        Trial trial = start_trial(number % 3 ? &network : &es100);
        bool is_by_row = number % 4 < 2;
        int rows = random_int(2, 70), columns = one_in(3) ? rows : random_int(2, 130);
        Known x = input_of(&trial, DIMS(rows, columns));
        Known centre = input_of(&trial, is_by_row ? DIMS(rows, 1) : DIMS(1, columns));
        fk_value *deviation = OP(trial.bench, "Sub", x.value, centre.value);
        fk_value *square = number % 2 ? OP(trial.bench, "Mul", deviation, deviation)
                                      : with_number(&trial, "Pow", deviation, 2);
        fk_value *sum = result(trial.bench, OP(trial.bench, "ReduceSum", square,
                                               put(trial.bench, as_constant(INT64_LIST(1)))));
        Host *expected = filled(DIMS(rows, 1), 0);
        for (size_t i = 0; i < x.host->count; i++)
            expected->values[i / (size_t)columns] +=
                pow(x.host->values[i] - broadcast_at(centre.host, x.host->dims, i), 2);
        run_bench(trial.bench);
        ASSERT_RESULT(trial.bench, sum, expected);
        const char *plan = plan_of(trial.bench);
        assert_null(strstr(plan, number % 2 ? "Mul" : "Pow"));
        assert_int_equal(strstr(plan, "Sub") == NULL, is_by_row);
        close_bench(trial.bench);
    }
}

SUITE(cmocka_unit_test(layers_draw_into_their_concat),
      cmocka_unit_test(blocks_of_rows_draw_into_their_concat),
      cmocka_unit_test(a_concat_is_narrowed_to_fit_its_parts),
      cmocka_unit_test(a_part_that_cannot_be_drawn_in_place_is_copied_there),
      cmocka_unit_test(draws_and_their_tiles_keep_to_their_band),
      cmocka_unit_test(a_concat_whose_parts_have_no_bands_is_drawn),
      cmocka_unit_test(small_heads_are_joined_where_they_lie),
      cmocka_unit_test(layers_share_a_program_however_their_inputs_lie),
      cmocka_unit_test(any_kernel_can_read_a_general_layout),
      cmocka_unit_test(any_kernel_can_feed_layers_that_share_a_program),
      cmocka_unit_test(a_sum_squares_and_subtracts_as_it_reads))
