/* A graph as it is built: values, and the nodes that compute them.
 *
 * Nothing is removed, and planning only reads it. Only what the results reach is planned, so
 * whatever a failed call has added is merely dead. All but the public calls run as jobs: they do
 * not return from a failure. */
#ifndef FK_GRAPH_BUILD_GRAPH_H
#define FK_GRAPH_BUILD_GRAPH_H

#include "dispatch/definition.h"
#include "dispatch/phases.h"
#include "graph/build/hints.h"
#include "graph/build/strides.h"
#include "graph/build/types.h"

/* Exporters scale sizes in floats, and a list such as Pad's has two numbers for each axis. */
enum { LONGEST_FLOAT_LIST = 2 * FK_MAX_RANK };

typedef struct Node Node;

/* An input, a constant of the host's, a node's output, or a view of one of those. */
struct fk_value {
    fk_graph *graph;
    size_t number;    /* in the order of making */
    const char *name; /* may be NULL */
    fk_type declared;
    fk_type type;       /* that it is computed as */
    View view;          /* its shape, and where its elements lie in `base` */
    fk_value *base;     /* itself, unless it is a view */
    Node *node;         /* that computes it */
    void *data;         /* its elements, if the host has them: floats, or else int64_t */
    const void *stored; /* its elements as they are declared, where a model keeps them */
    double *doubles;    /* of a short base: `data` unrounded, for its readers in float64 */
    bool is_constant, is_input, is_result;
    int quad_axis; /* of a base: along which it is to lie in quads; -1 leaves that to the plan */
    bool has_rows_in_layers; /* of a base with several columns: likely, once it is fused */
    fk_value *copy;          /* of a view, once one was needed */
    const void *note;        /* of a base: see fk_op_note */
    int note_kind;
};

/* One use of a kernel. */
struct Node {
    const char *label;     /* such as "Conv 'first'" */
    fk_generate_desc desc; /* all but the tensors */
    bool is_users;
    Parameters *parameters; /* those of the user's kernel, or else its own */
    Parameters own_parameters;
    const char *const *input_names;
    fk_value **inputs, **outputs;
    size_t input_count, output_count;
    Dims dims; /* of its first output */
    bool is_constant;
    Hints hints;
    const Blending *blending; /* If it is set, the last output holds the totals. */

    /* What generating it alone has shown. */
    InputUse *input_uses;
    fk_spec *input_specs; /* resolved, but without their shapes */
    Dims domain;          /* at whose points it reads its inputs as A() */
    bool is_texel_level;
    bool is_plain;       /* as in ShaderTraits */
    bool is_elementwise; /* It takes no indices, and reads every input as A(). */
    size_t parameter_count;
    double loop_iterations;
};

/* Gives the elements of a constant that a node computes, as fk_tensor_read would. An operator needs
 * this when such a constant decides a shape. It takes a device, which building does not have. */
typedef bool ConstantEvaluator(const fk_value *constant, void *elements, fk_error *error);

/* Has the profile tell whether the device blends. That takes a device too. */
typedef bool BlendingProbe(fk_graph *graph, fk_error *error);

struct fk_graph {
    Generator *generator;
    ConstantEvaluator *evaluate;   /* NULL without a device */
    BlendingProbe *probe_blending; /* likewise */
    fk_graph_desc desc;
    Tuning tuning;
    Job job; /* holds the values and the nodes */
    VECTOR(fk_value *) values;
    VECTOR(Node *) nodes;
    size_t host_work;      /* the elements that twins have computed */
    size_t expected_nodes; /* if whoever builds it knows that there will be more */
    bool is_sealed;
};

/* graph.c */

/* `graph` starts zeroed, and is closed even if this fails. `desc` may be NULL. */
bool fk_graph_open(fk_graph *graph, Generator *generator, ConstantEvaluator *evaluate,
                   const fk_graph_desc *desc, fk_error *error);
void fk_graph_close(fk_graph *graph);

/* Whether it has so many layers, and the device so many registers, that a form which serves several
 * layers is worth more than the fastest for each. */
bool fk_graph_shares_programs(const fk_graph *graph);

/* Once the constants are in textures: frees their elements, and refuses all further additions. */
void fk_graph_seal(fk_graph *graph);

/* Runs `work` as a job. `scratch` is a second arena, whose failures end the job too. */
bool fk_graph_work(fk_graph *graph, Job *scratch, void (*work)(void *argument), void *argument,
                   fk_error *error);

/* For a call that has set the job's error if it is false. */
static inline void fk_graph_insist(fk_graph *graph, bool succeeded)
{
    fk_insist(&graph->job, succeeded);
}

