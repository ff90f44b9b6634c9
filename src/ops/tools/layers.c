/* The layers of neural networks: their table, and what several of them need. */
#include "ops/tools/layers.h"

#include <math.h>

#include "layout/layout.h"
#include "ops/tools/integers.h"
#include "ops/twins/twins.h"

fk_value *fk_op_per_channel(Op *op, int index, const char *name, int channels, int rank)
{
    fk_value *value = fk_op_require(op, index, FLOAT_TYPES);
    Dims dims = fk_dims_of(value);
    if (dims.rank != 1 || dims.sizes[0] != channels)
        fk_op_fail(op, FK_ERROR_SHAPE, "%s is %s, but must be [%d], a number for each channel",
                   name, fk_shape_text(fk_value_shape(value)).text, channels);
    while (dims.rank < rank - CHANNEL_AXIS)
        dims.sizes[dims.rank++] = 1;
    return fk_op_view(op, value, dims, 0, NULL);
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
                   fk_shape_text(fk_value_shape(value)).text,
                   fk_shape_text(fk_dims_shape(&shape)).text);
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
        int64_t term = fk_exact_product(element->op, element->type, (int64_t)weights[i],
                                        fk_operand(element, i).integer);
        sum = fk_exact_sum(element->op, element->type, sum, term);
    }
    return (HostNumber){sum};
}

fk_value *fk_op_weighted_sum(Op *op, float alpha, fk_value *a, float beta, fk_value *b)
{
    fk_type type = fk_value_type(a);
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

static const char ceil_mode_note[] =
    "With ceil_mode, a last window that would start beyond the input is left out.";

const OpRow fk_network_ops[] = {
    {"AveragePool", 1, 1, 1, fk_plan_average_pool, .note = ceil_mode_note},
    {"BatchNormalization", 1, 5, 5, fk_plan_batch_normalization,
     .note = "Training is refused before opset 14."},
    {"Conv", 1, 2, 3, .plan = fk_plan_conv},
    {"ConvTranspose", 1, 2, 3, fk_plan_conv_transpose,
     .note = "Odd padding is split as in opset 11, at every opset."},
    {"Gemm", 1, 2, 3, fk_plan_gemm, .note = "With integers, alpha and beta must be whole."},
    {"GlobalAveragePool", 1, 1, 1, .plan = fk_plan_global_average_pool},
    {"GlobalMaxPool", 1, 1, 1, .plan = fk_plan_global_max_pool},
    {"InstanceNormalization", 1, 3, 3, .plan = fk_plan_instance_normalization},
    {"LRN", 1, 1, 1, .plan = fk_plan_lrn},
    {"LayerNormalization", 17, 2, 3, fk_plan_layer_normalization,
     .note = "stash_type must be float32."},
    {"MatMul", 1, 2, 2, .plan = fk_plan_matmul},
    {"MaxPool", 1, 1, 1, fk_plan_max_pool, .note = ceil_mode_note},
    {"MeanVarianceNormalization", 9, 1, 1, .plan = fk_plan_mean_variance_normalization},
    {0},
};
