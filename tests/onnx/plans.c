/* What a model plans, uploads and reads back as its shapes and its data change. */
#include "onnx/protos.h"

enum { SIDE = 64, WEIGHT_BYTES = SIDE * SIDE * (int)sizeof(float) };

typedef struct Product {
    fk_device *device;
    fk_model *model;
    float weights[SIDE][SIDE];
} Product;

/* One row is too few for the tuned kernel, which has its weights lie otherwise. */
static Product *load_product(int plans)
{
    Product *product = test_memory(sizeof *product);
    for (int i = 0; i < SIDE * SIDE; i++)
        product->weights[i / SIDE][i % SIDE] = (float)(i * 7 % 11 - 5);
    Proto file = model_file(
        JOIN(input("x", ONNX_FLOAT, FK_SHAPE(-1, SIDE)),
             weight("w", ONNX_FLOAT, FK_SHAPE(SIDE, SIDE), product->weights, WEIGHT_BYTES),
             node("MatMul", "x w", "y", NOTHING), outputs("y")));
    product->device = test_device(FK_TARGET_ES300);
    product->model = fk_model_load(
        product->device, &(fk_model_desc){.data = file.bytes, .size = file.size, .plans = plans},
        NULL);
    return product;
}

/* Returns what the run has added to the device's totals. */
static fk_device_stats multiply(Product *product, int rows)
{
    size_t count = (size_t)rows * SIDE;
    float *x = test_memory(count * sizeof *x), *wanted = test_memory(count * sizeof *x);
    for (size_t i = 0; i < count; i++)
        x[i] = (float)(i % 5);
    for (size_t i = 0; i < count; i++)
        for (size_t k = 0; k < SIDE; k++)
            wanted[i] += x[i / SIDE * SIDE + k] * product->weights[k][i % SIDE];
    fk_array array = {
        .shape = (fk_shape){(int[]){rows, SIDE}, 2}, .data = x, .size = count * sizeof *x};
    fk_device_stats before = fk_device_get_stats(product->device);
    assert_true(fk_model_set(product->model, NULL, &array, NULL));
    expect_floats(product->model, NULL, wanted, count, HERE);
    fk_device_stats added = fk_device_get_stats(product->device);
    added.generations -= before.generations;
    added.bytes_uploaded -= before.bytes_uploaded;
    return added;
}

TEST(weights_are_uploaded_once_whatever_the_shapes)
{
    Product *product = load_product(1);
    assert_true(multiply(product, 1).bytes_uploaded >= WEIGHT_BYTES);
    for (int rows = 16; rows > 0; rows -= 5)
        assert_true(multiply(product, rows).bytes_uploaded < WEIGHT_BYTES / 2);
    fk_model_destroy(product->model);
}

TEST(the_plans_that_were_used_last_are_kept)
{
    size_t idle = fk_device_get_stats(test_device(FK_TARGET_ES300)).texture_bytes;
    Product *product = load_product(2);
    assert_true(multiply(product, 8).generations > 0);
    assert_true(multiply(product, 12).generations > 0);
    assert_int_equal(multiply(product, 8).generations, 0);
    assert_true(multiply(product, 16).generations > 0);
    assert_int_equal(multiply(product, 8).generations, 0);
    assert_true(multiply(product, 12).generations > 0);
    fk_model_destroy(product->model);
    assert_int_equal(fk_device_get_stats(product->device).texture_bytes, idle);
}

/* y = -(step == 0 ? x * x : x + step) */
static Proto branching(void)
{
    Proto first = JOIN(node("Mul", "x x", "a", NOTHING), outputs("a"));
    Proto later = JOIN(node("Cast", "step", "s", int_attribute("to", ONNX_FLOAT)),
                       node("Add", "x s", "b", NOTHING), outputs("b"));
    return JOIN(
        input("x", ONNX_FLOAT, FK_SHAPE(2)), input("step", ONNX_INT64, FK_SCALAR),
        weight("zero", ONNX_INT64, FK_SCALAR, &(int64_t){0}, 8),
        node("Equal", "step zero", "is_first", NOTHING),
        node("If", "is_first", "chosen",
             JOIN(graph_attribute("then_branch", first), graph_attribute("else_branch", later))),
        node("Neg", "chosen", "y", NOTHING), outputs("y"));
}

static void set_step(fk_model *model, int64_t step)
{
    assert_true(
        fk_model_set(model, "step", &(fk_array){FK_TYPE_INT64, .data = &step, .size = 8}, NULL));
}

