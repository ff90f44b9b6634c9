/* Building and planning with no device. This program is linked without src/gl and all above it, so
 * it builds only while planning makes no GL call. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "graph/plan/plan.h"
#include "layout/layout.h"

enum { CHANNELS = 8, SIDE = 24 };

typedef struct Desk {
    DeviceProfile profile;
    Generator generator;
    fk_graph graph;
    fk_error error;
    fk_value *rectified;
} Desk;

static void open_desk(Desk *desk, fk_target target)
{
    *desk = (Desk){.profile = {target, {.texture_size = 4096, .inputs = 16, .int_bits = 31}}};
    desk->profile.limits = fk_limits_resolve(&desk->profile.limits, target);
    desk->profile.traits = fk_device_traits(NULL);
    for (fk_format format = FK_FORMAT_R32F; format <= FK_FORMAT_RGBA8; format++)
        desk->profile.has_format[format] = true;
    desk->generator.profile = &desk->profile;
    assert_true(fk_graph_open(&desk->graph, &desk->generator, NULL, NULL, &desk->error));
}

static void close_desk(Desk *desk)
{
    fk_graph_close(&desk->graph);
    fk_generator_free(&desk->generator);
}

static fk_value *op(Desk *desk, const char *type, fk_values inputs)
{
    return fk_graph_op(&desk->graph, &(fk_op_desc){type, .inputs = inputs}, &desk->error);
}

/* It has a setup, a tuned kernel, fusion, and a result that is copied. */
static void build_network(Desk *desk)
{
    static const float weights[CHANNELS * CHANNELS];
    fk_graph *graph = &desk->graph;
    fk_value_desc input = {.shape = FK_SHAPE(1, CHANNELS, SIDE, SIDE)};
    fk_value_desc constant = {FK_SHAPE(CHANNELS, CHANNELS, 1, 1), .data = weights};
    fk_value *x = fk_graph_input(graph, &input, &desk->error);
    fk_value *w = op(desk, "Neg", FK_VALUES(fk_graph_constant(graph, &constant, &desk->error)));
    desk->rectified = op(desk, "Relu", FK_VALUES(op(desk, "Conv", FK_VALUES(x, w))));
    fk_value *y = op(desk, "Sigmoid", FK_VALUES(desk->rectified));
    fk_graph_output(graph, op(desk, "Transpose", FK_VALUES(y)), &desk->error);
    assert_string_equal(desk->error.message, "");
}

static GraphPlan plan_of(Desk *desk, PlanRequest request)
{
    GraphPlan plan = {0};
    fk_plan_graph(&plan, &desk->graph, request, &desk->error);
    assert_string_equal(desk->error.message, "");
    return plan;
}

static void a_graph_is_planned_for_each_target(void **state)
{
    (void)state;
    for (fk_target target = FK_TARGET_ES100; target <= FK_TARGET_GL330; target++) {
        Desk desk;
        open_desk(&desk, target);
        build_network(&desk);
        GraphPlan plan = plan_of(&desk, (PlanRequest){0});
        Dispatch *const *dispatches = plan.plan.dispatches.items;
        assert_int_equal(plan.plan.dispatches.count, 3);
        assert_true(dispatches[0]->runs_once && !dispatches[1]->runs_once);
        assert_int_equal(dispatches[1]->members.count, 3);
        assert_int_equal(dispatches[1]->shader->target, target);
        assert_string_equal(dispatches[2]->members.items[0].label, "copy");

        assert_int_equal(plan.ports.count, 2);
        assert_int_equal(plan.uploads.count, 1);
        assert_true(plan.uploads.items[0].buffer->is_spent);
        assert_true(dispatches[0]->outputs.items[0]->is_kept);
        fk_plan_free(&plan.plan);
        close_desk(&desk);
    }
}

static void planning_leaves_the_graph_as_it_was(void **state)
{
    (void)state;
    Desk desk;
    open_desk(&desk, FK_TARGET_ES300);
    build_network(&desk);
    const fk_graph *graph = &desk.graph;
    fk_graph before;
    fk_value values[16];
    Node nodes[16];
    assert_in_range(graph->values.count, graph->nodes.count, COUNT_OF(values));
    memcpy(&before, graph, sizeof before);
    for (size_t i = 0; i < graph->values.count; i++)
        memcpy(&values[i], graph->values.items[i], sizeof *values);
    for (size_t i = 0; i < graph->nodes.count; i++)
        memcpy(&nodes[i], graph->nodes.items[i], sizeof *nodes);

    /* Three plans at once, of which the second is different. */
    Retreat retreats[COUNT_OF(values)] = {0};
    retreats[desk.rectified->number].is_cut = true;
    GraphPlan plans[] = {plan_of(&desk, (PlanRequest){0}),
                         plan_of(&desk, (PlanRequest){.retreats = retreats}),
                         plan_of(&desk, (PlanRequest){0})};
    assert_int_equal(plans[1].plan.dispatches.count, plans[0].plan.dispatches.count + 1);
    assert_int_equal(plans[2].plan.dispatches.count, plans[0].plan.dispatches.count);
    for (size_t i = 0; i < plans[0].plan.dispatches.count; i++)
        assert_string_equal(plans[2].plan.dispatches.items[i]->shader->fragment,
                            plans[0].plan.dispatches.items[i]->shader->fragment);

    assert_memory_equal(graph, &before, sizeof before);
    for (size_t i = 0; i < graph->values.count; i++)
        assert_memory_equal(graph->values.items[i], &values[i], sizeof *values);
    for (size_t i = 0; i < graph->nodes.count; i++)
        assert_memory_equal(graph->nodes.items[i], &nodes[i], sizeof *nodes);
    for (size_t i = 0; i < COUNT_OF(plans); i++)
        fk_plan_free(&plans[i].plan);
    close_desk(&desk);
}

static bool give_twos(const fk_value *constant, void *elements, fk_error *error)
{
    (void)error;
    for (size_t i = 0; i < fk_shape_count(fk_value_shape(constant)); i++)
        ((float *)elements)[i] = 2;
    return true;
}

static void a_constant_that_takes_a_kernel_is_asked_of_the_evaluator(void **state)
{
    (void)state;
    Desk desk;
    open_desk(&desk, FK_TARGET_ES300);
    fk_value_desc sizes = {FK_SHAPE(3), .data = (float[]){1, 1, 1}};
    fk_value *x = fk_graph_input(&desk.graph, &(fk_value_desc){.shape = FK_SHAPE(8)}, &desk.error);
    fk_value *shape = fk_graph_constant(&desk.graph, &sizes, &desk.error);
    shape = op(&desk, "Erf", FK_VALUES(shape));
    assert_null(op(&desk, "Reshape", FK_VALUES(x, shape)));
    assert_string_equal(desk.error.message, "Reshape: only a device can compute this constant");

    desk.error = (fk_error){0};
    desk.graph.evaluate = give_twos;
    fk_value *y = op(&desk, "Reshape", FK_VALUES(x, shape));
    assert_true(fk_shape_equal(fk_value_shape(y), FK_SHAPE(2, 2, 2)));
    close_desk(&desk);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_graph_is_planned_for_each_target),
        cmocka_unit_test(planning_leaves_the_graph_as_it_was),
        cmocka_unit_test(a_constant_that_takes_a_kernel_is_asked_of_the_evaluator)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
