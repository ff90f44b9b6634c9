/* Which kernels read a general layout. That lets kin share a program whether their inputs have
 * layers, have none, or are some channels of a tensor. It takes a few hundredths longer. */
#include "graph/build/quads.h"
#include "graph/plan/planning.h"
#include "layout/layout.h"

enum { WAY_LAYERS = 1, WAY_FLAT = 2, WAY_SLICE = 4 };

/* Over a hundred runs, so many compiles' worth of steps lose what one compile takes. */
enum { MOST_COMPILES = 32 };

/* A result lies as its caller may expect. */
static bool may_be_general(const Task *producer)
{
    return producer && !producer->is_kept && !producer->runs_once;
}

/* As far as can be told before its producer is built; 0 if no general layout could be had. */
static unsigned way_of_first_input(const Planning *planning, const Node *node)
{
    const fk_value *input = node->inputs[0];
    const Task *producer = fk_producer(planning, input);
    if (!producer)
        return 0;
    int axis = fk_axis_in_view(input, fk_placement(planning, input->base)->quad_axis);
    if (axis != node->hints.input_quad_axes[0])
        return WAY_FLAT;
    if (!fk_writes_layers(producer) && !fk_may_join_in_layers(planning, producer))
        return may_be_general(producer) ? WAY_FLAT : 0;
    return input->view.offset ? WAY_SLICE : WAY_LAYERS;
}

bool fk_is_general_reader(const Planning *planning, const Node *node)
{
    const Kin *kin = &planning->kins[node->hints.kin];
    return node->hints.takes_general_layout && kin->ways & (kin->ways - 1) &&
           kin->plain_steps <= (double)MOST_COMPILES * planning->profile->traits->compile_steps;
}

void fk_find_general_readers(Planning *planning)
{
    if (planning->profile->target == FK_TARGET_ES100 || planning->has_general_readers)
        return;
    planning->has_general_readers = true;
    for (size_t i = 0; i < planning->tasks.count; i++) {
        const Node *node = planning->tasks.items[i]->node;
        Kin *kin = &planning->kins[node->hints.kin];
        unsigned way = node->hints.takes_general_layout ? way_of_first_input(planning, node) : 0;
        kin->ways |= way;
        kin->plain_steps += way == WAY_LAYERS ? fk_block_steps(node) : 0;
    }
    for (size_t i = 0; i < planning->tasks.count; i++) {
        const Node *node = planning->tasks.items[i]->node;
        if (fk_is_general_reader(planning, node) &&
            may_be_general(fk_producer(planning, node->inputs[0])))
            fk_placement(planning, node->inputs[0]->base)->is_general = true;
    }
}
