/* With no option, a run gives the right answer or an error. */
#include "support/support.h"

#define FAULT(line, text) .error = {FK_ERROR_CHECK, line, text}

/* Mesa's ES 2.0 draws no floats, so it has one value a texel. */
#define FOR_EACH_LAYOUT(layout)                                                                 \
    for (fk_layout layout = FK_LAYOUT_AUTO;                                                     \
         layout <= (last_target() == FK_TARGET_ES100 ? FK_LAYOUT_UNPACKED : FK_LAYOUT_PACKED4); \
         layout++)

static const char MATMUL[] = "@shape(dim_A(0), dim_B(1))\n"
                             "float process(int idx[2]) {\n"
                             "  float sum = 0.0;\n"
                             "  for (int k = 0; k < dim_A(1); k++)\n"
                             "    sum += A(idx[0], k) * B(k, idx[1]);\n"
                             "  return sum;\n"
                             "}";

/* Reads -------------------------------------------------------------------------------------- */

TEST(matrices_that_do_not_match_are_refused)
{
    Case test = {.source = MATMUL,
                 .inputs = {{FLOATS(1, 2, 3, 4, 5, 6), .shape = FK_SHAPE(2, 3)},
                            {FLOATS(1, 2, 3, 4), .shape = FK_SHAPE(2, 2)}},
                 FAULT(5, "B(2, 0) is outside [2, 2], computing output [0, 0]")};
    expect_run(&test, HERE);
    expect_refusal(&test, HERE);
}

TEST(what_is_certain_is_refused_with_its_first_element)
{
    static const struct {
        const char *value, *message;
    } faults[] = {
        {"A(idx[0], idx[1] + 1) - A(idx)",
         "A(0, 70) is outside [50, 70], computing output [0, 69]"},
        {"A(idx[0] + 7, idx[1])", "A(50, 0) is outside [50, 70], computing output [43, 0]"},
        {"A(idx[1], idx[0])", "A(50, 0) is outside [50, 70], computing output [0, 50]"},
        {"A(idx[0] - 1, idx[1])", "A(-1, 0) is outside [50, 70], computing output [0, 0]"},
        {"A(3, 70)", "A(3, 70) is outside [50, 70], computing output [0, 0]"},
        {"float(7 / (69 - idx[1]))", "integer division by zero, computing output [0, 69]"},
        {"float(idx[0] % (dim_A(0) - 50))", "integer division by zero, computing output [0, 0]"},
    };
    for (size_t i = 0; i < COUNT_OF(faults); i++)
        EXPECT_REFUSAL(.source = test_format("float process(int idx[2]) {\nreturn %s; }",
                                             faults[i].value),
                       .inputs = {{.shape = FK_SHAPE(50, 70)}}, FAULT(2, faults[i].message));
}

TEST(a_fault_in_the_middle_of_the_output_is_found)
{
    FOR_EACH_LAYOUT (layout)
        EXPECT(.source = "float process(int idx[2]) {\n"
                         "  return A(idx[0] == 2 && idx[1] == 3 ? 9 : 0, idx[1]);\n"
                         "}",
               .inputs = {{.shape = FK_SHAPE(5, 7)}}, .layout = layout,
               FAULT(2, "A(9, 3) is outside [5, 7], computing output [2, 3]"));
}

TEST(an_index_from_data_is_looked_at)
{
    static const char gather[] = "@shape(dim_B(0))\nfloat process() { return A(B()); }";
    FOR_EACH_LAYOUT (layout) {
        EXPECT(.source = gather, .inputs = {{FLOATS(10, 20, 30)}, {INTS(2, 0, 1, 1, 2)}},
               .layout = layout, .outputs = {{FLOATS(30, 10, 20, 20, 30)}});
        EXPECT(.source = gather, .inputs = {{FLOATS(10, 20, 30)}, {INTS(2, 0, 1, -1, 3)}},
               .layout = layout, FAULT(2, "A(-1) is outside [3], computing output [3]"));
    }
}

/* There are more words to report than a device has attachments. */
TEST(every_index_of_the_highest_rank_is_reported)
{
    EXPECT(.source = "@shape(2) float process() { return A(1, 0, 1, 0, 1, B(), 0, 1); }",
           .inputs = {{.shape = FK_SHAPE(2, 2, 2, 2, 2, 2, 2, 2)}, {INTS(1, -70000)}},
           FAULT(1, "A(1, 0, 1, 0, 1, -70000, 0, 1) is outside"));
}

