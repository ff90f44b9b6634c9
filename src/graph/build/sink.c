/* Moving an element-wise node in front of a reshape: f(reshape(x), c) is reshape(f(x, c')), where
 * c' is a view of c. Then f can be fused with the kernel that computes x. */
#include "graph/build/graph.h"

#include "layout/layout.h"

/* The shape of a kernel that could take the node into its end; NULL if there is none, or if the
 * node's own shape serves as well. */
static const Dims *producer_dims(const Node *node)
{
    const Dims *found = NULL;
    for (size_t i = 0; i < node->input_count; i++) {
        const fk_value *input = node->inputs[i];
        const Node *producer = input->base->node;
        if (!producer || producer->is_constant != node->is_constant || !fk_is_reshape(input) ||
            producer->is_texel_level || producer->output_count > 1 ||
            fk_dims_count(&producer->dims) != fk_dims_count(&node->dims))
            continue;
        if (fk_dims_equal(&producer->dims, &node->dims))
            return NULL;
        found = found ? found : &producer->dims;
    }
    return found;
}

/* An input as it is broadcast to `from` and then reshaped to `to`. */
static bool reshape_input(const fk_value *input, const Dims *from, const Dims *to, View *result)
{
    const View *own = &input->view;
    View broadcast = {.dims = *from, .offset = own->offset}, reshape = fk_view_row_major(*to);
    int shift = from->rank - own->dims.rank;
    if (!fk_broadcasts(fk_value_shape(input), fk_dims_shape(from)))
        return false;
    for (int axis = 0; axis < own->dims.rank; axis++)
        broadcast.strides[axis + shift] = own->strides[axis];
    if (!fk_view_compose(&broadcast, &reshape, result))
        return false;
    /* Broadcasting is cheaper to read than a stride of 0. */
    for (int axis = 0; axis < to->rank; axis++)
        if (result->strides[axis] == 0)
            result->dims.sizes[axis] = 1;
    return true;
}

void fk_sink_reshape(fk_graph *graph, Node *node)
{
    const Dims *dims = producer_dims(node);
    if (!dims)
        return;
    View *views = NEW_ARRAY(&graph->job, View, node->input_count);
    for (size_t i = 0; i < node->input_count; i++)
        if (!reshape_input(node->inputs[i], &node->dims, dims, &views[i]))
            return;
    for (size_t i = 0; i < node->input_count; i++)
        node->inputs[i] = fk_view_new(node->inputs[i]->base, views[i]);
    node->dims = *dims;
}
