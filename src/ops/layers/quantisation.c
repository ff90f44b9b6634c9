/* The quantised operators: to and from narrow integers, and products of 8-bit ones. */
#include <math.h>

#include "ops/families.h"
#include "ops/layers/whole_sums.h"
#include "ops/reduce/nest.h"
#include "ops/tools/shapes.h"
#include "ops/tools/window.h"

/* Sets of declared types. */
enum {
    BYTE_TYPES = TYPE_BIT(FK_TYPE_INT8) | TYPE_BIT(FK_TYPE_UINT8),
    NARROW_TYPES = BYTE_TYPES | TYPE_BIT(FK_TYPE_INT16) | TYPE_BIT(FK_TYPE_UINT16),
    REAL_TYPES = FLOAT_TYPES | TYPE_BIT(FK_TYPE_FLOAT16) | TYPE_BIT(FK_TYPE_FLOAT64)
};

/* Types and shapes --------------------------------------------------------------------------- */

static fk_type check_type(Op *op, const char *name, fk_type type, unsigned types)
{
    if (types & TYPE_BIT(type))
        return type;
    Text list = {.job = op->job};
    for (fk_type other = FK_TYPE_FLOAT32; fk_type_name(other); other++)
        if (types & TYPE_BIT(other))
            fk_putf(&list, "%s%s", list.size ? " or " : "", fk_type_name(other));
    fk_op_fail(op, FK_ERROR_TYPE, "%s is %s, but must be %s", name, fk_type_name(type),
               fk_text_string(&list));
}

static fk_type declared_type(Op *op, int index, unsigned types)
{
    return check_type(op, fk_format_string(op->job, "input %d", index),
                      fk_value_type(fk_op_require(op, index, ALL_TYPES)), types);
}

/* An attribute that came with an opset, and for which 0 means that it is left out. */
static fk_type type_attribute(Op *op, const char *name, int opset, fk_type fallback, unsigned types)
{
    bool is_given = op->opset >= opset && fk_op_int(op, name, 0);
    return is_given ? check_type(op, name, fk_op_type(op, name, fallback), types) : fallback;
}

static bool is_single(const fk_value *value)
{
    Dims dims = fk_dims_of(value);
    return dims.rank <= 1 && fk_dims_count(&dims) == 1;
}

static bool is_list_of(const fk_value *value, int size)
{
    Dims dims = fk_dims_of(value);
    return dims.rank == 1 && dims.sizes[0] == size;
}

/* QuantizeLinear and DequantizeLinear -------------------------------------------------------- */

enum { SCALE_INPUT = 1, ZERO_POINT_INPUT };

/* Sets the blocks, unless the scale broadcasts as it is. */
static void read_blocks(Op *op, Quantisation *by, int64_t block_size)
{
    const fk_value *x = op->inputs[0], *scale = op->inputs[SCALE_INPUT];
    Dims wanted = fk_dims_of(x), given = fk_dims_of(scale);
    int length = wanted.sizes[by->axis], size = (int)fk_smaller(block_size, fk_larger(length, 1));
    wanted.sizes[by->axis] = (int)fk_divide_up(length, size);
    if (!fk_dims_equal(&given, &wanted))
        fk_op_fail(
            op, FK_ERROR_SHAPE, "the scale is %s, but %s in blocks of %lld along axis %d needs %s",
            SHAPE_TEXT(scale), SHAPE_TEXT(x), (long long)block_size, by->axis, DIMS_TEXT(wanted));
    by->block_size = size > 1 && size < length ? size : 0;
}

/* Gives the shape in which the kernel reads the coefficients. */
static Dims read_granularity(Op *op, Quantisation *by)
{
    const fk_value *x = op->inputs[0], *scale = op->inputs[SCALE_INPUT];
    Dims dims = fk_dims_of(x);
    int64_t axis = op->opset >= 13 ? fk_op_int(op, "axis", 1) : 0;
    int64_t block_size = op->opset >= 21 ? fk_op_int(op, "block_size", 0) : 0;
    if (block_size < 0)
        fk_op_fail(op, FK_ERROR_ARGUMENT, "block_size is %lld, which is negative",
                   (long long)block_size);
    if (is_single(scale))
        return (Dims){0};
    if (op->opset < 13)
        fk_op_fail(op, FK_ERROR_SHAPE, "the scale is %s, but before opset 13 must be a scalar",
                   SHAPE_TEXT(scale));
    by->axis = fk_op_axis(op, axis, dims.rank);
    if (block_size) {
        read_blocks(op, by, block_size);
        return fk_dims_of(scale);
    }
    if (!is_list_of(scale, dims.sizes[by->axis]))
        fk_op_fail(op, FK_ERROR_SHAPE,
                   "the scale is %s, but must be a scalar, or [%d] for axis %d of %s",
                   SHAPE_TEXT(scale), dims.sizes[by->axis], by->axis, SHAPE_TEXT(x));
    return fk_list_before(dims.sizes[by->axis], dims.rank - 1 - by->axis);
}

