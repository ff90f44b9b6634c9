/* A prepared graph: its textures, its bindings and its parameters. */
#include "support/bench.h"

#define TWICE "float process() { return 2.0 * A(); }"
#define REVERSE "float process(int i[1]) { return A(dim_A(0) - 1 - i[0]); }"

static fk_device_stats stats(const Bench *bench)
{
    return fk_device_get_stats(bench->device);
}

static fk_tensor *tensor_of(Bench *bench, fk_layout layout, const float elements[3])
{
    fk_tensor_desc desc = {FK_SHAPE(3), .data = elements, .layout = layout};
    return fk_tensor_create(bench->device, &desc, &bench->error);
}

static void assert_holds(fk_tensor *tensor, const float expected[3])
{
    float actual[3];
    assert_true(fk_tensor_read(tensor, actual, sizeof actual, NULL));
    assert_memory_equal(actual, expected, sizeof actual);
}

TEST(textures_and_programs_are_reused_and_dead_nodes_dropped)
{
    Bench *t = OPEN_BENCH(0);
    fk_kernel *reverse = make_kernel(t, (fk_kernel_desc){.source = REVERSE}, 1);
    fk_value *value = put(t, counting(DIMS(256)));
    for (int i = 0; i < 10; i++) {
        value = apply(t, reverse, FK_VALUES(value));
        KERNEL(t, TWICE, value);
    }
    result(t, value);
    fk_device_stats before = stats(t);
    assert_int_equal(run_bench(t), 10);
    assert_int_equal(stats(t).textures_created - before.textures_created, 4);
    assert_int_equal(stats(t).compiles - before.compiles, 1);
    ASSERT_CONTAINS(plan_of(t), "10 passes; textures: 4.0 KiB");
    ASSERT_RESULT(t, value, counting(DIMS(256)));
    close_bench(t);
}

/* Leaves textures of each size full of NaN, padding included, for later nodes to be given. */
static void soil_textures(Bench *bench)
{
    const Dims shapes[] = {DIMS(2, 2), DIMS(1, 4), DIMS(4, 4), DIMS(3, 4), DIMS(3), DIMS(3, 3)};
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        Host *nans = new_host(FK_TYPE_FLOAT32, shapes[i]);
        for (size_t k = 0; k < nans->count; k++)
            nans->values[k] = NAN;
        fk_value *x = put(bench, nans);
        result(bench, OP(bench, "Add", OP(bench, "Neg", x), OP(bench, "Neg", x)));
    }
}

static Host *filled(Dims dims, double value)
{
    Host *host = new_host(FK_TYPE_FLOAT32, dims);
    for (size_t i = 0; i < host->count; i++)
        host->values[i] = value;
    return host;
}

TEST(padding_and_old_contents_never_show)
{
    static const fk_layout layouts[] = {FK_LAYOUT_PACKED, FK_LAYOUT_PACKED4};
    for (size_t i = 0; i < COUNT_OF(layouts); i++) {
        Bench *t = OPEN_BENCH(.graph = {.layout = layouts[i], .no_fusion = true});
        soil_textures(t);
        fk_value *most = result(t, OP(t, "ReduceMax", OP(t, "Neg", put(t, FLOAT_LIST(3, 1, 2)))));
        fk_value *sum = result(t, OP(t, "ReduceSum", OP(t, "Log", put(t, FLOAT_LIST(1, 1, 1)))));
        fk_value *halves =
            OP(t, "Div", put(t, filled(DIMS(3, 3), 1)), put(t, filled(DIMS(3, 3), 2)));
        fk_value *product = result(t, OP(t, "MatMul", halves, put(t, filled(DIMS(3, 1), 1))));
        for (int run = 0; run < 2; run++) {
            run_bench(t);
            ASSERT_RESULT(t, most, FLOAT_LIST(-1));
            ASSERT_RESULT(t, sum, FLOAT_LIST(0));
            ASSERT_RESULT(t, product, filled(DIMS(3, 1), 1.5));
        }
        close_bench(t);
    }
}

