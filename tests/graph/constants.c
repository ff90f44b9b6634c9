/* Constants: when they are computed, and what stays of them. */
#include <stdlib.h>

#include "support/bench.h"

static fk_device_stats stats(const Bench *bench)
{
    return fk_device_get_stats(bench->device);
}

TEST(work_on_constants_is_fused_and_done_once)
{
    Bench *t = OPEN_BENCH(0);
    size_t draws = stats(t).draws;
    fk_value *c = put(t, as_constant(FLOAT_LIST(1, 4, 9)));
    c = OP(t, "Neg", OP(t, "Sqrt", KERNEL(t, "float process() { return 4.0 * A(); }", c)));
    fk_value *y = result(t, OP(t, "Add", put(t, FLOAT_LIST(10, 20, 30)), c));
    assert_int_equal(stats(t).draws, draws);
    fk_graph_prepare(t->graph, &t->error);
    assert_int_equal(stats(t).draws, draws + 1);
    for (int run = 0; run < 2; run++) {
        assert_int_equal(run_bench(t), 1);
        ASSERT_RESULT(t, y, FLOAT_LIST(8, 16, 24));
    }
    close_bench(t);
}

TEST(only_constants_that_a_run_reads_stay_in_textures)
{
    Bench *t = OPEN_BENCH(.graph.no_fusion = true);
    fk_value *large = put(t, as_constant(counting(DIMS(64, 64))));
    fk_value *small = OP(t, "Neg", view(t, OP(t, "Neg", large), DIMS(256), 0, NULL));
    put(t, as_constant(counting(DIMS(100))));
    fk_value *y = result(t, OP(t, "Add", put(t, new_host(FK_TYPE_FLOAT32, DIMS(256))), small));
    size_t uploaded = stats(t).bytes_uploaded;
    ASSERT_CONTAINS(plan_of(t), "constants 1.0 KiB, between passes 0 B");
    assert_int_equal(stats(t).bytes_uploaded - uploaded, 64 * 64 * sizeof(float));
    run_bench(t);
    ASSERT_RESULT(t, y, counting(DIMS(256)));
    close_bench(t);
}

TEST(a_shape_may_be_computed_from_constants_and_shapes)
{
    FOR_EACH_TARGET (target) {
        Bench *t = OPEN_BENCH(.target = target, .graph.storage = FK_STORAGE_UNORM8);
        fk_value *x = put(t, new_host(FK_TYPE_FLOAT32, DIMS(4, 3)));
        fk_value *less = KERNEL(t, "int process() { return A() - 1; }", OP(t, "Shape", x));
        fk_value *shape = OP(t, "Add", less, put(t, as_constant(INT64_LIST(-1, 4))));
        fk_value *y = OP(t, "Reshape", x, shape);
        size_t draws = stats(t).draws;
        OP(t, "Reshape", x, shape);
        assert_int_equal(stats(t).draws, draws);
        ASSERT_OK(&t->error);
        assert_memory_equal(fk_value_shape(y).dims, ((int[]){2, 6}), 2 * sizeof(int));
        close_bench(t);
    }
}

static fk_value *int64(Bench *t, int64_t number)
{
    fk_value_desc desc = {FK_SHAPE(1), FK_TYPE_INT64, .data = &number};
    return fk_graph_constant(t->graph, &desc, &t->error);
}

static fk_value *with_attribute(Bench *t, const char *type, fk_values inputs, const char *name,
                                int64_t number)
{
    fk_attribute attribute = int_attribute(name, number);
    fk_op_desc desc = {type, .inputs = inputs, .attributes = &attribute, .attribute_count = 1};
    return fk_graph_op(t->graph, &desc, &t->error);
}

enum { ONNX_FLOAT = 1, ONNX_INT32 = 6, ONNX_INT64 = 7 };

#define CAST(t, value, type) with_attribute(t, "Cast", FK_VALUES(value), "to", type)
#define CONCAT(t, ...) with_attribute(t, "Concat", FK_VALUES(__VA_ARGS__), "axis", 0)