static Quantisation read_quantisation(Op *op)
{
    const fk_value *scale = op->inputs[SCALE_INPUT], *zero = fk_op_input(op, ZERO_POINT_INPUT);
    if (zero && !(is_single(scale) && is_single(zero)) &&
        !fk_shape_equal(fk_value_shape(scale), fk_value_shape(zero)))
        fk_op_fail(op, FK_ERROR_SHAPE, "the zero point is %s, but the scale is %s",
                   SHAPE_TEXT(zero), SHAPE_TEXT(scale));
    Quantisation by = {0};
    Dims shape = read_granularity(op, &by);
    by.scale = fk_op_scale(op, SCALE_INPUT, shape);
    by.zero_point = fk_op_zero_point(op, ZERO_POINT_INPUT, shape);
    return by;
}

/* For a kernel that includes quotient.glsl. */
static fk_value *emit_dividing(OpKernel *kernel, Dims shape, fk_type type)
{
    fk_op_set_floats(kernel, "lowest", &(float){-INFINITY}, 1);
    return fk_op_emit(kernel, shape, type);
}

static OpKernel quantising_kernel(Op *op, fk_value *x, const Quantisation *by)
{
    return fk_conversion_kernel(op, "quantise.glsl", x, by);
}

static fk_value *emit_quantised(OpKernel kernel, fk_type type)
{
    fk_op_define(&kernel, "LEAST=(%d)", (int)fk_type_info(type)->least);
    fk_op_define(&kernel, "MOST=%d", (int)fk_type_info(type)->most);
    return emit_dividing(&kernel, fk_dims_of(kernel.inputs.items[0]), type);
}

static fk_value *divide_as_halves(Op *op, fk_value *x, Quantisation by)
{
    fk_value *scale =
        by.scale.value ? by.scale.value : fk_op_scalar(op, (float)by.scale.number.real);
    by.scale.value = fk_op_cast(op, scale, FK_TYPE_FLOAT16);
    by.zero_point = (Coefficient){0};
    OpKernel kernel =
        fk_conversion_kernel(op, "divide_by_scale.glsl", fk_op_cast(op, x, FK_TYPE_FLOAT16), &by);
    return fk_op_cast(op, emit_dividing(&kernel, fk_dims_of(x), FK_TYPE_FLOAT32), FK_TYPE_FLOAT16);
}

/* Quantisers put such a pair around each operator that only moves elements. A byte times a scale,
 * over that scale, is far nearer to the byte than to the next, unless it leaves the floats' range.
 */
static fk_value *bytes_it_gives_back(const fk_value *x, const Quantisation *by, fk_type type)
{
    const Dequantising *how = fk_op_dequantising(x);
    if (!how || how->scales || by->scale.value || by->zero_point.value ||
        how->scale != by->scale.number.real ||
        how->zero_point != (float)by->zero_point.number.integer ||
        !(how->scale > 0x1p-100F && how->scale < 0x1p100F))
        return NULL;
    fk_value *bytes = fk_op_bytes_of(x);
    return fk_value_type(bytes) == type ? bytes : NULL;
}

static void plan_quantize(Op *op)
{
    unsigned numbers = REAL_TYPES | TYPE_BIT(FK_TYPE_INT32);
    declared_type(op, 0, numbers);
    fk_type divisor = declared_type(op, SCALE_INPUT, numbers);
    fk_type precision = type_attribute(
        op, "precision", 23, divisor == FK_TYPE_INT32 ? FK_TYPE_FLOAT64 : divisor, REAL_TYPES);
    bool has_zero = fk_op_input(op, ZERO_POINT_INPUT) != NULL;
    fk_type implied = has_zero ? declared_type(op, ZERO_POINT_INPUT, NARROW_TYPES) : FK_TYPE_UINT8;
    fk_type type = type_attribute(op, "output_dtype", 21, implied,
                                  has_zero ? TYPE_BIT(implied) : NARROW_TYPES);
    if (op->opset >= 19)
        fk_op_int(op, "saturate", 1); /* It is for 8-bit floats alone. */

    fk_value *x = op->inputs[0];
    Quantisation by = read_quantisation(op);
    op->outputs[0] = precision == FK_TYPE_FLOAT16 ? NULL : bytes_it_gives_back(x, &by, type);
    if (op->outputs[0])
        return;
    if (precision == FK_TYPE_FLOAT16) {
        x = divide_as_halves(op, x, by);
        by.scale = (Coefficient){.number.real = 1};
    }
    OpKernel kernel = quantising_kernel(op, x, &by);
    if (precision == FK_TYPE_FLOAT64)
        fk_op_define(&kernel, "IS_EXACT");
    op->outputs[0] = emit_quantised(kernel, type);
}

