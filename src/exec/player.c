#include "exec/player.h"

#include <math.h>

#include "exec/tiles.h"
#include "exec/trial.h"
#include "gl/points.h"
#include "gl/texels.h"
#include "platform/clock.h"

static const Dispatch *dispatch_at(const Player *player, size_t index)
{
    return player->plan->dispatches.items[index];
}

const fk_shader *fk_player_shader(const Player *player, size_t dispatch)
{
    const fk_shader *shared = player->shares[dispatch].shader;
    return shared ? shared : dispatch_at(player, dispatch)->shader;
}

const Runner *fk_player_refused(const Player *player)
{
    for (size_t i = 0; player->runners && i < player->plan->dispatches.count; i++)
        if (player->runners[i].refusal)
            return &player->runners[i];
    return NULL;
}

/* Loading ------------------------------------------------------------------------------------ */

static bool start(Player *player, size_t index, fk_error *error)
{
    return fk_dispatch_is_empty(dispatch_at(player, index)) ||
           fk_compile_start(player->executor->gpu, &player->runners[index].compiled,
                            fk_player_shader(player, index), error);
}

/* Also gives up its share. */
static void unload(Player *player, size_t index)
{
    Runner *runner = &player->runners[index];
    fk_watch_release(runner->watch);
    runner->watch = NULL;
    fk_compiled_free(player->executor->gpu, &runner->compiled);
    fk_shader_destroy(player->shares[index].shader);
    player->shares[index].shader = NULL;
}

/* A program that only passes by is not worth getting ready for other textures. */
static bool is_accepted(Player *player, size_t index, Tenure tenure, fk_error *error)
{
    Gpu *gpu = player->executor->gpu;
    CompiledShader *compiled = &player->runners[index].compiled;
    const fk_generate_desc *desc =
        player->shares[index].shader ? NULL : &dispatch_at(player, index)->desc;
    return fk_compile_finish(gpu, compiled, desc, error) &&
           ((tenure == TENURE_PASSING && compiled->program->is_proven) ||
            fk_try_shader(gpu, compiled, error));
}

static bool watch(Player *player, size_t index, fk_error *error)
{
    const Dispatch *dispatch = dispatch_at(player, index);
    Watched watched = {player->plan->generator, dispatch, fk_player_shader(player, index),
                       dispatch->desc};
    watched.desc.uniform_sizes |= player->shares[index].shader != NULL;
    return fk_watch_create(&player->executor->watches, &watched, &player->runners[index].watch,
                           error);
}

/* If the driver will not have a shared shader or its checker, the dispatch's own are tried. */
static bool finish(Player *player, size_t index, Tenure tenure, fk_error *error)
{
    Runner *runner = &player->runners[index];
    Share *share = &player->shares[index];
    fk_error failure = {0};
    if (!runner->compiled.program ||
        (is_accepted(player, index, tenure, &failure) && watch(player, index, &failure)))
        return true;
    Refusal refusal =
        failure.status == FK_ERROR_COMPILE ? REFUSED_SHADER : runner->compiled.refusal;
    if (refusal == REFUSED_SHADER && share->shader) {
        unload(player, index);
        share->runs_left = INFINITY;
        return start(player, index, error) && finish(player, index, tenure, error);
    }
    runner->refusal = refusal;
    if (refusal)
        fk_blame_dispatch(&failure, dispatch_at(player, index));
    if (error && !fk_has_failed(error))
        *error = failure;
    return false;
}

/* All are started before any is waited for, which lets a driver compile them side by side. */
static bool compile(Player *player, Tenure tenure, fk_error *error)
{
    size_t count = player->plan->dispatches.count;
    for (size_t i = 0; i < count; i++)
        if (!start(player, i, error))
            return false;
    bool takes_all = true;
    for (size_t i = 0; i < count; i++) {
        if (finish(player, i, tenure, error))
            continue;
        if (!player->runners[i].refusal)
            return false;
        takes_all = false;
    }
    return takes_all;
}

