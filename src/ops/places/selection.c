/* Operators that choose elements by their values. TopK does so on the device. The shapes of the
 * others depend on the choice, so they take constants and choose on the host. */
#include "ops/families.h"
#include "ops/places/suppression.h"
#include "ops/places/top_k.h"
#include "ops/tools/shapes.h"

/* In one tensor. A small file can ask for more, by broadcasting. */
enum { MOST_ON_HOST = 1 << 26 };

static void check_fits_host(Op *op, Dims dims)
{
    if (fk_dims_count(&dims) > MOST_ON_HOST)
        fk_op_fail(op, FK_ERROR_LIMIT, "%s is beyond the limit of %d elements on the host",
                   DIMS_TEXT(dims), MOST_ON_HOST);
}

static Floats host_floats(Op *op, int index)
{
    check_fits_host(op, fk_dims_of(op->inputs[index]));
    return fk_op_input_floats(op, index);
}

/* False if it is left out. */
static bool has_number(Op *op, int index, const char *name, unsigned types)
{
    fk_value *input = fk_op_input(op, index);
    if (input && fk_shape_count(fk_value_shape(fk_op_require(op, index, types))) != 1)
        fk_op_fail(op, FK_ERROR_SHAPE, "'%s' is %s, but must have one element", name,
                   SHAPE_TEXT(input));
    return input != NULL;
}

/* TopK */

static void plan_top_k(Op *op)
{
    fk_value *x = fk_op_require(op, 0, NUMBER_TYPES);
    Dims dims = fk_dims_of(x);
    int axis = fk_op_axis(op, fk_op_int(op, "axis", -1), dims.rank);
    has_number(op, 1, "K", INTEGER_TYPES);
    Ints k = fk_op_needed_list(op, "k", 1, 10);
    if (k.count != 1)
        fk_op_fail(op, FK_ERROR_ARGUMENT, "attribute 'k' must be one integer");
    if (k.items[0] < 0 || k.items[0] > dims.sizes[axis])
        fk_op_fail(op, FK_ERROR_ARGUMENT, "k is %lld, but must be from 0 to %d, for axis %d of %s",
                   (long long)k.items[0], dims.sizes[axis], axis, DIMS_TEXT(dims));
    bool takes_largest = op->opset < 11 || fk_op_int(op, "largest", 1) != 0;
    if (op->opset >= 11)
        fk_op_int(op, "sorted", 1);

    TopElements top = fk_op_top_k(op, x, axis, (int)k.items[0], takes_largest);
    op->outputs[0] = top.values;
    if (op->output_count > 1)
        op->outputs[1] = top.places;
}

/* NonZero and Compress */

static void plan_non_zero(Op *op)
{
    Dims dims = fk_dims_of(op->inputs[0]);
    dims = dims.rank ? dims : (Dims){1, {1}};
    Floats elements = host_floats(op, 0);
    int count = 0;
    for (int i = 0; i < elements.count; i++)
        count += elements.items[i] != 0;

    Dims shape = {2, {dims.rank, count}};
    check_fits_host(op, shape);
    int64_t *places = NEW_ARRAY(op->job, int64_t, fk_dims_count(&shape) + 1);
    int index[FK_MAX_RANK] = {0};
    for (int i = 0, found = 0; found < count; i++, fk_next_index(&dims, index)) {
        if (elements.items[i] == 0)
            continue;
        for (int axis = 0; axis < dims.rank; axis++)
            places[axis * count + found] = index[axis];
        found++;
    }
    op->outputs[0] = fk_op_constant(op, shape, FK_TYPE_INT64, places);
}

