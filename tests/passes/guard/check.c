/* The checked mode: which faults it finds, and how it words them. */
#include "support/support.h"

#define FAULT(line, text) .check = true, .error = {FK_ERROR_CHECK, line, text}

TEST(a_fault_names_its_place_its_indices_and_its_element)
{
    Case test = {.name = "blur.glsl",
                 .source = "float process(int idx[2]) {\n"
                           "  float here = A(idx);\n"
                           "  return here + A(idx[0], idx[1] - int(idx[0] >= 4));\n"
                           "}",
                 .inputs = {{.shape = FK_SHAPE(8, 8)}},
                 FAULT(3, "blur.glsl:3:17: error: A(4, -1) is outside [8, 8], "
                          "computing output [4, 0]")};
    expect_run(&test, HERE);
    expect_valid(&test, HERE);
}

/* With 2x2 blocks, [0, 3, 0] lies in an earlier texel than [0, 2, 2]. */
TEST(the_first_element_in_row_major_order_is_reported_in_every_layout)
{
    Case test = {.source = "float process(int i[3]) {\n"
                           "  bool strays = i[0] > 0 || i[1] > 2 || (i[1] == 2 && i[2] == 2);\n"
                           "  return A(i[0], i[1], strays ? 3 + i[1] : i[2]);\n"
                           "}",
                 .inputs = {{.shape = FK_SHAPE(2, 5, 3)}},
                 FAULT(3, "A(0, 2, 5) is outside [2, 5, 3], computing output [0, 2, 2]")};
    for (test.layout = FK_LAYOUT_AUTO; test.layout <= FK_LAYOUT_IMAGE; test.layout++)
        expect_run(&test, HERE);
    test.layout = FK_LAYOUT_AUTO;
    test.storage = FK_STORAGE_F32_IN_RGBA8;
    expect_run(&test, HERE);
}

TEST(the_first_fault_of_an_element_is_kept)
{
    for (fk_passes passes = FK_PASSES_DEFAULT; passes <= FK_PASSES_INLINE_ALL; passes++)
        EXPECT(.source = "float far(int i) { return float(B(i)); }\n"
                         "float process(int i[1]) {\n"
                         "  float sum = A(i[0]);\n"
                         "  for (int k = 0; k < 5; k++) sum += far(k);\n"
                         "  return sum + A(9);\n"
                         "}",
               .inputs = {{FLOATS(1, 2, 3)}, {INTS(1, 2, 3)}}, .passes = passes,
               FAULT(1, "B(3) is outside [3], computing output [0]"));
}

TEST(an_inner_read_is_told_from_the_outer_one)
{
    EXPECT(.source = "float process(int i[1]) { return A(B(i[0] + 1)); }",
           .inputs = {{FLOATS(1, 2, 3)}, {INTS(0, 1, 2)}},
           FAULT(1, "1:36: error: B(3) is outside [3], computing output [2]"));
    EXPECT(.source = "float process(int i[1]) { return A(B(i[0] + 1)); }",
           .inputs = {{FLOATS(1, 2, 3)}, {INTS(0, 1, INT32_MIN)}},
           FAULT(1, "1:34: error: A(-2147483648) is outside [3], computing output [1]"));
}

TEST(all_eight_indices_are_reported)
{
    EXPECT(.source = "float process() { return A(0, 1, 2, 3, 4, 5, -6, 16777217); }",
           .inputs = {{.shape = FK_SHAPE(1, 2, 1, 2, 1, 2, 1, 2)}}, .shape = FK_SCALAR,
           FAULT(1, "A(0, 1, 2, 3, 4, 5, -6, 16777217) is outside [1, 2, 1, 2, 1, 2, 1, 2], "
                    "computing output []"));
}

