/* One entry of a contest, and the two kinds of runner: fragkit, and hand-written GL. */
#ifndef FK_BENCH_SIDE_H
#define FK_BENCH_SIDE_H

#include "subject.h"

enum { MAX_SHADER_BYTES = 4096 };

/* A subject at one size, with every buffer as it must be after a run. */
typedef struct Problem {
    const Subject *subject;
    Array arrays[MAX_BUFFERS];
    int array_count;
    float *scratch; /* with room for any array */
} Problem;

/* Puts the array in the problem's scratch memory. */
const float *as_floats(const Problem *problem, int buffer);

typedef struct Side {
    const Entry *entry;
    const Problem *problem;
    fk_device *device; /* a guest in the current context */
    void *state;       /* The runner's, zeroed at first. */
} Side;

typedef struct Runner {
    size_t state_size;
    bool (*open)(const Side *side, fk_error *error);
    bool (*run)(const Side *side, fk_error *error);
    bool (*wait)(const Side *side, fk_error *error);
    bool (*read)(const Side *side, int buffer, float *values, fk_error *error);
    void (*show)(const Side *side, const fk_plan_desc *desc); /* may be NULL */
    void (*close)(const Side *side);                          /* after a failure too */
} Runner;

extern const Runner kernel_runner, graph_runner, hand_runner;

#endif
