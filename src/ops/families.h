/* The rows of each family of operators, which table.c joins. */
#ifndef FK_OPS_FAMILIES_H
#define FK_OPS_FAMILIES_H

#include "graph/build/op.h"

/* Each ends with a row of zeros. */
extern const OpRow fk_elementwise_ops[], fk_shape_ops[], fk_sampling_ops[], fk_reduction_ops[],
    fk_network_ops[], fk_classification_ops[];

#endif
