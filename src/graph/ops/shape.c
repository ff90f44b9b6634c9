/* Operators that move, join and cut elements. */
#include "graph/op.h"

const OpRow fk_shape_ops[] = {
    {0},
};
