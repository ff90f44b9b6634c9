/* The forms and operators from opset 18 on, and the narrow types. The random graphs of
 * tests/conformance/onnx compare their results; here is what those cannot show. */
#include "support/bench.h"

#define INT8S(...) LIST_OF(FK_TYPE_INT8, __VA_ARGS__)
#define UINT8S(...) LIST_OF(FK_TYPE_UINT8, __VA_ARGS__)
#define INT32S(...) LIST_OF(FK_TYPE_INT32, __VA_ARGS__)
#define LEAST (-2147483648.0)
#define MOST 2147483647.0

TEST(each_form_belongs_to_its_opsets)
{
    Host *x = counting(DIMS(1, 4, 2, 2)), *first = INT64_LIST(0), *two = FLOAT_LIST(1, 2);
    EXPECT_OP_REFUSAL(FK_ERROR_ARGUMENT, "from opset 18", .type = "ReduceMean", .opset = 18,
                      .inputs = {x}, .attributes = {{"axes", FK_INTS(0)}});
    EXPECT_OP_REFUSAL(FK_ERROR_ARGUMENT, "before opset 18", .type = "ReduceMean",
                      .inputs = {x, first});
    EXPECT_OP_REFUSAL(FK_ERROR_TYPE, "is bool", .type = "ReduceMax", .opset = 19,
                      .inputs = {LIST_OF(FK_TYPE_BOOL, 1)});
    EXPECT_OP_REFUSAL(FK_ERROR_ARGUMENT, "before opset 18", .type = "Pad",
                      .inputs = {x, INT64_LIST(1, 1), NULL, first});
    EXPECT_OP_REFUSAL(FK_ERROR_UNSUPPORTED, "'antialias' in opset 17", .type = "Resize",
                      .inputs = {two, NULL, FLOAT_LIST(2)},
                      .attributes = {{"antialias", FK_INTS(1)}});
    EXPECT_OP_REFUSAL(FK_ERROR_UNSUPPORTED, "must be linear", .type = "GridSample", .opset = 20,
                      .inputs = {x, counting(DIMS(1, 1, 1, 2))},
                      .attributes = {{"mode", .text = "bilinear"}});
    EXPECT_OP_REFUSAL(FK_ERROR_SHAPE, "for each channel", .type = "GroupNormalization", .opset = 21,
                      .inputs = {x, two, two}, .attributes = {{"num_groups", FK_INTS(2)}});
}

TEST(wrong_arguments_are_refused)
{
    Host *x = counting(DIMS(1, 4, 2, 2)), *two = FLOAT_LIST(1, 2), *w = counting(DIMS(1, 4, 1, 1));
    EXPECT_OP_REFUSAL(FK_ERROR_ARGUMENT, "given both", .type = "Split", .opset = 18,
                      .inputs = {two, INT64_LIST(2)}, .attributes = {{"num_outputs", FK_INTS(1)}});
    EXPECT_OP_REFUSAL(FK_ERROR_SHAPE, "'num_outputs' is 0", .type = "Split", .opset = 18,
                      .inputs = {two}, .attributes = {{"num_outputs", FK_INTS(0)}});
    EXPECT_OP_REFUSAL(FK_ERROR_ARGUMENT, "axis 3 twice", .type = "Pad", .opset = 18,
                      .inputs = {x, INT64_LIST(1, 1, 1, 1), NULL, INT64_LIST(3, -1)});
    EXPECT_OP_REFUSAL(FK_ERROR_SHAPE, "no aspect ratio", .type = "Resize", .opset = 18,
                      .inputs = {counting(DIMS(0, 2)), NULL, NULL, INT64_LIST(0, 2)},
                      .attributes = {{"keep_aspect_ratio_policy", .text = "not_larger"}});
    EXPECT_OP_REFUSAL(FK_ERROR_SHAPE, "r spatial axes", .type = "GridSample", .opset = 20,
                      .inputs = {x, counting(DIMS(1, 1, 1, 3))});
    EXPECT_OP_REFUSAL(FK_ERROR_SHAPE, "the 4 channels", .type = "GroupNormalization",
                      .inputs = {x, two, two}, .attributes = {{"num_groups", FK_INTS(3)}});
    EXPECT_OP_REFUSAL(FK_ERROR_UNSUPPORTED, "stash_type is int64", .type = "RMSNormalization",
                      .inputs = {two, two}, .attributes = {{"stash_type", FK_INTS(7)}});
    EXPECT_OP_REFUSAL(FK_ERROR_ARGUMENT, "1 or 2", .type = "LpNormalization", .inputs = {two},
                      .attributes = {{"p", FK_INTS(3)}});
    EXPECT_OP_REFUSAL(FK_ERROR_ARGUMENT, "p is 0", .type = "GlobalLpPool", .inputs = {x},
                      .attributes = {{"p", FK_INTS(0)}});
    EXPECT_OP_REFUSAL(FK_ERROR_ARGUMENT, "'direction'", .type = "BitShift",
                      .inputs = {UINT8S(1), UINT8S(1)});
    EXPECT_OP_REFUSAL(FK_ERROR_SHAPE, "Z is [2]", .type = "FusedConv", .inputs = {x, w, NULL, two});
    EXPECT_OP_REFUSAL(FK_ERROR_ARGUMENT, "Clip needs 2", .type = "FusedConv", .inputs = {x, w},
                      .attributes = {{"activation", .text = "Clip"}});
    EXPECT_OP_REFUSAL(FK_ERROR_UNSUPPORTED, "digits of float64", .type = "Range",
                      .inputs = {LIST_OF(FK_TYPE_FLOAT64, 0), LIST_OF(FK_TYPE_FLOAT64, 0.3),
                                 LIST_OF(FK_TYPE_FLOAT64, 0.1)});
}

