/* What planning notes about a graph, which it only reads.
 *
 * The live nodes become tasks, fusion puts the tasks in groups, and each group becomes a dispatch.
 * All of it runs in the plan's job. */
#ifndef FK_GRAPH_PLAN_PLANNING_H
#define FK_GRAPH_PLAN_PLANNING_H

#include "graph/plan/plan.h"

/* A node, while it is planned. */
typedef struct Task {
    const Node *node;
    Retreat retreat;
    bool runs_once;
    bool is_partial;        /* as its node's hint, or since tuning has cost it a fusion */
    bool is_kept;           /* Its output must be stored, whoever reads it. */
    bool is_built;          /* It is part of a dispatch, or needs none. */
    Dispatch *dispatch;     /* that it leads */
    const fk_value *result; /* of the graph, that is to share its output's texture */
    const fk_spec *needed;  /* of its output, by the kernel or the join that it is a copy for */
    fk_value **inputs;      /* its node's, or copies of them that lie as the kernel needs */

    /* A group is a list in the order of computing, which ends with its leader. */
    struct Task *leader, *next;
    struct Group {
        struct Task *first;
        int size, textures, looping;
        double loop_iterations;
        bool is_plain;               /* as all of its nodes are */
        const struct Task *block;    /* its block kernel, if it has one */
        const fk_registry *registry; /* NULL if any will do */
    } group;                         /* of a leader */
    struct Readers {
        struct Task *leader;
        int count;
        bool need_texture;
        double demand; /* the most elements that one of them asks for, in all of a draw */
        bool are_in_loop;
    } readers;
    bool has_own_draw; /* Joining a larger group would save none. */
    bool follows_block;
    bool reads_general; /* its first input, in such a layout */
    const char *stage;  /* its name in its group's shader */
} Task;

/* What is decided for a value that is no view. */
typedef struct Placement {
    int quad_axis;                  /* -1 while that is open */
    Buffer *buffer;                 /* once it is known to be stored */
    int reads;                      /* of it and its views, by the graph's live nodes */
    bool is_general;                /* Its layout is to be, if it has one layer of quads. */
    Task *task;                     /* of the node whose first output it is */
    VECTOR(fk_value *) quad_copies; /* of it or its views, for tuned kernels */
} Placement;

/* Of the tasks whose hints name one kin. */
typedef struct Kin {
    unsigned parts;    /* that any of them needs */
    double bare_steps; /* the trips of the blocks that need none, for all their elements */
} Kin;

typedef struct Planning {
    const fk_graph *graph;
    const DeviceProfile *profile;
    PlanRequest request;
    GraphPlan *result;
    Job *job;
    VECTOR(Task *) tasks; /* in the order of computing */
    /* By number: of the graph's values, and then of the planning's own. */
    VECTOR(Placement *) placements;
    Kin kins[MAX_KIN];
    bool has_large_lengthy_task;
    bool has_copied_part; /* of a join in place */
    size_t next_task;     /* to build a group for */
} Planning;

/* planning.c */

static inline Placement *fk_placement(const Planning *planning, const fk_value *value)
{
    return planning->placements.items[value->number];
}

/* For each value in turn. */
void fk_place_value(Planning *planning, const fk_value *value);

/* One of the planning's own, which is like the model but no view. */
fk_value *fk_add_value_like(Planning *planning, const fk_value *model);

Task *fk_add_task(Planning *planning, const Node *node);

/* The node that computes a value's base, and its task; NULL if there is none. */
const Node *fk_computing_node(const fk_value *value);
Task *fk_producer(const Planning *planning, const fk_value *value);

/* Whether the group of a task has a block of several rows. */
bool fk_writes_layers(const Task *task);

/* The trips of a block kernel, for all its elements. */
double fk_block_steps(const Node *node);

/* Whether a draw of its own would cost the node less, over many runs, than compiling a block does.
 */
bool fk_is_slight(const Planning *planning, const Node *node);

