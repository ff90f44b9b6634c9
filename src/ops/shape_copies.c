/* Operators that copy elements to places that strides cannot express. Each falls back on a view
 * where its arguments allow one. */
#include <math.h>

#include "ops/families.h"
#include "ops/tools/integers.h"
#include "ops/tools/padding.h"
#include "ops/tools/shapes.h"
#include "ops/twins/twins.h"

enum { CONCAT_WIDTH = 8 }; /* the inputs that concat.glsl has */

/* An input of integers, for which a float constant that holds whole numbers may stand. */
static fk_value *integer_input(Op *op, int index, unsigned types)
{
    fk_value *input = op->inputs[index];
    if (fk_type_of(input) != FK_TYPE_FLOAT32 || !fk_value_is_constant(input))
        return fk_op_require(op, index, types);
    return fk_op_constant(op, fk_dims_of(input), FK_TYPE_INT64, fk_op_input_ints(op, index).items);
}

static fk_value *as_scalar(Op *op, fk_value *value, const char *name)
{
    Dims dims = fk_dims_of(value);
    if (fk_shape_count(fk_value_shape(value)) != 1)
        fk_op_fail(op, FK_ERROR_SHAPE, "'%s' is %s, but must have one element", name,
                   DIMS_TEXT(dims));
    return fk_op_reshape(op, value, (Dims){0});
}

/* Concat */

static int most_parts_a_draw(const Op *op)
{
    return (int)fk_clamped(op->limits.inputs, 2, CONCAT_WIDTH);
}

/* One along which a part lies in quads, and no quad of the result would straddle two parts; or -1.
 */
static int quad_axis_for_join(Op *op, fk_value *const *parts, int count, int axis, Dims dims)
{
    int quad_axis = -1;
    for (int i = 0; i < count && quad_axis < 0; i++)
        if (fk_op_quad_axis(parts[i]) >= 0)
            quad_axis = fk_op_choose_quad_axis(op, parts[i], ~0U);
    for (int i = 0; i + 1 < count && quad_axis == axis; i++)
        if (fk_dims_of(parts[i]).sizes[axis] % QUAD)
            return -1;
    bool suits =
        quad_axis >= 0 && dims.sizes[quad_axis] >= QUAD && fk_op_fits_quads(op, dims, quad_axis);
    return suits ? quad_axis : -1;
}

static fk_value *join(Op *op, fk_value *const *parts, int count, int axis, fk_type type)
{
    if (count == 1 && fk_type_of(parts[0]) == fk_computed_type(type))
        return parts[0];
    OpKernel kernel = {op, "concat.glsl", fk_twin_concat, .settings = &axis,
                       .hints.joined_axis = fk_op_keep(op, &axis, sizeof axis)};
    fk_op_define(&kernel, "AXIS=%d", axis);
    Dims dims = fk_dims_of(parts[0]);
    dims.sizes[axis] = 0;
    for (int i = 0; i < count; i++)
        dims.sizes[axis] += fk_dims_of(parts[i]).sizes[axis];
    int quad_axis = quad_axis_for_join(op, parts, count, axis, dims);
    for (int i = 0; i < count; i++) {
        const char *name = fk_format_string(op->job, "X%d", i);
        fk_op_bind(&kernel, name, parts[i]);
        /* A part that lies otherwise is gathered in place, since a copy would cost as much. */
        if (quad_axis >= 0)
            fk_op_define(&kernel, "fk_quad_%s=fk_quad%d_%s", name, quad_axis, name);
    }
    if (quad_axis >= 0)
        kernel.hints.blocks = fk_layout_quads(quad_axis, 1);
    return fk_op_emit(&kernel, dims, type);
}

/* The heads of a detector are each transposed and reshaped, which takes a copy, and then joined. If
 * they are small, one draw reads them where they were. NULL if there is no such copy to save. */