TEST(the_operators_of_onnx_runtime_check_their_inputs)
{
    Host *bytes = UINT8S(1, 2), *zero = UINT8S(0), *one = FLOAT_LIST(1), *two = FLOAT_LIST(1, 2);
    EXPECT_OP_REFUSAL(FK_ERROR_SHAPE, "input 1 is [2]", .type = "QLinearSigmoid",
                      .inputs = {bytes, two, zero, one});
    EXPECT_OP_REFUSAL(FK_ERROR_ARGUMENT, "input 3", .type = "QLinearAdd", .inputs = {bytes, one});
    EXPECT_OP_REFUSAL(FK_ERROR_ARGUMENT, "'opset'", .type = "QLinearSoftmax",
                      .inputs = {bytes, one, zero, one});
    EXPECT_OP_REFUSAL(FK_ERROR_ARGUMENT, "for each tensor", .type = "QLinearConcat",
                      .inputs = {one, zero, bytes, one, zero, bytes},
                      .attributes = {{"axis", FK_INTS(0)}});
    EXPECT_OP_REFUSAL(FK_ERROR_UNSUPPORTED, "ceil_mode with", .type = "QLinearAveragePool",
                      .inputs = {bytes, one, zero, one},
                      .attributes = {{"ceil_mode", FK_INTS(1)}, {"count_include_pad", FK_INTS(1)}});
    EXPECT_OP_REFUSAL(FK_ERROR_SHAPE, "must be matrices", .type = "QGemm",
                      .inputs = {bytes, one, zero, bytes, one, zero});
    EXPECT_OP_REFUSAL(FK_ERROR_SHAPE, "the bias", .type = "BiasGelu", .inputs = {one, two});
}

TEST(narrow_integers_do_not_mix)
{
    static const char *const types[] = {"Add", "Less", "Max", "Clip", "MatMul", "BitwiseOr"};
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        EXPECT_OP_REFUSAL(FK_ERROR_TYPE, "not int8 and uint8", .type = types[i],
                          .inputs = {INT8S(1), UINT8S(1)});
        EXPECT_OP_REFUSAL(FK_ERROR_TYPE, "not int32 and uint8", .type = types[i],
                          .inputs = {INT32S(1), UINT8S(1)});
    }
    EXPECT_OP_REFUSAL(FK_ERROR_TYPE, "not uint8 and int32", .type = "Concat",
                      .inputs = {UINT8S(1), INT32S(1)}, .attributes = {{"axis", FK_INTS(0)}});
}

TEST(an_extreme_of_nothing_is_the_bound_of_its_type)
{
    Host *no_bools = new_host(FK_TYPE_BOOL, DIMS(0));
    EXPECT_OP(.type = "ReduceMin", .opset = 20, .inputs = {no_bools},
              .outputs = {LIST_OF(FK_TYPE_BOOL, 1)});
    EXPECT_OP(.type = "MaxPool", .inputs = {HOST(FK_TYPE_INT8, DIMS(1, 1, 2), -5, 7)},
              .attributes = {{"kernel_shape", FK_INTS(1)}, {"pads", FK_INTS(1, 0)}},
              .outputs = {HOST(FK_TYPE_INT8, DIMS(1, 1, 3), -128, -5, 7)});
}

TEST(statistics_have_their_own_types)
{
    Host *x = HOST(FK_TYPE_FLOAT16, DIMS(2, 1), 1, 5), *one = FLOAT_LIST(1), *zero = FLOAT_LIST(0);
    Host *two = LIST_OF(FK_TYPE_FLOAT64, 2);
    EXPECT_OP(.type = "BatchNormalization", .inputs = {x, one, zero, one, two},
              .attributes = {{"training_mode", FK_INTS(1)}, {"momentum", FK_FLOATS(0.5F)}},
              .outputs = {HOST(FK_TYPE_FLOAT16, DIMS(2, 1), -1, 1), FLOAT_LIST(2),
                          LIST_OF(FK_TYPE_FLOAT64, 3)},
              .absolute = 1e-5);
}

