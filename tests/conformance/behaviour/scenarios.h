/* Kernels, each with a CPU computation of what it must give on any target, layout and storage. */
#ifndef FK_TESTS_BEHAVIOUR_SCENARIOS_H
#define FK_TESTS_BEHAVIOUR_SCENARIOS_H

#include "support/support.h"

/* One element of one output. */
typedef struct Element {
    const Data *inputs;
    int output;
    const int *idx;
    int rank;
} Element;

/* Float inputs are filled with values from 0 to 1, and a kernel keeps its results in that range,
 * so that every storage can hold them. Int inputs lie within plus and minus 2^20. */
typedef struct Scenario {
    const char *source;
    double (*reference)(const Element *element);
    fk_shape inputs[MAX_CASE_ITEMS];
    fk_shape shape;      /* that the outputs must have */
    bool is_shape_given; /* else the kernel has to work it out */
    int extra_outputs;
    fk_dtype dtype; /* of every tensor */
    Setting settings[MAX_CASE_ITEMS];
} Scenario;

void for_each_scenario(void (*visit)(const Scenario *scenario));

#endif
