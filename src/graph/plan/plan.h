/* Planning a graph: the dispatches that compute some of its values, and the buffers between them.
 *
 * It reads the graph and the device's profile, changes neither, and makes no GL call. So a graph
 * can have any number of plans, and the constants' elements are needed only by whoever loads one.
 */
#ifndef FK_GRAPH_PLAN_PLAN_H
#define FK_GRAPH_PLAN_PLAN_H

#include "dispatch/plan.h"
#include "graph/build/graph.h"

/* How a node is planned once a driver has refused its best form. Zeroed, it is that. */
typedef struct Retreat {
    bool is_cut;         /* Its output is stored, and not fused. */
    int rows;            /* of a block, if they are fewer than its hint has */
    unsigned restraints; /* of the shader that it leads */
} Retreat;

typedef struct PlanRequest {
    const fk_value *constant; /* to compute in the setup, instead of the graph's results */
    const Retreat *retreats;  /* by the number of a node's first output; may be NULL */
    bool gives_constants;     /* The buffers of the uploads are given. */
} PlanRequest;

/* Where a dispatch can retreat: the first outputs of some of its nodes. Each may be NULL. */
typedef struct Fallbacks {
    const fk_value *cut;    /* the stage to store, so as to split it */
    const fk_value *block;  /* its block kernel */
    int rows;               /* of that */
    const fk_value *leader; /* NULL for a copy that the plan has added */
} Fallbacks;

/* An input or a result, whose buffer is given; or the constant that was asked for. */
typedef struct PlannedPort {
    const fk_value *value;
    const Buffer *buffer;
    fk_spec spec; /* the buffer's texels, in the value's shape */
    const char *title;
} PlannedPort;

/* A buffer that is to hold a constant's elements before the setup. */
typedef struct PlannedUpload {
    const fk_value *constant;
    const Buffer *buffer;
    const char *label; /* for messages */
} PlannedUpload;

typedef struct GraphPlan {
    Plan plan;
    VECTOR(PlannedPort) ports;
    VECTOR(PlannedUpload) uploads;
    VECTOR(Fallbacks) fallbacks; /* for each dispatch */
    struct Planning *planning;   /* while it is made in steps */
    bool is_complete;
} GraphPlan;

/* `result` starts zeroed. Free its plan even if this fails; it lasts no longer than the graph. */
bool fk_plan_graph(GraphPlan *result, const fk_graph *graph, PlanRequest request, fk_error *error);

/* The same, but only up to the next dispatch. Call it until the plan is complete, or it fails. */
bool fk_plan_graph_step(GraphPlan *result, const fk_graph *graph, PlanRequest request,
                        fk_error *error);

#endif
