/* The quantised operators, where ONNX Runtime is no oracle. */
#include "base/half.h"
#include "support/bench.h"

#define SCALAR(type, number) HOST(type, SCALAR_DIMS, number)
#define SCALE(number) SCALAR(FK_TYPE_FLOAT32, number)

static double as_half(double number)
{
    return fk_half_to_float(fk_half_from_float((float)number));
}

static double divide_in(fk_type precision, double x, double scale)
{
    return precision == FK_TYPE_FLOAT16   ? as_half(as_half(x) / as_half(scale))
           : precision == FK_TYPE_FLOAT32 ? (float)(x / scale)
                                          : x / scale;
}

TEST(quotients_at_and_next_to_ties_round_as_in_their_precision)
{
    static const fk_type precisions[] = {FK_TYPE_FLOAT32, FK_TYPE_FLOAT16, FK_TYPE_FLOAT64};
    FOR_EACH_CASE (number, 12) {
        fk_type precision = precisions[number / 4 % 3],
                type = number % 2 ? FK_TYPE_INT8 : FK_TYPE_INT16;
        const TypeInfo *range = fk_type_info(type);
        Host *scale = random_host(FK_TYPE_FLOAT32, DIMS(64), 0.001, 1);
        Host *x = new_host(FK_TYPE_FLOAT32, DIMS(99, 64)), *y = new_host(type, x->dims);
        for (size_t i = 0; i < scale->count; i += 2)
            scale->values[i] = random_int(1, 127) / 128.0; /* for ties that are exact */
        for (size_t i = 0; i < x->count; i++) {
            double step = scale->values[i % 64];
            double tie = random_int((int)range->least - 9, (int)range->most + 9) + 0.5;
            x->values[i] = (float)(tie * step * (1 + random_int(-2, 2) * 0x1p-24));
            double level = rint(divide_in(precision, x->values[i], step)) + 3;
            y->values[i] = fmin(fmax(level, (double)range->least), (double)range->most);
        }
        Host *zero = random_host(type, scale->dims, 3, 3);
        EXPECT_OP(.type = "QuantizeLinear", .opset = 23, .inputs = {x, scale, zero}, .outputs = {y},
                  .attributes = {int_attribute("precision", fk_type_info(precision)->onnx_number)});
    }
}

TEST(extreme_quotients_saturate)
{
    for (fk_type type = FK_TYPE_INT8; type <= FK_TYPE_UINT16; type++) {
        double least = (double)fk_type_info(type)->least, most = (double)fk_type_info(type)->most;
        EXPECT_OP(.type = "QuantizeLinear", .opset = 21,
                  .inputs = {FLOAT_LIST(INFINITY, -INFINITY, NAN, 3e38, -3e38, 1, 3e37, 5, -5),
                             FLOAT_LIST(1, 1, 1, 0.5, 0.5, 0, 1e37, INFINITY, -1)},
                  .attributes = {{"axis", FK_INTS(0)},
                                 int_attribute("output_dtype", fk_type_info(type)->onnx_number)},
                  .outputs = {LIST_OF(type, most, least, least, most, least, most, 3, 0, 5)});
    }
    EXPECT_OP(.type = "DequantizeLinear", .opset = 23,
              .inputs = {LIST_OF(FK_TYPE_UINT8, 255), SCALE(0.5)},
              .attributes = {{"output_dtype", FK_INTS(10)}},
              .outputs = {LIST_OF(FK_TYPE_FLOAT16, 127.5)});
}

/* Each row and column has its own zero point. ConvInteger takes B's columns as filters. */
static void expect_exact_sums(int length, const Config *config)
{
    enum { ROWS = 4, COLUMNS = 8 };
    Host *a = random_host(FK_TYPE_UINT8, DIMS(ROWS, length), 200, 255);
    Host *b = random_host(FK_TYPE_INT8, DIMS(length, COLUMNS), -128, -100);
    Host *a_zero = LIST_OF(FK_TYPE_UINT8, 0, 1, 0, 250),
         *b_zero = random_host(FK_TYPE_INT8, DIMS(COLUMNS), 99, 127);
    Host *x = new_host(a->type, DIMS(1, length, ROWS)),
         *w = new_host(b->type, DIMS(COLUMNS, length, 1));
    Host *y = new_host(FK_TYPE_INT32, DIMS(ROWS, COLUMNS)),
         *z = new_host(y->type, DIMS(1, COLUMNS, ROWS));
    for (int row = 0; row < ROWS; row++) {
        for (int column = 0; column < COLUMNS; column++) {
            int64_t sum = 0, uncentred = 0;
            for (int k = 0; k < length; k++) {
                double left = x->values[k * ROWS + row] = a->values[row * length + k];
                double right = w->values[column * length + k] = b->values[k * COLUMNS + column];
                sum += (int64_t)((left - a_zero->values[row]) * (right - b_zero->values[column]));
                uncentred += (int64_t)(left * (right - b_zero->values[column]));
            }
            y->values[row * COLUMNS + column] = (double)fk_wrapped(y->type, sum);
            z->values[column * ROWS + row] = (double)fk_wrapped(y->type, uncentred);
        }
    }
    EXPECT_OP(.type = "MatMulInteger", .inputs = {a, as_constant(b), a_zero, b_zero},
              .outputs = {y}, .config = config);
    EXPECT_OP(.type = "ConvInteger", .inputs = {x, as_constant(w), NULL, b_zero}, .outputs = {z},
              .config = config);
}

