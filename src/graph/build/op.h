/* What an operator is written with.
 *
 * An operator is a row of its family's table and a planner. The planner checks the inputs and the
 * attributes, works out the shape, and says which kernels and views compute the result. It makes
 * no GL call. It runs as a job: a failure does not return. */
#ifndef FK_GRAPH_BUILD_OP_H
#define FK_GRAPH_BUILD_OP_H

#include <fragkit/graph.h>

#include "base/text.h"
#include "dispatch/split.h"
#include "graph/build/hints.h"
#include "graph/build/types.h"
#include "layout/layout.h"

typedef struct Op Op;

enum { DEFAULT_OPSET = 17, LATEST_OPSET = 26, ANY_COUNT = 1 << 30 };

/* For the `typed_like` of a row whose planner declares its outputs' types itself. */
enum { OWN_TYPES = -1 };

typedef struct OpRow {
    const char *type;
    int first_opset;
    int least_inputs, most_inputs;
    void (*plan)(Op *op);
    const char *function; /* for a planner that serves several rows */
    unsigned constant_inputs;
    const char *note;
    /* A planner sees the four types that are computed with. An output of the same one as this input
     * is then declared as that is, and wrapped if that is a narrow integer. */
    int typed_like;
} OpRow;

/* The row of a type. Fails if there is none. */
typedef const OpRow *OpFinder(Op *op, const char *type);

/* As fk_graph_op_many. The graph knows no operator: `find` gives this one, and those it applies. */
bool fk_graph_add_operator(fk_graph *graph, OpFinder *find, const fk_op_desc *desc,
                           fk_value **outputs, size_t count, fk_error *error);

struct Op {
    Job *job; /* for scratch memory, until the planner returns */
    const OpRow *row;
    int opset;
    fk_value **inputs;
    int input_count;
    fk_value **outputs; /* for the planner to set; one left NULL is refused by name */
    int output_count;   /* as many as the caller asks for */
    fk_limits limits;   /* the device's: loop_iterations is 0 if there is no budget */
    Tuning tuning;
    bool unchecked;       /* as the graph's desc has it */
    bool fuses;           /* likewise */
    bool shares_programs; /* A form that serves several layers is worth more than the fastest. */
    struct OpContext *context;
};

/* The message gets the node's name and type in front. */
_Noreturn void fk_op_fail(Op *op, fk_status status, const char *format, ...) PRINTF_LIKE(3, 4);

/* For constants that would be a fault in a run. In an unchecked graph it returns. */
void fk_op_fault(Op *op, const char *format, ...) PRINTF_LIKE(2, 3);

/* Values */

/* NULL for an optional input that is left out. */
fk_value *fk_op_input(const Op *op, int index);

Dims fk_dims_of(const fk_value *value);

/* The type that it is computed as; fk_value_type gives the one that it is declared as. */
fk_type fk_type_of(const fk_value *value);

/* For a message, as DIMS_TEXT. */
#define SHAPE_TEXT(value) (fk_shape_text(fk_value_shape(value)).text)

/* The product of the sizes of axes `from` to `to`. Fails if it is beyond an int. */
int fk_op_product(Op *op, const Dims *dims, int from, int to);

/* Fails unless it is a size: from 0 to the largest int. */
int fk_op_size(Op *op, int64_t size);

/* Fails if no texture holds so many elements. Ask before making a table of that size. */
void fk_op_check_size(Op *op, Dims shape);

/* A negative axis counts from the end. Fails outside the rank. */
int fk_op_axis(Op *op, int64_t axis, int rank);

/* As in NumPy. */
Dims fk_op_broadcast(Op *op, Dims a, Dims b);

#define TYPE_BIT(type) (1U << (type))
enum {
    FLOAT_TYPES = TYPE_BIT(FK_TYPE_FLOAT32),
    INTEGER_TYPES = TYPE_BIT(FK_TYPE_INT32) | TYPE_BIT(FK_TYPE_INT64),
    NUMBER_TYPES = FLOAT_TYPES | INTEGER_TYPES,
    ALL_TYPES = NUMBER_TYPES | TYPE_BIT(FK_TYPE_BOOL)
};

/* Returns the input, and fails if it is left out or of another type. */
fk_value *fk_op_require(Op *op, int index, unsigned types);

/* Whether it depends on no input of the graph. */
bool fk_value_is_constant(const fk_value *value);

/* Whether it is a constant whose elements can be had with no kernel. */
bool fk_value_is_known(const fk_value *value);

typedef struct Ints {
    const int64_t *items; /* NULL if the attribute or the input is left out */
    int count;
} Ints;

typedef struct Floats {
    const float *items;
    int count;
} Floats;

/* The elements of an input, computed now if need be. Fails if it is not constant. */
Ints fk_op_input_ints(Op *op, int index);
Floats fk_op_input_floats(Op *op, int index);

