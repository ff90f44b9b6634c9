/* The lanes of a texel share their loops and their fetches, and the kernel means what it did. */
#include <string.h>

#include "layout/layout.h"
#include "support/snippets.h"

static const char matmul[] =
    "@shape(dim_A(0), dim_B(1))\n"
    "float process(int idx[2]) {\n"
    "  float sum = 0.0;\n"
    "  for (int k = 0; k < dim_A(1); k++) sum += A(idx[0], k) * B(k, idx[1]);\n"
    "  return sum;\n"
    "}";

static int count_fetches(const char *shader)
{
    return count_pieces(shader, "texture(") + count_pieces(shader, "texture2D(");
}

static Data numbered(fk_shape shape)
{
    Data data = {.shape = shape, .count = fk_shape_count(shape)};
    float *values = test_memory(data.count * sizeof *values);
    for (size_t i = 0; i < data.count; i++)
        values[i] = (float)(i * 5 % 23) - 9;
    data.floats = values;
    return data;
}

TEST(a_plain_matmul_takes_five_fetches_for_sixteen_products)
{
    FOR_EACH_TARGET (target) {
        const char *shader =
            GENERATE(target, .source = matmul,
                     .inputs = {{.shape = FK_SHAPE(48, 64)}, {.shape = FK_SHAPE(64, 40)}});
        assert_int_equal(count_fetches(shader), 5);
        assert_int_equal(count_pieces(shader, "for ("), 1);
        assert_int_equal(count_pieces(shader, "+= texel"), 16);
        ASSERT_LACKS(shader, "fk_lane");
    }
}

TEST(a_row_of_a_stencil_takes_three_fetches)
{
    static const char *const taps[] = {"A_clamp(y, x)", "A_wrap(y, x)", "A(ivec2(y, x).x, x)"};
    for (size_t i = 0; i < COUNT_OF(taps); i++) {
        const char *source =
            test_format("float process(int idx[2]) {\n"
                        "  if (idx[1] == 0) return 1.0;\n"
                        "  float sum = 0.0;\n"
                        "  for (int y = idx[0] - 2; y <= idx[0] + 2; y++)\n"
                        "    for (int x = idx[1] - 2; x <= idx[1] + 2; x++) sum += %s;\n"
                        "  return sum;\n"
                        "}",
                        taps[i]);
        FOR_EACH_TARGET (target) {
            const char *shader =
                GENERATE(target, .source = source, .inputs = {{.shape = FK_SHAPE(30, 40)}},
                         .unchecked = true); /* the plain read leaves the tensor at its edges */
            assert_int_equal(count_fetches(shader), 3);
            assert_int_equal(count_pieces(shader, "for ("), 1);
        }
    }
}

TEST(a_fetch_that_a_loop_does_not_change_is_made_before_it)
{
    const char *shader = GENERATE(FK_TARGET_ES300,
                                  .source = "uniform int n;\n"
                                            "float process(int idx[2]) {\n"
                                            "  float x = 1.0;\n"
                                            "  for (int i = 0; i < n; i++) x = x * x + A(idx);\n"
                                            "  return x;\n"
                                            "}",
                                  .inputs = {{.shape = FK_SHAPE(3, 8)}});
    assert_int_equal(count_fetches(shader), 1);
    assert_int_equal(count_fetches(strstr(shader, "for (")), 0);
}

TEST(guarded_and_minimal_generations_call_the_kernel)
{
    for (int mode = 0; mode < 3; mode++)
        ASSERT_CONTAINS(GENERATE(FK_TARGET_ES300, .source = matmul, .safe = mode == 0,
                                 .check = mode == 1,
                                 .passes = mode == 2 ? FK_PASSES_MINIMAL : FK_PASSES_DEFAULT,
                                 .inputs = {{.shape = FK_SHAPE(8, 8)}, {.shape = FK_SHAPE(8, 8)}}),
                        " process(");
}