static bool create_textures(Player *player, fk_error *error)
{
    for (size_t i = 0; i < player->plan->buffers.count; i++) {
        const Buffer *buffer = player->plan->buffers.items[i];
        player->textures[i] = buffer->home ? &player->homes[buffer->home->number] : NULL;
        if (buffer->home == buffer && !fk_texture_create(&player->executor->gpu->pool,
                                                         player->textures[i], &buffer->spec, error))
            return fk_blame_tensor(error, &buffer->spec, "%s", buffer->title);
    }
    return true;
}

static bool allocate(Player *player, fk_error *error)
{
    const fk_allocator *allocator = &player->executor->gpu->allocator;
    size_t dispatches = player->plan->dispatches.count, buffers = player->plan->buffers.count;
    size_t inputs = 0;
    for (size_t i = 0; i < dispatches; i++)
        if (inputs < dispatch_at(player, i)->inputs.count)
            inputs = dispatch_at(player, i)->inputs.count;
    player->runners = fk_allocate_zeroed(allocator, dispatches, sizeof(Runner), error);
    player->shares = fk_allocate_zeroed(allocator, dispatches, sizeof(Share), error);
    player->textures = fk_allocate_zeroed(allocator, buffers, sizeof(Texture *), error);
    player->homes = fk_allocate_zeroed(allocator, buffers, sizeof(Texture), error);
    player->inputs = fk_allocate_zeroed(allocator, inputs, sizeof(Texture *), error);
    return player->runners && player->shares && player->textures && player->homes && player->inputs;
}

static bool offer(Player *player, size_t index, fk_error *error)
{
    Executor *executor = player->executor;
    return fk_offer_share(&executor->families, &executor->gpu->programs, player->plan, index,
                          &player->shares[index], error);
}

bool fk_player_load(Player *player, Executor *executor, const Plan *plan, Tenure tenure,
                    fk_error *error)
{
    player->executor = executor;
    player->plan = plan;
    if (!allocate(player, error))
        return false;
    for (size_t i = 0; i < plan->dispatches.count; i++)
        if (!offer(player, i, error))
            return false;
    fk_choose_shares(plan, tenure, player->shares);
    return compile(player, tenure, error) && create_textures(player, error);
}

static Wait start_next(Player *player, fk_error *error)
{
    if (player->started == 0)
        fk_choose_shares(player->plan, TENURE_GRAPH, player->shares);
    start(player, player->started++, error);
    return player->started < player->plan->dispatches.count ? WAIT_TURN : WAIT_DEVICE;
}

static Wait rehearse_next(Player *player, fk_error *error)
{
    Gpu *gpu = player->executor->gpu;
    CompiledShader *compiled = &player->runners[player->rehearsed++].compiled;
    if (!compiled->program || compiled->program->is_proven)
        return WAIT_TURN;
    if (fk_compile_finish(gpu, compiled, NULL, error))
        fk_rehearse_shader(gpu, compiled, error);
    return WAIT_DEVICE;
}

Wait fk_player_load_step(Player *player, Executor *executor, const Plan *plan, fk_error *error)
{
    size_t count = plan->dispatches.count;
    if (!player->executor) {
        *player = (Player){.executor = executor, .plan = plan};
        allocate(player, error);
    } else if (player->offered < count) {
        offer(player, player->offered++, error);
    } else if (player->started < count) {
        return start_next(player, error);
    } else if (player->finished < player->rehearsed) {
        finish(player, player->finished++, TENURE_GRAPH, error);
    } else if (player->rehearsed < count) {
        return rehearse_next(player, error);
    } else {
        create_textures(player, error);
        return WAIT_NONE;
    }
    return WAIT_TURN;
}

bool fk_player_renew(Player *player, Tenure tenure, fk_error *error)
{
    for (size_t i = 0; i < player->plan->dispatches.count; i++) {
        Share *share = &player->shares[i];
        if (isinf(share->runs_left) || (tenure == TENURE_PASSING && --share->runs_left > 0))
            continue;
        share->runs_left = 0; /* so that a failure is followed by another attempt */
        unload(player, i);
        player->runners[i].refusal = NOT_REFUSED;
        if (!start(player, i, error) || !finish(player, i, tenure, error))
            return false;
        share->runs_left = INFINITY;
    }
    return true;
}

