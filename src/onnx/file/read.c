/* Reading graphs, nodes and functions, and resolving their names.
 *
 * A scope declares all of its names before it reads a node, so nodes may come in any order. */
#include "graph/build/op.h"
#include "onnx/file/file.h"

enum {
    MODEL_IR_VERSION = 1,
    MODEL_GRAPH = 7,
    MODEL_OPSET = 8,
    MODEL_FUNCTION = 25,
    OPSET_DOMAIN = 1,
    OPSET_VERSION = 2,
    GRAPH_NODE = 1,
    GRAPH_WEIGHT = 5,
    GRAPH_INPUT = 11,
    GRAPH_OUTPUT = 12,
    GRAPH_SPARSE_WEIGHT = 15,
    SPARSE_VALUES = 1,
    NODE_INPUT = 1,
    NODE_OUTPUT = 2,
    NODE_NAME = 3,
    NODE_TYPE = 4,
    NODE_ATTRIBUTE = 5,
    NODE_DOMAIN = 7,
    NODE_OVERLOAD = 8,
    ATTRIBUTE_NAME = 1,
    ATTRIBUTE_GRAPH = 6,
    ATTRIBUTE_REFERENCE = 21,
    FUNCTION_NAME = 1,
    FUNCTION_INPUT = 4,
    FUNCTION_OUTPUT = 5,
    FUNCTION_NODE = 7,
    FUNCTION_OPSET = 9,
    FUNCTION_DOMAIN = 10,
    FUNCTION_DEFAULT = 11,
    FUNCTION_OVERLOAD = 13,
};

typedef struct OnnxCall {
    Wire node, function;
    const struct OnnxCall *caller;
} OnnxCall;

typedef struct OnnxReading {
    NameMap bindings;  /* the innermost of each name */
    NameMap functions; /* their messages, by function_key */
} OnnxReading;

typedef struct OnnxBinding {
    const Name *name;
    OnnxSymbol *symbol; /* NULL for an input that a call leaves out */
    const struct OnnxScope *scope;
    struct OnnxBinding *hidden, *earlier;
} OnnxBinding;

/* A graph, or one call of a function, whose nodes join the caller's block. */
typedef struct OnnxScope {
    OnnxReading *reading;
    OnnxFile *file;
    OnnxBlock *block;
    const OnnxCall *call; /* Names outside it cannot be seen. */
    int opset, depth;
    OnnxBinding *latest;
} OnnxScope;

/* Names -------------------------------------------------------------------------------------- */

static const Name *name_of(OnnxFile *file, Wire text)
{
    fk_wire_charge(&file->reader, text);
    return fk_intern(&file->names, text.at ? (const char *)text.at : "", fk_wire_size(text));
}

static const Name *name_in(OnnxFile *file, Wire message, int number)
{
    return name_of(file, fk_wire_field(&file->reader, message, number));
}

static OnnxScope open_scope(const OnnxScope *outer)
{
    if (outer->depth == MAX_MODEL_DEPTH)
        fk_fail(&outer->file->job, FK_ERROR_LIMIT, NULL,
                "subgraphs and functions nest beyond the limit of %d, or a function calls itself",
                MAX_MODEL_DEPTH);
    OnnxScope scope = *outer;
    scope.depth++;
    scope.latest = NULL;
    return scope;
}

static void close_scope(const OnnxScope *scope)
{
    for (const OnnxBinding *binding = scope->latest; binding; binding = binding->earlier)
        fk_map_set(&scope->file->job, &scope->reading->bindings, binding->name, binding->hidden);
}

/* NULL unless this very scope has bound it. */
static const OnnxBinding *own_binding(const OnnxScope *scope, const Name *name)
{
    const OnnxBinding *binding = fk_map_get(&scope->reading->bindings, name);
    return binding && binding->scope == scope ? binding : NULL;
}

