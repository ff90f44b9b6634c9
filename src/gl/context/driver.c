#include "gl/context/driver.h"

#include <string.h>

#include "base/error.h"
#include "gl/context/webgl.h"

enum { FLOAT32_FRACTION_BITS = 23, FULL_INT_BITS = 31, MAX_ERROR_FLAGS = 16 };

bool fk_lists_extension(const char *list, const char *name)
{
    size_t length = strlen(name);
    for (const char *at = list; at && (at = strstr(at, name)); at += length)
        if ((at == list || at[-1] == ' ') && (at[length] == ' ' || at[length] == '\0'))
            return true;
    return false;
}

GLint fk_driver_integer(const Driver *driver, GLenum name)
{
    GLint value = 0;
    driver->gl.GetIntegerv(name, &value);
    return value;
}

/* Features ----------------------------------------------------------------------------------- */

static unsigned when(bool condition, unsigned features)
{
    return condition ? features : 0;
}

static unsigned desktop_features(const Driver *driver)
{
    const GladGLContext *gl = &driver->gl;
    GLint profile = fk_driver_integer(driver, GL_CONTEXT_PROFILE_MASK);
    return HAS_DESKTOP | HAS_CLIP_DISTANCES | HAS_INDEXED_BLENDING | HAS_LEVEL_QUERIES |
           HAS_POLYGON_MODE | HAS_SAMPLE_MASK |
           when(profile & GL_CONTEXT_COMPATIBILITY_PROFILE_BIT, HAS_FIXED_FUNCTION) |
           when(gl->ARB_clip_control, HAS_CLIP_CONTROL) |
           when(gl->ARB_query_buffer_object, HAS_QUERY_BUFFERS) |
           when(gl->ARB_transform_feedback2, HAS_FEEDBACK_PAUSE) |
           when(gl->ARB_viewport_array, HAS_VIEWPORT_ARRAY) |
           when(gl->MESA_pack_invert, HAS_PACK_INVERT);
}

static unsigned es_features(const Driver *driver)
{
    const GladGLContext *gl = &driver->gl;
    const char *extensions = (const char *)gl->GetString(GL_EXTENSIONS);
    bool external = driver->target == FK_TARGET_ES100 ? gl->OES_EGL_image_external
                                                      : gl->OES_EGL_image_external_essl3;
    return when(gl->ES_VERSION_3_1 && fk_has_quirk(driver->traits, QUIRK_LIKES_SEPARATE_PROGRAMS),
                HAS_SEPARATE_PROGRAMS) |
           when(external, HAS_EXTERNAL_TEXTURES) | when(gl->ES_VERSION_3_0, HAS_FEEDBACK_PAUSE) |
           when(gl->ES_VERSION_3_1, HAS_LEVEL_QUERIES | HAS_SAMPLE_MASK) |
           when(gl->ES_VERSION_3_2 || gl->OES_draw_buffers_indexed, HAS_INDEXED_BLENDING) |
           when(gl->ANGLE_framebuffer_blit || gl->NV_framebuffer_blit, HAS_READ_FRAMEBUFFER) |
           when(gl->ANGLE_instanced_arrays || gl->EXT_instanced_arrays, HAS_INSTANCING) |
           when(gl->ANGLE_pack_reverse_row_order, HAS_PACK_REVERSE) |
           when(gl->APPLE_clip_distance || gl->EXT_clip_cull_distance, HAS_CLIP_DISTANCES) |
           when(gl->EXT_clip_control, HAS_CLIP_CONTROL) |
           when(gl->EXT_unpack_subimage, HAS_UNPACK_SUBIMAGE) |
           when(fk_lists_extension(extensions, "GL_NV_pack_subimage"), HAS_PACK_SUBIMAGE) |
           when(fk_lists_extension(extensions, "GL_EXT_texture_rg"), HAS_RED_AND_GREEN) |
           when(gl->NV_pixel_buffer_object, HAS_PIXEL_BUFFERS) |
           when(gl->NV_polygon_mode, HAS_POLYGON_MODE) |
           when(gl->OES_texture_float, HAS_FLOAT_TEXTURES) |
           when(gl->OES_texture_half_float, HAS_HALF_TEXTURES) |
           when(gl->OES_vertex_array_object, HAS_VERTEX_ARRAYS) |
           when(gl->OES_viewport_array, HAS_VIEWPORT_ARRAY);
}

