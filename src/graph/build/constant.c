/* The elements of constants on the host: taking them in, and finding them out. */
#include "graph/build/graph.h"

static size_t element_size(const fk_value *value)
{
    return fk_type_size(fk_host_type(value));
}

/* Never NULL, even for no elements. */
static void *allocate_elements(const fk_value *value, fk_error *error)
{
    return fk_allocate_zeroed(&value->graph->generator->allocator,
                              fk_dims_count(&value->view.dims) + 1, element_size(value), error);
}

fk_value *fk_constant_blank(fk_graph *graph, Dims dims, fk_type type)
{
    fk_value *value = fk_value_new(graph, dims, type);
    value->is_constant = true;
    value->data = allocate_elements(value, graph->job.error);
    fk_graph_insist(graph, value->data);
    return value;
}

/* 25 * 0.6 is 15 in doubles, and above it in floats, so a size would be one off. */
static void keep_doubles(fk_value *value, const void *declared)
{
    size_t count = fk_dims_count(&value->view.dims);
    if (value->declared == FK_TYPE_FLOAT64 && count && count <= LONGEST_FLOAT_LIST)
        value->doubles =
            memcpy(NEW_ARRAY(&value->graph->job, double, count), declared, count * sizeof(double));
}

fk_value *fk_constant_new(fk_graph *graph, Dims dims, fk_type type, const void *data)
{
    size_t count = fk_dims_count(&dims);
    if (count && !data)
        fk_graph_fail(graph, FK_ERROR_ARGUMENT, "a constant needs its data");
    fk_value *value = fk_constant_blank(graph, dims, type);
    fk_graph_insist(graph, fk_convert_elements(type, data, fk_host_type(value), value->data, count,
                                               graph->job.error));
    keep_doubles(value, data);
    return value;
}

static size_t offset_in_base(const View *view, size_t element)
{
    int64_t offset = view->offset;
    for (int axis = view->dims.rank - 1; axis >= 0; axis--) {
        size_t size = (size_t)view->dims.sizes[axis];
        offset += (int64_t)(element % size) * view->strides[axis];
        element /= size;
    }
    return (size_t)offset;
}

static void gather(fk_value *view)
{
    fk_value *base = view->base;
    bool is_lent = base->stored && !base->data;
    const char *from = fk_constant_elements(base);
    char *to = view->data = allocate_elements(view, view->graph->job.error);
    fk_graph_insist(view->graph, to);
    size_t size = element_size(view), count = fk_dims_count(&view->view.dims);
    for (size_t i = 0; i < count; i++)
        memcpy(to + i * size, from + offset_in_base(&view->view, i) * size, size);
    /* Or else a model's weights would be held three times over. */
    if (is_lent) {
        fk_release(&view->graph->generator->allocator, base->data);
        base->data = NULL;
    }
}

static void decode(fk_value *value)
{
    fk_graph *graph = value->graph;
    void *elements = allocate_elements(value, graph->job.error);
    if (!elements ||
        !fk_convert_elements(value->declared, value->stored, fk_host_type(value), elements,
                             fk_dims_count(&value->view.dims), graph->job.error)) {
        fk_release(&graph->generator->allocator, elements);
        fk_escape(&graph->job);
    }
    value->data = elements;
    keep_doubles(value, value->stored);
}

/* In place, so from the end. */
static void widen(char *elements, size_t count)
{
    while (count--) {
        int32_t narrow;
        memcpy(&narrow, elements + count * sizeof narrow, sizeof narrow);
        int64_t wide = narrow;
        memcpy(elements + count * sizeof wide, &wide, sizeof wide);
    }
}

static void compute(fk_value *value)
{
    fk_graph *graph = value->graph;
    if (!graph->evaluate)
        fk_graph_fail(graph, FK_ERROR_UNSUPPORTED, "only a device can compute this constant");
    void *elements = allocate_elements(value, graph->job.error);
    if (!elements || !graph->evaluate(value, elements, graph->job.error)) {
        fk_release(&graph->generator->allocator, elements);
        fk_escape(&graph->job);
    }
    if (value->type != FK_TYPE_FLOAT32)
        widen(elements, fk_dims_count(&value->view.dims));
    value->data = elements;
}

const void *fk_constant_elements(fk_value *value)
{
    if (!value->data)
        (value->base != value ? gather : value->stored ? decode : compute)(value);
    return value->data;
}

static void find_elements(void *value)
{
    fk_constant_elements(value);
}

bool fk_constant_read(fk_value *value, fk_type type, void *elements, fk_error *error)
{
    return fk_graph_work(value->graph, NULL, find_elements, value, error) &&
           fk_convert_elements(fk_host_type(value), value->data, type, elements,
                               fk_dims_count(&value->view.dims), error);
}
