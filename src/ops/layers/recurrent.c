/* RNN, GRU and LSTM.
 *
 * One product takes the inputs of all times through W. Then each step is a kernel, for both
 * directions at once. It gets its number as a uniform, and all else alike, so that the steps share
 * a program. */
#include "ops/families.h"
#include "ops/layers/activations.h"
#include "ops/layers/shaped.h"
#include "ops/tools/shapes.h"

enum { IN_X, IN_W, IN_R, IN_B, IN_LENGTHS, IN_STATES, IN_PEEPHOLES = IN_STATES + 2 };

enum {
    MOST_STEPS = 1 << 14, /* Each is planned, and kept, as a draw of its own. */
    STACKED_AT_ONCE = 8,  /* as many as Concat joins in a draw */

    /* Up to these, a step's kernel multiplies by R itself: MatMul would save less than its draw. */
    FEW_UNITS = 64,
    FEW_PRODUCTS = 1 << 15
};

typedef enum Direction { FORWARD, REVERSE, BIDIRECTIONAL } Direction;

typedef struct CellKind {
    const char *function; /* of recurrent_step.glsl */
    int gates, states;
    const char *activations;
} CellKind;

typedef struct Recurrence {
    Op *op;
    CellKind kind;
    bool couples_gates, resets_first;
    bool is_batch_first;
    int steps, directions, batch, units, features;
    int backward; /* the direction that runs so, or -1 */
    Activations activations;
    fk_value *bias, *peepholes, *lengths; /* each may be NULL */
    fk_value *projected;
    fk_value *state_weights, *reset_weights; /* parts of R for MatMul; NULL if it is not used */

    int steps_taken;
    fk_value *states[2]; /* hidden and cell, each [directions, batch, units] */
} Recurrence;

/* Reading the node --------------------------------------------------------------------------- */

static Dims state_dims(const Recurrence *layer)
{
    return (Dims){3, {layer->directions, layer->batch, layer->units}};
}

static Dims sequence_dims(const Recurrence *layer)
{
    return fk_with_first_axis(state_dims(layer), layer->steps);
}

/* Between our order of a state's axes and the node's, either way. */
static fk_value *in_other_order(const Recurrence *layer, fk_value *state)
{
    return layer->is_batch_first
               ? APPLY_WITH(layer->op, "Transpose", ATTRIBUTES({"perm", FK_INTS(1, 0, 2)}), state)
               : state;
}

static void read_sizes(Recurrence *layer)
{
    Op *op = layer->op;
    Dims x = fk_dims_of(fk_op_require(op, IN_X, FLOAT_TYPES)), r = fk_dims_of(op->inputs[IN_R]);
    if (x.rank != 3 || r.rank != 3)
        fk_op_fail(op, FK_ERROR_SHAPE, "X and R are %s and %s, but must have rank 3", DIMS_TEXT(x),
                   DIMS_TEXT(r));
    int64_t layout = op->opset >= 14 ? fk_op_int(op, "layout", 0) : 0;
    if (layout != 0 && layout != 1)
        fk_op_fail(op, FK_ERROR_ARGUMENT, "'layout' is %lld, but must be 0 or 1",
                   (long long)layout);
    layer->is_batch_first = layout;
    layer->steps = x.sizes[layout];
    layer->batch = x.sizes[1 - layout];
    layer->features = x.sizes[2];
    layer->units = r.sizes[2];
    if (fk_op_int(op, "hidden_size", layer->units) != layer->units)
        fk_op_fail(op, FK_ERROR_SHAPE, "'hidden_size' is %lld, but R is %s",
                   (long long)fk_op_int(op, "hidden_size", 0), DIMS_TEXT(r));

    Direction direction =
        (Direction)fk_op_choice(op, "direction", FK_NAMES("forward", "reverse", "bidirectional"));
    layer->directions = direction == BIDIRECTIONAL ? 2 : 1;
    layer->backward = direction == FORWARD ? -1 : layer->directions - 1;
}

