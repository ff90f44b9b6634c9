/* Telling a planner whether @scatter would be quick. */
#include "graph/build/context.h"

/* Of an element and a cell, which a device that cannot blend looks at one by one. */
enum { FEW_PAIRS = 1 << 22 };

bool fk_op_scatters_quickly(Op *op, int64_t elements, int64_t cells, bool adds)
{
    int64_t side = op->limits.texture_size;
    if (elements > MAX_CELLS || cells > MAX_CELLS || side * side < MAX_CELLS)
        return false;
    if (elements * cells <= FEW_PAIRS)
        return true;
    fk_graph *graph = op->context->graph;
    if (graph->probe_blending)
        fk_graph_insist(graph, graph->probe_blending(graph, graph->job.error));
    const DeviceProfile *profile = graph->generator->profile;
    return !profile->limits.no_blending && (adds || profile->blends_extremes);
}
