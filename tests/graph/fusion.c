/* What shares a draw, and what must not. */
#include "support/bench.h"

#define TWICE "float process() { return 2.0 * A(); }"
#define PLUS "float process() { return A() + B(); }"

static double sigmoid(double x)
{
    return 1 / (1 + exp(-x));
}

TEST(an_elementwise_chain_is_one_draw)
{
    Dims dims = DIMS(3, 5);
    Host *a = random_host(FK_TYPE_FLOAT32, dims, -2, 2), *y = new_host(FK_TYPE_FLOAT32, dims);
    Host *b = random_host(FK_TYPE_FLOAT32, DIMS(5), -2, 2), *c = FLOAT_HOST(DIMS(3, 1), 1, 0, -1);
    for (size_t i = 0; i < y->count; i++)
        y->values[i] = sigmoid(fmax(a->values[i] * b->values[i % 5] + c->values[i / 5], 0));
    FOR_EACH_TARGET (target) {
        for (int fused = 0; fused < 2; fused++) {
            Bench *t = OPEN_BENCH(.target = target, .graph.no_fusion = !fused);
            fk_value *sum = OP(t, "Add", OP(t, "Mul", put(t, a), put(t, b)), put(t, c));
            fk_value *out = result(t, OP(t, "Sigmoid", OP(t, "Relu", sum)));
            assert_int_equal(run_bench(t), fused ? 1 : 4);
            ASSERT_RESULT(t, out, y);
            if (fused)
                ASSERT_CONTAINS(plan_of(t), "1. Mul + Add + Relu + Sigmoid -> float32 [3, 5]");
            close_bench(t);
        }
    }
}

TEST(a_diamond_is_one_draw)
{
    Bench *t = OPEN_BENCH(0);
    fk_value *x = KERNEL(t, TWICE, put(t, FLOAT_LIST(-1, 0, 0.5)));
    fk_value *y = result(t, OP(t, "Mul", x, OP(t, "Sigmoid", x)));
    assert_int_equal(run_bench(t), 1);
    ASSERT_RESULT(t, y, FLOAT_LIST(-2 * sigmoid(-2), 0, sigmoid(1)));
    close_bench(t);
}

enum { CHANNELS = 2, FILTERS = 3, SIDE = 5 };

static double convolve(const Host *x, const Host *w, const int at[4])
{
    double sum = 0;
    for (size_t i = 0; i < CHANNELS * 9; i++) {
        int tap[FK_MAX_RANK];
        index_at(DIMS(CHANNELS, 3, 3), i, tap);
        sum += w->values[(size_t)at[1] * CHANNELS * 9 + i] *
               x->values[offset_at(x->dims, (int[]){0, tap[0], at[2] + tap[1], at[3] + tap[2]})];
    }
    return sum;
}

TEST(conv_batch_normalization_and_clip_are_one_draw)
{
    Host *x = random_host(FK_TYPE_FLOAT32, DIMS(1, CHANNELS, SIDE, SIDE), -2, 2);
    Host *w = as_constant(random_host(FK_TYPE_FLOAT32, DIMS(FILTERS, CHANNELS, 3, 3), -1, 1));
    Host *scale = as_constant(FLOAT_LIST(1, 2, -1)), *bias = as_constant(FLOAT_LIST(3, 1, 2));
    Host *mean = as_constant(FLOAT_LIST(0, 1, -1)), *variance = as_constant(FLOAT_LIST(1, 4, 2));
    Host *y = new_host(FK_TYPE_FLOAT32, DIMS(1, FILTERS, SIDE - 2, SIDE - 2));
    for (size_t i = 0; i < y->count; i++) {
        int at[FK_MAX_RANK];
        index_at(y->dims, i, at);
        double centred = convolve(x, w, at) - mean->values[at[1]];
        double normal = centred / sqrt(variance->values[at[1]] + 1e-5);
        y->values[i] = fmin(fmax(normal * scale->values[at[1]] + bias->values[at[1]], 0), 6);
    }
    FOR_EACH_TARGET (target) {
        Bench *t = OPEN_BENCH(.target = target);
        fk_value *value = OP(t, "Conv", put(t, x), put(t, w));
        value = OP(t, "BatchNormalization", value, put(t, scale), put(t, bias), put(t, mean),
                   put(t, variance));
        value = result(t, OP(t, "Clip", value, put(t, as_constant(FLOAT_HOST(SCALAR_DIMS, 0))),
                             put(t, as_constant(FLOAT_HOST(SCALAR_DIMS, 6)))));
        assert_int_equal(run_bench(t), 1);
        ASSERT_RESULT(t, value, y);
        close_bench(t);
    }
}

