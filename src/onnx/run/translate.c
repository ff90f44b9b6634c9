#include "onnx/run/translate.h"

#include "graph/build/graph.h"

static fk_value *add_weight(Translation *translation, const OnnxTensor *weight, const char *name)
{
    fk_value_desc desc = {fk_dims_shape(&weight->dims), weight->type, weight->elements, name};
    fk_value *value = fk_graph_stored(translation->graph, &desc, translation->job->error);
    fk_insist(translation->job, value);
    return value;
}

/* What has come in as an input comes in again, as a constant, once it is needed. */
static fk_value *value_of(Translation *translation, const OnnxSymbol *symbol, bool is_needed)
{
    fk_value *value = TABLE_GET(translation->values, symbol);
    if (value && (!is_needed || value->is_constant || !TABLE_GET(translation->imported, symbol)))
        return value;
    value = translation->import(translation->user, symbol, is_needed);
    if (!value && !symbol->weight)
        fk_fail(translation->job, FK_ERROR_ARGUMENT, NULL, "input '%.100s' is not given",
                symbol->name);
    value = value ? value : add_weight(translation, symbol->weight, symbol->name);
    TABLE_SET(translation->job, translation->values, symbol, value);
    TABLE_SET(translation->job, translation->imported, symbol, true);
    return value;
}

fk_value *fk_translated(Translation *translation, const OnnxSymbol *symbol)
{
    return value_of(translation, symbol, false);
}

fk_value *fk_value_apart(Translation *translation, fk_value *value)
{
    fk_value *view =
        fk_graph_view(translation->graph, value, &(fk_view){.shape = fk_value_shape(value)},
                      translation->job->error);
    fk_insist(translation->job, view);
    return view;
}

static void define(Translation *translation, const OnnxSymbol *symbol, fk_value *value)
{
    if (!symbol)
        return;
    value->name = symbol->name;
    TABLE_SET(translation->job, translation->values, symbol, value);
}

fk_value *fk_graph_cast(fk_graph *graph, fk_value *value, fk_type type, const char *name,
                        fk_error *error)
{
    fk_attribute to = {"to", FK_INTS(fk_type_info(type)->onnx_number)};
    fk_op_desc cast = {"Cast", .inputs = FK_VALUES(value), .attributes = &to, .attribute_count = 1,
                       .name = name};
    return fk_graph_op(graph, &cast, error);
}

bool fk_has_wide_number(const void *elements, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        int64_t number;
        memcpy(&number, (const char *)elements + i * sizeof number, sizeof number);
        if (number < INT32_MIN || number > INT32_MAX)
            return true;
    }
    return false;
}

bool fk_is_wide(Translation *translation, const fk_value *value)
{
    enum { UNSEEN, NARROW, WIDE };
    const fk_value *base = value->base;
    if (value->type != FK_TYPE_INT64 || !fk_is_on_host(value) || base->declared != FK_TYPE_INT64)
        return false;
    int width = TABLE_GET(translation->widths, base);
    if (width != UNSEEN)
        return width == WIDE;
    const void *elements = base->data ? base->data : base->stored;
    width = fk_has_wide_number(elements, fk_dims_count(&base->view.dims)) ? WIDE : NARROW;
    TABLE_SET(translation->job, translation->widths, base, width);
    return width == WIDE;
}

/* Whether a node of integers would have a kernel read one beyond 32 bits, which only the host can
 * compute with. Clip drops such a bound. */
static bool needs_64_bits(Translation *translation, const OnnxNode *node, fk_value *const *inputs)
{
    bool has_wide = false;
    unsigned bits = node->constant_inputs;
    for (size_t i = 0; i < node->inputs.count; i++, bits >>= 1) {
        if (!inputs[i] || (bits & 1))
            continue;
        if (inputs[i]->type == FK_TYPE_FLOAT32)
            return false;
        has_wide |= (!i || strcmp(node->type, "Clip") != 0) && fk_is_wide(translation, inputs[i]);
    }
    return has_wide;
}

