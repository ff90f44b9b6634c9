/* The elements of constants on the host: taking them in, finding them out, and uploading them. */
#include "gl/transfer.h"
#include "graph/plan/plan.h"

static size_t element_size(fk_type type)
{
    return type == FK_TYPE_FLOAT32 ? sizeof(float) : sizeof(int64_t);
}

/* Never NULL, even for no elements. */
static void *allocate_elements(const fk_value *value, fk_error *error)
{
    return fk_device_allocate(value->graph->device, fk_dims_count(&value->view.dims) + 1,
                              element_size(value->type), error);
}

fk_value *fk_constant_blank(fk_graph *graph, Dims dims, fk_type type)
{
    fk_value *value = fk_value_new(graph, dims, type);
    value->is_constant = true;
    value->data = allocate_elements(value, graph->job.error);
    fk_graph_insist(graph, value->data);
    return value;
}

fk_value *fk_constant_new(fk_graph *graph, Dims dims, fk_type type, const void *data)
{
    size_t count = fk_dims_count(&dims);
    if (count && !data)
        fk_graph_fail(graph, FK_ERROR_ARGUMENT, "a constant needs its data");
    fk_value *value = fk_constant_blank(graph, dims, type);
    int64_t *ints = value->data;
    if (type == FK_TYPE_INT32 || type == FK_TYPE_BOOL)
        for (size_t i = 0; i < count; i++)
            ints[i] = type == FK_TYPE_INT32 ? ((const int32_t *)data)[i]
                                            : ((const unsigned char *)data)[i] != 0;
    else if (count)
        memcpy(value->data, data, count * element_size(type));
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
    const char *from = fk_constant_elements(view->base);
    char *to = view->data = allocate_elements(view, view->graph->job.error);
    fk_graph_insist(view->graph, to);
    size_t size = element_size(view->type), count = fk_dims_count(&view->view.dims);
    for (size_t i = 0; i < count; i++)
        memcpy(to + i * size, from + offset_in_base(&view->view, i) * size, size);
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
    void *elements = allocate_elements(value, graph->job.error);
    if (!elements || !fk_plan_evaluate(value, elements, graph->job.error)) {
        fk_device_release(graph->device, elements);
        fk_escape(&graph->job);
    }
    if (value->type != FK_TYPE_FLOAT32)
        widen(elements, fk_dims_count(&value->view.dims));
    value->data = elements;
}

const void *fk_constant_elements(fk_value *value)
{
    if (!value->data && value->base != value)
        gather(value);
    else if (!value->data)
        compute(value);
    return value->data;
}

static bool narrow(const fk_value *value, int32_t *elements, fk_error *error)
{
    const int64_t *wide = value->data;
    size_t count = fk_dims_count(&value->view.dims);
    for (size_t i = 0; i < count; i++) {
        if (wide[i] < INT32_MIN || wide[i] > INT32_MAX)
            return fk_error_set(error, FK_ERROR_UNSUPPORTED,
                                "the int64 value %lld does not fit in the 32 bits of a tensor",
                                (long long)wide[i]);
        elements[i] = (int32_t)wide[i];
    }
    return true;
}

bool fk_constant_upload(const fk_value *value, Texture *texture, const fk_spec *spec,
                        fk_error *error)
{
    fk_device *device = value->graph->device;
    if (value->type == FK_TYPE_FLOAT32)
        return fk_upload_elements(&device->gpu, texture, spec, value->data, error);
    int32_t *elements =
        fk_device_allocate(device, fk_dims_count(&value->view.dims) + 1, sizeof *elements, error);
    bool uploaded = elements && narrow(value, elements, error) &&
                    fk_upload_elements(&device->gpu, texture, spec, elements, error);
    fk_device_release(device, elements);
    return uploaded;
}
