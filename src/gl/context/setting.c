#include "gl/context/setting.h"

static bool is_feedback_running(const Driver *driver)
{
    return fk_driver_integer(driver, GL_TRANSFORM_FEEDBACK_ACTIVE) &&
           !fk_driver_integer(driver, GL_TRANSFORM_FEEDBACK_PAUSED);
}

GlSetting fk_setting_read(const Driver *driver, const GlSetting *setting)
{
    const GladGLContext *gl = &driver->gl;
    GlSetting now = {.kind = setting->kind, .name = setting->name, .index = setting->index};
    switch (now.kind) {
    case SET_ENABLE: now.ints[0] = gl->IsEnabled(now.name); break;
    case SET_ENABLE_AT: now.ints[0] = gl->IsEnabledi(now.name, now.index); break;
    case SET_COLOR_MASK_AT: gl->GetIntegeri_v(now.name, now.index, now.ints); break;
    case SET_FEEDBACK_RUNNING: now.ints[0] = is_feedback_running(driver); break;
    case SET_CLEAR_COLOR:
    case SET_PIXEL_TRANSFER:
    case SET_VIEWPORT: gl->GetFloatv(now.name, now.floats); break;
    case SET_BLEND_FACTORS:
        now.ints[0] = fk_driver_integer(driver, GL_BLEND_SRC_RGB);
        now.ints[1] = fk_driver_integer(driver, GL_BLEND_DST_RGB);
        now.ints[2] = fk_driver_integer(driver, GL_BLEND_SRC_ALPHA);
        now.ints[3] = fk_driver_integer(driver, GL_BLEND_DST_ALPHA);
        break;
    case SET_BLEND_EQUATIONS:
        now.ints[0] = fk_driver_integer(driver, GL_BLEND_EQUATION_RGB);
        now.ints[1] = fk_driver_integer(driver, GL_BLEND_EQUATION_ALPHA);
        break;
    case SET_FRAMEBUFFERS:
        now.ints[0] = now.ints[1] = fk_driver_integer(driver, now.name);
        if (fk_driver_has(driver, HAS_READ_FRAMEBUFFER))
            now.ints[1] = fk_driver_integer(driver, GL_READ_FRAMEBUFFER_BINDING);
        break;
    case SET_POLYGON_MODE:
        gl->GetIntegerv(now.name, now.ints);
        if (!fk_driver_has(driver, HAS_FIXED_FUNCTION))
            now.ints[1] = now.ints[0];
        break;
    case SET_SAMPLER:
    case SET_TEXTURE:
        gl->ActiveTexture(GL_TEXTURE0 + now.index);
        gl->GetIntegerv(now.name, now.ints);
        break;
    default: gl->GetIntegerv(now.name, now.ints);
    }
    return now;
}

static GLenum target_of(GLenum binding)
{
    switch (binding) {
    case GL_ARRAY_BUFFER_BINDING: return GL_ARRAY_BUFFER;
    case GL_PIXEL_PACK_BUFFER_BINDING: return GL_PIXEL_PACK_BUFFER;
    case GL_PIXEL_UNPACK_BUFFER_BINDING: return GL_PIXEL_UNPACK_BUFFER;
    case GL_QUERY_BUFFER_BINDING: return GL_QUERY_BUFFER;
    case GL_TEXTURE_BINDING_2D_ARRAY: return GL_TEXTURE_2D_ARRAY;
    case GL_TEXTURE_BINDING_EXTERNAL_OES: return GL_TEXTURE_EXTERNAL_OES;
    default: return GL_TEXTURE_2D;
    }
}

static void bind_framebuffers(const GladGLContext *gl, GLuint draw, GLuint read)
{
    gl->BindFramebuffer(GL_FRAMEBUFFER, draw);
    if (read != draw)
        gl->BindFramebuffer(GL_READ_FRAMEBUFFER, read);
}

static void set_polygon_modes(const GladGLContext *gl, GLenum front, GLenum back)
{
    gl->PolygonMode(GL_FRONT_AND_BACK, front);
    if (back != front)
        gl->PolygonMode(GL_BACK, back);
}

/* Where there are several viewports, glViewport would overwrite them all. */
static void set_viewport(const Driver *driver, const GLfloat box[4])
{
    if (fk_driver_has(driver, HAS_VIEWPORT_ARRAY))
        driver->gl.ViewportIndexedfv(0, box);
    else
        driver->gl.Viewport((GLint)box[0], (GLint)box[1], (GLsizei)box[2], (GLsizei)box[3]);
}

