/* The reductions, ArgMax and ArgMin, Softmax and CumSum, against plain loops in double precision.
 */
#include "ops/long_loops.h"

static const char *const reductions[] = {
    "ReduceSum",       "ReduceMean", "ReduceMax", "ReduceMin",    "ReduceProd",
    "ReduceSumSquare", "ReduceL1",   "ReduceL2",  "ReduceLogSum", "ReduceLogSumExp"};
typedef enum Kind { SUM, MEAN, MAX, MIN, PROD, SUM_SQUARE, L1, L2, LOG_SUM, LOG_SUM_EXP } Kind;

static Dims reduced_dims(Dims dims, unsigned axes, bool keeps_axes)
{
    Dims result = {0};
    for (int axis = 0; axis < dims.rank; axis++) {
        if (keeps_axes || !(axes >> axis & 1))
            result.sizes[result.rank++] = axes >> axis & 1 ? 1 : dims.sizes[axis];
    }
    return result;
}

/* The offset in the result that an element counts towards. */
static size_t group_of(Dims dims, unsigned axes, size_t offset)
{
    int index[FK_MAX_RANK];
    index_at(dims, offset, index);
    for (int axis = 0; axis < dims.rank; axis++)
        index[axis] = axes >> axis & 1 ? 0 : index[axis];
    return offset_at(reduced_dims(dims, axes, true), index);
}

static double accumulated(Kind kind, double total, double x)
{
    switch (kind) {
    case MAX: return fmax(total, x);
    case MIN: return fmin(total, x);
    case PROD: return total * x;
    case SUM_SQUARE:
    case L2: return total + x * x;
    case L1: return total + fabs(x);
    case LOG_SUM_EXP: return total + exp(x);
    default: return total + x;
    }
}

static Host *reduced(Kind kind, const Host *x, unsigned axes, bool keeps_axes)
{
    double start = kind == MAX ? -INFINITY : kind == MIN ? INFINITY : (double)(kind == PROD);
    Host *y = filled(reduced_dims(x->dims, axes, keeps_axes), start);
    y->type = x->type;
    for (size_t i = 0; i < x->count; i++) {
        double *total = &y->values[group_of(x->dims, axes, i)];
        *total = accumulated(kind, *total, x->values[i]);
    }
    for (double *total = y->values; total < y->values + y->count; total++) {
        if (kind == MEAN)
            *total /= (double)x->count / (double)y->count;
        else if (kind == L2)
            *total = sqrt(*total);
        else if (kind == LOG_SUM || kind == LOG_SUM_EXP)
            *total = log(*total);
        if (x->type != F32)
            *total = trunc(*total);
    }
    return y;
}

static Dims any_dims(int least_rank)
{
    return one_in(6) ? random_dims(6, FK_MAX_RANK, 2) : random_dims(least_rank, 4, 6);
}

static int either_sign(int axis, int rank)
{
    return one_in(2) ? axis : axis - rank;
}

static Host *reduction_input(Kind kind)
{
    fk_type type = kind == LOG_SUM_EXP || !one_in(4) ? F32 : (fk_type)random_int(1, 2);
    if (kind == PROD && type != F32)
        return random_host(type, random_dims(0, 2, 3), -3, 3);
    if (kind == PROD)
        return random_host(type, any_dims(0), 0.9, 1.1);
    return random_host(type, any_dims(0), kind == LOG_SUM ? 1 : -9, 9);
}

TEST(reductions_agree_with_the_cpu)
{
    FOR_EACH_CASE (number, 40) {
        Kind kind = (Kind)(number % (int)COUNT_OF(reductions));
        Host *x = reduction_input(kind);
        int rank = x->dims.rank, listed[FK_MAX_RANK], count = 0;
        unsigned axes = (unsigned)random_int(0, (1 << rank) - 1);
        for (int axis = rank - 1; axis >= 0; axis--) {
            if (axes >> axis & 1)
                listed[count++] = either_sign(axis, rank);
        }
        bool keeps_axes = one_in(2);
        OpCase test = {.type = reductions[kind],
                       .opset = one_in(2) ? 11 : 13,
                       .inputs = {x},
                       .config = any_budget(),
                       .attributes = {int_attribute("keepdims", keeps_axes)},
                       .outputs = {reduced(kind, x, count ? axes : ~0U, keeps_axes)},
                       .absolute = 1e-4,
                       .relative = 1e-5};
        if (count && kind == SUM && test.opset == 13)
            test.inputs[1] = host_of_ints(listed, count);
        else if (count)
            test.attributes[1] = ints_attribute("axes", listed, count);
        expect_op(&test, HERE);
    }
}

