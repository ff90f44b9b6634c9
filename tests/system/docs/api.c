/* The examples of docs/c-api.md, and the checked run of docs/safety.md. */
#include <stdio.h>

#include "examples.h"
#include "host_context.h"
#include "support/system.h"

static void open_host_context(void)
{
    if (!host_context_open())
        skip_test("there is no GL context");
}

TEST(the_first_kernel_scales)
{
    test_device(FK_TARGET_ES300); /* Skips the test if there is no driver. */
    const float values[12] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12};
    float out[12] = {0};
#include "c-api/first_kernel.inc"
    for (int i = 0; i < 12; i++)
        assert_true(out[i] == 2 * values[i]);
}

TEST(a_device_makes_the_folder_of_its_cache)
{
    test_device(FK_TARGET_ES300);
    char scratch[] = "cache-XXXXXX";
    assert_true(make_unique_folder(scratch));
    const char *folder = test_format("%s/programs", scratch);
    fk_error error = {0};
#include "c-api/cache.inc"
    fk_device_info info;
    fk_device_get_info(device, &info, &error);
    ASSERT_OK(&error);
    fk_device_destroy(device);
    assert_int_equal(remove(folder) == 0, info.program_binaries);
    assert_int_equal(remove(scratch), 0);
}

TEST(a_simulation_alternates_its_tensors)
{
    fk_error error = {0};
    fk_device *device = test_device(FK_TARGET_ES300);
    const fk_tensor_desc one = {.shape = FK_SHAPE(1), .data = (float[]){1}};
    fk_tensor *u = fk_tensor_create(device, &one, &error);
    fk_tensor *v = fk_tensor_create(device, &one, &error);
    fk_tensor *next_u = fk_tensor_create(device, &one, &error);
    fk_tensor *next_v = fk_tensor_create(device, &one, &error);
    const char *fibonacci =
        "void process(out float U2, out float V2) { U2 = V(); V2 = U() + V(); }";
    fk_kernel *step = fk_kernel_create(
        device, &(fk_kernel_desc){.source = fibonacci, .inputs = FK_NAMES("U", "V")}, &error);
    const int steps = 4;
#include "c-api/simulation.inc"
    ASSERT_OK(&error);
    ASSERT_HOLDS(u, 5);
    ASSERT_HOLDS(v, 8);
    fk_kernel_destroy(step);
    for (int i = 0; i < 4; i++)
        fk_tensor_destroy(fields[i / 2][i % 2]);
}

TEST(the_view_is_the_diagonal)
{
    fk_error error = {0};
    fk_device *device = test_device(FK_TARGET_ES300);
    const float elements[] = {1, 2, 3, 4, 5, 6, 7, 8, 9};
    fk_tensor *matrix = fk_tensor_create(
        device, &(fk_tensor_desc){.shape = FK_SHAPE(3, 3), .data = elements}, &error);
    fk_kernel *copy = fk_kernel_create(
        device,
        &(fk_kernel_desc){.source = "float process() { return A(); }", .inputs = FK_NAMES("A")},
        &error);
#include "c-api/view.inc"
    ASSERT_OK(&error);
    ASSERT_HOLDS(diagonal, 1, 5, 9);
    fk_tensor_destroy(diagonal);
    fk_tensor_destroy(matrix);
    fk_kernel_destroy(copy);
}

TEST(the_part_is_the_first_row)
{
    fk_error error = {0};
    fk_device *device = test_device(FK_TARGET_ES300);
    const float elements[] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12};
    fk_tensor *grid = fk_tensor_create(
        device, &(fk_tensor_desc){.shape = FK_SHAPE(4, 3), .data = elements}, &error);
    fk_kernel *copy = fk_kernel_create(
        device,
        &(fk_kernel_desc){.source = "float process() { return A(); }", .inputs = FK_NAMES("A")},
        &error);
#include "c-api/part.inc"
    ASSERT_OK(&error);
    ASSERT_HOLDS(grid, 10, 11, 12, 4, 5, 6, 7, 8, 9, 10, 11, 12);
    fk_tensor_destroy(grid);
    fk_kernel_destroy(copy);
}

static GLuint create_picture(int width, int height, const uint8_t *pixels)
{
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, width, height, 0, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    return texture;
}

TEST(a_texture_of_the_host_is_a_tensor)
{
    open_host_context();
    fk_error error = {0};
    const int width = 2, height = 1;
    GLuint camera_texture =
        create_picture(width, height, (uint8_t[]){255, 0, 0, 255, 0, 0, 255, 0});
#include "c-api/host_device.inc"
#include "c-api/host_texture.inc"
    ASSERT_OK(&error);
    ASSERT_HOLDS(frame, 1, 0, 0, 1, 0, 0, 1, 0);
    fk_tensor_destroy(frame);
    fk_device_destroy(device);
    host_context_close();
}

TEST(a_stage_is_linked_into_the_shader)
{
    fk_error error = {0};
    const char *matmul = example("kernels/matmul.glsl");
    const fk_binding matrices[] = {{.name = "A", .spec.shape = FK_SHAPE(2, 3)},
                                   {.name = "B", .spec.shape = FK_SHAPE(3, 5)}};
#include "c-api/stages.inc"
    ASSERT_OK(&error);
    assert_int_equal(shader->input_count, 2);
    assert_string_equal(shader->inputs[0].name, "product.A");
    assert_int_equal(fk_shape_count(shader->outputs[0].spec.shape), 2 * 5);
    fk_shader_destroy(shader);
}

static void attach(GLuint program, GLenum stage, const char *text)
{
    GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 1, &text, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
}

/* For a shader of one texel and no inputs. The GL objects go with the context. */
static const uint8_t *draw(int number, void *user, fk_error *error)
{
    (void)error;
    const fk_shader *shader = user;
    GLuint program = glCreateProgram(), framebuffer;
    attach(program, GL_VERTEX_SHADER, shader->vertex);
    attach(program, GL_FRAGMENT_SHADER, shader->fragment);
    glBindAttribLocation(program, 0, shader->attribute);
    glLinkProgram(program);
    glUseProgram(program);
    glUniform1i(glGetUniformLocation(program, shader->draw_uniform), number);

    uint8_t *pixel = test_memory(4);
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D,
                           create_picture(1, 1, pixel), 0);
    const GLfloat strip[] = {-1, -1, 1, -1, -1, 1, 1, 1};
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, strip);
    glEnableVertexAttribArray(0);
    glViewport(0, 0, 1, 1);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
    glReadPixels(0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, pixel);
    return pixel;
}

TEST(another_runtime_finds_a_fault)
{
    open_host_context();
    fk_error error = {0};
    fk_generate_desc desc = {.source.text =
                                 "float process(int idx[1]) { return float(6 / (idx[0] - 2)); }",
                             .output.shape = FK_SHAPE(4),
                             .target = FK_TARGET_ES100};
#include "safety/check.inc"
    ASSERT_ERROR(&error, FK_ERROR_CHECK, 1, "integer division by zero, computing output [2]");
    fk_shader_destroy(shader);
    host_context_close();
}

SUITE(cmocka_unit_test(the_first_kernel_scales),
      cmocka_unit_test(a_device_makes_the_folder_of_its_cache),
      cmocka_unit_test(a_simulation_alternates_its_tensors),
      cmocka_unit_test(the_view_is_the_diagonal), cmocka_unit_test(the_part_is_the_first_row),
      cmocka_unit_test(a_stage_is_linked_into_the_shader),
      cmocka_unit_test(a_texture_of_the_host_is_a_tensor),
      cmocka_unit_test(another_runtime_finds_a_fault))
