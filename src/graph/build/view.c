/* Views. A view of a view is one view of their base wherever strides can say so, and otherwise a
 * view of a copy. */
#include "graph/build/quads.h"
#include "layout/layout.h"

fk_value *fk_view_new(fk_value *base, View view)
{
    fk_value *value = fk_value_new(base->graph, view.dims, base->declared);
    value->view = view;
    value->base = base;
    value->is_constant = base->is_constant;
    return value;
}

fk_value *fk_copy_of(fk_value *view)
{
    if (view->copy)
        return view->copy;
    fk_graph *graph = view->graph;
    fk_value *copy = fk_value_new(graph, view->view.dims, view->declared);
    copy->is_constant = view->is_constant;
    if (fk_is_on_host(view) &&
        fk_dims_count(&view->view.dims) <= fk_dims_count(&view->base->view.dims)) {
        fk_constant_elements(view);
        copy->data = view->data;
        view->data = NULL;
    } else {
        fk_follow_inputs(fk_node_copy(&graph->job, view, copy));
    }
    return view->copy = copy;
}

fk_value *fk_view_of(fk_value *value, Dims dims, int offset, const int *strides)
{
    fk_graph *graph = value->graph;
    dims = fk_checked_dims(graph, fk_dims_shape(&dims));
    fk_graph_insist(graph, fk_view_check(&(fk_view){fk_dims_shape(&dims), offset, strides},
                                         fk_value_shape(value), "the value", graph->job.error));
    if (fk_dims_count(&dims) == 0)
        return fk_constant_new(graph, dims, value->declared, NULL);

    View view = fk_view_row_major(dims), composed;
    view.offset = offset;
    for (int axis = 0; strides && axis < dims.rank; axis++)
        view.strides[axis] = dims.sizes[axis] == 1 ? 0 : strides[axis];
    fk_value *result = fk_view_compose(&value->view, &view, &composed)
                           ? fk_view_new(value->base, composed)
                           : fk_view_new(fk_copy_of(value), view);
    result->declared = value->declared;
    return result;
}

typedef struct Viewing {
    fk_value *value;
    const fk_view *view;
    fk_value *result;
} Viewing;

static void add_view(void *argument)
{
    Viewing *viewing = argument;
    const fk_view *view = viewing->view;
    Dims dims = fk_checked_dims(viewing->value->graph, view->shape);
    viewing->result = fk_view_of(viewing->value, dims, view->offset, view->strides);
}

fk_value *fk_graph_view(fk_graph *graph, fk_value *value, const fk_view *view, fk_error *error)
{
    Viewing viewing = {value, view, NULL};
    if (fk_graph_check_open(graph, error) && fk_graph_check_value(graph, value, error) &&
        fk_check_handle(view, "view", error))
        fk_graph_work(graph, NULL, add_view, &viewing, error);
    return viewing.result;
}
