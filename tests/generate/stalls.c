/* What would be slow to compile is made cheaper, or else refused with its cause. */
#include "generate/checker.h"
#include "support/snippets.h"

enum { ROWS = 6, COLUMNS = 8, COUNT = ROWS * COLUMNS };

static Data numbered(void)
{
    static const int dims[] = {ROWS, COLUMNS};
    float *values = test_memory(COUNT * sizeof *values);
    for (int i = 0; i < COUNT; i++)
        values[i] = (float)(i * 5 % 23);
    return (Data){.floats = values, .count = COUNT, .shape = {.dims = dims, .rank = 2}};
}

static fk_layout layout_on(fk_target target, Case test)
{
    test.inputs[0].shape = FK_SHAPE(ROWS, COLUMNS);
    fk_generate_desc desc = describe_case(&test, target);
    fk_error error = {0};
    fk_shader *shader = fk_generate(&desc, &error);
    ASSERT_OK(&error);
    fk_layout layout = shader->outputs[0].spec.layout;
    fk_shader_destroy(shader);
    return layout;
}

static void expect_layout(const char *source, fk_layout layout)
{
    FOR_EACH_TARGET (target)
        assert_int_equal(layout_on(target, (Case){.source = source}), layout);
}

/* A kernel that takes `x = A()` through the step so many times. */
static const char *steps(const char *prelude, const char *step, int count)
{
    return test_format("%s\nfloat process(int idx[2]) { float x = A();\n%s return x; }", prelude,
                       repeated(step, count));
}

static const char wobble[] = "float wobble(float x) { return 0.9 * sin(x) + 0.1; }";

TEST(a_long_kernel_is_compiled_once_and_not_for_each_lane)
{
    expect_layout(steps(wobble, "x = wobble(x);", 4), FK_LAYOUT_PACKED4);
    expect_layout(steps(wobble, "x = wobble(x);", 192), FK_LAYOUT_UNPACKED);
    expect_layout(
        steps(wobble,
              test_format("for (int k = -1; k <= 1; k++) x += A_clamp(idx[0], idx[1] + k);%s",
                          repeated("x = wobble(x);", 60)),
              1),
        FK_LAYOUT_UNPACKED);
    expect_layout(steps("", "if (x > 1.0) x *= 0.5; else x += 0.7;", 200), FK_LAYOUT_UNPACKED);
    expect_layout(steps(wobble, "for (int i = 0; i < 8; i++) x = wobble(x);", 8),
                  FK_LAYOUT_UNPACKED);
}

TEST(a_layout_that_was_asked_for_is_kept)
{
    Case test = {.source = steps(wobble, "x = wobble(x);", 192), .layout = FK_LAYOUT_PACKED4};
    assert_int_equal(layout_on(FK_TARGET_ES300, test), FK_LAYOUT_PACKED4);
}

TEST(a_long_kernel_gives_its_values)
{
    Data input = numbered();
    float expected[COUNT];
    for (int i = 0; i < COUNT; i++)
        expected[i] = (float)(((int)input.floats[i] + 200) % 31);
    EXPECT(.source = steps("float next(float x) { return x < 30.0 ? x + 1.0 : 0.0; }",
                           "x = next(x);", 200),
           .inputs = {input}, .outputs = {{.floats = expected, .count = COUNT}});
}

TEST(many_loops_take_one_value_a_texel_with_no_loop_budget_too)
{
    const char *loop = "for (int i = 0; i < 100; i++) { if (x > 900.0) break; x += 1.0; }";
    expect_layout(steps("", loop, 2), FK_LAYOUT_PACKED4);
    expect_layout(steps("", loop, 20), FK_LAYOUT_UNPACKED);
}

static const char forty_more[] = "for (int i = 0; i < 40; i++) x += x < 0.0 ? 2.0 : 1.0;";

