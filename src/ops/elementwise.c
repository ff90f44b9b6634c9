/* Operators that work element by element. Most are a row here and a function of the same name in
 * unary.glsl or binary.glsl. */
#include <float.h>

#include "ops/families.h"
#include "ops/tools/epilogue.h"
#include "ops/tools/integers.h"
#include "ops/tools/shapes.h"
#include "ops/tools/squares.h"
#include "ops/twins/twins.h"

enum { TRUTH_TYPES = INTEGER_TYPES | TYPE_BIT(FK_TYPE_BOOL) };

/* Attributes that reach unary.glsl as the parameter of the same name. */
static const struct {
    const char *type, *name;
    float fallback;
} parameters[] = {
    {"Celu", "alpha", 1},
    {"Elu", "alpha", 1},
    {"HardSigmoid", "alpha", 0.2F},
    {"HardSigmoid", "beta", 0.5F},
    {"IsInf", "detect_negative", 1},
    {"IsInf", "detect_positive", 1},
    {"LeakyRelu", "alpha", 0.01F},
    {"Selu", "alpha", 1.67326319F},
    {"Selu", "gamma", 1.05070102F},
    {"Shrink", "bias", 0},
    {"Shrink", "lambd", 0.5F},
    {"Swish", "alpha", 1},
    {"ThresholdedRelu", "alpha", 1},
};

static const char *function_of(const Op *op)
{
    return op->row->function ? op->row->function : op->row->type;
}

static bool is_one_of(const char *function, fk_names functions)
{
    for (size_t i = 0; i < functions.count; i++)
        if (strcmp(function, functions.items[i]) == 0)
            return true;
    return false;
}

/* What to emit for a result that is computed as `type`. A function that cannot leave the range of
 * a narrow integer `x` keeps its type, and so needs no Cast to wrap it. */
static fk_type result_type(const char *function, const fk_value *x, fk_type type)
{
    bool stays = is_one_of(function, FK_NAMES("Fmod", "Max", "Min", "Mod", "Relu", "Sign"));
    return stays && fk_is_narrow_integer(x) ? fk_value_type(x) : type;
}

static OpKernel start_kernel(Op *op, const char *file, const char *function)
{
    OpKernel kernel = {.op = op, .file = file, .twin = fk_elementwise_twin(function)};
    kernel.hints.is_lengthy = is_one_of(
        function, FK_NAMES("Celu", "Cos", "Elu", "Erf", "Exp", "Gelu", "Log", "Mish", "Pow", "Selu",
                           "Sigmoid", "Sin", "Softplus", "Swish", "Tanh", "TanhGelu"));
    fk_op_define(&kernel, "OP=%s", function);
    return kernel;
}

/* One input */

static fk_value *emit_unary(Op *op, const char *function, fk_value *x, fk_type type)
{
    fk_value *folded = fk_fold_unary(op, function, x);
    if (folded)
        return folded;
    OpKernel kernel = start_kernel(op, "unary.glsl", function);
    fk_op_bind(&kernel, "X", x);
    if (fk_op_must_fit(op, type) &&
        (fk_type_of(x) == FK_TYPE_FLOAT32 || is_one_of(function, FK_NAMES("Abs", "Neg", "Shrink"))))
        fk_op_expect_fit(&kernel);
    for (size_t i = 0; i < COUNT_OF(parameters); i++) {
        if (strcmp(parameters[i].type, op->row->type) != 0)
            continue;
        float value = fk_op_float(op, parameters[i].name, parameters[i].fallback);
        fk_op_set_floats(&kernel, parameters[i].name, &value, 1);
    }
    return fk_op_emit(&kernel, fk_dims_of(x), result_type(function, x, type));
}

static void plan_unary(Op *op, unsigned types, bool gives_truth)
{
    fk_value *x = fk_op_require(op, 0, types);
    fk_op_accept_legacy_hint(op);
    op->outputs[0] = emit_unary(op, function_of(op), x, gives_truth ? FK_TYPE_BOOL : fk_type_of(x));
}

static void plan_of_float(Op *op)
{
    plan_unary(op, FLOAT_TYPES, false);
}

static void plan_of_angle(Op *op)
{
    fk_value *x = fk_op_require(op, 0, FLOAT_TYPES);
    OpKernel kernel = start_kernel(op, "trigonometry.glsl", op->row->type);
    fk_op_bind(&kernel, "X", x);
    op->outputs[0] = fk_op_emit(&kernel, fk_dims_of(x), FK_TYPE_FLOAT32);
}

