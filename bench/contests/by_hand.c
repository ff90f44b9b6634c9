/* Runs a subject by hand-written GL: a pixel a texel, in the tightest float32 format that can be
 * drawn to, with the edges left to the sampler. */
#include <stdlib.h>
#include <string.h>

#include <GLES3/gl3.h>

#include "side.h"

/* A list of positions lies in rows of this many texels. */
enum { LIST_WIDTH = 512 };

typedef struct Image {
    GLuint texture, framebuffer;
    int width, height, channels;
} Image;

typedef struct Objects {
    Image images[MAX_BUFFERS];
    GLuint programs[MAX_STEPS]; /* Steps of one stage share one. */
    int step_count;
    GLuint nearest, linear, corners, quad, no_attributes;
} Objects;

static bool check_gl(fk_error *error)
{
    GLenum code = glGetError();
    return code == GL_NO_ERROR || fk_error_set(error, FK_ERROR_DEVICE, "GL error 0x%x", code);
}

static bool has_extension(const char *name)
{
    return strstr((const char *)glGetString(GL_EXTENSIONS), name) != NULL;
}

/* Images ------------------------------------------------------------------------------------- */

static Image image_for(const Array *array)
{
    if (array->columns == 2)
        return (Image){.width = LIST_WIDTH,
                       .height = (array->rows + LIST_WIDTH - 1) / LIST_WIDTH,
                       .channels = 2};
    return (Image){.width = array->columns, .height = array->rows, .channels = array->channels};
}

static bool make_image(Image *image, const Array *array, bool is_given, fk_error *error)
{
    static const struct {
        GLenum sized, plain;
        int channels;
    } formats[] = {{GL_R32F, GL_RED, 1}, {GL_RG32F, GL_RG, 2}, {GL_RGBA32F, GL_RGBA, 4}};
    *image = image_for(array);
    int format = image->channels - 1, stride = formats[format].channels;
    float *texels = calloc((size_t)image->width * image->height * stride, sizeof *texels);
    if (!texels)
        return fk_error_set(error, FK_ERROR_MEMORY, "out of memory");
    for (size_t i = 0; is_given && i < array->count; i++)
        texels[i / image->channels * stride + i % image->channels] = (float)array->values[i];

    glGenTextures(1, &image->texture);
    glBindTexture(GL_TEXTURE_2D, image->texture);
    glTexStorage2D(GL_TEXTURE_2D, 1, formats[format].sized, image->width, image->height);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, image->width, image->height, formats[format].plain,
                    GL_FLOAT, texels);
    glGenFramebuffers(1, &image->framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, image->framebuffer);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, image->texture, 0);
    free(texels);
    return check_gl(error);
}

static bool read_image(const Side *side, int buffer, float *values, fk_error *error)
{
    const Objects *objects = side->state;
    const Image *image = &objects->images[buffer];
    float *texels = calloc((size_t)image->width * image->height * 4, sizeof *texels);
    if (!texels)
        return fk_error_set(error, FK_ERROR_MEMORY, "out of memory");
    glBindFramebuffer(GL_FRAMEBUFFER, image->framebuffer);
    glReadPixels(0, 0, image->width, image->height, GL_RGBA, GL_FLOAT, texels);
    for (size_t i = 0; i < side->problem->arrays[buffer].count; i++)
        values[i] = texels[i / image->channels * 4 + i % image->channels];
    free(texels);
    return check_gl(error);
}

static GLuint make_sampler(GLint filter, bool periodic)
{
    GLuint sampler;
    glGenSamplers(1, &sampler);
    glSamplerParameteri(sampler, GL_TEXTURE_MIN_FILTER, filter);
    glSamplerParameteri(sampler, GL_TEXTURE_MAG_FILTER, filter);
    glSamplerParameteri(sampler, GL_TEXTURE_WRAP_S, periodic ? GL_REPEAT : GL_CLAMP_TO_EDGE);
    glSamplerParameteri(sampler, GL_TEXTURE_WRAP_T, periodic ? GL_REPEAT : GL_CLAMP_TO_EDGE);
    return sampler;
}

/* Programs ----------------------------------------------------------------------------------- */

static void attach(GLuint program, GLenum kind, const char *const *texts, size_t count,
                   fk_error *error)
{
    GLuint shader = glCreateShader(kind);
    glShaderSource(shader, (GLsizei)count, texts, NULL);
    glCompileShader(shader);
    GLint compiled;
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    if (!compiled) {
        char log[sizeof error->message];
        glGetShaderInfoLog(shader, sizeof log, NULL, log);
        fk_error_set(error, FK_ERROR_COMPILE, "%s", log);
    }
    glAttachShader(program, shader);
    glDeleteShader(shader);
}

#define TEXTS(...) (const char *const[]){__VA_ARGS__}, FK_COUNT(const char *, __VA_ARGS__)

