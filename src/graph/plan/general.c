/* Which kernels read a general layout. That lets kin share a program whether their inputs have
 * layers, have none, or are some channels of a tensor. It takes a few hundredths longer. */
#include "graph/build/quads.h"
#include "graph/plan/planning.h"

enum { WAY_LAYERS = 1, WAY_FLAT = 2, WAY_SLICE = 4 };

/* Kin with more steps than so many `compile_steps` would lose a compile in a hundred runs. */
enum { MOST_COMPILES = 32 };

typedef struct KinInputs {
    unsigned ways;      /* in which the first inputs of some kin lie */
    double plain_steps; /* of those that would read layers */
} KinInputs;

/* A result lies as its caller may expect, and an array is the only output of its draw. */
static bool may_be_general(const Task *producer)
{
    return producer && !producer->is_kept && !producer->runs_once &&
           producer->node->output_count == 1;
}

/* As far as can be told before its producer is built; 0 if no general layout could be had. */
static unsigned way_of_first_input(const Planning *planning, const Node *node)
{
    const fk_value *input = node->inputs[0];
    const Task *producer = fk_producer(planning, input);
    if (!producer || !node->hints.input_quad_axes)
        return 0;
    int axis = fk_axis_in_view(input, fk_placement(planning, input->base)->quad_axis);
    if (axis != node->hints.input_quad_axes[0])
        return WAY_FLAT;
    if (!fk_writes_layers(producer) && !fk_may_join_in_layers(planning, producer))
        return may_be_general(producer) ? WAY_FLAT : 0;
    return input->view.offset ? WAY_SLICE : WAY_LAYERS;
}

static bool gains(const Planning *planning, KinInputs inputs)
{
    bool has_several_ways = inputs.ways & (inputs.ways - 1);
    return has_several_ways &&
           inputs.plain_steps <= (double)MOST_COMPILES * planning->profile->traits->compile_steps;
}

void fk_choose_general_readers(Planning *planning)
{
    if (planning->profile->target == FK_TARGET_ES100)
        return;
    KinInputs kins[MAX_KIN] = {0};
    for (size_t i = 0; i < planning->tasks.count; i++) {
        const Node *node = planning->tasks.items[i]->node;
        unsigned way = node->hints.takes_general_layout ? way_of_first_input(planning, node) : 0;
        kins[node->hints.kin].ways |= way;
        kins[node->hints.kin].plain_steps += way == WAY_LAYERS ? fk_block_steps(node) : 0;
    }
    for (size_t i = 0; i < planning->tasks.count; i++) {
        Task *task = planning->tasks.items[i];
        const Node *node = task->node;
        task->reads_general =
            node->hints.takes_general_layout && gains(planning, kins[node->hints.kin]);
        if (task->reads_general && may_be_general(fk_producer(planning, node->inputs[0])))
            fk_placement(planning, node->inputs[0]->base)->is_general = true;
    }
}
