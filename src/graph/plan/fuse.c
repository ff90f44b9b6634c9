/* Fusion: which nodes share a shader.
 *
 * Tasks are visited from the last to the first, so that all the readers of a task have their
 * groups by its turn. It joins them if they are all in one, and none needs more of it than the
 * element at its own position. */
#include <math.h>

#include "graph/build/dequantising.h"
#include "graph/plan/planning.h"
#include "layout/grid.h"

/* Beyond this, a draw saves little, and drivers take long to compile. */
enum { MAX_GROUP_SIZE = 32 };

/* What follows a block kernel is written out for each of a fragment's elements, up to 32. */
enum { MAX_BLOCK_GROUP_SIZE = 8 };

static bool works_alone(const Node *node)
{
    return node->is_texel_level || node->desc.check || node->desc.max_operations;
}

static bool can_be_stage(const Task *task)
{
    const Node *node = task->node;
    return !task->is_kept && node->output_count == 1 && !works_alone(node) &&
           !fk_is_phase_of(node, PHASE_PLACE) &&
           !(node->desc.source.phase_ && node->desc.source.phase_->only_output);
}

static const fk_registry *needed_registry(const Node *node)
{
    return node->desc.source.built_ins_only ? NULL : node->desc.registry;
}

static bool has_settings_of(const Task *task, const Task *leader)
{
    const fk_generate_desc *own = &task->node->desc, *other = &leader->node->desc;
    const fk_registry *registry = needed_registry(task->node);
    return task->runs_once == leader->runs_once && own->safe == other->safe &&
           own->unchecked == other->unchecked && own->passes == other->passes &&
           (!registry || !leader->group.registry || registry == leader->group.registry);
}

static bool is_cheap(const Node *node)
{
    return node->is_elementwise && node->loop_iterations == 0;
}

/* Whether it is costly, or can be fused into the end of a task that is. */
static bool has_own_draw(const Planning *planning, const Task *task)
{
    const Node *node = task->node;
    for (size_t i = 0; i < node->input_count; i++) {
        const Task *producer = fk_producer(planning, node->inputs[i]);
        if (producer && producer->has_own_draw && producer->runs_once == task->runs_once &&
            node->inputs[i] == node->inputs[i]->base && can_be_stage(producer) &&
            fk_dims_equal(&producer->node->dims, &node->dims))
            return true;
    }
    return !is_cheap(node);
}

/* An element that is broadcast is computed again for each of its uses, so that must save a draw.
 * In a total's loop, loops of its own would multiply. */
static bool is_worth_joining(const Task *task)
{
    const Node *node = task->node;
    if (task->readers.are_in_loop && node->loop_iterations > 0)
        return false;
    return task->readers.demand <= (double)fk_dims_count(&node->dims) || !task->has_own_draw;
}

static struct Group with_member(struct Group group, Task *task, int replaced_textures)
{
    const Node *node = task->node;
    group.first = task;
    group.is_plain = node->is_plain && (group.is_plain || !group.size);
    group.size++;
    group.textures += (int)node->input_count - replaced_textures;
    group.looping += node->loop_iterations > 0;
    group.loop_iterations += node->loop_iterations;
    group.block = node->hints.blocks ? task : group.block;
    group.registry = group.registry ? group.registry : needed_registry(node);
    return group;
}

/* A node may have its loops once for every lane. Those of unknown length count as endless, so they
 * share the budget with no others. */
static bool is_within_limits(const struct Group *group, const DeviceProfile *profile)
{
    const fk_limits *limits = &profile->limits;
    return group->size <= MAX_GROUP_SIZE && group->looping * QUAD <= profile->traits->quick_loops &&
           group->textures <= limits->inputs &&
           (!limits->loop_iterations || group->looping < 2 ||
            group->loop_iterations <= limits->loop_iterations);
}

/* A block kernel decides how the group's output lies, and is the only one in it with loops. */
static bool suits_block(const struct Group *group, const Node *leader)
{
    const Node *block = group->block ? group->block->node : NULL;
    const fk_value *output = leader->outputs[0];
    return !block ||
           (group->is_plain && fk_dims_equal(&block->dims, &leader->dims) &&
            leader->output_count == 1 &&
            (output->type == FK_TYPE_FLOAT32 || fk_byte_storage(output)) &&
            group->looping == (block->loop_iterations > 0) && group->size <= MAX_BLOCK_GROUP_SIZE);
}

/* Whether it is a block kernel, or would be fused with one with no bytes in between. */
static bool follows_block(const Planning *planning, const Task *task)
{
    const Node *node = task->node;
    for (size_t i = 0; i < node->input_count; i++) {
        const fk_value *input = node->inputs[i];
        const Task *producer = fk_producer(planning, input);
        if (producer && producer->follows_block && input == input->base &&
            !fk_byte_storage(input) && !node->input_uses[i].is_indexed)
            return true;
    }
    return node->hints.blocks;
}

