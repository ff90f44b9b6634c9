#include "graph/build/dequantising.h"

#include "graph/build/op.h"
#include "link/quantisation.h"

bool fk_has_float_quads(const fk_graph *graph)
{
    return !graph->generator->profile->limits.no_float_textures &&
           graph->desc.storage != FK_STORAGE_F32_IN_RGBA8;
}

const Dequantising *fk_op_dequantising(const fk_value *value)
{
    const Node *node = value->base->node;
    const Dequantising *how = node ? node->hints.dequantising : NULL;
    /* The scales would not go with a view. */
    bool holds = how && value->type == FK_TYPE_FLOAT32 && fk_byte_storage(node->inputs[0]->base) &&
                 (!how->scales || value == value->base) && !value->graph->desc.no_fusion;
    return holds ? how : NULL;
}

fk_value *fk_op_bytes_of(const fk_value *value)
{
    const View *view = &value->view;
    return fk_view_of(value->base->node->inputs[0], view->dims, view->offset, view->strides);
}

/* A CPU fetches four bytes so much sooner than four floats that the arithmetic is repaid. A GPU's
 * blocks are as tall as its registers allow without it. */
bool fk_op_is_read_as_bytes(const fk_value *value)
{
    const fk_graph *graph = value->graph;
    const Dequantising *how = fk_op_dequantising(value);
    return how && !how->scales &&
           (!fk_has_float_quads(graph) || graph->generator->profile->traits->is_software);
}

/* Where only constants are quantised, they are better dequantised once, if floats can be had. */
static bool gains_by_bytes(const fk_graph *graph, const Node *node)
{
    bool does = !fk_has_float_quads(graph);
    for (size_t i = 0; i < node->input_count; i++)
        does |= !node->inputs[i]->is_constant && fk_op_is_read_as_bytes(node->inputs[i]);
    return does;
}

void fk_take_bytes(fk_graph *graph, Node *node)
{
    if (!gains_by_bytes(graph, node))
        return;
    VECTOR(fk_parameter) parameters = {0};
    for (size_t i = 0; i < node->input_count; i++) {
        if (!fk_op_is_read_as_bytes(node->inputs[i]))
            continue;
        const Dequantising *how = fk_op_dequantising(node->inputs[i]);
        const char *name =
            fk_format_string(&graph->job, QUANTISATION_PREFIX "%s", node->input_names[i]);
        PUSH(&graph->job, parameters, ((fk_parameter){name, FK_FLOAT, .rows = 2}));
        fk_graph_insist(graph, fk_parameters_set(node->parameters, name, VALUE_FLOATS,
                                                 (float[]){how->zero_point, how->scale}, 2,
                                                 graph->job.error));
        node->inputs[i] = fk_op_bytes_of(node->inputs[i]);
    }
    node->desc.source.parameters = parameters.items;
    node->desc.source.parameter_count = parameters.count;
}
