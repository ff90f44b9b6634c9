/* Kernels under `max_operations`. The limits here stay within llvmpipe's own budget. */
#include "support/handles.h"

enum { LIMIT = 1 << 14 };

static const char STOPPED[] =
    "the loop was stopped by the limit of 16384 operations for one element";

/* `code` is line 3, and may use the data n and the result sum. */
static fk_kernel *limited(fk_device *device, const char *code)
{
    return KERNEL(device,
                  test_format("float process() {\n  int n = int(A()); float sum = 0.0;\n  %s\n"
                              "  return sum;\n}",
                              code),
                  .inputs = FK_NAMES("A"), .max_operations = LIMIT);
}

static fk_tensor *run_on(fk_device *device, fk_kernel *kernel, float n)
{
    return RUN(kernel, .inputs = FK_TENSORS(TENSOR(device, FK_SHAPE(3), .data = VALUES(1, n, 2))));
}

static fk_error failure_on(fk_device *device, fk_kernel *kernel, float n)
{
    fk_error error = {0};
    fk_tensor *input = TENSOR(device, FK_SHAPE(3), .data = VALUES(1, n, 2));
    assert_null(fk_kernel_run(kernel, &(fk_run_desc){.inputs = FK_TENSORS(input)}, &error));
    return error;
}

TEST(a_bounded_loop_runs_until_it_reaches_the_limit)
{
    const char *const loops[] = {
        "for (int i = 0; i < 60000; i++) { if (i >= n) break; sum += 2.0; }",
        "for (int i = 0; i < min(n, 60000); i++) sum += 2.0;",
        "for (float t = 0.0; t < 60000.0; t++) { if (t >= float(n)) break; sum += 2.0; }",
    };
    FOR_EACH_TARGET (target) {
        fk_device *device = test_device(target);
        for (size_t i = 0; i < COUNT_OF(loops); i++) {
            fk_kernel *kernel = limited(device, loops[i]);
            fk_error error = failure_on(device, kernel, 50000);
            ASSERT_ERROR(&error, FK_ERROR_CHECK, 3, STOPPED);
            ASSERT_CONTAINS(error.message, "computing output [1]");
            ASSERT_HOLDS(run_on(device, kernel, 1000), 2, 2000, 4);
        }
    }
}

TEST(an_endless_loop_is_stopped_and_blamed_before_those_within_it)
{
    const char *const loops[] = {
        "while (n > 2) sum++;",
        "do sum++; while (n > 2);",
        "for (int x = 0; x < n; x--) sum++;",
        "while (n > 2)\n for (int i = 0; i < 500; i++) sum = sum * 0.5 + 1.0;",
    };
    fk_device *device = test_device(FK_TARGET_ES300);
    for (size_t i = 0; i < COUNT_OF(loops); i++) {
        fk_error error = failure_on(device, limited(device, loops[i]), 3);
        ASSERT_ERROR(&error, FK_ERROR_CHECK, 3, STOPPED);
    }
    fk_device *es100 = test_device(FK_TARGET_ES100);
    fk_error error = failure_on(es100, limited(es100, "for (int x = 0; x < 5; x--) sum++;"), 3);
    assert_int_equal(error.line, 3);
}

TEST(a_counter_that_overflows_is_held_to_its_bound)
{
    fk_device *device = test_device(FK_TARGET_ES300);
    fk_kernel *kernel = limited(device, "n += 2147483640; for (int i = n; i <= n + 4; i++) sum++;");
    ASSERT_HOLDS(run_on(device, kernel, 3), 5, 5, 5);
}

TEST(loops_that_are_known_to_go_beyond_it_are_refused)
{
    FOR_EACH_TARGET (target) {
        fk_device *device = test_device(target);
        fk_kernel *kernel = limited(device, "for (int i = 0; i < 30; i++) for (int j = 0; j < 30; "
                                            "j++) for (int k = 0; k < 30; k++) sum += float(n);");
        fk_error error = failure_on(device, kernel, 1);
        ASSERT_ERROR(&error, FK_ERROR_LIMIT, 3, "the limit of 16384 operations for one element");
    }
}

TEST(other_faults_are_still_found)
{
    fk_device *device = test_device(FK_TARGET_ES300);
    fk_error error = failure_on(device, limited(device, "while (sum < 9.0) sum += A(n);"), 7);
    ASSERT_ERROR(&error, FK_ERROR_CHECK, 3, "A(7) is outside [3]");
}