TEST(what_a_kernel_discards_is_zero_in_a_reused_texture)
{
    Bench *t = OPEN_BENCH(.graph = {.layout = FK_LAYOUT_UNPACKED, .no_fusion = true});
    soil_textures(t);
    fk_value *x = put(t, FLOAT_LIST(1, -2, 3));
    x = KERNEL(
        t, "void main() { outputColor = texture(A, TexCoords); if (outputColor.r < 0.0) discard; }",
        x);
    fk_value *y = result(t, KERNEL(t, TWICE, x));
    run_bench(t);
    ASSERT_RESULT(t, y, FLOAT_LIST(2, 0, 6));
    close_bench(t);
}

TEST(empty_tensors_draw_nothing)
{
    Bench *t = OPEN_BENCH(0);
    Host *empty = new_host(FK_TYPE_FLOAT32, DIMS(0, 3));
    fk_value *x = put(t, empty);
    fk_value *y = result(t, KERNEL(t, TWICE, OP(t, "Relu", x)));
    fk_value *none =
        result(t, view(t, KERNEL(t, TWICE, put(t, counting(DIMS(4)))), empty->dims, 9, NULL));
    assert_int_equal(run_bench(t), 0);
    ASSERT_RESULT(t, y, empty);
    ASSERT_RESULT(t, none, empty);
    close_bench(t);
}

TEST(a_result_may_be_an_input_a_constant_or_marked_twice)
{
    Bench *t = OPEN_BENCH(0);
    Host *host = FLOAT_LIST(1, 2, 3), *flags = as_constant(LIST_OF(FK_TYPE_BOOL, 1, 0));
    fk_value *x = result(t, put(t, host)), *constant = result(t, put(t, flags));
    fk_value *y = result(t, result(t, KERNEL(t, TWICE, x)));
    fk_value *same_x = result(t, OP(t, "Identity", x)), *same_y = result(t, OP(t, "Identity", y));
    assert_int_equal(run_bench(t), 4);
    assert_ptr_not_equal(fk_graph_tensor(t->graph, x, NULL),
                         fk_graph_tensor(t->graph, same_x, NULL));
    ASSERT_RESULT(t, x, host);
    ASSERT_RESULT(t, same_x, host);
    ASSERT_RESULT(t, constant, flags);
    ASSERT_RESULT(t, y, FLOAT_LIST(2, 4, 6));
    ASSERT_RESULT(t, same_y, FLOAT_LIST(2, 4, 6));
    close_bench(t);
}

TEST(two_tensors_can_take_turns_as_input_and_result)
{
    Bench *t = OPEN_BENCH(0);
    fk_value *x = put(t, FLOAT_LIST(0, 0, 0));
    fk_value *y = result(t, KERNEL(t, TWICE, KERNEL(t, REVERSE, x)));
    fk_tensor *pair[] = {tensor_of(t, FK_LAYOUT_AUTO, (float[]){1, 2, 3}),
                         tensor_of(t, FK_LAYOUT_AUTO, NULL)};
    fk_graph_prepare(t->graph, &t->error);
    fk_device_stats expected = stats(t);
    for (int i = 0; i < 3; i++) {
        fk_graph_bind(t->graph, x, pair[i % 2], &t->error);
        fk_graph_bind(t->graph, y, pair[1 - i % 2], &t->error);
        fk_graph_run(t->graph, &t->error);
    }
    expected.draws += 3;
    fk_device_stats actual = stats(t);
    assert_memory_equal(&actual, &expected, sizeof actual);
    assert_holds(pair[1], (float[]){24, 16, 8});

    fk_graph_bind(t->graph, y, pair[0], &t->error);
    assert_false(fk_graph_run(t->graph, &t->error));
    ASSERT_REFUSED(t, FK_ERROR_ARGUMENT, "an input and to a result");
    fk_graph_bind(t->graph, x, NULL, &t->error);
    fk_graph_bind(t->graph, y, fk_graph_tensor(t->graph, x, &t->error), &t->error);
    assert_false(fk_graph_run(t->graph, &t->error));
    ASSERT_REFUSED(t, FK_ERROR_ARGUMENT, "an input and to a result");
    close_bench(t);
    fk_tensor_destroy(pair[0]);
    fk_tensor_destroy(pair[1]);
}

