/* The layers of neural networks. */
#include "graph/op.h"

const OpRow fk_network_ops[] = {
    {0},
};
