/* The shape operators that are views, and those that make constants. */
#include "ops/shape.h"

static Host *with_dims(const Host *host, Dims dims)
{
    return host_of(host->type, dims, host->values, host->count);
}

static void shuffle_axes(int *axes, int rank)
{
    for (int i = 0; i < rank; i++) {
        int other = random_int(0, i);
        axes[i] = axes[other];
        axes[other] = i;
    }
}

TEST(constants_come_from_each_attribute)
{
    Host *table = HOST(FK_TYPE_INT32, DIMS(2, 2), 1, -2, 16777217, 4);
    EXPECT_OP("Constant", .value = table, .outputs = {table});
    EXPECT_OP("Constant", .attributes = {{"value_int", FK_INTS(7)}},
              .outputs = {HOST(FK_TYPE_INT64, SCALAR_DIMS, 7)});
    EXPECT_OP("Constant", .attributes = {{"value_ints", FK_INTS(7)}}, .outputs = {INT64_LIST(7)});
    EXPECT_OP("Constant", .attributes = {{"value_float", FK_FLOATS(0.1F)}},
              .outputs = {HOST(FK_TYPE_FLOAT32, SCALAR_DIMS, 0.1)});
    EXPECT_OP("Constant", .attributes = {{"value_floats", FK_FLOATS(1, 2)}},
              .outputs = {FLOAT_LIST(1, 2)});
    EXPECT_OP_REFUSAL(FK_ERROR_ARGUMENT, "needs the attribute", .type = "Constant");
    EXPECT_OP_REFUSAL(FK_ERROR_ARGUMENT, "both", .type = "Constant", .value = table,
                      .attributes = {{"value_int", FK_INTS(7)}});
    EXPECT_OP_REFUSAL(FK_ERROR_UNSUPPORTED, "value_string", .type = "Constant",
                      .attributes = {{"value_string", .text = "a"}});

    EXPECT_OP("ConstantOfShape", .inputs = {INT64_LIST(2, 3)}, .outputs = {zeros(DIMS(2, 3))});
    EXPECT_OP("ConstantOfShape", .inputs = {INT64_LIST(2, 0)}, .outputs = {zeros(DIMS(2, 0))});
    EXPECT_OP("ConstantOfShape", .inputs = {INT64_LIST(3)}, .value = INT64_LIST(5),
              .outputs = {INT64_LIST(5, 5, 5)});
    EXPECT_OP("ConstantOfShape", .inputs = {host_of_ints(NULL, 0)}, .value = FLOAT_LIST(5),
              .outputs = {HOST(FK_TYPE_FLOAT32, SCALAR_DIMS, 5)});
    EXPECT_OP_REFUSAL(FK_ERROR_SHAPE, "negative", .type = "ConstantOfShape",
                      .inputs = {INT64_LIST(2, -1)});
    EXPECT_OP_REFUSAL(FK_ERROR_SHAPE, "one element", .type = "ConstantOfShape",
                      .inputs = {INT64_LIST(2)}, .value = FLOAT_LIST(1, 2));
}

TEST(shape_and_size_are_read_off)
{
    Host *x = zeros(DIMS(2, 3, 5));
    EXPECT_OP("Size", .inputs = {x}, .outputs = {HOST(FK_TYPE_INT64, SCALAR_DIMS, 30)});
    EXPECT_OP("Shape", .inputs = {x}, .outputs = {INT64_LIST(2, 3, 5)});
    EXPECT_OP("Shape", .inputs = {x}, .attributes = {{"start", FK_INTS(-2)}, {"end", FK_INTS(9)}},
              .outputs = {INT64_LIST(3, 5)});
    EXPECT_OP("Shape", .inputs = {x}, .attributes = {{"start", FK_INTS(-9)}, {"end", FK_INTS(-2)}},
              .outputs = {INT64_LIST(2)});
    EXPECT_OP("Shape", .inputs = {x}, .attributes = {{"start", FK_INTS(2)}, {"end", FK_INTS(1)}},
              .outputs = {host_of_ints(NULL, 0)});
}

