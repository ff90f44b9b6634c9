/* The shape operators that need a kernel. */
#include "ops/shape.h"

static void add_axes(Dims *dims, Dims source, int from, int to)
{
    for (int axis = from; axis < to; axis++)
        dims->sizes[dims->rank++] = source.sizes[axis];
}

/* Concat */

TEST(concat_agrees_with_the_cpu)
{
    FOR_EACH_CASE (number, 12) {
        Dims dims = any_dims(1);
        fk_type type = any_host(SCALAR_DIMS)->type;
        int axis = random_int(0, dims.rank - 1), count = random_int(1, one_in(4) ? 11 : 4);
        OpCase test = {"Concat",
                       .attributes = {int_attribute("axis", either_way(axis, dims.rank))}};
        int total = 0;
        for (int i = 0; i < count; i++) {
            total += dims.sizes[axis] = random_int(0, 3);
            test.inputs[i] = random_host(type, dims, -1e9, 1e9);
        }
        dims.sizes[axis] = total;
        Host *y = test.outputs[0] = new_host(type, dims);
        for (int i = 0, start = 0; i < count; start += test.inputs[i++]->dims.sizes[axis]) {
            for (size_t j = 0; j < test.inputs[i]->count; j++) {
                int at[FK_MAX_RANK];
                index_at(test.inputs[i]->dims, j, at);
                at[axis] += start;
                y->values[offset_at(dims, at)] = test.inputs[i]->values[j];
            }
        }
        expect_op(&test, HERE);
    }
}

TEST(concat_takes_more_inputs_than_the_device_has_textures)
{
    static const int counts[] = {9, 17, 33, 65}, limits[] = {0, 8, 3};
    for (size_t i = 0; i < COUNT_OF(counts) * COUNT_OF(limits); i++) {
        int count = counts[i / COUNT_OF(limits)];
        Config config = {FK_TARGET_ES300, .limits.inputs = limits[i % COUNT_OF(limits)]};
        OpCase test = {"Concat", .attributes = {int_attribute("axis", 0)}, .config = &config,
                       .outputs = {counted(DIMS(count))}};
        for (int k = 0; k < count; k++)
            test.inputs[k] = FLOAT_LIST(k + 1);
        expect_op(&test, HERE);
    }
}

TEST(concat_passes_over_empty_inputs_and_checks_the_rest)
{
    Host *row = counted(DIMS(1, 2)), *none = zeros(DIMS(0, 2));
    fk_attribute first = int_attribute("axis", 0), second = int_attribute("axis", 1);
    EXPECT_OP("Concat", 13, {none, row}, {first}, .outputs = {row});
    EXPECT_OP("Concat", 13, {none, none}, {second}, .outputs = {zeros(DIMS(0, 4))});
    EXPECT_OP("Concat", 13, {LIST_OF(FK_TYPE_INT32, 1), INT64_LIST(2)}, {first},
              .outputs = {INT64_LIST(1, 2)});
    EXPECT_OP_REFUSAL(FK_ERROR_SHAPE, "does not join", .type = "Concat", 13, {row, none}, {second});
    EXPECT_OP_REFUSAL(FK_ERROR_SHAPE, "does not join", .type = "Concat", 13, {row, FLOAT_LIST(1)},
                      {first});
    EXPECT_OP_REFUSAL(FK_ERROR_TYPE, "input 1", .type = "Concat", 13, {row, INT64_LIST(1)},
                      {first});
    EXPECT_OP_REFUSAL(FK_ERROR_ARGUMENT, "left out", .type = "Concat", 13, {row, NULL, row},
                      {first});
    EXPECT_OP_REFUSAL(FK_ERROR_ARGUMENT, "'axis'", .type = "Concat", 13, {row, row});
}

