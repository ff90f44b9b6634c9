/* The examples of docs/graphs.md. */
#include <fragkit/graph.h>

#include "examples.h"

TEST(three_nodes_take_one_draw)
{
    fk_error error = {0};
    fk_device *device = test_device(FK_TARGET_ES300);
    fk_kernel *amplify = fk_kernel_create(
        device,
        &(fk_kernel_desc){.source = "uniform float gain; float process() { return gain * A(); }",
                          .name = "amplify",
                          .inputs = FK_NAMES("A")},
        &error);
    fk_kernel_set_float(amplify, "gain", 10, &error);
    const float matrix[] = {1, 2, 3, 4, 5, 6}, weights[] = {1, 1, 0, 0, -1, 1};
    float result[4];
#include "graphs/graph.inc"
    ASSERT_OK(&error);
    assert_memory_equal(result, ((float[]){0, 40, 0, 100}), sizeof result);
    assert_string_equal(fk_graph_plan(graph, NULL, &error), example("graphs/plan.txt"));
    fk_graph_destroy(graph);
    fk_kernel_destroy(amplify);
}

TEST(errors_name_the_operator)
{
    fk_error sum = {0}, misspelt = {0};
    fk_graph *graph = fk_graph_create(test_device(FK_TARGET_ES300), NULL, NULL);
    fk_value *a = fk_graph_input(graph, &(fk_value_desc){.shape = FK_SHAPE(2)}, NULL);
    fk_value *b = fk_graph_input(graph, &(fk_value_desc){.shape = FK_SHAPE(3)}, NULL);
    fk_graph_op(graph, &(fk_op_desc){.type = "Add", .name = "sum", .inputs = FK_VALUES(a, b)},
                &sum);
    fk_graph_op(graph, &(fk_op_desc){.type = "sigmod", .inputs = FK_VALUES(a)}, &misspelt);
    assert_string_equal(test_format("%s\n%s\n", sum.message, misspelt.message),
                        example("graphs/errors.txt"));
    fk_graph_destroy(graph);
}

TEST(the_view_is_the_diagonal)
{
    fk_error error = {0};
    fk_graph *graph = fk_graph_create(test_device(FK_TARGET_ES300), NULL, &error);
    const float elements[] = {1, 2, 3, 4, 5, 6, 7, 8, 9};
    fk_value *matrix = fk_graph_input(graph, &(fk_value_desc){.shape = FK_SHAPE(3, 3)}, &error);
#include "graphs/view.inc"
    fk_graph_output(graph, diagonal, &error);
    fk_tensor_write(fk_graph_tensor(graph, matrix, &error), elements, sizeof elements, &error);
    fk_graph_run(graph, &error);
    ASSERT_OK(&error);
    ASSERT_HOLDS(fk_graph_tensor(graph, diagonal, &error), 1, 5, 9);
    fk_graph_destroy(graph);
}

TEST(a_simulation_alternates_its_tensors)
{
    fk_error error = {0};
    fk_device *device = test_device(FK_TARGET_ES300);
    fk_graph *graph = fk_graph_create(device, NULL, &error);
    fk_value *now = fk_graph_input(graph, &(fk_value_desc){.shape = FK_SHAPE(2)}, &error);
    fk_value *next =
        fk_graph_op(graph, &(fk_op_desc){.type = "Add", .inputs = FK_VALUES(now, now)}, &error);
    fk_graph_output(graph, next, &error);
    const fk_tensor_desc start = {.shape = FK_SHAPE(2), .data = (float[]){1, 3}};
    fk_tensor *fields[] = {fk_tensor_create(device, &start, &error),
                           fk_tensor_create(device, &start, &error)};
    const int steps = 3;
#include "graphs/simulation.inc"
    ASSERT_OK(&error);
    ASSERT_HOLDS(fields[1], 8, 24);
    fk_graph_destroy(graph);
    fk_tensor_destroy(fields[0]);
    fk_tensor_destroy(fields[1]);
}

SUITE(cmocka_unit_test(three_nodes_take_one_draw), cmocka_unit_test(errors_name_the_operator),
      cmocka_unit_test(the_view_is_the_diagonal),
      cmocka_unit_test(a_simulation_alternates_its_tensors))
