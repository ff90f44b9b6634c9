/* Times single kernels under the rules that the peers are timed by: random inputs that stay on
 * the device, a wait after every run, and a result that is checked against the CPU. */
#include <math.h>
#include <stdlib.h>

#include "bench.h"

enum { MIN_SAMPLES = 3, MAX_SAMPLES = 4096 };

static double add(const double x[MAX_OPERANDS])
{
    return x[0] + x[1];
}

static double chain(const double x[MAX_OPERANDS])
{
    return 1 / (1 + exp(-fmax(x[0] * x[1] + x[2], 0)));
}

const Workload workloads[WORKLOAD_COUNT] = {
    {"add", "float process() { return A() + B(); }", 2, 1024, add},
    {"chain", "float process() { return 1.0 / (1.0 + exp(-max(A() * B() + C(), 0.0))); }", 3, 1024,
     chain},
};

typedef struct Bench {
    const Workload *workload;
    size_t count;  /* of one tensor's elements */
    float *values; /* of each input, and then of the output */
    fk_device *device;
    fk_tensor *inputs[MAX_OPERANDS], *output;
    fk_kernel *kernel;
} Bench;

/* Uniform in [-1, 1): the numbers of peers/page/reference.js. */
static void fill_randomly(float *values, size_t count)
{
    uint32_t state = 1;
    for (size_t i = 0; i < count; i++) {
        state = state * 1664525u + 1013904223u;
        values[i] = (float)(state / 0x1p31 - 1);
    }
}

static bool upload(Bench *bench, fk_error *error)
{
    const Workload *workload = bench->workload;
    bench->values = malloc((workload->input_count + 1) * bench->count * sizeof(float));
    if (!bench->values)
        return fk_error_set(error, FK_ERROR_MEMORY, "out of memory");
    fill_randomly(bench->values, workload->input_count * bench->count);

    bench->device = fk_device_create(NULL, error);
    fk_tensor_desc desc = {.shape = FK_SHAPE(workload->side, workload->side)};
    bench->output = fk_tensor_create(bench->device, &desc, error);
    for (size_t i = 0; i < workload->input_count; i++) {
        desc.data = bench->values + i * bench->count;
        bench->inputs[i] = fk_tensor_create(bench->device, &desc, error);
    }
    return fk_device_finish(bench->device, error);
}

/* Without the wait, llvmpipe drops queued tiles that the next run overwrites. */
static bool run(const Bench *bench, fk_error *error)
{
    fk_run_desc desc = {.inputs = {bench->inputs, bench->workload->input_count},
                        .outputs = {&bench->output, 1}};
    return fk_kernel_run_into(bench->kernel, &desc, error) &&
           fk_device_finish(bench->device, error);
}

static bool time_cold(Bench *bench, Figures *figures, fk_error *error)
{
    static const char *const names[MAX_OPERANDS] = {"A", "B", "C"};
    fk_kernel_desc desc = {.source = bench->workload->source,
                           .inputs = {names, bench->workload->input_count}};
    size_t draws = fk_device_get_stats(bench->device).draws;
    double start = now_ms();
    bench->kernel = fk_kernel_create(bench->device, &desc, error);
    bool ok = run(bench, error);
    figures->cold_ms = now_ms() - start;
    figures->passes = fk_device_get_stats(bench->device).draws - draws;
    return ok;
}

static bool time_steady(const Bench *bench, double budget_ms, Figures *figures, fk_error *error)
{
    double samples[MAX_SAMPLES];
    size_t count = 0;
    for (double end = now_ms() + budget_ms;
         count < MIN_SAMPLES || (count < MAX_SAMPLES && now_ms() < end); count++) {
        double start = now_ms();
        if (!run(bench, error))
            return false;
        samples[count] = now_ms() - start;
    }
    figures->steady_ms = median(samples, count);
    return true;
}

static bool check(const Bench *bench, fk_error *error)
{
    const Workload *workload = bench->workload;
    float *result = bench->values + workload->input_count * bench->count;
    if (!fk_tensor_read(bench->output, result, bench->count * sizeof(float), error))
        return false;
    for (size_t i = 0; i < bench->count; i++) {
        double operands[MAX_OPERANDS] = {0};
        for (size_t input = 0; input < workload->input_count; input++)
            operands[input] = bench->values[input * bench->count + i];
        double expected = workload->expected(operands);
        if (!(fabs(result[i] - expected) <= 1e-5))
            return fk_error_set(error, FK_ERROR_CHECK, "element %zu of %s is %.9g, not %.9g", i,
                                workload->id, result[i], expected);
    }
    return true;
}

bool time_workload(const Workload *workload, const Settings *settings, Figures *figures,
                   fk_error *error)
{
    Bench bench = {.workload = workload, .count = (size_t)workload->side * (size_t)workload->side};
    bool ok = upload(&bench, error) && time_cold(&bench, figures, error) &&
              time_steady(&bench, settings->budget_ms, figures, error) && check(&bench, error);
    fk_kernel_destroy(bench.kernel);
    fk_tensor_destroy(bench.output);
    for (size_t i = 0; i < workload->input_count; i++)
        fk_tensor_destroy(bench.inputs[i]);
    fk_device_destroy(bench.device);
    free(bench.values);
    return ok;
}
