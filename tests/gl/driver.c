/* A driver that runs out of memory, loses its context or rejects shaders, at any moment. */
#include "support/egl_loss.h"
#include "support/ledger.h"
#include "support/scene.h"

static const char copying[] = "float process() { return A(); }";

static fk_device *create_device(Ledger *ledger, fk_error *error)
{
    fk_allocator allocator = allocator_of(ledger);
    return fk_device_create(
        &(fk_device_desc){.context = FK_CONTEXT_HOST, .load = load_mock, .allocator = &allocator},
        error);
}

/* Out of memory ------------------------------------------------------------------------------ */

/* Returns whether the fault struck. */
static bool play_short_of_memory(size_t failing_call)
{
    mock = (Mock){.failing_call = failing_call, .fault = OUT_OF_MEMORY};
    Ledger ledger = {0};
    fk_error error = {0};
    Scene scene = {.device = create_device(&ledger, &error)};
    if (!scene.device || !play_scene(&scene, &error))
        ASSERT_ERROR(&error, FK_ERROR_DEVICE_MEMORY, 0, "GL ran out of memory");
    bool struck = mock.calls >= failing_call;

    error = (fk_error){0};
    if (scene.device)
        play_scene(&scene, &error);
    ASSERT_OK(&error);
    clear_scene(&scene);
    assert_int_equal(fk_device_get_stats(scene.device).texture_bytes, 0);
    fk_device_destroy(scene.device);
    assert_int_equal(ledger.live_blocks, 0);
    assert_int_equal(mock.live_objects, 0);
    return struck;
}

TEST(gl_running_out_of_memory_in_any_call_leaks_nothing_and_the_call_can_be_repeated)
{
    Host host = open_host(HOST_ES);
    size_t call = 1;
    while (play_short_of_memory(call))
        call++;
    assert_true(call > 20);
    close_host(&host);
}

TEST(running_out_of_memory_names_the_tensor_and_its_bytes)
{
    Host host = open_host(HOST_ES);
    fk_device *device = open_device(&host, (fk_device_desc){.pool_bytes = 1});
    fk_tensor *x = TENSOR(device, .shape = FK_SHAPE(4, 4, 3));
    fk_kernel *sampling = KERNEL(device, "void main() { outputColor = texture(A, TexCoords); }",
                                 .inputs = FK_NAMES("A"));
    fk_kernel *filling = KERNEL(device, "void process(out float heat) { heat = 1.0; }");
    fk_kernel_prepare(sampling, &(fk_run_desc){.inputs = FK_TENSORS(x)}, NULL);
    fk_kernel_prepare(filling, &(fk_run_desc){.output.shape = FK_SHAPE(8, 16)}, NULL);
    mock.texture_error = GL_OUT_OF_MEMORY;
    ASSERT_TENSOR_FAILS(device, FK_ERROR_DEVICE_MEMORY,
                        "for a tensor of shape [4, 16], which takes 256 bytes",
                        .shape = FK_SHAPE(4, 16));
    ASSERT_RUN_FAILS(device, sampling, FK_ERROR_DEVICE_MEMORY,
                     "for input A of shape [4, 4, 3], which takes 256 bytes",
                     .inputs = FK_TENSORS(x));
    ASSERT_RUN_FAILS(device, filling, FK_ERROR_DEVICE_MEMORY,
                     "for output 'heat' of shape [8, 16], which takes 512 bytes",
                     .output.shape = FK_SHAPE(8, 16));
    close_host(&host);
}

