/* Operators that reduce axes. */
#include "graph/op.h"

const OpRow fk_reduction_ops[] = {
    {0},
};
