/* Adding to a graph: what is refused, and that a refusal leaves the graph usable. */
#include <stdlib.h>

#include "support/bench.h"

static void refuse(Bench *bench, fk_op_desc desc, fk_status status, const char *text)
{
    assert_null(fk_graph_op(bench->graph, &desc, &bench->error));
    ASSERT_REFUSED(bench, status, text);
}

static void assert_still_works(Bench *bench, fk_value *one_two)
{
    fk_value *y = result(bench, OP(bench, "Neg", one_two));
    assert_int_equal(run_bench(bench), 1);
    ASSERT_RESULT(bench, y, FLOAT_LIST(-1, -2));
    close_bench(bench);
}

TEST(wrong_operators_are_refused_by_name)
{
    Bench *t = OPEN_BENCH(0), *other = OPEN_BENCH(0);
    fk_value *x = put(t, FLOAT_LIST(1, 2)), *three = put(t, counting(DIMS(3))), *outputs[2];
    refuse(t, (fk_op_desc){.type = "Teleport"}, FK_ERROR_UNSUPPORTED,
           "Teleport: there is no such operator");
    refuse(t, (fk_op_desc){.type = "sigmod"}, FK_ERROR_UNSUPPORTED, "did you mean Sigmoid?");
    refuse(t, (fk_op_desc){"Relu", 27, .inputs = FK_VALUES(x)}, FK_ERROR_UNSUPPORTED, "opset 27");
    refuse(t, (fk_op_desc){"Erf", 8, .inputs = FK_VALUES(x)}, FK_ERROR_UNSUPPORTED, "only 9 to 26");
    refuse(t, (fk_op_desc){"Add", .inputs = FK_VALUES(x)}, FK_ERROR_ARGUMENT, "takes 2 inputs");
    refuse(t, (fk_op_desc){"Add", .inputs = FK_VALUES(NULL, x)}, FK_ERROR_ARGUMENT, "input 0");
    refuse(t, (fk_op_desc){"Add", .inputs = FK_VALUES(x, three), .name = "sum"}, FK_ERROR_SHAPE,
           "Add 'sum': shapes [2] and [3] do not broadcast");
    refuse(t, (fk_op_desc){"Relu", .inputs = FK_VALUES(put(other, counting(DIMS(2))))},
           FK_ERROR_ARGUMENT, "another graph");
    fk_graph_op_many(t->graph, &(fk_op_desc){"Relu", .inputs = FK_VALUES(x)}, outputs, 2,
                     &t->error);
    ASSERT_REFUSED(t, FK_ERROR_UNSUPPORTED, "Relu: output 1");
    close_bench(other);
    assert_still_works(t, x);
}

TEST(wrong_attributes_are_refused_by_name)
{
    const struct {
        fk_attribute attributes[2];
        fk_status status;
        const char *text;
    } cases[] = {
        {{{"beta", FK_FLOATS(1)}}, FK_ERROR_UNSUPPORTED, "Elu: there is no attribute 'beta'"},
        {{{"alpha", FK_FLOATS(1, 2)}}, FK_ERROR_ARGUMENT, "'alpha' must be one number"},
        {{{"alpha", .text = "1"}}, FK_ERROR_ARGUMENT, "'alpha' must be"},
        {{{"alpha", .count = 1}}, FK_ERROR_ARGUMENT, "'alpha' has a wrong count"},
        {{{"alpha", .text = "1", .count = 1}}, FK_ERROR_ARGUMENT, "'alpha' has a wrong count"},
        {{{"alpha", .ints = (int64_t[]){1}}}, FK_ERROR_ARGUMENT, "has ints, but no count"},
        {{{"alpha", .floats = (float[]){1}}}, FK_ERROR_ARGUMENT, "has floats, but no count"},
        {{{.name = "alpha"}}, FK_ERROR_ARGUMENT, "'alpha' must be one number"},
        {{{"alpha", FK_INTS(1), .text = "1"}}, FK_ERROR_ARGUMENT, "several kinds"},
        {{{"alpha", FK_INTS(1)}, {"alpha", FK_INTS(2)}}, FK_ERROR_ARGUMENT, "given twice"},
        {{{NULL, FK_INTS(1)}}, FK_ERROR_ARGUMENT, "has no name"},
    };
    Bench *t = OPEN_BENCH(0);
    fk_value *x = put(t, FLOAT_LIST(1, 2));
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        refuse(t,
               (fk_op_desc){"Elu", .inputs = FK_VALUES(x), .attributes = cases[i].attributes,
                            .attribute_count = cases[i].attributes[1].name ? 2 : 1},
               cases[i].status, cases[i].text);
    assert_still_works(t, x);
}

