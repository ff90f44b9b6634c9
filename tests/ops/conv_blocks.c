/* Conv in blocks of rows and in strips, and what is folded into its end. */
#include "ops/convolutions.h"

/* Convolutions ------------------------------------------------------------------------------- */

static void expect_conv_of(const Host *x, const Host *w, Conv conv)
{
    if (!takes_trial(conv.config))
        return;
    Trial trial = start_trial(conv.config);
    fk_value *y = add_conv(&trial, put(trial.bench, x), w, NULL, conv);
    finish_trial(&trial, y, convolved(x, w, conv), conv.path);
}

#define EXPECT_CONV(...) expect_conv((Conv){.x = __VA_ARGS__})
static void expect_conv(Conv conv)
{
    Host *x = whole_numbers(conv.x), *w = whole_numbers(conv.w);
    w->constant = one_in(2);
    expect_conv_of(x, w, conv);
}

TEST(convolutions_have_blocks_of_every_height)
{
    FOR_EACH_CASE (number, 8) {
        int layers = number % 8 + 1, channels = random_int(21, 24);
        Dims w = number % 2 ? DIMS(channels, 1, 3, 3) : DIMS(random_int(1, 9), channels, 3, 3);
        EXPECT_CONV(DIMS(2, channels, layers, random_int(45, 50)), w, {layers}, PADS(1));
    }
}

TEST(convolutions_of_odd_sizes_are_right_on_every_device)
{
    FOR_EACH_CASE (number, 2) {
        Dims x = DIMS(1, 11, 15, 13), w = number % 2 ? DIMS(11, 1, 3, 3) : DIMS(7, 11, 3, 3);
        EXPECT_CONV(x, w, {8}, &gl330, PADS(1));
        EXPECT_CONV(x, w, {8}, &es100, PADS(1));
        EXPECT_CONV(x, w, {8}, &small_textures_es100, PADS(1));
        EXPECT_CONV(x, w, {1}, &one_attachment, PADS(1));
        EXPECT_CONV(x, w, {8}, &halves, PADS(1));
        EXPECT_CONV(x, w, {8}, &small_textures, PADS(1));
        EXPECT_CONV(x, w, {8}, &short_loops, PADS(1));
    }
}

TEST(pointwise_windows_may_stride_and_pad)
{
    FOR_EACH_CASE (number, 1) {
        EXPECT_CONV(DIMS(1, 19, 14, 9), DIMS(13, 19, 1, 1), {7});
        EXPECT_CONV(DIMS(2, 19, 13, 9), DIMS(13, 19, 1, 1), {7}, .strides = {2, 2});
        EXPECT_CONV(DIMS(1, 19, 5, 9), DIMS(13, 19, 1, 1), {8}, .pads = {1, 2, 2, 0});
    }
}

/* Adds the two spatial axes. */
static Conv with_any_window(Conv conv, int most_taps)
{
    for (int axis = 0; axis < 2; axis++) {
        int taps = conv.w.sizes[conv.w.rank++] = random_int(1 + axis, most_taps);
        conv.strides[axis] = random_int(1, 3);
        conv.dilations[axis] = one_in(2) ? 1 : random_int(2, 4);
        conv.pads[axis] = random_int(0, 3);
        conv.pads[2 + axis] = random_int(0, 3);
        conv.x.sizes[conv.x.rank++] =
            (taps - 1) * conv.dilations[axis] + conv.strides[axis] * random_int(10, 13);
    }
    return conv;
}

TEST(windows_may_have_any_geometry)
{
    FOR_EACH_CASE (number, 12) {
        bool is_depthwise = number % 3 == 0;
        int channels = is_depthwise ? random_int(41, 44) : random_int(5, 8);
        Conv conv = {DIMS(2, channels), is_depthwise ? DIMS(channels, 1) : DIMS(9, channels),
                     .path = {.layers = ANY_LAYERS}, number % 4 == 1 ? &es100 : &es300};
        expect_conv(with_any_window(conv, 7));
    }
}

