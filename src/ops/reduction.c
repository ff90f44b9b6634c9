/* Operators that work along axes: the reductions, ArgMax and ArgMin, Softmax, CumSum and CumProd.
 */
#include "ops/families.h"
#include "ops/reduce/reduce.h"
#include "ops/tools/integers.h"
#include "ops/tools/shapes.h"
#include "ops/tools/squares.h"
#include "ops/twins/twins.h"

static bool is_type(const Op *op, const char *type)
{
    return strcmp(op->row->type, type) == 0;
}

static int opset_of_axes_input(const Op *op)
{
    return is_type(op, "ReduceSum") ? 13 : 18;
}

static Ints listed_axes(Op *op)
{
    int moved = opset_of_axes_input(op);
    if (op->opset >= moved) {
        if (fk_op_has(op, "axes"))
            fk_op_fail(op, FK_ERROR_ARGUMENT, "from opset %d, axes is the second input", moved);
        return fk_op_input_ints(op, 1);
    }
    if (fk_op_input(op, 1))
        fk_op_fail(op, FK_ERROR_ARGUMENT, "before opset %d, axes is an attribute", moved);
    return fk_op_ints(op, "axes");
}

static Window reduction_window(Op *op, Dims input)
{
    Ints listed = listed_axes(op);
    bool may_be_none =
        op->opset >= opset_of_axes_input(op) && fk_op_int(op, "noop_with_empty_axes", 0);
    unsigned axes = listed.count || may_be_none ? 0 : (1U << input.rank) - 1;
    AxisList list = fk_op_axis_list(op, listed, input.rank);
    for (int i = 0; i < listed.count; i++)
        axes |= 1U << list.items[i];
    return fk_axes_window(input, axes, fk_op_int(op, "keepdims", 1) != 0);
}

/* Floats answer with an infinity or NaN, and other types but int64 with their own extreme. */
static void check_empty_reduction(Op *op, fk_type type, const Window *window, Reduction reduction)
{
    bool has_answer = fk_is_extreme(reduction.combiner)
                          ? type != FK_TYPE_INT64
                          : type == FK_TYPE_FLOAT32 || reduction.finish == FINISH_NONE ||
                                reduction.finish == FINISH_ROOT;
    if (!has_answer && !fk_op_product(op, &window->size, 0, window->size.rank))
        fk_op_fail(op, FK_ERROR_SHAPE, "an axis is empty, which leaves no %s result",
                   fk_type_name(type));
}

static fk_value *largest(Op *op, fk_value *x, const Window *window)
{
    return fk_op_reduce(op, x, window, (Reduction){.combiner = &fk_combine_max});
}

static void plan_reduction(Op *op, Reduction reduction)
{
    bool takes_bools = op->opset >= 20 && fk_is_extreme(reduction.combiner);
    fk_value *x = fk_op_require(op, 0, takes_bools ? ALL_TYPES : NUMBER_TYPES);
    Window window = reduction_window(op, fk_dims_of(x));
    check_empty_reduction(op, fk_type_of(x), &window, reduction);
    Squared squared = fk_as_squared(x, &window);
    if (squared.x && reduction.mapping == MAP_VALUE && !reduction.combiner) {
        x = squared.x;
        reduction.mapping = squared.centre ? MAP_SQUARED_DEVIATION : MAP_SQUARE;
        if (squared.centre)
            reduction.centre = fk_op_reshape(op, squared.centre, fk_window_result(&window));
    }
    if (reduction.mapping == MAP_SHIFTED_EXP)
        reduction.centre = largest(op, x, &window);
    op->outputs[0] = fk_op_reduce(op, x, &window, reduction);
}

#define REDUCTION_PLANNER(name, ...)                  \
    static void name(Op *op)                          \
    {                                                 \
        plan_reduction(op, (Reduction){__VA_ARGS__}); \
    }

