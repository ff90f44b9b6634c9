/* The operators that ONNX Runtime's quantiser and optimiser write, as compositions of ONNX's. */
#include <math.h>

#include "ops/families.h"
#include "ops/tools/layers.h"
#include "ops/tools/shapes.h"

static fk_value *one_element(Op *op, int index, unsigned types)
{
    fk_value *value = fk_op_require(op, index, types);
    if (fk_shape_count(fk_value_shape(value)) != 1)
        fk_op_fail(op, FK_ERROR_SHAPE, "input %d is %s, but must be a scalar", index,
                   SHAPE_TEXT(value));
    return fk_op_reshape(op, value, (Dims){0});
}

/* `addend` may be NULL, and must not change the shape. */
static fk_value *plus(Op *op, fk_value *x, const char *name, fk_value *addend)
{
    if (!addend)
        return x;
    fk_op_check_broadcasts(op, name, addend, fk_dims_of(x));
    return APPLY(op, "Add", x, addend);
}

/* The same elements, with one axis taken out and put in elsewhere. */
static fk_value *with_axis_moved(Op *op, fk_value *x, int from, int to)
{
    int rank = fk_dims_of(x).rank;
    from = fk_op_axis(op, from, rank);
    to = fk_op_axis(op, to, rank);
    int64_t order[FK_MAX_RANK];
    for (int axis = 0; axis < rank; axis++) {
        int other = axis - (axis > to);
        order[axis] = axis == to ? from : other + (other >= from);
    }
    return APPLY_WITH(op, "Transpose", ATTRIBUTES({"perm", order, .count = (size_t)rank}), x);
}

/* If the attribute asks for it. A vector stays as it is. */
static fk_value *transposed(Op *op, fk_value *x, const char *attribute)
{
    return fk_op_int(op, attribute, 0) && fk_dims_of(x).rank > 1 ? with_axis_moved(op, x, -1, -2)
                                                                 : x;
}

/* Quantised operators. A scale follows its tensor, and a zero point, which is optional, that. */

static fk_value *dequantised(Op *op, int index)
{
    return APPLY(op, "DequantizeLinear", fk_op_require(op, index, INTEGER_TYPES),
                 one_element(op, index + 1, FLOAT_TYPES), fk_op_input(op, index + 2));
}

/* With no zero point, the result has the type of input 0. */
static fk_value *quantised_by(Op *op, fk_value *y, fk_value *scale, fk_value *zero_point)
{
    fk_type type = fk_value_type(zero_point ? zero_point : op->inputs[0]);
    return fk_op_apply(
        op, &(fk_op_desc){"QuantizeLinear", .inputs = FK_VALUES(y, scale, zero_point),
                          ATTRIBUTES({"output_dtype", FK_INTS(fk_type_info(type)->onnx_number)}),
                          .opset = LATEST_OPSET});
}

static fk_value *quantised(Op *op, fk_value *y, int scale)
{
    return quantised_by(op, y, one_element(op, scale, FLOAT_TYPES), fk_op_input(op, scale + 1));
}

enum { QUANTISED_INPUTS = 3 };

static void plan_linear_binary(Op *op)
{
    fk_value *a = dequantised(op, 0), *b = dequantised(op, QUANTISED_INPUTS);
    op->outputs[0] = quantised(op, APPLY(op, op->row->function, a, b), 2 * QUANTISED_INPUTS);
}

static void plan_linear_sigmoid(Op *op)
{
    op->outputs[0] = quantised(op, APPLY(op, "Sigmoid", dequantised(op, 0)), QUANTISED_INPUTS);
}

static void plan_linear_leaky_relu(Op *op)
{
    float alpha = fk_op_float(op, "alpha", 0.01F);
    fk_value *y =
        APPLY_WITH(op, "LeakyRelu", ATTRIBUTES({"alpha", FK_FLOATS(alpha)}), dequantised(op, 0));
    op->outputs[0] = quantised(op, y, QUANTISED_INPUTS);
}

