/* Loading a model, and getting values in and out of it. */
#include "onnx/protos.h"

/* next = state + x, and y = next * gain. */
static Proto accumulator(void)
{
    return JOIN(input("gain", ONNX_FLOAT, FK_SCALAR), input("x", ONNX_FLOAT, FK_SHAPE(-1)),
                input("state", ONNX_FLOAT, FK_SHAPE(2)), FLOAT_WEIGHT("gain", FK_SCALAR, 10),
                node("Add", "state x", "next", NOTHING), node("Mul", "next gain", "y", NOTHING),
                outputs("y next"));
}

TEST(ports_are_listed_with_defaults_last)
{
    fk_model *model = load_graph(NULL, JOIN(accumulator(), node("Unique", "y", "u", NOTHING)));
    const fk_model_port *x = fk_model_input(model, 0), *gain = fk_model_input(model, 2);
    assert_string_equal(x->name, "x");
    assert_string_equal(x->type_name, "float32");
    assert_true(x->shape.rank == 1 && x->shape.dims[0] == -1 && !x->has_default);
    assert_string_equal(x->size_names[0], "n");
    assert_true(gain->has_default && gain->shape.dims && gain->shape.rank == 0);
    assert_null(fk_model_input(model, 3));
    assert_string_equal(fk_model_output(model, 1)->name, "next");
    assert_null(fk_model_output(model, 1)->type_name);
    assert_int_equal(fk_model_unsupported(model).count, 1);
    assert_string_equal(fk_model_unsupported(model).items[0], "operator Unique");

    fk_error error = {0};
    assert_false(fk_model_run(model, &error));
    ASSERT_ERROR(&error, FK_ERROR_ARGUMENT, 0, "no device");
    fk_model_destroy(model);
}

TEST(a_state_is_fed_back_with_no_transfer)
{
    FOR_EACH_TARGET (target) {
        fk_device *device = test_device(target);
        fk_model *model = load_graph(device, accumulator());
        SET_FLOATS(model, "x", FK_SHAPE(2), 1, 2);
        SET_FLOATS(model, "state", (fk_shape){0}, 0, 100);
        EXPECT_FLOATS(model, "y", 10, 1020);
        fk_error error = {0};
        fk_device_stats before = {0};
        for (int step = 0; step < 20; step++) {
            before = step == 3 ? fk_device_get_stats(device) : before;
            fk_model_set_tensor(model, "state", fk_model_get_tensor(model, "next", &error), &error);
            fk_model_run(model, &error);
        }
        ASSERT_OK(&error);
        fk_device_stats after = fk_device_get_stats(device);
        assert_int_equal(after.bytes_uploaded + after.bytes_read,
                         before.bytes_uploaded + before.bytes_read);
        assert_int_equal(after.generations + after.textures_created,
                         before.generations + before.textures_created);
        /* The state that was set last outlives the run that gave it. */
        EXPECT_FLOATS(model, "next", 21, 142);
        EXPECT_FLOATS(model, "next", 21, 142);
        SET_FLOATS(model, "gain", FK_SCALAR, -1);
        EXPECT_FLOATS(model, "y", -21, -142);
        fk_model_destroy(model);
    }
}

TEST(each_run_reads_a_tensor_as_it_then_is)
{
    fk_error error = {0};
    fk_device *device = test_device(last_target());
    fk_model *model = load_graph(
        device, JOIN(input("end", ONNX_INT64, FK_SHAPE(1)), FLOAT_WEIGHT("w", FK_SHAPE(3), 4, 5, 6),
                     weight("zero", ONNX_INT64, FK_SHAPE(1), &(int64_t){0}, 8),
                     node("Slice", "w zero end", "y", NOTHING), outputs("y")));
    fk_tensor *end = fk_tensor_create(
        device, &(fk_tensor_desc){FK_SHAPE(1), FK_INT32, .data = &(int32_t){2}}, &error);
    fk_model_set_tensor(model, NULL, end, &error);
    EXPECT_FLOATS(model, NULL, 4, 5);
    fk_tensor_write(end, &(int32_t){1}, sizeof(int32_t), &error);
    EXPECT_FLOATS(model, NULL, 4);
    float first = 0;
    fk_tensor_read(fk_model_get_tensor(model, "y", &error), &first, sizeof first, &error);
    ASSERT_OK(&error);
    assert_true(first == 4);
    fk_tensor_destroy(end);
    fk_model_destroy(model);
}

