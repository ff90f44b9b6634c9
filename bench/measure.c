/* Times a workload under the rules that the peers are timed by: random inputs that stay on the
 * device, a wait after every run, and a result that is drawn and checked against the CPU. */
#include <stdlib.h>

#include "bench.h"

typedef struct Trial {
    const Workload *workload;
    size_t input_count, result_count;
    float *data[MAX_OPERANDS], *result;
    double *expected;
    fk_device *device;
    bool unchecked;
    int batch;       /* runs between two waits */
    fk_graph *graph; /* with tensors of its own; or else */
    fk_kernel *kernel;
    fk_tensor *inputs[MAX_OPERANDS], *output; /* A constant has no tensor. */
} Trial;

/* End the trial after a failure too. */
static bool begin_trial(Trial *trial, const Workload *workload, fk_device *device, fk_error *error)
{
    *trial = (Trial){.workload = workload,
                     .input_count = input_count(workload),
                     .result_count = count_of(result_dims(workload)),
                     .device = device,
                     .batch = 1};
    trial->result = malloc(trial->result_count * sizeof *trial->result);
    trial->expected = calloc(trial->result_count, sizeof *trial->expected);
    if (!trial->result || !trial->expected)
        return fk_error_set(error, FK_ERROR_MEMORY, "out of memory");
    uint32_t state = 1;
    for (size_t i = 0; i < trial->input_count; i++) {
        size_t count = count_of(trial->workload->inputs[i]);
        trial->data[i] = malloc(count * sizeof(float));
        if (!trial->data[i])
            return fk_error_set(error, FK_ERROR_MEMORY, "out of memory");
        for (size_t k = 0; k < count; k++)
            trial->data[i][k] = next_random(&state);
    }
    compute_expected(trial->workload, trial->data, trial->expected);
    return !fk_has_failed(error);
}

static bool is_filter(const Workload *workload, size_t input)
{
    return workload->op == OP_CONV && input == 1;
}

static bool build_graph(Trial *trial, fk_error *error)
{
    const Workload *workload = trial->workload;
    fk_graph *graph = trial->graph =
        fk_graph_create(trial->device, &(fk_graph_desc){.unchecked = trial->unchecked}, error);
    fk_value *inputs[MAX_OPERANDS] = {0};
    for (size_t i = 0; i < trial->input_count; i++) {
        fk_value_desc desc = {.shape = shape_of(&workload->inputs[i]),
                              .data = is_filter(workload, i) ? trial->data[i] : NULL};
        inputs[i] = (desc.data ? fk_graph_constant : fk_graph_input)(graph, &desc, error);
    }
    fk_value *result = add_nodes(workload, graph, inputs, error);
    fk_graph_output(graph, result, error);
    fk_graph_prepare(graph, error);
    for (size_t i = 0; i < trial->input_count; i++)
        if (!is_filter(workload, i))
            trial->inputs[i] = fk_graph_tensor(graph, inputs[i], error);
    trial->output = fk_graph_tensor(graph, result, error);
    return fk_device_finish(trial->device, error);
}

static bool build_kernel(Trial *trial, fk_error *error)
{
    static const char *const names[MAX_OPERANDS] = {"A", "B", "C"};
    fk_kernel_desc kernel = {.source = trial->workload->source,
                             .inputs = {trial->input_count ? names : NULL, trial->input_count},
                             .unchecked = trial->unchecked};
    trial->kernel = fk_kernel_create(trial->device, &kernel, error);
    for (size_t i = 0; i < trial->input_count; i++) {
        fk_tensor_desc input = {.shape = shape_of(&trial->workload->inputs[i]),
                                .layout = trial->workload->layout};
        trial->inputs[i] = fk_tensor_create(trial->device, &input, error);
    }
    Dims result = result_dims(trial->workload);
    fk_tensor_desc output = {.shape = shape_of(&result), .layout = trial->workload->layout};
    trial->output = fk_tensor_create(trial->device, &output, error);
    return fk_device_finish(trial->device, error);
}

static bool upload(const Trial *trial, fk_error *error)
{
    for (size_t i = 0; i < trial->input_count; i++)
        if (trial->inputs[i])
            fk_tensor_write(trial->inputs[i], trial->data[i],
                            count_of(trial->workload->inputs[i]) * sizeof(float), error);
    return !fk_has_failed(error);
}

static fk_run_desc kernel_run(const Trial *trial)
{
    return (fk_run_desc){.inputs = {trial->input_count ? trial->inputs : NULL, trial->input_count},
                         .outputs = {&trial->output, 1}};
}

static bool draw(const Trial *trial, fk_error *error)
{
    fk_run_desc run = kernel_run(trial);
    return trial->graph ? fk_graph_run(trial->graph, error)
                        : fk_kernel_run_into(trial->kernel, &run, error);
}