static fk_error prepare_short_of_memory(Host *host, size_t failing_call)
{
    fk_error error = {0};
    fk_graph *graph = fk_graph_create(open_device(host, (fk_device_desc){0}),
                                      &(fk_graph_desc){.no_fusion = true}, &error);
    fk_value *x = fk_graph_input(graph, &(fk_value_desc){FK_SHAPE(4, 16), .name = "x"}, &error);
    fk_value *bias = fk_graph_constant(
        graph, &(fk_value_desc){FK_SHAPE(16), .data = (float[16]){1, 2}, .name = "bias"}, &error);
    x = fk_graph_op(graph, &(fk_op_desc){"Abs", .inputs = FK_VALUES(x), .name = "size"}, &error);
    x = fk_graph_op(graph, &(fk_op_desc){"Add", .inputs = FK_VALUES(x, bias), .name = "sum"},
                    &error);
    fk_graph_output(graph, x, &error);
    mock = (Mock){.failing_call = failing_call, .fault = OUT_OF_MEMORY};
    fk_graph_prepare(graph, &error);
    mock.failing_call = 0;
    fk_graph_destroy(graph);
    return error;
}

TEST(running_out_of_memory_names_a_graphs_value)
{
    Host host = open_host(HOST_ES);
    const char *messages = "";
    fk_error error;
    for (size_t call = 1; (error = prepare_short_of_memory(&host, call)).status; call++)
        messages = test_format("%s%s\n", messages, error.message);
    ASSERT_CONTAINS(messages, "for input 'x' of shape [4, 16], which takes 256 bytes");
    ASSERT_CONTAINS(messages, "for value 'bias' of shape [16], which takes 64 bytes");
    ASSERT_CONTAINS(messages, "for the value of Abs 'size' of shape [4, 16], which takes 256");
    ASSERT_CONTAINS(messages, "for the result of Add 'sum' of shape [4, 16], which takes 256");
    close_host(&host);
}

/* Lost contexts ------------------------------------------------------------------------------ */

static bool play_until_lost(size_t failing_call, Fault loss)
{
    mock = (Mock){.failing_call = failing_call, .fault = loss};
    Ledger ledger = {0};
    fk_error error = {0};
    Scene scene = {.device = create_device(&ledger, &error)};
    if (scene.device)
        play_scene(&scene, &error);
    bool struck = mock.lost;
    ASSERT_ERROR(&error, struck ? FK_ERROR_CONTEXT_LOST : FK_OK, 0, NULL);
    clear_scene(&scene);
    fk_device_destroy(scene.device);
    assert_int_equal(ledger.live_blocks, 0);
    return struck;
}

TEST(a_context_that_is_lost_in_any_call_is_reported_as_such)
{
    Host host = open_host(HOST_ES);
    size_t call = 1;
    while (play_until_lost(call, call % 2 ? LOSS_UNTOLD : LOSS_UNFLAGGED))
        call++;
    assert_true(call > 20);
    close_host(&host);
}

static void assert_lost(bool succeeded, fk_error *error)
{
    assert_false(succeeded);
    ASSERT_ERROR(error, FK_ERROR_CONTEXT_LOST, 0, "context is lost");
    *error = (fk_error){0};
}

TEST(a_loss_between_draw_and_read_fails_every_later_call_and_a_new_context_works)
{
    for (Fault loss = LOSS_FLAGGED; loss <= LOSS_UNTOLD; loss++) {
        Host host = open_host(HOST_ES);
        fk_device *device = open_device(&host, (fk_device_desc){0});
        fk_kernel *copy = KERNEL(device, copying, .inputs = FK_NAMES("A"));
        fk_tensor *x = TENSOR(device, .shape = FK_SHAPE(2), .data = VALUES(1, 2));
        fk_tensor *y = RUN(copy, .inputs = FK_TENSORS(x));

        strike(loss);
        fk_error error = {0};
        float values[2] = {0};
        assert_lost(fk_tensor_read(y, values, sizeof values, &error), &error);
        /* Once the reset is complete, a driver has nothing more to report. */
        mock.lost = false;
        size_t calls = mock.calls;
        assert_lost(fk_tensor_read(y, values, sizeof values, &error), &error);
        assert_lost(fk_tensor_write(x, values, sizeof values, &error), &error);
        assert_lost(fk_tensor_create(device, &(fk_tensor_desc){.shape = FK_SCALAR}, &error),
                    &error);
        assert_lost(fk_kernel_run(copy, &(fk_run_desc){.inputs = FK_TENSORS(x)}, &error), &error);
        assert_lost(fk_device_finish(device, &error), &error);
        assert_int_equal(mock.calls, calls);
        close_host(&host);
    }
    Host host = open_host(HOST_ES);
    ASSERT_WORKS(open_device(&host, (fk_device_desc){0}));
    close_host(&host);
}

