/* The GLSL that goes between indices and texels, written from a layout's tiling.
 *
 * Indices are pieces of text: names, or expressions in parentheses. The arithmetic is all in
 * integers, up to the last step to a texture coordinate.
 *
 * With uniform sizes, no form is chosen for a size's value, but that an axis of size 1 drops out.
 */
#ifndef FK_CODEGEN_ADDRESS_H
#define FK_CODEGEN_ADDRESS_H

#include "base/text.h"
#include "glsl/tree/tree.h"

/* A tiling, axis by axis. */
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
    int quad_axis; /* that all the lanes run along; -1 if there is none */
    int texel_count;
    int width, height;
    /* The axes from this one on make up exactly one row of the texture, so that no division by
     * the width is needed; -1 if there is no such axis. */
    int split;
} Grid;

Grid fk_grid(const fk_spec *spec); /* (grid.c) */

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

/* What sampling the texture gives, and what a shader writes to it: vec4 or ivec4. */
const Type *fk_texel_type(const fk_spec *spec);

/* A function's text while it is being written. */
typedef struct Code {
    Text text;
    Module *module;
    int temporaries;
} Code;

#define FORMAT(code, ...) fk_format_string((code)->text.job, __VA_ARGS__)

/* A size as a literal, or as a variable that is known by the size's place. (sizes.c) */
const char *fk_size_text(Code *code, const int *size);
const char *fk_inverse_text(Code *code, const int *size); /* 1.0 over it */
const char *fk_derived_size_text(Code *code, int value);  /* a variable of its own */

/* Whether the text may depend on the size of the axis. */
static inline bool fk_is_fixed_axis(const Code *code, const Grid *grid, int axis)
{
    return !code->module->uniform_sizes || (grid->sizes[axis] == 1 && !grid->is_flat) ||
           (grid->layout == FK_LAYOUT_IMAGE && axis == 2);
}

/* With uniform sizes, packed4 is flat whether or not its texels straddle rows. (grid.c) */
const Grid *fk_grid_of_elements(Code *code, const Grid *grid);

typedef struct Indices {
    const char *axes[FK_MAX_RANK];
} Indices;

/* `format` with each axis's number, such as "i%d" or "m[%d]". */
Indices fk_numbered_indices(Code *code, const char *format, int rank);

/* "a, b, c" */
const char *fk_joined(Code *code, const Indices *indices, int count);

/* Appends statements that store the indices in an array. */
void fk_put_indices(Code *code, const char *array, const Indices *indices, int count);

/* Appends statements that take an offset apart, and sets axes `from` to `to` of the indices. */
void fk_unflatten(Code *code, const char *offset, const int *sizes, int from, int to,
                  Indices *indices);

/* Appends statements that find which texel lies at the coordinates, and returns an expression for
 * its row-major number. */
const char *fk_number_texel(Code *code, const Grid *grid, const char *coordinates);

/* Likewise, but returns its indices in the grid. `number` is set if it is given. */
Indices fk_locate_texel(Code *code, const Grid *grid, const char *coordinates, const char **number);

/* The tensor's indices of the element in a slot of the texel. May append statements. */
Indices fk_slot_indices(Code *code, const Grid *grid, fk_shape shape, const Indices *texel,
                        int slot);

/* The indices into `input` that broadcast to the given ones of `output`. */
Indices fk_broadcast_indices(fk_shape input, fk_shape output, const Indices *indices);

/* Appends statements that find a texel of the grid, and returns its texture coordinates. The
 * indices count texels along the lanes' axes, and elements along the others. */
const char *fk_texel_coordinates(Code *code, const Grid *grid, const Indices *indices);

/* Likewise, for the texel that holds an element.
 * `lane`, if given, is set to an expression for the element's lane, or to NULL if that is 0. */
const char *fk_element_coordinates(Code *code, const Grid *grid, fk_shape shape,
                                   const Indices *indices, const char **lane);

/* An element's value from the texel that holds it; `lanes` is the lane's swizzle or index. */
const char *fk_decoded(Code *code, const fk_spec *spec, const char *texel, const char *lanes);

/* The texel to write for a vec4 or an ivec4 of elements. */
const char *fk_encoded(Code *code, const fk_spec *spec, const char *elements);

#endif
