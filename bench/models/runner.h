/* Running a model from host to host, by one version of fragkit or another. So that both are timed
 * by the same code, time_model.c is built with each. */
#ifndef FK_BENCH_MODELS_RUNNER_H
#define FK_BENCH_MODELS_RUNNER_H

#include <fragkit/runtime.h>

typedef struct ModelRunner ModelRunner;

bool runner_use_cache(fk_device_desc *desc, const char *folder, fk_error *error);

/* Reads model.onnx, input_0.npy and so on from the working folder. Close it after a failure too. */
ModelRunner *runner_open(fk_device *device, fk_error *error);
void runner_close(ModelRunner *runner);

/* Uploads every input, draws, and reads every output. */
bool runner_run(ModelRunner *runner, fk_error *error);

/* The elements of an output of the latest run, and their size in bytes. NULL past the last. */
const void *runner_output(const ModelRunner *runner, size_t index, size_t *size);

#endif