TEST(concat_joins_constant_ends_of_a_slice_that_pass_int32)
{
    fk_error error = {0};
    fk_graph *graph = fk_graph_create(test_device(FK_TARGET_ES300), NULL, &error);
    Host *matrix = counted(DIMS(2, 3));
    fk_value *x = add_host(graph, matrix, &error);
    fk_value *starts = add_host(graph, as_constant(INT64_LIST(1, 0)), &error);
    fk_value *all = add_host(graph, as_constant(INT64_LIST(0x1p63)), &error);
    fk_value *one = add_host(graph, as_constant(INT64_LIST(1)), &error);
    fk_value *two = fk_graph_op(graph, &(fk_op_desc){"Add", .inputs = FK_VALUES(one, one)}, &error);
    fk_attribute axis = int_attribute("axis", 0);
    fk_op_desc concat = {"Concat", .inputs = FK_VALUES(all, two), .attributes = &axis,
                         .attribute_count = 1};
    fk_value *ends = fk_graph_op(graph, &concat, &error);
    fk_value *y =
        fk_graph_op(graph, &(fk_op_desc){"Slice", .inputs = FK_VALUES(x, starts, ends)}, &error);
    fk_graph_output(graph, y, &error);
    write_host(graph, x, matrix, &error);
    fk_graph_run(graph, &error);
    assert_string_equal(error.message, "");
    assert_null(
        host_mismatch(read_host(graph, y, &error), HOST(FK_TYPE_FLOAT32, DIMS(1, 2), 4, 5), 0, 0));
    fk_graph_destroy(graph);
}

TEST(an_attribute_that_has_become_an_input_is_refused_with_its_place)
{
    Host *x = counted(DIMS(1, 2));
    EXPECT_OP_REFUSAL(FK_ERROR_ARGUMENT, "from opset 11, 'pads' is input 1", .type = "Pad", 17, {x},
                      {ints_attribute("pads", (int[]){0, 1, 0, 1}, 4)});
    EXPECT_OP_REFUSAL(FK_ERROR_ARGUMENT, "from opset 13, 'axes' is input 1", .type = "Squeeze", 17,
                      {x}, {int_attribute("axes", 0)});
    EXPECT_OP_REFUSAL(FK_ERROR_ARGUMENT, "from opset 11, 'max' is input 2", .type = "Clip", 17, {x},
                      {float_attribute("max", 6)});
}

/* Gather and its kin */

/* Its elements index axes of these sizes, in turn. */
static Host *random_indices(Dims dims, const int *sizes, int depth)
{
    Host *indices = new_host(one_in(2) ? FK_TYPE_INT32 : FK_TYPE_INT64, dims);
    for (size_t i = 0; i < indices->count; i++)
        indices->values[i] = random_int(-sizes[i % (size_t)depth], sizes[i % (size_t)depth] - 1);
    indices->constant = one_in(3);
    return indices;
}

static int from_start(double index, int size)
{
    return ((int)index + size) % size;
}

static size_t count_between(Dims dims, int from, int to)
{
    Dims part = {0};
    add_axes(&part, dims, from, to);
    return dims_count(part);
}

TEST(gather_agrees_with_the_cpu)
{
    FOR_EACH_CASE (number, 14) {
        Host *x = any_host(any_dims(1));
        int rank = x->dims.rank, axis = random_int(0, rank - 1), size = x->dims.sizes[axis];
        Host *indices = random_indices(random_dims(0, rank < 7 ? 3 : 1, 3), &size, 1);
        Dims dims = {0};
        add_axes(&dims, x->dims, 0, axis);
        add_axes(&dims, indices->dims, 0, indices->dims.rank);
        add_axes(&dims, x->dims, axis + 1, rank);
        Host *y = new_host(x->type, dims);
        size_t inner = count_between(x->dims, axis + 1, rank);
        for (size_t i = 0; i < y->count; i++) {
            size_t index = (size_t)from_start(indices->values[i / inner % indices->count], size);
            size_t outer = i / inner / indices->count;
            y->values[i] = x->values[(outer * (size_t)size + index) * inner + i % inner];
        }
        EXPECT_OP("Gather", 13, {x, indices}, {int_attribute("axis", either_way(axis, rank))},
                  .outputs = {y});
    }
}