TEST(constant_integers_have_64_bits)
{
    Bench *t = OPEN_BENCH(0);
    fk_value *large = OP(t, "Mul", int64(t, 50000), int64(t, 50000)), *most = int64(t, INT64_MAX);
    fk_value *list = CONCAT(t, large, most, int64(t, INT64_MIN)), *root = int64(t, 3037000499);
    const struct {
        fk_value *value;
        int64_t expected;
    } cases[] = {
        {OP(t, "Mod", OP(t, "Mul", int64(t, 50256), int64(t, 1000003)), int64(t, 1000)), 768},
        {OP(t, "Mod", int64(t, INT64_MIN), int64(t, -1)), 0},
        {OP(t, "Div", most, int64(t, -2)), -4611686018427387903},
        {OP(t, "Sub", int64(t, -1), most), INT64_MIN},
        {OP(t, "Pow", int64(t, 3), int64(t, 39)), 4052555153018976267},
        {OP(t, "Pow", int64(t, -2), int64(t, 63)), INT64_MIN},
        {OP(t, "Abs", OP(t, "Neg", most)), INT64_MAX},
        {OP(t, "Where", OP(t, "Less", large, most), large, most), 2500000000},
        {OP(t, "Clip", most, NULL, large), 2500000000},
        {OP(t, "Gather", list, CONCAT(t, int64(t, 1), int64(t, -2))), INT64_MAX},
        {OP(t, "ReduceMin", list), INT64_MIN},
        {OP(t, "ArgMax", list), 1},
        {OP(t, "ReduceProd", CONCAT(t, large, large)), 6250000000000000000},
        {OP(t, "ReduceL2", root), 3037000499},
        {OP(t, "MatMul", large, large), 6250000000000000000},
        {OP(t, "ReduceMax", OP(t, "CumSum", CONCAT(t, large, large), int64(t, 0))), 5000000000},
        {OP(t, "ReduceSum", OP(t, "Range", large, root, int64(t, 500000000))), 5500000000},
        {CAST(t, large, ONNX_INT32), 2500000000 - 4294967296},
        {CAST(t, put(t, as_constant(FLOAT_LIST(0x1p62))), ONNX_INT64), INT64_C(1) << 62},
    };
    fk_value *matches[COUNT_OF(cases)];
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        matches[i] =
            OP(t, "ReduceMin",
               CAST(t, OP(t, "Equal", cases[i].value, int64(t, cases[i].expected)), ONNX_INT64));
    fk_value *all = with_attribute(t, "Concat", (fk_values){matches, COUNT_OF(cases)}, "axis", 0);
    Host *ones = random_host(FK_TYPE_INT64, DIMS((int)COUNT_OF(cases)), 1, 1);
    fk_value *real = result(t, CAST(t, large, ONNX_FLOAT));
    result(t, all);
    run_bench(t);
    ASSERT_RESULT(t, all, ones);
    ASSERT_RESULT(t, real, FLOAT_LIST(2.5e9));
    close_bench(t);
}

TEST(constants_that_have_no_answer_are_refused_when_they_are_added)
{
    Bench *t = OPEN_BENCH(0);
    fk_value *least = int64(t, INT64_MIN), *zero = int64(t, 0), *minus_one = int64(t, -1);
    const char *const overflowing[] = {"Add", "Mul", "Div"}, *const dividing[] = {"Div", "Mod"};
    for (size_t i = 0; i < COUNT_OF(overflowing); i++) {
        assert_null(OP(t, overflowing[i], least, minus_one));
        ASSERT_REFUSED(t, FK_ERROR_CHECK, "does not fit in 64 bits");
    }
    OP(t, "Sub", zero, least);
    ASSERT_REFUSED(t, FK_ERROR_CHECK, "Sub: 0 - -9223372036854775808 does not fit in 64 bits");
    OP(t, "Pow", int64(t, 2), int64(t, 63));
    ASSERT_REFUSED(t, FK_ERROR_CHECK, "64 bits");
    OP(t, "ReduceProd", CONCAT(t, least, least));
    ASSERT_REFUSED(t, FK_ERROR_CHECK, "64 bits");
    CAST(t, put(t, as_constant(FLOAT_LIST(1e19))), ONNX_INT64);
    ASSERT_REFUSED(t, FK_ERROR_CHECK, "1e+19 is no int64");
    for (size_t i = 0; i < 2 * COUNT_OF(dividing); i++) {
        assert_null(OP(t, dividing[i / 2], i % 2 ? least : put(t, INT64_LIST(7)), zero));
        ASSERT_REFUSED(t, FK_ERROR_CHECK, "division by zero");
    }
    fk_value *narrow_zero = CAST(t, zero, ONNX_INT32), *wide = int64(t, INT64_C(1) << 32);
    OP(t, "Range", narrow_zero, int64(t, INT64_C(1) << 33), wide);
    ASSERT_REFUSED(t, FK_ERROR_CHECK, "4294967296 does not fit in an int32");
    OP(t, "Clip", narrow_zero, wide);
    ASSERT_REFUSED(t, FK_ERROR_CHECK, "4294967296 does not fit in an int32");
    OP(t, "Pow", zero, minus_one);
    ASSERT_REFUSED(t, FK_ERROR_CHECK, "division by zero");
    close_bench(t);
}

