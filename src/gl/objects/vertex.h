/* The vertex shader, which all of a device's programs share.
 *
 * Its attribute holds a corner's position and its TexCoords. llvmpipe makes machine code for the
 * vertex shader of each program anew, which is a quarter of a small kernel's compile. There it
 * is a program of its own, and a pipeline joins it to each fragment program. */
#ifndef FK_GL_OBJECTS_VERTEX_H
#define FK_GL_OBJECTS_VERTEX_H

#include "gl/context/driver.h"

#define VERTEX_ATTRIBUTE "corner"

enum { MAX_VERTEX_TEXT_BYTES = 256 };

typedef struct VertexShader {
    GLuint shader; /* without HAS_SEPARATE_PROGRAMS */
    /* With it. ES wants the two programs of a pipeline to agree exactly in their varyings. */
    GLuint with_coordinates, without_coordinates;
} VertexShader;

/* A fault that GL does not flag shows in the first program that uses it. */
bool fk_vertex_shader_create(VertexShader *vertex, Driver *driver, fk_error *error);
void fk_vertex_shader_destroy(VertexShader *vertex, const Driver *driver);

/* Whether GL no longer knows one that was created. A lost context knows no object, and that is
 * all that a browser shows at first of a GPU process that has ended. */
bool fk_vertex_shader_is_gone(const VertexShader *vertex, const Driver *driver);

/* A new pipeline of the vertex shader and a linked, separable fragment program. */
GLuint fk_vertex_shader_join(const VertexShader *vertex, const Driver *driver, GLuint fragment);

/* Without coordinates, TexCoords is a plain global. */
void fk_write_vertex_shader(const Driver *driver, bool with_coordinates,
                            char text[MAX_VERTEX_TEXT_BYTES]);

/* The first line of a shader in the driver's target. */
const char *fk_version_line(const Driver *driver);

/* A new shader, of which nothing has been asked. */
GLuint fk_start_shader(const Driver *driver, GLenum type, const char *text);

#endif
