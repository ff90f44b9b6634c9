/* A kernel, inside the runtime. */
#ifndef FK_RUNTIME_KERNEL_H
#define FK_RUNTIME_KERNEL_H

#include "runtime/specialisation.h"

struct fk_kernel {
    fk_device *device;
    KernelDefinition definition;
    Specialisations specialisations;
};

#endif
