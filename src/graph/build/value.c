/* Values: their shapes and types. */
#include "graph/build/graph.h"

#include "layout/layout.h"

Dims fk_checked_dims(fk_graph *graph, fk_shape shape)
{
    if (!shape.dims)
        fk_graph_fail(graph, FK_ERROR_SHAPE, "no shape is given");
    if (shape.rank < 0 || shape.rank > FK_MAX_RANK)
        fk_graph_fail(graph, FK_ERROR_SHAPE, "a shape has rank %d; ranks go from 0 to %d",
                      shape.rank, FK_MAX_RANK);
    Dims dims = {.rank = shape.rank};
    int64_t span = 1; /* leaving out sizes of 0, since the strides of the others must fit too */
    for (int axis = 0; axis < shape.rank; axis++) {
        int size = dims.sizes[axis] = shape.dims[axis];
        if (size < 0)
            fk_graph_fail(graph, FK_ERROR_SHAPE, "shape %s has a negative size",
                          fk_shape_text(shape).text);
        span *= size ? size : 1;
        if (span > INT32_MAX)
            fk_graph_fail(graph, FK_ERROR_LIMIT, "shape %s is larger than the limit of %d elements",
                          fk_shape_text(shape).text, INT32_MAX);
    }
    return dims;
}

static fk_value *make(Job *job, fk_graph *graph, size_t number, Dims dims, fk_type type)
{
    fk_value *value = NEW(job, fk_value);
    *value = (fk_value){.graph = graph,
                        .number = number,
                        .declared = type,
                        .type = fk_computed_type(type),
                        .view = fk_view_row_major(dims),
                        .base = value,
                        .quad_axis = -1};
    return value;
}

fk_value *fk_value_new(fk_graph *graph, Dims dims, fk_type type)
{
    fk_value *value = make(&graph->job, graph, graph->values.count, dims, type);
    PUSH(&graph->job, graph->values, value);
    return value;
}

fk_value *fk_value_like(Job *job, const fk_value *model, size_t number)
{
    return make(job, model->graph, number, model->view.dims, model->declared);
}

bool fk_is_reshape(const fk_value *value)
{
    const View *view = &value->view;
    View row_major = fk_view_row_major(view->dims);
    return fk_dims_count(&view->dims) == fk_dims_count(&value->base->view.dims) &&
           memcmp(view->strides, row_major.strides, sizeof view->strides) == 0;
}

fk_storage fk_byte_storage(const fk_value *value)
{
    return value->declared == FK_TYPE_UINT8  ? FK_STORAGE_U8
           : value->declared == FK_TYPE_INT8 ? FK_STORAGE_I8
                                             : FK_STORAGE_AUTO;
}

const char *fk_value_text(Job *job, const fk_value *value)
{
    if (value->name)
        return fk_format_string(job, "'%s'", value->name);
    return fk_format_string(job, "%s %s", fk_type_name(value->declared),
                            fk_shape_text(fk_value_shape(value)).text);
}

Dims fk_dims_of(const fk_value *value)
{
    return value->view.dims;
}

fk_type fk_type_of(const fk_value *value)
{
    return value->type;
}

bool fk_value_is_constant(const fk_value *value)
{
    return value->is_constant;
}

bool fk_value_is_known(const fk_value *value)
{
    return value->is_constant && fk_is_on_host(value);
}

fk_shape fk_value_shape(const fk_value *value)
{
    return value ? fk_dims_shape(&value->view.dims) : (fk_shape){0};
}

fk_type fk_value_type(const fk_value *value)
{
    return value ? value->declared : FK_TYPE_FLOAT32;
}
