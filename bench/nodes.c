/* Each workload as nodes of a graph: the ONNX operators that the reference is given. */
#include "workload.h"

typedef struct Builder {
    fk_graph *graph;
    fk_error *error;
} Builder;

#define ATTRIBUTES(...)                                \
    .attributes = (const fk_attribute[]){__VA_ARGS__}, \
    .attribute_count = FK_COUNT(fk_attribute, __VA_ARGS__)
#define NODE(name, ...) fk_graph_op(to.graph, &(fk_op_desc){.type = name, __VA_ARGS__}, to.error)

static fk_value *list(Builder to, fk_type type, const void *items, int count)
{
    fk_value_desc desc = {.shape = FK_SHAPE(count), .type = type, .data = items};
    return fk_graph_constant(to.graph, &desc, to.error);
}

static fk_value *chain(Builder to, fk_value *const *inputs)
{
    fk_value *y = NODE("Mul", .inputs = FK_VALUES(inputs[0], inputs[1]));
    y = NODE("Add", .inputs = FK_VALUES(y, inputs[2]));
    y = NODE("Relu", .inputs = FK_VALUES(y));
    return NODE("Sigmoid", .inputs = FK_VALUES(y));
}

fk_value *add_nodes(const Workload *workload, fk_graph *graph, fk_value *const *inputs,
                    fk_error *error)
{
    Builder to = {graph, error};
    fk_values all = {inputs, input_count(workload)};
    int pad = workload->pad, window = workload->window, stride = workload->stride;
    const int *perm = workload->perm;
    fk_attribute pads = {"pads", FK_INTS(pad, pad, pad, pad)}, drop = {"keepdims", FK_INTS(0)};
    switch (workload->op) {
    case OP_ADD: return NODE("Add", .inputs = all);
    case OP_CHAIN: return chain(to, inputs);
    case OP_MATMUL: return NODE("MatMul", .inputs = all);
    case OP_CONV: {
        int groups = workload->inputs[0].size[1] / workload->inputs[1].size[1];
        return NODE("Conv", .inputs = all, ATTRIBUTES(pads, {"group", FK_INTS(groups)}));
    }
    case OP_MAXPOOL:
        return NODE("MaxPool", .inputs = all,
                    ATTRIBUTES(pads, {"kernel_shape", FK_INTS(window, window)},
                               {"strides", FK_INTS(stride, stride)}));
    case OP_SOFTMAX: return NODE("Softmax", .inputs = all);
    case OP_SUM_LAST: {
        fk_value *axes = list(to, FK_TYPE_INT64, (int64_t[]){-1}, 1);
        return NODE("ReduceSum", .inputs = FK_VALUES(inputs[0], axes), ATTRIBUTES(drop));
    }
    case OP_SUM_ALL: return NODE("ReduceSum", .inputs = all, ATTRIBUTES(drop));
    case OP_TRANSPOSE:
        return NODE("Transpose", .inputs = all,
                    ATTRIBUTES({"perm", FK_INTS(perm[0], perm[1], perm[2])}));
    case OP_PAD: {
        fk_value *edges = list(to, FK_TYPE_INT64, (int64_t[]){0, 0, pad, pad, 0, 0, pad, pad}, 8);
        return NODE("Pad", .inputs = FK_VALUES(inputs[0], edges));
    }
    case OP_RESIZE: {
        float scale = (float)workload->scale;
        fk_value *scales = list(to, FK_TYPE_FLOAT32, (float[]){1, 1, scale, scale}, 4);
        return NODE("Resize", .inputs = FK_VALUES(inputs[0], NULL, scales),
                    ATTRIBUTES({"mode", .text = "linear"}));
    }
    default: return NULL;
    }
}
