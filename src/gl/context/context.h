/* A device's GL context: one of our own, which is current only during a call, or the host's. */
#ifndef FK_GL_CONTEXT_CONTEXT_H
#define FK_GL_CONTEXT_CONTEXT_H

#include <fragkit/runtime.h>

#include "gl/context/current.h"

/* In a browser, it stands for the fields that have to do with window systems. */
typedef struct WebGlContext {
    intptr_t own, previous; /* Emscripten's handles */
    unsigned witness;       /* a shader, which does not outlast a loss */
} WebGlContext;

/* A GPU that was opened through GBM. Zeroed, it is closed. */
typedef struct RenderNode {
    int file;
    void *gbm_device;
    void (*destroy_gbm_device)(void *device);
} RenderNode;

typedef struct Context {
    WindowSystems systems;
    Current own;      /* SYSTEM_NONE for a host's context from a system that we cannot ask */
    Current previous; /* the caller's, during a call on a context of our own */
    fk_gl_function (*load)(const char *name);
    void (*destroy)(struct Context *context); /* NULL for the host's */
    void *window;
    RenderNode node;
    WebGlContext webgl;
} Context;

/* A version of GL to ask a window system for. */
typedef struct ApiVersion {
    const char *title;
    bool es;
    int major, minor;
} ApiVersion;

/* `context` starts zeroed. Whatever was current stays so. */
bool fk_context_open(Context *context, const fk_device_desc *desc, fk_error *error);
void fk_context_close(Context *context);

/* What fk_context_open chooses from. They take the first of the versions, up to a NULL, that they
 * can get. */
bool fk_context_open_egl(Context *context, const ApiVersion *const *versions, int adapter,
                         fk_error *error);
bool fk_context_open_glfw(Context *context, const ApiVersion *const *versions, fk_error *error);

/* Sets `load` for our own context, which is EGL's. */
void fk_context_choose_egl_loader(Context *context, const ApiVersion *version);

static inline bool fk_context_is_hosts(const Context *context)
{
    return !context->destroy;
}

/* Makes our own context current until fk_context_leave, or checks that the host's is. */
bool fk_context_enter(Context *context, fk_error *error);
void fk_context_leave(Context *context);

#endif
