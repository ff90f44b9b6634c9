/* The generated text and its reflection. None of this needs GL. */
#include <stdlib.h>
#include <string.h>

#include "support/support.h"

static int count_of(const char *text, const char *piece)
{
    int count = 0;
    for (; (text = strstr(text, piece)); text++)
        count++;
    return count;
}

/* Accessors sample too, so a shader without any has all its reads in sight. */
static void assert_one_read_each(fk_shape a, fk_shape b, fk_layout layout)
{
    const char *shader =
        GENERATE(FK_TARGET_ES300, .source = "float process() { return A() * A() + B(); }",
                 .inputs = {{.shape = a}, {.shape = b}}, .layout = layout);
    const char *main = strstr(shader, "void main()");
    assert_int_equal(count_of(main, "texture(A") + count_of(main, "A_at("), 1);
    assert_int_equal(count_of(main, "texture(B") + count_of(main, "B_at("), 1);
    assert_int_equal(count_of(main, "process()"), 4);
}

TEST(elementwise_kernels_read_each_input_once_a_texel)
{
    static const fk_layout layouts[] = {FK_LAYOUT_AUTO, FK_LAYOUT_PACKED, FK_LAYOUT_PACKED4};
    for (size_t i = 0; i < COUNT_OF(layouts); i++) {
        assert_one_read_each(FK_SHAPE(3, 5, 7), FK_SHAPE(3, 5, 7), layouts[i]);
        assert_one_read_each(FK_SHAPE(3, 5, 7), FK_SCALAR, layouts[i]);
        assert_one_read_each(FK_SHAPE(3, 5, 8), FK_SHAPE(8), layouts[i]);
        assert_one_read_each(FK_SHAPE(3, 5, 8), FK_SHAPE(5, 1), layouts[i]);
        assert_one_read_each(FK_SHAPE(2, 6, 8, 8), FK_SHAPE(1, 6, 1, 1), layouts[i]);
    }
}

TEST(only_the_needed_parentheses_are_written)
{
    const char *shader = GENERATE(
        FK_TARGET_ES300,
        .source =
            "uniform float a, b; uniform bool p;\n"
            "float process() { return ((a) - (b - a)) * (-(-a)) + ((p ? a : b) / (a * -2.0)); }");
    ASSERT_CONTAINS(shader, " = (a - (b - a)) * -(-a) + (p ? a : b) / (a * -2.0);\n");
}

TEST(the_same_kernel_gives_the_same_text_with_any_registry)
{
    fk_error error = {0};
    Case test = {.source = "float process(int i[2]) { return A_wrap(i[1] % 2, i[0]) + tanh(A()); }",
                 .inputs = {{.shape = FK_SHAPE(3, 3)}}};
    const char *first = generate_case(&test, FK_TARGET_ES100, HERE);
    fk_registry *registry = fk_registry_create(NULL, &error);
    fk_registry_add(registry, &(fk_library_desc){.source = "float unused(float i) { return i; }"},
                    &error);
    ASSERT_OK(&error);
    test.registry = registry;
    for (int i = 0; i < 2; i++)
        assert_string_equal(generate_case(&test, FK_TARGET_ES100, HERE), first);
    fk_registry_destroy(registry);
}

TEST(the_reflection_outlives_the_desc)
{
    fk_error error = {0};
    char *name = strdup("step");
    int *dims = malloc(2 * sizeof *dims);
    dims[0] = 6;
    dims[1] = 8;
    fk_shader *shader = fk_generate(
        &(fk_generate_desc){.source.text =
                                "uniform mat2x3 m[2]; uniform bool spare;\n"
                                "void process(out float U, out int V) { U = step() * m[1][0].z; }",
                            .inputs = (fk_binding[]){{.name = name, .spec.shape = {dims, 2}},
                                                     {.name = "B", .spec.shape = FK_SCALAR}},
                            .input_count = 2},
        &error);
    memset(dims, 0, 2 * sizeof *dims);
    free(dims);
    free(name);
    ASSERT_OK(&error);

    assert_string_equal(shader->inputs[0].name, "step");
    assert_string_not_equal(shader->inputs[0].uniform, "step");
    ASSERT_CONTAINS(shader->fragment,
                    test_format("uniform sampler2D %s;", shader->inputs[0].uniform));
    ASSERT_CONTAINS(shader->vertex, test_format("in vec2 %s;", shader->attribute));
    assert_int_equal(shader->inputs[0].spec.shape.dims[1], 8);
    assert_null(shader->inputs[1].uniform);

    assert_int_equal(shader->output_count, 2);
    assert_string_equal(shader->outputs[1].name, "V");
    assert_int_equal(shader->outputs[1].spec.shape.dims[0], 6);
    assert_int_equal(shader->outputs[1].spec.format, FK_FORMAT_RGBA32I);
    assert_int_equal(shader->outputs[1].attachment, 1);
    assert_int_equal(shader->draw_count, 1);
    assert_null(shader->draw_uniform);

    const fk_parameter *matrix = &shader->parameters[0].parameter;
    assert_true(matrix->columns == 2 && matrix->rows == 3 && matrix->array_length == 2);
    assert_int_equal(shader->parameters[1].parameter.scalar, FK_BOOL);
    assert_null(shader->parameters[1].uniform);
    fk_shader_destroy(shader);
}