TEST(a_reduction_is_held_to_it)
{
    fk_device *device = test_device(FK_TARGET_ES300);
    fk_kernel *kernel = KERNEL(
        device, "@reduce(add) float process() { float x = A(); while (x > 2.0) x *= x; return x; }",
        .inputs = FK_NAMES("A"), .max_operations = LIMIT);
    ASSERT_HOLDS(run_on(device, kernel, 2), 5);
    fk_error error = failure_on(device, kernel, 3);
    ASSERT_ERROR(&error, FK_ERROR_CHECK, 1, STOPPED);
}

static size_t draws_of_run(fk_device *device, fk_kernel *kernel, float first, fk_error *error)
{
    size_t before = fk_device_get_stats(device).draws;
    fk_kernel_set_float(kernel, "first", first, error);
    fk_tensor *result = fk_kernel_run(kernel, NULL, error);
    size_t draws = fk_device_get_stats(device).draws - before;
    for (int i = 0; result && i < 1024; i += 341)
        ASSERT_NEAR(((float *)READ(result))[i], i, 0);
    fk_tensor_destroy(result);
    return draws;
}

TEST(a_run_is_drawn_in_pieces_and_ends_with_the_first_that_is_stopped)
{
    fk_device *device = test_device(FK_TARGET_ES300);
    fk_kernel *kernel = KERNEL(device,
                               "uniform float first;\n@shape(32, 32) float process(int idx[2]) {\n"
                               "  float x = float(32 * idx[0] + idx[1]);\n"
                               "  while (x >= first) x += length(sin(cos(tan(vec4(x))))) + 1.0;\n"
                               "  return x;\n}",
                               .max_operations = 1 << 23);
    fk_error error = {0};
    size_t whole = draws_of_run(device, kernel, 2000, &error);
    ASSERT_OK(&error);
    size_t stopped = draws_of_run(device, kernel, 0, &error);
    ASSERT_ERROR(&error, FK_ERROR_CHECK, 4, "computing output [0, 0]");
    assert_true(whole >= 4 && stopped <= whole / 4);
}

static fk_error generate_for_swiftshader(const char *statement, int copies, int max_operations)
{
    const char *body = "";
    for (int i = 0; i < copies; i++)
        body = test_format("%s %s", body, statement);
    fk_error error = {0};
    fk_shader_destroy(fk_generate(
        &(fk_generate_desc){.source.text = test_format(
                                "uniform float u; float f(float x) { if (x > u) return x * x; "
                                "return x + u; }\nfloat process() { float x = u;\n"
                                "for (int i = 0; i < 99; i++) { %s }\nreturn x; }",
                                body),
                            .limits.renderer = "swiftshader",
                            .max_operations = max_operations},
        &error));
    return error;
}

TEST(what_would_stall_the_compiler_is_refused)
{
    const char *const doubling[] = {"if (x > u) x *= x; else x += u;", "x = f(x);"};
    for (size_t i = 0; i < COUNT_OF(doubling); i++) {
        fk_error few = generate_for_swiftshader(doubling[i], 12, 1 << 23);
        ASSERT_OK(&few);
        fk_error many = generate_for_swiftshader(doubling[i], 30, 1 << 23);
        ASSERT_ERROR(&many, FK_ERROR_LIMIT, 3, "too long to compile");
    }
    fk_error one_way = generate_for_swiftshader("if (x > u) x *= x;", 30, 1 << 23);
    ASSERT_OK(&one_way);
    fk_error lengthy = generate_for_swiftshader("if (x > u) x *= x;", 1100, 1 << 23);
    ASSERT_ERROR(&lengthy, FK_ERROR_LIMIT, 2, "too long to compile");
}

TEST(a_limit_out_of_range_is_refused)
{
    fk_error error = generate_for_swiftshader("", 0, (1 << 23) + 1);
    ASSERT_ERROR(&error, FK_ERROR_ARGUMENT, 0, "`max_operations` is 8388609");
}

SUITE(cmocka_unit_test(a_bounded_loop_runs_until_it_reaches_the_limit),
      cmocka_unit_test(an_endless_loop_is_stopped_and_blamed_before_those_within_it),
      cmocka_unit_test(a_counter_that_overflows_is_held_to_its_bound),
      cmocka_unit_test(loops_that_are_known_to_go_beyond_it_are_refused),
      cmocka_unit_test(other_faults_are_still_found), cmocka_unit_test(a_reduction_is_held_to_it),
      cmocka_unit_test(a_run_is_drawn_in_pieces_and_ends_with_the_first_that_is_stopped),
      cmocka_unit_test(what_would_stall_the_compiler_is_refused),
      cmocka_unit_test(a_limit_out_of_range_is_refused))
