/* Matrix products, against plain loops in double precision. */
#include "ops/long_loops.h"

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
}

SUITE(cmocka_unit_test(matmul_agrees_with_the_cpu), cmocka_unit_test(gemm_agrees_with_the_cpu),
      cmocka_unit_test(gemm_leaves_c_unread_when_beta_is_zero),
      cmocka_unit_test(inner_axes_may_be_empty_or_longer_than_a_driver_loops),
      cmocka_unit_test(unused_lanes_stay_out_of_products),
      cmocka_unit_test(refuses_inputs_that_do_not_fit))
