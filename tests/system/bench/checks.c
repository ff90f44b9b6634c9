/* A wrong result gives the benchmark no figure. */
#include "bench.h"
#include "support/support.h"

static fk_status time_as_add(const char *source)
{
    Workload add = {.op = OP_ADD, .inputs = {{{5, 7}}, {{5, 7}}}, .source = source};
    Figures figures;
    fk_error error = {0};
    bool timed = time_workload(&add, &(Settings){.budget_ms = 1}, &figures, &error);
    assert_int_equal(timed, error.status == FK_OK);
    return error.status;
}

TEST(times_only_a_right_kernel)
{
    assert_int_equal(time_as_add("float process() { return A() + B(); }"), FK_OK);
    assert_int_equal(time_as_add("float process(int i[2]) {"
                                 "  return A() + B() + (i[0] == 4 && i[1] == 6 ? 1e-4 : 0.0);"
                                 "}"),
                     FK_ERROR_CHECK);
}

TEST(finds_one_wrong_element_in_any_workload)
{
    for (const Workload *workload = workloads; workload < workloads + workload_count; workload++) {
        if (workload->group != GROUP_PEERS)
            continue;
        size_t count = count_of(result_dims(workload));
        float *result = test_memory(count * sizeof *result);
        double *expected = test_memory(count * sizeof *expected);
        expected[count - 1] = result[count - 1] = 1;
        assert_true(check_result(workload, result, expected, NULL));
        const float wrong[] = {1.0002f, 0, NAN, INFINITY};
        for (size_t i = 0; i < COUNT_OF(wrong); i++) {
            result[count - 1] = wrong[i];
            assert_false(check_result(workload, result, expected, NULL));
        }
    }
}

SUITE(cmocka_unit_test(times_only_a_right_kernel),
      cmocka_unit_test(finds_one_wrong_element_in_any_workload))
