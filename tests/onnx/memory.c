/* How much of the host's memory a model takes, and what it does when there is none. */
#include "onnx/protos.h"
#include "support/ledger.h"

static fk_device *create_device(const fk_allocator *allocator)
{
    test_device(FK_TARGET_ES300);
    fk_device *device = fk_device_create(&(fk_device_desc){.allocator = allocator}, NULL);
    assert_non_null(device);
    return device;
}

/* Of 32 layers. Narrow weights are cast, as in a quantised model. */
static Proto layers(int type, size_t element_size)
{
    enum { LAYERS = 32, SIDE = 256 };
    Proto *parts = test_memory(LAYERS * sizeof *parts);
    size_t size = (size_t)SIDE * SIDE * element_size;
    for (int i = 0; i < LAYERS; i++) {
        char *elements = test_memory(size);
        elements[0] = (char)i;
        parts[i] =
            JOIN(weight(test_format("w%d", i), type, FK_SHAPE(SIDE, SIDE), elements, size),
                 node("Cast", test_format("w%d", i), test_format("f%d", i),
                      int_attribute("to", ONNX_FLOAT)),
                 node("MatMul", test_format("x%d f%d", i, i), test_format("x%d", i + 1), NOTHING));
    }
    return model_file(JOIN(input("x0", ONNX_FLOAT, FK_SHAPE(1, SIDE)), join_protos(parts, LAYERS),
                           outputs("x32")));
}

/* The caller's own copy of the file counts too. */
TEST(loading_and_running_take_little_more_than_the_file)
{
    const int types[] = {ONNX_FLOAT, ONNX_FLOAT16, ONNX_UINT8};
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        fk_error error = {0};
        Ledger ledger = {0};
        fk_allocator allocator = allocator_of(&ledger);
        fk_device *device = create_device(&allocator);
        Proto file = layers(types[i], sizeof(float) >> i);
        size_t before = ledger.peak_bytes = ledger.live_bytes;
        fk_model *model =
            fk_model_load(device, &(fk_model_desc){.data = file.bytes, .size = file.size}, &error);
        double loading = (double)(ledger.peak_bytes - before) / (double)file.size;
        fk_model_set(model, NULL, &(fk_array){.data = test_memory(1024), .size = 1024}, &error);
        fk_model_run(model, &error);
        ASSERT_OK(&error);
        double running = (double)(ledger.peak_bytes - before) / (double)file.size;
        print_message("%.2f times the file to load, and %.2f to run\n", loading, running);
        assert_true(1 + loading < 2.5 && running < 2.5);
        fk_model_destroy(model);
        fk_device_destroy(device);
        assert_int_equal(ledger.live_blocks, 0);
    }
}

/* It has external data, a Scan, a branch that data decides, and a shape that data decides. */
static Proto everything(void)
{
    Proto body = JOIN(input("sum", ONNX_FLOAT, FK_SCALAR), input("term", ONNX_FLOAT, FK_SCALAR),
                      node("Add", "sum term", "more", NOTHING), outputs("more more"));
    Proto branches =
        JOIN(graph_attribute("then_branch",
                             JOIN(node("Compress", "sums large", "a", NOTHING), outputs("a"))),
             graph_attribute("else_branch", outputs("sums")));
    return model_file(JOIN(
        input("x", ONNX_FLOAT16, FK_SHAPE(-1)), external_weight("two", FK_SCALAR, "w"),
        node("Cast", "x", "terms", int_attribute("to", ONNX_FLOAT)),
        node("Scan", "two terms", "total sums",
             JOIN(graph_attribute("body", body), int_attribute("num_scan_inputs", 1))),
        node("Greater", "sums two", "large", NOTHING), node("Greater", "total two", "any", NOTHING),
        node("If", "any", "y", branches), outputs("y")));
}

static bool ran_out(const Ledger *ledger, const fk_error *error)
{
    bool failed = ledger->failing_request && ledger->requests >= ledger->failing_request;
    ASSERT_ERROR(error, failed ? FK_ERROR_MEMORY : FK_OK, 0, failed ? "out of memory" : NULL);
    return failed;
}

static fk_model *load_everything(fk_device *device, Proto file, fk_error *error)
{
    fk_model_file weights = {"w", &(float){2}, sizeof(float)};
    fk_model_desc desc = {
        .data = file.bytes, .size = file.size, .files = &weights, .file_count = 1};
    return fk_model_load(device, &desc, error);
}

/* Under AddressSanitizer arenas take every object from the allocator, so there every place that
 * allocates is reached. */
TEST(each_allocation_of_loading_fails_in_turn)
{
    Ledger ledger = {0};
    fk_allocator allocator = allocator_of(&ledger);
    fk_device *device = create_device(&allocator);
    Proto file = everything();
    fk_model *model = NULL;
    size_t allowed = 0, live = ledger.live_blocks;
    for (; !model; allowed++) {
        fk_error error = {0};
        assert_int_equal(ledger.live_blocks, live);
        ledger.failing_request = ledger.requests + allowed + 1;
        model = load_everything(device, file, &error);
        assert_int_equal(ran_out(&ledger, &error), model == NULL);
    }
    print_message("%zu allocations\n", allowed - 1);
    assert_true(allowed > 5);
    fk_model_destroy(model);
    fk_device_destroy(device);
    assert_int_equal(ledger.live_blocks, 0);
}

static void run_everything(fk_model *model, fk_error *error)
{
    fk_array x = {.shape = FK_SHAPE(3), .data = (float[]){-1, 3, 1}, .size = 12}, y = {0};
    if (fk_model_set(model, NULL, &x, error) && fk_model_run(model, error) &&
        fk_model_get(model, NULL, &y, error)) {
        assert_int_equal(y.size, 8);
        assert_memory_equal(y.data, ((float[]){4, 5}), 8);
    }
}

/* A first run's generations make thousands, which tests/runtime has covered; so a spread of them.
 */
TEST(a_run_that_lacks_memory_can_be_repeated)
{
    enum { FIRST_RUN_TRIALS = 150 };
    Ledger ledger = {0};
    fk_allocator allocator = allocator_of(&ledger);
    fk_device *device = create_device(&allocator);
    Proto file = everything();
    fk_model *warm = load_everything(device, file, NULL);
    run_everything(warm, NULL);
    for (size_t allowed = 0, failed = true; failed; allowed++) {
        fk_error error = {0};
        ledger.failing_request = ledger.requests + allowed + 1;
        run_everything(warm, &error);
        failed = ran_out(&ledger, &error);
    }

    size_t step = 0;
    for (size_t allowed = 0, failed = true; failed || !allowed; allowed += step) {
        fk_error error = {0};
        ledger.failing_request = 0;
        fk_model *model = load_everything(device, file, &error);
        size_t start = ledger.requests;
        ledger.failing_request = step ? start + allowed : 0;
        run_everything(model, &error);
        failed = ran_out(&ledger, &error) || !step;
        step =
            step
                ? step
                : (size_t)((double)(ledger.requests - start) / FIRST_RUN_TRIALS / test_scale()) + 1;
        ledger.failing_request = 0;
        error = (fk_error){0};
        run_everything(model, &error);
        ASSERT_OK(&error);
        fk_model_destroy(model);
    }
    fk_model_destroy(warm);
    fk_device_destroy(device);
    assert_int_equal(ledger.live_blocks, 0);
}

SUITE(cmocka_unit_test(loading_and_running_take_little_more_than_the_file),
      cmocka_unit_test(each_allocation_of_loading_fails_in_turn),
      cmocka_unit_test(a_run_that_lacks_memory_can_be_repeated))
