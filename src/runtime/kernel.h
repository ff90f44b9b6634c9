/* A kernel, inside the runtime. */
#ifndef FK_RUNTIME_KERNEL_H
#define FK_RUNTIME_KERNEL_H

#include "base/memory.h"
#include "dispatch/parameters.h"

struct fk_kernel {
    fk_device *device;
    Arena arena;           /* holds the copy of the caller's desc */
    fk_generate_desc desc; /* all but the tensors */
    fk_names inputs;
    bool keeps_layouts; /* It takes every tensor as it lies, flexible or not. */
    Parameters parameters;
    struct Specialisation *specialisations; /* the most recently used first */
    struct Texture **bound;                 /* room for the textures of a run's inputs */
};

#endif
