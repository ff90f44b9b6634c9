/* An ONNX model as it is read: blocks of nodes over symbols, with every name resolved.
 *
 * Calls of its functions are expanded, and Scan and Compress are rewritten. It takes no shapes and
 * no device, and does not change afterwards. Reading runs as a job. */
#ifndef FK_ONNX_FILE_FILE_H
#define FK_ONNX_FILE_FILE_H

#include <fragkit/onnx.h>

#include "base/names.h"
#include "onnx/file/tensor.h"

/* docs/models.md states them. */
enum { MAX_MODEL_BYTES = INT32_MAX, MAX_MODEL_NODES = 250000, MAX_MODEL_DEPTH = 32 };

typedef struct OnnxBlock OnnxBlock;
typedef struct OnnxNode OnnxNode;

/* An input of a block, a weight, both, or the output of a node. */
typedef struct OnnxSymbol {
    const char *name;
    size_t number; /* in its model */
    const OnnxBlock *block;
    OnnxNode *maker;
    const OnnxTensor *weight;
    const fk_model_port *output; /* of the model, if it is one and has a type */
    size_t needed_until;         /* the place in its block after that of the last node to use it */
    bool decides;                /* Its elements may decide a shape or a branch. */
} OnnxSymbol;

/* An item is NULL where a node leaves one out. */
typedef struct OnnxSymbols {
    OnnxSymbol **items;
    size_t count;
} OnnxSymbols;

typedef enum OnnxNodeKind {
    ONNX_OPERATOR,
    ONNX_ON_HOST, /* The shape of its output depends on its inputs' elements. */
    ONNX_IF,
    ONNX_LOOP
} OnnxNodeKind;

/* How a loop joins what its iterations give. */
typedef struct Stacking {
    int64_t axis;
    bool is_reversed;
} Stacking;

enum { THEN_BRANCH, ELSE_BRANCH, LOOP_BODY = 0 };

/* A loop's node and its body both have these inputs before the states, and the body gives its
 * condition before them. */
enum { LOOP_COUNT, LOOP_CONDITION, FIRST_STATE };

struct OnnxNode {
    OnnxNodeKind kind;
    int opset;
    const char *type, *name;
    size_t number; /* in its model */
    OnnxBlock *block;
    OnnxSymbols inputs, outputs;
    unsigned constant_inputs; /* as fk_op_info has them */
    fk_attribute *attributes;
    const OnnxTensor **tensors; /* for each attribute */
    size_t attribute_count;
    OnnxBlock *bodies[2];
    VECTOR(OnnxSymbol *) captures; /* those of its block that its bodies use */
    Stacking *stackings;           /* of a loop, for each of its outputs */
};

typedef struct OnnxPort {
    OnnxSymbol *symbol;
    fk_model_port info;
} OnnxPort;

typedef VECTOR(OnnxPort) OnnxPorts;

/* The model's graph, or a subgraph. */
struct OnnxBlock {
    OnnxNode *holder; /* whose body it is */
    OnnxPorts inputs, outputs;
    VECTOR(OnnxNode *) nodes; /* each after those that it needs */
};

/* Zeroed but for its job's allocator, it is empty. */
typedef struct OnnxFile {
    Job job;
    WireReader reader;
    Names names;
    OnnxBlock *graph;
    size_t symbol_count, node_count;
    VECTOR(OnnxTensor *) externals;
    VECTOR(const char *) lacks;
    NameMap known_lacks;
    VECTOR(void *) buffers; /* of the allocator's: the files in which the weights stay */
} OnnxFile;

/* parts.c */

OnnxSymbol *fk_onnx_symbol(OnnxFile *file, const OnnxBlock *block, const char *name);

/* At the end of the block, with a copy of the lists. It becomes the maker of its outputs. */
OnnxNode *fk_onnx_node(OnnxFile *file, OnnxBlock *block, const char *type, OnnxSymbols inputs,
                       OnnxSymbols outputs);

#define SYMBOLS(...) \
    ((OnnxSymbols){(OnnxSymbol *[]){__VA_ARGS__}, FK_COUNT(OnnxSymbol *, __VA_ARGS__)})

/* NULL if it has none of that name. */
const fk_attribute *fk_onnx_attribute(const OnnxNode *node, const char *name);

/* Notes something that is not supported, once. `where` is a name in the model, or NULL. */
void fk_onnx_lack(OnnxFile *file, const char *what, const char *where);

/* Such as "Loop 'decode'". It lasts to the end of the statement. */
typedef struct NodeLabel {
    char text[160];
} NodeLabel;

NodeLabel fk_onnx_label(const OnnxNode *node);

/* The message gets the node's label in front. */
_Noreturn void fk_onnx_fail(Job *job, const OnnxNode *node, fk_status status, const char *text);

/* declarations.c */

/* From a ValueInfoProto. */
fk_model_port fk_read_onnx_port(OnnxFile *file, Wire message);

/* Gives the node's attribute `index` the value of an AttributeProto that is no subgraph. */
void fk_read_onnx_attribute(OnnxFile *file, Wire message, OnnxNode *node, size_t index);

/* As fk_read_onnx_tensor, and notes one whose data is external. */
const OnnxTensor *fk_read_onnx_weight(OnnxFile *file, Wire message, const char *name);

/* read.c */

/* The bytes must last as long as the file. */
void fk_read_onnx(OnnxFile *file, Wire bytes);

/* lower.c */

/* Checks a node of control flow once it has its bodies, and rewrites Scan and Compress. */
void fk_lower_onnx_node(OnnxFile *file, OnnxNode *node);

/* order.c */

/* Sorts the nodes of every block, and finds out how each symbol is used. */
void fk_order_onnx(OnnxFile *file);

/* load.c */

/* `file` is freed even if this fails. */
bool fk_load_onnx(OnnxFile *file, const fk_model_desc *desc, bool is_to_run, fk_error *error);
void fk_free_onnx(OnnxFile *file);

#endif