static fk_value *join_uncopied(Op *op, fk_value *const *parts, int count, int axis, Dims dims)
{
    enum { MOST_READS = 1 << 17 }; /* A CPU reads each part for each element. */
    if (!op->fuses || count > most_parts_a_draw(op) || fk_op_product(op, &dims, 0, axis) > 1 ||
        (double)fk_dims_count(&dims) * count > MOST_READS)
        return NULL;
    OpKernel kernel = {.op = op, .file = "concat.glsl"};
    bool saves = false;
    for (int i = 0; i < count; i++) {
        fk_value *source = fk_op_uncopied(parts[i]);
        saves |= source != parts[i] && !fk_value_is_constant(source);
        fk_op_bind(&kernel, fk_format_string(op->job, "X%d", i), source);
    }
    fk_op_define(&kernel, "IS_FLAT");
    Dims flat = {1, {(int)fk_dims_count(&dims)}};
    return saves ? fk_op_emit(&kernel, flat, fk_value_type(parts[0])) : NULL;
}

/* Of the integer types, only int32 and int64 mix. */
static fk_type joined_type(Op *op)
{
    fk_type type = fk_type_of(op->inputs[0]);
    unsigned types = TYPE_BIT(type) & INTEGER_TYPES ? INTEGER_TYPES : TYPE_BIT(type);
    for (int i = 1; i < op->input_count; i++) {
        if (fk_type_of(fk_op_require(op, i, types)) == FK_TYPE_INT64)
            type = FK_TYPE_INT64;
        fk_op_refuse_narrow_mix(op, op->inputs[0], op->inputs[i]);
    }
    return type == FK_TYPE_INT64 ? type : fk_value_type(op->inputs[0]);
}

static Dims joined_dims(Op *op, int axis)
{
    Dims first = fk_dims_of(op->inputs[0]), joined = first;
    for (int i = 1; i < op->input_count; i++) {
        Dims dims = fk_dims_of(op->inputs[i]);
        bool fits = dims.rank == first.rank;
        for (int other = 0; fits && other < first.rank; other++)
            fits = other == axis || dims.sizes[other] == first.sizes[other];
        if (!fits)
            fk_op_fail(op, FK_ERROR_SHAPE, "input %d is %s, which does not join %s on axis %d", i,
                       DIMS_TEXT(dims), DIMS_TEXT(first), axis);
        joined.sizes[axis] = fk_op_size(op, (int64_t)joined.sizes[axis] + dims.sizes[axis]);
    }
    return joined;
}

static void plan_concat(Op *op)
{
    if (op->opset >= 4 && !fk_op_has(op, "axis"))
        fk_op_fail(op, FK_ERROR_ARGUMENT, "it needs the attribute 'axis'");
    int axis = fk_op_axis(op, fk_op_int(op, "axis", 1), fk_dims_of(op->inputs[0]).rank);
    fk_type type = joined_type(op);
    Dims dims = joined_dims(op, axis);
    if (fk_dims_are_empty(dims)) {
        op->outputs[0] = fk_op_constant(op, dims, type, NULL);
        return;
    }

    fk_value **parts = NEW_ARRAY(op->job, fk_value *, op->input_count);
    int count = 0;
    bool joins_strips = fk_op_favours_strips(op) && dims.rank == 4 && axis == CHANNEL_AXIS;
    for (int i = 0; i < op->input_count; i++) {
        if (fk_dims_of(op->inputs[i]).sizes[axis] > 0)
            parts[count++] = op->inputs[i];
        joins_strips &= fk_op_suits_strips(op->inputs[i]);
    }
    fk_value *flat = fk_computed_type(type) == FK_TYPE_FLOAT32 && !joins_strips
                         ? join_uncopied(op, parts, count, axis, dims)
                         : NULL;
    if (flat) {
        op->outputs[0] = fk_op_reshape(op, flat, dims);
        return;
    }
    for (int i = 0; joins_strips && i < count; i++)
        parts[i] = fk_op_as_strips(op, parts[i]);

    /* In a tree, so that an element is copied a logarithmic number of times. */
    int width = most_parts_a_draw(op);
    while (count > width) {
        int groups = 0;
        for (int i = 0; i < count; i += width)
            parts[groups++] =
                join(op, parts + i, count - i < width ? count - i : width, axis, type);
        count = groups;
    }
    op->outputs[0] = fk_op_reshape(op, join(op, parts, count, axis, type), dims);
}

/* Gather and its kin */