TEST(a_tensor_of_another_layout_is_copied_by_a_prepared_draw)
{
    Bench *t = OPEN_BENCH(0);
    fk_value *x = put(t, FLOAT_LIST(1, 2, 3));
    fk_value *y = result(t, KERNEL(t, TWICE, x)), *z = result(t, KERNEL(t, REVERSE, y));
    assert_int_equal(run_bench(t), 2);
    fk_tensor *in = tensor_of(t, FK_LAYOUT_PACKED, NULL),
              *out = tensor_of(t, FK_LAYOUT_UNPACKED, NULL);
    fk_graph_bind(t->graph, x, in, &t->error);
    fk_graph_bind(t->graph, y, out, &t->error);
    t->hosts[0] = FLOAT_LIST(4, 5, 6);
    assert_int_equal(run_bench(t), 4);
    assert_holds(out, (float[]){8, 10, 12});
    ASSERT_RESULT(t, z, FLOAT_LIST(12, 10, 8));
    ASSERT_CONTAINS(plan_of(t), "copy from the bound float32 [3] packed f32");

    fk_graph_bind(t->graph, x, NULL, &t->error);
    fk_graph_run(t->graph, &t->error);
    assert_holds(out, (float[]){2, 4, 6});
    close_bench(t);
    fk_tensor_destroy(in);
    fk_tensor_destroy(out);
}

/* Left to itself, the graph would lay each of these out in quads. */
TEST(inputs_and_results_lie_as_the_caller_asks)
{
    const fk_layout layouts[] = {FK_LAYOUT_AUTO, FK_LAYOUT_PACKED4, FK_LAYOUT_UNPACKED};
    for (size_t i = 0; i < COUNT_OF(layouts); i++) {
        Bench *t = OPEN_BENCH(.graph.io_layout = layouts[i], .eager = true);
        Host *x = counting(DIMS(8, 7)), *sums = new_host(FK_TYPE_FLOAT32, DIMS(1, 7));
        Host *turned = new_host(FK_TYPE_FLOAT32, DIMS(7, 8));
        for (int k = 0; k < 8 * 7; k++)
            sums->values[k % 7] += turned->values[k % 7 * 8 + k / 7] = x->values[k];
        fk_value *input = put(t, x), *axes = put(t, as_constant(INT64_LIST(0)));
        fk_value *values[] = {input, result(t, OP(t, "ReduceSum", input, axes)),
                              result(t, OP(t, "Transpose", input))};
        run_bench(t);
        ASSERT_RESULT(t, values[1], sums);
        ASSERT_RESULT(t, values[2], turned);
        for (size_t k = 0; k < COUNT_OF(values); k++) {
            fk_layout own = fk_tensor_spec(fk_graph_tensor(t->graph, values[k], NULL))->layout;
            assert_true(layouts[i] ? own == layouts[i] : own >= FK_LAYOUT_INTERNAL);
        }
        close_bench(t);
    }
}

TEST(a_bound_tensor_keeps_its_layout_when_other_kernels_use_it)
{
    Bench *t = OPEN_BENCH(0);
    fk_value *x = put(t, FLOAT_LIST(0, 0, 0)), *y = result(t, KERNEL(t, TWICE, x));
    fk_tensor *in = tensor_of(t, FK_LAYOUT_AUTO, (float[]){1, 2, 3});
    fk_graph_bind(t->graph, x, in, &t->error);
    fk_kernel_desc desc = {.source = "void main() { outputColor = texture(A, TexCoords); }"};
    fk_kernel *texels = make_kernel(t, desc, 1);
    for (int round = 0; round < 2; round++) {
        fk_graph_run(t->graph, &t->error);
        fk_tensor *from = round ? fk_graph_tensor(t->graph, y, &t->error) : in;
        fk_tensor *copy =
            fk_kernel_run(texels, &(fk_run_desc){.inputs = FK_TENSORS(from)}, &t->error);
        assert_holds(copy, round ? (float[]){2, 4, 6} : (float[]){1, 2, 3});
        fk_tensor_destroy(copy);
    }
    close_bench(t);
    fk_tensor_destroy(in);
}

