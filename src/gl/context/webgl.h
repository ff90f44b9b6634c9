/* WebGL, presented as the OpenGL ES driver that the rest of the runtime expects. Only a build with
 * Emscripten has the functions. */
#ifndef FK_GL_CONTEXT_WEBGL_H
#define FK_GL_CONTEXT_WEBGL_H

#include <glad/gl.h>

#include <fragkit/runtime.h>

enum {
    GL_UNPACK_FLIP_Y_WEBGL = 0x9240,
    GL_UNPACK_PREMULTIPLY_ALPHA_WEBGL = 0x9241,
    GL_CONTEXT_LOST_WEBGL = 0x9242
};

/* The loader. Its functions list no extension, since WebGL's do nothing until they are enabled. */
fk_gl_function fk_webgl_load(const char *name);

/* Enables those that the runtime can use, and notes them in `gl` under their names in ES. */
void fk_webgl_enable_extensions(GladGLContext *gl);

#endif