_Noreturn void fk_graph_fail(fk_graph *graph, fk_status status, const char *format, ...)
    PRINTF_LIKE(3, 4);

/* These open a public call. The first also fails if the graph is sealed. */
bool fk_graph_check_open(const fk_graph *graph, fk_error *error);
bool fk_graph_check_value(const fk_graph *graph, const fk_value *value, fk_error *error);

/* A copy that lasts as long as the graph. */
void *fk_graph_keep(fk_graph *graph, const void *items, size_t count, size_t size);
const char *fk_graph_keep_string(fk_graph *graph, const char *string);

/* boundary.c */

/* As fk_graph_constant, but the data is not copied, and must last until the graph is sealed. */
fk_value *fk_graph_stored(fk_graph *graph, const fk_value_desc *desc, fk_error *error);

/* value.c */

/* Fails unless a tensor can have the shape. */
Dims fk_checked_dims(fk_graph *graph, fk_shape shape);

fk_value *fk_value_new(fk_graph *graph, Dims dims, fk_type type);

/* One of the same shape and type that is no view, and that is not added to the graph. */
fk_value *fk_value_like(Job *job, const fk_value *model, size_t number);

/* Whether it has all the elements of its base, in their order. */
bool fk_is_reshape(const fk_value *value);

/* That of an int8 or a uint8; `auto` for any other type. */
fk_storage fk_byte_storage(const fk_value *value);

/* Such as "'x'", or "float32 [2, 3]" if it has no name. */
const char *fk_value_text(Job *job, const fk_value *value);

/* constant.c */

/* Its `data` is for the caller to fill. */
fk_value *fk_constant_blank(fk_graph *graph, Dims dims, fk_type type);

/* `data` is as for fk_graph_constant. */
fk_value *fk_constant_new(fk_graph *graph, Dims dims, fk_type type, const void *data);

/* Whether its elements can be had with no kernel. */
static inline bool fk_is_on_host(const fk_value *value)
{
    return value->base->data || value->base->stored;
}

/* That of a value's `data`. */
static inline fk_type fk_host_type(const fk_value *value)
{
    return value->type == FK_TYPE_FLOAT32 ? FK_TYPE_FLOAT32 : FK_TYPE_INT64;
}

/* Gives a constant its `data`, by running its kernels if there is no other way. */
const void *fk_constant_elements(fk_value *value);

/* The same as a call of its own: it gives them as `type`. */
bool fk_constant_read(fk_value *value, fk_type type, void *elements, fk_error *error);

/* view.c */

/* Always a new value. `view` counts in the elements of `base`, which is no view. */
fk_value *fk_view_new(fk_value *base, View view);

/* As fk_op_view. */
fk_value *fk_view_of(fk_value *value, Dims dims, int offset, const int *strides);

/* The elements of a view, in a value that is none. */
fk_value *fk_copy_of(fk_value *view);

/* node.c */

/* A node with nothing in it but the device's settings. */
Node *fk_node_new(fk_graph *graph, const char *label);

/* Gives it its outputs, once it has its inputs. */
void fk_node_connect(fk_graph *graph, Node *node, const Dims *dims, const fk_type *types,
                     size_t count);

static inline bool fk_is_phase_of(const Node *node, PhaseKind kind)
{
    return node->desc.source.phase_ && node->desc.source.phase_->kind == kind;
}

/* A node that computes `output`, which is like `input`. It is not added to the graph. */
Node *fk_node_copy(Job *job, fk_value *input, fk_value *output);

/* kernel.c */

/* `node` has its label, desc and inputs, in memory that lasts. Checks it by generating it alone,
 * and fills `outputs`. Without `shape`, which `process` ranges over, the kernel decides; without
 * `types` too. If the kernel has phases, each gets a node like it, and it stays out of the graph.
 */
void fk_node_add(fk_graph *graph, Node *node, fk_shape shape, const fk_type *types,
                 fk_value **outputs, size_t count);

/* As fk_graph_kernel_many, for a kernel of the graph's device; `desc->kernel` is not read. */
bool fk_graph_add_kernel(fk_graph *graph, KernelDefinition *kernel, const fk_node_desc *desc,
                         fk_value **outputs, size_t count, fk_error *error);

/* sink.c */

/* Rewrites a node that does not know its shape so that it comes before a reshape of one of its
 * inputs, if that lets it be fused with what the reshape hides. */
void fk_sink_reshape(fk_graph *graph, Node *node);

/* emit.c */

/* That of a block kernel, for blocks of another height. */
fk_source fk_source_with_rows(Job *job, fk_source source, int rows);

/* That of a kernel with optional parts, for others of those. */
fk_source fk_source_with_parts(Job *job, fk_source source, unsigned parts);

#endif
