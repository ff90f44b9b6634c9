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

bool fk_is_written(const Code *code, const Grid *grid, int slot)
{
    for (int axis = 0; axis < grid->rank; axis++) {
        if (is_beyond(grid, slot, axis) && fk_is_fixed_axis(code, grid, axis))
            return false;
    }
    return has_place(grid, slot);
}

static bool may_be_ragged_along(const Code *code, const Grid *grid, int axis)
{
    bool has_rest = grid->sizes[axis] % grid->blocks[axis];
    if (fk_is_fixed_axis(code, grid, axis))
        return has_rest && grid->texels[axis] > 1;
    /* With so much in a fragment, shapes that need no guards are worth a text of their own. */
    return grid->layers > 1 && !code->module->block ? has_rest : grid->blocks[axis] > 1;
}

bool fk_may_be_ragged(const Code *code, const Grid *grid)
{
    for (int axis = 0; axis < grid->rank; axis++) {
        if (may_be_ragged_along(code, grid, axis))
            return true;
    }
    return false;
}

bool fk_may_have_spare(const Code *code, const Grid *grid)
{
    return grid->texel_count < grid->width * grid->height ||
           (code->module->uniform_sizes && grid->layout != FK_LAYOUT_IMAGE);
}

Expr *fk_within_axes(Code *code, const Grid *grid, const Indices *texel, int slot)
{
    Expr *within = NULL;
    for (int axis = grid->rank - 1; axis >= 0; axis--) {
        int offset = fk_slot_offset(grid, slot, axis), block = grid->blocks[axis];
        Expr *index = texel->axes[axis];
        if (!offset || !may_be_ragged_along(code, grid, axis))
            continue;
        if (!fk_is_fixed_axis(code, grid, axis)) {
            Expr *size = fk_size(code, &grid->sizes[axis]);
            within = CHAIN(within, AND, OP(fk_scaled(code, index, block, offset), LESS, size));
        } else if (offset >= grid->sizes[axis] % block) {
            within = CHAIN(within, AND, OP(index, LESS, INT(grid->texels[axis] - 1)));
        }
    }
    return within;
}

/* A flat grid's lanes have the count of elements already, which saves reading another uniform. */
Expr *fk_within_tensor(Code *code, const Grid *grid, Expr *number)
{
    if (code->module->uniform_sizes && grid->is_flat && grid->texel_count)
        return OP(OP(number, STAR, INT(grid->lanes)), LESS, fk_size(code, &grid->sizes[0]));
    return OP(number, LESS, fk_size(code, &grid->texel_count));
}