/* Equal terms all round the same way, so one long sum would be off by dozens of last places. */
TEST(the_mean_of_equal_terms_is_close_to_them)
{
    static const int sides[] = {16, 40, 63, 128};
    for (size_t i = 0; i < COUNT_OF(sides); i++)
        EXPECT_OP("GlobalAveragePool", .inputs = {filled(DIMS(1, 2, sides[i], sides[i]), 200.7F)},
                  .everywhere = true, .outputs = {filled(DIMS(1, 2, 1, 1), 200.7F)},
                  .relative = 5e-7);
}

TEST(no_axes_can_mean_no_reduction)
{
    Host *x = FLOAT_LIST(1, 2, 3), *none = new_host(FK_TYPE_INT64, DIMS(0));
    EXPECT_OP(.type = "ReduceSum", .inputs = {x, none}, .outputs = {FLOAT_LIST(6)});
    EXPECT_OP(.type = "ReduceSum", .inputs = {x, none},
              .attributes = {{"noop_with_empty_axes", FK_INTS(1)}}, .outputs = {x});
}

TEST(empty_reductions_give_their_identity)
{
    static const double results[] = {0, NAN, -INFINITY, INFINITY, 1, 0, 0, 0, -INFINITY, -INFINITY};
    for (size_t kind = 0; kind < COUNT_OF(reductions); kind++)
        EXPECT_OP(.type = reductions[kind], .opset = 11, .inputs = {new_host(F32, DIMS(2, 0))},
                  .attributes = {{"axes", FK_INTS(1)}, {"keepdims", FK_INTS(0)}},
                  .outputs = {filled(DIMS(2), results[kind])});
    EXPECT_OP(.type = "ReduceMean", .inputs = {new_host(F32, DIMS(0, 3))},
              .attributes = {{"axes", FK_INTS(1)}}, .outputs = {new_host(F32, DIMS(0, 1))});
    Host *empty = new_host(F32, DIMS(2, 0));
    EXPECT_OP(.type = "Softmax", .inputs = {empty}, .outputs = {empty});
    EXPECT_OP(.type = "CumSum", .inputs = {empty, INT64_LIST(1)}, .outputs = {empty});
}

TEST(a_reduction_can_give_a_scalar)
{
    EXPECT_OP(.type = "ReduceProd", .inputs = {FLOAT_LIST(2, 3, 4)},
              .attributes = {{"keepdims", FK_INTS(0)}}, .outputs = {HOST(F32, SCALAR_DIMS, 24)});
}

TEST(unused_lanes_stay_out_of_reductions)
{
    for (fk_layout layout = FK_LAYOUT_PACKED; layout <= FK_LAYOUT_PACKED4; layout++) {
        Config config = {FK_TARGET_ES300, .graph = {.layout = layout}};
        EXPECT_OP(.type = "ReduceMax", .inputs = {FLOAT_LIST(-3, -1, -2)}, .config = &config,
                  .outputs = {FLOAT_LIST(-1)});

        fk_error error = {0};
        fk_graph *graph = fk_graph_create(test_device(config.target), &config.graph, &error);
        Host *ones = FLOAT_LIST(1, 1, 1);
        fk_value *x = add_host(graph, ones, &error);
        fk_value *y = fk_graph_op(graph, &(fk_op_desc){"Log", .inputs = FK_VALUES(x)}, &error);
        y = fk_graph_op(graph, &(fk_op_desc){"ReduceSum", .inputs = FK_VALUES(y)}, &error);
        fk_graph_output(graph, y, &error);
        write_host(graph, x, ones, &error);
        fk_graph_run(graph, &error);
        Host *sum = read_host(graph, y, &error);
        fk_graph_destroy(graph);
        ASSERT_OK(&error);
        assert_null(host_mismatch(sum, FLOAT_LIST(0), 0, 0));
    }
}

