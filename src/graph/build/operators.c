/* The table of operators, and adding one by running its planner. */
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

#include "graph/build/context.h"

enum { MAX_OPERATORS = 512 };

/* The table ---------------------------------------------------------------------------------- */

typedef struct OpRows {
    const OpRow *items[MAX_OPERATORS];
    size_t count;
} OpRows;

static void list_rows(OpRows *rows)
{
    static const OpRow *const families[] = {fk_elementwise_ops, fk_shape_ops,
                                            fk_sampling_ops,    fk_reduction_ops,
                                            fk_network_ops,     fk_classification_ops};
    rows->count = 0;
    for (size_t i = 0; i < COUNT_OF(families); i++)
        for (const OpRow *row = families[i]; row->type && rows->count < MAX_OPERATORS; row++)
            rows->items[rows->count++] = row;
}

static int compare_rows(const void *a, const void *b)
{
    return strcmp((*(const OpRow *const *)a)->type, (*(const OpRow *const *)b)->type);
}

static const OpRow *row_named(const OpRows *rows, const char *type)
{
    for (size_t i = 0; i < rows->count; i++)
        if (strcmp(rows->items[i]->type, type) == 0)
            return rows->items[i];
    return NULL;
}

static fk_op_info info_of(const OpRow *row)
{
    return (fk_op_info){row->type, row->first_opset, LATEST_OPSET, row->constant_inputs, row->note};
}

bool fk_op_get_info(size_t index, fk_op_info *info)
{
    OpRows rows;
    list_rows(&rows);
    if (index >= rows.count || !info)
        return false;
    qsort(rows.items, rows.count, sizeof *rows.items, compare_rows);
    *info = info_of(rows.items[index]);
    return true;
}

bool fk_op_find_info(const char *type, fk_op_info *info)
{
    OpRows rows;
    list_rows(&rows);
    const OpRow *row = type && info ? row_named(&rows, type) : NULL;
    if (row)
        *info = info_of(row);
    return row != NULL;
}

/* Whether they differ only in case, and by one letter added, dropped or changed. */
static bool is_near(const char *a, const char *b)
{
    size_t a_left = strlen(a), b_left = strlen(b);
    for (; a_left && b_left && tolower((unsigned char)*a) == tolower((unsigned char)*b); a++, b++) {
        a_left--;
        b_left--;
    }
    while (a_left && b_left &&
           tolower((unsigned char)a[a_left - 1]) == tolower((unsigned char)b[b_left - 1])) {
        a_left--;
        b_left--;
    }
    return a_left <= 1 && b_left <= 1;
}

static const OpRow *find_row(fk_graph *graph, Job *scratch, const char *type)
{
    OpRows rows;
    list_rows(&rows);
    const OpRow *row = row_named(&rows, type);
    if (row)
        return row;

    Text near = {.job = scratch};
    for (size_t i = 0; i < rows.count; i++)
        if (is_near(rows.items[i]->type, type))
            fk_putf(&near, "%s%s", near.size ? " or " : "; did you mean ", rows.items[i]->type);
    fk_put(&near, near.size ? "?" : "");
    fk_graph_fail(graph, FK_ERROR_UNSUPPORTED, "there is no such operator%s",
                  fk_text_string(&near));
}

/* Planning ----------------------------------------------------------------------------------- */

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
    for (int i = 0; i < op->input_count; i++) {
        op->inputs[i] = inputs.items[i];
        if (op->inputs[i] && op->inputs[i]->graph != op->context->graph)
            fk_op_fail(op, FK_ERROR_ARGUMENT, "input %d belongs to another graph", i);
        if (i < op->row->least_inputs)
            fk_op_require(op, i, ALL_TYPES);
    }
}

static fk_value **plan(fk_graph *graph, Job *scratch, const char *label, const fk_op_desc *desc,
                       size_t count)
{
    OpContext context = {graph, label, desc->attributes, desc->attribute_count,
                         NEW_ARRAY(scratch, bool, desc->attribute_count)};
    Op op = {.job = scratch,
             .row = find_row(graph, scratch, desc->type),
             .opset = desc->opset ? desc->opset : LATEST_OPSET,
             .outputs = NEW_ARRAY(scratch, fk_value *, count),
             .output_count = (int)count,
             .limits = graph->device->limits,
             .tuning = graph->tuning,
             .unchecked = graph->desc.unchecked,
             .context = &context};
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
    return op.outputs;
}

fk_value *fk_op_apply(Op *op, const fk_op_desc *desc)
{
    return plan(op->context->graph, op->job, op->context->label, desc, 1)[0];
}

typedef struct OpAddition {
    fk_graph *graph;
    Job scratch;
    const fk_op_desc *desc;
    char label[160];
    fk_value **outputs;
    size_t count;
} OpAddition;

static void add_operator(void *argument)
{
    OpAddition *addition = argument;
    fk_graph *graph = addition->graph;
    size_t unclaimed = graph->values.count;
    fk_value **outputs =
        plan(graph, &addition->scratch, fk_graph_keep_string(graph, addition->label),
             addition->desc, addition->count);
    /* An output is a value of its own, to be bound apart, even if the planner passes one on. */
    for (size_t i = 0; i < addition->count; i++) {
        if (outputs[i]->number < unclaimed)
            outputs[i] = fk_view_of(outputs[i], fk_dims_of(outputs[i]), 0, NULL);
        unclaimed = outputs[i]->number + 1;
    }
    memcpy(addition->outputs, outputs, addition->count * sizeof *outputs);
}

bool fk_graph_op_many(fk_graph *graph, const fk_op_desc *desc, fk_value **outputs, size_t count,
                      fk_error *error)
{
    if (!fk_graph_check_open(graph, error) || !fk_check_handle(desc, "operator's desc", error) ||
        !fk_check_handle(desc->type, "operator's type", error) ||
        !fk_check_handle(outputs, "list of outputs", error))
        return false;
    if (count == 0)
        return fk_error_set(error, FK_ERROR_ARGUMENT, "no output is asked for");

    OpAddition addition = {.graph = graph, .desc = desc, .outputs = outputs, .count = count};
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

fk_value *fk_graph_op(fk_graph *graph, const fk_op_desc *desc, fk_error *error)
{
    fk_value *output = NULL;
    fk_graph_op_many(graph, desc, &output, 1, error);
    return output;
}