static void plan_gelu(Op *op)
{
    fk_value *x = fk_op_require(op, 0, FLOAT_TYPES);
    bool is_exact = fk_op_choice(op, "approximate", FK_NAMES("none", "tanh")) == 0;
    op->outputs[0] = emit_unary(op, is_exact ? "Gelu" : "TanhGelu", x, FK_TYPE_FLOAT32);
}

static void plan_of_number(Op *op)
{
    plan_unary(op, NUMBER_TYPES, false);
}

static void plan_float_test(Op *op)
{
    plan_unary(op, FLOAT_TYPES, true);
}

static void plan_not(Op *op)
{
    plan_unary(op, TRUTH_TYPES, true);
}

static void plan_identity(Op *op)
{
    fk_value *x = fk_op_require(op, 0, ALL_TYPES);
    op->outputs[0] = fk_op_reshape(op, x, fk_dims_of(x));
}

/* Of a type that is computed as the input is, and holds all of its values. */
static bool is_widening(const fk_value *x, fk_type type)
{
    const TypeInfo *from = fk_type_info(fk_value_type(x)), *to = fk_type_info(type);
    return from == to || (from->computed_as == to->computed_as && type != FK_TYPE_FLOAT16 &&
                          from->least >= to->least && from->most <= to->most);
}

static fk_value *cast_to_narrow(Op *op, fk_value *x, fk_type type)
{
    OpKernel kernel = {op, "narrow.glsl", fk_twin_narrow, .settings = &type};
    fk_op_bind(&kernel, "X", x);
    if (type != FK_TYPE_FLOAT16)
        fk_op_define_range(&kernel, type);
    return fk_op_emit(&kernel, fk_dims_of(x), type);
}

static fk_value *cast(Op *op, fk_value *x, fk_type type)
{
    if (op->opset >= 19)
        fk_op_int(op, "saturate", 1); /* Both are for 8-bit floats alone. */
    if (op->opset >= 24)
        fk_op_choice(op, "round_mode", FK_NAMES("up", "down", "nearest"));
    if (is_widening(x, type))
        return fk_op_declare(op, x, type);
    if (type != FK_TYPE_BOOL && fk_type_size(type) < sizeof(int32_t))
        return cast_to_narrow(op, x, type);
    const char *function = fk_type_dtype(type) == FK_FLOAT32 ? "ToFloat"
                           : type == FK_TYPE_BOOL            ? "ToBool"
                                                             : "ToInteger";
    return emit_unary(op, function, x, type);
}

static void plan_cast(Op *op)
{
    if (!fk_op_has(op, "to"))
        fk_op_fail(op, FK_ERROR_ARGUMENT, "it needs the attribute 'to'");
    op->outputs[0] = cast(op, op->inputs[0], fk_op_type(op, "to", FK_TYPE_FLOAT32));
}

static void plan_cast_like(Op *op)
{
    op->outputs[0] = cast(op, op->inputs[0], fk_value_type(op->inputs[1]));
}

/* Two inputs */

static fk_type common_type(Op *op, const fk_value *a, const fk_value *b)
{
    fk_type left = fk_type_of(a), right = fk_type_of(b);
    if ((left == FK_TYPE_FLOAT32) != (right == FK_TYPE_FLOAT32))
        fk_op_fail(op, FK_ERROR_TYPE, "its inputs must have one type, not %s and %s",
                   fk_type_name(fk_value_type(a)), fk_type_name(fk_value_type(b)));
    fk_op_refuse_narrow_mix(op, a, b);
    if (left == right)
        return left;
    return left == FK_TYPE_INT64 || right == FK_TYPE_INT64 ? FK_TYPE_INT64 : FK_TYPE_INT32;
}

/* Whether the second input may hold the number; a constant shows that it does not. */
static bool may_hold(Op *op, int64_t number)
{
    if (!fk_value_is_constant(op->inputs[1]))
        return true;
    Ints known = fk_op_input_ints(op, 1);
    for (int i = 0; i < known.count; i++)
        if (known.items[i] == number)
            return true;
    return false;
}

