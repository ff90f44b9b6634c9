/* Values: their shapes and types, and adding inputs, constants and results. */
#include "graph/build/graph.h"

#include "layout/layout.h"

const char *fk_type_name(fk_type type)
{
    static const char *const names[] = {"float32", "int32", "int64", "bool"};
    return (size_t)type < COUNT_OF(names) ? names[type] : NULL;
}

bool fk_dims_equal(const Dims *a, const Dims *b)
{
    return fk_shape_equal(fk_dims_shape(a), fk_dims_shape(b));
}

size_t fk_dims_count(const Dims *dims)
{
    return fk_shape_count(fk_dims_shape(dims));
}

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

fk_value *fk_value_new(fk_graph *graph, Dims dims, fk_type type)
{
    fk_value *value = NEW(&graph->job, fk_value);
    *value = (fk_value){.graph = graph,
                        .number = graph->values.count,
                        .type = type,
                        .view = fk_view_row_major(dims),
                        .base = value,
                        .quad_axis = -1};
    PUSH(&graph->job, graph->values, value);
    return value;
}

const char *fk_value_text(Job *job, const fk_value *value)
{
    if (value->name)
        return fk_format_string(job, "'%s'", value->name);
    return fk_format_string(job, "%s %s", fk_type_name(value->type),
                            fk_shape_text(fk_value_shape(value)).text);
}

Dims fk_dims_of(const fk_value *value)
{
    return value->view.dims;
}

bool fk_value_is_constant(const fk_value *value)
{
    return value->is_constant;
}

fk_shape fk_value_shape(const fk_value *value)
{
    return value ? fk_dims_shape(&value->view.dims) : (fk_shape){0};
}

fk_type fk_value_type(const fk_value *value)
{
    return value ? value->type : FK_TYPE_FLOAT32;
}

typedef struct Addition {
    fk_graph *graph;
    const fk_value_desc *desc;
    bool is_input;
    fk_value *value;
} Addition;

static void add(void *argument)
{
    Addition *addition = argument;
    fk_graph *graph = addition->graph;
    const fk_value_desc *desc = addition->desc;
    Dims dims = fk_checked_dims(graph, desc->shape);
    if (!fk_type_name(desc->type))
        fk_graph_fail(graph, FK_ERROR_ARGUMENT, "%d is not a type", (int)desc->type);
    if (addition->is_input && desc->data)
        fk_graph_fail(graph, FK_ERROR_ARGUMENT,
                      "an input takes no data; write to the tensor that fk_graph_tensor gives");

    const char *name = fk_graph_keep_string(graph, desc->name);
    addition->value = addition->is_input ? fk_value_new(graph, dims, desc->type)
                                         : fk_constant_new(graph, dims, desc->type, desc->data);
    addition->value->name = name;
    addition->value->is_input = addition->is_input;
    if (fk_has_io_layout(addition->value))
        addition->value->quad_axis = fk_quad_axis(graph->desc.io_layout, fk_dims_shape(&dims));
}

static fk_value *add_value(fk_graph *graph, const fk_value_desc *desc, bool is_input,
                           fk_error *error)
{
    if (!fk_graph_check_open(graph, error) || !fk_check_handle(desc, "value's desc", error))
        return NULL;
    Addition addition = {graph, desc, is_input, NULL};
    if (!fk_graph_work(graph, NULL, add, &addition, error) && desc->name)
        fk_error_label(error, desc->name);
    return addition.value;
}

fk_value *fk_graph_input(fk_graph *graph, const fk_value_desc *desc, fk_error *error)
{
    return add_value(graph, desc, true, error);
}

fk_value *fk_graph_constant(fk_graph *graph, const fk_value_desc *desc, fk_error *error)
{
    return add_value(graph, desc, false, error);
}

bool fk_graph_output(fk_graph *graph, fk_value *value, fk_error *error)
{
    if (!fk_graph_check_open(graph, error) || !fk_graph_check_value(graph, value, error))
        return false;
    value->is_result = true;
    return true;
}
