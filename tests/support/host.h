/* Playing the host: a GL context of the test's own, and a loader through which the runtime's GL
 * calls can be counted and made to fail. */
#ifndef FK_TESTS_SUPPORT_HOST_H
#define FK_TESTS_SUPPORT_HOST_H

#include <glad/gl.h>

/* A test of src/gl has glad's declarations of EGL, which clash with these. */
#ifndef GLAD_EGL_H_
#include <EGL/egl.h>
#include <EGL/eglext.h>
#endif

#include "support/handles.h"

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

/* How a driver tells of a lost context: by an error of either code, which it gives only once; only
 * when asked for its reset status; or not at all, as a browser whose GPU process has just ended. */
typedef enum Fault {
    OUT_OF_MEMORY,
    LOSS_FLAGGED,
    LOSS_FLAGGED_BY_WEBGL,
    LOSS_UNFLAGGED,
    LOSS_UNTOLD
} Fault;

/* What comes of a program binary that the driver is given. */
typedef enum BinaryFate {
    BINARY_WORKS,
    BINARY_UNLINKED,
    BINARY_OF_UNKNOWN_FORMAT,
    BINARY_WITHOUT_MEMORY, /* It links all the same. */
    BINARY_FAILS_TO_DRAW,
    BINARY_SKIPPED, /* Its draws do nothing. */
    BINARY_LOSES_CONTEXT
} BinaryFate;

typedef struct Mock {
    const char *hidden_extensions[4];
    const char *renderer;
    bool poses_as_es2; /* that can draw to floats, as WebGL 1 can and Mesa's own cannot */
    bool no_highp, float_integers;
    bool ignores_empty_uploads, ignores_copies;
    bool no_red_reads, no_float_reads;
    bool no_red_targets, no_float_targets; /* Their framebuffers are incomplete. */
    bool drops_draws, denies_draws;        /* The second draws, but its queries count nothing. */
    size_t dropped_draw, abandoned_draw;   /* Counted from 1. The second stops half way. */
    const char *rejected_text;   /* A fragment shader with this fails to compile, at that line. */
    const char *skipped_text;    /* One with this compiles, but its draws do nothing. */
    const char *also_in_skipped; /* If this is set, it needs both. */
    int pixel_bits;              /* A framebuffer with more is incomplete. */
    bool no_vertex_textures;     /* Such a vertex shader does not compile. */
    bool no_float_blending, no_extremes; /* Asking for either is an error. */
    bool ignores_blending;
    bool is_busy; /* No fence is reached. */
    bool computes_in_halves;
    bool skews_thin_draws; /* Along them, varyings are off by a thousandth. */
    BinaryFate binary_fate;
    bool withholds_binaries; /* Asking for one is an error. */
    GLenum texture_error, draw_error, read_error, copy_error;

    /* `fault` strikes at this one of the calls that do real work, counted from 1. */
    size_t failing_call;
    Fault fault;
    bool lost; /* Then such calls do nothing, and questions get zeros. */

    size_t creations; /* of GL objects, and of the storage of textures */
    size_t calls, compiles, draws, skipped_draws, reads, flushes;
    size_t binaries; /* that it has been given */
    size_t waits;    /* calls that wait for earlier draws */
    size_t answers;  /* of queries, among them */
    long live_objects;
} Mock;

extern Mock mock;

/* At once, between calls. */
void strike(Fault fault);

fk_gl_function load_mock(const char *name);

#endif
