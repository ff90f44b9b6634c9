/* Operators that make a tensor from attributes and shapes alone. */
#include <float.h>
#include <math.h>

#include "ops/families.h"
#include "ops/tools/integers.h"
#include "ops/tools/shapes.h"
#include "ops/twins/twins.h"

/* Constants */

/* The one attribute that holds a Constant's value. */
static const char *constant_attribute(Op *op)
{
    static const char *const refused[] = {"sparse_value", "value_string", "value_strings"};
    static const char *const names[] = {"value", "value_float", "value_floats", "value_int",
                                        "value_ints"};
    for (size_t i = 0; i < COUNT_OF(refused); i++)
        if (fk_op_has(op, refused[i]))
            fk_op_fail(op, FK_ERROR_UNSUPPORTED, "attribute '%s' is not supported", refused[i]);
    const char *found = NULL;
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (!fk_op_has(op, names[i]))
            continue;
        if (found)
            fk_op_fail(op, FK_ERROR_ARGUMENT, "it has both '%s' and '%s'", found, names[i]);
        found = names[i];
    }
    if (!found)
        fk_op_fail(op, FK_ERROR_ARGUMENT, "it needs the attribute 'value', or one of its kin");
    return found;
}

static void plan_constant(Op *op)
{
    const char *name = constant_attribute(op);
    if (strcmp(name, "value_float") == 0) {
        op->outputs[0] = fk_op_scalar(op, fk_op_float(op, name, 0));
    } else if (strcmp(name, "value_int") == 0) {
        int64_t number = fk_op_int(op, name, 0);
        op->outputs[0] = fk_op_constant(op, (Dims){0}, FK_TYPE_INT64, &number);
    } else if (strcmp(name, "value_floats") == 0) {
        Floats list = fk_op_floats(op, name);
        op->outputs[0] = fk_op_constant(op, (Dims){1, {list.count}}, FK_TYPE_FLOAT32, list.items);
    } else if (strcmp(name, "value_ints") == 0) {
        Ints list = fk_op_ints(op, name);
        op->outputs[0] = fk_op_constant(op, (Dims){1, {list.count}}, FK_TYPE_INT64, list.items);
    } else {
        op->outputs[0] = fk_op_tensor(op, name);
    }
}

static void plan_constant_of_shape(Op *op)
{
    Ints sizes = fk_op_input_ints(op, 0);
    Dims dims = {0};
    for (int i = 0; i < sizes.count; i++)
        fk_dims_append(op, &dims, sizes.items[i]);
    fk_value *element = fk_op_tensor(op, "value");
    if (!element)
        element = fk_op_scalar(op, 0);
    if (fk_shape_count(fk_value_shape(element)) != 1)
        fk_op_fail(op, FK_ERROR_SHAPE, "attribute 'value' must have one element");
    op->outputs[0] = fk_op_fill(op, element, dims);
}

static void plan_shape(Op *op)
{
    Dims dims = fk_dims_of(op->inputs[0]);
    int64_t start = op->opset >= 15 ? fk_op_int(op, "start", 0) : 0;
    int64_t end = op->opset >= 15 ? fk_op_int(op, "end", dims.rank) : dims.rank;
    start = fk_clamped(start < 0 ? start + dims.rank : start, 0, dims.rank);
    end = fk_clamped(end < 0 ? end + dims.rank : end, start, dims.rank);
    int64_t sizes[FK_MAX_RANK] = {0};
    for (int64_t axis = start; axis < end; axis++)
        sizes[axis - start] = dims.sizes[axis];
    op->outputs[0] = fk_op_constant(op, (Dims){1, {(int)(end - start)}}, FK_TYPE_INT64, sizes);
}

static void plan_size(Op *op)
{
    int64_t count = (int64_t)fk_shape_count(fk_value_shape(op->inputs[0]));
    op->outputs[0] = fk_op_constant(op, (Dims){0}, FK_TYPE_INT64, &count);
}

/* Range */

/* The float64s 0.3 and 0.1 make three steps, and as float32s they make four. So where the steps
 * nearly end on the limit, the digits that are lost decide. */
