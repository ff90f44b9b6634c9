/* Bringing control flow, and what else needs the host, to the few forms that are run.
 *
 * A Scan is a Loop whose body gathers its own slices. A Compress is a Gather at the places that
 * NonZero finds, so that only the condition is read back. */
#include "onnx/file/file.h"

enum { OPSET_WITH_AXES_ATTRIBUTES = 12 };

static void insist(OnnxFile *file, const OnnxNode *node, bool holds, const char *text)
{
    if (!holds)
        fk_onnx_fail(&file->job, node, FK_ERROR_FILE, text);
}

static bool has_inputs_from(const OnnxNode *node, size_t first)
{
    for (size_t i = first; i < node->inputs.count; i++)
        if (!node->inputs.items[i])
            return false;
    return true;
}

/* An item of a list of integers, or 0. */
static int64_t listed(const OnnxNode *node, const char *name, size_t index)
{
    const fk_attribute *list = fk_onnx_attribute(node, name);
    return list && list->ints && index < list->count ? list->ints[index] : 0;
}

/* Adding nodes ------------------------------------------------------------------------------- */

typedef struct Rewriting {
    OnnxFile *file;
    const OnnxNode *original;
    OnnxBlock *block;
} Rewriting;

/* A node with at most one attribute. With no `output`, it gets a new one. */
static OnnxSymbol *add(Rewriting r, const char *type, OnnxSymbols inputs, const char *attribute,
                       int64_t value, OnnxSymbol *output)
{
    Job *job = &r.file->job;
    output = output ? output : fk_onnx_symbol(r.file, r.block, r.original->type);
    OnnxNode *node = fk_onnx_node(r.file, r.block, type, inputs, SYMBOLS(output));
    node->opset = OPSET_WITH_AXES_ATTRIBUTES;
    node->name = *r.original->name ? r.original->name : r.original->type;
    int64_t *number = NEW(job, int64_t);
    *number = value;
    node->attributes = NEW(job, fk_attribute);
    *node->attributes = (fk_attribute){attribute, number, .count = 1};
    node->tensors = NEW(job, const OnnxTensor *);
    node->attribute_count = attribute != NULL;
    return output;
}

static OnnxSymbol *add_integer(Rewriting r, int64_t value)
{
    return add(r, "Constant", (OnnxSymbols){0}, "value_int", value, NULL);
}

static OnnxSymbol *add_only_row(Rewriting r, OnnxSymbol *matrix)
{
    return add(r, "Squeeze", SYMBOLS(matrix), "axes", 0, NULL);
}

/* The node stays, with no outputs, and so is never run. */
static void lower_compress(OnnxFile *file, OnnxNode *node)
{
    insist(file, node,
           node->inputs.count == 2 && has_inputs_from(node, 0) && node->outputs.count == 1,
           "it takes 2 inputs and gives 1 output");
    Rewriting r = {file, node, node->block};
    OnnxSymbol *data = node->inputs.items[0];
    if (!fk_onnx_attribute(node, "axis"))
        data = add_only_row(r, add(r, "Flatten", SYMBOLS(data), "axis", 0, NULL));
    OnnxSymbol *places = add(r, "NonZero", SYMBOLS(node->inputs.items[1]), NULL, 0, NULL);
    add(r, "Gather", SYMBOLS(data, add_only_row(r, places)), "axis", listed(node, "axis", 0),
        node->outputs.items[0]);
    node->outputs.count = 0;
}

/* Control flow ------------------------------------------------------------------------------- */

static void check_if(OnnxFile *file, const OnnxNode *node)
{
    insist(file, node, node->inputs.count == 1, "it takes 1 input");
    for (int branch = THEN_BRANCH; branch <= ELSE_BRANCH; branch++) {
        const OnnxBlock *body = node->bodies[branch];
        insist(file, node, body, "it needs the attributes 'then_branch' and 'else_branch'");
        insist(file, node, !body->inputs.count && body->outputs.count >= node->outputs.count,
               "a branch must take no inputs, and give all of its outputs");
    }
}

static OnnxSymbols with_loop_inputs(Job *job, OnnxSymbol *count, OnnxSymbol *condition,
                                    OnnxSymbol *const *states, size_t state_count)
{
    OnnxSymbols all = {NEW_ARRAY(job, OnnxSymbol *, FIRST_STATE + state_count), FIRST_STATE};
    all.items[LOOP_COUNT] = count;
    all.items[LOOP_CONDITION] = condition;
    for (size_t i = 0; i < state_count; i++)
        all.items[all.count++] = states[i];
    return all;
}

