/* Computing constants on the host, where integers have 64 bits and nothing is compiled. */
#include "graph/build/context.h"

/* A twin keeps 8 bytes for an integer, which quantised weights are too many for. */
enum { MOST_NARROW_INTEGERS = 1024 };

/* In all of a graph, so that a small file cannot ask for minutes and gigabytes. */
enum { MAX_HOST_ELEMENTS = 1 << 26 };

static bool is_short(const Dims *dims)
{
    return fk_dims_count(dims) <= LONGEST_FLOAT_LIST;
}

bool fk_op_suits_host(const OpKernel *kernel, Dims shape, fk_type type)
{
    if (!kernel->twin)
        return false;
    for (size_t i = 0; i < kernel->inputs.count; i++) {
        const fk_value *input = kernel->inputs.items[i];
        if (!input->is_constant)
            return false;
        if (input->type == FK_TYPE_INT32 && input->declared != FK_TYPE_INT32 &&
            fk_dims_count(&input->view.dims) > MOST_NARROW_INTEGERS)
            return false;
        if (input->type == FK_TYPE_FLOAT32 && type != FK_TYPE_INT64 &&
            !(fk_is_on_host(input) && is_short(&input->view.dims) && is_short(&shape)))
            return false;
    }
    return true;
}

bool fk_next_index(const Dims *dims, int *index)
{
    for (int axis = dims->rank - 1; axis >= 0; axis--) {
        if (++index[axis] < dims->sizes[axis])
            return true;
        index[axis] = 0;
    }
    return false;
}

HostNumber fk_number_at(const fk_value *value, const int *index)
{
    int64_t offset = value->view.offset;
    for (int axis = 0; axis < value->view.dims.rank; axis++)
        offset += (int64_t)index[axis] * value->view.strides[axis];
    if (value->declared == FK_TYPE_FLOAT64 && value->base->doubles)
        return (HostNumber){.real = value->base->doubles[offset]};
    const void *data = value->base->data;
    return value->type == FK_TYPE_FLOAT32
               ? (HostNumber){.real = ((const float *)data)[offset]}
               : (HostNumber){.integer = ((const int64_t *)data)[offset]};
}

/* An axis of size 1 has stride 0, so any index serves. */
HostNumber fk_operand(const HostElement *element, int input)
{
    const fk_value *value = element->inputs[input];
    return fk_number_at(value, element->index + element->dims.rank - value->view.dims.rank);
}

int64_t fk_wrapped(fk_type type, int64_t number)
{
    const TypeInfo *info = fk_type_info(type);
    if (info->computed_as != FK_TYPE_INT32)
        return number;
    uint64_t mask = (uint64_t)(info->most - info->least);
    return (int64_t)(((uint64_t)number - (uint64_t)info->least) & mask) + info->least;
}

static bool takes_doubles(const OpKernel *kernel)
{
    for (size_t i = 0; i < kernel->inputs.count; i++)
        if (kernel->inputs.items[i]->declared == FK_TYPE_FLOAT64)
            return true;
    return false;
}

fk_value *fk_op_compute(const OpKernel *kernel, Dims shape, fk_type type)
{
    Op *op = kernel->op;
    fk_graph *graph = op->context->graph;
    shape = fk_checked_dims(graph, fk_dims_shape(&shape));
    fk_op_check_size(op, shape);
    if (fk_dims_count(&shape) > MAX_HOST_ELEMENTS - graph->host_work)
        fk_op_fail(op, FK_ERROR_LIMIT,
                   "with %s, the graph's computed constants pass the limit of %d elements",
                   DIMS_TEXT(shape), MAX_HOST_ELEMENTS);
    graph->host_work += fk_dims_count(&shape);
    for (size_t i = 0; i < kernel->inputs.count; i++)
        fk_constant_elements(kernel->inputs.items[i]->base);

    fk_value *result = fk_constant_blank(graph, shape, type);
    if (result->type == FK_TYPE_FLOAT32 && is_short(&shape) && takes_doubles(kernel))
        result->doubles = NEW_ARRAY(&graph->job, double, fk_dims_count(&shape));
    HostElement element = {.op = op,
                           .inputs = kernel->inputs.items,
                           .input_count = (int)kernel->inputs.count,
                           .settings = kernel->settings,
                           .type = result->type,
                           .dims = shape};
    for (size_t i = 0, count = fk_dims_count(&shape); i < count; i++) {
        HostNumber number = kernel->twin(&element);
        if (result->doubles)
            result->doubles[i] = number.real;
        if (result->type == FK_TYPE_FLOAT32)
            ((float *)result->data)[i] = (float)number.real;
        else
            ((int64_t *)result->data)[i] = fk_wrapped(type, number.integer);
        fk_next_index(&shape, element.index);
    }
    return result;
}
