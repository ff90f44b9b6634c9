/* Tensors whose layout is left to the runtime, with kernels that need a particular one. */
#include "support/handles.h"

/* Tied to one value a texel: under any other layout it gives other results. */
static const char by_texel[] =
    "vec4 process(int idx[1]) { return vec4(getA(idx[0]) + float(idx[0])); }";

static const char doubling[] = "float process() { return 2.0 * A(); }";

static fk_kernel *unary(fk_device *device, const char *source)
{
    return KERNEL(device, source, .inputs = FK_NAMES("A"));
}

static fk_tensor *five_ones(fk_device *device)
{
    return TENSOR(device, .shape = FK_SHAPE(5), .data = VALUES(1, 1, 1, 1, 1));
}

static fk_tensor *step(fk_kernel *kernel, fk_tensor *from, fk_tensor *to)
{
    return RUN(kernel, .inputs = FK_TENSORS(from), .outputs = FK_TENSORS(to));
}

/* Four steps. Returns the draws of the last three, in which nothing may be made. */
static size_t alternate(fk_device *device, fk_kernel *kernel, fk_tensor *a, fk_tensor *b)
{
    step(kernel, a, b);
    fk_device_stats before = fk_device_get_stats(device);
    step(kernel, b, a);
    step(kernel, a, b);
    step(kernel, b, a);
    fk_device_stats after = fk_device_get_stats(device);
    assert_int_equal(after.generations, before.generations);
    assert_int_equal(after.compiles, before.compiles);
    assert_int_equal(after.textures_created, before.textures_created);
    assert_int_equal(after.bytes_read, before.bytes_read);
    return after.draws - before.draws;
}

TEST(auto_is_four_values_a_texel_until_a_kernel_needs_one)
{
    FOR_EACH_TARGET (target) {
        fk_device *device = test_device(target);
        fk_kernel *ordinary = unary(device, doubling);
        fk_tensor *x = five_ones(device), *y = RUN(ordinary, .inputs = FK_TENSORS(x));
        assert_int_equal(fk_tensor_spec(x)->layout, FK_LAYOUT_PACKED4);
        assert_int_equal(fk_tensor_spec(y)->layout, FK_LAYOUT_PACKED4);

        fk_tensor *z = RUN(unary(device, by_texel), .inputs = FK_TENSORS(y));
        ASSERT_HOLDS(z, 2, 3, 4, 5, 6);
        ASSERT_HOLDS(y, 2, 2, 2, 2, 2);
        assert_int_equal(fk_tensor_spec(y)->layout, FK_LAYOUT_UNPACKED);

        /* An ordinary kernel takes each as it lies, in one draw. */
        size_t draws = fk_device_get_stats(device).draws;
        ASSERT_HOLDS(step(ordinary, z, x), 4, 6, 8, 10, 12);
        ASSERT_HOLDS(step(ordinary, x, y), 8, 12, 16, 20, 24);
        assert_int_equal(fk_device_get_stats(device).draws, draws + 2);
        destroy_handles();
    }
}

TEST(integers_change_layout_exactly)
{
    fk_device *device = test_device(FK_TARGET_ES300);
    const int32_t values[] = {INT32_MAX, INT32_MIN, 16777217, 3, 4};
    fk_tensor *x = TENSOR(device, .shape = FK_SHAPE(5), .dtype = FK_INT32, .data = values);
    RUN(unary(device, by_texel), .inputs = FK_TENSORS(x));
    assert_int_equal(fk_tensor_spec(x)->layout, FK_LAYOUT_UNPACKED);
    assert_memory_equal(READ(x), values, sizeof values);
    destroy_handles();
}

TEST(a_stated_layout_never_changes)
{
    fk_device *device = test_device(FK_TARGET_AUTO);
    fk_kernel *kernel = KERNEL(device, "vec4 process(int idx[1]) { return vec4(1, 2, 3, 4); }");
    fk_tensor *open = TENSOR(device, .shape = FK_SHAPE(4));
    fk_tensor *stated = TENSOR(device, .shape = FK_SHAPE(4), .layout = FK_LAYOUT_PACKED4);
    ASSERT_HOLDS(RUN(kernel, .outputs = FK_TENSORS(stated)), 1, 2, 3, 4);
    ASSERT_RUN_FAILS(device, kernel, FK_ERROR_SHAPE, "computes alpha", .outputs = FK_TENSORS(open));
    ASSERT_HOLDS(RUN(kernel, .outputs = FK_TENSORS(stated)), 1, 2, 3, 4);
    destroy_handles();
}

TEST(a_failed_check_leaves_an_open_output_as_it_was)
{
    fk_device *device = test_device(FK_TARGET_AUTO);
    fk_kernel *kernel = KERNEL(device,
                               "uniform int k;\n"
                               "vec4 process(int idx[1]) { return vec4(float(idx[0] / k)); }",
                               .check = true);
    fk_tensor *open = five_ones(device);
    fk_error error = {0};
    fk_kernel_set_int(kernel, "k", 0, NULL);
    assert_false(fk_kernel_run_into(kernel, &(fk_run_desc){.outputs = FK_TENSORS(open)}, &error));
    assert_int_equal(error.status, FK_ERROR_CHECK);
    assert_int_equal(fk_tensor_spec(open)->layout, FK_LAYOUT_PACKED4);
    ASSERT_HOLDS(open, 1, 1, 1, 1, 1);
    fk_kernel_set_int(kernel, "k", 2, NULL);
    ASSERT_HOLDS(RUN(kernel, .outputs = FK_TENSORS(open)), 0, 0, 1, 1, 2);
    assert_int_equal(fk_tensor_spec(open)->layout, FK_LAYOUT_UNPACKED);
    destroy_handles();
}

