#include "ops/layers/equation.h"

enum { FIRST_UPPER = FK_MAX_RANK, FIRST_LOWER = FIRST_UPPER + 26, NO_ELLIPSIS = -1 };

/* What is written for one tensor. */
typedef struct Subscripts {
    AxisLabels letters;
    int ellipsis; /* how many letters come before it */
} Subscripts;

void fk_labels_append(Op *op, AxisLabels *labels, int label)
{
    if (labels->count == FK_MAX_RANK)
        fk_op_fail(op, FK_ERROR_LIMIT, "the equation needs a rank beyond the limit of %d",
                   FK_MAX_RANK);
    labels->items[labels->count++] = label;
}

static const char *label_text(Op *op, int label)
{
    if (label < FIRST_UPPER)
        return "...";
    return fk_format_string(
        op->job, "%c", label < FIRST_LOWER ? 'A' + label - FIRST_UPPER : 'a' + label - FIRST_LOWER);
}

static const char *without_spaces(Op *op, const char *text)
{
    Text kept = {.job = op->job};
    for (; *text; text++)
        if (*text != ' ')
            fk_put_char(&kept, *text);
    return fk_text_string(&kept);
}

static bool skip(const char **text, const char *token)
{
    bool is_there = strncmp(*text, token, strlen(token)) == 0;
    *text += is_there ? strlen(token) : 0;
    return is_there;
}

static Subscripts read_subscripts(Op *op, const char **text)
{
    Subscripts read = {.ellipsis = NO_ELLIPSIS};
    for (;;) {
        char next = **text;
        if (next >= 'A' && next <= 'Z')
            fk_labels_append(op, &read.letters, FIRST_UPPER + *(*text)++ - 'A');
        else if (next >= 'a' && next <= 'z')
            fk_labels_append(op, &read.letters, FIRST_LOWER + *(*text)++ - 'a');
        else if (read.ellipsis == NO_ELLIPSIS && skip(text, "..."))
            read.ellipsis = read.letters.count;
        else
            return read;
    }
}

/* The axes of an ellipsis line up at their ends, as in broadcasting. */
static AxisLabels spelled_out(Op *op, const Subscripts *subscripts, int ellipsis_rank)
{
    AxisLabels labels = {0};
    for (int i = 0; i <= subscripts->letters.count; i++) {
        for (int back = ellipsis_rank; i == subscripts->ellipsis && back > 0; back--)
            fk_labels_append(op, &labels, FIRST_UPPER - back);
        if (i < subscripts->letters.count)
            fk_labels_append(op, &labels, subscripts->letters.items[i]);
    }
    return labels;
}

static AxisLabels label_input(Op *op, int index, const Subscripts *subscripts)
{
    fk_value *input = fk_op_require(op, index, ALL_TYPES);
    int unnamed = fk_dims_of(input).rank - subscripts->letters.count;
    if (unnamed < 0 || (unnamed && subscripts->ellipsis == NO_ELLIPSIS))
        fk_op_fail(op, FK_ERROR_SHAPE, "input %d is %s, but the equation names %d of its axes",
                   index, SHAPE_TEXT(input), subscripts->letters.count);
    return spelled_out(op, subscripts, unnamed);
}

static void note_sizes(Op *op, Equation *equation, int index)
{
    const AxisLabels *labels = &equation->inputs[index];
    Dims dims = fk_dims_of(op->inputs[index]);
    for (int axis = 0; axis < dims.rank; axis++) {
        int label = labels->items[axis], size = dims.sizes[axis], *known = &equation->sizes[label];
        for (int other = 0; other < axis; other++)
            if (labels->items[other] == label && dims.sizes[other] != size)
                fk_op_fail(op, FK_ERROR_SHAPE, "input %d is %s, which has no diagonal along '%s'",
                           index, DIMS_TEXT(dims), label_text(op, label));
        if (size != 1 && *known != 1 && size != *known)
            fk_op_fail(op, FK_ERROR_SHAPE, "'%s' has size %d in input %d, but %d before",
                       label_text(op, label), size, index, *known);
        *known = size == 1 ? *known : size;
    }
}

static AxisLabels implicit_output(Op *op, const size_t *uses)
{
    AxisLabels output = {0};
    for (int label = 0; label < LABEL_COUNT; label++)
        if (uses[label] == 1 || (uses[label] && label < FIRST_UPPER))
            fk_labels_append(op, &output, label);
    return output;
}

static AxisLabels explicit_output(Op *op, const Subscripts *subscripts, const size_t *uses)
{
    int ellipsis_rank = 0;
    for (int label = 0; label < FIRST_UPPER; label++)
        ellipsis_rank += uses[label] > 0;
    AxisLabels output = spelled_out(op, subscripts, ellipsis_rank);
    bool is_taken[LABEL_COUNT] = {0};
    for (int axis = 0; axis < output.count; axis++) {
        int label = output.items[axis];
        if (!uses[label] || is_taken[label])
            fk_op_fail(op, FK_ERROR_ARGUMENT, "the equation's output has '%s'%s",
                       label_text(op, label), uses[label] ? " twice" : ", which no input has");
        is_taken[label] = true;
    }
    return output;
}

static void expect_end(Op *op, const char *rest)
{
    if (*rest)
        fk_op_fail(op, FK_ERROR_ARGUMENT, "the equation is malformed at '%.20s'", rest);
}

/* Returns NULL if the output is implicit. */
static const Subscripts *parse(Op *op, const char *text, Subscripts *inputs)
{
    size_t count = 0;
    do {
        Subscripts read = read_subscripts(op, &text);
        if (count < (size_t)op->input_count)
            inputs[count] = read;
        count++;
    } while (skip(&text, ","));
    Subscripts *output = skip(&text, "->") ? NEW(op->job, Subscripts) : NULL;
    if (output)
        *output = read_subscripts(op, &text);
    expect_end(op, text);
    if (count != (size_t)op->input_count)
        fk_op_fail(op, FK_ERROR_ARGUMENT, "the equation has %zu operand%s, but it is given %d",
                   count, count == 1 ? "" : "s", op->input_count);
    return output;
}

Equation fk_op_read_equation(Op *op)
{
    const char *text = fk_op_text(op, "equation");
    if (!text)
        fk_op_fail(op, FK_ERROR_ARGUMENT, "it needs the attribute 'equation'");
    Subscripts *inputs = NEW_ARRAY(op->job, Subscripts, op->input_count);
    const Subscripts *output = parse(op, without_spaces(op, text), inputs);

    Equation equation = {.inputs = NEW_ARRAY(op->job, AxisLabels, op->input_count)};
    size_t uses[LABEL_COUNT] = {0};
    for (int label = 0; label < LABEL_COUNT; label++)
        equation.sizes[label] = 1;
    for (int i = 0; i < op->input_count; i++) {
        AxisLabels labels = equation.inputs[i] = label_input(op, i, &inputs[i]);
        note_sizes(op, &equation, i);
        for (int axis = 0; axis < labels.count; axis++)
            uses[labels.items[axis]]++;
    }
    equation.output = output ? explicit_output(op, output, uses) : implicit_output(op, uses);
    return equation;
}
