/* Reaching into a graph, whose header cannot be included beside those of the tests. */
#ifndef FK_TESTS_SUPPORT_TUNING_H
#define FK_TESTS_SUPPORT_TUNING_H

#include <fragkit/graph.h>

/* Makes every tensor large enough for the tuned paths, and the device as wide as a GPU. */
void tune_eagerly(fk_graph *graph);

/* As if a model of many nodes were being added. */
void tune_as_network(fk_graph *graph);

#endif