static void bind(OnnxScope *scope, const Name *name, OnnxSymbol *symbol)
{
    Job *job = &scope->file->job;
    if (own_binding(scope, name))
        fk_fail(job, FK_ERROR_FILE, NULL, "the model defines '%.100s' twice", name->text);
    OnnxBinding *binding = NEW(job, OnnxBinding);
    *binding = (OnnxBinding){name, symbol, scope, fk_map_get(&scope->reading->bindings, name),
                             scope->latest};
    fk_map_set(job, &scope->reading->bindings, name, scope->latest = binding);
}

static OnnxSymbol *declare(OnnxScope *scope, const Name *name)
{
    OnnxSymbol *symbol = fk_onnx_symbol(scope->file, scope->block, name->text);
    bind(scope, name, symbol);
    return symbol;
}

static _Noreturn void fail_undefined(const OnnxScope *scope, const Name *name)
{
    fk_fail(&scope->file->job, FK_ERROR_FILE, NULL,
            "the model uses '%.100s', but does not define it", name->text);
}

/* NULL for one that is left out. A weight that we cannot read matters only once it is used. */
static OnnxSymbol *resolve(const OnnxScope *scope, const Name *name)
{
    if (!name->length)
        return NULL;
    const OnnxBinding *binding = fk_map_get(&scope->reading->bindings, name);
    if (!binding || binding->scope->call != scope->call)
        fail_undefined(scope, name);
    OnnxSymbol *symbol = binding->symbol;
    if (symbol && symbol->weight && symbol->weight->lack)
        fk_onnx_lack(scope->file, symbol->weight->lack, symbol->name);
    return symbol;
}

static OnnxSymbol *require(const OnnxScope *scope, const Name *name)
{
    OnnxSymbol *symbol = resolve(scope, name);
    if (!symbol)
        fail_undefined(scope, name);
    return symbol;
}

static size_t count_fields(WireReader *reader, Wire message, int number)
{
    size_t count = 0;
    EACH_FIELD (reader, field, message, number)
        count++;
    return count;
}

static OnnxSymbols resolve_all(const OnnxScope *scope, Wire message, int number)
{
    OnnxFile *file = scope->file;
    size_t count = count_fields(&file->reader, message, number);
    OnnxSymbols symbols = {NEW_ARRAY(&file->job, OnnxSymbol *, count), 0};
    EACH_FIELD (&file->reader, name, message, number)
        symbols.items[symbols.count++] = resolve(scope, name_of(file, name));
    return symbols;
}

/* Operators and their versions --------------------------------------------------------------- */

static bool is_default_domain(const Name *domain)
{
    return !domain->length || strcmp(domain->text, "ai.onnx") == 0;
}

static int read_opset(OnnxFile *file, Wire message, int number, int fallback)
{
    int64_t version = fallback;
    EACH_FIELD (&file->reader, import, message, number)
        if (is_default_domain(name_in(file, import, OPSET_DOMAIN)))
            version = fk_wire_integer(&file->reader, import, OPSET_VERSION);
    return version > 0 && version < INT32_MAX ? (int)version : 0;
}

/* ONNX Runtime's tools write these, which mean what ours do. */
static bool is_borrowed(const Name *domain, const char *type)
{
    static const char *const types[] = {"BiasGelu",
                                        "DequantizeLinear",
                                        "FastGelu",
                                        "FusedConv",
                                        "FusedMatMul",
                                        "Gelu",
                                        "QGemm",
                                        "QLinearAdd",
                                        "QLinearAveragePool",
                                        "QLinearConcat",
                                        "QLinearGlobalAveragePool",
                                        "QLinearLeakyRelu",
                                        "QLinearMul",
                                        "QLinearSigmoid",
                                        "QLinearSoftmax",
                                        "QuantizeLinear",
                                        "QuickGelu"};
    for (size_t i = 0; i < COUNT_OF(types) && strcmp(domain->text, "com.microsoft") == 0; i++)
        if (strcmp(type, types[i]) == 0)
            return true;
    return false;
}