static GLuint make_program(const Stage *stage, const Image *target, bool filtered, fk_error *error)
{
    char header[MAX_SHADER_BYTES];
    snprintf(header, sizeof header,
             "#version 300 es\nprecision highp float;\nprecision highp sampler2D;\n"
             "#define SIZE vec2(%d, %d)\n#define LIST_WIDTH %du\n#define FILTERED %d\n%s",
             target->width, target->height, LIST_WIDTH, filtered,
             stage->defines ? stage->defines : "");
    const char *vertex = find_shader(stage->name, "vertex");
    GLuint program = glCreateProgram();
    attach(program, GL_VERTEX_SHADER,
           TEXTS(header, vertex ? vertex : find_shader("quad", "vertex")), error);
    attach(program, GL_FRAGMENT_SHADER,
           TEXTS(header, find_shader("common", "hand"), find_shader(stage->name, "hand")), error);
    glBindAttribLocation(program, 0, "corner");
    glLinkProgram(program);
    glUseProgram(program);
    for (int i = 0; i < read_count(stage); i++)
        glUniform1i(glGetUniformLocation(program, stage->inputs[i]), i);
    return program;
}

static void make_vertex_arrays(Objects *objects)
{
    static const GLfloat strip[] = {0, 0, 1, 0, 0, 1, 1, 1};
    glGenVertexArrays(1, &objects->no_attributes);
    glGenVertexArrays(1, &objects->quad);
    glBindVertexArray(objects->quad);
    glGenBuffers(1, &objects->corners);
    glBindBuffer(GL_ARRAY_BUFFER, objects->corners);
    glBufferData(GL_ARRAY_BUFFER, sizeof strip, strip, GL_STATIC_DRAW);
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, NULL);
    glEnableVertexAttribArray(0);
}

/* Running ------------------------------------------------------------------------------------ */

static bool open_by_hand(const Side *side, fk_error *error)
{
    Objects *objects = side->state;
    const Problem *problem = side->problem;
    const Subject *subject = problem->subject;
    if (side->entry->filtered && !has_extension("GL_OES_texture_float_linear"))
        return fk_error_set(error, FK_ERROR_UNSUPPORTED, "the sampler cannot filter float32");
    for (int i = 0; i < problem->array_count; i++)
        if (!make_image(&objects->images[i], &problem->arrays[i], subject->buffers[i].fill, error))
            return false;
    objects->step_count = step_count(subject);
    for (int i = 0; i < objects->step_count; i++) {
        const Step *step = &subject->steps[i];
        int first = first_like(subject, i);
        objects->programs[i] = first < i ? objects->programs[first]
                                         : make_program(step->stage, &objects->images[step->output],
                                                        side->entry->filtered, error);
    }
    objects->nearest = make_sampler(GL_NEAREST, subject->periodic);
    objects->linear = make_sampler(GL_LINEAR, subject->periodic);
    make_vertex_arrays(objects);
    glDisable(GL_DITHER);
    return check_gl(error) && !fk_has_failed(error);
}

static void add_points(const Objects *objects, int count)
{
    glClearBufferfv(GL_COLOR, 0, (const GLfloat[4]){0});
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE);
    glBindVertexArray(objects->no_attributes);
    glDrawArrays(GL_POINTS, 0, count);
    glDisable(GL_BLEND);
}

static bool run_by_hand(const Side *side, fk_error *error)
{
    (void)error;
    const Objects *objects = side->state;
    for (int index = 0; index < objects->step_count; index++) {
        const Step *step = &side->problem->subject->steps[index];
        const Image *target = &objects->images[step->output];
        glBindFramebuffer(GL_FRAMEBUFFER, target->framebuffer);
        glViewport(0, 0, target->width, target->height);
        glUseProgram(objects->programs[index]);
        for (int i = 0; i < read_count(step->stage); i++) {
            bool is_linear = i == 0 && step->stage->interpolates && side->entry->filtered;
            glActiveTexture(GL_TEXTURE0 + i);
            glBindTexture(GL_TEXTURE_2D, objects->images[step->inputs[i]].texture);
            glBindSampler(i, is_linear ? objects->linear : objects->nearest);
        }
        if (step->stage->scatters) {
            add_points(objects, side->problem->arrays[step->inputs[0]].rows);
        } else {
            glBindVertexArray(objects->quad);
            glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
        }
    }
    return true;
}

static bool finish(const Side *side, fk_error *error)
{
    (void)side;
    glFinish();
    return check_gl(error);
}

static void close_by_hand(const Side *side)
{
    const Objects *objects = side->state;
    for (int i = 0; i < objects->step_count; i++)
        if (first_like(side->problem->subject, i) == i)
            glDeleteProgram(objects->programs[i]);
    for (const Image *image = objects->images; image < objects->images + MAX_BUFFERS; image++) {
        glDeleteFramebuffers(1, &image->framebuffer);
        glDeleteTextures(1, &image->texture);
    }
    glDeleteSamplers(2, (const GLuint[]){objects->nearest, objects->linear});
    glDeleteVertexArrays(2, (const GLuint[]){objects->quad, objects->no_attributes});
    glDeleteBuffers(1, &objects->corners);
}

const Runner hand_runner = {sizeof(Objects), open_by_hand, run_by_hand,  finish,
                            read_image,      NULL,         close_by_hand};
