/* Tensors on the host with their ONNX types, to and from TensorProto. */
#ifndef ONNX_RUN_TENSOR_H
#define ONNX_RUN_TENSOR_H

#include <fragkit/graph.h>

#include "files.h"
#include "message.h"

/* Zeroed, it is empty. Free `host` after a failure too. */
typedef struct Tensor {
    fk_type type;
    HostTensor host;
} Tensor;

/* Refuses, by name, a TensorProto.DataType that fragkit lacks. `name` is whose type it is. */
bool type_from_onnx(fk_type *type, int32_t data_type, const char *name, fk_error *error);

bool tensor_create(Tensor *tensor, fk_shape shape, fk_type type, fk_error *error);
bool tensor_from_proto(Tensor *tensor, const Onnx__TensorProto *proto, const char *name,
                       fk_error *error);

/* Reads a .pb file, which must be of that type, or a .npy or .png file, which must be of its kind:
 * floats, or else integers and bools. */
bool tensor_load(Tensor *tensor, const char *path, fk_type type, fk_error *error);

/* Reads a .pb file of any type. */
bool tensor_load_proto(Tensor *tensor, const char *path, fk_error *error);

/* The contents of a .pb file. */
Bytes tensor_encode(const Tensor *tensor, const char *name);

fk_value *tensor_to_constant(const Tensor *tensor, fk_graph *graph, const char *name,
                             fk_error *error);

#endif
