/* Writing ONNX models, in test_memory. Each function gives a field of the message that holds it. */
#ifndef FK_TESTS_ONNX_PROTOS_H
#define FK_TESTS_ONNX_PROTOS_H

#include <fragkit/onnx.h>

#include "support/support.h"

typedef struct Proto {
    const char *bytes;
    size_t size;
} Proto;

#define JOIN(...) join_protos((Proto[]){__VA_ARGS__}, FK_COUNT(Proto, __VA_ARGS__))
Proto join_protos(const Proto *parts, size_t count);

#define NOTHING ((Proto){0})

/* TensorProto.DataType */
enum { ONNX_FLOAT = 1, ONNX_UINT8, ONNX_INT64 = 7, ONNX_BOOL = 9, ONNX_FLOAT16 };

/* Of a graph. Lists of names have spaces between them, and "-" leaves one out. In a declared shape,
 * -1 is the open size "n". */
Proto input(const char *name, int type, fk_shape shape);
Proto outputs(const char *names);
Proto weight(const char *name, int type, fk_shape shape, const void *data, size_t size);
Proto external_weight(const char *name, fk_shape shape, const char *location);
Proto node(const char *type, const char *inputs, const char *outputs, Proto attributes);

#define FLOAT_WEIGHT(name, shape, ...) \
    weight(name, ONNX_FLOAT, shape, (float[]){__VA_ARGS__}, sizeof((float[]){__VA_ARGS__}))

/* Of a node. */
Proto int_attribute(const char *name, int64_t value);
Proto graph_attribute(const char *name, Proto graph);

/* A whole file, of opset 17. */
Proto model_file(Proto graph);

/* It fails the test unless it loads. */
fk_model *load_graph(fk_device *device, Proto graph);

#define SET_FLOATS(model, name, shape, ...)                                              \
    assert_true(fk_model_set(model, name,                                                \
                             &(fk_array){FK_TYPE_FLOAT32, shape, (float[]){__VA_ARGS__}, \
                                         sizeof((float[]){__VA_ARGS__})},                \
                             NULL))

/* Runs the model, and compares one of its outputs exactly. */
#define EXPECT_FLOATS(model, name, ...) \
    expect_floats(model, name, (float[]){__VA_ARGS__}, FK_COUNT(float, __VA_ARGS__), HERE)
void expect_floats(fk_model *model, const char *name, const float *wanted, size_t count,
                   Caller caller);

#endif