/* As exporters write Upsample, Expand and Flatten. */
TEST(arithmetic_on_shapes_needs_no_shader)
{
    Bench *t = OPEN_BENCH(0);
    fk_device_stats before = stats(t);
    fk_value *x = put(t, counting(DIMS(2, 3, 5))), *shape = OP(t, "Shape", x);
    fk_value *sides = OP(t, "Gather", shape, put(t, as_constant(INT64_LIST(2, 1))));
    fk_value *scaled =
        OP(t, "Mul", CAST(t, sides, ONNX_FLOAT), put(t, as_constant(FLOAT_LIST(1.5))));
    fk_value *sizes = CONCAT(t, int64(t, -1), CAST(t, OP(t, "Floor", scaled), ONNX_INT64),
                             OP(t, "Div", OP(t, "ReduceProd", shape), int64(t, 10)),
                             OP(t, "Range", int64(t, 1), int64(t, 3), int64(t, 1)));
    sizes = OP(t, "Where", OP(t, "Equal", sizes, int64(t, -1)), int64(t, 9), sizes);
    fk_value *y = OP(t, "ConstantOfShape", sizes);
    ASSERT_OK(&t->error);
    assert_memory_equal(fk_value_shape(y).dims, ((int[]){9, 7, 4, 3, 1, 2}), 6 * sizeof(int));
    fk_device_stats after = stats(t);
    assert_memory_equal(&after, &before, sizeof after);
    close_bench(t);
}

TEST(short_lists_of_floats_are_computed_as_the_device_would)
{
    static const char *const types[] = {
        "Abs",  "Ceil",        "Floor", "Neg",   "Reciprocal", "Relu", "Round",   "Sign",
        "Sqrt", "Add",         "Div",   "Equal", "Max",        "Min",  "Greater", "GreaterOrEqual",
        "Less", "LessOrEqual", "Mul",   "Pow",   "PRelu",      "Sub"};
    const size_t unary_types = 9;
    Host *x = FLOAT_LIST(2.5, -3.5, 0, 7, NAN, 4, INFINITY),
         *y = FLOAT_LIST(2, 3, -1, 7, 1, NAN, 2);
    Bench *t = OPEN_BENCH(0);
    fk_value *inputs[] = {put(t, x), put(t, y)}, *drawn[COUNT_OF(types)], *known[COUNT_OF(types)];
    fk_value *constants[] = {put(t, as_constant(host_of(x->type, x->dims, x->values, x->count))),
                             put(t, as_constant(host_of(y->type, y->dims, y->values, y->count)))};
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        size_t generations = stats(t).generations;
        known[i] = result(t, OP(t, types[i], constants[0], i < unary_types ? NULL : constants[1]));
        assert_int_equal(stats(t).generations, generations);
        drawn[i] = result(t, OP(t, types[i], inputs[0], i < unary_types ? NULL : inputs[1]));
    }
    run_bench(t);
    for (size_t i = 0; i < COUNT_OF(types); i++)
        ASSERT_RESULT(t, known[i], read_host(t->graph, drawn[i], &t->error));
    close_bench(t);
}

TEST(views_of_host_constants_are_read_with_no_draw)
{
    Bench *t = OPEN_BENCH(0);
    fk_device_stats before = stats(t);
    fk_value *table = put(t, as_constant(HOST(FK_TYPE_INT64, DIMS(2, 3), 0x1p40, 3, 9, 2, 1, 9)));
    fk_value *flat = reshape(t, view(t, table, DIMS(3, 2), 0, (int[]){1, 3}), DIMS(6));
    fk_value *y = OP(t, "Reshape", put(t, counting(DIMS(6))), view(t, flat, DIMS(3), 1, NULL));
    ASSERT_OK(&t->error);
    assert_memory_equal(fk_value_shape(y).dims, ((int[]){2, 3, 1}), 3 * sizeof(int));
    fk_device_stats after = stats(t);
    assert_memory_equal(&after, &before, sizeof after);
    close_bench(t);
}

TEST(an_int64_must_fit_only_where_a_kernel_reads_it)
{
    for (int read_by_kernel = 0; read_by_kernel < 2; read_by_kernel++) {
        Bench *t = OPEN_BENCH(0);
        fk_value_desc desc = {FK_SHAPE(1), FK_TYPE_INT64, &(int64_t){INT64_MAX}, "end"};
        fk_value *end = fk_graph_constant(t->graph, &desc, &t->error);
        fk_value *x = put(t, INT64_LIST(1, 2, 3));
        fk_value *y =
            result(t, read_by_kernel ? OP(t, "Add", x, end)
                                     : OP(t, "Slice", x, put(t, as_constant(INT64_LIST(1))), end));
        if (read_by_kernel) {
            for (int attempt = 0; attempt < 2; attempt++) {
                assert_false(fk_graph_run(t->graph, &t->error));
                ASSERT_REFUSED(t, FK_ERROR_UNSUPPORTED,
                               "'end': the int64 value 9223372036854775807");
            }
        } else {
            run_bench(t);
            ASSERT_RESULT(t, y, INT64_LIST(2, 3));
        }
        close_bench(t);
    }
}

