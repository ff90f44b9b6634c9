#include "ops/layers/coefficients.h"

#include <math.h>

/* Symmetric weights have a zero point for each channel, and all of them are 0. */
enum { MOST_COMPARED = 1 << 16 };

static bool is_known(const fk_value *input, size_t most)
{
    size_t count = fk_shape_count(fk_value_shape(input));
    return fk_value_is_constant(input) && count > 0 && count <= most;
}

Coefficient fk_op_scale(Op *op, int index, Dims shape)
{
    fk_value *input = op->inputs[index];
    return is_known(input, 1) ? (Coefficient){.number.real = fk_op_input_floats(op, index).items[0]}
                              : (Coefficient){.value = fk_op_reshape(op, input, shape)};
}

Coefficient fk_op_zero_point(Op *op, int index, Dims shape)
{
    fk_value *input = fk_op_input(op, index);
    if (!input)
        return (Coefficient){0};
    Ints known = is_known(input, MOST_COMPARED) ? fk_op_input_ints(op, index) : (Ints){0};
    bool is_uniform = known.items != NULL;
    for (int i = 1; is_uniform && i < known.count; i++)
        is_uniform = known.items[i] == known.items[0];
    return is_uniform ? (Coefficient){.number.integer = known.items[0]}
                      : (Coefficient){.value = fk_op_reshape(op, input, shape)};
}

Dims fk_list_before(int size, int later_axes)
{
    Dims dims = {1, {size}};
    while (dims.rank <= later_axes)
        dims.sizes[dims.rank++] = 1;
    return dims;
}

static void define_coefficient(OpKernel *kernel, const char *macro, const char *input,
                               const char *uniform, fk_value *value)
{
    fk_op_bind(kernel, input, value);
    if (value)
        fk_op_define(kernel, "%s=%s(AT)", macro, input);
    else
        fk_op_define(kernel, "%s=%s", macro, uniform);
}

void fk_op_bind_scale(OpKernel *kernel, const char *macro, const char *input, const char *uniform,
                      Coefficient scale)
{
    define_coefficient(kernel, macro, input, uniform, scale.value);
    fk_op_set_floats(kernel, uniform, &(float){(float)scale.number.real}, 1);
}

OpKernel fk_conversion_kernel(Op *op, const char *file, fk_value *x, const Quantisation *by)
{
    OpKernel kernel = {.op = op, .file = file};
    fk_op_bind(&kernel, "X", x);
    fk_op_bind_scale(&kernel, "SCALE", "Scale", "scale", by->scale);
    define_coefficient(&kernel, "ZERO_POINT", "ZeroPoint", "zero_point", by->zero_point.value);
    fk_op_set_ints(&kernel, "zero_point", &(int32_t){(int32_t)by->zero_point.number.integer}, 1);
    if (by->block_size) {
        fk_op_define(&kernel, "AXIS=%d", by->axis);
        fk_op_define(&kernel, "BLOCK_SIZE=%d", by->block_size);
    }
    return kernel;
}

/* Dequantising ------------------------------------------------------------------------------- */

OpKernel fk_dequantising_kernel(Op *op, fk_value *x, const Quantisation *by)
{
    OpKernel kernel = fk_conversion_kernel(op, "dequantise.glsl", x, by);
    Dequantising how = {(float)by->zero_point.number.integer, (float)by->scale.number.real,
                        by->scale.value};
    if (!by->zero_point.value && !by->block_size)
        kernel.hints.dequantising = fk_op_keep(op, &how, sizeof how);
    return kernel;
}

static bool runs_along(const fk_value *list, Dims dims, int axis)
{
    Dims own = fk_dims_of(list);
    return axis >= 0 && own.rank == dims.rank - axis && own.sizes[0] == dims.sizes[axis] &&
           fk_dims_count(&own) == (size_t)own.sizes[0];
}

fk_value *fk_op_take_out_scales(Op *op, int axis)
{
    fk_value *x = op->inputs[0], *weights = op->inputs[1];
    const Dequantising *how = fk_op_dequantising(weights);
    if (!how || !how->scales || !runs_along(how->scales, fk_dims_of(weights), axis) ||
        fk_value_type(weights) != FK_TYPE_FLOAT32 || !fk_op_is_read_as_bytes(x))
        return NULL;
    /* Without the weights' scales, the sums of so huge a factor could overflow. */
    if (!(fabsf(fk_op_dequantising(x)->scale) < 0x1p64F))
        return NULL;
    Quantisation centring = {.scale.number.real = 1,
                             .zero_point.number.integer = (int64_t)how->zero_point};
    OpKernel kernel = fk_dequantising_kernel(op, fk_op_bytes_of(weights), &centring);
    op->inputs[1] = fk_op_emit(&kernel, fk_dims_of(weights), FK_TYPE_FLOAT32);
    return how->scales;
}

fk_value *fk_op_put_back_scales(Op *op, fk_value *sums, fk_value *scales, int axis)
{
    if (!scales)
        return sums;
    Dims dims = fk_dims_of(sums);
    return APPLY(op, "Mul", sums,
                 fk_op_reshape(op, scales, fk_list_before(dims.sizes[axis], dims.rank - 1 - axis)));
}
