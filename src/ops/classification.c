/* Operators on class labels: OneHot, Hardmax, and the losses that score a classifier. */
#include <math.h>

#include "ops/families.h"
#include "ops/reduce/reduce.h"
#include "ops/tools/shapes.h"

static fk_value *along_axis(Op *op, const char *type, fk_value *x, int axis)
{
    fk_attribute attribute = {"axis", FK_INTS(axis)};
    return fk_op_apply(op, &(fk_op_desc){type, .inputs = FK_VALUES(x), .attributes = &attribute,
                                         .attribute_count = 1});
}

/* One-hot ------------------------------------------------------------------------------------- */

static HostNumber one_hot_twin(const HostElement *element)
{
    int axis = *(const int *)element->settings;
    int64_t index = fk_operand(element, 0).integer;
    if (index < 0 && element->op->opset >= 11)
        index += element->dims.sizes[axis];
    return fk_number_at(element->inputs[1], &(int){index == element->index[axis]});
}

/* `indices` has size 1 along the axis. */
static fk_value *one_hot(Op *op, fk_value *indices, int axis, int depth, fk_value *values)
{
    Dims dims = fk_dims_of(indices);
    dims.sizes[axis] = depth;
    Twin *twin = fk_type_of(indices) == FK_TYPE_FLOAT32 ? NULL : one_hot_twin;
    OpKernel kernel = {op, "one_hot.glsl", twin, .settings = &axis};
    fk_op_bind(&kernel, "Indices", indices);
    fk_op_bind(&kernel, "Values", values);
    fk_op_define(&kernel, "AXIS=%d", axis);
    fk_op_define(&kernel, "COUNTS_FROM_END=%d", op->opset >= 11);
    return fk_op_emit(&kernel, dims, fk_value_type(values));
}

static int depth_of(Op *op)
{
    fk_value *input = fk_op_require(op, 1, NUMBER_TYPES);
    if (fk_shape_count(fk_value_shape(input)) != 1)
        fk_op_fail(op, FK_ERROR_SHAPE, "depth must be one number");
    if (fk_type_of(input) != FK_TYPE_FLOAT32)
        return fk_op_size(op, fk_op_input_ints(op, 1).items[0]);
    float depth = fk_op_input_floats(op, 1).items[0];
    if (!(fabsf(depth) < 0x1p31F))
        fk_op_fail(op, FK_ERROR_SHAPE, "a depth of %g is no size", depth);
    return fk_op_size(op, (int64_t)depth);
}

static void plan_one_hot(Op *op)
{
    fk_value *indices = fk_op_require(op, 0, NUMBER_TYPES), *values = op->inputs[2];
    Dims given = fk_dims_of(indices), pair = fk_dims_of(values), dims = {0};
    if (pair.rank != 1 || pair.sizes[0] != 2)
        fk_op_fail(op, FK_ERROR_SHAPE, "values is %s, but must be [2]: off and on",
                   DIMS_TEXT(pair));
    int axis = fk_op_axis(op, fk_op_int(op, "axis", -1), given.rank + 1);
    for (int at = 0; at <= given.rank; at++)
        fk_dims_append(op, &dims, at == axis ? 1 : given.sizes[at - (at > axis)]);
    op->outputs[0] = one_hot(op, fk_op_reshape(op, indices, dims), axis, depth_of(op), values);
}

static void plan_hardmax(Op *op)
{
    fk_value *x = fk_op_require(op, 0, FLOAT_TYPES);
    Dims dims = fk_dims_of(x);
    bool flattens = op->opset < 13; /* all the axes from `axis` on count as one */
    int axis = fk_op_axis(op, fk_op_int(op, "axis", flattens ? 1 : -1), dims.rank);
    if (flattens) {
        x = along_axis(op, "Flatten", x, axis);
        axis = 1;
    }
    fk_value *values = fk_op_constant(op, (Dims){1, {2}}, FK_TYPE_FLOAT32, (float[]){0, 1});
    if (!fk_dims_are_empty(dims))
        x = one_hot(op, along_axis(op, "ArgMax", x, axis), axis, fk_dims_of(x).sizes[axis], values);
    op->outputs[0] = fk_op_reshape(op, x, dims);
}

/* Losses -------------------------------------------------------------------------------------- */

/* The inputs of label_loss.glsl. */
typedef struct Loss {
    fk_value *labels, *weights, *ignored;
    int classes;
} Loss;