TEST(a_float_that_is_no_number_makes_no_index)
{
    EXPECT(.source = "@shape(2) float process() { return A(int(B() * 2.0)); }",
           .inputs = {{FLOATS(1, 2, 3)}, {FLOATS(0.5f, INFINITY)}}, .targets = NOT_ON_ES100,
           FAULT(1, "is outside [3], computing output [1]"));
}

TEST(reads_in_libraries_accessors_and_texel_kernels_count)
{
    fk_error error = {0};
    fk_registry *registry = fk_registry_create(NULL, &error);
    fk_registry_add(registry,
                    &(fk_library_desc){.source = "float A(int i) {\nreturn A_stored(2 * i); }"},
                    &error);
    ASSERT_OK(&error);
    EXPECT(.source = "@shape(2) float process() { return A_clamp(B()); }", .registry = registry,
           .inputs = {{FLOATS(1, 2, 3)}, {INTS(1, 9)}},
           FAULT(2, "A(4) is outside [3], computing output [1]"));
    fk_registry_destroy(registry);

    EXPECT(.source =
               "void main() { int idx[1]; toVec(TexCoords, idx);\nsetOutput(A(int(B(idx)))); }",
           .inputs = {{FLOATS(1, 2)}, {FLOATS(0, 2)}}, .layout = FK_LAYOUT_UNPACKED,
           .shape = FK_SHAPE(2), FAULT(2, "A(2) is outside [2], computing output [1]"));
}

TEST(a_fetch_outside_the_texture_is_an_error_or_with_safe_clamped)
{
    static const char *const fetches[] = {"texelFetch(A, ivec2(at, 0), 0)", "fetch(A, at)",
                                          "texelFetchOffset(A, ivec2(at - 2, 1), 0, ivec2(2, -1))"};
    for (size_t i = 0; i < COUNT_OF(fetches); i++) {
        Case test = {
            .source = test_format(
                "vec4 fetch(sampler2D s, int x) { return texelFetch(s, ivec2(x, 0), 0); }\n"
                "vec4 process(int idx[2]) { int at = int(A(idx) * 5.0 + 0.5); return %s; }",
                fetches[i]),
            .inputs = {{FLOATS(0.4f, 0, 0.2f), .shape = FK_SHAPE(1, 3)}},
            .storage = FK_STORAGE_UNORM8,
            .absolute = 1e-6,
            .outputs = {{FLOATS(0.2f, 0.4f, 0)}}};
        expect_run(&test, HERE);
        test.inputs[0] = (Data){FLOATS(0.4f, 0, 0.8f), .shape = FK_SHAPE(1, 3)};
        test.error = (Failure){FK_ERROR_CHECK, 0,
                               "texel (4, 0) is outside a texture of 3x1, computing output [0, 2]"};
        expect_run(&test, HERE);
        test.safe = true;
        test.error = (Failure){0};
        test.outputs[0] = (Data){FLOATS(0.8f, 0.4f, 0.8f)};
        expect_run(&test, HERE);
    }
}

TEST(only_what_comes_before_a_discard_counts)
{
    static const char source[] = "void main() { int idx[1]; toVec(TexCoords, idx);\n"
                                 "  int at = int(A(idx[0]));\n"
                                 "  if (at < 0) discard;\n"
                                 "  setOutput(A(at));\n"
                                 "}";
    EXPECT(.source = source, .inputs = {{FLOATS(2, -5, 1)}}, .layout = FK_LAYOUT_UNPACKED,
           .outputs = {{FLOATS(1, 0, -5)}});
    EXPECT(.source = source, .inputs = {{FLOATS(2, -5, 3)}}, .layout = FK_LAYOUT_UNPACKED,
           FAULT(4, "A(3) is outside [3], computing output [2]"));
}

TEST(the_references_routines_are_left_as_they_are)
{
    EXPECT(.source = "float process(int idx[1]) {\n"
                     "  int next[1]; next[0] = idx[0] + 1;\n"
                     "  float ahead = _A(next);\n"
                     "  return A(int(A(idx))) + (idx[0] < 2 ? ahead : 0.0);\n"
                     "}",
           .inputs = {{FLOATS(2, 0, 1)}}, .outputs = {{FLOATS(1, 3, 0)}});
}

TEST(an_empty_tensor_has_no_element_to_read)
{
    EXPECT(.source = "@shape(2) float process() { return A(0); }",
           .inputs = {{.shape = FK_SHAPE(0)}}, FAULT(1, "A(0) is outside [0]"));
}

/* Division ----------------------------------------------------------------------------------- */

