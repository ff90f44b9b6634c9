/* Graphs: ONNX operators and your own kernels, composed, fused, planned once and run many times.
 *
 * Shapes and types are checked as nodes are added, and a call that fails leaves the graph as it
 * was. Values belong to their graph. Destroy a graph before its device. */
#ifndef FRAGKIT_GRAPH_H
#define FRAGKIT_GRAPH_H

#include "runtime.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct fk_graph fk_graph;
typedef struct fk_value fk_value;

typedef struct fk_values {
    fk_value *const *items;
    size_t count;
} fk_values;

#define FK_VALUES(...) \
    (FK_STRUCT_(fk_values){FK_ARRAY_(fk_value *, __VA_ARGS__), FK_COUNT(fk_value *, __VA_ARGS__)})

/* The type of a value's elements. In tensors and kernels, every float is a float32 and the rest are
 * int32, a bool as 0 or 1. Integers wrap, but an int64 that a run cannot hold in 32 bits is
 * FK_ERROR_CHECK, as is a float64 beyond the range of a float32. */
typedef enum fk_type {
    FK_TYPE_FLOAT32,
    FK_TYPE_INT32,
    FK_TYPE_INT64,
    FK_TYPE_BOOL,
    FK_TYPE_FLOAT16,
    FK_TYPE_FLOAT64,
    FK_TYPE_INT8,
    FK_TYPE_UINT8,
    FK_TYPE_INT16,
    FK_TYPE_UINT16
} fk_type;

typedef struct fk_graph_desc {
    /* For the graph's own tensors, wherever they can take them. Constants, integers and partial
     * results always keep full precision. A layout rules out the tuned operators. */
    fk_layout layout;
    fk_storage storage;
    /* For the inputs and results alone. Set it if you sample their textures, or bind tensors of
     * your own. [`layout`, or else what is fastest, which may be an internal one] */
    fk_layout io_layout;
    bool no_fusion; /* Every kernel gets a draw of its own. */
    bool unchecked; /* As fk_kernel_desc has it, for every operator and kernel. */
} fk_graph_desc;

/* `desc` may be NULL. */
FK_API fk_graph *fk_graph_create(fk_device *device, const fk_graph_desc *desc, fk_error *error);
FK_API void fk_graph_destroy(fk_graph *graph);

/* Building ----------------------------------------------------------------------------------- */

typedef struct fk_value_desc {
    fk_shape shape;
    fk_type type;
    /* For a constant: row-major elements of the C type that `type` names, a float16 as its 16 bits.
     * An int64 that does not fit in 32 bits is an error once a kernel needs it. */
    const void *data;
    const char *name; /* For messages and the plan. */
} fk_value_desc;

FK_API fk_value *fk_graph_input(fk_graph *graph, const fk_value_desc *desc, fk_error *error);
FK_API fk_value *fk_graph_constant(fk_graph *graph, const fk_value_desc *desc, fk_error *error);

/* One kind of value is set, and `count` goes with `ints` or `floats`: either without the other is
 * an error. A single number is a list of one, and a name alone is an empty list. */
typedef struct fk_attribute {
    const char *name;
    const int64_t *ints; /* They also serve where floats are wanted. */
    const float *floats;
    size_t count;
    const char *text; /* A list of strings has commas between them. */
    fk_value *tensor; /* A constant. */
} fk_attribute;

#define FK_INTS(...) \
    .ints = FK_ARRAY_(int64_t, __VA_ARGS__), .count = FK_COUNT(int64_t, __VA_ARGS__)
#define FK_FLOATS(...) \
    .floats = FK_ARRAY_(float, __VA_ARGS__), .count = FK_COUNT(float, __VA_ARGS__)

typedef struct fk_op_desc {
    const char *type; /* Its name in ONNX, such as "Conv". */
    int opset;        /* [17, or the operator's first if that is later] */
    /* In ONNX's order; NULL leaves out an optional one. One that decides a shape must be a
     * constant, or be computed from constants and shapes alone. */
    fk_values inputs;
    const fk_attribute *attributes;
    size_t attribute_count; /* A list with no count is an error, so pass NULL for none. */
    const char *name;       /* For messages and the plan. */
} fk_op_desc;

