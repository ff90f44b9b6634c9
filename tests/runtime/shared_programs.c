/* When kernels and graphs share a program between shapes, and when they keep their constants. */
#include "runtime/fresh_devices.h"

enum { SHAPE_COUNT = 50 };

static Dims vector(int n)
{
    return DIMS(n);
}

/* Ranks 0 to 4, with sizes odd and even; some are large. */
static Dims assorted(int n)
{
    Dims dims = {.rank = n % 5};
    for (int axis = 0; axis < dims.rank; axis++)
        dims.sizes[axis] = axis ? 1 + n * (axis + 1) % 11 : n % 16 ? n : 64 * n;
    return dims;
}

static Host *sum_of(const Host *a, const Host *b)
{
    Host *sum = new_host(FK_TYPE_FLOAT32, a->dims);
    for (size_t i = 0; i < sum->count; i++)
        sum->values[i] = a->values[i] + b->values[i];
    return sum;
}

static void add_by_kernel(fk_device *device, Dims (*shape)(int n))
{
    for (int n = 1; n <= SHAPE_COUNT; n++) {
        fk_kernel *add =
            KERNEL(device, "float process() { return A() + B(); }", .inputs = FK_NAMES("A", "B"));
        Host *a = whole_numbers(shape(n)), *b = whole_numbers(shape(n));
        fk_tensor *inputs[] = {upload(device, a, FK_LAYOUT_AUTO),
                               upload(device, b, FK_LAYOUT_AUTO)};
        assert_equals(RUN(add, .inputs = {inputs, 2}), sum_of(a, b));
        destroy_handles();
    }
}

static void add_by_graph(fk_device *device, Dims (*shape)(int n))
{
    for (int n = 1; n <= SHAPE_COUNT; n++) {
        fk_error error = {0};
        fk_graph *graph = fk_graph_create(device, NULL, &error);
        Host *a = whole_numbers(shape(n)), *b = whole_numbers(shape(n));
        fk_value *x = add_host(graph, a, &error), *y = add_host(graph, b, &error);
        fk_value *sum = fk_graph_op(graph, &(fk_op_desc){"Add", .inputs = FK_VALUES(x, y)}, &error);
        fk_graph_output(graph, sum, &error);
        write_host(graph, x, a, &error);
        write_host(graph, y, b, &error);
        fk_graph_run(graph, &error);
        ASSERT_OK(&error);
        assert_equals(fk_graph_tensor(graph, sum, NULL), sum_of(a, b));
        fk_graph_destroy(graph);
    }
}

TEST(add_on_fifty_shapes_compiles_three_programs_at_most)
{
    FOR_EACH_TARGET (target) {
        fk_device *device = open_device(target, false);
        add_by_kernel(device, vector);
        add_by_kernel(device, assorted);
        assert_in_range(close_device(device), 1, 3);
    }
}

TEST(so_does_a_graph_for_each)
{
    fk_device *device = open_device(FK_TARGET_AUTO, false);
    add_by_graph(device, assorted);
    add_by_graph(device, vector);
    assert_in_range(close_device(device), 1, 3 + 1); /* Pictures have a layout of their own. */
}

static fk_kernel *reverser(fk_device *device)
{
    return KERNEL(device, "float process(int idx[1]) { return A(dim_A(0) - 1 - idx[0]); }",
                  .inputs = FK_NAMES("A"));
}

static void reverse(fk_device *device, fk_kernel *kernel, int size, int times)
{
    Host *x = whole_numbers(DIMS(size)), *y = new_host(FK_TYPE_FLOAT32, x->dims);
    for (int i = 0; i < size; i++)
        y->values[i] = x->values[size - 1 - i];
    fk_tensor *input = upload(device, x, FK_LAYOUT_AUTO);
    fk_tensor *output = RUN(kernel, .inputs = FK_TENSORS(input));
    while (--times)
        RUN(kernel, .inputs = FK_TENSORS(input), .outputs = FK_TENSORS(output));
    assert_equals(output, y);
}

TEST(an_indexed_kernel_stops_compiling_until_a_shape_is_worth_it)
{
    fk_device *device = open_device(FK_TARGET_ES300, false);
    fk_kernel *kernel = reverser(device);
    for (int size = 33; size < 60; size++)
        reverse(device, kernel, size, 3);
    assert_int_equal(count_programs(device), 3);
    reverse(device, kernel, 500001, 2);
    assert_int_equal(count_programs(device), 3);
    reverse(device, kernel, 500001, 40);
    assert_int_equal(close_device(device), 4);
}