TEST(division_by_zero_is_an_error_in_every_spelling)
{
    static const char *const divisions[] = {"n = 7 / A();", "n = 7 % A();", "n /= A();",
                                            "n = (ivec2(n) / ivec2(1, A())).x;"};
    for (size_t i = 0; i < COUNT_OF(divisions); i++)
        EXPECT(.source = test_format("int process() { int n = 9;\n%s return n; }", divisions[i]),
               .inputs = {{INTS(1, 2, 0, 0)}},
               FAULT(2, "integer division by zero, computing output [2]"));
    EXPECT(.source = "uniform int d; int process() { return A() / d; }", .inputs = {{INTS(4)}},
           .settings = {{"d", NUMBERS(0)}}, FAULT(1, "integer division by zero"));
    EXPECT(.source = "int process() { return A() == 0 ? -1 : 7 / A(); }",
           .inputs = {{INTS(2, 0, -7)}}, .outputs = {{INTS(3, -1, -1)}});
}

/* Loops -------------------------------------------------------------------------------------- */

static void expect_value_or_cut(Case test, int line, float value)
{
    for (fk_target target = FK_TARGET_ES300; target <= last_target(); target++) {
        fk_error error = {0};
        Data outputs[MAX_CASE_ITEMS];
        if (run_case(&test, test_device(target), outputs, &error))
            assert_true(outputs[0].floats[0] == value);
        else
            ASSERT_ERROR(&error, FK_ERROR_CHECK, line, "loop was");
    }
}

TEST(a_loop_runs_to_its_end_or_is_an_error)
{
    Case nest = {.source = "uniform int n; float process() { float trips = 0.0;\n"
                           "  for (int i = 0; i < n; i++) for (int k = 0; k < n; k++) trips++;\n"
                           "  return trips; }",
                 .shape = FK_SHAPE(5),
                 .settings = {{"n", NUMBERS(300)}}};
    expect_value_or_cut(nest, 2, 90000);
    nest.safe = true;
    expect_value_or_cut(nest, 2, 90000);
    nest.settings[0] = (Setting){"n", NUMBERS(150)};
    nest.layout = FK_LAYOUT_PACKED4;
    expect_value_or_cut(nest, 2, 22500);
    nest.safe = false;
    expect_value_or_cut(nest, 2, 22500);

    EXPECT(.source = nest.source, .shape = FK_SHAPE(2), .settings = {{"n", NUMBERS(250)}},
           .targets = NOT_ON_ES100, .outputs = {{FLOATS(62500, 62500)}});
}

TEST(a_long_search_finds_its_element_or_is_an_error)
{
    enum { COUNT = 100000 };
    float *values = test_memory(COUNT * sizeof *values);
    Case search = {.source =
                       "@shape(1) float process() {\n"
                       "  for (int i = 0; i < dim_A(0); i++) if (A(i) < 0.0) return float(i);\n"
                       "  return -1.0; }",
                   .inputs = {{.floats = values, .count = COUNT}}};
    values[70000] = -1;
    FOR_EACH_TARGET (target) {
        fk_error error = {0};
        Data outputs[MAX_CASE_ITEMS];
        if (run_case(&search, test_device(target), outputs, &error))
            assert_true(outputs[0].floats[0] == 70000);
        else
            ASSERT_ERROR(&error, FK_ERROR_CHECK, 2, "the loop was cut short");
    }
    values[60000] = -1;
    search.outputs[0] = (Data){FLOATS(60000)};
    expect_run(&search, HERE);
}

/* The real shader takes its four elements round the loop together, and the checker cannot. */
TEST(guards_do_not_bring_a_cut_of_their_own)
{
    enum { COUNT = 20000 };
    int32_t *places = test_memory(COUNT * sizeof *places);
    Case sum = {
        .source = "@shape(4) float process(int idx[1]) { float sum = 0.0;\n"
                  "  for (int k = 0; k < dim_B(0); k++) sum += A(B(k), idx[0]);\n"
                  "  return sum; }",
        .inputs = {{FLOATS(1, 2, 3, 4), .shape = FK_SHAPE(1, 4)}, {.ints = places, .count = COUNT}},
        .outputs = {{FLOATS(COUNT, 2 * COUNT, 3 * COUNT, 4 * COUNT)}}};
    expect_run(&sum, HERE);
    places[COUNT - 1] = 1;
    sum.error = (Failure){FK_ERROR_CHECK, 2, "A(1, 0) is outside [1, 4], computing output [0]"};
    expect_run(&sum, HERE);
}

/* Storage f16 -------------------------------------------------------------------------------- */

