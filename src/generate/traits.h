/* What the runtime and graphs need to know of a shader, beyond its public reflection. */
#ifndef FK_GENERATE_TRAITS_H
#define FK_GENERATE_TRAITS_H

#include <fragkit/generate.h>

#include "glsl/tree/fault.h"
#include "glsl/tree/restraints.h"

typedef struct ShaderTraits {
    bool takes_indices, has_blocks;
    bool reads_shapes;      /* It may depend on a rank or a size of its tensors. */
    double loop_iterations; /* The most that one element takes, or infinity. */
    /* For each input: it is read otherwise than as A(), so no stage could stand in for it. */
    const bool *input_is_indexed;
    bool has_bypass;                        /* passes/fit/bypass.c */
    unsigned restraints, useful_restraints; /* that it has; that could make it smaller */

    Doubts doubts; /* of a real shader */
    /* Of a checker */
    bool has_costly_lanes; /* It would compile much faster with one element a fragment. */
    int report_words, words_per_draw;
    const FaultText *sites;
    size_t site_count;
} ShaderTraits;

/* `shader` is one that fk_generate returned, not a copy. */
const ShaderTraits *fk_shader_traits(const fk_shader *shader);

#endif
