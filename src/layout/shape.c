/* Shapes, and the tiling that each layout lays over one. */
#include "layout/layout.h"

#include <stdint.h>
#include <stdio.h>
#include <string.h>

size_t fk_shape_count(fk_shape shape)
{
    size_t count = 1;
    for (int axis = 0; shape.dims && axis < shape.rank; axis++) {
        size_t size = (size_t)shape.dims[axis];
        count = size && count > SIZE_MAX / size ? SIZE_MAX : count * size;
    }
    return count;
}

bool fk_shape_equal(fk_shape a, fk_shape b)
{
    if (!a.dims || !b.dims)
        return a.dims == b.dims;
    if (a.rank != b.rank)
        return false;
    for (int axis = 0; axis < a.rank; axis++)
        if (a.dims[axis] != b.dims[axis])
            return false;
    return true;
}

bool fk_spec_equal(const fk_spec *a, const fk_spec *b)
{
    return fk_shape_equal(a->shape, b->shape) && a->dtype == b->dtype && a->layout == b->layout &&
           a->storage == b->storage && a->width == b->width && a->height == b->height &&
           a->format == b->format && a->external == b->external;
}

bool fk_broadcasts(fk_shape input, fk_shape output)
{
    if (input.rank > output.rank)
        return false;
    for (int back = 1; back <= input.rank; back++) {
        int size = input.dims[input.rank - back];
        if (size != 1 && size != output.dims[output.rank - back])
            return false;
    }
    return true;
}

ShapeText fk_shape_text(fk_shape shape)
{
    ShapeText result = {"["};
    size_t used = 1;
    for (int axis = 0; shape.dims && axis < shape.rank && axis < FK_MAX_RANK; axis++)
        used += (size_t)snprintf(result.text + used, sizeof result.text - used, "%s%d",
                                 axis ? ", " : "", shape.dims[axis]);
    result.text[used] = ']';
    return result;
}

static int product(fk_shape shape, int from, int to)
{
    int result = 1;
    for (int axis = from; axis < to; axis++)
        result *= shape.dims[axis];
    return result;
}

static int blocks_in(int size, int block)
{
    return size / block + (size % block != 0);
}

int fk_quad_axis(fk_layout layout, fk_shape shape)
{
    if (fk_layout_is_quads(layout))
        return ((int)layout - FK_LAYOUT_INTERNAL) % FK_MAX_RANK;
    if (layout == FK_LAYOUT_IMAGE)
        return 2;
    if (layout != FK_LAYOUT_PACKED4 || shape.rank == 0)
        return -1;
    int axis = shape.rank - 1;
    while (axis > 0 && shape.dims[axis] == 1)
        axis--;
    return shape.dims[axis] % QUAD == 0 || product(shape, 0, axis) == 1 ? axis : -1;
}

static void lay_quads(const fk_spec *spec, Tiling *tiling)
{
    int axis = fk_quad_axis(spec->layout, spec->shape);
    if (product(spec->shape, axis + 1, spec->shape.rank) == 1) {
        tiling->column_axis = axis;
        tiling->block_columns = QUAD;
    } else {
        tiling->row_axis = axis;
        tiling->column_axis = axis + 1;
        tiling->block_rows = QUAD;
    }
}