static bool fix_inputs(Translation *translation, const OnnxNode *node, fk_value **inputs)
{
    for (size_t i = 0; i < node->inputs.count; i++) {
        inputs[i] = inputs[i] ? value_of(translation, node->inputs.items[i], true) : NULL;
        if (inputs[i] && !inputs[i]->is_constant)
            return false;
    }
    return true;
}

/* NULL if an input that has to be constant is not. */
static fk_value **find_inputs(Translation *translation, const OnnxNode *node)
{
    fk_value **inputs = NEW_ARRAY(translation->job, fk_value *, node->inputs.count);
    bool is_on_host = node->kind == ONNX_ON_HOST;
    unsigned bits = node->constant_inputs;
    for (size_t i = 0; i < node->inputs.count; i++, bits >>= 1) {
        if (!node->inputs.items[i])
            continue;
        /* To fix a host operator's inputs would take a new plan for each run. */
        inputs[i] = value_of(translation, node->inputs.items[i],
                             is_on_host ? translation->fixes_all : bits & 1);
        if ((is_on_host || (bits & 1)) && !inputs[i]->is_constant)
            return NULL;
    }
    return !needs_64_bits(translation, node, inputs) || fix_inputs(translation, node, inputs)
               ? inputs
               : NULL;
}

static void add_operator(Translation *translation, const OnnxNode *node, fk_value **inputs)
{
    Job *job = translation->job;
    fk_attribute *attributes = NEW_ARRAY(job, fk_attribute, node->attribute_count);
    for (size_t i = 0; i < node->attribute_count; i++) {
        attributes[i] = node->attributes[i];
        if (node->tensors[i])
            attributes[i].tensor =
                add_weight(translation, node->tensors[i], node->tensors[i]->name);
    }
    fk_op_desc desc = {.type = node->type,
                       .opset = node->opset,
                       .inputs = {node->inputs.count ? inputs : NULL, node->inputs.count},
                       .attributes = node->attribute_count ? attributes : NULL,
                       .attribute_count = node->attribute_count,
                       .name = node->name};
    fk_value **outputs = NEW_ARRAY(job, fk_value *, node->outputs.count);
    fk_insist(
        job, fk_graph_op_many(translation->graph, &desc, outputs, node->outputs.count, job->error));
    for (size_t i = 0; i < node->outputs.count; i++)
        define(translation, node->outputs.items[i], outputs[i]);
}

/* If only a part of the branch can be added, no result reaches that part. */
static bool add_branch(Translation *translation, const OnnxNode *node, fk_value *condition)
{
    Job *job = translation->job;
    if (condition->type == FK_TYPE_FLOAT32 || fk_dims_count(&condition->view.dims) != 1)
        fk_onnx_fail(job, node, FK_ERROR_TYPE, "its condition must be one bool");
    bool holds;
    fk_insist(job, fk_constant_read(condition, FK_TYPE_BOOL, &holds, job->error));
    const OnnxBlock *branch = node->bodies[holds ? THEN_BRANCH : ELSE_BRANCH];
    if (fk_translate(translation, branch, 0, branch->nodes.count) < branch->nodes.count)
        return false;
    for (size_t i = 0; i < node->outputs.count; i++)
        define(translation, node->outputs.items[i],
               fk_value_apart(translation,
                              fk_translated(translation, branch->outputs.items[i].symbol)));
    return true;
}

size_t fk_translate(Translation *translation, const OnnxBlock *block, size_t first, size_t end)
{
    if (translation->graph->expected_nodes < block->nodes.count)
        translation->graph->expected_nodes = block->nodes.count;
    for (size_t i = first; i < end; i++) {
        const OnnxNode *node = block->nodes.items[i];
        fk_value **inputs = node->kind == ONNX_LOOP ? NULL : find_inputs(translation, node);
        if (!inputs)
            translation->obstacle = node;
        if (!inputs || (node->kind == ONNX_IF && !add_branch(translation, node, inputs[0])))
            return i;
        if (node->kind != ONNX_IF)
            add_operator(translation, node, inputs);
    }
    return end;
}
