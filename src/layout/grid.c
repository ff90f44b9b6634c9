#include "layout/grid.h"

static int at_least_1(int size)
{
    return size > 0 ? size : 1;
}

static void number_slots(Grid *grid, const fk_spec *spec)
{
    for (int axis = grid->rank - 1, step = 1; axis >= 0; axis--) {
        bool has_all_lanes = grid->is_flat || !spec->shape.rank;
        int block = grid->blocks[axis] = has_all_lanes ? grid->lanes : fk_block_size(spec, axis);
        bool counts_layers = grid->layers > 1 && axis == grid->rank - 2;
        grid->steps[axis] = counts_layers ? grid->lanes : step;
        step *= counts_layers ? 1 : block;
        if (block == QUAD && !counts_layers)
            grid->quad_axis = axis;
    }
}

Grid fk_grid(const fk_spec *spec)
{
    Tiling tiling = fk_tiling(spec);
    Grid grid = {.layout = spec->layout,
                 .lanes = tiling.lanes,
                 .layers = fk_layout_layers(spec->layout),
                 .quad_axis = -1,
                 .texel_count = tiling.texels,
                 .width = spec->width,
                 .height = spec->height,
                 .split = -1};
    grid.rank = fk_texel_shape(spec, grid.texels);
    grid.is_flat = grid.rank == 0;
    grid.is_one_layer = grid.layers == 1;
    for (int axis = 0; axis < grid.rank; axis++) {
        /* An empty tensor's other sizes may be too large to multiply. */
        grid.sizes[axis] = tiling.texels && spec->shape.rank ? spec->shape.dims[axis] : 1;
        grid.texels[axis] = tiling.texels ? grid.texels[axis] : 1;
    }
    if (grid.is_flat) {
        grid.rank = 1;
        grid.sizes[0] = at_least_1(tiling.columns);
        grid.texels[0] = at_least_1(tiling.texels);
    }
    number_slots(&grid, spec);
    for (int axis = grid.rank, row = 1; axis >= 0;
         row *= axis ? grid.texels[axis - 1] : 1, axis--) {
        if (row == grid.width)
            grid.split = axis;
    }
    return grid;
}

Grid fk_flat_grid(const Grid *grid)
{
    Grid flat = *grid;
    flat.is_flat = true;
    flat.rank = flat.steps[0] = 1;
    flat.sizes[0] = (int)fk_grid_elements(grid);
    flat.texels[0] = at_least_1(grid->texel_count);
    flat.blocks[0] = grid->lanes;
    flat.quad_axis = 0;
    flat.split = -1;
    return flat;
}