TEST(elementwise_nodes_fold_into_matmul_and_reductions)
{
    Bench *t = OPEN_BENCH(0);
    fk_value *x = put(t, counting(DIMS(2, 3)));
    fk_value *product = OP(t, "MatMul", x, put(t, FLOAT_LIST(1, 0, -1)));
    fk_value *shifted = result(t, OP(t, "Abs", OP(t, "Add", product, put(t, FLOAT_LIST(1, 5)))));
    fk_op_desc sum = {"ReduceSum", .inputs = FK_VALUES(x, put(t, as_constant(INT64_LIST(1))))};
    fk_value *kept = fk_graph_op(t->graph, &sum, &t->error);
    fk_value *scaled = result(t, OP(t, "Mul", kept, put(t, FLOAT_HOST(DIMS(2, 1), 2, -1))));
    assert_int_equal(run_bench(t), 2);
    ASSERT_RESULT(t, shifted, FLOAT_LIST(1, 3));
    ASSERT_RESULT(t, scaled, FLOAT_HOST(DIMS(2, 1), 12, -15));
    close_bench(t);
}

TEST(fusion_reaches_across_a_reshape)
{
    Bench *t = OPEN_BENCH(0);
    fk_value *x = reshape(t, KERNEL(t, TWICE, put(t, counting(DIMS(2, 3, 1)))), DIMS(1, 2, 3));
    fk_value *y = result(t, KERNEL(t, PLUS, x, put(t, FLOAT_LIST(10, 20, 30))));
    assert_int_equal(run_bench(t), 1);
    ASSERT_RESULT(t, y, FLOAT_HOST(DIMS(1, 2, 3), 12, 24, 36, 18, 30, 42));
    close_bench(t);
}

static bool provide_width(const fk_request *request, fk_text *text, void *user)
{
    (void)user;
    if (strcmp(request->name, "width") == 0)
        fk_text_printf(text, "float width() { return %d.0; }",
                       request->inputs[0].spec.shape.dims[1]);
    return true;
}

TEST(a_kernel_that_knows_its_shape_keeps_it_after_a_reshape)
{
    static const char *const sources[] = {
        "float process() { return A() + float(dim_A(1)); }",
        "float process() { return A() + float(dim_out(-1)); }",
        "float process() { return A() + float(RANK); }",
        "float process() { return A() + width(); }",
        "float process() { return A()\n#if RANK_A == 2\n+ 2.0\n#endif\n; }"};
    Bench *t = OPEN_BENCH(0);
    fk_registry *registry = fk_registry_create(NULL, &t->error);
    fk_registry_add(registry, &(fk_library_desc){.provide = provide_width}, &t->error);
    fk_value *x = reshape(t, KERNEL(t, TWICE, put(t, counting(DIMS(1, 4, 1)))), DIMS(2, 2));
    fk_value *results[COUNT_OF(sources)];
    for (size_t i = 0; i < COUNT_OF(sources); i++) {
        fk_kernel_desc desc = {.source = sources[i], .registry = registry};
        results[i] = result(t, apply(t, make_kernel(t, desc, 1), FK_VALUES(x)));
    }
    run_bench(t);
    for (size_t i = 0; i < COUNT_OF(sources); i++)
        ASSERT_RESULT(t, results[i], FLOAT_HOST(DIMS(2, 2), 4, 6, 8, 10));
    close_bench(t);
    fk_registry_destroy(registry);
}

