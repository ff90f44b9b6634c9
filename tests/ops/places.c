/* The operators of src/ops/places, where ONNX Runtime is no oracle. */
#include "long_loops.h"

#define INT32_LIST(...) LIST_OF(FK_TYPE_INT32, __VA_ARGS__)
#define ZEROS(...) new_host(F32, DIMS(__VA_ARGS__))
#define REDUCTION(name) .opset = 18, .attributes = {{"reduction", .text = name}}

/* TopK */

static bool exceeds(double a, double b)
{
    return !isnan(b) && (isnan(a) || a > b);
}

static void expect_top_k(Host *x, int k, bool takes_largest, const Config *config)
{
    Host *values = new_host(x->type, DIMS(k)), *places = new_host(FK_TYPE_INT64, DIMS(k));
    Host *taken = new_host(FK_TYPE_BOOL, x->dims);
    for (int i = 0; i < k; i++) {
        int best = -1;
        for (int j = 0; j < (int)x->count; j++) {
            const double *keys = x->values;
            if (taken->values[j] == 0 &&
                (best < 0 ||
                 (takes_largest ? exceeds(keys[j], keys[best]) : exceeds(keys[best], keys[j]))))
                best = j;
        }
        taken->values[best] = 1;
        values->values[i] = x->values[best];
        places->values[i] = best;
    }
    EXPECT_OP("TopK", .inputs = {x, INT64_LIST(k)}, .config = config, .outputs = {values, places},
              .attributes = {int_attribute("largest", takes_largest)});
}

TEST(top_k_puts_nan_above_every_number)
{
    static const int lengths[] = {9, 150, 3001}, counts[] = {9, 150, 40};
    static const double specials[] = {NAN, INFINITY, -INFINITY};
    FOR_EACH_CASE (number, 6) {
        Host *x = random_host(F32, DIMS(lengths[number / 2]), -2, 2);
        for (int i = 0; i < 12; i++)
            x->values[random_int(0, (int)x->count - 1)] = specials[i % 3];
        expect_top_k(x, counts[number / 2], number % 2, NULL);
    }
}

TEST(top_k_keeps_to_the_loop_budget)
{
    const Config *tight = &(Config){FK_TARGET_ES300, .limits.loop_iterations = 100};
    expect_top_k(random_host(FK_TYPE_INT32, DIMS(5000), 2e9, 2e9 + 999), 2, true, tight);
    expect_top_k(random_host(F32, DIMS(300000), -1, 1), 5, false, context_after(NULL));
}

/* Scatters */

TEST(many_updates_need_no_blending)
{
    static const char *const reductions[] = {"none", "add"};
    const Config *config = &(Config){FK_TARGET_ES300, .limits.no_blending = true};
    FOR_EACH_CASE (adds, 2) {
        Host *data = filled(DIMS(3000), 7), *result = filled(data->dims, 7);
        Host *indices = random_host(FK_TYPE_INT64, DIMS(2000), -200, 199);
        Host *updates = new_host(F32, indices->dims);
        for (size_t i = 0; i < updates->count; i++) {
            double *cell = &result->values[((int)indices->values[i] + 3000) % 3000];
            updates->values[i] = (double)i;
            *cell = adds * *cell + updates->values[i];
        }
        EXPECT_OP("ScatterElements", REDUCTION(reductions[adds]), .config = config,
                  .inputs = {data, indices, updates}, .outputs = {result});
    }
}

TEST(a_scatter_of_integers_is_exact)
{
    EXPECT_OP("ScatterElements", REDUCTION("add"),
              .inputs = {INT64_LIST(1, 2e9), INT64_LIST(0, 0), INT64_LIST(1e9 + 1, 1e9 + 1)},
              .outputs = {INT64_LIST(2e9 + 3, 2e9)});
    EXPECT_OP_FAULT("ScatterElements", REDUCTION("add"),
                    .inputs = {INT64_LIST(2e9), INT64_LIST(0), INT64_LIST(2e9)});
}

