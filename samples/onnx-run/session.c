/* From ONNX's nodes to fk_graph_op, and running the graph. This is all that embedding takes. */
#include "session.h"

#include <stdlib.h>
#include <string.h>

Session session_create(const Model *model)
{
    return (Session){.model = model,
                     .bindings = allocate(model->symbol_count, sizeof(Binding)),
                     .outputs = allocate(model->graph->n_output, sizeof(Tensor))};
}

void session_destroy(Session *session)
{
    for (size_t i = 0; i < session->model->symbol_count; i++)
        host_tensor_free(&session->bindings[i].given.host);
    for (size_t i = 0; i < session->model->graph->n_output; i++)
        host_tensor_free(&session->outputs[i].host);
    fk_graph_destroy(session->graph);
    free(session->bindings);
    free(session->outputs);
}

static Binding *binding_of(const Session *session, const Symbol *symbol)
{
    return &session->bindings[symbol - session->model->symbols];
}

/* Inputs -------------------------------------------------------------------------------------- */

/* A size that the model leaves open is the tensor's. */
static bool check_shape(const Symbol *input, const HostTensor *given, fk_error *error)
{
    const Onnx__TensorShapeProto *shape = input->input->type->tensor_type->shape;
    if (!shape)
        return true;
    if (shape->n_dim != (size_t)given->rank)
        return FAIL(error, "input '%s' must have rank %zu, but has %d", input->name, shape->n_dim,
                    given->rank);
    for (int axis = 0; axis < given->rank; axis++) {
        const Onnx__TensorShapeProto__Dimension *dim = shape->dim[axis];
        if (dim->value_case == ONNX__TENSOR_SHAPE_PROTO__DIMENSION__VALUE_DIM_VALUE &&
            dim->dim_value >= 0 && dim->dim_value != given->dims[axis])
            return FAIL(error, "input '%s' must have size %lld along axis %d, but has %d",
                        input->name, (long long)dim->dim_value, axis, given->dims[axis]);
    }
    return true;
}

bool session_load_input(Session *session, const char *name, size_t position, const char *path,
                        fk_error *error)
{
    const Model *model = session->model;
    const Symbol *input = name ? model_find(model, name) : model_required_input(model, position);
    if (!input || !input->input)
        return name ? FAIL(error, "the model has no input named '%s'", name)
                    : FAIL(error, "the model has no input left for %s", path);
    Tensor *given = &binding_of(session, input)->given;
    if (given->host.data)
        return FAIL(error, "input '%s' is given twice", input->name);
    const Onnx__TypeProto *declared = input->input->type;
    if (!declared || !declared->tensor_type)
        return FAIL(error, "the model gives input '%s' no type", input->name);
    fk_type type;
    return type_from_onnx(&type, declared->tensor_type->elem_type, input->name, error) &&
           tensor_load(given, path, type, error) && check_shape(input, &given->host, error);
}

/* Building ------------------------------------------------------------------------------------ */

static fk_value *add_constant(const Session *session, const Onnx__TensorProto *proto,
                              const char *name, fk_error *error)
{
    Tensor tensor;
    fk_value *value = NULL;
    if (tensor_from_proto(&tensor, proto, name, error))
        value = tensor_to_constant(&tensor, session->graph, name, error);
    host_tensor_free(&tensor.host);
    return value;
}

static fk_value *add_input(const Session *session, const Symbol *input, fk_error *error)
{
    const Tensor *given = &binding_of(session, input)->given;
    if (input->must_be_constant)
        return tensor_to_constant(given, session->graph, input->name, error);
    host_tensor_check_narrow(&given->host, input->name, error);
    fk_value_desc desc = {
        .shape = host_tensor_shape(&given->host), .type = given->type, .name = input->name};
    return fk_graph_input(session->graph, &desc, error);
}

/* Inputs and initialisers join the graph when they are first used. */
static fk_value *find_value(const Session *session, const char *name, fk_error *error)
{
    const Symbol *symbol = model_find(session->model, name);
    if (!symbol) {
        set_error(error, "the model uses '%s', but does not define it", or_empty(name));
        return NULL;
    }
    Binding *binding = binding_of(session, symbol);
    if (binding->value)
        return binding->value;
    if (binding->given.host.data)
        binding->value = add_input(session, symbol, error);
    else if (symbol->initializer)
        binding->value = add_constant(session, symbol->initializer, name, error);
    else if (symbol->input)
        set_error(error, "input '%s' is not given", name);
    else
        set_error(error, "the model uses '%s' before the node that makes it", name);
    return binding->value;
}

