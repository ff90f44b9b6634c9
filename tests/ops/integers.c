/* Integers at the ends of their range: a result that fits is exact, whatever comes on the way. */
#include "support/operators.h"

#define MOST 2147483647.0
#define LEAST (-2147483648.0)
#define INT32_LIST(...) LIST_OF(FK_TYPE_INT32, __VA_ARGS__)

#define EXPECT_GIVES(name, result, ...) \
    EXPECT_OP(.type = name, .inputs = {__VA_ARGS__}, .everywhere = true, .outputs = {result})

TEST(results_at_the_ends_of_the_range_are_no_fault)
{
    Host *ends = INT64_LIST(MOST, LEAST);
    EXPECT_GIVES("Add", ends, INT64_LIST(MOST - 1, -1), INT64_LIST(1, -MOST));
    EXPECT_GIVES("Sub", ends, INT64_LIST(-1, -1), INT64_LIST(LEAST, MOST));
    EXPECT_GIVES("Mul", ends, INT64_LIST(-MOST, 65536), INT64_LIST(-1, -32768));
    EXPECT_GIVES("Div", ends, INT64_LIST(-MOST, LEAST), INT64_LIST(-1, 1));
    EXPECT_GIVES("Mod", INT64_LIST(0, MOST - 1), INT64_LIST(LEAST, LEAST), INT64_LIST(-1, MOST));
    EXPECT_GIVES("PRelu", ends, INT64_LIST(MOST, -2), INT64_LIST(MOST, 0x1p30));
    EXPECT_GIVES("Pow", INT64_LIST(LEAST, MOST, 2147395600, -1, 0),
                 INT64_LIST(-2, MOST, 46340, -1, 0), INT64_LIST(31, 1, 2, MOST, MOST));
    EXPECT_GIVES("Neg", INT64_LIST(MOST, -MOST), INT64_LIST(-MOST, MOST));
    EXPECT_GIVES("Abs", INT64_LIST(MOST), INT64_LIST(-MOST));
    EXPECT_GIVES("CastLike", INT64_LIST(2147483520, LEAST), FLOAT_LIST(2147483520, LEAST), ends);
}

TEST(an_int32_wraps)
{
    Host *most = INT32_LIST(MOST, MOST), *least = INT32_LIST(LEAST);
    EXPECT_GIVES("Add", INT32_LIST(-2, -2), most, most);
    EXPECT_GIVES("Mul", INT32_LIST(1, 1), most, most);
    EXPECT_GIVES("Div", least, least, INT32_LIST(-1));
    EXPECT_GIVES("Abs", least, least);
    EXPECT_GIVES("Pow", INT32_LIST(689956897), INT32_LIST(3), INT32_LIST(40));
    EXPECT_GIVES("ReduceSum", INT32_LIST(-2), most);
    EXPECT_GIVES("CumSum", INT32_LIST(MOST, -2), most, INT64_LIST(0));
}

TEST(a_total_may_leave_the_range_on_its_way)
{
    EXPECT_GIVES("ReduceSum", INT64_LIST(LEAST), INT64_LIST(MOST, MOST, LEAST, LEAST, LEAST, 2));
    EXPECT_GIVES("ReduceProd", INT64_LIST(0), INT64_LIST(MOST, LEAST, MOST, LEAST, MOST, 0, 7));
    EXPECT_GIVES("ReduceProd", INT64_LIST(LEAST), INT64_LIST(-65536, -32768, -1));
    EXPECT_GIVES("ReduceL1", INT64_LIST(MOST), INT64_LIST(1 - MOST, 1));
    EXPECT_GIVES("ReduceSumSquare", INT64_LIST(2147395609), INT64_LIST(-46340, 3));
    EXPECT_GIVES("MatMul", INT64_LIST(MOST), HOST(FK_TYPE_INT64, DIMS(1, 2), MOST, -MOST),
                 INT64_LIST(MOST, MOST - 1));
    Host *matrix = HOST(FK_TYPE_INT64, DIMS(1, 1), MOST);
    EXPECT_OP("Gemm", .inputs = {matrix, HOST(FK_TYPE_INT64, DIMS(1, 1), 1), matrix},
              .attributes = {{"alpha", FK_FLOATS(1000)}, {"beta", FK_FLOATS(-999)}},
              .everywhere = true, .outputs = {matrix});
}