static fk_layout auto_layout(const char *source, int loop_iterations)
{
    fk_error error = {0};
    fk_generate_desc desc = describe_case(&(Case){.source = source,
                                                  .inputs = {{.shape = FK_SHAPE(4, 4)}},
                                                  .limits.loop_iterations = loop_iterations},
                                          FK_TARGET_ES300);
    fk_shader *shader = fk_generate(&desc, &error);
    ASSERT_OK(&error);
    fk_layout layout = shader->outputs[0].spec.layout;
    fk_shader_destroy(shader);
    return layout;
}

TEST(auto_packs_unless_the_kernel_minds)
{
    static const char *const texel_level[] = {
        "void main() { }",
        "vec4 process(int i[RANK]) { return vec4(0); }",
        "float process() { return TexCoords.x; }",
        "float process() { return gl_FragCoord.x; }",
        "float process() { return dFdx(A()); }",
        "float process() { return getA(0, 0); }",
        "float process() { return sampleTexture(A, vec2(0)); }",
        "float process(int i[2]) { return float(indicesToOffset_A(i)); }",
    };
    for (size_t i = 0; i < COUNT_OF(texel_level); i++)
        assert_int_equal(auto_layout(texel_level[i], 0), FK_LAYOUT_UNPACKED);

    const char *loop = "float process(int i[2]) {\n"
                       "    float sum; for (int k = 0; k < 100; k++) sum += _A(i); return sum; }";
    assert_int_equal(auto_layout(loop, 300), FK_LAYOUT_PACKED4); /* the lanes share it */

    loop = "float process(int i[2]) {\n"
           "    float sum; for (int k = 0; k < 100 && sum < 5.0; k++) sum += _A(i); return sum; }";
    assert_int_equal(auto_layout(loop, 0), FK_LAYOUT_PACKED4);
    assert_int_equal(auto_layout(loop, 500), FK_LAYOUT_PACKED4);
    assert_int_equal(auto_layout(loop, 300), FK_LAYOUT_UNPACKED);
}

TEST(a_drivers_log_is_traced_to_the_users_line)
{
    static const char *const logs[] = {"0:%d(12): error: no", "WARNING: 0:1: hm\nERROR: 0:%d: no",
                                       "0(%d) : error C1008: no"};
    const Case test = {.source = "struct S { float x; }; uniform S s;\n"
                                 "@inline float f(float x) {\n"
                                 "    x += 1.0;\n"
                                 "    return x * 777.0;\n"
                                 "}\n"
                                 "float process() {\n"
                                 "    float y = 555.0 * s.x;\n"
                                 "    return f(y) + y;\n"
                                 "}",
                       .name = "k.glsl"};
    fk_generate_desc desc = describe_case(&test, FK_TARGET_ES300);
    const char *shader = generate_case(&test, FK_TARGET_ES300, HERE);
    int line = 1 + count_of(shader, "\n") - count_of(strstr(shader, "555.0"), "\n");
    for (size_t i = 0; i < COUNT_OF(logs); i++) {
        fk_error error = {0};
        fk_shader_explain(&desc, test_format(logs[i], line), &error);
        ASSERT_ERROR(&error, FK_ERROR_COMPILE, 7, "no");
        assert_string_equal(error.file, "k.glsl");
    }
    fk_error error = {0};
    fk_shader_explain(&desc, "out of registers", &error);
    ASSERT_ERROR(&error, FK_ERROR_COMPILE, 0, "out of registers");
}

typedef struct Budget {
    int allocations_left, live;
} Budget;

static void *allocate_within(size_t size, void *user)
{
    Budget *budget = user;
    if (budget->allocations_left-- <= 0)
        return NULL;
    budget->live++;
    return malloc(size);
}

static void release_within(void *memory, void *user)
{
    ((Budget *)user)->live--;
    free(memory);
}

TEST(each_failed_allocation_is_a_clean_error)
{
    Budget budget = {INT32_MAX, 0};
    fk_error error = {0};
    fk_registry *registry =
        fk_registry_create(&(fk_allocator){allocate_within, release_within, &budget}, &error);
    fk_generate_desc desc = describe_case(&(Case){.source = "float process() { return A_zero(1); }",
                                                  .inputs = {{FLOATS(1, 2)}},
                                                  .registry = registry},
                                          FK_TARGET_ES100);
    int live = budget.live, failures = 0;
    for (;; failures++) {
        budget.allocations_left = failures;
        error = (fk_error){0};
        fk_shader *shader = fk_generate(&desc, &error);
        fk_shader_destroy(shader);
        assert_int_equal(budget.live, live);
        if (shader)
            break;
        assert_int_equal(error.status, FK_ERROR_MEMORY);
    }
    assert_true(failures >= 2);
    fk_registry_destroy(registry);
    assert_int_equal(budget.live, 0);
}

SUITE(cmocka_unit_test(elementwise_kernels_read_each_input_once_a_texel),
      cmocka_unit_test(only_the_needed_parentheses_are_written),
      cmocka_unit_test(the_same_kernel_gives_the_same_text_with_any_registry),
      cmocka_unit_test(the_reflection_outlives_the_desc),
      cmocka_unit_test(auto_packs_unless_the_kernel_minds),
      cmocka_unit_test(a_drivers_log_is_traced_to_the_users_line),
      cmocka_unit_test(each_failed_allocation_is_a_clean_error))