REDUCTION_PLANNER(plan_l1, .mapping = MAP_MAGNITUDE)
REDUCTION_PLANNER(plan_l2, .mapping = MAP_SQUARE, .finish = FINISH_ROOT)
REDUCTION_PLANNER(plan_log_sum, .finish = FINISH_LOGARITHM)
REDUCTION_PLANNER(plan_log_sum_exp, .mapping = MAP_SHIFTED_EXP, .finish = FINISH_SHIFTED_LOGARITHM)
REDUCTION_PLANNER(plan_max, .combiner = &fk_combine_max)
REDUCTION_PLANNER(plan_mean, .finish = FINISH_MEAN)
REDUCTION_PLANNER(plan_min, .combiner = &fk_combine_min)
REDUCTION_PLANNER(plan_product, .combiner = &fk_combine_product)
REDUCTION_PLANNER(plan_sum, .mapping = MAP_VALUE)
REDUCTION_PLANNER(plan_sum_square, .mapping = MAP_SQUARE)

/* Finds the extreme, and then where it is. */
static void plan_arg_extreme(Op *op)
{
    fk_value *x = fk_op_require(op, 0, NUMBER_TYPES);
    Dims dims = fk_dims_of(x);
    int axis = fk_op_axis(op, fk_op_int(op, "axis", 0), dims.rank);
    if (!dims.sizes[axis])
        fk_op_fail(op, FK_ERROR_SHAPE, "axis %d is empty, so it has no extreme", axis);
    Window window = fk_axes_window(dims, 1U << axis, fk_op_int(op, "keepdims", 1) != 0);
    Reduction extreme = {.combiner = is_type(op, "ArgMax") ? &fk_combine_max : &fk_combine_min};
    WindowSearch search = {.wanted = fk_op_reduce(op, x, &window, extreme),
                           .takes_last = fk_op_int(op, "select_last_index", 0) != 0,
                           .end = dims.sizes[axis]};
    search.strides[axis] = 1;
    op->outputs[0] = fk_op_search(op, x, &window, &search);
}

static void plan_softmax(Op *op)
{
    fk_value *x = fk_op_require(op, 0, FLOAT_TYPES);
    Dims dims = fk_dims_of(x);
    bool flattens = op->opset < 13; /* all the axes from `axis` on count as one */
    int axis = fk_op_axis(op, fk_op_int(op, "axis", flattens ? 1 : -1), dims.rank);
    Window window = fk_axes_window(dims, (flattens ? ~0U : 1U) << axis, true);
    size_t length = fk_dims_count(&window.size);
    bool is_short = length > 0 && length <= QUAD && length == (size_t)dims.sizes[axis];
    OpKernel kernel = {.op = op, .file = is_short ? "softmax_short.glsl" : "softmax.glsl"};
    fk_op_bind(&kernel, "X", x);
    if (is_short) {
        fk_op_define(&kernel, "AXIS=%d", axis);
        fk_op_define(&kernel, "LENGTH=%d", (int)length);
    } else {
        Reduction total = {.mapping = MAP_SHIFTED_EXP, .centre = largest(op, x, &window)};
        fk_op_bind(&kernel, "Largest", total.centre);
        fk_op_bind(&kernel, "Total", fk_op_reduce(op, x, &window, total));
    }
    if (is_type(op, "LogSoftmax"))
        fk_op_define(&kernel, "LOGARITHM");
    op->outputs[0] = fk_op_emit(&kernel, dims, FK_TYPE_FLOAT32);
}

typedef struct Cumulation {
    int axis;
    bool multiplies, is_exclusive, is_reverse;
} Cumulation;

static fk_value *flipped(Op *op, fk_value *x, int axis)
{
    Dims dims = fk_dims_of(x);
    int strides[FK_MAX_RANK];
    for (int i = 0; i < dims.rank; i++)
        strides[i] = fk_op_product(op, &dims, i + 1, dims.rank) * (i == axis ? -1 : 1);
    return fk_op_view(op, x, dims, -strides[axis] * (dims.sizes[axis] - 1), strides);
}

static OpKernel cumulation_kernel(Op *op, fk_value *x, Cumulation scan)
{
    OpKernel kernel = {.op = op, .file = "cumulate.glsl"};
    fk_op_bind(&kernel, "X", x);
    fk_op_define(&kernel, "AXIS=%d", scan.axis);
    fk_op_define(&kernel, "MULTIPLIES=%d", scan.multiplies);
    fk_op_define(&kernel, "EXCLUSIVE=%d", scan.is_exclusive);
    return kernel;
}