/* For messages, such as "result 'y'". */
const char *fk_value_title(Job *job, const fk_value *value);

Buffer *fk_buffer_new(Planning *planning, const fk_value *value, fk_spec spec);

/* copies.c */

/* The buffer of a value that is no view. One that has none yet gets it in the plain way. */
Buffer *fk_provide_buffer(Planning *planning, const fk_value *base);

/* Adds the dispatch of a copy that lies just so. */
Task *fk_copy_as(Planning *planning, fk_value *value, fk_spec spec, bool runs_once);

/* Gives a task the inputs that its kernel needs: its node's, or copies of them. */
void fk_provide_inputs(Planning *planning, Task *task);

/* A copy of a result that no dispatch writes as the caller wants it. */
fk_value *fk_copy_result(Planning *planning, fk_value *result);

/* bands.c */

/* Builds a task that joins its inputs by having them drawn into its buffer, if the layouts allow.
 */
bool fk_join_in_place(Planning *planning, Task *join);

/* Before anything is built: whether a task is likely to be such a join, of parts in layers. */
bool fk_may_join_in_layers(const Planning *planning, const Task *join);

/* general.c */

/* Once the tasks have groups: marks those that read a general layout, and what they read. */
void fk_choose_general_readers(Planning *planning);

/* specs.c */

typedef struct SpecNeeds {
    bool full_precision;
    bool one_value;   /* a texel */
    fk_layout blocks; /* those of the block kernel that writes it */
    bool plain;       /* in the storage that it would have outside a graph */
} SpecNeeds;

/* A resolved spec of the generator's, for this value and in a format that the device has. */
fk_spec fk_adopt_spec(const Planning *planning, const fk_value *value, fk_spec spec);

/* As near to the graph's layout and storage as the needs allow. */
fk_storage fk_choose_storage(const Planning *planning, const fk_value *value, SpecNeeds needs);
fk_spec fk_choose_spec(const Planning *planning, const fk_value *value, SpecNeeds needs);

/* Whether the device can draw it in the layout, and in the storage that it is to have. */
bool fk_can_lie(const Planning *planning, const fk_value *value, SpecNeeds needs, fk_layout layout);

/* Gives the texture of a value in quads another width; false if the device has none so tall. */
bool fk_set_width(const Planning *planning, const fk_value *value, int width, fk_spec *spec);

/* Reshapes the texture of an internal layout, if it can, so that the next texel along the axis is
 * in the next row, or as few rows further as the limit on the width allows. */
void fk_lay_rows_along(const Planning *planning, fk_spec *spec, int axis);

/* Another output of the draw that writes `first`. */
fk_spec fk_choose_spec_beside(const Planning *planning, const fk_value *value, SpecNeeds needs,
                              const fk_spec *first);

/* The same texels as another shape of as many elements; false if the layout does not allow it. */
bool fk_relabel(const Planning *planning, const fk_spec *spec, fk_shape shape, fk_spec *result);

/* Likewise, from one layer of quads to those along an axis, which may be -1. */
bool fk_relabel_along(const Planning *planning, const fk_spec *spec, fk_shape shape, int axis,
                      fk_spec *result);

/* quads.c */

/* Settles the quad axes of the tasks' values that are still open. */
void fk_settle_quads(Planning *planning);

/* The axis along which a value, whose base has a buffer, is read a quad at a fetch; or -1. */
int fk_stored_quad_axis(const Planning *planning, const fk_value *value);

/* The quad axis that makes a copy of such a value cheapest; -1 for packed4. */
int fk_axis_for_copy(const Planning *planning, const fk_value *value);

/* fuse.c */

/* Puts the tasks that are not built in groups. */
void fk_fuse(Planning *planning);

/* The task to keep, so as to split a group that is too large; NULL for a group of one. */
Task *fk_place_to_split(const Task *leader);

/* group.c */

/* Adds the dispatch of a group whose inputs have buffers, and gives its outputs theirs. False if it
 * has to be split. */
bool fk_group_build(Planning *planning, Task *leader);

#endif