/* Input 1. Its elements index the `depth` axes of input 0 from `axis` on, in turn. */
static fk_value *checked_indices(Op *op, int axis, int depth)
{
    Dims data = fk_dims_of(op->inputs[0]);
    fk_value *indices = integer_input(op, 1, INTEGER_TYPES);
    Ints known = fk_value_is_constant(indices) ? fk_op_input_ints(op, 1) : (Ints){0};
    for (int i = 0; i < known.count; i++) {
        int indexed = axis + i % depth, size = data.sizes[indexed];
        if (known.items[i] < -size || known.items[i] >= size)
            fk_op_fail(op, FK_ERROR_ARGUMENT, "index %lld is out of range for axis %d of %s",
                       (long long)known.items[i], indexed, DIMS_TEXT(data));
    }
    return indices;
}

static fk_value *emit_gather(Op *op, const char *file, Twin *twin, fk_value *indices, int axis,
                             Dims dims)
{
    Dims data = fk_dims_of(op->inputs[0]);
    if (fk_dims_are_empty(data) && !fk_dims_are_empty(dims))
        fk_op_fail(op, FK_ERROR_SHAPE, "every index is out of range for %s", DIMS_TEXT(data));
    OpKernel kernel = {op, file, twin, .settings = &axis};
    if (!fk_value_is_constant(indices))
        fk_op_define(&kernel, "EXPECTS_INDICES");
    fk_op_bind(&kernel, "X", op->inputs[0]);
    fk_op_bind(&kernel, "INDICES", indices);
    fk_op_define(&kernel, "AXIS=%d", axis);
    return fk_op_emit(&kernel, dims, fk_value_type(op->inputs[0]));
}

static void append_axes(Op *op, Dims *dims, Dims source, int from, int to)
{
    for (int axis = from; axis < to; axis++)
        fk_dims_append(op, dims, source.sizes[axis]);
}

static void plan_gather(Op *op)
{
    Dims data = fk_dims_of(op->inputs[0]), picks = fk_dims_of(op->inputs[1]), dims = {0};
    int axis = fk_op_axis(op, fk_op_int(op, "axis", 0), data.rank);
    fk_value *indices = checked_indices(op, axis, 1);
    append_axes(op, &dims, data, 0, axis);
    append_axes(op, &dims, picks, 0, picks.rank);
    append_axes(op, &dims, data, axis + 1, data.rank);
    if (!fk_value_is_constant(indices) || fk_shape_count(fk_value_shape(indices)) != 1) {
        op->outputs[0] = emit_gather(op, "gather.glsl", fk_twin_gather, indices, axis, dims);
        return;
    }

    int index = (int)fk_op_input_ints(op, 1).items[0];
    Selection slice = fk_select_all(op, data);
    fk_select_range(&slice, axis, index < 0 ? index + data.sizes[axis] : index, 1, 1);
    op->outputs[0] = fk_op_reshape(op, fk_selection_view(op, op->inputs[0], &slice), dims);
}

static void plan_gather_elements(Op *op)
{
    Dims data = fk_dims_of(op->inputs[0]), picks = fk_dims_of(op->inputs[1]);
    int axis = fk_op_picked_axis(op, data, picks);
    op->outputs[0] = emit_gather(op, "gather_elements.glsl", fk_twin_gather_elements,
                                 checked_indices(op, axis, 1), axis, picks);
}

static void plan_gather_nd(Op *op)
{
    Dims data = fk_dims_of(op->inputs[0]), picks = fk_dims_of(op->inputs[1]), dims = {0};
    int64_t batch_dims = op->opset >= 12 ? fk_op_int(op, "batch_dims", 0) : 0;
    if (batch_dims < 0 || batch_dims >= data.rank || batch_dims >= picks.rank)
        fk_op_fail(op, FK_ERROR_SHAPE,
                   "'batch_dims' is %lld, but must be from 0 to below the ranks of %s and %s",
                   (long long)batch_dims, DIMS_TEXT(data), DIMS_TEXT(picks));
    int axis = (int)batch_dims, depth = picks.sizes[picks.rank - 1];
    if (memcmp(data.sizes, picks.sizes, (size_t)axis * sizeof *data.sizes) != 0)
        fk_op_fail(op, FK_ERROR_SHAPE, "%s and %s differ in their batch axes", DIMS_TEXT(data),
                   DIMS_TEXT(picks));
    if (depth < 1 || depth > data.rank - axis)
        fk_op_fail(op, FK_ERROR_SHAPE, "the indices' last size is %d, but must be from 1 to %d",
                   depth, data.rank - axis);
    append_axes(op, &dims, picks, 0, picks.rank - 1);
    append_axes(op, &dims, data, axis + depth, data.rank);
    op->outputs[0] = emit_gather(op, "gather_nd.glsl", fk_twin_gather_nd,
                                 checked_indices(op, axis, depth), axis, dims);
}

