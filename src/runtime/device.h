/* A device, inside the runtime. */
#ifndef FK_RUNTIME_DEVICE_H
#define FK_RUNTIME_DEVICE_H

#include "base/error.h"
#include "base/memory.h"
#include "exec/sharing.h"
#include "exec/watch.h"
#include "gl/probe.h"
#include "gl/texels.h"
#include "layout/format.h"

struct fk_device {
    Gpu gpu;
    Families families;
    Watches watches;

    fk_registry *registry;           /* the built-in routines, once a kernel has needed them */
    fk_kernel *copies[FK_INT32 + 1]; /* for changing a tensor's layout, by dtype */
    uint64_t last_stamp;
    /* For every shader; tests set them, to show that results stay the same. */
    bool minify, uniform_sizes;
};

/* The built-in routines, loaded when they are first asked for. */
const fk_registry *fk_device_registry(fk_device *device, fk_error *error);

/* Zeroed. */
void *fk_device_allocate(fk_device *device, size_t count, size_t size, fk_error *error);
void fk_device_release(fk_device *device, void *memory);

#endif
