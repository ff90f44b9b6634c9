/* Matrix products and normalisations, against plain loops in double precision. */
#include "ops/long_loops.h"

static const double default_epsilon = 1e-5;

static Dims appended(Dims dims, int size)
{
    dims.sizes[dims.rank++] = size;
    return dims;
}

/* The same elements in another shape. */
static Host *reshaped(const Host *host, Dims dims)
{
    return host_of(host->type, dims, host->values, host->count);
}

/* The last `rank` axes, some of them shrunk to 1. */
static Dims broadcasting_to(Dims dims, int rank)
{
    Dims own = {0};
    for (int axis = dims.rank - rank; axis < dims.rank; axis++)
        own = appended(own, one_in(3) ? 1 : dims.sizes[axis]);
    return own;
}

/* Of a [..., rows, inner] and b [..., inner, columns], whose batches broadcast. */
static Host *product(const Host *a, const Host *b)
{
    Dims dims = a->dims.rank > b->dims.rank ? a->dims : b->dims;
    for (int back = 3; back <= a->dims.rank && back <= b->dims.rank; back++)
        dims.sizes[dims.rank - back] =
            (int)fmax(a->dims.sizes[a->dims.rank - back], b->dims.sizes[b->dims.rank - back]);
    size_t rows = (size_t)a->dims.sizes[a->dims.rank - 2];
    size_t inner = (size_t)a->dims.sizes[a->dims.rank - 1];
    size_t columns = (size_t)b->dims.sizes[b->dims.rank - 1];
    dims.rank -= 2;
    Dims left = appended(appended(dims, (int)rows), (int)inner);
    Dims right = appended(appended(dims, (int)inner), (int)columns);
    Host *y = new_host(a->type, appended(appended(dims, (int)rows), (int)columns));
    for (size_t i = 0; i < y->count; i++) {
        for (size_t k = 0; k < inner; k++)
            y->values[i] +=
                broadcast_at(a, left, i / columns * inner + k) *
                broadcast_at(b, right, (i / columns / rows * inner + k) * columns + i % columns);
    }
    return y;
}

TEST(matmul_agrees_with_the_cpu)
{
    FOR_EACH_CASE (number, 16) {
        bool a_is_vector = number % 4 == 1 || number % 8 == 7, b_is_vector = number % 4 == 3;
        fk_type type = one_in(4) ? FK_TYPE_INT32 : F32;
        Dims batch = one_in(6) ? random_dims(6, 6, 2) : random_dims(0, 3, 3);
        int rows = a_is_vector ? 1 : random_int(1, 6), inner = random_int(1, 30);
        int columns = b_is_vector ? 1 : random_int(1, 6);
        Dims a_batch = broadcasting_to(batch, a_is_vector ? 0 : random_int(0, batch.rank));
        Dims b_batch = broadcasting_to(batch, b_is_vector ? 0 : random_int(0, batch.rank));
        Host *a = random_host(type, appended(appended(a_batch, rows), inner), -3, 3);
        Host *b = random_host(type, appended(appended(b_batch, inner), columns), -3, 3);
        Host *y = product(a, b);
        y->dims.rank -= 2;
        y->dims = a_is_vector ? y->dims : appended(y->dims, rows);
        y->dims = b_is_vector ? y->dims : appended(y->dims, columns);
        a->dims = a_is_vector ? DIMS(inner) : a->dims;
        b->dims = b_is_vector ? DIMS(inner) : b->dims;
        EXPECT_OP(.type = "MatMul", .inputs = {a, b}, .config = any_budget(), .outputs = {y},
                  .absolute = 5e-5);
    }
}

static Host *transposed(const Host *matrix)
{
    size_t rows = (size_t)matrix->dims.sizes[0], columns = (size_t)matrix->dims.sizes[1];
    Host *result = new_host(matrix->type, DIMS((int)columns, (int)rows));
    for (size_t i = 0; i < matrix->count; i++)
        result->values[i % columns * rows + i / columns] = matrix->values[i];
    return result;
}

