/* Joining what a loop's iterations give, on the host, where a new length costs no plan. */
#include "onnx/run/session.h"

static bool make_room(OnnxStack *stack, const fk_allocator *allocator, fk_error *error)
{
    enum { FIRST_CAPACITY = 16 };
    if (stack->count < stack->capacity)
        return true;
    size_t capacity = stack->count ? 2 * stack->count : FIRST_CAPACITY;
    Datum **layers = fk_allocate_zeroed(allocator, capacity, sizeof(Datum *), error);
    if (!layers)
        return false;
    for (size_t i = 0; i < stack->count; i++)
        layers[i] = stack->layers[i];
    fk_release(allocator, stack->layers);
    *stack = (OnnxStack){layers, stack->count, capacity};
    return true;
}

bool fk_stack_push(OnnxStack *stack, Datum *layer, fk_error *error)
{
    enum { MAX_STACK_BYTES = 1 << 30 };
    const Datum *first = stack->count ? stack->layers[0] : layer;
    if (layer->type != first->type || !fk_dims_equal(&layer->dims, &first->dims))
        return fk_error_set(error, FK_ERROR_SHAPE, "its body gives %s %s, after it has given %s %s",
                            fk_type_name(layer->type), DIMS_TEXT(layer->dims),
                            fk_type_name(first->type), DIMS_TEXT(first->dims));
    if (fk_datum_size(layer) > MAX_STACK_BYTES / (stack->count + 1))
        return fk_error_set(error, FK_ERROR_LIMIT, "an output grows beyond the limit of %d MiB",
                            MAX_STACK_BYTES >> 20);
    fk_array array = {layer->type, fk_dims_shape(&layer->dims),
                      .data = fk_datum_elements(layer, error)};
    if (!array.data || !make_room(stack, &layer->device->gpu.allocator, error))
        return false;
    Datum *copy = fk_datum_copy(layer->device, layer->type, &array, error);
    if (copy)
        stack->layers[stack->count++] = copy;
    return copy != NULL;
}

/* A size that is left open is 0, as in ONNX Runtime. */
static Dims declared_dims(const fk_model_port *port)
{
    Dims dims = {.rank = port->shape.rank};
    for (int axis = 0; axis < dims.rank; axis++)
        dims.sizes[axis] = port->shape.dims[axis] > 0 ? port->shape.dims[axis] : 0;
    return dims;
}

Datum *fk_stack_join(const OnnxStack *stack, fk_device *device, const fk_model_port *declared,
                     Stacking stacking, fk_error *error)
{
    size_t count = stack->count;
    Dims layer = count ? stack->layers[0]->dims : declared_dims(declared),
         dims = {.rank = layer.rank + 1};
    int64_t axis = stacking.axis < 0 ? stacking.axis + dims.rank : stacking.axis;
    if (dims.rank > FK_MAX_RANK || axis < 0 || axis >= dims.rank) {
        fk_error_set(error, FK_ERROR_SHAPE, "%s cannot be stacked along axis %lld",
                     DIMS_TEXT(layer), (long long)stacking.axis);
        return NULL;
    }
    for (int i = 0; i < dims.rank; i++)
        dims.sizes[i] = i == axis ? (int)count : layer.sizes[i - (i > axis)];
    Datum *joined =
        fk_datum_blank(device, count ? stack->layers[0]->type : declared->type, dims, error);
    if (!joined || !fk_datum_size(joined))
        return joined;

    size_t rows = fk_shape_count((fk_shape){dims.sizes, (int)axis});
    size_t row_size = fk_datum_size(stack->layers[0]) / rows;
    for (size_t i = 0; i < count; i++) {
        const char *from = stack->layers[stacking.is_reversed ? count - 1 - i : i]->elements;
        for (size_t row = 0; row < rows; row++)
            memcpy((char *)joined->elements + (row * count + i) * row_size, from + row * row_size,
                   row_size);
    }
    return joined;
}

void fk_stack_free(OnnxStack *stack, fk_device *device)
{
    for (size_t i = 0; i < stack->count; i++)
        fk_datum_release(stack->layers[i]);
    fk_release(&device->gpu.allocator, stack->layers);
}
