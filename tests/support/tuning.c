#include "support/tuning.h"

#include "graph/build/graph.h"

void tune_eagerly(fk_graph *graph)
{
    graph->tuning = (Tuning){.few_elements = 1, .busy_fragments = 16384};
}