TEST(gemm_agrees_with_the_cpu)
{
    FOR_EACH_CASE (number, 8) {
        bool turns_a = number % 2, turns_b = number / 2 % 2;
        fk_type type = one_in(4) ? FK_TYPE_INT32 : F32;
        int inner = random_int(1, 30);
        Host *a = random_host(type, DIMS(random_int(1, 7), inner), -3, 3);
        Host *b = random_host(type, DIMS(inner, random_int(1, 7)), -3, 3), *y = product(a, b);
        Host *c = random_host(type, broadcasting_to(y->dims, random_int(0, 2)), -3, 3);
        const double *weights = random_host(type, DIMS(2), -2, 2)->values;
        bool has_c = !one_in(4), is_legacy = has_c && one_in(3);
        for (size_t i = 0; i < y->count; i++)
            y->values[i] =
                weights[0] * y->values[i] + (has_c ? weights[1] * broadcast_at(c, y->dims, i) : 0);
        EXPECT_OP(.type = "Gemm", .opset = is_legacy ? 6 : 13,
                  .inputs = {turns_a ? transposed(a) : a, turns_b ? transposed(b) : b,
                             has_c ? c : NULL},
                  .attributes = {int_attribute("transA", turns_a),
                                 int_attribute("transB", turns_b),
                                 float_attribute("alpha", weights[0]),
                                 float_attribute("beta", weights[1]),
                                 {is_legacy ? "broadcast" : NULL, FK_INTS(1)}},
                  .config = any_budget(), .outputs = {y}, .absolute = 1e-4);
    }
}

TEST(gemm_leaves_c_unread_when_beta_is_zero)
{
    Host *two = filled(DIMS(1, 1), 2);
    EXPECT_OP(.type = "Gemm", .inputs = {two, two, FLOAT_LIST(NAN)},
              .attributes = {{"beta", FK_FLOATS(0)}}, .outputs = {filled(DIMS(1, 1), 4)});
}

TEST(inner_axes_may_be_empty_or_longer_than_a_driver_loops)
{
    EXPECT_OP(.type = "MatMul", .inputs = {filled(DIMS(2, 0), 1), filled(DIMS(0, 3), 1)},
              .outputs = {filled(DIMS(2, 3), 0)});
    FOR_EACH_TARGET (target) {
        Config config = {target, .graph = {.layout = FK_LAYOUT_PACKED}};
        EXPECT_OP(.type = "MatMul",
                  .inputs = {filled(DIMS(1, 70000), 1), filled(DIMS(70000, 1), 1)},
                  .config = &config, .outputs = {filled(DIMS(1, 1), 70000)});
    }
    /* The longest that takes one pass, with four elements to share the budget. */
    Config packed = {FK_TARGET_ES300, .graph = {.layout = FK_LAYOUT_PACKED}};
    EXPECT_OP(.type = "MatMul", .inputs = {filled(DIMS(2, 8192), 1), filled(DIMS(8192, 2), 1)},
              .config = &packed, .outputs = {filled(DIMS(2, 2), 8192)});
}

/* Runs a graph of one input and one result, destroys it, and returns the result. */
static Host *result_of(fk_graph *graph, fk_value *input, const Host *x, fk_value *result)
{
    fk_error error = {0};
    fk_graph_output(graph, result, &error);
    write_host(graph, input, x, &error);
    fk_graph_run(graph, &error);
    Host *y = read_host(graph, result, &error);
    fk_graph_destroy(graph);
    ASSERT_OK(&error);
    return y;
}