Tiling fk_tiling(const fk_spec *spec)
{
    int rank = spec->shape.rank;
    Tiling tiling = {.block_rows = 1, .block_columns = 1};
    switch (spec->layout) {
    case FK_LAYOUT_PACKED:
        tiling.row_axis = rank > 2 ? rank - 2 : 0;
        tiling.column_axis = rank > 1 ? rank - 1 : 0;
        tiling.block_rows = tiling.block_columns = 2;
        break;
    case FK_LAYOUT_IMAGE:
        tiling.column_axis = 2;
        tiling.block_columns = 4;
        break;
    case FK_LAYOUT_PACKED4: tiling.block_columns = 4; break;
    default:
        if (fk_layout_is_quads(spec->layout))
            lay_quads(spec, &tiling);
    }
    tiling.batches = product(spec->shape, 0, tiling.row_axis);
    tiling.rows = product(spec->shape, tiling.row_axis, tiling.column_axis);
    tiling.columns = product(spec->shape, tiling.column_axis, rank);
    tiling.texel_rows = blocks_in(tiling.rows, tiling.block_rows);
    tiling.texel_columns = blocks_in(tiling.columns, tiling.block_columns);
    tiling.texels = tiling.batches * tiling.texel_rows * tiling.texel_columns;
    int layers = fk_layout_layers(spec->layout);
    if (layers > 1 && tiling.texels) {
        int rows = spec->shape.dims[rank - 2];
        tiling.texels = tiling.texels / rows * blocks_in(rows, layers);
    }
    tiling.lanes = tiling.block_rows * tiling.block_columns;
    return tiling;
}

int fk_channel_count(const fk_spec *spec)
{
    if (spec->layout == FK_LAYOUT_IMAGE && spec->shape.dims[2])
        return spec->shape.dims[2];
    return spec->layout == FK_LAYOUT_UNPACKED ? 1 : QUAD;
}

long fk_tiling_element(const Tiling *tiling, long texel, int lane)
{
    if (texel < 0 || texel >= tiling->texels || lane < 0 || lane >= tiling->lanes)
        return -1;
    long line = texel / tiling->texel_columns;
    long batch = line / tiling->texel_rows;
    long row = line % tiling->texel_rows * tiling->block_rows + lane / tiling->block_columns;
    long column =
        texel % tiling->texel_columns * tiling->block_columns + lane % tiling->block_columns;
    if (row >= tiling->rows || column >= tiling->columns)
        return -1;
    return (batch * tiling->rows + row) * tiling->columns + column;
}

long fk_element_in(const fk_spec *spec, long texel, int layer, int lane)
{
    int layers = fk_layout_layers(spec->layout), dims[FK_MAX_RANK], rank = spec->shape.rank;
    if (layers == 1) {
        Tiling tiling = fk_tiling(spec);
        return fk_tiling_element(&tiling, texel, lane);
    }
    /* A layer lies as a tensor of its own rows would. */
    memcpy(dims, spec->shape.dims, (size_t)rank * sizeof *dims);
    long rows = dims[rank - 2], columns = dims[rank - 1];
    long own_rows = dims[rank - 2] = blocks_in(dims[rank - 2], layers);
    fk_layout layout = fk_layout_quads(fk_quad_axis(spec->layout, spec->shape), 1);
    long own = fk_element_in(&(fk_spec){.shape = {dims, rank}, .layout = layout}, texel, 0, lane);
    long row = own / columns % own_rows * layers + layer;
    return own < 0 || row >= rows
               ? -1
               : (own / columns / own_rows * rows + row) * columns + own % columns;
}

int fk_block_size(const fk_spec *spec, int axis)
{
    int from_end = spec->shape.rank - axis;
    if (spec->layout == FK_LAYOUT_PACKED)
        return from_end <= 2 ? 2 : 1;
    if (axis == fk_quad_axis(spec->layout, spec->shape))
        return QUAD;
    return from_end == 2 ? fk_layout_layers(spec->layout) : 1;
}

int fk_texel_shape(const fk_spec *spec, int dims[FK_MAX_RANK])
{
    int rank = spec->shape.rank;
    if (rank == 0) {
        dims[0] = 1;
        return 1;
    }
    int quad_axis = fk_quad_axis(spec->layout, spec->shape);
    if (spec->layout == FK_LAYOUT_PACKED4 && quad_axis < 0)
        return 0;
    for (int axis = 0; axis < rank; axis++)
        dims[axis] = blocks_in(spec->shape.dims[axis], fk_block_size(spec, axis));
    return rank;
}

Dims fk_dims_from(fk_shape shape)
{
    Dims dims = {.rank = shape.rank};
    for (int axis = 0; axis < shape.rank; axis++)
        dims.sizes[axis] = shape.dims[axis];
    return dims;
}
