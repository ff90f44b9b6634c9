/* Quantised tensors that stay bytes between draws.
 *
 * An operator's kernel that is given the result of a dequantising node takes that node's bytes
 * instead, and its accessors do the arithmetic: see link/quantisation.h. So layouts, views, copies
 * and fusion see only bytes, which lie in quads on every device, and the node itself is dead unless
 * a result or a user's kernel needs its floats. */
#ifndef FK_GRAPH_BUILD_DEQUANTISING_H
#define FK_GRAPH_BUILD_DEQUANTISING_H

#include "graph/build/graph.h"

/* Whether a texel of the graph's can hold four floats. */
bool fk_has_float_quads(const fk_graph *graph);

/* For an operator's node that has its source and its inputs, and is yet to be added. */
void fk_take_bytes(fk_graph *graph, Node *node);

#endif
