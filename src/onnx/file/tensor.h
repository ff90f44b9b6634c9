/* TensorProto: a model's weights, and the .pb files of ONNX's tests. */
#ifndef FK_ONNX_FILE_TENSOR_H
#define FK_ONNX_FILE_TENSOR_H

#include "base/text.h"
#include "graph/build/types.h"
#include "layout/layout.h"
#include "onnx/file/wire.h"

typedef struct OnnxTensor {
    const char *name;
    const char *lack; /* What we would need to read it, such as "type string"; then that is all. */
    fk_type type;
    Dims dims;
    /* As fk_value_desc has them, but perhaps unaligned: they stay in the file where they can. */
    const void *elements;
    const char *location; /* of external data, until which `elements` is NULL */
    uint64_t offset;
} OnnxTensor;

static inline size_t fk_onnx_tensor_size(const OnnxTensor *tensor)
{
    return fk_dims_count(&tensor->dims) * fk_type_size(tensor->type);
}

/* It has the name in the message, unless one is given. */
OnnxTensor *fk_read_onnx_tensor(WireReader *reader, Wire message, const char *name);

/* Gives it its elements, from bytes that last and that have the lowest of each first. */
void fk_adopt_raw_data(Job *job, OnnxTensor *tensor, const uint8_t *bytes);

void fk_write_onnx_tensor(Text *message, const OnnxTensor *tensor);

#endif
