/* One generation, from the caller's desc to a module that is ready to be written. */
#ifndef FK_GENERATE_GENERATION_H
#define FK_GENERATE_GENERATION_H

#include "glsl/tree/tree.h"

/* What the runtime asks of a generation, beyond its desc: see checker.h. */
typedef struct Purpose {
    bool is_tried; /* It will get a trial draw. */
    unsigned restraints;
    bool defers_faults;
    Doubts watched;   /* If there are any, the shader is a checker for them. */
    bool is_unpacked; /* The checker takes one element a fragment, however the outputs lie. */
    const char *const *labels;
    const Range *bounds; /* With these, the generation ends once it knows its doubts. */
    size_t pass_limit;   /* If it is not 0, the module goes through only so many passes. */
} Purpose;

/* That of the runtime's shader for the results. It leaves a `check` of the desc to the checker. */
Purpose fk_real_purpose(fk_generate_desc *desc, unsigned restraints);

/* Generates up to the writer, and calls `inspect` with the module, as part of its job: `inspect`
 * may allocate and fail. False if anything failed. */
bool fk_generation_inspect(const fk_generate_desc *desc, Purpose purpose,
                           void (*inspect)(Module *module, void *user), void *user,
                           fk_error *error);

#endif
