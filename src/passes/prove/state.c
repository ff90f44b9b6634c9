/* The variables in scope lie on a stack of cells, so a state is copied and joined as one array. */
#include "passes/prove/prover.h"

enum { FIRST_CAPACITY = 32, CELLS_PER_STEP = 4 };

static void reserve(Prover *prover, State *state, int count)
{
    if (count <= state->capacity)
        return;
    state->capacity = 2 * count + FIRST_CAPACITY;
    Known *cells = fk_job_take(prover->module->job, (size_t)state->capacity * sizeof *cells);
    if (state->count)
        memcpy(cells, state->cells, (size_t)state->count * sizeof *cells);
    state->cells = cells;
}

State *fk_state_new(Prover *prover)
{
    State *state = prover->spare ? prover->spare : NEW(prover->module->job, State);
    prover->spare = state->next_spare;
    int count = prover->now ? prover->now->count : 0;
    *state = (State){.cells = state->cells, .capacity = state->capacity};
    reserve(prover, state, count);
    state->count = count;
    return state;
}

void fk_state_drop(Prover *prover, State *state)
{
    state->next_spare = prover->spare;
    prover->spare = state;
}

/* A jump leaves scopes, so `from` may have more cells. A label enters one, so it may have fewer. */
void fk_state_join(Prover *prover, State *into, const State *from)
{
    if (!from->is_reached)
        return;
    prover->steps_left -= into->count / CELLS_PER_STEP;
    for (int i = 0; i < into->count; i++) {
        Known cell = i < from->count ? from->cells[i] : fk_unknown(ALL_CAUSES);
        into->cells[i] = into->is_reached ? fk_either(into->cells[i], cell) : cell;
    }
    into->control = (into->is_reached ? into->control : 0) | from->control;
    into->is_reached = true;
}

bool fk_state_widen(Prover *prover, State *into, const State *from)
{
    if (!from->is_reached)
        return false;
    prover->steps_left -= into->count / CELLS_PER_STEP;
    bool has_grown = from->control & ~into->control;
    into->control |= from->control;
    for (int i = 0; i < into->count; i++) {
        Known old = into->cells[i], wide = fk_either(old, from->cells[i]);
        wide.range = (Range){wide.range.low < old.range.low ? -INFINITY : old.range.low,
                             wide.range.high > old.range.high ? INFINITY : old.range.high};
        has_grown |= !fk_is_within(wide, old.range.low, old.range.high) ||
                     wide.causes != old.causes || wide.may_be_nan != old.may_be_nan ||
                     fk_may_be_zero(wide) != fk_may_be_zero(old);
        into->cells[i] = wide;
    }
    return has_grown;
}

void fk_state_declare(Prover *prover, Var *var, const Known *value)
{
    State *state = prover->now;
    int width = fk_width(var->type);
    reserve(prover, state, state->count + width);
    for (int i = 0; i < width; i++)
        state->cells[state->count++] = value ? value[i] : fk_known_within(0, 0);
    TABLE_SET(prover->module->job, prover->cell_ends, var, state->count);
}

Known *fk_cells_of(const Prover *prover, const Var *var)
{
    int end = TABLE_GET(prover->cell_ends, var);
    return end ? prover->now->cells + end - fk_width(var->type) : NULL;
}

Branching fk_open_branching(Prover *prover)
{
    Branching branching = {prover->now->control, prover->jumps};
    prover->jumps = 0;
    return branching;
}

void fk_close_branching(Prover *prover, Branching branching, State *others, unsigned caught)
{
    fk_state_join(prover, prover->now, others);
    fk_state_drop(prover, others);
    prover->jumps &= ~caught;
    if (!prover->jumps)
        prover->now->control = branching.control;
    prover->jumps |= branching.jumps;
}

void fk_jump(Prover *prover, const Stmt *jump, const Known *value)
{
    for (int i = 0; jump->expr && prover->now->is_reached && i < fk_width(jump->expr->type); i++) {
        Known result = value[i];
        result.causes |= prover->now->control & ALL_CAUSES;
        prover->result[i] =
            prover->after_return->is_reached ? fk_either(prover->result[i], result) : result;
    }
    State *target = jump->kind == STMT_BREAK      ? prover->after_break
                    : jump->kind == STMT_CONTINUE ? prover->after_continue
                    : jump->kind == STMT_RETURN   ? prover->after_return
                                                  : NULL;
    if (target)
        fk_state_join(prover, target, prover->now);
    prover->now->is_reached = false;
    prover->jumps |= JUMP(jump->kind);
}
