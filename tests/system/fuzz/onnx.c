/* The fuzzer's way into the reader of ONNX models, and on through the operators' planners to a
 * plan. None of that needs a device. */
#include "graph/plan/plan.h"
#include "onnx/run/translate.h"
#include "promise.h"

typedef struct Desk {
    OnnxFile file;
    Job job;
    fk_graph graph;
} Desk;

/* An open size is 2, and an input whose elements are needed holds small numbers. */
static fk_value *import(void *user, const OnnxSymbol *symbol, bool is_needed)
{
    enum { MOST_NEEDED_ELEMENTS = 64 };
    Desk *desk = user;
    const OnnxPorts *inputs = &desk->file.graph->inputs;
    const fk_model_port *port = NULL;
    for (size_t i = 0; i < inputs->count && !symbol->weight; i++)
        port = inputs->items[i].symbol == symbol ? &inputs->items[i].info : port;
    if (!port)
        return NULL;
    Dims dims = {.rank = port->shape.rank};
    for (int axis = 0; axis < dims.rank; axis++)
        dims.sizes[axis] = port->shape.dims[axis] < 0 ? 2 : port->shape.dims[axis];
    fk_value_desc desc = {fk_dims_shape(&dims), .type = port->type};
    size_t count = fk_dims_count(&dims);
    int64_t elements[MOST_NEEDED_ELEMENTS];
    if (is_needed && count <= MOST_NEEDED_ELEMENTS) {
        for (size_t i = 0; i < count; i++)
            fk_convert_elements(
                fk_tensor_type(port->type),
                fk_type_dtype(port->type) == FK_FLOAT32 ? (void *)&(float){(float)i + 1}
                                                        : (void *)&(int32_t){(int32_t)i + 1},
                port->type, (char *)elements + i * fk_type_size(port->type), 1, NULL);
        desc.data = elements;
    }
    fk_value *value =
        (desc.data ? fk_graph_constant : fk_graph_input)(&desk->graph, &desc, desk->job.error);
    fk_insist(&desk->job, value);
    return value;
}

static void translate(void *argument)
{
    Desk *desk = argument;
    const OnnxBlock *block = desk->file.graph;
    Translation translation = {&desk->job, &desk->graph, import, desk, .fixes_all = true};
    fk_translate(&translation, block, 0, block->nodes.count);
    for (size_t i = 0; i < block->outputs.count; i++)
        fk_graph_output(&desk->graph, fk_translated(&translation, block->outputs.items[i].symbol),
                        desk->job.error);
}

static bool plan(Desk *desk, bool is_old_board, fk_error *error)
{
    fk_target target = is_old_board ? FK_TARGET_ES100 : FK_TARGET_ES300;
    fk_limits limits = {.texture_size = 1024, .inputs = 8, .loop_iterations = 65535};
    DeviceProfile profile = {target, fk_limits_resolve(&limits, target),
                             .traits = fk_device_traits(NULL)};
    for (fk_format format = FK_FORMAT_R32F; format <= FK_FORMAT_RGBA8; format++)
        profile.has_format[format] = true;
    Generator generator = {.profile = &profile};
    GraphPlan planned = {0};
    desk->job.error = error;
    bool is_planned = fk_graph_open(&desk->graph, &generator, NULL, NULL, error) &&
                      fk_job_run(&desk->job, translate, desk) &&
                      fk_plan_graph(&planned, &desk->graph, (PlanRequest){0}, error);
    fk_plan_free(&planned.plan);
    fk_graph_close(&desk->graph);
    fk_generator_free(&generator);
    fk_arena_free(&desk->job.arena);
    return is_planned;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (!size)
        return 0;
    fk_error error = {0};
    Desk desk = {0};
    fk_model_desc desc = {
        .data = data, .size = size, .files = &(fk_model_file){"w", data, size}, .file_count = 1};
    bool ok = fk_load_onnx(&desk.file, &desc, true, &error) && plan(&desk, size % 2, &error);
    require(ok == (error.status == FK_OK) && (ok || *error.message));
    fk_free_onnx(&desk.file);
    return 0;
}