/* False if we lack the operator. */
static bool settle_opset(const OnnxScope *scope, OnnxNode *node, const Name *domain)
{
    enum { FIRST_SCAN_OPSET = 9 };
    OnnxFile *file = scope->file;
    Job *job = &file->job;
    fk_op_info info = {.first_opset = strcmp(node->type, "Scan") == 0 ? FIRST_SCAN_OPSET : 1};
    bool is_ours = is_default_domain(domain) || is_borrowed(domain, node->type);
    if (!is_ours || (node->kind < ONNX_IF && !fk_op_find_info(node->type, &info))) {
        fk_onnx_lack(file,
                     is_ours ? fk_format_string(job, "operator %s", node->type)
                             : fk_format_string(job, "operator %s.%s", domain->text, node->type),
                     NULL);
        return false;
    }
    node->opset = is_default_domain(domain) ? scope->opset : LATEST_OPSET;
    if (!node->opset)
        fk_fail(job, FK_ERROR_FILE, NULL, "the model imports no valid version of ONNX's operators");
    if (node->opset > LATEST_OPSET)
        fk_onnx_lack(
            file, fk_format_string(job, "opset %d, as the latest is %d", node->opset, LATEST_OPSET),
            NULL);
    else if (node->opset < info.first_opset)
        fk_onnx_lack(
            file,
            fk_format_string(job, "operator %s before opset %d", node->type, info.first_opset),
            NULL);
    return true;
}

/* Attributes --------------------------------------------------------------------------------- */

static Wire find_attribute(OnnxFile *file, Wire message, int number, const Name *name)
{
    EACH_FIELD (&file->reader, attribute, message, number)
        if (name_in(file, attribute, ATTRIBUTE_NAME) == name)
            return attribute;
    return (Wire){0};
}

/* In a function, an attribute may stand for one of the call's, which may be left out. */
static Wire follow_references(OnnxFile *file, const OnnxCall *call, Wire attribute)
{
    const Name *reference = name_in(file, attribute, ATTRIBUTE_REFERENCE);
    if (!reference->length)
        return attribute;
    if (!call)
        return (Wire){0};
    Wire given = follow_references(file, call->caller,
                                   find_attribute(file, call->node, NODE_ATTRIBUTE, reference));
    return given.at ? given : find_attribute(file, call->function, FUNCTION_DEFAULT, reference);
}

static OnnxBlock *read_graph(const OnnxScope *outer, Wire message, OnnxNode *holder);

static int body_named(const OnnxNode *node, const char *name)
{
    if (node->kind == ONNX_LOOP)
        return strcmp(name, "body") == 0 ? LOOP_BODY : -1;
    if (node->kind != ONNX_IF)
        return -1;
    return strcmp(name, "then_branch") == 0   ? THEN_BRANCH
           : strcmp(name, "else_branch") == 0 ? ELSE_BRANCH
                                              : -1;
}

static void read_attributes(const OnnxScope *scope, Wire message, OnnxNode *node)
{
    OnnxFile *file = scope->file;
    size_t count = count_fields(&file->reader, message, NODE_ATTRIBUTE);
    node->attributes = NEW_ARRAY(&file->job, fk_attribute, count);
    node->tensors = NEW_ARRAY(&file->job, const OnnxTensor *, count);
    EACH_FIELD (&file->reader, attribute, message, NODE_ATTRIBUTE) {
        const char *name = name_in(file, attribute, ATTRIBUTE_NAME)->text;
        Wire value = follow_references(file, scope->call, attribute);
        int body = body_named(node, name);
        if (body >= 0 && value.at != attribute.at)
            fk_onnx_fail(&file->job, node, FK_ERROR_UNSUPPORTED,
                         "a subgraph that a function is passed is not supported");
        if (body >= 0) {
            node->bodies[body] =
                read_graph(scope, fk_wire_field(&file->reader, value, ATTRIBUTE_GRAPH), node);
        } else if (value.at) {
            node->attributes[node->attribute_count].name = name;
            fk_read_onnx_attribute(file, value, node, node->attribute_count++);
        }
    }
}