void fk_player_unload(Player *player)
{
    if (!player->executor)
        return;
    Gpu *gpu = player->executor->gpu;
    for (size_t i = 0; player->runners && player->shares && i < player->plan->dispatches.count; i++)
        unload(player, i);
    for (size_t i = 0; player->homes && i < player->plan->buffers.count; i++)
        fk_texture_destroy(&gpu->pool, &player->homes[i]);
    fk_watches_sweep(&player->executor->watches);
    void *arrays[] = {player->runners, player->shares, player->textures, player->homes,
                      player->inputs};
    for (size_t i = 0; i < COUNT_OF(arrays); i++)
        fk_release(&gpu->allocator, arrays[i]);
    *player = (Player){0};
}

/* Drawing ------------------------------------------------------------------------------------ */

static bool check_parameters(Player *player, size_t index, fk_error *error)
{
    const Dispatch *dispatch = dispatch_at(player, index);
    Runner *runner = &player->runners[index];
    if (runner->checked_version == fk_dispatch_version(dispatch))
        return true;
    for (size_t i = 0; i < dispatch->members.count; i++) {
        const DispatchMember *member = &dispatch->members.items[i];
        if (fk_parameters_check(member->values, member->declared,
                                player->executor->gpu->profile.limits.int_bits, error))
            continue;
        if (member->label)
            fk_error_label(error, member->label);
        return false;
    }
    runner->checked_version = fk_dispatch_version(dispatch);
    return true;
}

static void find_inputs(Player *player, const Dispatch *dispatch)
{
    for (size_t i = 0; i < dispatch->inputs.count; i++)
        player->inputs[i] = player->textures[dispatch->inputs.items[i]->number];
}

/* The textures of one of a dispatch's draws. `targets` starts zeroed. */
static Draw attach(const Player *player, const Dispatch *dispatch, int number,
                   Texture *targets[MAX_ATTACHMENTS])
{
    int count = 0;
    for (size_t i = 0; i < dispatch->shader->output_count; i++) {
        const fk_shader_output *output = &dispatch->shader->outputs[i];
        if (output->draw != number)
            continue;
        targets[output->attachment] = player->textures[dispatch->outputs.items[i]->number];
        count = output->attachment < count ? count : output->attachment + 1;
    }
    for (size_t i = 0; i < dispatch->layers.count; i++) {
        targets[i] = player->textures[dispatch->layers.items[i]->number];
        count = (int)i + 1;
    }
    Draw draw = {.inputs = player->inputs, .targets = targets, .target_count = count};
    if (!dispatch->layers.count)
        draw.band = (DrawnBand){dispatch->band.first_row, dispatch->band.rows,
                                dispatch->shader->outputs[0].spec.height};
    return draw;
}

static Texture *output_texture(const Player *player, const Dispatch *dispatch, size_t output)
{
    return player->textures[dispatch->outputs.items[output]->number];
}

static bool paste(Player *player, size_t index, fk_error *error)
{
    const Dispatch *dispatch = dispatch_at(player, index);
    bool is_whole = dispatch->paste->texels.are_whole;
    int draws = is_whole ? 1 : fk_channel_count(&dispatch->outputs.items[0]->spec);
    for (int lane = 0; lane < draws; lane++) {
        Texture *targets[MAX_ATTACHMENTS] = {0};
        Draw draw = attach(player, dispatch, 0, targets);
        draw.kept_channels = is_whole ? 0 : ((1U << QUAD) - 1) & ~(1U << lane);
        if (!fk_compiled_draw(player->executor->gpu, &player->runners[index].compiled, dispatch,
                              is_whole ? ALL_LANES_DRAW : lane, draw, error))
            return false;
    }
    return true;
}

