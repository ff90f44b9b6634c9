#include "graph/plan/planning.h"

#include "layout/layout.h"

void fk_place_value(Planning *planning, const fk_value *value)
{
    Placement *placement = NEW(planning->job, Placement);
    placement->quad_axis = value->quad_axis;
    PUSH(planning->job, planning->placements, placement);
}

fk_value *fk_add_value_like(Planning *planning, const fk_value *model)
{
    fk_value *value = fk_value_like(planning->job, model, planning->placements.count);
    fk_place_value(planning, value);
    return value;
}

bool fk_writes_layers(const Task *task)
{
    const Task *block = task->leader->group.block;
    return block && fk_layout_layers(block->node->hints.blocks) > 1;
}

double fk_block_steps(const Node *node)
{
    return (double)fk_dims_count(&node->dims) * node->loop_iterations * QUAD *
           fk_layout_layers(node->hints.blocks);
}

Task *fk_add_task(Planning *planning, const Node *node)
{
    Task *task = NEW(planning->job, Task);
    *task = (Task){.node = node,
                   .inputs = node->inputs,
                   .runs_once = node->is_constant,
                   .is_partial = node->hints.is_partial,
                   .leader = task,
                   .group = {.first = task, .size = 1, .block = node->hints.blocks ? task : NULL}};
    PUSH(planning->job, planning->tasks, task);
    Kin *kin = &planning->kins[node->hints.kin];
    kin->parts |= node->hints.needed_parts;
    if (!node->hints.needed_parts)
        kin->bare_steps += fk_block_steps(node);
    planning->has_large_lengthy_task |= node->hints.is_lengthy && !fk_is_slight(planning, node);
    return fk_placement(planning, node->outputs[0])->task = task;
}

/* What an operator has had read back is uploaded, rather than computed again. */
const Node *fk_computing_node(const fk_value *value)
{
    const Node *node = value->base->node;
    return node && value->base->data && node->output_count == 1 ? NULL : node;
}

Task *fk_producer(const Planning *planning, const fk_value *value)
{
    const Node *node = fk_computing_node(value);
    return node ? fk_placement(planning, node->outputs[0])->task : NULL;
}

bool fk_is_slight(const Planning *planning, const Node *node)
{
    enum { MANY_RUNS = 256 };
    return fk_dims_count(&node->dims) * MANY_RUNS <=
           (size_t)planning->profile->traits->compile_steps;
}

const char *fk_value_title(Job *job, const fk_value *value)
{
    const char *kind = value->is_input ? "input" : value->is_result ? "result" : "value";
    const Node *node = value->base->node;
    if (value->name)
        return fk_format_string(job, "%s '%s'", kind, value->name);
    return node ? fk_format_string(job, "the %s of %s", kind, node->label)
                : fk_format_string(job, "an unnamed %s", kind);
}

Buffer *fk_buffer_new(Planning *planning, const fk_value *value, fk_spec spec)
{
    spec.shape = fk_value_shape(value);
    Buffer buffer = {.spec = spec, .title = fk_value_title(planning->job, value)};
    return fk_placement(planning, value)->buffer =
               fk_plan_add_buffer(&planning->result->plan, buffer);
}