TEST(gather_takes_scalar_and_int64_indices)
{
    Host *x = FLOAT_LIST(10, 20, 30), *twenty = HOST(FK_TYPE_FLOAT32, SCALAR_DIMS, 20);
    EXPECT_OP("Gather", 13, {x, HOST(FK_TYPE_INT64, SCALAR_DIMS, 1)}, .outputs = {twenty});
    EXPECT_OP("Gather", 13, {x, as_constant(HOST(FK_TYPE_INT64, SCALAR_DIMS, -2))},
              .outputs = {twenty});
    EXPECT_OP("Gather", 13, {x, INT64_LIST(2)}, .outputs = {FLOAT_LIST(30)});
    EXPECT_OP("Gather", 13, {x, as_constant(FLOAT_LIST(2, 0))}, .outputs = {FLOAT_LIST(30, 10)});
    EXPECT_OP("Gather", 13, {x, host_of_ints(NULL, 0)}, .outputs = {zeros(DIMS(0))});
    EXPECT_OP_REFUSAL(FK_ERROR_TYPE, "input 1", .type = "Gather", 13, {x, FLOAT_LIST(2)});
}

TEST(an_index_known_to_be_out_of_range_is_refused)
{
    static const char *const types[] = {"Gather", "GatherElements", "GatherND"};
    Host *x = FLOAT_LIST(10, 20, 30);
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        Dims dims = i == 2 ? DIMS(4, 1) : DIMS(4);
        Host *indices = HOST(FK_TYPE_INT64, dims, 3, -4, INT32_MAX, INT32_MIN);
        EXPECT_OP_REFUSAL(FK_ERROR_SHAPE, "every index", .type = types[i], 13,
                          {zeros(DIMS(0)), indices});
        EXPECT_OP_REFUSAL(FK_ERROR_ARGUMENT, "index 3", .type = types[i], 13,
                          {x, as_constant(indices)});
    }
}

TEST(gather_elements_agrees_with_the_cpu)
{
    FOR_EACH_CASE (number, 8) {
        Host *x = any_host(any_dims(1));
        Dims dims = x->dims;
        int axis = random_int(0, dims.rank - 1), size = dims.sizes[axis];
        for (int a = 0; a < dims.rank; a++)
            dims.sizes[a] = random_int(1, a == axis ? 9 : dims.sizes[a]);
        Host *indices = random_indices(dims, &size, 1), *y = new_host(x->type, dims);
        for (size_t i = 0; i < y->count; i++) {
            int at[FK_MAX_RANK];
            index_at(dims, i, at);
            at[axis] = from_start(indices->values[i], size);
            y->values[i] = element_at(x, at);
        }
        EXPECT_OP("GatherElements", 13, {x, indices},
                  {int_attribute("axis", either_way(axis, dims.rank))}, .outputs = {y});
    }
    EXPECT_OP_REFUSAL(FK_ERROR_SHAPE, "do not fit", .type = "GatherElements", 13,
                      {zeros(DIMS(2, 2)), new_host(FK_TYPE_INT64, DIMS(2, 3))});
}

TEST(gather_nd_agrees_with_the_cpu)
{
    FOR_EACH_CASE (number, 10) {
        Host *x = any_host(random_dims(1, 5, 4));
        int rank = x->dims.rank, batch = random_int(0, rank - 1);
        int depth = random_int(1, rank - batch);
        Dims rows = {0}, extra = random_dims(0, 2, 3);
        add_axes(&rows, x->dims, 0, batch);
        add_axes(&rows, extra, 0, extra.rank);
        Dims picks = rows, dims = rows;
        picks.sizes[picks.rank++] = depth;
        add_axes(&dims, x->dims, batch + depth, rank);
        const int *sizes = x->dims.sizes + batch;
        Host *indices = random_indices(picks, sizes, depth), *y = new_host(x->type, dims);
        size_t inner = count_between(x->dims, batch + depth, rank);
        for (size_t i = 0; i < y->count; i++) {
            const double *row = indices->values + i / inner * (size_t)depth;
            size_t slice = i / inner / dims_count(extra);
            for (int k = 0; k < depth; k++)
                slice = slice * (size_t)sizes[k] + (size_t)from_start(row[k], sizes[k]);
            y->values[i] = x->values[slice * inner + i % inner];
        }
        EXPECT_OP("GatherND", 13, {x, indices}, {int_attribute("batch_dims", batch)},
                  .outputs = {y});
    }
    Host *x = zeros(DIMS(2, 2)), *indices = new_host(FK_TYPE_INT64, DIMS(3, 3));
    EXPECT_OP_REFUSAL(FK_ERROR_SHAPE, "last size", .type = "GatherND", 13, {x, indices});
    EXPECT_OP_REFUSAL(FK_ERROR_SHAPE, "batch axes", .type = "GatherND", 13, {x, indices},
                      {{"batch_dims", FK_INTS(1)}});
    EXPECT_OP_REFUSAL(FK_ERROR_SHAPE, "'batch_dims'", .type = "GatherND", 13, {x, indices},
                      {{"batch_dims", FK_INTS(2)}});
}

