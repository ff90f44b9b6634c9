/* A host with a GL runtime of its own, which takes from fragkit only a shader and its reflection.
 * It draws rings in the colours of a palette.
 *
 *     sample-generator-only rings.png */
#include <stdio.h>
#include <stdlib.h>

#include <fragkit/generate.h>

#include "files.h"
#include "host_context.h"

enum { SIDE = 256 };

static const char source[] = "uniform float spacing;\n"
                             "vec3 process(int idx[2]) {\n"
                             "  vec2 centre = 0.5 * vec2(dim_out(1) - 1, dim_out(0) - 1);\n"
                             "  float ring = distance(vec2(idx[1], idx[0]), centre) / spacing;\n"
                             "  return Palette_linear_wrap(ring);\n"
                             "}\n";

static const float palette[4][3] = {
    {0, 0.2f, 0.4f}, {0, 0.6f, 0.6f}, {1, 0.8f, 0.4f}, {1, 0.4f, 0.2f}};

static void attach(GLuint program, GLenum stage, const char *text)
{
    GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 1, &text, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
    glDeleteShader(shader);
}

/* Both tensors are unorm8, so their format is RGBA8. */
static GLuint create_texture(const fk_spec *spec, const void *texels)
{
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, spec->width, spec->height, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                 texels);
    return texture;
}

/* The GL objects go with the context. */
static bool draw(const fk_shader *shader, const void *input_texels, void *output_texels)
{
    GLuint program = glCreateProgram(), framebuffer;
    attach(program, GL_VERTEX_SHADER, shader->vertex);
    attach(program, GL_FRAGMENT_SHADER, shader->fragment);
    glBindAttribLocation(program, 0, shader->attribute);
    glLinkProgram(program);
    glUseProgram(program);
    glUniform1f(glGetUniformLocation(program, shader->parameters[0].uniform), 12.0f);
    glUniform1i(glGetUniformLocation(program, shader->inputs[0].uniform), 0);

    const fk_spec *output = &shader->outputs[0].spec;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D,
                           create_texture(output, NULL), 0);
    create_texture(&shader->inputs[0].spec, input_texels);

    const GLfloat strip[] = {-1, -1, 1, -1, -1, 1, 1, 1};
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, strip);
    glEnableVertexAttribArray(0);
    glViewport(0, 0, output->width, output->height);
    glDisable(GL_DITHER);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
    glReadPixels(0, 0, output->width, output->height, GL_RGBA, GL_UNSIGNED_BYTE, output_texels);
    return glGetError() == GL_NO_ERROR;
}

static bool run(const fk_shader *shader, const char *path, fk_error *error)
{
    const fk_spec *input = &shader->inputs[0].spec, *output = &shader->outputs[0].spec;
    void *input_texels = malloc(fk_spec_texture_bytes(input));
    void *output_texels = malloc(fk_spec_texture_bytes(output));
    HostTensor picture = {0};
    bool saved = output_texels && fk_pack(input, palette, input_texels, error) &&
                 draw(shader, input_texels, output_texels) &&
                 host_tensor_create(&picture, output->shape, FK_FLOAT32, error) &&
                 fk_unpack(output, output_texels, picture.data, error) &&
                 host_tensor_save(&picture, path, error);
    host_tensor_free(&picture);
    free(output_texels);
    free(input_texels);
    return saved;
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        fprintf(stderr, "usage: %s PICTURE.png\n", argv[0]);
        return 2;
    }
    if (!host_context_open())
        return 1;
    fk_error error = {0};
    const fk_binding input = {.name = "Palette",
                              .spec = {.shape = FK_SHAPE(4, 3), .storage = FK_STORAGE_UNORM8}};
    fk_shader *shader = fk_generate(&(fk_generate_desc){.source = {.text = source},
                                                        .inputs = &input,
                                                        .input_count = 1,
                                                        .output = {.shape = FK_SHAPE(SIDE, SIDE, 3),
                                                                   .storage = FK_STORAGE_UNORM8},
                                                        .target = FK_TARGET_ES100},
                                    &error);
    bool done = shader && run(shader, argv[1], &error);
    if (!done)
        fprintf(stderr, "%s\n", error.status ? error.message : "the draw failed");
    fk_shader_destroy(shader);
    host_context_close();
    return !done;
}