static void gather_slices(OnnxFile *file, const OnnxNode *node, size_t states, OnnxSymbol *step)
{
    OnnxBlock *body = node->bodies[LOOP_BODY];
    Rewriting r = {file, node, body};
    for (size_t i = 0; states + i < node->inputs.count; i++) {
        OnnxSymbol *index = listed(node, "scan_input_directions", i)
                                ? add(r, "Sub", SYMBOLS(add_integer(r, -1), step), NULL, 0, NULL)
                                : step;
        add(r, "Gather", SYMBOLS(node->inputs.items[states + i], index), "axis",
            listed(node, "scan_input_axes", i), body->inputs.items[states + i].symbol);
    }
}

static void lower_scan(OnnxFile *file, OnnxNode *node)
{
    Job *job = &file->job;
    OnnxBlock *body = node->bodies[LOOP_BODY];
    int64_t scanned = listed(node, "num_scan_inputs", 0);
    insist(file, node, scanned > 0 && (uint64_t)scanned <= node->inputs.count,
           "'num_scan_inputs' must be from 1 to the number of its inputs");
    insist(file, node, has_inputs_from(node, 0) && body->inputs.count == node->inputs.count,
           "it must be given each of its body's inputs");
    size_t states = node->inputs.count - (size_t)scanned;
    OnnxPort step = {.symbol = fk_onnx_symbol(file, body, "step")};
    OnnxPort condition = {.symbol = fk_onnx_symbol(file, body, "condition")};
    gather_slices(file, node, states, step.symbol);

    OnnxPorts inputs = {0}, outputs = {0};
    PUSH(job, inputs, step);
    PUSH(job, inputs, condition);
    for (size_t i = 0; i < states; i++)
        PUSH(job, inputs, body->inputs.items[i]);
    PUSH(job, outputs, condition);
    for (size_t i = 0; i < body->outputs.count; i++)
        PUSH(job, outputs, body->outputs.items[i]);
    body->inputs = inputs;
    body->outputs = outputs;
    for (size_t i = states; i < node->outputs.count; i++)
        node->stackings[i] = (Stacking){listed(node, "scan_output_axes", i - states),
                                        listed(node, "scan_output_directions", i - states) != 0};

    Rewriting r = {file, node, node->block};
    OnnxSymbol *shape = add(r, "Shape", SYMBOLS(node->inputs.items[states]), NULL, 0, NULL);
    OnnxSymbol *axis = add_integer(r, listed(node, "scan_input_axes", 0));
    node->inputs = with_loop_inputs(job, add(r, "Gather", SYMBOLS(shape, axis), NULL, 0, NULL),
                                    NULL, node->inputs.items, states);
}

static void lower_loop(OnnxFile *file, OnnxNode *node)
{
    const OnnxBlock *body = node->bodies[LOOP_BODY];
    insist(file, node, body, "it needs the attribute 'body'");
    for (size_t i = 0; i < body->inputs.count; i++)
        body->inputs.items[i].symbol->weight = NULL; /* Each is given, so no default counts. */
    node->stackings = NEW_ARRAY(&file->job, Stacking, node->outputs.count);
    if (strcmp(node->type, "Scan") == 0)
        lower_scan(file, node);
    if (node->inputs.count < FIRST_STATE)
        node->inputs = with_loop_inputs(
            &file->job, node->inputs.count ? node->inputs.items[0] : NULL, NULL, NULL, 0);
    insist(file, node,
           has_inputs_from(node, FIRST_STATE) && body->inputs.count == node->inputs.count,
           "it must be given each of its body's states");
    insist(file, node,
           body->outputs.count > node->outputs.count &&
               body->outputs.count > node->inputs.count - FIRST_STATE,
           "its body must give all of its states and its outputs");
}

void fk_lower_onnx_node(OnnxFile *file, OnnxNode *node)
{
    if (node->kind == ONNX_IF)
        check_if(file, node);
    else if (node->kind == ONNX_LOOP)
        lower_loop(file, node);
    else if (strcmp(node->type, "Compress") == 0)
        lower_compress(file, node);
}
