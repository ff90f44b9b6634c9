/* Drivers that lack something or fail, played by the mock; and an allocator that fails. */
#include <stdlib.h>

#include "support/host.h"

static const char copying[] = "float process() { return A(); }";

static fk_device_info info_of(fk_device *device)
{
    fk_device_info info;
    assert_true(fk_device_get_info(device, &info, NULL));
    return info;
}

/* Returns the copy's format. */
static fk_format copy_unpacked(fk_device *device)
{
    fk_tensor *x = TENSOR(device, .shape = FK_SHAPE(3), .data = VALUES(1.5f, -2, 3),
                          .layout = FK_LAYOUT_UNPACKED);
    fk_tensor *y = RUN(KERNEL(device, copying, .inputs = FK_NAMES("A")), .inputs = FK_TENSORS(x),
                       .output.layout = FK_LAYOUT_UNPACKED);
    ASSERT_HOLDS(y, 1.5f, -2, 3);

    const int32_t ints[] = {16777217, -2, 3};
    fk_tensor *n = TENSOR(device, .shape = FK_SHAPE(3), .dtype = FK_INT32, .data = ints,
                          .layout = FK_LAYOUT_UNPACKED);
    assert_memory_equal(READ(n), ints, sizeof ints);
    return fk_tensor_spec(y)->format;
}

static void assert_no_device(fk_status status, const char *text)
{
    fk_error error = {0};
    assert_null(
        fk_device_create(&(fk_device_desc){.context = FK_CONTEXT_HOST, .load = load_mock}, &error));
    ASSERT_ERROR(&error, status, 0, text);
    assert_int_equal(mock.live_objects, 0);
}

TEST(one_channel_textures_are_read_as_four_where_they_must_be)
{
    Host host = open_host(HOST_ES);
    mock.no_red_reads = true;
    assert_int_equal(copy_unpacked(open_device(&host, (fk_device_desc){0})), FK_FORMAT_R32F);
    close_host(&host);
}

TEST(four_channels_stand_in_where_one_cannot_be_drawn_to)
{
    Host host = open_host(HOST_ES);
    mock.no_red_targets = true;
    fk_device *device = open_device(&host, (fk_device_desc){0});
    assert_int_equal(copy_unpacked(device), FK_FORMAT_RGBA32F);
    ASSERT_TENSOR_FAILS(device, FK_ERROR_UNSUPPORTED, "R32F", .shape = FK_SHAPE(3),
                        .format = FK_FORMAT_R32F);
    close_host(&host);
}

TEST(floats_go_into_bytes_where_they_cannot_be_drawn_or_read)
{
    Host host = open_host(HOST_ES);
    for (int silently = 0; silently < 2; silently++) {
        mock.no_float_targets = !silently;
        mock.no_float_reads = silently;
        fk_device *device = open_device(&host, (fk_device_desc){0});
        assert_int_equal(info_of(device).storage, FK_STORAGE_F32_IN_RGBA8);
        assert_false(info_of(device).half_floats);
        ASSERT_TENSOR_FAILS(device, FK_ERROR_UNSUPPORTED, "f32-in-rgba8", .shape = FK_SHAPE(3),
                            .storage = FK_STORAGE_F16);
        ASSERT_WORKS(device);
    }
    close_host(&host);
}

TEST(a_device_without_highp_is_refused)
{
    Host host = open_host(HOST_ES);
    mock.no_highp = true;
    assert_no_device(FK_ERROR_UNSUPPORTED, "highp");
    close_host(&host);
}

TEST(a_device_that_draws_nothing_is_refused)
{
    Host host = open_host(HOST_ES);
    mock.drops_draws = true;
    assert_no_device(FK_ERROR_DEVICE, "only zeros");
    mock = (Mock){.rejected_text = "main"};
    assert_no_device(FK_ERROR_DEVICE, "the mock objects");
    close_host(&host);
}

TEST(a_driver_that_rejects_long_loops_still_gives_a_device)
{
    Host host = open_host(HOST_ES);
    mock.rejected_text = "262144";
    fk_device *device = open_device(&host, (fk_device_desc){0});
    assert_int_equal(info_of(device).limits.loop_iterations, 0);
    ASSERT_WORKS(device);
    close_host(&host);
}

TEST(integers_beyond_the_devices_range_are_refused)
{
    Host host = open_host(HOST_ES);
    mock.float_integers = true;
    fk_device *device = open_device(&host, (fk_device_desc){.target = FK_TARGET_ES100});
    assert_int_equal(info_of(device).limits.int_bits, 24);
    ASSERT_TENSOR_FAILS(device, FK_ERROR_LIMIT, "element 1 of an int32 tensor is 16777217",
                        .shape = FK_SHAPE(2), .dtype = FK_INT32,
                        .data = (const int32_t[]){16777215, 16777217});
    close_host(&host);
}

TEST(the_drivers_compile_error_points_at_the_kernels_line)
{
    Host host = open_host(HOST_ES);
    fk_device *device = open_device(&host, (fk_device_desc){0});
    fk_kernel *kernel = KERNEL(device,
                               "uniform float k;\n"
                               "float process() {\n"
                               "  float x = k + 1.0;\n"
                               "  x *= 1234.5;\n"
                               "  return x;\n"
                               "}",
                               .name = "scale.glsl");
    fk_kernel_set_float(kernel, "k", 1, NULL);
    mock.rejected_text = "1234.5";
    long objects = mock.live_objects;
    fk_error error = {0};
    assert_null(fk_kernel_run(kernel, &(fk_run_desc){.output.shape = FK_SCALAR}, &error));
    ASSERT_ERROR(&error, FK_ERROR_COMPILE, 4, NULL);
    assert_string_equal(error.file, "scale.glsl");
    ASSERT_CONTAINS(error.message, "the mock objects");
    assert_int_equal(mock.live_objects, objects);

    mock.rejected_text = NULL;
    ASSERT_HOLDS(RUN(kernel, .output.shape = FK_SCALAR), 2469);
    close_host(&host);
}

