/* What the parts of fragkit-bench share. docs/performance.md gives the method. */
#ifndef FK_BENCH_H
#define FK_BENCH_H

#include "base/error.h"
#include "workload.h"

typedef struct Settings {
    const char *capture;
    int budget_ms;    /* for sampling one figure */
    int warmup, runs; /* of each captured case */
    bool host;        /* Also time runs from host to host. */
    bool show_plan;
    fk_plan_desc plan;
} Settings;

/* Timing ------------------------------------------------------------------------------------- */

double now_ms(void);

/* Sorts the values. Of an even number it takes the upper middle one. */
double median(double *values, size_t count);

/* The median time of `run`, called at least three times and then until the budget is spent. */
double median_ms(bool (*run)(void *subject, fk_error *error), void *subject, double budget_ms,
                 fk_error *error);

/* A device that has drawn once, so that the driver's own start is in no cold figure. */
fk_device *start_device(fk_error *error);

/* Parts -------------------------------------------------------------------------------------- */

typedef struct Figures {
    double steady_ms, cold_ms, host_ms;
    size_t passes, programs;
} Figures;

bool time_workload(const Workload *workload, const Settings *settings, Figures *figures,
                   fk_error *error);

/* These print their figures. */
bool time_generation(const Settings *settings, fk_error *error);
bool time_overhead(const Settings *settings, fk_error *error);

#endif
