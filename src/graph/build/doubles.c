#include "graph/build/doubles.h"

#include <math.h>

#include "graph/build/graph.h"

/* Floats that say which elements to take must stay as they are. */
static bool is_position(const Op *op, int input)
{
    static const struct {
        const char *type;
        int input;
    } positions[] = {{"DeformConv", 2}, {"GridSample", 1}, {"OneHot", 0}, {"RoiAlign", 1}};
    for (size_t i = 0; i < COUNT_OF(positions); i++)
        if (positions[i].input == input && strcmp(positions[i].type, op->row->type) == 0)
            return true;
    return false;
}

static bool is_to_be_tamed(const Op *op, int index)
{
    enum { CONSTANT_BITS = 32 };
    const fk_value *input = op->inputs[index];
    bool decides_form = index < CONSTANT_BITS && (op->row->constant_inputs >> index & 1);
    return input && input->declared == FK_TYPE_FLOAT64 && !decides_form && !is_position(op, index);
}

static bool is_known_to_be_finite(const fk_value *base)
{
    const float *elements = base->data;
    for (size_t i = 0, count = fk_dims_count(&base->view.dims); elements && i < count; i++)
        if (!isfinite(elements[i]))
            return false;
    return elements != NULL;
}

static bool may_have_overflowed(const Op *op, const fk_value *output)
{
    for (int i = 0; i < op->input_count; i++)
        if (op->inputs[i] && op->inputs[i]->base == output->base)
            return false;
    return output->declared == FK_TYPE_FLOAT64 && !is_known_to_be_finite(output->base);
}

static fk_value *tamed(Op *op, fk_value *input)
{
    OpKernel kernel = {.op = op, .file = "tame.glsl"};
    fk_op_bind(&kernel, "X", input);
    return fk_op_emit(&kernel, fk_dims_of(input), FK_TYPE_FLOAT64);
}

fk_values fk_tame_inputs(Op *op)
{
    bool takes_doubles = false, is_in_doubt = false;
    for (int i = 0; i < op->input_count; i++)
        takes_doubles |= is_to_be_tamed(op, i);
    for (int i = 0; takes_doubles && !op->unchecked && i < op->output_count; i++)
        is_in_doubt |= may_have_overflowed(op, op->outputs[i]);
    if (!is_in_doubt)
        return (fk_values){0};
    fk_value **inputs = NEW_ARRAY(op->job, fk_value *, op->input_count);
    for (int i = 0; i < op->input_count; i++)
        inputs[i] = is_to_be_tamed(op, i) ? tamed(op, op->inputs[i]) : op->inputs[i];
    return (fk_values){inputs, (size_t)op->input_count};
}

void fk_expect_doubles_to_fit(Op *op, fk_value *const *tamed_outputs)
{
    for (int i = 0; i < op->output_count; i++) {
        fk_value *output = op->outputs[i];
        /* An operator whose shape depends on the data only picks elements. */
        if (!may_have_overflowed(op, output) ||
            !fk_dims_equal(&output->view.dims, &tamed_outputs[i]->view.dims))
            continue;
        OpKernel kernel = {.op = op, .file = "expect_float32.glsl"};
        fk_op_bind(&kernel, "X", output);
        fk_op_bind(&kernel, "Tamed", tamed_outputs[i]);
        /* Taming does not keep the sign of a sum, on which its logarithm hangs. */
        if (strcmp(op->row->type, "ReduceLogSum") == 0)
            fk_op_define(&kernel, "ONLY_UPWARD");
        op->outputs[i] = fk_op_emit(&kernel, fk_dims_of(output), FK_TYPE_FLOAT64);
    }
}