TEST(a_value_is_stored_if_it_is_a_result_indexed_or_read_by_two_groups)
{
    Bench *t = OPEN_BENCH(0);
    fk_value *x = put(t, FLOAT_LIST(1, 2, 3));
    fk_value *marked = result(t, KERNEL(t, TWICE, x));
    fk_value *indexed = KERNEL(t, TWICE, marked);
    fk_value *shared = KERNEL(t, "float process(int i[1]) { return A(2 - i[0]); }", indexed);
    fk_value *left = result(t, KERNEL(t, TWICE, shared));
    fk_value *right = result(t, KERNEL(t, PLUS, shared, x));
    assert_int_equal(run_bench(t), 5);
    ASSERT_RESULT(t, marked, FLOAT_LIST(2, 4, 6));
    ASSERT_RESULT(t, left, FLOAT_LIST(24, 16, 8));
    ASSERT_RESULT(t, right, FLOAT_LIST(13, 10, 7));
    close_bench(t);
}

TEST(only_cheap_work_is_repeated_for_a_broadcast)
{
    for (int costly = 0; costly < 2; costly++) {
        Bench *t = OPEN_BENCH(0);
        const char *first = costly ? "float process(int i[1]) { return 2.0 * A(i); }" : TWICE;
        fk_value *row = OP(t, "Neg", KERNEL(t, first, put(t, FLOAT_LIST(1, 2))));
        fk_value *y = result(t, OP(t, "Add", row, put(t, counting(DIMS(2, 2)))));
        assert_int_equal(run_bench(t), 1 + costly);
        ASSERT_CONTAINS(plan_of(t), costly ? "kernel + Neg ->" : "kernel + Neg + Add ->");
        ASSERT_RESULT(t, y, FLOAT_HOST(DIMS(2, 2), -1, -2, 1, 0));
        close_bench(t);
    }
}

static fk_registry *registry_with(const char *source, fk_error *error)
{
    fk_registry *registry = fk_registry_create(NULL, error);
    fk_registry_add(registry, &(fk_library_desc){.source = source}, error);
    return registry;
}

TEST(kernels_keep_their_own_registries)
{
    Bench *t = OPEN_BENCH(0);
    fk_registry *registries[] = {
        registry_with("float f(float x) { return x + 1.0; } float abs(float x) { return 7.0; }",
                      &t->error),
        registry_with("float f(float x) { return x * 10.0; }", &t->error)};
    fk_value *value = put(t, FLOAT_LIST(-3, 1));
    for (int i = 0; i < 3; i++) {
        fk_kernel_desc desc = {"float process() { return f(A()); }", .registry = registries[i / 2]};
        value = OP(t, "Abs", apply(t, make_kernel(t, desc, 1), FK_VALUES(value)));
    }
    result(t, value);
    assert_int_equal(run_bench(t), 2);
    ASSERT_RESULT(t, value, FLOAT_LIST(30, 30));
    close_bench(t);
    fk_registry_destroy(registries[0]);
    fk_registry_destroy(registries[1]);
}

TEST(kernels_with_other_settings_stay_apart)
{
    const fk_kernel_desc descs[] = {{TWICE, .safe = true}, {TWICE, .passes = FK_PASSES_MINIMAL}};
    for (size_t i = 0; i < COUNT_OF(descs); i++) {
        Bench *t = OPEN_BENCH(0);
        fk_kernel *kernel = make_kernel(t, descs[i], 1);
        fk_value *x = OP(t, "Neg", put(t, FLOAT_LIST(1, 2)));
        fk_value *y = result(t, apply(t, kernel, FK_VALUES(apply(t, kernel, FK_VALUES(x)))));
        assert_int_equal(run_bench(t), 2);
        ASSERT_RESULT(t, y, FLOAT_LIST(-4, -8));
        close_bench(t);
    }
}