/* The oldest files give no type, so a single value is told by its presence. Free `text`. */
static fk_attribute convert_attribute(const Session *session, const Onnx__AttributeProto *from,
                                      fk_error *error)
{
    fk_attribute to = {.name = or_empty(from->name)};
    if (from->has_i || from->type == ONNX__ATTRIBUTE_PROTO__ATTRIBUTE_TYPE__INT) {
        to.ints = &from->i;
        to.count = 1;
    } else if (from->has_f || from->type == ONNX__ATTRIBUTE_PROTO__ATTRIBUTE_TYPE__FLOAT) {
        to.floats = &from->f;
        to.count = 1;
    } else if (from->has_s || from->type == ONNX__ATTRIBUTE_PROTO__ATTRIBUTE_TYPE__STRING) {
        char *text = allocate(from->s.len + 1, 1);
        to.text = from->s.len ? memcpy(text, from->s.data, from->s.len) : text;
    } else if (from->t) {
        to.tensor = add_constant(session, from->t, to.name, error);
    } else if (from->n_floats) {
        to.floats = from->floats;
        to.count = from->n_floats;
    } else if (from->n_ints || from->type == ONNX__ATTRIBUTE_PROTO__ATTRIBUTE_TYPE__INTS ||
               from->type == ONNX__ATTRIBUTE_PROTO__ATTRIBUTE_TYPE__FLOATS) {
        to.ints = from->n_ints ? from->ints : NULL;
        to.count = from->n_ints;
    } else {
        set_error(error,
                  "attribute '%s' is not supported: it holds no numbers, text or dense tensor",
                  to.name);
    }
    return to;
}

/* An empty name leaves an input or an output out. */
static void add_node(const Session *session, const Onnx__NodeProto *node, fk_error *error)
{
    size_t output_count = node->n_output;
    while (output_count && !*node->output[output_count - 1])
        output_count--;
    fk_value **inputs = allocate(node->n_input, sizeof *inputs);
    fk_value **outputs = allocate(output_count, sizeof *outputs);
    fk_attribute *attributes = allocate(node->n_attribute, sizeof *attributes);

    for (size_t i = 0; i < node->n_input; i++)
        inputs[i] = *node->input[i] ? find_value(session, node->input[i], error) : NULL;
    for (size_t i = 0; i < node->n_attribute; i++)
        attributes[i] = convert_attribute(session, node->attribute[i], error);
    fk_op_desc desc = {
        .type = node->op_type,
        .opset = session->model->opset,
        .inputs = {node->n_input ? inputs : NULL, node->n_input},
        .attributes = node->n_attribute ? attributes : NULL,
        .attribute_count = node->n_attribute,
        .name = node->name,
    };
    fk_graph_op_many(session->graph, &desc, outputs, output_count, error);
    for (size_t i = 0; i < output_count; i++)
        if (*node->output[i])
            binding_of(session, model_find(session->model, node->output[i]))->value = outputs[i];

    for (size_t i = 0; i < node->n_attribute; i++)
        free((char *)attributes[i].text);
    free(attributes);
    free(outputs);
    free(inputs);
}

bool session_prepare(Session *session, fk_device *device, const fk_graph_desc *desc,
                     fk_error *error)
{
    const Onnx__GraphProto *proto = session->model->graph;
    session->graph = fk_graph_create(device, desc, error);
    for (size_t i = 0; i < proto->n_node && error->status == FK_OK; i++)
        add_node(session, proto->node[i], error);
    for (size_t i = 0; i < proto->n_output && error->status == FK_OK; i++)
        fk_graph_output(session->graph, find_value(session, proto->output[i]->name, error), error);
    return fk_graph_prepare(session->graph, error);
}

/* Running ------------------------------------------------------------------------------------- */

static void write_inputs(const Session *session, fk_error *error)
{
    for (size_t i = 0; i < session->model->symbol_count; i++) {
        fk_value *value = session->bindings[i].value;
        const HostTensor *given = &session->bindings[i].given.host;
        if (value && given->data && !session->model->symbols[i].must_be_constant)
            fk_tensor_write(fk_graph_tensor(session->graph, value, error), given->data,
                            host_tensor_bytes(given), error);
    }
}

static int deepest_picture(const Session *session)
{
    int depth = 0;
    for (size_t i = 0; i < session->model->symbol_count; i++)
        if (session->bindings[i].given.host.depth > depth)
            depth = session->bindings[i].given.host.depth;
    return depth;
}

static bool read_output(const Session *session, size_t index, fk_error *error)
{
    fk_value *value = find_value(session, session->model->graph->output[index]->name, error);
    Tensor *output = &session->outputs[index];
    host_tensor_free(&output->host);
    if (!tensor_create(output, fk_value_shape(value), fk_value_type(value), error))
        return false;
    output->host.is_mask = output->type == FK_TYPE_BOOL;
    output->host.depth = deepest_picture(session);
    return fk_tensor_read(fk_graph_tensor(session->graph, value, error), output->host.data,
                          host_tensor_bytes(&output->host), error);
}

bool session_run(Session *session, fk_error *error)
{
    write_inputs(session, error);
    bool ok = fk_graph_run(session->graph, error);
    for (size_t i = 0; ok && i < session->model->graph->n_output; i++)
        ok = read_output(session, i, error);
    return ok;
}