static void plan_compress(Op *op)
{
    fk_value *x = op->inputs[0];
    fk_value *condition = fk_op_require(op, 1, TYPE_BIT(FK_TYPE_BOOL) | TYPE_BIT(FK_TYPE_INT32));
    if (fk_dims_of(condition).rank != 1)
        fk_op_fail(op, FK_ERROR_SHAPE, "'condition' is %s, but must have rank 1",
                   SHAPE_TEXT(condition));
    if (!fk_value_is_constant(condition))
        fk_op_fail(op, FK_ERROR_UNSUPPORTED,
                   "'condition' must be a constant, since it decides the output's shape");
    Dims dims = fk_dims_of(x);
    if (!fk_op_has(op, "axis"))
        x = fk_op_reshape(op, x, (Dims){1, {fk_op_product(op, &dims, 0, dims.rank)}});
    int64_t axis = fk_op_int(op, "axis", 0);
    fk_value *places = APPLY(op, "NonZero", condition);
    places = fk_op_reshape(op, places, (Dims){1, {fk_dims_of(places).sizes[1]}});
    op->outputs[0] = APPLY_WITH(op, "Gather", ATTRIBUTES({"axis", FK_INTS(axis)}), x, places);
}

/* NonMaxSuppression */

static void read_thresholds(Op *op, Detections *detections)
{
    if (has_number(op, 2, "max_output_boxes_per_class", INTEGER_TYPES))
        detections->most_a_class = fk_op_input_ints(op, 2).items[0];
    if (has_number(op, 3, "iou_threshold", FLOAT_TYPES))
        detections->most_overlap = fk_op_input_floats(op, 3).items[0];
    if (has_number(op, 4, "score_threshold", FLOAT_TYPES))
        detections->score_to_pass = fk_op_input_floats(op, 4).items;
    if (!(detections->most_overlap >= 0 && detections->most_overlap <= 1))
        fk_op_fail(op, FK_ERROR_ARGUMENT, "'iou_threshold' is %g, but must be from 0 to 1",
                   detections->most_overlap);
}

static void plan_non_max_suppression(Op *op)
{
    Dims boxes = fk_dims_of(fk_op_require(op, 0, FLOAT_TYPES));
    Dims scores = fk_dims_of(fk_op_require(op, 1, FLOAT_TYPES));
    if (scores.rank != 3 ||
        !fk_dims_equal(&boxes, &(Dims){3, {scores.sizes[0], scores.sizes[2], 4}}))
        fk_op_fail(op, FK_ERROR_SHAPE,
                   "'boxes' is %s and 'scores' is %s, but they must be [batches, boxes, 4] and "
                   "[batches, classes, boxes]",
                   DIMS_TEXT(boxes), DIMS_TEXT(scores));
    int64_t form = fk_op_int(op, "center_point_box", 0);
    if (form != 0 && form != 1)
        fk_op_fail(op, FK_ERROR_ARGUMENT, "'center_point_box' is %lld, but must be 0 or 1",
                   (long long)form);

    Detections detections = {.batches = scores.sizes[0],
                             .classes = scores.sizes[1],
                             .count = scores.sizes[2],
                             .boxes = host_floats(op, 0).items,
                             .scores = host_floats(op, 1).items,
                             .are_centred = form == 1};
    read_thresholds(op, &detections);
    Ints kept = fk_dims_are_empty(scores) ? (Ints){0} : fk_op_suppress(op, &detections);
    op->outputs[0] = fk_op_constant(op, (Dims){2, {kept.count / 3, 3}}, FK_TYPE_INT64, kept.items);
}

const OpRow fk_selection_ops[] = {
    {"Compress", 9, 2, 2, plan_compress, .constant_inputs = INPUT(1)},
    {"NonMaxSuppression", 10, 2, 5, plan_non_max_suppression,
     .constant_inputs = INPUT(0) | INPUT(1) | INPUT(2) | INPUT(3) | INPUT(4),
     .note = "On the host, with at most 2^31 comparisons of boxes. Of equal scores, the earlier "
             "box wins.",
     .typed_like = OWN_TYPES},
    {"NonZero", 9, 1, 1, plan_non_zero, .constant_inputs = INPUT(0),
     .note = "On the host. A scalar counts as a list of one, as in ONNX Runtime.",
     .typed_like = OWN_TYPES},
    {"TopK", 1, 1, 2, plan_top_k, .constant_inputs = INPUT(1),
     .note = "The result is always sorted. NaN is above every number."},
    {0},
};
