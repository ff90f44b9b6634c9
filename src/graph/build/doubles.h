/* Noticing that a float64 result has left the range of the float32 in which it is computed.
 *
 * An infinity alone does not show that: it may come of an infinite input, a division by zero or an
 * empty axis, and which inputs reach which results differs with each operator. So the operator is
 * applied a second time, to *tamed* inputs, which keep their signs, zeros, ones and infinities but
 * are too small to overflow. An infinity that it does not give again is a fault. */
#ifndef FK_GRAPH_BUILD_DOUBLES_H
#define FK_GRAPH_BUILD_DOUBLES_H

#include "graph/build/op.h"

/* For an operator that has its outputs. The list is empty if none of them can have overflowed. */
fk_values fk_tame_inputs(Op *op);

/* Replaces the outputs with ones that are checked against those of the tamed inputs. */
void fk_expect_doubles_to_fit(Op *op, fk_value *const *tamed_outputs);

#endif