TEST(nan_and_infinities_follow_numpy)
{
    Host *x = HOST(F32, DIMS(5, 3), 1, NAN, 2, NAN, 5, NAN, -INFINITY, -INFINITY, -INFINITY, 1,
                   INFINITY, 0, 1000, 1000, -INFINITY);
    const fk_attribute rows = {"axes", FK_INTS(1)}, row = {"axis", FK_INTS(1)};
    Dims column = DIMS(5, 1);
    EXPECT_OP(.type = "ReduceMax", .inputs = {x}, .attributes = {rows},
              .outputs = {HOST(F32, column, NAN, NAN, -INFINITY, INFINITY, 1000)});
    EXPECT_OP(.type = "ReduceMin", .inputs = {x}, .attributes = {rows},
              .outputs = {HOST(F32, column, NAN, NAN, -INFINITY, 0, -INFINITY)});
    EXPECT_OP(.type = "ReduceLogSum", .inputs = {x}, .attributes = {rows},
              .outputs = {HOST(F32, column, NAN, NAN, NAN, INFINITY, NAN)});
    EXPECT_OP(.type = "ReduceLogSumExp", .inputs = {x}, .attributes = {rows}, .relative = 1e-6,
              .outputs = {HOST(F32, column, NAN, NAN, -INFINITY, INFINITY, 1000 + log(2))});
    EXPECT_OP(.type = "ArgMax", .inputs = {x}, .attributes = {row},
              .outputs = {HOST(FK_TYPE_INT64, column, 1, 0, 0, 1, 0)});
    EXPECT_OP(.type = "ArgMin", .inputs = {x},
              .attributes = {row, {"select_last_index", FK_INTS(1)}},
              .outputs = {HOST(FK_TYPE_INT64, column, 1, 2, 2, 2, 2)});

    Host *shares = filled(x->dims, NAN), *logarithms = filled(x->dims, NAN);
    for (size_t i = 12; i < x->count; i++) {
        shares->values[i] = x->values[i] == 1000 ? 0.5 : 0;
        logarithms->values[i] = log(shares->values[i]);
    }
    EXPECT_OP(.type = "Softmax", .inputs = {x}, .outputs = {shares});
    EXPECT_OP(.type = "LogSoftmax", .inputs = {x}, .outputs = {logarithms}, .relative = 1e-6);
}

TEST(large_integers_stay_exact)
{
    const Config config = {.target = FK_TARGET_ES300};
    Host *x = LIST_OF(FK_TYPE_INT32, 16777216, 16777217, -2);
    EXPECT_OP(.type = "ReduceSum", .inputs = {x}, .config = &config,
              .outputs = {LIST_OF(FK_TYPE_INT32, 33554431)});
    EXPECT_OP(.type = "ArgMax", .inputs = {x}, .config = &config, .outputs = {INT64_LIST(1)});
}

static Host *extreme_places(const Host *x, int axis, double sign, bool takes_last, bool keeps_axis)
{
    Host *places = new_host(FK_TYPE_INT64, reduced_dims(x->dims, 1U << axis, keeps_axis));
    Host *best = filled(places->dims, -INFINITY);
    for (size_t i = 0; i < x->count; i++) {
        int index[FK_MAX_RANK];
        index_at(x->dims, i, index);
        size_t group = group_of(x->dims, 1U << axis, i);
        double value = sign * x->values[i];
        if (value > best->values[group] || (takes_last && value == best->values[group])) {
            best->values[group] = value;
            places->values[group] = index[axis];
        }
    }
    return places;
}

