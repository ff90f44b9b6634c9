/* Applying an operator for a value that is not yet the result of the one being planned. */
#ifndef FK_GRAPH_BUILD_OPERATORS_H
#define FK_GRAPH_BUILD_OPERATORS_H

#include "graph/build/op.h"

/* As fk_op_apply_many, but all that it computes keeps full precision in any storage. */
fk_value **fk_op_apply_partial(Op *op, const fk_op_desc *desc, int count);

#endif
