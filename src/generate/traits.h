/* What the runtime and graphs need to know of a shader, beyond its public reflection. */
#ifndef FK_GENERATE_TRAITS_H
#define FK_GENERATE_TRAITS_H

#include <fragkit/generate.h>

#include "glsl/tree/fault.h"
#include "glsl/tree/restraints.h"
#include "link/phase.h"

typedef struct InputUse {
    bool is_indexed; /* It is read otherwise than as A(), so no stage could stand in for it. */
    bool is_vector;  /* A() gives all of its last axis. */
} InputUse;

typedef struct ShaderTraits {
    /* Of the last kernel. If that has phases and was given none, this is no shader: it has no text,
     * its outputs have only shapes and dtypes, and its loops are those of one step: a call of
     * process, and one of the combiner. */
    Outline outline;
    bool is_outline;
    bool is_light;       /* Of an outline: a step costs little more than a read. */
    bool combiner_loops; /* Likewise */
    bool is_plain;       /* Its kernels compute an element, from elements at the same position. */
    bool is_by_points;   /* A call gives whole vectors to a texel. */

    bool takes_indices, has_blocks;
    bool reads_texels; /* It finds a place once for all the lanes, so uniform sizes cost it little.
                        */
    bool reads_shapes; /* It may depend on a rank or a size of its tensors. */
    double loop_iterations; /* The most that one element takes, or infinity. */
    double operations;      /* Likewise under `max_operations`, and else 0. */
    const InputUse *input_uses;
    const char *row_uniform; /* A float to set to the first row that is drawn to; or NULL. */
    bool has_bypass;         /* passes/fit/bypass.c */
    unsigned restraints, useful_restraints; /* that it has; that could make it smaller */

    Doubts doubts; /* of a real shader */
    /* Of a checker */
    bool has_costly_lanes; /* It would compile much faster with one element a fragment. */
    int report_words, words_per_draw;
    const FaultText *sites;
    size_t site_count;
} ShaderTraits;

/* The numbers in a parameter of the reflection. */
static inline size_t fk_scalar_count(const fk_parameter *type)
{
    return (size_t)type->rows * (size_t)type->columns *
           (size_t)(type->array_length ? type->array_length : 1);
}

/* `shader` is one that fk_generate returned, not a copy. */
const ShaderTraits *fk_shader_traits(const fk_shader *shader);

#endif