static fk_value *running_totals(Op *op, fk_value *x, Cumulation scan)
{
    Dims dims = fk_dims_of(x);
    fk_type type = fk_type_of(x);
    bool flips = scan.is_reverse && fk_dims_count(&dims);
    x = flips ? flipped(op, x, scan.axis) : x;
    OpKernel kernel = cumulation_kernel(op, x, scan);
    fk_value *totals = fk_op_emit(&kernel, dims, type);
    if (fk_op_must_fit(op, type)) {
        OpKernel check = cumulation_kernel(op, x, scan);
        fk_op_bind(&check, "Totals", totals);
        fk_op_expect_fit(&check);
        totals = fk_op_emit(&check, dims, type);
    }
    return flips ? flipped(op, totals, scan.axis) : totals;
}

/* Of an integer constant, on the host. */
static fk_value *exact_running_totals(Op *op, fk_value *x, Cumulation scan)
{
    Dims dims = fk_dims_of(x);
    fk_type type = fk_type_of(x);
    fk_op_check_size(op, dims);
    Ints operands = fk_op_input_ints(op, 0);
    int64_t *totals = NEW_ARRAY(op->job, int64_t, operands.count);
    int64_t identity = scan.multiplies ? 1 : 0;
    int stride = fk_op_product(op, &dims, scan.axis + 1, dims.rank);
    for (int i = 0; i < operands.count; i++) {
        int at = scan.is_reverse ? operands.count - 1 - i : i;
        if (i / stride % dims.sizes[scan.axis] == 0) {
            totals[at] = scan.is_exclusive ? identity : operands.items[at];
        } else {
            int before = scan.is_reverse ? at + stride : at - stride;
            totals[at] = (scan.multiplies ? fk_exact_product : fk_exact_sum)(
                op, type, totals[before], operands.items[scan.is_exclusive ? before : at]);
        }
    }
    fk_value *wide = fk_op_constant(op, dims, FK_TYPE_INT64, totals);
    return fk_op_apply(op, &(fk_op_desc){"CastLike", .inputs = FK_VALUES(wide, x)});
}

static void plan_cumulation(Op *op)
{
    fk_value *x = fk_op_require(op, 0, NUMBER_TYPES);
    Ints axis = fk_op_input_ints(op, 1);
    if (axis.count != 1)
        fk_op_fail(op, FK_ERROR_SHAPE, "axis must be one number, not %d", axis.count);
    Cumulation scan = {.axis = fk_op_axis(op, axis.items[0], fk_dims_of(x).rank),
                       .multiplies = is_type(op, "CumProd"),
                       .is_exclusive = fk_op_int(op, "exclusive", 0) != 0,
                       .is_reverse = fk_op_int(op, "reverse", 0) != 0};
    bool is_exact = fk_value_is_constant(x) && fk_type_of(x) != FK_TYPE_FLOAT32;
    op->outputs[0] = (is_exact ? exact_running_totals : running_totals)(op, x, scan);
}

static const char truncates[] = "An integer result is rounded toward zero.";

#define REDUCTION(name, planner) name, 1, 1, 2, planner, .constant_inputs = INPUT(1)

const OpRow fk_reduction_ops[] = {
    {"ArgMax", 1, 1, 1, .plan = plan_arg_extreme},
    {"ArgMin", 1, 1, 1, .plan = plan_arg_extreme},
    {"CumProd", 26, 2, 2, plan_cumulation, .constant_inputs = INPUT(1),
     .note = "Floats are multiplied in groups, so the product of any stretch must be in range."},
    {"CumSum", 11, 2, 2, plan_cumulation, .constant_inputs = INPUT(1)},
    {"LogSoftmax", 1, 1, 1, .plan = plan_softmax},
    {REDUCTION("ReduceL1", plan_l1)},
    {REDUCTION("ReduceL2", plan_l2), .note = truncates},
    {REDUCTION("ReduceLogSum", plan_log_sum), .note = truncates},
    {REDUCTION("ReduceLogSumExp", plan_log_sum_exp), .note = truncates},
    {REDUCTION("ReduceMax", plan_max)},
    {REDUCTION("ReduceMean", plan_mean), .note = truncates},
    {REDUCTION("ReduceMin", plan_min)},
    {REDUCTION("ReduceProd", plan_product)},
    {REDUCTION("ReduceSum", plan_sum)},
    {REDUCTION("ReduceSumSquare", plan_sum_square)},
    {"Softmax", 1, 1, 1, .plan = plan_softmax},
    {0},
};
