/* The copies that a plan adds, where a value does not lie as its reader needs. */
#include "graph/build/quads.h"
#include "graph/plan/planning.h"
#include "layout/layout.h"

Buffer *fk_provide_buffer(Planning *planning, const fk_value *base)
{
    Buffer *buffer = fk_placement(planning, base)->buffer;
    return buffer ? buffer
                  : fk_buffer_new(planning, base, fk_choose_spec(planning, base, (SpecNeeds){0}));
}

static Task *add_copy(Planning *planning, fk_value *value, bool runs_once, int quad_axis)
{
    fk_provide_buffer(planning, value->base);
    fk_value *copy = fk_add_value_like(planning, value);
    copy->is_constant = runs_once;
    fk_placement(planning, copy)->quad_axis = quad_axis;
    const Task *producer = fk_producer(planning, value);
    Task *task = fk_add_task(planning, fk_node_copy(planning->job, value, copy));
    task->is_partial |= producer && producer->is_partial;
    return task;
}

static fk_value *build_copy(Planning *planning, Task *task)
{
    fk_group_build(planning, task);
    return task->node->outputs[0];
}

Task *fk_copy_as(Planning *planning, fk_value *value, fk_spec spec, bool runs_once)
{
    fk_spec *needed = NEW(planning->job, fk_spec);
    *needed = spec;
    Task *task = add_copy(planning, value, runs_once, -1);
    task->needed = needed;
    fk_group_build(planning, task);
    return task;
}

/* A texel-level kernel must find its inputs as it would if it ran alone. */
static fk_value *plain_input(Planning *planning, fk_value *input, fk_spec alone)
{
    fk_spec plain = fk_adopt_spec(planning, input, alone);
    const Placement *placement = fk_placement(planning, input);
    if (input == input->base && !placement->buffer)
        fk_buffer_new(planning, input, plain);
    if (input == input->base && fk_spec_equal(&placement->buffer->spec, &plain))
        return input;
    return fk_copy_as(planning, input, plain, input->is_constant)->node->outputs[0];
}

static bool views_alike(const View *a, const View *b)
{
    return fk_dims_equal(&a->dims, &b->dims) && a->offset == b->offset &&
           memcmp(a->strides, b->strides, sizeof a->strides) == 0;
}

/* A tuned kernel reads each quad many times, so four fetches for one would cost more than a copy.
 * The copy is as exact as the original, and kernels that need the same one share it. */
static fk_value *input_in_quads(Planning *planning, const Task *reader, size_t index)
{
    fk_value *input = reader->node->inputs[index];
    int axis = reader->node->hints.input_quad_axes[index];
    if (axis < 0 || input->view.dims.sizes[axis] <= 1)
        return input;
    const Buffer *buffer = fk_provide_buffer(planning, input->base);
    if (fk_stored_quad_axis(planning, input) == axis)
        return input;
    Placement *original = fk_placement(planning, input->base);
    for (size_t i = 0; i < original->quad_copies.count; i++) {
        fk_value *copy = original->quad_copies.items[i];
        if (fk_placement(planning, copy)->quad_axis == axis &&
            views_alike(&copy->node->inputs[0]->view, &input->view))
            return copy;
    }
    Task *task = add_copy(planning, input, input->is_constant, axis);
    task->is_partial = buffer->spec.storage != planning->graph->desc.storage;
    fk_placement(planning, task->node->outputs[0])->is_general =
        index == 0 && reader->reads_general;
    PUSH(planning->job, original->quad_copies, task->node->outputs[0]);
    return build_copy(planning, task);
}

void fk_provide_inputs(Planning *planning, Task *task)
{
    const Node *node = task->node;
    bool may_copy =
        task->inputs == node->inputs && (node->is_texel_level || node->hints.input_quad_axes);
    if (may_copy)
        task->inputs = NEW_ARRAY(planning->job, fk_value *, node->input_count);
    for (size_t i = 0; i < node->input_count; i++) {
        fk_value *input = node->inputs[i];
        if (may_copy && node->is_texel_level)
            task->inputs[i] = plain_input(planning, input, node->input_specs[i]);
        else if (may_copy)
            task->inputs[i] = input_in_quads(planning, task, i);
        if (!fk_producer(planning, input))
            fk_provide_buffer(planning, input->base);
    }
}

fk_value *fk_copy_result(Planning *planning, fk_value *result)
{
    fk_provide_buffer(planning, result->base);
    bool is_asked = fk_has_io_layout(result);
    Task *task =
        add_copy(planning, result, false, is_asked ? -1 : fk_axis_for_copy(planning, result));
    task->result = is_asked ? result : NULL;
    return build_copy(planning, task);
}