TEST(array_vector_and_matrix_indices_are_checked)
{
    static const struct {
        const char *statement, *fault;
    } rows[] = {
        {"cells[i + 1] = 1.0", "index 4 is outside float[4], computing output [3]"},
        {"sum = vec3(sum)[1 - i]", "index -1 is outside vec3, computing output [2]"},
        {"sum = mat2(sum)[i].x", "index 2 is outside mat2, computing output [2]"},
        {"@unroll for (int k = 2; k < 5; k++) sum += cells[k]", "index 4 is outside float[4]"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        EXPECT(.source = test_format("float process(int idx[1]) {\n"
                                     "  int i = idx[0]; float cells[4], sum = float(i);\n"
                                     "  %s;\n"
                                     "  return sum + cells[0];\n"
                                     "}",
                                     rows[i].statement),
               .shape = FK_SHAPE(6), FAULT(3, rows[i].fault));
    EXPECT(.source = "float process() { return vec2(1.0, 2.0)[uint(A())]; }",
           .inputs = {{INTS(1, -1)}}, .targets = NOT_ON_ES100,
           FAULT(1, "index 4294967295 is outside vec2, computing output [1]"));
}

TEST(an_axis_that_is_known_only_at_run_time_is_checked)
{
    EXPECT(.source = "int process() {\n return dim_B(A()); }",
           .inputs = {{INTS(-2, 1, -3)}, {.shape = FK_SHAPE(4, 5)}}, .shape = FK_SHAPE(3),
           FAULT(2, "dim_B: there is no axis -3 in the shape [4, 5], computing output [2]"));
    EXPECT(.source = "int process() {\n"
                     "  int count = 1;\n"
                     "  for (int axis = 0; axis <= RANK; axis++) count *= dim_out(axis);\n"
                     "  return count;\n"
                     "}",
           .shape = FK_SHAPE(3), FAULT(3, "dim_out: there is no axis 1 in the shape [3]"));
    EXPECT(.source = "int process() {\n"
                     "  int trips = 0;\n"
                     "  for (int i = 0; i < dim_B(A()); i++) trips++;\n"
                     "  return trips;\n"
                     "}",
           .inputs = {{INTS(-2, 1)}, {.shape = FK_SHAPE(4, 5)}}, .shape = FK_SHAPE(2),
           .check = true, .outputs = {{INTS(4, 5)}});
}

TEST(division_by_zero_is_found)
{
    static const char *const statements[] = {"x = x / A()", "x %= A()",
                                             "x = (ivec3(x) / ivec3(1, 1, A())).x"};
    for (size_t i = 0; i < COUNT_OF(statements); i++)
        EXPECT(.source = test_format("int process() {\n  int x = 7;\n  %s;\n  return x;\n}",
                                     statements[i]),
               .inputs = {{INTS(1, -1, 2, 3, 4, 0, 0)}}, .safe = i == 0,
               FAULT(3, "integer division by zero, computing output [5]"));
    EXPECT(.source = "int process() { return int(7u % 0u); }", .shape = FK_SHAPE(2),
           .targets = NOT_ON_ES100, FAULT(1, "integer division by zero, computing output [0]"));
    EXPECT(.source = "int process(int i[1]) { int d[1] = int[](A()); divVec(d, i); return i[0]; }",
           .inputs = {{INTS(1, 0)}}, FAULT(0, "integer division by zero, computing output [1]"));
}

/* Padding is never computed, so the lanes after the last element divide by no zero. */
TEST(a_sound_kernel_passes_and_gives_its_results)
{
    EXPECT(.source = "void process(int i[1], out float U, out int V) {\n"
                     "  U = (i[0] > 0 ? A(i[0] - 1) : 0.0) + A_clamp(i[0] + 9) + A_wrap(-7) +\n"
                     "      A_zero(99) + 1.0 / (A() - 1.0);\n"
                     "  V = i[0] < 2 && B(i[0] + 1) > 0 ? 6 / B() : -1;\n"
                     "}",
           .inputs = {{FLOATS(1, 2, 3)}, {INTS(1, 2, 3)}}, .check = true,
           .outputs = {{FLOATS(INFINITY, 8, 8.5F)}, {INTS(6, 3, -1)}});
}

TEST(guarded_code_stays_within_appendix_a)
{
    Case test = {
        .source = "int process() {\n"
                  "  int x = A(), trips = 0, cells[3] = int[](8, 9, 10);\n"
                  "  for (int i = 0; i < 3; i++) for (int j = 0; j < 8 / (i + 1); j++) trips++;\n"
                  "  cells[x] /= x;\n"
                  "  switch (x) { case 1: for (int k = 0; k < 50; k++) trips++; }\n"
                  "  return 100 * trips + cells[1] + cells[2];\n"
                  "}",
        .inputs = {{INTS(1, 2)}},
        .safe = true,
        .check = true,
        .outputs = {{INTS(6419, 1414)}}};
    expect_run(&test, HERE);
    test.targets = ON_ES100;
    expect_valid(&test, HERE);
}

TEST(an_empty_output_has_no_faults)
{
    EXPECT(.source = "float process() { return A(5); }", .inputs = {{FLOATS(1)}},
           .shape = FK_SHAPE(0, 3), .check = true, .outputs = {{.shape = FK_SHAPE(0, 3)}});
}

TEST(a_discard_keeps_an_earlier_fault_and_ends_the_search)
{
    const char *source = "void leave(float x) { if (x > 0.0) discard; }\n"
                         "void main() {\n"
                         "  leave(A(FIRST));\n"
                         "  outputColor = vec4(A(7));\n"
                         "}";
    EXPECT(.source = source, .preprocess.defines = FK_NAMES("FIRST=2"), .inputs = {{FLOATS(1, 1)}},
           FAULT(3, "A(2) is outside [2], computing output [0]"));
    EXPECT(.source = source, .preprocess.defines = FK_NAMES("FIRST=1"), .inputs = {{FLOATS(1, 1)}},
           .check = true, .outputs = {{FLOATS(0, 0)}});
}

TEST(a_whole_texel_is_reported_by_its_first_element)
{
    EXPECT(.source = "vec4 process(int i[2]) { return vec4(A(0, 3 * i[0] + i[1] * 2)); }",
           .inputs = {{.shape = FK_SHAPE(4, 4)}}, .layout = FK_LAYOUT_PACKED,
           FAULT(1, "A(0, 5) is outside [4, 4], computing output [2, 2]"));
}

static const uint8_t *draw_pixels(int number, void *pixels, fk_error *error)
{
    (void)number;
    (void)error;
    return pixels;
}

TEST(misuse_of_fk_shader_check_is_an_error)
{
    fk_generate_desc desc = describe_case(
        &(Case){.source = "float process() { return 1.0; }", .shape = FK_SHAPE(1), .check = true},
        FK_TARGET_ES300);
    fk_error error = {0};
    fk_shader *shader = fk_generate(&desc, &error);
    uint8_t clean[4] = {0}, foreign[4] = {0, 0, 1, 0};
    assert_true(fk_shader_check(&desc, shader, draw_pixels, clean, &error));

    assert_false(fk_shader_check(&desc, shader, draw_pixels, foreign, &error));
    ASSERT_ERROR(&error, FK_ERROR_ARGUMENT, 0, "no report");
    assert_false(fk_shader_check(&desc, shader, draw_pixels, foreign, NULL));
    error = (fk_error){0};
    assert_false(fk_shader_check(&desc, shader, draw_pixels, NULL, &error));
    ASSERT_ERROR(&error, FK_ERROR_DEVICE, 0, "draw");
    error = (fk_error){0};
    assert_false(fk_shader_check(&desc, NULL, draw_pixels, clean, &error));
    ASSERT_ERROR(&error, FK_ERROR_ARGUMENT, 0, "needs a desc, a shader");
    error = (fk_error){0};
    desc.check = false;
    assert_false(fk_shader_check(&desc, shader, draw_pixels, clean, &error));
    ASSERT_ERROR(&error, FK_ERROR_ARGUMENT, 0, "`check`");
    fk_shader_destroy(shader);
}

SUITE(cmocka_unit_test(a_fault_names_its_place_its_indices_and_its_element),
      cmocka_unit_test(the_first_element_in_row_major_order_is_reported_in_every_layout),
      cmocka_unit_test(the_first_fault_of_an_element_is_kept),
      cmocka_unit_test(an_inner_read_is_told_from_the_outer_one),
      cmocka_unit_test(all_eight_indices_are_reported),
      cmocka_unit_test(array_vector_and_matrix_indices_are_checked),
      cmocka_unit_test(an_axis_that_is_known_only_at_run_time_is_checked),
      cmocka_unit_test(division_by_zero_is_found),
      cmocka_unit_test(a_sound_kernel_passes_and_gives_its_results),
      cmocka_unit_test(guarded_code_stays_within_appendix_a),
      cmocka_unit_test(an_empty_output_has_no_faults),
      cmocka_unit_test(a_discard_keeps_an_earlier_fault_and_ends_the_search),
      cmocka_unit_test(a_whole_texel_is_reported_by_its_first_element),
      cmocka_unit_test(misuse_of_fk_shader_check_is_an_error))