TEST(a_result_that_leaves_f16_is_an_error)
{
    static const char scale[] = "float process() { return A() * 1000.0; }";
    FOR_EACH_LAYOUT (layout) {
        EXPECT(.source = scale, .inputs = {{FLOATS(1, 2, -100, 100)}}, .storage = FK_STORAGE_F16,
               .layout = layout, FAULT(1, "storage f16 holds, computing output [2]"));
        EXPECT(.source = scale, .inputs = {{FLOATS(65.5f, -1, INFINITY, NAN)}}, .layout = layout,
               .storage = FK_STORAGE_F16, .relative = 1e-3,
               .outputs = {{FLOATS(65500, -1000, INFINITY, NAN)}});
    }
    EXPECT(.source = "void process(out float a, out float b) { a = A(); b = A() * A(); }",
           .inputs = {{FLOATS(255, 256)}}, .storage = FK_STORAGE_F16,
           FAULT(1, "computing output [1]"));
}

/* Local indices, and the options ------------------------------------------------------------- */

TEST(local_indices_are_clamped)
{
    EXPECT(.source =
               "uniform float table[3];\n"
               "float process() {\n"
               "  int at = A();\n"
               "  float items[2]; items[at] = 1000.0;\n"
               "  return items[1] + table[at] + vec3(10, 20, 30)[at] + mat2(0, 0, 0, 100)[at].y;\n"
               "}",
           .inputs = {{INTS(-1000000, -1, 1, 3, 1000000)}},
           .settings = {{"table", NUMBERS(1, 2, 3)}},
           .outputs = {{FLOATS(11, 11, 1122, 1133, 1133)}});
}

TEST(safe_mode_clamps_and_unchecked_does_not_look)
{
    static const char source[] = "int process(int idx[1]) { return A(idx[0] + 1) + 7 / A(); }";
    EXPECT(.source = source, .inputs = {{INTS(1, 0, 7)}}, .safe = true,
           .outputs = {{INTS(7, 14, 8)}});
    FOR_EACH_TARGET (target) {
        fk_error error = {0};
        Data outputs[MAX_CASE_ITEMS];
        run_case(&(Case){.source = source, .inputs = {{INTS(1, 0, 7)}}, .unchecked = true},
                 test_device(target), outputs, &error);
        ASSERT_OK(&error);
        assert_int_equal(outputs[0].ints[0], 7);
    }
}

TEST(the_message_is_the_one_that_check_gives)
{
    static const char *const values[] = {"A(idx[0] + 1, idx[1])", "A(1, int(A()))",
                                         "float(idx[1] / int(A() - 5.0))"};
    FOR_EACH_TARGET (target) {
        for (size_t i = 0; i < COUNT_OF(values); i++) {
            Case test = {.source =
                             test_format("float process(int idx[2]) {\nreturn %s; }", values[i]),
                         .inputs = {{FLOATS(0, 1, 2, 1, 5, 6), .shape = FK_SHAPE(2, 3)}}};
            fk_error by_default = {0}, checked = {0};
            Data outputs[MAX_CASE_ITEMS];
            run_case(&test, test_device(target), outputs, &by_default);
            test.check = true;
            run_case(&test, test_device(target), outputs, &checked);
            ASSERT_ERROR(&by_default, FK_ERROR_CHECK, 2, "computing output");
            assert_string_equal(by_default.message, checked.message);
            assert_string_equal(by_default.file, checked.file);
            assert_int_equal(by_default.column, checked.column);
        }
    }
}

SUITE(cmocka_unit_test(matrices_that_do_not_match_are_refused),
      cmocka_unit_test(what_is_certain_is_refused_with_its_first_element),
      cmocka_unit_test(a_fault_in_the_middle_of_the_output_is_found),
      cmocka_unit_test(an_index_from_data_is_looked_at),
      cmocka_unit_test(every_index_of_the_highest_rank_is_reported),
      cmocka_unit_test(a_float_that_is_no_number_makes_no_index),
      cmocka_unit_test(reads_in_libraries_accessors_and_texel_kernels_count),
      cmocka_unit_test(a_fetch_outside_the_texture_is_an_error_or_with_safe_clamped),
      cmocka_unit_test(only_what_comes_before_a_discard_counts),
      cmocka_unit_test(the_references_routines_are_left_as_they_are),
      cmocka_unit_test(an_empty_tensor_has_no_element_to_read),
      cmocka_unit_test(division_by_zero_is_an_error_in_every_spelling),
      cmocka_unit_test(a_loop_runs_to_its_end_or_is_an_error),
      cmocka_unit_test(a_long_search_finds_its_element_or_is_an_error),
      cmocka_unit_test(guards_do_not_bring_a_cut_of_their_own),
      cmocka_unit_test(a_result_that_leaves_f16_is_an_error),
      cmocka_unit_test(local_indices_are_clamped),
      cmocka_unit_test(safe_mode_clamps_and_unchecked_does_not_look),
      cmocka_unit_test(the_message_is_the_one_that_check_gives))