TEST(an_output_that_is_an_input_outlasts_its_tensor)
{
    fk_error error = {0};
    fk_device *device = test_device(last_target());
    fk_model *model = load_graph(device, JOIN(input("x", ONNX_FLOAT, FK_SHAPE(1)), outputs("x")));
    fk_tensor *x = fk_tensor_create(
        device, &(fk_tensor_desc){FK_SHAPE(1), FK_FLOAT32, .data = &(float){2}}, &error);
    fk_model_set_tensor(model, NULL, x, &error);
    fk_model_run(model, &error);
    fk_tensor_write(x, &(float){3}, sizeof(float), &error);
    SET_FLOATS(model, NULL, FK_SHAPE(1), 4);
    fk_tensor_destroy(x);
    float result = 0;
    fk_tensor_read(fk_model_get_tensor(model, NULL, &error), &result, sizeof result, &error);
    ASSERT_OK(&error);
    assert_true(result == 2);
    fk_model_destroy(model);
}

/* The ends are {end, no end}, and no tensor holds the second. */
TEST(an_integer_beyond_32_bits_joins_an_input_that_varies)
{
    fk_model *model = load_graph(
        test_device(last_target()),
        JOIN(input("end", ONNX_INT64, FK_SHAPE(1)), FLOAT_WEIGHT("w", FK_SHAPE(3, 1), 4, 5, 6),
             weight("starts", ONNX_INT64, FK_SHAPE(2), (int64_t[]){0, 0}, 16),
             weight("all", ONNX_INT64, FK_SHAPE(1), &(int64_t){INT64_MAX}, 8),
             node("Concat", "end all", "ends", int_attribute("axis", 0)),
             node("Slice", "w starts ends", "y", NOTHING), outputs("y")));
    for (int64_t end = 1; end <= 3; end++) {
        assert_true(
            fk_model_set(model, NULL, &(fk_array){FK_TYPE_INT64, .data = &end, .size = 8}, NULL));
        expect_floats(model, NULL, (float[]){4, 5, 6}, (size_t)end, HERE);
    }
    fk_model_destroy(model);
}

TEST(narrow_types_are_converted_at_the_boundary)
{
    FOR_EACH_TARGET (target) {
        fk_model *model = load_graph(
            test_device(target),
            JOIN(input("h", ONNX_FLOAT16, FK_SHAPE(2)), input("b", ONNX_UINT8, FK_SHAPE(2)),
                 node("Add", "h h", "twice", NOTHING), node("Add", "b b", "wrapped", NOTHING),
                 outputs("twice wrapped")));
        fk_error error = {0};
        fk_array twice = {0}, wrapped = {0};
        SET_FLOATS(model, "h", FK_SHAPE(2), 1.0004F, 40000);
        fk_model_set(model, "b", &(fk_array){FK_TYPE_UINT8, .data = (uint8_t[]){3, 200}, .size = 2},
                     &error);
        fk_model_run(model, &error);
        fk_model_get(model, "twice", &twice, &error);
        fk_model_get(model, "wrapped", &wrapped, &error);
        ASSERT_OK(&error);
        assert_true(twice.type == FK_TYPE_FLOAT16 && twice.size == 4 && wrapped.size == 2);
        assert_memory_equal(twice.data, ((uint16_t[]){0x4000, 0x7C00}), 4);
        assert_memory_equal(wrapped.data, ((uint8_t[]){6, 144}), 2);
        fk_model_destroy(model);
    }
}

#define EXPECT_FAILURE(call, status, text)     \
    do {                                       \
        fk_error error = {0};                  \
        assert_false(call);                    \
        ASSERT_ERROR(&error, status, 0, text); \
    } while (0)

