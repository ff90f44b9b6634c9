/* Usage: time-model FILE.onnx BUDGET_MS
 *
 * Times a model of one float input of a fixed shape, from host to host, and prints JSON. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include <fragkit/onnx.h>

#include "bench.h"

typedef struct Subject {
    fk_model *model;
    fk_array input;
} Subject;

static bool run(void *argument, fk_error *error)
{
    const Subject *subject = argument;
    bool ran = fk_model_set(subject->model, NULL, &subject->input, error) &&
               fk_model_run(subject->model, error);
    const fk_model_port *output;
    for (size_t i = 0; ran && (output = fk_model_output(subject->model, i)); i++)
        ran = fk_model_get(subject->model, output->name, &(fk_array){0}, error);
    return ran;
}

static void measure(fk_model *model, double start, double budget_ms, fk_error *error)
{
    size_t count = fk_shape_count(fk_model_input(model, 0)->shape);
    float *elements = calloc(count, sizeof *elements);
    for (size_t i = 0; elements && i < count; i++)
        elements[i] = (float)sin(0.37 * (double)i);
    Subject subject = {model, {.data = elements, .size = count * sizeof *elements}};
    if (run(&subject, error)) {
        double first_ms = now_ms() - start;
        printf("{\"first_ms\": %f, \"steady_ms\": %f}\n", first_ms,
               median_ms(run, &subject, budget_ms, error));
    }
    free(elements);
}

int main(int count, char **arguments)
{
    if (count != 3) {
        fputs("usage: time-model FILE.onnx BUDGET_MS\n", stderr);
        return 2;
    }
    fk_error error = {0};
    double start = now_ms();
    fk_device *device = fk_device_create(NULL, &error);
    fk_model *model = fk_model_load(device, &(fk_model_desc){.path = arguments[1]}, &error);
    if (model)
        measure(model, start, strtod(arguments[2], NULL), &error);
    fk_model_destroy(model);
    fk_device_destroy(device);
    if (error.status)
        fprintf(stderr, "%s\n", error.message);
    return error.status != FK_OK;
}