static void read_weights(Recurrence *layer)
{
    Op *op = layer->op;
    int directions = layer->directions;
    int rows = fk_op_size(op, (int64_t)layer->kind.gates * layer->units);
    int biases = fk_op_size(op, 2 * (int64_t)rows);
    fk_op_shaped_input(op, IN_W, "W", FLOAT_TYPES, (Dims){3, {directions, rows, layer->features}});
    fk_op_shaped_input(op, IN_R, "R", FLOAT_TYPES, (Dims){3, {directions, rows, layer->units}});
    layer->bias = fk_op_shaped_input(op, IN_B, "B", FLOAT_TYPES, (Dims){2, {directions, biases}});
    layer->peepholes = fk_op_shaped_input(op, IN_PEEPHOLES, "P", FLOAT_TYPES,
                                          (Dims){2, {directions, rows - layer->units}});
}

static fk_value *checked_lengths(const Recurrence *layer)
{
    Op *op = layer->op;
    Dims list = {1, {layer->batch}};
    fk_value *lengths = fk_op_shaped_input(op, IN_LENGTHS, "sequence_lens", INTEGER_TYPES, list);
    if (!lengths)
        return NULL;
    if (!fk_value_is_constant(lengths)) {
        OpKernel kernel = {.op = op, .file = "recurrent_lengths.glsl"};
        fk_op_bind(&kernel, "Lengths", lengths);
        fk_op_define(&kernel, "STEPS=%d", layer->steps);
        return fk_op_emit(&kernel, list, FK_TYPE_INT32);
    }
    Ints known = fk_op_input_ints(op, IN_LENGTHS);
    bool are_full = true;
    for (int i = 0; i < known.count; i++) {
        if (known.items[i] < 0 || known.items[i] > layer->steps)
            fk_op_fault(op, "length %lld is out of range for a sequence of %d",
                        (long long)known.items[i], layer->steps);
        are_full &= known.items[i] == layer->steps;
    }
    return are_full ? NULL : lengths;
}

/* Not a view of one zero, which MatMul would need a program to copy. */
static fk_value *zero_state(const Recurrence *layer)
{
    Dims dims = state_dims(layer);
    fk_op_check_size(layer->op, dims);
    return fk_op_constant(layer->op, dims, FK_TYPE_FLOAT32,
                          NEW_ARRAY(layer->op->job, float, fk_dims_count(&dims) + 1));
}

static void read_states(Recurrence *layer)
{
    static const char *const names[] = {"initial_h", "initial_c"};
    Dims dims = layer->is_batch_first ? (Dims){3, {layer->batch, layer->directions, layer->units}}
                                      : state_dims(layer);
    for (int i = 0; i < layer->kind.states; i++) {
        fk_value *given = fk_op_shaped_input(layer->op, IN_STATES + i, names[i], FLOAT_TYPES, dims);
        layer->states[i] = given && layer->steps ? in_other_order(layer, given) : zero_state(layer);
    }
}

/* Products ----------------------------------------------------------------------------------- */

static fk_value *as_matrix(Op *op, fk_value *value)
{
    Dims dims = fk_dims_of(value);
    return fk_op_reshape(op, value, (Dims){2, {fk_op_product(op, &dims, 0, 2), dims.sizes[2]}});
}

static fk_value *rows_of(Op *op, fk_value *value, int axis, int first, int count)
{
    Selection rows = fk_select_all(op, fk_dims_of(value));
    fk_select_range(&rows, axis, first, count, 1);
    return fk_selection_view(op, value, &rows);
}

static fk_value *weights_of_gates(const Recurrence *layer, int first, int count)
{
    Op *op = layer->op;
    return APPLY_WITH(op, "Transpose", ATTRIBUTES({"perm", FK_INTS(0, 2, 1)}),
                      rows_of(op, op->inputs[IN_R], 1, first * layer->units, count * layer->units));
}

static bool has_short_sums(const Recurrence *layer)
{
    int gates = layer->kind.gates;
    double products = (double)layer->kind.states * layer->directions * layer->batch * gates *
                      layer->units * layer->units;
    return layer->units <= FEW_UNITS && products <= FEW_PRODUCTS &&
           gates * layer->units <= fk_longest_loop(&layer->op->limits);
}

