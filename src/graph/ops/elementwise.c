/* Operators that work element by element. */
#include "graph/op.h"

const OpRow fk_elementwise_ops[] = {
    {0},
};
