/* What the runtime and graphs need to know of a shader, beyond its public reflection. */
#ifndef FK_GENERATE_TRAITS_H
#define FK_GENERATE_TRAITS_H

#include <fragkit/generate.h>

typedef struct ShaderTraits {
    bool takes_indices;
    bool reads_shapes;      /* It may depend on a rank or a size of its tensors. */
    double loop_iterations; /* The most that one element takes, or infinity. */
    /* For each of the shader's inputs: it is read otherwise than as A(), so no stage could stand in
     * for it. */
    const bool *input_is_indexed;
} ShaderTraits;

/* `shader` is one that fk_generate returned, not a copy. */
const ShaderTraits *fk_shader_traits(const fk_shader *shader);

#endif
