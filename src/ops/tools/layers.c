/* The layers of neural networks: checking their parameters, and weighted sums. */
#include "ops/tools/layers.h"

#include <math.h>

#include "ops/tools/integers.h"
#include "ops/tools/window.h"
#include "ops/twins/twins.h"

fk_value *fk_op_per_channel(Op *op, int index, const char *name, int channels, int rank)
{
    fk_value *value = fk_op_require(op, index, FLOAT_TYPES);
    Dims dims = fk_dims_of(value);
    if (dims.rank != 1 || dims.sizes[0] != channels)
        fk_op_fail(op, FK_ERROR_SHAPE, "%s is %s, but must be [%d], a number for each channel",
                   name, SHAPE_TEXT(value), channels);
    while (dims.rank < rank - CHANNEL_AXIS)
        dims.sizes[dims.rank++] = 1;
    return fk_op_reshape(op, value, dims);
}

void fk_op_check_broadcasts(Op *op, const char *name, const fk_value *value, Dims shape)
{
    Dims dims = fk_dims_of(value);
    bool fits = dims.rank <= shape.rank;
    for (int axis = 0; fits && axis < dims.rank; axis++)
        fits =
            dims.sizes[axis] == 1 || dims.sizes[axis] == shape.sizes[axis + shape.rank - dims.rank];
    if (!fits)
        fk_op_fail(op, FK_ERROR_SHAPE, "%s is %s, which does not broadcast to %s", name,
                   SHAPE_TEXT(value), DIMS_TEXT(shape));
}

static void set_weight(OpKernel *kernel, const char *name, float weight, fk_type type)
{
    if (type == FK_TYPE_FLOAT32) {
        fk_op_set_floats(kernel, name, &weight, 1);
        return;
    }
    if (weight != truncf(weight) || fabsf(weight) >= 0x1p31F)
        fk_op_fail(kernel->op, FK_ERROR_UNSUPPORTED,
                   "with integer inputs, %s must be a whole number that fits in 32 bits", name);
    fk_op_set_ints(kernel, name, &(int32_t){(int32_t)weight}, 1);
}

/* Of integers. The settings are the weights. */
static HostNumber weighted_sum_twin(const HostElement *element)
{
    const float *weights = element->settings;
    int64_t sum = 0;
    for (int i = 0; i < element->input_count; i++) {
        int64_t addend = fk_exact_product(element->op, element->type, (int64_t)weights[i],
                                          fk_operand(element, i).integer);
        sum = fk_exact_sum(element->op, element->type, sum, addend);
    }
    return (HostNumber){sum};
}

fk_value *fk_op_weighted_sum(Op *op, float alpha, fk_value *a, float beta, fk_value *b)
{
    fk_type type = fk_type_of(a);
    OpKernel kernel = {op, "weighted_sum.glsl", type == FK_TYPE_FLOAT32 ? NULL : weighted_sum_twin,
                       .settings = (float[]){alpha, beta}};
    if (fk_op_must_fit(op, type))
        fk_op_expect_fit(&kernel);
    fk_op_bind(&kernel, "A", a);
    fk_op_bind(&kernel, "B", b);
    set_weight(&kernel, "alpha", alpha, type);
    if (b)
        set_weight(&kernel, "beta", beta, type);
    return fk_op_emit(&kernel, fk_dims_of(a), type);
}