TEST(means_and_norms_of_large_integers_are_exact)
{
    enum { ROWS = 300 };
    FOR_EACH_CASE (number, 2) {
        fk_type type = number % 2 ? FK_TYPE_INT32 : FK_TYPE_INT64;
        Host *x = random_host(type, DIMS(ROWS, 3), LEAST, MOST), *sides = new_host(type, x->dims);
        Host *means = new_host(type, DIMS(ROWS, 1)), *norms = new_host(type, means->dims);
        memcpy(x->values, (double[]){LEAST, LEAST, LEAST, MOST, MOST, MOST}, 6 * sizeof(double));
        for (size_t row = 0; row < ROWS; row++) {
            const double *terms = &x->values[3 * row];
            means->values[row] = trunc((terms[0] + terms[1] + terms[2]) / 3);
            /* The squares of 2k, 3k and 6k add up to that of 7k. */
            int k = random_int(1, 1 << (row % 29)), less = random_int(0, 1);
            memcpy(&sides->values[3 * row], (double[]){2.0 * k - less, -3.0 * k, 6.0 * k},
                   3 * sizeof(double));
            norms->values[row] = 7.0 * k - less;
        }
        EXPECT_OP("ReduceMean", .inputs = {x}, .attributes = {{"axes", FK_INTS(1)}},
                  .everywhere = true, .outputs = {means});
        EXPECT_OP("ReduceL2", .inputs = {sides}, .attributes = {{"axes", FK_INTS(1)}},
                  .everywhere = true, .outputs = {norms});
    }
    EXPECT_GIVES("ReduceLogSum", INT64_LIST(1), INT64_LIST(MOST, 5, -MOST));
    EXPECT_GIVES("ReduceLogSumExp", INT64_LIST(MOST - 8),
                 INT64_LIST(MOST - 9, MOST - 9, LEAST, MOST - 9));
    EXPECT_GIVES("ReduceLogSumExp", INT64_LIST(LEAST + 1), INT64_LIST(LEAST, LEAST));
}

/* The total of nine million values of 255 passes 32 bits. */
TEST(the_mean_of_a_large_picture_is_exact)
{
    for (const Config *config = context_after(NULL); config; config = context_after(config)) {
        fk_error error = {0};
        fk_graph *graph = create_graph(test_device(config->target), *config);
        Host *row = random_host(FK_TYPE_INT64, DIMS(3000), 255, 255);
        fk_value *x = add_host(graph, row, &error);
        fk_value *picture =
            fk_graph_view(graph, x, &(fk_view){FK_SHAPE(3000, 3000), 0, (int[]){0, 1}}, &error);
        fk_value *y =
            fk_graph_op(graph, &(fk_op_desc){"ReduceMean", .inputs = FK_VALUES(picture)}, &error);
        fk_graph_output(graph, y, &error);
        write_host(graph, x, row, &error);
        fk_graph_run(graph, &error);
        Host *mean = read_host(graph, y, &error);
        fk_graph_destroy(graph);
        ASSERT_OK(&error);
        assert_null(host_mismatch(mean, HOST(FK_TYPE_INT64, DIMS(1, 1), 255), 0, 0));
    }
}

/* The sums swing between the ends of the range, so that those of the blocks leave it. */
TEST(running_sums_that_fit_are_no_fault)
{
    enum { LENGTH = 100 };
    FOR_EACH_CASE (number, 4) {
        bool is_exclusive = number & 1, is_reverse = number & 2;
        Host *x = new_host(FK_TYPE_INT64, DIMS(LENGTH)), *y = new_host(x->type, x->dims);
        double sum = 0;
        for (int i = 0; i < LENGTH; i++) {
            int at = is_reverse ? LENGTH - 1 - i : i;
            double wanted = i / 32 % 2 ? LEAST : MOST;
            x->values[at] =
                is_exclusive && i == LENGTH - 1 ? LEAST : fmax(fmin(wanted - sum, MOST), LEAST);
            y->values[at] = is_exclusive ? sum : sum + x->values[at];
            sum += x->values[at];
        }
        EXPECT_OP("CumSum", .inputs = {x, INT64_LIST(0)}, .everywhere = true, .outputs = {y},
                  .attributes = {int_attribute("exclusive", is_exclusive),
                                 int_attribute("reverse", is_reverse)});
    }
}

TEST(narrow_integers_give_what_they_can_hold)
{
    const Config *narrow = &(Config){FK_TARGET_ES100, .limits.int_bits = 24};
    const double most = 0x1p24 - 1;
    EXPECT_OP("Add", .inputs = {INT32_LIST(most - 1, -1), INT32_LIST(1, 1 - most)},
              .config = narrow, .outputs = {INT32_LIST(most, -most)});
    EXPECT_OP("ReduceSum", .inputs = {INT32_LIST(most, most, -most)}, .config = narrow,
              .outputs = {INT32_LIST(most)});
    EXPECT_OP("ReduceMean", .inputs = {INT64_LIST(most, most, most - 1)}, .config = narrow,
              .outputs = {INT64_LIST(most - 1)});
}

SUITE(cmocka_unit_test(results_at_the_ends_of_the_range_are_no_fault),
      cmocka_unit_test(an_int32_wraps), cmocka_unit_test(a_total_may_leave_the_range_on_its_way),
      cmocka_unit_test(means_and_norms_of_large_integers_are_exact),
      cmocka_unit_test(the_mean_of_a_large_picture_is_exact),
      cmocka_unit_test(running_sums_that_fit_are_no_fault),
      cmocka_unit_test(narrow_integers_give_what_they_can_hold))