/* Sets up the expectations of a function that gives integers. */
static void expect_of_integers(OpKernel *kernel, const char *function, fk_type type)
{
    Op *op = kernel->op;
    if (is_one_of(function, FK_NAMES("Div", "Mod", "Fmod")) && may_hold(op, 0)) {
        if (fk_value_is_constant(op->inputs[1]) && fk_shape_count(fk_value_shape(op->inputs[0])))
            fk_op_fault(op, "integer division by zero");
        fk_op_define(kernel, "EXPECTS_DIVISOR");
    }
    bool grows = is_one_of(function, FK_NAMES("Add", "Sub", "Mul", "Pow", "PRelu")) ||
                 (strcmp(function, "Div") == 0 && may_hold(op, -1));
    if (grows && fk_op_must_fit(op, type))
        fk_op_expect_fit(kernel);
}

static OpKernel binary_kernel(Op *op, const char *function, fk_value *a, fk_value *b, fk_type type)
{
    OpKernel kernel = start_kernel(op, "binary.glsl", function);
    fk_op_bind(&kernel, "A", a);
    fk_op_bind(&kernel, "B", b);
    if (TYPE_BIT(type) & INTEGER_TYPES)
        expect_of_integers(&kernel, function, type);
    return kernel;
}

static fk_value *emit_binary(Op *op, const char *function, fk_value *a, fk_value *b, fk_type type)
{
    Dims dims = fk_op_broadcast(op, fk_dims_of(a), fk_dims_of(b));
    fk_value *folded = fk_fold_binary(op, function, a, b);
    if (folded)
        return folded;
    OpKernel kernel = binary_kernel(op, function, a, b, type);
    fk_value *y = fk_op_emit(&kernel, dims, result_type(function, a, type));
    fk_note_square(op, y, function, a, b);
    return y;
}

/* Gives `b` sizes of 1 at the end, so that it broadcasts from that axis of `a` on. */
static fk_value *aligned_at(Op *op, const fk_value *a, fk_value *b, int axis)
{
    Dims dims = fk_dims_of(b);
    int rank = fk_dims_of(a).rank - axis;
    if (dims.rank > rank)
        fk_op_fail(op, FK_ERROR_SHAPE, "%s does not fit in %s from axis %d on", SHAPE_TEXT(b),
                   SHAPE_TEXT(a), axis);
    while (dims.rank < rank)
        dims.sizes[dims.rank++] = 1;
    return fk_op_reshape(op, b, dims);
}

/* Before opset 7, the attributes say how the second input broadcasts. */
static fk_value *second_input(Op *op, const fk_value *a, unsigned types)
{
    fk_value *b = fk_op_require(op, 1, types);
    fk_op_accept_legacy_hint(op);
    if (op->opset >= 7)
        return b;
    bool broadcasts = fk_op_int(op, "broadcast", 0), has_axis = fk_op_has(op, "axis");
    int64_t axis = fk_op_int(op, "axis", 0);
    if (!broadcasts || !has_axis || fk_dims_of(b).rank == 0)
        return b;
    return aligned_at(op, a, b, fk_op_axis(op, axis, fk_dims_of(a).rank));
}

static void plan_binary(Op *op, const char *function, unsigned types, bool gives_truth)
{
    fk_value *a = fk_op_require(op, 0, types);
    fk_value *b = second_input(op, a, types);
    fk_type type = common_type(op, a, b);
    op->outputs[0] = emit_binary(op, function, a, b, gives_truth ? FK_TYPE_BOOL : type);
}

static void plan_arithmetic(Op *op)
{
    plan_binary(op, op->row->type, NUMBER_TYPES, false);
}

static void plan_comparison(Op *op)
{
    plan_binary(op, op->row->type, ALL_TYPES, true);
}

static void plan_logic(Op *op)
{
    plan_binary(op, op->row->type, TRUTH_TYPES, true);
}

static void plan_mod(Op *op)
{
    bool truncates = fk_op_int(op, "fmod", 0);
    if (!truncates && fk_type_of(fk_op_require(op, 0, NUMBER_TYPES)) == FK_TYPE_FLOAT32)
        fk_op_fail(op, FK_ERROR_TYPE, "floats need the attribute fmod=1");
    plan_binary(op, truncates ? "Fmod" : "Mod", NUMBER_TYPES, false);
}

static void plan_pow(Op *op)
{
    fk_value *base = fk_op_require(op, 0, NUMBER_TYPES);
    fk_value *exponent = second_input(op, base, NUMBER_TYPES);
    Floats known =
        fk_shape_count(fk_value_shape(exponent)) == 1 ? fk_host_floats(exponent) : (Floats){0};
    bool squares = known.items && known.items[0] == 2 && fk_type_of(base) == FK_TYPE_FLOAT32 &&
                   fk_dims_of(exponent).rank <= fk_dims_of(base).rank;
    op->outputs[0] =
        emit_binary(op, squares ? "Mul" : "Pow", base, squares ? base : exponent, fk_type_of(base));
}

