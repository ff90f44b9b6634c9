/* Inputs whose shapes follow from those of others. */
#ifndef FK_OPS_LAYERS_SHAPED_H
#define FK_OPS_LAYERS_SHAPED_H

#include "graph/build/op.h"

/* As fk_op_require, and it must have this shape. NULL if it is left out. */
static inline fk_value *fk_op_shaped_input(Op *op, int index, const char *name, unsigned types,
                                           Dims shape)
{
    fk_value *input = fk_op_input(op, index) ? fk_op_require(op, index, types) : NULL;
    if (input && !fk_shape_equal(fk_value_shape(input), fk_dims_shape(&shape)))
        fk_op_fail(op, FK_ERROR_SHAPE, "%s is %s, but must be %s", name, SHAPE_TEXT(input),
                   DIMS_TEXT(shape));
    return input;
}

#endif
