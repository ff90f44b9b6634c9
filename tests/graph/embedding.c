/* A graph in the host's context: on the host's textures, and with a driver that fails. */
#include <string.h>

#include <fragkit/graph.h>

#include "support/host.h"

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

/* Doubles vectors of several sizes, in passes that would share a program. Returns the plan. */
static const char *double_vectors(fk_device *device, fk_layout layout)
{
    enum { VECTORS = 3, LONGEST = 15 };
    fk_error error = {0};
    fk_graph *graph = fk_graph_create(device, &(fk_graph_desc){.layout = layout}, &error);
    fk_value *x[VECTORS], *y[VECTORS];
    float elements[LONGEST];
    for (int i = 0; i < LONGEST; i++)
        elements[i] = (float)i;
    for (int i = 0; i < VECTORS; i++) {
        x[i] = fk_graph_input(graph, &(fk_value_desc){.shape = FK_SHAPE(LONGEST - 4 * i)}, &error);
        y[i] = fk_graph_op(graph, &(fk_op_desc){"Add", .inputs = FK_VALUES(x[i], x[i])}, &error);
        fk_graph_output(graph, y[i], &error);
    }
    for (int i = 0; i < VECTORS; i++)
        fk_tensor_write(fk_graph_tensor(graph, x[i], &error), elements,
                        (size_t)(LONGEST - 4 * i) * sizeof *elements, &error);
    fk_graph_run(graph, &error);
    const char *plan = fk_graph_plan(graph, &(fk_plan_desc){.shaders = true}, &error);
    ASSERT_OK(&error);
    plan = test_format("%s", plan);
    for (int i = 0; i < VECTORS; i++) {
        const float *found = READ(fk_graph_tensor(graph, y[i], NULL));
        for (int k = 0; k < LONGEST - 4 * i; k++)
            ASSERT_NEAR(found[k], 2 * elements[k], 0);
    }
    fk_graph_destroy(graph);
    return plan;
}

TEST(passes_get_their_own_programs_if_the_shared_one_is_rejected)
{
    for (int rejects = 0; rejects < 2; rejects++) {
        Host host = open_host(HOST_ES);
        mock.rejected_text = rejects ? "fk_sizes" : NULL;
        const char *plan = double_vectors(open_device(&host, (fk_device_desc){0}), FK_LAYOUT_AUTO);
        assert_int_equal(strstr(plan, "fk_sizes") == NULL, rejects);
        close_host(&host);
        assert_int_equal(mock.live_objects, 0);
    }
}

TEST(a_plan_has_four_channels_where_one_cannot_be_drawn_to)
{
    Host host = open_host(HOST_ES);
    mock.no_red_targets = true;
    double_vectors(open_device(&host, (fk_device_desc){0}), FK_LAYOUT_UNPACKED);
    close_host(&host);
}

enum { SIDE = 64, COUNT = SIDE * SIDE };

typedef struct Square {
    fk_graph *graph;
    fk_tensor *input, *result;
} Square;

/* The product of a matrix with itself, for which a graph chooses internal layouts. */
static Square build_square(fk_device *device, fk_error *error)
{
    fk_graph *graph = fk_graph_create(device, NULL, error);
    fk_value *x = fk_graph_input(graph, &(fk_value_desc){.shape = FK_SHAPE(SIDE, SIDE)}, error);
    fk_value *y = fk_graph_op(graph, &(fk_op_desc){"MatMul", .inputs = FK_VALUES(x, x)}, error);
    fk_graph_output(graph, y, error);
    return (Square){graph, fk_graph_tensor(graph, x, error), fk_graph_tensor(graph, y, error)};
}

static float *matrix(int seed)
{
    float *elements = test_memory(COUNT * sizeof *elements);
    for (int i = 0; i < COUNT; i++)
        elements[i] = (float)((i * seed + i / SIDE) % 7 - 3);
    return elements;
}

static float *squared(const float *x)
{
    float *y = test_memory(COUNT * sizeof *y);
    for (int i = 0; i < COUNT; i++)
        for (int k = 0; k < SIDE; k++)
            y[i] += x[i / SIDE * SIDE + k] * x[k * SIDE + i % SIDE];
    return y;
}

/* As the host reads it. In packed4, the texels are the elements in order. */
static void assert_texture_holds(fk_tensor *tensor, GLuint texture, const float *expected)
{
    const fk_spec *spec = fk_tensor_spec(tensor);
    assert_int_equal(spec->layout, FK_LAYOUT_PACKED4);
    assert_int_equal(fk_tensor_texture(tensor), texture);
    GLuint framebuffer;
    gl.GenFramebuffers(1, &framebuffer);
    gl.BindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    gl.FramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 0);
    float *texels = test_memory(fk_spec_texture_bytes(spec));
    gl.ReadPixels(0, 0, spec->width, spec->height, GL_RGBA, GL_FLOAT, texels);
    gl.DeleteFramebuffers(1, &framebuffer);
    assert_int_equal(gl.GetError(), GL_NO_ERROR);
    for (int i = 0; i < COUNT; i++)
        ASSERT_NEAR(texels[i], expected[i], 0);
}

