/* Long draws are split into tiles, and a tile that the driver drops is an error. */
#include "layout/layout.h"
#include "support/scene.h"

enum { SIDE = 64, BUDGET = 256 };

static const char numbering[] =
    "float process(int idx[2]) { return float(idx[0] * dim_out(1) + idx[1]); }";

static void assert_numbered(fk_tensor *tensor)
{
    const float *found = READ(tensor);
    for (size_t i = 0; i < fk_shape_count(fk_tensor_spec(tensor)->shape); i++)
        ASSERT_NEAR(found[i], (double)i, 0);
}

TEST(a_product_under_a_budget_takes_many_draws_of_which_none_may_be_dropped)
{
    Host host = open_host(HOST_ES);
    fk_device *device = open_device(&host, (fk_device_desc){.draw_budget = BUDGET});
    float *ones = test_memory(SIDE * SIDE * sizeof(float));
    for (int i = 0; i < SIDE * SIDE; i++)
        ones[i] = 1;
    fk_error error = {0};
    fk_graph *graph = fk_graph_create(device, NULL, &error);
    fk_value *x = fk_graph_input(graph, &(fk_value_desc){.shape = FK_SHAPE(SIDE, SIDE)}, &error);
    fk_value *y = fk_graph_op(graph, &(fk_op_desc){"MatMul", .inputs = FK_VALUES(x, x)}, &error);
    fk_graph_output(graph, y, &error);
    fk_tensor_write(fk_graph_tensor(graph, x, &error), ones, SIDE * SIDE * sizeof(float), &error);
    size_t before = mock.draws;
    fk_graph_run(graph, &error);
    ASSERT_OK(&error);
    size_t draws = mock.draws - before;
    assert_true(draws >= SIDE * SIDE / BUDGET);
    const float *found = READ(fk_graph_tensor(graph, y, NULL));
    for (int i = 0; i < SIDE * SIDE; i++)
        ASSERT_NEAR(found[i], SIDE, 0);

    /* The texture holds the right values already, so they cannot be what gives the fault away. */
    for (size_t victim = 1; victim <= draws; victim++) {
        mock.dropped_draw = mock.draws + victim;
        assert_dropped(fk_graph_run(graph, &error), &error);
        error = (fk_error){0};
    }
    mock.abandoned_draw = mock.draws + 2;
    assert_dropped(fk_graph_run(graph, &error), &error);
    assert_true(fk_graph_run(graph, NULL) && fk_device_finish(device, NULL));
    fk_graph_destroy(graph);
    close_host(&host);
}

TEST(tiles_cover_every_texel_whatever_the_budget)
{
    const size_t budgets[] = {1, 3, 7, 20, 34, 35};
    const size_t draws[] = {35, 14, 7, 2, 2, 1};
    Host host = open_host(HOST_ES);
    for (size_t i = 0; i < COUNT_OF(budgets); i++) {
        fk_device *device = open_device(&host, (fk_device_desc){.draw_budget = budgets[i]});
        assert_numbered(
            RUN(KERNEL(device, numbering, .name = "numbering"),
                .output = {FK_SHAPE(7, 5), .layout = FK_LAYOUT_UNPACKED, .width = 5, .height = 7}));
        assert_int_equal(fk_device_get_stats(device).draws, draws[i]);
    }
    close_host(&host);
}

/* Every grey is drawn as a tile of its own, so one of them is whatever the corners are marked with.
 */
TEST(no_result_is_mistaken_for_a_dropped_draw)
{
    Host host = open_host(HOST_ES);
    fk_device *device = open_device(&host, (fk_device_desc){.draw_budget = 4});
    const float *found =
        READ(RUN(KERNEL(device, "float process(int idx[3]) { return float(idx[0]) / 255.0; }",
                        .name = "greys"),
                 .output = {FK_SHAPE(256, 1, 4), .storage = FK_STORAGE_UNORM8}));
    for (int grey = 0; grey < 256; grey++)
        ASSERT_NEAR(found[4 * grey], grey / 255.0, 1e-6);
    assert_int_equal(fk_device_get_stats(device).draws, 256 + 1);
    close_host(&host);
}

TEST(integers_and_several_outputs_are_split_too)
{
    Host host = open_host(HOST_ES);
    fk_device *device = open_device(&host, (fk_device_desc){.draw_budget = 8});
    fk_tensor *halves = TENSOR(device, .shape = FK_SHAPE(9));
    fk_tensor *squares = TENSOR(device, .shape = FK_SHAPE(9), .dtype = FK_INT32);
    fk_kernel *kernel = KERNEL(device,
                               "void process(int idx[1], out float h, out int s) {\n"
                               "  h = float(idx[0]) / 2.0; s = idx[0] * idx[0]; }",
                               .name = "pair");
    fk_run_desc run = {.outputs = FK_TENSORS(halves, squares)};
    run_kernel(kernel, &run, HERE);
    ASSERT_HOLDS(halves, 0, 0.5f, 1, 1.5f, 2, 2.5f, 3, 3.5f, 4);
    assert_memory_equal(READ(squares), ((int32_t[]){0, 1, 4, 9, 16, 25, 36, 49, 64}), 9 * 4);

    fk_error error = {0};
    mock.dropped_draw = mock.draws + fk_device_get_stats(device).draws;
    assert_dropped(fk_kernel_run_into(kernel, &run, &error), &error);
    close_host(&host);
}

