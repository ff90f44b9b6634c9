/* Times 8-bit pixels in and out of a tensor against the plain GL calls for the same pixels, in one
 * context and in turns, and checks the bytes of both.
 *
 * The plain texture has just the pixels' channels. It is read with them where the driver offers
 * that; otherwise as RGBA, from which a loop then takes them. */
#include <stdlib.h>
#include <string.h>

#include <EGL/egl.h>
#include <GLES3/gl3.h>

#include <fragkit/transfer.h>

#include "bench.h"
#include "context.h"

enum { WIDTH = 1920, HEIGHT = 1080, PIXELS = WIDTH * HEIGHT, MIN_TURNS = 5, MAX_TURNS = 512 };

typedef enum Way { PLAIN_WRITE, OUR_WRITE, PLAIN_READ, OUR_READ, WAY_COUNT } Way;

typedef struct Contest {
    int channels;
    size_t size;
    fk_tensor *tensor;
    GLuint texture, framebuffer;
    GLenum format;
    bool reads_as_stored;
    uint8_t *pixels, *found, *rgba;
} Contest;

static bool is_es2(void)
{
    return strstr((const char *)glGetString(GL_VERSION), "OpenGL ES 2.") != NULL;
}

static void make_plain_texture(Contest *contest)
{
    static const GLenum formats[] = {GL_RED, GL_RG, GL_RGB, GL_RGBA};
    static const GLenum sized[] = {GL_R8, GL_RG8, GL_RGB8, GL_RGBA8};
    contest->format = formats[contest->channels - 1];
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    glGenTextures(1, &contest->texture);
    glBindTexture(GL_TEXTURE_2D, contest->texture);
    glTexImage2D(GL_TEXTURE_2D, 0, (GLint)(is_es2() ? formats : sized)[contest->channels - 1],
                 WIDTH, HEIGHT, 0, contest->format, GL_UNSIGNED_BYTE, NULL);
    glGenFramebuffers(1, &contest->framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, contest->framebuffer);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, contest->texture,
                           0);
    GLint offered = 0;
    glGetIntegerv(GL_IMPLEMENTATION_COLOR_READ_FORMAT, &offered);
    contest->reads_as_stored = contest->format == GL_RGBA || contest->format == (GLenum)offered;
}

static void read_plainly(const Contest *contest)
{
    if (contest->reads_as_stored) {
        glReadPixels(0, 0, WIDTH, HEIGHT, contest->format, GL_UNSIGNED_BYTE, contest->found);
        return;
    }
    glReadPixels(0, 0, WIDTH, HEIGHT, GL_RGBA, GL_UNSIGNED_BYTE, contest->rgba);
    /* Each store reaches into the next pixel, for which `found` has room. */
    uint8_t *to = contest->found;
    const uint8_t *from = contest->rgba;
    for (size_t i = 0, channels = (size_t)contest->channels; i < PIXELS; i++)
        memcpy(to + channels * i, from + 4 * i, 4);
}

/* Milliseconds. Whatever either side leaves undone is waited for. */
static double time_way(const Contest *contest, Way way, fk_error *error)
{
    bool reads = way == PLAIN_READ || way == OUR_READ;
    if (reads)
        memset(contest->found, 0, contest->size);
    double start = now_ms();
    if (way == PLAIN_WRITE)
        glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, WIDTH, HEIGHT, contest->format, GL_UNSIGNED_BYTE,
                        contest->pixels);
    else if (way == OUR_WRITE)
        fk_tensor_write_pixels(contest->tensor, contest->pixels, contest->size, 0, error);
    else if (way == PLAIN_READ)
        read_plainly(contest);
    else
        fk_tensor_read_pixels(contest->tensor, contest->found, contest->size, 0, error);
    glFinish();
    double elapsed = now_ms() - start;
    if (reads && memcmp(contest->found, contest->pixels, contest->size) != 0)
        fk_error_set(error, FK_ERROR_CHECK, "%s gives wrong pixels of %d channels",
                     way == OUR_READ ? "fragkit" : "plain GL", contest->channels);
    return elapsed;
}

/* The sides take turns to go first, since the first warms the cache for the second. */
static void hold_contest(const Contest *contest, double budget_ms, Report *report, fk_error *error)
{
    static double samples[WAY_COUNT][MAX_TURNS];
    size_t count = 0;
    for (double end = now_ms() + budget_ms;
         count < MIN_TURNS || count % 2 || (count < MAX_TURNS && now_ms() < end); count++) {
        contest->pixels[count] ^= 0xFF;
        for (size_t step = 0; step < WAY_COUNT; step++) {
            Way way = (Way)(step ^ count % 2);
            samples[way][count] = time_way(contest, way, error);
        }
    }
    if (fk_has_failed(error))
        return;

    double ms[WAY_COUNT];
    for (Way way = PLAIN_WRITE; way < WAY_COUNT; way++) {
        size_t pairs = count / 2;
        for (size_t i = 0; i < pairs; i++)
            samples[way][i] = (samples[way][2 * i] + samples[way][2 * i + 1]) / 2;
        ms[way] = median(samples[way], pairs);
    }
    char id[32];
    snprintf(id, sizeof id, "transfers_%d", contest->channels);
    printf("transfers: C = %d\twrite %.2f ms\t%.2f x\tread %.2f ms\t%.2f x\n", contest->channels,
           ms[OUR_WRITE], ms[OUR_WRITE] / ms[PLAIN_WRITE], ms[OUR_READ],
           ms[OUR_READ] / ms[PLAIN_READ]);
    report_add(report, id,
               FIELDS({"write_ms", ms[OUR_WRITE]}, {"plain_write_ms", ms[PLAIN_WRITE]},
                      {"read_ms", ms[OUR_READ]}, {"plain_read_ms", ms[PLAIN_READ]}));
}

static bool time_in_current_context(double budget_ms, Report *report, fk_error *error)
{
    const size_t room = 4 * (size_t)PIXELS;
    uint8_t *memory = malloc(3 * room);
    if (!memory)
        return fk_error_set(error, FK_ERROR_MEMORY, "out of memory");
    for (size_t i = 0; i < room; i++)
        memory[i] = (uint8_t)(i * 37 + i / 251);
    fk_device *device = fk_device_create(
        &(fk_device_desc){.context = FK_CONTEXT_HOST, .load = eglGetProcAddress}, error);
    for (int channels = 1; channels <= 4 && !fk_has_failed(error); channels++) {
        fk_tensor_desc desc = {.shape = FK_SHAPE(HEIGHT, WIDTH, channels),
                               .storage = FK_STORAGE_UNORM8};
        Contest contest = {channels,
                           (size_t)PIXELS * (size_t)channels,
                           fk_tensor_create(device, &desc, error),
                           .pixels = memory,
                           .found = memory + room,
                           .rgba = memory + 2 * room};
        make_plain_texture(&contest);
        hold_contest(&contest, budget_ms, report, error);
        glDeleteFramebuffers(1, &contest.framebuffer);
        glDeleteTextures(1, &contest.texture);
        fk_tensor_destroy(contest.tensor);
    }
    fk_device_destroy(device);
    free(memory);
    return !fk_has_failed(error);
}

bool time_transfers(const Settings *settings, Report *report, fk_error *error)
{
    if (!open_gl_context())
        return fk_error_set(error, FK_ERROR_DEVICE, "EGL offers no headless ES 3 context");
    bool ok = time_in_current_context(settings->budget_ms, report, error);
    close_gl_context();
    return ok;
}
