/* Data for which an operator has no answer: the read that follows the run must fail. */
#include "support/operators.h"

#define MOST 2147483647.0
#define LEAST (-2147483648.0)
#define INT32_LIST(...) LIST_OF(FK_TYPE_INT32, __VA_ARGS__)

#define EXPECT_FAULT(name, ...) EXPECT_OP_FAULT(name, .everywhere = true, .inputs = {__VA_ARGS__})

TEST(an_element_that_leaves_32_bits_is_a_fault)
{
    EXPECT_FAULT("Add", INT64_LIST(1, MOST), INT64_LIST(1));
    EXPECT_FAULT("Add", INT32_LIST(1, LEAST), as_constant(INT64_LIST(-1)));
    EXPECT_FAULT("Sub", INT64_LIST(0), INT64_LIST(1, LEAST));
    EXPECT_FAULT("Mul", INT64_LIST(50256), INT64_LIST(1000003));
    EXPECT_FAULT("Mul", INT64_LIST(65536), INT64_LIST(65536));
    EXPECT_FAULT("Div", INT64_LIST(LEAST), as_constant(INT64_LIST(-1)));
    EXPECT_FAULT("Pow", INT64_LIST(2), INT64_LIST(31));
    EXPECT_FAULT("Pow", INT64_LIST(-2), INT64_LIST(MOST));
    EXPECT_FAULT("Pow", INT64_LIST(10), FLOAT_LIST(9.5));
    EXPECT_FAULT("PRelu", INT64_LIST(-2), INT64_LIST(MOST));
    EXPECT_FAULT("Neg", INT64_LIST(LEAST));
    EXPECT_FAULT("Abs", INT64_LIST(LEAST));
    EXPECT_FAULT("Sum", INT64_LIST(1), INT64_LIST(1), INT64_LIST(MOST - 1));
    EXPECT_FAULT("CastLike", FLOAT_LIST(0x1p31), INT64_LIST(0));
    EXPECT_FAULT("CastLike", FLOAT_LIST(NAN), INT64_LIST(0));
}

TEST(a_total_that_leaves_32_bits_is_a_fault)
{
    EXPECT_FAULT("ReduceSum", INT64_LIST(MOST, 1));
    EXPECT_FAULT("ReduceSum", random_host(FK_TYPE_INT64, DIMS(256, 256), 65536, 65536));
    EXPECT_FAULT("ReduceProd", INT64_LIST(65536, 65536, 65536, 65536, -65536, 65536));
    EXPECT_FAULT("ReduceL1", INT64_LIST(LEAST));
    EXPECT_FAULT("ReduceSumSquare", INT64_LIST(46341));
    EXPECT_FAULT("ReduceL2", INT32_LIST(MOST, MOST));
    EXPECT_FAULT("ReduceL2", INT64_LIST(LEAST, LEAST, LEAST, LEAST, LEAST));
    EXPECT_FAULT("ReduceLogSum", INT64_LIST(1, -1));
    EXPECT_FAULT("ReduceLogSumExp", INT64_LIST(MOST, MOST, MOST));
    /* The two products differ by 2^32, and round to the same float. */
    EXPECT_FAULT("MatMul", INT64_LIST(0x1p30, 0x1p30), INT64_LIST(0x1p30 + 4, -0x1p30));
    Host *one = HOST(FK_TYPE_INT64, DIMS(1, 1), 1);
    EXPECT_FAULT("Gemm", one, one, INT64_LIST(MOST));
}

/* The sum is out of range at one place only, which may be either end of a block. */
TEST(a_running_sum_that_leaves_32_bits_is_a_fault)
{
    enum { LENGTH = 70 };
    FOR_EACH_CASE (number, 12) {
        bool is_exclusive = number & 1, is_reverse = number & 2;
        int place = 30 + number / 4 % 3;
        Host *x = new_host(FK_TYPE_INT64, DIMS(LENGTH));
        x->values[is_reverse ? LENGTH - 1 : 0] = MOST;
        x->values[place] = 1;
        x->values[is_reverse ? place - 1 : place + 1] = -1;
        EXPECT_OP_FAULT("CumSum", .inputs = {x, INT64_LIST(0)}, .everywhere = true,
                        .attributes = {int_attribute("exclusive", is_exclusive),
                                       int_attribute("reverse", is_reverse)});
    }
}