TEST(a_binding_must_suit_its_value)
{
    Bench *t = OPEN_BENCH(0);
    fk_value *pair = put(t, FLOAT_LIST(1, 2)), *ints = put(t, INT64_LIST(1, 2, 3));
    fk_value *inner = KERNEL(t, TWICE, pair), *y = result(t, KERNEL(t, TWICE, inner));
    fk_tensor *tensor = tensor_of(t, FK_LAYOUT_AUTO, NULL);
    assert_false(fk_graph_bind(t->graph, pair, tensor, &t->error));
    ASSERT_REFUSED(t, FK_ERROR_SHAPE, "shape [3], but the value has [2]");
    assert_false(fk_graph_bind(t->graph, ints, tensor, &t->error));
    ASSERT_REFUSED(t, FK_ERROR_TYPE, "needs int32");
    assert_null(fk_graph_tensor(t->graph, inner, &t->error));
    ASSERT_REFUSED(t, FK_ERROR_ARGUMENT, "neither an input nor a result");
    run_bench(t);
    ASSERT_RESULT(t, y, FLOAT_LIST(4, 8));
    close_bench(t);
    fk_tensor_destroy(tensor);
}

TEST(each_run_takes_the_parameters_of_each_fused_kernel)
{
    static const char source[] = "struct Line { float slope, shift; }; uniform Line line;"
                                 "float process() { return line.slope * A() + line.shift; }";
    Bench *t = OPEN_BENCH(0);
    fk_kernel *first = make_kernel(t, (fk_kernel_desc){source, .name = "first"}, 1);
    fk_kernel *second = make_kernel(t, (fk_kernel_desc){source, .name = "second"}, 1);
    fk_value *x = put(t, FLOAT_LIST(1, 2));
    fk_value *y = result(t, apply(t, second, FK_VALUES(apply(t, first, FK_VALUES(x)))));
    fk_value *z = result(t, apply(t, first, FK_VALUES(apply(t, second, FK_VALUES(x)))));
    fk_kernel_set_float(second, "line.slope", 10, &t->error);
    fk_kernel_set_float(second, "line.shift", 0, &t->error);
    fk_kernel_set_float(first, "line.slope", 1, &t->error);
    assert_false(fk_graph_run(t->graph, &t->error));
    ASSERT_REFUSED(t, FK_ERROR_PARAMETER, "first: parameter 'line.shift' (float) is not set");
    for (int run = 2; run < 6; run++) {
        int shift = run / 2;
        if (run % 2 == 0)
            fk_kernel_set_float(first, "line.shift", (float)shift, &t->error);
        assert_int_equal(run_bench(t), 2);
        ASSERT_RESULT(t, y, FLOAT_LIST(10 + 10 * shift, 20 + 10 * shift));
        ASSERT_RESULT(t, z, FLOAT_LIST(10 + shift, 20 + shift));
    }
    close_bench(t);
}

TEST(a_checked_kernel_reports_its_faults)
{
    Bench *t = OPEN_BENCH(0);
    fk_kernel_desc desc = {"uniform int k;\nfloat process(int i[1]) { return A(i[0] * k); }",
                           .check = true};
    fk_kernel *kernel = make_kernel(t, desc, 1);
    fk_value *x = view(t, OP(t, "Neg", put(t, counting(DIMS(6)))), DIMS(3), 1, NULL);
    fk_value *y = result(t, OP(t, "Neg", apply(t, kernel, FK_VALUES(x))));
    fk_graph_prepare(t->graph, &t->error);
    write_host(t->graph, t->inputs[0], t->hosts[0], &t->error);
    fk_kernel_set_int(kernel, "k", 2, &t->error);
    assert_false(fk_graph_run(t->graph, &t->error));
    ASSERT_ERROR(&t->error, FK_ERROR_CHECK, 2, NULL);
    t->error = (fk_error){0};
    fk_kernel_set_int(kernel, "k", 1, &t->error);
    fk_graph_run(t->graph, &t->error);
    ASSERT_RESULT(t, y, FLOAT_LIST(2, 3, 4));
    close_bench(t);
}