/* Those of a constant of floats that the host has without running a kernel; else no items. They
 * last until the planner returns. */
Floats fk_host_floats(fk_value *value);

/* A note tells the planners of later operators how a value is computed. It is copied, and
 * the value's reshapes have it too. Kinds are above 0. */
void fk_op_set_note(Op *op, fk_value *value, int kind, const void *note, size_t size);
const void *fk_op_note(const fk_value *value, int kind); /* NULL if it has none of that kind */

/* A copy that lasts as long as the graph, for a note to point to. */
const void *fk_op_keep(Op *op, const void *bytes, size_t size);

/* Attributes. One that the planner has not asked for by the time it returns is refused. */

bool fk_op_has(Op *op, const char *name);
int64_t fk_op_int(Op *op, const char *name, int64_t fallback);
float fk_op_float(Op *op, const char *name, float fallback);
Ints fk_op_ints(Op *op, const char *name);
Floats fk_op_floats(Op *op, const char *name);
fk_value *fk_op_tensor(Op *op, const char *name); /* NULL if it is left out */
const char *fk_op_text(Op *op, const char *name); /* likewise */

/* A type, by ONNX's number for it. Fails on one that we lack. */
fk_type fk_op_type(Op *op, const char *name, fk_type fallback);

/* The position of the text among the choices; 0 if it is left out. */
int fk_op_choice(Op *op, const char *name, fk_names choices);

/* Twins. A kernel's twin computes an element as the kernel does, but on the host and with integers
 * of 64 bits. It takes the kernel's place if the inputs are constant integers, or the short lists
 * of floats that exporters make of them. */

typedef union HostNumber {
    int64_t integer;
    double real;
} HostNumber;

/* What a twin is asked for, in row-major order. */
typedef struct HostElement {
    Op *op;
    fk_value *const *inputs;
    int input_count;
    const void *settings;
    fk_type type; /* An int32 that the twin returns wraps. */
    Dims dims;
    int index[FK_MAX_RANK];
} HostElement;

typedef HostNumber Twin(const HostElement *element);

/* As X(index) and X() in a kernel. */
HostNumber fk_number_at(const fk_value *value, const int *index);
HostNumber fk_operand(const HostElement *element, int input);

/* Steps in row-major order; false after the last index. */
bool fk_next_index(const Dims *dims, int *index);

/* The low bits, for an integer type of fewer than 64. */
int64_t fk_wrapped(fk_type type, int64_t number);

/* Results */

/* A kernel of glsl-lib/ops, being set up. Start with `OpKernel kernel = {.op = op, .file = ...}`.
 * The file may @include others of that folder. */
typedef struct OpKernel {
    Op *op;
    const char *file;         /* such as "conv.glsl" */
    Twin *twin;               /* may be NULL */
    const void *settings;     /* for the twin */
    const char *given;        /* GLSL that lasts, which the file can @include as "given.glsl" */
    int steps;                /* of a @reduce, which ranges over them and then over its result */
    Hints hints;              /* fk_op_bind_quads sets those of the inputs */
    const fk_value *replaces; /* It does the work of this value's node too, and takes its label. */
    VECTOR(const char *) input_names;
    VECTOR(fk_value *) inputs;
    VECTOR(int) quad_axes; /* of each input, or -1 */
    VECTOR(const char *) defines;
    VECTOR(struct OpParameter *) parameters;
} OpKernel;

/* Also defines T_name as float or int, by the value's type. Does nothing for NULL, so the kernel
 * can ask with #ifdef T_name. */
void fk_op_bind(OpKernel *kernel, const char *name, fk_value *value);

/* "NAME" or "NAME=VALUE", formatted as by printf. Pass floats as parameters instead. */
void fk_op_define(OpKernel *kernel, const char *format, ...) PRINTF_LIKE(2, 3);

/* Defines NAME(axis) as a constant expression that gives one of the numbers. */
void fk_op_define_ints(OpKernel *kernel, const char *name, const int *items, int count);

/* Sets a uniform that the kernel declares. */
void fk_op_set_floats(OpKernel *kernel, const char *name, const float *items, int count);
void fk_op_set_ints(OpKernel *kernel, const char *name, const int32_t *items, int count);

/* Adds the kernel to the graph, or what its twin gives. It defines T as float or int by `type`, and
 * for a block kernel, whose shape must fit, LAYERS and the BLOCK_AXIS of its quads. If the type is
 * a narrow integer, the kernel must stay within its range. */
fk_value *fk_op_emit(OpKernel *kernel, Dims shape, fk_type type);

/* The two halves of what fk_op_emit does with a twin, for work that takes several kernels. */
bool fk_op_suits_host(const OpKernel *kernel, Dims shape, fk_type type);
fk_value *fk_op_compute(const OpKernel *kernel, Dims shape, fk_type type);

