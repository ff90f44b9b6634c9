/* What an operator's planner does not see of its node. */
#ifndef FK_GRAPH_BUILD_CONTEXT_H
#define FK_GRAPH_BUILD_CONTEXT_H

#include "graph/build/graph.h"

typedef struct OpContext {
    fk_graph *graph;
    OpFinder *find;
    const char *label; /* for its nodes */
    const fk_attribute *attributes;
    size_t attribute_count;
    bool *asked; /* for each attribute */
} OpContext;

/* Before the planner: the attributes are well formed. After it: it has asked for them all. */
void fk_attributes_check(Op *op);
void fk_attributes_refuse_unknown(Op *op);

#endif
