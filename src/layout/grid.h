/* A layout's tiling, taken apart by axes. */
#ifndef FK_LAYOUT_GRID_H
#define FK_LAYOUT_GRID_H

#include "layout/layout.h"

typedef struct Grid {
    fk_layout layout;
    /* Texels straddle the tensor's rows, so the grid is that of the tensor flattened to rank 1. */
    bool is_flat;
    int rank;                /* at least 1 */
    int sizes[FK_MAX_RANK];  /* in elements; at least 1 */
    int texels[FK_MAX_RANK]; /* the same, in texels */
    /* A fragment's elements are numbered by slots: the lanes of one layer, then of the next. */
    int blocks[FK_MAX_RANK]; /* how many of them lie along an axis */
    int steps[FK_MAX_RANK];  /* the slots from one of those to the next */
    int lanes, layers;
    int is_one_layer; /* 0 or 1, for a shader to have as a size */
    int quad_axis;    /* that all the lanes run along; -1 if there is none */
    int texel_count;
    int width, height;
    /* The axes from this one on make up exactly one row of the texture, so that no division by
     * the width is needed; -1 if there is no such axis. */
    int split;
} Grid;

Grid fk_grid(const fk_spec *spec);

/* The same texels, as the grid of the tensor flattened to rank 1. For packed4. */
Grid fk_flat_grid(const Grid *grid);

/* 1 for an empty tensor. */
static inline size_t fk_grid_elements(const Grid *grid)
{
    return fk_shape_count((fk_shape){grid->sizes, grid->rank});
}

/* How far along an axis a slot's element lies from the fragment's first. */
static inline int fk_slot_offset(const Grid *grid, int slot, int axis)
{
    return slot / grid->steps[axis] % grid->blocks[axis];
}

/* Whether the lanes of a texel differ along the axis. */
static inline bool fk_is_lane_axis(const Grid *grid, int axis)
{
    return grid->blocks[axis] > 1 && grid->steps[axis] < grid->lanes;
}

/* The length of an array of indices: the rank, but 1 for a scalar. */
static inline int fk_index_rank(fk_shape shape)
{
    return shape.rank ? shape.rank : 1;
}

/* The size of the last axis for 1, the one before for 2; and 1 where there is no such axis. */
static inline int fk_size_from_end(fk_shape shape, int back)
{
    return back <= shape.rank ? shape.dims[shape.rank - back] : 1;
}

#endif