/* Pad */

/* A scalar of the input's type. */
static fk_value *pad_value(Op *op)
{
    fk_type type = fk_type_of(op->inputs[0]);
    fk_value *given = fk_op_input(op, 2);
    if (op->opset < 11) {
        if (given)
            fk_op_fail(op, FK_ERROR_ARGUMENT, "the value is not an input before opset 11");
        fk_op_require(op, 0, FLOAT_TYPES);
        return fk_op_constant(op, (Dims){0}, type, &(float){fk_op_float(op, "value", 0)});
    }
    if (!given || fk_dims_are_empty(fk_dims_of(given)))
        return fk_op_constant(op, (Dims){0}, fk_value_type(op->inputs[0]),
                              fk_job_zeroed(op->job, sizeof(int64_t)));
    fk_op_refuse_narrow_mix(op, op->inputs[0], given);
    given = type == FK_TYPE_FLOAT32 ? fk_op_require(op, 2, FLOAT_TYPES)
                                    : integer_input(op, 2, INTEGER_TYPES | TYPE_BIT(type));
    given = as_scalar(op, given, "constant_value");
    return fk_type_of(given) == type ? given : fk_op_cast(op, given, type);
}

typedef struct PadAmounts {
    Selection kept; /* what negative pads leave of the input */
    int before[FK_MAX_RANK];
    Dims dims;
} PadAmounts;

static PadAmounts read_padding(Op *op)
{
    Dims from = fk_dims_of(op->inputs[0]);
    Ints pads = fk_op_needed_list(op, "pads", 1, 11);
    if (op->opset < 18 && fk_op_input(op, 3))
        fk_op_fail(op, FK_ERROR_ARGUMENT, "'axes' is not an input before opset 18");
    AxisList axes = fk_op_axis_list(op, fk_op_input_ints(op, 3), from.rank);
    if (pads.count != 2 * axes.count)
        fk_op_fail(op, FK_ERROR_SHAPE, "'pads' has %d numbers, but %s needs %d%s", pads.count,
                   DIMS_TEXT(from), 2 * axes.count,
                   axes.count < from.rank ? " for these 'axes'" : "");
    for (int i = 0; i < pads.count; i++)
        if (pads.items[i] < -INT32_MAX || pads.items[i] > INT32_MAX)
            fk_op_fail(op, FK_ERROR_LIMIT, "a pad of %lld is beyond the limit of %d",
                       (long long)pads.items[i], INT32_MAX);

    PadAmounts padding = {.kept = fk_select_all(op, from), .dims = from};
    for (int i = 0; i < axes.count; i++) {
        int axis = axes.items[i];
        int64_t size = from.sizes[axis];
        int64_t before = pads.items[i], after = pads.items[axes.count + i];
        int64_t start = fk_clamped(-before, 0, size), end = fk_clamped(size + after, start, size);
        fk_select_range(&padding.kept, axis, (int)start, (int)(end - start), 1);
        padding.before[axis] = before > 0 ? (int)before : 0;
        padding.dims.sizes[axis] = fk_op_size(op, before + size + after);
    }
    return padding;
}

/* Then the kernel saves the fetch of the value. */
static bool pads_with_zero(const Op *op, fk_value *value)
{
    Floats known = fk_host_floats(value);
    return known.items ? known.items[0] == 0 && !signbit(known.items[0]) : !fk_op_input(op, 2);
}

