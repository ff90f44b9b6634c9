/* Kernels: caches, outputs, and the runs that are refused. */
#include <string.h>

#include "support/handles.h"

static const char transpose[] = "@shape(dim_A(1), dim_A(0))\n"
                                "float process(int idx[2]) { return A(idx[1], idx[0]); }";

static const char reverse[] = "float process(int idx[1]) { return A(dim_A(0) - 1 - idx[0]); }";

static const char five_outputs[] =
    "void process(out float a, out float b, out float c, out float d, out int e) {\n"
    "  a = A(); b = 2.0 * A(); c = 3.0 * A(); d = 4.0 * A(); e = 5 * int(A()); }";

static fk_kernel *unary(fk_device *device, const char *source)
{
    return KERNEL(device, source, .inputs = FK_NAMES("A"));
}

TEST(each_shape_and_layout_has_its_own_shader_and_gets_it_once)
{
    fk_device *device = test_device(FK_TARGET_AUTO);
    fk_kernel *kernel = unary(device, transpose);
    const float *values = VALUES(1, 2, 3, 4, 5, 6);
    fk_tensor *wide = TENSOR(device, .shape = FK_SHAPE(2, 3), .data = values);
    fk_tensor *tall = TENSOR(device, .shape = FK_SHAPE(3, 2), .data = values);
    fk_tensor *packed =
        TENSOR(device, .shape = FK_SHAPE(3, 2), .data = values, .layout = FK_LAYOUT_PACKED);
    fk_device_stats before = fk_device_get_stats(device);
    for (int i = 0; i < 3; i++) {
        ASSERT_HOLDS(RUN(kernel, .inputs = FK_TENSORS(wide)), 1, 4, 2, 5, 3, 6);
        ASSERT_HOLDS(RUN(kernel, .inputs = FK_TENSORS(tall)), 1, 3, 5, 2, 4, 6);
        ASSERT_HOLDS(RUN(kernel, .inputs = FK_TENSORS(packed)), 1, 3, 5, 2, 4, 6);
    }
    fk_device_stats after = fk_device_get_stats(device);
    /* With constant sizes, and with uniform ones to see whether a program could be shared. */
    assert_in_range(after.generations - before.generations, 3, 6);
    assert_in_range(after.compiles - before.compiles, 1, 3);
    assert_int_equal(after.draws - before.draws, 9);
    destroy_handles();
}

TEST(a_shader_that_the_cache_has_dropped_is_made_again)
{
    fk_device *device = test_device(FK_TARGET_AUTO);
    fk_kernel *kernel =
        KERNEL(device, "vec4 process(int idx[1]) { return vec4(getA(0) * float(dim_out(0))); }",
               .inputs = FK_NAMES("A"));
    const fk_tensor_desc one = {FK_SHAPE(1), .data = VALUES(1)};
    const fk_run_desc first = {FK_TENSORS(make_tensor(device, &one, HERE)),
                               .output.shape = FK_SHAPE(2)};
    ASSERT_HOLDS(run_kernel(kernel, &first, HERE), 2, 2);
    /* With an input that has yet to change its layout, preparing spares the driver's slow part. */
    const fk_tensors fresh = FK_TENSORS(make_tensor(device, &one, HERE));
    for (int size = 3; size < 220; size++)
        assert_non_null(
            fk_kernel_prepare(kernel, &(fk_run_desc){fresh, .output.shape = FK_SHAPE(size)}, NULL));
    fk_device_stats before = fk_device_get_stats(device);
    ASSERT_HOLDS(run_kernel(kernel, &first, HERE), 2, 2);
    assert_int_equal(fk_device_get_stats(device).generations, before.generations + 2);
    assert_int_equal(fk_device_get_stats(device).compiles, before.compiles + 1);
    destroy_handles();
}

TEST(preparing_does_the_work_of_the_first_run)
{
    fk_device *device = test_device(FK_TARGET_AUTO);
    fk_kernel *kernel = unary(device, reverse);
    fk_tensor *x = TENSOR(device, .shape = FK_SHAPE(3), .data = VALUES(1, 2, 3));
    size_t draws = fk_device_get_stats(device).draws;
    const fk_shader *shader =
        fk_kernel_prepare(kernel, &(fk_run_desc){.inputs = FK_TENSORS(x)}, NULL);
    assert_string_equal(shader->outputs[0].name, "out");
    fk_device_stats before = fk_device_get_stats(device);
    assert_int_equal(before.draws, draws);

    fk_tensor *y = RUN(kernel, .inputs = FK_TENSORS(x));
    ASSERT_HOLDS(y, 3, 2, 1);
    ASSERT_HOLDS(RUN(kernel, .inputs = FK_TENSORS(y), .outputs = FK_TENSORS(x)), 1, 2, 3);
    assert_int_equal(fk_device_get_stats(device).generations, before.generations);
    assert_int_equal(fk_device_get_stats(device).compiles, before.compiles);
    destroy_handles();
}