TEST(unused_lanes_stay_out_of_products)
{
    for (fk_layout layout = FK_LAYOUT_PACKED; layout <= FK_LAYOUT_PACKED4; layout++) {
        fk_error error = {0};
        fk_graph *graph = fk_graph_create(test_device(FK_TARGET_ES300),
                                          &(fk_graph_desc){.layout = layout}, &error);
        Host *ones = filled(DIMS(3, 3), 1);
        fk_value *x = add_host(graph, ones, &error);
        fk_value *twos = add_host(graph, as_constant(filled(DIMS(3, 3), 2)), &error);
        fk_value *column = add_host(graph, as_constant(filled(DIMS(3, 1), 1)), &error);
        fk_value *y =
            fk_graph_op(graph, &(fk_op_desc){"Div", .inputs = FK_VALUES(x, twos)}, &error);
        y = fk_graph_op(graph, &(fk_op_desc){"MatMul", .inputs = FK_VALUES(y, column)}, &error);
        ASSERT_OK(&error);
        assert_null(host_mismatch(result_of(graph, x, ones, y), filled(DIMS(3, 1), 1.5), 0, 0));
    }
}

/* The mean of x, or of its squared deviation from `centre`, over the axes where `dims` is 1. */
static Host *moment(const Host *x, Dims dims, const Host *centre)
{
    Host *y = new_host(F32, dims);
    for (size_t i = 0; i < x->count; i++) {
        int index[FK_MAX_RANK];
        index_at(x->dims, i, index);
        for (int axis = 0; axis < dims.rank; axis++)
            index[axis] %= dims.sizes[axis];
        size_t group = offset_at(dims, index);
        double term = centre ? pow(x->values[i] - centre->values[group], 2) : x->values[i];
        y->values[group] += term;
    }
    for (size_t i = 0; i < y->count; i++)
        y->values[i] /= (double)x->count / (double)y->count;
    return y;
}

/* Keeps the axes from `from` to `to`. */
static Dims ones_but(Dims dims, int from, int to)
{
    for (int axis = 0; axis < dims.rank; axis++)
        dims.sizes[axis] = axis >= from && axis < to ? dims.sizes[axis] : 1;
    return dims;
}

static Host *normalized(const Host *x, const Host *mean, const Host *variance, const Host *scale,
                        const Host *bias, double epsilon)
{
    Host *y = new_host(F32, x->dims);
    for (size_t i = 0; i < x->count; i++)
        y->values[i] = (x->values[i] - broadcast_at(mean, x->dims, i)) /
                           sqrt(broadcast_at(variance, x->dims, i) + epsilon) *
                           broadcast_at(scale, x->dims, i) +
                       (bias ? broadcast_at(bias, x->dims, i) : 0);
    return y;
}

TEST(batch_normalization_agrees_with_the_cpu)
{
    static const int opsets[] = {6, 7, 9, 15};
    FOR_EACH_CASE (number, 8) {
        int opset = opsets[number % 4];
        bool is_spatial = opset != 7 || number / 4 % 2, are_constant = one_in(2);
        Host *x = random_host(F32, random_dims(opset < 9 ? 2 : 1, 5, 4), -2, 2), *parameters[4];
        Dims own = ones_but(x->dims, 1, is_spatial ? 2 : x->dims.rank), given = {0};
        for (int axis = 1; axis < (is_spatial ? 2 : x->dims.rank); axis++)
            given = appended(given, axis < own.rank ? own.sizes[axis] : 1);
        OpCase test = {.type = "BatchNormalization",
                       .opset = opset,
                       .inputs = {x},
                       .attributes = {{"epsilon", FK_FLOATS(0.25F)},
                                      {opset < 7 ? "is_test" : NULL, FK_INTS(1)},
                                      {is_spatial ? NULL : "spatial", FK_INTS(0)}},
                       .absolute = 1e-5};
        for (int i = 0; i < 4; i++) {
            parameters[i] = random_host(F32, own, i == 3 ? 0 : -2, 2);
            test.inputs[i + 1] = reshaped(parameters[i], given);
            test.inputs[i + 1]->constant = are_constant;
        }
        test.outputs[0] =
            normalized(x, parameters[2], parameters[3], parameters[0], parameters[1], 0.25);
        expect_op(&test, HERE);
    }
}