TEST(unrolling_is_bounded)
{
    const char *shader = GENERATE(
        FK_TARGET_ES300,
        .source = "float process(int idx[1]) {\n"
                  "  float sum = 0.0;\n"
                  "  for (int a = 0; a < 20; a++) for (int b = 0; b < 20; b++)\n"
                  "    for (int c = 0; c < 20; c++) sum += A(idx[0] + a * 401 + b * 21 + c);\n"
                  "  return sum;\n"
                  "}",
        .inputs = {{.shape = FK_SHAPE(16384)}});
    assert_in_range(count_fetches(shader), 1, 160);
}

TEST(unrolling_does_not_multiply_loops)
{
    const char *shader = GENERATE(FK_TARGET_ES300,
                                  .source = "float process(int idx[2]) {\n"
                                            "  float x = 0.0;\n"
                                            "  for (int k = 0; k < 20; k++) {\n"
                                            "    x += A(idx[0], k);\n"
                                            "    for (int i = 0; i < 300; i++) x = x * x + 1.0;\n"
                                            "  }\n"
                                            "  return x;\n"
                                            "}",
                                  .inputs = {{.shape = FK_SHAPE(5, 24)}});
    assert_in_range(count_pieces(shader, "for ("), 2, 10);
}

TEST(auto_does_not_repeat_many_loops_for_each_lane)
{
    static const char loop[] = "for (int i = 0; i < idx[1]; i++) x = x * x + A(idx[0], i);";
    const char *source =
        test_format("float process(int idx[2]) { float x = 0.0; %s %s %s %s return x; }", loop,
                    loop, loop, loop);
    Case test = {.source = source, .inputs = {{.shape = FK_SHAPE(5, 12)}}};
    assert_int_equal(count_pieces(generate_case(&test, FK_TARGET_ES300, HERE), "for ("), 4);
    test.limits.loop_iterations = 65535;
    assert_int_equal(count_pieces(generate_case(&test, FK_TARGET_ES300, HERE), "for ("), 4);
}

/* The hashes of 2 and 3 overflow into negative numbers. */
TEST(trips_that_depend_on_an_overflow_are_not_taken_as_known)
{
    EXPECT(.source = "float process(int idx[1]) {\n"
                     "  int hash = abs(int(A(idx))) * 1103515245 + 12345;\n"
                     "  int bits = int(uint(A(idx)) * 1103515245u);\n"
                     "  float sum = 0.0;\n"
                     "  for (int i = 1; i <= (hash < 0 ? 2 : 3); i++) sum += 1.0;\n"
                     "  for (int i = min(bits, 0) < 0 ? 1 : 0; i < 2; i++) sum += 10.0;\n"
                     "  return sum;\n"
                     "}",
           .inputs = {{FLOATS(0, 1, 2, 3)}}, .targets = NOT_ON_ES100,
           .outputs = {{FLOATS(23, 23, 12, 12)}});
}

/* Of sizes that leave a rest after the groups of four trips, and of rows that straddle texels. */
TEST(matmul_is_right_for_any_size)
{
    static const int sizes[][3] = {{3, 32, 8}, {1, 35, 12}, {5, 7, 3}};
    for (size_t size = 0; size < COUNT_OF(sizes); size++) {
        int rows = sizes[size][0], inner = sizes[size][1], columns = sizes[size][2];
        Data a = numbered(FK_SHAPE(rows, inner)), b = numbered(FK_SHAPE(inner, columns));
        size_t count = (size_t)rows * (size_t)columns;
        float *product = test_memory(count * sizeof *product);
        for (int i = 0; i < rows * columns; i++) {
            for (int k = 0; k < inner; k++)
                product[i] +=
                    a.floats[i / columns * inner + k] * b.floats[k * columns + i % columns];
        }
        EXPECT(.source = matmul, .inputs = {a, b},
               .outputs = {{.floats = product, .count = count}});
    }
}

