/* Normalisations, against plain loops in double precision. */
#include "ops/long_loops.h"

static const double default_epsilon = 1e-5;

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
    Host *x = filled(DIMS(2, 3), 1), *three = FLOAT_LIST(1, 2, 3), *two = FLOAT_LIST(1, 2);
    const fk_status shape = FK_ERROR_SHAPE, unsupported = FK_ERROR_UNSUPPORTED;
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
                      .attributes = {{"stash_type", FK_INTS(6)}});
    EXPECT_OP_REFUSAL(FK_ERROR_ARGUMENT, "size", .type = "LRN", .inputs = {x});
}

SUITE(cmocka_unit_test(batch_normalization_agrees_with_the_cpu),
      cmocka_unit_test(batch_normalization_trains),
      cmocka_unit_test(instance_normalization_agrees_with_the_cpu),
      cmocka_unit_test(mean_variance_normalization_agrees_with_the_cpu),
      cmocka_unit_test(layer_normalization_agrees_with_the_cpu),
      cmocka_unit_test(variance_survives_a_large_mean_and_a_long_axis),
      cmocka_unit_test(normalizations_are_right_with_any_mean),
      cmocka_unit_test(lrn_agrees_with_the_cpu), cmocka_unit_test(refuses_inputs_that_do_not_fit))