TEST(a_condition_that_the_host_has_picks_its_branch_when_planning)
{
    fk_device *device = test_device(FK_TARGET_ES300);
    fk_model *model = load_graph(device, branching());
    SET_FLOATS(model, "x", FK_SHAPE(2), 2, 3);
    set_step(model, 0);
    size_t read = fk_device_get_stats(device).bytes_read;
    ASSERT_CONTAINS(fk_model_plan(model, NULL, NULL), "1. Mul + Neg ->");
    assert_int_equal(fk_device_get_stats(device).bytes_read, read);
    EXPECT_FLOATS(model, NULL, -4, -9);
    fk_model_destroy(model);
}

TEST(an_input_that_keeps_changing_needs_no_plan_for_each_value)
{
    fk_device *device = test_device(FK_TARGET_ES300);
    fk_model *model = load_graph(device, branching());
    SET_FLOATS(model, "x", FK_SHAPE(2), 2, 3);
    size_t generations = 0;
    for (int step = 0; step < 30; step++) {
        generations = step == 2 ? fk_device_get_stats(device).generations : generations;
        set_step(model, step);
        EXPECT_FLOATS(model, NULL, step ? -2.0F - (float)step : -4,
                      step ? -3.0F - (float)step : -9);
    }
    assert_int_equal(fk_device_get_stats(device).generations, generations);
    fk_model_destroy(model);
}

TEST(a_loop_that_only_counts_has_one_plan_and_reads_nothing_back)
{
    fk_device *device = test_device(FK_TARGET_ES300);
    Proto body = JOIN(input("i", ONNX_INT64, FK_SCALAR), input("go", ONNX_BOOL, FK_SCALAR),
                      input("sum", ONNX_FLOAT, FK_SHAPE(2)),
                      node("Cast", "i", "term", int_attribute("to", ONNX_FLOAT)),
                      node("Add", "sum term", "more", NOTHING),
                      node("Identity", "go", "on", NOTHING), outputs("on more"));
    fk_model *model = load_graph(
        device, JOIN(input("step", ONNX_INT64, FK_SCALAR), FLOAT_WEIGHT("x", FK_SHAPE(2), 0, 1),
                     node("Loop", "step - x", "y", graph_attribute("body", body)), outputs("y")));
    set_step(model, 2);
    EXPECT_FLOATS(model, NULL, 1, 2);
    fk_device_stats before = fk_device_get_stats(device);
    set_step(model, 1000);
    assert_true(fk_model_run(model, NULL));
    fk_device_stats after = fk_device_get_stats(device);
    assert_int_equal(after.generations + after.bytes_read, before.generations + before.bytes_read);
    EXPECT_FLOATS(model, NULL, 499500, 499501);
    fk_model_destroy(model);
}

TEST(a_shape_that_data_decides_has_a_plan_for_each_size_and_not_for_each_value)
{
    fk_device *device = test_device(FK_TARGET_ES300);
    fk_model *model = load_graph(
        device, JOIN(input("x", ONNX_FLOAT, FK_SHAPE(4)), FLOAT_WEIGHT("zero", FK_SCALAR, 0),
                     node("Greater", "x zero", "kept", NOTHING),
                     node("Compress", "x kept", "y", NOTHING), outputs("y")));
    SET_FLOATS(model, NULL, FK_SHAPE(4), 1, -2, 3, -4);
    EXPECT_FLOATS(model, NULL, 1, 3);
    SET_FLOATS(model, NULL, FK_SHAPE(4), -1, -2, -3, -4);
    expect_floats(model, NULL, NULL, 0, HERE);
    size_t generations = fk_device_get_stats(device).generations;
    SET_FLOATS(model, NULL, FK_SHAPE(4), -5, 6, -7, 8);
    EXPECT_FLOATS(model, NULL, 6, 8);
    assert_int_equal(fk_device_get_stats(device).generations, generations);
    fk_model_destroy(model);
}

SUITE(cmocka_unit_test(weights_are_uploaded_once_whatever_the_shapes),
      cmocka_unit_test(the_plans_that_were_used_last_are_kept),
      cmocka_unit_test(a_condition_that_the_host_has_picks_its_branch_when_planning),
      cmocka_unit_test(an_input_that_keeps_changing_needs_no_plan_for_each_value),
      cmocka_unit_test(a_loop_that_only_counts_has_one_plan_and_reads_nothing_back),
      cmocka_unit_test(a_shape_that_data_decides_has_a_plan_for_each_size_and_not_for_each_value))
