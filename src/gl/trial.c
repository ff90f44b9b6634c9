/* Each program costs a compile, so one shader serves every trial of floats: it copies a texel, or
 * on request counts the trips of a long loop and makes a NaN. */
#include "gl/trial.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/error.h"
#include "gl/device.h"
#include "gl/transfer.h"
#include "layout/format.h"

/* Beyond every budget that drivers are known to have, yet far from any watchdog. */
enum { PROBED_TRIPS = 1 << 18 };

enum { MAX_SHADER_BYTES = 1024 };

static const char *const vertex_preambles[] = {
    [FK_TARGET_ES100] = "attribute",
    [FK_TARGET_ES300] = "#version 300 es\nin",
    [FK_TARGET_GL330] = "#version 330 core\nin",
};

static const char *const fragment_preambles[] = {
    [FK_TARGET_ES100] = "precision highp float;\n"
                        "#define texture texture2D\n"
                        "#define result gl_FragColor\n",
    [FK_TARGET_ES300] = "#version 300 es\nprecision highp float;\nprecision highp int;\n",
    [FK_TARGET_GL330] = "#version 330 core\n",
};

#define VERTEX_SHADER "%s vec2 corner;\nvoid main() { gl_Position = vec4(corner, 0.0, 1.0); }\n"

/* `control` is (trips, 1, 0, 0), in a uniform so that the compiler can fold nothing. */
#define FLOAT_SHADER                                                          \
    "%s#if __VERSION__ >= 300\nout vec4 result;\n#endif\n"                    \
    "uniform highp sampler2D source;\n"                                       \
    "uniform vec4 control;\n"                                                 \
    "void main() {\n"                                                         \
    "  float trips = 0.0;\n"                                                  \
    "  for (float i = 0.0; i < %d.0; i += 1.0) {\n"                           \
    "    if (i >= control.x) break;\n"                                        \
    "    trips += control.y;\n"                                               \
    "  }\n"                                                                   \
    "  float nan = control.z / control.w * control.y + control.y;\n"          \
    "  vec3 digits = mod(floor(trips / vec3(1.0, 256.0, 65536.0)), 256.0);\n" \
    "  vec4 findings = vec4(digits / 255.0, nan != nan ? 1.0 : 0.0);\n"       \
    "  vec4 texel = texture(source, vec2(0.5));\n"                            \
    "  result = control.x > 0.0 ? findings : texel;\n"                        \
    "}\n"

#define INTEGER_SHADER                   \
    "%sout ivec4 result;\n"              \
    "uniform highp isampler2D source;\n" \
    "void main() { result = texture(source, vec2(0.5)); }\n"

/* A source and a target of one texel each. */
typedef struct Rig {
    fk_device *device;
    fk_spec spec;
    Program *program;
    Texture source, target;
    fk_device_stats stats; /* from before */
} Rig;

typedef union Texel {
    float floats[4];
    int32_t ints[4];
} Texel;

static Program *compile(fk_device *device, bool integer, int trips, fk_error *error)
{
    fk_target target = device->driver.target;
    char vertex[MAX_SHADER_BYTES], fragment[MAX_SHADER_BYTES];
    snprintf(vertex, sizeof vertex, VERTEX_SHADER, vertex_preambles[target]);
    if (integer)
        snprintf(fragment, sizeof fragment, INTEGER_SHADER, fragment_preambles[target]);
    else
        snprintf(fragment, sizeof fragment, FLOAT_SHADER, fragment_preambles[target], trips);
    const fk_shader shader = {.vertex = vertex, .fragment = fragment, .attribute = "corner"};
    Program *program = fk_program_acquire(device, &shader, error);
    if (program && fk_program_wait(device, program, &shader, error))
        return program;
    fk_program_release(program);
    return NULL;
}