static HostNumber dequantised_twin(const HostElement *element)
{
    const Quantisation *by = element->settings;
    float scale = (float)(by->scale.value ? fk_operand(element, 1).real : by->scale.number.real);
    int64_t level = fk_operand(element, 0).integer - by->zero_point.number.integer;
    return (HostNumber){.real = (float)fk_wrapped(FK_TYPE_INT32, level) * scale};
}

/* A bias is short. On the host it needs no program, and can be folded with a layer's scales. */
static bool is_known_list(const fk_value *x, const Quantisation *by)
{
    enum { LONGEST_LIST = 1 << 14 };
    Dims dims = fk_dims_of(x);
    return dims.rank == 1 && dims.sizes[0] && dims.sizes[0] <= LONGEST_LIST &&
           fk_value_is_known(x) && !by->zero_point.value && !by->block_size &&
           (!by->scale.value || fk_value_is_known(by->scale.value));
}

static void plan_dequantize(Op *op)
{
    fk_type stored = declared_type(op, 0, NARROW_TYPES | TYPE_BIT(FK_TYPE_INT32));
    fk_type type = type_attribute(op, "output_dtype", 23,
                                  declared_type(op, SCALE_INPUT, REAL_TYPES), REAL_TYPES);
    if (fk_op_input(op, ZERO_POINT_INPUT))
        declared_type(op, ZERO_POINT_INPUT, TYPE_BIT(stored));
    Quantisation by = read_quantisation(op);
    fk_value *x = op->inputs[0];
    OpKernel kernel = fk_dequantising_kernel(op, x, &by);
    if (!is_known_list(x, &by)) {
        op->outputs[0] = fk_op_emit(&kernel, fk_dims_of(x), type);
        return;
    }
    kernel.twin = dequantised_twin;
    kernel.settings = &by;
    op->outputs[0] = fk_op_compute(&kernel, fk_dims_of(x), type);
}

/* DynamicQuantizeLinear ---------------------------------------------------------------------- */

/* A list of two: how far the elements reach above zero, and how far below it. */
static fk_value *find_reach(Op *op, fk_value *x)
{
    static const Combiner larger = {"max", "", 2, {0, 0}, "max"};
    OpKernel kernel = {.op = op, .file = "dynamic_range.glsl"};
    fk_op_bind(&kernel, "X", x);
    return fk_op_emit_nest(
        &kernel, (Nest){.type = FK_TYPE_FLOAT32, .loops = fk_dims_of(x), .combiner = &larger});
}

static void plan_dynamic_quantize(Op *op)
{
    fk_value *x = fk_op_require(op, 0, FLOAT_TYPES), *reach = find_reach(op, x);
    fk_value *below = fk_op_view(op, reach, (Dims){0}, 1, (int[]){0});
    OpKernel kernel = {.op = op, .file = "dynamic_scale.glsl"};
    fk_op_bind(&kernel, "Above", fk_op_view(op, reach, (Dims){0}, 0, (int[]){0}));
    fk_op_bind(&kernel, "Below", below);
    Quantisation by = {.scale.value = emit_dividing(&kernel, (Dims){0}, FK_TYPE_FLOAT32)};
    by.zero_point.value = emit_quantised(quantising_kernel(op, below, &by), FK_TYPE_UINT8);
    fk_value *outputs[] = {emit_quantised(quantising_kernel(op, x, &by), FK_TYPE_UINT8),
                           by.scale.value, by.zero_point.value};
    for (int i = 0; i < op->output_count && i < (int)COUNT_OF(outputs); i++)
        op->outputs[i] = outputs[i];
}

/* Products ----------------------------------------------------------------------------------- */