/* Nodes and functions ------------------------------------------------------------------------ */

static const Name *function_key(OnnxFile *file, Wire message, int domain, int name, int overload)
{
    const Name *own = name_in(file, message, domain);
    return fk_name(&file->names, fk_format_string(&file->job, "%s\n%s\n%s",
                                                  is_default_domain(own) ? "" : own->text,
                                                  name_in(file, message, name)->text,
                                                  name_in(file, message, overload)->text));
}

static void read_nodes(OnnxScope *scope, Wire message, int number);

static void expand_call(const OnnxScope *caller, Wire node, Wire function)
{
    OnnxFile *file = caller->file;
    OnnxSymbols inputs = resolve_all(caller, node, NODE_INPUT);
    OnnxSymbols outputs = resolve_all(caller, node, NODE_OUTPUT);
    OnnxScope scope = open_scope(caller);
    scope.call = &(OnnxCall){node, function, caller->call};
    scope.opset = read_opset(file, function, FUNCTION_OPSET, caller->opset);
    size_t taken = 0, given = 0;
    EACH_FIELD (&file->reader, name, function, FUNCTION_INPUT) {
        bind(&scope, name_of(file, name), taken < inputs.count ? inputs.items[taken] : NULL);
        taken++;
    }
    read_nodes(&scope, function, FUNCTION_NODE);
    EACH_FIELD (&file->reader, name, function, FUNCTION_OUTPUT) {
        if (given < outputs.count && outputs.items[given])
            fk_onnx_node(file, scope.block, "Identity",
                         SYMBOLS(require(&scope, name_of(file, name))),
                         SYMBOLS(outputs.items[given]));
        given++;
    }
    if (inputs.count > taken || outputs.count > given)
        fk_fail(&file->job, FK_ERROR_FILE, NULL,
                "a call of the function '%.100s' has more inputs or outputs than it has",
                name_in(file, function, FUNCTION_NAME)->text);
    close_scope(&scope);
}

static void read_node(const OnnxScope *scope, Wire message)
{
    OnnxFile *file = scope->file;
    const Wire *function =
        !scope->reading->functions.capacity
            ? NULL
            : fk_map_get(&scope->reading->functions,
                         function_key(file, message, NODE_DOMAIN, NODE_TYPE, NODE_OVERLOAD));
    if (function) {
        expand_call(scope, message, *function);
        return;
    }
    OnnxSymbols inputs = resolve_all(scope, message, NODE_INPUT);
    OnnxNode *node = fk_onnx_node(file, scope->block, name_in(file, message, NODE_TYPE)->text,
                                  inputs, resolve_all(scope, message, NODE_OUTPUT));
    node->name = fk_wire_string(&file->reader, message, NODE_NAME);
    if (!settle_opset(scope, node, name_in(file, message, NODE_DOMAIN)))
        return;
    read_attributes(scope, message, node);
    /* What is lacking may be an older signature. */
    if (!file->lacks.count)
        fk_lower_onnx_node(file, node);
}

static void read_nodes(OnnxScope *scope, Wire message, int number)
{
    WireReader *reader = &scope->file->reader;
    EACH_FIELD (reader, node, message, number)
        EACH_FIELD (reader, output, node, NODE_OUTPUT)
            if (fk_wire_size(output))
                declare(scope, name_of(scope->file, output));
    EACH_FIELD (reader, node, message, number)
        read_node(scope, node);
}

/* Graphs ------------------------------------------------------------------------------------- */

/* Only an input and its default may share a name. */
static void add_weight(OnnxScope *scope, const OnnxTensor *weight)
{
    const Name *name = fk_name(&scope->file->names, weight->name);
    const OnnxBinding *input = own_binding(scope, name);
    (input && !input->symbol->weight ? input->symbol : declare(scope, name))->weight = weight;
}