static void plan_prelu(Op *op)
{
    fk_value *x = fk_op_require(op, 0, NUMBER_TYPES), *slope = fk_op_require(op, 1, NUMBER_TYPES);
    fk_op_accept_legacy_hint(op);
    Dims dims = fk_dims_of(x);
    if (op->opset < 7 && fk_dims_of(slope).rank == 1 && dims.rank > 1)
        slope = aligned_at(op, x, slope, 1);
    op->outputs[0] = emit_binary(op, "PRelu", x, slope, common_type(op, x, slope));
    if (!fk_shape_equal(fk_value_shape(op->outputs[0]), fk_value_shape(x)))
        fk_op_fail(op, FK_ERROR_SHAPE, "the slope %s does not broadcast to the input's %s",
                   SHAPE_TEXT(slope), SHAPE_TEXT(x));
}

/* Any number of inputs. Fusion makes one draw of as many as the device can read at once. */

static fk_value *chain_inputs(Op *op, const char *function, unsigned types)
{
    fk_value *first = fk_op_require(op, 0, types), *result = first;
    fk_op_accept_legacy_hint(op);
    for (int i = 1; i < op->input_count; i++) {
        fk_value *next = fk_op_require(op, i, types);
        fk_type type = common_type(op, fk_is_narrow_integer(first) ? first : result, next);
        OpKernel kernel = binary_kernel(op, function, result, next, type);
        Dims dims = fk_op_broadcast(op, fk_dims_of(result), fk_dims_of(next));
        fk_value *folded = fk_fold_binary(op, function, result, next);
        result = folded ? folded : fk_op_emit(&kernel, dims, result_type(function, first, type));
    }
    return op->input_count > 1 ? result : fk_op_reshape(op, result, fk_dims_of(result));
}

static void plan_variadic(Op *op)
{
    op->outputs[0] = chain_inputs(op, function_of(op), NUMBER_TYPES);
}

static void plan_mean(Op *op)
{
    op->outputs[0] = emit_binary(op, "Div", chain_inputs(op, "Add", FLOAT_TYPES),
                                 fk_op_scalar(op, (float)op->input_count), FK_TYPE_FLOAT32);
}

/* The rest */

static bool has_only_constants(const Op *op)
{
    for (int i = 0; i < op->input_count; i++)
        if (op->inputs[i] && !fk_value_is_constant(op->inputs[i]))
            return false;
    return true;
}

/* Exporters write "no bound" as an end of int64, which no tensor can hold. The host can. */
static bool bounds_no_integer(Op *op, int index, const fk_value *bound)
{
    if (fk_type_of(fk_op_input(op, 0)) == FK_TYPE_FLOAT32 || fk_type_of(bound) != FK_TYPE_INT64 ||
        !fk_value_is_constant(bound) || has_only_constants(op))
        return false;
    int64_t value = fk_op_input_ints(op, index).items[0];
    return index == 1 ? value < INT32_MIN : value > INT32_MAX;
}

static fk_value *clip_bound(Op *op, int index, const char *attribute, float fallback)
{
    if (op->opset < 11)
        return fk_op_scalar(op, fk_op_float(op, attribute, fallback));
    if (fk_op_has(op, attribute))
        fk_op_fail(op, FK_ERROR_ARGUMENT, "from opset 11, '%s' is input %d and no attribute",
                   attribute, index);
    if (!fk_op_input(op, index))
        return NULL;
    bool clips_floats = fk_type_of(op->inputs[0]) == FK_TYPE_FLOAT32;
    fk_value *bound = fk_op_require(op, index, clips_floats ? NUMBER_TYPES : INTEGER_TYPES);
    fk_op_refuse_narrow_mix(op, op->inputs[0], bound);
    if (fk_shape_count(fk_value_shape(bound)) != 1)
        fk_op_fail(op, FK_ERROR_SHAPE, "%s must be a scalar, not %s", attribute, SHAPE_TEXT(bound));
    return bounds_no_integer(op, index, bound) ? NULL : fk_op_reshape(op, bound, (Dims){0});
}