static unsigned find_features(const Driver *driver)
{
    const GladGLContext *gl = &driver->gl;
    const unsigned version_3 = HAS_VERSION_3 | HAS_FLOAT_TEXTURES | HAS_HALF_TEXTURES |
                               HAS_INSTANCING | HAS_OCCLUSION_QUERIES | HAS_PACK_SUBIMAGE |
                               HAS_PIXEL_BUFFERS | HAS_READ_FRAMEBUFFER | HAS_RED_AND_GREEN |
                               HAS_SWIZZLE | HAS_UNPACK_SUBIMAGE | HAS_VERTEX_ARRAYS;
    return (gl->VERSION_3_3 ? desktop_features(driver) : es_features(driver)) |
           when(gl->VERSION_3_3 || gl->ES_VERSION_3_0, version_3) |
           when(gl->EXT_texture_filter_anisotropic, HAS_ANISOTROPY);
}

/* Functions ---------------------------------------------------------------------------------- */

/* WebGL has all of its own under the core names. */
#ifndef __EMSCRIPTEN__
/* A loader may give an address for any name. For KHR_robustness glad asks for both spellings, but
 * the extension has the suffix on ES, and only there. */
static void forget_absent_functions(GladGLContext *gl)
{
#define FORGET(name)              \
    if (gl->VERSION_3_3)          \
        gl->name##KHR = NULL;     \
    else if (!gl->ES_VERSION_3_2) \
    gl->name = NULL
    FORGET(GetGraphicsResetStatus);
    FORGET(GetnUniformfv);
    FORGET(GetnUniformiv);
    FORGET(GetnUniformuiv);
    FORGET(ReadnPixels);
#undef FORGET
}

static void alias_extension_functions(GladGLContext *gl)
{
#define ALIAS(name, suffix) (gl->name = gl->name ? gl->name : gl->name##suffix)
    ALIAS(BindVertexArray, OES);
    ALIAS(BlendEquationSeparatei, ARB);
    ALIAS(BlendEquationSeparatei, OES);
    ALIAS(BlendEquationi, ARB);
    ALIAS(BlendEquationi, OES);
    ALIAS(BlendFuncSeparatei, ARB);
    ALIAS(BlendFuncSeparatei, OES);
    ALIAS(ClipControl, EXT);
    ALIAS(ColorMaski, OES);
    ALIAS(DeleteVertexArrays, OES);
    ALIAS(Disablei, OES);
    ALIAS(DrawBuffers, EXT);
    ALIAS(Enablei, OES);
    ALIAS(GenVertexArrays, OES);
    ALIAS(GetGraphicsResetStatus, ARB);
    ALIAS(GetGraphicsResetStatus, EXT);
    ALIAS(GetGraphicsResetStatus, KHR);
    ALIAS(GetProgramBinary, OES);
    ALIAS(IsEnabledi, OES);
    ALIAS(PolygonMode, NV);
    ALIAS(ProgramBinary, OES);
    ALIAS(ScissorIndexedv, OES);
    ALIAS(VertexAttribDivisor, ANGLE);
    ALIAS(VertexAttribDivisor, EXT);
    ALIAS(ViewportIndexedfv, OES);
#undef ALIAS
}

static bool is_gl_4_1(const Driver *driver)
{
    if (!driver->gl.VERSION_3_3)
        return false;
    GLint major = fk_driver_integer(driver, GL_MAJOR_VERSION);
    return major > 4 || (major == 4 && fk_driver_integer(driver, GL_MINOR_VERSION) >= 1);
}

static void complete_functions(Driver *driver, fk_gl_function (*load)(const char *name))
{
    GladGLContext *gl = &driver->gl;
    forget_absent_functions(gl);
    alias_extension_functions(gl);
    /* glad knows desktop GL only up to 3.3, and 4.1 need not list these as an extension. */
    if (!gl->ProgramBinary && is_gl_4_1(driver)) {
        gl->GetProgramBinary = (PFNGLGETPROGRAMBINARYPROC)load("glGetProgramBinary");
        gl->ProgramBinary = (PFNGLPROGRAMBINARYPROC)load("glProgramBinary");
        gl->ProgramParameteri = (PFNGLPROGRAMPARAMETERIPROC)load("glProgramParameteri");
    }
}

/* A driver may have the functions and no format, as Mesa 22 does while its own cache is off. */
static bool has_program_binaries(const Driver *driver)
{
    return driver->gl.GetProgramBinary && driver->gl.ProgramBinary &&
           fk_driver_integer(driver, GL_NUM_PROGRAM_BINARY_FORMATS) > 0;
}
#endif

/* Limits ------------------------------------------------------------------------------------- */

static int least(int a, int b)
{
    return a < b ? a : b;
}

static int count_attachments(const Driver *driver)
{
    /* Even in a later context, an ES 1.00 shader reaches several only through the extension. */
    if (driver->target == FK_TARGET_ES100 && !driver->gl.EXT_draw_buffers)
        return 1;
    return least(least(fk_driver_integer(driver, GL_MAX_DRAW_BUFFERS),
                       fk_driver_integer(driver, GL_MAX_COLOR_ATTACHMENTS)),
                 MAX_ATTACHMENTS);
}

