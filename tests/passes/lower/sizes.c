/* With uniform sizes, many shapes have one text, and the reflection has what differs. */
#include <string.h>

#include "generate/traits.h"
#include "support/support.h"

static const char add[] = "float process() { return A() + B(); }";
static const char matmul[] = "@shape(dim_A(0), dim_B(1))\n"
                             "float process(int idx[2]) {\n"
                             "  float sum = 0.0;\n"
                             "  for (int k = 0; k < dim_A(1); k++)\n"
                             "    sum += A(idx[0], k) * B(k, idx[1]);\n"
                             "  return sum;\n"
                             "}";
static const char derived[] = "@shape(dim_A(0), dim_B(1))\n"
                              "const int rows = dim_A(0);\n"
                              "int last = dim_A(1) - 1;\n"
                              "float process(int idx[2]) {\n"
                              "  const ivec2 size = ivec2(rows, dim_A(1));\n"
                              "  int count = size.x * size.y;\n"
                              "  last -= idx[1];\n"
                              "  ivec2 far = size - ivec2(idx[0], idx[1]);\n"
                              "  float edges = A_clamp(far.x, far.y) + A_zero(rows, last);\n"
                              "  return (edges + B_wrap(-idx[0], dim_B(idx[0]))) / float(count);\n"
                              "}";

static fk_generate_desc describe(const Case *test, fk_target target)
{
    fk_generate_desc desc = describe_case(test, target);
    desc.uniform_sizes = true;
    return desc;
}

static fk_shader *generate(const fk_generate_desc *desc)
{
    fk_error error = {0};
    fk_shader *shader = fk_generate(desc, &error);
    ASSERT_OK(&error);
    return shader;
}

static const char *text_of(const fk_generate_desc *desc)
{
    fk_shader *shader = generate(desc);
    const char *text = test_format("%s", shader->fragment);
    fk_shader_destroy(shader);
    return text;
}

static const char *text_for(Case test, fk_target target, fk_shape a, fk_shape b)
{
    test.inputs[0].shape = a;
    test.inputs[1].shape = b;
    fk_generate_desc desc = describe(&test, target);
    return text_of(&desc);
}

TEST(inputs_in_place_have_one_text_for_every_rank_and_size)
{
    const fk_shape shapes[] = {FK_SHAPE(1),    FK_SHAPE(4),        FK_SHAPE(3, 5),
                               FK_SHAPE(8, 8), FK_SHAPE(2, 1, 12), FK_SHAPE(7, 100, 3, 1001)};
    FOR_EACH_TARGET (target) {
        const char *first = text_for((Case){.source = add}, target, FK_SHAPE(7), FK_SHAPE(7));
        for (size_t i = 0; i < COUNT_OF(shapes); i++)
            assert_string_equal(text_for((Case){.source = add}, target, shapes[i], shapes[i]),
                                first);
    }
}

static void assert_one_text(Case test, fk_target target)
{
    const char *first = text_for(test, target, FK_SHAPE(5, 7), FK_SHAPE(7, 3));
    for (int m = 2; m <= 130; m += 16)
        for (int k = 2; k <= 16; k += 7)
            for (int n = 2; n <= 128; n += 21)
                assert_string_equal(text_for(test, target, FK_SHAPE(m, k), FK_SHAPE(k, n)), first);
}

TEST(indexed_kernels_have_one_text_in_each_layout)
{
    const fk_layout layouts[] = {FK_LAYOUT_UNPACKED, FK_LAYOUT_PACKED, FK_LAYOUT_PACKED4};
    FOR_EACH_TARGET (target) {
        for (size_t i = 0; i < COUNT_OF(layouts); i++) {
            assert_one_text((Case){matmul, .layout = layouts[i]}, target);
            assert_one_text((Case){derived, .layout = layouts[i]}, target);
        }
    }
}

TEST(guarded_shaders_have_one_text_too)
{
    assert_one_text((Case){matmul, .safe = true}, FK_TARGET_ES300);
    assert_one_text((Case){matmul, .check = true}, FK_TARGET_ES300);
}

TEST(a_loop_that_needs_a_constant_bound_gets_a_round_one)
{
    const char *text =
        text_for((Case){.source = matmul}, FK_TARGET_ES100, FK_SHAPE(2, 33), FK_SHAPE(33, 2));
    ASSERT_CONTAINS(text, "64;");
    assert_string_equal(
        text_for((Case){.source = matmul}, FK_TARGET_ES100, FK_SHAPE(9, 64), FK_SHAPE(64, 5)),
        text);
    ASSERT_CONTAINS(
        text_for((Case){.source = matmul}, FK_TARGET_ES100, FK_SHAPE(2, 65), FK_SHAPE(65, 2)),
        "128;");
}

