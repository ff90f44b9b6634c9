/* Settling the axes of quads that building has left open: wishes spread backwards, and then
 * forwards again. What stays open lies in packed4. */
#include "graph/build/quads.h"
#include "graph/plan/planning.h"
#include "layout/layout.h"

int fk_stored_quad_axis(const Planning *planning, const fk_value *value)
{
    const fk_spec *stored = &fk_placement(planning, value->base)->buffer->spec;
    fk_spec relabelled;
    if (fk_is_reshape(value) && fk_relabel(planning, stored, fk_value_shape(value), &relabelled))
        return fk_quad_axis(relabelled.layout, relabelled.shape);
    return fk_axis_by_strides(value, fk_quad_axis(stored->layout, stored->shape));
}

int fk_axis_for_copy(const Planning *planning, const fk_value *value)
{
    int axis = fk_stored_quad_axis(planning, value);
    return fk_is_large(value) && fk_is_worth_packing(&value->view.dims, axis) ? axis : -1;
}

static int axis_of(const Planning *planning, const fk_value *base)
{
    return fk_placement(planning, base)->quad_axis;
}

/* The first choice stands. */
static void choose(Planning *planning, const fk_value *base, int axis)
{
    if (axis_of(planning, base) < 0 && !fk_has_io_layout(base))
        fk_placement(planning, base)->quad_axis = axis;
}

static void wish(Planning *planning, const fk_value *value, int axis)
{
    choose(planning, value->base, fk_axis_in_base(value, axis));
}

static int default_axis(const fk_value *base)
{
    return fk_quad_axis(FK_LAYOUT_PACKED4, fk_value_shape(base));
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
    return needs_indices && fk_is_large(node->outputs[0]) && default_axis(node->outputs[0]) < 0;
}

static double padded_share(const Dims *dims, int axis)
{
    return (double)((QUAD - dims->sizes[axis] % QUAD) % QUAD) / dims->sizes[axis];
}

/* The last; or one along which a broadcast input lies, if that has less padding and all inputs are
 * free to follow. Then that input is read by whole texels too. */
static int axis_against_straddling(const Planning *planning, const Node *node)
{
    int last = node->dims.rank - 1, best = last;
    for (size_t i = 0; i < node->input_count; i++) {
        const fk_value *input = node->inputs[i];
        const Dims *own = &input->view.dims;
        if (!node->is_elementwise || input != input->base || input->node ||
            fk_has_io_layout(input) || axis_of(planning, input) >= 0)
            return last;
        for (int axis = 0; axis < own->rank; axis++) {
            int along = axis + node->dims.rank - own->rank;
            if (own->sizes[axis] >= QUAD && fk_dims_count(own) == (size_t)own->sizes[axis] &&
                padded_share(&node->dims, along) < padded_share(&node->dims, best))
                best = along;
        }
    }
    return best;
}

static void wish_for_inputs(Planning *planning, const Node *node)
{
    int wanted = fk_takes_any_layout(node) && is_slowed_by_straddling(node)
                     ? axis_against_straddling(planning, node)
                     : -1;
    if (fk_is_worth_packing(&node->dims, wanted))
        choose(planning, node->outputs[0], wanted);
    int own = axis_of(planning, node->outputs[0]);
    for (size_t i = 0; own >= 0 && i < node->input_count; i++) {
        const fk_value *input = node->inputs[i];
        int axis = own + input->view.dims.rank - node->dims.rank;
        bool is_per_channel =
            (input->is_constant || input->is_input) && !node->input_uses[i].is_indexed;
        if ((fk_runs_alongside(node, i) || is_per_channel) &&
            fk_is_worth_packing(&input->view.dims, axis))
            wish(planning, input, axis);
    }
}

/* A result that is a strided view is copied, and can be by whole quads if its base lies in any. */
static void wish_for_copy(Planning *planning, const fk_value *result)
{
    const fk_value *base = result->base;
    int last = base->view.dims.rank - 1;
    if (!fk_is_reshape(result) && fk_is_large(result) && default_axis(base) < 0 &&
        fk_is_worth_packing(&base->view.dims, last) && fk_axis_in_view(result, last) >= 0)
        choose(planning, base, last);
}

/* A large output also follows an input that is left to lie in packed4. */
static void follow(Planning *planning, const Node *node)
{
    for (size_t i = 0; i < node->input_count; i++) {
        const fk_value *base = node->inputs[i]->base;
        int axis = axis_of(planning, base);
        if (axis < 0 && fk_is_large(node->outputs[0]) && !node->input_uses[i].is_indexed)
            axis = default_axis(base);
        choose(planning, node->outputs[0], fk_axis_to_follow(node, i, axis));
    }
}

void fk_settle_quads(Planning *planning)
{
    const fk_graph *graph = planning->graph;
    /* What tuned kernels ask for comes first. */
    for (size_t i = 0; i < planning->tasks.count; i++) {
        const Node *node = planning->tasks.items[i]->node;
        for (size_t k = 0; node->hints.input_quad_axes && k < node->input_count; k++)
            wish(planning, node->inputs[k], node->hints.input_quad_axes[k]);
    }
    for (size_t i = 0; i < graph->values.count; i++)
        if (graph->values.items[i]->is_result)
            wish_for_copy(planning, graph->values.items[i]);
    for (size_t i = planning->tasks.count; i-- > 0;)
        wish_for_inputs(planning, planning->tasks.items[i]->node);
    for (size_t i = 0; i < planning->tasks.count; i++)
        if (fk_takes_any_layout(planning->tasks.items[i]->node))
            follow(planning, planning->tasks.items[i]->node);
}