TEST(a_wrong_call_changes_nothing)
{
    fk_device *device = test_device(last_target());
    fk_model *model = load_graph(device, accumulator());
    fk_array got, two = {.shape = FK_SHAPE(2), .data = (float[]){1, 2}, .size = 8};
    EXPECT_FAILURE(fk_model_get(model, "y", &got, &error), FK_ERROR_ARGUMENT, "has not run");
    EXPECT_FAILURE(fk_model_run(model, &error), FK_ERROR_ARGUMENT, "input 'state' is not given");
    assert_true(fk_model_set(model, "x", &two, NULL) && fk_model_set(model, "state", &two, NULL));
    EXPECT_FAILURE(fk_model_set(model, NULL, &two, &error), FK_ERROR_ARGUMENT,
                   "2 inputs, so name one; it has 'x', 'state'");
    EXPECT_FAILURE(fk_model_set(model, "y", &two, &error), FK_ERROR_ARGUMENT, "no input named 'y'");
    two.size = 12;
    EXPECT_FAILURE(fk_model_set(model, "x", &two, &error), FK_ERROR_ARGUMENT,
                   "given 12 bytes, but float32 [2] has 8");
    two.shape = (fk_shape){0};
    EXPECT_FAILURE(fk_model_set(model, "x", &two, &error), FK_ERROR_SHAPE, "open, so give one");
    EXPECT_FLOATS(model, "y", 20, 40);

    SET_FLOATS(model, "x", FK_SHAPE(3), 1, 2, 3);
    EXPECT_FAILURE(fk_model_run(model, &error), FK_ERROR_SHAPE, "Add: shapes [2] and [3]");
    EXPECT_FAILURE(fk_model_get(model, "y", &got, &error), FK_ERROR_ARGUMENT, "run failed");
    SET_FLOATS(model, "x", FK_SHAPE(1), 5);
    EXPECT_FLOATS(model, "y", 60, 70);
    fk_model_destroy(model);
    EXPECT_FAILURE(fk_model_load(device, &(fk_model_desc){0}, &error), FK_ERROR_ARGUMENT,
                   "`path` or `data`");
}

TEST(a_fault_spoils_every_output_of_its_run)
{
    fk_model *model = load_graph(
        test_device(last_target()),
        JOIN(input("i", ONNX_INT64, FK_SCALAR), FLOAT_WEIGHT("w", FK_SHAPE(2), 4, 5),
             node("Gather", "w i", "y", NOTHING), node("Neg", "y", "z", NOTHING), outputs("y z")));
    fk_array got, index = {FK_TYPE_INT32, .data = &(int32_t){2}, .size = 4};
    assert_true(fk_model_set(model, NULL, &index, NULL) && fk_model_run(model, NULL));
    EXPECT_FAILURE(fk_model_get(model, "y", &got, &error), FK_ERROR_CHECK, "index 2");
    EXPECT_FAILURE(fk_model_get(model, "z", &got, &error), FK_ERROR_ARGUMENT, "run failed");
    index.data = &(int32_t){1};
    assert_true(fk_model_set(model, NULL, &index, NULL));
    EXPECT_FLOATS(model, "z", -5);
    fk_model_destroy(model);
}

TEST(external_data_comes_from_memory)
{
    fk_device *device = test_device(last_target());
    Proto file = model_file(JOIN(external_weight("w", FK_SHAPE(2), "weights.bin"),
                                 node("Neg", "w", "y", NOTHING), outputs("y")));
    fk_model_desc desc = {.data = file.bytes, .size = file.size};
    EXPECT_FAILURE(fk_model_load(device, &desc, &error), FK_ERROR_FILE, "no `folder` is given");
    float weights[] = {3, 4};
    desc.files = &(fk_model_file){"weights.bin", weights, sizeof weights};
    desc.file_count = 1;
    fk_model *model = fk_model_load(device, &desc, NULL);
    weights[0] = 0;
    EXPECT_FLOATS(model, NULL, -3, -4);
    fk_model_destroy(model);
}

SUITE(cmocka_unit_test(ports_are_listed_with_defaults_last),
      cmocka_unit_test(a_state_is_fed_back_with_no_transfer),
      cmocka_unit_test(each_run_reads_a_tensor_as_it_then_is),
      cmocka_unit_test(an_output_that_is_an_input_outlasts_its_tensor),
      cmocka_unit_test(an_integer_beyond_32_bits_joins_an_input_that_varies),
      cmocka_unit_test(narrow_types_are_converted_at_the_boundary),
      cmocka_unit_test(a_wrong_call_changes_nothing),
      cmocka_unit_test(a_fault_spoils_every_output_of_its_run),
      cmocka_unit_test(external_data_comes_from_memory))
