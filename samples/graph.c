/* A graph: two ONNX operators and a kernel of our own, fused into one draw and run twice. */
#include <stdio.h>

#include <fragkit/graph.h>

int main(void)
{
    const float matrix[2][3] = {{1, 2, 3}, {4, 5, 6}}, weights[3][2] = {{1, 1}, {0, 0}, {-1, 1}};
    const char *source = "uniform float gain; float process() { return gain * A(); }";

    /* The first failure is kept and later calls do nothing, so one check at the end is enough. */
    fk_error error = {0};
    fk_device *device = fk_device_create(NULL, &error);
    fk_kernel *amplify = fk_kernel_create(
        device, &(fk_kernel_desc){.source = source, .name = "amplify", .inputs = FK_NAMES("A")},
        &error);

    fk_graph *graph = fk_graph_create(device, NULL, &error);
    fk_value *x = fk_graph_input(graph, &(fk_value_desc){.shape = FK_SHAPE(2, 3)}, &error);
    fk_value *w = fk_graph_constant(
        graph, &(fk_value_desc){.shape = FK_SHAPE(3, 2), .data = weights}, &error);
    fk_value *y =
        fk_graph_op(graph, &(fk_op_desc){.type = "MatMul", .inputs = FK_VALUES(x, w)}, &error);
    y = fk_graph_op(graph, &(fk_op_desc){.type = "Relu", .inputs = FK_VALUES(y)}, &error);
    y = fk_graph_kernel(graph, &(fk_node_desc){.kernel = amplify, .inputs = FK_VALUES(y)}, &error);
    fk_graph_output(graph, y, &error);

    const char *plan = fk_graph_plan(graph, NULL, &error);
    if (plan)
        fputs(plan, stdout);

    fk_tensor_write(fk_graph_tensor(graph, x, &error), matrix, sizeof matrix, &error);
    for (int gain = 1; gain <= 10; gain *= 10) {
        float result[4];
        fk_kernel_set_float(amplify, "gain", (float)gain, &error);
        fk_graph_run(graph, &error);
        if (fk_tensor_read(fk_graph_tensor(graph, y, &error), result, sizeof result, &error))
            printf("%g %g %g %g\n", result[0], result[1], result[2], result[3]);
    }
    if (error.status != FK_OK)
        fprintf(stderr, "%s\n", error.message);

    fk_graph_destroy(graph);
    fk_kernel_destroy(amplify);
    fk_device_destroy(device);
    return error.status != FK_OK;
}