TEST(batch_normalization_trains)
{
    FOR_EACH_CASE (number, 2) {
        Host *x = random_host(F32, random_dims(2, 4, 5), -2, 2);
        Dims own = ones_but(x->dims, 1, 2), list = DIMS(x->dims.sizes[1]);
        Host *scale = random_host(F32, own, -1, 1), *bias = random_host(F32, own, -1, 1);
        Host *mean = moment(x, own, NULL), *variance = moment(x, own, mean);
        OpCase test = {
            .type = "BatchNormalization",
            .opset = 15,
            .inputs = {x, reshaped(scale, list), reshaped(bias, list)},
            .attributes = {{"training_mode", FK_INTS(1)}, {"momentum", FK_FLOATS(0.75F)}},
            .outputs = {normalized(x, mean, variance, scale, bias, default_epsilon)},
            .absolute = 1e-4};
        for (int k = 0; k < 2; k++) {
            Host *running = test.inputs[3 + k] = random_host(F32, list, 0, 2);
            Host *next = test.outputs[1 + k] = reshaped(k ? variance : mean, list);
            for (size_t i = 0; i < next->count; i++)
                next->values[i] = 0.75 * running->values[i] + 0.25 * next->values[i];
        }
        expect_op(&test, HERE);
    }
}

TEST(instance_normalization_agrees_with_the_cpu)
{
    FOR_EACH_CASE (number, 3) {
        Host *x = random_host(F32, random_dims(3, 5, 5), -2, 2);
        Dims own = ones_but(x->dims, 1, 2), list = DIMS(x->dims.sizes[1]);
        Host *scale = random_host(F32, own, -1, 1), *bias = random_host(F32, own, -1, 1);
        Host *mean = moment(x, ones_but(x->dims, 0, 2), NULL);
        EXPECT_OP(.type = "InstanceNormalization",
                  .inputs = {x, reshaped(scale, list), reshaped(bias, list)},
                  .attributes = {{"epsilon", FK_FLOATS(0.125F)}}, .config = any_budget(),
                  .absolute = 1e-5,
                  .outputs = {
                      normalized(x, mean, moment(x, mean->dims, mean), scale, bias, 0.125)});
    }
}

TEST(mean_variance_normalization_agrees_with_the_cpu)
{
    FOR_EACH_CASE (number, 3) {
        Host *x =
            random_host(F32, DIMS(random_int(2, 4), random_int(1, 4), 3, random_int(5, 9)), -2, 2);
        bool has_axes = number % 2;
        Host *mean = moment(x, ones_but(x->dims, 1, has_axes ? 3 : 2), NULL);
        Host *y = normalized(x, mean, moment(x, mean->dims, mean), filled(SCALAR_DIMS, 1), NULL, 0);
        EXPECT_OP(.type = "MeanVarianceNormalization", .inputs = {x}, .outputs = {y},
                  .attributes = {{has_axes ? "axes" : NULL, FK_INTS(-1, 0)}},
                  .config = any_budget(), .absolute = 1e-5);
    }
    EXPECT_OP(.type = "MeanVarianceNormalization", .inputs = {FLOAT_LIST(3, 3)},
              .attributes = {{"axes", FK_INTS(0)}}, .outputs = {FLOAT_LIST(0, 0)});
}

static void expect_layer_normalization(Host *x, int axis, double tolerance)
{
    int rank = x->dims.rank;
    Host *scale = random_host(F32, broadcasting_to(x->dims, rank - axis), -1, 1);
    Host *bias = one_in(3) ? NULL : random_host(F32, broadcasting_to(x->dims, rank - axis), -1, 1);
    Host *mean = moment(x, ones_but(x->dims, 0, axis), NULL);
    Host *variance = moment(x, mean->dims, mean), *inverse = new_host(F32, mean->dims);
    for (size_t i = 0; i < inverse->count; i++)
        inverse->values[i] = 1 / sqrt(variance->values[i] + default_epsilon);
    EXPECT_OP(.type = "LayerNormalization", .inputs = {x, scale, bias},
              .attributes = {int_attribute("axis", one_in(2) ? axis : axis - rank)},
              .absolute = tolerance, .relative = 1e-5,
              .outputs = {normalized(x, mean, variance, scale, bias, default_epsilon), mean,
                          inverse});
}

