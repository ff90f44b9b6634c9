/* An ONNX model, read and checked as far as that takes no shapes and no device. */
#ifndef ONNX_RUN_MODEL_H
#define ONNX_RUN_MODEL_H

#include "tensor.h"

/* A name in the graph: an input, an initialiser, both, or the output of a node. */
typedef struct Symbol {
    const char *name;
    const Onnx__ValueInfoProto *input;
    const Onnx__TensorProto *initializer;
    bool must_be_constant; /* its elements decide a shape */
} Symbol;

typedef struct Model {
    Onnx__ModelProto *proto;
    const Onnx__GraphProto *graph;
    int opset;
    Symbol *symbols; /* sorted by name */
    size_t symbol_count;
} Model;

/* Free the model after a failure too. */
bool model_load(Model *model, const char *path, fk_error *error);
void model_free(Model *model);

/* NULL if there is none. */
Symbol *model_find(const Model *model, const char *name);

/* The inputs that have no initialiser, in order; NULL past the last. */
const Symbol *model_required_input(const Model *model, size_t index);

#endif
