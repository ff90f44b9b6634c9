/* Usage: time-model OUT TARGET BUDGET_MS [CACHE]
 *
 * Times the model of the working folder from host to host, and prints JSON. The outputs of the
 * first and of the last run go to the folder OUT, for oracle.py to check. With a budget of 0 there
 * is only the first run. CACHE is a folder for the program cache; the driver's own cache is as the
 * environment has it. */
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bench.h"
#include "runner.h"

enum { FEWEST_RUNS = 9, MOST_RUNS = 4096 };

typedef struct ModelFigures {
    double first_ms, steady_ms;
    double settled_ms; /* until the end of the last run that compiled */
    size_t programs, draws;
} ModelFigures;

static bool save_outputs(const ModelRunner *runner, const char *folder, const char *run,
                         fk_error *error)
{
    const void *data;
    for (size_t i = 0, size; (data = runner_output(runner, i, &size)); i++) {
        char path[PATH_MAX];
        snprintf(path, sizeof path, "%s/%s_%zu.bin", folder, run, i);
        FILE *file = fopen(path, "wb");
        bool is_written = file && fwrite(data, 1, size, file) == size;
        if (!file || fclose(file) != 0 || !is_written)
            return fk_error_set(error, FK_ERROR_FILE, "cannot write %s", path);
    }
    return true;
}

/* A run that compiles is no steady one, so the sampling starts over after it. */
static bool time_later_runs(ModelRunner *runner, fk_device *device, double budget_ms,
                            ModelFigures *figures, fk_error *error)
{
    static double samples[MOST_RUNS];
    size_t count = 0;
    for (double spent = 0; count < FEWEST_RUNS || (count < MOST_RUNS && spent < budget_ms);) {
        fk_device_stats before = fk_device_get_stats(device);
        double start = now_ms();
        if (!runner_run(runner, error))
            return false;
        samples[count] = now_ms() - start;
        spent += samples[count++];
        fk_device_stats after = fk_device_get_stats(device);
        figures->draws = after.draws - before.draws;
        if (after.compiles != before.compiles) {
            figures->settled_ms += spent;
            spent = 0;
            count = 0;
        }
    }
    figures->steady_ms = median(samples, count);
    return true;
}

static bool measure(fk_device *device, const char *out, double budget_ms, ModelFigures *figures,
                    fk_error *error)
{
    size_t compiles = fk_device_get_stats(device).compiles;
    double start = now_ms();
    ModelRunner *runner = runner_open(device, error);
    bool ok = !fk_has_failed(error) && runner_run(runner, error);
    figures->first_ms = figures->settled_ms = now_ms() - start;
    ok = ok && save_outputs(runner, out, "first", error) &&
         (budget_ms <= 0 || time_later_runs(runner, device, budget_ms, figures, error)) &&
         save_outputs(runner, out, "last", error);
    figures->programs = fk_device_get_stats(device).compiles - compiles;
    runner_close(runner);
    return ok;
}

static void print_figures(const ModelFigures *figures, const fk_device_info *info)
{
    printf("{\"first_ms\": %f, \"settled_ms\": %f, \"steady_ms\": %f, \"programs\": %zu, "
           "\"draws\": %zu, \"device\": \"%s; %s; %s\"}\n",
           figures->first_ms, figures->settled_ms, figures->steady_ms, figures->programs,
           figures->draws, info->renderer, info->version, fk_storage_name(info->storage));
}

int main(int count, char **arguments)
{
    fk_device_desc desc = {0};
    while (count > 2 && fk_target_name(desc.target) &&
           strcmp(fk_target_name(desc.target), arguments[2]) != 0)
        desc.target++;
    if (count < 4 || count > 5 || !fk_target_name(desc.target)) {
        fputs("usage: time-model OUT TARGET BUDGET_MS [CACHE]\n", stderr);
        return 2;
    }
    fk_error error = {0};
    if (count == 5)
        runner_use_cache(&desc, arguments[4], &error);
    fk_device *device = start_device_as(&desc, &error);
    ModelFigures figures = {0};
    fk_device_info info;
    if (device && measure(device, arguments[1], strtod(arguments[3], NULL), &figures, &error) &&
        fk_device_get_info(device, &info, &error))
        print_figures(&figures, &info);
    fk_device_destroy(device);
    if (error.status)
        fprintf(stderr, "time-model: %s\n", error.message);
    return error.status != FK_OK;
}