TEST(alternating_tensors_change_layout_only_in_the_first_step)
{
    fk_device *device = test_device(FK_TARGET_AUTO);
    fk_tensor *a = five_ones(device), *b = five_ones(device);
    assert_int_equal(alternate(device, unary(device, by_texel), a, b), 3);
    ASSERT_HOLDS(a, 1, 5, 9, 13, 17);
    destroy_handles();
}

TEST(a_texture_that_was_handed_out_keeps_its_name_and_layout)
{
    fk_device *device = test_device(FK_TARGET_AUTO);
    fk_tensor *a = five_ones(device), *b = five_ones(device);
    unsigned name = fk_tensor_texture(a);
    assert_int_not_equal(fk_tensor_texture(b), name);
    alternate(device, unary(device, by_texel), a, b);
    ASSERT_HOLDS(a, 1, 5, 9, 13, 17);
    assert_int_equal(fk_tensor_texture(a), name);
    assert_int_equal(fk_tensor_spec(a)->layout, FK_LAYOUT_PACKED4);
    destroy_handles();
}

/* With the sum in its header, the elements of a texel cannot share the loop. */
TEST(a_long_loop_falls_back_to_one_value_a_texel)
{
    test_device(FK_TARGET_ES300);
    fk_device *device = find_device(FK_TARGET_ES300, (fk_limits){.loop_iterations = 1000});
    fk_kernel *kernel = unary(device, "float process() {\n"
                                      "  float sum = A();\n"
                                      "  for (int i = 0; i < 600; sum += float(i % 2), i++) {}\n"
                                      "  return sum; }");
    fk_tensor *a = five_ones(device), *b = five_ones(device);
    assert_int_equal(alternate(device, kernel, a, b), 3);
    ASSERT_HOLDS(a, 1201, 1201, 1201, 1201, 1201);
    assert_int_equal(fk_tensor_spec(b)->layout, FK_LAYOUT_UNPACKED);
    destroy_handles();
}

TEST(an_open_output_follows_one_whose_layout_is_stated)
{
    fk_device *device = test_device(FK_TARGET_AUTO);
    fk_kernel *kernel =
        unary(device, "void process(out float a, out float b) { a = A(); b = -a; }");
    fk_tensor *x = TENSOR(device, .shape = FK_SHAPE(2, 3), .data = VALUES(1, 2, 3, 4, 5, 6));
    fk_tensor *open = TENSOR(device, .shape = FK_SHAPE(2, 3));
    fk_tensor *stated = TENSOR(device, .shape = FK_SHAPE(2, 3), .layout = FK_LAYOUT_PACKED);
    RUN(kernel, .inputs = FK_TENSORS(x), .outputs = FK_TENSORS(open, stated));
    ASSERT_HOLDS(open, 1, 2, 3, 4, 5, 6);
    ASSERT_HOLDS(stated, -1, -2, -3, -4, -5, -6);
    destroy_handles();
}

TEST(one_tensor_can_be_two_inputs_that_an_earlier_run_laid_out_differently)
{
    fk_device *device = test_device(FK_TARGET_ES300);
    fk_kernel *kernel = KERNEL(device,
                               "float process() { float sum = 0.0;\n"
                               "  for (int i = 0; i < 20000; i++) {\n"
                               "    sum += A(); if (sum > 1e9) break; }\n"
                               "  return sum + B(); }",
                               .inputs = FK_NAMES("A", "B"));
    fk_tensor *handed_out = five_ones(device), *both = five_ones(device);
    assert_int_not_equal(fk_tensor_texture(handed_out), 0);
    RUN(kernel, .inputs = FK_TENSORS(handed_out, five_ones(device)),
        .outputs = FK_TENSORS(five_ones(device)));
    fk_tensor *sum =
        RUN(kernel, .inputs = FK_TENSORS(both, both), .outputs = FK_TENSORS(five_ones(device)));
    ASSERT_HOLDS(sum, 20001, 20001, 20001, 20001, 20001);
    destroy_handles();
}

SUITE(cmocka_unit_test(auto_is_four_values_a_texel_until_a_kernel_needs_one),
      cmocka_unit_test(integers_change_layout_exactly),
      cmocka_unit_test(a_stated_layout_never_changes),
      cmocka_unit_test(a_failed_check_leaves_an_open_output_as_it_was),
      cmocka_unit_test(alternating_tensors_change_layout_only_in_the_first_step),
      cmocka_unit_test(a_texture_that_was_handed_out_keeps_its_name_and_layout),
      cmocka_unit_test(a_long_loop_falls_back_to_one_value_a_texel),
      cmocka_unit_test(an_open_output_follows_one_whose_layout_is_stated),
      cmocka_unit_test(one_tensor_can_be_two_inputs_that_an_earlier_run_laid_out_differently))