static bool blend(const Player *player, const Dispatch *dispatch, fk_error *error)
{
    const Blending *blending = dispatch->blending;
    PointDraw points = {output_texture(player, dispatch, 0),
                        output_texture(player, dispatch, 1),
                        output_texture(player, dispatch, 2),
                        blending->count,
                        blending->cells,
                        blending->copies,
                        blending->blend};
    return fk_draw_points(player->executor->gpu, &points, error);
}

static bool stack_layers(const Player *player, const Dispatch *dispatch, fk_error *error)
{
    for (size_t i = 0; i < dispatch->layers.count; i++) {
        Texture *layer = player->textures[dispatch->layers.items[i]->number];
        Rows rows = {(int)i * dispatch->outputs.items[0]->spec.height + dispatch->band.first_row,
                     dispatch->band.rows ? dispatch->band.rows : layer->height};
        if (!fk_texture_copy(player->executor->gpu, layer, output_texture(player, dispatch, 0),
                             rows, error))
            return false;
    }
    return true;
}

/* The checker comes first, so that with `check` a fault leaves the outputs as they were. */
static bool play(Player *player, size_t index, fk_error *error)
{
    Gpu *gpu = player->executor->gpu;
    const Dispatch *dispatch = dispatch_at(player, index);
    Runner *runner = &player->runners[index];
    find_inputs(player, dispatch);
    if (dispatch->paste)
        return paste(player, index, error);
    if (!fk_watch_run(runner->watch, player->inputs, error))
        return false;
    for (size_t i = 0; dispatch->clears_outputs && i < dispatch->shader->output_count; i++)
        if (!fk_texture_clear(gpu, output_texture(player, dispatch, i), error))
            return false;
    for (int number = 0; number < dispatch->shader->draw_count; number++) {
        Texture *targets[MAX_ATTACHMENTS] = {0};
        if (!fk_compiled_draw(gpu, &runner->compiled, dispatch, number,
                              attach(player, dispatch, number, targets), error))
            return false;
    }
    return (dispatch->blending ? blend : stack_layers)(player, dispatch, error);
}

/* Neither the setup's dispatches nor empty ones have a program by the time of a run. */
static bool is_drawn(const Player *player, size_t index)
{
    return player->runners[index].compiled.program != NULL;
}

bool fk_player_set_up(Player *player, fk_error *error)
{
    Executor *executor = player->executor;
    const Plan *plan = player->plan;
    bool has_drawn = false, may_fault = false;
    for (size_t i = 0; i < plan->dispatches.count; i++) {
        if (!dispatch_at(player, i)->runs_once || !is_drawn(player, i))
            continue;
        if (!check_parameters(player, i, error) || !play(player, i, error))
            return false;
        has_drawn = true;
        may_fault |= player->runners[i].watch != NULL;
        unload(player, i);
    }
    if ((has_drawn && !fk_confirm_draws(executor->gpu, error)) ||
        (may_fault && !fk_confirm_runs(&executor->watches, error)))
        return false;
    /* Not to the pool: nothing is likely to ask for their sizes again. */
    for (size_t i = 0; i < plan->buffers.count; i++)
        if (plan->buffers.items[i]->is_spent)
            fk_texture_delete(&executor->gpu->pool, &player->homes[i]);
    return true;
}

bool fk_player_check_parameters(Player *player, fk_error *error)
{
    for (size_t i = 0; i < player->plan->dispatches.count; i++)
        if (!dispatch_at(player, i)->runs_once && !check_parameters(player, i, error))
            return false;
    return true;
}

static double finish_and_look_at_clock(const Player *player)
{
    player->executor->gpu->driver.gl.Finish();
    return fk_seconds();
}

bool fk_player_run(Player *player, bool timed, fk_error *error)
{
    for (size_t i = 0; i < player->plan->dispatches.count; i++) {
        double start_time = timed ? finish_and_look_at_clock(player) : 0;
        if (is_drawn(player, i) && !play(player, i, error))
            return false;
        if (timed)
            player->runners[i].seconds = finish_and_look_at_clock(player) - start_time;
    }
    return true;
}