static void plan_clip(Op *op)
{
    fk_value *x = fk_op_require(op, 0, op->opset < 11 ? FLOAT_TYPES : NUMBER_TYPES);
    fk_op_accept_legacy_hint(op);
    if (op->opset < 11 && op->input_count > 1)
        fk_op_fail(op, FK_ERROR_ARGUMENT, "before opset 11, min and max are attributes");
    fk_value *low = clip_bound(op, 1, "min", -FLT_MAX), *high = clip_bound(op, 2, "max", FLT_MAX);
    op->outputs[0] = fk_fold_clip(op, x, low, high);
    if (op->outputs[0])
        return;
    bool has_low = low != NULL, is_integer = fk_type_of(x) != FK_TYPE_FLOAT32;
    OpKernel kernel = {op, "clip.glsl", is_integer ? fk_twin_clip : NULL, .settings = &has_low};
    fk_op_bind(&kernel, "X", x);
    fk_op_bind(&kernel, "LOW", low);
    fk_op_bind(&kernel, "HIGH", high);
    op->outputs[0] = fk_op_emit(&kernel, fk_dims_of(x), fk_value_type(x));
}

static void plan_where(Op *op)
{
    fk_value *condition = fk_op_require(op, 0, TRUTH_TYPES);
    fk_value *x = fk_op_require(op, 1, ALL_TYPES), *y = fk_op_require(op, 2, ALL_TYPES);
    OpKernel kernel = {.op = op, .file = "where.glsl", .twin = fk_twin_where};
    fk_op_bind(&kernel, "CONDITION", condition);
    fk_op_bind(&kernel, "X", x);
    fk_op_bind(&kernel, "Y", y);
    Dims choices = fk_op_broadcast(op, fk_dims_of(x), fk_dims_of(y));
    fk_type type = common_type(op, x, y);
    op->outputs[0] = fk_op_emit(&kernel, fk_op_broadcast(op, fk_dims_of(condition), choices),
                                fk_is_narrow_integer(x) ? fk_value_type(x) : type);
}

static bool drops_at_random(Op *op)
{
    if (op->opset < 12) {
        bool has_ratio = fk_op_float(op, "ratio", 0.5F) != 0;
        return op->opset < 7 && !fk_op_int(op, "is_test", 0) && has_ratio;
    }
    fk_op_int(op, "seed", 0);
    Floats ratio = fk_op_input_floats(op, 1);
    Ints training = fk_op_input_ints(op, 2);
    return training.count && training.items[0] && (!ratio.count || ratio.items[0] != 0);
}

static void plan_dropout(Op *op)
{
    fk_op_accept_legacy_hint(op);
    if (drops_at_random(op))
        fk_op_fail(op, FK_ERROR_UNSUPPORTED,
                   "training mode, which drops at random, is not supported");
    plan_identity(op);
    if (op->output_count < 2)
        return;
    fk_value *kept = op->opset < 10 ? fk_op_scalar(op, 1)
                                    : fk_op_constant(op, (Dims){0}, FK_TYPE_BOOL, &(bool){true});
    op->outputs[1] = fk_op_view(op, kept, fk_dims_of(op->inputs[0]), 0, (int[FK_MAX_RANK]){0});
}

static void plan_image_scaler(Op *op)
{
    fk_value *x = fk_op_require(op, 0, FLOAT_TYPES);
    Dims dims = fk_dims_of(x);
    Floats bias = fk_op_floats(op, "bias");
    if (dims.rank != 4 || (bias.items && bias.count != dims.sizes[1]))
        fk_op_fail(op, FK_ERROR_SHAPE, "it takes [N, C, H, W] and C biases, not %s and %d",
                   SHAPE_TEXT(x), bias.count);
    fk_value *y =
        emit_binary(op, "Mul", x, fk_op_scalar(op, fk_op_float(op, "scale", 1)), FK_TYPE_FLOAT32);
    if (bias.items) {
        Dims channels = {3, {bias.count, 1, 1}};
        y = emit_binary(op, "Add", y, fk_op_constant(op, channels, FK_TYPE_FLOAT32, bias.items),
                        FK_TYPE_FLOAT32);
    }
    op->outputs[0] = y;
}

#define ROW(name, opset, least, most, planner) \
    .type = name, .first_opset = opset, .least_inputs = least, .most_inputs = most, .plan = planner
#define UNARY(name, opset, planner) ROW(name, opset, 1, 1, planner)
#define BINARY(name, opset, planner) ROW(name, opset, 2, 2, planner)
#define VARIADIC(name, planner) ROW(name, 1, 1, ANY_COUNT, planner)

