/* Making nodes. */
#include "dispatch/copy.h"
#include "graph/build/graph.h"

static Node *make(Job *job, const fk_graph *graph, const char *label)
{
    Node *node = NEW(job, Node);
    node->label = label;
    node->desc = fk_generator_desc(graph->generator);
    node->desc.unchecked = graph->desc.unchecked;
    node->own_parameters.allocator = &graph->generator->allocator;
    node->parameters = &node->own_parameters;
    return node;
}

Node *fk_node_new(fk_graph *graph, const char *label)
{
    Node *node = make(&graph->job, graph, label);
    PUSH(&graph->job, graph->nodes, node);
    return node;
}

/* Fusion looks for a node's output itself, and a view that changes nothing would hide it. */
static void drop_idle_views(Node *node)
{
    for (size_t i = 0; i < node->input_count; i++) {
        fk_value *input = node->inputs[i];
        if (fk_is_reshape(input) && fk_dims_equal(&input->view.dims, &input->base->view.dims))
            node->inputs[i] = input->base;
    }
}

void fk_node_connect(fk_graph *graph, Node *node, const Dims *dims, const fk_type *types,
                     size_t count)
{
    drop_idle_views(node);
    node->outputs = NEW_ARRAY(&graph->job, fk_value *, count);
    node->output_count = count;
    for (size_t i = 0; i < count; i++) {
        node->outputs[i] = fk_value_new(graph, dims[i], types[i]);
        node->outputs[i]->node = node;
        node->outputs[i]->is_constant = node->is_constant;
    }
}

Node *fk_node_copy(Job *job, fk_value *input, fk_value *output)
{
    static const char *const names[] = {COPY_INPUT};
    Node *node = output->node = make(job, input->graph, "copy");
    node->desc.source = fk_copy_source(fk_type_dtype(input->type));
    node->input_names = names;
    node->inputs = NEW(job, fk_value *);
    node->outputs = NEW(job, fk_value *);
    *node->inputs = input;
    *node->outputs = output;
    node->input_count = node->output_count = 1;
    node->input_uses = NEW(job, InputUse);
    node->dims = node->domain = input->view.dims;
    node->is_constant = output->is_constant;
    node->hints.is_partial = input->base->node && input->base->node->hints.is_partial;
    node->is_elementwise = node->is_plain = true;
    drop_idle_views(node);
    return node;
}
