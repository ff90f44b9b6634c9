/* Loading a model: refusing what fragkit lacks, naming the values, and finding the inputs that
 * decide shapes. */
#include "model.h"

#include <stdlib.h>
#include <string.h>

/* What is supported --------------------------------------------------------------------------- */

static bool is_default_domain(const char *domain)
{
    return !*or_empty(domain) || strcmp(domain, "ai.onnx") == 0;
}

static bool check_node(const Onnx__NodeProto *node, fk_op_info *info, fk_error *error)
{
    const char *type = or_empty(node->op_type);
    if (!is_default_domain(node->domain))
        return FAIL(error, "domain '%s' is not supported, in %s", node->domain, type);
    for (size_t i = 0; i < node->n_attribute; i++)
        if (node->attribute[i]->g || node->attribute[i]->n_graphs)
            return FAIL(error, "subgraphs are not supported, in %s", type);
    return fk_op_find_info(type, info) || FAIL(error, "operator '%s' is not supported", type);
}

static bool check_value(const Onnx__ValueInfoProto *value, fk_error *error)
{
    const char *name = or_empty(value->name);
    if (!value->type || !value->type->value_case)
        return true;
    if (value->type->value_case != ONNX__TYPE_PROTO__VALUE_TENSOR_TYPE) {
        const ProtobufCFieldDescriptor *kind = protobuf_c_message_descriptor_get_field(
            &onnx__type_proto__descriptor, value->type->value_case);
        return FAIL(error, "%s is not supported, in '%s'", kind->name, name);
    }
    fk_type type;
    int32_t data_type = value->type->tensor_type->elem_type;
    return !data_type || type_from_onnx(&type, data_type, name, error);
}

static bool check_values(const Onnx__GraphProto *graph, fk_error *error)
{
    for (size_t i = 0; i < graph->n_input; i++)
        check_value(graph->input[i], error);
    for (size_t i = 0; i < graph->n_output; i++)
        check_value(graph->output[i], error);
    if (graph->n_sparse_initializer)
        set_error(error, "sparse initialisers are not supported");
    if (!graph->n_output)
        set_error(error, "the model has no outputs");
    return error->status == FK_OK;
}

static bool find_opset(Model *model, fk_error *error)
{
    const Onnx__ModelProto *proto = model->proto;
    int64_t version = proto->ir_version < 3 ? 1 : 0; /* older files name none */
    for (size_t i = 0; i < proto->n_opset_import; i++)
        if (is_default_domain(proto->opset_import[i]->domain))
            version = proto->opset_import[i]->version;
    if (version < 1 || version > INT32_MAX)
        return FAIL(error, "the model imports no valid version of ONNX's operators");
    model->opset = (int)version;
    return true;
}

/* Names --------------------------------------------------------------------------------------- */

static int compare_symbols(const void *a, const void *b)
{
    return strcmp(((const Symbol *)a)->name, ((const Symbol *)b)->name);
}

Symbol *model_find(const Model *model, const char *name)
{
    return bsearch(&(Symbol){.name = or_empty(name)}, model->symbols, model->symbol_count,
                   sizeof(Symbol), compare_symbols);
}

static void add_symbol(Model *model, Symbol symbol)
{
    if (*or_empty(symbol.name))
        model->symbols[model->symbol_count++] = symbol;
}

static void list_symbols(Model *model)
{
    const Onnx__GraphProto *graph = model->graph;
    size_t count = graph->n_input + graph->n_initializer;
    for (size_t i = 0; i < graph->n_node; i++)
        count += graph->node[i]->n_output;
    model->symbols = allocate(count, sizeof(Symbol));

    for (size_t i = 0; i < graph->n_input; i++)
        add_symbol(model, (Symbol){.name = graph->input[i]->name, .input = graph->input[i]});
    for (size_t i = 0; i < graph->n_initializer; i++)
        add_symbol(model, (Symbol){.name = graph->initializer[i]->name,
                                   .initializer = graph->initializer[i]});
    for (size_t i = 0; i < graph->n_node; i++)
        for (size_t k = 0; k < graph->node[i]->n_output; k++)
            add_symbol(model, (Symbol){.name = graph->node[i]->output[k]});
    qsort(model->symbols, model->symbol_count, sizeof(Symbol), compare_symbols);
}

/* Only an input and its default value may share a name. */
static bool merge_symbol(Symbol *symbol, const Symbol *twin, fk_error *error)
{
    if (twin->input && !symbol->input && symbol->initializer)
        symbol->input = twin->input;
    else if (twin->initializer && !symbol->initializer && symbol->input)
        symbol->initializer = twin->initializer;
    else
        return FAIL(error, "the model defines '%s' twice", symbol->name);
    return true;
}

static bool name_values(Model *model, fk_error *error)
{
    list_symbols(model);
    Symbol *symbols = model->symbols;
    size_t kept = 0;
    for (size_t i = 0; i < model->symbol_count; i++) {
        if (!kept || compare_symbols(&symbols[kept - 1], &symbols[i]) != 0)
            symbols[kept++] = symbols[i];
        else if (!merge_symbol(&symbols[kept - 1], &symbols[i], error))
            return false;
    }
    model->symbol_count = kept;
    return true;
}

const Symbol *model_required_input(const Model *model, size_t index)
{
    for (size_t i = 0; i < model->graph->n_input; i++) {
        const Symbol *symbol = model_find(model, model->graph->input[i]->name);
        if (symbol && !symbol->initializer && index-- == 0)
            return symbol;
    }
    return NULL;
}

/* Constants ----------------------------------------------------------------------------------- */

/* Marks the inputs that the operator needs to know, and all of them if a later node needs to know
 * an output. Shape and Size end such a chain, since they look at no elements. */
static void mark_constants(const Model *model, const Onnx__NodeProto *node, const fk_op_info *info)
{
    bool all = false;
    for (size_t i = 0; i < node->n_output; i++) {
        const Symbol *output = model_find(model, node->output[i]);
        all |= output && output->must_be_constant;
    }
    all &= strcmp(info->type, "Shape") != 0 && strcmp(info->type, "Size") != 0;

    unsigned bits = info->constant_inputs;
    for (size_t i = 0; i < node->n_input; i++, bits >>= 1) {
        Symbol *input = model_find(model, node->input[i]);
        if (input && (all || (bits & 1)))
            input->must_be_constant = true;
    }
}

/* From the last, so that a value's uses are seen before the node that makes it. */
static bool survey_nodes(const Model *model, fk_error *error)
{
    for (size_t i = model->graph->n_node; i-- > 0;) {
        fk_op_info info;
        if (!check_node(model->graph->node[i], &info, error))
            return false;
        mark_constants(model, model->graph->node[i], &info);
    }
    return true;
}

bool model_load(Model *model, const char *path, fk_error *error)
{
    *model = (Model){
        .proto = message_load(&onnx__model_proto__descriptor, "an ONNX model", path, error)};
    if (!model->proto || !model->proto->graph)
        return FAIL(error, "%s is not an ONNX model: it has no graph", path);
    model->graph = model->proto->graph;
    return name_values(model, error) && survey_nodes(model, error) &&
           check_values(model->graph, error) && find_opset(model, error);
}

void model_free(Model *model)
{
    message_free(model->proto);
    free(model->symbols);
    *model = (Model){0};
}