/* Pad */

typedef enum Mode { CONSTANT, REFLECT, EDGE, WRAP, MODE_COUNT } Mode;
static const char *const modes[] = {"constant", "reflect", "edge", "wrap"};

/* Brings an index to between `first` and `last` one bounce or turn at a time; -1 for the value. */
static int pad_source(Mode mode, int index, int first, int last)
{
    while (index < first || index > last) {
        int edge = index < first ? first : last;
        if (mode == CONSTANT)
            return -1;
        if (mode == EDGE || first == last)
            return edge;
        index = mode == REFLECT ? 2 * edge - index
                                : index + (index < first ? 1 : -1) * (last - first + 1);
    }
    return index;
}

static Host *padded(const Host *x, const int *pads, Mode mode, double value)
{
    Dims dims = x->dims;
    const int *afters = pads + dims.rank;
    for (int axis = 0; axis < dims.rank; axis++)
        dims.sizes[axis] += pads[axis] + afters[axis];
    Host *y = new_host(x->type, dims);
    for (size_t i = 0; i < y->count; i++) {
        int at[FK_MAX_RANK];
        bool inside = true;
        index_at(dims, i, at);
        for (int axis = 0; axis < dims.rank; axis++) {
            int first = pads[axis] < 0 ? -pads[axis] : 0;
            int last = x->dims.sizes[axis] - 1 + (afters[axis] < 0 ? afters[axis] : 0);
            at[axis] = pad_source(mode, at[axis] - pads[axis], first, last);
            inside = inside && at[axis] >= 0;
        }
        y->values[i] = inside ? element_at(x, at) : value;
    }
    return y;
}

/* They leave some of each axis, and in a low rank reach several times across it. */
static void random_pads(Dims dims, int *pads)
{
    for (int axis = 0; axis < dims.rank; axis++) {
        int size = dims.sizes[axis], *before = &pads[axis], *after = &pads[dims.rank + axis];
        int reach = dims.rank < 3 ? 3 * size + 1 : dims.rank < 5 ? 3 : 1;
        *before = one_in(4) ? 0 : random_int(1 - size, reach);
        *after = one_in(4) ? 0 : random_int(1 - size - (*before < 0 ? *before : 0), reach);
    }
}

TEST(pad_by_quads_agrees_with_the_cpu)
{
    FOR_EACH_CASE (number, 8) {
        Dims dims = random_dims(2, 4, 5);
        int kept = random_int(0, dims.rank - 1), other = (kept + 1) % dims.rank;
        int pads[2 * FK_MAX_RANK] = {0};
        dims.sizes[kept] = random_int(6, 9);
        random_pads(dims, pads);
        pads[kept] = pads[dims.rank + kept] = 0;
        pads[other] = pads[dims.rank + other] = 2;
        Host *x = random_host(FK_TYPE_FLOAT32, dims, 1, 2);
        Host *value = number < MODE_COUNT ? FLOAT_LIST(-7) : NULL;
        Mode mode = (Mode)(number % MODE_COUNT);
        EXPECT_OP("Pad", 13, {x, host_of_ints(pads, 2 * dims.rank), value},
                  {{"mode", .text = modes[mode]}}, .config = next_eager_config(),
                  .outputs = {padded(x, pads, mode, value ? -7 : 0)}, .is_tuned = true);
    }
}

