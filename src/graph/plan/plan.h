/* A plan: the draws that compute some values, and the textures between them.
 *
 * The live nodes become tasks, fusion puts the tasks in groups, and each group becomes a step with
 * one shader. Steps on constants are run once and dropped. */
#ifndef FK_GRAPH_PLAN_PLAN_H
#define FK_GRAPH_PLAN_PLAN_H

#include "exec/sharing.h"
#include "exec/watch.h"
#include "graph/build/graph.h"

/* A node, while it is planned. */
typedef struct Task {
    Node *node;
    bool runs_once;
    bool is_kept;           /* Its output must be stored, whoever reads it. */
    bool is_built;          /* It is part of a step. */
    const fk_value *result; /* of the graph, that is to share its output's texture */
    const fk_spec *needed;  /* of its output, by the texel-level kernel that it is a copy for */
    fk_value **inputs;      /* its node's, or copies of them that lie as the kernel needs */

    /* A group is a list in the order of computing, which ends with its leader. */
    struct Task *leader, *next;
    struct Group {
        struct Task *first;
        int size, textures, looping;
        double loop_iterations;
        const Node *block;           /* its block kernel, if it has one */
        const fk_registry *registry; /* NULL if any will do */
    } group;                         /* of a leader */
    struct Readers {
        struct Task *leader;
        int count;
        bool need_texture;
    } readers;
    bool has_own_draw; /* Joining a larger group would save none. */
    const char *stage; /* its name in its group's shader */
} Task;

/* The elements of a value that is no view, in a texture. */
typedef struct Buffer {
    fk_value *value;
    fk_spec spec; /* resolved */
    Texture *texture;
    bool is_port;
    bool is_kept; /* Its texture is never lent to another. */
    const struct Step *last_user;
    VECTOR(fk_value *) quad_copies; /* of it or its views, for tuned kernels */
} Buffer;

/* A node in a step. */
typedef struct Member {
    Node *node;
    uint64_t checked_version; /* of its parameters */
} Member;

typedef struct Step {
    Pass pass;
    Watch *watch;
    Offer offer; /* The members' parameters may point into its shader. */
    fk_generate_desc desc;
    Member *members;
    ParameterShare *shares; /* one for each member */
    size_t member_count;
    VECTOR(Buffer *) inputs; /* one for each of the shader's */
    VECTOR(Buffer *) outputs;
    Texture **textures; /* room for those of the inputs */
    double seconds;
} Step;

/* A draw between a port's own layout and that of a bound tensor. */
typedef struct Copy {
    fk_generate_desc desc;
    fk_binding input;
    Pass pass;
    Watch *watch;
} Copy;

/* An input or a result. */
typedef struct Port {
    fk_value *value;
    Buffer *buffer;
    fk_spec spec; /* that the steps need */
    fk_tensor *own, *bound;
    fk_layout connected; /* the layout that the tensor had when the buffer got its texture */
    /* For a tensor that lies otherwise. */
    bool is_staged;
    Texture staging;
    Copy *copy;
} Port;

typedef VECTOR(Step *) Steps;
typedef VECTOR(Texture *) Textures;

typedef struct Plan {
    fk_graph *graph;
    Job job;
    VECTOR(Task *) tasks; /* in the order of computing */
    Steps setup, steps;   /* those that run once, and those of each run */
    VECTOR(Buffer *) buffers;
    Textures textures; /* all but those of the ports */
    Textures spent;    /* those of them that only the setup uses */
    VECTOR(Port *) ports;
    bool ports_are_checked;
    bool compiles_in_turn; /* Each program is waited for, so that a group can be split if it fails.
                            */
} Plan;

/* plan.c */

/* Computes a node's constant output, and reads it as fk_tensor_read does. */
bool fk_plan_evaluate(fk_value *value, void *elements, fk_error *error);

/* Accepts NULL. */
void fk_plan_destroy(Plan *plan);