static void set_up_products(Recurrence *layer)
{
    Op *op = layer->op;
    layer->projected = APPLY_WITH(op, "Gemm", ATTRIBUTES({"transB", FK_INTS(1)}),
                                  as_matrix(op, op->inputs[IN_X]), as_matrix(op, op->inputs[IN_W]));
    if (has_short_sums(layer))
        return;
    int gates = layer->kind.gates - layer->resets_first;
    layer->state_weights = weights_of_gates(layer, 0, gates);
    if (layer->resets_first)
        layer->reset_weights = weights_of_gates(layer, gates, 1);
}

/* Steps -------------------------------------------------------------------------------------- */

static void define_order(OpKernel *kernel, const Recurrence *layer)
{
    fk_op_define(kernel, "STEPS=%d", layer->steps);
    fk_op_define(kernel, "BACKWARD=%d", layer->backward);
    fk_op_bind(kernel, "Lengths", layer->lengths);
}

/* `product` is the hidden state times R, or NULL for the kernel to sum it. */
static OpKernel step_kernel(const Recurrence *layer, const char *function, fk_value *product)
{
    OpKernel kernel = {.op = layer->op, .file = "recurrent_step.glsl"};
    fk_op_bind(&kernel, "Projected", layer->projected);
    fk_op_bind(&kernel, "Hidden", layer->states[0]);
    fk_op_bind(&kernel, "Cell", layer->states[1]);
    fk_op_bind(&kernel, product ? "Product" : "R", product ? product : layer->op->inputs[IN_R]);
    fk_op_bind(&kernel, "B", layer->bias);
    fk_op_bind(&kernel, "P", layer->peepholes);
    fk_op_define(&kernel, "CELL=%s", function);
    fk_op_define(&kernel, "GATES=%d", layer->kind.gates);
    fk_op_define(&kernel, "TIME_STRIDE=%d", layer->is_batch_first ? 1 : layer->batch);
    fk_op_define(&kernel, "SAMPLE_STRIDE=%d", layer->is_batch_first ? layer->steps : 1);
    if (layer->couples_gates)
        fk_op_define(&kernel, "COUPLES_GATES");
    define_order(&kernel, layer);
    fk_op_define_activations(&kernel, &layer->activations);
    fk_op_set_ints(&kernel, "step_number", &(int32_t){layer->steps_taken}, 1);
    return kernel;
}

static void bind_reset_state(OpKernel *step, const Recurrence *layer, fk_value *product)
{
    Op *op = layer->op;
    OpKernel kernel = step_kernel(layer, "gru_reset", product);
    Dims dims = state_dims(layer);
    fk_value *reset =
        fk_op_reshape(op, fk_op_emit(&kernel, fk_with_first_axis(dims, 1), FK_TYPE_FLOAT32), dims);
    if (product)
        fk_op_bind(step, "ResetProduct", APPLY(op, "MatMul", reset, layer->reset_weights));
    else
        fk_op_bind(step, "Reset", reset);
}

/* Gives the hidden state, with an axis in front. */
static fk_value *take_step(Recurrence *layer)
{
    Op *op = layer->op;
    fk_value *product =
        layer->state_weights ? APPLY(op, "MatMul", layer->states[0], layer->state_weights) : NULL;
    OpKernel kernel = step_kernel(layer, layer->kind.function, product);
    if (layer->resets_first)
        bind_reset_state(&kernel, layer, product);
    Dims dims = state_dims(layer);
    fk_value *states =
        fk_op_emit(&kernel, fk_with_first_axis(dims, layer->kind.states), FK_TYPE_FLOAT32);
    for (int i = 0; i < layer->kind.states; i++)
        layer->states[i] = fk_op_reshape(op, rows_of(op, states, 0, i, 1), dims);
    layer->steps_taken++;
    return rows_of(op, states, 0, 0, 1);
}