TEST(pad_agrees_with_the_cpu)
{
    FOR_EACH_CASE (number, 28) {
        Host *x = any_host(one_in(2) ? random_dims(1, 2, 6) : any_dims(0));
        Host *value = random_host(x->type, one_in(2) ? SCALAR_DIMS : DIMS(1), -1e9, 1e9);
        value->constant = one_in(2);
        Mode mode = (Mode)random_int(0, MODE_COUNT - 1);
        int pads[2 * FK_MAX_RANK] = {0}, count = 2 * x->dims.rank;
        random_pads(x->dims, pads);
        Host *y = padded(x, pads, mode, value->values[0]);
        fk_attribute named = {"mode", .text = modes[mode]};
        if (x->type == FK_TYPE_FLOAT32 && one_in(3))
            EXPECT_OP("Pad", 6, {x},
                      {named, ints_attribute("pads", pads, count),
                       float_attribute("value", value->values[0])},
                      .outputs = {y});
        else
            EXPECT_OP("Pad", 13, {x, host_of_ints(pads, count), value}, {named}, .outputs = {y});
    }
}

#define PAD(x, name, ...) \
    .type = "Pad", .inputs = {x, INT64_LIST(__VA_ARGS__)}, .attributes = {{"mode", .text = name}}

TEST(pad_crops_first_and_goes_round_more_than_once)
{
    Host *x = FLOAT_LIST(1, 2, 3), *none = zeros(DIMS(0));
    EXPECT_OP(PAD(x, "wrap", 4, 4), .outputs = {FLOAT_LIST(3, 1, 2, 3, 1, 2, 3, 1, 2, 3, 1)});
    EXPECT_OP(PAD(x, "reflect", 5, 0), .outputs = {FLOAT_LIST(2, 1, 2, 3, 2, 1, 2, 3)});
    EXPECT_OP(PAD(x, "wrap", -1, 3), .outputs = {FLOAT_LIST(2, 3, 2, 3, 2)});
    EXPECT_OP(PAD(x, "reflect", 2, -2), .outputs = {FLOAT_LIST(1, 1, 1)});
    EXPECT_OP(PAD(x, "edge", -3, 0), .outputs = {none});
    EXPECT_OP(PAD(x, "constant", -5, 4), .outputs = {FLOAT_LIST(0, 0)});
    EXPECT_OP(PAD(none, "constant", 1, 1), .outputs = {FLOAT_LIST(0, 0)});
    EXPECT_OP(PAD(zeros(DIMS(0, 2)), "wrap", 0, 1, 0, 1), .outputs = {zeros(DIMS(0, 4))});
    EXPECT_OP("Pad", 13, {host_of_ints(NULL, 0), INT64_LIST(1, 1), LIST_OF(FK_TYPE_INT32, 7)},
              .outputs = {INT64_LIST(7, 7)});
    EXPECT_OP_REFUSAL(FK_ERROR_SHAPE, "empty", PAD(none, "wrap", 1, 1));
    EXPECT_OP_REFUSAL(FK_ERROR_SHAPE, "negative", PAD(x, "constant", -2, -2));
    EXPECT_OP_REFUSAL(FK_ERROR_SHAPE, "needs 2", PAD(x, "constant", 1));
    EXPECT_OP_REFUSAL(FK_ERROR_LIMIT, "beyond", PAD(x, "constant", 0x1p63, 0x1p63));
    EXPECT_OP_REFUSAL(FK_ERROR_UNSUPPORTED, "symmetric", PAD(x, "symmetric", 1, 1));
    EXPECT_OP_REFUSAL(FK_ERROR_SHAPE, "one element", .type = "Pad", 13, {x, INT64_LIST(1, 1), x});
}

TEST(pad_reads_a_strided_view_in_one_draw)
{
    FOR_EACH_CASE (number, MODE_COUNT) {
        Config config = next_config();
        fk_device *device = find_device(config.target, config.limits);
        if (!device)
            continue;
        /* Every other column from the right, as rows. */
        Host *base = counted(DIMS(4, 7)), *seen = zeros(DIMS(3, 4));
        fk_view view = {fk_dims_shape(&seen->dims), 5, (int[]){-2, 7}};
        for (size_t i = 0; i < seen->count; i++)
            seen->values[i] = base->values[5 - 2 * (i / 4) + 7 * (i % 4)];
        Mode mode = (Mode)(number % MODE_COUNT);
        int pads[] = {4, -1, 2, 7};

        fk_error error = {0};
        fk_graph *graph = fk_graph_create(device, &config.graph, &error);
        fk_value *x = add_host(graph, base, &error);
        fk_op_desc pad = {
            "Pad",
            .inputs = FK_VALUES(fk_graph_view(graph, x, &view, &error),
                                add_host(graph, as_constant(host_of_ints(pads, 4)), &error)),
            .attributes = &(fk_attribute){"mode", .text = modes[mode]}, .attribute_count = 1};
        fk_value *y = fk_graph_op(graph, &pad, &error);
        fk_graph_output(graph, y, &error);
        write_host(graph, x, base, &error);
        size_t draws = fk_device_get_stats(device).draws;
        fk_graph_run(graph, &error);
        draws = fk_device_get_stats(device).draws - draws;
        Host *actual = read_host(graph, y, &error);
        fk_graph_destroy(graph);
        ASSERT_OK(&error);
        assert_int_equal(draws, 1);
        assert_null(host_mismatch(actual, padded(seen, pads, mode, 0), 0, 0));
    }
}