/* Gives the shape in which an input broadcasts as a coefficient of a factor of this shape. */
typedef Dims CoefficientShape(Op *op, int index, Dims factor);

static Dims per_tensor(Op *op, int index, Dims factor)
{
    (void)factor;
    if (!is_single(op->inputs[index]))
        fk_op_fail(op, FK_ERROR_SHAPE, "input %d is %s, but must be a scalar", index,
                   SHAPE_TEXT(op->inputs[index]));
    return (Dims){0};
}

static Dims per_feature(Op *op, int index, Dims weights)
{
    const fk_value *input = op->inputs[index];
    if (is_single(input))
        return (Dims){0};
    if (!weights.rank || !is_list_of(input, weights.sizes[0]))
        fk_op_fail(op, FK_ERROR_SHAPE,
                   "input %d is %s, but must be a scalar, or a list with a number for each output "
                   "channel of the weights %s",
                   index, SHAPE_TEXT(input), DIMS_TEXT(weights));
    return fk_list_before(weights.sizes[0], weights.rank - 1);
}

/* It is the same all along the axis that is summed over. */
static Dims per_line(Op *op, int index, Dims matrix, bool is_per_row)
{
    Dims own = fk_dims_of(op->inputs[index]), lines = matrix;
    lines.sizes[lines.rank - (is_per_row ? 1 : 2)] = 1;
    if (own.rank == 1 && is_per_row)
        own = fk_list_before(own.sizes[0], 1);
    if (!fk_broadcasts(fk_dims_shape(&own), fk_dims_shape(&lines)))
        fk_op_fail(op, FK_ERROR_SHAPE,
                   "input %d is %s, but must be a scalar, or have a number for each %s of %s",
                   index, SHAPE_TEXT(op->inputs[index]), is_per_row ? "row" : "column",
                   DIMS_TEXT(matrix));
    return own;
}

static Dims per_row(Op *op, int index, Dims matrix)
{
    return per_line(op, index, matrix, true);
}

static Dims per_column(Op *op, int index, Dims matrix)
{
    return per_line(op, index, matrix, false);
}

/* Where a factor and its zero point are among the inputs. */
typedef struct FactorInputs {
    int value, zero_point;
} FactorInputs;

/* ConvInteger and MatMulInteger have one order of inputs, and the QLinear operators another, in
 * which each scale comes before its zero point. */
static const FactorInputs integer_inputs[] = {{0, 2}, {1, 3}}, linear_inputs[] = {{0, 2}, {3, 5}};
enum { LEFT_SCALE = 1, RIGHT_SCALE = 4, RESULT_SCALE = 6, RESULT_ZERO_POINT, BIAS };

static ByteFactor read_factor(Op *op, FactorInputs inputs, Dims shape, CoefficientShape *shape_of)
{
    fk_type type = declared_type(op, inputs.value, BYTE_TYPES);
    ByteFactor factor = {.value = fk_op_reshape(op, op->inputs[inputs.value], shape)};
    if (fk_op_input(op, inputs.zero_point)) {
        declared_type(op, inputs.zero_point, TYPE_BIT(type));
        factor.zero_point =
            fk_op_zero_point(op, inputs.zero_point, shape_of(op, inputs.zero_point, shape));
    }
    return factor;
}

static Coefficient read_scale(Op *op, int index, Dims shape)
{
    declared_type(op, index, REAL_TYPES);
    return fk_op_scale(op, index, shape);
}

/* The shapes are those in which the factors' scales broadcast to the sums. `bias` may be NULL. */
static fk_value *requantise(Op *op, fk_value *sums, Dims left, Dims right, fk_value *bias)
{
    fk_type type = declared_type(op, RESULT_ZERO_POINT, BYTE_TYPES);
    Quantisation by = {.scale = read_scale(op, RESULT_SCALE, per_tensor(op, RESULT_SCALE, left))};
    by.zero_point =
        fk_op_zero_point(op, RESULT_ZERO_POINT, per_tensor(op, RESULT_ZERO_POINT, left));
    OpKernel kernel = quantising_kernel(op, sums, &by);
    fk_op_bind_scale(&kernel, "LEFT_SCALE", "LeftScale", "left_scale",
                     read_scale(op, LEFT_SCALE, left));
    fk_op_bind_scale(&kernel, "RIGHT_SCALE", "RightScale", "right_scale",
                     read_scale(op, RIGHT_SCALE, right));
    fk_op_bind(&kernel, "Bias", bias);
    return emit_quantised(kernel, type);
}