static void find_limits(Driver *driver)
{
    GLint viewport[2] = {0};
    driver->gl.GetIntegerv(GL_MAX_VIEWPORT_DIMS, viewport);
    driver->limits = (fk_limits){
        .texture_size =
            least(fk_driver_integer(driver, GL_MAX_TEXTURE_SIZE), least(viewport[0], viewport[1])),
        .inputs = least(fk_driver_integer(driver, GL_MAX_TEXTURE_IMAGE_UNITS), MAX_UNITS),
        .outputs = count_attachments(driver),
        .int_bits = FULL_INT_BITS,
        .narrow_textures = fk_has_quirk(driver->traits, QUIRK_LIKES_NARROW_TEXTURES),
        .renderer = driver->traits->name,
    };
}

static bool find_precision(Driver *driver, fk_error *error)
{
    const GladGLContext *gl = &driver->gl;
    if (fk_driver_has(driver, HAS_DESKTOP))
        return true;
    GLint range[2] = {0}, fraction_bits = 0;
    gl->GetShaderPrecisionFormat(GL_FRAGMENT_SHADER, GL_HIGH_FLOAT, range, &fraction_bits);
    if (fraction_bits < FLOAT32_FRACTION_BITS)
        return fk_error_set(error, FK_ERROR_UNSUPPORTED,
                            "%s has no highp floats of 32 bits in fragment shaders, and without "
                            "them neither values nor indices would be right",
                            (const char *)gl->GetString(GL_RENDERER));
    if (driver->target == FK_TARGET_ES100) {
        gl->GetShaderPrecisionFormat(GL_FRAGMENT_SHADER, GL_HIGH_INT, range, &fraction_bits);
        /* Where integers are really floats, some drivers give the range of a float. */
        bool emulated = range[0] <= 0 || range[0] > FULL_INT_BITS + 1;
        driver->limits.int_bits =
            emulated ? FLOAT32_FRACTION_BITS + 1 : least(range[0], FULL_INT_BITS);
    }
    return true;
}

/* Loading ------------------------------------------------------------------------------------ */

static bool can_run(const GladGLContext *gl, fk_target target)
{
    switch (target) {
    case FK_TARGET_ES100:
        return gl->ES_VERSION_2_0 || (gl->VERSION_3_3 && gl->ARB_ES2_compatibility);
    case FK_TARGET_ES300:
        return gl->ES_VERSION_3_0 || (gl->VERSION_3_3 && gl->ARB_ES3_compatibility);
    default: return gl->VERSION_3_3;
    }
}

static bool choose_target(Driver *driver, fk_target asked, const char *version, fk_error *error)
{
    const GladGLContext *gl = &driver->gl;
    if (!gl->ES_VERSION_2_0 && !gl->VERSION_3_3)
        return fk_error_set(error, FK_ERROR_UNSUPPORTED,
                            "the context's version is \"%s\"; fragkit needs OpenGL ES 2.0 or "
                            "OpenGL 3.3",
                            version);
    fk_target own = gl->VERSION_3_3      ? FK_TARGET_GL330
                    : gl->ES_VERSION_3_0 ? FK_TARGET_ES300
                                         : FK_TARGET_ES100;
    driver->target = asked == FK_TARGET_AUTO ? own : asked;
    return can_run(gl, driver->target) ||
           fk_error_set(error, FK_ERROR_UNSUPPORTED,
                        "a context of version \"%s\" cannot run %s shaders; its own target is %s",
                        version, fk_target_name(asked), fk_target_name(own));
}

bool fk_driver_load(Driver *driver, fk_gl_function (*load)(const char *name), fk_target target,
                    fk_error *error)
{
    PFNGLGETSTRINGPROC get_string = (PFNGLGETSTRINGPROC)load("glGetString");
    const char *version = get_string ? (const char *)get_string(GL_VERSION) : NULL;
    if (!version)
        return fk_error_set(error, FK_ERROR_DEVICE, "no GL context is current on this thread%s",
                            get_string ? "" : ", or the loader does not find glGetString");

    bool es = strncmp(version, "OpenGL ES", strlen("OpenGL ES")) == 0;
    if (!(es ? gladLoadGLES2Context(&driver->gl, load) : gladLoadGLContext(&driver->gl, load)))
        return fk_error_set(error, FK_ERROR_DEVICE, "the functions of \"%s\" cannot be loaded",
                            version);
    if (!choose_target(driver, target, version, error))
        return false;
    const char *renderer = (const char *)get_string(GL_RENDERER);
    driver->traits = fk_device_traits(renderer);
#ifdef __EMSCRIPTEN__
    fk_webgl_enable_extensions(&driver->gl);
    driver->features = (find_features(driver) | HAS_WEBGL) & ~(unsigned)ABSENT_FEATURES;
#else
    complete_functions(driver, load);
    driver->features = find_features(driver) |
                       when(has_program_binaries(driver), HAS_PROGRAM_BINARIES) |
                       when(renderer && strstr(renderer, "zink"), HAS_ZINK);
#endif
    find_limits(driver);
    return find_precision(driver, error);
}

