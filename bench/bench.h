/* What the parts of fragkit-bench share. docs/performance.md gives the method. */
#ifndef FK_BENCH_H
#define FK_BENCH_H

#include <stdio.h>

#include "base/error.h"
#include "workload.h"

typedef struct Settings {
    const char *capture, *model; /* folders */
    int budget_ms;               /* for sampling one figure */
    int warmup, runs;            /* of each captured case */
    bool host;                   /* Also time runs from host to host. */
    bool quick;                  /* Contests are small and have one turn, to check their results. */
    bool show_plan;
    fk_plan_desc plan;
} Settings;

/* Reporting ---------------------------------------------------------------------------------- */

/* A JSON object of objects of numbers, written as they come. Zeroed, it writes nothing. */
typedef struct Report {
    FILE *file;
    const char *path;
    size_t entries;
} Report;

typedef struct Field {
    const char *name; /* NULL leaves the field out. */
    double value;
} Field;

#define FIELDS(...) (const Field[]){__VA_ARGS__}, FK_COUNT(Field, __VA_ARGS__)

bool report_open(Report *report, const char *path, fk_error *error);
void report_add(Report *report, const char *id, const Field *fields, size_t count);
bool report_close(Report *report, fk_error *error);

/* Timing ------------------------------------------------------------------------------------- */

double now_ms(void);

/* Sorts the values. Of an even number it takes the upper middle one. */
double median(double *values, size_t count);

/* The median time of `run`, called at least three times and then until the budget is spent. */
double median_ms(bool (*run)(void *subject, fk_error *error), void *subject, double budget_ms,
                 fk_error *error);

/* On a GPU the wait would outweigh a short run. So this doubles `*batch`, the number of runs that
 * `run` makes before it waits, until they take 2 ms. A software driver keeps its batch of one,
 * since llvmpipe drops queued work that the next run overwrites. */
void grow_batch(fk_device *device, bool (*run)(void *subject, fk_error *error), void *subject,
                int *batch, fk_error *error);

typedef struct BothWays {
    double default_ms, unchecked_ms;
    size_t more_draws; /* that a run makes by default */
} BothWays;

/* As median_ms, for two subjects that take turns, once each has run untimed. */
BothWays alternate(fk_device *device, bool (*run)(void *subject, fk_error *error), void *by_default,
                   void *unchecked, double budget_ms, fk_error *error);

/* Uniform in [-1, 1): the numbers of peers/page/reference.js. */
float next_random(uint32_t *state);

/* A device that has drawn once, so that the driver's own start is in no cold figure. */
fk_device *start_device(fk_error *error);
fk_device *start_device_as(const fk_device_desc *desc, fk_error *error);

/* Parts -------------------------------------------------------------------------------------- */

typedef struct Figures {
    double steady_ms, cold_ms, host_ms;
    size_t passes, programs;
} Figures;

bool time_workload(const Workload *workload, const Settings *settings, Figures *figures,
                   fk_error *error);

bool time_workload_both_ways(const Workload *workload, const Settings *settings, BothWays *figures,
                             fk_error *error);
bool time_network_both_ways(const Settings *settings, BothWays *figures, fk_error *error);

/* Runs it once, on a device of the caller's, and checks the result. */
bool run_workload(const Workload *workload, fk_device *device, fk_error *error);

/* These print their figures, and add them to the report. */
typedef bool Part(const Settings *settings, Report *report, fk_error *error);
Part count_programs, time_checks, time_network, time_overhead, time_generation, time_transfers;

#endif