TEST(extremes_of_integers_work_where_those_are_narrow)
{
    const Config narrow = {FK_TARGET_ES100, .limits = {.int_bits = 16}};
    Host *x = HOST(FK_TYPE_INT32, DIMS(2, 2), -65535, -65535, 65535, 65535);
    fk_attribute rows = {"axes", FK_INTS(1)};
    Host *extremes = HOST(FK_TYPE_INT32, DIMS(2, 1), -65535, 65535);
    EXPECT_OP(.type = "ReduceMax", .inputs = {x}, .attributes = {rows}, .config = &narrow,
              .outputs = {extremes});
    EXPECT_OP(.type = "ReduceMin", .inputs = {x}, .attributes = {rows}, .config = &narrow,
              .outputs = {extremes});
    EXPECT_OP(.type = "ArgMax", .inputs = {FLOAT_LIST(1, 3, 2)}, .config = &narrow,
              .outputs = {INT64_LIST(1)});
}

TEST(arg_extremes_agree_with_the_cpu)
{
    FOR_EACH_CASE (number, 8) {
        Host *x = random_host(FK_TYPE_INT32, one_in(3) ? DIMS(3, 37) : any_dims(1), -3, 3);
        x->type = one_in(3) ? x->type : F32; /* whole numbers, so that there are ties */
        int axis = random_int(0, x->dims.rank - 1);
        bool is_max = number % 2, takes_last = number / 2 % 2, keeps_axis = one_in(2);
        EXPECT_OP(.type = is_max ? "ArgMax" : "ArgMin", .inputs = {x}, .config = any_budget(),
                  .attributes = {int_attribute("axis", either_sign(axis, x->dims.rank)),
                                 int_attribute("select_last_index", takes_last),
                                 int_attribute("keepdims", keeps_axis)},
                  .outputs = {extreme_places(x, axis, is_max ? 1 : -1, takes_last, keeps_axis)});
    }
}

static Host *softmax(const Host *x, unsigned axes, bool as_logarithm)
{
    Host *totals = reduced(LOG_SUM_EXP, x, axes, true), *y = new_host(F32, x->dims);
    for (size_t i = 0; i < x->count; i++) {
        double logarithm = x->values[i] - totals->values[group_of(x->dims, axes, i)];
        y->values[i] = as_logarithm ? logarithm : exp(logarithm);
    }
    return y;
}

TEST(softmax_agrees_with_the_cpu)
{
    FOR_EACH_CASE (number, 8) {
        Host *x = random_host(F32, any_dims(1), 190, 200);
        int axis = random_int(0, x->dims.rank - 1);
        bool as_logarithm = number % 2, flattens = number / 2 % 2;
        EXPECT_OP(.type = as_logarithm ? "LogSoftmax" : "Softmax", .opset = flattens ? 11 : 13,
                  .inputs = {x},
                  .attributes = {int_attribute("axis", either_sign(axis, x->dims.rank))},
                  .config = any_budget(),
                  .outputs = {softmax(x, (flattens ? ~0U : 1U) << axis, as_logarithm)},
                  .absolute = as_logarithm ? 1e-5 : 0, .relative = 1e-5);
    }
}

static Host *running_sums(const Host *x, int axis, bool is_exclusive, bool is_reverse)
{
    Host *y = new_host(x->type, x->dims);
    Host *totals = new_host(x->type, reduced_dims(x->dims, 1U << axis, true));
    for (size_t step = 0; step < x->count; step++) {
        size_t i = is_reverse ? x->count - 1 - step : step;
        double *total = &totals->values[group_of(x->dims, 1U << axis, i)];
        y->values[i] = *total + (is_exclusive ? 0 : x->values[i]);
        *total += x->values[i];
    }
    return y;
}

TEST(cumsum_agrees_with_the_cpu)
{
    FOR_EACH_CASE (number, 8) {
        Dims dims = random_dims(1, 4, 3);
        int axis = random_int(0, dims.rank - 1);
        dims.sizes[axis] = random_int(1, number / 4 % 2 ? 150 : 9);
        Host *x = random_host(one_in(3) ? FK_TYPE_INT32 : F32, dims, -9, 9);
        bool is_exclusive = number % 2, is_reverse = number / 2 % 2;
        EXPECT_OP(.type = "CumSum", .config = any_budget(), .absolute = 1e-4,
                  .inputs = {x, HOST(FK_TYPE_INT32, SCALAR_DIMS, either_sign(axis, dims.rank))},
                  .attributes = {int_attribute("exclusive", is_exclusive),
                                 int_attribute("reverse", is_reverse)},
                  .outputs = {running_sums(x, axis, is_exclusive, is_reverse)});
    }
}