TEST(a_kernel_keeps_its_own_copy_of_the_desc)
{
    char source[] = "float process() { return In() * SCALE + k; } and more", input[] = "In",
         define[] = "SCALE=3.0", parameter[] = "k";
    fk_device *device = test_device(FK_TARGET_AUTO);
    fk_kernel *kernel =
        KERNEL(device, source, .source_size = strlen(source) - strlen("and more"),
               .inputs = FK_NAMES(input), .preprocess.defines = FK_NAMES(define),
               .parameters = &(fk_parameter){.name = parameter}, .parameter_count = 1);
    fk_kernel_set_float(kernel, parameter, 1, NULL);
    source[0] = input[0] = define[0] = parameter[0] = '?';
    fk_tensor *x = TENSOR(device, .shape = FK_SCALAR, .data = VALUES(2));
    ASSERT_HOLDS(RUN(kernel, .inputs = FK_TENSORS(x)), 7);
    destroy_handles();
}

TEST(an_empty_output_takes_no_draw)
{
    fk_device *device = test_device(FK_TARGET_AUTO);
    fk_device_stats before = fk_device_get_stats(device);
    fk_tensor *y = RUN(unary(device, transpose),
                       .inputs = FK_TENSORS(TENSOR(device, .shape = FK_SHAPE(0, 3))));
    assert_memory_equal(fk_tensor_spec(y)->shape.dims, ((int[]){3, 0}), 2 * sizeof(int));
    assert_int_equal(fk_device_get_stats(device).draws, before.draws);
    assert_int_equal(fk_device_get_stats(device).compiles, before.compiles);
    destroy_handles();
}

static void check_five_outputs(fk_device *device, size_t expected_draws)
{
    fk_kernel *kernel = unary(device, five_outputs);
    fk_tensor *x = TENSOR(device, .shape = FK_SHAPE(3), .data = VALUES(1, 2, 3)), *y[5];
    size_t draws = fk_device_get_stats(device).draws;
    fk_error error = {0};
    fk_kernel_run_many(kernel, &(fk_run_desc){.inputs = FK_TENSORS(x)}, y, 5, &error);
    ASSERT_OK(&error);
    assert_int_equal(fk_device_get_stats(device).draws - draws, expected_draws);
    ASSERT_HOLDS(y[0], 1, 2, 3);
    ASSERT_HOLDS(y[1], 2, 4, 6);
    ASSERT_HOLDS(y[2], 3, 6, 9);
    ASSERT_HOLDS(y[3], 4, 8, 12);
    assert_memory_equal(READ(y[4]), ((int32_t[]){5, 10, 15}), 3 * sizeof(int32_t));
    for (int i = 0; i < 5; i++)
        fk_tensor_destroy(y[i]);
    destroy_handles();
}

TEST(several_outputs_take_as_few_draws_as_the_device_allows)
{
    FOR_EACH_TARGET (target) {
        fk_device_info info;
        assert_true(fk_device_get_info(test_device(target), &info, NULL));
        /* ES 2.0 attaches together only textures of one format. */
        if (info.limits.outputs >= 5)
            check_five_outputs(test_device(target), target == FK_TARGET_ES100 ? 2 : 1);
        check_five_outputs(find_device(target, (fk_limits){.outputs = 1}), 5);
    }
    /* Floats and integers share out the attachments. */
    check_five_outputs(find_device(FK_TARGET_ES300, (fk_limits){.outputs = 4}), 3);
}

TEST(discarded_elements_are_zero_when_new_and_otherwise_stay)
{
    fk_device *device = test_device(FK_TARGET_AUTO);
    fk_kernel *kernel = KERNEL(device, "vec4 process(int idx[1]) {\n"
                                       "  if (idx[0] == 1) discard;\n"
                                       "  return vec4(9.0); }");
    fk_tensor *old = TENSOR(device, .shape = FK_SHAPE(3), .data = VALUES(1, 2, 3));
    ASSERT_HOLDS(RUN(kernel, .output.shape = FK_SHAPE(3)), 9, 0, 9);
    ASSERT_HOLDS(RUN(kernel, .outputs = FK_TENSORS(old)), 9, 2, 9);
    destroy_handles();
}

