/* A graph in the host's context: on the host's textures, and with a driver that fails. */
#include <fragkit/graph.h>

#include "runtime/host.h"

typedef struct Mirror {
    fk_graph *graph;
    fk_value *input, *result;
} Mirror;

/* Exchanges a picture's two pixels, and inverts them. */
static Mirror build_mirror(fk_device *device, fk_error *error)
{
    fk_graph *graph = fk_graph_create(device, NULL, error);
    fk_value *x = fk_graph_input(graph, &(fk_value_desc){.shape = FK_SHAPE(1, 2, 4)}, error);
    fk_value *one =
        fk_graph_constant(graph, &(fk_value_desc){FK_SCALAR, .data = &(float){1}}, error);
    fk_value *y = fk_graph_op(graph, &(fk_op_desc){"Sub", .inputs = FK_VALUES(one, x)}, error);
    y = fk_graph_view(graph, y, &(fk_view){FK_SHAPE(1, 2, 4), 4, (int[]){0, -4, 1}}, error);
    fk_graph_output(graph, y, error);
    return (Mirror){graph, x, y};
}

static fk_tensor *borrow(fk_device *device, GLuint texture, fk_error *error)
{
    fk_tensor_desc desc = {FK_SHAPE(1, 2, 4), .format = FK_FORMAT_RGBA8, .texture = texture};
    return fk_tensor_create(device, &desc, error);
}

TEST(a_graph_runs_between_textures_of_the_hosts)
{
    const uint8_t pixels[] = {0, 1, 2, 3, 100, 101, 102, 255};
    Host host = open_host(HOST_ES);
    fk_device *device = open_device(&host, (fk_device_desc){0});
    GLuint from = host_picture(2, 1, pixels), to = host_picture(2, 1, NULL);
    fk_error error = {0};
    fk_tensor *tensors[] = {borrow(device, from, &error), borrow(device, to, &error),
                            borrow(device, to, &error)};
    gl.Viewport(1, 2, 3, 4);
    Mirror mirror = build_mirror(device, &error);
    fk_graph_bind(mirror.graph, mirror.input, tensors[0], &error);
    fk_graph_bind(mirror.graph, mirror.result, tensors[1], &error);

    Mock before = mock;
    fk_graph_run(mirror.graph, &error);
    ASSERT_OK(&error);
    assert_int_equal(mock.creations + mock.compiles + mock.reads,
                     before.creations + before.compiles + before.reads);
    GLint viewport[4];
    gl.GetIntegerv(GL_VIEWPORT, viewport);
    assert_memory_equal(viewport, ((GLint[]){1, 2, 3, 4}), sizeof viewport);
    assert_memory_equal(host_read(to, 2, 1), ((uint8_t[]){155, 154, 153, 0, 255, 254, 253, 252}),
                        8);

    fk_graph_bind(mirror.graph, mirror.input, tensors[2], &error);
    assert_false(fk_graph_run(mirror.graph, &error));
    ASSERT_ERROR(&error, FK_ERROR_ARGUMENT, 0, "an input and to a result");
    fk_graph_destroy(mirror.graph);
    for (size_t i = 0; i < COUNT_OF(tensors); i++)
        fk_tensor_destroy(tensors[i]);
    close_host(&host);
}

TEST(a_graph_recovers_from_a_drivers_failures_and_leaks_nothing)
{
    Host host = open_host(HOST_ES);
    fk_error error = {0};
    Mirror mirror = build_mirror(open_device(&host, (fk_device_desc){0}), &error);
    mock.rejected_text = "main";
    assert_false(fk_graph_prepare(mirror.graph, &error));
    ASSERT_ERROR(&error, FK_ERROR_COMPILE, 0, "Sub: ");
    error = (fk_error){0};
    mock.rejected_text = NULL;

    GLenum *const faults[] = {&mock.texture_error, &mock.draw_error};
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        *faults[i] = GL_OUT_OF_MEMORY;
        assert_false(fk_graph_run(mirror.graph, NULL));
        *faults[i] = GL_NO_ERROR;
    }
    float result[8];
    fk_graph_run(mirror.graph, &error);
    fk_tensor_read(fk_graph_tensor(mirror.graph, mirror.result, &error), result, sizeof result,
                   &error);
    ASSERT_OK(&error);
    assert_memory_equal(result, ((float[]){1, 1, 1, 1, 1, 1, 1, 1}), sizeof result);
    fk_graph_destroy(mirror.graph);
    close_host(&host);
    assert_int_equal(mock.live_objects, 0);
}

SUITE(cmocka_unit_test(a_graph_runs_between_textures_of_the_hosts),
      cmocka_unit_test(a_graph_recovers_from_a_drivers_failures_and_leaks_nothing))