#define RANGE(kind, start, limit, delta)                                                        \
    .type = "Range", .inputs = {HOST(kind, SCALAR_DIMS, start), HOST(kind, SCALAR_DIMS, limit), \
                                HOST(kind, SCALAR_DIMS, delta)}

TEST(range_stops_before_its_limit)
{
    FOR_EACH_CASE (number, 6) {
        fk_type type = (fk_type)random_int(FK_TYPE_FLOAT32, FK_TYPE_INT64);
        double unit = type == FK_TYPE_FLOAT32 ? 0.25 : 1000001;
        int start = random_int(-50, 50), limit = random_int(-50, 50);
        int delta = random_int(1, 7) * ((limit < start) == one_in(8) ? 1 : -1), count = 0;
        double values[100];
        for (int i = start; delta > 0 ? i < limit : i > limit; i += delta)
            values[count++] = i * unit;
        EXPECT_OP(RANGE(type, start * unit, limit * unit, delta * unit),
                  .outputs = {host_of(type, DIMS(count), values, (size_t)count)});
    }
    EXPECT_OP(RANGE(FK_TYPE_INT64, 3, 0x1p63, 0x1p63), .outputs = {INT64_LIST(3)});
    EXPECT_OP(RANGE(FK_TYPE_INT64, -2e9, 3e9, 2e9), .outputs = {INT64_LIST(-2e9, 0, 2e9)});
    EXPECT_OP_REFUSAL(FK_ERROR_UNSUPPORTED, "does not fit", RANGE(FK_TYPE_INT64, 0, 5e9, 1e9));
    EXPECT_OP_REFUSAL(FK_ERROR_LIMIT, "beyond", RANGE(FK_TYPE_INT64, 0, -0x1p63, -1));
    EXPECT_OP_REFUSAL(FK_ERROR_LIMIT, "beyond", RANGE(FK_TYPE_FLOAT32, 0, 1e30, 1));
    EXPECT_OP_REFUSAL(FK_ERROR_ARGUMENT, "steps of 0", RANGE(FK_TYPE_INT32, 0, 5, 0));
    EXPECT_OP_REFUSAL(FK_ERROR_ARGUMENT, "steps of 0", RANGE(FK_TYPE_FLOAT32, 0, 5, 0));
}

TEST(reshape_copies_and_infers_sizes)
{
    FOR_EACH_CASE (number, 8) {
        Host *x = any_host(any_dims(0));
        int order[FK_MAX_RANK] = {0}, sizes[FK_MAX_RANK] = {0};
        Dims dims = x->dims;
        shuffle_axes(order, dims.rank);
        int inferred = random_int(0, dims.rank);
        for (int axis = 0; axis < dims.rank; axis++) {
            int size = dims.sizes[axis] = x->dims.sizes[order[axis]];
            sizes[axis] = axis == inferred ? -1 : size == x->dims.sizes[axis] ? 0 : size;
        }
        EXPECT_OP("Reshape", .inputs = {x, host_of_ints(sizes, dims.rank)},
                  .outputs = {with_dims(x, dims)});
    }
    Host *x = counted(DIMS(2, 3)), *empty = zeros(DIMS(0, 3));
    EXPECT_OP("Reshape", 4, {x}, {{"shape", FK_INTS(-1)}}, .outputs = {counted(DIMS(6))});
    EXPECT_OP("Reshape", 14, {empty, INT64_LIST(3, 0)}, {{"allowzero", FK_INTS(1)}},
              .outputs = {zeros(DIMS(3, 0))});
    EXPECT_OP("Reshape", 14, {empty, INT64_LIST(5, -1)}, .outputs = {zeros(DIMS(5, 0))});
    EXPECT_OP_REFUSAL(FK_ERROR_SHAPE, "has 9", .type = "Reshape", 14, {empty, INT64_LIST(3, 0)});
    EXPECT_OP_REFUSAL(FK_ERROR_SHAPE, "inferred", .type = "Reshape", 14,
                      {empty, INT64_LIST(0, -1)});
    EXPECT_OP_REFUSAL(FK_ERROR_SHAPE, "inferred", .type = "Reshape", 14, {x, INT64_LIST(4, -1)});
    EXPECT_OP_REFUSAL(FK_ERROR_SHAPE, "only one", .type = "Reshape", 14, {x, INT64_LIST(-1, -1)});
    EXPECT_OP_REFUSAL(FK_ERROR_SHAPE, "lacks", .type = "Reshape", 14, {x, INT64_LIST(2, 3, 0)});
    EXPECT_OP_REFUSAL(FK_ERROR_ARGUMENT, "input 'shape'", .type = "Reshape", 14, {x});
    EXPECT_OP_REFUSAL(FK_ERROR_LIMIT, "rank", .type = "Reshape", 14,
                      {x, INT64_LIST(1, 1, 1, 1, 1, 1, 1, 1, 6)});
}