TEST(a_group_keeps_within_the_limit_on_inputs)
{
    Bench *t = OPEN_BENCH(.limits.inputs = 4);
    fk_value *sum = put(t, FLOAT_LIST(1, -1));
    for (int i = 2; i <= 10; i++)
        sum = OP(t, "Add", sum, put(t, FLOAT_LIST(i, -i)));
    result(t, sum);
    assert_int_equal(run_bench(t), 3);
    ASSERT_RESULT(t, sum, FLOAT_LIST(55, -55));
    close_bench(t);
}

TEST(a_long_chain_is_cut_into_groups_that_share_a_program)
{
    Bench *t = OPEN_BENCH(0);
    fk_kernel *next =
        make_kernel(t, (fk_kernel_desc){.source = "float process() { return A() + 1.0; }"}, 1);
    fk_value *value = put(t, FLOAT_LIST(0, 1));
    for (int i = 0; i < 320; i++)
        value = apply(t, next, FK_VALUES(value));
    result(t, value);
    size_t compiles = fk_device_get_stats(t->device).compiles;
    assert_int_equal(run_bench(t), 10);
    assert_int_equal(fk_device_get_stats(t->device).compiles - compiles, 1);
    ASSERT_RESULT(t, value, FLOAT_LIST(320, 321));
    close_bench(t);
}

static void count_twice(const char *source, fk_layout layout, size_t draws, double expected)
{
    Bench *t = OPEN_BENCH(.limits.loop_iterations = 65535, .graph.layout = layout);
    fk_kernel *count = make_kernel(t, (fk_kernel_desc){.source = source}, 1);
    fk_kernel_set_int(count, "n", 40000, &t->error);
    fk_value *x = put(t, FLOAT_LIST(0, 1));
    fk_value *y = result(t, apply(t, count, FK_VALUES(apply(t, count, FK_VALUES(x)))));
    assert_int_equal(run_bench(t), draws);
    ASSERT_RESULT(t, y, FLOAT_LIST(expected, expected + 1));
    close_bench(t);
}

#define COUNT_TO(bound)                               \
    "uniform int n; float process() { float x = A();" \
    "for (int i = 0; i < " bound "; i++) x += 1.0; return x; }"

TEST(fused_loops_keep_within_the_budget)
{
    count_twice(COUNT_TO("100"), FK_LAYOUT_PACKED, 1, 200);
    count_twice(COUNT_TO("12000"), FK_LAYOUT_PACKED, 1, 24000);
    count_twice(COUNT_TO("40000"), FK_LAYOUT_PACKED4, 2, 80000);
    count_twice(COUNT_TO("n"), FK_LAYOUT_AUTO, 2, 80000);
}

TEST(a_draw_takes_at_most_two_nodes_with_loops)
{
    enum { USES = 6 };
    Bench *t = OPEN_BENCH(0);
    fk_kernel_desc desc = {.source = "float process() { float x = A();"
                                     "for (int i = 0; i < 100; i++) x += 1.0; return x; }"};
    fk_kernel *add_100 = make_kernel(t, desc, 1);
    fk_value *value = put(t, FLOAT_LIST(0, 5));
    for (int i = 0; i < USES; i++)
        value = apply(t, add_100, FK_VALUES(value));
    result(t, value);
    assert_int_equal(run_bench(t), USES / 2);
    ASSERT_RESULT(t, value, FLOAT_LIST(600, 605));
    close_bench(t);
}

TEST(a_group_that_the_driver_rejects_is_split)
{
    /* Eight of these arrays are more than a driver has room for; one is not. */
    enum { VECTORS = 900, USES = 8 };
    static float table[VECTORS * 4];
    for (size_t i = 0; i < VECTORS; i++)
        table[4 * i] = (float)i + 1;
    Bench *t = OPEN_BENCH(0);
    fk_kernel_desc desc = {
        .source = "uniform vec4 table[900]; float process() { return table[int(A())].x; }"};
    fk_kernel *look_up = make_kernel(t, desc, 1);
    fk_kernel_set_floats(look_up, "table", table, COUNT_OF(table), &t->error);
    fk_value *value = put(t, FLOAT_LIST(0, 500));
    for (int i = 0; i < USES; i++)
        value = apply(t, look_up, FK_VALUES(value));
    result(t, value);
    assert_in_range(run_bench(t), 2, USES);
    ASSERT_RESULT(t, value, FLOAT_LIST(USES, 500 + USES));
    close_bench(t);
}