TEST(partial_results_keep_full_precision)
{
    enum { COUNT = 1 << 17 };
    Bench *t = OPEN_BENCH(.limits.loop_iterations = 65535, .graph.storage = FK_STORAGE_F16);
    Host *x = filled(DIMS(COUNT), 32768);
    for (size_t i = 0; i < COUNT / 2; i++)
        x->values[i] = -32768;
    fk_value *y = result(t, OP(t, "ReduceSum", put(t, x)));
    assert_true(run_bench(t) > 1);
    ASSERT_CONTAINS(plan_of(t), " f32 along axis 0, tuned\n2. ");
    ASSERT_CONTAINS(plan_of(t), " f16 along axis 0, tuned, with a checker\n");
    ASSERT_RESULT(t, y, FLOAT_LIST(0));
    close_bench(t);
}

TEST(a_picture_takes_the_storage_that_is_asked_for)
{
    Bench *t = OPEN_BENCH(.target = FK_TARGET_ES100, .limits.no_float_textures = true,
                          .graph = {FK_LAYOUT_IMAGE, FK_STORAGE_UNORM8});
    fk_value *x = put(t, FLOAT_HOST(DIMS(1, 2, 3), 0, 0.2, 0.4, 0.6, 0.8, 1));
    fk_value *y = result(t, OP(t, "Sub", OP(t, "Mul", x, put(t, as_constant(FLOAT_LIST(3)))),
                               put(t, as_constant(FLOAT_LIST(1)))));
    assert_int_equal(run_bench(t), 1);
    ASSERT_CONTAINS(plan_of(t), "[1, 2, 3] image unorm8");
    ASSERT_RESULT(t, y, FLOAT_HOST(DIMS(1, 2, 3), 0, 0, 0.2, 0.8, 1, 1));
    close_bench(t);
}

TEST(the_plan_shows_shaders_and_times)
{
    Bench *t = OPEN_BENCH(.target = FK_TARGET_ES100, .limits.no_float_textures = true,
                          .graph = {FK_LAYOUT_PACKED, FK_STORAGE_F32});
    fk_op_desc relu = {"Relu", .inputs = FK_VALUES(put(t, FLOAT_LIST(-1, 2))), .name = "gate"};
    fk_value *y = result(t, KERNEL(t, REVERSE, fk_graph_op(t->graph, &relu, &t->error)));
    run_bench(t);
    ASSERT_RESULT(t, y, FLOAT_LIST(2, 0));
    ASSERT_CONTAINS(plan_of(t), "1. Relu 'gate' -> float32 [2] unpacked f32-in-rgba8\n2. kernel");
    ASSERT_LACKS(plan_of(t), "void main");
    const char *plan = fk_graph_plan(t->graph, &(fk_plan_desc){true, true}, &t->error);
    ASSERT_CONTAINS(plan, " ms\n");
    ASSERT_CONTAINS(plan, "void main");
    close_bench(t);
}

SUITE(cmocka_unit_test(inputs_and_results_lie_as_the_caller_asks),
      cmocka_unit_test(textures_and_programs_are_reused_and_dead_nodes_dropped),
      cmocka_unit_test(padding_and_old_contents_never_show),
      cmocka_unit_test(what_a_kernel_discards_is_zero_in_a_reused_texture),
      cmocka_unit_test(empty_tensors_draw_nothing),
      cmocka_unit_test(a_result_may_be_an_input_a_constant_or_marked_twice),
      cmocka_unit_test(two_tensors_can_take_turns_as_input_and_result),
      cmocka_unit_test(a_tensor_of_another_layout_is_copied_by_a_prepared_draw),
      cmocka_unit_test(a_bound_tensor_keeps_its_layout_when_other_kernels_use_it),
      cmocka_unit_test(a_binding_must_suit_its_value),
      cmocka_unit_test(each_run_takes_the_parameters_of_each_fused_kernel),
      cmocka_unit_test(a_checked_kernel_reports_its_faults),
      cmocka_unit_test(partial_results_keep_full_precision),
      cmocka_unit_test(a_picture_takes_the_storage_that_is_asked_for),
      cmocka_unit_test(the_plan_shows_shaders_and_times))