/* Tile and Trilu */

TEST(tile_agrees_with_the_cpu)
{
    FOR_EACH_CASE (number, 8) {
        Host *x = any_host(any_dims(0));
        Dims dims = x->dims;
        int repeats[FK_MAX_RANK] = {0};
        for (int axis = 0; axis < dims.rank; axis++)
            dims.sizes[axis] *= repeats[axis] = one_in(2) ? 1 : random_int(2, 3);
        Host *y = new_host(x->type, dims);
        for (size_t i = 0; i < y->count; i++) {
            int at[FK_MAX_RANK];
            index_at(dims, i, at);
            for (int axis = 0; axis < dims.rank; axis++)
                at[axis] %= x->dims.sizes[axis];
            y->values[i] = element_at(x, at);
        }
        EXPECT_OP("Tile", 13, {x, host_of_ints(repeats, dims.rank)}, .outputs = {y});
    }
    Host *x = counted(DIMS(2, 1));
    EXPECT_OP("Tile", 13, {x, INT64_LIST(1, 2)},
              .outputs = {HOST(FK_TYPE_FLOAT32, DIMS(2, 2), 1, 1, 2, 2)});
    EXPECT_OP("Tile", 13, {x, INT64_LIST(0, 2)}, .outputs = {zeros(DIMS(0, 2))});
    EXPECT_OP_REFUSAL(FK_ERROR_SHAPE, "rank 2", .type = "Tile", 13, {x, INT64_LIST(2)});
    EXPECT_OP_REFUSAL(FK_ERROR_SHAPE, "negative", .type = "Tile", 13, {x, INT64_LIST(1, -1)});
    EXPECT_OP_REFUSAL(FK_ERROR_LIMIT, "beyond", .type = "Tile", 13, {x, INT64_LIST(2e9, 1)});
}

TEST(trilu_agrees_with_the_cpu)
{
    FOR_EACH_CASE (number, 8) {
        Host *x = any_host(any_dims(2)), *y = new_host(x->type, x->dims);
        Host *k = random_host(FK_TYPE_INT64, SCALAR_DIMS, -3, 3);
        k->constant = one_in(2);
        bool upper = one_in(2);
        for (size_t i = 0; i < y->count; i++) {
            int at[FK_MAX_RANK];
            index_at(x->dims, i, at);
            double column = at[x->dims.rank - 1], boundary = at[x->dims.rank - 2] + k->values[0];
            y->values[i] = (upper ? column < boundary : column > boundary) ? 0 : x->values[i];
        }
        EXPECT_OP("Trilu", 14, {x, k}, {int_attribute("upper", upper)}, .outputs = {y});
    }
    Host *x = HOST(FK_TYPE_FLOAT32, DIMS(2, 2), 1, 2, NAN, 4);
    EXPECT_OP("Trilu", 14, {x}, .outputs = {HOST(FK_TYPE_FLOAT32, DIMS(2, 2), 1, 2, 0, 4)});
    EXPECT_OP("Trilu", 14, {x, as_constant(INT64_LIST(0x1p40))}, .outputs = {zeros(DIMS(2, 2))});
    EXPECT_OP_REFUSAL(FK_ERROR_SHAPE, "at least 2", .type = "Trilu", 14, {FLOAT_LIST(1)});
}