TEST(groups_of_whole_quads_go_in_blocks)
{
    FOR_EACH_CASE (number, 1) {
        EXPECT_CONV(DIMS(2, 24, 5, 7), DIMS(12, 8, 3, 2), {5}, .pads = {1, 0, 1, 1});
        EXPECT_CONV(DIMS(2, 12, 5, 7), DIMS(24, 4, 3, 2), {5}, &es100, PADS(1));
        EXPECT_CONV(DIMS(2, 18, 5, 7), DIMS(12, 6, 3, 2), {0}, PADS(1));
        EXPECT_CONV(DIMS(2, 12, 9, 7), DIMS(24, 1, 3, 2), {0}, PADS(1));
    }
}

TEST(convolutions_may_have_one_spatial_axis)
{
    FOR_EACH_CASE (number, 1) {
        EXPECT_CONV(DIMS(2, 7, 61), DIMS(9, 7, 3), {8}, .pads = {2, 0, 1, 0});
        EXPECT_CONV(DIMS(1, 30, 127), DIMS(30, 1, 9), {8}, .pads = {4, 0, 4, 0}, .strides = {2});
        EXPECT_CONV(DIMS(2, 7, 1, 125), DIMS(9, 7, 1, 3), {7}, .pads = {0, 2, 0, 1},
                    .strides = {3, 2}, .dilations = {1, 2});
        EXPECT_CONV(DIMS(2, 7, 1, 61), DIMS(9, 7, 2, 3), {1}, .pads = {1, 2, 0, 1});
    }
}

/* With no padding, their taps become channels. */
TEST(long_windows_may_slide_over_one_or_two_channels)
{
    FOR_EACH_CASE (number, 6) {
        const Config *config = number < 5 ? &networks[number] : &es300;
        Path path = {.layers = ANY_LAYERS};
        int channels = random_int(1, 2), taps = random_int(33, 47), stride = random_int(1, 20);
        EXPECT_CONV(DIMS(2, channels, 3 * taps + stride * random_int(5, 11)),
                    DIMS(random_int(47, 50), channels, taps), path, config, .strides = {stride},
                    .dilations = {random_int(1, 3)});
        EXPECT_CONV(DIMS(2, channels, random_int(21, 25), random_int(21, 25)),
                    DIMS(37, channels, 5, 7), path, config,
                    .strides = {random_int(1, 5), random_int(1, 3)},
                    .dilations = {random_int(1, 2), random_int(1, 2)});
    }
}

/* The padding is a zero like any other, and nothing beyond it counts. */
TEST(infinities_meet_the_padding_only_as_weights)
{
    FOR_EACH_CASE (number, 2) {
        Host *x = whole_numbers(DIMS(2, 7, 15, 11));
        Host *w = whole_numbers(number % 2 ? DIMS(7, 1, 3, 3) : DIMS(5, 7, 3, 3));
        x->values[0] = x->values[x->count - 1] = INFINITY;
        x->values[offset_at(x->dims, (int[]){0, 4, 0, 10})] = NAN;
        x->values[offset_at(x->dims, (int[]){1, 0, 0, 0})] = -INFINITY;
        w->values[offset_at(w->dims, (int[]){2, 0, 0, 0})] = INFINITY;
        expect_conv_of(x, w, (Conv){.path = {8}, PADS(1)});
        expect_conv_of(x, w, (Conv){.path = {8}, &es100, PADS(1)});
        expect_conv_of(x, w, (Conv){.path = {8}, &network, PADS(1)});
    }
}

/* Strips ------------------------------------------------------------------------------------- */

/* A row of the result covers one of the input, which may be shorter than a strip or whole strips.
 */
TEST(strips_take_whole_rows_of_a_window)
{
    FOR_EACH_CASE (number, 20) {
        int channels = random_int(21, 24), taps = random_int(2, 7), stride = random_int(1, 2);
        int before = random_int(0, taps - 1), height = random_int(1, 4);
        int width = number % 4 == 0 ? 16 * random_int(1, 2) : random_int(3, 19);
        Host *x = whole_numbers(DIMS(2, channels, 1200 / width + 4, width));
        x->values[random_int(0, (int)x->count - 1)] = NAN;
        expect_conv_of(
            x, whole_numbers(DIMS(channels, 1, height, taps)),
            (Conv){.path = {.layers = ANY_LAYERS},
                   &networks[number % 5],
                   .pads = {random_int(0, 2), before, random_int(0, 2), taps - 1 - before},
                   .strides = {random_int(1, 2), stride}});
    }
}