TEST(layer_normalization_agrees_with_the_cpu)
{
    FOR_EACH_CASE (number, 4) {
        Host *x = random_host(F32, random_dims(1, 4, 5), -2, 2);
        expect_layer_normalization(x, random_int(0, x->dims.rank - 1), 1e-4);
    }
}

/* The squares of these values have no bits left for their spread. */
TEST(variance_survives_a_large_mean_and_a_long_axis)
{
    expect_layer_normalization(random_host(F32, DIMS(2, 70001), 9990, 10010), 1, 1e-5);
}

/* A plane for each channel: flat ones, narrow ones, and ones whose first element stands out. */
static Host *hard_planes(int side)
{
    static const struct {
        double mean, spread, first;
    } planes[] = {{200.7, 0, 0},  {-1e10, 0, 0}, {3e38, 0, 0},  {200.7, 1e-3, 0},
                  {1e4, 0.01, 0}, {-3e7, 10, 0}, {0.3, 0, 1e4}, {1e6, 1, -1e6}};
    Host *x = new_host(F32, DIMS(1, (int)COUNT_OF(planes), side, side));
    size_t area = x->count / COUNT_OF(planes);
    for (size_t i = 0; i < x->count; i++) {
        double mean = planes[i / area].mean + (i % area ? 0 : planes[i / area].first);
        x->values[i] = (float)(mean + planes[i / area].spread * random_real(-1, 1));
    }
    return x;
}

TEST(normalizations_are_right_with_any_mean)
{
    FOR_EACH_CASE (number, 2) {
        Host *x = hard_planes(number % 2 ? 97 : 16), *one = filled(SCALAR_DIMS, 1);
        Dims list = DIMS(x->dims.sizes[1]);
        Host *ones = filled(list, 1), *zeros = filled(list, 0);
        Host *mean = moment(x, ones_but(x->dims, 0, 2), NULL);
        Host *variance = moment(x, mean->dims, mean);
        Host *y = normalized(x, mean, variance, one, NULL, default_epsilon);
        OpCase cases[] = {
            {"InstanceNormalization", .inputs = {x, ones, zeros}, .outputs = {y}},
            {"LayerNormalization", .inputs = {x, one}, .attributes = {{"axis", FK_INTS(2)}},
             .outputs = {y, mean}},
            {"BatchNormalization", .inputs = {x, ones, zeros, zeros, ones},
             .attributes = {{"training_mode", FK_INTS(1)}}, .outputs = {y}},
            {"MeanVarianceNormalization", .inputs = {x},
             .outputs = {normalized(x, mean, variance, one, NULL, 1e-18)}},
        };
        for (size_t i = 0; i < COUNT_OF(cases); i++) {
            cases[i].everywhere = true;
            cases[i].absolute = cases[i].relative = 2e-5;
            expect_op(&cases[i], HERE);
        }
    }
}

TEST(lrn_agrees_with_the_cpu)
{
    FOR_EACH_CASE (number, 5) {
        Host *x = random_host(F32, random_dims(2, 4, 6), -3, 3), *y = new_host(F32, x->dims);
        int size = number % 5 == 4 ? 1000000 : random_int(1, 6);
        for (size_t i = 0; i < x->count; i++) {
            int index[FK_MAX_RANK];
            index_at(x->dims, i, index);
            double own = index[1], squares = 0;
            for (index[1] = 0; index[1] < x->dims.sizes[1]; index[1]++) {
                if (index[1] >= own - floor((size - 1) / 2.0) &&
                    index[1] <= own + ceil((size - 1) / 2.0))
                    squares += pow(x->values[offset_at(x->dims, index)], 2);
            }
            y->values[i] = x->values[i] / pow(1.5 + 0.5 * squares, 0.625);
        }
        EXPECT_OP(.type = "LRN", .inputs = {x},
                  .attributes = {int_attribute("size", size),
                                 float_attribute("alpha", 0.5 * size),
                                 {"beta", FK_FLOATS(0.625F)},
                                 {"bias", FK_FLOATS(1.5F)}},
                  .config = any_budget(), .outputs = {y}, .relative = 1e-5);
    }
}

