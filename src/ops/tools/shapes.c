/* Building shapes, reading lists of sizes, and selecting and moving elements. */
#include "ops/tools/shapes.h"

void fk_dims_append(Op *op, Dims *dims, int64_t size)
{
    if (dims->rank == FK_MAX_RANK)
        fk_op_fail(op, FK_ERROR_LIMIT, "the result's rank is beyond the limit of %d", FK_MAX_RANK);
    dims->sizes[dims->rank++] = fk_op_size(op, size);
}

Ints fk_op_list(Op *op, const char *name, int index, int moved)
{
    if (op->opset >= moved && fk_op_has(op, name))
        fk_op_fail(op, FK_ERROR_ARGUMENT, "from opset %d, '%s' is input %d and no attribute", moved,
                   name, index);
    if (op->opset >= moved)
        return fk_op_input_ints(op, index);
    if (fk_op_input(op, index))
        fk_op_fail(op, FK_ERROR_ARGUMENT, "'%s' is not an input before opset %d", name, moved);
    return fk_op_ints(op, name);
}

Ints fk_op_needed_list(Op *op, const char *name, int index, int moved)
{
    Ints list = fk_op_list(op, name, index, moved);
    if (!list.items)
        fk_op_fail(op, FK_ERROR_ARGUMENT, "in opset %d it needs the %s '%s'", op->opset,
                   op->opset < moved ? "attribute" : "input", name);
    return list;
}

AxisList fk_op_axis_list(Op *op, Ints listed, int rank)
{
    AxisList axes = {0};
    unsigned seen = 0;
    for (int i = 0; i < (listed.items ? listed.count : rank); i++) {
        int axis = listed.items ? fk_op_axis(op, listed.items[i], rank) : i;
        if (seen >> axis & 1)
            fk_op_fail(op, FK_ERROR_ARGUMENT, "axes names axis %d twice", axis);
        seen |= 1U << axis;
        axes.items[axes.count++] = axis;
    }
    return axes;
}

int fk_op_picked_axis(Op *op, Dims data, Dims picks)
{
    int axis = fk_op_axis(op, fk_op_int(op, "axis", 0), data.rank);
    bool fits = picks.rank == data.rank;
    for (int other = 0; fits && other < data.rank; other++)
        fits = other == axis || picks.sizes[other] <= data.sizes[other];
    if (!fits)
        fk_op_fail(op, FK_ERROR_SHAPE, "indices of %s do not fit in data of %s", DIMS_TEXT(picks),
                   DIMS_TEXT(data));
    return axis;
}

fk_value *fk_op_fill(Op *op, fk_value *element, Dims dims)
{
    return fk_selection_view(op, element, &(Selection){.dims = dims});
}

Selection fk_select_all(Op *op, Dims dims)
{
    Selection all = {.dims = dims};
    if (!fk_dims_are_empty(dims))
        for (int axis = 0; axis < dims.rank; axis++)
            all.strides[axis] = fk_op_product(op, &dims, axis + 1, dims.rank);
    return all;
}

void fk_select_range(Selection *selection, int axis, int start, int count, int step)
{
    selection->dims.sizes[axis] = count;
    if (count > 0)
        selection->offset += start * selection->strides[axis];
    if (count > 1)
        selection->strides[axis] *= step;
}

fk_value *fk_selection_view(Op *op, fk_value *value, const Selection *selection)
{
    if (fk_dims_are_empty(selection->dims))
        return fk_op_constant(op, selection->dims, fk_value_type(value), NULL);
    return fk_op_view(op, value, selection->dims, selection->offset, selection->strides);
}

fk_value *fk_op_emit_lanewise(OpKernel *kernel, fk_value *x, Dims shape, unsigned changed)
{
    int axis = fk_op_choose_quad_axis(kernel->op, x, ~changed);
    if (axis >= 0 && fk_op_fits_quads(kernel->op, shape, axis)) {
        fk_op_bind_quads(kernel, "X", x, axis);
        kernel->hints.blocks = fk_layout_quads(axis, 1);
    } else {
        fk_op_bind(kernel, "X", x);
    }
    return fk_op_emit(kernel, shape, fk_value_type(x));
}
