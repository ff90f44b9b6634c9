/* ScatterND, ScatterElements, Scatter and MaxUnpool. They differ only in how indices name cells. */
#include "ops/families.h"
#include "ops/places/updates.h"
#include "ops/tools/shapes.h"
#include "ops/tools/window.h"

enum { ALL_AXES = -1 };

/* As in scatter_cells.glsl. */
typedef struct Addressing {
    Dims data;
    int depth;
    int axis; /* or ALL_AXES */
    bool counts_from_end;
} Addressing;

static HostNumber twin_cells(const HostElement *element)
{
    const Addressing *addressing = element->settings;
    int64_t cell = 0;
    for (int axis = 0; axis < addressing->depth; axis++) {
        int64_t size = addressing->data.sizes[axis], index = element->index[axis];
        if (addressing->axis == ALL_AXES)
            index = fk_number_at(element->inputs[0], (int[]){element->index[0], axis}).integer;
        else if (axis == addressing->axis)
            index = fk_operand(element, 0).integer;
        if (index < (addressing->counts_from_end ? -size : 0) || index >= size)
            fk_op_fail(element->op, FK_ERROR_ARGUMENT,
                       "index %lld is out of range for axis %d of %s", (long long)index, axis,
                       DIMS_TEXT(addressing->data));
        cell = cell * size + (index < 0 ? index + size : index);
    }
    return (HostNumber){.integer = cell};
}

static void find_cells(Op *op, fk_value *indices, const Addressing *addressing, Updates *updates)
{
    Dims dims = fk_dims_of(indices);
    bool has_rows = addressing->axis == ALL_AXES;
    Dims list = {1, {fk_op_product(op, &dims, 0, dims.rank - has_rows)}};
    if (addressing->depth == 0) {
        fk_value *zero = fk_op_constant(op, (Dims){0}, FK_TYPE_INT32, &(int32_t){0});
        updates->cells = fk_op_fill(op, zero, list);
        updates->are_known = true;
        return;
    }

    OpKernel kernel = {op, "scatter_cells.glsl", twin_cells, .settings = addressing};
    if (has_rows)
        indices = fk_op_reshape(op, indices, (Dims){2, {list.sizes[0], addressing->depth}});
    else
        fk_op_define(&kernel, "AXIS=%d", addressing->axis);
    fk_op_bind(&kernel, "INDICES", indices);
    fk_op_define(&kernel, "EXPECTS_INDICES");
    fk_op_define(&kernel, "COUNTS_FROM_END=%d", addressing->counts_from_end);
    fk_op_define(&kernel, "DEPTH=%d", addressing->depth);
    fk_op_define_ints(&kernel, "SIZE", addressing->data.sizes, addressing->depth);
    Dims shape = has_rows ? list : dims;
    updates->are_known = fk_op_suits_host(&kernel, shape, FK_TYPE_INT32);
    updates->cells = fk_op_reshape(op, fk_op_emit(&kernel, shape, FK_TYPE_INT32), list);
}

static fk_value *scatter(Op *op, Updates updates, fk_value *indices, Addressing addressing)
{
    if (fk_dims_are_empty(fk_dims_of(updates.slices)))
        return updates.data;
    if (fk_dims_are_empty(addressing.data))
        fk_op_fail(op, FK_ERROR_SHAPE, "every index is out of range for %s",
                   DIMS_TEXT(addressing.data));
    updates.depth = addressing.depth;
    find_cells(op, indices, &addressing, &updates);
    return fk_op_update(op, &updates);
}

static Updates read_updates(Op *op, bool has_reductions)
{
    static const char *const rules[] = {"none", "add", "mul", "min", "max"};
    Updates updates = {.data = op->inputs[0]};
    fk_type type = fk_value_type(updates.data);
    updates.slices = fk_op_require(op, 2, TYPE_BIT(fk_computed_type(type)));
    if (fk_type_dtype(type) != FK_FLOAT32 && fk_value_type(updates.slices) != type)
        fk_op_fail(op, FK_ERROR_TYPE, "'updates' is %s, but 'data' is %s",
                   fk_type_name(fk_value_type(updates.slices)), fk_type_name(type));
    if (has_reductions && op->opset >= 16)
        updates.rule = (UpdateRule)fk_op_choice(
            op, "reduction", (fk_names){rules, op->opset >= 18 ? COUNT_OF(rules) : UPDATE_MIN});
    return updates;
}

static void check_shape(Op *op, const char *name, const fk_value *value, Dims wanted)
{
    Dims dims = fk_dims_of(value);
    if (!fk_dims_equal(&dims, &wanted))
        fk_op_fail(op, FK_ERROR_SHAPE, "'%s' is %s, but must be %s", name, DIMS_TEXT(dims),
                   DIMS_TEXT(wanted));
}

