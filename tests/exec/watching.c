/* Looking for faults over many runs: what it costs, and that no fault gets lost. */
#include "support/bench.h"

enum { COUNT = 6 };

typedef struct Rig {
    fk_device *device;
    fk_kernel *kernel;
    fk_tensor *a, *b, *out;
    fk_error error;
} Rig;

/* A holds 0, 10, 20 and so on, and B the ints 0, 1, 2. */
static Rig open_rig(fk_target target, const char *source)
{
    Rig rig = {.device = test_device(target)};
    fk_tensor_desc desc = {.shape = FK_SHAPE(COUNT), .data = (float[]){0, 10, 20, 30, 40, 50}};
    rig.a = fk_tensor_create(rig.device, &desc, &rig.error);
    rig.out = fk_tensor_create(rig.device, &desc, &rig.error);
    desc.dtype = FK_INT32;
    desc.data = (int32_t[]){0, 1, 2, 3, 4, 5};
    rig.b = fk_tensor_create(rig.device, &desc, &rig.error);
    rig.kernel = fk_kernel_create(
        rig.device, &(fk_kernel_desc){.source = source, .inputs = FK_NAMES("A", "B")}, &rig.error);
    ASSERT_OK(&rig.error);
    return rig;
}

static void close_rig(Rig *rig)
{
    fk_kernel_destroy(rig->kernel);
    fk_tensor_destroy(rig->a);
    fk_tensor_destroy(rig->b);
    fk_tensor_destroy(rig->out);
    fk_device_finish(rig->device, &rig->error);
    ASSERT_OK(&rig->error);
}

/* Returns what the run has added to the device's totals. */
static fk_device_stats run(Rig *rig)
{
    fk_device_stats before = fk_device_get_stats(rig->device);
    fk_kernel_run_into(rig->kernel,
                       &(fk_run_desc){FK_TENSORS(rig->a, rig->b), .outputs = FK_TENSORS(rig->out)},
                       &rig->error);
    ASSERT_OK(&rig->error);
    fk_device_stats after = fk_device_get_stats(rig->device);
    return (fk_device_stats){.generations = after.generations - before.generations,
                             .compiles = after.compiles - before.compiles,
                             .draws = after.draws - before.draws,
                             .textures_created = after.textures_created - before.textures_created,
                             .bytes_read = after.bytes_read - before.bytes_read};
}

static void set_last_index(Rig *rig, int32_t index)
{
    fk_tensor_write(rig->b, (int32_t[]){0, 1, 2, 3, 4, index}, COUNT * sizeof index, &rig->error);
}

static void expect_fault(Rig *rig, const char *text)
{
    assert_false(fk_device_finish(rig->device, &rig->error));
    ASSERT_ERROR(&rig->error, FK_ERROR_CHECK, 1, text);
    rig->error = (fk_error){0};
}

static const char GATHER[] = "float process() { return A(B()); }";

TEST(a_run_only_draws)
{
    FOR_EACH_TARGET (target) {
        Rig rig = open_rig(target, GATHER);
        run(&rig);
        for (int i = 0; i < 300; i++) {
            fk_device_stats cost = run(&rig);
            assert_in_range(cost.draws, 2, 3);
            assert_int_equal(cost.generations + cost.compiles + cost.textures_created, 0);
            assert_int_equal(cost.bytes_read, 0);
        }
        close_rig(&rig);
    }
}

TEST(a_fault_outlasts_later_runs_its_inputs_and_its_kernel)
{
    FOR_EACH_TARGET (target) {
        Rig rig = open_rig(target, GATHER);
        set_last_index(&rig, 77);
        run(&rig);
        set_last_index(&rig, 5);
        for (int i = 0; i < 300; i++)
            run(&rig);
        fk_kernel_destroy(rig.kernel);
        fk_tensor_destroy(rig.b);
        rig.kernel = NULL;
        rig.b = NULL;
        float values[COUNT];
        assert_false(fk_tensor_read(rig.out, values, sizeof values, &rig.error));
        ASSERT_ERROR(&rig.error, FK_ERROR_CHECK, 1, "A(77) is outside [6], computing output [5]");
        rig.error = (fk_error){0};
        close_rig(&rig);
    }
}

