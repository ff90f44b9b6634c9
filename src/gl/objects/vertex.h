/* The vertex stage, which all of a device's programs share.
 *
 * Its attribute holds a corner's position and its TexCoords. llvmpipe makes machine code for the
 * vertex shader of each program anew, which is a quarter of a small kernel's compile. There the
 * stage is a program of its own, and a pipeline joins it to each fragment program. */
#ifndef FK_GL_OBJECTS_VERTEX_H
#define FK_GL_OBJECTS_VERTEX_H

#include "gl/context/driver.h"

#define VERTEX_ATTRIBUTE "corner"

typedef struct VertexStage {
    GLuint shader; /* without HAS_SEPARATE_STAGES */
    /* With it. ES wants the two stages of a pipeline to agree exactly in their varyings. */
    GLuint with_coordinates, without_coordinates;
} VertexStage;

/* A fault that GL does not flag shows in the first program that uses the stage. */
bool fk_vertex_stage_create(VertexStage *stage, Driver *driver, fk_error *error);
void fk_vertex_stage_destroy(VertexStage *stage, const Driver *driver);

/* Whether GL no longer knows a stage that was created. A lost context knows no object, and that is
 * all that a browser shows at first of a GPU process that has ended. */
bool fk_vertex_stage_is_gone(const VertexStage *stage, const Driver *driver);

/* A new pipeline of the stage and a linked, separable fragment program. */
GLuint fk_vertex_stage_join(const VertexStage *stage, const Driver *driver, GLuint fragment);

/* A new shader, of which nothing has been asked. */
GLuint fk_start_shader(const Driver *driver, GLenum stage, const char *text);

#endif
