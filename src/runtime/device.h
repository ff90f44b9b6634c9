/* A device, inside the runtime. */
#ifndef FK_RUNTIME_DEVICE_H
#define FK_RUNTIME_DEVICE_H

#include "exec/copies.h"

/* Each part knows only those above it. */
struct fk_device {
    Gpu gpu;
    Generator generator;
    Executor executor;
    LayoutCopier copier;
};

#endif