TEST(bits_are_right_at_the_ends_of_the_range)
{
    Host *a = INT32S(LEAST, LEAST, MOST, -1, -2), *b = INT32S(MOST, -1, MOST, 0, LEAST + 1);
    EXPECT_OP(.type = "BitwiseAnd", .inputs = {a, b}, .outputs = {INT32S(0, LEAST, MOST, 0, LEAST)},
              .everywhere = true);
    EXPECT_OP(.type = "BitwiseOr", .inputs = {a, b}, .outputs = {INT32S(-1, -1, MOST, -1, -1)});
    EXPECT_OP(.type = "BitwiseXor", .inputs = {a, b}, .outputs = {INT32S(-1, MOST, 0, -1, MOST)});
    EXPECT_OP(.type = "BitwiseXor", .outputs = {INT64_LIST(6)},
              .inputs = {as_constant(INT64_LIST(0x1p40 + 5)), as_constant(INT64_LIST(0x1p40 + 3))});
    EXPECT_OP(.type = "BitShift", .inputs = {UINT8S(255), UINT8S(0, 7, 8, 16, 64, 255)},
              .attributes = {{"direction", .text = "LEFT"}},
              .outputs = {UINT8S(255, 128, 0, 0, 0, 0)});
}

TEST(a_running_product_that_leaves_32_bits_is_a_fault)
{
    Host *axis = INT64_LIST(0);
    EXPECT_OP_FAULT("CumProd", .inputs = {INT64_LIST(65536, 65536, 0), axis});
    EXPECT_OP(.type = "CumProd", .inputs = {INT64_LIST(3, 0, 65536, 65536), axis},
              .outputs = {INT64_LIST(3, 0, 0, 0)});
    EXPECT_OP(.type = "CumProd", .inputs = {INT32S(65536, 65537), axis},
              .outputs = {INT32S(65536, 65536)});
}

TEST(gelu_keeps_its_lower_tail)
{
    Host *x = random_host(FK_TYPE_FLOAT32, DIMS(500), -10, 10), *y = new_host(x->type, x->dims);
    for (size_t i = 0; i < x->count; i++)
        y->values[i] = 0.5 * x->values[i] * erfc(-x->values[i] * sqrt(0.5));
    EXPECT_OP(.type = "Gelu", .inputs = {x}, .outputs = {y}, .relative = 2e-5);
}

TEST(an_antialiasing_filter_may_outrun_the_loop_budget)
{
    Host *bytes = random_host(FK_TYPE_UINT8, DIMS(100000), 201, 201);
    EXPECT_OP(.type = "Resize", .opset = 18, .inputs = {bytes, NULL, NULL, INT64_LIST(2)},
              .attributes = {{"mode", .text = "cubic"}, {"antialias", FK_INTS(1)}},
              .outputs = {UINT8S(201, 201)});
}

static size_t draws_of(const char *type, size_t input_count, const fk_attribute *activation)
{
    Bench *t = OPEN_BENCH(0);
    fk_value *x = put(t, counting(DIMS(1, 16, 32, 32)));
    fk_value *inputs[] = {x, put(t, as_constant(counting(DIMS(16, 16, 1, 1)))),
                          put(t, as_constant(counting(DIMS(16)))), x};
    fk_op_desc desc = {type, .inputs = {inputs, input_count}, .attributes = activation,
                       .attribute_count = activation != NULL};
    result(t, fk_graph_op(t->graph, &desc, &t->error));
    size_t draws = run_bench(t);
    ASSERT_CONTAINS(plan_of(t), ", tuned");
    close_bench(t);
    return draws;
}

TEST(a_fused_conv_takes_no_more_draws_than_a_conv)
{
    assert_int_equal(draws_of("FusedConv", 4, &(fk_attribute){"activation", .text = "Tanh"}),
                     draws_of("Conv", 2, NULL));
}

SUITE(cmocka_unit_test(each_form_belongs_to_its_opsets),
      cmocka_unit_test(wrong_arguments_are_refused), cmocka_unit_test(narrow_integers_do_not_mix),
      cmocka_unit_test(the_operators_of_onnx_runtime_check_their_inputs),
      cmocka_unit_test(an_extreme_of_nothing_is_the_bound_of_its_type),
      cmocka_unit_test(statistics_have_their_own_types),
      cmocka_unit_test(bits_are_right_at_the_ends_of_the_range),
      cmocka_unit_test(a_running_product_that_leaves_32_bits_is_a_fault),
      cmocka_unit_test(gelu_keeps_its_lower_tail),
      cmocka_unit_test(an_antialiasing_filter_may_outrun_the_loop_budget),
      cmocka_unit_test(a_fused_conv_takes_no_more_draws_than_a_conv))