/* `offset` and `strides` count in the row-major elements of `value`, whether or not that is a view
 * itself. NULL strides make a reshape. Costs a draw only where it must. */
fk_value *fk_op_view(Op *op, fk_value *value, Dims shape, int offset, const int *strides);

static inline fk_value *fk_op_reshape(Op *op, fk_value *value, Dims shape)
{
    return fk_op_view(op, value, shape, 0, NULL);
}

/* The same elements as another type that holds them, and that is computed as the value is. */
fk_value *fk_op_declare(Op *op, fk_value *value, fk_type type);

/* `data` is as for fk_graph_constant. For what comes from attributes and shapes. */
fk_value *fk_op_constant(Op *op, Dims shape, fk_type type, const void *data);

/* The first output of another operator, or its first `count`. */
fk_value *fk_op_apply(Op *op, const fk_op_desc *desc);
fk_value **fk_op_apply_many(Op *op, const fk_op_desc *desc, int count);

/* APPLY(op, "Add", a, b), and APPLY_WITH(op, "Softmax", ATTRIBUTES({"axis", FK_INTS(1)}), x). They
 * take the operator as it is in the default opset. */
#define APPLY(op, type, ...) fk_op_apply(op, &(fk_op_desc){type, .inputs = FK_VALUES(__VA_ARGS__)})
#define APPLY_WITH(op, type, attributes, ...) \
    fk_op_apply(op, &(fk_op_desc){type, .inputs = FK_VALUES(__VA_ARGS__), attributes})
#define ATTRIBUTES(...)                          \
    .attributes = (fk_attribute[]){__VA_ARGS__}, \
    .attribute_count = FK_COUNT(fk_attribute, __VA_ARGS__)

/* As the operator Cast. */
fk_value *fk_op_cast(Op *op, fk_value *value, fk_type type);

/* Whether a @scatter of floats with these sizes takes time only in proportion to the elements and
 * the cells, or is too small for that to matter. `adds` is false for min and max. */
bool fk_op_scatters_quickly(Op *op, int64_t elements, int64_t cells, bool adds);

/* How a value comes from int8s or uint8s. NULL unless kernels may be fused, and it is the result of
 * one with that hint, or with a single scale a view of that. The second then gives its integers. */
const Dequantising *fk_op_dequantising(const fk_value *value);
fk_value *fk_op_bytes_of(const fk_value *value);

/* Whether kernels that bind the value will read those, with no change to their text. */
bool fk_op_is_read_as_bytes(const fk_value *value);

/* Tuned kernels read four elements at a fetch, and may compute all of a fragment's at once: see
 * link/block.h. They work on floats. A planner learns here whether that pays, and asks for it
 * through the kernel's hints. */

/* Whether the graph and the device allow it. Without float textures only a dequantised value can,
 * since it is read from its bytes. */
bool fk_op_may_lie_in_quads(const fk_value *value);

/* How many layers a block kernel may write for a product of the operator's first two inputs: 0 if
 * one of them may not lie in quads. */
int fk_op_most_layers(const Op *op);

/* Whether images are best taken as one line of pixels. That holds more in registers than a GPU has.
 */
static inline bool fk_op_favours_strips(const Op *op)
{
    return op->shares_programs && !op->tuning.registers;
}

/* If a value is a reshape that took a copy of a view: that view, which has the same elements in the
 * same order. Else the value itself. */
fk_value *fk_op_uncopied(fk_value *value);

/* Whether it is likely to lie in blocks of rows, which no other shape can be read from by quads. */
bool fk_op_has_rows_in_layers(const fk_value *value);

/* Whether it is an image whose pixels can be read as one line by quads, with no copy; and that view
 * of it, [N, C, pixels, 1]. */
bool fk_op_suits_strips(const fk_value *value);
fk_value *fk_op_as_strips(Op *op, fk_value *value);

/* Whether a tensor of this shape fits in a texture when it is padded to quads along the axis. */
bool fk_op_fits_quads(const Op *op, Dims shape, int axis);

/* Whether a kernel writes it in each run, perhaps in blocks of several layers. */
bool fk_op_is_computed(const fk_value *value);

/* The axis along which the value is going to lie in quads; -1 if that is still open. */
int fk_op_quad_axis(const fk_value *value);

/* Of the axes whose bits are set, one along which a tuned kernel can read the value with no copy:
 * the innermost, if its layout is open. -1 if there is none, or if the value is too small to be
 * worth a layout of its own. */
int fk_op_choose_quad_axis(const Op *op, const fk_value *value, unsigned axes);

/* As fk_op_bind, for an input that is read as `vec4 fk_quad_NAME(i, j, ...)`: four
 * elements along the axis, whose index counts quads, with zeros beyond its end. The value is laid
 * out so if that is still open, and else copied. */
void fk_op_bind_quads(OpKernel *kernel, const char *name, fk_value *value, int axis);

#endif
