/* Running a block: its segments, and the branches and loops between them. */
#include "onnx/run/session.h"

static bool blame(const OnnxNode *node, fk_error *error)
{
    fk_error_label(error, fk_onnx_label(node).text);
    return false;
}

/* Of a condition or a count. `number` stays as it is if the symbol is left out. */
static bool read_integer(OnnxSession *session, const OnnxNode *node, const OnnxSymbol *symbol,
                         int64_t *number, fk_error *error)
{
    if (!symbol)
        return true;
    Datum *datum = fk_slot_datum(session, symbol, error);
    if (!datum)
        return false;
    if (fk_type_dtype(datum->type) != FK_INT32 || fk_dims_count(&datum->dims) != 1) {
        fk_error_set(error, FK_ERROR_TYPE, "'%.100s' is %s %s, but must be one integer or bool",
                     symbol->name, fk_type_name(datum->type), DIMS_TEXT(datum->dims));
        return blame(node, error);
    }
    const void *element = fk_datum_elements(datum, error);
    return element && fk_convert_elements(datum->type, element, FK_TYPE_INT64, number, 1, error);
}

/* If ----------------------------------------------------------------------------------------- */

static bool run_if(OnnxSession *session, const OnnxNode *node, fk_error *error)
{
    int64_t holds = 0;
    if (!read_integer(session, node, node->inputs.items[0], &holds, error))
        return false;
    const OnnxBlock *branch = node->bodies[holds ? THEN_BRANCH : ELSE_BRANCH];
    bool ran = fk_run_block(session, branch, error);
    for (size_t i = 0; ran && i < node->outputs.count; i++) {
        const OnnxSymbol *given = branch->outputs.items[i].symbol;
        if (node->outputs.items[i])
            ran = fk_slot_fill(session, node->outputs.items[i],
                               fk_datum_hold(fk_slot_datum(session, given, error)),
                               fk_slot(session, given)->is_known);
    }
    if (!session->place_count)
        fk_slots_clear(session, branch);
    return ran;
}

/* Loop --------------------------------------------------------------------------------------- */

typedef struct LoopRun {
    OnnxSession *session;
    const OnnxNode *node;
    const OnnxBlock *body;
    size_t state_count;
    Datum **states;
    OnnxStack *stacks; /* for each of the node's outputs */
    int64_t step, count, goes_on;
} LoopRun;

static bool set_scalar(const LoopRun *loop, size_t input, fk_type type, int64_t number,
                       fk_error *error)
{
    fk_array array = {FK_TYPE_INT64, FK_SCALAR, &number, sizeof number};
    return fk_slot_fill(loop->session, loop->body->inputs.items[input].symbol,
                        fk_datum_copy(loop->session->shelf.device, type, &array, error),
                        input == LOOP_CONDITION);
}

static bool take_state(const LoopRun *loop, size_t index, const OnnxSymbol *symbol, fk_error *error)
{
    Datum *state = fk_datum_hold(fk_slot_datum(loop->session, symbol, error));
    fk_datum_release(loop->states[index]);
    loop->states[index] = state;
    return state != NULL;
}

/* No state is known, even if it starts as a constant, or each iteration would need a plan. */
static bool iterate(LoopRun *loop, fk_error *error)
{
    OnnxSession *session = loop->session;
    const OnnxPort *inputs = loop->body->inputs.items, *outputs = loop->body->outputs.items;
    for (size_t i = 0; i < loop->state_count; i++)
        fk_slot_fill(session, inputs[FIRST_STATE + i].symbol, fk_datum_hold(loop->states[i]),
                     false);
    bool ran = set_scalar(loop, LOOP_COUNT, FK_TYPE_INT64, loop->step++, error) &&
               set_scalar(loop, LOOP_CONDITION, FK_TYPE_BOOL, true, error) &&
               fk_run_block(session, loop->body, error) &&
               read_integer(session, loop->node, outputs[0].symbol, &loop->goes_on, error);
    for (size_t i = 0; ran && i < loop->state_count; i++)
        ran = take_state(loop, i, outputs[1 + i].symbol, error);
    for (size_t i = loop->state_count; ran && i < loop->node->outputs.count; i++) {
        if (!loop->node->outputs.items[i])
            continue;
        Datum *layer = fk_slot_datum(session, outputs[1 + i].symbol, error);
        ran = layer && (fk_stack_push(&loop->stacks[i], layer, error) || blame(loop->node, error));
    }
    fk_slots_clear(session, loop->body);
    return ran;
}

