/* Operators that resample. */
#include "graph/op.h"

const OpRow fk_sampling_ops[] = {
    {0},
};