TEST(narrow_integers_never_wrap)
{
    const Config *narrow = &(Config){FK_TARGET_ES100, .limits.int_bits = 24};
    EXPECT_OP_FAULT("Mul", .inputs = {INT32_LIST(4096), INT32_LIST(-4096)}, .config = narrow);
    EXPECT_OP_FAULT("ReduceSum", .inputs = {INT32_LIST(1e7, 1e7)}, .config = narrow);
    EXPECT_OP_FAULT("CumSum", .inputs = {INT32_LIST(1e7, 1e7), INT64_LIST(0)}, .config = narrow);
    EXPECT_OP_FAULT("CastLike", .inputs = {FLOAT_LIST(2e7), INT32_LIST(0)}, .config = narrow);
}

TEST(an_integer_divided_by_zero_is_a_fault)
{
    EXPECT_FAULT("Div", INT32_LIST(7), INT32_LIST(1, 0));
    EXPECT_FAULT("Div", INT64_LIST(0), INT64_LIST(0));
    EXPECT_FAULT("Mod", INT64_LIST(7), INT64_LIST(0));
    EXPECT_FAULT("Pow", INT32_LIST(0), INT32_LIST(-1));
    EXPECT_OP_FAULT("Mod", .inputs = {INT32_LIST(7), INT32_LIST(0)}, .everywhere = true,
                    .attributes = {{"fmod", FK_INTS(1)}});
}

TEST(an_index_that_onnx_forbids_is_a_fault)
{
    static const double beyond[] = {7, 3, -4, MOST, LEAST};
    Host *x = FLOAT_LIST(10, 20, 30), *rows = new_host(FK_TYPE_FLOAT32, DIMS(3, 2));
    for (size_t i = 0; i < COUNT_OF(beyond); i++) {
        EXPECT_FAULT("Gather", x, INT64_LIST(1, beyond[i]));
        EXPECT_FAULT("GatherElements", x, INT32_LIST(1, beyond[i]));
        EXPECT_FAULT("GatherND", x, HOST(FK_TYPE_INT64, DIMS(2, 1), 1, beyond[i]));
    }
    EXPECT_FAULT("GatherND", rows, INT64_LIST(0, 2));
    EXPECT_FAULT("ReverseSequence", rows, INT64_LIST(3, 4));
    EXPECT_FAULT("ReverseSequence", rows, INT64_LIST(-1, 0));
    EXPECT_FAULT("NegativeLogLikelihoodLoss", rows, INT64_LIST(0, 1, 2));
    EXPECT_FAULT("SoftmaxCrossEntropyLoss", rows, INT64_LIST(0, -1, 1));
}

TEST(an_unchecked_graph_goes_on)
{
    for (const Config *turn = context_after(NULL); turn; turn = context_after(turn)) {
        const Config *config = &(Config){turn->target, .graph.unchecked = true};
        EXPECT_OP("Gather", .inputs = {FLOAT_LIST(10, 20, 30), INT64_LIST(1, 7)}, .config = config,
                  .outputs = {FLOAT_LIST(20, 30)});
        EXPECT_OP("Div", .inputs = {INT64_LIST(7), INT64_LIST(0)}, .config = config,
                  .outputs = {INT64_LIST(0)});
    }
}

SUITE(cmocka_unit_test(an_element_that_leaves_32_bits_is_a_fault),
      cmocka_unit_test(a_total_that_leaves_32_bits_is_a_fault),
      cmocka_unit_test(a_running_sum_that_leaves_32_bits_is_a_fault),
      cmocka_unit_test(narrow_integers_never_wrap),
      cmocka_unit_test(an_integer_divided_by_zero_is_a_fault),
      cmocka_unit_test(an_index_that_onnx_forbids_is_a_fault),
      cmocka_unit_test(an_unchecked_graph_goes_on))
