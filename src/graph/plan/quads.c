/* Along which axis each value lies in quads.
 *
 * A tuned kernel says so for its inputs and its output. Other kernels work in any layout, but are
 * fastest where their inputs lie as their output does, so choices spread through them: forwards as
 * nodes are added, then backwards, then forwards again. What stays open lies in packed4. */
#include "graph/plan/plan.h"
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

static bool map_axes(const fk_value *value, AxisMap *map)
{
    fk_view view = {fk_value_shape(value), value->view.offset, value->view.strides};
    return fk_view_map_axes(&view, fk_value_shape(value->base), map);
}

int fk_axis_in_view(const fk_value *value, int base_axis)
{
    if (base_axis < 0 || !fk_dims_count(&value->view.dims))
        return -1;
    const Dims *own = &value->view.dims;
    int axis =
        fk_is_reshape(value) ? axis_after_reshape(&value->base->view.dims, base_axis, own) : -1;
    AxisMap map;
    return axis >= 0 || !map_axes(value, &map) ? axis
                                               : fk_view_quad_axis(&map, own->rank, base_axis);
}

int fk_axis_in_base(const fk_value *value, int axis)
{
    for (int base_axis = 0; axis >= 0 && base_axis < value->base->view.dims.rank; base_axis++)
        if (fk_axis_in_view(value, base_axis) == axis)
            return base_axis;
    return -1;
}

int fk_stored_quad_axis(const fk_value *value)
{
    const fk_spec *stored = &value->base->buffer->spec;
    fk_spec relabelled;
    AxisMap map;
    if (fk_is_reshape(value) &&
        fk_relabel(value->graph, stored, fk_value_shape(value), &relabelled))
        return fk_quad_axis(relabelled.layout, relabelled.shape);
    if (!fk_dims_count(&value->view.dims) || !map_axes(value, &map))
        return -1;
    return fk_view_quad_axis(&map, value->view.dims.rank,
                             fk_quad_axis(stored->layout, stored->shape));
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

static bool is_large(const fk_value *value)
{
    return fk_dims_count(&value->view.dims) >= value->graph->tuning.few_elements;
}

/* Padding may add a third. */
static bool is_worth_packing(const Dims *dims, int axis)
{
    int size = axis >= 0 && axis < dims->rank ? dims->sizes[axis] : 0;
    return size && (QUAD - size % QUAD) % QUAD * 3 <= size;
}

int fk_suggest_quad_axis(const fk_value *value, unsigned axes)
{
    const Dims *dims = &value->view.dims;
    for (int axis = dims->rank - 1; axis >= 0 && is_large(value) && is_open(value->base); axis--)
        if (axes >> axis & 1 && is_worth_packing(dims, axis) && fk_axis_in_base(value, axis) >= 0)
            return axis;
    return -1;
}

static bool takes_any_layout(const Node *node)
{
    return !node->hints.blocks && !node->is_texel_level && node->output_count == 1;
}

/* Whether the input's axes are the output's, counted from the end. Of an input that is indexed,
 * that is a guess. */
static bool runs_alongside(const Node *node, size_t input)
{
    const Dims *own = &node->inputs[input]->view.dims;
    if (node->hints.input_quad_axes && node->hints.input_quad_axes[input] >= 0)
        return false;
    return node->input_is_indexed[input] ? own->rank == node->dims.rank
                                         : fk_dims_count(own) == fk_dims_count(&node->dims);
}

static int default_axis(const fk_value *base)
{
    return fk_quad_axis(FK_LAYOUT_PACKED4, fk_value_shape(base));
}

static void follow(const Node *node, bool takes_defaults)
{
    fk_value *output = node->outputs[0];
    for (size_t i = 0; i < node->input_count && is_open(output); i++) {
        const fk_value *input = node->inputs[i];
        int axis = input->base->quad_axis;
        if (axis < 0 && takes_defaults && !node->input_is_indexed[i])
            axis = default_axis(input->base);
        axis = runs_alongside(node, i) ? fk_axis_in_view(input, axis) : -1;
        int own = axis + node->dims.rank - input->view.dims.rank;
        if (axis >= 0 && is_worth_packing(&node->dims, own))
            output->quad_axis = own;
    }
}

void fk_follow_inputs(Node *node)
{
    if (node->hints.blocks)
        node->outputs[0]->quad_axis = fk_quad_axis(node->hints.blocks, fk_dims_shape(&node->dims));
    else if (takes_any_layout(node))
        follow(node, false);
}

static void wish(const fk_value *value, int axis)
{
    if (is_open(value->base))
        value->base->quad_axis = fk_axis_in_base(value, axis);
}

/* If texels straddle rows, each lane works out its own indices and makes its own reads. */
static bool is_slowed_by_straddling(const Node *node)
{
    size_t count = fk_dims_count(&node->dims);
    bool needs_indices = !node->is_elementwise;
    for (size_t i = 0; i < node->input_count; i++) {
        size_t own = fk_dims_count(&node->inputs[i]->view.dims);
        needs_indices |= own > 1 && (own < count || !fk_is_reshape(node->inputs[i]));
    }
    return needs_indices && is_large(node->outputs[0]) && default_axis(node->outputs[0]) < 0;
}

static void wish_for_inputs(const Node *node)
{
    fk_value *output = node->outputs[0];
    int last = node->dims.rank - 1;
    if (is_open(output) && takes_any_layout(node) && is_slowed_by_straddling(node) &&
        is_worth_packing(&node->dims, last))
        output->quad_axis = last;
    for (size_t i = 0; i < node->input_count; i++) {
        const fk_value *input = node->inputs[i];
        int axis = output->quad_axis + input->view.dims.rank - node->dims.rank;
        bool is_per_channel = input->is_constant && !node->input_is_indexed[i];
        if (output->quad_axis >= 0 && (runs_alongside(node, i) || is_per_channel) &&
            is_worth_packing(&input->view.dims, axis))
            wish(input, axis);
    }
}

int fk_axis_for_copy(const fk_value *value)
{
    const Dims *dims = &value->view.dims;
    int axis = fk_stored_quad_axis(value);
    return is_large(value) && is_worth_packing(dims, axis) ? axis : -1;
}

/* A result that is a strided view is copied, and can be by whole quads if its base lies in any. */
static void wish_for_copy(const fk_value *result)
{
    fk_value *base = result->base;
    int last = base->view.dims.rank - 1;
    if (!fk_is_reshape(result) && is_open(base) && is_large(result) && default_axis(base) < 0 &&
        is_worth_packing(&base->view.dims, last) && fk_axis_in_view(result, last) >= 0)
        base->quad_axis = last;
}

void fk_settle_quads(Plan *plan)
{
    const fk_graph *graph = plan->graph;
    /* What tuned kernels ask for comes first. */
    for (size_t i = 0; i < plan->tasks.count; i++) {
        const Node *node = plan->tasks.items[i]->node;
        for (size_t k = 0; node->hints.input_quad_axes && k < node->input_count; k++)
            wish(node->inputs[k], node->hints.input_quad_axes[k]);
    }
    for (size_t i = 0; i < graph->values.count; i++)
        if (graph->values.items[i]->is_result)
            wish_for_copy(graph->values.items[i]);
    for (size_t i = plan->tasks.count; i-- > 0;)
        wish_for_inputs(plan->tasks.items[i]->node);
    for (size_t i = 0; i < plan->tasks.count; i++) {
        const Node *node = plan->tasks.items[i]->node;
        if (takes_any_layout(node))
            follow(node, is_large(node->outputs[0]));
    }
}