TEST(axes_are_merged_dropped_and_added)
{
    Host *x = counted(DIMS(2, 1, 3, 1));
    EXPECT_OP("Flatten", 13, {x}, .outputs = {counted(DIMS(2, 3))});
    EXPECT_OP("Flatten", 13, {x}, {{"axis", FK_INTS(4)}}, .outputs = {counted(DIMS(6, 1))});
    EXPECT_OP("Flatten", 13, {x}, {{"axis", FK_INTS(-4)}}, .outputs = {counted(DIMS(1, 6))});
    EXPECT_OP("Squeeze", 13, {x}, .outputs = {counted(DIMS(2, 3))});
    EXPECT_OP("Squeeze", 13, {x, INT64_LIST(-1)}, .outputs = {counted(DIMS(2, 1, 3))});
    EXPECT_OP("Squeeze", 11, {x}, {{"axes", FK_INTS(1)}}, .outputs = {counted(DIMS(2, 3, 1))});
    EXPECT_OP("Squeeze", 13, {counted(DIMS(1, 1))}, .outputs = {counted(SCALAR_DIMS)});
    EXPECT_OP("Unsqueeze", 13, {counted(DIMS(2, 3)), INT64_LIST(-1, 1)}, .outputs = {x});
    EXPECT_OP("Unsqueeze", 11, {counted(SCALAR_DIMS)}, {{"axes", FK_INTS(0)}},
              .outputs = {counted(DIMS(1))});
    EXPECT_OP_REFUSAL(FK_ERROR_SHAPE, "axis 5", .type = "Flatten", 13, {x}, {{"axis", FK_INTS(5)}});
    EXPECT_OP_REFUSAL(FK_ERROR_SHAPE, "size 1", .type = "Squeeze", 13, {x, INT64_LIST(0)});
    EXPECT_OP_REFUSAL(FK_ERROR_ARGUMENT, "opset 13", .type = "Squeeze", 11, {x, INT64_LIST(1)});
    EXPECT_OP_REFUSAL(FK_ERROR_SHAPE, "twice", .type = "Unsqueeze", 13, {x, INT64_LIST(0, -6)});
    EXPECT_OP_REFUSAL(FK_ERROR_LIMIT, "rank", .type = "Unsqueeze", 13,
                      {x, INT64_LIST(0, 1, 2, 3, 4)});
}

static Host *transposed(const Host *x, const int *order)
{
    Dims dims = x->dims;
    for (int axis = 0; axis < dims.rank; axis++)
        dims.sizes[axis] = x->dims.sizes[order[axis]];
    Host *y = new_host(x->type, dims);
    for (size_t i = 0; i < y->count; i++) {
        int to[FK_MAX_RANK], from[FK_MAX_RANK] = {0};
        index_at(dims, i, to);
        for (int axis = 0; axis < dims.rank; axis++)
            from[order[axis]] = to[axis];
        y->values[i] = element_at(x, from);
    }
    return y;
}

