/* Scattering: points that are blended into a texture, at places that another texture gives. */
#ifndef FK_GL_POINTS_H
#define FK_GL_POINTS_H

#include "gl/gpu.h"

/* Point i is texel i, row-major, of `places` and of `values`, which have one size. The red of its
 * place is 0 if it is left out, and else 1 + its cell. It goes to texel
 * (i / POINTS_A_CHUNK % copies) * cells + cell of `totals`, whose width is a power of two.
 * All three are R32F or RGBA32F, and cells * copies is at most 2^24. */
typedef struct PointDraw {
    Texture *places, *values, *totals;
    int count, cells, copies;
    Blend blend;
} PointDraw;

/* The total of no points. */
float fk_blend_identity(Blend blend);

/* The totals start as the identity, and a NaN reaches its total in every blend. fk_probe_blending
 * tells whether the device can do this. */
bool fk_draw_points(Gpu *gpu, const PointDraw *draw, fk_error *error);

#endif
