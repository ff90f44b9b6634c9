/* Where a graph meets its caller: adding inputs and constants, and marking results. */
#include "graph/build/quads.h"
#include "layout/layout.h"

typedef enum ValueOrigin { FROM_RUN, FROM_COPY, FROM_STORE } ValueOrigin;

typedef struct ValueAddition {
    fk_graph *graph;
    const fk_value_desc *desc;
    ValueOrigin origin;
    fk_value *value;
} ValueAddition;

static void add(void *argument)
{
    ValueAddition *addition = argument;
    fk_graph *graph = addition->graph;
    const fk_value_desc *desc = addition->desc;
    Dims dims = fk_checked_dims(graph, desc->shape);
    if (!fk_type_name(desc->type))
        fk_graph_fail(graph, FK_ERROR_ARGUMENT, "%d is not a type", (int)desc->type);
    if (addition->origin == FROM_RUN && desc->data)
        fk_graph_fail(graph, FK_ERROR_ARGUMENT,
                      "an input takes no data; write to the tensor that fk_graph_tensor gives");

    const char *name = fk_graph_keep_string(graph, desc->name);
    fk_value *value = addition->origin == FROM_COPY
                          ? fk_constant_new(graph, dims, desc->type, desc->data)
                          : fk_value_new(graph, dims, desc->type);
    value->name = name;
    value->is_input = addition->origin == FROM_RUN;
    value->is_constant = !value->is_input;
    value->stored = addition->origin == FROM_STORE ? desc->data : NULL;
    if (fk_has_io_layout(value))
        value->quad_axis = fk_quad_axis(graph->desc.io_layout, fk_dims_shape(&dims));
    addition->value = value;
}

static fk_value *add_value(fk_graph *graph, const fk_value_desc *desc, ValueOrigin origin,
                           fk_error *error)
{
    if (!fk_graph_check_open(graph, error) || !fk_check_handle(desc, "value's desc", error))
        return NULL;
    ValueAddition addition = {graph, desc, origin, NULL};
    if (!fk_graph_work(graph, NULL, add, &addition, error) && desc->name)
        fk_error_label(error, desc->name);
    return addition.value;
}

fk_value *fk_graph_input(fk_graph *graph, const fk_value_desc *desc, fk_error *error)
{
    return add_value(graph, desc, FROM_RUN, error);
}

fk_value *fk_graph_constant(fk_graph *graph, const fk_value_desc *desc, fk_error *error)
{
    return add_value(graph, desc, FROM_COPY, error);
}

fk_value *fk_graph_stored(fk_graph *graph, const fk_value_desc *desc, fk_error *error)
{
    return add_value(graph, desc, FROM_STORE, error);
}

bool fk_graph_output(fk_graph *graph, fk_value *value, fk_error *error)
{
    if (!fk_graph_check_open(graph, error) || !fk_graph_check_value(graph, value, error))
        return false;
    value->is_result = true;
    return true;
}
