/* Drivers of small GPUs, as mocks: they skip draws, refuse framebuffers, compute in 16 bits, or
 * interpolate badly. Each run must give the right answer or an error. */
#include <string.h>

#include "layout/layout.h"
#include "support/scene.h"

static const char skipped[] = "skips its draws";

static fk_tensor *counting(fk_device *device, fk_shape shape, fk_layout layout)
{
    size_t count = fk_shape_count(shape);
    float *values = test_memory(count * sizeof *values);
    for (size_t i = 0; i < count; i++)
        values[i] = (float)i;
    return TENSOR(device, .shape = shape, .layout = layout, .data = values);
}

/* Skipped draws ------------------------------------------------------------------------------ */

TEST(no_run_succeeds_if_its_draws_are_skipped)
{
    static const char *const sources[] = {
        "float process() { return A() + 1.0; }",
        "float process() { return 0.3719; }",
        "int process() { return int(A()); }",
        "void process(out float a, out float b) { a = A(); b = -a; }",
        "void main() { if (TexCoords.y < 0.9) discard; setOutput(getA(0)); }",
        ("float process() { float x = A();"
         "  for (int i = 0; i < 1000000; i++) { if (x > 9.0) break; x += 0.5; }"
         "  return x; }")};
    Host host = open_host(HOST_ES);
    fk_device *device = open_device(&host, (fk_device_desc){0});
    fk_tensor *x = counting(device, FK_SHAPE(4), FK_LAYOUT_UNPACKED);
    for (size_t i = 0; i < COUNT_OF(sources); i++) {
        fk_kernel *kernel = KERNEL(device, sources[i], .inputs = FK_NAMES("A"), .unchecked = true);
        fk_run_desc run = {.inputs = FK_TENSORS(x)};
        fk_error error = {0};
        mock.drops_draws = true;
        assert_null(fk_kernel_prepare(kernel, &run, &error));
        ASSERT_ERROR(&error, FK_ERROR_COMPILE, 0, skipped);
        ASSERT_RUN_FAILS(device, kernel, FK_ERROR_COMPILE, skipped, .inputs = FK_TENSORS(x));
        mock.drops_draws = false;
        assert_non_null(fk_kernel_prepare(kernel, &run, NULL));
    }
    close_host(&host);
}

TEST(a_skipped_shader_leaves_the_output_as_it_was)
{
    Host host = open_host(HOST_ES);
    fk_device *device = open_device(&host, (fk_device_desc){0});
    fk_tensor *y = counting(device, FK_SHAPE(3), FK_LAYOUT_AUTO);
    mock.skipped_text = "1234.5";
    ASSERT_RUN_FAILS(device, KERNEL(device, "float process() { return 1234.5; }"), FK_ERROR_COMPILE,
                     skipped, .outputs = FK_TENSORS(y));
    ASSERT_HOLDS(y, 0, 1, 2);
    close_host(&host);
}

TEST(a_skipped_checker_hides_no_fault)
{
    Host host = open_host(HOST_ES);
    fk_device *device = open_device(&host, (fk_device_desc){0});
    fk_kernel *gather =
        KERNEL(device, "float process() { return A(int(A()) * 9); }", .inputs = FK_NAMES("A"));
    mock.skipped_text = "fk_check";
    ASSERT_RUN_FAILS(device, gather, FK_ERROR_COMPILE, "looks for faults",
                     .inputs = FK_TENSORS(counting(device, FK_SHAPE(4), FK_LAYOUT_AUTO)));
    close_host(&host);
}

TEST(a_graph_whose_draws_are_skipped_is_not_prepared)
{
    Host host = open_host(HOST_ES);
    Scene scene = {.device = open_device(&host, (fk_device_desc){0})};
    fk_error error = {0};
    mock.skipped_text = "abs";
    assert_false(play_scene(&scene, &error));
    ASSERT_ERROR(&error, FK_ERROR_COMPILE, 0, skipped);
    mock.skipped_text = NULL;
    assert_true(play_scene(&scene, &(fk_error){0}));
    clear_scene(&scene);
    close_host(&host);
    assert_int_equal(mock.live_objects, 0);
}

