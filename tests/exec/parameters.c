/* Parameters: every type, and every way to get one wrong. */
#include "support/handles.h"

/* Sets a parameter to first, first + 1 and so on. */
static void set_counting(fk_kernel *kernel, const char *name, double first, size_t count)
{
    double *numbers = test_memory(count * sizeof *numbers);
    for (size_t i = 0; i < count; i++)
        numbers[i] = first + (double)i;
    assert_true(fk_kernel_set_numbers(kernel, name, numbers, count, NULL));
}

TEST(parameters_of_every_type_reach_the_kernel)
{
    const char *source =
        "uniform float f; uniform vec2 f2; uniform vec3 f3; uniform vec4 f4[2];\n"
        "uniform int i; uniform ivec2 i2; uniform ivec3 i3; uniform ivec4 i4;\n"
        "uniform bool b; uniform bvec3 b3; uniform mat2 m2; uniform mat3 m3; uniform mat4 m4;\n"
        "struct Light { float power; ivec2 at; }; uniform Light lights[2];\n"
        "float process(int idx[1]) {\n"
        "  float all[16] = float[16](f, f2.y, f3.z, f4[1].y, float(i), float(i2.y), float(i3.z),\n"
        "    float(i4.w), float(b), float(b3.y) + 2.0 * float(b3.z), m2[1][0], m3[2][0],\n"
        "    m4[3][1], lights[0].power, float(lights[1].at.y), float(given[2]));\n"
        "  return all[idx[0]];\n"
        "}";
    const fk_parameter given = {.name = "given", .scalar = FK_INT, .array_length = 3};
    FOR_EACH_TARGET (target) {
        fk_kernel *kernel =
            KERNEL(test_device(target), source, .parameters = &given, .parameter_count = 1);
        fk_kernel_set_float(kernel, "f", 1.5f, NULL);
        fk_kernel_set_floats(kernel, "f2", VALUES(2, 3), 2, NULL);
        fk_kernel_set_int(kernel, "i", -7, NULL);
        fk_kernel_set_int(kernel, "b", 1, NULL);
        fk_kernel_set_ints(kernel, "b3", (const int32_t[]){1, 0, 1}, 3, NULL);
        const struct {
            const char *name;
            size_t count;
        } rest[] = {{"f3", 3},
                    {"f4", 8},
                    {"i2", 2},
                    {"i3", 3},
                    {"i4", 4},
                    {"m2", 4},
                    {"m3", 9},
                    {"m4", 16},
                    {"lights[0].power", 1},
                    {"lights[0].at", 2},
                    {"lights[1].power", 1},
                    {"lights[1].at", 2},
                    {"given", 3}};
        for (size_t i = 0; i < COUNT_OF(rest); i++)
            set_counting(kernel, rest[i].name, 100.0 * (double)(i + 1), rest[i].count);
        ASSERT_HOLDS(RUN(kernel, .output.shape = FK_SHAPE(16)), 1.5f, 3, 102, 205, -7, 301, 402,
                     503, 1, 2, 602, 706, 813, 900, 1201, 1302);
        destroy_handles();
    }
}

TEST(unsigned_parameters_and_oblong_matrices_reach_the_kernel)
{
    EXPECT(.source = "uniform uint u; uniform uvec3 u3; uniform mat2x3 a; uniform mat4x2 b[2];\n"
                     "float process(int idx[1]) {\n"
                     "  return vec4(u - 4000000000u, u3.z, a[1][2], b[1][3][0])[idx[0]]; }",
           .targets = NOT_ON_ES100, .shape = FK_SHAPE(4),
           .settings = {{"u", NUMBERS(4000000005)},
                        {"u3", NUMBERS(1, 2, 3)},
                        {"a", NUMBERS(1, 2, 3, 4, 5, 6)},
                        {"b", NUMBERS(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16)}},
           .outputs = {{FLOATS(5, 3, 6, 15)}});
}

