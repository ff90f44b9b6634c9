/* Adding a whole model to a caller's graph. */
#include "onnx/model.h"
#include "onnx/run/translate.h"

typedef struct ModelAddition {
    Job job;
    fk_graph *graph;
    const OnnxBlock *block;
    fk_values inputs;
    fk_value **outputs;
    size_t count;
} ModelAddition;

/* A kernel gives a float32 or an int32, where the model may want a narrower type. */
static fk_value *import(void *user, const OnnxSymbol *symbol, bool is_needed)
{
    (void)is_needed;
    ModelAddition *addition = user;
    for (size_t i = 0; i < addition->inputs.count; i++) {
        const OnnxPort *port = &addition->block->inputs.items[i];
        fk_value *given = addition->inputs.items[i];
        if (port->symbol != symbol || !given)
            continue;
        if (fk_value_type(given) == port->info.type)
            return given;
        fk_value *value = fk_graph_cast(addition->graph, given, port->info.type, symbol->name,
                                        addition->job.error);
        fk_insist(&addition->job, value);
        return value;
    }
    return NULL;
}

static void add_model(void *argument)
{
    ModelAddition *addition = argument;
    Job *job = &addition->job;
    const OnnxBlock *block = addition->block;
    Translation translation = {job, addition->graph, import, .user = addition};
    if (fk_translate(&translation, block, 0, block->nodes.count) < block->nodes.count)
        fk_onnx_fail(
            job, translation.obstacle, FK_ERROR_UNSUPPORTED,
            "it has to read values back, which a graph cannot; run the model by itself, and "
            "pass it tensors");
    /* The caller may have given one array for the inputs and the outputs. */
    fk_value **outputs = NEW_ARRAY(job, fk_value *, addition->count);
    for (size_t i = 0; i < addition->count; i++)
        outputs[i] = fk_value_apart(&translation,
                                    fk_translated(&translation, block->outputs.items[i].symbol));
    memcpy(addition->outputs, outputs, addition->count * sizeof *outputs);
}

static bool check_lists(const fk_graph *graph, const OnnxBlock *block, fk_values inputs,
                        size_t count, fk_error *error)
{
    if (!fk_check_list(inputs.items, inputs.count, "`inputs`", error))
        return false;
    if (inputs.count > block->inputs.count)
        return fk_error_set(error, FK_ERROR_ARGUMENT, "the model has %zu input%s, but is given %zu",
                            block->inputs.count, block->inputs.count == 1 ? "" : "s", inputs.count);
    if (!count || count > block->outputs.count)
        return fk_error_set(error, FK_ERROR_ARGUMENT,
                            "the model has %zu output%s, but %zu are asked for",
                            block->outputs.count, block->outputs.count == 1 ? "" : "s", count);
    for (size_t i = 0; i < inputs.count; i++) {
        const fk_value *given = inputs.items[i];
        if (given && !(fk_graph_check_value(graph, given, error) &&
                       fk_model_check_input(&block->inputs.items[i].info, given->declared,
                                            fk_value_shape(given), error)))
            return false;
    }
    return true;
}

bool fk_graph_model(fk_graph *graph, const fk_model *model, fk_values inputs, fk_value **outputs,
                    size_t count, fk_error *error)
{
    if (!fk_graph_check_open(graph, error) || !fk_model_check_runnable(model, error) ||
        !fk_check_handle(outputs, "list of outputs", error) ||
        !check_lists(graph, model->file.graph, inputs, count, error))
        return false;
    ModelAddition addition = {{.arena.allocator = graph->generator->allocator, .error = error},
                              graph,
                              model->file.graph,
                              inputs,
                              outputs,
                              count};
    bool is_added = fk_job_run(&addition.job, add_model, &addition);
    fk_arena_free(&addition.job.arena);
    return is_added;
}