/* With arbitrary inputs this loop would not end, on a driver without a budget. */
TEST(the_trial_does_not_run_an_open_loop)
{
    Host host = open_host(HOST_ES);
    fk_device *device = open_device(&host, (fk_device_desc){0});
    fk_kernel *kernel = KERNEL(device,
                               "float process() { float x = A();"
                               "  for (int i = 0; i < 1000000000; i++) {"
                               "    if (x > 9.0) break; x *= 2.0; }"
                               "  return x; }",
                               .inputs = FK_NAMES("A"));
    fk_tensor *x = TENSOR(device, .shape = FK_SHAPE(2), .data = VALUES(1, 3));
    const fk_shader *shader =
        fk_kernel_prepare(kernel, &(fk_run_desc){.inputs = FK_TENSORS(x)}, NULL);
    assert_non_null(shader);
    ASSERT_CONTAINS(shader->fragment, "if (fk_draw != -1)");
    ASSERT_HOLDS(RUN(kernel, .inputs = FK_TENSORS(x)), 16, 12);
    close_host(&host);
}

/* With the trial's zeros, softpipe would end the process. */
TEST(nor_an_unchecked_kernel_that_is_safe_only_for_its_own_values)
{
    Host host = open_host(HOST_ES);
    fk_kernel *kernel = KERNEL(open_device(&host, (fk_device_desc){0}),
                               "uniform int n;"
                               "float process() { return float((n - 2147483647 - 1) / (n - 1)); }",
                               .unchecked = true);
    fk_kernel_set_int(kernel, "n", 1 << 30, NULL);
    fk_run_desc run = {.output.shape = FK_SCALAR};
    ASSERT_CONTAINS(fk_kernel_prepare(kernel, &run, NULL)->fragment, "if (fk_draw != -1)");
    ASSERT_HOLDS(run_kernel(kernel, &run, HERE), -1);
    close_host(&host);
}

/* Smaller forms ------------------------------------------------------------------------------ */

TEST(a_kernel_falls_back_to_one_value_a_texel)
{
    for (int skips = 0; skips < 2; skips++) {
        Host host = open_host(HOST_ES);
        fk_device *device = open_device(&host, (fk_device_desc){0});
        fk_kernel *kernel =
            KERNEL(device, "float process() { return 3.0 * A(); }", .inputs = FK_NAMES("A"));
        *(skips ? &mock.skipped_text : &mock.rejected_text) = "result0.w";
        fk_tensor *y = RUN(kernel, .inputs = FK_TENSORS(counting(device, FK_SHAPE(4), 0)));
        ASSERT_HOLDS(y, 0, 3, 6, 9);
        assert_int_equal(fk_tensor_spec(y)->layout, FK_LAYOUT_UNPACKED);
        close_host(&host);
    }
}

TEST(a_shape_falls_back_to_its_own_program_if_a_shared_one_is_skipped)
{
    static const char *const texts[] = {"fk_sizes", "fk_draw != -1"};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        Host host = open_host(HOST_ES);
        fk_device *device = open_device(&host, (fk_device_desc){0});
        fk_kernel *gather =
            KERNEL(device, "float process() { return A(int(A())); }", .inputs = FK_NAMES("A"));
        mock.skipped_text = "fk_sizes";
        mock.also_in_skipped = texts[i];
        for (int size = 3; size < 9; size++) {
            fk_tensor *x = counting(device, FK_SHAPE(size), FK_LAYOUT_UNPACKED);
            fk_tensor *y =
                RUN(gather, .inputs = FK_TENSORS(x), .output.layout = FK_LAYOUT_UNPACKED);
            assert_memory_equal(READ(y), READ(x), (size_t)size * sizeof(float));
        }
        assert_true(mock.skipped_draws > 0);
        close_host(&host);
    }
}

TEST(a_kernel_falls_back_to_less_unrolling)
{
    Host host = open_host(HOST_ES);
    fk_device *device = open_device(&host, (fk_device_desc){0});
    fk_kernel *kernel = KERNEL(device,
                               "float process() { float sum = 0.0;"
                               "  @unroll for (int i = 0; i < 4; i++) sum += A() * float(i + 120);"
                               "  return sum; }",
                               .inputs = FK_NAMES("A"));
    mock.skipped_text = "123.0";
    ASSERT_HOLDS(RUN(kernel, .inputs = FK_TENSORS(counting(device, FK_SHAPE(3), 0))), 0, 486, 972);
    close_host(&host);
}