/* Adds an operator, and returns its first output or the first `count`. What depends only on
 * constants is computed once: integers at once, on the host and in 64 bits. */
FK_API fk_value *fk_graph_op(fk_graph *graph, const fk_op_desc *desc, fk_error *error);
FK_API bool fk_graph_op_many(fk_graph *graph, const fk_op_desc *desc, fk_value **outputs,
                             size_t count, fk_error *error);

typedef struct fk_node_desc {
    /* Made on the graph's device, and to outlive the graph. Each run takes the parameters that
     * are then set on it. */
    fk_kernel *kernel;
    fk_values inputs;
    fk_shape shape; /* [the kernel's own] */
} fk_node_desc;

/* Adds a kernel of one output, or of `count`. It is fused like any operator. */
FK_API fk_value *fk_graph_kernel(fk_graph *graph, const fk_node_desc *desc, fk_error *error);
FK_API bool fk_graph_kernel_many(fk_graph *graph, const fk_node_desc *desc, fk_value **outputs,
                                 size_t count, fk_error *error);

FK_API fk_value *fk_graph_view(fk_graph *graph, fk_value *value, const fk_view *view,
                               fk_error *error);

/* Marks a value as a result. Only what the results need is computed. */
FK_API bool fk_graph_output(fk_graph *graph, fk_value *value, fk_error *error);

/* The shape lasts as long as the graph. */
FK_API fk_shape fk_value_shape(const fk_value *value);
FK_API fk_type fk_value_type(const fk_value *value);

/* Running ------------------------------------------------------------------------------------ */

/* Fuses, chooses layouts, uploads constants, compiles, and plans the reuse of textures. Nothing
 * can be added afterwards. The first call below that needs this does it, if you have not. */
FK_API bool fk_graph_prepare(fk_graph *graph, fk_error *error);

/* The tensor of an input, to write, or of a result, to read: the one that is bound, or else the
 * graph's own, which starts as zeros. */
FK_API fk_tensor *fk_graph_tensor(fk_graph *graph, fk_value *value, fk_error *error);

/* Uses your tensor for an input or a result, until another is bound; NULL goes back to the graph's
 * own. A tensor that lies otherwise than the graph's own costs a copy in each run. From this
 * call on, its layout does not change. A run fails if a result shares a tensor with another value.
 */
FK_API bool fk_graph_bind(fk_graph *graph, fk_value *value, fk_tensor *tensor, fk_error *error);

/* Only draws: nothing is compiled, allocated or read back, unless a new value of a parameter leaves
 * a fault to be ruled out. A fault fails the next read or finish. */
FK_API bool fk_graph_run(fk_graph *graph, fk_error *error);

/* Looking inside ----------------------------------------------------------------------------- */

typedef struct fk_plan_desc {
    bool shaders; /* Show each pass's shader. */
    bool timed;   /* Run the graph, waiting after each pass, and show the times. */
} fk_plan_desc;

/* The passes in order, as text for people. It lasts until the next such call. `desc` may be NULL.
 */
FK_API const char *fk_graph_plan(fk_graph *graph, const fk_plan_desc *desc, fk_error *error);

typedef struct fk_op_info {
    const char *type;
    int first_opset, last_opset;
    /* A bit for each input, from the lowest, that must be known when the node is added. */
    unsigned constant_inputs;
    const char *note; /* What differs from ONNX, or is refused; may be NULL. */
} fk_op_info;

/* The operators in alphabetical order; false past the last. */
FK_API bool fk_op_get_info(size_t index, fk_op_info *info);

/* The operator of this name; false if there is none. */
FK_API bool fk_op_find_info(const char *type, fk_op_info *info);

/* Such as "float32" or "uint8"; NULL outside the enum. */
FK_API const char *fk_type_name(fk_type type);

/* The bytes of an element on the host; 0 outside the enum. */
FK_API size_t fk_type_size(fk_type type);

#ifdef __cplusplus
}
#endif

#endif
