/* Each program costs a compile, so one shader serves nearly every probe: it copies a texel, or on
 * request tries arithmetic. The loop has one of its own, since with too few bits it never ends. */
#include "gl/probe.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/error.h"
#include "gl/draw.h"
#include "gl/points.h"
#include "gl/texels.h"
#include "gl/transfer.h"
#include "layout/format.h"

/* Beyond every budget that drivers are known to have, yet far from any watchdog. */
#define PROBED_TRIPS 262144
#define TEXT_OF(number) #number
#define FLOAT_TEXT(number) TEXT_OF(number) ".0"

enum { MAX_SHADER_BYTES = 1536 };

/* Its square takes all 24 bits of a float. */
enum { PROBED_ROOT = 4093 };

/* The bits of the last channel. */
enum { IS_DRAWN = 1, KEEPS_NAN = 2, REARRANGES = 4 };

enum { COLOUR_DIGITS = 3 };

/* `control` is (a number, 1, 0, 0), in a uniform so that the compiler can fold nothing. The
 * findings are the three bytes of a count, and some bits. */
static const char declarations[] =
    "#if __VERSION__ < 300\n#define isnan(x) (x != x)\n#endif\n"
    "invariant result;\n"
    "in vec2 TexCoords;\n"
    "uniform highp sampler2D source;\n"
    "uniform vec4 control;\n"
    "vec4 findings(float count, float bits) {\n"
    "  return vec4(mod(floor(count / vec3(1.0, 256.0, 65536.0)), 256.0), 1.0 + bits) / 255.0;\n"
    "}\n";

/* Each component of `lost` is 0 by rounding, unless a sum is cancelled, constants are merged or a
 * product is fused. */
static const char arithmetic[] =
    "  float nan = control.z / control.w * control.y + control.y;\n"
    "  float one = control.y, large = 1e8 * one, odd = 4096.0 + one;\n"
    "  vec3 lost = vec3(one + large - large, one + 1e8 - 1e8, odd * odd - 16785408.0);\n"
    "  float bits = 2.0 * float(isnan(nan)) + 4.0 * float(lost != vec3(0.0));\n"
    "  vec4 texel = texture(source, TexCoords);\n"
    "  result = control.x > 0.0 ? findings(control.x * control.x, bits) : texel;\n";

static const char long_loop[] =
    "  float trips = 0.0;\n"
    "  for (float i = 0.0; i < " FLOAT_TEXT(PROBED_TRIPS) "; i += 1.0) {\n"
                                                          "    if (i >= control.x) break;\n"
                                                          "    trips += control.y;\n"
                                                          "  }\n"
                                                          "  result = findings(trips, 0.0);\n";

typedef struct Findings {
    int count;
    unsigned bits; /* none if the driver has skipped the draw */
} Findings;

/* A source and a target of one texel each. */
typedef struct Rig {
    Gpu *gpu;
    fk_spec spec;
    GlProgram *program;
    bool may_fail; /* Then a skipped draw is no reason to distrust queries. */
    Texture source, target;
    fk_device_stats stats; /* from before */
} Rig;

typedef union Texel {
    float floats[4];
    int32_t ints[4];
} Texel;

static GlProgram *compile(Gpu *gpu, const char *body, fk_error *error)
{
    char fragment[MAX_SHADER_BYTES];
    snprintf(fragment, sizeof fragment, "%svoid main() {\n%s}\n", declarations, body);
    return fk_program_build(&gpu->programs, NULL, fragment, error);
}