TEST(each_lane_has_its_own_outputs_and_globals)
{
    EXPECT(.source = "int seen = 10; float peak;\n"
                     "void note(float x) { seen++; if (x > peak) { peak = x; seen += 100; } }\n"
                     "void process(int idx[1], out float Peak, out int Seen) {\n"
                     "  if (idx[0] == 2) return;\n"
                     "  for (int k = 0; k < 3; k++) note(A_zero(idx[0] + k - 1));\n"
                     "  Peak = peak; Seen = seen;\n"
                     "}",
           .inputs = {{FLOATS(3, 1, 4, 1, 5, 9)}}, .targets = NOT_ON_ES100,
           .outputs = {{FLOATS(3, 4, 0, 5, 9, 9)}, {INTS(113, 213, 0, 213, 313, 213)}});
}

TEST(outputs_of_several_draws_keep_their_precision)
{
    EXPECT(.source = "void process(out float Sum, out int Whole, out float Half) {\n"
                     "  Sum = A() + 1347.5; Whole = int(Sum); Half = Sum / 2.0;\n"
                     "}",
           .inputs = {{FLOATS(0, 100000)}},
           .outputs = {
               {FLOATS(1347.5, 101347.5)}, {INTS(1347, 101347)}, {FLOATS(673.75, 50673.75)}});
}

TEST(an_index_is_followed_through_branches_and_loops)
{
    EXPECT(.source = "float process(int idx[1]) {\n"
                     "  int at = idx[0], place = 0, turn = 0;\n"
                     "  float sum = 0.0;\n"
                     "  if (A() > 2.0) at = 0; else sum = B(at);\n"
                     "  for (int run = 0; run < 2; run++) {\n"
                     "    for (int k = 0; k < 3; k++) { sum += B(place); place++; }\n"
                     "    sum += 1000.0 * B(turn);\n"
                     "    turn = 3 - turn;\n"
                     "  }\n"
                     "  return sum + 100.0 * B(at + place - 6);\n"
                     "}",
           .inputs = {{FLOATS(1, 2, 3, 0, 5, 0, 7, 1)}, {FLOATS(1, 2, 3, 4, 5, 6, 7, 8)}},
           .outputs = {{FLOATS(5122, 5223, 5121, 5425, 5121, 5627, 5121, 5829)}});
}

/* Were the lanes after the fifth element, or the fragments beyond the texture, to run the first
 * loop, they would use up the driver's budget, or never end. */
TEST(padding_lanes_do_not_loop_and_stay_zero)
{
    fk_device *device = test_device(FK_TARGET_ES300);
    fk_error error = {0};
    fk_tensor *input = fk_tensor_create(
        device, &(fk_tensor_desc){.shape = FK_SHAPE(5), .data = (float[]){1, 2, 3, 4, 5}}, &error);
    fk_kernel *count = fk_kernel_create(
        device,
        &(fk_kernel_desc){.source = "float process(int idx[1]) {\n"
                                    "  float sum = 0.0;\n"
                                    "  for (int i = idx[0]; i != 4; i++) sum += 10.0;\n"
                                    "  for (int k = 0; k < 50; k++) sum += A_clamp(idx[0]);\n"
                                    "  return sum;\n"
                                    "}",
                          .inputs = FK_NAMES("A")},
        &error);
    fk_kernel *add_lanes = fk_kernel_create(
        device,
        &(fk_kernel_desc){.source = "vec4 process(int idx[1]) {\n"
                                    "  return vec4(dot(texture(A, TexCoords), vec4(1.0)));\n"
                                    "}",
                          .inputs = FK_NAMES("A")},
        &error);
    fk_tensor *sums = fk_kernel_run(
        count, &(fk_run_desc){.inputs = FK_TENSORS(input), .output.layout = FK_LAYOUT_PACKED4},
        &error);
    fk_tensor *totals = fk_kernel_run(
        add_lanes, &(fk_run_desc){.inputs = FK_TENSORS(sums), .output.layout = FK_LAYOUT_PACKED4},
        &error);
    float values[5] = {0};
    fk_tensor_read(totals, values, sizeof values, &error);
    ASSERT_OK(&error);
    assert_float_equal(values[0], 90 + 130 + 170 + 210, 0);
    assert_float_equal(values[4], 250, 0);
    fk_tensor_destroy(totals);
    fk_tensor_destroy(sums);
    fk_tensor_destroy(input);
    fk_kernel_destroy(add_lanes);
    fk_kernel_destroy(count);
}