TEST(a_kernel_of_several_outputs_takes_in_its_producers)
{
    FOR_EACH_TARGET (target) {
        Bench *t = OPEN_BENCH(.target = target, .graph.layout = FK_LAYOUT_PACKED);
        fk_kernel_desc desc = {.source =
                                   "void process(out float part, out int whole, out float u) {"
                                   "  whole = int(A()); part = fract(A()); u = 0.0; }"};
        fk_value *x = KERNEL(t, TWICE, put(t, FLOAT_LIST(0.75, 2.125, 3))), *outputs[3];
        fk_graph_kernel_many(t->graph,
                             &(fk_node_desc){make_kernel(t, desc, 1), .inputs = FK_VALUES(x)},
                             outputs, 3, &t->error);
        fk_value *part = result(t, KERNEL(t, TWICE, outputs[0]));
        result(t, outputs[1]);
        run_bench(t);
        ASSERT_CONTAINS(plan_of(t), "2 passes");
        ASSERT_RESULT(t, part, FLOAT_LIST(1, 0.5, 0));
        ASSERT_RESULT(t, outputs[1], LIST_OF(FK_TYPE_INT32, 1, 4, 6));
        close_bench(t);
    }
}

TEST(a_texel_level_kernel_gets_unpacked_tensors)
{
    static const char texels[] = "void main() { outputColor = 10.0 * texture(A, TexCoords).rrrr; }";
    Bench *t = OPEN_BENCH(.graph.layout = FK_LAYOUT_PACKED);
    fk_value *x = KERNEL(t, TWICE, put(t, counting(DIMS(2, 3))));
    fk_value *y = KERNEL(t, texels, KERNEL(t, texels, view(t, x, DIMS(3, 2), 0, (int[]){1, 3})));
    y = result(t, KERNEL(t, TWICE, y));
    assert_int_equal(run_bench(t), 5);
    ASSERT_RESULT(t, y, FLOAT_HOST(DIMS(3, 2), 400, 1600, 800, 2000, 1200, 2400));
    close_bench(t);
}

SUITE(cmocka_unit_test(an_elementwise_chain_is_one_draw), cmocka_unit_test(a_diamond_is_one_draw),
      cmocka_unit_test(conv_batch_normalization_and_clip_are_one_draw),
      cmocka_unit_test(elementwise_nodes_fold_into_matmul_and_reductions),
      cmocka_unit_test(fusion_reaches_across_a_reshape),
      cmocka_unit_test(a_kernel_that_knows_its_shape_keeps_it_after_a_reshape),
      cmocka_unit_test(a_value_is_stored_if_it_is_a_result_indexed_or_read_by_two_groups),
      cmocka_unit_test(only_cheap_work_is_repeated_for_a_broadcast),
      cmocka_unit_test(kernels_keep_their_own_registries),
      cmocka_unit_test(kernels_with_other_settings_stay_apart),
      cmocka_unit_test(a_group_keeps_within_the_limit_on_inputs),
      cmocka_unit_test(a_long_chain_is_cut_into_groups_that_share_a_program),
      cmocka_unit_test(fused_loops_keep_within_the_budget),
      cmocka_unit_test(a_draw_takes_at_most_two_nodes_with_loops),
      cmocka_unit_test(a_group_that_the_driver_rejects_is_split),
      cmocka_unit_test(a_kernel_of_several_outputs_takes_in_its_producers),
      cmocka_unit_test(a_texel_level_kernel_gets_unpacked_tensors))