TEST(a_results_texture_is_in_a_documented_layout_and_is_kept_up_to_date)
{
    for (int early = 0; early < 4; early++) {
        Host host = open_host(early < 2 ? HOST_ES : HOST_CORE);
        fk_error error = {0};
        Square square = build_square(open_device(&host, (fk_device_desc){0}), &error);
        ASSERT_OK(&error);
        assert_true(fk_tensor_spec(square.result)->layout >= FK_LAYOUT_INTERNAL);
        GLuint texture = early % 2 ? fk_tensor_texture(square.result) : 0;
        for (int seed = 1; seed <= 3; seed++) {
            fk_tensor_write(square.input, matrix(seed), COUNT * sizeof(float), &error);
            size_t creations = mock.creations;
            fk_graph_run(square.graph, &error);
            ASSERT_OK(&error);
            assert_true(seed < 3 || mock.creations == creations);
            texture = texture ? texture : fk_tensor_texture(square.result);
            assert_texture_holds(square.result, texture, squared(matrix(seed)));
        }
        fk_graph_destroy(square.graph);
        close_host(&host);
        assert_int_equal(mock.live_objects, 0);
    }
}

TEST(the_host_can_fill_an_inputs_texture)
{
    enum { CHANNELS = 16, PLANE = COUNT / CHANNELS };
    Host host = open_host(HOST_ES);
    fk_error error = {0};
    fk_graph *graph = fk_graph_create(open_device(&host, (fk_device_desc){0}), NULL, &error);
    float *doubling = test_memory(sizeof(float[CHANNELS][CHANNELS]));
    for (int i = 0; i < CHANNELS; i++)
        doubling[i * CHANNELS + i] = 2;
    fk_value *x = fk_graph_input(
        graph, &(fk_value_desc){.shape = FK_SHAPE(1, CHANNELS, 16, PLANE / 16)}, &error);
    fk_value *w = fk_graph_constant(
        graph, &(fk_value_desc){FK_SHAPE(CHANNELS, CHANNELS, 1, 1), .data = doubling}, &error);
    fk_value *y = fk_graph_op(graph, &(fk_op_desc){"Conv", .inputs = FK_VALUES(x, w)}, &error);
    fk_graph_output(graph, y, &error);
    fk_tensor *input = fk_graph_tensor(graph, x, &error);
    fk_tensor_write(input, matrix(1), COUNT * sizeof(float), &error);
    ASSERT_OK(&error);
    const fk_spec *spec = fk_tensor_spec(input);
    assert_true(spec->layout >= FK_LAYOUT_INTERNAL);

    GLuint texture = fk_tensor_texture(input);
    assert_texture_holds(input, texture, matrix(1));
    const float *elements = matrix(2);
    gl.BindTexture(GL_TEXTURE_2D, texture);
    gl.TexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, spec->width, spec->height, GL_RGBA, GL_FLOAT,
                     elements);
    fk_graph_run(graph, &error);
    const float *found = READ(fk_graph_tensor(graph, y, &error));
    for (int i = 0; i < COUNT; i++)
        ASSERT_NEAR(found[i], 2 * elements[i], 0);
    fk_graph_destroy(graph);
    close_host(&host);
}

TEST(a_graph_follows_a_bound_tensor_whose_texture_is_handed_out)
{
    Host host = open_host(HOST_ES);
    fk_device *device = open_device(&host, (fk_device_desc){0});
    fk_error error = {0};
    Square square = build_square(device, &error);
    fk_graph *graph = fk_graph_create(device, NULL, &error);
    fk_value *x = fk_graph_input(graph, &(fk_value_desc){.shape = FK_SHAPE(SIDE, SIDE)}, &error);
    fk_value *y = fk_graph_op(graph, &(fk_op_desc){"Identity", .inputs = FK_VALUES(x)}, &error);
    fk_graph_output(graph, y, &error);
    fk_graph_bind(graph, x, square.result, &error);

    fk_tensor_texture(square.result);
    fk_tensor_write(square.input, matrix(1), COUNT * sizeof(float), &error);
    fk_graph_run(square.graph, &error);
    fk_graph_run(graph, &error);
    fk_tensor *copy = fk_graph_tensor(graph, y, &error);
    ASSERT_OK(&error);
    assert_holds(copy, squared(matrix(1)), COUNT, HERE);
    fk_graph_destroy(graph);
    fk_graph_destroy(square.graph);
    close_host(&host);
}

SUITE(cmocka_unit_test(passes_get_their_own_programs_if_the_shared_one_is_rejected),
      cmocka_unit_test(a_plan_has_four_channels_where_one_cannot_be_drawn_to),
      cmocka_unit_test(a_results_texture_is_in_a_documented_layout_and_is_kept_up_to_date),
      cmocka_unit_test(the_host_can_fill_an_inputs_texture),
      cmocka_unit_test(a_graph_follows_a_bound_tensor_whose_texture_is_handed_out),
      cmocka_unit_test(a_graph_runs_between_textures_of_the_hosts),
      cmocka_unit_test(a_graph_recovers_from_a_drivers_failures_and_leaks_nothing))