/* One axis is long enough to lie in quads, with any number of elements in the last. */
TEST(reductions_by_quads_agree_with_the_cpu)
{
    FOR_EACH_CASE (number, 20) {
        Kind kind = (Kind)(number % (int)COUNT_OF(reductions));
        Dims dims = random_dims(1, 4, 5);
        dims.sizes[random_int(0, dims.rank - 1)] = random_int(9, one_in(2) ? 20 : 300);
        Host *x = kind == PROD ? random_host(F32, dims, 0.99, 1.01)
                               : random_host(F32, dims, kind == MAX ? -9 : 1, kind == MAX ? -1 : 9);
        int listed[FK_MAX_RANK], count = 0;
        unsigned axes = 0;
        for (int axis = 0; axis < dims.rank; axis++) {
            if (dims.sizes[axis] >= 9 ? number % 4 != 0 : one_in(2)) {
                axes |= 1U << axis;
                listed[count++] = axis;
            }
        }
        bool keeps_axes = one_in(2);
        Host *y = reduced(kind, x, count ? axes : ~0U, keeps_axes);
        EXPECT_OP(.type = reductions[kind], .opset = 11, .inputs = {x},
                  .config = next_eager_config(),
                  .attributes = {int_attribute("keepdims", keeps_axes),
                                 count ? ints_attribute("axes", listed, count) : (fk_attribute){0}},
                  .outputs = {y}, .relative = 1e-5, .is_tuned = y->count < x->count);
    }
}

TEST(reductions_by_quads_keep_nan_and_infinities)
{
    for (int axis = 0; axis < 2; axis++) {
        Host *x = filled(DIMS(7, 7), -INFINITY), *y = filled(DIMS(7), -INFINITY);
        x->values[0 * 7 + 0] = x->values[6 * 7 + 6] = y->values[0] = y->values[6] = NAN;
        x->values[3 * 7 + 3] = y->values[3] = INFINITY;
        EXPECT_OP(.type = "ReduceMax", .inputs = {x}, .config = next_eager_config(),
                  .attributes = {int_attribute("keepdims", 0), ints_attribute("axes", &axis, 1)},
                  .outputs = {y}, .is_tuned = true);
    }
}

TEST(softmax_by_quads_agrees_with_the_cpu)
{
    FOR_EACH_CASE (number, 4) {
        Host *x = random_host(F32, DIMS(random_int(1, 3), random_int(9, 90), random_int(9, 90)),
                              190, 200);
        int axis = 1 + number % 2;
        EXPECT_OP(.type = "Softmax", .inputs = {x}, .attributes = {int_attribute("axis", axis)},
                  .config = next_eager_config(), .outputs = {softmax(x, 1U << axis, false)},
                  .relative = 1e-5, .is_tuned = true);
    }
}

TEST(axes_may_be_longer_than_a_driver_loops)
{
    Host *ones = filled(DIMS(100000), 1), *x = random_host(F32, DIMS(70001), -4, 4);
    FOR_EACH_TARGET (target) {
        Config config = {target, .graph = {.layout = FK_LAYOUT_PACKED}};
        EXPECT_OP(.type = "ReduceSum", .inputs = {ones}, .config = &config,
                  .outputs = {FLOAT_LIST(100000)});
    }
    EXPECT_OP(.type = "CumSum", .inputs = {ones, INT64_LIST(0)},
              .outputs = {running_sums(ones, 0, false, false)});
    EXPECT_OP(.type = "Softmax", .inputs = {x}, .outputs = {softmax(x, 1, false)},
              .relative = 1e-5);
    x->values[69999] = 5;
    EXPECT_OP(.type = "ArgMax", .inputs = {x}, .outputs = {INT64_LIST(69999)});
}