TEST(indices_of_no_axes_name_all_of_the_data)
{
    EXPECT_OP("ScatterND", REDUCTION("mul"), .outputs = {FLOAT_LIST(15, 48)},
              .inputs = {FLOAT_LIST(1, 2), new_host(FK_TYPE_INT64, DIMS(2, 0)),
                         HOST(F32, DIMS(2, 2), 3, 4, 5, 6)});
}

TEST(an_index_out_of_range_is_an_error)
{
    Host *x = FLOAT_LIST(1, 2, 3), *pair = FLOAT_LIST(4, 5), *pixel = ZEROS(1, 1, 1, 1);
    EXPECT_OP_FAULT("ScatterElements", .inputs = {x, INT32_LIST(0, -4), pair}, .everywhere = true);
    EXPECT_OP_FAULT("ScatterND", REDUCTION("mul"),
                    .inputs = {x, HOST(FK_TYPE_INT64, DIMS(2, 1), 0, 3), pair});
    EXPECT_OP_FAULT("MaxUnpool", .attributes = {{"kernel_shape", FK_INTS(2, 2)}},
                    .inputs = {pixel, HOST(FK_TYPE_INT64, pixel->dims, -1)});
    EXPECT_OP_FAULT("RoiAlign", .inputs = {pixel, ZEROS(1, 4), INT64_LIST(1)});
    EXPECT_OP_REFUSAL(FK_ERROR_ARGUMENT, "index 3 is out of range for axis 0", .type = "Scatter",
                      .inputs = {x, as_constant(INT64_LIST(0, 3)), pair});
    EXPECT_OP_REFUSAL(FK_ERROR_ARGUMENT, "index 3 is out of range", .type = "Compress",
                      .inputs = {x, LIST_OF(FK_TYPE_BOOL, 1, 0, 0, 1)});
}

/* Others */

TEST(compress_takes_data_from_the_run)
{
    Host *x = HOST(F32, DIMS(2, 2), 1, 2, 3, 4), *second = LIST_OF(FK_TYPE_BOOL, 0, 1);
    EXPECT_OP("Compress", .inputs = {x, second}, .outputs = {FLOAT_LIST(2)});
    EXPECT_OP("Compress", .inputs = {x, second}, .attributes = {int_attribute("axis", -1)},
              .outputs = {HOST(F32, DIMS(2, 1), 2, 4)});
    EXPECT_OP("Compress", .inputs = {x, LIST_OF(FK_TYPE_BOOL, 0)}, .outputs = {ZEROS(0)});
}

TEST(suppression_survives_boxes_that_are_not_finite)
{
    Host *boxes =
        HOST(F32, DIMS(1, 4, 4), 0, 0, 1, 1, 0, NAN, 1, 1, -INFINITY, 0, INFINITY, 1, 0, 0, 1, 1);
    EXPECT_OP("NonMaxSuppression",
              .inputs = {boxes, HOST(F32, DIMS(1, 1, 4), NAN, 3, 2, 1), INT64_LIST(9)},
              .outputs = {HOST(FK_TYPE_INT64, DIMS(3, 3), 0, 0, 1, 0, 0, 2, 0, 0, 3)});
}

TEST(a_huge_region_is_right_or_a_fault)
{
    const Config *tight = &(Config){FK_TARGET_ES300, .limits.loop_iterations = 500};
    Host *roi = HOST(F32, DIMS(1, 4), 0, 0, 2000, 2000);
    /* The samples up to half a pixel beyond the last one count. */
    EXPECT_OP("RoiAlign", .inputs = {filled(DIMS(1, 1, 30, 30), 4e6), roi, INT64_LIST(0)},
              .config = tight, .outputs = {filled(DIMS(1, 1, 1, 1), 31 * 31)}, .relative = 1e-5);
    EXPECT_OP_FAULT(
        "RoiAlign", .inputs = {ZEROS(1, 1, 30, 30), roi, INT64_LIST(0)}, .config = tight,
        .attributes = {int_attribute("output_height", 7), int_attribute("output_width", 7)});
}