/* A driver that can only unroll loops rejects the long one; it will not cut any short either. */
static Program *acquire_program(fk_device *device, bool integer, fk_error *error)
{
    fk_error failure = {0};
    Program *program =
        device->trials.only_short_loops ? NULL : compile(device, integer, PROBED_TRIPS, &failure);
    if (!program && !integer && (!failure.status || failure.status == FK_ERROR_COMPILE)) {
        device->trials.only_short_loops = true;
        failure.status = FK_OK;
        program = compile(device, integer, 1, &failure);
    }
    if (failure.status == FK_ERROR_COMPILE)
        fk_error_set(error, FK_ERROR_DEVICE, "the driver rejects even a trivial shader: %s",
                     failure.message);
    else if (failure.status)
        fk_error_set(error, failure.status, "%s", failure.message);
    return program;
}

static fk_spec one_texel(fk_format format)
{
    const FormatInfo *info = fk_format_info(format);
    return (fk_spec){.shape = {&info->channels, 1},
                     .dtype = info->integer ? FK_INT32 : FK_FLOAT32,
                     .layout = info->channels == 1 ? FK_LAYOUT_UNPACKED : FK_LAYOUT_PACKED4,
                     .storage = format == FK_FORMAT_RGBA8 ? FK_STORAGE_UNORM8 : info->storage,
                     .width = 1,
                     .height = 1,
                     .format = format};
}

static bool open_rig(Rig *rig, fk_device *device, fk_format format, fk_error *error)
{
    *rig = (Rig){.device = device, .spec = one_texel(format), .stats = device->stats};
    rig->program = acquire_program(device, fk_format_info(format)->integer, error);
    return rig->program != NULL;
}

static void close_rig(Rig *rig)
{
    fk_texture_destroy(rig->device, &rig->source);
    fk_texture_destroy(rig->device, &rig->target);
    fk_program_release(rig->program);
    rig->device->stats = rig->stats;
}

static bool draw(Rig *rig, const Texel *texel, int trips, fk_error *error)
{
    fk_device *device = rig->device;
    const GladGLContext *gl = &device->driver.gl;
    Texture *target = &rig->target;
    if (!fk_texture_create(device, &rig->source, &rig->spec, error) ||
        !fk_texture_create(device, target, &rig->spec, error) ||
        !fk_upload_elements(device, &rig->source, &rig->spec, texel, error) ||
        !fk_texture_clear(device, target, error))
        return false;
    fk_program_use(device, rig->program);
    gl->Uniform4f(gl->GetUniformLocation(rig->program->name, "control"), (float)trips, 1, 0, 0);
    fk_texture_bind(device, &rig->source, 0);
    fk_draw(device, target);
    return fk_driver_check(&device->driver, "drawing a trial", error);
}

/* Formats ------------------------------------------------------------------------------------ */

/* Values that need all of a format's precision. */
static Texel sample_texel(const fk_device *device, const fk_spec *spec)
{
    int32_t largest = (int32_t)((1LL << device->limits.int_bits) - 1);
    if (spec->dtype == FK_INT32)
        return (Texel){.ints = {largest, -largest, 1, 0}};
    if (spec->storage == FK_STORAGE_F16)
        return (Texel){.floats = {-2047, 0x1.004p0f, 65504, 0.25f}};
    return (Texel){.floats = {-16777215, 0x1.000002p0f, 1e30f, 0.25f}};
}

static bool is_offered(const Driver *driver, fk_format format)
{
    switch (format) {
    case FK_FORMAT_RGBA32F: return fk_driver_has(driver, HAS_FLOAT_TEXTURES);
    case FK_FORMAT_RGBA16F: return fk_driver_has(driver, HAS_HALF_TEXTURES);
    default: return driver->target != FK_TARGET_ES100;
    }
}

/* Only a want of memory says nothing about the format, and is passed on. */
static bool survives(fk_error *failure, fk_error *error)
{
    bool fatal = failure->status == FK_ERROR_MEMORY;
    if (fatal)
        fk_error_set(error, failure->status, "%s", failure->message);
    failure->status = FK_OK;
    return !fatal;
}