static const char cast_note[] = "To an integer of up to 32 bits, a float saturates and NaN is 0.";

const OpRow fk_elementwise_ops[] = {
    {UNARY("Abs", 1, plan_of_number)},
    {UNARY("Acos", 7, plan_of_float)},
    {UNARY("Acosh", 9, plan_of_float)},
    {BINARY("Add", 1, plan_arithmetic)},
    {BINARY("And", 1, plan_logic)},
    {UNARY("Asin", 7, plan_of_float)},
    {UNARY("Asinh", 9, plan_of_float)},
    {UNARY("Atan", 7, plan_of_float)},
    {UNARY("Atanh", 9, plan_of_float)},
    {UNARY("Cast", 6, plan_cast), .note = cast_note, .typed_like = OWN_TYPES},
    {BINARY("CastLike", 15, plan_cast_like), .note = cast_note, .typed_like = OWN_TYPES},
    {UNARY("Ceil", 1, plan_of_float)},
    {UNARY("Celu", 12, plan_of_float)},
    {ROW("Clip", 1, 1, 3, plan_clip)},
    {UNARY("Cos", 7, plan_of_angle)},
    {UNARY("Cosh", 9, plan_of_float)},
    {BINARY("Div", 1, plan_arithmetic)},
    {ROW("Dropout", 1, 1, 3, plan_dropout), .constant_inputs = INPUT(1) | INPUT(2),
     .note = "Training with a ratio above 0 is refused."},
    {UNARY("Elu", 1, plan_of_float)},
    {BINARY("Equal", 1, plan_comparison)},
    {UNARY("Erf", 9, plan_of_float)},
    {UNARY("Exp", 1, plan_of_float)},
    {UNARY("Floor", 1, plan_of_float)},
    {UNARY("Gelu", 20, plan_gelu)},
    {BINARY("Greater", 1, plan_comparison)},
    {BINARY("GreaterOrEqual", 12, plan_comparison)},
    {UNARY("HardSigmoid", 1, plan_of_float)},
    {UNARY("HardSwish", 14, plan_of_float)},
    {UNARY("Identity", 1, plan_identity)},
    {UNARY("ImageScaler", 1, plan_image_scaler)},
    {UNARY("IsInf", 10, plan_float_test)},
    {UNARY("IsNaN", 9, plan_float_test)},
    {UNARY("LeakyRelu", 1, plan_of_float)},
    {BINARY("Less", 1, plan_comparison)},
    {BINARY("LessOrEqual", 12, plan_comparison)},
    {UNARY("Log", 1, plan_of_float)},
    {VARIADIC("Max", plan_variadic)},
    {VARIADIC("Mean", plan_mean)},
    {VARIADIC("Min", plan_variadic)},
    {UNARY("Mish", 18, plan_of_float)},
    {BINARY("Mod", 10, plan_mod)},
    {BINARY("Mul", 1, plan_arithmetic)},
    {UNARY("Neg", 1, plan_of_number)},
    {UNARY("Not", 1, plan_not)},
    {BINARY("Or", 1, plan_logic)},
    {BINARY("PRelu", 1, plan_prelu)},
    {BINARY("Pow", 1, plan_pow)},
    {UNARY("Reciprocal", 1, plan_of_float)},
    {UNARY("Relu", 1, plan_of_number)},
    {UNARY("Round", 11, plan_of_float)},
    {UNARY("Selu", 6, plan_of_float)},
    {UNARY("Shrink", 9, plan_of_number)},
    {UNARY("Sigmoid", 1, plan_of_float)},
    {UNARY("Sign", 9, plan_of_number)},
    {UNARY("Sin", 7, plan_of_angle)},
    {UNARY("Sinh", 9, plan_of_float)},
    {UNARY("Softplus", 1, plan_of_float)},
    {UNARY("Softsign", 1, plan_of_float)},
    {UNARY("Sqrt", 1, plan_of_float)},
    {BINARY("Sub", 1, plan_arithmetic)},
    {VARIADIC("Sum", plan_variadic), .function = "Add"},
    {UNARY("Swish", 24, plan_of_float)},
    {UNARY("Tan", 7, plan_of_angle)},
    {UNARY("Tanh", 1, plan_of_float)},
    {UNARY("ThresholdedRelu", 1, plan_of_float)},
    {ROW("Where", 9, 3, 3, plan_where), .typed_like = 1},
    {BINARY("Xor", 1, plan_logic)},
    {0},
};