static void plan_pad(Op *op)
{
    static const char *const modes[] = {"CONSTANT", "REFLECT", "EDGE", "WRAP"};
    PadMode mode =
        (PadMode)fk_op_choice(op, "mode", FK_NAMES("constant", "reflect", "edge", "wrap"));
    PadAmounts padding = read_padding(op);
    fk_value *value = pad_value(op), *kept = fk_selection_view(op, op->inputs[0], &padding.kept);
    Dims dims = padding.dims, kept_dims = padding.kept.dims;

    if (memcmp(dims.sizes, kept_dims.sizes, (size_t)dims.rank * sizeof *dims.sizes) == 0) {
        op->outputs[0] = kept;
    } else if (fk_dims_are_empty(kept_dims)) {
        if (mode != PAD_CONSTANT && !fk_dims_are_empty(dims))
            fk_op_fail(op, FK_ERROR_SHAPE, "only mode constant can pad the empty %s",
                       DIMS_TEXT(kept_dims));
        op->outputs[0] = fk_op_fill(op, value, dims);
    } else {
        OpKernel kernel = {op, "pad.glsl", fk_twin_pad,
                           .settings = &(PadSettings){mode, padding.before}};
        if (mode == PAD_CONSTANT && !pads_with_zero(op, value))
            fk_op_bind(&kernel, "VALUE", fk_op_reshape(op, value, (Dims){1, {1}}));
        fk_op_define(&kernel, "%s", modes[mode]);
        fk_op_define_ints(&kernel, "BEFORE", padding.before, dims.rank);
        unsigned padded = 0;
        for (int axis = 0; axis < dims.rank; axis++)
            padded |= (unsigned)(dims.sizes[axis] != kept_dims.sizes[axis]) << axis;
        op->outputs[0] = fk_op_emit_lanewise(&kernel, kept, dims, padded);
        if (mode == PAD_CONSTANT && fk_type_of(value) == FK_TYPE_FLOAT32 &&
            pads_with_zero(op, value))
            fk_note_zero_padding(op, op->outputs[0], kept, padding.before);
    }
}

/* Tile and Trilu */

static void plan_tile(Op *op)
{
    fk_value *x = op->inputs[0];
    Dims from = fk_dims_of(x);
    Ints repeats = fk_op_input_ints(op, 1);
    if (repeats.count != from.rank)
        fk_op_fail(op, FK_ERROR_SHAPE, "'repeats' has %d numbers, but the input has rank %d",
                   repeats.count, from.rank);

    Selection tiled = fk_select_all(op, from);
    bool only_broadcasts = true;
    for (int axis = 0; axis < from.rank; axis++) {
        int64_t times = fk_op_size(op, repeats.items[axis]);
        tiled.dims.sizes[axis] = fk_op_size(op, times * from.sizes[axis]);
        if (from.sizes[axis] == 1)
            tiled.strides[axis] = 0;
        else if (times != 1)
            only_broadcasts = false;
    }
    OpKernel kernel = {.op = op, .file = "tile.glsl", .twin = fk_twin_tile};
    fk_op_bind(&kernel, "X", x);
    op->outputs[0] = only_broadcasts ? fk_selection_view(op, x, &tiled)
                                     : fk_op_emit(&kernel, tiled.dims, fk_value_type(x));
}

/* A constant one may be any int64, since all that are far enough out act alike. */
static fk_value *diagonal(Op *op)
{
    int64_t k = 0;
    if (fk_op_input(op, 1)) {
        fk_value *given = as_scalar(op, integer_input(op, 1, INTEGER_TYPES), "k");
        if (!fk_value_is_constant(given))
            return given;
        k = fk_clamped(fk_op_input_ints(op, 1).items[0], -INT32_MAX, INT32_MAX);
    }
    return fk_op_constant(op, (Dims){0}, FK_TYPE_INT64, &k);
}

static void plan_trilu(Op *op)
{
    Dims dims = fk_dims_of(op->inputs[0]);
    if (dims.rank < 2)
        fk_op_fail(op, FK_ERROR_SHAPE, "the input is %s, but must have a rank of at least 2",
                   DIMS_TEXT(dims));
    int upper = fk_op_int(op, "upper", 1) != 0;
    OpKernel kernel = {op, "trilu.glsl", fk_twin_trilu, .settings = &upper};
    fk_op_bind(&kernel, "X", op->inputs[0]);
    fk_op_bind(&kernel, "K", diagonal(op));
    fk_op_define(&kernel, "UPPER=%d", upper);
    op->outputs[0] = fk_op_emit(&kernel, dims, fk_value_type(op->inputs[0]));
}

