/* Operators whose result is a strided view of their input, and so needs no kernel. */
#include "ops/families.h"
#include "ops/tools/shapes.h"

/* Marks an axis of a list in which none may come twice, and returns it. */
static int claim_axis(Op *op, int64_t listed, int rank, bool claimed[FK_MAX_RANK])
{
    int axis = fk_op_axis(op, listed, rank);
    if (claimed[axis])
        fk_op_fail(op, FK_ERROR_SHAPE, "axis %d is listed twice", axis);
    claimed[axis] = true;
    return axis;
}

/* The same elements in the same order */

static void plan_reshape(Op *op)
{
    Dims from = fk_dims_of(op->inputs[0]), to = {0};
    Ints sizes = fk_op_needed_list(op, "shape", 1, 5);
    bool zero_copies = op->opset < 14 || !fk_op_int(op, "allowzero", 0);
    if (op->opset < 5)
        fk_op_ints(op, "consumed_inputs");

    int inferred = -1;
    for (int axis = 0; axis < sizes.count; axis++) {
        int64_t size = sizes.items[axis];
        if (size == -1) {
            if (inferred >= 0)
                fk_op_fail(op, FK_ERROR_SHAPE, "only one size may be -1");
            inferred = axis;
            size = 1;
        } else if (size == 0 && zero_copies) {
            if (axis >= from.rank)
                fk_op_fail(op, FK_ERROR_SHAPE, "a size of 0 copies axis %d, which %s lacks", axis,
                           DIMS_TEXT(from));
            size = from.sizes[axis];
        }
        fk_dims_append(op, &to, size);
    }

    int count = fk_op_product(op, &from, 0, from.rank), known = fk_op_product(op, &to, 0, to.rank);
    if (inferred >= 0) {
        if (known == 0 || count % known != 0)
            fk_op_fail(op, FK_ERROR_SHAPE,
                       "the size -1 cannot be inferred: %s has %d elements, and the other sizes "
                       "make %d",
                       DIMS_TEXT(from), count, known);
        to.sizes[inferred] = count / known;
    } else if (count != known) {
        fk_op_fail(op, FK_ERROR_SHAPE, "%s has %d elements, but %s has %d", DIMS_TEXT(from), count,
                   DIMS_TEXT(to), known);
    }
    op->outputs[0] = fk_op_reshape(op, op->inputs[0], to);
}

static void plan_flatten(Op *op)
{
    Dims from = fk_dims_of(op->inputs[0]);
    int64_t listed = fk_op_int(op, "axis", 1);
    int axis = listed == from.rank ? from.rank : fk_op_axis(op, listed, from.rank);
    Dims to = {2, {fk_op_product(op, &from, 0, axis), fk_op_product(op, &from, axis, from.rank)}};
    op->outputs[0] = fk_op_reshape(op, op->inputs[0], to);
}

static void plan_squeeze(Op *op)
{
    Dims from = fk_dims_of(op->inputs[0]), to = {0};
    Ints axes = fk_op_list(op, "axes", 1, 13);
    bool listed[FK_MAX_RANK] = {0};
    for (int i = 0; i < axes.count; i++) {
        int axis = claim_axis(op, axes.items[i], from.rank, listed);
        if (from.sizes[axis] != 1)
            fk_op_fail(op, FK_ERROR_SHAPE, "axis %d of %s does not have size 1", axis,
                       DIMS_TEXT(from));
    }
    for (int axis = 0; axis < from.rank; axis++)
        if (axes.items ? !listed[axis] : from.sizes[axis] != 1)
            fk_dims_append(op, &to, from.sizes[axis]);
    op->outputs[0] = fk_op_reshape(op, op->inputs[0], to);
}

static void plan_unsqueeze(Op *op)
{
    Dims from = fk_dims_of(op->inputs[0]), to = {0};
    Ints axes = fk_op_needed_list(op, "axes", 1, 13);
    while (to.rank - from.rank < axes.count)
        fk_dims_append(op, &to, 1);
    bool listed[FK_MAX_RANK] = {0};
    for (int i = 0; i < axes.count; i++)
        claim_axis(op, axes.items[i], to.rank, listed);
    for (int axis = 0, next = 0; axis < to.rank; axis++)
        if (!listed[axis])
            to.sizes[axis] = from.sizes[next++];
    op->outputs[0] = fk_op_reshape(op, op->inputs[0], to);
}

/* Another order */

/* Reads the value as if it had shape `dims`; axis i of the result is axis order[i] of that. */
static fk_value *permuted(Op *op, fk_value *value, Dims dims, const int *order)
{
    Selection all = fk_select_all(op, dims), result = all;
    for (int axis = 0; axis < dims.rank; axis++) {
        result.dims.sizes[axis] = dims.sizes[order[axis]];
        result.strides[axis] = all.strides[order[axis]];
    }
    return fk_selection_view(op, value, &result);
}