TEST(a_list_needs_both_its_pointer_and_its_count)
{
    Bench *t = OPEN_BENCH(0);
    fk_value *x = put(t, FLOAT_LIST(1, 2));
    const fk_status status = FK_ERROR_ARGUMENT;
    fk_attribute alpha = {"alpha", FK_FLOATS(2)};
    refuse(t, (fk_op_desc){"Elu", .inputs = FK_VALUES(x), .attributes = &alpha}, status,
           "'attribute_count' is 0");
    refuse(t, (fk_op_desc){"Elu", .inputs = FK_VALUES(x), .attribute_count = 1}, status, "is NULL");
    refuse(t, (fk_op_desc){"Elu", .inputs.items = &x}, status, "no count");
    refuse(t, (fk_op_desc){"Elu", .inputs.count = 1}, status, "is NULL");

    fk_kernel *one =
        make_kernel(t, (fk_kernel_desc){.source = "float process() { return 1.; }"}, 0);
    fk_graph_kernel(t->graph, &(fk_node_desc){one, .inputs.items = &x}, &t->error);
    ASSERT_REFUSED(t, status, "no count");
    fk_graph_kernel(t->graph, &(fk_node_desc){one, .inputs.count = 1}, &t->error);
    ASSERT_REFUSED(t, status, "has 0 inputs");
    fk_graph_kernel(t->graph, &(fk_node_desc){one, .shape.rank = 1}, &t->error);
    ASSERT_REFUSED(t, FK_ERROR_SHAPE, "no shape");
    fk_graph_view(t->graph, x, &(fk_view){.shape.rank = 1}, &t->error);
    ASSERT_REFUSED(t, FK_ERROR_SHAPE, "no shape");
    assert_still_works(t, x);
}

TEST(a_name_alone_is_an_empty_list)
{
    EXPECT_OP("Constant", .attributes = {{.name = "value_ints"}},
              .outputs = {new_host(FK_TYPE_INT64, DIMS(0))});
}

TEST(wrong_values_are_refused)
{
    Bench *t = OPEN_BENCH(0);
    fk_graph_input(t->graph, &(fk_value_desc){.name = "x"}, &t->error);
    ASSERT_REFUSED(t, FK_ERROR_SHAPE, "x: no shape");
    fk_graph_input(t->graph, &(fk_value_desc){.shape = FK_SHAPE(2, -1)}, &t->error);
    ASSERT_REFUSED(t, FK_ERROR_SHAPE, "negative");
    fk_graph_input(t->graph, &(fk_value_desc){.shape = FK_SHAPE(1, 1, 1, 1, 1, 1, 1, 1, 1)},
                   &t->error);
    ASSERT_REFUSED(t, FK_ERROR_SHAPE, "rank 9");
    fk_graph_input(t->graph, &(fk_value_desc){FK_SHAPE(1), .data = &(float){1}}, &t->error);
    ASSERT_REFUSED(t, FK_ERROR_ARGUMENT, "takes no data");
    fk_graph_constant(t->graph, &(fk_value_desc){.shape = FK_SHAPE(1)}, &t->error);
    ASSERT_REFUSED(t, FK_ERROR_ARGUMENT, "needs its data");
    fk_graph_output(t->graph, NULL, &t->error);
    ASSERT_REFUSED(t, FK_ERROR_ARGUMENT, "is NULL");
    fk_graph_prepare(t->graph, &t->error);
    ASSERT_REFUSED(t, FK_ERROR_ARGUMENT, "no result");
    assert_still_works(t, put(t, FLOAT_LIST(1, 2)));
}

TEST(a_kernels_faults_show_when_it_is_added)
{
    Bench *t = OPEN_BENCH(0);
    fk_value *x = put(t, FLOAT_LIST(1, 2));
    assert_null(KERNEL(t, "float process() {\n return B(); }", x));
    ASSERT_ERROR(&t->error, FK_ERROR_LINK, 2, "'B'");
    t->error = (fk_error){0};
    assert_null(KERNEL(t, "void process(out float a, out float b) { a = b = A(); }", x));
    ASSERT_REFUSED(t, FK_ERROR_ARGUMENT, "room for 1 output, but the kernel has 2");
    assert_null(apply(t, t->kernels[0], FK_VALUES(x, x)));
    ASSERT_REFUSED(t, FK_ERROR_ARGUMENT, "has 1 input, but is given 2");
    assert_still_works(t, x);
}

