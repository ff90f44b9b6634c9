/* The clock, the statistic, and the state that a timing starts from. */
#include <stdlib.h>
#include <time.h>

#include "bench.h"

enum { MIN_SAMPLES = 3, MAX_SAMPLES = 4096, BATCH_MS = 2 };

double now_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static int ascending(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

double median(double *values, size_t count)
{
    qsort(values, count, sizeof *values, ascending);
    return values[count / 2];
}

double median_ms(bool (*run)(void *subject, fk_error *error), void *subject, double budget_ms,
                 fk_error *error)
{
    double samples[MAX_SAMPLES];
    size_t count = 0;
    for (double end = now_ms() + budget_ms;
         count < MIN_SAMPLES || (count < MAX_SAMPLES && now_ms() < end); count++) {
        double start = now_ms();
        if (!run(subject, error))
            return 0;
        samples[count] = now_ms() - start;
    }
    return median(samples, count);
}

void grow_batch(fk_device *device, bool (*run)(void *subject, fk_error *error), void *subject,
                int *batch, fk_error *error)
{
    fk_device_info info;
    if (!fk_device_get_info(device, &info, error) || info.software)
        return;
    while (median_ms(run, subject, 0, error) < BATCH_MS && !fk_has_failed(error))
        *batch *= 2;
}

BothWays alternate(fk_device *device, bool (*run)(void *subject, fk_error *error), void *by_default,
                   void *unchecked, double budget_ms, fk_error *error)
{
    enum { FEWEST_TURNS = 9 };
    static double samples[2][MAX_SAMPLES];
    void *subjects[] = {by_default, unchecked};
    size_t draws[2] = {0}, count = 0;
    if (!run(by_default, error) || !run(unchecked, error))
        return (BothWays){0};
    for (double end = now_ms() + 2 * budget_ms;
         count < FEWEST_TURNS || (count < MAX_SAMPLES && now_ms() < end); count++) {
        for (int i = 0; i < 2; i++) {
            size_t before = fk_device_get_stats(device).draws;
            double start = now_ms();
            if (!run(subjects[i], error))
                return (BothWays){0};
            samples[i][count] = now_ms() - start;
            draws[i] = fk_device_get_stats(device).draws - before;
        }
    }
    return (BothWays){median(samples[0], count), median(samples[1], count), draws[0] - draws[1]};
}

float next_random(uint32_t *state)
{
    *state = *state * 1664525u + 1013904223u;
    return (float)(*state / 0x1p31 - 1);
}

fk_device *start_device(fk_error *error)
{
    return start_device_as(NULL, error);
}

fk_device *start_device_as(const fk_device_desc *desc, fk_error *error)
{
    fk_device *device = fk_device_create(desc, error);
    fk_kernel_desc trivial = {.source = "float process(int idx[1]) { return float(idx[0]); }"};
    fk_kernel *kernel = fk_kernel_create(device, &trivial, error);
    fk_tensor *drawn = fk_kernel_run(kernel, &(fk_run_desc){.output.shape = FK_SHAPE(1)}, error);
    fk_device_finish(device, error);
    fk_tensor_destroy(drawn);
    fk_kernel_destroy(kernel);
    return device;
}