TEST(a_kernel_with_parameters_is_not_constant)
{
    Bench *t = OPEN_BENCH(0);
    fk_kernel_desc desc = {.source = "uniform int k; int process() { return k * A(); }"};
    fk_kernel *kernel = make_kernel(t, desc, 1);
    fk_value *y = result(t, apply(t, kernel, FK_VALUES(put(t, as_constant(INT64_LIST(1, 2))))));
    assert_null(OP(t, "Reshape", put(t, counting(DIMS(2))), y));
    ASSERT_REFUSED(t, FK_ERROR_UNSUPPORTED, "must be a constant");
    for (int k = 1; k < 3; k++) {
        fk_kernel_set_int(kernel, "k", k, &t->error);
        run_bench(t);
        ASSERT_RESULT(t, y, LIST_OF(FK_TYPE_INT32, k, 2 * k));
    }
    close_bench(t);
}

TEST(constants_and_integers_stay_exact_in_any_storage)
{
    static const fk_storage storages[] = {FK_STORAGE_F32, FK_STORAGE_F16, FK_STORAGE_UNORM8};
    for (size_t i = 0; i < COUNT_OF(storages); i++) {
        Bench *t = OPEN_BENCH(.target = i ? FK_TARGET_ES300 : FK_TARGET_ES100,
                              .graph = {FK_LAYOUT_PACKED, storages[i], true});
        fk_value *large = OP(t, "Neg", put(t, as_constant(FLOAT_LIST(1000001))));
        fk_value *x = OP(t, "Neg", put(t, LIST_OF(FK_TYPE_INT32, 16777217, -2000000001)));
        fk_value *y = result(t, KERNEL(t, "int process() { return A() + int(B()); }", x, large));
        run_bench(t);
        ASSERT_RESULT(t, y, LIST_OF(FK_TYPE_INT32, -17777218, 1999000000));
        close_bench(t);
    }
}

/* Each block starts with its size. */
static void *allocate_counted(size_t size, void *user)
{
    max_align_t *block = malloc(sizeof *block + size);
    if (!block)
        return NULL;
    memcpy(block, &size, sizeof size);
    *(size_t *)user += size;
    return block + 1;
}

static void release_counted(void *memory, void *user)
{
    max_align_t *block = (max_align_t *)memory - 1;
    size_t size;
    memcpy(&size, block, sizeof size);
    *(size_t *)user -= size;
    free(block);
}

TEST(host_copies_are_dropped_once_they_are_uploaded)
{
    enum { COUNT = 1 << 20 };
    test_device(FK_TARGET_ES300);
    size_t held = 0;
    fk_error error = {0};
    fk_allocator allocator = {allocate_counted, release_counted, &held};
    fk_device *device = fk_device_create(&(fk_device_desc){.allocator = &allocator}, &error);
    fk_graph *graph = fk_graph_create(device, NULL, &error);
    fk_graph_output(graph, add_host(graph, as_constant(counting(DIMS(COUNT))), &error), &error);
    assert_true(held > COUNT * sizeof(float));
    fk_graph_prepare(graph, &error);
    assert_true(held < COUNT * sizeof(float));
    fk_graph_destroy(graph);
    fk_device_destroy(device);
    ASSERT_OK(&error);
    assert_int_equal(held, 0);
}

SUITE(cmocka_unit_test(work_on_constants_is_fused_and_done_once),
      cmocka_unit_test(only_constants_that_a_run_reads_stay_in_textures),
      cmocka_unit_test(a_shape_may_be_computed_from_constants_and_shapes),
      cmocka_unit_test(constant_integers_have_64_bits),
      cmocka_unit_test(constants_that_have_no_answer_are_refused_when_they_are_added),
      cmocka_unit_test(arithmetic_on_shapes_needs_no_shader),
      cmocka_unit_test(short_lists_of_floats_are_computed_as_the_device_would),
      cmocka_unit_test(views_of_host_constants_are_read_with_no_draw),
      cmocka_unit_test(an_int64_must_fit_only_where_a_kernel_reads_it),
      cmocka_unit_test(a_kernel_with_parameters_is_not_constant),
      cmocka_unit_test(constants_and_integers_stay_exact_in_any_storage),
      cmocka_unit_test(host_copies_are_dropped_once_they_are_uploaded))
