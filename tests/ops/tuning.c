#include "ops/tuning.h"

#include "graph/graph.h"

void tune_eagerly(fk_graph *graph)
{
    graph->tuning = (Tuning){.few_elements = 1, .busy_fragments = 16384};
}