TEST(bad_arguments_are_refused)
{
    Host *x = FLOAT_LIST(1, 2, 3), *one = INT64_LIST(1), *image = ZEROS(1, 1, 2, 2);
    EXPECT_OP_REFUSAL(FK_ERROR_ARGUMENT, "k is 4", .type = "TopK", .inputs = {x, INT64_LIST(4)});
    EXPECT_OP_REFUSAL(FK_ERROR_SHAPE, "'K' is [2]", .type = "TopK",
                      .inputs = {x, INT64_LIST(1, 1)});
    EXPECT_OP_REFUSAL(FK_ERROR_SHAPE, "'updates' is [3]", .type = "ScatterND",
                      .inputs = {x, one, x});
    EXPECT_OP_REFUSAL(FK_ERROR_SHAPE, "do not name slices", .type = "ScatterND",
                      .inputs = {x, INT64_LIST(0, 0), x});
    EXPECT_OP_REFUSAL(FK_ERROR_SHAPE, "every index", .type = "ScatterElements",
                      .inputs = {ZEROS(0), one, ZEROS(1)});
    EXPECT_OP_REFUSAL(FK_ERROR_UNSUPPORTED, "must be none, add or mul", .type = "ScatterElements",
                      .opset = 16, .inputs = {x, one, ZEROS(1)},
                      .attributes = {{"reduction", .text = "max"}});
    EXPECT_OP_REFUSAL(FK_ERROR_SHAPE, "'boxes' is [3]", .type = "NonMaxSuppression",
                      .inputs = {x, x});
    EXPECT_OP_REFUSAL(FK_ERROR_ARGUMENT, "'iou_threshold' is 2", .type = "NonMaxSuppression",
                      .inputs = {ZEROS(1, 1, 4), ZEROS(1, 1, 1), one, FLOAT_LIST(2)});
    EXPECT_OP_REFUSAL(FK_ERROR_SHAPE, "'rois' is [3]", .type = "RoiAlign",
                      .inputs = {image, x, one});
    EXPECT_OP_REFUSAL(
        FK_ERROR_UNSUPPORTED, "and not [1, 1, 3, 3], is not supported", .type = "MaxUnpool",
        .inputs = {image, new_host(FK_TYPE_INT64, image->dims), INT64_LIST(1, 1, 2, 3)},
        .attributes = {{"kernel_shape", FK_INTS(2, 2)}});
    EXPECT_OP_REFUSAL(FK_ERROR_SHAPE, "must be [1, 2, 3]", .type = "AffineGrid",
                      .inputs = {x, INT64_LIST(1, 1, 2, 2)});
    EXPECT_OP_REFUSAL(FK_ERROR_ARGUMENT, "axis 3 twice", .type = "CenterCropPad",
                      .inputs = {image, INT64_LIST(1, 1)},
                      .attributes = {{"axes", FK_INTS(3, -1)}});
    EXPECT_OP_REFUSAL(FK_ERROR_SHAPE, "has 4 blocks", .type = "Col2Im",
                      .inputs = {ZEROS(1, 4, 5), INT64_LIST(3, 3), INT64_LIST(2, 2)});
}

SUITE(cmocka_unit_test(top_k_puts_nan_above_every_number),
      cmocka_unit_test(top_k_keeps_to_the_loop_budget),
      cmocka_unit_test(many_updates_need_no_blending),
      cmocka_unit_test(a_scatter_of_integers_is_exact),
      cmocka_unit_test(indices_of_no_axes_name_all_of_the_data),
      cmocka_unit_test(an_index_out_of_range_is_an_error),
      cmocka_unit_test(compress_takes_data_from_the_run),
      cmocka_unit_test(suppression_survives_boxes_that_are_not_finite),
      cmocka_unit_test(a_huge_region_is_right_or_a_fault),
      cmocka_unit_test(bad_arguments_are_refused))
