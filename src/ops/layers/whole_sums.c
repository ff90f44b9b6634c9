#include "ops/layers/whole_sums.h"

#include "base/integers.h"
#include "ops/reduce/wide.h"
#include "ops/tools/integers.h"
#include "ops/tools/window.h"

enum {
    LARGEST_EXACT_SUM = (1 << 24) - 1,
    FEWEST_IN_A_PART = 16, /* products. With fewer, adding the parts takes what tuning saves. */
    MOST_PARTIAL_SUMS = 1 << 26
};

/* Factors ------------------------------------------------------------------------------------ */

static fk_value *centred(Op *op, ByteFactor factor, fk_type type)
{
    if (type == FK_TYPE_INT32 && !factor.zero_point.value && !factor.zero_point.number.integer)
        return fk_op_declare(op, factor.value, type);
    Quantisation by = {.scale.number.real = 1, .zero_point = factor.zero_point};
    OpKernel kernel = fk_dequantising_kernel(op, factor.value, &by);
    return fk_op_emit(&kernel, fk_dims_of(factor.value), type);
}

static int64_t largest_magnitude(ByteFactor factor)
{
    const TypeInfo *type = fk_type_info(fk_value_type(factor.value));
    int64_t zero = factor.zero_point.number.integer;
    return factor.zero_point.value ? type->most - type->least
                                   : fk_larger(type->most - zero, zero - type->least);
}

/* Parts -------------------------------------------------------------------------------------- */

/* Each result has `taps` products for each of `length` steps. */
typedef struct WholeSum {
    ByteFactor left, right;
    int length, taps;
    double results;
} WholeSum;

/* Steps that fill their quads come first. 0 if there are none. */
static int steps_of_part(const WholeSum *sum, int most)
{
    int found = 0;
    for (int steps = most; (int64_t)steps * sum->taps >= FEWEST_IN_A_PART; steps--) {
        if (sum->length % steps)
            continue;
        if (steps % QUAD == 0)
            return steps;
        found = found ? found : steps;
    }
    return found;
}

/* How many sums of the floats `x` and `y` make up one; 0 if it takes integers. Without tuned
 * kernels those are faster, unless the device's are so narrow that each sum of them must be
 * watched. */
static int count_float_parts(const Op *op, const WholeSum *sum, const fk_value *x,
                             const fk_value *y)
{
    int64_t longest =
        LARGEST_EXACT_SUM / (largest_magnitude(sum->left) * largest_magnitude(sum->right));
    bool is_tuned = fk_op_may_lie_in_quads(x) && fk_op_may_lie_in_quads(y);
    if ((int64_t)sum->length * sum->taps <= longest)
        return is_tuned || fk_op_must_fit(op, FK_TYPE_INT32);
    int steps = is_tuned && sum->results > 0 ? steps_of_part(sum, (int)(longest / sum->taps)) : 0;
    int parts = steps ? sum->length / steps : 0;
    int64_t side = op->limits.texture_size;
    return sum->results * parts <= (double)fk_smaller(side * side, MOST_PARTIAL_SUMS) ? parts : 0;
}

static fk_value *sum_integers(OpKernel *kernel, const Window *window, Dims shape)
{
    fk_op_define_window(kernel, window);
    Nest nest = {shape, FK_TYPE_INT32, window->size, .combiner = &fk_combine_sum};
    return fk_op_must_fit(kernel->op, nest.type) ? fk_op_emit_wide_nest(kernel, nest, "total")
                                                 : fk_op_emit_nest(kernel, nest);
}

static fk_value *add_parts(Op *op, fk_value *parts, int axis)
{
    OpKernel kernel = {.op = op, .file = "add_parts.glsl"};
    fk_op_bind(&kernel, "X", parts);
    Window window = fk_axes_window(fk_dims_of(parts), 1U << axis, false);
    return sum_integers(&kernel, &window, fk_window_result(&window));
}

/* The elements in a shape, with one of its axes and the next exchanged. */
static fk_value *exchanged(Op *op, fk_value *value, Dims shape, int axis)
{
    int strides[FK_MAX_RANK];
    for (int i = 0; i < shape.rank; i++)
        strides[i] = fk_op_product(op, &shape, i + 1, shape.rank);
    int size = shape.sizes[axis], stride = strides[axis];
    shape.sizes[axis] = shape.sizes[axis + 1];
    strides[axis] = strides[axis + 1];
    shape.sizes[axis + 1] = size;
    strides[axis + 1] = stride;
    return fk_op_view(op, value, shape, 0, strides);
}

/* Matrices ----------------------------------------------------------------------------------- */

static Dims without_matrix(Dims dims)
{
    dims.rank -= 2;
    return dims;
}

static Dims with_three_axes(Dims batch, int first, int second, int third)
{
    batch.sizes[batch.rank++] = first;
    batch.sizes[batch.rank++] = second;
    batch.sizes[batch.rank++] = third;
    return batch;
}

static fk_value *multiply(Op *op, fk_value *a, fk_value *b)
{
    return APPLY(op, "MatMul", a, b);
}