/* run.c */

/* Accepts NULL, and makes no GL call. */
void fk_copy_free(fk_device *device, Copy *copy);

/* The one that is bound, or else the graph's own. */
fk_tensor *fk_port_tensor(const Port *port);

/* A prepared graph. With `timed`, it waits after each step and notes the time. */
bool fk_plan_run(Plan *plan, bool timed, fk_error *error);

/* The functions from here on are called with the device entered. */

/* schedule.c */

/* Makes the steps for the graph's results and its ports, or for one constant. */
void fk_schedule_results(Plan *plan);
void fk_schedule_constant(Plan *plan, fk_value *value);

/* The task that computes a value's base; NULL if there is none. */
Task *fk_producer(const fk_value *value);

Buffer *fk_buffer_new(Plan *plan, fk_value *value, fk_spec spec);

/* fuse.c */

/* Puts the tasks that are not built in groups. */
void fk_fuse(Plan *plan);

/* Has the next fk_fuse split a group that has turned out too large. */
void fk_split_group(Task *leader);

/* quads.c */

/* Settles the quad axes of the tasks' values that are still open. */
void fk_settle_quads(Plan *plan);

/* The axis along which a value, whose base has a buffer, is read a quad at a fetch; or -1. */
int fk_stored_quad_axis(const fk_value *value);

/* The quad axis that makes a copy of such a value cheapest; -1 for packed4. */
int fk_axis_for_copy(const fk_value *value);

/* specs.c */

typedef struct Needs {
    bool full_precision;
    bool one_value;   /* a texel */
    fk_layout blocks; /* those of the block kernel that writes it */
    bool plain;       /* in the storage that it would have outside a graph */
} Needs;

/* As near to the graph's layout and storage as the needs allow. */
fk_storage fk_choose_storage(const fk_graph *graph, const fk_value *value, Needs needs);
fk_spec fk_choose_spec(fk_graph *graph, const fk_value *value, Needs needs);

/* Reshapes the texture of an internal layout, if it can, so that the next texel along the axis is
 * in the next row, or as few rows further as the limit on the width allows. */
void fk_lay_rows_along(const fk_graph *graph, fk_spec *spec, int axis);

/* Another output of the draw that writes `first`. */
fk_spec fk_choose_spec_beside(fk_graph *graph, const fk_value *value, Needs needs,
                              const fk_spec *first);

/* The same texels as another shape of as many elements; false if the layout does not allow it. */
bool fk_relabel(const fk_graph *graph, const fk_spec *spec, fk_shape shape, fk_spec *result);

/* step.c */

/* The resolved specs that a texel-level node's inputs would have if it ran alone. */
const fk_spec *fk_inputs_when_alone(Plan *plan, const Node *node);

/* Generates a group whose inputs have buffers, and gives its outputs theirs; and compiles it if the
 * plan does so in turn. False if it has to be split. */
bool fk_step_build(Plan *plan, Task *leader);

/* Once the step is compiled. */
bool fk_step_watch(Plan *plan, Step *step, fk_error *error);

/* Makes no GL call. */
void fk_step_free(fk_device *device, Step *step);

/* programs.c */

/* Compiles all the steps of a plan that does not do so in turn. */
bool fk_compile_steps(Plan *plan, fk_error *error);

/* draw.c */

bool fk_steps_check_parameters(fk_device *device, Steps steps, fk_error *error);

/* A draw that writes nothing, for drivers that finish compiling only when they first draw. */
bool fk_step_warm_up(fk_device *device, Step *step, fk_error *error);

bool fk_step_draw(fk_device *device, Step *step, fk_error *error);

/* textures.c */

/* As fk_blame_tensor. */
bool fk_blame_value(fk_error *error, const fk_value *value, const fk_spec *spec);

/* Uploads the constants, and gives every other buffer but the ports' a texture. */
void fk_assign_textures(Plan *plan);

#endif