/* Takes the steps of `count` parts of `span` each, and stacks their hidden states. Stacking as the
 * steps go frees their textures. Once the steps run out a part is repeated, so that all the stacks
 * of a level have one shape, and so one program. */
static fk_value *take_steps(Recurrence *layer, int count, int span)
{
    fk_value *parts[STACKED_AT_ONCE], *part = NULL;
    for (int i = 0; i < count; i++) {
        if (layer->steps_taken < layer->steps)
            part = span == 1 ? take_step(layer)
                             : take_steps(layer, STACKED_AT_ONCE, span / STACKED_AT_ONCE);
        parts[i] = part;
    }
    return fk_op_apply(layer->op, &(fk_op_desc){"Concat", .inputs = {parts, (size_t)count},
                                                ATTRIBUTES({"axis", FK_INTS(0)})});
}

/* Gives Y, with time as its first axis. */
static fk_value *run_sequence(Recurrence *layer)
{
    Op *op = layer->op;
    Dims dims = sequence_dims(layer);
    if (fk_dims_are_empty(dims))
        return fk_op_constant(op, dims, FK_TYPE_FLOAT32, NULL);
    if (layer->steps > MOST_STEPS)
        fk_op_fail(op, FK_ERROR_LIMIT, "a sequence of %d steps is beyond the limit of %d",
                   layer->steps, MOST_STEPS);
    fk_op_check_size(op, dims);
    set_up_products(layer);
    int span = 1;
    while (span * STACKED_AT_ONCE < layer->steps)
        span *= STACKED_AT_ONCE;
    fk_value *states = take_steps(layer, (int)fk_divide_up(layer->steps, span), span);
    if (layer->backward < 0 && !layer->lengths)
        return rows_of(op, states, 0, 0, layer->steps);

    OpKernel kernel = {.op = op, .file = "recurrent_sequence.glsl"};
    fk_op_bind(&kernel, "States", states);
    define_order(&kernel, layer);
    return fk_op_emit(&kernel, dims, FK_TYPE_FLOAT32);
}

static void plan_recurrence(Recurrence layer)
{
    Op *op = layer.op;
    if (op->opset < 7)
        fk_op_int(op, "output_sequence", 0); /* It only says whether Y may be left out. */
    read_sizes(&layer);
    read_weights(&layer);
    read_states(&layer);
    layer.activations = fk_op_read_activations(op, layer.kind.activations, layer.directions);
    layer.lengths = checked_lengths(&layer);

    fk_value *y = run_sequence(&layer);
    op->outputs[0] = layer.is_batch_first
                         ? APPLY_WITH(op, "Transpose", ATTRIBUTES({"perm", FK_INTS(2, 0, 1, 3)}), y)
                         : y;
    for (int i = 0; i < layer.kind.states && i + 1 < op->output_count; i++)
        op->outputs[i + 1] = in_other_order(&layer, layer.states[i]);
}

static void plan_rnn(Op *op)
{
    plan_recurrence((Recurrence){op, .kind = {"rnn", 1, 1, "Tanh"}});
}

static void plan_gru(Op *op)
{
    bool is_linear_first = op->opset >= 3 && fk_op_int(op, "linear_before_reset", 0);
    plan_recurrence(
        (Recurrence){op, {"gru", 3, 1, "Sigmoid,Tanh"}, .resets_first = !is_linear_first});
}

static void plan_lstm(Op *op)
{
    plan_recurrence((Recurrence){op,
                                 {"lstm", 4, 2, "Sigmoid,Tanh,Tanh"},
                                 .couples_gates = fk_op_int(op, "input_forget", 0) != 0});
}

#define STEPS_NOTE "At most 16,384 steps. A sequence of length 0 ends in a state of zeros."

const OpRow fk_recurrent_ops[] = {
    {"GRU", 1, 3, 6, plan_gru, .note = STEPS_NOTE},
    {"LSTM", 1, 3, 8, plan_lstm,
     .note = STEPS_NOTE " As in ONNX Runtime, clip bounds the gates' inputs, and not the cell."},
    {"RNN", 1, 3, 6, plan_rnn, .note = STEPS_NOTE},
    {0},
};