TEST(a_long_row_of_loops_runs)
{
    const char *function = test_format("float more(float x) { %s return x; }", forty_more);
    const char *const sources[] = {
        steps("", forty_more, 24),
        steps(function, "x = more(x);", 24),
        steps("", test_format("for (int k = 0; k < 2; k++) { %s }", repeated(forty_more, 12)), 1),
    };
    for (size_t i = 0; i < COUNT_OF(sources); i++)
        EXPECT(.source = sources[i], .inputs = {{FLOATS(1, 2), .shape = FK_SHAPE(1, 2)}},
               .outputs = {{FLOATS(961, 962)}});
    EXPECT_VALID(.source = sources[0], .inputs = {{.shape = FK_SHAPE(1, 2)}},
                 .limits.loop_iterations = 65535);
}

/* Each step adds 8, with a loop that is short but that Mesa need not unroll. */
TEST(a_long_row_of_short_loops_runs)
{
    const char *const cases[][2] = {
        {"", "for (int i = 128; i > 0; i /= 2) x += x < 0.0 ? 2.0 : 1.0;"},
        {"", "for (int i = 0; i < 8; i++) { if (x > 900.0) break; x++; if (x < 0.0) break; }"},
        {"float f(float x) { for (int i = 0; i < 8; i++) { if (x < 0.0) return 0.0; x++; }"
         " return x; }",
         "x = f(x);"},
        {"@inline float f(float x) { if (x > 900.0) { if (x > 950.0) return 0.0; x++; }"
         " if (x < 0.0) { if (x < -9.0) return 1.0; x--; } return x + 8.0; }",
         "x = f(x);"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        EXPECT(.source = steps(cases[i][0], cases[i][1], 20),
               .inputs = {{FLOATS(1, 2), .shape = FK_SHAPE(1, 2)}},
               .outputs = {{FLOATS(161, 162)}});
}

static int count_fences(int loops, int budget)
{
    return count_pieces(GENERATE(FK_TARGET_ES300, .source = steps("", forty_more, loops),
                                 .inputs = {{.shape = FK_SHAPE(1, 2)}},
                                 .layout = FK_LAYOUT_UNPACKED, .limits.loop_iterations = budget),
                        "gl_FragCoord.x > 0.0");
}

TEST(loops_are_fenced_only_where_that_is_needed_and_fits_the_budget)
{
    assert_int_equal(count_fences(24, 65535), 24);
    assert_int_equal(count_fences(8, 65535), 0);
    assert_int_equal(count_fences(24, 0), 0);
    assert_int_equal(count_fences(24, 24 * 41), 0);
}

static const char *box_filter(int radius)
{
    return test_format("float process(int idx[2]) { float sum = 0.0;\n"
                       "  @unroll for (int y = -%d; y <= %d; y++)\n"
                       "    @unroll for (int x = -%d; x <= %d; x++)\n"
                       "      sum += A_wrap(idx[0] + y, idx[1] + x);\n"
                       "  return sum; }",
                       radius, radius, radius, radius);
}

static const char *shader_of_box_filter(fk_target target, int radius)
{
    return GENERATE(target, .source = box_filter(radius), .inputs = {{.shape = FK_SHAPE(64, 64)}});
}

TEST(an_unrolled_filter_shares_its_fetches)
{
    const char *shader = shader_of_box_filter(FK_TARGET_ES300, 7);
    ASSERT_LACKS(shader, "for (");
    assert_int_equal(count_pieces(shader, "texture("), 15 * 5);
}

TEST(loops_that_are_too_large_to_unroll_stay_loops)
{
    FOR_EACH_TARGET (target) {
        const char *shader = shader_of_box_filter(target, 15);
        ASSERT_CONTAINS(shader, "for (");
        assert_in_range(count_pieces(shader, "+= "), 1, 160);
    }
}

TEST(large_unrolled_filters_give_their_values)
{
    Data input = numbered();
    for (int radius = 7; radius <= 15; radius += 8) {
        float expected[COUNT] = {0};
        for (int i = 0; i < COUNT; i++) {
            for (int y = i / COLUMNS - radius; y <= i / COLUMNS + radius; y++) {
                for (int x = i % COLUMNS - radius; x <= i % COLUMNS + radius; x++)
                    expected[i] +=
                        input.floats[(y + 4 * ROWS) % ROWS * COLUMNS + (x + 4 * COLUMNS) % COLUMNS];
            }
        }
        EXPECT(.source = box_filter(radius), .inputs = {input},
               .outputs = {{.floats = expected, .count = COUNT}});
    }
}

/* ES 1.00 has no shifts, so there it takes the unrolling to make this one a constant. */
static const char *needing_unrolling(int trips)
{
    return test_format("float process() { float x = A();\n"
                       "  @unroll for (int i = 0; i < %d; i++)\n"
                       "    x = x > float(1 << i %% 8) ? x * 0.5 : x + 1.0;\n"
                       "  return x; }",
                       trips);
}

TEST(a_loop_that_cannot_stay_one_is_unrolled_or_refused)
{
    Data input = {.shape = FK_SHAPE(4)};
    ASSERT_CONTAINS(GENERATE(FK_TARGET_ES300, .source = needing_unrolling(3000), .inputs = {input}),
                    "for (");
    ASSERT_LACKS(GENERATE(FK_TARGET_ES100, .source = needing_unrolling(3000), .inputs = {input}),
                 "for (");
    EXPECT_REFUSAL(.source = needing_unrolling(12000), .inputs = {input}, .targets = ON_ES100,
                   .error = {FK_ERROR_LIMIT, 2, "unrolled, this loop brings the shader to"});
}

TEST(unrolling_that_saves_the_loop_budget_is_kept)
{
    const char *source = "float process() { float x = A();\n"
                         "  for (int k = 0; k < 100; k++)\n"
                         "    @unroll for (int i = 0; i < 1000; i++) x = sin(x);\n"
                         "  return x; }";
    const char *shader =
        GENERATE(FK_TARGET_ES300, .source = source, .inputs = {{.shape = FK_SHAPE(4)}},
                 .limits.loop_iterations = 65535);
    assert_int_equal(count_pieces(shader, "sin("), 1000);
}

TEST(many_zeroed_arrays_are_zeroed_by_loops)
{
    const char *source = steps("float pick(float x) { float t[64]; t[int(x)] = x + 1.0;\n"
                               "  return t[int(x)] + t[int(x) + 1]; }",
                               "x = pick(x);", 8);
    const char *shader = GENERATE(FK_TARGET_ES300, .source = source, .inputs = {numbered()});
    ASSERT_LACKS(shader, "float[64](");
    EXPECT(.source = source, .inputs = {{FLOATS(1, 20), .shape = FK_SHAPE(1, 2)}},
           .targets = NOT_ON_ES100, .outputs = {{FLOATS(9, 28)}});
}

TEST(the_checker_of_a_long_stencil_takes_one_element_a_fragment)
{
    const char *taps = "";
    for (int i = 0; i < 48; i++)
        taps = test_format("%s + A(int(A()) + %d, (idx[1] + %d) %% 8)", taps, i / 8, i % 8);
    Case test = {.source = test_format("float process(int idx[2]) { return 0.0%s; }", taps),
                 .inputs = {{.shape = FK_SHAPE(ROWS, COLUMNS)}}};
    fk_generate_desc desc = describe_case(&test, FK_TARGET_ES300);
    fk_error error = {0};
    fk_shader *real = fk_generate(&desc, &error);
    ASSERT_OK(&error);
    desc.output = (fk_spec){0};
    desc.outputs = &real->outputs[0].spec;
    desc.output_count = 1;
    fk_shader *checker = fk_generate_checker(&desc, real, NULL, &error);
    ASSERT_OK(&error);
    assert_int_equal(real->outputs[0].spec.layout, FK_LAYOUT_PACKED4);
    assert_int_equal(checker->outputs[0].spec.layout, FK_LAYOUT_UNPACKED);
    fk_shader_destroy(checker);
    fk_shader_destroy(real);

    static const float ones_at_end[COUNT] = {[COUNT - 1] = 1};
    test.inputs[0].floats = ones_at_end;
    test.error = (Failure){FK_ERROR_CHECK, 1, "[5, 7]"};
    expect_run(&test, HERE);
}

static const char *nest(int depth)
{
    return steps("", test_format("%s x += 1.0;", repeated("\nwhile (x < 5.0)", depth)), 1);
}

TEST(a_deep_nest_of_loops_is_refused_on_a_driver_with_a_loop_budget)
{
    Case test = {.source = nest(30), .inputs = {{.shape = FK_SHAPE(1, 2)}}};
    generate_case(&test, FK_TARGET_ES300, HERE);
    test.limits.loop_iterations = 65535;
    test.targets = NOT_ON_ES100;
    test.error = (Failure){FK_ERROR_LIMIT, 33, "loops nest 30 deep"};
    expect_refusal(&test, HERE);
    test.source = nest(16);
    ASSERT_LACKS(generate_case(&test, FK_TARGET_ES300, HERE), "fence");
}

TEST(unrolling_by_four_does_not_tempt_the_driver_to_unroll_much)
{
    const char *loop = "for (int i = 0; i < 40; i++) x = sin(x) + A(idx[0], i);";
    Case test = {.source = steps("", loop, 20), .inputs = {{.shape = FK_SHAPE(4, 40)}}};
    const char *shader = generate_case(&test, FK_TARGET_ES300, HERE);
    assert_in_range(count_pieces(shader, "i < 10;"), 1, 4);
    assert_in_range(count_pieces(shader, "i < 40;"), 16, 19);
}

TEST(a_large_array_is_not_copied_at_every_call)
{
    const char *source = test_format(
        "float count(inout float bins[128], float x) { bins[int(x)] += 1.0; return bins[1]; }\n"
        "float process() { float bins[128], sum = 0.0;\n%s return sum + 1000.0 * bins[2]; }",
        repeated("sum += count(bins, A());", 8));
    ASSERT_LACKS(shader_of(source), "inout");
    EXPECT(.source = source, .inputs = {{FLOATS(1, 2)}}, .targets = NOT_ON_ES100,
           .outputs = {{FLOATS(36, 8000)}});
}

TEST(computed_tables_are_read_by_selects)
{
    const char *items = "";
    for (int i = 0; i < 64; i++)
        items = test_format("%st[%d] = x + %d.0;\n", items, i, i);
    Case test = {.source = test_format("float f(float x, int i) { float t[64]; %s return t[i]; }\n"
                                       "float process() { float s = 0.0, x = A(); %s return s; }",
                                       items, repeated("if (x > 0.0) s += f(x, int(x--));", 6)),
                 .inputs = {{FLOATS(0, 3, 10, 70)}},
                 .outputs = {{FLOATS(0, 12, 90, 405 + 6 * 63)}}};
    ASSERT_CONTAINS(generate_case(&test, FK_TARGET_ES300, HERE), "fk_get");
    expect_run(&test, HERE);
}

TEST(a_histogram_of_selects_is_not_zeroed_by_a_loop)
{
    Case test = {.source = "int process() {\n"
                           "    int bins[256];\n"
                           "    for (int k = 0; k < dim_A(0); k++) bins[A(k)]++;\n"
                           "    return bins[A()];\n"
                           "}",
                 .inputs = {{INTS(7, 255, 7, 0, 7, 255, 31, 32, 0)}},
                 .outputs = {{INTS(3, 2, 3, 2, 3, 2, 1, 1, 2)}}};
    ASSERT_CONTAINS(generate_case(&test, FK_TARGET_ES100, HERE), "bins[255] = 0;");
    expect_run(&test, HERE);
}

TEST(stores_that_the_driver_drops_cost_nothing)
{
    const char *source = test_format("float process() { float t[64];\n%s return t[int(A())]; }",
                                     repeated("t[1] = t[2] * A(); t[2] = t[1] + 1.0;", 1500));
    assert_int_equal(layout_on(FK_TARGET_ES300, (Case){.source = source}), FK_LAYOUT_UNPACKED);
}

/* Line N defines f(N - 1), which calls the one before twice. */
static const char *call_tree(const char *leaf, int depth)
{
    const char *text = test_format("float f0(float x) { return %s; }\n", leaf);
    for (int i = 1; i <= depth; i++)
        text = test_format("%sfloat f%d(float x) { return f%d(f%d(x)); }\n", text, i, i - 1, i - 1);
    return test_format("%sfloat process() { return f%d(A()); }", text, depth);
}

TEST(a_call_tree_is_refused_where_it_becomes_too_large)
{
    Data input = {.shape = FK_SHAPE(4)};
    expect_layout(call_tree("x * x + 0.1", 13), FK_LAYOUT_UNPACKED);
    for (int depth = 20; depth <= 1500; depth += 1480)
        EXPECT_REFUSAL(.source = call_tree("x * x + 0.1", depth), .inputs = {input},
                       .error = {FK_ERROR_LIMIT, 16, "with every call expanded"});
    EXPECT_REFUSAL(.source = call_tree("x > 1.0 ? x * x : x", 20), .inputs = {input},
                   .error = {FK_ERROR_LIMIT, 14, "'f13' comes to 8192 branches"});
    EXPECT_REFUSAL(.source = call_tree("x * x + 0.1", 14), .inputs = {input},
                   .layout = FK_LAYOUT_PACKED4,
                   .error = {FK_ERROR_LIMIT, 16, "use layout auto or unpacked"});
}

static const char *histogram(int size)
{
    return test_format("float process() {\n"
                       "  float bins[%d];\n"
                       "  bins[int(A())] += 1.0; return bins[int(A() * 0.5)]; }",
                       size);
}

TEST(a_huge_array_is_refused_at_its_declaration)
{
    assert_int_equal(layout_on(FK_TARGET_ES300, (Case){.source = histogram(4096)}),
                     FK_LAYOUT_UNPACKED);
    EXPECT_REFUSAL(.source = histogram(30000), .inputs = {{.shape = FK_SHAPE(4)}},
                   .targets = NOT_ON_ES100, .error = {FK_ERROR_LIMIT, 2, "the array 'bins'"});
}

TEST(a_constant_table_costs_next_to_nothing)
{
    const char *source = test_format("const float table[4000] = float[4000](%s1.0);\n"
                                     "float process() { return table[int(A())]; }",
                                     repeated("2.0, ", 3999));
    assert_int_equal(layout_on(FK_TARGET_ES300, (Case){.source = source}), FK_LAYOUT_PACKED4);
}

SUITE(cmocka_unit_test(a_long_kernel_is_compiled_once_and_not_for_each_lane),
      cmocka_unit_test(a_layout_that_was_asked_for_is_kept),
      cmocka_unit_test(a_long_kernel_gives_its_values),
      cmocka_unit_test(many_loops_take_one_value_a_texel_with_no_loop_budget_too),
      cmocka_unit_test(a_long_row_of_loops_runs), cmocka_unit_test(a_long_row_of_short_loops_runs),
      cmocka_unit_test(loops_are_fenced_only_where_that_is_needed_and_fits_the_budget),
      cmocka_unit_test(an_unrolled_filter_shares_its_fetches),
      cmocka_unit_test(loops_that_are_too_large_to_unroll_stay_loops),
      cmocka_unit_test(large_unrolled_filters_give_their_values),
      cmocka_unit_test(a_loop_that_cannot_stay_one_is_unrolled_or_refused),
      cmocka_unit_test(unrolling_that_saves_the_loop_budget_is_kept),
      cmocka_unit_test(many_zeroed_arrays_are_zeroed_by_loops),
      cmocka_unit_test(the_checker_of_a_long_stencil_takes_one_element_a_fragment),
      cmocka_unit_test(a_deep_nest_of_loops_is_refused_on_a_driver_with_a_loop_budget),
      cmocka_unit_test(unrolling_by_four_does_not_tempt_the_driver_to_unroll_much),
      cmocka_unit_test(a_large_array_is_not_copied_at_every_call),
      cmocka_unit_test(computed_tables_are_read_by_selects),
      cmocka_unit_test(a_histogram_of_selects_is_not_zeroed_by_a_loop),
      cmocka_unit_test(stores_that_the_driver_drops_cost_nothing),
      cmocka_unit_test(a_call_tree_is_refused_where_it_becomes_too_large),
      cmocka_unit_test(a_huge_array_is_refused_at_its_declaration),
      cmocka_unit_test(a_constant_table_costs_next_to_nothing))
