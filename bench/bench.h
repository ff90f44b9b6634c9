/* What the parts of fragkit-bench share. docs/performance.md gives the method. */
#ifndef FK_BENCH_H
#define FK_BENCH_H

#include <fragkit/runtime.h>

#include "base/error.h"

typedef struct Settings {
    const char *capture;
    int budget_ms;    /* for sampling one figure */
    int warmup, runs; /* of each captured case */
} Settings;

double now_ms(void);

/* Sorts the values. Of an even number it takes the upper middle one. */
double median(double *values, size_t count);

enum { MAX_OPERANDS = 3 };

/* An element-wise kernel over square inputs, as peers/workloads.json describes it. */
typedef struct Workload {
    const char *id;
    const char *source;
    size_t input_count;
    int side;
    double (*expected)(const double operands[MAX_OPERANDS]);
} Workload;

typedef struct Figures {
    double steady_ms, cold_ms;
    size_t passes;
} Figures;

enum { WORKLOAD_COUNT = 2 };
extern const Workload workloads[WORKLOAD_COUNT];

bool time_workload(const Workload *workload, const Settings *settings, Figures *figures,
                   fk_error *error);

/* These print their figures. */
bool time_generation(const Settings *settings, fk_error *error);
bool time_overhead(const Settings *settings, fk_error *error);

#endif
