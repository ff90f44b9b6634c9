/* By release 0.1.0, with the session of its sample onnx-run. Only released.cmake builds this. */
#include <stdio.h>
#include <stdlib.h>

#include "runner.h"
#include "session.h"

struct ModelRunner {
    fk_device *device;
    Model model;
    Session session;
};

bool runner_use_cache(fk_device_desc *desc, const char *folder, fk_error *error)
{
    (void)desc;
    return FAIL(error, "this release has no program cache to keep in %s", folder);
}

ModelRunner *runner_open(fk_device *device, fk_error *error)
{
    ModelRunner *runner = allocate(1, sizeof *runner);
    runner->device = device;
    if (!model_load(&runner->model, "model.onnx", error))
        return runner;
    runner->session = session_create(&runner->model);
    for (size_t i = 0; model_required_input(&runner->model, i); i++) {
        char path[FILENAME_MAX];
        snprintf(path, sizeof path, "input_%zu.npy", i);
        session_load_input(&runner->session, NULL, i, path, error);
    }
    return runner;
}

void runner_close(ModelRunner *runner)
{
    if (runner->session.model)
        session_destroy(&runner->session);
    model_free(&runner->model);
    free(runner);
}

bool runner_run(ModelRunner *runner, fk_error *error)
{
    Session *session = &runner->session;
    return (session->graph ||
            session_prepare(session, runner->device, &(fk_graph_desc){0}, error)) &&
           session_run(session, error);
}

const void *runner_output(const ModelRunner *runner, size_t index, size_t *size)
{
    if (index >= runner->model.graph->n_output)
        return NULL;
    *size = host_tensor_bytes(&runner->session.outputs[index].host);
    return runner->session.outputs[index].host.data;
}