TEST(gl_errors_are_reported_and_leave_the_device_usable)
{
    Host host = open_host(HOST_ES);
    fk_device *device = open_device(&host, (fk_device_desc){0});
    fk_kernel *copy = KERNEL(device, copying, .inputs = FK_NAMES("A"));
    fk_tensor *x = TENSOR(device, .shape = FK_SHAPE(2), .data = VALUES(1, 2));

    mock.texture_error = GL_OUT_OF_MEMORY;
    ASSERT_TENSOR_FAILS(device, FK_ERROR_DEVICE_MEMORY, "GL ran out of memory",
                        .shape = FK_SHAPE(2));
    ASSERT_RUN_FAILS(device, copy, FK_ERROR_DEVICE_MEMORY, "GL ran out", .inputs = FK_TENSORS(x));
    mock.texture_error = GL_NO_ERROR;

    fk_error drawing = {0}, reading = {0};
    mock.draw_error = GL_INVALID_OPERATION;
    assert_null(fk_kernel_run(copy, &(fk_run_desc){.inputs = FK_TENSORS(x)}, &drawing));
    ASSERT_ERROR(&drawing, FK_ERROR_DEVICE, 0, "running a kernel: GL_INVALID_OPERATION");
    mock.read_error = GL_INVALID_VALUE;
    assert_false(fk_tensor_read(x, (float[2]){0}, 2 * sizeof(float), &reading));
    ASSERT_ERROR(&reading, FK_ERROR_DEVICE, 0, "reading a tensor: GL_INVALID_VALUE");
    mock.draw_error = mock.read_error = GL_NO_ERROR;

    ASSERT_HOLDS(RUN(copy, .inputs = FK_TENSORS(x)), 1, 2);
    close_host(&host);
    assert_int_equal(mock.live_objects, 0);
}

/* Allocations -------------------------------------------------------------------------------- */

typedef struct Budget {
    long left, live;
} Budget;

static void *allocate(size_t size, void *user)
{
    Budget *budget = user;
    if (budget->left-- == 0)
        return NULL;
    budget->live++;
    return malloc(size);
}

static void release(void *memory, void *user)
{
    ((Budget *)user)->live--;
    free(memory);
}

/* The registry is the test's, so that only the runtime's own allocations are counted. */
static void run_on_budget(Budget *budget, const fk_registry *registry, fk_error *error)
{
    const fk_allocator allocator = {allocate, release, budget};
    fk_device *device = fk_device_create(
        &(fk_device_desc){.context = FK_CONTEXT_HOST, .load = load_mock, .allocator = &allocator},
        error);
    fk_tensor *x = fk_tensor_create(
        device, &(fk_tensor_desc){.shape = FK_SHAPE(3), .data = VALUES(1, 2, 3)}, error);
    fk_kernel *kernel = fk_kernel_create(
        device,
        &(fk_kernel_desc){.source = "uniform float k; float process() { return k * A(); }",
                          .inputs = FK_NAMES("A"),
                          .registry = registry,
                          .check = true},
        error);
    fk_kernel_set_float(kernel, "k", 2, error);
    fk_tensor *y = fk_kernel_run(kernel, &(fk_run_desc){.inputs = FK_TENSORS(x)}, error);
    float result[3];
    if (fk_tensor_read(y, result, sizeof result, error))
        assert_memory_equal(result, VALUES(2, 4, 6), sizeof result);
    fk_tensor_destroy(y);
    fk_kernel_destroy(kernel);
    fk_tensor_destroy(x);
    fk_device_destroy(device);
}

TEST(each_failed_allocation_is_an_error_that_leaks_nothing)
{
    Host host = open_host(HOST_ES);
    fk_registry *registry = fk_registry_create(NULL, NULL);
    for (long allowed = 0;; allowed++) {
        fk_error error = {0};
        Budget budget = {.left = allowed};
        run_on_budget(&budget, registry, &error);
        assert_int_equal(budget.live, 0);
        assert_int_equal(mock.live_objects, 0);
        ASSERT_ERROR(&error, budget.left < 0 ? FK_ERROR_MEMORY : FK_OK, 0, NULL);
        if (budget.left >= 0)
            break;
    }
    fk_registry_destroy(registry);
    close_host(&host);
}

SUITE(cmocka_unit_test(one_channel_textures_are_read_as_four_where_they_must_be),
      cmocka_unit_test(four_channels_stand_in_where_one_cannot_be_drawn_to),
      cmocka_unit_test(floats_go_into_bytes_where_they_cannot_be_drawn_or_read),
      cmocka_unit_test(a_device_without_highp_is_refused),
      cmocka_unit_test(a_device_that_draws_nothing_is_refused),
      cmocka_unit_test(a_driver_that_rejects_long_loops_still_gives_a_device),
      cmocka_unit_test(integers_beyond_the_devices_range_are_refused),
      cmocka_unit_test(the_drivers_compile_error_points_at_the_kernels_line),
      cmocka_unit_test(gl_errors_are_reported_and_leave_the_device_usable),
      cmocka_unit_test(each_failed_allocation_is_an_error_that_leaks_nothing))