/* Of a matrix of ones, what lies both on or above the diagonal and on or below it. */
static void plan_eye_like(Op *op)
{
    Dims dims = fk_dims_of(op->inputs[0]);
    if (dims.rank != 2)
        fk_op_fail(op, FK_ERROR_SHAPE, "the input is %s, but must have rank 2", DIMS_TEXT(dims));
    fk_value *one = fk_op_constant(op, (Dims){0}, FK_TYPE_BOOL, &(bool){true});
    fk_type type = fk_op_type(op, "dtype", fk_value_type(op->inputs[0]));
    fk_value *eye = fk_op_fill(op, fk_op_cast(op, one, type), dims);
    fk_value *k = fk_op_constant(op, (Dims){0}, FK_TYPE_INT64, &(int64_t){fk_op_int(op, "k", 0)});
    for (int upper = 0; upper <= 1; upper++) {
        fk_attribute side = {"upper", FK_INTS(upper)};
        eye = fk_op_apply(op, &(fk_op_desc){"Trilu", .inputs = FK_VALUES(eye, k),
                                            .attributes = &side, .attribute_count = 1});
    }
    op->outputs[0] = eye;
}

static void plan_reverse_sequence(Op *op)
{
    int64_t time = fk_op_int(op, "time_axis", 0), batch = fk_op_int(op, "batch_axis", 1);
    if ((time != 0 && time != 1) || batch != 1 - time)
        fk_op_fail(op, FK_ERROR_ARGUMENT,
                   "of 'time_axis' and 'batch_axis', one must be 0 and one 1");
    fk_value *lengths = integer_input(op, 1, INTEGER_TYPES);
    Dims dims = fk_dims_of(op->inputs[0]), list = fk_dims_of(lengths);
    if (dims.rank < 2 || list.rank != 1 || list.sizes[0] != dims.sizes[batch])
        fk_op_fail(op, FK_ERROR_SHAPE, "lengths of %s are not one for each sequence of %s",
                   DIMS_TEXT(list), DIMS_TEXT(dims));
    OpKernel kernel = {op, "reverse_sequence.glsl", fk_twin_reverse_sequence,
                       .settings = &(int){(int)time}};
    Ints known = fk_value_is_constant(lengths) ? fk_op_input_ints(op, 1) : (Ints){0};
    for (int i = 0; i < known.count; i++)
        if (known.items[i] < 0 || known.items[i] > dims.sizes[time])
            fk_op_fault(op, "length %lld is out of range for axis %d of %s",
                        (long long)known.items[i], (int)time, DIMS_TEXT(dims));
    if (!known.items)
        fk_op_define(&kernel, "EXPECTS_INDICES");
    fk_op_bind(&kernel, "X", op->inputs[0]);
    fk_op_bind(&kernel, "Lengths", lengths);
    fk_op_define(&kernel, "TIME=%d", (int)time);
    op->outputs[0] = fk_op_emit(&kernel, dims, fk_value_type(op->inputs[0]));
}

const OpRow fk_copy_ops[] = {
    {"Concat", 1, 1, ANY_COUNT, .plan = plan_concat},
    {"EyeLike", 9, 1, 1, .plan = plan_eye_like, .typed_like = OWN_TYPES},
    {"Gather", 1, 2, 2, .plan = plan_gather},
    {"GatherElements", 11, 2, 2, .plan = plan_gather_elements},
    {"GatherND", 11, 2, 2, .plan = plan_gather_nd},
    {"Pad", 2, 1, 4, plan_pad, .constant_inputs = INPUT(1) | INPUT(3),
     .note = "Mode wrap is accepted in every opset. Negative pads crop first, and a pad beyond "
             "the size reflects or wraps again."},
    {"ReverseSequence", 10, 2, 2, .plan = plan_reverse_sequence},
    {"Tile", 6, 2, 2, plan_tile, .constant_inputs = INPUT(1)},
    {"Trilu", 14, 1, 2, .plan = plan_trilu},
    {0},
};