/* Where only bytes lie in quads, a block that ended in floats would be computed for each. */
static bool must_end_block(const Task *task)
{
    const fk_value *output = task->node->outputs[0];
    return task->follows_block && fk_byte_storage(output) && !fk_has_float_quads(output->graph);
}

/* Such as a product's bias, which most layers have. */
static bool applies_constant_to_block(const Node *node)
{
    const Node *first = node->input_count == 2 ? node->inputs[0]->node : NULL;
    return is_cheap(node) && !node->hints.is_lengthy && first && first->hints.blocks &&
           node->inputs[1]->is_constant;
}

/* Where a network has few lengthy nodes and only small ones, they share a light program instead of
 * each making a heavy one of a block. What has a kin stays with its block, as does a bias. */
static bool stays_apart_from_blocks(const Planning *planning, const Task *task)
{
    const Node *node = task->node;
    if (!node->hints.kin && !node->hints.blocks && !applies_constant_to_block(node))
        return false;
    const Node *block = node->hints.blocks ? node : node->inputs[0]->base->node;
    if (!fk_graph_shares_programs(planning->graph) || planning->has_large_lengthy_task ||
        fk_layout_layers(block->hints.blocks) == 1)
        return false;
    for (const Task *member = task->readers.leader->group.first; member; member = member->next)
        if (member->node->hints.is_lengthy)
            return true;
    return false;
}

static bool join_readers(const Planning *planning, Task *task)
{
    Task *leader = task->readers.leader;
    if (planning->graph->desc.no_fusion || !leader || task->readers.need_texture ||
        !can_be_stage(task) || works_alone(leader->node) || !has_settings_of(task, leader) ||
        !is_worth_joining(task) || must_end_block(task))
        return false;
    struct Group joined = with_member(leader->group, task, task->readers.count);
    if (!is_within_limits(&joined, planning->profile))
        return false;
    if (!suits_block(&joined, leader->node) || (task->follows_block && leader->group.block) ||
        stays_apart_from_blocks(planning, task)) {
        /* Plain kernels would be fused here, and tuning must not cost precision or range. */
        task->is_partial = true;
        return false;
    }
    task->leader = leader;
    task->next = leader->group.first;
    leader->group = joined;
    return true;
}

/* A scan would compute the stage again and again. A plain kernel's stages are computed whether or
 * not it reads them, so they must broadcast. */
static bool takes_stage(const Node *node, size_t input)
{
    const InputUse *use = &node->input_uses[input];
    const char *name = node->input_names[input];
    return !use->is_indexed && !fk_is_phase_of(node, PHASE_SCAN) &&
           strcmp(name, STORED_INPUT) != 0 &&
           (use->is_vector ||
            fk_broadcasts(fk_value_shape(node->inputs[input]), fk_dims_shape(&node->domain)));
}

static void note_reads(const Planning *planning, const Task *task)
{
    const Node *node = task->node;
    bool is_stage = task->leader != task;
    double repeats = is_stage ? task->readers.demand / (double)fk_dims_count(&node->dims) : 1;
    for (size_t i = 0; i < node->input_count; i++) {
        const fk_value *input = node->inputs[i];
        Task *producer = fk_producer(planning, input);
        if (!producer)
            continue;
        struct Readers *readers = &producer->readers;
        readers->need_texture |= input != input->base || !takes_stage(node, i) ||
                                 (readers->leader && readers->leader != task->leader);
        readers->leader = task->leader;
        readers->count++;
        int width = node->input_uses[i].is_vector ? fk_size_from_end(fk_value_shape(input), 1) : 1;
        readers->demand =
            fmax(readers->demand, repeats * (double)fk_dims_count(&node->domain) * width);
        readers->are_in_loop |=
            fk_is_phase_of(node, PHASE_TOTALS) || (is_stage && task->readers.are_in_loop);
    }
}

void fk_fuse(Planning *planning)
{
    for (size_t i = 0; i < planning->tasks.count; i++) {
        Task *task = planning->tasks.items[i];
        task->readers = (struct Readers){0};
        task->has_own_draw = has_own_draw(planning, task);
        task->follows_block = follows_block(planning, task);
    }
    for (size_t i = planning->tasks.count; i-- > 0;) {
        Task *task = planning->tasks.items[i];
        if (task->is_built)
            continue;
        if (!join_readers(planning, task)) {
            task->leader = task;
            task->next = NULL;
            task->group = with_member((struct Group){0}, task, 0);
        }
        note_reads(planning, task);
    }
}

/* After the stage with the longest loops if several have loops, and else in the middle. */
Task *fk_place_to_split(const Task *leader)
{
    Task *chosen = leader->group.first;
    for (int i = 1; i < leader->group.size / 2; i++)
        chosen = chosen->next;
    for (Task *task = leader->group.first; leader->group.looping > 1 && task != leader;
         task = task->next)
        if (task->node->loop_iterations > chosen->node->loop_iterations)
            chosen = task;
    return chosen == leader ? NULL : chosen;
}
