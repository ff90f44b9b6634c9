/* A graph keeps each int8 and uint8 in a byte. */
#include "support/bench.h"

TEST(inputs_results_constants_and_values_between_passes_take_a_byte_each)
{
    FOR_EACH_TARGET (target) {
        Bench *t = OPEN_BENCH(.target = target, .graph.no_fusion = true);
        Host *x = random_host(FK_TYPE_INT8, DIMS(64, 64), -128, 127);
        Host *w = as_constant(random_host(FK_TYPE_INT8, DIMS(64, 64), -128, 127));
        Host *one = as_constant(HOST(FK_TYPE_FLOAT32, SCALAR_DIMS, 1));
        fk_value *scale = put(t, one), *left = put(t, x);
        fk_value *sum = OP(t, "Add", OP(t, "DequantizeLinear", left, scale),
                           OP(t, "DequantizeLinear", put(t, w), scale));
        fk_value *bytes = OP(t, "QuantizeLinear", sum, scale);
        fk_value *y = result(t, OP(t, "Transpose", bytes));
        run_bench(t);
        Host *expected = new_host(FK_TYPE_UINT8, x->dims);
        for (size_t i = 0; i < x->count; i++)
            expected->values[i % 64 * 64 + i / 64] = fmax(x->values[i] + w->values[i], 0);
        ASSERT_RESULT(t, y, expected);
        ASSERT_CONTAINS(plan_of(t), "QuantizeLinear -> int32 [64, 64] packed4 u8\n");
        ASSERT_CONTAINS(plan_of(t), "inputs and results 8.0 KiB");
        ASSERT_LACKS(plan_of(t), "checker");
        close_bench(t);

        t = OPEN_BENCH(.target = target);
        result(t, OP(t, "Max", put(t, x), put(t, w)));
        ASSERT_CONTAINS(plan_of(t), "constants 4.0 KiB");
        close_bench(t);
    }
}

TEST(a_result_is_stored_as_its_own_type_and_not_as_its_base)
{
    Bench *t = OPEN_BENCH(.target = last_target());
    fk_value *bytes = OP(t, "Neg", put(t, LIST_OF(FK_TYPE_INT8, 1, -128)));
    fk_value *wide = result(t, OP(t, "CastLike", bytes, put(t, LIST_OF(FK_TYPE_INT32, 0))));
    result(t, bytes);
    run_bench(t);
    ASSERT_RESULT(t, wide, LIST_OF(FK_TYPE_INT32, -1, -128));
    ASSERT_RESULT(t, bytes, LIST_OF(FK_TYPE_INT8, -1, -128));
    assert_int_equal(fk_tensor_spec(fk_graph_tensor(t->graph, bytes, NULL))->storage,
                     FK_STORAGE_I8);
    assert_int_not_equal(fk_tensor_spec(fk_graph_tensor(t->graph, wide, NULL))->storage,
                         FK_STORAGE_I8);
    close_bench(t);
}

TEST(an_input_that_does_not_fit_is_an_error)
{
    FOR_EACH_TARGET (target) {
        Bench *t = OPEN_BENCH(.target = target);
        fk_value *x = put(t, LIST_OF(FK_TYPE_UINT8, 0, 0));
        fk_value *y = result(t, KERNEL(t, "int process() { return A() + 1; }", x));
        int32_t numbers[] = {255, 256};
        fk_tensor_write(fk_graph_tensor(t->graph, x, NULL), numbers, sizeof numbers, &t->error);
        ASSERT_REFUSED(t, FK_ERROR_LIMIT, "is 256, but storage u8 holds only 0 to 255");

        fk_tensor *own = fk_tensor_create(
            t->device, &(fk_tensor_desc){FK_SHAPE(2), FK_INT32, .data = numbers}, NULL);
        fk_graph_bind(t->graph, x, own, &t->error);
        fk_graph_run(t->graph, &t->error);
        fk_device_finish(t->device, &t->error);
        ASSERT_REFUSED(t, FK_ERROR_CHECK, "outside 0 to 255");

        numbers[1] = 7;
        fk_tensor_write(own, numbers, sizeof numbers, &t->error);
        fk_graph_run(t->graph, &t->error);
        ASSERT_RESULT(t, y, LIST_OF(FK_TYPE_INT32, 256, 8));
        close_bench(t);
        fk_tensor_destroy(own);
    }
}

SUITE(cmocka_unit_test(inputs_results_constants_and_values_between_passes_take_a_byte_each),
      cmocka_unit_test(a_result_is_stored_as_its_own_type_and_not_as_its_base),
      cmocka_unit_test(an_input_that_does_not_fit_is_an_error))