TEST(each_run_uses_the_latest_value_of_its_own_kernel)
{
    const char *source = "uniform float alpha; float process() { return alpha * A(); }";
    fk_device *device = test_device(FK_TARGET_AUTO);
    fk_tensor *x = TENSOR(device, .shape = FK_SHAPE(1), .data = VALUES(-10));
    fk_kernel *first = KERNEL(device, source, .inputs = FK_NAMES("A"));
    fk_kernel *second = KERNEL(device, source, .inputs = FK_NAMES("A"));
    size_t compiles = fk_device_get_stats(device).compiles;

    fk_kernel_set_float(first, "alpha", 0.1f, NULL);
    ASSERT_HOLDS(RUN(first, .inputs = FK_TENSORS(x)), -1);
    fk_kernel_set_float(first, "alpha", 0.5f, NULL);
    fk_kernel_set_float(second, "alpha", 3, NULL);
    for (int i = 0; i < 2; i++) {
        ASSERT_HOLDS(RUN(first, .inputs = FK_TENSORS(x)), -5);
        ASSERT_HOLDS(RUN(second, .inputs = FK_TENSORS(x)), -30);
    }
    assert_int_equal(fk_device_get_stats(device).compiles, compiles + 1);
    destroy_handles();
}

#define REFUSED(text) \
    ASSERT_RUN_FAILS(device, kernel, FK_ERROR_PARAMETER, text, .output.shape = FK_SCALAR)

TEST(wrong_parameters_are_refused_and_can_be_put_right)
{
    fk_device *device = test_device(FK_TARGET_ES300);
    fk_kernel *kernel = KERNEL(device, "uniform vec2 v; uniform int n; uniform float unread;\n"
                                       "uniform uint u; uniform bool b;\n"
                                       "float process() { return v.y + float(n); }");
    REFUSED("'v' (vec2) is not set");
    fk_kernel_set_float(kernel, "v", 1, NULL);
    REFUSED("takes 2 values, but is given 1");
    fk_kernel_set_ints(kernel, "v", (const int32_t[]){1, 2}, 2, NULL);
    REFUSED("has type vec2, but is set with ints");
    set_counting(kernel, "v", 1e39, 2);
    REFUSED("cannot hold 1e+39");
    set_counting(kernel, "v", 1, 2);

    fk_kernel_set_float(kernel, "n", 1, NULL);
    REFUSED("has type int, but is set with floats");
    const double not_ints[] = {1.5, 2147483648.0, NAN, INFINITY};
    for (size_t i = 0; i < COUNT_OF(not_ints); i++) {
        set_counting(kernel, "n", not_ints[i], 1);
        REFUSED("cannot hold");
    }
    set_counting(kernel, "n", 40, 1);

    fk_kernel_set_int(kernel, "u", -1, NULL);
    REFUSED("uint, which cannot hold -1");
    fk_kernel_set_int(kernel, "u", 1, NULL);
    fk_kernel_set_int(kernel, "b", 2, NULL);
    REFUSED("bool, which cannot hold 2");
    fk_kernel_set_int(kernel, "b", 0, NULL);

    fk_kernel_set_float(kernel, "w", 1, NULL);
    REFUSED("unknown parameter 'w'; the kernel declares 'v', 'n', 'unread'");
    ASSERT_HOLDS(RUN(kernel, .output.shape = FK_SCALAR), 42);

    fk_error error = {0};
    assert_false(fk_kernel_set_floats(kernel, "v", NULL, 2, &error));
    ASSERT_ERROR(&error, FK_ERROR_ARGUMENT, 0, "no values");
    destroy_handles();
}

SUITE(cmocka_unit_test(parameters_of_every_type_reach_the_kernel),
      cmocka_unit_test(unsigned_parameters_and_oblong_matrices_reach_the_kernel),
      cmocka_unit_test(each_run_uses_the_latest_value_of_its_own_kernel),
      cmocka_unit_test(wrong_parameters_are_refused_and_can_be_put_right))