TEST(refuses_inputs_that_do_not_fit)
{
    Host *x = filled(DIMS(2, 3), 1), *y = filled(DIMS(3, 2), 1), *three = FLOAT_LIST(1, 2, 3);
    Host *integers = new_host(FK_TYPE_INT32, DIMS(2, 2)), *two = FLOAT_LIST(1, 2);
    const fk_status shape = FK_ERROR_SHAPE, unsupported = FK_ERROR_UNSUPPORTED;
    EXPECT_OP_REFUSAL(shape, "inner sizes are 3 and 2", .type = "MatMul", .inputs = {x, x});
    EXPECT_OP_REFUSAL(shape, "scalar", .type = "MatMul", .inputs = {x, filled(SCALAR_DIMS, 1)});
    EXPECT_OP_REFUSAL(shape, "matrices", .type = "Gemm", .inputs = {x, three});
    EXPECT_OP_REFUSAL(shape, "C is [3]", .type = "Gemm", .inputs = {x, y, three});
    EXPECT_OP_REFUSAL(shape, "broadcast=1", .type = "Gemm", .opset = 6, .inputs = {x, y, two});
    EXPECT_OP_REFUSAL(unsupported, "alpha", .type = "Gemm", .inputs = {integers, integers},
                      .attributes = {{"alpha", FK_FLOATS(0.5F)}});
    EXPECT_OP_REFUSAL(shape, "var is [2]", .type = "BatchNormalization",
                      .inputs = {x, three, three, three, two});
    EXPECT_OP_REFUSAL(unsupported, "is_test", .type = "BatchNormalization", .opset = 6,
                      .inputs = {x, three, three, three, three});
    EXPECT_OP_REFUSAL(unsupported, "training_mode", .type = "BatchNormalization", .opset = 9,
                      .inputs = {x, three, three, three, three}, .output_count = 5);
    EXPECT_OP_REFUSAL(shape, "scale is [2]", .type = "InstanceNormalization",
                      .inputs = {x, two, three});
    EXPECT_OP_REFUSAL(shape, "Scale is [2]", .type = "LayerNormalization", .inputs = {x, two});
    EXPECT_OP_REFUSAL(unsupported, "stash_type", .type = "LayerNormalization", .inputs = {x, three},
                      .attributes = {{"stash_type", FK_INTS(11)}});
    EXPECT_OP_REFUSAL(FK_ERROR_ARGUMENT, "size", .type = "LRN", .inputs = {x});
}

SUITE(cmocka_unit_test(matmul_agrees_with_the_cpu), cmocka_unit_test(gemm_agrees_with_the_cpu),
      cmocka_unit_test(gemm_leaves_c_unread_when_beta_is_zero),
      cmocka_unit_test(inner_axes_may_be_empty_or_longer_than_a_driver_loops),
      cmocka_unit_test(unused_lanes_stay_out_of_products),
      cmocka_unit_test(batch_normalization_agrees_with_the_cpu),
      cmocka_unit_test(batch_normalization_trains),
      cmocka_unit_test(instance_normalization_agrees_with_the_cpu),
      cmocka_unit_test(mean_variance_normalization_agrees_with_the_cpu),
      cmocka_unit_test(layer_normalization_agrees_with_the_cpu),
      cmocka_unit_test(variance_survives_a_large_mean_and_a_long_axis),
      cmocka_unit_test(normalizations_are_right_with_any_mean),
      cmocka_unit_test(lrn_agrees_with_the_cpu), cmocka_unit_test(refuses_inputs_that_do_not_fit))