static void plan_transpose(Op *op)
{
    Dims dims = fk_dims_of(op->inputs[0]);
    Ints perm = fk_op_ints(op, "perm");
    if (perm.items && perm.count != dims.rank)
        fk_op_fail(op, FK_ERROR_SHAPE, "'perm' has %d axes, but the input has rank %d", perm.count,
                   dims.rank);
    int order[FK_MAX_RANK] = {0};
    bool listed[FK_MAX_RANK] = {0};
    for (int axis = 0; axis < dims.rank; axis++)
        order[axis] =
            perm.items ? claim_axis(op, perm.items[axis], dims.rank, listed) : dims.rank - 1 - axis;
    op->outputs[0] = permuted(op, op->inputs[0], dims, order);
}

typedef struct Blocks {
    int batch, channels, height, width, side;
} Blocks;

static Blocks read_blocks(Op *op)
{
    Dims dims = fk_dims_of(op->inputs[0]);
    if (dims.rank != 4)
        fk_op_fail(op, FK_ERROR_SHAPE, "the input is %s, but must have rank 4", DIMS_TEXT(dims));
    int64_t side = fk_op_int(op, "blocksize", 0);
    if (side < 1)
        fk_op_fail(op, FK_ERROR_ARGUMENT, "it needs a 'blocksize' of at least 1");
    return (Blocks){dims.sizes[0], dims.sizes[1], dims.sizes[2], dims.sizes[3],
                    fk_op_size(op, side)};
}

static void plan_depth_to_space(Op *op)
{
    Blocks b = read_blocks(op);
    bool channels_first = op->opset >= 11 && fk_op_choice(op, "mode", FK_NAMES("DCR", "CRD")) == 1;
    if (b.channels % ((int64_t)b.side * b.side) != 0)
        fk_op_fail(op, FK_ERROR_SHAPE, "%d channels do not divide into blocks of %d by %d",
                   b.channels, b.side, b.side);
    int depth = b.channels / b.side / b.side;
    Dims dcr = {6, {b.batch, b.side, b.side, depth, b.height, b.width}};
    Dims crd = {6, {b.batch, depth, b.side, b.side, b.height, b.width}};
    fk_value *moved = channels_first ? permuted(op, op->inputs[0], crd, (int[]){0, 1, 4, 2, 5, 3})
                                     : permuted(op, op->inputs[0], dcr, (int[]){0, 3, 4, 1, 5, 2});
    int height = fk_op_size(op, (int64_t)b.height * b.side);
    int width = fk_op_size(op, (int64_t)b.width * b.side);
    op->outputs[0] = fk_op_reshape(op, moved, (Dims){4, {b.batch, depth, height, width}});
}

static void plan_space_to_depth(Op *op)
{
    Blocks b = read_blocks(op);
    if (b.height % b.side != 0 || b.width % b.side != 0)
        fk_op_fail(op, FK_ERROR_SHAPE, "an image of %d by %d does not divide into blocks of %d",
                   b.height, b.width, b.side);
    int height = b.height / b.side, width = b.width / b.side;
    Dims split = {6, {b.batch, b.channels, height, b.side, width, b.side}};
    fk_value *moved = permuted(op, op->inputs[0], split, (int[]){0, 3, 5, 1, 2, 4});
    int depth = fk_op_product(op, &(Dims){3, {b.channels, b.side, b.side}}, 0, 3);
    op->outputs[0] = fk_op_reshape(op, moved, (Dims){4, {b.batch, depth, height, width}});
}

/* More elements, or fewer */

static void plan_expand(Op *op)
{
    Dims from = fk_dims_of(op->inputs[0]), wanted = {0};
    Ints sizes = fk_op_input_ints(op, 1);
    for (int i = 0; i < sizes.count; i++)
        fk_dims_append(op, &wanted, sizes.items[i]);
    Selection all = fk_select_all(op, from), result = {.dims = fk_op_broadcast(op, from, wanted)};
    for (int axis = 0; axis < from.rank; axis++)
        if (from.sizes[axis] != 1)
            result.strides[result.dims.rank - from.rank + axis] = all.strides[axis];
    op->outputs[0] = fk_selection_view(op, op->inputs[0], &result);
}

static void slice_axis(Selection *selection, int axis, int64_t start, int64_t end, int64_t step)
{
    int64_t size = selection->dims.sizes[axis];
    if (size == 0)
        return;
    step = fk_clamped(step, -size, size);
    int64_t backward = step < 0;
    start = fk_clamped(start < 0 ? start + size : start, 0, size - backward);
    end = fk_clamped(end < 0 ? end + size : end, -backward, size - backward);
    int64_t distance = backward ? start - end : end - start, stride = backward ? -step : step;
    int64_t count = distance > 0 ? (distance + stride - 1) / stride : 0;
    fk_select_range(selection, axis, (int)start, (int)count, (int)step);
}