/* ONNX Runtime multiplies by the scale's reciprocal, which it rounds down to a whole number. */
static void plan_linear_softmax(Op *op)
{
    int64_t opset = fk_op_int(op, "opset", 0);
    if (opset < 1 || opset > LATEST_OPSET)
        fk_op_fail(op, FK_ERROR_ARGUMENT, "it needs the attribute 'opset', from 1 to %d",
                   LATEST_OPSET);
    fk_value *odds =
        fk_op_apply(op, &(fk_op_desc){"Softmax", .inputs = FK_VALUES(dequantised(op, 0)),
                                      ATTRIBUTES({"axis", FK_INTS(fk_op_int(op, "axis", -1))}),
                                      .opset = (int)opset});
    one_element(op, QUANTISED_INPUTS, FLOAT_TYPES);
    float levels = floorf(1 / fk_op_input_floats(op, QUANTISED_INPUTS).items[0]);
    op->outputs[0] = quantised_by(op, fk_op_weighted_sum(op, levels, odds, 0, NULL),
                                  fk_op_scalar(op, 1), fk_op_input(op, QUANTISED_INPUTS + 1));
}

static void pool(Op *op, fk_attribute *attributes, size_t count)
{
    int channels = fk_op_int(op, "channels_last", 0) ? -1 : 1;
    fk_value *x = with_axis_moved(op, dequantised(op, 0), channels, 1);
    fk_value *y =
        fk_op_apply(op, &(fk_op_desc){op->row->function, .inputs = FK_VALUES(x),
                                      .attributes = attributes, .attribute_count = count});
    op->outputs[0] = with_axis_moved(op, quantised(op, y, QUANTISED_INPUTS), 1, channels);
}

static void plan_linear_global_pool(Op *op)
{
    pool(op, NULL, 0);
}

static void plan_linear_pool(Op *op)
{
    static const char *const lists[] = {"ceil_mode", "count_include_pad", "kernel_shape", "pads",
                                        "strides"};
    /* ONNX Runtime then counts what lies beyond the padding, unlike its AveragePool. */
    if (fk_op_int(op, "ceil_mode", 0) && fk_op_int(op, "count_include_pad", 0))
        fk_op_fail(op, FK_ERROR_UNSUPPORTED, "ceil_mode with count_include_pad is not supported");
    const char *padding = fk_op_text(op, "auto_pad");
    fk_attribute attributes[COUNT_OF(lists) + 1] = {
        {"auto_pad", .text = padding ? padding : "NOTSET"}};
    size_t count = 1;
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        Ints list = fk_op_ints(op, lists[i]);
        if (list.items)
            attributes[count++] = (fk_attribute){lists[i], list.items, .count = (size_t)list.count};
    }
    pool(op, attributes, count);
}

static void plan_linear_concat(Op *op)
{
    enum { FIRST_PART = 2 };
    if ((op->input_count - FIRST_PART) % QUANTISED_INPUTS || !fk_op_has(op, "axis"))
        fk_op_fail(op, FK_ERROR_ARGUMENT,
                   "it needs the attribute 'axis', and a scale and a zero point for each tensor");
    size_t count = 0;
    fk_value **parts = NEW_ARRAY(op->job, fk_value *, (size_t)op->input_count);
    for (int i = FIRST_PART; i < op->input_count; i += QUANTISED_INPUTS)
        parts[count++] = dequantised(op, i);
    fk_value *joined =
        fk_op_apply(op, &(fk_op_desc){"Concat", .inputs = {parts, count},
                                      ATTRIBUTES({"axis", FK_INTS(fk_op_int(op, "axis", 0))})});
    op->outputs[0] = quantised(op, joined, 0);
}

static void plan_quantised_gemm(Op *op)
{
    enum { A, A_SCALE, A_ZERO, B, B_SCALE, B_ZERO, C, Y_SCALE };
    fk_value *a = transposed(op, op->inputs[A], "transA");
    fk_value *b = transposed(op, op->inputs[B], "transB");
    if (fk_dims_of(a).rank != 2 || fk_dims_of(b).rank != 2)
        fk_op_fail(op, FK_ERROR_SHAPE, "A and B must be matrices, not %s and %s",
                   SHAPE_TEXT(op->inputs[A]), SHAPE_TEXT(op->inputs[B]));
    fk_value *sums = APPLY(op, "MatMulInteger", a, b, op->inputs[A_ZERO], op->inputs[B_ZERO]);
    sums = fk_op_cast(op, plus(op, sums, "C", fk_op_input(op, C)), FK_TYPE_FLOAT32);
    fk_value *scale = APPLY(op, "Mul", fk_op_scalar(op, fk_op_float(op, "alpha", 1)),
                            one_element(op, A_SCALE, FLOAT_TYPES));
    fk_op_check_broadcasts(op, "b_scale", op->inputs[B_SCALE], fk_dims_of(sums));
    fk_value *y = APPLY(op, "Mul", sums, APPLY(op, "Mul", scale, op->inputs[B_SCALE]));
    op->outputs[0] = op->input_count > Y_SCALE ? quantised(op, y, Y_SCALE) : y;
}

