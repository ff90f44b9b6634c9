/* Runs many small pieces of GLSL on one set of tensors, and compares each with the CPU. A uniform
 * picks the piece, so that a scene is compiled only once for each target. */
#ifndef FK_TESTS_PROBES_H
#define FK_TESTS_PROBES_H

#include "support/support.h"

enum { SCENE_INPUTS = 4 };

/* The inputs A, B, C and D hold 1, 2, 3 and so on. The output has A's shape, and the others
 * broadcast to it. */
typedef struct Scene {
    fk_shape shapes[SCENE_INPUTS];
} Scene;

typedef struct Indices {
    int at[FK_MAX_RANK];
    int rank; /* 1 for a scalar, as in the routines */
} Indices;

/* The statements set `result`, a float, or a vec4 if the layout is packed. They may use:
 *   idx, offset      this fragment's indices from toVec, and its number from coordsToOffset
 *   a, b             arrays for indices of A and B
 *   RANK             the length of idx and a
 *   WIDTH, HEIGHT    of the textures of A and the output
 *   DIGITS(m)        the items of idx or a as decimal digits; DIGITS_B(m) those of b
 *   c                the result of getOutputCoords(); C_DIGITS has its members as digits
 *   C_EXCHANGED      its members as a list of arguments, with the last two exchanged */
typedef struct Probe {
    const char *statements;
    double (*expected)(const Scene *scene, Indices element);
    int least_rank, most_rank; /* of A [any] */
} Probe;

void run_probes(const Scene *scene, fk_layout layout, const Probe *probes, size_t count);

/* The size of an axis; 1 for a scalar's only one. */
int size_at(fk_shape shape, int axis);
Indices indices_at(fk_shape shape, int offset);
int offset_of(fk_shape shape, Indices indices);

#endif