static void plan_slice(Op *op)
{
    Ints starts = fk_op_needed_list(op, "starts", 1, 10);
    Ints ends = fk_op_needed_list(op, "ends", 2, 10);
    Ints axes = fk_op_list(op, "axes", 3, 10), steps = fk_op_list(op, "steps", 4, 10);
    if (ends.count != starts.count || (axes.items && axes.count != starts.count) ||
        (steps.items && steps.count != starts.count))
        fk_op_fail(op, FK_ERROR_SHAPE, "'starts', 'ends', 'axes' and 'steps' differ in length");

    Selection selection = fk_select_all(op, fk_dims_of(op->inputs[0]));
    bool listed[FK_MAX_RANK] = {0};
    for (int i = 0; i < starts.count; i++) {
        int axis = claim_axis(op, axes.items ? axes.items[i] : i, selection.dims.rank, listed);
        int64_t step = steps.items ? steps.items[i] : 1;
        if (step == 0)
            fk_op_fail(op, FK_ERROR_ARGUMENT, "the step of axis %d is 0", axis);
        slice_axis(&selection, axis, starts.items[i], ends.items[i], step);
    }
    op->outputs[0] = fk_selection_view(op, op->inputs[0], &selection);
}

static void check_parts(Op *op, Ints parts, int size)
{
    if (parts.count < op->output_count)
        fk_op_fail(op, FK_ERROR_SHAPE, "'split' has %d parts, but %d outputs are asked for",
                   parts.count, op->output_count);
    int64_t total = 0;
    for (int i = 0; i < parts.count; i++)
        total += fk_op_size(op, parts.items[i]);
    if (total != size)
        fk_op_fail(op, FK_ERROR_SHAPE, "'split' adds up to %lld, but the axis has size %d",
                   (long long)total, size);
}

/* The size of each part, if they are not listed. With num_outputs, the last ones may fall short. */
static int even_part(Op *op, int size)
{
    if (op->opset < 18 || !fk_op_has(op, "num_outputs")) {
        if (size % op->output_count != 0)
            fk_op_fail(op, FK_ERROR_SHAPE, "a size of %d does not split into %d equal parts", size,
                       op->output_count);
        return size / op->output_count;
    }
    int64_t count = fk_op_int(op, "num_outputs", 0);
    if (count < op->output_count)
        fk_op_fail(op, FK_ERROR_SHAPE, "'num_outputs' is %lld, but %d outputs are asked for",
                   (long long)count, op->output_count);
    return (int)fk_divide_up(size, fk_op_size(op, count));
}

static void plan_split(Op *op)
{
    Selection all = fk_select_all(op, fk_dims_of(op->inputs[0]));
    int axis = fk_op_axis(op, fk_op_int(op, "axis", 0), all.dims.rank);
    Ints parts = fk_op_list(op, "split", 1, 13);
    if (parts.count && op->opset >= 18 && fk_op_has(op, "num_outputs"))
        fk_op_fail(op, FK_ERROR_ARGUMENT, "it takes 'split' or 'num_outputs', but is given both");
    int size = all.dims.sizes[axis], even = parts.count ? 0 : even_part(op, size);
    if (parts.count)
        check_parts(op, parts, size);
    for (int i = 0, start = 0; i < op->output_count; i++) {
        int count = (int)(parts.count ? parts.items[i] : fk_smaller(even, size - start));
        Selection part = all;
        fk_select_range(&part, axis, start, count, 1);
        op->outputs[i] = fk_selection_view(op, op->inputs[0], &part);
        start += count;
    }
}

const OpRow fk_view_ops[] = {
    {"DepthToSpace", 1, 1, 1, .plan = plan_depth_to_space},
    {"Expand", 8, 2, 2, plan_expand, .constant_inputs = INPUT(1)},
    {"Flatten", 1, 1, 1, .plan = plan_flatten},
    {"Reshape", 1, 1, 2, plan_reshape, .constant_inputs = INPUT(1)},
    {"Slice", 1, 1, 5, plan_slice, .constant_inputs = INPUT(1) | INPUT(2) | INPUT(3) | INPUT(4),
     .note = "With a negative step, the largest int64 as an end takes nothing, as ONNX specifies; "
             "ONNX Runtime takes the rest of the axis."},
    {"SpaceToDepth", 1, 1, 1, .plan = plan_space_to_depth},
    {"Split", 2, 1, 2, plan_split, .constant_inputs = INPUT(1)},
    {"Squeeze", 1, 1, 2, plan_squeeze, .constant_inputs = INPUT(1)},
    {"Transpose", 1, 1, 1, .plan = plan_transpose},
    {"Unsqueeze", 1, 1, 2, plan_unsqueeze, .constant_inputs = INPUT(1)},
    {0},
};