static void plan_scatter_nd(Op *op)
{
    Updates updates = read_updates(op, true);
    fk_value *indices = fk_op_require(op, 1, INTEGER_TYPES);
    Dims data = fk_dims_of(updates.data), slices = fk_dims_of(indices);
    if (!data.rank || !slices.rank || slices.sizes[slices.rank - 1] > data.rank)
        fk_op_fail(op, FK_ERROR_SHAPE, "indices of %s do not name slices of data of %s",
                   DIMS_TEXT(slices), DIMS_TEXT(data));
    int depth = slices.sizes[--slices.rank];
    for (int axis = depth; axis < data.rank; axis++)
        fk_dims_append(op, &slices, data.sizes[axis]);
    check_shape(op, "updates", updates.slices, slices);
    op->outputs[0] = scatter(op, updates, indices, (Addressing){data, depth, ALL_AXES, true});
}

static void scatter_elements(Op *op, Updates updates)
{
    fk_value *indices = fk_op_require(op, 1, INTEGER_TYPES);
    Dims data = fk_dims_of(updates.data), picks = fk_dims_of(indices);
    int axis = fk_op_picked_axis(op, data, picks);
    check_shape(op, "updates", updates.slices, picks);
    op->outputs[0] = scatter(op, updates, indices, (Addressing){data, data.rank, axis, true});
}

static void plan_scatter_elements(Op *op)
{
    scatter_elements(op, read_updates(op, true));
}

static void plan_scatter(Op *op)
{
    scatter_elements(op, read_updates(op, false));
}

/* MaxUnpool */

/* The least that pools to the input's shape. */
static Dims unpooled_dims(Op *op)
{
    Window window = fk_unit_window(fk_op_image(op, 1));
    Dims dims = window.input;
    if (!fk_op_spatial_ints(op, "kernel_shape", dims.rank, 1, window.size.sizes))
        fk_op_fail(op, FK_ERROR_ARGUMENT, "it needs the attribute kernel_shape");
    if (fk_op_has(op, "dilations") || fk_op_has(op, "auto_pad"))
        fk_op_fail(op, FK_ERROR_UNSUPPORTED, "it has neither 'dilations' nor 'auto_pad'");
    fk_op_read_window(op, &window);
    for (int axis = FIRST_SPATIAL_AXIS; axis < dims.rank; axis++)
        dims.sizes[axis] =
            fk_op_size(op, (dims.sizes[axis] - (int64_t)1) * window.strides[axis] +
                               window.size.sizes[axis] - window.before[axis] - window.after[axis]);
    return dims;
}

/* MaxPool's indices count in its input, which is what output_shape is. ONNX's own test counts them
 * in the least shape instead, so of indices from elsewhere it is not known what they mean. */
static Dims output_dims(Op *op, Dims least)
{
    if (!fk_op_input(op, 2))
        return least;
    check_shape(op, "output_shape", fk_op_require(op, 2, INTEGER_TYPES), (Dims){1, {least.rank}});
    Ints sizes = fk_op_input_ints(op, 2);
    Dims dims = {0};
    for (int axis = 0; axis < least.rank; axis++)
        fk_dims_append(op, &dims, sizes.items[axis]);
    if (!fk_dims_equal(&dims, &least) && !fk_op_is_computed(op->inputs[1]))
        fk_op_fail(op, FK_ERROR_UNSUPPORTED,
                   "an 'output_shape' of %s, and not %s, is not supported for indices that are "
                   "given: runtimes differ on which of the two they count in",
                   DIMS_TEXT(dims), DIMS_TEXT(least));
    return dims;
}

static void plan_max_unpool(Op *op)
{
    Dims dims = output_dims(op, unpooled_dims(op)), from = fk_dims_of(op->inputs[0]);
    fk_value *indices = fk_op_require(op, 1, INTEGER_TYPES);
    check_shape(op, "I", indices, from);
    Dims cells = {1, {fk_op_product(op, &dims, 0, dims.rank)}};
    Dims list = {1, {fk_op_product(op, &from, 0, from.rank)}};
    Updates updates = {.data = fk_op_fill(op, fk_op_scalar(op, 0), cells), .slices = op->inputs[0]};
    fk_value *image =
        scatter(op, updates, fk_op_reshape(op, indices, list), (Addressing){cells, 1, 0, false});
    op->outputs[0] = fk_op_reshape(op, image, dims);
}

static const char reduction_note[] =
    "Of updates that replace one element, the last wins. In a reduction of int64, the totals on "
    "the way must fit too.";

const OpRow fk_scatter_ops[] = {
    {"MaxUnpool", 9, 2, 3, plan_max_unpool, .constant_inputs = INPUT(2),
     .note = "Indices count in output_shape, as in ONNX Runtime. If they are an input or a "
             "constant, it must be the shape that the attributes give."},
    {"Scatter", 9, 3, 3, plan_scatter, .note = "Of updates of one element, the last wins."},
    {"ScatterElements", 11, 3, 3, plan_scatter_elements, .note = reduction_note},
    {"ScatterND", 11, 3, 3, plan_scatter_nd, .note = reduction_note},
    {0},
};