static fk_value *convolve(Op *op, const FactorInputs *inputs)
{
    ByteFactor x = read_factor(op, inputs[0], fk_dims_of(op->inputs[0]), per_tensor);
    ByteFactor w = read_factor(op, inputs[1], fk_dims_of(op->inputs[inputs[1].value]), per_feature);
    return fk_op_whole_conv(op, x, w);
}

static void plan_conv_integer(Op *op)
{
    op->outputs[0] = fk_op_cast(op, convolve(op, integer_inputs), FK_TYPE_INT32);
}

static void plan_linear_conv(Op *op)
{
    fk_value *sums = convolve(op, linear_inputs), *bias = fk_op_input(op, BIAS);
    Dims weights = fk_dims_of(op->inputs[linear_inputs[1].value]);
    Dims channels = fk_list_before(weights.sizes[0], weights.rank - FIRST_SPATIAL_AXIS);
    if (bias) {
        declared_type(op, BIAS, TYPE_BIT(FK_TYPE_INT32));
        if (!is_list_of(bias, weights.sizes[0]))
            fk_op_fail(op, FK_ERROR_SHAPE, "B is %s, but must be [%d]", SHAPE_TEXT(bias),
                       weights.sizes[0]);
        bias = fk_op_reshape(op, bias, channels);
    }
    Dims left = per_tensor(op, LEFT_SCALE, weights), right = per_feature(op, RIGHT_SCALE, weights);
    op->outputs[0] = requantise(op, sums, left, right.rank ? channels : right, bias);
}

/* A vector counts as a row on the left, and as a column on the right. */
static Dims as_matrix(Op *op, int index)
{
    Dims dims = fk_dims_of(op->inputs[index]);
    if (!dims.rank)
        fk_op_fail(op, FK_ERROR_SHAPE, "input %d is a scalar, but must be a vector or a matrix",
                   index);
    return dims.rank > 1 ? dims
           : index       ? fk_list_before(dims.sizes[0], 1)
                         : (Dims){2, {1, dims.sizes[0]}};
}

/* The result lacks the axes that as_matrix has added. */
static fk_value *without_added_axes(Op *op, fk_value *y, const FactorInputs *inputs)
{
    Dims dims = fk_dims_of(y), shape = dims;
    shape.rank -= 2;
    for (int side = 0; side < 2; side++)
        if (fk_dims_of(op->inputs[inputs[side].value]).rank > 1)
            fk_dims_append(op, &shape, dims.sizes[dims.rank - 2 + side]);
    return fk_op_reshape(op, y, shape);
}

static fk_value *multiply(Op *op, const FactorInputs *inputs)
{
    ByteFactor a = read_factor(op, inputs[0], as_matrix(op, 0), per_row);
    ByteFactor b = read_factor(op, inputs[1], as_matrix(op, inputs[1].value), per_column);
    return fk_op_whole_matmul(op, a, b);
}

static void plan_matmul_integer(Op *op)
{
    fk_value *sums = fk_op_cast(op, multiply(op, integer_inputs), FK_TYPE_INT32);
    op->outputs[0] = without_added_axes(op, sums, integer_inputs);
}

static void plan_linear_matmul(Op *op)
{
    fk_value *sums = multiply(op, linear_inputs);
    Dims left = per_row(op, LEFT_SCALE, as_matrix(op, 0));
    Dims right = per_column(op, RIGHT_SCALE, as_matrix(op, linear_inputs[1].value));
    op->outputs[0] = without_added_axes(op, requantise(op, sums, left, right, NULL), linear_inputs);
}

const OpRow fk_quantisation_ops[] = {
    {"ConvInteger", 10, 2, 4, plan_conv_integer, .typed_like = OWN_TYPES},
    {"DequantizeLinear", 10, 2, 3, plan_dequantize, .typed_like = OWN_TYPES},
    {"DynamicQuantizeLinear", 11, 1, 1, plan_dynamic_quantize,
     .note = "If all the elements are 0, the scale is 1.", .typed_like = OWN_TYPES},
    {"MatMulInteger", 10, 2, 4, plan_matmul_integer, .typed_like = OWN_TYPES},
    {"QLinearConv", 10, 8, 9, plan_linear_conv, .typed_like = OWN_TYPES},
    {"QLinearMatMul", 10, 8, 8, plan_linear_matmul, .typed_like = OWN_TYPES},
    {"QuantizeLinear", 10, 2, 3, plan_quantize, .note = "NaN gives the least integer.",
     .typed_like = OWN_TYPES},
    {0},
};