TEST(eye_like_has_ones_on_one_diagonal)
{
    FOR_EACH_CASE (number, 6) {
        Host *x =
            random_host(number % 2 ? FK_TYPE_INT32 : FK_TYPE_FLOAT32, random_dims(2, 2, 6), 2, 9);
        bool has_type = number % 3 == 0;
        Host *y = new_host(has_type ? FK_TYPE_INT64 : x->type, x->dims);
        int k = random_int(-3, 3), columns = x->dims.sizes[1];
        for (int i = 0; i < (int)y->count; i++)
            y->values[i] = i % columns - i / columns == k;
        EXPECT_OP(.type = "EyeLike", .inputs = {x}, .outputs = {y},
                  .attributes = {int_attribute("k", k), {has_type ? "dtype" : NULL, FK_INTS(7)}});
    }
    EXPECT_OP_REFUSAL(FK_ERROR_SHAPE, "rank 2", .type = "EyeLike", .inputs = {FLOAT_LIST(1)});
}

TEST(reverse_sequence_agrees_with_the_cpu)
{
    FOR_EACH_CASE (number, 8) {
        Host *x =
            random_host(one_in(3) ? FK_TYPE_INT32 : FK_TYPE_FLOAT32, random_dims(2, 4, 6), -99, 99);
        int time = number % 2, index[FK_MAX_RANK];
        Host *lengths =
            random_host(FK_TYPE_INT64, DIMS(x->dims.sizes[1 - time]), 0, x->dims.sizes[time]);
        Host *y = new_host(x->type, x->dims);
        for (size_t i = 0; i < x->count; i++) {
            index_at(x->dims, i, index);
            int mirrored = (int)lengths->values[index[1 - time]] - 1 - index[time];
            index[time] = mirrored < 0 ? index[time] : mirrored;
            y->values[offset_at(x->dims, index)] = x->values[i];
        }
        EXPECT_OP(.type = "ReverseSequence", .inputs = {x, lengths}, .outputs = {y},
                  .attributes = {int_attribute("time_axis", time),
                                 int_attribute("batch_axis", 1 - time)});
    }
    Host *x = new_host(FK_TYPE_FLOAT32, DIMS(3, 2));
    EXPECT_OP_REFUSAL(FK_ERROR_SHAPE, "one for each sequence", .type = "ReverseSequence",
                      .inputs = {x, INT64_LIST(1, 1, 1)});
    EXPECT_OP_REFUSAL(FK_ERROR_CHECK, "length 4 is out of range", .type = "ReverseSequence",
                      .inputs = {x, as_constant(INT64_LIST(3, 4))});
    EXPECT_OP_REFUSAL(FK_ERROR_ARGUMENT, "one must be 0", .type = "ReverseSequence",
                      .inputs = {x, INT64_LIST(1, 1)},
                      .attributes = {int_attribute("time_axis", 1)});
}

SUITE(cmocka_unit_test(pad_by_quads_agrees_with_the_cpu),
      cmocka_unit_test(concat_agrees_with_the_cpu),
      cmocka_unit_test(concat_takes_more_inputs_than_the_device_has_textures),
      cmocka_unit_test(concat_passes_over_empty_inputs_and_checks_the_rest),
      cmocka_unit_test(concat_joins_constant_ends_of_a_slice_that_pass_int32),
      cmocka_unit_test(an_attribute_that_has_become_an_input_is_refused_with_its_place),
      cmocka_unit_test(gather_agrees_with_the_cpu),
      cmocka_unit_test(gather_takes_scalar_and_int64_indices),
      cmocka_unit_test(an_index_known_to_be_out_of_range_is_refused),
      cmocka_unit_test(gather_elements_agrees_with_the_cpu),
      cmocka_unit_test(gather_nd_agrees_with_the_cpu), cmocka_unit_test(pad_agrees_with_the_cpu),
      cmocka_unit_test(pad_crops_first_and_goes_round_more_than_once),
      cmocka_unit_test(pad_reads_a_strided_view_in_one_draw),
      cmocka_unit_test(tile_agrees_with_the_cpu), cmocka_unit_test(trilu_agrees_with_the_cpu),
      cmocka_unit_test(eye_like_has_ones_on_one_diagonal),
      cmocka_unit_test(reverse_sequence_agrees_with_the_cpu))
