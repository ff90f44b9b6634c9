/* The rows of each family of operators, which table.c joins. */
#ifndef FK_OPS_FAMILIES_H
#define FK_OPS_FAMILIES_H

#include "graph/build/op.h"

/* For the `constant_inputs` of a row. */
#define INPUT(index) (1U << (index))

/* Each ends with a row of zeros. */
extern const OpRow fk_attention_ops[], fk_bitwise_ops[], fk_classification_ops[],
    fk_convolution_ops[], fk_copy_ops[], fk_einsum_ops[], fk_elementwise_ops[], fk_matmul_ops[],
    fk_microsoft_ops[], fk_normalization_ops[], fk_pooling_ops[], fk_quantisation_ops[],
    fk_recurrent_ops[], fk_reduction_ops[], fk_region_ops[], fk_sampling_ops[], fk_scatter_ops[],
    fk_selection_ops[], fk_shape_ops[], fk_signal_ops[], fk_view_ops[];

#endif
