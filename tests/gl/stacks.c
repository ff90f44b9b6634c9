/* Blocks of several rows on ES 1.00, whose layers are drawn apart and then copied into one texture,
 * on drivers that fail at either step. */
#include "support/scene.h"

enum { ROWS = 47, SIDE = 30 };

/* x * w * w, of which the second product reads the first one's layers. */
typedef struct Chain {
    fk_graph *graph;
    fk_value *x, *y;
} Chain;

static float given[ROWS][SIDE], weights[SIDE][SIDE];

/* With six render targets or eight, a block of these products has as many rows. */
static int most_rows(fk_device *device)
{
    fk_device_info info;
    assert_true(fk_device_get_info(device, &info, NULL));
    if ((info.limits.outputs != 6 && info.limits.outputs != 8) || info.limits.no_float_textures)
        skip_test("ES 1.00 has too few render targets for floats");
    return info.limits.outputs;
}

static fk_device *open_es100(Host *host, fk_device_desc desc)
{
    desc.target = FK_TARGET_ES100;
    fk_device *device = open_device(host, desc);
    most_rows(device);
    return device;
}

static Chain make_chain(fk_device *device)
{
    for (int i = 0; i < ROWS * SIDE; i++) {
        given[i / SIDE][i % SIDE] = (float)(i * i % 11 - 5);
        weights[i / SIDE % SIDE][i % SIDE] = (float)(i % 7 - 3);
    }
    fk_error error = {0};
    Chain chain = {.graph = fk_graph_create(device, NULL, &error)};
    fk_value *w = fk_graph_constant(
        chain.graph, &(fk_value_desc){FK_SHAPE(SIDE, SIDE), .data = weights}, &error);
    chain.y = chain.x =
        fk_graph_input(chain.graph, &(fk_value_desc){.shape = FK_SHAPE(ROWS, SIDE)}, &error);
    for (int i = 0; i < 2; i++)
        chain.y = fk_graph_op(chain.graph, &(fk_op_desc){"MatMul", .inputs = FK_VALUES(chain.y, w)},
                              &error);
    fk_graph_output(chain.graph, chain.y, &error);
    ASSERT_OK(&error);
    return chain;
}

static void assert_right(float found[ROWS][SIDE])
{
    for (int i = 0; i < ROWS * SIDE; i++) {
        double sum = 0;
        for (int k = 0; k < SIDE * SIDE; k++)
            sum += (double)given[i / SIDE][k / SIDE] * weights[k / SIDE][k % SIDE] *
                   weights[k % SIDE][i % SIDE];
        ASSERT_NEAR(found[i / SIDE][i % SIDE], sum, 0);
    }
}

/* It gives the right answer or an error. */
static bool run_chain(Chain chain, fk_error *error)
{
    float found[ROWS][SIDE];
    if (!fk_tensor_write(fk_graph_tensor(chain.graph, chain.x, error), given, sizeof given,
                         error) ||
        !fk_graph_run(chain.graph, error) ||
        !fk_tensor_read(fk_graph_tensor(chain.graph, chain.y, error), found, sizeof found, error))
        return false;
    assert_right(found);
    return true;
}

static const char *plan_of_right_chain(fk_device *device)
{
    fk_error error = {0};
    Chain chain = make_chain(device);
    run_chain(chain, &error);
    ASSERT_OK(&error);
    const char *plan = test_format("%s", fk_graph_plan(chain.graph, NULL, NULL));
    fk_graph_destroy(chain.graph);
    return plan;
}

TEST(a_run_only_draws_and_copies_and_the_plan_counts_all_its_textures)
{
    Host host = open_host(HOST_ES);
    fk_device *device = open_es100(&host, (fk_device_desc){.pool_bytes = 1});
    Chain chain = make_chain(device);
    const char *plan = fk_graph_plan(chain.graph, NULL, NULL);
    fk_device_stats before = fk_device_get_stats(device);
    ASSERT_CONTAINS(plan, test_format("in %d layers, tuned\n2 passes", most_rows(device)));
    ASSERT_CONTAINS(plan, test_format("textures: %.1f KiB", (double)before.texture_bytes / 1024));

    assert_true(run_chain(chain, &(fk_error){0}));
    fk_device_stats after = fk_device_get_stats(device);
    assert_int_equal(after.draws, before.draws + 2);
    assert_int_equal(after.textures_created, before.textures_created);
    assert_int_equal(after.compiles, before.compiles);
    fk_graph_destroy(chain.graph);
    assert_int_equal(fk_device_get_stats(device).texture_bytes, 0);
    close_host(&host);
}

