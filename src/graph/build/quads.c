#include "graph/build/quads.h"

#include "layout/layout.h"

/* Views -------------------------------------------------------------------------------------- */

static size_t count_before(const Dims *dims, int axis)
{
    return fk_shape_count((fk_shape){dims->sizes, axis});
}

/* The axis of `to` that a reshape leaves as an axis of `from` was; -1 if there is none. */
static int axis_after_reshape(const Dims *from, int axis, const Dims *to)
{
    if (fk_dims_equal(from, to))
        return axis;
    /* Quads that are four consecutive elements stay so. */
    int innermost = fk_quad_axis(FK_LAYOUT_PACKED4, fk_dims_shape(to));
    if (axis == fk_quad_axis(FK_LAYOUT_PACKED4, fk_dims_shape(from)) && innermost >= 0)
        return innermost;
    for (int other = 0; other < to->rank; other++)
        if (to->sizes[other] == from->sizes[axis] &&
            count_before(to, other) == count_before(from, axis))
            return other;
    return -1;
}

int fk_axis_by_strides(const fk_value *value, int base_axis)
{
    fk_view view = {fk_value_shape(value), value->view.offset, value->view.strides};
    AxisMap map;
    if (!fk_dims_count(&value->view.dims) ||
        !fk_view_map_axes(&view, fk_value_shape(value->base), &map))
        return -1;
    return fk_view_quad_axis(&map, view.shape.rank, base_axis);
}

int fk_axis_in_view(const fk_value *value, int base_axis)
{
    if (base_axis < 0 || !fk_dims_count(&value->view.dims))
        return -1;
    const Dims *own = &value->view.dims;
    int axis =
        fk_is_reshape(value) ? axis_after_reshape(&value->base->view.dims, base_axis, own) : -1;
    return axis >= 0 ? axis : fk_axis_by_strides(value, base_axis);
}

int fk_axis_in_base(const fk_value *value, int axis)
{
    for (int base_axis = 0; axis >= 0 && base_axis < value->base->view.dims.rank; base_axis++)
        if (fk_axis_in_view(value, base_axis) == axis)
            return base_axis;
    return -1;
}

/* Spreading ---------------------------------------------------------------------------------- */

bool fk_has_io_layout(const fk_value *value)
{
    return value->graph->desc.io_layout && (value->is_input || value->is_result);
}

static bool is_open(const fk_value *base)
{
    return base->quad_axis < 0 && !fk_has_io_layout(base);
}

bool fk_is_large(const fk_value *value)
{
    return fk_dims_count(&value->view.dims) >= value->graph->tuning.few_elements;
}

bool fk_is_worth_packing(const Dims *dims, int axis)
{
    int size = axis >= 0 && axis < dims->rank ? dims->sizes[axis] : 0;
    return size && (QUAD - size % QUAD) % QUAD * 3 <= size;
}

int fk_suggest_quad_axis(const fk_value *value, unsigned axes)
{
    const Dims *dims = &value->view.dims;
    for (int axis = dims->rank - 1; axis >= 0 && fk_is_large(value) && is_open(value->base); axis--)
        if (axes >> axis & 1 && fk_is_worth_packing(dims, axis) &&
            fk_axis_in_base(value, axis) >= 0)
            return axis;
    return -1;
}

bool fk_takes_any_layout(const Node *node)
{
    return !node->hints.blocks && !node->is_texel_level && node->is_plain &&
           node->output_count == 1;
}

bool fk_runs_alongside(const Node *node, size_t input)
{
    const Dims *own = &node->inputs[input]->view.dims;
    if (!node->is_plain || (node->hints.input_quad_axes && node->hints.input_quad_axes[input] >= 0))
        return false;
    return node->input_uses[input].is_indexed ? own->rank == node->dims.rank
                                              : fk_dims_count(own) == fk_dims_count(&node->dims);
}

int fk_axis_to_follow(const Node *node, size_t input, int base_axis)
{
    const fk_value *value = node->inputs[input];
    int axis = fk_runs_alongside(node, input) ? fk_axis_in_view(value, base_axis) : -1;
    int own = axis + node->dims.rank - value->view.dims.rank;
    /* What has a kin will be fused into a block, however much of that is padding. */
    bool stays = axis >= 0 && node->hints.kin && node->dims.sizes[own] > 1;
    return stays || (axis >= 0 && fk_is_worth_packing(&node->dims, own)) ? own : -1;
}

void fk_follow_inputs(const Node *node)
{
    fk_value *output = node->outputs[0];
    if (node->hints.blocks)
        output->quad_axis = fk_quad_axis(node->hints.blocks, fk_dims_shape(&node->dims));
    output->has_rows_in_layers =
        fk_layout_layers(node->hints.blocks) > 1 && node->dims.sizes[node->dims.rank - 1] > 1;
    for (size_t i = 0; i < node->input_count; i++)
        output->has_rows_in_layers |= node->is_elementwise && node->inputs[i]->has_rows_in_layers;
    for (size_t i = 0; fk_takes_any_layout(node) && i < node->input_count && is_open(output); i++)
        output->quad_axis = fk_axis_to_follow(node, i, node->inputs[i]->base->quad_axis);
}
