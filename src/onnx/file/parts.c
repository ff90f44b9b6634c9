/* Making the parts of a model, for the reader and for what rewrites its nodes. */
#include <stdio.h>

#include "onnx/file/file.h"

OnnxSymbol *fk_onnx_symbol(OnnxFile *file, const OnnxBlock *block, const char *name)
{
    OnnxSymbol *symbol = NEW(&file->job, OnnxSymbol);
    *symbol = (OnnxSymbol){.name = name, .number = file->symbol_count++, .block = block};
    return symbol;
}

/* Without those at the end that are left out. */
static OnnxSymbols copy_of(Job *job, OnnxSymbols symbols)
{
    while (symbols.count && !symbols.items[symbols.count - 1])
        symbols.count--;
    OnnxSymbols copy = {NEW_ARRAY(job, OnnxSymbol *, symbols.count), symbols.count};
    for (size_t i = 0; i < symbols.count; i++)
        copy.items[i] = symbols.items[i];
    return copy;
}

static OnnxNodeKind kind_of(const char *type)
{
    if (strcmp(type, "NonZero") == 0 || strcmp(type, "NonMaxSuppression") == 0)
        return ONNX_ON_HOST;
    if (strcmp(type, "Loop") == 0 || strcmp(type, "Scan") == 0)
        return ONNX_LOOP;
    return strcmp(type, "If") == 0 ? ONNX_IF : ONNX_OPERATOR;
}

OnnxNode *fk_onnx_node(OnnxFile *file, OnnxBlock *block, const char *type, OnnxSymbols inputs,
                       OnnxSymbols outputs)
{
    Job *job = &file->job;
    if (file->node_count == MAX_MODEL_NODES)
        fk_fail(job, FK_ERROR_LIMIT, NULL,
                "the model has more than the limit of %d nodes, with its functions expanded",
                MAX_MODEL_NODES);
    OnnxNode *node = NEW(job, OnnxNode);
    *node = (OnnxNode){.kind = kind_of(type),
                       .type = type,
                       .name = "",
                       .number = file->node_count++,
                       .block = block,
                       .inputs = copy_of(job, inputs),
                       .outputs = copy_of(job, outputs)};
    fk_op_info info;
    node->constant_inputs =
        fk_op_find_info(type, &info) ? info.constant_inputs : node->kind == ONNX_IF;
    for (size_t i = 0; i < outputs.count; i++)
        if (outputs.items[i])
            outputs.items[i]->maker = node;
    PUSH(job, block->nodes, node);
    return node;
}

const fk_attribute *fk_onnx_attribute(const OnnxNode *node, const char *name)
{
    for (size_t i = 0; i < node->attribute_count; i++)
        if (strcmp(node->attributes[i].name, name) == 0)
            return &node->attributes[i];
    return NULL;
}

void fk_onnx_lack(OnnxFile *file, const char *what, const char *where)
{
    Name *key = fk_name(&file->names, what);
    if (fk_map_get(&file->known_lacks, key))
        return;
    fk_map_set(&file->job, &file->known_lacks, key, key);
    PUSH(&file->job, file->lacks,
         where ? fk_format_string(&file->job, "%s, in '%s'", what, where) : what);
}

NodeLabel fk_onnx_label(const OnnxNode *node)
{
    NodeLabel label;
    snprintf(label.text, sizeof label.text, *node->name ? "%.50s '%.100s'" : "%.50s%s", node->type,
             node->name);
    return label;
}

void fk_onnx_fail(Job *job, const OnnxNode *node, fk_status status, const char *text)
{
    fk_fail(job, status, NULL, "%s: %s", fk_onnx_label(node).text, text);
}