static GlProgram *acquire_program(Gpu *gpu, fk_error *error)
{
    fk_error failure = {0};
    GlProgram *program = compile(gpu, arithmetic, &failure);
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

static Rig make_rig(Gpu *gpu, fk_format format)
{
    return (Rig){.gpu = gpu, .spec = one_texel(format), .stats = gpu->stats};
}

static void close_rig(Rig *rig)
{
    Gpu *gpu = rig->gpu;
    fk_texture_delete(&gpu->pool, &rig->source);
    fk_texture_delete(&gpu->pool, &rig->target);
    fk_program_release(rig->program);
    fk_gpu_restore_stats(gpu, rig->stats);
}

static bool upload(Rig *rig, Texture *texture, const Texel *texel, fk_error *error)
{
    return fk_texture_create(&rig->gpu->pool, texture, &rig->spec, error) &&
           fk_upload_elements(rig->gpu, texture, &rig->spec, texel, error);
}

static bool draw(Rig *rig, const Texel *texel, int number, fk_error *error)
{
    Gpu *gpu = rig->gpu;
    const GladGLContext *gl = &gpu->driver.gl;
    Texture *source = &rig->source, *target = &rig->target;
    if (!upload(rig, source, texel, error) || !upload(rig, target, &(Texel){0}, error))
        return false;
    fk_program_use(&gpu->programs, rig->program);
    gl->Uniform4f(gl->GetUniformLocation(rig->program->name, "control"), (float)number, 1, 0, 0);
    Draw all = {rig->program, &source, &(GLint){0}, 1, &target, 1, .is_trial = rig->may_fail};
    return fk_draw(gpu, &all, NULL, true, error);
}

/* Formats ------------------------------------------------------------------------------------ */

/* Values that need all of a format's precision. */
static Texel sample_texel(const Gpu *gpu, const fk_spec *spec)
{
    int32_t largest = (int32_t)((1LL << gpu->profile.limits.int_bits) - 1);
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

/* A want of memory and a lost context say nothing about what was tried, and are passed on. */
static bool survives(fk_error *failure, fk_error *error)
{
    bool fatal = failure->status == FK_ERROR_MEMORY || failure->status == FK_ERROR_DEVICE_MEMORY ||
                 failure->status == FK_ERROR_CONTEXT_LOST;
    if (fatal)
        fk_error_set(error, failure->status, "%s", failure->message);
    failure->status = FK_OK;
    return !fatal;
}

static bool reads_back(Rig *rig, const Texel *texel, fk_error *error)
{
    Texel found = {0};
    return fk_read_unconfirmed(rig->gpu, &rig->target, &rig->spec, &found, error) &&
           memcmp(found.ints, texel->ints, fk_shape_count(rig->spec.shape) * sizeof(int32_t)) == 0;
}

static bool fill_target(Rig *rig, const Texel *texel, fk_error *error)
{
    Texture *target = &rig->target;
    if (rig->program)
        return draw(rig, texel, 0, error);
    return upload(rig, target, texel, error) &&
           fk_framebuffer_bind(&rig->gpu->framebuffers, &target, 1, error);
}

static bool copy_texel(Rig *rig, fk_error *error)
{
    Gpu *gpu = rig->gpu;
    fk_format format = rig->spec.format;
    bool *works = &gpu->profile.has_format[format],
         *as_stored = &gpu->probes.reads_as_stored[format];
    Texel texel = sample_texel(gpu, &rig->spec);
    fk_error failure = {0};
    if (!fill_target(rig, &texel, &failure))
        return survives(&failure, error);
    *as_stored =
        format != fk_promised_read_format(format) && fk_offers_read_as_stored(&gpu->driver, format);
    *works = reads_back(rig, &texel, &failure);
    if (!*works && *as_stored) {
        *as_stored = false;
        if (!survives(&failure, error))
            return false;
        *works = reads_back(rig, &texel, &failure);
    }
    return survives(&failure, error);
}

bool fk_probe_format(Gpu *gpu, fk_format format, fk_error *error)
{
    /* Every device draws to RGBA8; a probe would only cost time. */
    bool *has_tried = &gpu->probes.has_tried[format];
    if (format == FK_FORMAT_RGBA8 || *has_tried || !is_offered(&gpu->driver, format))
        return true;
    /* Some drivers compile a program anew for each format. From version 3 on, GL promises that a
     * complete framebuffer keeps its format's precision, so only the main format is drawn to. */
    bool drawn = format == FK_FORMAT_RGBA32F || !fk_driver_has(&gpu->driver, HAS_VERSION_3);
    bool deferred = fk_driver_stop_deferring(&gpu->driver);
    Rig rig = make_rig(gpu, format);
    rig.program = drawn ? acquire_program(gpu, error) : NULL;
    *has_tried = (rig.program || !drawn) && copy_texel(&rig, error) &&
                 fk_driver_check_fully(&gpu->driver, "trying a format", error);
    close_rig(&rig);
    gpu->driver.defers_errors = deferred;
    return *has_tried;
}

bool fk_probe_formats(Gpu *gpu, bool with_halves, fk_error *error)
{
    for (fk_format format = FK_FORMAT_R32F; fk_format_info(format); format++) {
        const FormatInfo *info = fk_format_info(format);
        bool may_be_used = info->storage == FK_STORAGE_F16
                               ? with_halves
                               : info->integer || !gpu->profile.limits.no_float_textures;
        if (may_be_used && !fk_probe_format(gpu, format, error))
            return false;
    }
    return true;
}

bool fk_probe_and_settle_format(Gpu *gpu, fk_spec *spec, bool stated, fk_error *error)
{
    return fk_probe_format(gpu, spec->format, error) &&
           (stated || gpu->profile.has_format[spec->format] ||
            fk_probe_format(gpu, fk_with_four_channels(spec->format), error)) &&
           fk_profile_settle_format(&gpu->profile, spec, stated, error);
}

/* Stacking ----------------------------------------------------------------------------------- */

static bool try_copying(Gpu *gpu, fk_format format, fk_error *error)
{
    bool deferred = fk_driver_stop_deferring(&gpu->driver);
    Rig rig = make_rig(gpu, format);
    Texel texel = sample_texel(gpu, &rig.spec);
    fk_error failure = {0};
    gpu->profile.stacks[format] =
        upload(&rig, &rig.source, &texel, &failure) &&
        upload(&rig, &rig.target, &(Texel){0}, &failure) &&
        fk_texture_copy(gpu, &rig.source, &rig.target, (Rows){0, rig.source.height}, &failure) &&
        reads_back(&rig, &texel, &failure);
    close_rig(&rig);
    gpu->driver.defers_errors = deferred;
    return gpu->probes.has_tried_copying[format] = survives(&failure, error);
}

bool fk_probe_stacking(Gpu *gpu, fk_error *error)
{
    DeviceProfile *profile = &gpu->profile;
    if (profile->target != FK_TARGET_ES100 || profile->limits.outputs == 1)
        return true;
    profile->stacks[FK_FORMAT_RGBA8] = true;
    for (fk_format format = FK_FORMAT_R32F; format < FK_FORMAT_RGBA8; format++)
        if (profile->has_format[format] && !gpu->probes.has_tried_copying[format] &&
            !try_copying(gpu, format, error))
            return false;
    return true;
}

/* Blending ----------------------------------------------------------------------------------- */

enum { PROBED_POINTS = 9, PROBED_CELLS = 4 };

static float blend_on_host(Blend blend, float total, float value)
{
    if (blend == BLEND_ADD || isnan(total) || isnan(value))
        return total + value;
    return blend == BLEND_MIN ? fminf(total, value) : fmaxf(total, value);
}

/* Fills a square texture. Each channel has the values times its own factor. */
static bool upload_square(Gpu *gpu, Texture *texture, const float values[PROBED_POINTS],
                          const float factors[4], fk_error *error)
{
    float texels[PROBED_POINTS][4];
    for (int i = 0; i < PROBED_POINTS; i++)
        for (int channel = 0; channel < 4; channel++)
            texels[i][channel] = values[i] * factors[channel];
    fk_spec spec = {.width = 3, .height = 3, .format = FK_FORMAT_RGBA32F};
    return fk_texture_create(&gpu->pool, texture, &spec, error) &&
           fk_texture_upload(gpu, texture, (Rows){0, spec.height}, texels, error);
}

/* The first cell's values need a float's range and precision, and the last cell has none. */
static bool blends_exactly(Gpu *gpu, fk_format format, Blend blend, fk_error *error)
{
    static const float places[PROBED_POINTS] = {1, 0, 1, 2, 2, 3, 3, 3, 1};
    static const float factors[4] = {1, -1, 2, -0.5f};
    const float values[PROBED_POINTS] = {
        4097.25f, 5, -1048575.5f, INFINITY, 1, 2, gpu->probes.keeps_nan ? NAN : 3, 4, 70001};
    Texture textures[3] = {0};
    PointDraw points = {&textures[0], &textures[1], &textures[2], PROBED_POINTS, PROBED_CELLS, 1,
                        blend};
    float found[PROBED_CELLS * 4] = {0};
    fk_format read = fk_read_format(gpu, format);
    bool is_exact =
        upload_square(gpu, points.places, places, factors, error) &&
        upload_square(gpu, points.values, values, factors, error) &&
        fk_texture_create(&gpu->pool, points.totals,
                          &(fk_spec){.width = 2, .height = 2, .format = format}, error) &&
        fk_draw_points(gpu, &points, error) &&
        fk_texture_read(gpu, points.totals, (Rows){0, 2}, read, found, error);
    for (int i = 0; i < 3; i++)
        fk_texture_delete(&gpu->pool, &textures[i]);

    for (int cell = 0; cell < PROBED_CELLS; cell++) {
        for (int channel = 0; channel < fk_format_info(format)->channels; channel++) {
            float total = fk_blend_identity(blend);
            for (int i = 0; i < PROBED_POINTS; i++)
                if (places[i] == (float)cell + 1)
                    total = blend_on_host(blend, total, values[i] * factors[channel]);
            float result = found[cell * fk_format_info(read)->channels + channel];
            is_exact &= isnan(total) ? isnan(result) != 0 : result == total;
        }
    }
    return is_exact;
}

static bool blends_each_format(Gpu *gpu, Blend blend, fk_error *error)
{
    return blends_exactly(gpu, FK_FORMAT_RGBA32F, blend, error) &&
           (!gpu->profile.has_format[FK_FORMAT_R32F] ||
            blends_exactly(gpu, FK_FORMAT_R32F, blend, error));
}

bool fk_probe_blending(Gpu *gpu, fk_error *error)
{
    fk_limits *limits = &gpu->profile.limits;
    limits->no_blending |= limits->no_float_textures;
    if (limits->no_blending || gpu->probes.has_tried_blending)
        return true;
    if (!fk_probe_format(gpu, FK_FORMAT_R32F, error))
        return false;
    fk_device_stats stats = gpu->stats;
    fk_error failure = {0};
    bool deferred = fk_driver_stop_deferring(&gpu->driver);
    bool adds = blends_each_format(gpu, BLEND_ADD, &failure);
    bool has_extremes = adds && blends_each_format(gpu, BLEND_MIN, &failure) &&
                        blends_each_format(gpu, BLEND_MAX, &failure);
    fk_gpu_restore_stats(gpu, stats);
    bool is_tried = survives(&failure, error) && fk_gpu_check(gpu, "trying to blend", error);
    gpu->driver.defers_errors = deferred;
    if (!is_tried)
        return false;
    limits->no_blending = !adds;
    gpu->profile.blends_extremes = has_extremes;
    return gpu->probes.has_tried_blending = true;
}

/* The device --------------------------------------------------------------------------------- */

static bool find(Rig *rig, int number, Findings *findings, fk_error *error)
{
    Texel texel = {0};
    if (!draw(rig, &texel, number, error) ||
        !fk_read_unconfirmed(rig->gpu, &rig->target, &rig->spec, &texel, error))
        return false;
    *findings = (Findings){.bits = (unsigned)lrintf(texel.floats[COLOUR_DIGITS] * 255) & 255};
    for (int digit = COLOUR_DIGITS - 1; digit >= 0; digit--)
        findings->count = findings->count * 256 + (int)(lrintf(texel.floats[digit] * 255) & 255);
    return true;
}

static bool check_precision(const Gpu *gpu, Findings findings, fk_error *error)
{
    if (!(findings.bits & IS_DRAWN))
        return fk_error_set(error, FK_ERROR_DEVICE, "a probe on %s gave only zeros", gpu->renderer);
    return findings.count == PROBED_ROOT * PROBED_ROOT ||
           fk_error_set(error, FK_ERROR_UNSUPPORTED,
                        "%s offers highp floats in fragment shaders, but computes with fewer than "
                        "32 bits, with which neither values nor indices would be right",
                        gpu->renderer);
}

static bool probe_arithmetic(Gpu *gpu, fk_limits *found, fk_error *error)
{
    /* Some drivers compile a program anew for each format, so keep to one that was used. */
    Rig rig = make_rig(gpu, found->no_float_textures ? FK_FORMAT_RGBA8 : FK_FORMAT_RGBA32F);
    Findings findings = {0};
    rig.program = acquire_program(gpu, error);
    bool is_found = rig.program && find(&rig, PROBED_ROOT, &findings, error);
    close_rig(&rig);
    if (!is_found || !check_precision(gpu, findings, error))
        return false;
    gpu->probes.keeps_nan = findings.bits & KEEPS_NAN;
    found->rearranges_floats = findings.bits & REARRANGES;
    return true;
}

/* A driver that can only unroll loops refuses this one; it will not cut any short either. */
static bool probe_loops(Gpu *gpu, fk_limits *found, fk_error *error)
{
    fk_error failure = {0};
    Findings findings = {0};
    Rig rig = make_rig(gpu, FK_FORMAT_RGBA8);
    rig.may_fail = true;
    rig.program = compile(gpu, long_loop, &failure);
    if (rig.program)
        find(&rig, PROBED_TRIPS, &findings, &failure);
    close_rig(&rig);
    found->loop_iterations = findings.count < PROBED_TRIPS ? findings.count : 0;
    return survives(&failure, error);
}

/* A device may offer more attachments than a pixel has bits for, in the widest format. */
static bool probe_attachments(Gpu *gpu, fk_limits *found, fk_error *error)
{
    Rig rig = make_rig(gpu, found->no_float_textures ? FK_FORMAT_RGBA8 : FK_FORMAT_RGBA32F);
    Texture textures[MAX_ATTACHMENTS] = {0}, *targets[MAX_ATTACHMENTS];
    int most = gpu->profile.limits.outputs;
    fk_error failure = {0};
    for (int i = 0; most > 1 && i < most && !failure.status; i++)
        fk_texture_create(&gpu->pool, targets[i] = &textures[i], &rig.spec, &failure);
    for (found->outputs = most; found->outputs > 1 && !failure.status; found->outputs--) {
        if (fk_framebuffer_bind(&gpu->framebuffers, targets, found->outputs, &failure))
            break;
        if (failure.status == FK_ERROR_UNSUPPORTED)
            failure.status = FK_OK;
    }
    for (int i = 0; i < most; i++)
        fk_texture_delete(&gpu->pool, &textures[i]);
    close_rig(&rig);
    return survives(&failure, error);
}

/* The probes were drawn, so queries that deny it are of no use. */
static bool probe_queries(Gpu *gpu, fk_error *error)
{
    fk_error failure = {0};
    if (!fk_confirm_draws(gpu, &failure))
        fk_draw_queries_destroy(&gpu->queries);
    return survives(&failure, error);
}

bool fk_probe_device(Gpu *gpu, fk_error *error)
{
    if (!gpu->profile.limits.no_float_textures && !fk_probe_format(gpu, FK_FORMAT_RGBA32F, error))
        return false;
    bool has_floats = gpu->profile.has_format[FK_FORMAT_RGBA32F];
    fk_limits found = {.no_float_textures = !has_floats, .pictures = has_floats};
    bool probed = probe_arithmetic(gpu, &found, error) && probe_loops(gpu, &found, error) &&
                  probe_attachments(gpu, &found, error) && probe_queries(gpu, error);
    fk_gpu_lower_limits(gpu, found);
    return probed;
}