TEST(a_fault_is_told_once_and_the_device_goes_on)
{
    FOR_EACH_TARGET (target) {
        Rig rig = open_rig(target, GATHER);
        for (int32_t index = 6; index < 9; index++) {
            set_last_index(&rig, index);
            run(&rig);
            expect_fault(&rig, test_format("A(%d) is outside", (int)index));
            set_last_index(&rig, 2);
            run(&rig);
            float values[COUNT];
            assert_true(fk_tensor_read(rig.out, values, sizeof values, &rig.error));
            assert_true(values[COUNT - 1] == 20);
        }
        close_rig(&rig);
    }
}

TEST(kernels_that_come_and_go_leave_their_fault_and_no_textures)
{
    FOR_EACH_TARGET (target) {
        Rig rig = open_rig(target, GATHER);
        size_t bytes = 0;
        for (int i = 0; i < 200; i++) {
            set_last_index(&rig, i == 3 ? -9 : 0);
            run(&rig);
            fk_kernel_destroy(rig.kernel);
            rig.kernel = fk_kernel_create(
                rig.device, &(fk_kernel_desc){.source = GATHER, .inputs = FK_NAMES("A", "B")},
                &rig.error);
            size_t now = fk_device_get_stats(rig.device).texture_bytes;
            assert_true(i < 100 || now <= bytes);
            bytes = now > bytes ? now : bytes;
        }
        expect_fault(&rig, "A(-9) is outside");
        close_rig(&rig);
    }
}

TEST(what_depends_on_position_is_looked_at_once_unless_it_is_wrong)
{
    FOR_EACH_TARGET (target) {
        Rig rig = open_rig(target, "float process(int i[1]) { return A(i[0] - i[0] / 2 * 2); }");
        assert_true(run(&rig).draws > 1);
        assert_int_equal(run(&rig).draws, 1);
        assert_true(fk_device_finish(rig.device, &rig.error));
        assert_int_equal(run(&rig).draws, 1);
        close_rig(&rig);

        rig = open_rig(target, "float process(int i[1]) { return A(i[0] * (5 - i[0])); }");
        for (int i = 0; i < 3; i++) {
            run(&rig);
            expect_fault(&rig, "A(6) is outside [6], computing output [2]");
        }
        close_rig(&rig);
    }
}

TEST(parameters_are_bounded_on_the_host)
{
    FOR_EACH_TARGET (target) {
        Rig rig = open_rig(target, "uniform ivec2 n; uniform float t;"
                                   "float process() { return A(n.y / 100) * t + A(); }");
        for (int step = 0; step <= 600; step++) {
            fk_kernel_set_ints(rig.kernel, "n", (int32_t[]){-step, step}, 2, &rig.error);
            fk_kernel_set_float(rig.kernel, "t", 0.37f * (float)step, &rig.error);
            assert_int_equal(run(&rig).draws > 1, step == 600);
        }
        expect_fault(&rig, "A(6) is outside [6], computing output [0]");
        run(&rig);
        expect_fault(&rig, "A(6) is outside");
        close_rig(&rig);
    }
}

TEST(a_loop_to_a_parameter_needs_no_checker)
{
    for (fk_target target = FK_TARGET_ES300; target <= last_target(); target++) {
        Rig rig = open_rig(target, "uniform int n; float process() { float x = A();"
                                   "  for (int i = 0; i < n && x < 1e6; i++) x *= 1.5;"
                                   "  return x; }");
        fk_kernel_set_int(rig.kernel, "n", 1, &rig.error);
        run(&rig);
        for (int n = 1; n < 60000; n *= 3) {
            fk_kernel_set_int(rig.kernel, "n", n, &rig.error);
            assert_int_equal(run(&rig).compiles, 0);
        }
        close_rig(&rig);
    }
}

/* Graphs ------------------------------------------------------------------------------------- */

static void expect_graph_fault(Bench *t, int line, const char *text)
{
    run_bench(t);
    fk_device_finish(t->device, &t->error);
    ASSERT_ERROR(&t->error, FK_ERROR_CHECK, line, text);
    t->error = (fk_error){0};
}