TEST(strips_take_rows_of_large_dense_windows)
{
    FOR_EACH_CASE (number, 1) {
        EXPECT_CONV(DIMS(1, 30, 37, 24), DIMS(21, 30, 3, 3), {8, 2}, &network, PADS(1));
        EXPECT_CONV(DIMS(1, 18, 61, 45), DIMS(27, 18, 3, 5), {8, 2}, &network, .pads = {1, 2, 1, 2},
                    .strides = {2, 2});
    }
}

TEST(strips_take_any_window_tap_by_tap)
{
    FOR_EACH_CASE (number, 10) {
        int channels = random_int(5, 8);
        Conv conv = {DIMS(2, channels), DIMS(9, channels), .path = {.layers = ANY_LAYERS},
                     &networks[number % 5]};
        expect_conv(with_any_window(conv, 4));
    }
}

TEST(a_small_lone_feature_has_one_row_and_a_heavy_layer_has_rows)
{
    FOR_EACH_CASE (number, 1) {
        EXPECT_CONV(DIMS(2, 37, 19, 23), DIMS(1, 37, 1, 1), {1}, &network);
        EXPECT_CONV(DIMS(1, 197, 14, 14), DIMS(195, 197, 3, 3), {7, 1}, &network, PADS(1));
    }
}

TEST(long_sums_of_strips_are_split)
{
    FOR_EACH_CASE (number, 1) {
        EXPECT_CONV(DIMS(1, 8300, 3, 3), DIMS(5, 8300, 1, 1), {8}, &network);
        EXPECT_CONV(DIMS(1, 1030, 2, 5), DIMS(6, 1030, 3, 3), {8}, &network, PADS(1));
    }
}

/* Epilogues ---------------------------------------------------------------------------------- */

static double clamped(double x, double low, double high)
{
    return x < low ? low : x > high ? high : x;
}

/* Each spelling gives the same numbers as its operators would one by one, NaN and infinities too.
 */
static fk_value *spell_epilogue(Trial *trial, fk_value *y, int spelling, Host *expected)
{
    for (size_t i = 0; i < expected->count; i++) {
        double x = expected->values[i];
        const double results[] = {-2 * clamped(x, -INFINITY, 5) + 1, x * clamped(x + 3, 0, 8) / 8,
                                  x * 0x1p-40, clamped(x, 0, INFINITY) * 0};
        expected->values[i] = results[spelling];
    }
    switch (spelling) {
    case 0:
        return with_number(trial, "Add",
                           with_number(trial, "Mul", with_number(trial, "Min", y, 5), -2), 1);
    case 1: {
        fk_value *gate = with_number(
            trial, "Min", with_number(trial, "Max", with_number(trial, "Add", y, 3), 0), 8);
        return with_number(trial, "Div",
                           add_op(trial, (fk_op_desc){"Mul", .inputs = FK_VALUES(gate, y)}), 8);
    }
    case 2:
        y = with_number(trial, "Mul", with_number(trial, "Mul", y, 0x1p100), 0x1p-100);
        return with_number(trial, "Div", y, 0x1p40);
    default: return with_number(trial, "Mul", with_number(trial, "Max", y, 0), 0);
    }
}

TEST(epilogues_keep_nan_and_infinities)
{
    FOR_EACH_CASE (number, 8) {
        Trial trial = start_trial(number < 4 ? &es300 : &network);
        Host *x = whole_numbers(DIMS(1, 9, 15, 17)),
             *w = as_constant(whole_numbers(DIMS(10, 9, 1, 1)));
        x->values[0] = NAN;
        x->values[1] = INFINITY;
        x->values[2] = -INFINITY;
        Host *expected = convolved(x, w, (Conv){0});
        fk_value *y = add_conv(&trial, put(trial.bench, x), w, NULL, (Conv){0});
        y = spell_epilogue(&trial, y, number % 4, expected);
        finish_trial(&trial, y, expected, (Path){8, .passes = number < 4 ? 1 : 2});
    }
}