TEST(sizes_stay_constant_where_the_language_needs_it)
{
    static const char source[] =
        "const int n = dim_A(1);\n"
        "float process(int idx[2]) {\n"
        "  float row[n];\n"
        "  for (int k = n - 1; k >= 0; k--) row[n - 1 - k] = A(idx[0], k);\n"
        "  switch (idx[1]) { case n - 1: return row[n - 1]; case n - 2: return 1.0; }\n"
        "#ifdef OFFSET\n"
        "  row[0] += textureOffset(B, TexCoords, ivec2(n - 4, 0)).x;\n"
        "#endif\n"
        "  return row[idx[1]] / float(n) + 1.0 / float(n);\n"
        "}";
    FOR_EACH_TARGET (target) {
        Case test = {.source = source};
        static const char *const offset = "OFFSET";
        if (target != FK_TARGET_ES100)
            test.preprocess.defines = (fk_names){&offset, 1};
        assert_null(glslang_complaints(text_for(test, target, FK_SHAPE(3, 5), FK_SHAPE(3, 5))));
    }
}

TEST(glslang_accepts_them_minified_too)
{
    FOR_EACH_TARGET (target) {
        const Case test = {target == FK_TARGET_ES100 ? matmul : derived,
                           .inputs = {{.shape = FK_SHAPE(5, 7)}, {.shape = FK_SHAPE(7, 3)}}};
        fk_generate_desc desc = describe(&test, target);
        desc.minify = true;
        assert_null(glslang_complaints(text_of(&desc)));
    }
}

TEST(the_reflection_has_the_values)
{
    const Case test = {add, .inputs = {{.shape = FK_SHAPE(7, 5)}, {.shape = FK_SHAPE(7, 5)}}};
    fk_generate_desc desc = describe(&test, FK_TARGET_ES300);
    desc.minify = false;
    fk_shader *shader = generate(&desc);
    assert_string_equal(shader->size_uniform, "fk_sizes");
    ASSERT_CONTAINS(shader->fragment, "uniform ivec4 fk_sizes[1];");
    assert_int_equal(shader->size_count, 4);
    assert_memory_equal(shader->sizes, ((int32_t[]){3, 3, 35, 0}), 4 * sizeof(int32_t));
    size_t size = fk_shader_json(shader, NULL, 0) + 1;
    char *json = test_memory(size);
    fk_shader_json(shader, json, size);
    ASSERT_CONTAINS(json, "\"uniform\": \"fk_sizes\",\n    \"values\": [3, 3, 35, 0]");
    fk_shader_destroy(shader);

    desc.uniform_sizes = false;
    shader = generate(&desc);
    assert_null(shader->size_uniform);
    assert_int_equal(shader->size_count, 0);
    fk_shader_destroy(shader);
}

TEST(loops_are_budgeted_by_the_true_sizes)
{
    FOR_EACH_TARGET (target) {
        Case test = {matmul, .inputs = {{.shape = FK_SHAPE(2, 600)}, {.shape = FK_SHAPE(600, 2)}},
                     .limits.loop_iterations = 1000};
        fk_generate_desc desc = describe(&test, target);
        fk_shader *shader = generate(&desc);
        assert_in_range(fk_shader_traits(shader)->loop_iterations, 600, 601);
        assert_int_equal(shader->outputs[0].spec.layout, FK_LAYOUT_UNPACKED);
        fk_shader_destroy(shader);
    }
}

TEST(a_drivers_log_leads_to_the_kernels_line)
{
    const Case test = {matmul, .inputs = {{.shape = FK_SHAPE(5, 7)}, {.shape = FK_SHAPE(7, 3)}}};
    fk_generate_desc desc = describe(&test, FK_TARGET_ES300);
    desc.minify = false;
    const char *text = text_of(&desc), *rejected = strstr(text, "sum +=");
    int line = 1;
    for (; text < rejected; text++)
        line += *text == '\n';
    fk_error error = {0};
    fk_shader_explain(&desc, test_format("0:%d(9): error: no", line), &error);
    ASSERT_ERROR(&error, FK_ERROR_COMPILE, 5, "rejects");
}

SUITE(cmocka_unit_test(inputs_in_place_have_one_text_for_every_rank_and_size),
      cmocka_unit_test(indexed_kernels_have_one_text_in_each_layout),
      cmocka_unit_test(guarded_shaders_have_one_text_too),
      cmocka_unit_test(a_loop_that_needs_a_constant_bound_gets_a_round_one),
      cmocka_unit_test(sizes_stay_constant_where_the_language_needs_it),
      cmocka_unit_test(glslang_accepts_them_minified_too),
      cmocka_unit_test(the_reflection_has_the_values),
      cmocka_unit_test(loops_are_budgeted_by_the_true_sizes),
      cmocka_unit_test(a_drivers_log_leads_to_the_kernels_line))
