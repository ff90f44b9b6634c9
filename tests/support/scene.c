#include "support/scene.h"

static bool make_kernel_for(Scene *scene, fk_error *error)
{
    /* The division is by 1, but only a checker can tell. */
    fk_kernel_desc desc = {"uniform float k;"
                           "float process() { return k * A() * float(1 / int(A() > -k)); }",
                           .inputs = FK_NAMES("A")};
    return (scene->kernel = fk_kernel_create(scene->device, &desc, error));
}

static bool set_parameter(Scene *scene, fk_error *error)
{
    return fk_kernel_set_float(scene->kernel, "k", 10, error);
}

static bool make_input_tensor(Scene *scene, fk_error *error)
{
    fk_tensor_desc desc = {FK_SHAPE(1, 3), .data = VALUES(1, 2, 3), .layout = FK_LAYOUT_PACKED};
    return (scene->tensor = fk_tensor_create(scene->device, &desc, error));
}

static bool make_graph(Scene *scene, fk_error *error)
{
    return (scene->graph = fk_graph_create(scene->device, NULL, error));
}

static bool add_input(Scene *scene, fk_error *error)
{
    return (scene->x =
                fk_graph_input(scene->graph, &(fk_value_desc){.shape = FK_SHAPE(1, 3)}, error));
}

static bool add_weights(Scene *scene, fk_error *error)
{
    fk_value_desc desc = {FK_SHAPE(1, 3), .data = VALUES(-4, 5, -6)};
    return (scene->weights = fk_graph_constant(scene->graph, &desc, error));
}

static bool negate(Scene *scene, fk_error *error)
{
    /* An operator that the host does not compute, so that the constant takes a draw. */
    fk_op_desc desc = {"LeakyRelu", .inputs = FK_VALUES(scene->weights),
                       .attributes = &(fk_attribute){"alpha", FK_FLOATS(-1)}, .attribute_count = 1};
    return (scene->negated = fk_graph_op(scene->graph, &desc, error));
}

static bool multiply(Scene *scene, fk_error *error)
{
    fk_op_desc desc = {"Mul", .inputs = FK_VALUES(scene->x, scene->negated)};
    return (scene->product = fk_graph_op(scene->graph, &desc, error));
}

static bool activate(Scene *scene, fk_error *error)
{
    fk_op_desc desc = {"Abs", .inputs = FK_VALUES(scene->product)};
    return (scene->activated = fk_graph_op(scene->graph, &desc, error));
}

static bool scale(Scene *scene, fk_error *error)
{
    fk_node_desc desc = {scene->kernel, .inputs = FK_VALUES(scene->activated)};
    return (scene->result = fk_graph_kernel(scene->graph, &desc, error));
}

static bool mark_result(Scene *scene, fk_error *error)
{
    return fk_graph_output(scene->graph, scene->result, error);
}

static bool prepare(Scene *scene, fk_error *error)
{
    return fk_graph_prepare(scene->graph, error);
}

static bool bind_input(Scene *scene, fk_error *error)
{
    return fk_graph_bind(scene->graph, scene->x, scene->tensor, error);
}

static bool run_and_read(Scene *scene, fk_error *error)
{
    float found[3];
    if (!fk_graph_run(scene->graph, error) ||
        !fk_tensor_read(fk_graph_tensor(scene->graph, scene->result, error), found, sizeof found,
                        error))
        return false;
    assert_memory_equal(found, VALUES(40, 100, 180), sizeof found);
    return true;
}

static bool (*const calls[])(Scene *scene, fk_error *error) = {
    make_kernel_for, set_parameter, make_input_tensor, make_graph,  add_input,
    add_weights,     negate,        multiply,          activate,    scale,
    mark_result,     prepare,       bind_input,        run_and_read};

bool advance_scene(Scene *scene, fk_error *error)
{
    bool done = calls[scene->calls_done](scene, error);
    assert_int_equal(done, error->status == FK_OK);
    scene->calls_done += done;
    return done;
}

bool is_over(const Scene *scene)
{
    return scene->calls_done == COUNT_OF(calls);
}

bool play_scene(Scene *scene, fk_error *error)
{
    while (!is_over(scene))
        if (!advance_scene(scene, error))
            return false;
    return true;
}

void clear_scene(Scene *scene)
{
    fk_graph_destroy(scene->graph);
    fk_tensor_destroy(scene->tensor);
    fk_kernel_destroy(scene->kernel);
    *scene = (Scene){.device = scene->device};
}

void assert_dropped(bool succeeded, const fk_error *error)
{
    assert_false(succeeded);
    ASSERT_ERROR(error, FK_ERROR_DEVICE, 0, "dropped a draw");
}