static bool reads_back(Rig *rig, const Texel *texel, fk_error *error)
{
    Texel found = {0};
    return fk_read_elements(rig->device, &rig->target, &rig->spec, &found, error) &&
           memcmp(found.ints, texel->ints, fk_shape_count(rig->spec.shape) * sizeof(int32_t)) == 0;
}

static bool copy_texel(Rig *rig, FormatTrial *trial, fk_error *error)
{
    fk_format format = rig->spec.format;
    Texel texel = sample_texel(rig->device, &rig->spec);
    fk_error failure = {0};
    if (!draw(rig, &texel, 0, &failure))
        return survives(&failure, error);
    trial->reads_as_stored = format != fk_promised_read_format(format) &&
                             fk_offers_read_as_stored(&rig->device->driver, format);
    trial->works = reads_back(rig, &texel, &failure);
    if (!trial->works && trial->reads_as_stored) {
        trial->reads_as_stored = false;
        if (!survives(&failure, error))
            return false;
        trial->works = reads_back(rig, &texel, &failure);
    }
    return survives(&failure, error);
}

bool fk_try_format(fk_device *device, fk_format format, fk_error *error)
{
    FormatTrial *trial = &device->trials.formats[format];
    if (trial->tried || !is_offered(&device->driver, format))
        return true;
    Rig rig;
    trial->tried = open_rig(&rig, device, format, error) && copy_texel(&rig, trial, error);
    close_rig(&rig);
    return trial->tried;
}

bool fk_settle_format(fk_device *device, fk_spec *spec, bool stated, fk_error *error)
{
    /* Every device draws to RGBA8; a trial would only cost time. */
    if (spec->format == FK_FORMAT_RGBA8)
        return true;
    if (!fk_try_format(device, spec->format, error))
        return false;
    if (device->trials.formats[spec->format].works)
        return true;
    if (!stated && fk_format_info(spec->format)->channels == 1) {
        spec->format = fk_with_four_channels(spec->format);
        return fk_settle_format(device, spec, stated, error);
    }
    return fk_error_set(error, FK_ERROR_UNSUPPORTED,
                        "the device cannot draw to and read %s textures, which storage %s needs "
                        "here; storage f32-in-rgba8 works on every device",
                        fk_format_name(spec->format), fk_storage_name(spec->storage));
}

/* The device --------------------------------------------------------------------------------- */

static bool probe(Rig *rig, fk_limits *found, fk_error *error)
{
    Trials *trials = &rig->device->trials;
    Texel texel = {0};
    if (!draw(rig, &texel, PROBED_TRIPS, error) ||
        !fk_read_elements(rig->device, &rig->target, &rig->spec, &texel, error))
        return false;
    int trips = 0;
    for (int digit = 2; digit >= 0; digit--)
        trips = trips * 256 + (int)(lrintf(texel.floats[digit] * 255) & 255);
    if (trips == 0)
        return fk_error_set(error, FK_ERROR_DEVICE, "a trial draw on %s gave only zeros",
                            rig->device->renderer);
    found->loop_iterations = trips < PROBED_TRIPS && !trials->only_short_loops ? trips : 0;
    trials->nan = texel.floats[3] > 0.5f;
    return true;
}

bool fk_try_device(fk_device *device, fk_limits *found, fk_error *error)
{
    if (!device->limits.no_float_textures && !fk_try_format(device, FK_FORMAT_RGBA32F, error))
        return false;
    found->no_float_textures = !device->trials.formats[FK_FORMAT_RGBA32F].works;

    /* Some drivers compile a program anew for each format, so keep to one that was used. */
    Rig rig;
    fk_format format = found->no_float_textures ? FK_FORMAT_RGBA8 : FK_FORMAT_RGBA32F;
    bool probed = open_rig(&rig, device, format, error) && probe(&rig, found, error);
    close_rig(&rig);
    return probed;
}
