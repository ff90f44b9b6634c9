/* One generation, from the caller's desc to a module that is ready to be written. */
#ifndef FK_GENERATE_GENERATION_H
#define FK_GENERATE_GENERATION_H

#include "glsl/tree/tree.h"

/* Generates up to the writer, and calls `inspect` with the module, as part of its job: `inspect`
 * may allocate and fail. False if anything failed. */
bool fk_generation_inspect(const fk_generate_desc *desc,
                           void (*inspect)(Module *module, void *user), void *user,
                           fk_error *error);

#endif
