/* Playing the host: a GL context of the test's own, and a loader through which the runtime's GL
 * calls can be counted and made to fail. */
#ifndef FK_TESTS_RUNTIME_HOST_H
#define FK_TESTS_RUNTIME_HOST_H

#include <glad/gl.h>

#include <EGL/egl.h>
#include <EGL/eglext.h>

#include "runtime/handles.h"

typedef enum HostKind { HOST_ES, HOST_CORE, HOST_COMPATIBILITY } HostKind;

typedef struct Host {
    HostKind kind;
    EGLDisplay display;
    EGLContext context;
    bool version_3; /* ES 3.0 or GL 3.3 */
    fk_device *device;
} Host;

/* The test's own functions, for the host that was opened last. They bypass the mock. */
extern GladGLContext gl;

/* Only ES, where the environment has lowered Mesa's version of it. */
HostKind last_host_kind(void);

#define FOR_EACH_HOST(kind) for (HostKind kind = HOST_ES; kind <= last_host_kind(); kind++)

/* Leaves the context current, and the mock reset. Skips the test if there is none to be had. */
Host open_host(HostKind kind);
void make_current(const Host *host);

/* On the host's context, through the mock. Destroys any earlier one, and all handles. */
fk_device *open_device(Host *host, fk_device_desc desc);

/* Also destroys all handles, and the device. */
void close_host(Host *host);

/* With GL's default parameters, under which it cannot be sampled. It is left bound. */
GLuint host_texture(GLenum internal, int width, int height, GLenum channels, GLenum type,
                    const void *texels);
GLuint host_picture(int width, int height, const void *pixels);

/* RGBA8, in test_memory. */
uint8_t *host_read(GLuint texture, int width, int height);

typedef struct Mock {
    const char *hidden_extensions[4]; /* of an ES 2.0 context */
    bool no_highp, float_integers;
    bool no_red_reads, no_float_reads;
    bool no_red_targets, no_float_targets; /* Their framebuffers are incomplete. */
    bool drops_draws;
    const char *rejected_text; /* A fragment shader with this fails to compile, at that line. */
    GLenum texture_error, draw_error, read_error;

    size_t creations; /* of GL objects, and of the storage of textures */
    size_t compiles, draws, reads;
    long live_objects;
} Mock;

extern Mock mock;

fk_gl_function load_mock(const char *name);

#endif