TEST(no_run_compiles_after_its_kernel_is_prepared)
{
    fk_device *device = open_device(FK_TARGET_ES300, false);
    fk_kernel *kernel = reverser(device);
    for (int size = 500001; size < 500004; size++)
        reverse(device, kernel, size, 1);
    fk_tensor *x = TENSOR(device, .shape = FK_SHAPE(500003));
    const fk_shader *shader =
        fk_kernel_prepare(kernel, &(fk_run_desc){.inputs = FK_TENSORS(x)}, NULL);
    assert_null(shader->size_uniform);
    size_t programs = count_programs(device);
    reverse(device, kernel, 500003, 40);
    assert_int_equal(close_device(device), programs);
}

/* The second loop may be left early, so the generator has no reason to refuse either shader. */
TEST(lanes_that_could_overrun_the_loop_budget_keep_their_constants)
{
    test_device(FK_TARGET_ES300);
    fk_device *device = find_device(FK_TARGET_ES300, (fk_limits){.loop_iterations = 1000});
    fk_kernel *kernel = KERNEL(device,
                               "float process(int idx[1]) {\n"
                               "  float sum = 0.0;\n"
                               "  for (int i = 0; i < 200; i++) sum += A_wrap(i);\n"
                               "  for (int i = 0; i < 150 && sum < 1e6; i++) sum += A(idx[0]);\n"
                               "  return sum; }",
                               .inputs = FK_NAMES("A"));
    size_t before = fk_device_get_stats(device).compiles;
    for (int size = 9; size < 14; size++)
        RUN(kernel, .inputs = FK_TENSORS(TENSOR(device, .shape = FK_SHAPE(size))),
            .output.layout = FK_LAYOUT_PACKED4);
    assert_int_equal(fk_device_get_stats(device).compiles - before, 5);
    destroy_handles();
}

/* Y[m][p] is the sum of W[m][c] * X[c][p]. */
static Host *mixed(const Host *x, const Host *w)
{
    Dims dims = x->dims;
    int channels = dims.sizes[1], pixels = dims.sizes[2] * dims.sizes[3];
    dims.sizes[1] = w->dims.sizes[0];
    Host *y = new_host(FK_TYPE_FLOAT32, dims);
    for (int i = 0; i < (int)y->count; i++)
        for (int c = 0; c < channels; c++)
            y->values[i] +=
                w->values[i / pixels * channels + c] * x->values[c * pixels + i % pixels];
    return y;
}

/* Pointwise convolutions from each number of channels to the next. Returns the plan. */
static const char *convolve(fk_device *device, const int *channels, size_t count)
{
    fk_error error = {0};
    fk_graph *graph = fk_graph_create(device, NULL, &error);
    Host *x = whole_numbers(DIMS(1, channels[0], 24, 24)), *y = x;
    fk_value *input = add_host(graph, x, &error), *value = input;
    for (size_t i = 1; i < count; i++) {
        Host *w = as_constant(new_host(FK_TYPE_FLOAT32, DIMS(channels[i], channels[i - 1], 1, 1)));
        for (size_t k = 0; k < w->count; k++)
            w->values[k] = one_in(4) ? random_int(-1, 1) : 0;
        fk_values inputs = FK_VALUES(value, add_host(graph, w, &error));
        value = fk_graph_op(graph, &(fk_op_desc){"Conv", .inputs = inputs}, &error);
        y = mixed(y, w);
    }
    fk_graph_output(graph, value, &error);
    write_host(graph, input, x, &error);
    fk_graph_run(graph, &error);
    const char *plan = fk_graph_plan(graph, &(fk_plan_desc){.shaders = true}, &error);
    ASSERT_OK(&error);
    plan = test_format("%s", plan);
    assert_equals(fk_graph_tensor(graph, value, NULL), y);
    fk_graph_destroy(graph);
    return plan;
}

TEST(the_layers_of_a_network_share_a_program)
{
    fk_device *device = open_device(FK_TARGET_ES300, false);
    const int channels[] = {16, 24, 32, 20, 40, 28, 36, 44, 48};
    ASSERT_CONTAINS(convolve(device, channels, COUNT_OF(channels)), "fk_sizes");
    assert_in_range(close_device(device), 1, 3);
}

TEST(a_lone_heavy_step_keeps_its_constants)
{
    fk_device *device = open_device(FK_TARGET_ES300, false);
    ASSERT_LACKS(convolve(device, (int[]){16, 24}, 2), "fk_sizes");
    ASSERT_LACKS(convolve(device, (int[]){24, 32}, 2), "fk_sizes");
    close_device(device);
}

SUITE(cmocka_unit_test(add_on_fifty_shapes_compiles_three_programs_at_most),
      cmocka_unit_test(so_does_a_graph_for_each),
      cmocka_unit_test(an_indexed_kernel_stops_compiling_until_a_shape_is_worth_it),
      cmocka_unit_test(no_run_compiles_after_its_kernel_is_prepared),
      cmocka_unit_test(lanes_that_could_overrun_the_loop_budget_keep_their_constants),
      cmocka_unit_test(the_layers_of_a_network_share_a_program),
      cmocka_unit_test(a_lone_heavy_step_keeps_its_constants))