/* Errors ------------------------------------------------------------------------------------- */

GLenum fk_driver_take_error(Driver *driver)
{
    GLenum first = GL_NO_ERROR;
    for (int i = 0; i < MAX_ERROR_FLAGS && !driver->lost; i++) {
        GLenum code = driver->gl.GetError();
        if (code == GL_NO_ERROR)
            break;
        first = first ? first : code;
        driver->lost = code == GL_CONTEXT_LOST || code == GL_CONTEXT_LOST_WEBGL;
    }
    return first;
}

static const char *error_name(GLenum code)
{
    switch (code) {
    case GL_INVALID_ENUM: return "GL_INVALID_ENUM";
    case GL_INVALID_VALUE: return "GL_INVALID_VALUE";
    case GL_INVALID_OPERATION: return "GL_INVALID_OPERATION";
    case GL_INVALID_FRAMEBUFFER_OPERATION: return "GL_INVALID_FRAMEBUFFER_OPERATION";
    default: return "an unknown error";
    }
}

bool fk_driver_check_alive(const Driver *driver, fk_error *error)
{
    return !driver->lost ||
           fk_error_set(error, FK_ERROR_CONTEXT_LOST,
                        "the GL context is lost, with all that the device held; destroy the device "
                        "and create another");
}

static bool check_code(const Driver *driver, GLenum code, const char *doing, fk_error *error)
{
    if (!fk_driver_check_alive(driver, error))
        return false;
    if (code == GL_OUT_OF_MEMORY)
        return fk_error_set(error, FK_ERROR_DEVICE_MEMORY, "GL ran out of memory while %s", doing);
    return code == GL_NO_ERROR ||
           fk_error_set(error, FK_ERROR_DEVICE, "GL failed while %s: %s (0x%04X)", doing,
                        error_name(code), code);
}

bool fk_driver_check(Driver *driver, const char *doing, fk_error *error)
{
    GLenum code = driver->defers_errors ? GL_NO_ERROR : fk_driver_take_error(driver);
    return check_code(driver, code, doing, error);
}

bool fk_driver_stop_deferring(Driver *driver)
{
    if (!driver->defers_errors)
        return false;
    driver->defers_errors = false;
    GLenum code = GL_NO_ERROR;
    for (int i = 0; i < MAX_ERROR_FLAGS && (code = driver->gl.GetError()) != GL_NO_ERROR; i++) {
        if (code == GL_CONTEXT_LOST_WEBGL)
            driver->lost = true;
        else if (code == GL_OUT_OF_MEMORY ||
                 (!driver->remote->give_to_host(code) && !driver->deferred_error))
            driver->deferred_error = code;
    }
    return true;
}

/* A lack of memory lasts, since nothing tells which texture has been left without any. */
bool fk_driver_check_deferred(Driver *driver, fk_error *error)
{
    driver->defers_errors = fk_driver_stop_deferring(driver);
    GLenum code = driver->deferred_error;
    if (code != GL_OUT_OF_MEMORY)
        driver->deferred_error = GL_NO_ERROR;
    return check_code(driver, code, "doing the work before this read", error);
}

bool fk_driver_check_fully(Driver *driver, const char *doing, fk_error *error)
{
    if (driver->remote && driver->remote->is_lost())
        driver->lost = true;
    if (driver->gl.GetGraphicsResetStatus && driver->gl.GetGraphicsResetStatus() != GL_NO_ERROR)
        driver->lost = true;
    return fk_driver_check(driver, doing, error);
}

void fk_driver_raise(const Driver *driver, GLenum code)
{
    const GladGLContext *gl = &driver->gl;
    if (code == GL_INVALID_ENUM) {
        gl->DepthFunc(GL_NONE);
    } else if (code == GL_INVALID_VALUE) {
        gl->LineWidth(-1.0f);
    } else if (code == GL_INVALID_OPERATION) {
        GLuint shader = gl->CreateShader(GL_VERTEX_SHADER);
        gl->ValidateProgram(shader);
        gl->DeleteShader(shader);
    }
}