static void read_weights(OnnxScope *scope, Wire graph)
{
    OnnxFile *file = scope->file;
    EACH_FIELD (&file->reader, weight, graph, GRAPH_WEIGHT)
        add_weight(scope, fk_read_onnx_weight(file, weight, NULL));
    EACH_FIELD (&file->reader, sparse, graph, GRAPH_SPARSE_WEIGHT) {
        Wire values = fk_wire_field(&file->reader, sparse, SPARSE_VALUES);
        OnnxTensor *weight = fk_read_onnx_tensor(&file->reader, values, NULL);
        weight->lack = "a sparse initialiser";
        add_weight(scope, weight);
    }
}

static OnnxBlock *read_graph(const OnnxScope *outer, Wire message, OnnxNode *holder)
{
    OnnxFile *file = outer->file;
    OnnxScope scope = open_scope(outer);
    OnnxBlock *block = scope.block = NEW(&file->job, OnnxBlock);
    block->holder = holder;
    EACH_FIELD (&file->reader, input, message, GRAPH_INPUT) {
        OnnxPort port = {.info = fk_read_onnx_port(file, input)};
        port.symbol = declare(&scope, fk_name(&file->names, port.info.name));
        PUSH(&file->job, block->inputs, port);
    }
    read_weights(&scope, message);
    read_nodes(&scope, message, GRAPH_NODE);
    EACH_FIELD (&file->reader, output, message, GRAPH_OUTPUT) {
        OnnxPort port = {.info = fk_read_onnx_port(file, output)};
        port.symbol = require(&scope, fk_name(&file->names, port.info.name));
        PUSH(&file->job, block->outputs, port);
    }
    close_scope(&scope);
    return block;
}

/* The model ---------------------------------------------------------------------------------- */

static void settle_ports(OnnxFile *file)
{
    OnnxBlock *graph = file->graph;
    OnnxPorts inputs = {0};
    for (int defaults = 0; defaults <= 1; defaults++) {
        for (size_t i = 0; i < graph->inputs.count; i++) {
            OnnxPort port = graph->inputs.items[i];
            port.info.has_default = port.symbol->weight != NULL;
            if (!port.info.type_name)
                fk_fail(&file->job, FK_ERROR_FILE, NULL, "the model gives input '%.100s' no type",
                        port.info.name);
            if (port.info.has_default == defaults)
                PUSH(&file->job, inputs, port);
        }
    }
    graph->inputs = inputs;
    if (!graph->outputs.count)
        fk_fail(&file->job, FK_ERROR_FILE, NULL, "the model has no outputs");
    for (size_t i = 0; i < graph->outputs.count; i++)
        if (graph->outputs.items[i].info.type_name)
            graph->outputs.items[i].symbol->output = &graph->outputs.items[i].info;
}

void fk_read_onnx(OnnxFile *file, Wire bytes)
{
    enum { FIRST_WITH_OPSETS = 3 };
    file->names = fk_names_make(&file->job, NULL);
    file->reader = fk_wire_reader(&file->job, "an ONNX model", bytes);
    Wire graph = fk_wire_field(&file->reader, bytes, MODEL_GRAPH);
    if (!graph.at)
        fk_fail(&file->job, FK_ERROR_FILE, NULL, "the file is not an ONNX model: it has no graph");

    OnnxReading reading = {0};
    EACH_FIELD (&file->reader, message, bytes, MODEL_FUNCTION) {
        Wire *function = NEW(&file->job, Wire);
        *function = message;
        fk_map_set(&file->job, &reading.functions,
                   function_key(file, message, FUNCTION_DOMAIN, FUNCTION_NAME, FUNCTION_OVERLOAD),
                   function);
    }
    bool is_old = fk_wire_integer(&file->reader, bytes, MODEL_IR_VERSION) < FIRST_WITH_OPSETS;
    OnnxScope scope = {&reading, file, .opset = read_opset(file, bytes, MODEL_OPSET, is_old)};
    file->graph = read_graph(&scope, graph, NULL);
    settle_ports(file);
}
