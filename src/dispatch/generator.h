/* Generating shaders for one device. */
#ifndef FK_DISPATCH_GENERATOR_H
#define FK_DISPATCH_GENERATOR_H

#include "dispatch/recent.h"
#include "layout/profile.h"

typedef struct Generator {
    const DeviceProfile *profile;
    fk_allocator allocator;
    fk_registry *built_ins; /* once something has needed them */
    RecentShaders recent;
    size_t generations; /* that were asked for */
    /* For every dispatch; tests set them, to show that results stay the same. */
    bool minify, uniform_sizes;
} Generator;

/* Loads them when they are first asked for. */
const fk_registry *fk_generator_built_ins(Generator *generator, fk_error *error);

/* With nothing in it but the device's settings. */
fk_generate_desc fk_generator_desc(const Generator *generator);

/* As fk_generate_real, and counts. Without a kernel of the user's, it may give a recent shader. */
fk_shader *fk_generator_run(Generator *generator, const fk_generate_desc *desc, unsigned restraints,
                            bool is_users, fk_error *error);

void fk_generator_free(Generator *generator);

#endif