TEST(sums_are_exact_at_any_length)
{
    const Config eager = {.target = FK_TARGET_ES300, .eager = true};
    expect_exact_sums(258, &eager);
    expect_exact_sums(1024, &eager);
    expect_exact_sums(1021, &eager);
    expect_exact_sums(1024, &(Config){.target = FK_TARGET_GL330,
                                      .graph = {.storage = FK_STORAGE_F16, .no_fusion = true}});
    expect_exact_sums(70000, &(Config){.target = FK_TARGET_ES100}); /* It wraps. */
}

TEST(a_sum_beyond_the_integers_of_the_device_is_a_fault)
{
    const Config *narrow = &(Config){FK_TARGET_ES100, .limits.int_bits = 24};
    for (int length = 512; length <= 521; length += 9) {
        Host *x = random_host(FK_TYPE_UINT8, DIMS(1, length, 1), 255, 255);
        EXPECT_OP_FAULT("ConvInteger", .inputs = {x, x}, .config = narrow);
        x = random_host(FK_TYPE_UINT8, x->dims, 101, 101);
        EXPECT_OP(.type = "ConvInteger", .inputs = {x, x}, .config = narrow,
                  .outputs = {HOST(FK_TYPE_INT32, DIMS(1, 1, 1), 101 * 101 * length)});
    }
}

TEST(each_row_and_column_may_have_its_scale)
{
    Host *a = HOST(FK_TYPE_UINT8, DIMS(2, 1), 11, 22),
         *b = HOST(FK_TYPE_INT8, DIMS(1, 3), 1, 2, -100);
    EXPECT_OP(.type = "QLinearMatMul",
              .inputs = {a, FLOAT_LIST(1, 0.5), LIST_OF(FK_TYPE_UINT8, 1, 2), b,
                         FLOAT_LIST(1, 3, 2), LIST_OF(FK_TYPE_INT8, 0, 1, 0), SCALE(4),
                         SCALAR(FK_TYPE_INT8, 1)},
              .outputs = {HOST(FK_TYPE_INT8, DIMS(2, 3), 3, 9, -128, 3, 9, -128)});
}

TEST(empty_tensors_work)
{
    Host *none = new_host(FK_TYPE_FLOAT32, DIMS(0, 2)),
         *bytes = new_host(FK_TYPE_UINT8, none->dims);
    EXPECT_OP(.type = "QuantizeLinear", .opset = 21, .inputs = {none, none}, .outputs = {bytes},
              .attributes = {{"axis", FK_INTS(0)}, {"block_size", FK_INTS(INT64_MAX)}});
    EXPECT_OP(.type = "DynamicQuantizeLinear", .inputs = {none},
              .outputs = {bytes, SCALE(1), SCALAR(FK_TYPE_UINT8, 0)});
    EXPECT_OP(.type = "MatMulInteger", .inputs = {new_host(FK_TYPE_INT8, DIMS(3, 0)), bytes},
              .outputs = {new_host(FK_TYPE_INT32, DIMS(3, 2))});
    EXPECT_OP(.type = "ConvInteger",
              .inputs = {new_host(FK_TYPE_INT8, DIMS(1, 0, 3)),
                         new_host(FK_TYPE_INT8, DIMS(2, 0, 1))},
              .outputs = {new_host(FK_TYPE_INT32, DIMS(1, 2, 3))});
}

TEST(a_quantised_layer_is_one_tuned_draw)
{
    Bench *t = OPEN_BENCH(.eager = true);
    fk_value *scale = put(t, as_constant(SCALE(0.5)));
    fk_value *w = put(t, as_constant(random_host(FK_TYPE_INT8, DIMS(16, 16), -9, 9)));
    fk_value *x = put(t, random_host(FK_TYPE_FLOAT32, DIMS(8, 16), -1, 1));
    fk_value *y = OP(t, "MatMul", x, OP(t, "DequantizeLinear", w, scale));
    result(t, OP(t, "DequantizeLinear", OP(t, "QuantizeLinear", y, scale), scale));
    ASSERT_CONTAINS(plan_of(t), "1. MatMul + QuantizeLinear + DequantizeLinear -> ");
    ASSERT_CONTAINS(plan_of(t), "tuned\n1 pass;");
    close_bench(t);

    t = OPEN_BENCH(.eager = true);
    fk_value *long_rows = put(t, new_host(FK_TYPE_UINT8, DIMS(8, 4096)));
    result(t, OP(t, "MatMulInteger", long_rows,
                 put(t, as_constant(new_host(FK_TYPE_INT8, DIMS(4096, 8))))));
    ASSERT_CONTAINS(plan_of(t), "tuned");
    close_bench(t);
}