/* The sums are multiples of 8, so all are clamped. 6 times the float next to 1/6 is above 1. */
TEST(clamped_sums_end_at_the_bounds_that_the_steps_give)
{
    FOR_EACH_CASE (number, 2) {
        Trial trial = start_trial(number % 2 ? &es300 : &network);
        Host *x = whole_numbers(DIMS(1, 9, 15, 17)), *w = as_constant(filled(DIMS(10, 9, 1, 1), 8));
        Host *expected = convolved(x, w, (Conv){0});
        for (size_t i = 0; i < expected->count; i++)
            expected->values[i] = expected->values[i] > 0 ? 0 : -1;
        fk_value *y = add_conv(&trial, put(trial.bench, x), w, NULL, (Conv){0});
        y = with_number(&trial, "Min", with_number(&trial, "Max", y, 0), 6);
        y = with_number(&trial, "Sub", with_number(&trial, "Mul", y, 1.0F / 6), 1);
        finish_trial(&trial, y, expected, (Path){.layers = 8});
    }
}

TEST(a_large_term_rounds_the_sums)
{
    FOR_EACH_CASE (number, 2) {
        Trial trial = start_trial(number % 2 ? &es300 : &network);
        Host *x = whole_numbers(DIMS(1, 9, 15, 17)),
             *w = as_constant(filled(DIMS(10, 9, 1, 1), 0.375));
        Host *expected = convolved(x, w, (Conv){0});
        for (size_t i = 0; i < expected->count; i++)
            expected->values[i] = nearbyint(expected->values[i]) + 0.0;
        fk_value *y = add_conv(&trial, put(trial.bench, x), w, NULL, (Conv){0});
        y = with_number(&trial, "Sub", with_number(&trial, "Add", y, 0x1.8p23), 0x1.8p23);
        finish_trial(&trial, y, expected, (Path){.layers = 8});
    }
}

/* One layer of each spelling, and one with no epilogue. The other program copies the results. */
TEST(epilogues_of_all_forms_share_a_program)
{
    FOR_EACH_CASE (number, 4) {
        Trial trial = start_trial(number % 2 ? &networks[1] : &network);
        Host *x = whole_numbers(DIMS(1, 9, 15, 17)), *expected = NULL;
        x->values[0] = NAN;
        x->values[1] = INFINITY;
        x->values[2] = -INFINITY;
        fk_value *input = put(trial.bench, x), *y = NULL;
        for (int k = 0; k < 4; k++) {
            Host *w = as_constant(whole_numbers(DIMS(10 + k, 9, 1, 1)));
            Host *own = convolved(x, w, (Conv){0});
            fk_value *layer = add_conv(&trial, input, w, NULL, (Conv){0});
            layer = result(trial.bench, k < 3 ? spell_epilogue(&trial, layer, k, own) : layer);
            y = k == number ? layer : y;
            expected = k == number ? own : expected;
        }
        finish_trial(&trial, y, expected, (Path){8, 8, .programs = 2});
    }
}

/* Each keeps its own bias, and so the program that other layers have. */
TEST(two_layers_that_meet_in_a_sum_end_in_their_own_draws)
{
    FOR_EACH_CASE (number, 1) {
        Trial trial = start_trial(&network);
        Host *x = whole_numbers(DIMS(1, 22, 13, 19)), *expected = filled(DIMS(1, 21, 13, 19), 0);
        fk_value *input = put(trial.bench, x), *branches[2];
        for (int k = 0; k < 2; k++) {
            Host *w = as_constant(whole_numbers(DIMS(21, 22, 1, 1)));
            fk_value *sums = add_conv(&trial, input, w, NULL, (Conv){0});
            branches[k] = with_number(&trial, k ? "Add" : "Max", sums, 3);
            const double *own = convolved(x, w, (Conv){0})->values;
            for (size_t i = 0; i < expected->count; i++)
                expected->values[i] += k ? own[i] + 3 : fmax(own[i], 3);
        }
        fk_value *y = add_op(&trial, (fk_op_desc){"Add", .inputs = {branches, 2}});
        finish_trial(&trial, y, expected, (Path){8, .line = "1. Conv + Max ->"});
    }
}

