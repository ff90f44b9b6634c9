/* An operator's inputs, and arithmetic on their shapes. */
#include <math.h>

#include "graph/build/context.h"
#include "layout/layout.h"

void fk_op_fail(Op *op, fk_status status, const char *format, ...)
{
    fk_error_set(op->job->error, status, "%s", "");
    va_list arguments;
    va_start(arguments, format);
    fk_error_vappend(op->job->error, format, arguments);
    va_end(arguments);
    fk_escape(op->job);
}

void fk_op_fault(Op *op, const char *format, ...)
{
    if (op->unchecked)
        return;
    fk_error_set(op->job->error, FK_ERROR_CHECK, "%s", "");
    va_list arguments;
    va_start(arguments, format);
    fk_error_vappend(op->job->error, format, arguments);
    va_end(arguments);
    fk_escape(op->job);
}

int fk_op_size(Op *op, int64_t size)
{
    if (size < 0)
        fk_op_fail(op, FK_ERROR_SHAPE, "a size of %lld is negative", (long long)size);
    if (size > INT32_MAX)
        fk_op_fail(op, FK_ERROR_LIMIT, "a size of %lld is beyond the limit of %d", (long long)size,
                   INT32_MAX);
    return (int)size;
}

int fk_op_product(Op *op, const Dims *dims, int from, int to)
{
    int product = 1;
    for (int axis = from; axis < to; axis++)
        product = fk_op_size(op, (int64_t)product * dims->sizes[axis]);
    return product;
}

void fk_op_check_size(Op *op, Dims shape)
{
    int side = op->limits.texture_size;
    if (fk_op_product(op, &shape, 0, shape.rank) / QUAD > (int64_t)side * side)
        fk_op_fail(op, FK_ERROR_LIMIT, "%s does not fit in a texture of %d by %d",
                   fk_shape_text(fk_dims_shape(&shape)).text, side, side);
}

int fk_op_axis(Op *op, int64_t axis, int rank)
{
    if (axis < -rank || axis >= rank)
        fk_op_fail(op, FK_ERROR_SHAPE, "axis %lld is out of range for rank %d", (long long)axis,
                   rank);
    return (int)(axis < 0 ? axis + rank : axis);
}

Dims fk_op_broadcast(Op *op, Dims a, Dims b)
{
    Dims result = a.rank > b.rank ? a : b;
    for (int back = 1; back <= a.rank && back <= b.rank; back++) {
        int x = a.sizes[a.rank - back], y = b.sizes[b.rank - back];
        if (x != y && x != 1 && y != 1)
            fk_op_fail(op, FK_ERROR_SHAPE, "shapes %s and %s do not broadcast",
                       fk_shape_text(fk_dims_shape(&a)).text,
                       fk_shape_text(fk_dims_shape(&b)).text);
        result.sizes[result.rank - back] = x == 1 ? y : x;
    }
    return result;
}

fk_value *fk_op_input(const Op *op, int index)
{
    return index < op->input_count ? op->inputs[index] : NULL;
}

fk_value *fk_op_require(Op *op, int index, unsigned types)
{
    fk_value *input = fk_op_input(op, index);
    if (!input)
        fk_op_fail(op, FK_ERROR_ARGUMENT, "input %d is needed, but is left out", index);
    if (types & TYPE_BIT(input->type))
        return input;
    Text list = {.job = op->job};
    for (fk_type type = FK_TYPE_FLOAT32; fk_type_name(type); type++)
        if (types & TYPE_BIT(type))
            fk_putf(&list, "%s%s", list.size ? " or " : "", fk_type_name(type));
    fk_op_fail(op, FK_ERROR_TYPE, "input %d is %s, but must be %s", index,
               fk_type_name(input->declared), fk_text_string(&list));
}

/* NULL if it is left out. */
static fk_value *constant_input(Op *op, int index)
{
    fk_value *input = fk_op_input(op, index);
    if (input && !input->is_constant)
        fk_op_fail(op, FK_ERROR_UNSUPPORTED,
                   "input %d, %s, must be a constant, since it is needed before the graph runs",
                   index, fk_value_text(op->job, input));
    return input;
}

Ints fk_op_input_ints(Op *op, int index)
{
    fk_value *input = constant_input(op, index);
    if (!input)
        return (Ints){0};
    size_t count = fk_dims_count(&input->view.dims);
    int64_t *items = NEW_ARRAY(op->job, int64_t, count + 1);
    if (input->type != FK_TYPE_FLOAT32)
        return (Ints){memcpy(items, fk_constant_elements(input), count * sizeof *items),
                      (int)count};

    const float *floats = fk_constant_elements(input);
    for (size_t i = 0; i < count; i++) {
        if (floats[i] != floorf(floats[i]) || fabsf(floats[i]) > 0x1p63F)
            fk_op_fail(op, FK_ERROR_TYPE, "input %d must hold integers, but holds %g", index,
                       floats[i]);
        items[i] = floats[i] == 0x1p63F ? INT64_MAX : (int64_t)floats[i];
    }
    return (Ints){items, (int)count};
}

Floats fk_op_input_floats(Op *op, int index)
{
    fk_value *input = constant_input(op, index);
    if (!input)
        return (Floats){0};
    size_t count = fk_dims_count(&input->view.dims);
    float *items = NEW_ARRAY(op->job, float, count + 1);
    const void *elements = fk_constant_elements(input);
    for (size_t i = 0; i < count; i++)
        items[i] = input->type == FK_TYPE_FLOAT32 ? ((const float *)elements)[i]
                                                  : (float)((const int64_t *)elements)[i];
    return (Floats){items, (int)count};
}

Floats fk_host_floats(fk_value *value)
{
    if (!value->is_constant || value->type != FK_TYPE_FLOAT32 || !fk_is_on_host(value))
        return (Floats){0};
    return (Floats){fk_constant_elements(value), (int)fk_dims_count(&value->view.dims)};
}

void fk_op_set_note(Op *op, fk_value *value, int kind, const void *note, size_t size)
{
    value->base->note = fk_op_keep(op, note, size);
    value->base->note_kind = kind;
}

const void *fk_op_note(const fk_value *value, int kind)
{
    return value->base->note_kind == kind && fk_is_reshape(value) ? value->base->note : NULL;
}

const void *fk_op_keep(Op *op, const void *bytes, size_t size)
{
    return fk_graph_keep(op->context->graph, bytes, 1, size);
}
