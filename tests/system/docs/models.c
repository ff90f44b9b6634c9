/* The examples of docs/models.md. Their model gives a softmax of the colour, to the base 8. */
#include <fragkit/onnx.h>

#include "examples.h"

static const char path[] = SAMPLES "/models/hues.onnx";

static void assert_near(const float *got, const float *wanted, size_t count)
{
    for (size_t i = 0; i < count; i++)
        assert_float_equal(got[i], wanted[i], 1e-5);
}

TEST(a_model_runs_and_is_fed_its_output)
{
    fk_error error = {0};
    fk_device *device = test_device(FK_TARGET_ES300);
    const float pixels[] = {1, 0, 0, 1, 1, 1};
#include "models/run.inc"
    ASSERT_OK(&error);
    assert_near(odds.data, (float[]){0.8F, 0.1F, 0.1F, 1 / 3.0F, 1 / 3.0F, 1 / 3.0F}, 6);

    const int steps = 2;
#include "models/state.inc"
    fk_model_get(model, "odds", &odds, &error);
    ASSERT_OK(&error);
    assert_near(odds.data, &(float){1 / (1 + 2 * powf(8, -0.7F))}, 1);
    fk_model_destroy(model);
}

TEST(a_kernel_fuses_with_the_end_of_a_model)
{
    fk_error error = {0};
    fk_device *device = test_device(FK_TARGET_ES300);
    fk_model *model = fk_model_load(device, &(fk_model_desc){.path = path}, &error);
    fk_kernel_desc desc = {"float process() { return 0.5 * A(); }", .name = "soften",
                           .inputs = FK_NAMES("A")};
    fk_kernel *soften = fk_kernel_create(device, &desc, &error);
    fk_graph *graph = fk_graph_create(device, NULL, &error);
    fk_value *x = fk_graph_input(graph, &(fk_value_desc){.shape = FK_SHAPE(1, 3)}, &error);
#include "models/graph.inc"
    fk_graph_output(graph, y, &error);
    float got[3];
    fk_tensor_write(fk_graph_tensor(graph, x, &error), (float[]){0, 1, 0}, sizeof got, &error);
    fk_graph_run(graph, &error);
    fk_tensor_read(fk_graph_tensor(graph, y, &error), got, sizeof got, &error);
    ASSERT_OK(&error);
    assert_near(got, (float[]){0.05F, 0.4F, 0.05F}, 3);
    ASSERT_CONTAINS(fk_graph_plan(graph, NULL, &error), "Softmax + soften");
    fk_graph_destroy(graph);
    fk_kernel_destroy(soften);
    fk_model_destroy(model);
}

SUITE(cmocka_unit_test(a_model_runs_and_is_fed_its_output),
      cmocka_unit_test(a_kernel_fuses_with_the_end_of_a_model))