/* Of [ROWS, SIDE] by [SIDE, SIDE], through Relu. Returns the plan's text. */
static const char *expect_right_product(fk_device *device)
{
    enum { ROWS = 48, SIDE = 64 };
    static float a[ROWS * SIDE], b[SIDE * SIDE], found[ROWS * SIDE];
    for (int i = 0; i < SIDE * SIDE; i++) {
        b[i] = (float)(i % 7 - 3);
        a[i % (ROWS * SIDE)] = (float)(i % 5 - 2);
    }
    fk_error error = {0};
    fk_graph *graph = fk_graph_create(device, NULL, &error);
    fk_value *x = fk_graph_input(graph, &(fk_value_desc){.shape = FK_SHAPE(ROWS, SIDE)}, &error);
    fk_value *w =
        fk_graph_constant(graph, &(fk_value_desc){FK_SHAPE(SIDE, SIDE), .data = b}, &error);
    fk_value *y = fk_graph_op(graph, &(fk_op_desc){"MatMul", .inputs = FK_VALUES(x, w)}, &error);
    y = fk_graph_op(graph, &(fk_op_desc){"Relu", .inputs = FK_VALUES(y)}, &error);
    fk_graph_output(graph, y, &error);
    fk_tensor_write(fk_graph_tensor(graph, x, &error), a, sizeof a, &error);
    fk_graph_run(graph, &error);
    fk_tensor_read(fk_graph_tensor(graph, y, &error), found, sizeof found, &error);
    ASSERT_OK(&error);
    for (int i = 0; i < ROWS * SIDE; i++) {
        double sum = 0;
        for (int k = 0; k < SIDE; k++)
            sum += a[i / SIDE * SIDE + k] * b[k * SIDE + i % SIDE];
        ASSERT_NEAR(found[i], fmax(sum, 0), 0);
    }
    const char *plan =
        test_format("%s", fk_graph_plan(graph, &(fk_plan_desc){.shaders = true}, &error));
    fk_graph_destroy(graph);
    return plan;
}

TEST(a_block_falls_back_to_fewer_rows)
{
    static const char *const skipped_texts[] = {"outputColor7", "outputColor2", "outputColor1"};
    static const char *const highest_outputs[] = {"outputColor3", "outputColor1", "outputColor"};
    for (size_t i = 0; i < COUNT_OF(skipped_texts); i++) {
        Host host = open_host(HOST_ES);
        fk_device *device = open_device(&host, (fk_device_desc){0});
        mock.skipped_text = skipped_texts[i];
        const char *plan = expect_right_product(device);
        ASSERT_CONTAINS(plan, "1 pass");
        ASSERT_CONTAINS(plan, highest_outputs[i]);
        ASSERT_LACKS(plan, skipped_texts[i]);
        close_host(&host);
    }
}

/* Framebuffers ------------------------------------------------------------------------------- */

TEST(a_device_has_as_many_outputs_as_a_pixel_has_bits_for)
{
    for (int bits = 128; bits <= 512; bits *= 2) {
        Host host = open_host(HOST_ES);
        mock.pixel_bits = bits;
        fk_device *device = open_device(&host, (fk_device_desc){0});
        fk_device_info info;
        assert_true(fk_device_get_info(device, &info, NULL));
        assert_int_equal(info.limits.outputs, bits / 128);
        expect_right_product(device);
        close_host(&host);
    }
}

TEST(a_framebuffer_that_is_refused_later_gets_fewer_attachments)
{
    Host host = open_host(HOST_ES);
    fk_device *device = open_device(&host, (fk_device_desc){0});
    mock.pixel_bits = 128;
    expect_right_product(device);

    fk_kernel *kernel = KERNEL(device, "void process(out float a, out int b) { a = 2.5; b = 7; }");
    fk_tensor *a = TENSOR(device, .shape = FK_SHAPE(2));
    fk_tensor *b = TENSOR(device, .shape = FK_SHAPE(2), .dtype = FK_INT32);
    RUN(kernel, .outputs = FK_TENSORS(a, b));
    ASSERT_HOLDS(a, 2.5F, 2.5F);
    assert_memory_equal(READ(b), ((int32_t[]){7, 7}), 2 * sizeof(int32_t));
    close_host(&host);
}

