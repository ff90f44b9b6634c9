/* Adding an operator by running its planner. */
#include <stdio.h>

#include "graph/build/context.h"
#include "graph/build/doubles.h"

static void check_input_count(Op *op)
{
    int least = op->row->least_inputs, most = op->row->most_inputs;
    int bound = op->input_count < least ? least : most;
    if (op->input_count < least || op->input_count > most)
        fk_op_fail(op, FK_ERROR_ARGUMENT, "it takes %s%d input%s, but is given %d",
                   least == most    ? ""
                   : bound == least ? "at least "
                                    : "at most ",
                   bound, bound == 1 ? "" : "s", op->input_count);
}

static void take_inputs(Op *op, fk_values inputs)
{
    if (inputs.count && !inputs.items)
        fk_op_fail(op, FK_ERROR_ARGUMENT, "the list of inputs has a count, but is NULL");
    if (inputs.items && !inputs.count)
        fk_op_fail(op, FK_ERROR_ARGUMENT, "the list of inputs has items, but no count");
    while (inputs.count && !inputs.items[inputs.count - 1])
        inputs.count--;
    op->inputs = NEW_ARRAY(op->job, fk_value *, inputs.count);
    op->input_count = (int)inputs.count;
    check_input_count(op);
    for (int i = 0; (size_t)i < inputs.count; i++) {
        op->inputs[i] = inputs.items[i];
        if (op->inputs[i] && op->inputs[i]->graph != op->context->graph)
            fk_op_fail(op, FK_ERROR_ARGUMENT, "input %d belongs to another graph", i);
        if (i < op->row->least_inputs)
            fk_op_require(op, i, ALL_TYPES);
    }
}

static void declare_outputs(Op *op)
{
    const fk_value *model =
        op->row->typed_like == OWN_TYPES ? NULL : fk_op_input(op, op->row->typed_like);
    if (!model || model->declared == model->type)
        return;
    for (int i = 0; i < op->output_count; i++) {
        fk_value *output = op->outputs[i];
        /* A float16 keeps its precision between operators, as it does in ONNX Runtime. */
        if (output->declared == model->type)
            op->outputs[i] = (model->type == FK_TYPE_FLOAT32 ? fk_op_declare : fk_op_cast)(
                op, output, model->declared);
    }
}

static void check_doubles(Op *op, fk_op_desc desc)
{
    desc.inputs = fk_tame_inputs(op);
    if (desc.inputs.count)
        fk_expect_doubles_to_fit(op, fk_op_apply_many(op, &desc, op->output_count));
}

/* The context has its graph, its finder and its label. An operator that another applies is checked
 * as a part of that. */
static fk_value **plan(OpContext context, Job *scratch, const fk_op_desc *desc, size_t count,
                       bool is_outermost)
{
    const fk_graph *graph = context.graph;
    context.attributes = desc->attributes;
    context.attribute_count = desc->attribute_count;
    context.asked = NEW_ARRAY(scratch, bool, desc->attribute_count);
    Op op = {.job = scratch,
             .opset = desc->opset,
             .outputs = NEW_ARRAY(scratch, fk_value *, count),
             .output_count = (int)count,
             .limits = graph->generator->profile->limits,
             .tuning = graph->tuning,
             .unchecked = graph->desc.unchecked,
             .fuses = !graph->desc.no_fusion,
             .shares_programs = fk_graph_shares_programs(graph),
             .context = &context};
    op.row = context.find(&op, desc->type);
    if (!op.opset)
        op.opset = op.row->first_opset > DEFAULT_OPSET ? op.row->first_opset : DEFAULT_OPSET;
    if (op.opset < op.row->first_opset || op.opset > LATEST_OPSET)
        fk_op_fail(&op, FK_ERROR_UNSUPPORTED, "opset %d is not supported, only %d to %d", op.opset,
                   op.row->first_opset, LATEST_OPSET);
    take_inputs(&op, desc->inputs);
    fk_attributes_check(&op);
    op.row->plan(&op);
    fk_attributes_refuse_unknown(&op);
    for (size_t i = 0; i < count; i++)
        if (!op.outputs[i])
            fk_op_fail(&op, FK_ERROR_UNSUPPORTED, "output %zu is not supported", i);
    declare_outputs(&op);
    if (is_outermost)
        check_doubles(&op, *desc);
    return op.outputs;
}

fk_value **fk_op_apply_many(Op *op, const fk_op_desc *desc, int count)
{
    return plan(*op->context, op->job, desc, (size_t)count, false);
}

fk_value *fk_op_apply(Op *op, const fk_op_desc *desc)
{
    return fk_op_apply_many(op, desc, 1)[0];
}

fk_value *fk_op_cast(Op *op, fk_value *value, fk_type type)
{
    return APPLY_WITH(op, "Cast", ATTRIBUTES({"to", FK_INTS(fk_type_info(type)->onnx_number)}),
                      value);
}

typedef struct OpAddition {
    fk_graph *graph;
    OpFinder *find;
    Job scratch;
    const fk_op_desc *desc;
    char label[160];
    fk_value **outputs;
    size_t count;
} OpAddition;

/* A value that the operator goes on to compute with is a partial result, even if it is an output.
 */
static void mark_partial_results(const fk_graph *graph, size_t first)
{
    for (size_t number = first; number < graph->values.count; number++) {
        const Node *reader = graph->values.items[number]->node;
        for (size_t i = 0; reader && i < reader->input_count; i++) {
            const fk_value *read = reader->inputs[i]->base;
            if (read->number >= first && read->node)
                read->node->hints.is_partial = true;
        }
    }
}

static void add_operator(void *argument)
{
    OpAddition *addition = argument;
    fk_graph *graph = addition->graph;
    size_t unclaimed = graph->values.count;
    OpContext context = {graph, addition->find,
                         .label = fk_graph_keep_string(graph, addition->label)};
    fk_value **outputs = plan(context, &addition->scratch, addition->desc, addition->count, true);
    mark_partial_results(graph, unclaimed);
    /* An output is a value of its own, to be bound apart, even if the planner passes one on. */
    for (size_t i = 0; i < addition->count; i++) {
        if (outputs[i]->number < unclaimed)
            outputs[i] = fk_view_of(outputs[i], fk_dims_of(outputs[i]), 0, NULL);
        unclaimed = outputs[i]->number + 1;
    }
    memcpy(addition->outputs, outputs, addition->count * sizeof *outputs);
}

bool fk_graph_add_operator(fk_graph *graph, OpFinder *find, const fk_op_desc *desc,
                           fk_value **outputs, size_t count, fk_error *error)
{
    if (!fk_graph_check_open(graph, error) || !fk_check_handle(desc, "operator's desc", error) ||
        !fk_check_handle(desc->type, "operator's type", error) ||
        !fk_check_handle(outputs, "list of outputs", error))
        return false;
    if (count == 0)
        return fk_error_set(error, FK_ERROR_ARGUMENT, "no output is asked for");

    OpAddition addition = {graph, find, .desc = desc, .outputs = outputs, .count = count};
    if (desc->name && *desc->name)
        snprintf(addition.label, sizeof addition.label, "%.50s '%.100s'", desc->type, desc->name);
    else
        snprintf(addition.label, sizeof addition.label, "%.50s", desc->type);
    bool added = fk_graph_work(graph, &addition.scratch, add_operator, &addition, error);
    if (!added)
        fk_error_label(error, addition.label);
    fk_arena_free(&addition.scratch.arena);
    return added;
}
