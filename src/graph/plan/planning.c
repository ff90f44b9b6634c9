#include "graph/plan/planning.h"

void fk_place_value(Planning *planning, const fk_value *value)
{
    Placement *placement = NEW(planning->job, Placement);
    placement->quad_axis = value->quad_axis;
    PUSH(planning->job, planning->placements, placement);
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
