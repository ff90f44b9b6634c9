/* A draw that was not split, and that the driver drops, is an error at the next wait. */
#include "support/scene.h"

/* With a budget, even the briefest draws are checked. This one splits none. */
#define CHECKS_ALL .draw_budget = SIZE_MAX

TEST(by_default_a_large_draw_is_checked)
{
    Host host = open_host(HOST_ES);
    fk_device *device = open_device(&host, (fk_device_desc){0});
    fk_kernel *kernel = KERNEL(device, "float process() { return 5.0; }", .name = "five");
    fk_tensor *y = TENSOR(device, .shape = FK_SHAPE(256, 256));
    fk_error error = {0};
    fk_kernel_prepare(kernel, &(fk_run_desc){.outputs = FK_TENSORS(y)}, NULL);
    mock.dropped_draw = mock.draws + 1;
    RUN(kernel, .outputs = FK_TENSORS(y));
    assert_dropped(fk_device_finish(device, &error), &error);
    close_host(&host);
}

TEST(a_dropped_whole_draw_fails_the_next_read_or_finish)
{
    FOR_EACH_HOST(kind)
    {
        Host host = open_host(kind);
        fk_device *device = open_device(&host, (fk_device_desc){CHECKS_ALL});
        fk_kernel *kernel = KERNEL(device, "float process() { return 5.0; }", .name = "five");
        fk_tensor *y = TENSOR(device, .shape = FK_SHAPE(1, 2));
        fk_error reading = {0}, finishing = {0};
        fk_kernel_prepare(kernel, &(fk_run_desc){.outputs = FK_TENSORS(y)}, NULL);
        mock.dropped_draw = mock.draws + 1;
        RUN(kernel, .outputs = FK_TENSORS(y));
        assert_dropped(fk_tensor_read(y, (float[2]){0}, 2 * sizeof(float), &reading), &reading);

        mock.dropped_draw = mock.draws + 1;
        for (int i = 0; i < 600; i++)
            RUN(kernel, .outputs = FK_TENSORS(y));
        assert_dropped(fk_device_finish(device, &finishing), &finishing);
        ASSERT_HOLDS(y, 5, 5);
        close_host(&host);
    }
}

/* That includes the draw of a constant, which no later run would repair. */
TEST(no_dropped_draw_of_a_graph_goes_unnoticed)
{
    Host host = open_host(HOST_ES);
    Scene scene = {.device = open_device(&host, (fk_device_desc){.pool_bytes = 1, CHECKS_ALL})};
    int failures = 0;
    for (size_t victim = 1; mock.draws >= mock.dropped_draw; victim++) {
        fk_error error = {0};
        mock.dropped_draw = mock.draws + victim;
        if (!play_scene(&scene, &error)) {
            failures++;
            assert_dropped(false, &error);
            assert_true(play_scene(&scene, &(fk_error){0}));
        }
        clear_scene(&scene);
    }
    assert_true(failures >= 3);
    close_host(&host);
}

TEST(a_dropped_change_of_layout_loses_nothing)
{
    Host host = open_host(HOST_ES);
    fk_device *device = open_device(&host, (fk_device_desc){CHECKS_ALL});
    fk_tensor *x = TENSOR(device, .shape = FK_SHAPE(2), .data = VALUES(1, 2));
    fk_kernel *kernel = KERNEL(device, "void main() { outputColor = texture(A, TexCoords); }",
                               .inputs = FK_NAMES("A"));
    fk_error error = {0};
    RUN(kernel, .inputs = FK_TENSORS(TENSOR(device, .shape = FK_SHAPE(2))));
    mock.dropped_draw = mock.draws + 1;
    assert_dropped(fk_kernel_run(kernel, &(fk_run_desc){.inputs = FK_TENSORS(x)}, &error), &error);
    ASSERT_HOLDS(RUN(kernel, .inputs = FK_TENSORS(x)), 1, 2);
    close_host(&host);
}

TEST(a_driver_whose_queries_count_nothing_is_not_asked)
{
    Host host = open_host(HOST_ES);
    mock.denies_draws = true;
    ASSERT_WORKS(open_device(&host, (fk_device_desc){CHECKS_ALL}));
    close_host(&host);
}

TEST(a_run_under_conditional_rendering_is_refused)
{
    Host host = open_host(HOST_CORE);
    fk_device *device = open_device(&host, (fk_device_desc){0});
    fk_kernel *kernel = KERNEL(device, "float process() { return 3.0; }");
    GLuint nothing_drawn;
    gl.GenQueries(1, &nothing_drawn);
    gl.BeginQuery(GL_SAMPLES_PASSED, nothing_drawn);
    gl.EndQuery(GL_SAMPLES_PASSED);
    gl.BeginConditionalRender(nothing_drawn, GL_QUERY_WAIT);
    ASSERT_RUN_FAILS(device, kernel, FK_ERROR_DEVICE, "conditional rendering",
                     .output.shape = FK_SCALAR);
    gl.EndConditionalRender();
    assert_int_equal(gl.GetError(), GL_NO_ERROR);
    ASSERT_HOLDS(RUN(kernel, .output.shape = FK_SCALAR), 3);
    close_host(&host);
}

SUITE(cmocka_unit_test(a_run_under_conditional_rendering_is_refused),
      cmocka_unit_test(by_default_a_large_draw_is_checked),
      cmocka_unit_test(a_dropped_whole_draw_fails_the_next_read_or_finish),
      cmocka_unit_test(no_dropped_draw_of_a_graph_goes_unnoticed),
      cmocka_unit_test(a_dropped_change_of_layout_loses_nothing),
      cmocka_unit_test(a_driver_whose_queries_count_nothing_is_not_asked))
