/* Times the generator on the captured kernels, from text to text, by the statistic of
 * tests/conformance/reference/capture/bench.js: the median over the cases of each case's median. */
#include <stdio.h>
#include <stdlib.h>

#include "bench.h"
#include "capture.h"

/* Freeing the result is part of the cost. */
static double time_once(const CapturedCase *test, const fk_registry *registry, fk_error *error)
{
    fk_generate_desc desc = captured_desc(test, test->target, registry);
    double start = now_ms();
    fk_shader_destroy(fk_generate(&desc, error));
    return (now_ms() - start) * 1e3;
}

static bool time_cases(const Capture *capture, const fk_registry *registry,
                       const Settings *settings, Report *report, fk_error *error)
{
    size_t runs = (size_t)settings->runs;
    double *medians = malloc((capture->count + runs) * sizeof *medians);
    if (!medians)
        return fk_error_set(error, FK_ERROR_MEMORY, "out of memory");
    double *samples = medians + capture->count;

    for (int pass = 0; pass < settings->warmup; pass++)
        for (size_t i = 0; i < capture->count; i++)
            time_once(&capture->cases[i], registry, error);
    for (size_t i = 0; i < capture->count; i++) {
        for (size_t run = 0; run < runs; run++)
            samples[run] = time_once(&capture->cases[i], registry, error);
        medians[i] = median(samples, runs);
    }
    if (!fk_has_failed(error)) {
        double typical = median(medians, capture->count);
        printf("generation: median of %zu cases\t%.1f us\n", capture->count, typical);
        report_add(report, "generation", FIELDS({"median_us", typical}));
    }
    free(medians);
    return !fk_has_failed(error);
}

bool time_generation(const Settings *settings, Report *report, fk_error *error)
{
    if (!settings->capture)
        return fk_error_set(error, FK_ERROR_ARGUMENT, "the folder of a capture must be named");
    Capture capture;
    capture_load(&capture, settings->capture, NULL, error);
    fk_registry *registry = fk_registry_create(NULL, error);
    bool ok = registry && time_cases(&capture, registry, settings, report, error);
    fk_registry_destroy(registry);
    capture_free(&capture);
    return ok;
}
