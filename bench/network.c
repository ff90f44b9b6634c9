/* Times the model that network.py makes, from host to host. */
#include <limits.h>
#include <math.h>
#include <string.h>

#include <fragkit/onnx.h>

#include "bench.h"
#include "files.h"

typedef struct Path {
    char text[PATH_MAX];
} Path;

typedef struct Network {
    HostTensor image, expected;
    fk_model *model;
} Network;

static Path path_in(const char *folder, const char *name)
{
    Path path;
    snprintf(path.text, sizeof path.text, "%s/%s", folder, name);
    return path;
}

static bool read_files(Network *network, const Settings *settings, fk_error *error)
{
    if (!settings->model)
        return fk_error_set(error, FK_ERROR_ARGUMENT, "--model must name the network's folder");
    return host_tensor_load(&network->image, path_in(settings->model, "image.npy").text, error) &&
           host_tensor_load(&network->expected, path_in(settings->model, "expected.npy").text,
                            error);
}

static bool load(Network *network, fk_device *device, const Settings *settings, bool unchecked,
                 fk_error *error)
{
    Path path = path_in(settings->model, "batch1.onnx");
    network->model = fk_model_load(
        device, &(fk_model_desc){.path = path.text, .graph.unchecked = unchecked}, error);
    return network->model != NULL;
}

static void release(Network *network)
{
    fk_model_destroy(network->model);
    host_tensor_free(&network->image);
    host_tensor_free(&network->expected);
}

/* With the tolerance of tests/conformance/onnx/mobilenet.py. */
static bool check(const fk_array *logits, const HostTensor *wanted, fk_error *error)
{
    const float *got = logits->data;
    if (logits->size != host_tensor_bytes(wanted))
        return fk_error_set(error, FK_ERROR_CHECK, "there are %zu logits, not %zu",
                            fk_shape_count(logits->shape), wanted->count);
    for (size_t i = 0; i < wanted->count; i++)
        if (!(fabsf(got[i] - wanted->floats[i]) <= 2e-5 + 1e-4 * fabsf(wanted->floats[i])))
            return fk_error_set(error, FK_ERROR_CHECK, "logit %zu is %.9g, not %.9g", i, got[i],
                                wanted->floats[i]);
    return true;
}

static bool run(void *subject, fk_error *error)
{
    Network *network = subject;
    fk_array image = {.shape = host_tensor_shape(&network->image),
                      .data = network->image.data,
                      .size = host_tensor_bytes(&network->image)};
    fk_array logits;
    return fk_model_set(network->model, NULL, &image, error) &&
           fk_model_run(network->model, error) &&
           fk_model_get(network->model, NULL, &logits, error) &&
           check(&logits, &network->expected, error);
}

/* In megabytes, as network.py has worked it out. */
static double memory_bound(const Settings *settings, fk_error *error)
{
    HostTensor bound = {0};
    host_tensor_load(&bound, path_in(settings->model, "bound.npy").text, error);
    double megabytes = bound.count ? bound.floats[0] : 0;
    host_tensor_free(&bound);
    return megabytes;
}

/* The first result's time includes reading the model's file. */
static bool time_model(Network *network, fk_device *device, const Settings *settings,
                       Report *report, fk_error *error)
{
    double start = now_ms();
    fk_device_stats before = fk_device_get_stats(device);
    if (!load(network, device, settings, false, error) || !run(network, error))
        return false;
    double cold_ms = now_ms() - start;
    size_t draws = fk_device_get_stats(device).draws;
    run(network, error);
    size_t passes = fk_device_get_stats(device).draws - draws;
    double steady_ms = median_ms(run, network, settings->budget_ms, error);
    fk_device_stats after = fk_device_get_stats(device);
    const char *plan =
        settings->show_plan ? fk_model_plan(network->model, &settings->plan, error) : "";
    double peak = (double)after.peak_texture_bytes / 1e6, bound = memory_bound(settings, error);
    if (fk_has_failed(error))
        return false;

    size_t programs = after.compiles - before.compiles;
    printf("%snetwork: %.2f ms steady, %.0f ms to the first result, %zu passes, %zu programs, "
           "at most %.1f MB of textures (bound %.1f MB)\n",
           plan, steady_ms, cold_ms, passes, programs, peak, bound);
    report_add(report, "network",
               FIELDS({"steady_ms", steady_ms}, {"cold_ms", cold_ms}, {"passes", (double)passes},
                      {"programs", (double)programs}, {"peak_mb", peak}, {"bound_mb", bound}));
    return true;
}

bool time_network(const Settings *settings, Report *report, fk_error *error)
{
    Network network = {0};
    fk_device *device = start_device(error);
    bool ok = read_files(&network, settings, error) &&
              time_model(&network, device, settings, report, error);
    release(&network);
    fk_device_destroy(device);
    return ok;
}

bool time_network_both_ways(const Settings *settings, BothWays *figures, fk_error *error)
{
    fk_device *device = start_device(error);
    Network networks[2] = {0};
    for (int i = 0; i < 2; i++)
        if (read_files(&networks[i], settings, error) &&
            load(&networks[i], device, settings, i, error))
            run(&networks[i], error);
    if (!fk_has_failed(error))
        *figures = alternate(device, run, &networks[0], &networks[1], settings->budget_ms, error);
    for (int i = 0; i < 2; i++)
        release(&networks[i]);
    fk_device_destroy(device);
    return !fk_has_failed(error);
}