TEST(long_sums_stay_accurate)
{
    static const int counts[] = {8191, 1000003};
    for (size_t i = 0; i < COUNT_OF(counts); i++)
        EXPECT_OP(.type = "ReduceMean", .inputs = {filled(DIMS(counts[i]), 0.1F)},
                  .outputs = {FLOAT_LIST(0.1)}, .relative = 5e-6);
}

TEST(half_storage_holds_no_partial_sum)
{
    for (int count = 4096; count <= 40960; count *= 10) {
        for (int fused = 0; fused <= 1; fused++) {
            Config config = {FK_TARGET_ES300,
                             .graph = {.storage = FK_STORAGE_F16, .no_fusion = !fused}};
            EXPECT_OP(.type = "ReduceMean", .inputs = {filled(DIMS(count), 100)}, .config = &config,
                      .outputs = {FLOAT_LIST(100)});
        }
    }
}

TEST(refuses_what_has_no_meaning)
{
    Host *x = new_host(F32, DIMS(2, 3)), *empty = new_host(FK_TYPE_INT64, DIMS(0));
    EXPECT_OP_REFUSAL(FK_ERROR_SHAPE, "axis", .type = "ReduceMax", .inputs = {x},
                      .attributes = {{"axes", FK_INTS(2)}});
    EXPECT_OP_REFUSAL(FK_ERROR_ARGUMENT, "twice", .type = "ReduceL1", .inputs = {x},
                      .attributes = {{"axes", FK_INTS(1, -1)}});
    EXPECT_OP_REFUSAL(FK_ERROR_ARGUMENT, "second input", .type = "ReduceSum", .opset = 13,
                      .inputs = {x}, .attributes = {{"axes", FK_INTS(1)}});
    EXPECT_OP_REFUSAL(FK_ERROR_ARGUMENT, "an attribute", .type = "ReduceSum", .opset = 11,
                      .inputs = {x, INT64_LIST(1)});
    EXPECT_OP_REFUSAL(FK_ERROR_SHAPE, "empty", .type = "ReduceMean", .inputs = {empty});
    EXPECT_OP_REFUSAL(FK_ERROR_SHAPE, "empty", .type = "ReduceMax", .inputs = {empty});
    EXPECT_OP_REFUSAL(FK_ERROR_SHAPE, "empty", .type = "ArgMin", .inputs = {empty});
    EXPECT_OP_REFUSAL(FK_ERROR_SHAPE, "axis", .type = "Softmax", .inputs = {x},
                      .attributes = {{"axis", FK_INTS(-3)}});
    EXPECT_OP_REFUSAL(FK_ERROR_SHAPE, "one number", .type = "CumSum",
                      .inputs = {x, INT64_LIST(0, 1)});
}

SUITE(cmocka_unit_test(reductions_by_quads_agree_with_the_cpu),
      cmocka_unit_test(reductions_by_quads_keep_nan_and_infinities),
      cmocka_unit_test(softmax_by_quads_agrees_with_the_cpu),
      cmocka_unit_test(reductions_agree_with_the_cpu),
      cmocka_unit_test(the_mean_of_equal_terms_is_close_to_them),
      cmocka_unit_test(no_axes_can_mean_no_reduction),
      cmocka_unit_test(empty_reductions_give_their_identity),
      cmocka_unit_test(a_reduction_can_give_a_scalar),
      cmocka_unit_test(unused_lanes_stay_out_of_reductions),
      cmocka_unit_test(nan_and_infinities_follow_numpy),
      cmocka_unit_test(large_integers_stay_exact),
      cmocka_unit_test(extremes_of_integers_work_where_those_are_narrow),
      cmocka_unit_test(arg_extremes_agree_with_the_cpu),
      cmocka_unit_test(softmax_agrees_with_the_cpu), cmocka_unit_test(cumsum_agrees_with_the_cpu),
      cmocka_unit_test(axes_may_be_longer_than_a_driver_loops),
      cmocka_unit_test(long_sums_stay_accurate),
      cmocka_unit_test(half_storage_holds_no_partial_sum),
      cmocka_unit_test(refuses_what_has_no_meaning))
