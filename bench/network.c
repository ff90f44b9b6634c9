/* Times the model that network.py makes, from host to host, as samples/onnx-run runs it. */
#include <limits.h>
#include <math.h>
#include <string.h>

#include "bench.h"
#include "session.h"

enum { LARGEST_KEPT = 3 };

typedef struct Path {
    char text[PATH_MAX];
} Path;

typedef struct Network {
    Path model_path, image_path;
    HostTensor expected;
    fk_device *device;
    Model model;
    Session session;
} Network;

static Path path_in(const char *folder, const char *name)
{
    Path path;
    snprintf(path.text, sizeof path.text, "%s/%s", folder, name);
    return path;
}

/* With the tolerance of tests/conformance/onnx/mobilenet.py. */
static bool check(const Network *network, fk_error *error)
{
    const HostTensor *got = &network->session.outputs[0].host, *wanted = &network->expected;
    if (got->count != wanted->count)
        return fk_error_set(error, FK_ERROR_CHECK, "there are %zu logits, not %zu", got->count,
                            wanted->count);
    for (size_t i = 0; i < got->count; i++)
        if (!(fabsf(got->floats[i] - wanted->floats[i]) <= 2e-5 + 1e-4 * fabsf(wanted->floats[i])))
            return fk_error_set(error, FK_ERROR_CHECK, "logit %zu is %.9g, not %.9g", i,
                                got->floats[i], wanted->floats[i]);
    return true;
}

static bool run(void *subject, fk_error *error)
{
    Network *network = subject;
    return session_run(&network->session, error) && check(network, error);
}

static double megabytes_of(const Session *session, const char *name)
{
    const Symbol *symbol = model_find(session->model, name);
    const fk_value *value = session->bindings[symbol - session->model->symbols].value;
    return value ? (double)(fk_shape_count(fk_value_shape(value)) * sizeof(float)) / 1e6 : 0;
}

/* Twice the weights, plus the three largest activations. A layer has one activation: that of its
 * Conv, whose size the nodes after it only repeat. */
static double memory_bound(const Session *session)
{
    const Onnx__GraphProto *graph = session->model->graph;
    double bound = 0, largest[LARGEST_KEPT] = {0};
    for (size_t i = 0; i < graph->n_initializer; i++)
        bound += 2 * megabytes_of(session, graph->initializer[i]->name);
    for (size_t i = 0; i < graph->n_node; i++) {
        if (strcmp(graph->node[i]->op_type, "Conv") != 0)
            continue;
        double size = megabytes_of(session, graph->node[i]->output[0]);
        for (int rank = 0; rank < LARGEST_KEPT; rank++) {
            double smaller = fmin(size, largest[rank]);
            largest[rank] = fmax(size, largest[rank]);
            size = smaller;
        }
    }
    for (int rank = 0; rank < LARGEST_KEPT; rank++)
        bound += largest[rank];
    return bound;
}

/* The first result's time runs from `start`, which is before the model's file was read. */
static bool time_session(Network *network, double start, const Settings *settings, Report *report,
                         fk_error *error)
{
    Session *session = &network->session;
    fk_device_stats before = fk_device_get_stats(network->device);
    if (!session_load_input(session, NULL, 0, network->image_path.text, error) ||
        !session_prepare(session, network->device, NULL, error) || !run(network, error))
        return false;
    double cold_ms = now_ms() - start;
    size_t draws = fk_device_get_stats(network->device).draws;
    run(network, error);
    size_t passes = fk_device_get_stats(network->device).draws - draws;
    double steady_ms = median_ms(run, network, settings->budget_ms, error);
    fk_device_stats after = fk_device_get_stats(network->device);
    const char *plan =
        settings->show_plan ? fk_graph_plan(session->graph, &settings->plan, error) : "";
    if (fk_has_failed(error))
        return false;

    size_t programs = after.compiles - before.compiles;
    double peak = (double)after.peak_texture_bytes / 1e6, bound = memory_bound(session);
    printf("%snetwork: %.2f ms steady, %.0f ms to the first result, %zu passes, %zu programs, "
           "at most %.1f MB of textures (bound %.1f MB)\n",
           plan, steady_ms, cold_ms, passes, programs, peak, bound);
    report_add(report, "network",
               FIELDS({"steady_ms", steady_ms}, {"cold_ms", cold_ms}, {"passes", (double)passes},
                      {"programs", (double)programs}, {"peak_mb", peak}, {"bound_mb", bound}));
    return true;
}

static bool time_model(Network *network, const Settings *settings, Report *report, fk_error *error)
{
    double start = now_ms();
    bool ok = model_load(&network->model, network->model_path.text, error);
    if (ok) {
        network->session = session_create(&network->model);
        ok = time_session(network, start, settings, report, error);
        session_destroy(&network->session);
    }
    model_free(&network->model);
    return ok;
}

bool time_network(const Settings *settings, Report *report, fk_error *error)
{
    if (!settings->model)
        return fk_error_set(error, FK_ERROR_ARGUMENT, "--model must name the network's folder");
    Network network = {.model_path = path_in(settings->model, "batch1.onnx"),
                       .image_path = path_in(settings->model, "image.npy"),
                       .device = start_device(error)};
    Path expected = path_in(settings->model, "expected.npy");
    bool ok = host_tensor_load(&network.expected, expected.text, error) &&
              time_model(&network, settings, report, error);
    host_tensor_free(&network.expected);
    fk_device_destroy(network.device);
    return ok;
}

bool time_network_both_ways(const Settings *settings, BothWays *figures, fk_error *error)
{
    fk_device *device = start_device(error);
    Network networks[2] = {0};
    int opened = 0;
    for (Network *network = networks; opened < 2; network++, opened++) {
        if (!host_tensor_load(&network->expected, path_in(settings->model, "expected.npy").text,
                              error) ||
            !model_load(&network->model, path_in(settings->model, "batch1.onnx").text, error))
            break;
        network->session = session_create(&network->model);
        if (session_load_input(&network->session, NULL, 0,
                               path_in(settings->model, "image.npy").text, error))
            session_prepare(&network->session, device, &(fk_graph_desc){.unchecked = opened},
                            error);
    }
    if (!fk_has_failed(error))
        *figures = alternate(device, run, &networks[0], &networks[1], settings->budget_ms, error);
    for (int i = 0; i < 2; i++) {
        if (i < opened)
            session_destroy(&networks[i].session);
        model_free(&networks[i].model);
        host_tensor_free(&networks[i].expected);
    }
    fk_device_destroy(device);
    return !fk_has_failed(error);
}