static void check_loss_shapes(Op *op)
{
    Dims scores = fk_dims_of(fk_op_require(op, 0, FLOAT_TYPES));
    Dims labels = fk_dims_of(fk_op_require(op, 1, INTEGER_TYPES));
    bool fits = scores.rank >= 2 && labels.rank == scores.rank - 1;
    for (int axis = 0; fits && axis < labels.rank; axis++)
        fits = labels.sizes[axis] == scores.sizes[axis ? axis + 1 : 0];
    if (!fits || !scores.sizes[1])
        fk_op_fail(op, FK_ERROR_SHAPE,
                   "it takes scores of [N, C, ...] with C above 0 and labels of [N, ...], not %s "
                   "and %s",
                   DIMS_TEXT(scores), DIMS_TEXT(labels));
    if (!fk_op_input(op, 2))
        return;
    Dims weights = fk_dims_of(fk_op_require(op, 2, FLOAT_TYPES));
    if (weights.rank != 1 || weights.sizes[0] != scores.sizes[1])
        fk_op_fail(op, FK_ERROR_SHAPE, "the weights are %s, but must be [%d], one for each class",
                   DIMS_TEXT(weights), scores.sizes[1]);
}

/* NULL if no label that a tensor can hold is ignored. */
static fk_value *ignored_label(Op *op)
{
    int64_t label = fk_op_int(op, "ignore_index", INT64_MAX);
    bool can_occur = label >= INT32_MIN && label <= INT32_MAX;
    return can_occur ? fk_op_constant(op, (Dims){0}, FK_TYPE_INT64, &label) : NULL;
}

static void check_constant_labels(Op *op, int classes)
{
    Ints labels = fk_value_is_constant(op->inputs[1]) ? fk_op_input_ints(op, 1) : (Ints){0};
    for (int i = 0; i < labels.count; i++) {
        int64_t label = labels.items[i];
        if ((label < 0 || label >= classes) && label != fk_op_int(op, "ignore_index", 0))
            fk_op_fault(op, "label %lld is out of range for %d classes", (long long)label, classes);
    }
}

/* Without log-probabilities, the weight of each label. */
static fk_value *per_label(Op *op, const Loss *loss, fk_value *log_probabilities)
{
    OpKernel kernel = {.op = op, .file = "label_loss.glsl"};
    fk_op_bind(&kernel, "X", log_probabilities);
    fk_op_bind(&kernel, "Labels", loss->labels);
    fk_op_bind(&kernel, "Weights", loss->weights);
    fk_op_bind(&kernel, "Ignored", loss->ignored);
    fk_op_define(&kernel, "CLASSES=%d", loss->classes);
    if (log_probabilities && !fk_value_is_constant(loss->labels))
        fk_op_define(&kernel, "EXPECTS_INDICES");
    return fk_op_emit(&kernel, fk_dims_of(loss->labels), FK_TYPE_FLOAT32);
}

static fk_value *total(Op *op, fk_value *x)
{
    Window window = fk_axes_window(fk_dims_of(x), ~0U, false);
    return fk_op_reduce(op, x, &window, (Reduction){.combiner = &fk_combine_sum});
}

static fk_value *loss_of(Op *op, fk_value *log_probabilities)
{
    enum { MEAN, SUM, NONE };
    int reduction = fk_op_choice(op, "reduction", FK_NAMES("mean", "sum", "none"));
    Dims dims = fk_dims_of(log_probabilities);
    int batch = dims.sizes[0], rest = fk_op_product(op, &dims, 2, dims.rank);
    Loss loss = {.labels = fk_op_reshape(op, op->inputs[1], (Dims){2, {batch, rest}}),
                 .weights = fk_op_input(op, 2),
                 .ignored = ignored_label(op),
                 .classes = dims.sizes[1]};
    check_constant_labels(op, loss.classes);
    fk_value *x = fk_op_reshape(op, log_probabilities, (Dims){3, {batch, loss.classes, rest}});
    fk_value *losses = per_label(op, &loss, x);
    if (reduction == NONE)
        return fk_op_reshape(op, losses, fk_dims_of(op->inputs[1]));
    fk_value *sum = total(op, losses);
    if (reduction == SUM)
        return sum;
    fk_value *weight = total(op, per_label(op, &loss, NULL));
    return fk_op_apply(op, &(fk_op_desc){"Div", .inputs = FK_VALUES(sum, weight)});
}

static void plan_log_likelihood(Op *op)
{
    check_loss_shapes(op);
    op->outputs[0] = loss_of(op, op->inputs[0]);
}

static void plan_cross_entropy(Op *op)
{
    check_loss_shapes(op);
    fk_value *log_probabilities = along_axis(op, "LogSoftmax", op->inputs[0], 1);
    op->outputs[0] = loss_of(op, log_probabilities);
    if (op->output_count > 1)
        op->outputs[1] = log_probabilities;
}

const OpRow fk_classification_ops[] = {
    {"Hardmax", 1, 1, 1, .plan = plan_hardmax},
    {"NegativeLogLikelihoodLoss", 12, 2, 3, .plan = plan_log_likelihood},
    {"OneHot", 9, 3, 3, plan_one_hot, .constant_inputs = INPUT(1), .typed_like = 2},
    {"SoftmaxCrossEntropyLoss", 12, 2, 3, .plan = plan_cross_entropy},
    {0},
};