/* Fused operators */

static void plan_bias_gelu(Op *op)
{
    fk_value *x = plus(op, op->inputs[0], "the bias", fk_op_input(op, 1));
    op->outputs[0] =
        APPLY_WITH(op, "Gelu", ATTRIBUTES({"approximate", .text = op->row->function}), x);
}

static void plan_quick_gelu(Op *op)
{
    float alpha = fk_op_float(op, "alpha", 1.702F);
    op->outputs[0] =
        APPLY_WITH(op, "Swish", ATTRIBUTES({"alpha", FK_FLOATS(alpha)}), op->inputs[0]);
}

static fk_value *fused_factor(Op *op, int index, const char *transposes, const char *batches)
{
    fk_value *x = fk_op_require(op, index, FLOAT_TYPES);
    if (fk_op_int(op, batches, 0))
        x = with_axis_moved(op, x, 0, -2);
    return transposed(op, x, transposes);
}

static void plan_fused_matmul(Op *op)
{
    fk_value *a = fused_factor(op, 0, "transA", "transBatchA");
    fk_value *b = fused_factor(op, 1, "transB", "transBatchB");
    op->outputs[0] =
        fk_op_weighted_sum(op, fk_op_float(op, "alpha", 1), APPLY(op, "MatMul", a, b), 0, NULL);
}

static void plan_simplified_normalization(Op *op)
{
    op->outputs[0] =
        APPLY_WITH(op, "RMSNormalization",
                   ATTRIBUTES({"axis", FK_INTS(fk_op_int(op, "axis", -1))},
                              {"epsilon", FK_FLOATS(fk_op_float(op, "epsilon", 1e-5F))},
                              {"stash_type", FK_INTS(fk_op_int(op, "stash_type", 1))}),
                   op->inputs[0], op->inputs[1]);
}

static const char note[] = "Of the domain com.microsoft.";

#define QUANTISED .note = note, .typed_like = OWN_TYPES

const OpRow fk_microsoft_ops[] = {
    {"BiasGelu", 1, 2, 2, plan_bias_gelu, "none", .note = note},
    {"FastGelu", 1, 1, 2, plan_bias_gelu, "tanh", .note = note},
    {"FusedMatMul", 1, 2, 2, plan_fused_matmul, .note = note},
    {"QGemm", 1, 6, 9, plan_quantised_gemm, QUANTISED},
    {"QLinearAdd", 1, 2, 8, plan_linear_binary, "Add", QUANTISED},
    {"QLinearAveragePool", 1, 2, 5, plan_linear_pool, "AveragePool",
     .note = "Of the domain com.microsoft. ceil_mode with count_include_pad is refused.",
     .typed_like = OWN_TYPES},
    {"QLinearConcat", 1, 5, ANY_COUNT, plan_linear_concat, QUANTISED},
    {"QLinearGlobalAveragePool", 1, 5, 5, plan_linear_global_pool, "GlobalAveragePool", QUANTISED},
    {"QLinearLeakyRelu", 1, 2, 5, plan_linear_leaky_relu, QUANTISED},
    {"QLinearMul", 1, 2, 8, plan_linear_binary, "Mul", QUANTISED},
    {"QLinearSigmoid", 1, 2, 5, plan_linear_sigmoid, QUANTISED},
    {"QLinearSoftmax", 1, 2, 5, plan_linear_softmax, .constant_inputs = INPUT(3),
     .note = "Of the domain com.microsoft. A result of 1 saturates, where ONNX Runtime may wrap.",
     .typed_like = OWN_TYPES},
    {"QuickGelu", 1, 1, 1, plan_quick_gelu, .note = note},
    {"SimplifiedLayerNormalization", 1, 2, 2, plan_simplified_normalization,
     .note = "ONNX Runtime's name for RMSNormalization.", .typed_like = 1},
    {0},
};