TEST(transpose_agrees_with_the_cpu)
{
    FOR_EACH_CASE (number, 12) {
        Host *x = any_host(any_dims(0));
        int order[FK_MAX_RANK] = {0};
        shuffle_axes(order, x->dims.rank);
        EXPECT_OP("Transpose", 13, {x}, {ints_attribute("perm", order, x->dims.rank)},
                  .outputs = {transposed(x, order)});
    }
    Host *x = zeros(DIMS(2, 0));
    EXPECT_OP("Transpose", 13, {x}, .outputs = {zeros(DIMS(0, 2))});
    EXPECT_OP_REFUSAL(FK_ERROR_SHAPE, "twice", .type = "Transpose", 13, {x},
                      {{"perm", FK_INTS(1, 1)}});
    EXPECT_OP_REFUSAL(FK_ERROR_SHAPE, "rank 2", .type = "Transpose", 13, {x},
                      {{"perm", FK_INTS(0)}});
}

/* A step along the result's first axis is longer than a row of the texture. */
TEST(long_transpositions_lie_in_layers)
{
    static const int order[FK_MAX_RANK] = {2, 0, 1};
    const Config config = {FK_TARGET_ES300, .limits = {.texture_size = 128}, .eager = true};
    FOR_EACH_CASE (number, 4) {
        Host *x = counted(DIMS(13 + 5 * number, 20 + 4 * number, 17 + number));
        EXPECT_OP("Transpose", 13, {x}, {ints_attribute("perm", order, 3)}, .config = &config,
                  .outputs = {transposed(x, order)}, .cpu_plan = " layers");
    }
}

/* 41 is the first width at which k * (1 / k) falls below 1. */
TEST(transpose_is_exact_at_a_width_that_floats_get_wrong)
{
    Host *x = counted(DIMS(3, 41));
    FOR_EACH_TARGET (target)
        EXPECT_OP("Transpose", 13, {x}, .config = &(Config){.target = target},
                  .outputs = {transposed(x, (int[FK_MAX_RANK]){1, 0})});
}

TEST(a_second_transpose_does_not_reuse_the_first_program)
{
    Config same = {.target = FK_TARGET_ES300};
    EXPECT_OP("Transpose", 13, {counted(DIMS(2, 3))}, .config = &same,
              .outputs = {HOST(FK_TYPE_FLOAT32, DIMS(3, 2), 1, 4, 2, 5, 3, 6)});
    EXPECT_OP("Transpose", 13, {counted(DIMS(3, 2))}, .config = &same,
              .outputs = {HOST(FK_TYPE_FLOAT32, DIMS(2, 3), 1, 3, 5, 2, 4, 6)});
}

TEST(blocks_move_between_depth_and_space)
{
    FOR_EACH_CASE (number, 6) {
        int side = random_int(1, 3), area = side * side;
        bool crd = number % 2;
        Dims small = random_dims(4, 4, 3), large = small;
        int depth = small.sizes[1];
        small.sizes[1] *= area;
        large.sizes[2] *= side;
        large.sizes[3] *= side;
        Host *deep = any_host(small), *wide = new_host(deep->type, large);
        for (size_t i = 0; i < wide->count; i++) {
            int at[FK_MAX_RANK];
            index_at(large, i, at);
            int place = at[2] % side * side + at[3] % side;
            int channel = crd ? at[1] * area + place : place * depth + at[1];
            wide->values[i] = element_at(deep, (int[]){at[0], channel, at[2] / side, at[3] / side});
        }
        fk_attribute blocksize = int_attribute("blocksize", side);
        EXPECT_OP("DepthToSpace", 13, {deep}, {blocksize, {"mode", .text = crd ? "CRD" : "DCR"}},
                  .outputs = {wide});
        if (!crd)
            EXPECT_OP("SpaceToDepth", 13, {wide}, {blocksize}, .outputs = {deep});
    }
    Host *x = zeros(DIMS(1, 6, 2, 3));
    fk_attribute two = int_attribute("blocksize", 2);
    EXPECT_OP_REFUSAL(FK_ERROR_SHAPE, "6 channels", .type = "DepthToSpace", 13, {x}, {two});
    EXPECT_OP_REFUSAL(FK_ERROR_SHAPE, "2 by 3", .type = "SpaceToDepth", 13, {x}, {two});
    EXPECT_OP_REFUSAL(FK_ERROR_ARGUMENT, "blocksize", .type = "SpaceToDepth", 13, {x});
    EXPECT_OP_REFUSAL(FK_ERROR_SHAPE, "rank 4", .type = "DepthToSpace", 13, {zeros(DIMS(4))},
                      {two});
}

