/* Generating shaders for one device. */
#ifndef FK_DISPATCH_GENERATOR_H
#define FK_DISPATCH_GENERATOR_H

#include <fragkit/generate.h>

#include "layout/profile.h"

typedef struct Generator {
    const DeviceProfile *profile;
    fk_allocator allocator;
    fk_registry *built_ins; /* once something has needed them */
    size_t generations;
    /* For every dispatch; tests set them, to show that results stay the same. */
    bool minify, uniform_sizes;
} Generator;

/* Loads them when they are first asked for. */
const fk_registry *fk_generator_built_ins(Generator *generator, fk_error *error);

/* With nothing in it but the device's settings. */
fk_generate_desc fk_generator_desc(const Generator *generator);

/* As fk_generate_real, and counts. */
fk_shader *fk_generator_run(Generator *generator, const fk_generate_desc *desc, unsigned restraints,
                            fk_error *error);

void fk_generator_free(Generator *generator);

#endif