TEST(the_layers_of_an_array_texture_count_towards_the_budget)
{
    Host host = open_host(HOST_ES);
    fk_device *device = open_device(&host, (fk_device_desc){.draw_budget = 16});
    if (host.version_3) {
        fk_tensor *y = RUN(KERNEL(device, numbering, .name = "numbering"),
                           .output = {FK_SHAPE(8, 8), .layout = fk_layout_quads(1, 4)});
        assert_numbered(y);
        assert_int_equal(fk_device_get_stats(device).draws, 8 * 8 / 16);
        assert_int_equal(fk_device_get_stats(device).texture_bytes, 8 * 8 * sizeof(float));
        GLint binding = -1;
        gl.GetIntegerv(GL_TEXTURE_BINDING_2D_ARRAY, &binding);
        assert_int_equal(binding, 0);
    }
    close_host(&host);
}

TEST(a_split_run_keeps_the_texels_that_its_kernel_discards)
{
    Host host = open_host(HOST_ES);
    fk_device *device = open_device(&host, (fk_device_desc){.draw_budget = 1});
    fk_tensor *y = TENSOR(device, .shape = FK_SHAPE(3), .data = VALUES(1, 1, 0),
                          .storage = FK_STORAGE_UNORM8, .layout = FK_LAYOUT_UNPACKED);
    RUN(KERNEL(device, "vec4 process(int idx[1]) { if (idx[0] != 1) discard; return vec4(0); }",
               .name = "sieve"),
        .outputs = FK_TENSORS(y));
    ASSERT_HOLDS(y, 1, 0, 0);
    close_host(&host);
}

/* Its loop may take 60,000 trips, for all that the generator knows. */
static size_t count_draws_of_long_kernel(fk_device *device)
{
    fk_kernel *kernel =
        KERNEL(device,
               "uniform int trips;\n"
               "float process(int idx[2]) {\n"
               "  float x = float(idx[0] * dim_out(1) + idx[1] - trips);\n"
               "  for (int i = 0; i < 60000; i++) { if (i >= trips) break; x += 1.0; }\n"
               "  return x;\n"
               "}",
               .name = "long");
    fk_kernel_set_int(kernel, "trips", 3, NULL);
    fk_kernel_prepare(kernel, &(fk_run_desc){.output.shape = FK_SHAPE(SIDE, SIDE)}, NULL);
    size_t before = mock.draws;
    assert_numbered(RUN(kernel, .output.shape = FK_SHAPE(SIDE, SIDE)));
    return mock.draws - before;
}

TEST(by_default_only_costly_draws_on_a_gpu_are_split)
{
    Host host = open_host(HOST_ES);
    mock.renderer = "Software Rasterizer";
    assert_int_equal(count_draws_of_long_kernel(open_device(&host, (fk_device_desc){0})), 1);
    mock.renderer = "Mock GPU";
    assert_int_equal(
        count_draws_of_long_kernel(open_device(&host, (fk_device_desc){.draw_budget = SIZE_MAX})),
        1);

    fk_device *device = open_device(&host, (fk_device_desc){0});
    assert_true(count_draws_of_long_kernel(device) > 1);
    fk_kernel *brief = KERNEL(device, numbering, .name = "numbering");
    fk_tensor *y = RUN(brief, .output.shape = FK_SHAPE(512, 512));
    Mock before = mock;
    RUN(brief, .outputs = FK_TENSORS(y));
    assert_int_equal(mock.draws, before.draws + 1);
    assert_int_equal(mock.reads, before.reads);
    assert_numbered(y);
    close_host(&host);
}

static size_t count_flushes_in_runs(Host *host, const char *renderer, int runs)
{
    mock.renderer = renderer;
    fk_kernel *kernel =
        KERNEL(open_device(host, (fk_device_desc){0}), numbering, .name = "numbering");
    fk_tensor *y = RUN(kernel, .output.shape = FK_SHAPE(8, 8));
    size_t before = mock.flushes;
    for (int i = 0; i < runs; i++)
        RUN(kernel, .outputs = FK_TENSORS(y));
    return mock.flushes - before;
}

/* Its queue holds ten render passes safely, and a run in a host's context makes two. */
TEST(only_zink_is_flushed_every_few_draws)
{
    Host host = open_host(HOST_ES);
    assert_int_equal(count_flushes_in_runs(&host, "Mock GPU", 20), 0);
    assert_in_range(count_flushes_in_runs(&host, "zink Vulkan 1.3(Mock GPU)", 20), 5, 10);
    close_host(&host);
}

SUITE(cmocka_unit_test(only_zink_is_flushed_every_few_draws),
      cmocka_unit_test(a_product_under_a_budget_takes_many_draws_of_which_none_may_be_dropped),
      cmocka_unit_test(tiles_cover_every_texel_whatever_the_budget),
      cmocka_unit_test(no_result_is_mistaken_for_a_dropped_draw),
      cmocka_unit_test(integers_and_several_outputs_are_split_too),
      cmocka_unit_test(the_layers_of_an_array_texture_count_towards_the_budget),
      cmocka_unit_test(a_split_run_keeps_the_texels_that_its_kernel_discards),
      cmocka_unit_test(by_default_only_costly_draws_on_a_gpu_are_split))