TEST(expand_broadcasts_both_ways)
{
    FOR_EACH_CASE (number, 8) {
        Dims dims = any_dims(0), wanted = dims;
        int skipped = random_int(0, dims.rank);
        Dims from = {.rank = dims.rank - skipped};
        for (int axis = skipped; axis < dims.rank; axis++) {
            bool grows = one_in(2);
            from.sizes[axis - skipped] = grows ? 1 : dims.sizes[axis];
            if (!grows && one_in(2))
                wanted.sizes[axis] = 1;
        }
        Host *x = any_host(from), *y = new_host(x->type, dims);
        for (size_t i = 0; i < y->count; i++)
            y->values[i] = broadcast_at(x, dims, i);
        EXPECT_OP("Expand", 13, {x, host_of_ints(wanted.sizes, wanted.rank)}, .outputs = {y});
    }
    Host *x = counted(DIMS(2, 1));
    EXPECT_OP("Expand", 13, {x, INT64_LIST(0)}, .outputs = {zeros(DIMS(2, 0))});
    EXPECT_OP_REFUSAL(FK_ERROR_SHAPE, "broadcast", .type = "Expand", 13, {x, INT64_LIST(3, 1)});
}

/* The indices that a slice takes of one axis. */
typedef struct Picks {
    int items[8], count;
} Picks;

static Picks picks_of(int size, double start, double end, double step)
{
    start = fmax(start < 0 ? start + size : start, 0);
    end = end < 0 ? end + size : end;
    Picks picks = {.count = 0};
    for (int i = 0; i < size; i++) {
        int at = step > 0 ? i : size - 1 - i;
        double ahead = step > 0 ? at - start : fmin(start, size - 1) - at;
        if (ahead >= 0 && fmod(ahead, step) == 0 && (step > 0 ? at < end : at > end))
            picks.items[picks.count++] = at;
    }
    return picks;
}

static Host *picked(const Host *x, const Picks *picks)
{
    Dims dims = x->dims;
    for (int axis = 0; axis < dims.rank; axis++)
        dims.sizes[axis] = picks[axis].count;
    Host *y = new_host(x->type, dims);
    for (size_t i = 0; i < y->count; i++) {
        int at[FK_MAX_RANK];
        index_at(dims, i, at);
        for (int axis = 0; axis < dims.rank; axis++)
            at[axis] = picks[axis].items[at[axis]];
        y->values[i] = element_at(x, at);
    }
    return y;
}

static void pick_all(Dims dims, Picks *picks)
{
    for (int axis = 0; axis < dims.rank; axis++)
        picks[axis] = picks_of(dims.sizes[axis], 0, dims.sizes[axis], 1);
}

/* Now and then, one of the extremes of int64. */
static double slice_number(int reach)
{
    return one_in(4) ? (one_in(2) ? 0x1p63 : -0x1p63) : random_int(-reach, reach);
}

TEST(slice_agrees_with_the_cpu)
{
    FOR_EACH_CASE (number, 20) {
        Host *x = any_host(any_dims(1)), *lists[4];
        int rank = x->dims.rank, count = random_int(1, rank), axes[FK_MAX_RANK] = {0};
        Picks picks[FK_MAX_RANK] = {0};
        pick_all(x->dims, picks);
        shuffle_axes(axes, rank);
        for (int list = 0; list < 4; list++)
            lists[list] = new_host(FK_TYPE_INT64, DIMS(count));
        for (int i = 0; i < count; i++) {
            int size = x->dims.sizes[axes[i]];
            double start, end, step;
            do {
                start = slice_number(size + 1);
                end = slice_number(size + 1);
                step = slice_number(3);
                if (step != 0)
                    picks[axes[i]] = picks_of(size, start, end, step);
            } while (step == 0 || (picks[axes[i]].count == 0 && !one_in(20)));
            lists[0]->values[i] = start;
            lists[1]->values[i] = end;
            lists[2]->values[i] = either_way(axes[i], rank);
            lists[3]->values[i] = step;
        }
        EXPECT_OP("Slice", 13, {x, lists[0], lists[1], lists[2], lists[3]},
                  .outputs = {picked(x, picks)});
    }
    Host *x = counted(DIMS(4)), *one = INT64_LIST(1), *zero = INT64_LIST(0);
    EXPECT_OP("Slice", 9, {x}, {{"starts", FK_INTS(1)}, {"ends", FK_INTS(-1)}},
              .outputs = {FLOAT_LIST(2, 3)});
    EXPECT_OP("Slice", 13, {zeros(DIMS(0)), one, zero, NULL, INT64_LIST(-1)},
              .outputs = {zeros(DIMS(0))});
    EXPECT_OP_REFUSAL(FK_ERROR_ARGUMENT, "step", .type = "Slice", 13, {x, zero, one, zero, zero});
    EXPECT_OP_REFUSAL(FK_ERROR_SHAPE, "length", .type = "Slice", 13, {x, zero, INT64_LIST(1, 1)});
    EXPECT_OP_REFUSAL(FK_ERROR_SHAPE, "axis 1", .type = "Slice", 13, {x, zero, one, one});
}

