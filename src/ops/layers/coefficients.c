#include "ops/layers/coefficients.h"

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
    fk_op_set_floats(kernel, uniform, &scale.number.real, 1);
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