TEST(a_shared_loop_counts_once_against_the_budget)
{
    static const char loop[] = "float process(int idx[1]) {\n"
                               "  float x = A(idx);\n"
                               "  for (int i = 0; i < 600; i++) { x += 1.0; %s }\n"
                               "  return x;\n"
                               "}";
    Case test = {.source = test_format(loop, ""),
                 .inputs = {{FLOATS(1, 2, 3, 4)}},
                 .layout = FK_LAYOUT_PACKED4,
                 .limits.loop_iterations = 1000,
                 .targets = ON_ES300,
                 .outputs = {{FLOATS(601, 602, 603, 604)}}};
    expect_run(&test, HERE);
    test.source = test_format(loop, "for (int j = 0; j < 1; j++) x += x;");
    test.error = (Failure){FK_ERROR_LIMIT, 3, "the driver silently stops after 1000"};
    expect_refusal(&test, HERE);
}

TEST(a_main_keeps_its_colour)
{
    Case test = {.source = "void main() {\n"
                           "  float sum = 0.0;\n"
                           "  for (int i = 0; i < 8; i++) sum += A(i);\n"
                           "  outputColor = vec4(sum);\n"
                           "}",
                 .inputs = {{FLOATS(1, 2, 3, 4, 5, 6, 7, 8), .layout = FK_LAYOUT_PACKED4}},
                 .shape = FK_SHAPE(2),
                 .layout = FK_LAYOUT_UNPACKED,
                 .outputs = {{FLOATS(36, 36)}}};
    assert_int_equal(count_fetches(generate_case(&test, FK_TARGET_ES300, HERE)), 2);
    expect_run(&test, HERE);
}

TEST(the_lanes_of_all_layers_share_a_loop)
{
    Data a = numbered(FK_SHAPE(5, 7)), b = numbered(FK_SHAPE(7));
    float expected[35];
    for (int i = 0; i < 35; i++) {
        expected[i] = 0;
        for (int k = 0; k < 7; k++)
            expected[i] += a.floats[i] * b.floats[k];
    }
    b.layout = FK_LAYOUT_UNPACKED;
    Case test = {.source = "float process() {\n"
                           "  float sum = 0.0;\n"
                           "  for (int k = 0; k < 7; k++) sum += A() * B(k);\n"
                           "  return sum;\n"
                           "}",
                 .inputs = {a, b},
                 .layout = fk_layout_quads(1, 2),
                 .targets = NOT_ON_ES100,
                 .outputs = {{.floats = expected, .count = 35}}};
    assert_int_equal(count_fetches(generate_case(&test, FK_TARGET_ES300, HERE)), 3);
    expect_run(&test, HERE);
}

SUITE(cmocka_unit_test(a_plain_matmul_takes_five_fetches_for_sixteen_products),
      cmocka_unit_test(a_row_of_a_stencil_takes_three_fetches),
      cmocka_unit_test(a_fetch_that_a_loop_does_not_change_is_made_before_it),
      cmocka_unit_test(guarded_and_minimal_generations_call_the_kernel),
      cmocka_unit_test(unrolling_is_bounded), cmocka_unit_test(unrolling_does_not_multiply_loops),
      cmocka_unit_test(auto_does_not_repeat_many_loops_for_each_lane),
      cmocka_unit_test(trips_that_depend_on_an_overflow_are_not_taken_as_known),
      cmocka_unit_test(matmul_is_right_for_any_size),
      cmocka_unit_test(each_lane_has_its_own_outputs_and_globals),
      cmocka_unit_test(outputs_of_several_draws_keep_their_precision),
      cmocka_unit_test(an_index_is_followed_through_branches_and_loops),
      cmocka_unit_test(padding_lanes_do_not_loop_and_stay_zero),
      cmocka_unit_test(a_shared_loop_counts_once_against_the_budget),
      cmocka_unit_test(a_main_keeps_its_colour),
      cmocka_unit_test(the_lanes_of_all_layers_share_a_loop))