TEST(split_agrees_with_the_cpu)
{
    FOR_EACH_CASE (number, 6) {
        enum { EVENLY, BY_ATTRIBUTE, BY_INPUT };
        Dims dims = any_dims(1);
        int form = number % 3, axis = random_int(0, dims.rank - 1), count = random_int(1, 4);
        int parts[4] = {random_int(1, 2)};
        dims.sizes[axis] = parts[0];
        for (int i = 1; i < count; i++)
            dims.sizes[axis] += parts[i] = form == EVENLY ? parts[0] : random_int(0, 2);
        Host *x = any_host(dims);
        OpCase test = {"Split", form == BY_ATTRIBUTE ? 11 : 13, .inputs = {x},
                       .attributes = {int_attribute("axis", either_way(axis, dims.rank))}};
        if (form == BY_ATTRIBUTE)
            test.attributes[1] = ints_attribute("split", parts, count);
        if (form == BY_INPUT)
            test.inputs[1] = host_of_ints(parts, count);
        Picks picks[FK_MAX_RANK] = {0};
        pick_all(dims, picks);
        for (int i = 0, start = 0; i < count; start += parts[i++]) {
            picks[axis] = picks_of(dims.sizes[axis], start, start + parts[i], 1);
            test.outputs[i] = picked(x, picks);
        }
        expect_op(&test, HERE);
    }
    Host *x = counted(DIMS(5));
    EXPECT_OP_REFUSAL(FK_ERROR_SHAPE, "equal parts", .type = "Split", 13, {x}, .output_count = 2);
    EXPECT_OP_REFUSAL(FK_ERROR_SHAPE, "adds up to 4", .type = "Split", 13, {x, INT64_LIST(2, 2)});
    EXPECT_OP_REFUSAL(FK_ERROR_SHAPE, "negative", .type = "Split", 13, {x, INT64_LIST(6, -1)});
    EXPECT_OP_REFUSAL(FK_ERROR_SHAPE, "3 outputs", .type = "Split", 13, {x, INT64_LIST(2, 3)},
                      .output_count = 3);
}

SUITE(cmocka_unit_test(constants_come_from_each_attribute),
      cmocka_unit_test(shape_and_size_are_read_off), cmocka_unit_test(range_stops_before_its_limit),
      cmocka_unit_test(reshape_copies_and_infers_sizes),
      cmocka_unit_test(axes_are_merged_dropped_and_added),
      cmocka_unit_test(transpose_agrees_with_the_cpu),
      cmocka_unit_test(long_transpositions_lie_in_layers),
      cmocka_unit_test(transpose_is_exact_at_a_width_that_floats_get_wrong),
      cmocka_unit_test(a_second_transpose_does_not_reuse_the_first_program),
      cmocka_unit_test(blocks_move_between_depth_and_space),
      cmocka_unit_test(expand_broadcasts_both_ways), cmocka_unit_test(slice_agrees_with_the_cpu),
      cmocka_unit_test(split_agrees_with_the_cpu))