TEST(wrong_tensors_are_refused_before_any_draw)
{
    fk_device *device = test_device(FK_TARGET_ES300);
    fk_kernel *kernel = unary(device, reverse);
    fk_kernel *pair = unary(device, "void process(out float a, out float b) { a = b = A(); }");
    fk_tensor *x = TENSOR(device, .shape = FK_SHAPE(3), .data = VALUES(1, 2, 3));
    fk_tensor *y = TENSOR(device, .shape = FK_SHAPE(3)), *z = TENSOR(device, .shape = FK_SHAPE(3));
    fk_tensor *longer = TENSOR(device, .shape = FK_SHAPE(4));
    fk_tensor *also_longer = TENSOR(device, .shape = FK_SHAPE(4));
    fk_tensor *ints = TENSOR(device, .shape = FK_SHAPE(3), .dtype = FK_INT32);
    fk_tensor *foreign = TENSOR(test_device(FK_TARGET_GL330), .shape = FK_SHAPE(3));
    const fk_tensors just_x = FK_TENSORS(x);

    const struct {
        fk_kernel *kernel;
        fk_tensors inputs, outputs;
        fk_status status;
        const char *text;
    } runs[] = {
        {kernel, just_x, just_x, FK_ERROR_ARGUMENT, "output 0 is also input A"},
        {kernel, FK_TENSORS(foreign), {0}, FK_ERROR_ARGUMENT, "input A is a tensor of another"},
        {kernel, just_x, FK_TENSORS(foreign), FK_ERROR_ARGUMENT, "another device"},
        {kernel, FK_TENSORS(NULL), {0}, FK_ERROR_ARGUMENT, "input A is NULL"},
        {kernel, FK_TENSORS(x, y), {0}, FK_ERROR_ARGUMENT, "has 1 input, but the run gives 2"},
        {kernel, just_x, FK_TENSORS(y, z), FK_ERROR_ARGUMENT, "output"},
        {kernel, just_x, FK_TENSORS(ints), FK_ERROR_TYPE, "int32"},
        {unary(device, "int process() { return 1; }"), just_x, FK_TENSORS(y), FK_ERROR_TYPE,
         "int32"},
        {pair, just_x, {0}, FK_ERROR_ARGUMENT, "the kernel has 'a', 'b'"},
        {pair, just_x, FK_TENSORS(y), FK_ERROR_ARGUMENT, "output"},
        {pair, just_x, FK_TENSORS(y, y), FK_ERROR_ARGUMENT, "the same texture"},
        {pair, just_x, FK_TENSORS(y, longer), FK_ERROR_SHAPE, "must agree"},
        {pair, just_x, FK_TENSORS(longer, also_longer), FK_ERROR_SHAPE, "[4]"},
    };
    for (size_t i = 0; i < COUNT_OF(runs); i++)
        ASSERT_RUN_FAILS(device, runs[i].kernel, runs[i].status, runs[i].text,
                         .inputs = runs[i].inputs, .outputs = runs[i].outputs);
    ASSERT_RUN_FAILS(device, kernel, FK_ERROR_ARGUMENT, "`output` is for new tensors",
                     .inputs = just_x, .outputs = FK_TENSORS(y), .output.shape = FK_SHAPE(4));
    ASSERT_HOLDS(x, 1, 2, 3);
    ASSERT_HOLDS(RUN(kernel, .inputs = just_x, .outputs = FK_TENSORS(y)), 3, 2, 1);
    destroy_handles();
}

TEST(a_failed_check_leaves_the_output_as_it_was)
{
    FOR_EACH_TARGET (target) {
        fk_device *device = test_device(target);
        fk_kernel *kernel = KERNEL(
            device, "uniform int shift;\nfloat process(int idx[1]) { return A(idx[0] + shift); }",
            .inputs = FK_NAMES("A"), .check = true);
        fk_tensor *x = TENSOR(device, .shape = FK_SHAPE(4), .data = VALUES(1, 2, 3, 4));
        fk_tensor *y = TENSOR(device, .shape = FK_SHAPE(3));
        const fk_run_desc run = {.inputs = FK_TENSORS(x), .outputs = FK_TENSORS(y)};
        fk_kernel_set_int(kernel, "shift", 1, NULL);
        ASSERT_HOLDS(run_kernel(kernel, &run, HERE), 2, 3, 4);

        fk_error error = {0};
        fk_kernel_set_int(kernel, "shift", 2, NULL);
        assert_false(fk_kernel_run_into(kernel, &run, &error));
        ASSERT_ERROR(&error, FK_ERROR_CHECK, 2, "A(4) is outside [4]");
        ASSERT_HOLDS(y, 2, 3, 4);
        destroy_handles();
    }
}

SUITE(cmocka_unit_test(each_shape_and_layout_has_its_own_shader_and_gets_it_once),
      cmocka_unit_test(a_shader_that_the_cache_has_dropped_is_made_again),
      cmocka_unit_test(preparing_does_the_work_of_the_first_run),
      cmocka_unit_test(a_kernel_keeps_its_own_copy_of_the_desc),
      cmocka_unit_test(an_empty_output_takes_no_draw),
      cmocka_unit_test(several_outputs_take_as_few_draws_as_the_device_allows),
      cmocka_unit_test(discarded_elements_are_zero_when_new_and_otherwise_stay),
      cmocka_unit_test(wrong_tensors_are_refused_before_any_draw),
      cmocka_unit_test(a_failed_check_leaves_the_output_as_it_was))