fk_value *fk_op_whole_matmul(Op *op, ByteFactor a, ByteFactor b)
{
    Dims left = fk_dims_of(a.value), right = fk_dims_of(b.value);
    int rows = left.sizes[left.rank - 2], length = left.sizes[left.rank - 1],
        columns = right.sizes[right.rank - 1];
    Dims batch = fk_op_broadcast(op, without_matrix(left), without_matrix(right));
    double results = (double)fk_dims_count(&batch) * rows * columns;
    fk_value *x = centred(op, a, FK_TYPE_FLOAT32), *y = centred(op, b, FK_TYPE_FLOAT32);
    int parts = count_float_parts(op, &(WholeSum){a, b, length, 1, results}, x, y);
    /* The parts take an axis; and sizes that differ are for MatMul to refuse. */
    if (parts > 1 && (batch.rank + 2 == FK_MAX_RANK || length != right.sizes[right.rank - 2]))
        parts = 0;
    if (!parts) {
        x = centred(op, a, FK_TYPE_INT32);
        y = centred(op, b, FK_TYPE_INT32);
    }
    if (parts <= 1)
        return multiply(op, x, y);

    int steps = length / parts;
    x = exchanged(op, x, with_three_axes(without_matrix(left), rows, parts, steps), left.rank - 2);
    y = fk_op_reshape(op, y, with_three_axes(without_matrix(right), parts, steps, columns));
    return add_parts(op, multiply(op, x, y), batch.rank);
}

/* Convolutions ------------------------------------------------------------------------------- */

static fk_value *convolve_floats(Op *op, fk_value *x, fk_value *w, int64_t groups)
{
    static const char *const lists[] = {"dilations", "kernel_shape", "pads", "strides"};
    static const char *const pads[] = {"NOTSET", "SAME_UPPER", "SAME_LOWER", "VALID"};
    int pad = fk_op_choice(op, "auto_pad", (fk_names){pads, COUNT_OF(pads)});
    fk_attribute attributes[2 + COUNT_OF(lists)] = {{"group", .ints = &groups, .count = 1},
                                                    {"auto_pad", .text = pads[pad]}};
    size_t count = 2;
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        Ints list = fk_op_ints(op, lists[i]);
        if (list.items)
            attributes[count++] =
                (fk_attribute){lists[i], .ints = list.items, .count = (size_t)list.count};
    }
    fk_op_desc desc = {"Conv", .inputs = FK_VALUES(x, w), .attributes = attributes,
                       .attribute_count = count};
    return fk_op_apply(op, &desc);
}

/* Each part of a group's channels becomes a group of its own. */
static fk_value *convolve_in_parts(Op *op, fk_value *x, fk_value *w, Dims shape, int groups,
                                   int parts)
{
    Dims weights = fk_dims_of(w);
    int features = weights.sizes[0] / groups;
    weights.sizes[0] *= parts;
    weights.sizes[CHANNEL_AXIS] /= parts;
    Dims cut = {4, {groups, features, parts, fk_op_product(op, &weights, 1, weights.rank)}};
    w = fk_op_reshape(op, exchanged(op, w, cut, 1), weights);
    fk_value *sums = convolve_floats(op, x, w, (int64_t)groups * parts);
    int places = fk_op_product(op, &shape, FIRST_SPATIAL_AXIS, shape.rank);
    Dims apart = {4, {shape.sizes[BATCH_AXIS] * groups, parts, features, places}};
    return fk_op_reshape(op, add_parts(op, fk_op_reshape(op, sums, apart), 1), shape);
}

static fk_value *convolve_integers(Op *op, fk_value *x, fk_value *w, Dims shape, int groups)
{
    Window window = fk_unit_window(fk_dims_of(x));
    Dims weights = fk_dims_of(w);
    for (int axis = FIRST_SPATIAL_AXIS; axis < weights.rank; axis++)
        window.size.sizes[axis] = weights.sizes[axis];
    fk_op_slide_window(op, &window, fk_op_read_window(op, &window), false);
    window.size.sizes[CHANNEL_AXIS] = window.strides[CHANNEL_AXIS] = weights.sizes[CHANNEL_AXIS];
    window.places.sizes[CHANNEL_AXIS] = groups;

    OpKernel kernel = {.op = op, .file = "conv.glsl"};
    fk_op_bind(&kernel, "X", x);
    fk_op_bind(&kernel, "W", w);
    fk_op_define(&kernel, "GROUP_FEATURES=%d", weights.sizes[0] / groups);
    return sum_integers(&kernel, &window, shape);
}

fk_value *fk_op_whole_conv(Op *op, ByteFactor x, ByteFactor w)
{
    /* Even where it goes unused, this one checks the shapes and the attributes. */
    int64_t groups = fk_op_int(op, "group", 1);
    fk_value *image = centred(op, x, FK_TYPE_FLOAT32), *filters = centred(op, w, FK_TYPE_FLOAT32);
    fk_value *whole = convolve_floats(op, image, filters, groups);

    Dims shape = fk_dims_of(whole), weights = fk_dims_of(filters);
    WholeSum sum = {x, w, weights.sizes[CHANNEL_AXIS],
                    fk_op_product(op, &weights, FIRST_SPATIAL_AXIS, weights.rank),
                    (double)fk_dims_count(&shape)};
    int parts = count_float_parts(op, &sum, image, filters);
    if (parts)
        return parts == 1 ? whole
                          : convolve_in_parts(op, image, filters, shape, (int)groups, parts);
    fk_value *integers = centred(op, x, FK_TYPE_INT32);
    return convolve_integers(op, integers, centred(op, w, FK_TYPE_INT32), shape, (int)groups);
}