/* Likewise. */
static void set_scissor(const Driver *driver, const GLint box[4])
{
    if (fk_driver_has(driver, HAS_VIEWPORT_ARRAY))
        driver->gl.ScissorIndexedv(0, box);
    else
        driver->gl.Scissor(box[0], box[1], box[2], box[3]);
}

/* Likewise for draw buffers. An advanced equation can only be set for colour and alpha at once. */
static void set_blend_equations(const GladGLContext *gl, GLenum colour, GLenum alpha)
{
    if (gl->BlendEquationi && colour == alpha)
        gl->BlendEquationi(0, colour);
    else if (gl->BlendEquationi)
        gl->BlendEquationSeparatei(0, colour, alpha);
    else if (colour == alpha)
        gl->BlendEquation(colour);
    else
        gl->BlendEquationSeparate(colour, alpha);
}

static void set_blend_factors(const GladGLContext *gl, const GLint factors[4])
{
    if (gl->BlendFuncSeparatei)
        gl->BlendFuncSeparatei(0, factors[0], factors[1], factors[2], factors[3]);
    else
        gl->BlendFuncSeparate(factors[0], factors[1], factors[2], factors[3]);
}

/* Unlike other state, it is an error to set it to what it already is. */
static void set_feedback_running(const Driver *driver, bool running)
{
    if (running)
        driver->gl.ResumeTransformFeedback();
    else if (is_feedback_running(driver))
        driver->gl.PauseTransformFeedback();
}

void fk_setting_apply(const Driver *driver, const GlSetting *setting)
{
    const GladGLContext *gl = &driver->gl;
    const GLint *ints = setting->ints;
    const GLfloat *floats = setting->floats;
    GLenum name = setting->name;
    GLuint value = (GLuint)ints[0], index = setting->index;
    switch (setting->kind) {
    case SET_ACTIVE_TEXTURE: gl->ActiveTexture(value); break;
    case SET_BLEND_EQUATIONS: set_blend_equations(gl, value, (GLenum)ints[1]); break;
    case SET_BLEND_FACTORS: set_blend_factors(gl, ints); break;
    case SET_BUFFER: gl->BindBuffer(target_of(name), value); break;
    case SET_CLAMP: gl->ClampColor(name, value); break;
    case SET_CLEAR_COLOR: gl->ClearColor(floats[0], floats[1], floats[2], floats[3]); break;
    case SET_CLIP_ORIGIN:
        gl->ClipControl(value, (GLenum)fk_driver_integer(driver, GL_CLIP_DEPTH_MODE));
        break;
    case SET_COLOR_MASK: gl->ColorMask(ints[0], ints[1], ints[2], ints[3]); break;
    case SET_COLOR_MASK_AT: gl->ColorMaski(index, ints[0], ints[1], ints[2], ints[3]); break;
    case SET_ENABLE: (value ? gl->Enable : gl->Disable)(name); break;
    case SET_ENABLE_AT: (value ? gl->Enablei : gl->Disablei)(name, index); break;
    case SET_FEEDBACK_RUNNING: set_feedback_running(driver, value); break;
    case SET_FRAMEBUFFERS: bind_framebuffers(gl, value, (GLuint)ints[1]); break;
    case SET_FRONT_FACE: gl->FrontFace(value); break;
    case SET_PIXEL_STORE: gl->PixelStorei(name, ints[0]); break;
    case SET_PIXEL_TRANSFER: gl->PixelTransferf(name, floats[0]); break;
    case SET_POLYGON_MODE: set_polygon_modes(gl, value, (GLenum)ints[1]); break;
    case SET_PROGRAM: gl->UseProgram(value); break;
    case SET_PROGRAM_PIPELINE: gl->BindProgramPipeline(value); break;
    case SET_SAMPLER: gl->BindSampler(index, value); break;
    case SET_SCISSOR: set_scissor(driver, ints); break;
    case SET_TEXTURE:
        gl->ActiveTexture(GL_TEXTURE0 + index);
        gl->BindTexture(target_of(name), value);
        break;
    case SET_VERTEX_ARRAY: gl->BindVertexArray(value); break;
    case SET_VIEWPORT: set_viewport(driver, floats); break;
    }
}
