/* A model as a part of a caller's graph. */
#include "onnx/protos.h"

static fk_value *add_kernel(fk_graph *graph, fk_kernel *kernel, fk_value *x, fk_error *error)
{
    return fk_graph_kernel(graph, &(fk_node_desc){kernel, .inputs = FK_VALUES(x)}, error);
}

TEST(kernels_before_and_after_it_share_its_draw)
{
    FOR_EACH_TARGET (target) {
        fk_error error = {0};
        fk_device *device = test_device(target);
        fk_model *model = load_graph(
            device, JOIN(input("x", ONNX_FLOAT16, FK_SHAPE(-1)),
                         weight("w", ONNX_FLOAT16, FK_SHAPE(2), (uint16_t[]){0x4000, 0xBC00}, 4),
                         node("Mul", "x w", "scaled", NOTHING),
                         node("Relu", "scaled", "y", NOTHING), outputs("y")));
        fk_kernel_desc desc = {"float process() { return A() + 1.0; }", .name = "more",
                               .inputs = FK_NAMES("A")};
        fk_kernel *more = fk_kernel_create(device, &desc, &error);
        fk_graph *graph = fk_graph_create(device, NULL, &error);
        fk_value *x = fk_graph_input(graph, &(fk_value_desc){.shape = FK_SHAPE(2)}, &error);
        fk_value *y = add_kernel(graph, more, x, &error);
        fk_graph_model(graph, model, (fk_values){&y, 1}, &y, 1, &error);
        y = add_kernel(graph, more, y, &error);
        fk_graph_output(graph, y, &error);

        float got[2];
        fk_tensor_write(fk_graph_tensor(graph, x, &error), (float[]){3, 4}, sizeof got, &error);
        fk_graph_run(graph, &error);
        fk_tensor_read(fk_graph_tensor(graph, y, &error), got, sizeof got, &error);
        ASSERT_OK(&error);
        assert_true(got[0] == 9 && got[1] == 1);
        ASSERT_CONTAINS(fk_graph_plan(graph, NULL, &error), "+ Mul + Relu + more ->");
        ASSERT_CONTAINS(fk_graph_plan(graph, NULL, &error), "\n1 pass;");
        fk_graph_destroy(graph);
        fk_kernel_destroy(more);
        fk_model_destroy(model);
    }
}

TEST(a_branch_needs_a_constant_condition)
{
    fk_error error = {0};
    fk_device *device = test_device(last_target());
    Proto branches =
        JOIN(graph_attribute("then_branch", JOIN(node("Neg", "x", "a", NOTHING), outputs("a"))),
             graph_attribute("else_branch", outputs("x")));
    fk_model *model =
        load_graph(device, JOIN(input("x", ONNX_FLOAT, FK_SCALAR), input("c", ONNX_BOOL, FK_SCALAR),
                                node("If", "c", "y", branches), outputs("y")));
    fk_graph *graph = fk_graph_create(device, NULL, &error);
    fk_value *x = fk_graph_input(graph, &(fk_value_desc){.shape = FK_SCALAR}, &error), *y = NULL;
    fk_value_desc truth = {FK_SCALAR, .type = FK_TYPE_BOOL};
    fk_graph_model(graph, model, FK_VALUES(x, fk_graph_input(graph, &truth, &error)), &y, 1,
                   &error);
    ASSERT_ERROR(&error, FK_ERROR_UNSUPPORTED, 0, "If: it has to read values back");
    error = (fk_error){0};
    fk_graph_model(graph, model, FK_VALUES(x), &y, 1, &error);
    ASSERT_ERROR(&error, FK_ERROR_ARGUMENT, 0, "input 'c' is not given");
    error = (fk_error){0};
    fk_graph_model(graph, model, FK_VALUES(x, x), &y, 1, &error);
    ASSERT_ERROR(&error, FK_ERROR_TYPE, 0, "input 'c' must be bool");

    error = (fk_error){0};
    truth.data = &(bool){true};
    fk_graph_model(graph, model, FK_VALUES(x, fk_graph_constant(graph, &truth, &error)), &y, 1,
                   &error);
    fk_graph_output(graph, y, &error);
    float number = 7;
    fk_tensor_write(fk_graph_tensor(graph, x, &error), &number, sizeof number, &error);
    fk_graph_run(graph, &error);
    fk_tensor_read(fk_graph_tensor(graph, y, &error), &number, sizeof number, &error);
    ASSERT_OK(&error);
    assert_true(number == -7);
    fk_graph_destroy(graph);
    fk_model_destroy(model);
}

SUITE(cmocka_unit_test(kernels_before_and_after_it_share_its_draw),
      cmocka_unit_test(a_branch_needs_a_constant_condition))