#define EXPECT_BAD(name, status, text, ...) \
    EXPECT_OP_REFUSAL(FK_ERROR_##status, text, .type = name, __VA_ARGS__)

TEST(bad_conversions_are_refused)
{
    Host *x = new_host(FK_TYPE_FLOAT32, DIMS(2, 5)), *one = SCALE(1), *two = FLOAT_LIST(1, 2);
    Host *byte = SCALAR(FK_TYPE_INT8, 0);
    EXPECT_BAD("QuantizeLinear", SHAPE, "or [5] for axis 1", .inputs = {x, two});
    EXPECT_BAD("QuantizeLinear", SHAPE, "before opset 13", .opset = 10, .inputs = {x, two});
    EXPECT_BAD("QuantizeLinear", SHAPE, "axis 1 is out of range", .inputs = {two, two});
    EXPECT_BAD("QuantizeLinear", SHAPE, "the zero point is []", .inputs = {x, two, byte});
    EXPECT_BAD("QuantizeLinear", SHAPE, "needs [2, 3]", .opset = 21, .inputs = {x, x},
               .attributes = {{"block_size", FK_INTS(2)}});
    EXPECT_BAD("QuantizeLinear", ARGUMENT, "negative", .opset = 21, .inputs = {x, x},
               .attributes = {{"block_size", FK_INTS(-1)}});
    EXPECT_BAD("QuantizeLinear", TYPE, "output_dtype is uint8, but must be int8", .opset = 21,
               .inputs = {x, one, byte}, .attributes = {{"output_dtype", FK_INTS(2)}});
    EXPECT_BAD("QuantizeLinear", UNSUPPORTED, "int4", .opset = 21, .inputs = {x, one},
               .attributes = {{"output_dtype", FK_INTS(22)}});
    EXPECT_BAD("DequantizeLinear", TYPE, "input 0 is float32", .inputs = {x, one});
    EXPECT_BAD("DequantizeLinear", TYPE, "input 2 is int8, but must be uint8",
               .inputs = {SCALAR(FK_TYPE_UINT8, 0), one, byte});
}

TEST(bad_products_are_refused)
{
    Host *matrix = new_host(FK_TYPE_INT8, DIMS(2, 600)),
         *image = new_host(FK_TYPE_INT8, DIMS(2, 2, 3));
    Host *byte = SCALAR(FK_TYPE_INT8, 0), *three = new_host(FK_TYPE_INT8, DIMS(3)), *one = SCALE(1);
    EXPECT_BAD("MatMulInteger", SHAPE, "the inner sizes are 600 and 2", .inputs = {matrix, matrix});
    EXPECT_BAD("MatMulInteger", SHAPE, "input 1 is a scalar", .inputs = {matrix, byte});
    EXPECT_BAD("MatMulInteger", SHAPE, "for each row of [2, 600]",
               .inputs = {matrix, matrix, three});
    EXPECT_BAD("MatMulInteger", TYPE, "int8 or uint8",
               .inputs = {LIST_OF(FK_TYPE_INT16, 1), three});
    EXPECT_BAD("ConvInteger", SHAPE, "input 2 is [3]", .inputs = {image, image, three});
    EXPECT_BAD("ConvInteger", SHAPE, "each output channel", .inputs = {image, byte, NULL, three});
    EXPECT_BAD("ConvInteger", SHAPE, "group is 0", .inputs = {image, image},
               .attributes = {{"group", FK_INTS(0)}});
    EXPECT_BAD(
        "QLinearConv", SHAPE, "B is [1], but must be [2]",
        .inputs = {image, one, byte, image, one, byte, one, byte, LIST_OF(FK_TYPE_INT32, 1)});
}

SUITE(cmocka_unit_test(quotients_at_and_next_to_ties_round_as_in_their_precision),
      cmocka_unit_test(extreme_quotients_saturate), cmocka_unit_test(sums_are_exact_at_any_length),
      cmocka_unit_test(a_sum_beyond_the_integers_of_the_device_is_a_fault),
      cmocka_unit_test(each_row_and_column_may_have_its_scale),
      cmocka_unit_test(empty_tensors_work), cmocka_unit_test(a_quantised_layer_is_one_tuned_draw),
      cmocka_unit_test(bad_conversions_are_refused), cmocka_unit_test(bad_products_are_refused))