static void check_float64_steps(Op *op, double start, double limit, double delta)
{
    double steps = (limit - start) / delta, miss = fabs(steps - round(steps));
    if (steps > 0 && miss > 0 && miss * fabs(delta) <= FLT_EPSILON * (fabs(start) + fabs(limit)))
        fk_op_fail(op, FK_ERROR_UNSUPPORTED,
                   "the length of the range from %g to %g in steps of %g depends on digits of "
                   "float64 that float32 lacks",
                   start, limit, delta);
}

static fk_value *float_range(Op *op)
{
    float start = fk_op_input_floats(op, 0).items[0], limit = fk_op_input_floats(op, 1).items[0];
    float delta = fk_op_input_floats(op, 2).items[0];
    /* The roundings are those of ONNX's shape inference. */
    double count = ceil((double)(limit - start) / delta);
    if (!isfinite(count) || !isfinite(delta))
        fk_op_fail(op, FK_ERROR_ARGUMENT, "there is no range from %g to %g in steps of %g", start,
                   limit, delta);
    if (fk_value_type(op->inputs[0]) == FK_TYPE_FLOAT64)
        check_float64_steps(op, start, limit, delta);
    OpKernel kernel = {.op = op, .file = "range.glsl"};
    fk_op_set_floats(&kernel, "start", &start, 1);
    fk_op_set_floats(&kernel, "delta", &delta, 1);
    Dims dims = {1, {fk_op_size(op, (int64_t)fmin(fmax(count, 0), 0x1p62))}};
    return fk_op_emit(&kernel, dims, FK_TYPE_FLOAT32);
}

static int count_steps(Op *op, int64_t start, int64_t limit, int64_t delta)
{
    if (delta == 0)
        fk_op_fail(op, FK_ERROR_ARGUMENT, "there is no range in steps of 0");
    if (delta > 0 ? limit <= start : limit >= start)
        return 0;
    /* Unsigned, since the distance between two int64s may not be one. */
    uint64_t distance = (uint64_t)limit - (uint64_t)start, stride = (uint64_t)delta;
    uint64_t steps = delta > 0 ? (distance - 1) / stride : (-distance - 1) / -stride;
    return fk_op_size(op, steps < INT64_MAX ? (int64_t)steps + 1 : INT64_MAX);
}

typedef struct Progression {
    int64_t start, delta;
} Progression;

/* Unsigned likewise. An int32 range may have been given an int64 limit. */
static HostNumber range_twin(const HostElement *element)
{
    const Progression *range = element->settings;
    uint64_t distance = (uint64_t)element->index[0] * (uint64_t)range->delta;
    return (HostNumber){fk_fitted(element, (int64_t)((uint64_t)range->start + distance))};
}

/* Its inputs are constant, so it needs no kernel. */
static fk_value *integer_range(Op *op)
{
    Progression range = {fk_op_input_ints(op, 0).items[0], fk_op_input_ints(op, 2).items[0]};
    int count = count_steps(op, range.start, fk_op_input_ints(op, 1).items[0], range.delta);
    return fk_op_compute(&(OpKernel){.op = op, .twin = range_twin, .settings = &range},
                         (Dims){1, {count}}, fk_value_type(op->inputs[0]));
}

static void plan_range(Op *op)
{
    bool floats = fk_type_of(op->inputs[0]) == FK_TYPE_FLOAT32;
    for (int i = 0; i < 3; i++) {
        fk_value *input = fk_op_require(op, i, floats ? FLOAT_TYPES : INTEGER_TYPES);
        fk_op_refuse_narrow_mix(op, op->inputs[0], input);
        if (fk_shape_count(fk_value_shape(input)) != 1)
            fk_op_fail(op, FK_ERROR_SHAPE, "input %d must have one element", i);
    }
    op->outputs[0] = floats ? float_range(op) : integer_range(op);
}

const OpRow fk_shape_ops[] = {
    {"Constant", 1, 0, 0, plan_constant, .note = "Sparse tensors and strings are refused."},
    {"ConstantOfShape", 9, 1, 1, plan_constant_of_shape, .constant_inputs = INPUT(0),
     .typed_like = OWN_TYPES},
    {"Range", 11, 3, 3, plan_range, .constant_inputs = INPUT(0) | INPUT(1) | INPUT(2),
     .note = "In float64, a range is refused if rounding to float32 leaves its length in doubt."},
    {"Shape", 1, 1, 1, .plan = plan_shape},
    {"Size", 1, 1, 1, .plan = plan_size},
    {0},
};
