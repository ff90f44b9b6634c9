/* For a planner that has another way than @scatter, where that would be slow. */
#ifndef FK_GRAPH_BUILD_BLENDING_H
#define FK_GRAPH_BUILD_BLENDING_H

#include "graph/build/op.h"

/* Whether a @scatter of floats with these sizes takes time only in proportion to the elements and
 * the cells, or is too small for that to matter. `adds` is false for min and max. */
bool fk_op_scatters_quickly(Op *op, int64_t elements, int64_t cells, bool adds);

#endif
