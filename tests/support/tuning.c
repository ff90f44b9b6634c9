#include "support/tuning.h"

#include "graph/build/graph.h"

void tune_eagerly(fk_graph *graph)
{
    graph->tuning.few_elements = 1;
    graph->tuning.busy_fragments = 16384;
}

void tune_as_network(fk_graph *graph)
{
    graph->expected_nodes = SIZE_MAX;
}
