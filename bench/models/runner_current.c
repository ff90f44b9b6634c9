/* By fragkit::onnx. */
#include <stdio.h>

#include <fragkit/onnx.h>

#include "base/error.h"
#include "base/memory.h"
#include "files.h"
#include "runner.h"

enum { MAX_PORTS = 16 };

struct ModelRunner {
    fk_model *model;
    HostTensor inputs[MAX_PORTS];
    fk_array outputs[MAX_PORTS];
    size_t input_count, output_count;
};

bool runner_use_cache(fk_device_desc *desc, const char *folder, fk_error *error)
{
    desc->cache.folder = folder;
    return !fk_has_failed(error);
}

ModelRunner *runner_open(fk_device *device, fk_error *error)
{
    ModelRunner *runner = fk_allocate_zeroed(NULL, 1, sizeof *runner, error);
    if (!runner)
        return NULL;
    runner->model = fk_model_load(device, &(fk_model_desc){.path = "model.onnx"}, error);
    for (const fk_model_port *input;
         (input = fk_model_input(runner->model, runner->input_count)) && !input->has_default;)
        runner->input_count++;
    while (fk_model_output(runner->model, runner->output_count))
        runner->output_count++;
    if (runner->input_count > MAX_PORTS || runner->output_count > MAX_PORTS)
        fk_error_set(error, FK_ERROR_LIMIT, "the model has over %d inputs or outputs", MAX_PORTS);
    for (size_t i = 0; i < runner->input_count && !fk_has_failed(error); i++) {
        char path[FILENAME_MAX];
        snprintf(path, sizeof path, "input_%zu.npy", i);
        host_tensor_load(&runner->inputs[i], path, error);
    }
    return runner;
}

void runner_close(ModelRunner *runner)
{
    if (!runner)
        return;
    for (size_t i = 0; i < MAX_PORTS; i++)
        host_tensor_free(&runner->inputs[i]);
    fk_model_destroy(runner->model);
    fk_release(NULL, runner);
}

bool runner_run(ModelRunner *runner, fk_error *error)
{
    fk_model *model = runner->model;
    for (size_t i = 0; i < runner->input_count; i++) {
        const HostTensor *input = &runner->inputs[i];
        fk_array array = {input->dtype == FK_INT32 ? FK_TYPE_INT32 : FK_TYPE_FLOAT32,
                          host_tensor_shape(input), input->data, host_tensor_bytes(input)};
        fk_model_set(model, fk_model_input(model, i)->name, &array, error);
    }
    bool ran = fk_model_run(model, error);
    for (size_t i = 0; ran && i < runner->output_count; i++)
        ran = fk_model_get(model, fk_model_output(model, i)->name, &runner->outputs[i], error);
    return ran;
}

const void *runner_output(const ModelRunner *runner, size_t index, size_t *size)
{
    if (index >= runner->output_count)
        return NULL;
    *size = runner->outputs[index].size;
    return runner->outputs[index].data;
}