static bool download(const Trial *trial, fk_error *error)
{
    return fk_tensor_read(trial->output, trial->result, trial->result_count * sizeof(float), error);
}

/* Without the wait, llvmpipe drops queued tiles that the next run overwrites. */
static bool run_on_device(void *subject, fk_error *error)
{
    const Trial *trial = subject;
    for (int i = 0; i < trial->batch; i++)
        draw(trial, error);
    return fk_device_finish(trial->device, error);
}

static bool run_from_host(void *trial, fk_error *error)
{
    return upload(trial, error) && draw(trial, error) && download(trial, error);
}

static bool check(const Trial *trial, fk_error *error)
{
    return download(trial, error) &&
           check_result(trial->workload, trial->result, trial->expected, error);
}

/* All from an empty graph to the first result, except the upload of the inputs. */
static bool time_cold(Trial *trial, Figures *figures, fk_error *error)
{
    size_t compiles = fk_device_get_stats(trial->device).compiles;
    double start = now_ms();
    (trial->workload->source ? build_kernel : build_graph)(trial, error);
    figures->cold_ms = now_ms() - start;

    upload(trial, error);
    fk_device_finish(trial->device, error);

    start = now_ms();
    run_on_device(trial, error);
    figures->cold_ms += now_ms() - start;
    figures->programs = fk_device_get_stats(trial->device).compiles - compiles;
    return check(trial, error);
}

static bool time_steady(Trial *trial, const Settings *settings, Figures *figures, fk_error *error)
{
    size_t draws = fk_device_get_stats(trial->device).draws;
    if (!run_on_device(trial, error))
        return false;
    figures->passes = fk_device_get_stats(trial->device).draws - draws;
    if (!figures->passes)
        return fk_error_set(error, FK_ERROR_CHECK, "a run draws nothing");
    grow_batch(trial->device, run_on_device, trial, &trial->batch, error);
    figures->steady_ms = median_ms(run_on_device, trial, settings->budget_ms, error) / trial->batch;
    if (settings->host && check(trial, error))
        figures->host_ms = median_ms(run_from_host, trial, settings->budget_ms / 2.0, error);
    return check(trial, error);
}

static void show_plan(const Trial *trial, const fk_plan_desc *desc)
{
    const char *text = NULL;
    if (trial->graph) {
        text = fk_graph_plan(trial->graph, desc, NULL);
    } else if (desc->shaders) {
        fk_run_desc run = kernel_run(trial);
        const fk_shader *shader = fk_kernel_prepare(trial->kernel, &run, NULL);
        text = shader ? shader->fragment : NULL;
    }
    if (text)
        printf("\n%s\n%s", trial->workload->id, text);
}

static void end_trial(Trial *trial)
{
    if (trial->workload->source) {
        fk_kernel_destroy(trial->kernel);
        fk_tensor_destroy(trial->output);
        for (size_t i = 0; i < trial->input_count; i++)
            fk_tensor_destroy(trial->inputs[i]);
    }
    fk_graph_destroy(trial->graph);
    for (size_t i = 0; i < trial->input_count; i++)
        free(trial->data[i]);
    free(trial->expected);
    free(trial->result);
}

bool time_workload(const Workload *workload, const Settings *settings, Figures *figures,
                   fk_error *error)
{
    fk_device *device = start_device(error);
    Trial trial;
    bool ok = begin_trial(&trial, workload, device, error) && time_cold(&trial, figures, error) &&
              time_steady(&trial, settings, figures, error);
    /* The plan of a wrong result is wanted too. */
    if (settings->show_plan)
        show_plan(&trial, &settings->plan);
    end_trial(&trial);
    fk_device_destroy(device);
    return ok;
}

bool time_workload_both_ways(const Workload *workload, const Settings *settings, BothWays *figures,
                             fk_error *error)
{
    fk_device *device = start_device(error);
    Trial trials[2];
    for (int i = 0; i < 2; i++) {
        bool has_begun = begin_trial(&trials[i], workload, device, error);
        trials[i].unchecked = i;
        if (has_begun)
            time_cold(&trials[i], &(Figures){0}, error);
    }
    *figures = alternate(device, run_on_device, &trials[0], &trials[1], settings->budget_ms, error);
    for (int i = 0; i < 2; i++) {
        check(&trials[i], error);
        end_trial(&trials[i]);
    }
    fk_device_destroy(device);
    return !fk_has_failed(error);
}

bool run_workload(const Workload *workload, fk_device *device, fk_error *error)
{
    Trial trial;
    Figures unused;
    bool ok = begin_trial(&trial, workload, device, error) && time_cold(&trial, &unused, error);
    end_trial(&trial);
    return ok;
}