TEST(a_kernel_that_is_fused_with_operators_keeps_its_line)
{
    FOR_EACH_TARGET (target) {
        Bench *t = OPEN_BENCH(.target = target);
        fk_value *table = put(t, FLOAT_LIST(1, 2, 3));
        fk_value *places = OP(t, "Neg", put(t, FLOAT_LIST(0, -2, -3)));
        result(t,
               OP(t, "Relu", KERNEL(t, "float process() {\nreturn A(int(B())); }", table, places)));
        expect_graph_fault(t, 2, "A(3) is outside [3], computing output [2]");
        ASSERT_CONTAINS(plan_of(t), "1 pass");
        close_bench(t);
    }
}

TEST(a_fault_in_a_constant_fails_the_preparation)
{
    Bench *t = OPEN_BENCH(.target = FK_TARGET_ES100);
    fk_value *constant = put(t, as_constant(FLOAT_LIST(1, 5)));
    fk_value *looked_up = KERNEL(t, "float process() { return A(int(A())); }", constant);
    result(t, OP(t, "Add", looked_up, put(t, FLOAT_LIST(1, 2))));
    assert_false(fk_graph_prepare(t->graph, &t->error));
    ASSERT_REFUSED(t, FK_ERROR_CHECK, "A(5) is outside [2], computing output [1]");
    close_bench(t);
}

TEST(a_tuned_operator_names_the_element_that_leaves_f16)
{
    enum { ROWS = 37, DEPTH = 16, COLUMNS = 22 };
    FOR_EACH_TARGET (target) {
        for (int unchecked = 0; unchecked < 2; unchecked++) {
            Bench *t = OPEN_BENCH(.target = target,
                                  .graph = {.storage = FK_STORAGE_F16, .unchecked = unchecked});
            Host *a = new_host(FK_TYPE_FLOAT32, DIMS(ROWS, DEPTH));
            Host *b = new_host(FK_TYPE_FLOAT32, DIMS(DEPTH, COLUMNS));
            a->values[35 * DEPTH + 3] = b->values[3 * COLUMNS + 18] = 300;
            result(t, OP(t, "MatMul", put(t, a), put(t, b)));
            if (unchecked)
                assert_true(run_bench(t) && fk_device_finish(t->device, &t->error));
            else
                expect_graph_fault(t, 0,
                                   "MatMul: a result is beyond 65504, the most that storage "
                                   "f16 holds, computing output [35, 18]");
            close_bench(t);
        }
    }
}

TEST(a_bound_tensor_in_f16_is_looked_after)
{
    Bench *t = OPEN_BENCH(.target = FK_TARGET_ES100);
    fk_value *y = result(t, OP(t, "Exp", put(t, FLOAT_LIST(1, 12))));
    fk_tensor *half = fk_tensor_create(
        t->device, &(fk_tensor_desc){.shape = FK_SHAPE(2), .storage = FK_STORAGE_F16}, &t->error);
    fk_graph_bind(t->graph, y, half, &t->error);
    expect_graph_fault(t, 0, "storage f16 holds, computing output [1]");
    close_bench(t);
    fk_tensor_destroy(half);
}

SUITE(cmocka_unit_test(a_run_only_draws),
      cmocka_unit_test(a_fault_outlasts_later_runs_its_inputs_and_its_kernel),
      cmocka_unit_test(a_fault_is_told_once_and_the_device_goes_on),
      cmocka_unit_test(kernels_that_come_and_go_leave_their_fault_and_no_textures),
      cmocka_unit_test(what_depends_on_position_is_looked_at_once_unless_it_is_wrong),
      cmocka_unit_test(parameters_are_bounded_on_the_host),
      cmocka_unit_test(a_loop_to_a_parameter_needs_no_checker),
      cmocka_unit_test(a_kernel_that_is_fused_with_operators_keeps_its_line),
      cmocka_unit_test(a_fault_in_a_constant_fails_the_preparation),
      cmocka_unit_test(a_tuned_operator_names_the_element_that_leaves_f16),
      cmocka_unit_test(a_bound_tensor_in_f16_is_looked_after))