TEST(a_prepared_graph_takes_nothing_more)
{
    Bench *t = OPEN_BENCH(0);
    fk_value *x = result(t, put(t, FLOAT_LIST(1, 2)));
    fk_graph_prepare(t->graph, &t->error);
    assert_null(OP(t, "Neg", x));
    ASSERT_REFUSED(t, FK_ERROR_ARGUMENT, "is prepared");
    ASSERT_RESULT(t, x, FLOAT_LIST(0, 0));
    close_bench(t);
}

TEST(the_operators_are_listed_in_order_and_once)
{
    fk_op_info info, previous = {.type = ""};
    size_t count = 0;
    for (; fk_op_get_info(count, &info); count++, previous = info) {
        assert_true(strcmp(previous.type, info.type) < 0);
        assert_in_range(info.first_opset, 1, info.last_opset);
        fk_op_info found;
        assert_true(fk_op_find_info(info.type, &found));
        assert_true(found.type == info.type && found.constant_inputs == info.constant_inputs);
    }
    assert_false(fk_op_find_info("relu", &info) || fk_op_find_info(NULL, &info));
    assert_true(count > 100);
}

typedef struct Faults {
    long until_failure; /* One allocation fails, when this reaches 0. */
    long held;
} Faults;

static void *allocate_or_fail(size_t size, void *user)
{
    Faults *faults = user;
    if (faults->until_failure-- == 0)
        return NULL;
    faults->held++;
    return malloc(size);
}

static void release(void *memory, void *user)
{
    ((Faults *)user)->held--;
    free(memory);
}

#define RETRYING(bench, call)                                   \
    while (!(call) && (bench)->error.status == FK_ERROR_MEMORY) \
        (bench)->error = (fk_error)                             \
        {                                                       \
            0                                                   \
        }

static void build_and_run_retrying(Bench *t)
{
    fk_value *x, *shape, *y;
    fk_op_desc leak = {"LeakyRelu", .attributes = &(fk_attribute){"alpha", FK_FLOATS(0.5F)},
                       .attribute_count = 1};
    RETRYING(t, t->graph = fk_graph_create(t->device, NULL, &t->error));
    RETRYING(t, x = add_host(t->graph, counting(DIMS(2)), &t->error));
    RETRYING(t, shape = add_host(t->graph, as_constant(FLOAT_LIST(0.7, 0)), &t->error));
    RETRYING(t, y = OP(t, "Reshape", x, OP(t, "Round", OP(t, "Exp", shape))));
    leak.inputs = FK_VALUES(y);
    RETRYING(t, y = OP(t, "Neg", fk_graph_op(t->graph, &leak, &t->error)));
    result(t, y);
    RETRYING(t, write_host(t->graph, x, FLOAT_LIST(-4, 3), &t->error));
    RETRYING(t, fk_graph_plan(t->graph, &(fk_plan_desc){.timed = true}, &t->error));
    Host *actual;
    RETRYING(t, actual = read_host(t->graph, y, &t->error));
    ASSERT_OK(&t->error);
    assert_null(host_mismatch(actual, FLOAT_HOST(DIMS(2, 1), 2, -3), 0, 0));
    close_bench(t);
}

TEST(a_call_that_runs_out_of_memory_can_be_repeated)
{
    test_device(FK_TARGET_ES300);
    Faults faults = {.until_failure = -1};
    fk_allocator allocator = {allocate_or_fail, release, &faults};
    Bench *t = test_memory(sizeof *t);
    t->device = fk_device_create(&(fk_device_desc){.allocator = &allocator}, &t->error);
    build_and_run_retrying(t);
    long held = faults.held, failures = 0;
    /* Under a sanitizer, arenas allocate piece by piece: too often to fail at each. */
    for (; faults.until_failure < 0; failures += failures < 128 ? 1 : failures / 4) {
        faults.until_failure = failures;
        build_and_run_retrying(t);
        assert_int_equal(faults.held, held);
    }
    assert_true(failures > 20);
    fk_device_destroy(t->device);
}

SUITE(cmocka_unit_test(wrong_operators_are_refused_by_name),
      cmocka_unit_test(wrong_attributes_are_refused_by_name),
      cmocka_unit_test(a_list_needs_both_its_pointer_and_its_count),
      cmocka_unit_test(a_name_alone_is_an_empty_list), cmocka_unit_test(wrong_values_are_refused),
      cmocka_unit_test(a_kernels_faults_show_when_it_is_added),
      cmocka_unit_test(a_prepared_graph_takes_nothing_more),
      cmocka_unit_test(the_operators_are_listed_in_order_and_once),
      cmocka_unit_test(a_call_that_runs_out_of_memory_can_be_repeated))
