#include "codegen/padding.h"

/* The second row of a vector that is packed, for one, lies along no axis. */
static bool has_place(const Grid *grid, int slot)
{
    int reached = 0;
    for (int axis = 0; axis < grid->rank; axis++)
        reached += fk_slot_offset(grid, slot, axis) * grid->steps[axis];
    return reached == slot;
}

static bool is_beyond(const Grid *grid, int slot, int axis)
{
    return fk_slot_offset(grid, slot, axis) >= grid->sizes[axis];
}

bool fk_holds_elements(const Grid *grid, int slot)
{
    for (int axis = 0; axis < grid->rank; axis++) {
        if (is_beyond(grid, slot, axis))
            return false;
    }
    return has_place(grid, slot);
}

bool fk_is_written(Padding padding, int slot)
{
    const Grid *grid = padding.grid;
    for (int axis = 0; axis < grid->rank; axis++) {
        if (is_beyond(grid, slot, axis) && fk_is_fixed_axis(padding.code, grid, axis))
            return false;
    }
    return has_place(grid, slot);
}

static bool may_be_ragged_along(Padding padding, int axis)
{
    const Grid *grid = padding.grid;
    bool has_rest = grid->sizes[axis] % grid->blocks[axis];
    if (fk_is_fixed_axis(padding.code, grid, axis))
        return has_rest && grid->texels[axis] > 1;
    return padding.has_many_slots ? has_rest : grid->blocks[axis] > 1;
}

bool fk_may_be_ragged(Padding padding)
{
    for (int axis = 0; axis < padding.grid->rank; axis++) {
        if (may_be_ragged_along(padding, axis))
            return true;
    }
    return false;
}

bool fk_may_have_spare(Padding padding)
{
    const Grid *grid = padding.grid;
    return grid->texel_count < grid->width * grid->height ||
           (padding.code->module->uniform_sizes && grid->layout != FK_LAYOUT_IMAGE);
}

const char *fk_within_axis(Padding padding, const Indices *texel, int slot, int axis)
{
    Code *code = padding.code;
    const Grid *grid = padding.grid;
    int offset = fk_slot_offset(grid, slot, axis);
    if (!offset || !may_be_ragged_along(padding, axis))
        return NULL;
    if (!fk_is_fixed_axis(code, grid, axis))
        return FORMAT(code, "%s * %d + %d < %s", texel->axes[axis], grid->blocks[axis], offset,
                      fk_size_text(code, &grid->sizes[axis]));
    if (offset < grid->sizes[axis] % grid->blocks[axis])
        return NULL;
    return FORMAT(code, "%s < %d", texel->axes[axis], grid->texels[axis] - 1);
}

/* A flat grid's lanes have the count of elements already, which saves reading another uniform. */
const char *fk_within_tensor(Padding padding, const char *number)
{
    Code *code = padding.code;
    const Grid *grid = padding.grid;
    if (code->module->uniform_sizes && grid->is_flat && grid->texel_count)
        return FORMAT(code, "%s * %d < %s", number, grid->lanes,
                      fk_size_text(code, &grid->sizes[0]));
    return FORMAT(code, "%s < %s", number, fk_size_text(code, &grid->texel_count));
}