/* Layers of other sizes, biases and activations, and the copy of the result. */
TEST(the_layers_of_a_network_share_programs)
{
    FOR_EACH_CASE (number, 1) {
        Trial trial = start_trial(&network);
        Host *expected = whole_numbers(DIMS(1, 22, 13, 19));
        fk_value *y = put(trial.bench, expected);
        for (int k = 0; k < 6; k++) {
            Host *w = as_constant(filled(DIMS(17 + k, expected->dims.sizes[1], 1, 1), 0));
            for (size_t i = 0; i < w->count; i += 5 + (size_t)k)
                w->values[i] = i % 2 ? 1 : -1;
            y = with_number(&trial, k % 2 ? "Max" : "Add", add_conv(&trial, y, w, NULL, (Conv){0}),
                            k);
            expected = convolved(expected, w, (Conv){0});
            for (size_t i = 0; i < expected->count; i++)
                expected->values[i] =
                    k % 2 ? fmax(expected->values[i], k) : expected->values[i] + k;
        }
        finish_trial(&trial, y, expected, (Path){8, 7, .programs = 3});
    }
}

/* Each layer reads blocks of another height, and ends in a bias and a Relu. */
TEST(layers_of_a_network_read_blocks)
{
    FOR_EACH_CASE (number, 2) {
        const Conv layers[] = {{.w = DIMS(38, 6, 1, 1)},
                               {.w = DIMS(38, 1, 3, 3), PADS(1), .strides = {2, 1}},
                               {.w = DIMS(5, 38, 3, 1), PADS(1)}};
        Trial trial = start_trial(number % 2 ? &es100 : &es300);
        Host *expected = whole_numbers(DIMS(1, 6, 13, 9));
        fk_value *y = put(trial.bench, expected);
        for (size_t k = 0; k < sizeof layers / sizeof *layers; k++) {
            Host *w = as_constant(whole_numbers(layers[k].w));
            Host *bias = as_constant(whole_numbers(DIMS(w->dims.sizes[0])));
            y = add_op(&trial, (fk_op_desc){"Relu", .inputs = FK_VALUES(
                                                        add_conv(&trial, y, w, bias, layers[k]))});
            expected = convolved(expected, w, layers[k]);
            size_t plane = expected->count / bias->count;
            for (size_t i = 0; i < expected->count; i++)
                expected->values[i] = fmax(expected->values[i] + bias->values[i / plane], 0);
        }
        finish_trial(&trial, y, expected, (Path){7, .passes = 3});
    }
}

SUITE(cmocka_unit_test(convolutions_have_blocks_of_every_height),
      cmocka_unit_test(convolutions_of_odd_sizes_are_right_on_every_device),
      cmocka_unit_test(pointwise_windows_may_stride_and_pad),
      cmocka_unit_test(windows_may_have_any_geometry),
      cmocka_unit_test(groups_of_whole_quads_go_in_blocks),
      cmocka_unit_test(convolutions_may_have_one_spatial_axis),
      cmocka_unit_test(long_windows_may_slide_over_one_or_two_channels),
      cmocka_unit_test(infinities_meet_the_padding_only_as_weights),
      cmocka_unit_test(strips_take_whole_rows_of_a_window),
      cmocka_unit_test(strips_take_rows_of_large_dense_windows),
      cmocka_unit_test(strips_take_any_window_tap_by_tap),
      cmocka_unit_test(a_small_lone_feature_has_one_row_and_a_heavy_layer_has_rows),
      cmocka_unit_test(long_sums_of_strips_are_split),
      cmocka_unit_test(epilogues_keep_nan_and_infinities),
      cmocka_unit_test(clamped_sums_end_at_the_bounds_that_the_steps_give),
      cmocka_unit_test(a_large_term_rounds_the_sums),
      cmocka_unit_test(epilogues_of_all_forms_share_a_program),
      cmocka_unit_test(two_layers_that_meet_in_a_sum_end_in_their_own_draws),
      cmocka_unit_test(the_layers_of_a_network_share_programs),
      cmocka_unit_test(layers_of_a_network_read_blocks))
