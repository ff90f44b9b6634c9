/* A device, inside the runtime. */
#ifndef FK_RUNTIME_DEVICE_H
#define FK_RUNTIME_DEVICE_H

#include "exec/sharing.h"
#include "exec/watch.h"
#include "gl/context/context.h"
#include "gl/context/state.h"
#include "gl/objects/framebuffer.h"
#include "gl/objects/pool.h"
#include "gl/objects/program.h"
#include "gl/objects/queries.h"
#include "gl/objects/vertex.h"
#include "gl/probe.h"

struct fk_device {
    fk_allocator allocator;
    Context context;
    Driver driver;
    GlState state;
    Framebuffers framebuffers;
    GlProgram *programs; /* the most recently acquired first */
    Families families;
    VertexShader vertex_shader;
    Pool pool;
    DrawQueries queries;
    Watches watches;
    bool draws_are_conditional; /* during this call */
    fk_error *error;            /* of the call that has entered the device, or NULL */

    fk_limits limits; /* the driver's, as lowered by probes and by the caller */
    size_t draw_budget;
    Probes probes;
    bool software;
    char vendor[128], renderer[256], version[256];

    fk_registry *registry;           /* the built-in routines, once a kernel has needed them */
    fk_kernel *copies[FK_INT32 + 1]; /* for changing a tensor's layout, by dtype */
    fk_device_stats stats;
    uint64_t last_stamp;
    /* For every shader; tests set them, to show that results stay the same. */
    bool minify, uniform_sizes;
};

/* Opens a public call: false if the error is already set, or if the handle is NULL. */
bool fk_check_handle(const void *handle, const char *what, fk_error *error);

/* All GL calls are made between these two, which do not nest. A lost context makes GL fail in
 * many guises, so if `error` is set in between, leaving checks for that and corrects it. */
bool fk_device_enter(fk_device *device, fk_error *error);
void fk_device_leave(fk_device *device);

/* The built-in routines, loaded when they are first asked for. */
const fk_registry *fk_device_registry(fk_device *device, fk_error *error);

/* Zeroed. */
void *fk_device_allocate(fk_device *device, size_t count, size_t size, fk_error *error);
void fk_device_release(fk_device *device, void *memory);

#endif
