/* Kernels that are more than one draw of one shader.
 *
 * The runtime first asks for such a kernel's *outline*, cuts the work into *phases*
 * (dispatch/phases.h), and has a shader generated for each from the same text. A phase reaches the
 * generator in the kernel's fk_source, so it can be fused, shared and checked like any kernel. */
#ifndef FK_LINK_PHASE_H
#define FK_LINK_PHASE_H

#include "layout/layout.h"

typedef enum Primitive {
    PRIMITIVE_NONE,
    PRIMITIVE_REDUCE,
    PRIMITIVE_SCAN,
    PRIMITIVE_SCATTER
} Primitive;

typedef enum Combination {
    COMBINE_ADD,
    COMBINE_MUL,
    COMBINE_MIN,
    COMBINE_MAX,
    COMBINE_OWN /* by a function of the kernel's */
} Combination;

/* The words of the annotations. NULL for PRIMITIVE_NONE and COMBINE_OWN. */
const char *fk_primitive_name(Primitive primitive);
const char *fk_combination_name(Combination combination);

/* A scatter numbers its cells in floats, and its phases add an axis at either end. */
enum { MAX_CELLS = 1 << 24, MAX_CELL_RANK = FK_MAX_RANK - 2 };

typedef struct Outline {
    Dims domain;    /* that `process` ranges over; a vector's components lie along one more axis */
    int width;      /* of the first vector that it gives; 1 if it gives only scalars */
    fk_dtype dtype; /* of what it returns */
    bool is_split;  /* Its outputs lie too differently for one draw. */

    Primitive primitive;
    Combination combination;
    unsigned axes; /* of the domain, that are reduced or scanned */
    Dims cells;    /* of a scatter */
} Outline;

static inline bool fk_has_phases(const Outline *outline)
{
    return outline->primitive || outline->is_split;
}

/* The shape of a tensor with a value of this width at each point. */
static inline Dims fk_with_width(Dims points, int width)
{
    if (width > 1)
        points.sizes[points.rank++] = width;
    return points;
}

static inline Dims fk_with_first_axis(Dims dims, int size)
{
    Dims all = {dims.rank + 1, {size}};
    for (int axis = 0; axis < dims.rank; axis++)
        all.sizes[axis + 1] = dims.sizes[axis];
    return all;
}

typedef enum PhaseKind {
    PHASE_MAP,    /* gives what `process` does, as any kernel */
    PHASE_TOTALS, /* combines that along the axes, in parts */
    PHASE_SCAN,   /* combines it from the start of a part up to each element */
    PHASE_PLACE,  /* lists a scatter's cells, counted from 1, and its values */
    PHASE_PASTE   /* may discard, and writes the lane that the draw's number names */
} PhaseKind;

/* The number of a paste's draw that writes all the lanes of a texel, or none. */
enum { ALL_LANES_DRAW = QUAD };

/* A phase's own inputs, which follow the kernel's. */
#define STORED_INPUT "fk_stored" /* If it is there, its values stand in for those of `process`. */
#define CARRY_INPUT "fk_carry"   /* For a scan: the result at the end of each part. */

enum { MOST_STEPS_A_PART = 4096 }; /* More would round badly. */

/* Part p starts at step p * runs * run_length. The last has a step or more, and then idles. */
typedef struct LoopSplit {
    int parts, runs, run_length;
} LoopSplit;

typedef struct fk_phase_ {
    Outline outline;
    PhaseKind kind;
    int only_output;    /* counted from 1; 0 writes all */
    bool is_of_checked; /* The whole kernel is checked, whatever the text of this phase. */

    /* Of totals and scans */
    Dims operands; /* the domain, or that of the stored input */
    unsigned axes;
    LoopSplit split;
    bool keeps_parts; /* They take the place of the innermost of the axes. */

    bool writes_bytes; /* Of a place phase: an int goes in four floats, each with its sign. */
} Phase;

/* The steps that one total takes. */
size_t fk_step_count(const Dims *operands, unsigned axes);

/* The steps of a run that suit the operands' rows: it holds whole rows, or is part of one, where it
 * can. Reads of neighbouring elements then share their fetches. */
int fk_run_length(const Dims *operands, unsigned axes);

/* Whether neighbouring operands go into one total, and not into neighbouring totals. */
bool fk_reduces_rows(const Dims *operands, unsigned axes);

/* -1 if there are none. */
int fk_innermost_axis(unsigned axes);

/* The points that the phase has a value for. */
Dims fk_phase_points(const Phase *phase);

/* Those of the whole kernel's result. */
Dims fk_result_points(const Outline *outline);

#endif