/* Whether the body's condition, once it has been true, always is. */
static bool only_counts(const OnnxBlock *body)
{
    const OnnxSymbol *condition = body->outputs.items[0].symbol;
    while (condition->maker && strcmp(condition->maker->type, "Identity") == 0 &&
           condition->maker->inputs.count == 1)
        condition = condition->maker->inputs.items[0];
    return condition == body->inputs.items[LOOP_CONDITION].symbol || condition->block != body ||
           condition->weight || (condition->maker && !condition->maker->inputs.count);
}

static bool take_step(const LoopRun *loop, fk_error *error)
{
    OnnxSession *session = loop->session;
    int64_t certain = loop->step == 1 && only_counts(loop->body) ? loop->count - loop->step : 1;
    if (certain <= session->most_loop_steps - session->loop_steps++)
        return true;
    fk_error_set(error, FK_ERROR_LIMIT,
                 "the model's loops go beyond the limit of %d steps in a run, where each new plan "
                 "counts as %d; raise it if they are meant to",
                 session->most_loop_steps, LOOP_STEPS_A_PLAN);
    return blame(loop->node, error);
}

static bool give_outputs(const LoopRun *loop, fk_error *error)
{
    const OnnxNode *node = loop->node;
    for (size_t i = 0; i < node->outputs.count; i++) {
        if (!node->outputs.items[i])
            continue;
        Datum *datum =
            i < loop->state_count
                ? fk_datum_hold(loop->states[i])
                : fk_stack_join(&loop->stacks[i], loop->session->shelf.device,
                                &loop->body->outputs.items[1 + i].info, node->stackings[i], error);
        if (!fk_slot_fill(loop->session, node->outputs.items[i], datum, false))
            return blame(node, error);
    }
    return true;
}

static bool run_iterations(LoopRun *loop, fk_error *error)
{
    OnnxSymbol *const *inputs = loop->node->inputs.items;
    bool ran =
        read_integer(loop->session, loop->node, inputs[LOOP_COUNT], &loop->count, error) &&
        read_integer(loop->session, loop->node, inputs[LOOP_CONDITION], &loop->goes_on, error);
    for (size_t i = 0; ran && i < loop->state_count; i++)
        ran = take_state(loop, i, inputs[FIRST_STATE + i], error);
    while (ran && loop->goes_on && loop->step < loop->count)
        ran = take_step(loop, error) && iterate(loop, error);
    return ran && give_outputs(loop, error);
}

static bool run_loop(OnnxSession *session, const OnnxNode *node, fk_error *error)
{
    fk_device *device = session->shelf.device;
    const fk_allocator *allocator = &device->gpu.allocator;
    LoopRun loop = {session,
                    node,
                    node->bodies[LOOP_BODY],
                    node->inputs.count - FIRST_STATE,
                    .count = INT64_MAX,
                    .goes_on = true};
    loop.states = fk_allocate_zeroed(allocator, loop.state_count, sizeof(Datum *), error);
    loop.stacks = fk_allocate_zeroed(allocator, node->outputs.count, sizeof(OnnxStack), error);
    /* An iteration cannot be taken up again, so a loop waits where it has to. */
    bool may_postpone = device->gpu.may_postpone;
    device->gpu.may_postpone = false;
    session->loop_depth++;
    bool ran = loop.states && loop.stacks && run_iterations(&loop, error);
    device->gpu.may_postpone = may_postpone;
    session->loop_depth--;

    for (size_t i = 0; i < loop.body->inputs.count; i++)
        fk_slot_fill(session, loop.body->inputs.items[i].symbol, NULL, false);
    for (size_t i = 0; loop.states && i < loop.state_count; i++)
        fk_datum_release(loop.states[i]);
    for (size_t i = 0; loop.stacks && i < node->outputs.count; i++)
        fk_stack_free(&loop.stacks[i], device);
    fk_release(allocator, loop.states);
    fk_release(allocator, loop.stacks);
    return ran;
}

/* Blocks ------------------------------------------------------------------------------------- */

static bool stop_at(OnnxSession *session, size_t place)
{
    if (session->shelf.device->gpu.postponed)
        session->places[session->place_count++] = place;
    return false;
}

bool fk_run_block(OnnxSession *session, const OnnxBlock *block, fk_error *error)
{
    size_t place = session->place_count ? session->places[--session->place_count] : 0;
    while (place < block->nodes.count) {
        const OnnxNode *node = block->nodes.items[place];
        size_t start = place;
        bool starts_segment = node->kind == ONNX_OPERATOR || node->kind == ONNX_IF;
        if (starts_segment && !fk_run_segment(session, block, &place, error))
            return stop_at(session, start);
        if (place > start)
            continue;
        if (!(node->kind == ONNX_IF     ? run_if(session, node, error)
              : node->kind == ONNX_LOOP ? run_loop(session, node, error)
                                        : fk_run_on_host(session, block, place, error)))
            return stop_at(session, start);
        place++;
    }
    return true;
}