TEST(a_driver_that_does_not_copy_floats_gets_blocks_of_one_row)
{
    for (int is_silent = 0; is_silent < 2; is_silent++) {
        Host host = open_host(HOST_ES);
        fk_device *device = open_es100(&host, (fk_device_desc){0});
        mock.ignores_copies = is_silent;
        mock.copy_error = is_silent ? GL_NO_ERROR : GL_INVALID_OPERATION;
        const char *plan = plan_of_right_chain(device);
        ASSERT_CONTAINS(plan, "tuned");
        ASSERT_LACKS(plan, "layers");
        close_host(&host);
    }
}

TEST(a_skipped_shader_or_a_refused_framebuffer_gets_fewer_rows)
{
    Host host = open_host(HOST_ES);
    mock.skipped_text = "gl_FragData[5]";
    fk_device *device = open_es100(&host, (fk_device_desc){0});
    ASSERT_CONTAINS(plan_of_right_chain(device),
                    test_format("in %d layers", most_rows(device) / 2));
    mock.skipped_text = NULL;
    device = open_es100(&host, (fk_device_desc){0});
    mock.pixel_bits = 256;
    ASSERT_CONTAINS(plan_of_right_chain(device), "in 2 layers");
    close_host(&host);
}

/* Layers of their usual size would not fit in 20 by 20, though as an array they would. */
TEST(a_stack_is_no_higher_than_a_texture_may_be)
{
    Host host = open_host(HOST_ES);
    fk_device *device = open_es100(&host, (fk_device_desc){.limits.texture_size = 20});
    Chain chain = make_chain(device);
    assert_true(run_chain(chain, &(fk_error){0}));
    const fk_spec *spec = fk_tensor_spec(fk_graph_tensor(chain.graph, chain.y, NULL));
    size_t rows = fk_spec_texture_bytes(spec) / sizeof(float[4]) / (size_t)spec->width;
    assert_in_range(rows, (size_t)spec->height * 2, 20);
    fk_graph_destroy(chain.graph);
    close_host(&host);
}

/* The copies that follow would hide it from a look at the stack. */
TEST(a_dropped_tile_is_noticed)
{
    Host host = open_host(HOST_ES);
    Chain chain = make_chain(open_es100(&host, (fk_device_desc){.draw_budget = 512}));
    fk_error error = {0};
    assert_true(fk_graph_prepare(chain.graph, &error));
    size_t before = mock.draws;
    assert_true(run_chain(chain, &error));
    assert_true(mock.draws > before + 4);
    mock.dropped_draw = mock.draws + 2;
    assert_dropped(run_chain(chain, &error), &error);
    fk_graph_destroy(chain.graph);
    close_host(&host);
}

TEST(any_call_may_run_out_of_memory)
{
    Host host = open_host(HOST_ES);
    fk_device *device = open_es100(&host, (fk_device_desc){0});
    for (size_t call = 1, calls = 1; call <= calls; call++) {
        Chain chain = make_chain(device);
        fk_error error = {0};
        mock.calls = 0;
        mock.failing_call = call;
        if (!run_chain(chain, &error))
            ASSERT_ERROR(&error, FK_ERROR_DEVICE_MEMORY, 0, "GL ran out of memory");
        calls = mock.calls + (mock.calls >= call);
        mock.failing_call = 0;
        assert_true(run_chain(chain, &(fk_error){0}));
        ASSERT_CONTAINS(fk_graph_plan(chain.graph, NULL, NULL), " layers");
        fk_graph_destroy(chain.graph);
        assert_int_equal(fk_device_get_stats(device).texture_bytes, 0);
    }
    close_host(&host);
    assert_int_equal(mock.live_objects, 0);
}

TEST(the_host_is_given_a_copy_that_has_no_layers)
{
    Host host = open_host(HOST_ES);
    Chain chain = make_chain(open_es100(&host, (fk_device_desc){0}));
    fk_tensor *y = fk_graph_tensor(chain.graph, chain.y, NULL);
    assert_int_not_equal(fk_tensor_texture(y), 0);
    assert_int_equal(fk_tensor_spec(y)->layout, FK_LAYOUT_PACKED4);
    assert_true(run_chain(chain, &(fk_error){0}));
    fk_graph_destroy(chain.graph);
    close_host(&host);
}

SUITE(cmocka_unit_test(a_run_only_draws_and_copies_and_the_plan_counts_all_its_textures),
      cmocka_unit_test(a_driver_that_does_not_copy_floats_gets_blocks_of_one_row),
      cmocka_unit_test(a_skipped_shader_or_a_refused_framebuffer_gets_fewer_rows),
      cmocka_unit_test(a_stack_is_no_higher_than_a_texture_may_be),
      cmocka_unit_test(a_dropped_tile_is_noticed), cmocka_unit_test(any_call_may_run_out_of_memory),
      cmocka_unit_test(the_host_is_given_a_copy_that_has_no_layers))