/* Precision ---------------------------------------------------------------------------------- */

TEST(a_device_that_computes_in_16_bits_is_refused_before_any_loop)
{
    Host host = open_host(HOST_ES);
    mock.renderer = "Mali450";
    mock.computes_in_halves = true;
    mock.skipped_text = "for (";
    fk_error error = {0};
    assert_null(
        fk_device_create(&(fk_device_desc){.context = FK_CONTEXT_HOST, .load = load_mock}, &error));
    ASSERT_ERROR(&error, FK_ERROR_UNSUPPORTED, 0, "fewer than 32 bits");
    assert_true(mock.draws > 0);
    assert_int_equal(mock.skipped_draws, 0);
    close_host(&host);
}

TEST(a_driver_that_skips_long_loops_still_gives_a_device)
{
    Host host = open_host(HOST_ES);
    mock.skipped_text = "for (";
    ASSERT_WORKS(open_device(&host, (fk_device_desc){0}));
    assert_int_equal(mock.skipped_draws, 1);
    close_host(&host);
}

static bool addresses_rightly(fk_device *device, fk_shape shape, fk_layout layout)
{
    static const char *const sources[] = {
        "float process() { return A(); }",
        "float process(int idx[2]) { return float(idx[0] * dim_A(1) + idx[1]); }"};
    bool is_right = true;
    for (size_t i = 0; i < COUNT_OF(sources); i++) {
        fk_tensor *x = counting(device, shape, layout);
        const float *found = READ(RUN(KERNEL(device, sources[i], .inputs = FK_NAMES("A")),
                                      .inputs = FK_TENSORS(x), .output.layout = layout));
        is_right &= memcmp(found, READ(x), fk_shape_count(shape) * sizeof *found) == 0;
    }
    return is_right;
}

TEST(thin_textures_are_addressed_rightly_where_varyings_are_inexact)
{
    Host host = open_host(HOST_ES);
    mock.skews_thin_draws = true;
    assert_false(addresses_rightly(open_device(&host, (fk_device_desc){0}), FK_SHAPE(1, 3672),
                                   FK_LAYOUT_UNPACKED));
    mock.renderer = "Mali-G52";
    for (fk_target target = FK_TARGET_ES100; target <= FK_TARGET_ES300 && target <= last_target();
         target++) {
        fk_device *device = open_device(&host, (fk_device_desc){.target = target});
        fk_layout last = host.version_3 ? FK_LAYOUT_PACKED4 : FK_LAYOUT_UNPACKED;
        for (fk_layout layout = FK_LAYOUT_AUTO; layout <= last; layout++) {
            assert_true(addresses_rightly(device, FK_SHAPE(1, 3672), layout));
            assert_true(addresses_rightly(device, FK_SHAPE(9001, 3), layout));
        }
    }
    close_host(&host);
}

SUITE(cmocka_unit_test(no_run_succeeds_if_its_draws_are_skipped),
      cmocka_unit_test(a_skipped_shader_leaves_the_output_as_it_was),
      cmocka_unit_test(a_skipped_checker_hides_no_fault),
      cmocka_unit_test(a_graph_whose_draws_are_skipped_is_not_prepared),
      cmocka_unit_test(the_trial_does_not_run_an_open_loop),
      cmocka_unit_test(nor_an_unchecked_kernel_that_is_safe_only_for_its_own_values),
      cmocka_unit_test(a_kernel_falls_back_to_one_value_a_texel),
      cmocka_unit_test(a_shape_falls_back_to_its_own_program_if_a_shared_one_is_skipped),
      cmocka_unit_test(a_kernel_falls_back_to_less_unrolling),
      cmocka_unit_test(a_block_falls_back_to_fewer_rows),
      cmocka_unit_test(a_device_has_as_many_outputs_as_a_pixel_has_bits_for),
      cmocka_unit_test(a_framebuffer_that_is_refused_later_gets_fewer_attachments),
      cmocka_unit_test(a_device_that_computes_in_16_bits_is_refused_before_any_loop),
      cmocka_unit_test(a_driver_that_skips_long_loops_still_gives_a_device),
      cmocka_unit_test(thin_textures_are_addressed_rightly_where_varyings_are_inexact))
