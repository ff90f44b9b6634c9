/* Times what one small run costs the calling thread: by hand-written GL, and by fragkit with state
 * saving off and on. All three draw the same shader in one context, in alternating batches. */
#include <limits.h>
#include <malloc.h>
#include <stdio.h>

#include <EGL/egl.h>
#include <GLES3/gl3.h>

#include "bench.h"
#include "context.h"

enum { SIDE = 8, ELEMENTS = SIDE * SIDE, INPUTS = 2 };
enum { BATCH_RUNS = 100, MIN_BATCHES = 5, MAX_BATCHES = 2048 };

/* A device in our context, with tensors and a kernel of its own. */
typedef struct Guest {
    fk_device *device;
    fk_tensor *inputs[INPUTS], *output;
    fk_kernel *kernel;
} Guest;

/* What a host would make to draw a guest's shader by itself. */
typedef struct Pipeline {
    GLuint program, vertex_array, framebuffer, textures[INPUTS];
    GLint factor;
    GLsizei width, height;
} Pipeline;

typedef enum Way { BY_HAND, SAVING_OFF, SAVING_ON, WAY_COUNT } Way;

/* The hand-written draw borrows its textures from a guest that never draws. */
typedef struct Contest {
    Guest guests[WAY_COUNT];
    Pipeline pipeline;
} Contest;

static void open_guest(Guest *guest, bool saves_state, fk_error *error)
{
    float counting[ELEMENTS];
    for (int i = 0; i < ELEMENTS; i++)
        counting[i] = (float)i;
    fk_device_desc device = {
        .context = FK_CONTEXT_HOST, .load = eglGetProcAddress, .host_manages_state = !saves_state};
    fk_tensor_desc tensor = {.shape = FK_SHAPE(SIDE, SIDE), .data = counting};
    fk_kernel_desc kernel = {.source = "uniform float k; float process() { return k * A() + B(); }",
                             .inputs = FK_NAMES("A", "B")};
    guest->device = fk_device_create(&device, error);
    for (int i = 0; i < INPUTS; i++)
        guest->inputs[i] = fk_tensor_create(guest->device, &tensor, error);
    guest->output = fk_tensor_create(guest->device, &tensor, error);
    guest->kernel = fk_kernel_create(guest->device, &kernel, error);
}

static void close_guest(Guest *guest)
{
    fk_kernel_destroy(guest->kernel);
    fk_tensor_destroy(guest->output);
    for (int i = 0; i < INPUTS; i++)
        fk_tensor_destroy(guest->inputs[i]);
    fk_device_destroy(guest->device);
}

static fk_run_desc run_of(const Guest *guest)
{
    return (fk_run_desc){.inputs = {guest->inputs, INPUTS}, .outputs = {&guest->output, 1}};
}

static void attach(GLuint program, GLenum stage, const char *text)
{
    GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 1, &text, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
}

static GLuint make_quad(void)
{
    static const GLfloat strip[] = {-1, -1, 1, -1, -1, 1, 1, 1};
    GLuint vertex_array, buffer;
    glGenVertexArrays(1, &vertex_array);
    glBindVertexArray(vertex_array);
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glBufferData(GL_ARRAY_BUFFER, sizeof strip, strip, GL_STATIC_DRAW);
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, NULL);
    glEnableVertexAttribArray(0);
    return vertex_array;
}

/* Its objects go with the context. */
static bool make_pipeline(Pipeline *pipeline, const Guest *guest, fk_error *error)
{
    fk_run_desc run = run_of(guest);
    const fk_shader *shader = fk_kernel_prepare(guest->kernel, &run, error);
    if (!shader)
        return false;
    GLuint program = glCreateProgram();
    attach(program, GL_VERTEX_SHADER, shader->vertex);
    attach(program, GL_FRAGMENT_SHADER, shader->fragment);
    glBindAttribLocation(program, 0, shader->attribute);
    glLinkProgram(program);
    glUseProgram(program);
    *pipeline = (Pipeline){
        .program = program,
        .vertex_array = make_quad(),
        .factor = glGetUniformLocation(program, shader->parameters[0].uniform),
        .width = shader->outputs[0].spec.width,
        .height = shader->outputs[0].spec.height,
    };
    for (int i = 0; i < INPUTS; i++) {
        glUniform1i(glGetUniformLocation(program, shader->inputs[i].uniform), i);
        pipeline->textures[i] = fk_tensor_texture(guest->inputs[i]);
    }
    glGenFramebuffers(1, &pipeline->framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, pipeline->framebuffer);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D,
                           fk_tensor_texture(guest->output), 0);
    return glGetError() == GL_NO_ERROR ||
           fk_error_set(error, FK_ERROR_DEVICE, "the hand-written draw cannot be set up");
}

