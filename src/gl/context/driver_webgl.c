/* Emscripten's GL functions, with its strings replaced and WebGL's extensions enabled. */
#include <emscripten/em_js.h>
#include <emscripten/html5_webgl.h>
#include <string.h>

#include "gl/context/webgl.h"

enum { GL_UNMASKED_VENDOR = 0x9245, GL_UNMASKED_RENDERER = 0x9246 };

const GLubyte *emscripten_glGetString(GLenum name);

static bool enable(const char *extension)
{
    return emscripten_webgl_enable_extension(emscripten_webgl_get_current_context(), extension);
}

/* clang-format off */
EM_JS(int, fk_webgl_version, (void), { return GL.currentContext.version; })
EM_JS(void, fk_webgl_read_buffer, (GLenum target, GLintptr offset, GLsizeiptr size, void *data), {
    GLctx.getBufferSubData(target, offset, HEAPU8, data >>> 0, size);
})
/* clang-format on */

static void get_buffer_sub_data(GLenum target, GLintptr offset, GLsizeiptr size, void *data)
{
    fk_webgl_read_buffer(target, offset, size, data);
}

/* Emscripten's own string is that of the first context, though a page may have both versions. */
static const char *version(void)
{
    return fk_webgl_version() >= 2 ? "OpenGL ES 3.0 (WebGL 2.0)" : "OpenGL ES 2.0 (WebGL 1.0)";
}

static const GLubyte *unmask(GLenum masked, GLenum unmasked)
{
    return emscripten_glGetString(enable("WEBGL_debug_renderer_info") ? unmasked : masked);
}

static const GLubyte *get_string(GLenum name)
{
    switch (name) {
    case GL_VERSION: return (const GLubyte *)version();
    case GL_VENDOR: return unmask(name, GL_UNMASKED_VENDOR);
    case GL_RENDERER: return unmask(name, GL_UNMASKED_RENDERER);
    default: return (const GLubyte *)"";
    }
}

static const GLubyte *get_string_at(GLenum name, GLuint index)
{
    (void)index;
    return get_string(name);
}

fk_gl_function fk_webgl_load(const char *name)
{
    if (strcmp(name, "glGetString") == 0)
        return (fk_gl_function)get_string;
    if (strcmp(name, "glGetStringi") == 0)
        return (fk_gl_function)get_string_at;
    return (fk_gl_function)emscripten_webgl_get_proc_address(name);
}

/* What WebGL 2 has in its core. Emscripten serves the functions under the core names. */
static void enable_version_1_extensions(GladGLContext *gl)
{
    gl->OES_texture_float = enable("OES_texture_float");
    gl->OES_texture_half_float = enable("OES_texture_half_float");
    enable("EXT_blend_minmax");
    gl->EXT_draw_buffers = enable("WEBGL_draw_buffers");
    gl->ANGLE_instanced_arrays = enable("ANGLE_instanced_arrays");
    gl->OES_vertex_array_object = enable("OES_vertex_array_object");
#define LOAD(name, TYPE) (gl->name = (PFNGL##TYPE##PROC)fk_webgl_load("gl" #name))
    LOAD(DrawBuffers, DRAWBUFFERS);
    LOAD(VertexAttribDivisor, VERTEXATTRIBDIVISOR);
    LOAD(BindVertexArray, BINDVERTEXARRAY);
    LOAD(DeleteVertexArrays, DELETEVERTEXARRAYS);
    LOAD(GenVertexArrays, GENVERTEXARRAYS);
#undef LOAD

    /* For kernels that call dFdx or textureLod. */
    enable("OES_standard_derivatives");
    enable("EXT_shader_texture_lod");
}

void fk_webgl_enable_extensions(GladGLContext *gl)
{
    if (!gl->ES_VERSION_3_0)
        enable_version_1_extensions(gl);
    gl->GetBufferSubData = get_buffer_sub_data;
    gl->EXT_texture_filter_anisotropic = enable("EXT_texture_filter_anisotropic");

    /* Whether a format can then be drawn to is found by a probe. */
    enable(gl->ES_VERSION_3_0 ? "EXT_color_buffer_float" : "WEBGL_color_buffer_float");
    enable("EXT_color_buffer_half_float");
    enable("EXT_float_blend");
}
