/* A graph on a device: its plan, loaded and set up, and the tensors at its ports. */
#ifndef FK_GRAPH_RUN_PREPARED_H
#define FK_GRAPH_RUN_PREPARED_H

#include "graph/plan/plan.h"
#include "graph/run/shelf.h"
#include "runtime/tensor.h"

/* An input or a result. */
typedef struct Port {
    const PlannedPort *planned;
    fk_tensor *own, *bound;
    fk_layout connected; /* the layout that the tensor had when the buffer got its texture */
    /* For a tensor that lies otherwise than the dispatches need. */
    bool is_copied;
    Texture stand_in;
    LayoutCopy *copy;
} Port;

typedef struct Prepared {
    GraphPlan planned;
    Player player;
    Port *ports; /* for each of the planned ones */
    size_t port_count;
    bool ports_are_checked;
    Shelved **shelved; /* for each upload, if the graph has a shelf */
    /* For a graph that is loaded in steps: how many values it had, and whether that is done. */
    size_t value_count;
    bool is_loaded;
} Prepared;

/* What fk_graph_create makes. */
typedef struct DeviceGraph {
    fk_graph graph;
    fk_device *device;
    /* A model's graphs share their constants through it. They have no tensors of their own either:
     * every port is bound before a run. */
    Shelf *shelf;
    Prepared prepared; /* once the graph is sealed */
    Job text;          /* holds the latest description of the plan */
} DeviceGraph;

static inline DeviceGraph *fk_on_device(fk_graph *graph)
{
    return (DeviceGraph *)graph;
}

/* The one that is bound, or else the graph's own. */
static inline fk_tensor *fk_port_tensor(const Port *port)
{
    return port->bound ? port->bound : port->own;
}

/* prepare.c */

ConstantEvaluator fk_evaluate_on_device;

/* As fk_graph_prepare, but if the GPU may postpone, it plans and compiles only a little at a time.
 */
bool fk_graph_prepare_or_postpone(fk_graph *graph, fk_error *error);

/* Leaves it zeroed. The GPU is entered, if it can be. */
void fk_prepared_free(fk_device *device, Prepared *prepared);

/* A new tensor that lies as the port does, with undefined contents. The GPU is entered. */
fk_tensor *fk_tensor_for_port(DeviceGraph *graph, const PlannedPort *port, fk_error *error);

/* run.c */

/* The same for an input or a result, as a call of its own. */
fk_tensor *fk_graph_new_tensor(fk_graph *graph, fk_value *value, fk_error *error);

/* A prepared graph, as fk_player_run. */
bool fk_prepared_run(DeviceGraph *graph, bool timed, fk_error *error);

#endif