static void draw_by_hand(const Pipeline *pipeline, float factor)
{
    glBindFramebuffer(GL_FRAMEBUFFER, pipeline->framebuffer);
    glViewport(0, 0, pipeline->width, pipeline->height);
    glUseProgram(pipeline->program);
    glBindVertexArray(pipeline->vertex_array);
    for (GLenum i = 0; i < INPUTS; i++) {
        glActiveTexture(GL_TEXTURE0 + i);
        glBindTexture(GL_TEXTURE_2D, pipeline->textures[i]);
    }
    glUniform1f(pipeline->factor, factor);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
}

/* Microseconds a run. The wait for the results lies outside the timing. */
static double time_batch(const Contest *contest, Way way, fk_error *error)
{
    const Guest *guest = &contest->guests[way];
    fk_run_desc run = run_of(guest);
    double start = now_ms();
    for (int factor = 1; factor <= BATCH_RUNS; factor++) {
        if (way == BY_HAND) {
            draw_by_hand(&contest->pipeline, (float)factor);
        } else {
            fk_kernel_set_float(guest->kernel, "k", (float)factor, error);
            fk_kernel_run_into(guest->kernel, &run, error);
        }
    }
    double elapsed = now_ms() - start;
    glFinish();
    return elapsed * 1e3 / BATCH_RUNS;
}

static bool check(const Guest *guest, fk_error *error)
{
    float result[ELEMENTS];
    if (!fk_tensor_read(guest->output, result, sizeof result, error))
        return false;
    for (int i = 0; i < ELEMENTS; i++)
        if (result[i] != (float)(BATCH_RUNS * i + i))
            return fk_error_set(error, FK_ERROR_CHECK, "a small run gives a wrong result");
    return true;
}

static bool time_all_ways(const Contest *contest, double budget_ms, Report *report, fk_error *error)
{
    static const char *const labels[WAY_COUNT] = {"hand-written GL", "state saving off",
                                                  "state saving on"};
    static double samples[WAY_COUNT][MAX_BATCHES];
    for (Way way = BY_HAND; way < WAY_COUNT; way++)
        time_batch(contest, way, error);
    size_t count = 0;
    for (double end = now_ms() + budget_ms;
         count < MIN_BATCHES || (count < MAX_BATCHES && now_ms() < end); count++)
        for (Way way = BY_HAND; way < WAY_COUNT; way++)
            samples[way][count] = time_batch(contest, way, error);

    double costs[WAY_COUNT];
    for (Way way = BY_HAND; way < WAY_COUNT; way++) {
        if (!check(&contest->guests[way], error))
            return false;
        costs[way] = median(samples[way], count);
        printf("overhead: %s\t%.2f us\t%.2f x\n", labels[way], costs[way],
               costs[way] / costs[BY_HAND]);
    }
    report_add(report, "overhead",
               FIELDS({"by_hand_us", costs[BY_HAND]}, {"saving_off_us", costs[SAVING_OFF]},
                      {"saving_on_us", costs[SAVING_ON]}));
    return true;
}

static bool time_in_current_context(double budget_ms, Report *report, fk_error *error)
{
    Contest contest = {0};
    for (Way way = BY_HAND; way < WAY_COUNT; way++)
        open_guest(&contest.guests[way], way != SAVING_OFF, error);
    bool ok = make_pipeline(&contest.pipeline, &contest.guests[BY_HAND], error) &&
              time_all_ways(&contest, budget_ms, report, error);
    for (Way way = BY_HAND; way < WAY_COUNT; way++)
        close_guest(&contest.guests[way]);
    return ok;
}

bool time_overhead(const Settings *settings, Report *report, fk_error *error)
{
#ifdef M_TRIM_THRESHOLD
    /* llvmpipe allocates for each draw. If glibc handed that memory back after each batch, page
     * faults would outweigh all that is being compared. */
    mallopt(M_TRIM_THRESHOLD, INT_MAX);
#endif
    if (!open_gl_context())
        return fk_error_set(error, FK_ERROR_DEVICE, "EGL offers no headless ES 3 context");
    bool ok = time_in_current_context(settings->budget_ms, report, error);
    close_gl_context();
    return ok;
}
