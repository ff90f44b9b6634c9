/* The table of GL functions, filled with those of src/webgl.ts. It stands in for glad's loader and
 * the library's driver_webgl.c, which between them name every function that GL has. */
#include <string.h>

#include "gl/context/webgl.h"
#include "page.h"

/* Those that the runtime calls on WebGL. */
/* clang-format off */
#define EACH_FUNCTION(X) \
    X(ActiveTexture) X(AttachShader) X(BindAttribLocation) X(BindBuffer) X(BindFramebuffer) \
    X(BindSampler) X(BindTexture) X(BindVertexArray) X(BlendEquation) X(BlendEquationSeparate) \
    X(BlendFuncSeparate) X(BufferData) X(CheckFramebufferStatus) X(Clear) X(ClearBufferfv) \
    X(ClearBufferiv) X(ClearColor) X(ClipControl) X(ColorMask) X(CompileShader) \
    X(CopyTexSubImage2D) X(CreateProgram) X(CreateShader) X(DeleteBuffers) X(DeleteFramebuffers) \
    X(DeleteProgram) X(DeleteShader) X(DeleteSync) X(DeleteTextures) X(DeleteVertexArrays) \
    X(Disable) X(DisableVertexAttribArray) X(DrawArrays) X(DrawBuffers) X(Enable) \
    X(EnableVertexAttribArray) X(FenceSync) X(Finish) X(Flush) X(FramebufferTexture2D) \
    X(FramebufferTextureLayer) X(FrontFace) X(GenBuffers) X(GenFramebuffers) X(GenTextures) \
    X(GenVertexArrays) X(GetBufferSubData) X(GetError) X(GetFloatv) \
    X(GetFramebufferAttachmentParameteriv) X(GetIntegerv) X(GetProgramInfoLog) X(GetProgramiv) \
    X(GetShaderInfoLog) X(GetShaderPrecisionFormat) X(GetShaderiv) X(GetSynciv) \
    X(GetTexParameterfv) X(GetUniformLocation) X(GetVertexAttribPointerv) X(GetVertexAttribiv) \
    X(IsEnabled) X(IsFramebuffer) X(IsShader) X(IsTexture) X(LinkProgram) \
    X(PauseTransformFeedback) X(PixelStorei) X(ReadBuffer) X(ReadPixels) \
    X(ResumeTransformFeedback) X(Scissor) X(ShaderSource) X(TexImage2D) X(TexImage3D) \
    X(TexParameterf) X(TexParameteri) X(TexSubImage2D) X(TexSubImage3D) X(Uniform1f) \
    X(Uniform1fv) X(Uniform1i) X(Uniform1iv) X(Uniform1uiv) X(Uniform2fv) X(Uniform2iv) \
    X(Uniform2uiv) X(Uniform3f) X(Uniform3fv) X(Uniform3iv) X(Uniform3uiv) X(Uniform4f) \
    X(Uniform4fv) X(Uniform4iv) X(Uniform4uiv) X(UniformMatrix2fv) X(UniformMatrix2x3fv) \
    X(UniformMatrix2x4fv) X(UniformMatrix3fv) X(UniformMatrix3x2fv) X(UniformMatrix3x4fv) \
    X(UniformMatrix4fv) X(UniformMatrix4x2fv) X(UniformMatrix4x3fv) X(UseProgram) \
    X(VertexAttribDivisor) X(VertexAttribPointer) X(Viewport)
/* clang-format on */

#define DECLARE(name) IMPORT(name) __typeof__(*((GladGLContext *)0)->name) fk_page_gl_##name;
EACH_FUNCTION(DECLARE)

/* The text lasts until the next call for a vendor or a renderer. */
static const GLubyte *get_string(GLenum name)
{
    static char text[256];
    if (name == GL_VERSION)
        return (const GLubyte *)(fk_page_version() == 2 ? "OpenGL ES 3.0 (WebGL 2.0)"
                                                        : "OpenGL ES 2.0 (WebGL 1.0)");
    if (name == GL_EXTENSIONS)
        return (const GLubyte *)"";
    fk_page_copy_string(name, sizeof text, text);
    return (const GLubyte *)text;
}

fk_gl_function fk_webgl_load(const char *name)
{
    return strcmp(name, "glGetString") == 0 ? (fk_gl_function)get_string : NULL;
}

int gladLoadGLES2Context(GladGLContext *gl, GLADloadfunc load)
{
    (void)load;
    gl->ES_VERSION_2_0 = true;
    gl->ES_VERSION_3_0 = fk_page_version() == 2;
    gl->GetString = get_string;
#define FILL(name) gl->name = fk_page_gl_##name;
    EACH_FUNCTION(FILL)
    return true;
}

int gladLoadGLContext(GladGLContext *gl, GLADloadfunc load)
{
    return gladLoadGLES2Context(gl, load);
}

void fk_webgl_enable_extensions(GladGLContext *gl)
{
    if (!gl->ES_VERSION_3_0) {
        gl->OES_texture_float = fk_page_enable("OES_texture_float");
        gl->OES_texture_half_float = fk_page_enable("OES_texture_half_float");
        gl->EXT_draw_buffers = fk_page_enable("WEBGL_draw_buffers");
        gl->ANGLE_instanced_arrays = fk_page_enable("ANGLE_instanced_arrays");
        gl->OES_vertex_array_object = fk_page_enable("OES_vertex_array_object");
        fk_page_enable("EXT_blend_minmax");
        fk_page_enable("OES_standard_derivatives");
        fk_page_enable("EXT_shader_texture_lod");
    }
    gl->EXT_texture_filter_anisotropic = fk_page_enable("EXT_texture_filter_anisotropic");
    gl->EXT_clip_control = fk_page_enable("EXT_clip_control");

    /* Whether a format can then be drawn to is found by a probe. */
    fk_page_enable(gl->ES_VERSION_3_0 ? "EXT_color_buffer_float" : "WEBGL_color_buffer_float");
    fk_page_enable("EXT_color_buffer_half_float");
    fk_page_enable("EXT_float_blend");
}