TEST(a_loss_does_not_pass_for_a_fault_of_the_hosts_texture)
{
    Host host = open_host(HOST_ES);
    fk_device *device = open_device(&host, (fk_device_desc){0});
    GLuint picture = host_picture(1, 1, NULL);
    strike(LOSS_UNFLAGGED);
    ASSERT_TENSOR_FAILS(device, FK_ERROR_CONTEXT_LOST, NULL, .shape = FK_SHAPE(1, 1, 4),
                        .texture = picture);
    close_host(&host);
}

TEST(a_context_of_our_own_that_egl_has_lost_is_reported_as_such)
{
    fk_error error = {0};
    fk_device *device = fk_device_create(NULL, &error);
    if (!device)
        skip_test("%s", error.message);
    fk_tensor *x = TENSOR(device, .shape = FK_SCALAR);
    lose_egl_context(device);
    assert_lost(fk_tensor_read(x, &(float){0}, sizeof(float), &error), &error);
    destroy_handles();
    fk_device_destroy(device);
}

/* Rejected shaders --------------------------------------------------------------------------- */

TEST(a_hundred_failed_compiles_leave_nothing_behind)
{
    Host host = open_host(HOST_ES);
    Ledger ledger = {0};
    fk_allocator allocator = allocator_of(&ledger);
    fk_device *device = open_device(&host, (fk_device_desc){.allocator = &allocator});
    mock.rejected_text = "main";
    long objects = mock.live_objects;
    size_t blocks = 0;
    for (int i = 0; i < 100; i++) {
        fk_kernel *kernel =
            KERNEL(device, test_format("float process() { return %d.5; }", i), .name = "constant");
        ASSERT_RUN_FAILS(device, kernel, FK_ERROR_COMPILE, NULL, .output.shape = FK_SCALAR);
        destroy_handles();
        blocks = blocks ? blocks : ledger.live_blocks;
        assert_int_equal(ledger.live_blocks, blocks);
        assert_int_equal(mock.live_objects, objects);
    }
    mock.rejected_text = NULL;
    ASSERT_WORKS(device);
    close_host(&host);
    assert_int_equal(mock.live_objects, 0);
}

TEST(a_graph_whose_shaders_were_rejected_can_be_prepared_again)
{
    Host host = open_host(HOST_ES);
    Scene scene = {.device = open_device(&host, (fk_device_desc){0})};
    fk_error error = {0};
    mock.rejected_text = "abs";
    assert_false(play_scene(&scene, &error));
    ASSERT_ERROR(&error, FK_ERROR_COMPILE, 0, NULL);
    ASSERT_CONTAINS(error.message, "the mock objects");

    mock.rejected_text = NULL;
    assert_true(play_scene(&scene, &(fk_error){0}));
    clear_scene(&scene);
    close_host(&host);
    assert_int_equal(mock.live_objects, 0);
}

SUITE(cmocka_unit_test(
          gl_running_out_of_memory_in_any_call_leaks_nothing_and_the_call_can_be_repeated),
      cmocka_unit_test(running_out_of_memory_names_the_tensor_and_its_bytes),
      cmocka_unit_test(running_out_of_memory_names_a_graphs_value),
      cmocka_unit_test(a_context_that_is_lost_in_any_call_is_reported_as_such),
      cmocka_unit_test(a_loss_between_draw_and_read_fails_every_later_call_and_a_new_context_works),
      cmocka_unit_test(a_loss_does_not_pass_for_a_fault_of_the_hosts_texture),
      cmocka_unit_test(a_context_of_our_own_that_egl_has_lost_is_reported_as_such),
      cmocka_unit_test(a_hundred_failed_compiles_leave_nothing_behind),
      cmocka_unit_test(a_graph_whose_shaders_were_rejected_can_be_prepared_again))
